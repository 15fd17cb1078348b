//! Every way in which a run can be changed.

use glam::{DVec3, Vec3};

use crate::physics::Settings;
use crate::scene::{Edit, Group, Keys, Tag, Variant};

/// A change to a run. All but the last three happen in every variant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Adds bodies, joints, matter and fields.
    Spawn(Group),
    /// Removes a body, a piece of matter or a field.
    Remove(Tag),
    /// Adds, changes and removes things at once. The window's editor makes these.
    #[doc(hidden)]
    Edit(Edit),
    /// Takes hold of a body.
    Grab {
        /// The body.
        body: Tag,
        /// In the body's frame, since the body is in a different place in each variant.
        point: Vec3,
    },
    /// Takes hold of cloth, a soft body or a balloon.
    GrabMatter {
        /// The matter.
        matter: Tag,
        /// The index of the point to hold it around.
        point: u32,
    },
    /// Puts the hand in as a ball that carries particles and liquid along.
    Stir {
        /// The ball's centre.
        at: DVec3,
        /// In metres.
        radius: f32,
    },
    /// Throws bodies and matter away from a point.
    Explode {
        /// The point.
        center: DVec3,
        /// How far it reaches, in metres.
        radius: f32,
        /// What things gain at the centre, in m/s.
        speed: f32,
    },
    /// Moves the hand's target.
    MoveHand(DVec3),
    /// Lets go, and with a velocity throws.
    Release(Option<Vec3>),
    /// The keys that are down, which drive the motors bound to them.
    HoldKeys(Keys),
    /// Changes one variant's settings.
    Configure {
        /// Which, counted from 0.
        variant: usize,
        /// Its new settings.
        settings: Settings,
    },
    /// Renames one variant.
    Label {
        /// Which, counted from 0.
        variant: usize,
        /// Its new label.
        label: String,
    },
    /// Replaces the variants by copies of one of them, and starts their measures afresh.
    Split {
        /// The one to copy, counted from 0.
        from: usize,
        /// From one, which ends a split, to [`Variant::MAX`].
        variants: Vec<Variant>,
    },
}

/// A command, and how many steps the run had taken when it was applied.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stamped {
    pub step: u64,
    pub command: Command,
}
