//! The variants as the panels edit them. They run ahead of the simulation, so that no control flicks back.

use std::sync::mpsc::Receiver;

use crate::lab::{Command, Lane, Overview, Run, Simulation};
use crate::physics::{Settings, Solver};
use crate::scene::Variant;

/// The solvers that join the present one in a fork, the most unlike first.
const RIVALS: [Solver; 4] = [Solver::Impulse, Solver::Verlet, Solver::Spring, Solver::SoftStep];

pub struct Variants {
    all: Vec<Variant>,
    /// The one that the settings, the inspector and the statistics show.
    pub focus: usize,
    /// Labels name what differs from these.
    pub base: Settings,
    /// Whether a fork turned sleep off.
    has_woken: bool,
    /// Whether these are the variants that the scene came with, and not a passing comparison.
    pub are_own: bool,
    unsent: Vec<Command>,
    balancing: Option<Receiver<Vec<Settings>>>,
}

impl Variants {
    pub fn new(run: &Run) -> Self {
        let all = run.lanes().iter().map(Lane::variant).collect();
        let base = run.scene().settings;
        let are_own = !run.scene().variants.is_empty();
        Self { all, focus: 0, base, has_woken: false, are_own, unsent: Vec::new(), balancing: None }
    }

    /// Leaves out what is on its way to or from the run.
    pub fn copy(&self) -> Self {
        Self { all: self.all.clone(), unsent: Vec::new(), balancing: None, ..*self }
    }

    pub fn all(&self) -> &[Variant] {
        &self.all
    }

    pub fn settings(&self) -> Settings {
        self.all[self.focus].settings
    }

    /// Takes on those of the run, which a recording may change by itself.
    pub fn follow(&mut self, overview: &Overview) {
        self.all = overview.lanes.iter().map(|lane| Variant::new(&lane.label, lane.settings)).collect();
        self.focus = self.focus.min(self.all.len() - 1);
    }

    pub fn take_commands(&mut self) -> Vec<Command> {
        if let Some(balanced) = self.balancing.as_ref().and_then(|answer| answer.try_recv().ok()) {
            self.balancing = None;
            balanced.into_iter().enumerate().for_each(|(variant, settings)| self.configure(variant, settings));
        }
        std::mem::take(&mut self.unsent)
    }

    pub fn configure(&mut self, variant: usize, settings: Settings) {
        if self.all.get(variant).is_none_or(|old| old.settings == settings) {
            return;
        }
        // An answer about other settings would undo this change.
        self.balancing = None;
        self.all[variant].label.clear();
        self.all[variant] = self.labelled(settings);
        self.unsent.push(Command::Configure { variant, settings });
        self.unsent.push(Command::Label { variant, label: self.all[variant].label.clone() });
    }

    /// Splits into four solvers. Sleep goes off, since sleeping bodies are the same under all of them.
    pub fn fork(&mut self) {
        let own = self.settings();
        self.are_own = false;
        self.base = Settings { sleep: false, iterations: None, substeps: None, ..own };
        self.has_woken = own.sleep;
        self.all = vec![Variant::against(&self.base, Settings { sleep: false, ..own })];
        while self.all.len() < Variant::MAX {
            self.all.push(self.next_rival());
        }
        self.split(0);
    }

    pub fn add(&mut self) {
        if self.all.len() < Variant::MAX {
            self.all.push(self.next_rival());
            self.split(self.all.len() - 1);
        }
    }

    /// Removes the one in focus. The rest start again from the state of the first of them.
    pub fn remove(&mut self) {
        let gone = self.focus;
        self.focus = usize::from(gone == 0).min(self.all.len() - 1);
        if self.all.len() <= 2 {
            return self.merge();
        }
        self.all.remove(gone);
        self.split(0);
    }

    /// Carries on with only the one in focus.
    pub fn merge(&mut self) {
        let mut kept = self.all.swap_remove(self.focus);
        kept.settings.sleep |= std::mem::take(&mut self.has_woken);
        self.all = vec![kept];
        self.are_own = false;
        self.split(0);
    }

    /// Asks for the iterations and substeps at which all cost the same.
    pub fn balance(&mut self, simulation: &mut Simulation) {
        self.balancing = Some(simulation.ask(Run::equal_cost));
    }

    pub fn is_balancing(&self) -> bool {
        self.balancing.is_some()
    }

    /// Every variant starts as a copy of the one in focus.
    fn split(&mut self, next_focus: usize) {
        let from = std::mem::replace(&mut self.focus, next_focus);
        self.balancing = None;
        self.unsent.push(Command::Split { from, variants: self.all.clone() });
    }

    fn next_rival(&self) -> Variant {
        let is_new = |solver: &Solver| self.all.iter().all(|variant| variant.settings.solver != *solver);
        self.labelled(Settings { solver: RIVALS.into_iter().find(is_new).unwrap_or_default(), ..self.base })
    }

    fn labelled(&self, settings: Settings) -> Variant {
        Variant::against(&self.base, settings).distinct_from(&self.all)
    }
}
