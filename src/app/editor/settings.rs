//! The design's settings. The run's may differ, by an override or a comparison, and only edits reach the file.

use super::{Editor, Inverse};
use crate::app::playback::{Player, Variants};
use crate::physics::Settings;
use crate::scene::{Scene, Variant};

impl Editor {
    /// Changes the settings of the variant in focus. Among several that is an experiment, and not an edit.
    pub(super) fn configure(&mut self, [before, after]: &[Settings; 2], variants: &mut Variants) {
        let running = variants.settings();
        let settings = with_changes(running, before, after);
        if settings != running && variants.all().len() == 1 {
            let designed = self.design.blank.settings;
            self.history.push("World settings", Inverse::Settings { running, designed });
            self.design_mut().blank.settings = with_changes(designed, &running, &settings);
        }
        variants.configure(variants.focus, settings);
    }

    pub fn scene(&self, player: &Player) -> Scene {
        Scene { variants: self.variants(player), ..self.design.to_scene().0 }
    }

    /// Makes the changes to the scene's own variants part of the design, where they outlast the comparison.
    pub fn keep_variants(&mut self, player: &Player) {
        if player.variants.are_own {
            self.design_mut().blank.variants = self.variants(player);
            self.opening_variants = player.variants.all().to_vec();
        }
    }

    /// The scene's own variants, with what has been changed in them while they run.
    pub fn variants(&self, player: &Player) -> Vec<Variant> {
        let designed = &self.design.blank.variants;
        if !player.variants.are_own || player.variants.all() == self.opening_variants {
            return designed.clone();
        }
        let unoverridden = |variant: &Variant| {
            // A label stays for as long as its variant is unchanged.
            let unchanged = self.opening_variants.iter().zip(designed).find(|(opening, _)| *opening == variant);
            let settings = with_changes(self.design.blank.settings, &self.opening_base, &variant.settings);
            unchanged.map_or_else(|| Variant::new(&variant.label, settings), |(_, designed)| designed.clone())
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
        gravity gravitation rate solver iterations substeps matter_substeps budget warm_start relaxation clamping correction order
        stiffness damping detection manifold ccd speed_limit rotation sleep bound liquid_device liquid_compression max_pieces
    )
}
