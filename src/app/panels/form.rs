//! Fields for numbers, with their units, and for the other values that things have.

use egui::emath::Numeric;
use egui::text::{LayoutJob, TextFormat};
use egui::{Align, DragValue, FontId, TextEdit, TextStyle, Ui, vec2};

use super::theme;
use super::widgets::{MIXED, Tip, label_cell, switch};
use crate::scene::Color;

/// The width of the labels, in points, which lines up the fields beside them.
const LABEL_WIDTH: f32 = 76.0;

#[derive(Clone, Copy)]
pub struct Unit {
    name: &'static str,
    /// The least that a drag of one point changes it by. Large values change in proportion.
    step: f64,
    range: [f64; 2],
    /// The shown value is the stored value times this.
    factor: f64,
}

impl Unit {
    pub const METRES: Self = Self::signed("m", 0.01);
    pub const LENGTH: Self = Self::size("m", 0.001).from(1e-4);
    pub const SPEED: Self = Self::signed("m/s", 0.05);
    pub const DEGREES: Self = Self::signed("°", 0.5);
    pub const ANGLE: Self = Self { factor: 180.0 / std::f64::consts::PI, ..Self::DEGREES };
    pub const MASS: Self = Self::size("kg", 0.001).from(1e-5);
    pub const DENSITY: Self = Self::size("kg/m³", 0.01).from(0.01);
    pub const RATE: Self = Self::size("/s", 0.01);
    pub const FRICTION: Self = Self::ratio("× load");
    pub const BOUNCE: Self = Self::ratio("× speed").up_to(1.0);
    pub const DRAG: Self = Self::ratio("(coefficient)");

    /// A pure number. In place of a unit it says what it is a multiple of.
    pub const fn ratio(name: &'static str) -> Self {
        Self::size(name, 0.005)
    }

    /// A number of these things, which is at least 1.
    pub const fn count(name: &'static str) -> Self {
        Self::size(name, 0.2).from(1.0)
    }

    pub const fn signed(name: &'static str, step: f64) -> Self {
        Self { name, step, range: [-1e15, 1e15], factor: 1.0 }
    }

    /// A quantity that is never negative.
    pub const fn size(name: &'static str, step: f64) -> Self {
        Self::signed(name, step).from(0.0)
    }

    pub const fn from(self, least: f64) -> Self {
        Self { range: [least, self.range[1]], ..self }
    }

    pub const fn up_to(self, most: f64) -> Self {
        Self { range: [self.range[0], most], ..self }
    }

    /// The value changes only if the user changes it, whatever digits the field leaves out.
    fn field<T: Numeric>(self, ui: &mut Ui, value: &mut T, width: f32, suffix: &str, tip: &str) {
        let before = value.to_f64() * self.factor;
        let text = if width < LABEL_WIDTH { brief(before) } else { digits(before, 5) };
        if let Some(shown) = self.control(ui, before, &text, width, suffix, tip) {
            *value = T::from_f64(if T::INTEGRAL { shown.round() } else { shown / self.factor });
        }
    }

    /// Shows `before` as `text`. Returns what the user has changed it to.
    fn control(self, ui: &mut Ui, before: f64, text: &str, width: f32, suffix: &str, tip: &str) -> Option<f64> {
        let mut shown = before;
        let speed = if self.range[0] < 0.0 { self.step } else { self.step.max(0.005 * before) };
        let control = DragValue::new(&mut shown).speed(speed).custom_formatter(|_, _| text.to_owned());
        let control = control.custom_parser(|typed| parse(typed).filter(|_| typed != text));
        let control = control.range(self.range[0]..=self.range[1]).clamp_existing_to_range(false);
        ui.add_sized(vec2(width, 22.0), control.update_while_editing(false).suffix(suffix)).tip(tip);
        Some(shown).filter(|shown| *shown != before)
    }
}

pub fn number<T: Numeric>(ui: &mut Ui, label: &str, unit: Unit, tip: &str, value: &mut T) {
    line(ui, label, "", tip, |ui| {
        let gap = if matches!(unit.name, "" | "°") { "" } else { " " };
        unit.field(ui, value, ui.available_width(), &format!("{gap}{}", unit.name), tip);
    });
}

