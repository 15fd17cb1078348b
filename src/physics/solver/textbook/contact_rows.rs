//! A manifold as rows: each point's normal, then two tangents for each, then three axes against rolling.

use arrayvec::ArrayVec;
use glam::Vec3A;

use crate::physics::collision::{PlacedPoint, xyz};
use crate::physics::constraint::{Role, Row, Site};
use crate::physics::dynamics::InverseMass;
use crate::physics::island::ConstraintRef;
use crate::physics::math::Spatial;
use crate::physics::solver::Batch;

pub(super) const MAX_CONTACT_ROWS: usize = 15;

/// Overlap of this many metres is left alone, so that resting points do not chatter. A body of any size falls about
/// that far in a step before the sweeps catch it, so only a thin one gets less: at most this share of its thickness.
const LINEAR_SLOP: f32 = 0.003;
const SLOP_SHARE: f32 = 0.05;
/// Points whose mean square distance from their centre is below this, in m², are one point, and cannot resist a twist.
const LEAST_SPREAD: f32 = 1e-8;
/// A point that slips slower than this, in m/s, is at rest.
const SLIPPING: f32 = 1e-3;

type Points = ArrayVec<PlacedPoint, 4>;

fn placed_points(batch: &Batch, entry: &ConstraintRef) -> Points {
    let [reference, incident] = entry.bodies.map(|body| batch.problem.bodies.get(body).1);
    batch.manifolds.get(entry).placed(reference, incident).collect()
}

/// Each point's share of the load, and the direction in which a twist about the centre of pressure moves it.
fn shares(points: &Points, loads: [f32; 4]) -> ArrayVec<(f32, Vec3A), 4> {
    let total = loads.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let center: Vec3A = points.iter().zip(loads).map(|(point, load)| point.arms[1] * (load / total)).sum();
    points.iter().zip(loads).map(|(point, load)| (load / total, point.normal.cross(point.arms[1] - center))).collect()
}

/// The rows start from the manifold's forces over `warm_time`.
pub(super) fn add(
    batch: &Batch,
    entry: &ConstraintRef,
    inertias: &[InverseMass],
    velocities: &[Spatial],
    warm_time: f32,
    rows: &mut Vec<Row>,
) {
    let manifold = batch.manifolds.get(entry);
    let points = placed_points(batch, entry);
    let first = rows.len();
    let slots = entry.slots.map(|slot| slot as usize);
    let site = |arms| Site { slots, inertias: slots.map(|slot| inertias[slot]), arms };
    let [friction, restitution, roll_lever, _] = manifold.material;
    let thickness = |body: u32| batch.problem.bodies.get(body).1.thickness;
    let slop = LINEAR_SLOP.min(SLOP_SHARE * thickness(entry.bodies[0]).min(thickness(entry.bodies[1])));
    let normal = points[0].normal;
    for (point, force) in points.iter().zip(manifold.normal_forces) {
        let row = site(point.arms).row(Role::Contact { restitution, slop }, normal, Vec3A::ZERO);
        rows.push(Row { error: point.gap, impulse: force * warm_time, ..row });
    }

    // A manifold keeps one friction force and torque, which the points share by their loads.
    let (force, torque) = (xyz(manifold.friction_force), xyz(manifold.friction_torque));
    let shares = shares(&points, manifold.normal_forces);
    let spread: f32 = shares.iter().map(|(share, around)| share * around.length_squared()).sum();
    let twist = if spread > LEAST_SPREAD { torque.dot(normal) / spread } else { 0.0 };
    for (index, (point, (share, around))) in points.iter().zip(shares).enumerate() {
        let force = (force + twist * around) * share;
        // Bounds on each tangent make a square, not a disc. With one side facing the slip, or the pull
        // on a point at rest, friction is still the same on every heading.
        let slip = (velocities[slots[1]].at(point.arms[1]) - velocities[slots[0]].at(point.arms[0]))
            .reject_from_normalized(normal);
        let heading =
            if slip.length() > SLIPPING { slip } else { force - batch.problem.settings.gravity.to_vec3a() * 1e-6 };
        let across = normal.cross(heading).try_normalize().filter(|across| across.dot(normal).abs() < 1e-3);
        let across = across.unwrap_or_else(|| normal.any_orthonormal_vector());
        for tangent in [across.cross(normal), across] {
            let role = Role::Friction { first: first + index, count: 1, factor: friction };
            rows.push(Row {
                impulse: force.dot(tangent) * warm_time,
                ..site(point.arms).row(role, tangent, Vec3A::ZERO)
            });
        }
    }

    if roll_lever > 0.0 {
        let spin = velocities[slots[1]].angular() - velocities[slots[0]].angular();
        let torque = torque - normal * twist * spread;
        let along = if spin.length() > SLIPPING { spin } else { torque }.normalize_or(normal);
        let (second, third) = along.any_orthonormal_pair();
        for axis in [along, second, third] {
            let role = Role::Friction { first, count: points.len(), factor: roll_lever };
            rows.push(Row {
                impulse: torque.dot(axis) * warm_time,
                ..site([Vec3A::ZERO; 2]).row(role, Vec3A::ZERO, axis)
            });
        }
    }
}

