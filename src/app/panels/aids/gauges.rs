//! What measures the picture: the grid, rulers and protractors.

use egui::{Align2, Color32, Shape, Stroke, Vec2, vec2};
use glam::DVec3;

use super::easel::{Easel, INK};
use crate::app::panels::chart::round_step;
use crate::app::panels::form::amount;
use crate::app::viewport::Gauge;
use crate::render::palette;

/// The least spacing of the grid, in points, and how many of its lines there are on each side of the middle.
const SPACING: f32 = 48.0;
const LINES: i32 = 24;
const GAUGE: Color32 = Color32::from_rgb(255, 226, 60);

/// It lies in the plane of two axes, through the camera's target.
pub fn grid(easel: &mut Easel) {
    let ink = if palette::is_dark(easel.view.surroundings) { Color32::WHITE } else { INK };
    let target = easel.camera.target();
    let step = round_step((SPACING / easel.points_per_metre(target)).into());
    let middle = (target / step).round() * step;
    let normal = easel.camera.forward().abs().max_position();
    let axes = [(normal + 1) % 3, (normal + 2) % 3];
    // The numbers stand along the axes themselves, or along the lines nearest to those that are well inside the view.
    let room = f64::from(0.4 * easel.rect.height() / easel.points_per_metre(target)) * DVec3::new(2.0, 1.0, 1.0);
    let corner = ((DVec3::ZERO.clamp(target - room, target + room) - middle) / step).trunc();
    for [axis, other] in [axes, [axes[1], axes[0]]] {
        let at = |line: f64, along: f64| middle + (DVec3::AXES[axis] * line + DVec3::AXES[other] * along) * step;
        for line in (-LINES..=LINES).map(f64::from) {
            let value = ((middle[axis] / step).round() + line) * step;
            let points = (-LINES..=LINES).step_by(4).filter_map(|along| easel.place(at(line, along.into())));
            let stroke = Stroke::new(1.0, ink.gamma_multiply(if value == 0.0 { 0.6 } else { 0.16 }));
            easel.shapes.push(Shape::line(points.collect(), stroke));
            if let Some(place) = easel.place(at(line, corner[other])).filter(|place| easel.rect.contains(*place)) {
                let side = if axis == axes[0] { Align2::LEFT_TOP } else { Align2::RIGHT_BOTTOM };
                easel.note(place - vec2(3.0, 1.0) * side.to_sign(), side, amount(value, 6, "m"), ink);
            }
        }
    }
}

/// Without perspective it measures in the plane of the picture.
pub fn gauge(easel: &mut Easel, gauge: &Gauge) -> Option<()> {
    let positions: Vec<_> =
        gauge.marks.iter().map(|mark| mark.position(easel.snapshot, easel.view.progress)).collect::<Option<_>>()?;
    let places: Vec<_> = positions.iter().map(|position| easel.place(*position)).collect::<Option<_>>()?;
    easel.line(places.clone(), 1.8, GAUGE);
    places.iter().for_each(|place| easel.dot(*place, 3.0, GAUGE));
    let depth = easel.camera.forward().as_dvec3() * f64::from(easel.camera.is_flat);
    let between = |from: DVec3, to: DVec3| to - from - depth * depth.dot(to - from);
    match (&positions[..], &places[..]) {
        (&[from, to], &[start, end]) if !gauge.is_protractor => {
            let span = between(from, to);
            let [across, up] = [span.with_y(0.0).length(), span.y.abs()];
            let parts = format!("\n{} across, {} up", amount(across, 4, "m"), amount(up, 4, "m"));
            let text = amount(span.length(), 4, "m") + if across.min(up) > 1e-3 * span.length() { &parts } else { "" };
            let side = (end - start).normalized().rot90();
            easel.label(start.lerp(end, 0.5), if side.y > 0.0 { -side } else { side }, text, GAUGE);
        }
        (&[first, corner, second], &[start, middle, end]) => {
            let angle = between(corner, first).try_normalize()?.angle_between(between(corner, second).try_normalize()?);
            let [from, to] = [start - middle, end - middle];
            let turn = (-from.rot90().dot(to)).atan2(from.dot(to));
            let direction = |share: f32| Vec2::angled(from.angle() + turn * share);
            easel.line((0..=16u8).map(|step| middle + 34.0 * direction(f32::from(step) / 16.0)).collect(), 1.2, GAUGE);
            easel.label(middle + 38.0 * direction(0.5), direction(0.5), format!("{:.1}°", angle.to_degrees()), GAUGE);
        }
        _ => {}
    }
    Some(())
}
