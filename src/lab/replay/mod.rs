//! Replays: a run as a small file, from which it plays again bit for bit.

mod edit;
mod file;
mod text;

use crate::lab::Command;
use crate::lab::command::TimedCommand;
use crate::physics::{LiquidDevice, Settings};
use crate::scene::{Scene, SceneError, Variant, override_variants, set_key};

/// What it takes to play a run again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// The scene at step 0.
    pub scene: Scene,
    pub(in crate::lab) log: Vec<TimedCommand>,
    pub(in crate::lab) hashes: Vec<u16>,
}

impl From<Scene> for Replay {
    fn from(scene: Scene) -> Self {
        Self { scene, log: Vec::new(), hashes: Vec::new() }
    }
}

impl Replay {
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
        let count = |command: &Command| if let Command::Split { variants, .. } = command { variants.len() } else { 1 };
        self.log.iter().map(|entry| count(&entry.command)).fold(self.scene.variants.len().max(1), usize::max)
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
        // A label that follows a change of settings describes them.
        let mut overridden = None;
        for TimedCommand { command, .. } in &mut self.log {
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

    pub(in crate::lab) fn replace_device(&mut self, old: LiquidDevice, new: LiquidDevice) {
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
        } else if wants_gpu && crate::physics::fluid::device::FINDER.get().is_none() {
            self.replace_device(LiquidDevice::Gpu, LiquidDevice::Cpu);
            warnings.push("its liquid asks for a GPU, but here liquid runs only on the CPU".to_owned());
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
    pub(crate) fn at_scene_rate(&self) -> (Vec<TimedCommand>, u64) {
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
        for TimedCommand { step, command } in &mut log {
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
