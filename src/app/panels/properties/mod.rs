//! Every property of the selected thing, as fields that change it.

mod body;
mod field;
mod joint;
mod matter;
mod shape;

use std::time::{Duration, Instant};

use egui::Ui;

use super::folds::Folds;
use super::form::{self, Unit};
use crate::app::editor::{Design, Editor, Motion};
use crate::app::player::Player;
use crate::app::tools::Material;
use crate::physics::Pose;
use crate::scene::{Item, Tag, angles_of, from_angles};

/// Once a change has taken this long, the rest of its drag waits for the button to be released.
const PATIENCE: Duration = Duration::from_millis(60);

#[derive(Default)]
pub(super) struct Properties {
    folds: Folds,
    is_slow: bool,
    waiting: Option<(Tag, Sheet, Sheet)>,
}

/// What the fields show.
#[derive(Clone, PartialEq)]
struct Sheet {
    item: Item,
    /// Where it stands, or is anchored. For a body, this and not its design's pose is shown.
    pose: Pose,
    /// A preset that has just been chosen.
    material: Option<Material>,
}

impl Properties {
    pub fn show(&mut self, ui: &mut Ui, tag: Tag, editor: &mut Editor, player: &mut Player) {
        let waiting = self.waiting.take().filter(|(owner, ..)| *owner == tag).map(|(_, shown, edited)| (shown, edited));
        let Some((shown, mut edited)) =
            waiting.or_else(|| Sheet::of(tag, editor, player).map(|sheet| (sheet.clone(), sheet)))
        else {
            return;
        };
        let (is_alone, folds, Sheet { item, pose, material }) =
            (editor.selection.count() == 1, &mut self.folds, &mut edited);
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.push_id(tag, |ui| {
            if is_alone {
                name(ui, item, editor);
            }
            match item {
                Item::Body(each) => *material = body::show(ui, each, is_alone.then_some(pose), folds),
                _ if !is_alone => {}
                Item::Joint(each) => joint::show(ui, each, pose, &editor.design, folds),
                Item::Matter(each) => matter::show(ui, each, pose, &editor.design, folds),
                Item::Field(each) => field::show(ui, each, pose),
            }
        });
        self.is_slow &= ui.input(|input| input.pointer.any_down());
        if self.is_slow {
            self.waiting = Some((tag, shown, edited));
        } else if edited != shown {
            let start = Instant::now();
            apply(tag, &shown, &edited, editor, player);
            self.is_slow = start.elapsed() > PATIENCE;
        }
    }
}

impl Sheet {
    /// A body is shown as it is now, and all else as designed.
    fn of(tag: Tag, editor: &Editor, player: &Player) -> Option<Self> {
        let live = player.snapshot.findings.inspection.as_ref().filter(|body| body.tag == tag);
        let stranger = live.map(|body| Item::Body(crate::scene::SceneBody::new(&body.name, body.def.clone())));
        let mut item = editor.design.get(tag).cloned().or(stranger)?;
        if let (Item::Body(body), Some(live), true) = (&mut item, live, player.playback().step > 0) {
            (body.def.velocity, body.def.angular_velocity) = (live.def.velocity, live.def.angular_velocity);
        }
        let is_still = player.playback().step == 0 && !editor.is_carrying();
        let pose = item.pose().filter(|_| is_still).or_else(|| editor.pivot(&player.snapshot, 1.0)).unwrap_or_default();
        Some(Self { item, pose, material: None })
    }
}

fn apply(tag: Tag, shown: &Sheet, edited: &Sheet, editor: &mut Editor, player: &mut Player) {
    if edited.pose != shown.pose {
        return editor.place(tag, Motion::between(shown.pose, edited.pose), player);
    }
    if let (Item::Joint(joint), true) = (&edited.item, edited.item.bodies() != shown.item.bodies()) {
        return editor.rejoin(tag, joint.def.base.map(Tag::numbered), Tag::numbered(joint.def.body), player);
    }
    let alter = |item: &mut Item| match (item, &shown.item, &edited.item) {
        (Item::Body(body), Item::Body(before), Item::Body(after)) => body::spread(before, after, edited.material, body),
        (_, Item::Body(_), _) => {}
        (item, _, after) => item.clone_from(after),
    };
    editor.revise(editor.selected(), shown.item.motion() != edited.item.motion(), alter, player);
}

/// A name that is empty or taken is not given.
fn name(ui: &mut Ui, item: &mut Item, editor: &Editor) {
    let before = item.name().to_owned();
    form::text(
        ui,
        "Name",
        "What the scene file and its outputs call it. No two bodies may share one.",
        1,
        item.name_mut(),
    );
    if item.name() != before
        && !matches!(item, Item::Joint(_))
        && (item.name().is_empty() || editor.design.has_name_of(item))
    {
        *item.name_mut() = before;
    }
}

fn position(ui: &mut Ui, pose: &mut Pose) {
    form::point(ui, "Position", Unit::METRES, "Along X, Y and Z, in metres. Y is up.", &mut pose.position);
}

fn placement(ui: &mut Ui, pose: &mut Pose) {
    position(ui, pose);
    // A rotation has two sets of angles. Those last given stay, or a drag would jump from one set to the other.
    let id = ui.make_persistent_id("angles");
    let given =
        ui.data(|data| data.get_temp(id)).filter(|angles| from_angles(*angles).dot(pose.rotation).abs() > 1.0 - 3e-7);
    let before = given.unwrap_or_else(|| angles_of(pose.rotation));
    let mut angles = before;
    form::point(ui, "Angles", Unit::DEGREES, "In degrees about the world's X, then Y, then Z", &mut angles);
    if angles != before {
        pose.rotation = from_angles(angles);
        ui.data_mut(|data| data.insert_temp(id, angles));
    }
}

fn friction(ui: &mut Ui, value: &mut f32) {
    form::number(
        ui,
        "Friction",
        Unit::RATIO,
        "Coulomb's coefficient: 0 is slick. A pair uses the geometric mean.",
        value,
    );
}

/// A body, by its name. A name that no body has changes nothing.
fn body_field(ui: &mut Ui, label: &str, tip: &str, design: &Design, body: &mut Option<usize>) {
    let before = body.and_then(|number| design.get(Tag::numbered(number))).map_or("", Item::name);
    let mut name = before.to_owned();
    form::text(ui, label, tip, 1, &mut name);
    if name != before {
        let found = design.iter().find(|(_, item)| matches!(item, Item::Body(each) if each.name == name));
        *body = found.map(|(tag, _)| tag.number()).or(body.filter(|_| !name.is_empty()));
    }
}
