//! A joint's fields.

use egui::{Button, Ui, vec2};
use glam::{Quat, Vec3};

use super::body_field;
use crate::app::editor::{Design, reversed};
use crate::app::panels::form::{self, Unit, number, numbers, optional, optional_number};
use crate::app::panels::widgets::{Tip, key_button, menu, switch, wide_button};
use crate::app::panels::{Described, Fold, Folds, choices};
use crate::physics::{JointDef, JointKind, Motor, Pose, Spring};
use crate::scene::{Binding, Item, Key, SceneJoint, Tag};

struct Units {
    coordinate: Unit,
    speed: Unit,
    force: Unit,
    stiffness: Unit,
    damping: Unit,
}

const TURNING: Units = Units {
    coordinate: Unit::ANGLE,
    speed: Unit::signed("rad/s", 0.05),
    force: Unit::size("N·m", 0.1),
    stiffness: Unit::size("N·m/rad", 0.1),
    damping: Unit::size("N·m·s/rad", 0.01),
};
const SLIDING: Units = Units {
    coordinate: Unit::METRES,
    speed: Unit::SPEED,
    force: Unit::size("N", 0.1),
    stiffness: Unit::size("N/m", 0.1),
    damping: Unit::size("N·s/m", 0.01),
};

fn units(kind: JointKind) -> &'static Units {
    if matches!(kind, JointKind::Slider | JointKind::Distance) { &SLIDING } else { &TURNING }
}

pub fn show(ui: &mut Ui, joint: &mut SceneJoint, anchor: &mut Pose, design: &Design, folds: &mut Folds) {
    let SceneJoint { def, binding, .. } = joint;
    let tip = JointKind::TIP;
    if def.kind == JointKind::Gear {
        return shared(ui, joint, folds);
    }
    // Those two have more to them than a menu can give.
    let mut kinds = choices::of::<JointKind>();
    kinds.retain(|(kind, ..)| !matches!(kind, JointKind::Gear | JointKind::Pulley));
    if def.kind == JointKind::Pulley {
        pulley(ui, def);
    } else if form::line(ui, JointKind::LABEL, "", tip, |ui| menu(ui, "type", tip, &mut def.kind, &kinds)) {
        // They were in the units of the old type.
        (def.limits, def.swing_limit, def.motor, def.spring, def.turns, *binding) = (None, None, None, None, 0, None);
    }
    place(ui, def.kind, anchor);
    drive(ui, joint, folds);
    let def = &mut joint.def;
    let name =
        |body: Option<usize>| body.and_then(|body| design.get(Tag::numbered(body))).map_or("the world", Item::name);
    let title = format!("Joins {} to {}", name(Some(def.body)), name(def.base));
    folds.show(ui, Fold::Parts, &title, "Change which two bodies the joint holds together.", |ui| {
        bodies(ui, def, design)
    });
    folds.show(ui, Fold::Advanced, "Advanced", "Let the joint break under load, or adjust its finer points.", |ui| {
        advanced(ui, def)
    });
}

/// The fields that can be set for several joints at once.
pub fn shared(ui: &mut Ui, joint: &mut SceneJoint, folds: &mut Folds) {
    if joint.def.kind == JointKind::Gear {
        let tip =
            "Set how far the second joint goes for each radian or metre of the first. Below 0 it goes the other way.";
        number(ui, "Ratio", Unit::signed(": 1", 0.01), tip, &mut joint.def.ratio);
        if wide_button(ui, "Reverse", "Make the second joint go the other way, as with a crossed belt.") {
            joint.def.ratio = -joint.def.ratio;
        }
    }
    drive(ui, joint, folds);
    folds.show(ui, Fold::Advanced, "Advanced", "Let the joint break under load, or adjust its finer points.", |ui| {
        strength(ui, &mut joint.def)
    });
}

