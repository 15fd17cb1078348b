//! Force chains: a line from each body's centre to where its neighbour presses on it, coloured by that force.

use glam::DVec3;

use super::{DebugDraw, HeatScale};
use crate::physics::{BodyKind, Contact};

/// The widths of the lines of no force and of the largest, in points.
const WIDTHS: [f32; 2] = [0.6, 4.0];

pub(super) fn draw_forces(debug: &mut DebugDraw) {
    let snapshot = debug.snapshot;
    let impulse = |contact: &Contact| contact.points.iter().map(|point| point.normal_impulse).sum::<f32>();
    let mut pressed: Vec<_> =
        snapshot.debug_data.contacts.iter().map(|it| (impulse(it), it)).filter(|(size, _)| *size > 0.0).collect();
    // The heaviest are drawn last, so that they show through a crowd.
    pressed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(largest, _)) = pressed.last() else { return };
    for (size, contact) in pressed {
        let moments = contact.points.iter().map(|point| point.positions[1] * f64::from(point.normal_impulse));
        let weights: f64 = contact.points.iter().map(|point| f64::from(point.normal_impulse)).sum();
        let center_of_pressure = debug.carried(contact.bodies[1], moments.sum::<DVec3>() / weights);
        // The square root keeps a light touch apart from none.
        let share = (size / largest).sqrt();
        let color = HeatScale::Load(1.0).color(share);
        let width = WIDTHS[0] + share * (WIDTHS[1] - WIDTHS[0]);
        for (body, detail) in contact.bodies.into_iter().filter_map(|id| snapshot.detail(id)) {
            if body.kind == BodyKind::Dynamic {
                let center = body.pose(debug.progress).to_world(detail.centre);
                debug.line([center, center_of_pressure], width, color, 1.0);
            }
        }
    }
}
