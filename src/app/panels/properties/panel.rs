//! Every property of the selected thing, as fields that change it.

use egui::Ui;

use super::{body, field, joint, matter, traits};
use crate::app::editor::{Design, EditAction, Editor, PropertySheet, Revision, Selection, SharedProperties};
use crate::app::panels::{Fold, Folds, form};
use crate::lab::Snapshot;
use crate::physics::Choice;
use crate::scene::{Item, SceneBody, Tag};

pub struct ObjectsView<'a> {
    pub editor: &'a Editor,
    pub snapshot: &'a Snapshot,
    pub has_stepped: bool,
    /// Whether the design and the snapshot show every edit that has been asked for.
    pub is_settled: bool,
}

#[derive(Default)]
pub struct Properties {
    folds: Folds,
    /// The sheet as last changed. It is shown until the edit has settled, so that no field flicks back.
    requested: Option<(Selection, PropertySheet)>,
    /// What the bodies of a selection shared, at a revision of the design. There may be very many.
    shared: Option<(Selection, u64, Option<SharedProperties>)>,
}

impl Properties {
    pub fn show(&mut self, ui: &mut Ui, tag: Tag, view: &ObjectsView) -> Option<EditAction> {
        let Editor { design, selection, .. } = view.editor;
        self.requested.take_if(|(owner, _)| !owner.is(selection) || view.is_settled);
        let before = self.requested.clone().map(|(_, sheet)| sheet).or_else(|| self.sheet(tag, view))?;
        let mut after = before.clone();
        let PropertySheet { item, pose, shared } = &mut after;
        let folds = &mut self.folds;
        let is_alone = selection.count() == 1;
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.push_id(tag, |ui| {
            if is_alone {
                name(ui, item, design);
            } else if let Item::Body(first) = item {
                form::text(
                    ui,
                    "Group",
                    "Give them all one group name, so that the Arrange tool selects them as one.",
                    1,
                    &mut first.group,
                );
            }
            match item {
                Item::Joint(first) if !is_alone && shared.is_none() => {
                    ui.weak(format!("A change goes to each selected {} joint.", first.def.kind.name()));
                    joint::shared(ui, first, folds);
                }
                _ if !is_alone => {
                    body::show(ui, shared, None, folds);
                    if let Item::Body(first) = item {
                        folds.show(ui, Fold::Breaking, "Breaking", "Make it shatter under a hard blow.", |ui| {
                            traits::breaking(ui, &mut first.def)
                        });
                    }
                }
                Item::Body(own) => body::show(ui, shared, Some((own, pose)), folds),
                Item::Joint(own) => joint::show(ui, own, pose, design, folds),
                Item::Matter(own) => matter::show(ui, own, pose, design, folds),
                Item::Field(own) => field::show(ui, own, pose),
            }
        });
        (after != before).then(|| {
            let shared = after.shared.map(|shared| SharedProperties { chosen: None, ..shared });
            self.requested = Some((selection.clone(), PropertySheet { shared, ..after.clone() }));
            EditAction::Revise(Box::new(Revision { selection: selection.clone(), before, after }))
        })
    }

    /// A body is shown as it is now, and all else as designed.
    fn sheet(&mut self, tag: Tag, view: &ObjectsView) -> Option<PropertySheet> {
        let Editor { design, selection, .. } = view.editor;
        self.shared.take_if(|(known, revision, _)| !known.is(selection) || *revision != design.revision);
        if self.shared.is_none() {
            let of_body = |item: &Item| item.body().map(SharedProperties::of);
            let shared = view.editor.selected_items()?.filter_map(of_body).reduce(SharedProperties::shared_with);
            self.shared = Some((selection.clone(), design.revision, shared));
        }
        let live = view.snapshot.debug_data.inspection.as_ref().filter(|body| body.tag == tag);
        let undesigned = live.map(|body| Item::Body(SceneBody::new(&body.name, body.def.clone())));
        let mut item = design.get(tag).cloned().or(undesigned)?;
        if let (Item::Body(body), Some(live), true) = (&mut item, live, view.has_stepped) {
            (body.def.velocity, body.def.angular_velocity) = (live.def.velocity, live.def.angular_velocity);
        }
        let is_as_designed = !view.has_stepped && view.editor.carried().is_none();
        let pose = item.pose().filter(|_| is_as_designed).or_else(|| design.pivot(selection, view.snapshot, 1.0));
        Some(PropertySheet { item, pose: pose.unwrap_or_default(), shared: self.shared.as_ref()?.2 })
    }
}

/// A name that is empty or taken is not given.
fn name(ui: &mut Ui, item: &mut Item, design: &Design) {
    let before = item.name().to_owned();
    let tip = "Give it the name that the scene file and its outputs use. No two bodies may share one.";
    form::text(ui, "Name", tip, 1, item.name_mut());
    if !matches!(item, Item::Joint(_)) && (item.name().is_empty() || design.has_name_of(item)) {
        *item.name_mut() = before;
    }
}
