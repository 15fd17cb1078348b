//! How bodies move: arrows for velocity and momentum, the centre of mass, and strobe trails.

use egui::{Color32, Shape, Vec2, vec2};
use glam::Vec3;

use super::easel::{Easel, INK};
use crate::app::panels::form::amount;
use crate::lab::{BodyDetail, BodyState, Strobe};
use crate::physics::BodyKind;

const MOST_ARROWS: usize = 24;
const MOST_LABELS: usize = 6;
const STROBE: Color32 = Color32::from_rgb(255, 176, 48);

pub fn velocities(easel: &mut Easel) {
    arrows(easel, |body| body.velocity, easel.view.aids.speed, "m/s", Color32::from_rgb(110, 230, 130));
}

pub fn momenta(easel: &mut Easel) {
    // Longer than a velocity's, which lies along it.
    let longest = 0.8 * easel.view.aids.momentum;
    arrows(easel, |body| body.velocity * body.mass, longest, "kg·m/s", Color32::from_rgb(255, 150, 220));
}

/// For the selected bodies or, with none, the first that move. `longest` gets an arrow of full length.
fn arrows(easel: &mut Easel, vector: fn(&BodyDetail) -> Vec3, longest: f32, unit: &str, color: Color32) {
    let Easel { snapshot, view, .. } = *easel;
    let is_selected = |body: &BodyState| body.tag.is_some_and(|tag| view.selection.contains(tag));
    let dynamic = || snapshot.details().filter(|(body, _)| body.kind == BodyKind::Dynamic);
    let takes_all = !dynamic().any(|(body, _)| is_selected(body));
    let moving =
        dynamic().filter(|(body, detail)| (takes_all || is_selected(body)) && vector(detail).length() > 1e-3 * longest);
    let shown: Vec<_> = moving.take(MOST_ARROWS).collect();
    for (body, detail) in &shown {
        if let Some(tail) = easel.place(body.pose(view.progress).to_world(detail.centre)) {
            let label = (shown.len() <= MOST_LABELS).then(|| amount(vector(detail).length(), 3, unit));
            easel.arrow(tail, easel.across(vector(detail)) * 0.7 * easel.reach() / longest, color, label);
        }
    }
}

pub fn center(easel: &mut Easel) {
    let Some(totals) = easel.snapshot.debug_data.totals.filter(|totals| totals.mass > 0.0) else { return };
    let lag = totals.momentum / totals.mass * f64::from(easel.snapshot.lag(easel.view.progress));
    let Some(middle) = easel.place(totals.center_of_mass - lag) else { return };
    easel.shapes.push(Shape::circle_filled(middle, 7.5, INK));
    for quarter in [0.0, 2.0] {
        let rim =
            (0..=4u8).map(|step| middle + 6.0 * Vec2::angled((quarter + 0.25 * f32::from(step)) * 90f32.to_radians()));
        easel.shapes.push(Shape::convex_polygon(
            [middle].into_iter().chain(rim).collect(),
            Color32::WHITE,
            egui::Stroke::NONE,
        ));
    }
    easel.label(middle + vec2(0.0, 12.0), Vec2::DOWN, "Centre of mass".to_owned(), Color32::WHITE);
}

pub fn strobes(easel: &mut Easel) {
    let snapshot = easel.snapshot;
    for (index, Strobe { body, interval, path, flashes }) in snapshot.debug_data.strobes.iter().enumerate() {
        let Some(body) = snapshot.body(*body) else { continue };
        // The last place is ahead of where the body is drawn.
        let mut path: Vec<_> = path[..path.len() - 1].iter().filter_map(|position| easel.place(*position)).collect();
        path.dedup_by(|next, kept| next.distance(*kept) < 2.0);
        easel.line(path, 1.0, STROBE);
        for (flash, place) in
            flashes.iter().filter_map(|flash| Some((*flash, easel.place(*flash)?))).collect::<Vec<_>>()
        {
            easel.dot(place, (0.4 * body.reach() * easel.points_per_metre(flash)).clamp(2.0, 4.5), STROBE);
        }
        if let Some(first) =
            flashes.first().and_then(|flash| easel.place(*flash)).filter(|_| index == 0 && flashes.len() > 1)
        {
            easel.label(
                first - vec2(8.0, 8.0),
                vec2(-1.0, -1.0),
                format!("Every {}", amount(*interval, 3, "s")),
                STROBE,
            );
        }
    }
}
