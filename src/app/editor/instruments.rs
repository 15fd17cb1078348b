//! Changing a design's instruments, and moving its sliders.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Design, Plan, Planner, SLIDE};
use crate::physics::{Choice, JointKind, Settings};
use crate::scene::{
    Adjustable, Change, Graph, Group, Instruments, Item, Probe, Quantity, Scene, Slider, Subject, Tag, Trigger,
};

impl Instruments {
    pub(super) fn retagged(&self, new: &FxHashMap<Tag, Tag>) -> Self {
        self.rebound(|subject| subject.renumbered(|number| Some(new.get(&Tag::numbered(number))?.number())))
    }
}

impl Planner<'_> {
    pub fn slide(&self, name: &str, value: f64) -> Plan {
        let (mut scene, tags) = self.design.to_scene();
        if let Err(error) = scene.slide(name, value) {
            return Plan::refused(format!("Nothing was changed: {error}"));
        }
        let change = |(place, item): (Tag, Item)| {
            let (tag, item) = (tags[place.number()], item.rebound(|body| tags.get(body.number()).copied())?);
            (self.design.get(tag) != Some(&item)).then(|| Change::put(tag, item))
        };
        let mut plan = Plan::new(SLIDE, Group::from(scene).into_items(Tag(0)).filter_map(change).collect());
        plan.effects.restarts = true;
        plan
    }
}

impl Design {
    /// What a slider of the world makes of some settings.
    pub(super) fn slid_settings(&self, settings: Settings, name: &str, value: f64) -> Option<Settings> {
        let mut scene = Scene { settings, ..self.blank.clone() };
        scene.slide(name, value).ok().map(|()| scene.settings)
    }

    pub fn joint_kind(&self, subject: Subject) -> Option<JointKind> {
        let Subject::Joint(number) = subject else { return None };
        Some(self.get(Tag::numbered(number))?.joint()?.def.kind)
    }

