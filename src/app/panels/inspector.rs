//! The selected body as the engine has it, and how one of its contacts converges.

use egui::{Align2, FontId, ScrollArea, Sense, Ui, vec2};
use egui_plot::{Line, PlotPoints};
use glam::Mat3;

use super::form::figure;
use super::widgets::{Tip, caption, fact};
use super::{chart, theme};
use crate::app::viewport::Rgb;
use crate::lab::{ContactPair, Inspection, Trace};
use crate::physics::{BodyId, BodyKind, Settings};

const WARM: Rgb = [244, 176, 72];
const COLD: Rgb = [122, 168, 232];

/// `chosen` is the other body of the contact that was clicked.
pub fn contacts(ui: &mut Ui, body: &Inspection, settings: &Settings, chosen: &mut Option<BodyId>) {
    ui.spacing_mut().item_spacing.y = 3.0;
    let traced = body.trace.as_ref().map(|trace| trace.bodies[1]);
    ScrollArea::vertical().max_height(76.0).min_scrolled_height(76.0).show(ui, |ui| {
        for pair in &body.pairs {
            let button = egui::Button::new(&pair.name).right_text(format!("{} N·s", figure(pair.normal_impulse)));
            let button = button.selected(Some(pair.other) == traced).truncate();
            if ui
                .add(button.min_size(vec2(ui.available_width(), 20.0)))
                .tip("Plot how the solver arrives at the push between these two, pass by pass.")
                .clicked()
            {
                *chosen = Some(pair.other);
            }
        }
    });
    match (body.pairs.iter().find(|pair| Some(pair.other) == traced), &body.trace) {
        (Some(_), Some(trace)) if trace.cold.is_empty() => drop(ui.weak("The next step makes no passes over it.")),
        (Some(pair), Some(trace)) => convergence(ui, pair, trace, settings),
        _ if body.pairs.is_empty() => drop(ui.weak("It touches nothing.")),
        _ => {}
    }
}

pub fn state(ui: &mut Ui, body: &Inspection) {
    ui.spacing_mut().item_spacing.y = 3.0;
    let def = &body.def;
    let state = match def.kind {
        BodyKind::Dynamic if body.asleep => "asleep",
        BodyKind::Dynamic => "awake",
        BodyKind::Static => "fixed (static)",
        BodyKind::Kinematic => "guided (kinematic)",
    };
    fact(ui, "State", state, "A sleeping body is not simulated until something disturbs it.");
    fact(
        ui,
        "Mass",
        &format!("{} kg", figure(body.mass)),
        "This is its mass or, for a fixed or guided body, what that would be if it were free.",
    );
}

pub fn tensors(ui: &mut Ui, body: &Inspection) {
    let def = &body.def;
    ui.weak("Rotation (quaternion x, y, z, w)");
    numbers(
        ui,
        "",
        &def.rotation.as_dquat().to_array(),
        "These are its axis of rotation times the sine of half the angle, and then the cosine.",
    );
    matrix(
        ui,
        "Matrix",
        Mat3::from_quat(def.rotation),
        "This is the same rotation as a matrix. Each column is one of the body's axes.",
    );
    ui.separator();
    ui.weak("Inertia (kg·m²)");
    matrix(
        ui,
        "",
        body.inertia,
        "This tensor says how hard it is to turn about its centre of mass, along its own axes.",
    );
}

/// The columns stay still as the values change.
fn numbers(ui: &mut Ui, name: &str, values: &[f64], tip: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, name, FontId::proportional(13.5), theme::of(ui).muted);
    for (column, value) in values.iter().rev().enumerate() {
        let place = rect.right_center() - vec2(54.0 * column as f32, 0.0);
        ui.painter().text(place, Align2::RIGHT_CENTER, figure(*value), FontId::monospace(11.5), theme::of(ui).text);
    }
    response.tip(tip);
}

fn matrix(ui: &mut Ui, name: &str, matrix: Mat3, tip: &str) {
    for (row, name) in [name, "", ""].into_iter().enumerate() {
        numbers(ui, name, &matrix.row(row).as_dvec3().to_array(), tip);
    }
}

fn convergence(ui: &mut Ui, pair: &ContactPair, trace: &Trace, settings: &Settings) {
    fact(
        ui,
        "Points",
        &pair.points.len().to_string(),
        "The two touch at this many points, which are marked in the view.",
    );
    fact(
        ui,
        "Depth",
        &format!("{} mm", figure(1000.0 * pair.depth)),
        "This is how far they overlap at the deepest point. It is negative across a gap.",
    );
    fact(
        ui,
        "Friction",
        &format!("{} N·s", figure(pair.friction_impulse)),
        "This is the sideways push between them in the last step.",
    );
    ui.add_space(4.0);
    caption(ui, "Impulse (N·s) by pass");
    let series = [("With warm starting", [WARM], &trace.warm), ("Without", [COLD], &trace.cold)];
    let series = &series[usize::from(!settings.can_warm_start())..];
    let label = |name: &str, pass: f64, impulse: f64| format!("{name}\nPass {pass:.0}: {} N·s", figure(impulse));
    chart::plot(ui, "convergence", label).height(130.0).include_y(0.0).show(ui, |plot| {
        for (name, [rgb], impulses) in series {
            plot.line(Line::new(*name, PlotPoints::from_ys_f32(impulses)).color(theme::color(*rgb)).width(2.0));
        }
    });
    match series {
        [_] => drop(ui.small("This solver does not warm start.")),
        _ => drop(ui.label(chart::legend(ui, series.iter().map(|(name, swatches, _)| (&swatches[..], *name))))),
    }
}
