//! What makes a scene an experiment: probes, their graphs, sliders, results to hold against a formula, and triggers.

use super::{Probe, Slider, Subject, Trigger};
use crate::physics::{Choice, choice};

/// Only the triggers change how the scene runs, and a run keeps those that it began with.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Instruments {
    /// What the experiment asks, which may be empty.
    pub question: String,
    /// In the file's order.
    pub probes: Vec<Probe>,
    /// With none, the window graphs each unit's probes against time.
    pub graphs: Vec<Graph>,
    /// In the file's order.
    pub sliders: Vec<Slider>,
    /// The `[[result]]` tables.
    pub results: Vec<Finding>,
    /// In the file's order, which is the order in which they act.
    pub triggers: Vec<Trigger>,
    /// What the window draws over the scene at first.
    pub show: Vec<Aid>,
}

/// A `[[graph]]` table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Graph {
    /// The name of each curve's probe.
    pub probes: Vec<String>,
    /// The probe along the horizontal axis, or `None` for time.
    pub against: Option<String>,
}

/// A `[[result]]` table: one number from a probe's curve, and the formula that predicts it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What the window calls it.
    pub name: String,
    /// The name of its probe.
    pub probe: String,
    /// The probe along the curve's horizontal axis, or `None` for time.
    pub against: Option<String>,
    /// Which number.
    pub take: Take,
    /// The seconds between which the curve counts, or `None` for all of it.
    pub during: Option<[f64; 2]>,
    /// In terms of the sliders' names, `g` and `pi`. It may be empty.
    pub formula: String,
}

choice! {
    /// A number that sums up a curve.
    Take {
        /// Its latest value.
        Last = "last",
        /// Its mean.
        Mean = "mean",
        /// Its greatest value.
        Most = "most",
        /// Its least value.
        Least = "least",
        /// The slope of the line that fits it best.
        Slope = "slope",
        /// The mean length of its cycles.
        Period = "period",
        /// Half the height of its latest whole cycle.
        Amplitude = "amplitude",
        /// How far along it first comes back to the value that it began with.
        Return = "return",
    }
}

choice! {
    /// Something that the window draws to explain a scene.
    Aid {
        /// A free-body diagram.
        Forces = "forces",
        /// Arrows for velocity.
        Velocity = "velocity",
        /// Arrows for momentum.
        Momentum = "momentum",
        /// The centre of mass.
        Center = "center",
        /// Bars for each kind of energy.
        Energy = "energy",
        /// Where bodies were, at equal times.
        Strobe = "strobe",
        /// A grid with a scale.
        Grid = "grid",
    }
}

impl Finding {
    /// Its name or, with none, what it takes of which probe.
    pub fn title(&self) -> String {
        match self.take {
            _ if !self.name.is_empty() => self.name.clone(),
            Take::Last => format!("latest {}", self.probe),
            Take::Most => format!("greatest {}", self.probe),
            Take::Least | Take::Mean => format!("{} {}", self.take.name(), self.probe),
            _ => format!("{} of {}", self.take.name(), self.probe),
        }
    }
}

impl Take {
    /// The unit of its number, from those of a curve's horizontal and vertical axes.
    pub fn unit(self, [across, up]: [&str; 2]) -> String {
        match (self, up.strip_suffix("/s")) {
            (Self::Slope, Some(stem)) if across == "s" => format!("{stem}/s²"),
            (Self::Slope, _) if across.contains(['/', '·']) => format!("{up}/({across})"),
            (Self::Slope, _) => format!("{up}/{across}"),
            (Self::Period | Self::Return, _) => across.to_owned(),
            _ => up.to_owned(),
        }
    }
}

impl Instruments {
    /// The most graphs, sliders and results that a scene may have, of each.
    pub const MAX: usize = 32;

    /// The probe of that name.
    pub fn probe(&self, name: &str) -> Option<&Probe> {
        self.probes.iter().find(|probe| probe.name == name)
    }

    /// The same with other subjects. What is left with none goes, and so does whatever needs that.
    pub(crate) fn rebound(&self, subject: impl Fn(Subject) -> Option<Subject>) -> Self {
        let mut kept = self.clone();
        kept.probes.retain_mut(|probe| subject(probe.of).map(|of| probe.of = of).is_some());
        kept.sliders.iter_mut().for_each(|it| it.of = it.of.iter().copied().filter_map(&subject).collect());
        kept.sliders.retain(|slider| !slider.of.is_empty());
        kept.triggers = self.triggers.iter().filter_map(|trigger| trigger.rebound(&subject)).collect();
        kept.tidy();
        kept
    }

    /// Drops the curves, the results and the triggers of probes that have gone.
    pub(crate) fn tidy(&mut self) {
        let exists = |name: &String| self.probes.iter().any(|probe| probe.name == *name);
        self.graphs.iter_mut().for_each(|graph| graph.probes.retain(exists));
        self.graphs.retain(|graph| !graph.probes.is_empty() && graph.against.iter().all(exists));
        self.results.retain(|result| exists(&result.probe) && result.against.iter().all(exists));
        self.triggers.retain(|trigger| trigger.probe().is_none_or(|name| self.probes.iter().any(|it| it.name == name)));
    }

    pub(crate) fn subjects(&self) -> impl Iterator<Item = Subject> {
        let adjusted = self.sliders.iter().flat_map(|slider| slider.of.iter().copied());
        self.probes.iter().map(|probe| probe.of).chain(adjusted).chain(self.triggers.iter().flat_map(Trigger::subjects))
    }
}