/// The value is `None` while several things differ. Typing one gives it to them all.
pub fn mixed_number(ui: &mut Ui, label: &str, unit: Unit, tip: &str, value: &mut Option<f32>) {
    match value {
        Some(value) => number(ui, label, unit, tip, value),
        None => line(ui, label, "", tip, |ui| {
            // It starts from a number that nobody types, so that any number typed is a change.
            let typed = unit.control(ui, unit.range[0].next_up(), MIXED, ui.available_width(), "", tip);
            *value = typed.map(|typed| (typed / unit.factor) as f32);
        }),
    }
}

/// Two or three numbers of one kind, whose unit follows the label.
pub fn numbers<T: Numeric>(ui: &mut Ui, label: &str, unit: Unit, tip: &str, values: &mut [T]) {
    line(ui, label, unit.name, tip, |ui| {
        ui.style_mut().drag_value_text_style = TextStyle::Small;
        let width = ((ui.available_width() + 3.0) / values.len() as f32 - 3.0).floor();
        values.iter_mut().for_each(|value| unit.field(ui, value, width, "", tip));
    });
}

pub fn vector<T: Numeric>(ui: &mut Ui, label: &str, unit: Unit, tip: &str, value: &mut impl AsMut<[T; 3]>) {
    numbers(ui, label, unit, tip, value.as_mut());
}

/// A switch for whether there is a value, and under it the value's own fields.
pub fn optional<T, F>(ui: &mut Ui, label: &str, tip: &str, value: &mut Option<T>, fresh: T, fields: F)
where
    F: FnOnce(&mut Ui, &mut T),
{
    let mut is_on = value.is_some();
    switch(ui, label, tip, &mut is_on);
    *value = is_on.then(|| value.take().unwrap_or(fresh));
    ui.push_id(label, |ui| value.as_mut().map(|value| fields(ui, value)));
}

/// The labels are the switch's and the number's.
pub fn optional_number(ui: &mut Ui, labels: [&str; 2], unit: Unit, tip: &str, value: &mut Option<f32>, fresh: f32) {
    optional(ui, labels[0], tip, value, fresh, |ui, value| number(ui, labels[1], unit, tip, value));
}

/// A field that chooses one of `count` things to show, if there are several. It goes to the last when the count changes.
pub fn pager(ui: &mut Ui, label: &str, count: usize) -> Option<usize> {
    let id = ui.make_persistent_id(label);
    let kept = ui.data(|data| data.get_temp::<[usize; 2]>(id)).filter(|[_, known]| *known == count);
    let mut shown = kept.map_or(count, |[shown, _]| shown);
    if count > 1 {
        let tip = "Choose which one the fields below show, by its number.";
        number(ui, label, Unit::size("", 0.05).from(1.0).up_to(count as f64), tip, &mut shown);
    }
    ui.data_mut(|data| data.insert_temp(id, [shown, count]));
    shown.checked_sub(1)
}

pub fn color(ui: &mut Ui, value: &mut Option<Color>) {
    let mut shared = Some(*value);
    mixed_color(ui, &mut shared, None);
    *value = shared.flatten();
}

/// The value is `None` while several things have different colours.
/// `usual` is what a thing with no colour shows, if that is known.
pub fn mixed_color(ui: &mut Ui, value: &mut Option<Option<Color>>, usual: Option<Color>) {
    let tip = "Click to choose a colour of its own.";
    line(ui, "Colour", "", tip, |ui| {
        let before = value.flatten().or(usual).map_or([176; 3], |color| color.0);
        let mut shown = before;
        ui.spacing_mut().interact_size.x = ui.available_width() - 51.0;
        let swatch = ui.color_edit_button_srgb(&mut shown).tip(tip).rect;
        if value.is_none() {
            let font = FontId::proportional(13.5);
            ui.painter().text(swatch.center(), egui::Align2::CENTER_CENTER, MIXED, font, egui::Color32::BLACK);
        }
        let automatic = egui::Button::new("Usual").selected(*value == Some(None));
        if ui
            .add_sized(vec2(48.0, 22.0), automatic)
            .tip("Leave the colour to Topple, in place of one of your own.")
            .clicked()
        {
            *value = Some(None);
        } else if shown != before {
            *value = Some(Some(Color(shown)));
        }
    });
}

