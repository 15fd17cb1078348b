//! The fields of one body, or of several at once.

use egui::Ui;
use glam::Vec3;

use super::{FRICTION_TIP, placement, shape, traits};
use crate::app::editor::SharedProperties;
use crate::app::panels::form::{self, Unit, mixed_number};
use crate::app::panels::widgets::{MIXED, material, mixed_switch, segments};
use crate::app::panels::{Fold, Folds};
use crate::physics::{BodyKind, Pose};
use crate::scene::SceneBody;

/// The body and its pose, if it is selected alone.
type Own<'a> = (&'a mut SceneBody, &'a mut Pose);

pub fn show(ui: &mut Ui, shared: &mut Option<SharedProperties>, mut own: Option<Own>, folds: &mut Folds) {
    let Some(shared) = shared else { return };
    let kinds = [
        (Some(BodyKind::Dynamic), "Dynamic", "It falls, and is pushed by what it touches"),
        (Some(BodyKind::Static), "Static", "It never moves"),
        (Some(BodyKind::Kinematic), "Kinematic", "It keeps its own velocity, and nothing can push it"),
    ];
    segments(ui, &mut shared.kind, &kinds);
    if let Some((body, pose)) = &mut own {
        placement(ui, pose);
        shape::outline(ui, &mut body.def.shape);
    }
    let tip = "A preset sets the density, friction, bounce, strength and colour";
    shared.chosen = form::line(ui, "Material", "", tip, |ui| material(ui, shared.material.unwrap_or(MIXED), tip));
    if let Some((body, _)) = &mut own {
        shape::details(ui, &mut body.def.shape, folds);
    }
    folds.show(ui, Fold::Material, "Mass and surface", |ui| {
        let tip = "Water's is 1000. Once this is set, the mass follows the size.";
        mixed_number(ui, "Density", Unit::DENSITY, tip, &mut shared.density);
        mixed_number(ui, "Mass", Unit::MASS, "Once this is set, it stays the same at any size", &mut shared.mass);
        mixed_number(ui, "Friction", Unit::RATIO, FRICTION_TIP, &mut shared.friction);
        let tip = "Restitution: the share of its speed that a bounce gives back, from 0 to 1";
        mixed_number(ui, "Bounce", Unit::SHARE, tip, &mut shared.restitution);
        let tip = "Rolling resistance: the torque against rolling, over the load and the radius";
        mixed_number(ui, "Rolling", Unit::RATIO, tip, &mut shared.rolling_resistance);
        mixed_switch(ui, "Collides", "Whether it touches other things", &mut shared.collidable);
    });
    folds.show(ui, Fold::Look, "Look", |ui| {
        form::mixed_color(ui, &mut shared.color);
        mixed_switch(ui, "Glass", "Draws it see-through", &mut shared.glass);
    });
    folds.show(ui, Fold::Motion, "Motion", |ui| {
        if let Some((SceneBody { def, .. }, _)) = &mut own {
            form::vector(ui, "Velocity", Unit::SPEED, "Of its centre of mass, along X, Y and Z", &mut def.velocity);
            launch(ui, &mut def.velocity);
            let tip = "Its angular velocity about X, Y and Z";
            form::vector(ui, "Spin", Unit::signed("rad/s", 0.05), tip, &mut def.angular_velocity);
        }
        mixed_number(ui, "Damping", Unit::RATE, "The rate at which its velocity decays", &mut shared.linear_damping);
        mixed_number(ui, "Spin decay", Unit::RATE, "The rate at which its spin decays", &mut shared.angular_damping);
    });
    if let Some((body, _)) = own {
        folds.show(ui, Fold::Breaking, "Breaking", |ui| traits::breaking(ui, &mut body.def));
        folds.show(ui, Fold::Advanced, "Special", |ui| traits::show(ui, body));
    }
}

/// A velocity as a speed and two angles.
fn launch(ui: &mut Ui, velocity: &mut Vec3) {
    let of = |[speed, elevation, heading]: [f32; 3]| {
        let ((rise, run), (left, ahead)) = (elevation.to_radians().sin_cos(), heading.to_radians().sin_cos());
        (speed * Vec3::new(run * ahead, rise, -run * left) * 1e6).round() / 1e6 + 0.0
    };
    // At rest or straight up a velocity has lost its angles, so those last given stay.
    let id = ui.make_persistent_id("launch");
    let given = ui.data(|data| data.get_temp(id)).filter(|given| of(*given) == *velocity);
    let Vec3 { x, y, z } = *velocity;
    let before =
        given.unwrap_or([velocity.length(), y.atan2(x.hypot(z)).to_degrees(), (0.0 - z).atan2(x).to_degrees()]);
    let [mut speed, mut elevation, mut heading] = before;
    form::number(ui, "Speed", Unit::size("m/s", 0.05), "How fast it is launched", &mut speed);
    form::number(ui, "Elevation", Unit::DEGREES.from(-90.0).up_to(90.0), "Its angle above the level", &mut elevation);
    form::number(ui, "Heading", Unit::DEGREES, "Its angle from X, anticlockwise as seen from above", &mut heading);
    if [speed, elevation, heading] != before {
        *velocity = of([speed, elevation, heading]);
        ui.data_mut(|data| data.insert_temp(id, [speed, elevation, heading]));
    }
}
