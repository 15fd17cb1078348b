//! Every property of the selected thing, as fields that change it.

mod body;
mod field;
mod joint;
mod matter;
mod shape;

use std::time::{Duration, Instant};

use egui::Ui;

use self::body::Common;
use super::folds::Folds;
use super::form::{self, Unit};
use crate::app::editor::{Design, Editor, Motion, Selection};
use crate::app::player::Player;
use crate::physics::Pose;
use crate::scene::{Item, Tag, angles_of, from_angles};

/// Once a change has taken this long, the rest of its drag waits for the button to be released.
const PATIENCE: Duration = Duration::from_millis(60);

const FRICTION_TIP: &str = "Coulomb's coefficient: 0 is slick. A pair uses the geometric mean.";

#[derive(Default)]
pub(super) struct Properties {
    folds: Folds,
    is_slow: bool,
    waiting: Option<(Tag, Sheet, Sheet)>,
    /// What the bodies of a selection had in common, at a revision of the design. There may be very many.
    common: Option<(Selection, u64, Option<Common>)>,
}

/// What the fields show.
#[derive(Clone, PartialEq)]
struct Sheet {
    item: Item,
    /// Where it stands, or is anchored. For a body, this and not its design's pose is shown.
    pose: Pose,
    /// Of the selected bodies, if there are any.
    common: Option<Common>,
}

impl Properties {
    pub fn show(&mut self, ui: &mut Ui, tag: Tag, editor: &mut Editor, player: &mut Player) {
        let waiting = self.waiting.take().filter(|(owner, ..)| *owner == tag).map(|(_, shown, edited)| (shown, edited));
        let Some((shown, mut edited)) =
            waiting.or_else(|| self.sheet(tag, editor, player).map(|sheet| (sheet.clone(), sheet)))
        else {
            return;
        };
        let (is_alone, folds, Sheet { item, pose, common }) =
            (editor.selection.count() == 1, &mut self.folds, &mut edited);
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.push_id(tag, |ui| {
            if is_alone {
                name(ui, item, editor);
            }
            match item {
                _ if !is_alone => common.iter_mut().for_each(|common| common.show(ui, None, folds)),
                Item::Body(each) => common.iter_mut().for_each(|common| common.show(ui, Some((each, pose)), folds)),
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

    /// A body is shown as it is now, and all else as designed.
    fn sheet(&mut self, tag: Tag, editor: &Editor, player: &mut Player) -> Option<Sheet> {
        let (selection, revision) = (&editor.selection, editor.design.revision);
        self.common.take_if(|(known, known_revision, _)| !known.is(selection) || *known_revision != revision);
        let &mut (.., common) = self.common.get_or_insert_with(|| {
            let mut common: Option<Common> = None;
            editor.visit_selected_bodies(player, |body| {
                let own = Common::of(body);
                common = Some(common.map_or(own, |common| common.shared_with(own)));
            });
            (selection.clone(), revision, common)
        });
        let live = player.snapshot.findings.inspection.as_ref().filter(|body| body.tag == tag);
        let stranger = live.map(|body| Item::Body(crate::scene::SceneBody::new(&body.name, body.def.clone())));
        let mut item = editor.design.get(tag).cloned().or(stranger)?;
        if let (Item::Body(body), Some(live), true) = (&mut item, live, player.playback().step > 0) {
            (body.def.velocity, body.def.angular_velocity) = (live.def.velocity, live.def.angular_velocity);
        }
        let is_still = player.playback().step == 0 && !editor.is_carrying();
        let pose = item.pose().filter(|_| is_still).or_else(|| editor.pivot(&player.snapshot, 1.0)).unwrap_or_default();
        Some(Sheet { item, pose, common })
    }
}

fn apply(tag: Tag, shown: &Sheet, edited: &Sheet, editor: &mut Editor, player: &mut Player) {
    if edited.pose != shown.pose {
        return editor.place(tag, Motion::between(shown.pose, edited.pose), player);
    }
    if let (Item::Joint(joint), true) = (&edited.item, edited.item.bodies() != shown.item.bodies()) {
        return editor.rejoin(tag, joint.def.base.map(Tag::numbered), Tag::numbered(joint.def.body), player);
    }
    let is_alone = editor.selection.count() == 1;
    let alter = |item: &mut Item| match (item, shown.common.zip(edited.common)) {
        (Item::Body(body), Some((before, after))) => {
            after.spread(&before, body);
            if let (Item::Body(before), Item::Body(after)) = (&shown.item, &edited.item) {
                body::spread_own(before, after, body);
            }
        }
        (item, _) if is_alone => item.clone_from(&edited.item),
        _ => {}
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
    form::number(ui, "Friction", Unit::RATIO, FRICTION_TIP, value);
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
