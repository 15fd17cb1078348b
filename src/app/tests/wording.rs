//! Rules that hold in every panel: each control has a tooltip in full sentences, no choice is a bare token, and no
//! number lacks its unit.

use std::collections::BTreeSet;

use egui::{Id, Role};

use super::*;
use crate::app::panels::GivenTips;
use crate::physics::{Ccd, Choice, Clamping, Correction, Detection, LiquidDevice, ManifoldMethod, Solver, StepOrder};
use crate::scene::builtin;

/// A thing of each kind, with every optional part that has fields of its own.
const EVERYTHING: &str = r#"
    body = [
        { name = "ground", kind = "static", shape = { type = "box", size = [200, 2, 200] }, position = [0, -1, 0] },
        { name = "crate", shape = { type = "box", size = [1, 1, 1] }, position = [0, 0.5, 0], strength = 9000 },
        { name = "door", shape = { type = "cylinder", radius = 0.2, length = 1 }, position = [3, 2, 0] },
    ]
    joint = [{ name = "pivot", type = "hinge", bodies = ["door"], anchor = [3, 3, 0], axis = [0, 0, 1] }]
"#;

/// Words that open a fragment, as in "Of each body" or "How fast it turns".
const FRAGMENTS: [&str; 12] =
    ["Of", "How", "What", "Whether", "Which", "Where", "When", "At", "In", "Into", "Along", "With"];
/// The first words of sentences that end in an s, as the verb of a fragment such as "Saves the run" does.
const SUBJECTS: [&str; 5] = ["This", "Bodies", "Contacts", "Steps", "Press"];
/// A number after one of these needs no unit: the label has it, or names what is counted.
const SELF_EXPLAINED: [&str; 13] = [
    "Pieces",
    "Rows",
    "Links",
    "Planks",
    "Points",
    "Grains",
    "Particles",
    "Contacts",
    "Joints",
    "Axis",
    "Corner",
    "Show part",
    "Matrix",
];

fn is_in_full_sentences(tip: &str) -> bool {
    let first = tip.split([' ', ',']).next().unwrap_or_default();
    tip.starts_with(char::is_uppercase)
        && tip.ends_with(['.', '?', '!'])
        && tip.split(' ').count() >= 5
        && !FRAGMENTS.contains(&first)
        && (!first.ends_with('s') || SUBJECTS.contains(&first))
}

fn is_token(text: &str) -> bool {
    fn has<T: Choice>(text: &str) -> bool {
        T::NAMED.iter().any(|(token, _)| *token == text)
    }
    let choices = [
        has::<Solver>,
        has::<Ccd>,
        has::<Clamping>,
        has::<Correction>,
        has::<StepOrder>,
        has::<Detection>,
        has::<ManifoldMethod>,
        has::<LiquidDevice>,
    ];
    let is_acronym = ["CCD", "BVH", "LCP", "TOI", "GJK"].iter().any(|acronym| text.starts_with(acronym));
    is_acronym || choices.iter().any(|has| has(text.split(' ').next().unwrap_or_default()) && !text.contains(", "))
}

/// A tour of the panels, which notes whatever breaks a rule.
struct Tour {
    driver: Driver,
    faults: BTreeSet<String>,
    tips: BTreeSet<String>,
}

impl Tour {
    fn of(scene: &str) -> Self {
        let mut driver = Driver::paused(scene);
        // Nothing has to scroll.
        driver.pixels.y = 1600.0;
        driver.context.enable_accesskit();
        driver.catch_up();
        Self { driver, faults: BTreeSet::new(), tips: BTreeSet::new() }
    }

    /// Clicks each of these in turn, and looks at what each shows.
    fn visit(&mut self, labels: &[&str]) {
        for label in labels {
            self.driver.press_all(&[label]);
            self.look(label);
        }
    }

    /// Looks at the list that each of these opens.
    fn peek(&mut self, labels: &[&str]) {
        for label in labels {
            self.visit(&[label]);
            self.driver.tap(Key::Escape);
            self.driver.settle();
        }
    }