    pub fn unit_of(&self, probe: &Probe) -> &'static str {
        probe.quantity.unit(self.joint_kind(probe.of))
    }

    /// Its own graphs or, with none, one against time for each unit.
    pub fn graphs(&self) -> Vec<Graph> {
        let Instruments { probes, graphs, .. } = &self.blank.instruments;
        let mut all = graphs.clone();
        probes.iter().filter(|_| graphs.is_empty()).for_each(|probe| self.add_curve(&mut all, probe));
        all
    }

    fn add_curve(&self, graphs: &mut Vec<Graph>, probe: &Probe) {
        let unit = |name: &String| self.blank.instruments.probe(name).map(|other| self.unit_of(other));
        let fits =
            |graph: &Graph| graph.against.is_none() && graph.probes.first().and_then(unit) == Some(self.unit_of(probe));
        match graphs.iter().position(fits) {
            Some(index) => graphs[index].probes.push(probe.name.clone()),
            None if graphs.len() < Instruments::MAX => {
                graphs.push(Graph { probes: vec![probe.name.clone()], against: None })
            }
            None => {}
        }
    }

    fn probe_of(&self, quantity: Quantity, of: Subject) -> Option<&Probe> {
        self.blank.instruments.probes.iter().find(|probe| (probe.quantity, probe.of) == (quantity, of))
    }

    pub fn is_plotted(&self, quantity: Quantity, of: Subject) -> bool {
        let graphs = &self.blank.instruments.graphs;
        let is_shown =
            |probe: &Probe| graphs.is_empty() || graphs.iter().any(|graph| graph.probes.contains(&probe.name));
        self.probe_of(quantity, of).is_some_and(is_shown)
    }

    /// The instruments with a curve added or, if they have it, taken away. `owner` is the name of its subject.
    pub fn with_plot_toggled(&self, quantity: Quantity, of: Subject, owner: &str) -> Instruments {
        let mut new = Instruments { graphs: self.graphs(), ..self.blank.instruments.clone() };
        match self.probe_of(quantity, of) {
            Some(probe) if self.is_plotted(quantity, of) => {
                new.graphs.iter_mut().for_each(|graph| graph.probes.retain(|name| *name != probe.name));
                new.tidy();
                new.drop_if_unused(&probe.name);
            }
            Some(probe) => self.add_curve(&mut new.graphs, probe),
            None if new.probes.len() < Probe::MAX => {
                let stem = format!("{owner} {}", quantity.name().replace('_', " "));
                let probe = Probe::new(unused(stem.trim_start(), |name| new.probe(name).is_some()), quantity, of);
                self.add_curve(&mut new.graphs, &probe);
                new.probes.push(probe);
            }
            None => {}
        }
        new
    }

    /// A scene of one slider and the things that it names, with the bodies of their joints.
    fn rig(&self, slider: Slider) -> Scene {
        let named = slider
            .of
            .iter()
            .copied()
            .filter_map(Subject::number)
            .map(Tag::numbered)
            .filter_map(|tag| Some((tag, self.get(tag)?)));
        let tags: BTreeSet<_> = named.flat_map(|(tag, item)| item.bodies().into_iter().chain([tag])).collect();
        let (group, tags) = Group::from_items(tags.into_iter().filter_map(|tag| Some((tag, self.get(tag)?.clone()))));
        let scene = Scene { settings: self.blank.settings, ..group.into() };
        scene.equipped(&Instruments { sliders: vec![slider], ..Instruments::default() }, &tags)
    }

    fn value_of(&self, sets: Adjustable, subject: Subject) -> Option<f64> {
        let scene = self.rig(Slider { name: String::new(), sets, of: vec![subject], range: [0.0, 1.0] });
        scene.slider_value(scene.instruments.sliders.first()?)
    }

    /// It is `None` while what the slider sets is not there.
    pub fn slider_value(&self, slider: &Slider) -> Option<f64> {
        slider.of.iter().find_map(|subject| self.value_of(slider.sets, *subject))
    }

    pub fn has_property(&self, sets: Adjustable, subject: Subject) -> bool {
        self.value_of(sets, subject).is_some()
    }

    pub fn allows_range(&self, slider: &Slider, range: [f64; 2]) -> bool {
        range[0] < range[1] && range.into_iter().all(|end| self.rig(slider.clone()).slide(&slider.name, end).is_ok())
    }

    /// The instruments with one more slider, unless the first of `of` lacks the property.
    pub fn with_slider(&self, sets: Adjustable, of: Vec<Subject>) -> Option<Instruments> {
        let mut new = self.blank.instruments.clone();
        let name = unused(sets.name(), |name| new.sliders.iter().any(|slider| slider.name == name));
        let range = usual_range(sets, self.value_of(sets, *of.first()?)?);
        new.sliders.push(Slider { name, sets, of, range });
        Some(new)
    }
}

impl Instruments {
    /// Removes a probe that no graph, result or trigger names.
    pub fn drop_if_unused(&mut self, probe: &str) {
        let in_graphs = self.graphs.iter().flat_map(|graph| graph.probes.iter().chain(&graph.against));
        let in_results = self.results.iter().flat_map(|result| [&result.probe].into_iter().chain(&result.against));
        let in_triggers = self.triggers.iter().filter_map(Trigger::probe);
        if !in_graphs.chain(in_results).map(String::as_str).chain(in_triggers).any(|name| name == probe) {
            self.probes.retain(|other| other.name != probe);
        }
    }
}

/// `stem`, with a number if that is taken. It stays a word that a formula can use.
pub(super) fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

fn usual_range(sets: Adjustable, value: f64) -> [f64; 2] {
    use Adjustable::*;
    let size: f64 = format!("{:.1e}", if value == 0.0 { 5.0 } else { value.abs() }).parse().unwrap_or(1.0);
    let [low, high] = match sets {
        Friction | Restitution => [0.0, 1.0],
        Elevation | Tilt | Swing => [0.0, if sets == Tilt { 60.0 } else { 90.0 }],
        X | Y | Z => [value.round() - 2.0, value.round() + 2.0],
        MotorSpeed => [-2.0 * size, 2.0 * size],
        Damping | Speed | Spin | Gravity => [0.0, 2.0 * size],
        Mass | Density | Length | Stiffness => [0.25 * size, 2.0 * size],
    };
    [low.min(value), high.max(value)]
}
