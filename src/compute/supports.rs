//! The coupled bodies' contacts, joints and linkages, on their way to the device and back.

use bytemuck::{Pod, Zeroable};

use super::bodies::Rows;
use super::geometry::{Geometry, Span, Word};
use crate::physics::constraint::{self, BAUMGARTE, Role};
use crate::physics::particles::{Coupling, Law, Linkage};

/// The shaders' roles.
const PUSH_ONLY: u32 = 0;
const FRICTION: u32 = 1;
const TWO_WAY: u32 = 2;
const NO_LIMIT: f32 = 1e30;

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
    bias: f32,
    drift: f32,
    added: f32,
    closing: f32,
    compliance: f32,
    padding: [u32; 2],
}

fn pack_row(row: &constraint::Row, drift: f32) -> Row {
    let (role, contact, limit) = match row.role {
        Role::Contact { .. } | Role::Limit => (PUSH_ONLY, 0, NO_LIMIT),
        Role::Friction { first, factor, .. } => (FRICTION, first as u32, factor),
        Role::Motor { max_impulse, .. } => (TWO_WAY, 0, max_impulse.min(NO_LIMIT)),
        Role::Lock | Role::Spring { .. } => (TWO_WAY, 0, NO_LIMIT),
    };
    Row {
        jacobians: row.jacobian.map(|twist| twist.0),
        slots: row.slots.map(|slot| slot as u32),
        role,
        contact,
        limit,
        error: row.error,
        base: row.accumulated_impulse,
        impulse: row.accumulated_impulse,
        drift,
        closing: BAUMGARTE,
        ..Row::zeroed()
    }
}

/// The first row has its law. The second only holds its third and fourth ends.
fn pack_linkage(linkage: &Linkage, substep: f32) -> [Row; 2] {
    let (closing, compliance) = linkage.law.softness(substep);
    let (role, base, error, drift) = match linkage.law {
        Law::Pulley { tension, slack, drift } => (PUSH_ONLY, tension * substep, slack, drift),
        // It bounds a rate, so its gap is never open.
        Law::Ratchet { rate } => (PUSH_ONLY, 0.0, -NO_LIMIT, rate),
        Law::Spring { .. } | Law::Gear => (TWO_WAY, 0.0, 0.0, 0.0),
    };
    let first = Row { role, limit: NO_LIMIT, error, base, impulse: base, drift, closing, compliance, ..Row::zeroed() };
    let mut rows = [first, Row::zeroed()];
    for (index, end) in linkage.ends.iter().enumerate() {
        rows[index / 2].slots[index % 2] = end.place as u32;
        rows[index / 2].jacobians[index % 2] = end.jacobian.0;
    }
    rows
}

/// Returns the supports' rows, then two for each linkage, and their colours.
pub(super) fn pack_rows(coupling: &Coupling, geometry: &mut Geometry) -> (Vec<Row>, Span) {
    let supports = &coupling.supports;
    let mut rows: Vec<_> =
        supports.rows.iter().zip(&supports.drifts).map(|(row, &drift)| pack_row(row, drift)).collect();
    rows.extend(supports.linkages.iter().flat_map(|linkage| pack_linkage(linkage, coupling.substep)));
    let linkages = (supports.rows.len() as u32..rows.len() as u32).step_by(2).map(|first| [first, first + 2, 1, 0]);
    let mut end = 0;
    let pairs = supports.rows.chunk_by(|a, b| a.slots == b.slots).map(|group| {
        end += group.len() as u32;
        [end - group.len() as u32, end, 0, 0]
    });
    let colours = colour(linkages.chain(pairs), &rows, coupling.bodies.len());
    let spans: Vec<_> = colours.into_iter().map(|groups| geometry.add(groups)).collect();
    (rows, geometry.add_items(&spans))
}

/// Sorts groups so that no two of a colour share a body. A group is a range of rows, and whether that is a linkage.
fn colour(groups: impl Iterator<Item = Word>, rows: &[Row], body_count: usize) -> Vec<Vec<Word>> {
    let mut taken = vec![Vec::new(); body_count];
    let mut colours = Vec::<Vec<_>>::new();
    for group in groups {
        let slots = [group[0], group[1] - 1].into_iter().flat_map(|row| rows[row as usize].slots);
        let bodies = slots.map(|slot| slot as usize).filter(|&slot| slot > 0);
        let is_free = |colour: &usize| bodies.clone().all(|body| !taken[body].contains(colour));
        let colour = (0..colours.len()).find(is_free).unwrap_or(colours.len());
        colours.resize(colours.len().max(colour + 1), Vec::new());
        colours[colour].push(group);
        bodies.for_each(|body| taken[body].push(colour));
    }
    colours
}

pub(super) fn unpack_rows(bytes: &[u8], coupling: &mut Coupling) {
    let rows = bytes.chunks_exact(size_of::<Row>()).map(bytemuck::pod_read_unaligned::<Row>);
    let mut impulses = rows.map(|row| row.added + row.impulse - row.base);
    let supports = &mut coupling.supports;
    supports.added_impulses.iter_mut().zip(&mut impulses).for_each(|(total, impulse)| *total += impulse);
    supports.linkages.iter_mut().zip(impulses.step_by(2)).for_each(|(it, impulse)| it.total_impulse += impulse);
}
