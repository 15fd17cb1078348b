//! Bars for the world's kinds of energy, at the top of the view.

use egui::{Align2, Color32, Rect, Shape, Stroke, pos2, vec2};

use super::easel::{Easel, INK};
use crate::app::panels::form::figure;

const ROW: f32 = 18.0;
const WIDTH: f32 = 290.0;
/// The room for the names on the left of the bars, and for the values on their right.
const SIDE: f32 = 70.0;

pub fn bars(easel: &mut Easel) {
    let Some(totals) = easel.snapshot.debug_data.totals else { return };
    let rows = [
        ("Kinetic", totals.kinetic_energy, Color32::from_rgb(110, 230, 130)),
        ("Gravity", totals.potential_energy, Color32::from_rgb(120, 200, 255)),
        ("Springs", totals.spring_energy, Color32::from_rgb(214, 170, 255)),
        ("Total", totals.kinetic_energy + totals.potential_energy + totals.spring_energy, Color32::WHITE),
    ];
    let size = vec2(WIDTH, ROW * rows.len() as f32 + 10.0);
    let card = Rect::from_min_size(easel.rect.center_top() + vec2(-0.5 * WIDTH, 12.0), size);
    easel.shapes.push(Shape::rect_filled(card, 8, INK.gamma_multiply(0.86)));
    let rail = card.shrink2(vec2(SIDE, 5.0));
    let zero = if rows.iter().any(|(_, energy, _)| *energy < -1e-3 * easel.view.aids.energy) {
        rail.center().x
    } else {
        rail.left()
    };
    for (row, (name, energy, color)) in (0u8..).zip(rows) {
        let y = rail.top() + ROW * (f32::from(row) + 0.5);
        let end = zero + (rail.right() - zero) * (energy / easel.view.aids.energy.max(1e-12)).clamp(-1.0, 1.0) as f32;
        easel.shapes.push(Shape::rect_filled(Rect::from_two_pos(pos2(zero, y - 5.5), pos2(end, y + 5.5)), 2, color));
        easel.note(pos2(card.left() + 10.0, y), Align2::LEFT_CENTER, name.to_owned(), color);
        easel.note(pos2(card.right() - 10.0, y), Align2::RIGHT_CENTER, format!("{} J", figure(energy)), color);
    }
    easel.shapes.push(Shape::vline(zero, rail.y_range(), Stroke::new(1.0, Color32::GRAY)));
}
