//! One contact plane with Coulomb friction, as a constraint on positions.
//!
//! ```text
//! λₙ = d / w(n)                  d  the penetration, less what is allowed     n  the normal
//! λₜ = min(|s| / w(t), μ λₙ)     s  the slip from where friction holds        t  its direction
//! p  = λₙ n − λₜ t               w  the pair's inverse effective mass         p  the positional impulse
//! ```
//!
//! Points that lie on a footing are left out of `w`. Their share of `p` goes through to the ground.

use glam::Vec3A;

use crate::physics::particles::footing::{Bearing, Load};
use crate::physics::particles::grip::{Grip, GripKey};

/// An overlap that a contact is found with shrinks at this rate, in 1/s, and between these speeds, in m/s.
/// Removing it at once would throw the two sides apart.
const PARTING_RATE: f32 = 10.0;
const PARTING_SPEEDS: [f32; 2] = [0.02, 2.0];
/// On a footing it is the load that must move, and it would keep that speed.
const LIFTING_SPEED: f32 = 0.01;

/// It works on an *offset*: one side's position, less the other's displacement or position.
#[derive(Clone, Copy)]
pub(super) struct ContactPlane {
    pub normal: Vec3A,
    /// The offset at which friction holds.
    anchor: Vec3A,
    /// The slip that friction held and the penetration, as the last substep ended.
    held: Vec3A,
    depth: f32,
    /// The slip that this substep's pushes could hold. On footings, it is what holds more friction than their ground.
    borne: f32,
    /// How far footings have given way in this substep, square to the plane and along it.
    sunk: f32,
    sheared: Vec3A,
    is_on_footing: bool,
    /// The offset along the normal at which they touch.
    level: f32,
    allowed_penetration: f32,
    pub friction: f32,
}

impl ContactPlane {
    /// A loaded contact sinks by up to `sag`, so that much of an overlap is resisted from the start.
    pub fn new(offset: Vec3A, normal: Vec3A, separation: f32, sag: f32, frictions: [f32; 2]) -> Self {
        let friction = (frictions[0] * frictions[1]).sqrt();
        let allowed_penetration = (-separation - sag).max(0.0);
        let level = normal.dot(offset) - separation;
        Self {
            normal,
            anchor: offset,
            held: Vec3A::ZERO,
            depth: (-separation).clamp(0.0, sag),
            borne: 0.0,
            sunk: 0.0,
            sheared: Vec3A::ZERO,
            is_on_footing: false,
            level,
            allowed_penetration,
            friction,
        }
    }

    pub fn grip(&self, key: impl FnOnce() -> GripKey) -> Option<Grip> {
        let Self { normal, held: slip, depth, .. } = *self;
        (depth + self.allowed_penetration > 0.0 || slip != Vec3A::ZERO).then(|| Grip {
            key: key(),
            normal,
            slip,
            depth,
        })
    }

    /// A new plane carries on from the grip that an old one left.
    pub fn resume(&mut self, grips: &[Grip], key: GripKey) {
        if let Some(grip) = Grip::find(grips, key, self.normal) {
            let more = (grip.depth - self.depth).clamp(0.0, self.allowed_penetration);
            self.allowed_penetration -= more;
            self.depth += more;
            self.anchor -= grip.slip.reject_from_normalized(self.normal);
        }
    }

    /// Moves the place at which friction holds, as a conveyor does.
    #[inline(always)]
    pub fn carry(&mut self, shift: Vec3A) {
        self.anchor += shift.reject_from_normalized(self.normal);
    }

    /// Makes a new plane the other face of a sheet, whose faces are `thickness` from its middle.
    pub fn flip(&mut self, thickness: f32) {
        self.allowed_penetration = self.first_separation() + 2.0 * thickness;
        (self.normal, self.level) = (-self.normal, 2.0 * thickness - self.level);
    }

    /// Makes a new plane keep its two sides further apart.
    pub fn widen(&mut self, more: f32) {
        self.level += more;
        self.allowed_penetration = (-self.first_separation() - self.depth).max(0.0);
    }

    /// Turns the plane between two substeps. Its friction goes on holding the same slip.
    #[inline(always)]
    pub fn turn(&mut self, offset: Vec3A, normal: Vec3A, separation: f32) {
        (self.normal, self.level) = (normal, normal.dot(offset) - separation);
        self.anchor = offset - self.held;
    }

    /// Call before a footing bears it. An overlap of more than `most`, from when it could give way, is undone slowly.
    #[inline(always)]
    pub fn harden(&mut self, most: f32) {
        self.is_on_footing = true;
        let excess = (self.depth - most).max(0.0);
        self.allowed_penetration += excess;
        self.depth -= excess;
    }

