//! A scene's triggers: what sets each off, and what it then does.

use std::mem::discriminant;

use egui::{ComboBox, ScrollArea, Ui};

use super::form::{self, Unit, number, optional};
use super::properties::motor_fields;
use super::widgets::{Tip, key_button, menu, removable, switch, wide_button};
use crate::app::editor::{Design, EditAction, Editor};
use crate::app::input::Action;
use crate::physics::{JointDef, Motor};
use crate::scene::{Condition, Item, Key, Reaction, Site, Tag, Trigger};

const PLACE: Unit = Unit::METRES.from(-1e5).up_to(1e5);
const SECONDS: Unit = Unit::size("s", 0.01).up_to(1e6);
const TARGET_TIP: &str = "Choose the thing in the scene that this applies to.";

pub fn show(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let before = &editor.design.blank.instruments;
    let mut after = before.clone();
    ui.spacing_mut().item_spacing.y = 4.0;
    let mut numbers = 1..;
    after.triggers.retain_mut(|trigger| {
        let number = numbers.next().unwrap_or_default();
        ui.push_id(number, |ui| removable(ui, &format!("Trigger {number}")) & fields(ui, trigger, editor)).inner
    });
    let tip = "Make one event set off another, such as a key that releases a joint. A change restarts the run.";
    if after.triggers.len() < Trigger::MAX && wide_button(ui, "Add a trigger", tip) {
        after.triggers.push(Trigger::new(Condition::Key(Key::O), vec![greeting()]));
    }
    if !after.triggers.is_empty() && (after.probes.is_empty() || likely(editor, is_sensor).is_none()) {
        ui.weak("A sensor (under a body's Special) or a plotted value can also set one off.");
    }
    actions.extend((after != *before).then(|| Action::Edit(EditAction::Equip(Box::new(after)))));
}

fn greeting() -> Reaction {
    Reaction::Message("Hello".to_owned())
}

/// Returns whether it still does anything.
fn fields(ui: &mut Ui, trigger: &mut Trigger, editor: &Editor) -> bool {
    condition(ui, &mut trigger.when, editor);
    switch(ui, "Only once", "Let the trigger go off the first time only.", &mut trigger.once);
    let mut numbers = 0..;
    trigger.then.retain_mut(|each| {
        let number = numbers.next().unwrap_or_default();
        ui.push_id(number, |ui| reaction(ui, if number == 0 { "Then" } else { "And" }, each, editor)).inner
    });
    if trigger.then.len() < Trigger::MAX
        && ui.small_button("And also…").tip("Add another thing for this trigger to do.").clicked()
    {
        trigger.then.push(greeting());
    }
    !trigger.then.is_empty()
}

/// The number of the selected thing if that fits, or else of the last that does.
fn likely(Editor { design, selection, .. }: &Editor, fits: fn(&Item) -> bool) -> Option<usize> {
    let mut tags = selection.lead().into_iter().chain(design.order().iter().rev().copied());
    tags.find(|tag| design.get(*tag).is_some_and(fits)).map(Tag::number)
}

fn is_sensor(item: &Item) -> bool {
    item.body().is_some_and(|body| body.def.sensor)
}

fn is_joint(item: &Item) -> bool {
    item.joint().is_some()
}

fn is_drivable(item: &Item) -> bool {
    item.joint().is_some_and(|joint| joint.def.kind.is_drivable())
}

/// A list of kinds, each with a fresh one if the scene has what that needs. Returns the one that is newly chosen.
fn kinds<T>(
    ui: &mut Ui,
    label: &str,
    own: &T,
    fresh: Vec<(Option<T>, &str, &str)>,
    spare: Option<&str>,
) -> Option<Option<T>> {
    let is_own = |each: &Option<T>| each.as_ref().is_some_and(|each| discriminant(each) == discriminant(own));
    let mut chosen = fresh.iter().position(|(each, ..)| is_own(each));
    let possible = fresh.iter().enumerate().filter(|(_, (each, ..))| each.is_some());
    let mut options: Vec<_> = possible.map(|(index, (_, label, tip))| (Some(index), *label, *tip)).collect();
    options.extend(spare.map(|label| (Some(usize::MAX), label, "Remove this action from the trigger.")));
    let tip = "Choose what happens. More kinds appear once the scene has a sensor, a plotted value or a joint.";
    form::line(ui, label, "", tip, |ui| menu(ui, "kind", tip, &mut chosen, &options))
        .then(|| fresh.into_iter().nth(chosen?)?.0)
}

