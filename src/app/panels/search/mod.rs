//! The command search: a field, and under it whatever matches what has been typed.

mod catalogue;

use egui::{Align2, Color32, Context, FontId, Key, Modifiers, Rect, ScrollArea, Sense, TextEdit, Ui, vec2};

pub use self::catalogue::{Entry, Sources, catalogue};
use super::icons::{self, Icon};
use super::widgets::{self, Tip};
use super::{ACCENT, ON_ACCENT, matching, theme};
use crate::app::input::{Action, shortcuts, with_local_keys};

const WIDTH: f32 = 520.0;
const ROW: f32 = 28.0;
const ROWS: f32 = 10.0;

#[derive(Default)]
pub struct Search {
    query: String,
    /// The place among the matches of the one that Enter runs.
    chosen: usize,
}

impl Search {
    /// Returns whether it stays open.
    pub fn show(&mut self, context: &Context, entries: Vec<Entry>, actions: &mut Vec<Action>) -> bool {
        let room = (context.content_rect().size() - vec2(64.0, 180.0)).max(vec2(160.0, ROW));
        widgets::modal(context, "search", |ui| {
            ui.set_width(WIDTH.min(room.x));
            // The field would take these.
            let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
                .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
            let is_retyped = self.field(ui);
            let mut matches = ranked(entries, &self.query);
            let wanted = if is_retyped { 0 } else { (self.chosen + down).saturating_sub(up) };
            self.chosen = wanted.min(matches.len().saturating_sub(1));
            let clicked = self.list(ui, &matches, (ROWS * ROW).min(room.y), is_retyped || up + down > 0);
            footer(ui, matches.get(self.chosen));
            let picked = clicked.or((enter > 0).then_some(self.chosen));
            if let Some(place) = picked.filter(|place| matches.get(*place).is_some_and(|it| it.command.is_possible)) {
                matches.swap_remove(place).command.run(actions);
                ui.close();
            }
        })
    }

    /// Returns whether the text changed.
    fn field(&mut self, ui: &mut Ui) -> bool {
        let line = ui.horizontal(|ui| {
            ui.label(icons::text(Icon::Search).weak());
            let field =
                TextEdit::singleline(&mut self.query).hint_text("Type the name of an action, a tool or a scene");
            let field = field.font(FontId::proportional(15.0)).desired_width(f32::INFINITY).margin(vec2(8.0, 6.0));
            ui.add(field.char_limit(80))
        });
        let field = line.inner.tip("Type a few letters. The arrows choose a match, and Enter runs it.");
        // A dialog's first pass only measures it.
        if !ui.is_sizing_pass() && !field.has_focus() {
            field.request_focus();
        }
        field.changed()
    }

    /// Its height stays as the matches narrow, so that the field does not move. Returns the one that is clicked.
    fn list(&mut self, ui: &mut Ui, matches: &[Entry], height: f32, follows_keys: bool) -> Option<usize> {
        let mut clicked = None;
        let has_moved = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        area.auto_shrink(false).animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if matches.is_empty() {
                ui.weak("Nothing matches. Try fewer words.");
            }
            for (place, entry) in matches.iter().enumerate() {
                let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
                if response.hovered() && has_moved {
                    self.chosen = place;
                }
                if follows_keys && place == self.chosen {
                    response.scroll_to_me(None);
                }
                if ui.is_rect_visible(rect) {
                    let name = &entry.command.name;
                    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
                    row(ui, rect, entry, place == self.chosen);
                }
                clicked = clicked.or(response.clicked().then_some(place));
            }
        });
        clicked
    }
}

/// The best first and, of two that match as well, the one that can be done now.
fn ranked(entries: Vec<Entry>, query: &str) -> Vec<Entry> {
    let search = matching::words(query);
    let rank = |Entry { command, kind, alias }: &Entry| {
        let listed = shortcuts().find(|it| command.first.is_none() && it.action == command.action);
        let names = [&*command.name, listed.map_or(*alias, |shortcut| shortcut.meaning)];
        Some((matching::rank(names, [kind, &command.tip], &search)?, !command.is_possible))
    };
    let mut ranked: Vec<_> = entries.into_iter().filter_map(|entry| Some((rank(&entry)?, entry))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, entry)| entry).collect()
}

fn row(ui: &Ui, rect: Rect, Entry { command, kind, .. }: &Entry, is_chosen: bool) {
    let palette = theme::of(ui);
    let (fill, strong, soft) = match (is_chosen, command.is_possible) {
        (true, true) => (ACCENT, ON_ACCENT, ON_ACCENT),
        (true, false) => (palette.control, palette.muted, palette.muted),
        (false, true) => (Color32::TRANSPARENT, palette.text, palette.muted),
        (false, false) => (Color32::TRANSPARENT, palette.muted.gamma_multiply(0.7), palette.muted.gamma_multiply(0.7)),
    };
    let (painter, small) = (ui.painter(), FontId::proportional(12.0));
    painter.rect_filled(rect, 6, fill);
    let start = rect.left_center();
    painter.text(start + vec2(16.0, 0.0), Align2::CENTER_CENTER, command.icon.unicode(), icons::font(15.0), soft);
    let name = widgets::clipped(ui, &command.name, 13.5, strong, (rect.width() - 220.0).max(60.0), 1);
    let after_name = start + vec2(42.0 + name.size().x, 0.5);
    painter.galley(start + vec2(34.0, -0.5 * name.size().y), name, strong);
    painter.text(after_name, Align2::LEFT_CENTER, kind, small.clone(), soft);
    if let Some(keys) = command.keys() {
        let end = rect.right_center() - vec2(20.0, 0.0);
        let cap = painter.text(end, Align2::RIGHT_CENTER, with_local_keys(ui, keys), small, strong);
        let cap = cap.expand2(vec2(6.0, 2.0));
        painter.rect_stroke(cap, 4, (1.0, soft.gamma_multiply(0.5)), egui::StrokeKind::Inside);
    }
}

/// What the chosen one does. It stands in for the rows' tooltips, which would cover the list.
fn footer(ui: &mut Ui, chosen: Option<&Entry>) {
    ui.separator();
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 30.0), Sense::hover());
    if let Some(Entry { command, .. }) = chosen {
        let warning = if command.is_possible { "" } else { "This cannot be done just now. " };
        let text = with_local_keys(ui, &format!("{warning}{}", command.tip.lines().next().unwrap_or_default()));
        let color = theme::of(ui).muted;
        ui.painter().galley(rect.min, widgets::clipped(ui, &text, 12.5, color, rect.width(), 2), color);
    }
}
