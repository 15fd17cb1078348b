//! A run as a small file: its scene, its commands, and a hash of each step.

mod edit;
mod text;

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::Command;
use super::command::Stamped;
use crate::physics::{LiquidDevice, Settings};
use crate::scene::file::describe;
use crate::scene::limits::MAX_FILE_GIB;
use crate::scene::output::write_atomically;
use crate::scene::{Scene, SceneError, Variant, override_variants, set_key};

const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];
/// A replay may unpack to this many MiB however small it is...
const FREE_MIB: u64 = 128;
/// ...and beyond that to this many times its size, up to the limit on a scene. A scene's text packs far less well.
const MAX_RATIO: u64 = 200;

/// What it takes to play a run again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// As it was at step 0.
    pub scene: Scene,
    pub(super) log: Vec<Stamped>,
    pub(super) hashes: Vec<u16>,
}

impl From<Scene> for Replay {
    fn from(scene: Scene) -> Self {
        Self { scene, log: Vec::new(), hashes: Vec::new() }
    }
}

impl Replay {
    /// How a replay's name ends, after the dot.
    pub const EXTENSION: &str = "replay";

    /// Whether the file is named as a replay, or begins as one.
    pub fn is_replay(path: &Path) -> bool {
        let mut mark = [0; 2];
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(Self::EXTENSION))
            || path.is_file()
                && File::open(path).and_then(|mut file| file.read_exact(&mut mark)).is_ok()
                && mark == GZIP_MARK
    }

    /// Loads a replay, or a scene as a replay of no steps.
    pub fn open(path: &Path) -> Result<Self, SceneError> {
        if Self::is_replay(path) { Self::load(path) } else { Scene::load(path).map(Self::from) }
    }

    /// Loads a replay.
    pub fn load(path: &Path) -> Result<Self, SceneError> {
        let label = path.display().to_string();
        Self::parse(&unpack(path).map_err(|cause| SceneError::new(&label, cause))?, &label)
    }

    /// Reads the text that a replay file unpacks to. Errors give `file_label` as the file's name.
    pub fn parse(text: &str, file_label: &str) -> Result<Self, SceneError> {
        text::read(text).map_err(|cause| SceneError::new(file_label, cause))
    }

    /// The text that its file unpacks to. It names no other file.
    pub fn to_toml(&self) -> String {
        text::write(self)
    }

    /// Writes it to `path`. On any failure, a file already there is left as it was.
    pub fn save(&self, path: &Path) -> Result<(), SceneError> {
        let (label, text) = (path.display().to_string(), self.to_toml());
        let refuse = |cause: String| SceneError::new(&label, format!("not saved: {cause}"));
        // Never write a file that would not open.
        text::read(&text).map_err(refuse)?;
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        let packed = packer.write_all(text.as_bytes()).and_then(|()| packer.finish());
        let packed = packed.map_err(|error| refuse(describe(&error)))?;
        check_size(text.len(), most_text(packed.len() as u64)).map_err(refuse)?;
        write_atomically(path, &packed).map_err(|error| refuse(describe(&error)))
    }

    /// How many steps were recorded.
    pub fn steps(&self) -> u64 {
        self.hashes.len() as u64
    }

    /// How many commands were recorded.
    pub fn commands(&self) -> usize {
        self.log.len()
    }

    #[cfg(feature = "app")]
    pub(crate) fn edits(&self) -> impl Iterator<Item = &crate::scene::Edit> {
        self.log.iter().filter_map(|entry| if let Command::Edit(edit) = &entry.command { Some(edit) } else { None })
    }

    /// The most variants that it has at any step.
    #[cfg(feature = "app")]
    pub(crate) fn most_variants(&self) -> usize {
        let count =
            |entry: &Stamped| if let Command::Split { variants, .. } = &entry.command { variants.len() } else { 1 };
        self.log.iter().map(count).fold(self.scene.variants.len().max(1), usize::max)
    }

    /// The variants as the recording ends, or none if it ends with one world.
    pub fn variants(&self) -> Vec<Variant> {
        let mut variants = self.scene.variants.clone();
        for entry in &self.log {
            match &entry.command {
                Command::Split { variants: forked, .. } => variants.clone_from(forked),
                Command::Configure { variant, settings } if *variant < variants.len() => {
                    variants[*variant].settings = *settings;
                }
                Command::Label { variant, label } if *variant < variants.len() => {
                    variants[*variant].label.clone_from(label)
                }
                _ => {}
            }
        }
        if variants.len() > 1 { variants } else { Vec::new() }
    }

    /// Overrides one `[world]` key throughout, as [`Scene::set`] does. Playback will then most likely depart.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SceneError> {
        let old_base = self.scene.settings;
        self.scene.set(key, value)?;
        // The label that follows a change of settings tells of them.
        let mut overridden = None;
        for Stamped { command, .. } in &mut self.log {
            match (command, overridden.take()) {
                (Command::Configure { settings, .. }, _) => {
                    let old = *settings;
                    set_key(settings, key, value)?;
                    overridden = Some(*settings).filter(|new| *new != old);
                }
                (Command::Label { label, .. }, Some(new)) => *label = Variant::against(&self.scene.settings, new).label,
                (Command::Split { variants, .. }, _) => override_variants(variants, &old_base, key, value)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn all_settings(&mut self) -> Vec<&mut Settings> {
        let mut all = vec![&mut self.scene.settings];
        all.extend(self.scene.variants.iter_mut().map(|variant| &mut variant.settings));
        for entry in &mut self.log {
            match &mut entry.command {
                Command::Configure { settings, .. } => all.push(settings),
                Command::Split { variants, .. } => all.extend(variants.iter_mut().map(|variant| &mut variant.settings)),
                _ => {}
            }
        }
        all
    }

    pub(super) fn replace_device(&mut self, old: LiquidDevice, new: LiquidDevice) {
        let settings = self.all_settings().into_iter().filter(|settings| settings.liquid_device == old);
        settings.for_each(|settings| settings.liquid_device = new);
    }

    /// Applies `overrides`, after making sure that a recording can play on this machine. Returns any warnings.
    #[cfg(feature = "app")]
    pub(crate) fn prepare(&mut self, overrides: &[(String, String)]) -> Result<Vec<String>, SceneError> {
        let mut warnings = Vec::new();
        let wants_gpu = self.all_settings().iter().any(|settings| settings.liquid_device == LiquidDevice::Gpu);
        if wants_gpu && self.steps() > 0 && crate::physics::fluid::device::find(LiquidDevice::Gpu).is_err() {
            self.replace_device(LiquidDevice::Gpu, LiquidDevice::Cpu);
            warnings.push("its liquid was recorded on a GPU, and with none here it plays on the CPU".to_owned());
        }
        overrides.iter().try_for_each(|(key, value)| self.set(key, value))?;
        warnings.extend(self.scene.warnings());
        Ok(warnings)
    }

    /// Ends the recording at `step`.
    #[cfg(feature = "app")]
    pub(crate) fn truncate(&mut self, step: u64) {
        self.hashes.truncate(step.try_into().unwrap_or(usize::MAX));
        self.log.retain(|entry| entry.step <= step);
    }

    /// The commands and the length of the recording, in steps at its scene's rate. Its own steps are at the rate of
    /// its slowest variant, which commands can change.
    pub(crate) fn at_scene_rate(&self) -> (Vec<Stamped>, u64) {
        let rates_of = |variants: &[Variant]| Vec::from_iter(variants.iter().map(|variant| variant.settings.rate));
        let scene_rate = self.scene.settings.rate;
        let mut rates =
            Some(rates_of(&self.scene.variants)).filter(|rates| !rates.is_empty()).unwrap_or(vec![scene_rate]);
        let (mut last, mut retimed) = (0, 0.0);
        let mut advance = |step: u64, rates: &[f64]| {
            let steps = step - std::mem::replace(&mut last, step);
            retimed += steps as f64 * scene_rate / rates.iter().copied().fold(f64::INFINITY, f64::min);
            retimed.round() as u64
        };
        let mut log = self.log.clone();
        for Stamped { step, command } in &mut log {
            *step = advance(*step, &rates);
            match command {
                Command::Configure { variant, settings } if *variant < rates.len() => rates[*variant] = settings.rate,
                Command::Split { variants, .. } => rates = rates_of(variants),
                _ => {}
            }
        }
        (log, advance(self.steps(), &rates))
    }
}

/// The most bytes that a file of `packed` bytes may unpack to.
fn most_text(packed: u64) -> u64 {
    packed.saturating_mul(MAX_RATIO).clamp(FREE_MIB << 20, MAX_FILE_GIB << 30)
}

fn check_size(bytes: usize, most: u64) -> Result<(), String> {
    if bytes as u64 > most { Err(format!("the replay holds over {} MiB of text", most >> 20)) } else { Ok(()) }
}

fn unpack(path: &Path) -> Result<String, String> {
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => "no such file".to_owned(),
        ErrorKind::UnexpectedEof => "this replay is damaged: it ends too soon".to_owned(),
        ErrorKind::InvalidInput | ErrorKind::InvalidData => format!("this replay is damaged: {error}"),
        _ => format!("cannot read the file: {}", describe(&error)),
    };
    let (mut file, mut mark, mut text) = (File::open(path).map_err(unreadable)?, [0; 2], String::new());
    file.read_exact(&mut mark).map_err(unreadable)?;
    if mark != GZIP_MARK {
        return Err("this is not a replay: it does not begin as a gzip file does".to_owned());
    }
    let most = most_text(file.metadata().map_err(unreadable)?.len());
    GzDecoder::new(mark.chain(file)).take(most + 1).read_to_string(&mut text).map_err(unreadable)?;
    check_size(text.len(), most).map(|()| text)
}
