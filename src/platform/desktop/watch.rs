//! Noticing that another program has changed a file.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// An editor may empty a file before it writes it, so a change is acted on after this long without another.
const DEBOUNCE: Duration = Duration::from_millis(60);

pub struct Watch {
    _watcher: RecommendedWatcher,
    is_touched: Arc<AtomicBool>,
    /// When the last touch will have settled, in seconds.
    due: Option<f64>,
    context: egui::Context,
}

impl Watch {
    /// It watches the folder, since many editors save by renaming a new file over the old one.
    pub fn start(path: &Path, context: &egui::Context) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let is_touched = Arc::new(AtomicBool::new(false));
        let name = path.file_name()?.to_owned();
        let flag = is_touched.clone();
        let waker = context.clone();
        let notice = move |event: notify::Result<Event>| {
            let is_ours =
                |event: &Event| event.need_rescan() || event.paths.iter().any(|path| path.file_name() == Some(&name));
            if event.is_ok_and(|event| !event.kind.is_access() && is_ours(&event)) {
                flag.store(true, Ordering::Relaxed);
                waker.request_repaint();
            }
        };
        let mut watcher = notify::recommended_watcher(notice).ok()?;
        watcher.watch(path.parent()?, RecursiveMode::NonRecursive).ok()?;
        // It may have changed between being read and being watched.
        Some(Self { _watcher: watcher, is_touched, due: Some(0.0), context: context.clone() })
    }

    /// Whether the file may have changed since this last returned true.
    pub fn has_changed(&mut self, time: f64) -> bool {
        if self.is_touched.swap(false, Ordering::Relaxed) {
            self.due = Some(time + DEBOUNCE.as_secs_f64());
        }
        let has_settled = self.due.take_if(|due| *due <= time).is_some();
        if self.due.is_some() {
            self.context.request_repaint_after(DEBOUNCE);
        }
        has_settled
    }
}
