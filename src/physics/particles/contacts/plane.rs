//! One contact plane with Coulomb friction, as a constraint on positions.
//!
//! ```text
//! λₙ = d / w(n)                  d  the penetration, less what is allowed     n  the normal
//! λₜ = min(|s| / w(t), μ λₙ)     s  the slip from where friction holds        t  its direction
//! p  = λₙ n − λₜ t               w  the pair's inverse effective mass         p  the positional impulse
//! ```

use glam::Vec3A;

/// An overlap that a contact is found with shrinks at this rate, in 1/s, and between these speeds, in m/s.
/// Removing it at once would throw the two sides apart.
const PARTING_RATE: f32 = 10.0;
const PARTING_SPEEDS: [f32; 2] = [0.2, 2.0];

/// It works on an *offset*: one side's position, less the other's displacement or position.
#[derive(Clone, Copy)]
pub(super) struct ContactPlane {
    pub normal: Vec3A,
    /// The offset at which friction holds.
    anchor: Vec3A,
    /// The offset along the normal at which they touch.
    level: f32,
    allowed_penetration: f32,
    friction: f32,
}

impl ContactPlane {
    /// A loaded contact sinks by up to `sag`, so that much of an overlap is resisted from the start.
    pub fn new(offset: Vec3A, normal: Vec3A, separation: f32, sag: f32, frictions: [f32; 2]) -> Self {
        let friction = (frictions[0] * frictions[1]).sqrt();
        let allowed_penetration = (-separation - sag).max(0.0);
        Self { normal, anchor: offset, level: normal.dot(offset) - separation, allowed_penetration, friction }
    }

    /// The separation that it was found at. Valid until its first substep ends.
    pub fn first_separation(&self) -> f32 {
        self.normal.dot(self.anchor) - self.level
    }

    #[inline(always)]
    pub fn penetration(&self, offset: Vec3A) -> f32 {
        self.level - self.allowed_penetration - self.normal.dot(offset)
    }

    #[inline(always)]
    fn slip(&self, offset: Vec3A) -> Vec3A {
        (offset - self.anchor).reject_from_normalized(self.normal)
    }

    /// The positional impulse on the first side, if they touch. `inverse_mass` is w, for a direction.
    #[inline(always)]
    pub fn impulse(&self, offset: Vec3A, inverse_mass: impl Fn(Vec3A) -> f32) -> Option<Vec3A> {
        let depth = self.penetration(offset);
        let pressing = (depth > 0.0).then(|| depth / inverse_mass(self.normal)).filter(|lambda| lambda.is_finite())?;
        let (tangent, slip) = self.slip(offset).normalize_and_length();
        let sticking = if slip > 0.0 { slip / inverse_mass(tangent).max(f32::MIN_POSITIVE) } else { 0.0 };
        Some(self.normal * pressing - tangent * sticking.min(self.friction * pressing))
    }

    /// The anchor keeps as much of the slip as the remaining penetration can hold by friction, so nothing creeps.
    #[inline(always)]
    pub fn end_substep(&mut self, offset: Vec3A, substep: f32) {
        let depth = self.penetration(offset);
        self.anchor =
            if depth > 0.0 { offset - self.slip(offset).clamp_length_max(self.friction * depth) } else { offset };
        if self.allowed_penetration > 0.0 {
            let speed = (self.allowed_penetration * PARTING_RATE).clamp(PARTING_SPEEDS[0], PARTING_SPEEDS[1]);
            self.allowed_penetration = (self.allowed_penetration - speed * substep).max(0.0);
        }
    }
}
