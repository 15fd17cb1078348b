//! Copies of unsaved work, which outlive a crash.
//!
//! Each window that has unsaved work holds a lock on a small file, which names the scene's own file and, after a
//! zero byte, the version of it that the work began from. The copy lies beside it. The system drops the lock when the
//! process ends, so a copy whose lock is free has lost its window.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Origin;
use crate::platform::files::{self, Lock};
use crate::platform::tasks::Task;
use crate::scene::Scene;
use crate::scene::error::describe;
use crate::scene::fingerprint::Fingerprint;

/// The seconds from an edit to its copy. A large scene waits one more for each this many bodies.
const DELAY: f64 = 1.0;
const BODIES_PER_SECOND: f64 = 10_000.0;

/// A locked file, and the place of the copy that goes with it.
struct Slot {
    lock: Lock,
    path: PathBuf,
}

impl Slot {
    fn create(folder: &Path) -> io::Result<Self> {
        Lock::create(folder).map(|(lock, path)| Self { lock, path })
    }

    fn copy(&self) -> PathBuf {
        self.path.with_extension("toml")
    }

    fn remove(self) {
        _ = files::remove_file(self.copy());
        drop(self.lock);
        _ = files::remove_file(self.path);
    }
}

/// The copy that a window left when it crashed. While this exists, no other window is offered it.
pub struct Recovery {
    slot: Slot,
    /// The file that the scene came from, if it came from one.
    pub origin: Option<PathBuf>,
    /// The version of that file from which the work began.
    pub fingerprint: Option<Fingerprint>,
}

impl Recovery {
    fn claim(path: PathBuf) -> Option<Self> {
        let (lock, origin) = Lock::claim(&path)?;
        let (origin, version) = origin.split_once('\0').unwrap_or((&origin, ""));
        let origin = (!origin.is_empty()).then(|| origin.into());
        let fingerprint = version.parse().ok().map(Fingerprint);
        Some(Self { slot: Slot { lock, path }, origin, fingerprint })
    }

    pub fn copy(&self) -> PathBuf {
        self.slot.copy()
    }

    pub fn discard(self) {
        self.slot.remove();
    }
}

#[derive(Default)]
pub struct Autosave {
    /// With no folder, nothing is kept.
    folder: Option<PathBuf>,
    slot: Option<Slot>,
    /// The state of the design that was last copied.
    copied: Option<u64>,
    /// When the next copy is due, in seconds.
    due: Option<f64>,
    writing: Option<Task<()>>,
    /// What first went wrong.
    fault: Arc<OnceLock<String>>,
    has_complained: bool,
}

impl Autosave {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    /// The newest, if there are several.
    pub fn find_recovery(&self) -> Option<Recovery> {
        let paths = files::list(self.folder.as_ref()?).into_iter();
        let locks = paths.filter(|path| path.extension().is_some_and(|extension| extension == "lock"));
        let dated = |lock: PathBuf| Some((files::metadata(lock.with_extension("toml")).ok()?.modified().ok()?, lock));
        let mut locks: Vec<_> = locks.filter_map(dated).collect();
        locks.sort();
        locks.into_iter().rev().find_map(|(_, lock)| Recovery::claim(lock))
    }

    /// Makes a recovered copy this window's own, so that it is never the case that no copy exists.
    pub fn adopt(&mut self, recovery: Recovery) {
        self.clear();
        self.slot = Some(recovery.slot);
    }

    /// The seconds until `state` should be copied, or `None` if it has been.
    pub fn wait_for(&mut self, state: u64, bodies: usize, time: f64) -> Option<f64> {
        self.folder.as_ref().filter(|_| self.copied != Some(state))?;
        let due = *self.due.get_or_insert(time + DELAY + bodies as f64 / BODIES_PER_SECOND);
        let is_busy = self.writing.as_ref().is_some_and(|thread| !thread.is_finished());
        Some(if is_busy { DELAY } else { (due - time).max(0.0) })
    }

    /// Starts a copy in another task. If that fails, `context` gets a request to repaint.
    pub fn copy(&mut self, state: u64, scene: Scene, origin: &Origin, context: &egui::Context) {
        self.finish();
        (self.copied, self.due) = (Some(state), None);
        let (path, fault, context) = (self.prepare(origin), self.fault.clone(), context.clone());
        self.writing = Some(Task::spawn(async move || {
            let save = |path: PathBuf| scene.save(&path).map_err(|error| error.cause().to_owned());
            if let Err(cause) = path.map_err(|error| describe(&error)).and_then(|path| path.map_or(Ok(()), save)) {
                _ = fault.set(cause);
                context.request_repaint();
            }
        }));
    }

    /// Why a copy has failed, the first time only.
    pub fn take_fault(&mut self) -> Option<&String> {
        self.fault.get().filter(|_| !std::mem::replace(&mut self.has_complained, true))
    }

    /// Names `origin` in this window's lock, and returns where the copy goes.
    fn prepare(&mut self, origin: &Origin) -> io::Result<Option<PathBuf>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        let slot = self.slot.take().map_or_else(|| Slot::create(folder), Ok)?;
        let slot = self.slot.insert(slot);
        let path = origin.path.as_deref().and_then(Path::to_str).unwrap_or_default();
        let version = origin.fingerprint.map(|Fingerprint(number)| format!("\0{number}")).unwrap_or_default();
        slot.lock.write(&format!("{path}{version}")).map(|()| Some(slot.copy()))
    }

    /// Waits for the copy that is being written.
    pub fn finish(&mut self) {
        self.writing.take().map(Task::join);
    }

    /// Call when the work has been saved, or given up.
    pub fn clear(&mut self) {
        self.finish();
        (self.copied, self.due) = (None, None);
        self.slot.take().into_iter().for_each(Slot::remove);
    }
}
