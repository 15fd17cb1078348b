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

    /// The gap when it was found, until it first settles.
    pub fn first_gap(&self) -> f32 {
        self.normal.dot(self.stuck) - self.level
    }

    /// Its normal, if the two sides are within `gap` of each other.
    pub fn footing(&self, offset: Vec3A, gap: f32) -> Option<Vec3A> {
        (self.depth(offset) > -gap).then_some(self.normal)
    }

    pub fn faces(&self, direction: Vec3A) -> f32 {
        self.normal.dot(direction)
    }

    /// The impulse, times the substep, on the first side. `mobility` is how far a unit of that moves them apart in a direction.
    #[inline(always)]
    pub fn resolve(&self, offset: Vec3A, mobility: impl Fn(Vec3A) -> f32) -> Option<Vec3A> {
        let depth = self.depth(offset);
        let load = (depth > 0.0).then(|| depth / mobility(self.normal)).filter(|load| load.is_finite())?;
        let (heading, length) = self.slip(offset).normalize_and_length();
        let hold = if length > 0.0 {
            (length / mobility(heading).max(f32::MIN_POSITIVE)).min(self.friction * load)
        } else {
            0.0
        };
        Some(self.normal * load - heading * hold)
    }

    /// Ends the substep. Friction still owes as much of the slip as the overlap that is left can pay for, so nothing creeps.
    #[inline(always)]
    pub fn settle(&mut self, offset: Vec3A, substep: f32) {
        let depth = self.depth(offset);
        self.stuck =
            if depth > 0.0 { offset - self.slip(offset).clamp_length_max(self.friction * depth) } else { offset };
        if self.debt > 0.0 {
            self.debt =
                (self.debt - (self.debt * PARTING_RATE).clamp(PARTING_SPEEDS[0], PARTING_SPEEDS[1]) * substep).max(0.0);
        }
    }

    #[inline(always)]
    fn depth(&self, offset: Vec3A) -> f32 {
        self.level - self.debt - self.normal.dot(offset)
    }

    #[inline(always)]
    fn slip(&self, offset: Vec3A) -> Vec3A {
        (offset - self.stuck).reject_from_normalized(self.normal)
    }
}
