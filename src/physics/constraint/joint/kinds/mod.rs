//! The kinds of joint, one in each file.
//!
//! In their equations `J` multiplies `[v₁, ω₁, v₂, ω₂]`, and `r₁, r₂` are the arms from the centres of mass to the
//! anchors. The other symbols are those of [`Axis`].

mod ball;
mod distance;
mod fixed;
mod hinge;
mod slider;
mod universal;

use super::axis::Axis;
use super::def::{JointDef, JointKind};

/// The most axes, and the most free ones, that any kind has.
pub(crate) const MAX_AXES: usize = 7;
pub(crate) const MAX_FREE_AXES: usize = 4;
/// A distance joint no longer than this, in metres, has no direction, and is a pin.
const SHORTEST_ROD: f32 = 1e-4;

/// Which axes a joint has. Joints of one layout can be solved side by side on SIMD lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JointLayout {
    Pin,
    Ball,
    Hinge,
    Slider,
    Fixed,
    Distance,
    Universal,
    /// That of a gear or a pulley, which has no axes.
    Transmission,
}

impl JointLayout {
    pub const ALL: [Self; 8] = [
        Self::Pin,
        Self::Ball,
        Self::Hinge,
        Self::Slider,
        Self::Fixed,
        Self::Distance,
        Self::Universal,
        Self::Transmission,
    ];

    pub fn of(def: &JointDef) -> Self {
        let plain = def.limits.is_none() && def.swing_limit.is_none() && def.motor.is_none() && def.spring.is_none();
        let is_point = def.limits.is_some_and(|limits| limits[1] <= SHORTEST_ROD);
        match def.kind {
            JointKind::Ball if plain => Self::Pin,
            JointKind::Distance if is_point => Self::Pin,
            kind => Self::of_kind(kind),
        }
    }

    /// The layout that has all of a kind's axes.
    pub fn of_kind(kind: JointKind) -> Self {
        match kind {
            JointKind::Ball => Self::Ball,
            JointKind::Hinge => Self::Hinge,
            JointKind::Slider => Self::Slider,
            JointKind::Fixed => Self::Fixed,
            JointKind::Distance => Self::Distance,
            JointKind::Universal => Self::Universal,
            JointKind::Gear | JointKind::Pulley => Self::Transmission,
        }
    }

    #[inline(always)]
    pub fn axes(self) -> Axes {
        match self {
            Self::Pin => ball::PIN,
            Self::Ball => ball::BALL,
            Self::Hinge => hinge::HINGE,
            Self::Slider => slider::SLIDER,
            Self::Fixed => fixed::FIXED,
            Self::Distance => distance::DISTANCE,
            Self::Universal => universal::UNIVERSAL,
            Self::Transmission => const { Axes::new(&[], 0) },
        }
    }
}

/// A joint's axes, and what follows from them.
#[derive(Clone, Copy)]
pub(crate) struct Axes {
    /// The locked axes, and then the free ones. The first free one is the joint's *coordinate*.
    pub all: &'static [Axis],
    pub locked: usize,
    pub has_angles: bool,
    /// Whether it has a sliding axis. Such an axis turns with the base, so the base's arm is `r₁ + d`.
    pub slides: bool,
    /// Whether both tilts are locked, so that the body can turn about one axis at most.
    pub is_aligned: bool,
    /// The index of a free twist about such an axis, which counts whole turns.
    pub winding: Option<usize>,
}

impl Axes {
    /// Any `Offset`s must come first, all three and in order, and be locked.
    const fn new(all: &'static [Axis], locked: usize) -> Self {
        assert!(locked <= all.len() && all.len() <= MAX_AXES && all.len() - locked <= MAX_FREE_AXES);
        let mut axes = Self { all, locked, has_angles: false, slides: false, is_aligned: false, winding: None };
        let mut locked_tilts = 0;
        let mut index = 0;
        while index < all.len() {
            axes.has_angles |= all[index].is_angle();
            match all[index] {
                Axis::Offset(axis) => assert!(axis == index && locked >= 3),
                Axis::Slide(_) => axes.slides = true,
                Axis::Tilt(_) if index < locked => locked_tilts += 1,
                Axis::Twist if index >= locked && locked_tilts == 2 => axes.winding = Some(index),
                _ => {}
            }
            index += 1;
        }
        axes.is_aligned = locked_tilts == 2;
        axes
    }

    #[inline(always)]
    pub fn free(&self) -> &'static [Axis] {
        &self.all[self.locked..]
    }

    /// Its coordinate alone.
    pub fn coordinate(self) -> Self {
        Self { all: &self.free()[..1], locked: 0, winding: self.winding.map(|_| 0), ..self }
    }
}