/// While it has the keyboard it shows what is typed, whether or not `value` has taken that.
pub fn text(ui: &mut Ui, label: &str, tip: &str, rows: usize, value: &mut String) {
    line(ui, label, "", tip, |ui| {
        let id = ui.make_persistent_id(label);
        let kept = ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
        let mut typed = kept.unwrap_or_else(|| value.clone());
        let field = if rows > 1 { TextEdit::multiline } else { TextEdit::singleline }(&mut typed).desired_rows(rows);
        let field = field
            .id(id)
            .hint_text("None")
            .desired_width(f32::INFINITY)
            .char_limit(200 * rows * rows)
            .margin(vec2(6.0, 3.0));
        if ui.add(field).tip(tip).changed() {
            typed.trim().clone_into(value);
        }
        ui.data_mut(|data| data.insert_temp(id, typed));
    });
}

/// A label with its unit, and controls in the rest of the line.
pub fn line<R>(ui: &mut Ui, label: &str, unit: &str, tip: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let mut job = LayoutJob::default();
    for (text, gap, size) in [(label, 0.0, 13.5), (unit, 3.0, 11.0)] {
        let format = TextFormat::simple(FontId::proportional(size), theme::of(ui).muted);
        job.append(text, gap, TextFormat { valign: Align::Center, ..format });
    }
    let contents = |ui: &mut Ui| {
        let spacing = ui.spacing_mut();
        (spacing.item_spacing.x, spacing.button_padding.x, spacing.interact_size.x) = (3.0, 2.0, 24.0);
        label_cell(ui, vec2(LABEL_WIDTH, 22.0), egui::Label::new(job).extend(), tip);
        controls(ui)
    };
    ui.push_id(label, |ui| ui.horizontal(contents).inner).inner
}

/// Formats in at most seven characters, and never as "-0.000".
pub fn figure(value: impl Into<f64>) -> String {
    let value: f64 = value.into();
    match value.abs() {
        0.0..0.0005 => "0.000".to_owned(),
        size @ 0.0..99_999.0 => format!("{value:.*}", (3.0 - size.log10().floor()).clamp(0.0, 3.0) as usize),
        _ => format!("{value:.1e}"),
    }
}

/// A value to a few significant digits, and its unit.
pub fn amount(value: impl Into<f64>, count: usize, unit: &str) -> String {
    format!("{}{}{unit}", digits(value.into(), count), if matches!(unit, "" | "°") { "" } else { " " })
}

/// Formats with at most `count` significant digits, and an exponent for the very large or small.
fn digits(value: f64, count: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", count - 1).parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e6 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

/// Formats in about six characters.
fn brief(value: f64) -> String {
    match value.abs() {
        0.0..10.0 => digits((value * 1e3).round() / 1e3, 4),
        10.0..1e4 => digits(value, 4),
        10_000.0..99_999.0 => format!("{value:.0}"),
        _ => format!("{value:.0e}"),
    }
}

/// A comma is a decimal point, unless three digits follow it: that may mean thousands, and is refused.
fn parse(typed: &str) -> Option<f64> {
    let typed = typed.replace(char::is_whitespace, "").replace('−', "-");
    let is_thousands = |(whole, rest): (&str, &str)| rest.len() == 3 && whole.trim_start_matches('-') != "0";
    let is_ambiguous = typed.split_once(',').is_some_and(is_thousands);
    typed.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite() && !is_ambiguous)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_shown_briefly_and_read_as_people_type_them() {
        assert_eq!([-1e-9, 0.35, -12.3456, 1234.56, 2.5e7].map(brief), ["0", "0.35", "-12.35", "1235", "2e7"]);
        assert_eq!([0.1f32.into(), 1e-5, 20_000.0].map(|value| digits(value, 5)), ["0.1", "1e-5", "20000"]);
        assert_eq!(
            [-1e-9, -0.25, 12.3456, -1234.56, 2.5e7].map(figure),
            ["0.000", "-0.250", "12.35", "-1235", "2.5e7"]
        );
        let read = [" 1,5 ", "0,125", "1 000", "2e3", "1,000", "inf", "nan", ""].map(parse);
        assert_eq!(read, [Some(1.5), Some(0.125), Some(1000.0), Some(2000.0), None, None, None, None]);
    }
}
