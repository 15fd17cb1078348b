//! The panels' colours, fonts and spacing.

use std::sync::OnceLock;

use egui::epaint::RectShape;
use egui::epaint::text::{FallbackRequest, FontInsert, FontProvider};
use egui::style::{HandleShape, WidgetVisuals};
use egui::{Color32, Context, CornerRadius, FontData, FontId, Frame, Margin, Stroke, Style, TextStyle, Theme, vec2};
use fontdb::{Database, FaceInfo};
use skrifa::MetadataProvider;

use super::icons;
use crate::app::viewport::BACKDROP;

/// The gap between the panels and the window's edge, and the width of a column of them, in points.
pub const MARGIN: f32 = 12.0;
pub const COLUMN_WIDTH: f32 = 244.0;

pub const ACCENT: Color32 = Color32::from_rgb(244, 176, 72);
pub const ON_ACCENT: Color32 = Color32::from_rgb(26, 20, 10);

/// The colours that differ between the light and the dark theme.
pub struct Palette {
    pub text: Color32,
    pub muted: Color32,
    /// The accent, as text on a panel.
    pub accent: Color32,
    pub danger: Color32,
    pub control: Color32,
    pub hovered: Color32,
    panel: Color32,
    well: Color32,
    /// How far a bright colour is taken towards black, to be read on a panel.
    shade: f32,
}

const DARK: Palette = Palette {
    text: Color32::from_rgb(238, 241, 246),
    muted: Color32::from_rgb(166, 175, 190),
    accent: ACCENT,
    danger: Color32::from_rgb(255, 138, 118),
    control: Color32::from_rgb(54, 61, 76),
    hovered: Color32::from_rgb(72, 81, 100),
    panel: Color32::from_rgb(25, 29, 39),
    well: Color32::from_rgb(14, 17, 24),
    shade: 0.0,
};

const LIGHT: Palette = Palette {
    text: Color32::from_rgb(22, 26, 36),
    muted: Color32::from_rgb(76, 85, 101),
    accent: Color32::from_rgb(142, 80, 0),
    danger: Color32::from_rgb(180, 38, 22),
    control: Color32::from_rgb(225, 229, 236),
    hovered: Color32::from_rgb(205, 211, 222),
    panel: Color32::from_rgb(252, 252, 254),
    well: Color32::from_rgb(236, 239, 244),
    shade: 0.42,
};

impl Palette {
    pub fn legible(&self, color: Color32) -> Color32 {
        color.lerp_to_gamma(Color32::BLACK, self.shade)
    }

    pub fn card(&self) -> Frame {
        Frame::new().fill(self.panel.gamma_multiply(0.95)).corner_radius(10).inner_margin(12)
    }
}

pub fn of(context: &Context) -> &'static Palette {
    if context.theme() == Theme::Dark { &DARK } else { &LIGHT }
}

/// What is around the views.
pub fn backdrop(context: &Context, is_split: bool) -> [u8; 3] {
    let [red, green, blue, _] = of(context).panel.to_array();
    match context.theme() {
        _ if !is_split => [red, green, blue],
        Theme::Dark => BACKDROP,
        Theme::Light => [196, 203, 215],
    }
}

