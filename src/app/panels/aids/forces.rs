//! The free-body diagram: each force as an arrow from the centre of mass, all to one scale.

use egui::{Color32, Vec2};
use glam::Vec3;

use super::easel::Easel;
use crate::app::panels::form::amount;
use crate::lab::Diagram;
use crate::physics::Agent;

/// A force below this share of the largest is not shown.
const FAINTEST: f32 = 1e-3;
/// The rest are drawn as one.
const MOST_ARROWS: usize = 10;

fn color(agent: Agent) -> Color32 {
    match agent {
        Agent::Weight | Agent::Attraction => Color32::from_rgb(255, 138, 118),
        Agent::Normal(_) => Color32::from_rgb(120, 200, 255),
        Agent::Friction(_) | Agent::Drag => Color32::from_rgb(255, 214, 80),
        Agent::Buoyancy | Agent::Matter => Color32::from_rgb(90, 230, 210),
        _ => Color32::from_rgb(214, 170, 255),
    }
}

pub fn diagram(easel: &mut Easel) {
    let snapshot = easel.snapshot;
    let Some(Diagram { body, forces, mass, acceleration }) =
        snapshot.debug_data.study.as_ref().and_then(|it| it.diagram.as_ref())
    else {
        return;
    };
    let center = snapshot.detail(*body).map(|(body, detail)| body.pose(easel.view.progress).to_world(detail.centre));
    let Some(tail) = center.and_then(|center| easel.place(center)) else { return };
    let mut arrows: Vec<_> = forces.iter().map(|(agent, name, force)| (color(*agent), &**name, *force)).collect();
    arrows.sort_by(|a, b| b.2.length().total_cmp(&a.2.length()));
    let rest: Vec3 = arrows.drain(arrows.len().min(MOST_ARROWS)..).map(|(.., force)| force).sum();
    arrows.push((Color32::LIGHT_GRAY, "The rest", rest));
    let largest = arrows.iter().map(|(.., force)| force.length()).fold(0.0, f32::max);
    let is_shown = |force: Vec3| force.length() > FAINTEST * largest;
    let scale = easel.reach() / largest;
    for (color, name, force) in arrows.into_iter().filter(|(.., force)| is_shown(*force)) {
        let label = format!("{name}  {}", amount(force.length(), 4, "N"));
        easel.arrow(tail, easel.across(force) * scale, color, Some(label));
    }
    let net = *acceleration * *mass;
    if forces.len() > 1 && is_shown(net) {
        let label = format!(
            "Sum  {} = {} × {}",
            amount(net.length(), 4, "N"),
            amount(*mass, 4, "kg"),
            amount(acceleration.length(), 4, "m/s²")
        );
        easel.arrow(tail, easel.across(net) * scale, Color32::WHITE, Some(label));
    } else if forces.len() > 1 {
        easel.label(tail - Vec2::splat(24.0), Vec2::LEFT, "Sum  0 N".to_owned(), Color32::WHITE);
    }
}
