//! One contact plane, with friction.

use glam::Vec3A;

/// What is found overlapping parts at this many times its depth a second, within these speeds in m/s.
const PARTING_RATE: f32 = 10.0;
const PARTING_SPEEDS: [f32; 2] = [0.2, 2.0];

/// It works on an *offset*: one side's position, less the other's movement or position.
#[derive(Clone, Copy)]
pub(super) struct Clasp {
    normal: Vec3A,
    /// The offset at which friction holds.
    stuck: Vec3A,
    /// The offset along the normal at which they touch.
    level: f32,
    /// The overlap that is still allowed. Removing it at once would throw them apart.
    debt: f32,
    friction: f32,
}

impl Clasp {
    /// Overlap up to `give` is the contact's own, under load, and is not forgiven.
    pub fn new(offset: Vec3A, normal: Vec3A, gap: f32, give: f32, frictions: [f32; 2]) -> Self {
        let friction = (frictions[0] * frictions[1]).sqrt();
        Self { normal, stuck: offset, level: normal.dot(offset) - gap, debt: (-gap - give).max(0.0), friction }
    }

    /// The gap when it was found, until it is first resolved.
    pub fn first_gap(&self) -> f32 {
        self.normal.dot(self.stuck) - self.level
    }

    /// The impulse, times the substep, on the first side. `mobility` is how far a unit of that moves them apart in a direction.
    #[inline(always)]
    pub fn resolve(&mut self, offset: Vec3A, mobility: impl Fn(Vec3A) -> f32, substep: f32) -> Option<Vec3A> {
        if self.debt > 0.0 {
            self.debt =
                (self.debt - (self.debt * PARTING_RATE).clamp(PARTING_SPEEDS[0], PARTING_SPEEDS[1]) * substep).max(0.0);
        }
        let depth = self.level - self.debt - self.normal.dot(offset);
        let Some(load) = (depth > 0.0).then(|| depth / mobility(self.normal)).filter(|load| load.is_finite()) else {
            self.stuck = offset;
            return None;
        };
        let slip = (offset - self.stuck).reject_from_normalized(self.normal);
        let length = slip.length();
        if length < 1e-12 {
            return Some(self.normal * load);
        }
        let heading = slip / length;
        let mobility = mobility(heading).max(f32::MIN_POSITIVE);
        let hold = (length / mobility).min(self.friction * load);
        self.stuck = offset - heading * (hold * mobility);
        Some(self.normal * load - heading * hold)
    }
}