pub fn color([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn variant(index: usize) -> Color32 {
    color(crate::lab::variant_color(index).0)
}

pub fn letter(variant: usize) -> char {
    char::from(b'A' + variant as u8)
}

/// A variant's letter on its colour, so that colour is never all that tells variants apart.
pub fn badge(painter: &egui::Painter, rect: egui::Rect, index: usize) {
    painter.rect_filled(rect, 5, variant(index));
    let font = FontId::proportional(0.4 * rect.height() + 5.0);
    painter.text(rect.center(), egui::Align2::CENTER_CENTER, letter(index), font, ON_ACCENT);
}

pub fn box_outline([start, end]: [egui::Pos2; 2]) -> egui::Shape {
    let rect = egui::Rect::from_two_pos(start, end);
    RectShape::new(rect, 2, ACCENT.gamma_multiply(0.18), Stroke::new(1.5, ACCENT), egui::StrokeKind::Middle).into()
}

pub fn install_theme(context: &Context) {
    context.set_theme(Theme::Dark);
    icons::install(context);
    context.add_font_provider(std::sync::Arc::new(SystemFonts::default()));
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        context.style_mut_of(theme, |style| {
            set_metrics(style);
            set_colors(&mut style.visuals, palette);
        });
    }
}

fn set_metrics(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Heading, FontId::proportional(19.0)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 6.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(62.0, 22.0);
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 280.0;
    spacing.menu_margin = Margin::same(8);
}

fn set_colors(visuals: &mut egui::Visuals, palette: &Palette) {
    let widget = |fill| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: CornerRadius::same(6),
        fg_stroke: Stroke::new(1.0, palette.text),
        expansion: 0.0,
    };
    let widgets = &mut visuals.widgets;
    widgets.noninteractive = WidgetVisuals { bg_stroke: Stroke::new(1.0, palette.control), ..widget(palette.panel) };
    widgets.inactive = widget(palette.control);
    widgets.hovered = widget(palette.hovered);
    widgets.active = widgets.hovered;
    widgets.open = widgets.hovered;
    visuals.selection.bg_fill = ACCENT;
    visuals.selection.stroke = Stroke::new(1.0, ON_ACCENT);
    visuals.weak_text_color = Some(palette.muted);
    visuals.window_fill = palette.panel;
    visuals.window_stroke = Stroke::new(1.0, palette.control);
    visuals.extreme_bg_color = palette.well;
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.popup_shadow = egui::Shadow { offset: [0, 3], blur: 10, spread: 0, color: Color32::from_black_alpha(60) };
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.55 };
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
}

/// The system's fonts, for the scripts that the bundled ones lack. They are listed only when a text first needs one.
#[derive(Default)]
struct SystemFonts(OnceLock<Database>);

impl FontProvider for SystemFonts {
    fn font_for(&self, request: &FallbackRequest) -> Option<FontInsert> {
        let character = request.cluster.chars().next()?;
        let fonts = self.0.get_or_init(|| {
            let mut fonts = Database::new();
            fonts.load_system_fonts();
            fonts
        });
        let mut faces: Vec<_> = fonts.faces().collect();
        faces.sort_by_key(|face| (unlikeness(face), &face.post_script_name));
        faces.into_iter().find_map(|face| {
            let read = |bytes: &[u8], index| {
                let font = skrifa::FontRef::from_index(bytes, index).ok()?;
                font.outline_glyphs().get(font.charmap().map(character)?)?;
                Some(FontData { index, ..FontData::from_owned(bytes.to_vec()) })
            };
            Some(FontInsert::new(&face.post_script_name, fonts.with_face_data(face.id, read)??, Vec::new()))
        })
    }
}

/// The least is most like the bundled font: upright, regular and without serifs.
fn unlikeness(face: &FaceInfo) -> (bool, u16, bool, bool) {
    let is_sans = ["Sans", "Gothic", "Hei", "PingFang"].iter().any(|word| face.post_script_name.contains(word));
    (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), !is_sans, face.monospaced)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The contrast ratio of the Web Content Accessibility Guidelines.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let luminance = |color: egui::Rgba| 0.2126 * color.r() + 0.7152 * color.g() + 0.0722 * color.b();
        let [a, b] = [a, b].map(|color| luminance(color.into()) + 0.05);
        a.max(b) / a.min(b)
    }

    #[test]
    fn text_is_legible_in_both_themes() {
        for palette in [&DARK, &LIGHT] {
            let variants = (0..4).map(|index| palette.legible(variant(index)));
            for foreground in variants.chain([palette.text, palette.muted, palette.accent, palette.danger]) {
                assert!(contrast(foreground, palette.panel) > 4.5, "{foreground:?} on {:?}", palette.panel);
            }
            assert!(contrast(palette.text, palette.hovered) > 4.5 && contrast(palette.muted, palette.control) > 4.5);
        }
    }
}
