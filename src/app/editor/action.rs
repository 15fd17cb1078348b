//! What the editor can be asked to do.

use glam::{DVec3, Vec3};

use super::{Attachment, JointRequest, Motion, Revision};
use crate::physics::{Blade, Pose, Settings};
use crate::scene::{Group, Instruments, Surroundings, Tag};

#[derive(Clone, Debug, PartialEq)]
pub enum EditAction {
    Undo,
    Redo,
    Cut,
    Copy,
    Paste(String),
    Duplicate,
    Mirror,
    /// Makes the selection a group, or else takes it out of any.
    Group(bool),
    /// Keeps the selection as a part, for any scene.
    Keep,
    Reverse,
    Delete,
    Freeze,
    AdoptPoses,
    Select(Vec<Tag>),
    ExtendSelection(Vec<Tag>),
    ToggleSelected(Tag),
    SelectAll,
    KeepMatterOnly,
    /// Adds things, under this label in the undo list.
    Add(&'static str, Group),
    Attach(Attachment),
    Slice(Blade),
    Join(JointRequest),
    /// Moves the lower (0) or the upper (1) limit of a joint.
    Limit(Tag, usize, f32),
    /// Pins or unpins this point of a piece of matter.
    Pin(Tag, u32),
    /// Starts a drag of the selection about a pivot. Time stands still until it ends.
    PickUp(Pose),
    /// The motion is from where the selection was picked up.
    Carry(Motion),
    PutDown,
    PutBack,
    Revise(Box<Revision>),
    /// Multiplies the count of liquid's particles, and restarts.
    ScaleLiquid(f32),
    /// Changes whichever settings differ between the two.
    Configure(Box<[Settings; 2]>),
    Describe([String; 2]),
    Surround(Surroundings),
    /// Replaces the probes, graphs, sliders, results and triggers.
    Equip(Box<Instruments>),
    /// Moves the slider of this name, and restarts.
    Slide(String, f64),
    /// Names the control that now has the pointer or the keyboard. All that it does meanwhile is one step to undo.
    Gesture(Option<egui::Id>),
}

/// What the user was pointing at when an action was given.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub hovered: Option<Tag>,
    /// The point of a near surface under the pointer.
    pub point: Option<DVec3>,
    pub right: Vec3,
}
