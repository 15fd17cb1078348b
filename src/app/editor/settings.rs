//! The design's settings. The run's may differ, by an override or a comparison, and only edits reach the file.

use super::Editor;
use super::history::Other;
use crate::app::player::Player;
use crate::physics::Settings;
use crate::scene::Variant;

impl Editor {
    /// Changes the settings of the variant in focus. Among several that is an experiment, and not an edit.
    pub fn configure(&mut self, settings: Settings, player: &mut Player) {
        let (running, designed) = (player.settings(), self.design.blank.settings);
        if settings != running && player.variants.all().len() == 1 {
            self.history.push("World settings".to_owned(), Other::Settings { running, designed });
            self.design.blank.settings = with_changes(designed, &running, &settings);
        }
        player.variants.configure(player.variants.focus, settings);
    }

    /// Makes the changes to the scene's own variants part of the design, where they outlast the comparison.
    pub fn keep_variants(&mut self, player: &Player) {
        if player.variants.are_own {
            self.design.blank.variants = self.variants(player);
            self.opening_variants = player.variants.all().to_vec();
        }
    }

    /// The scene's own variants, with what has been changed in them while they run.
    pub fn variants(&self, player: &Player) -> Vec<Variant> {
        let designed = &self.design.blank.variants;
        if !player.variants.are_own || player.variants.all() == self.opening_variants {
            return designed.clone();
        }
        let (base, opening_base) = (self.design.blank.settings, self.opening_base);
        let unoverridden = |variant: &Variant| {
            // A label stays for as long as its variant is unchanged.
            match self
                .opening_variants
                .iter()
                .position(|opening| opening == variant)
                .and_then(|place| designed.get(place))
            {
                Some(unchanged) => unchanged.clone(),
                None => Variant::new(&variant.label, with_changes(base, &opening_base, &variant.settings)),
            }
        };
        player.variants.all().iter().map(unoverridden).collect()
    }
}

/// `base`, with each value in which `after` differs from `before`.
fn with_changes(base: Settings, before: &Settings, after: &Settings) -> Settings {
    macro_rules! merged {
        ($($key:ident)+) => {
            Settings { $($key: if before.$key == after.$key { base.$key } else { after.$key }),+ }
        };
    }
    merged!(
        gravity rate solver iterations substeps matter_substeps budget warm_start relaxation clamping correction order
        stiffness damping detection manifold ccd speed_limit rotation sleep bound liquid_device liquid_compression
    )
}
