//! A comparison as one page.

use std::fmt::Write;

use super::plot::{self, Axis, Line, escape};
use crate::lab::{Comparison, Measure, Outcome};
use crate::physics::Settings;
use crate::scene::{Color, Lesson, describe_changes};

const STYLE: &str = include_str!("style.css");
/// The faintest line of a sweep is this transparent.
const MAX_FADE: f32 = 0.65;

/// The colour of a variant, in every view and plot.
pub fn variant_color(index: usize) -> Color {
    const COLORS: [u32; 8] = [0x5c86f0, 0xfba02a, 0x28d0b6, 0xec5646, 0xa077d6, 0x8a97a8, 0xe377b4, 0x9cb53c];
    let [_, rgb @ ..] = COLORS[index % COLORS.len()].to_be_bytes();
    Color(rgb)
}

/// The outcomes that share a colour: those of one sweep, or else one alone.
struct Group<'a> {
    label: &'a str,
    color: Color,
    outcomes: &'a [Outcome],
}

impl Group<'_> {
    /// Each outcome with its transparency. The last is opaque.
    fn members(&self) -> impl Iterator<Item = (&Outcome, f32)> {
        let last = self.outcomes.len() - 1;
        let fade = move |index: usize| MAX_FADE * (last - index) as f32 / last.max(1) as f32;
        self.outcomes.iter().zip((0..=last).map(fade))
    }
}

fn groups(outcomes: &[Outcome]) -> Vec<Group<'_>> {
    fn sweep(outcome: &Outcome) -> Option<&str> {
        outcome.entry.swept.as_ref().map(|(group, _)| group.as_str())
    }
    let mut groups = Vec::new();
    for outcomes in outcomes.chunk_by(|a, b| sweep(a).is_some() && sweep(a) == sweep(b)) {
        let label = sweep(&outcomes[0]).unwrap_or(&outcomes[0].entry.variant.label);
        groups.push(Group { label, color: variant_color(groups.len()), outcomes });
    }
    groups
}

impl Comparison {
    /// One page that needs no other file and runs no script: the scoreboard, and plots of every measure.
    pub fn to_html(&self) -> String {
        let scene = &self.scene;
        let groups = groups(&self.outcomes);
        let title = escape(if scene.name.is_empty() { "Comparison" } else { &scene.name });
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title} · Topple</title>\n<style>\n{STYLE}</style>\n<main>\n\
             <p class=\"brand\">Topple lab</p>\n<h1>{title}</h1>\n<p>{}</p>\n\
             <p class=\"facts\">Bodies: {} · Joints: {} · Steps: {} ({:.2} s) · Threads: {} · Topple {}</p>\n",
            escape(&scene.description),
            scene.bodies.len(),
            scene.joints.len(),
            self.steps,
            self.time_of(self.steps),
            self.threads,
            env!("CARGO_PKG_VERSION"),
        );
        if let Some(Lesson { explanation, expect, .. }) = &scene.lesson {
            _ = writeln!(page, "<p>{}</p>\n<p><b>Expect:</b> {}</p>", escape(explanation), escape(expect));
        }
        page += &scoreboard(self, &groups);

        // A measure that is 0 throughout would only make an empty plot.
        let moves = |measure: &Measure| {
            self.outcomes.iter().flat_map(|outcome| &outcome.series).any(|(_, measures)| measures[*measure] != 0.0)
        };
        let measures: Vec<_> = Measure::ALL.into_iter().filter(moves).collect();
        if self.outcomes.iter().any(|outcome| outcome.entry.swept.is_some()) {
            let qualities = measures.iter().filter(|measure| **measure != Measure::StepTime);
            page += &section("Quality against cost", &groups, qualities.map(|&measure| against_cost(measure, &groups)));
        }
        page += &section("Over time", &groups, measures.iter().map(|&measure| over_time(measure, self, &groups)));
        page + "<p class=\"facts\">Lines that coincide hide each other. Point at one for its name.</p>\n</main>\n</html>\n"
    }
}

