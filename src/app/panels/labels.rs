//! What is written on the variants' views: their frames and labels and, on a picture that is not a window, their plot.

use egui::{Align, Area, Context, Id, Label, LayerId, Layout, Rect, RichText, Sense, Stroke, StrokeKind, Ui, vec2};

use super::widgets::{self, Tip};
use super::{aid_shapes, chart, naming, theme};
use crate::app::viewport::{Composition, GAP, ViewState};
use crate::lab::{Measure, Snapshot};

const INSET: f32 = 8.0;
const HEIGHT: f32 = 42.0;
/// A view narrower than this has only its colour.
const NARROWEST: f32 = 120.0;
/// A lower poster has no plot.
const LOWEST: f32 = 320.0;

/// Returns the variant whose label was clicked. `shows_focus` outlines the one that the panels are about.
pub fn show(context: &Context, composition: &Composition, shows_focus: bool) -> Option<usize> {
    let view_state = &composition.view_state;
    let rects = &composition.panes.rects;
    if !view_state.overview.is_split() {
        return None;
    }
    let painter = context.layer_painter(LayerId::background());
    let font = egui::FontId::proportional(13.5);
    let width_of = |text| painter.layout_no_wrap(text, font.clone(), theme::of(context).muted).size().x;
    let name = |lane: &Snapshot| naming::variant(&lane.label, &lane.settings);
    let width = 48.0 + view_state.overview.lanes.iter().map(|lane| width_of(name(lane))).fold(176.0, f32::max);
    let mut clicked = None;
    for rect in rects {
        painter.rect_stroke(*rect, 10, Stroke::new(GAP - 1.0, theme::color(composition.backdrop)), StrokeKind::Outside);
    }
    for (variant, lane) in view_state.overview.lanes.iter().enumerate() {
        let own = rects.get(variant).filter(|_| rects.len() > 1);
        let rect = own.copied().unwrap_or(rects[0].translate(vec2(0.0, variant as f32 * (HEIGHT + 4.0))));
        let is_small =
            rect.width() < NARROWEST || rect.height() < 3.0 * HEIGHT || context.content_rect().height() < 240.0;
        if own.is_some() && (is_small || shows_focus && variant == view_state.focus) {
            painter.rect_stroke(rect, 10, Stroke::new(2.5, theme::variant(variant)), StrokeKind::Inside);
        }
        if !is_small {
            let area = Area::new(Id::unique(("label", variant))).fixed_pos(rect.min + vec2(INSET, INSET));
            let shown = area.fade_in(false).constrain(false).sense(Sense::click()).show(context, |ui| {
                label(ui, (rect.width() - 2.0 * INSET).min(width), variant, lane, view_state.measure);
            });
            let cause = lane.divergence.map_or(String::new(), |cause| format!(" diverged: {cause}"));
            let tip = format!("Click to change this variant's settings.\n{}{cause}", name(lane));
            clicked = clicked.or(shown.response.tip(&tip).clicked().then_some(variant));
        }
    }
    clicked
}

fn label(ui: &mut Ui, width: f32, variant: usize, lane: &Snapshot, measure: Measure) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::hover());
    let edge = if lane.divergence.is_some() { Stroke::new(1.5, theme::of(ui).danger) } else { Stroke::NONE };
    ui.painter().add(theme::of(ui).card().inner_margin(0).corner_radius(8).stroke(edge).paint(rect));
    theme::badge(ui.painter(), Rect::from_center_size(rect.left_center() + vec2(19.0, 0.0), vec2(22.0, 22.0)), variant);
    let value = naming::reading(measure, lane.measures[measure]);
    // With the term as well, a narrow view would cut off the unit.
    let (name, _) = widgets::split_term(naming::measure(measure));
    let reading = match lane.divergence {
        Some(_) => RichText::new("Blew up (diverged)").color(theme::of(ui).danger),
        None => RichText::new(format!("{name}:  {value}")).color(theme::of(ui).muted),
    };
    let text = Rect::from_min_max(rect.min + vec2(38.0, 5.0), rect.max - vec2(5.0, 0.0));
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(text).layout(Layout::top_down(Align::Min)));
    ui.spacing_mut().item_spacing.y = 1.0;
    for line in [RichText::new(naming::variant(&lane.label, &lane.settings)), reading.small()] {
        ui.add(Label::new(line).truncate().show_tooltip_when_elided(false));
    }
}

/// Where the views go, and the plot if there is one.
pub fn poster_areas(screen: Rect, view_state: &ViewState) -> (Rect, Option<Rect>) {
    let inside = screen.shrink(GAP);
    let (views, plot) = inside.split_top_bottom_at_y(inside.bottom() - (0.25 * inside.height()).clamp(110.0, 150.0));
    match view_state.overview.is_split() {
        false => (screen, None),
        true if screen.size().min_elem() < LOWEST => (inside, None),
        true => (views.with_max_y(views.bottom() - GAP), Some(plot)),
    }
}

pub fn show_poster(context: &Context, composition: &Composition, plot: Option<Rect>) {
    let view_state = &composition.view_state;
    for clipped in aid_shapes(context, composition) {
        context.layer_painter(LayerId::background()).with_clip_rect(clipped.clip_rect).add(clipped.shape);
    }
    show(context, composition, false);
    if let Some(rect) = plot {
        widgets::bar(context, "plot", rect, 8.0, |ui| chart::measures(ui, &view_state.overview, view_state.measure));
    }
}