fn target(ui: &mut Ui, label: &str, design: &Design, fits: fn(&Item) -> bool, number: &mut usize) {
    let title = |item: &Item| match item.joint() {
        Some(joint) if joint.name.is_empty() => format!("{} ({})", design.title(item), item.kind()),
        _ => design.title(item),
    };
    let chosen = design.get(Tag::numbered(*number)).map_or("Gone: choose another".to_owned(), title);
    form::line(ui, label, "", TARGET_TIP, |ui| {
        let list =
            ComboBox::from_id_salt(label).width(ui.available_width()).height(360.0).truncate().selected_text(chosen);
        let rows = |ui: &mut Ui| {
            let things: Vec<_> = design.iter().filter(|(_, item)| fits(item)).collect();
            ScrollArea::vertical().max_height(340.0).show_rows(
                ui,
                ui.spacing().interact_size.y,
                things.len(),
                |ui, rows| {
                    things[rows].iter().for_each(|(tag, item)| {
                        _ = ui.selectable_value(number, tag.number(), title(item)).tip(TARGET_TIP)
                    });
                },
            );
        };
        list.show_ui(ui, rows).response.tip(TARGET_TIP);
    });
}

fn is_body(item: &Item) -> bool {
    item.body().is_some()
}

fn condition(ui: &mut Ui, when: &mut Condition, editor: &Editor) {
    let probes = &editor.design.blank.instruments.probes;
    let passes = probes.last().map(|probe| Condition::Passes { probe: probe.name.clone(), value: 1.0, rises: true });
    let fresh = vec![
        (Some(Condition::Key(Key::O)), "a key is pressed", "Set it off when you press a key, to control it by hand."),
        (Some(Condition::Time { at: 1.0, every: None }), "a time comes", "Set it off at a fixed time after the start."),
        (
            likely(editor, is_sensor).map(Condition::Enters),
            "a sensor is entered",
            "Set it off when a body comes into a sensor, as at a finishing line.",
        ),
        (passes, "a probe passes", "Set it off when a plotted quantity passes a value."),
    ];
    if let Some(Some(new)) = kinds(ui, "When", when, fresh, None) {
        *when = new;
    }
    match when {
        Condition::Key(key) => {
            let tip = "Choose the key that sets the trigger off.";
            form::line(ui, "Key", "", tip, |ui| key_button(ui, tip, key));
        }
        Condition::Enters(sensor) => target(ui, "Sensor", &editor.design, is_sensor, sensor),
        Condition::Time { at, every } => {
            number(ui, "At", SECONDS, "Set how long after the start it goes off.", at);
            let tip = "Set it off again and again, with this time in between.";
            optional(ui, "Repeats", tip, every, 1.0, |ui, every| number(ui, "Every", SECONDS.from(0.001), tip, every));
        }
        Condition::Passes { probe, value, rises } => {
            let (options, mut name): (Vec<_>, _) = (
                probes
                    .iter()
                    .map(|it| (&*it.name, &*it.name, "Watch this plotted quantity for the value below."))
                    .collect(),
                &**probe,
            );
            let tip = "Choose the plotted quantity that the trigger watches.";
            form::line(ui, "Probe", "", tip, |ui| menu(ui, "probe", tip, &mut name, &options));
            *probe = name.to_owned();
            let unit = editor.design.blank.instruments.probe(probe).map_or("", |it| editor.design.unit_of(it));
            number(ui, "Value", Unit::signed(unit, 0.01), "Set the value that the quantity must pass.", value);
            switch(
                ui,
                "Rising",
                "Set it off as the quantity rises past the value. Turn this off to catch it falling.",
                rises,
            );
        }
    }
}