fn drive(ui: &mut Ui, SceneJoint { def, binding, .. }: &mut SceneJoint, folds: &mut Folds) {
    let (kind, units) = (def.kind, units(def.kind));
    if let Some([least, most]) = def.limits.as_mut().filter(|_| kind == JointKind::Distance) {
        let is_rod = least == most;
        number(ui, "Length", Unit::LENGTH, "Set how long the rod or the rope is. Its body moves to suit.", most);
        *least = if is_rod { *most } else { least.min(*most) };
    }
    if def.kind.is_drivable() {
        folds.show(ui, Fold::Limits, "Limits", "Stop the joint at the ends of a range.", |ui| limits(ui, def, units));
        folds.show(ui, Fold::Motor, "Motor", "Drive the joint, by itself or from the keyboard.", |ui| {
            let tip = "Give the joint a motor, to drive it at a speed or to a position.";
            let fields = |ui: &mut Ui, each: &mut Motor| motor(ui, each, binding, kind);
            optional(ui, "Driven", tip, &mut def.motor, Motor::at_speed(2.0, 1000.0), fields);
            binding.take_if(|_| def.motor.is_none());
        });
        folds.show(ui, Fold::Spring, "Spring", "Pull the joint back to a rest position.", |ui| {
            let rest = def.limits.filter(|_| def.kind == JointKind::Distance).map_or(0.0, |[_, length]| length);
            let fresh = Spring::new(rest, 1000.0, 20.0);
            optional(
                ui,
                "Sprung",
                "Give the joint a spring, which pulls it back to a rest position.",
                &mut def.spring,
                fresh,
                |ui, spring| {
                    number(
                        ui,
                        "Rest",
                        units.coordinate,
                        "Set the position at which the spring does not pull.",
                        &mut spring.rest,
                    );
                    let tip = "Set how hard the spring pulls for its distance from rest. Raise it if it sags.";
                    number(ui, "Stiffness", units.stiffness, tip, &mut spring.stiffness);
                    number(
                        ui,
                        "Damping",
                        units.damping,
                        "Set how hard the spring resists moving. Raise it if it bounces for too long.",
                        &mut spring.damping,
                    );
                },
            );
        });
    }
}

fn pulley(ui: &mut Ui, def: &mut JointDef<usize>) {
    let tip = "Set the point that this end of the rope hangs from, along X, Y and Z.";
    form::vector(ui, "Over", Unit::METRES, tip, &mut def.over[0]);
    form::vector(ui, "Then over", Unit::METRES, tip, &mut def.over[1]);
    number(
        ui,
        "Ratio",
        Unit::ratio(": 1"),
        "Set how many falls of rope carry the second body, as in a block and tackle.",
        &mut def.ratio,
    );
    if let Some([_, length]) = &mut def.limits {
        number(
            ui,
            "Rope",
            Unit::size("m", 0.01),
            "Set the length of the whole rope. Shorten it to lift the loads.",
            length,
        );
    }
}

fn bodies(ui: &mut Ui, def: &mut JointDef<usize>, design: &Design) {
    let (mut body, mut base) = (Some(def.body), def.base);
    body_field(ui, "Body", "Type a body's name, to move this end of the joint to it.", design, &mut body);
    body_field(ui, "Base", "Type the name of the other body, or nothing to join it to the world.", design, &mut base);
    if let Some(body) = body.filter(|_| body != base) {
        (def.body, def.base) = (body, base);
    }
}

fn place(ui: &mut Ui, kind: JointKind, anchor: &mut Pose) {
    form::vector(ui, "Anchor", Unit::METRES, "Set where the joint is, along X, Y and Z.", &mut anchor.position);
    if kind != JointKind::Fixed && !kind.has_two_anchors() {
        let before = (anchor.rotation * Vec3::X).normalize();
        let mut axis = before;
        let tip = "Set the direction that it turns about or slides along, as X, Y and Z.";
        form::vector(ui, "Axis", Unit::signed("", 0.01), tip, &mut axis);
        if let Some(axis) = axis.try_normalize().filter(|_| axis != before) {
            anchor.rotation = (Quat::from_rotation_arc(before, axis) * anchor.rotation).normalize();
        }
    }
}

