//! Proxies, their supports and the sheets, on their way to the device and back.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec4};

use super::kernels::{COARSE_PARTS, FINE_PARTS};
use super::scenery::{Scenery, Span, floats};
use crate::physics::constraint::Role;
use crate::physics::liquid::plan::Plan;
use crate::physics::liquid::walls::{Sheets, Walls};
use crate::physics::math::Spatial;
use crate::physics::proxies::Proxies;

type Rows = [[f32; 4]; 2];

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
    earlier_center: Vec4,
    earlier_rotation: Quat,
    inverse_tensor: [Vec4; 3],
    motion: Rows,
    moved: Rows,
    planned: Rows,
    acceleration: Rows,
    kick: Rows,
    shift: Rows,
    felt: Rows,
    pieces: Span,
    padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Row {
    jacobians: [Rows; 2],
    responses: [Rows; 2],
    slots: [u32; 2],
    role: u32,
    contact: u32,
    limit: f32,
    mass: f32,
    error: f32,
    base: f32,
    impulse: f32,
    padding: [f32; 3],
}

/// Starts the step's scenery. Returns a body for each proxy, and the tree of those that collide.
pub(super) fn pack_bodies(walls: &Walls, plan: &Plan, scenery: &mut Scenery) -> (Vec<Body>, Span) {
    let (proxies, step) = (&walls.proxies.list, plan.rules.interval * plan.searches as f32);
    let solids: Vec<_> = (1..proxies.len()).map(|index| walls.solid(index)).collect();
    let trees = scenery.begin(&solids.iter().map(|solid| solid.shape).collect::<Vec<_>>());
    let (mut bodies, mut leaves) = (vec![Body::zeroed()], Vec::new());
    for (index, (solid, pieces)) in (1..).zip(solids.iter().zip(trees)) {
        let (proxy, (body, frame)) = (&proxies[index], walls.bodies.get(proxies[index].body));
        let tensor = proxy.inertia.angular;
        bodies.push(Body {
            start: solid.center.into(),
            inverse_mass: proxy.inertia.linear,
            start_rotation: proxy.start.1,
            center: solid.center.into(),
            friction: solid.friction,
            rotation: proxy.start.1,
            collider_center: body.collider_center.into(),
            radius: frame.radius,
            earlier_center: solid.center.extend(0.0),
            earlier_rotation: proxy.start.1,
            inverse_tensor: [tensor.x_axis, tensor.y_axis, tensor.z_axis].map(|column| column.extend(0.0)),
            motion: walls.motion(index).0,
            planned: proxy.planned.0,
            acceleration: proxy.acceleration.0,
            pieces,
            ..Body::zeroed()
        });
        if walls.collides(index) {
            // Liquid carries a body no further than it goes itself.
            let carried = if proxy.is_dynamic() { plan.margin } else { 0.0 };
            leaves.push((index as u32, solid.bounds().padded(carried + 2.0 * proxy.travel(&proxy.planned) * step)));
        }
    }
    (bodies, scenery.add_tree(&mut leaves))
}

pub(super) fn unpack_bodies(bytes: &[u8], proxies: &mut Proxies) {
    let twist = |rows: Rows| Spatial::new(Vec4::from(rows[0]).truncate().into(), Vec4::from(rows[1]).truncate().into());
    for (index, body) in bytes.chunks_exact(size_of::<Body>()).map(bytemuck::pod_read_unaligned::<Body>).enumerate() {
        let proxy = &mut proxies.list[index];
        (proxy.moved, proxy.felt) = (twist(body.moved), proxy.felt + twist(body.felt));
        (proxies.kicks[index], proxies.shifts[index]) = (twist(body.kick), twist(body.shift));
    }
}

/// Returns the supports' rows, and their colours. The rows between one pair of bodies stay together.
pub(super) fn pack_rows(proxies: &Proxies, scenery: &mut Scenery) -> (Vec<Row>, Span) {
    let pack = |row: &crate::physics::constraint::Row| {
        let (role, contact, limit) = match row.role {
            Role::Contact { .. } | Role::Limit => (0, 0, 1e30),
            Role::Friction { first, factor, .. } => (1, first as u32, factor),
            Role::Motor { max_impulse, .. } => (2, 0, max_impulse.min(1e30)),
            Role::Lock | Role::Spring { .. } => (2, 0, 1e30),
        };
        Row {
            jacobians: row.jacobian.map(|twist| twist.0),
            responses: row.response.map(|twist| twist.0),
            slots: row.slots.map(|slot| slot as u32),
            role,
            contact,
            limit,
            mass: row.effective_mass(),
            error: row.error,
            base: row.accumulated_impulse,
            impulse: row.accumulated_impulse,
            padding: [0.0; 3],
        }
    };
    let rows: Vec<_> = proxies.supports.rows.iter().map(pack).collect();
    let (mut taken, mut colours, mut first) = (vec![Vec::new(); proxies.list.len()], Vec::<Vec<_>>::new(), 0);
    for group in rows.chunk_by(|a, b| a.slots == b.slots) {
        let bodies = group[0].slots.map(|slot| slot as usize).into_iter().filter(|&slot| slot > 0);
        let is_free = |colour: &usize| bodies.clone().all(|body| !taken[body].contains(colour));
        let colour = (0..colours.len()).find(is_free).unwrap_or(colours.len());
        colours.resize(colours.len().max(colour + 1), Vec::new());
        colours[colour].push([first, first + group.len() as u32, 0, 0]);
        bodies.for_each(|body| taken[body].push(colour));
        first += group.len() as u32;
    }
    let spans: Vec<_> = colours.into_iter().map(|groups| scenery.add(groups)).collect();
    (rows, scenery.add_items(&spans))
}

/// Returns the first word of the sheets' points, and the tree of their triangles.
pub(super) fn pack_sheets(sheets: &Sheets, scenery: &mut Scenery) -> (u32, Span) {
    let points = sheets.starts.iter().zip(&sheets.velocities).take(sheets.soak.len());
    let [points, _] =
        scenery.add(points.flat_map(|(start, velocity)| [start, velocity].map(|vector| floats(vector.extend(0.0)))));
    let [first, _] = scenery.add(sheets.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.corners;
        [a, b, c, triangle.friction.to_bits()]
    }));
    (points, scenery.add_tree(&mut (first..).zip(sheets.boxes.iter().copied()).collect::<Vec<_>>()))
}

pub(super) fn unpack_soak(tally: &[i32], unit: f32, sheets: &mut Sheets) {
    let sum = |[coarse, fine]: [i32; 2]| (coarse as f32 + fine as f32 / FINE_PARTS) * unit / COARSE_PARTS;
    for (soak, &sums) in sheets.soak.iter_mut().zip(tally.as_chunks::<2>().0.as_chunks::<4>().0) {
        *soak = sums.map(sum).into();
    }
}
