//! Friction at every point of a manifold: two tangents for each, then three axes against rolling.
//!
//! The manifold keeps only their total. The points share it by their loads:
//!
//! ```text
//! fᵢ = wᵢ (F + T aᵢ / Σ w |a|²)       F, T   the friction force, and its torque about the normal
//! aᵢ = n × (pᵢ − Σ w p)               pᵢ, wᵢ   a point, and its share of the normal force
//! ```

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::contact::ContactConstraint;
use super::row::Row;
use crate::physics::body::Frame;
use crate::physics::collision::Manifold;
use crate::physics::math::{PortableVector, Spatial};
use crate::physics::settings::Settings;

/// Four normals, eight tangents and three axes.
pub(crate) const MAX_CONTACT_ROWS: usize = 4 + 8 + 3;
/// Points whose `Σ w |a|²` is below this, in m², are one point to rounding, and cannot resist a twist.
pub(crate) const LEAST_SPREAD: f32 = 1e-8;
/// A point that slips slower than this, in m/s, has no reliable heading.
const LEAST_SLIP: f32 = 1e-3;

/// `wᵢ` and `aᵢ`, from each point's load and place.
fn load_shares(normal: Vec3A, points: impl Iterator<Item = (f32, Vec3A)> + Clone) -> ArrayVec<(f32, Vec3A), 4> {
    let total = points.clone().map(|(load, _)| load).sum::<f32>().max(f32::MIN_POSITIVE);
    let center: Vec3A = points.clone().map(|(load, arm)| arm * (load / total)).sum();
    points.map(|(load, arm)| (load / total, normal.cross(arm - center))).collect()
}

/// `wᵢ` and `fᵢ` for each point of a manifold between these frames, and the torque that is left against rolling.
pub(crate) fn share_friction(manifold: &Manifold, frames: [&Frame; 2]) -> (ArrayVec<(f32, Vec3A), 4>, Vec3A) {
    let normal = manifold.world_normal(frames[0]);
    let arms = manifold.world_points(frames[0], frames[1]).map(|point| point.arms[1]);
    let shares = load_shares(normal, manifold.normal_forces.into_iter().zip(arms));
    let spread: f32 = shares.iter().map(|(share, around)| share * around.length_squared()).sum();
    let twist = if spread > LEAST_SPREAD { manifold.friction_torque.dot(normal) / spread } else { 0.0 };
    let forces = shares.into_iter().map(|(share, around)| (share, (manifold.friction_force + twist * around) * share));
    (forces.collect(), manifold.friction_torque - normal * twist * spread)
}

/// `T n`, from each point's load, place and friction.
pub(crate) fn twisting_torque(normal: Vec3A, points: impl Iterator<Item = (f32, Vec3A, Vec3A)> + Clone) -> Vec3A {
    let shares = load_shares(normal, points.clone().map(|(load, arm, _)| (load, arm)));
    normal * points.zip(shares).map(|((_, _, friction), (_, around))| around.dot(friction)).sum::<f32>()
}

