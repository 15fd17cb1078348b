//! The parts that every joint is built from, and that every solver reads.
//!
//! A *gauge* is one number about how the two frames lie, with the direction in which it grows. A joint
//! locks some gauges at zero and leaves others free under a [`Drive`](super::Drive).

use glam::Vec3A;

use crate::physics::math::{WideQuat, WideVec3, Width};

pub(crate) const MAX_GAUGES: usize = 7;
pub(crate) const MAX_FREE: usize = 4;

/// `d` runs from the base's anchor to the body's; `x, y, z` are the base frame's axes and `x'` the body's.
/// `v` and `w` are the body's velocity at its anchor and its spin, relative to the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    /// `d · e` for a world axis `e`. It grows at `v · e`.
    Offset(usize),
    /// `d · x`, `d · y` or `d · z`. It grows at `v · x`, and so on.
    Travel(usize),
    /// `|d|`. It grows at `v · d / |d|`.
    Length,
    /// The rotation that takes `x` to `x'`, about `y` or `z`. While small, it grows at `w · y` or `w · z`.
    Tilt(usize),
    /// The rotation about the axis that is left after the tilt. It grows at `w · (x + x') / (1 + x · x')`.
    Twist,
    /// The angle between `x` and `x'`. It grows at `w · (x × x') / |x × x'|`.
    Swing,
}

impl Axis {
    #[inline(always)]
    pub fn is_angle(self) -> bool {
        matches!(self, Self::Tilt(_) | Self::Twist | Self::Swing)
    }

    /// A direction of this gauge, as a linear and an angular one.
    pub fn split(self, direction: Vec3A) -> [Vec3A; 2] {
        if self.is_angle() { [Vec3A::ZERO, direction] } else { [direction, Vec3A::ZERO] }
    }
}

/// Which gauges a joint has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JointLayout {
    /// A ball joint with no limit, motor or spring.
    Pin,
    Ball,
    Hinge,
    Slider,
    Fixed,
    Distance,
}

impl JointLayout {
    pub const ALL: [Self; 6] = [Self::Pin, Self::Ball, Self::Hinge, Self::Slider, Self::Fixed, Self::Distance];

    /// The locked gauges and then the free ones, the coordinate first; and how many are locked.
    #[inline(always)]
    pub fn gauges(self) -> (&'static [Axis], usize) {
        use Axis::{Length, Offset, Swing, Tilt, Travel, Twist};
        const TURNING: [Axis; 6] = [Offset(0), Offset(1), Offset(2), Tilt(1), Tilt(2), Twist];
        match self {
            Self::Pin => (&[Offset(0), Offset(1), Offset(2)], 3),
            Self::Ball => (&[Offset(0), Offset(1), Offset(2), Twist, Tilt(1), Tilt(2), Swing], 3),
            Self::Hinge => (&TURNING, 5),
            Self::Fixed => (&TURNING, 6),
            Self::Slider => (&[Travel(1), Travel(2), Tilt(1), Tilt(2), Twist, Travel(0)], 5),
            Self::Distance => (&[Length], 0),
        }
    }

    #[inline(always)]
    pub fn reads_angles(self) -> bool {
        !matches!(self, Self::Pin | Self::Distance)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct AxisValue<W: Width> {
    pub value: W::Real,
    pub direction: WideVec3<W>,
}

/// How a joint's frames lie, in world axes.
#[derive(Clone, Copy)]
pub(crate) struct JointFrames<W: Width> {
    /// From the base's anchor to the body's.
    pub gap: WideVec3<W>,
    pub frames: [WideQuat<W>; 2],
    /// The twist is given within half a turn of this.
    pub near_twist: W::Real,
}

/// Twice the angle of the point `(x, y)`, for `x >= 0`: two halvings, then the series of the arctangent.
#[inline(always)]
fn twice_angle<W: Width>(x: W::Real, y: W::Real) -> W::Real {
    let half = y / (W::root(x * x + y * y + 1e-30) + x);
    let quarter = half / (W::root(half * half + 1.0) + 1.0);
    let mut series = W::constant(x, 0.0);
    for odd in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = W::fused(-(quarter * quarter), series, W::constant(x, 8.0 / odd));
    }
    quarter * series
}

/// The nearest whole number: adding this much leaves an `f32` no room for a fraction.
#[inline(always)]
fn rounded<W: Width>(value: W::Real) -> W::Real {
    value + 12_582_912.0 + -12_582_912.0
}

impl<W: Width> JointFrames<W> {
    #[inline(always)]
    pub fn read(&self, gauge: Axis) -> AxisValue<W> {
        let gap = self.gap;
        let like = self.gap.x;
        match gauge {
            Axis::Offset(axis) => AxisValue { value: gap.component(axis), direction: WideVec3::axis(like, axis) },
            Axis::Travel(axis) => {
                let direction = WideVec3::axis(like, axis).rotated(self.frames[0]);
                AxisValue { value: gap.dot(direction), direction }
            }
            Axis::Length => {
                // Anchors that coincide still give a direction.
                let gap = WideVec3::<W> { y: gap.y + W::sign(gap.y) * 1e-9, ..gap };
                let value = W::root(gap.dot(gap));
                AxisValue { value, direction: gap.times(W::constant(like, 1.0) / value) }
            }
            _ => self.angles().read(gauge),
        }
    }

    #[inline(always)]
    pub fn angles(&self) -> Angles<W> {
        let [base, body] = self.frames;
        let WideQuat { axis, w } = base.inverse().after(body);
        let cosine = W::root(w * w + axis.x * axis.x + 1e-12);
        let y = (w * axis.y - axis.x * axis.z) / cosine;
        let z = (w * axis.z + axis.x * axis.y) / cosine;
        Angles { base, tilt: [y, z, cosine], twist: [axis.x, w], near_twist: self.near_twist }
    }
}

/// What all the angle gauges of a stance have in common.
#[derive(Clone, Copy)]
pub(crate) struct Angles<W: Width> {
    base: WideQuat<W>,
    /// The `y`, `z` and `w` of its quaternion.
    tilt: [W::Real; 3],
    /// In proportion to the `x` and `w` of its quaternion.
    twist: [W::Real; 2],
    near_twist: W::Real,
}

impl<W: Width> Angles<W> {
    #[inline(always)]
    pub fn read(&self, gauge: Axis) -> AxisValue<W> {
        use std::f32::consts::TAU;
        let Self { base, tilt: [y, z, cosine], twist: [x, w], .. } = *self;
        let one = W::constant(w, 1.0);
        let (value, direction) = match gauge {
            Axis::Tilt(about) => ((if about == 1 { y } else { z }) * 2.0, WideVec3::axis(one, about)),
            Axis::Swing => {
                let y = y + W::sign(y) * 1e-9;
                let sine = W::root(y * y + z * z);
                (twice_angle::<W>(cosine, sine), WideVec3 { x: one * 0.0, y: y / sine, z: z / sine })
            }
            _ => {
                let twist = twice_angle::<W>(w * W::sign(w), x * W::sign(w));
                let turns = rounded::<W>((self.near_twist - twist) * TAU.recip());
                // With the axes nearly opposed, the true direction grows without bound.
                let scale = one / W::greatest(cosine, one * 0.2);
                (turns * TAU + twist, WideVec3 { x: cosine * scale, y: z * scale, z: -y * scale })
            }
        };
        AxisValue { value, direction: direction.rotated(base) }
    }
}
