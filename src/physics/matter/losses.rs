//! What has left the world, or stopped being finite.

use glam::Vec3A;

use crate::physics::error::LossCause;
use crate::physics::particles::{MatterId, ParticleSet};

#[derive(Clone, Default)]
pub(crate) struct Losses {
    pub pieces: Vec<(MatterId, LossCause)>,
    /// The pieces that lost their first particles in the last step.
    pub first_leaks: Vec<MatterId>,
    pub points: usize,
    /// The slots of the pieces that have ever lost particles.
    pub(super) leaky: Vec<u32>,
}

impl Losses {
    pub(super) fn begin_step(&mut self) {
        *self = Self { leaky: std::mem::take(&mut self.leaky), ..Self::default() };
    }

    pub(super) fn note_particles(&mut self, id: MatterId, count: usize) {
        self.points += count;
        if count > 0 && !self.leaky.contains(&id.0.index) {
            self.leaky.push(id.0.index);
            self.first_leaks.push(id);
        }
    }

    /// Notes a set that is lost whole: one with a point that is not finite, or with every point past `bound`.
    pub(super) fn check(&mut self, id: MatterId, set: &ParticleSet, bound: f64) {
        let sum: Vec3A =
            set.points.iter().zip(&set.velocities).map(|(point, velocity)| point.position() + velocity).sum();
        if !sum.is_finite() || (0..set.len()).all(|index| set.position(index).abs().max_element() > bound) {
            self.pieces.push((id, if sum.is_finite() { LossCause::OutOfBounds } else { LossCause::NotFinite }));
            self.points += set.len();
        }
    }
}
