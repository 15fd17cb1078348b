//! Every way in which a run can be changed.

use glam::{DVec3, Vec3};

use crate::physics::Settings;
use crate::scene::{Edit, Group, Keys, Tag, Variant};

/// A change to a run. All but the last three happen in every variant. Variants are counted from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each command's own sentence describes its fields")]
pub enum Command {
    /// Adds bodies, joints, matter and fields.
    Spawn(Group),
    /// Removes a body, a piece of matter or a field.
    Remove(Tag),
    /// Adds, changes and removes things at once. The window's editor makes these.
    #[doc(hidden)]
    Edit(Edit),
    /// Takes hold of a body at a `point` in its own frame, since it is in a different place in each variant.
    Grab { body: Tag, point: Vec3 },
    /// Takes hold of cloth, a soft body or a balloon, around the `point` of that index.
    GrabMatter { matter: Tag, point: u32 },
    /// Puts the hand in as a ball of `radius` metres that carries particles and liquid along.
    Stir { at: DVec3, radius: f32 },
    /// Throws bodies and matter within `radius` metres away from `center`, where they gain `speed` m/s.
    Explode { center: DVec3, radius: f32, speed: f32 },
    /// Moves the hand's target.
    MoveHand(DVec3),
    /// Lets go, and with a velocity throws.
    Release(Option<Vec3>),
    /// Sets the keys that are down, which drive the motors bound to them.
    HoldKeys(Keys),
    /// Changes one variant's settings.
    Configure { variant: usize, settings: Settings },
    /// Renames one variant.
    Label { variant: usize, label: String },
    /// Replaces the variants by copies of the variant `from`, and starts their measures afresh. There may be from one,
    /// which ends a split, to [`Variant::MAX`].
    Split { from: usize, variants: Vec<Variant> },
}

/// A command, and how many steps the run had taken when it was applied.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimedCommand {
    pub step: u64,
    pub command: Command,
}
