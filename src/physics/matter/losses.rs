//! What has left the world, or stopped being finite.

use glam::Vec3A;

use super::parcel::place;
use super::{Matter, MatterId};
use crate::physics::settings::Settings;
use crate::physics::world::LossCause;

#[derive(Clone, Default)]
pub(crate) struct Losses {
    /// The pieces that the last step took out whole.
    pub pieces: Vec<(MatterId, LossCause)>,
    /// The pieces that lost their first particles in the last step.
    pub first_leaks: Vec<MatterId>,
    /// Of all matter, in the last step.
    pub points: usize,
    /// The slots of the pieces that have ever lost particles.
    leaky: Vec<u32>,
}

impl Losses {
    pub fn begin_step(&mut self) {
        self.pieces.clear();
        self.first_leaks.clear();
        self.points = 0;
    }

    pub(super) fn note_particles(&mut self, id: MatterId, count: usize) {
        self.points += count;
        if count > 0 && !self.leaky.contains(&id.0.index) {
            self.leaky.push(id.0.index);
            self.first_leaks.push(id);
        }
    }

    pub(super) fn forget(&mut self, slot: u32) {
        self.leaky.retain(|&leaky| leaky != slot);
    }
}

impl Matter {
    pub(super) fn take_out_lost(&mut self, settings: &Settings) {
        for (slot, count) in self.liquids.take_strays() {
            self.losses.note_particles(MatterId(self.slots.handle(slot)), count);
        }
        for parcel in self.parcels.iter().filter(|parcel| parcel.loose().is_none()) {
            let sum: Vec3A =
                parcel.points.iter().zip(&parcel.velocities).map(|(&point, velocity)| place(point) + velocity).sum();
            let is_out = |index| parcel.position(index).abs().max_element() > settings.bound;
            let cause = match sum.is_finite() {
                false => LossCause::NotFinite,
                true if (0..parcel.len()).all(is_out) => LossCause::OutOfBounds,
                true => continue,
            };
            self.losses.pieces.push((MatterId(self.slots.handle(parcel.slot)), cause));
            self.losses.points += parcel.len();
        }
        for index in 0..self.losses.pieces.len() {
            self.remove(self.losses.pieces[index].0.0.index);
        }
    }
}