/// Returns whether it is kept.
fn reaction(ui: &mut Ui, label: &str, reaction: &mut Reaction, editor: &Editor) -> bool {
    let design = &*editor.design;
    let def = |joint: usize| Some(&design.get(Tag::numbered(joint))?.joint()?.def);
    let own_motor = |joint| def(joint).and_then(|def| def.motor).unwrap_or(Motor::at_speed(2.0, 1000.0));
    let any_body = likely(editor, is_body);
    let fresh = vec![
        (
            likely(editor, is_drivable).map(|joint| Reaction::Motor { joint, motor: own_motor(joint) }),
            "run a motor",
            "Start or change the motor of a joint.",
        ),
        (
            likely(editor, is_joint).map(Reaction::Release),
            "release a joint",
            "Remove a joint, to let go of what it holds.",
        ),
        (
            any_body.map(|body| Reaction::Spawn { body, position: None, velocity: None }),
            "spawn a copy",
            "Add a copy of a body, as that was at the start.",
        ),
        (
            any_body.map(|body| Reaction::Explode {
                at: Site::Body(body),
                radius: Trigger::BLAST_RADIUS,
                speed: Trigger::BLAST_SPEED,
            }),
            "explode",
            "Set off a blast that scatters what is near.",
        ),
        (Some(greeting()), "show a message", "Show a message, such as a score or an instruction."),
    ];
    match kinds(ui, label, reaction, fresh, Some("nothing")) {
        Some(Some(new)) => *reaction = new,
        Some(None) => return false,
        None => {}
    }
    match reaction {
        Reaction::Motor { joint, motor } => {
            let before = (*joint, *motor);
            target(ui, "Joint", design, is_drivable, joint);
            *motor = if *joint == before.0 { *motor } else { own_motor(*joint) };
            let Some(def) = def(*joint) else { return true };
            motor_fields(ui, motor, def.kind);
            if (JointDef { motor: Some(*motor), ..def.clone() }).validate().is_err() {
                (*joint, *motor) = before;
            }
        }
        Reaction::Release(joint) => target(ui, "Joint", design, is_joint, joint),
        Reaction::Spawn { body: number, position, velocity } => {
            target(ui, "Body", design, is_body, number);
            let start = design.get(Tag::numbered(*number)).and_then(Item::pose).unwrap_or_default().position;
            let tip = "Start the copy at this place, and not where the original began.";
            optional(ui, "Elsewhere", tip, position, start, |ui, position| {
                form::vector(ui, "At", PLACE, tip, position)
            });
            let (tip, unit) =
                ("Start the copy with this velocity, to launch it.", Unit::SPEED.from(-500.0).up_to(500.0));
            optional(ui, "Thrown", tip, velocity, glam::Vec3::Y, |ui, velocity| {
                form::vector(ui, "Velocity", unit, tip, velocity)
            });
        }
        Reaction::Explode { at, radius, speed } => {
            match at {
                Site::Body(number) => target(ui, "Body", design, is_body, number),
                Site::Point(point) => {
                    form::vector(ui, "At", PLACE, "Set where the blast goes off, along X, Y and Z.", point)
                }
            }
            number(
                ui,
                "Reach",
                Unit::LENGTH.from(0.01).up_to(1000.0),
                "Set how far the blast reaches. Its push fades to nothing at this distance.",
                radius,
            );
            number(
                ui,
                "Speed",
                Unit::size("m/s", 0.05).up_to(500.0),
                "Set the speed that things at the blast's centre gain.",
                speed,
            );
        }
        Reaction::Message(text) => form::text(ui, "Text", "Type the message that is to be shown.", 1, text),
    }
    true
}
