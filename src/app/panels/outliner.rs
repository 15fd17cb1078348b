//! The list of a scene's things, and the search through it. Only the rows in view are laid out.

use egui::{Align2, FontId, Key, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::widgets::{Tip, clipped};
use super::{ACCENT, ON_ACCENT, ObjectsView, theme};
use crate::app::editor::{Design, EditAction, Editor};
use crate::app::input::Action;
use crate::scene::{Item, Tag};

/// The height of a row, in points. It is fixed, so that only the rows in view are laid out.
const ROW: f32 = 20.0;

#[derive(Default)]
pub struct Outliner {
    pub wants_focus: bool,
    query: String,
    /// The matches, and the query and the revision of the design that they are of.
    found: Vec<Tag>,
    searched: Option<(String, u64)>,
    /// The selected thing that was last scrolled to.
    followed: Option<Tag>,
}

impl Outliner {
    /// How many rows fit in a card of this height, if that is enough to be of use.
    pub fn rows_in(height: f32) -> Option<usize> {
        Some(((height - 56.0) / ROW) as usize).filter(|rows| *rows >= 6)
    }

    /// With no count of `rows`, it leaves room under it for the properties.
    pub fn show(&mut self, ui: &mut Ui, view: &ObjectsView, rows: Option<usize>, actions: &mut Vec<Action>) {
        let Editor { design, selection, .. } = view.editor;
        let spare = ((ui.content_rect().height() - 720.0) / 40.0).max(0.0) as usize;
        let rows = rows.unwrap_or(spare + if selection.lead().is_some() { 4 } else { 16 });
        let count = design.order().len();
        let hint = format!("Search {count} object{}", if count == 1 { "" } else { "s" });
        let field = TextEdit::singleline(&mut self.query).hint_text(hint).margin(vec2(6.0, 3.0));
        let tip = "Search by name, group or kind. Enter selects all that match.\nShortcut:  Ctrl+F";
        let field = ui.add(field.desired_width(f32::INFINITY)).tip(tip);
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        self.search(design);
        let tags = if self.query.trim().is_empty() { design.order() } else { &self.found };
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            actions.push(Action::Edit(EditAction::Select(tags.to_vec())));
        }
        if tags.is_empty() {
            ui.weak(if count == 0 { "The scene is empty. Spawn something (2)." } else { "Nothing matches." });
            return;
        }

        let height = ROW * rows.min(tags.len()) as f32;
        let list = ScrollArea::vertical().id_salt("outliner").auto_shrink(false);
        let mut list = list.max_height(height).min_scrolled_height(height);
        let place_of = |tag: Option<Tag>| tag.and_then(|tag| tags.iter().position(|other| *other == tag));
        if std::mem::replace(&mut self.followed, selection.lead()) != selection.lead()
            && let Some(place) = place_of(selection.lead())
        {
            let offset = ROW * (place as f32 - (rows / 2) as f32);
            list = list.vertical_scroll_offset(offset.clamp(0.0, ROW * tags.len() as f32 - height));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, ROW, tags.len(), |ui, range| {
            for (place, &tag) in range.clone().zip(&tags[range]) {
                let Some(item) = design.get(tag) else { continue };
                let is_here = matches!(item, Item::Joint(_)) || view.snapshot.directory.name(tag).is_some();
                let response = row(ui, &design.title(item), item.kind(), selection.contains(tag), is_here);
                match ui.input(|input| input.modifiers) {
                    _ if response.double_clicked() => actions.push(Action::Frame),
                    _ if !response.clicked() => {}
                    held if held.command => actions.push(Action::Edit(EditAction::ToggleSelected(tag))),
                    held if held.shift => {
                        let from = place_of(selection.lead()).unwrap_or(place);
                        let range = tags[from.min(place)..=from.max(place)].to_vec();
                        actions.push(Action::Edit(EditAction::ExtendSelection(range)));
                    }
                    _ => actions.push(Action::Edit(EditAction::Select(vec![tag]))),
                }
            }
        });
    }

    fn search(&mut self, design: &Design) {
        let wanted = (self.query.to_lowercase(), design.revision);
        if self.query.trim().is_empty() || self.searched.as_ref() == Some(&wanted) {
            return;
        }
        let matches = |item: &Item| {
            let title = format!("{} {}", design.title(item), item.body().map_or("", |body| &body.group)).to_lowercase();
            wanted.0.split_whitespace().all(|word| title.contains(word) || item.kind().contains(word))
        };
        self.found = design.iter().filter(|(_, item)| matches(item)).map(|(tag, _)| tag).collect();
        self.searched = Some(wanted);
    }
}

fn row(ui: &mut Ui, title: &str, kind: &str, is_selected: bool, is_here: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, title));
    let palette = theme::of(ui);
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect.shrink2(vec2(0.0, 0.5)), 4, if is_selected { ACCENT } else { palette.control });
    }
    let [foreground, faint] =
        if is_selected { [ON_ACCENT; 2] } else { [if is_here { palette.text } else { palette.muted }, palette.muted] };
    let note = if is_here { kind.replace('_', " ") } else { "gone".to_owned() };
    let place = rect.right_center() - vec2(12.0, 0.0);
    let note = ui.painter().text(place, Align2::RIGHT_CENTER, note, FontId::proportional(11.5), faint);
    let name = clipped(ui, title, 13.0, foreground, note.left() - rect.left() - 12.0, 1);
    ui.painter().galley(rect.left_center() + vec2(6.0, -0.5 * name.size().y), name, foreground);
    response.tip(match is_here {
        true => "Click to select it, and twice to frame it. Ctrl adds one, and Shift a range.",
        false => "It is in the design, but not in the world just now. A restart (R) brings it back.",
    })
}
