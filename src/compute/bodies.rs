//! The coupled bodies and the surfaces, on their way to the device and back.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec3A, Vec4};

use super::geometry::{Geometry, Span, tagged};
use crate::physics::fluid::boundary::Boundary;
use crate::physics::fluid::plan::Plan;
use crate::physics::fluid::surfaces::MovingSurfaces;
use crate::physics::math::Spatial;
use crate::physics::particles::{CoupledBody, Coupling, FluidLoad};

/// A sum is two whole numbers: so many parts of a unit, and so many parts of one of those.
pub(super) const COARSE_PARTS: f32 = 16.0;
pub(super) const FINE_PARTS: f32 = 8192.0;

pub(super) type Rows = [[f32; 4]; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Body {
    start: Vec3,
    inverse_mass: f32,
    start_rotation: Quat,
    center: Vec3,
    friction: f32,
    rotation: Quat,
    collider_center: Vec3,
    radius: f32,
    earlier_center: Vec3,
    passing: u32,
    surface_velocity: Vec3,
    curvature: f32,
    earlier_rotation: Quat,
    inverse_tensor: [Vec4; 3],
    motion: Rows,
    moved: Rows,
    planned: Rows,
    acceleration: Rows,
    added_velocity: Rows,
    added_move: Rows,
    pushed: Rows,
    thrust: Rows,
    /// Each substep works out its answer and its laden inverse mass.
    working: [Vec4; 13],
    pieces: Span,
    padding: [u32; 2],
}

fn inverse_tensor(body: &CoupledBody) -> [Vec4; 3] {
    let tensor = body.inverse_mass.angular;
    [tensor.x_axis, tensor.y_axis, tensor.z_axis].map(|column| column.extend(0.0))
}

/// Starts the step's geometry. Returns each coupled body, and the tree of those that collide.
pub(super) fn pack_bodies(boundary: &Boundary, plan: &Plan, geometry: &mut Geometry) -> (Vec<Body>, Span) {
    let (coupled, carriers) = boundary.coupling.bodies.split_at(boundary.coupling.shaped_count());
    let step = plan.duration();
    let colliders: Vec<_> = (1..coupled.len()).map(|index| boundary.collider(index)).collect();
    let trees = geometry.begin(&colliders.iter().map(|collider| collider.shape).collect::<Vec<_>>());
    let mut bodies = vec![Body::zeroed()];
    let mut leaves = Vec::new();
    for (index, (collider, pieces)) in (1..).zip(colliders.iter().zip(trees)) {
        let each = &coupled[index];
        let (body, frame) = boundary.bodies.get(each.index);
        bodies.push(Body {
            start: collider.center.into(),
            inverse_mass: each.inverse_mass.linear.max_element(),
            start_rotation: each.start.1,
            center: collider.center.into(),
            friction: collider.friction,
            rotation: each.start.1,
            collider_center: body.collider_center.into(),
            radius: frame.radius,
            earlier_center: collider.center.into(),
            passing: boundary.passing(index, plan),
            surface_velocity: each.surface_velocity.into(),
            curvature: boundary.curvature(index),
            earlier_rotation: each.start.1,
            inverse_tensor: inverse_tensor(each),
            motion: boundary.velocity(index).0,
            planned: each.planned.0,
            acceleration: each.acceleration.0,
            thrust: boundary.thrusts[index].0,
            pieces,
            ..Body::zeroed()
        });
        if boundary.collides(index) {
            // Liquid carries a body no further than it goes itself.
            let carried = if each.is_dynamic() { plan.margin } else { 0.0 };
            leaves.push((index as u32, collider.bounds().padded(carried + 2.0 * each.travel(&each.planned) * step)));
        }
    }
    let carrier = Body { start_rotation: Quat::IDENTITY, ..Body::zeroed() };
    for (index, each) in (coupled.len()..).zip(carriers) {
        bodies.push(Body {
            inverse_mass: each.inverse_mass.linear.max_element(),
            motion: boundary.velocity(index).0,
            planned: each.planned.0,
            acceleration: each.acceleration.0,
            radius: if each.is_dynamic() { 1.0 } else { each.radius },
            inverse_tensor: inverse_tensor(each),
            thrust: boundary.thrusts[index].0,
            added_velocity: boundary.coupling.added_velocities[index].0,
            ..carrier
        });
    }
    (bodies, geometry.add_tree(&mut leaves))
}

/// `pushes` has each body's places in the tally, which still hold what the last substep gave it.
pub(super) fn unpack_bodies<'a>(
    bytes: &[u8],
    pushes: impl Iterator<Item = &'a [i32]>,
    unit: f32,
    coupling: &mut Coupling,
) {
    let twist = |rows: Rows| Spatial::new(Vec4::from(rows[0]).truncate().into(), Vec4::from(rows[1]).truncate().into());
    let bodies = bytes.chunks_exact(size_of::<Body>()).map(bytemuck::pod_read_unaligned::<Body>);
    for (index, (body, push)) in bodies.zip(pushes).enumerate() {
        coupling.bodies[index].moved = twist(body.moved);
        coupling.bodies[index].pushed = coupling.bodies[index].pushed + twist(body.pushed);
        coupling.added_velocities[index] = twist(body.added_velocity);
        coupling.added_moves[index] = twist(body.added_move);
        let part = |first: usize| Vec3A::from([0, 1, 2].map(|axis| sum(push.as_chunks().0[first + axis], unit)));
        coupling.push_about_center(index, Spatial::new(part(0), part(3) * body.radius));
    }
}

pub(super) fn sum([coarse, fine]: [i32; 2], unit: f32) -> f32 {
    (coarse as f32 + fine as f32 / FINE_PARTS) * unit / COARSE_PARTS
}

/// Returns the first word of the surfaces' points, and the tree of their triangles.
pub(super) fn pack_surfaces(surfaces: &MovingSurfaces, geometry: &mut Geometry) -> (u32, Span) {
    let mut passing = vec![0; surfaces.loads.len()];
    surfaces.triangles.iter().for_each(|triangle| passing[triangle.corners[0] as usize] = triangle.passing);
    let point = |index: usize| {
        [tagged(surfaces.starts[index], surfaces.carriers[index]), tagged(surfaces.velocities[index], passing[index])]
    };
    let [points, _] = geometry.add((0..surfaces.loads.len()).flat_map(point));
    let [first, _] = geometry.add(surfaces.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.corners;
        [a, b, c, triangle.friction.to_bits()]
    }));
    (points, geometry.add_tree(&mut (first..).zip(surfaces.boxes.iter().copied()).collect::<Vec<_>>()))
}

pub(super) fn unpack_loads(tally: &[i32], unit: f32, surfaces: &mut MovingSurfaces) {
    for (load, &sums) in surfaces.loads.iter_mut().zip(tally.as_chunks::<2>().0.as_chunks::<5>().0) {
        let [x, y, z, added_mass, flux] = sums.map(|parts| sum(parts, unit));
        *load = FluidLoad { impulse: Vec3::new(x, y, z), added_mass, flux };
    }
}