fn scoreboard(comparison: &Comparison, groups: &[Group]) -> String {
    let heading = |measure: Measure| format!("<th title=\"{}\">{}</th>", measure.meaning(), measure.title());
    let mut table =
        format!("<div class=\"card board\"><table>\n<tr><th>Variant</th>{}</tr>\n", Measure::ALL.map(heading).concat());
    for group in groups {
        for (outcome, fade) in group.members() {
            let cell = |measure: Measure| {
                let class = if comparison.is_best(outcome, measure) { " class=\"best\"" } else { "" };
                format!("<td{class}>{}</td>", measure.format(outcome.summary[measure]))
            };
            let variant = &outcome.entry.variant;
            _ = writeln!(
                table,
                "<tr><th title=\"{}\">{}{} <em>{}</em></th>{}</tr>",
                escape(&describe_changes(&variant.settings, &Settings::default())),
                swatch(group.color, fade),
                escape(&variant.label),
                outcome.notes(),
                Measure::ALL.map(cell).concat()
            );
        }
    }
    table
        + "</table></div>\n<p class=\"facts\">Jitter is the mean of the second half of the run, and step time of all of \
           it. Penetration and joint error are the worst at any step. The rest are as the run ended. The lowest of each \
           is in bold, among the runs that lost nothing and let the fewest bodies fall. Jitter is ranked only where nothing \
           fell, and is 0 while bodies sleep.</p>\n"
}

fn swatch(color: Color, fade: f32) -> String {
    format!("<i style=\"background:{color};opacity:{:.2}\"></i>", 1.0 - fade)
}

fn section(title: &str, groups: &[Group], plots: impl Iterator<Item = String>) -> String {
    let key = |group: &Group| format!("<span>{}{}</span>", swatch(group.color, 0.0), escape(group.label));
    let (legend, plots): (String, String) = (groups.iter().map(key).collect(), plots.collect());
    format!("<h2>{title}</h2>\n<p class=\"legend\">{legend}</p>\n<div class=\"plots\">\n{plots}</div>\n")
}

fn over_time(measure: Measure, comparison: &Comparison, groups: &[Group]) -> String {
    let lines = groups.iter().flat_map(|group| {
        group.members().map(|(outcome, fade)| {
            let points =
                outcome.series.iter().map(|(step, measures)| [comparison.time_of(*step), measures[measure].into()]);
            let label = outcome.entry.variant.label.clone();
            Line { label, color: group.color, fade, points: points.collect(), notes: Vec::new() }
        })
    });
    let seconds = Axis { logarithmic: false, format: &|time| format!("{} s", time as f32) };
    figure(measure, &lines.collect::<Vec<_>>(), seconds, "simulated time")
}

fn against_cost(measure: Measure, groups: &[Group]) -> String {
    let line = |group: &Group| {
        let point = |outcome: &Outcome| [Measure::StepTime, measure].map(|measure| outcome.summary[measure].into());
        let notes = group.outcomes.iter().filter_map(|outcome| Some(outcome.entry.swept.clone()?.1)).collect();
        let points = group.outcomes.iter().map(point).collect();
        Line { label: group.label.to_owned(), color: group.color, fade: 0.0, points, notes }
    };
    let cost = Axis { logarithmic: true, format: &|cost| tick(Measure::StepTime, cost) };
    figure(measure, &groups.iter().map(line).collect::<Vec<_>>(), cost, "time for a step")
}

fn figure(measure: Measure, lines: &[Line], across: Axis, across_title: &str) -> String {
    let up = Axis { logarithmic: measure.is_logarithmic(), format: &|value| tick(measure, value) };
    let (title, meaning) = (measure.title(), measure.meaning());
    let svg = plot::draw(title, lines, [across, up], across_title);
    format!("<figure class=\"card\"><figcaption><b>{title}</b> {meaning}</figcaption>{svg}</figure>\n")
}

/// A round value, without its needless zeros. A tick between two counts has no label.
fn tick(measure: Measure, value: f64) -> String {
    if measure == Measure::Tunnelled && value.fract() != 0.0 {
        return String::new();
    }
    measure.format(value as f32).replace(".00 ", " ").replace(".0 ", " ")
}