    fn look(&mut self, place: &str) {
        let driver = &mut self.driver;
        driver.context.data_mut(|data| data.insert_temp(Id::NULL, Some(GivenTips::new())));
        driver.frame([]);
        let given = driver.context.data_mut(|data| data.remove_temp::<Option<GivenTips>>(Id::NULL)).flatten().unwrap();
        let mut fault = |what: String| self.faults.insert(format!("{what}, after `{place}`"));
        assert!(!driver.controls.is_empty());
        for (rect, name) in &driver.controls {
            if !given.iter().any(|(tipped, _)| tipped.expand(1.0).contains_rect(*rect)) {
                fault(format!("`{name}` at {rect:?} has no tooltip"));
            }
        }
        for (_, tip) in given {
            if self.tips.insert(tip.clone()) && !is_in_full_sentences(&tip) {
                fault(format!("`{tip}` is not a full sentence"));
            }
        }
        let texts: Vec<_> = driver.texts().map(|(text, rect, _)| (text, rect)).collect();
        for (index, &(text, rect)) in texts.iter().enumerate() {
            // A scene's title is its author's.
            if is_token(text) && builtin::ALL.iter().all(|scene| scene.title != text) {
                fault(format!("`{text}` is a bare token"));
            }
            let is_number = |text: &str| text.parse::<f64>().is_ok();
            let is_field =
                driver.controls.iter().any(|(control, name)| control.contains(rect.center()) && name == NUMBER);
            if is_field && is_number(text) {
                let is_suffix =
                    |(next, at): &(&str, Rect)| !is_number(next) && at.distance_to_pos(rect.right_center()) < 9.0;
                let label = texts[..index].iter().rfind(|(other, _)| !is_number(other)).map_or("", |(label, _)| label);
                // The label of several fields ends with their unit.
                let is_labelled = ["m", "°", "/s", "N"].iter().any(|unit| label.ends_with(unit));
                if !texts.get(index + 1).is_some_and(is_suffix) && !is_labelled && !SELF_EXPLAINED.contains(&label) {
                    fault(format!("the number after `{label}` has no unit"));
                }
            }
        }
    }

    fn finish(self, least_tips: usize) {
        assert!(self.faults.is_empty(), "{:#?}", self.faults);
        assert!(self.tips.len() >= least_tips, "only {} tooltips were seen", self.tips.len());
    }
}

/// What [`controls`] calls a field for a number.
const NUMBER: &str = "a number";

/// The place and the name of each control that a screen reader would be told of.
pub(super) fn controls(tree: egui::accesskit::TreeUpdate) -> Vec<(Rect, String)> {
    let control = |(_, node): (_, egui::accesskit::Node)| {
        let name = match node.role() {
            Role::SpinButton => NUMBER,
            Role::Button | Role::CheckBox | Role::ComboBox | Role::Slider | Role::ColorWell => {
                node.label().unwrap_or("")
            }
            Role::TextInput | Role::MultilineTextInput => "a text",
            _ => return None,
        };
        let bounds = node.bounds()?;
        let corner = |x, y| pos2(x as f32, y as f32);
        Some((Rect::from_min_max(corner(bounds.x0, bounds.y0), corner(bounds.x1, bounds.y1)), name.to_owned()))
    };
    tree.nodes.into_iter().filter_map(control).collect()
}

#[test]
fn the_rules_know_a_riddle_and_a_token() {
    let riddles = ["Of each particle in the block.", "Saves the run as a file.", "Set how fast it goes", "Set it."];
    assert!(!riddles.into_iter().any(is_in_full_sentences) && is_in_full_sentences("Set how fast it goes."));
    assert!(["toi", "CCD", "impulse rotation=false"].into_iter().all(is_token) && !is_token("Fast bodies (CCD)"));
}

