//! The quantities of a body, a joint or the world: each with its value, its unit and a button that plots it.

use egui::{Align2, FontId, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use super::form::figure;
use super::widgets::Tip;
use super::{ACCENT, ON_ACCENT, theme};
use crate::app::editor::{Design, EditAction};
use crate::app::input::Action;
use crate::lab::Study;
use crate::physics::{JointKind, Totals};
use crate::scene::Quantity::{self, *};
use crate::scene::Subject;

const ROW_HEIGHT: f32 = 19.0;
const CELL_WIDTH: f32 = 71.0;

/// A name, its one quantity or its three along X, Y and Z, and what it is.
pub type Row = (&'static str, &'static [Quantity], &'static str);

pub const ALL: &[&[Row]] = &[MOTION, TURNING, ENERGY];
pub const MOTION: &[Row] = &[
    ("Position", &[X, Y, Z], "This is where the origin of its shape is"),
    ("Velocity", &[Vx, Vy, Vz], "This is the velocity of the centre of mass"),
    ("Speed", &[Speed], "This is how fast it moves, in any direction"),
    ("Acceleration", &[Ax, Ay, Az], "This is how fast the velocity changed over the last step"),
    ("Total acceleration", &[Acceleration], "This is the size of the acceleration, in any direction"),
    ("Momentum", &[MomentumX, MomentumY, MomentumZ], "This is mass times velocity, which a collision conserves"),
];
pub const TURNING: &[Row] = &[
    ("Angle", &[AngleX, AngleY, AngleZ], "This is its turn about X, then Y, then Z"),
    ("Angular velocity", &[Wx, Wy, Wz], "This is how fast it turns about the world's axes"),
    (
        "Angular momentum",
        &[AngularMomentumX, AngularMomentumY, AngularMomentumZ],
        "A body's is taken about its centre of mass, and the world's about the origin",
    ),
];
pub const ENERGY: &[Row] = &[
    ("Coordinate", &[Coordinate], "This is how far the joint has turned or slid, or how long it is"),
    ("Swing", &[Swing], "This is its body's angle about Z, from hanging straight down"),
    ("Force", &[Force], "This is the force that the joint carries"),
    ("Torque", &[Torque], "This is the torque that the joint carries"),
    ("Kinetic energy", &[KineticEnergy], "This is the energy of motion and spin"),
    (
        "Potential energy",
        &[PotentialEnergy],
        "This is the energy of height, from the origin. The world's includes what springs store",
    ),
    ("Spring energy", &[SpringEnergy], "This is the energy that is stored in springs"),
    ("Total energy", &[Energy], "This is kinetic and potential energy together"),
    ("Support force", &[NormalForce], "This is the sum of the pushes of all that it touches"),
    ("Net friction", &[FrictionForce], "This is the sum of the friction of all that it touches"),
    ("Drag", &[Drag], "This is the drag of wind, water and damping"),
    ("Buoyancy", &[Buoyancy], "This is the lift that still water gives it"),
];

/// What one table of quantities is about.
struct Owner<'a> {
    design: &'a Design,
    subject: Subject,
    joint: Option<JointKind>,
    name: &'a str,
    groups: &'a [&'a [Row]],
}

pub fn of_study(ui: &mut Ui, design: &Design, study: &Study, name: &str, groups: &[&[Row]], actions: &mut Vec<Action>) {
    let value = |quantity| study.state.iter().find(|(own, _)| *own == quantity).map(|(_, value)| *value);
    Owner { design, subject: study.subject, joint: study.joint, name, groups }.show(ui, value, actions);
}

pub fn of_world(ui: &mut Ui, design: &Design, totals: &Totals, actions: &mut Vec<Action>) {
    Owner { design, subject: Subject::World, joint: None, name: "", groups: ALL }.show(
        ui,
        |it| it.of_totals(totals),
        actions,
    );
}

impl Owner<'_> {
    fn show(&self, ui: &mut Ui, value: impl Fn(Quantity) -> Option<f64>, actions: &mut Vec<Action>) {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.small("Click a value to plot it.");
        for &(name, quantities, tip) in
            self.groups.concat().iter().filter(|(_, quantities, _)| quantities[0].fits(self.subject))
        {
            let is_vector = quantities.len() > 1;
            let height = if is_vector { ROW_HEIGHT + 16.0 } else { ROW_HEIGHT };
            let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
            let label = format!("{name} ({})", quantities[0].unit(self.joint));
            let place = rect.left_top() + vec2(0.0, if is_vector { 8.0 } else { 0.5 * ROW_HEIGHT });
            ui.painter().text(place, Align2::LEFT_CENTER, label, FontId::proportional(12.5), theme::of(ui).muted);
            for (index, &quantity) in quantities.iter().enumerate() {
                let right = rect.right_bottom() - vec2((CELL_WIDTH + 3.0) * (quantities.len() - 1 - index) as f32, 0.0);
                let cell = Rect::from_min_max(right - vec2(CELL_WIDTH, ROW_HEIGHT), right);
                let axis = if is_vector { ["x", "y", "z"][index] } else { "" };
                if self.button(ui, cell, quantity, [name, axis, tip], value(quantity)) {
                    let instruments = self.design.with_plot_toggled(quantity, self.subject, self.name);
                    actions.push(Action::Edit(EditAction::Equip(Box::new(instruments))));
                }
            }
        }
    }

    /// Returns whether it was clicked.
    fn button(
        &self,
        ui: &Ui,
        cell: Rect,
        quantity: Quantity,
        [name, axis, tip]: [&str; 3],
        value: Option<f64>,
    ) -> bool {
        let response = ui.interact(cell, ui.scope_id().with(quantity as u8), Sense::click());
        let is_plotted = self.design.is_plotted(quantity, self.subject);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_plotted, format!("Plot {name} {axis}")));
        let colors = theme::of(ui);
        let plain = (ui.style().interact(&response).bg_fill, colors.text, colors.muted);
        let (fill, text, faint) = if is_plotted { (ACCENT, ON_ACCENT, ON_ACCENT) } else { plain };
        let painter = ui.painter();
        painter.rect_filled(cell, 5, fill);
        let start = cell.left_center() + vec2(5.0, 0.0);
        if axis.is_empty() {
            let curve = [(0.0, 3.0), (3.0, -2.0), (6.0, 1.5), (10.0, -4.0)].map(|(x, y)| start + vec2(x, y));
            painter.add(Shape::line(curve.into(), Stroke::new(1.2, faint)));
        } else {
            painter.text(start, Align2::LEFT_CENTER, axis, FontId::proportional(12.0), faint);
        }
        let place = cell.right_center() - vec2(4.0, 0.0);
        painter.text(place, Align2::RIGHT_CENTER, value.map(figure).unwrap_or_default(), FontId::monospace(11.5), text);
        let action = if is_plotted { "Click to take its curve away." } else { "Click to plot it." };
        response.tip(&format!("{}. {action}", tip)).clicked()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::Choice;

    #[test]
    fn every_quantity_has_one_button() {
        for (name, quantity) in Quantity::NAMED {
            assert_eq!(
                ALL.concat().iter().flat_map(|(_, own, _)| *own).filter(|own| *own == quantity).count(),
                1,
                "{name}"
            );
        }
    }
}