impl ContactConstraint<'_> {
    fn load_shares(&self, loads: [f32; 4]) -> ArrayVec<(f32, Vec3A), 4> {
        load_shares(self.normal, loads.into_iter().zip(self.points.iter().map(|point| point.arms[1])))
    }

    /// Appends the friction rows. The manifold's normal rows must be the last in the list. `pulls` is what the outer forces
    /// would add to the two bodies' velocities in the step.
    pub fn add_point_friction(
        &self,
        velocities: &[Spatial],
        pulls: [Spatial; 2],
        settings: &Settings,
        rows: &mut Vec<Row>,
    ) {
        let Self { manifold, normal, .. } = *self;
        let normals = rows.len() - self.points.len()..rows.len();
        let [first, second] = self.pair.slots.map(|slot| velocities[slot]);
        let (frictions, torque) = share_friction(manifold, self.frames);
        for ((index, point), (_, force)) in normals.clone().zip(&self.points).zip(frictions) {
            // Bounds on each tangent make a square, not a disc, and the row across the heading keeps the slip to it. So the
            // heading is where the slip is about to go. At rest it is the last friction, or with none, the pull.
            let slip =
                (second.at(point.arms[1]) - first.at(point.arms[0]) + self.surface_slip).reject_from_normalized(normal);
            let pull = pulls[1].at(point.arms[1]) - pulls[0].at(point.arms[0]);
            let force_of_pull = pull * (rows[index].effective_mass() / settings.time_step());
            let heading = if slip.length() > LEAST_SLIP {
                slip + pull
            } else {
                force - force_of_pull * 1e-3 - Vec3A::from(settings.gravity) * 1e-6
            };
            let across = normal.cross(heading).try_normalize().filter(|across| across.dot(normal).abs() < 1e-3);
            let across = across.unwrap_or_else(|| normal.perpendiculars().1);
            for tangent in [across.cross(normal), across] {
                rows.push(self.sliding_row(point.arms, tangent, force.dot(tangent), index..index + 1));
            }
        }
        if manifold.parameters.rolling_lever > 0.0 {
            let spin = second.angular() - first.angular();
            let along = if spin.length() > LEAST_SLIP { spin } else { torque }.normalize_or(normal);
            let (second, third) = along.perpendiculars();
            rows.extend([along, second, third].map(|axis| self.turning_row(axis, torque.dot(axis), normals.clone())));
        }
    }

    /// The normal forces, the friction force and its torque that the manifold's rows give over a substep.
    pub fn forces(&self, rows: &[Row], substep: f32) -> ([f32; 4], Vec3A, Vec3A) {
        let force_of = |row: &Row| row.accumulated_impulse * substep.recip();
        let (normals, rest) = rows.split_at(self.points.len());
        let (tangents, rolls) = rest.split_at(2 * self.points.len());
        let loads = std::array::from_fn(|point| normals.get(point).map_or(0.0, force_of));
        let mut force = Vec3A::ZERO;
        let mut torque: Vec3A = rolls.iter().map(|row| row.jacobian[1].angular() * force_of(row)).sum();
        for (pair, (_, around)) in tangents.chunks(2).zip(self.load_shares(loads)) {
            let friction: Vec3A = pair.iter().map(|row| row.jacobian[1].linear() * force_of(row)).sum();
            force += friction;
            torque += self.normal * around.dot(friction);
        }
        (loads, force, torque)
    }

    /// Gives each sliding row its part of a shear: a slip across the normal, plus a twist about it.
    pub fn spread_shear(&self, shear: Vec3A, rows: &[Row], slips: &mut [f32]) {
        let twist = shear.dot(self.normal);
        let tangents = rows[self.points.len()..].chunks(2).zip(slips[self.points.len()..].chunks_mut(2));
        for ((pair, slips), (share, around)) in tangents.zip(self.load_shares(self.manifold.normal_forces)) {
            for (row, slip) in pair.iter().zip(slips).filter(|_| share > 0.0) {
                *slip = row.jacobian[1].linear().dot(shear + twist * around);
            }
        }
    }

    /// The shear that best fits the sliding rows' slips, by least squares with the loads as weights.
    pub fn fit_shear(&self, rows: &[Row], slips: &[f32]) -> Vec3A {
        let mut shift = Vec3A::ZERO;
        let [mut moment, mut spread] = [0.0; 2];
        let tangents = rows[self.points.len()..].chunks(2).zip(slips[self.points.len()..].chunks(2));
        for ((pair, slips), (share, around)) in tangents.zip(self.load_shares(self.manifold.normal_forces)) {
            let slip: Vec3A =
                pair.iter().zip(slips).map(|(row, &slip)| row.jacobian[1].linear() * (slip * share)).sum();
            shift += slip;
            moment += around.dot(slip);
            spread += share * around.length_squared();
        }
        shift + self.normal * if spread > LEAST_SPREAD { moment / spread } else { 0.0 }
    }
}