#[test]
fn the_tools_menus_and_dialogs_explain_themselves() {
    let mut tour = Tour::of(CUBES);
    tour.visit(&["Shoot", "Blast", "Knife", "Measure", "Pin", "Joint", "Arrange", "Rotate", "Scale", "Spawn"]);
    tour.visit(&["Wall", "Chain", "Bridge", "Parts", "Matter", "Balloon", "Jelly", "Sand", "Sparks", "Tap"]);
    tour.visit(&["Fields", "Attractor", "Still water", "Bodies"]);
    tour.peek(&["Plastic", "File", "Edit", "Scenes", "Lessons", "?"]);
    tour.finish(180);
}

#[test]
fn the_world_the_view_and_a_comparison_explain_themselves() {
    let mut tour = Tour::of(CUBES);
    tour.visit(&["Solver options", "Adaptive", "One big system", "One big system", "Stiff springs"]);
    tour.visit(&["Stiff springs", "Pair by pair", "Stop at first hit", "Speed limit", "Limit each"]);
    tour.peek(&["Limit the total", "Extra speed", "Gravity, solve"]);
    tour.visit(&["Collisions"]);
    tour.peek(&["Best for each", "All at once"]);
    tour.visit(&["Gravity and", "Statistics", "View", "Where bodies", "How hits", "Bodies and joints"]);
    tour.peek(&["Fastest"]);
    tour.visit(&["World", "Compare solvers", "Gravity and", "Rotation", "View"]);
    tour.finish(130);
}

#[test]
fn the_properties_of_bodies_and_joints_explain_themselves() {
    let mut tour = Tour::of(EVERYTHING);
    tour.driver.run_for(3);
    tour.visit(&["Objects", "crate", "Mass and surface", "Look", "Motion", "Breaking", "Own smallest"]);
    tour.peek(&["Stone", "Box"]);
    tour.visit(&["Special", "Grip", "Static friction", "Weight", "Thrust", "By a key", "Box", "Faceted", "Corners"]);
    tour.visit(&["State", "Turning", "Energy and", "Rotation and", "Contacts", "Properties"]);
    tour.visit(&[
        "pivot",
        "Limits",
        "Limited",
        "Motor",
        "Driven",
        "As a servo",
        "By keys",
        "Coasts",
        "Spring",
        "Sprung",
    ]);
    tour.visit(&["Joins", "Advanced", "Breaks by force", "Hinge", "Ball (", "Limits", "In a cone", "State"]);
    tour.finish(130);
}

#[test]
fn the_properties_of_matter_and_fields_explain_themselves() {
    for (tab, thing, folds) in [
        ("Matter", "Curtain", &["Weave", "Contact and air", "Pins", "Layers", "Colour and"][..]),
        ("Matter", "Jelly", &["Material"]),
        ("Matter", "Balloon", &["Skin"]),
        ("Matter", "Sparks", &["Block and", "Starts as", "Material"]),
        ("Matter", "Tap", &["Block and", "Advanced", "World", "Cloth and liquid", "Automatic", "View", "Smooth"]),
        ("Fields", "Wind", &[]),
        ("Fields", "Attractor", &[]),
        ("Fields", "Still water", &[]),
    ] {
        let mut tour = Tour::of(CUBES);
        tour.driver.press_all(&["Spawn", tab, thing]);
        tour.driver.click_on(DVec3::new(0.0, 0.0, 3.0));
        tour.driver.select(thing.split(' ').next().unwrap());
        assert_eq!(tour.driver.sandbox.editor.selection.count(), 1, "{thing}");
        tour.look(thing);
        tour.visit(folds);
        tour.finish(40);
    }
}

#[test]
fn an_experiment_and_its_triggers_explain_themselves() {
    let mut tour = Tour::of(builtin::ALL.iter().find(|scene| scene.text.contains("[[result]]")).unwrap().text);
    tour.visit(&["Totals of", "Set up the"]);
    tour.peek(&["Add a slider", "Axes"]);
    tour.visit(&["Triggers", "Add a trigger", "a key is", "a time comes", "Repeats", "a time comes", "a probe passes"]);
    tour.visit(&["show a message", "explode", "explode", "spawn a copy", "Elsewhere", "Thrown"]);
    tour.finish(90);
}