    /// The separation that it was found at. Valid until its first substep ends.
    pub fn first_separation(&self) -> f32 {
        self.normal.dot(self.anchor) - self.level
    }

    /// It is negative in an overlap, even one that is allowed.
    pub fn separation(&self, offset: Vec3A) -> f32 {
        self.normal.dot(offset) - self.level
    }

    #[inline(always)]
    pub fn penetration(&self, offset: Vec3A) -> f32 {
        self.level - self.allowed_penetration - self.sunk - self.normal.dot(offset)
    }

    #[inline(always)]
    fn slip(&self, offset: Vec3A) -> Vec3A {
        (offset - self.anchor).reject_from_normalized(self.normal)
    }

    /// The impulse on the first side, if they touch. `inverse_mass` is `w`, for a direction.
    /// `load` acts on the contact too, but moves neither side.
    #[inline(always)]
    pub fn impulse(&self, offset: Vec3A, load: Load, inverse_mass: impl Fn(Vec3A) -> f32) -> Option<Vec3A> {
        let depth = self.penetration(offset);
        let pressing = (depth > 0.0 || load.pressing > 0.0).then(|| depth.max(0.0) / inverse_mass(self.normal));
        let pressing = pressing.filter(|lambda| lambda.is_finite())?;
        let (tangent, slip) = self.slip(offset).normalize_and_length();
        let sticking = if slip > 0.0 { slip / inverse_mass(tangent).max(f32::MIN_POSITIVE) } else { 0.0 };
        let most = self.friction * (pressing + load.pressing);
        let friction = if load.pressing > 0.0 {
            let shear = load.shear.reject_from_normalized(self.normal).clamp_length_max(most);
            shear - (tangent * sticking + shear).clamp_length_max(most)
        } else {
            tangent * -sticking.min(most)
        };
        Some(self.normal * pressing + friction)
    }

    /// Call with the offset that a push is about to answer. Later pushes may slide the sides, and friction takes that back.
    #[inline(always)]
    pub fn press(&mut self, offset: Vec3A) {
        self.borne += self.friction * self.penetration(offset);
    }

    /// The impulse of a contact with points on footings: what goes through those, and the friction that moves them.
    /// They give way as if their inverse mass were `softness`. `free` is the rest of `w`.
    #[inline]
    pub fn bear(
        &mut self,
        offset: Vec3A,
        bearing: Bearing,
        softness: f32,
        free: impl Fn(Vec3A) -> f32,
    ) -> Option<(Load, Vec3A)> {
        let pressing = self.penetration(offset) / (free(self.normal) + softness);
        let pressing = Some(pressing).filter(|lambda| *lambda > 0.0 && lambda.is_finite())?;
        let (tangent, slip) = self.slip(offset - bearing.unsettled + self.sheared).normalize_and_length();
        let held_inverse_mass = (free(tangent) + softness).max(f32::MIN_POSITIVE);
        let excess = (self.friction - bearing.friction).max(0.0) * pressing;
        let held = (slip / held_inverse_mass).min(self.friction * pressing - excess);
        let moving = ((slip - held * held_inverse_mass) / (held_inverse_mass + bearing.inverse_mass)).min(excess);
        self.borne += excess * bearing.inverse_mass;
        self.sunk += pressing * softness;
        self.sheared -= tangent * (held * softness);
        Some((Load { pressing, shear: tangent * -held }, tangent * -moving))
    }

    /// The anchor keeps as much of the slip as the pushes and the remaining penetration can hold, so nothing creeps.
    #[inline(always)]
    pub fn end_substep(&mut self, offset: Vec3A, substep: f32) {
        (self.sunk, self.sheared) = (0.0, Vec3A::ZERO);
        self.depth = self.penetration(offset).max(0.0);
        let most = self.friction * self.depth + std::mem::take(&mut self.borne);
        self.held = if most > 0.0 { self.slip(offset).clamp_length_max(most) } else { Vec3A::ZERO };
        self.anchor = offset - self.held;
        self.part(substep);
    }

    /// As `end_substep`, for a plane that has just been projected out of, and so holds nothing.
    #[inline(always)]
    pub fn end_projected(&mut self, offset: Vec3A, substep: f32) {
        self.anchor = offset;
        self.part(substep);
    }

    #[inline(always)]
    fn part(&mut self, substep: f32) {
        if self.allowed_penetration > 0.0 {
            let speed = (self.allowed_penetration * PARTING_RATE).clamp(PARTING_SPEEDS[0], PARTING_SPEEDS[1]);
            let speed = if self.is_on_footing { LIFTING_SPEED } else { speed };
            self.allowed_penetration = (self.allowed_penetration - speed * substep).max(0.0);
        }
    }
}