fn limits(ui: &mut Ui, def: &mut JointDef<usize>, units: &Units) {
    let length = "Keep its length between two values. A rod's are equal, and a rope's least is 0.";
    let (fresh, tip) = match def.kind {
        JointKind::Distance => ([0.0, 1.0], length),
        JointKind::Slider => ([-1.0, 1.0], "Keep its travel between two stops, as for a drawer."),
        _ => ([-45f32, 45.0].map(f32::to_radians), "Keep its angle between two stops, as for a door or a knee."),
    };
    optional(ui, "Limited", tip, &mut def.limits, fresh, |ui, range| {
        let [old_least, _] = *range;
        numbers(ui, "Range", units.coordinate, tip, range);
        // One end pushes the other along.
        if range[0] > range[1] {
            *range = [range[usize::from(range[0] == old_least)]; 2];
        }
    });
    if def.kind == JointKind::Ball {
        let tip = "Limit how far it may lean from its axis, as for a shoulder.";
        let unit = Unit::ANGLE.from(0.0).up_to(180.0);
        optional_number(ui, ["In a cone", "Swing"], unit, tip, &mut def.swing_limit, 45f32.to_radians());
    }
}

pub fn motor_fields(ui: &mut Ui, motor: &mut Motor, kind: JointKind) {
    let units = units(kind);
    let tip = "Set the speed that the motor keeps up or, as a servo, the most that it may use.";
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = vec2(ui.available_width() - 66.0, 22.0);
        ui.allocate_ui(size, |ui| number(ui, "Speed", units.speed, tip, &mut motor.speed));
        ui.spacing_mut().button_padding.x = 2.0;
        if ui
            .add_sized(vec2(ui.available_width(), 22.0), Button::new("Reverse"))
            .tip("Make the motor run the other way.")
            .clicked()
        {
            *motor = reversed(*motor, kind);
        }
    });
    number(
        ui,
        "Strength",
        units.force,
        "Set the most force or torque that the motor can give. Raise it if it stalls.",
        &mut motor.max_force,
    );
    let tip = "Make the motor go to a position and hold it, as for steering.";
    optional_number(ui, ["As a servo", "Goal"], units.coordinate, tip, &mut motor.position, 0.0);
}

fn motor(ui: &mut Ui, motor: &mut Motor, binding: &mut Option<Binding>, kind: JointKind) {
    motor_fields(ui, motor, kind);
    let tip = "Run the motor one way while the first key is held, and the other way for the second.";
    optional(ui, "By keys", tip, binding, Binding::new(Key::Up, Key::Down), |ui, binding| {
        let keys = |columns: &mut [Ui]| {
            columns.iter_mut().zip(&mut binding.keys).for_each(|(ui, key)| key_button(ui, tip, key));
        };
        form::line(ui, "Keys", "", tip, |ui| ui.columns(2, keys));
        let tip = "Brake only this hard while no key is held, so that a car rolls on. Otherwise it brakes fully.";
        optional_number(ui, ["Coasts", "Brake"], units(kind).force, tip, &mut binding.idle_force, 0.0);
    });
}

fn strength(ui: &mut Ui, def: &mut JointDef<usize>) {
    switch(
        ui,
        "Its bodies collide",
        "Let the two bodies bump into each other. Leave it off if they overlap at the joint.",
        &mut def.collide,
    );
    let tip = "Break the joint once it carries more than this, for something that can be smashed.";
    optional_number(ui, ["Breaks by force", "Force"], SLIDING.force, tip, &mut def.break_force, 10_000.0);
    optional_number(ui, ["Breaks by torque", "Torque"], TURNING.force, tip, &mut def.break_torque, 10_000.0);
}

fn advanced(ui: &mut Ui, def: &mut JointDef<usize>) {
    strength(ui, def);
    if def.kind == JointKind::Hinge {
        let tip = "Set how many whole turns are already wound into its angle, as for a wound spring.";
        number(ui, "Turns", Unit::signed("turns", 0.05).from(-1e5).up_to(1e5), tip, &mut def.turns);
    }
    let tip = "Set the anchor in its body's own frame, to move only this end.";
    form::vector(ui, "On body", Unit::METRES, tip, &mut def.body_frame.position);
    let tip = "Set the anchor in its base's own frame, to move only that end.";
    form::vector(ui, "On base", Unit::METRES, tip, &mut def.base_frame.position);
}
