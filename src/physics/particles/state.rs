//! A piece of matter's handle, and its state as it is saved.

use glam::{DVec3, Vec3};

use super::MAX_POINT_SPEED;
use crate::physics::error::{Error, check_components, check_range};
use crate::physics::memory::Handle;

/// A handle to a piece of matter. Once that is removed, the world refuses the handle for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MatterId(pub(crate) Handle);

impl MatterId {
    /// A small number that no other matter in the world has at the same time, for indexing your own tables.
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

/// One point of matter, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MatterPoint {
    /// In metres.
    pub position: DVec3,
    /// In m/s.
    pub velocity: Vec3,
}

/// Matter in mid-motion.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MatterState {
    /// Every point. Cloth, soft bodies and balloons need as many as they were made with.
    pub points: Vec<MatterPoint>,
    /// The age of each particle in seconds, or none if they live for ever.
    pub ages: Vec<f32>,
    /// The two points of each thread that has torn.
    pub torn: Vec<[u32; 2]>,
    /// One for each point of pinned cloth, in 1/kg, or none. A point gains inertia while under more
    /// tension than it could carry.
    pub inverse_masses: Vec<f32>,
    /// How long an emitter or a tap has run, in seconds.
    pub elapsed: f64,
}

impl MatterState {
    pub(crate) fn validate(&self, capacity: usize) -> Result<(), Error> {
        let count = self.points.len();
        if count > capacity {
            return Err(Error::invalid("points", format!("holds {count}, but there is room for only {capacity}")));
        }
        for point in &self.points {
            // A point may have passed the furthest `bound`, and not yet have been taken out.
            check_components("points", point.position.as_vec3(), 1e9)?;
            check_components("points", point.velocity, MAX_POINT_SPEED)?;
        }
        for (key, values, most) in [("ages", &self.ages, 1e9), ("inverse_masses", &self.inverse_masses, 1e20)] {
            if ![0, count].contains(&values.len()) {
                return Err(Error::invalid(key, format!("must hold one for each of the {count} points")));
            }
            values.iter().try_for_each(|&value| check_range(key, value, 0.0..=most))?;
        }
        check_range("elapsed", self.elapsed, 0.0..=1e9)
    }
}
