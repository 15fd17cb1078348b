//! The scalar functions that every joint is built from. They are written once, for single values and for SIMD lanes.

use crate::physics::math::{WideQuat, WideVec3, Width, twice_angle};

/// One number about how a joint's two frames lie, and its rate.
///
/// `d` runs from the base's anchor to the body's. `x, y, z` are the base frame's axes, and `x'` is the body's.
/// `u` and `w` are the body's velocity at its anchor and its spin, relative to the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    /// `C = d · e` and `Ċ = u · e`, for a world axis `e`.
    Offset(usize),
    /// `C = d · x` and `Ċ = u · x`, or the same for `y` or `z`.
    Slide(usize),
    /// `C = |d|` and `Ċ = u · d / |d|`.
    Length,
    /// The part about `y` or `z` of the rotation that takes `x` to `x'`. While it is small, `Ċ = w · y` or `w · z`.
    Tilt(usize),
    /// The rotation about `x` that is left after the tilt. `Ċ = w · (x + x') / (1 + x · x')`.
    Twist,
    /// The angle between `x` and `x'`. `Ċ = w · (x × x') / |x × x'|`.
    Swing,
    /// `C = x · y'` and `Ċ = w · (y' × x)`.
    Square,
}

impl Axis {
    #[inline(always)]
    pub const fn is_angle(self) -> bool {
        matches!(self, Self::Tilt(_) | Self::Twist | Self::Swing | Self::Square)
    }
}

/// `C`, and the direction that `u` or `w` is taken along in `Ċ`.
#[derive(Clone, Copy)]
pub(crate) struct AxisValue<W: Width> {
    pub value: W::Real,
    pub direction: WideVec3<W>,
}

/// How a joint's frames lie, in world axes.
#[derive(Clone, Copy)]
pub(crate) struct JointFrames<W: Width> {
    /// `d`
    pub offset: WideVec3<W>,
    pub rotations: [WideQuat<W>; 2],
    /// The twist is given within half a turn of this.
    pub near_twist: W::Real,
}

/// The nearest whole number: adding this much leaves no room for a fraction.
#[inline(always)]
fn rounded<W: Width>(value: W::Real) -> W::Real {
    let large = 0.75 * (1_u64 << W::MANTISSA_BITS) as f32;
    value + large + -large
}

impl<W: Width> JointFrames<W> {
    #[inline(always)]
    pub fn evaluate(&self, axis: Axis) -> AxisValue<W> {
        let offset = self.offset;
        let like = self.offset.x;
        match axis {
            Axis::Offset(axis) => AxisValue { value: offset.component(axis), direction: WideVec3::axis(like, axis) },
            Axis::Slide(axis) => {
                let direction = WideVec3::axis(like, axis).rotated(self.rotations[0]);
                AxisValue { value: offset.dot(direction), direction }
            }
            Axis::Length => {
                // Anchors that coincide still give a direction.
                let offset = WideVec3::<W> { y: offset.y + W::sign(offset.y) * 1e-9, ..offset };
                let value = W::sqrt(offset.dot(offset));
                AxisValue { value, direction: offset.times(W::constant(like, 1.0) / value) }
            }
            _ => self.swing_twist().evaluate(axis),
        }
    }

    #[inline(always)]
    pub fn swing_twist(&self) -> SwingTwist<W> {
        let [base, body] = self.rotations;
        let relative @ WideQuat { axis, w } = base.inverse().after(body);
        let cosine = W::sqrt(w * w + axis.x * axis.x + 1e-12);
        let y = (w * axis.y - axis.x * axis.z) / cosine;
        let z = (w * axis.z + axis.x * axis.y) / cosine;
        SwingTwist { base, relative, tilt: [y, z, cosine], twist: [axis.x, w], near_twist: self.near_twist }
    }
}

/// The swing-twist decomposition of the body's frame in the base's, which all the angular axes share.
#[derive(Clone, Copy)]
pub(crate) struct SwingTwist<W: Width> {
    base: WideQuat<W>,
    relative: WideQuat<W>,
    /// The `y`, `z` and `w` of the tilt's quaternion.
    tilt: [W::Real; 3],
    /// The `x` and `w` of the twist's quaternion, times one factor.
    twist: [W::Real; 2],
    near_twist: W::Real,
}

impl<W: Width> SwingTwist<W> {
    #[inline(always)]
    pub fn evaluate(&self, axis: Axis) -> AxisValue<W> {
        use std::f32::consts::TAU;
        let Self { base, tilt: [y, z, cosine], twist: [x, w], .. } = *self;
        let one = W::constant(w, 1.0);
        let (value, direction) = match axis {
            Axis::Tilt(about) => ((if about == 1 { y } else { z }) * 2.0, WideVec3::axis(one, about)),
            Axis::Square => {
                let second = WideVec3::<W>::axis(one, 1).rotated(self.relative);
                (second.x, WideVec3 { x: one * 0.0, y: second.z, z: -second.y })
            }
            Axis::Swing => {
                let y = y + W::sign(y) * 1e-9;
                let sine = W::sqrt(y * y + z * z);
                (twice_angle::<W>(cosine, sine), WideVec3 { x: one * 0.0, y: y / sine, z: z / sine })
            }
            _ => {
                let twist = twice_angle::<W>(w * W::sign(w), x * W::sign(w));
                let turns = rounded::<W>((self.near_twist - twist) * TAU.recip());
                // With the axes nearly opposed, the true direction grows without bound.
                let scale = one / W::max(cosine, one * 0.2);
                (turns * TAU + twist, WideVec3 { x: cosine * scale, y: z * scale, z: -y * scale })
            }
        };
        AxisValue { value, direction: direction.rotated(base) }
    }
}