/// Keeps the impulses of the manifold's rows, as forces.
pub(super) fn store(batch: &Batch, entry: &ConstraintRef, rows: &[Row]) {
    let points = placed_points(batch, entry);
    let rate = batch.substep().recip();
    let (normals, rest) = rows.split_at(points.len());
    let (tangents, rolls) = rest.split_at(2 * points.len());
    let mut loads = [0.0; 4];
    loads.iter_mut().zip(normals).for_each(|(load, row)| *load = row.impulse * rate);
    let mut force = Vec3A::ZERO;
    let mut torque: Vec3A = rolls.iter().map(|row| row.jacobian[1].angular() * (row.impulse * rate)).sum();
    for (pair, (_, around)) in tangents.chunks(2).zip(shares(&points, loads)) {
        let friction: Vec3A = pair.iter().map(|row| row.jacobian[1].linear() * (row.impulse * rate)).sum();
        (force, torque) = (force + friction, torque + points[0].normal * around.dot(friction));
    }
    batch.manifolds.update(entry, |manifold| {
        manifold.normal_forces = loads;
        [manifold.friction_force, manifold.friction_torque] = Spatial::new(force, torque).0;
    });
}

/// Gives each friction row its part of the manifold's shear. Call it before the manifold's forces change.
pub(super) fn load_slips(batch: &Batch, entry: &ConstraintRef, rows: &[Row], slips: &mut [f32]) {
    let manifold = batch.manifolds.get(entry);
    let points = placed_points(batch, entry);
    let shear = manifold.shear();
    let twist = shear.dot(points[0].normal);
    let tangents = rows[points.len()..].chunks(2).zip(slips[points.len()..].chunks_mut(2));
    for ((pair, slips), (share, around)) in tangents.zip(shares(&points, manifold.normal_forces)) {
        for (row, slip) in pair.iter().zip(slips).filter(|_| share > 0.0) {
            *slip = row.jacobian[1].linear().dot(shear + twist * around);
        }
    }
}

/// Keeps the shear that best fits the friction rows' slips, weighted by the points' loads. Call it after `store`.
pub(super) fn store_slips(batch: &Batch, entry: &ConstraintRef, rows: &[Row], slips: &[f32]) {
    let loads = batch.manifolds.get(entry).normal_forces;
    let points = placed_points(batch, entry);
    let mut shift = Vec3A::ZERO;
    let mut moment = 0.0;
    let mut spread = 0.0;
    let tangents = rows[points.len()..].chunks(2).zip(slips[points.len()..].chunks(2));
    for ((pair, slips), (share, around)) in tangents.zip(shares(&points, loads)) {
        let slip: Vec3A = pair.iter().zip(slips).map(|(row, &slip)| row.jacobian[1].linear() * (slip * share)).sum();
        (shift, moment, spread) = (shift + slip, moment + around.dot(slip), spread + share * around.length_squared());
    }
    let twist = if spread > LEAST_SPREAD { moment / spread } else { 0.0 };
    batch.manifolds.update(entry, |manifold| manifold.set_shear(shift + points[0].normal * twist));
}
