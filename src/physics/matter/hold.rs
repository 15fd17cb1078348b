//! The hand, when it holds or stirs matter.

use glam::{DVec3, Vec3, Vec3A, Vec4};

use super::Matter;
use super::parcel::{Fabric, Parcel, place};
use crate::physics::error::Error;

/// The hand closes on its target at this rate, in 1/s, and no faster than this, in m/s.
const EAGERNESS: f32 = 25.0;
const TOP_SPEED: f32 = 15.0;
/// Its force is at most the held matter's mass times this, in m/s²...
const ACCELERATION: f32 = 40.0;
/// ...and for cloth this many newtons more, to pull it from under things.
const TUG: f32 = 200.0;
/// In m/s.
const FASTEST_THROW: f32 = 50.0;
/// In a second, a stirred particle's speed relative to the hand falls by this power of e.
const STIRRING_RATE: f32 = 90.0;

#[derive(Clone)]
pub(crate) struct Hold {
    pub position: DVec3,
    pub target: DVec3,
    /// While stirring: in this step.
    pub velocity: Vec3A,
    /// Of the ball that stirs. Zero for a pinch.
    pub radius: f32,
    pinch: Option<Pinch>,
}

#[derive(Clone)]
struct Pinch {
    slot: u32,
    /// The one that was picked comes first.
    points: Vec<usize>,
    max_force: f32,
}

impl Hold {
    pub fn stirring(center: DVec3, radius: f32) -> Self {
        Self { position: center, target: center, velocity: Vec3A::ZERO, radius, pinch: None }
    }

    pub(super) fn slot(&self) -> Option<u32> {
        self.pinch.as_ref().map(|pinch| pinch.slot)
    }

    fn wanted_velocity(&self, from: DVec3, time_step: f32) -> Vec3A {
        ((self.target - from).as_vec3a() * EAGERNESS.min(time_step.recip())).clamp_length_max(TOP_SPEED)
    }

    /// The change that a step's stirring makes to a loose particle's velocity.
    pub fn drag(&self, position: DVec3, velocity: Vec3A, time_step: f32) -> Vec3A {
        let inside = position.distance_squared(self.position) < f64::from(self.radius * self.radius);
        if inside { (self.velocity - velocity) * (1.0 - (-STIRRING_RATE * time_step).exp()) } else { Vec3A::ZERO }
    }

    /// At the start of a step.
    pub(super) fn stir(&mut self, parcels: &mut [Parcel], time_step: f32) {
        if self.pinch.is_none() {
            self.velocity = self.wanted_velocity(self.position, time_step);
            self.position += (self.velocity * time_step).as_dvec3();
            for parcel in parcels.iter_mut().filter(|parcel| parcel.loose().is_some()) {
                parcel.push(|position, velocity| self.drag(position, velocity, time_step));
            }
        }
    }

    /// In a substep: moves the pinched points together, as far as its force allows. `previous` is where they began.
    pub(super) fn pull(&mut self, parcel: &mut Parcel, previous: &[Vec4], substep: f32) {
        let Some(pinch) = &self.pinch else { return };
        let (mut inertia, mut moment) = (0.0, Vec3A::ZERO);
        for &index in pinch.points.iter().filter(|&&index| parcel.points[index].w > 0.0) {
            inertia += parcel.points[index].w.recip();
            moment += place(parcel.points[index] - previous[index]) / parcel.points[index].w;
        }
        self.position = parcel.origin + place(previous[pinch.points[0]]).as_dvec3();
        if inertia > 0.0 {
            let shortfall = self.wanted_velocity(self.position, substep) * substep - moment / inertia;
            let shift = shortfall.clamp_length_max(pinch.max_force * substep * substep / inertia).extend(0.0);
            for &index in &pinch.points {
                if parcel.points[index].w > 0.0 {
                    parcel.points[index] += shift;
                }
            }
        }
    }
}

impl Matter {
    pub fn pinch(&self, slot: u32, point: usize) -> Result<Hold, Error> {
        let Some(parcel) = self.parcel(slot).filter(|parcel| parcel.loose().is_none()) else {
            return Err(Error::invalid("matter", "must be cloth, a soft body or a balloon to be grabbed"));
        };
        let Some(center) = parcel.skin.rest.get(point) else {
            return Err(Error::invalid("point", format!("must be below {}, but is {point}", parcel.len())));
        };
        let (share, tug) = if matches!(parcel.fabric, Fabric::Sheet(_)) { (0.03, TUG) } else { (0.2, 0.0) };
        let furthest = parcel.skin.rest.iter().map(|other| other.distance(*center)).fold(0.0, f32::max);
        let reach = (share * furthest).max(1.05 * parcel.spacing);
        // Near as designed, so that other layers stay behind, and near now, so that torn-off pieces do.
        let is_near = |&other: &usize| {
            let apart = place(parcel.points[other] - parcel.points[point]).length();
            other != point && parcel.skin.rest[other].distance(*center) <= reach && apart <= 2.0 * reach
        };
        let points = std::iter::once(point).chain((0..parcel.len()).filter(is_near)).collect();
        let pinch = Pinch { slot, points, max_force: ACCELERATION * parcel.masses.iter().sum::<f32>() + tug };
        Ok(Hold { pinch: Some(pinch), ..Hold::stirring(parcel.position(point), 0.0) })
    }

    /// Matter that is not pinned leaves with `velocity` as its mean.
    pub fn release(&mut self, velocity: Option<Vec3>) {
        let place = self.hold.take().and_then(|hold| self.place(hold.slot()?));
        if let (Some(place), Some(velocity)) = (place, velocity)
            && self.parcels[place].ties.is_empty()
        {
            let change = Vec3A::from(velocity.clamp_length_max(FASTEST_THROW)) - self.parcels[place].mean_velocity();
            self.parcels[place].push(|_, _| change);
        }
    }
}
