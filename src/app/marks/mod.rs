//! The overlays: marks drawn over the bodies that show what the engine sees.

mod bodies;
mod contacts;
pub(super) mod editing;
pub(super) mod fields;
pub(super) mod hand;
pub(super) mod heat;
mod pen;

use glam::Vec2;

pub(super) use self::bodies::treatment_ink;
use self::pen::Pen;
pub(super) use self::pen::{Ink, category};
use crate::lab::{Heat, Probe, Snapshot};
use crate::render::{Camera, Line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Points,
    Normals,
    Depths,
    NormalImpulses,
    Friction,
    WarmStarts,
    Colours,
    Boxes,
    Spheres,
    Tree,
    Sweeps,
    Axes,
    Velocities,
    Trails,
    Islands,
    JointFrames,
    SeeThrough,
    Treatments,
    Jitter,
    Load,
}

impl Mark {
    /// These colour the bodies, so only one can be on.
    const PAINTS: [Self; 4] = [Self::Islands, Self::Treatments, Self::Jitter, Self::Load];

    pub fn tip(self) -> &'static str {
        GROUPS.iter().flat_map(|(_, entries)| *entries).find(|(mark, ..)| *mark == self).map_or("", |(.., tip)| tip)
    }
}

/// A mark, its label and its tooltip.
pub(super) type Entry = (Mark, &'static str, &'static str);

pub(super) const GROUPS: [(&str, &[Entry]); 3] = [
    (
        "Contacts",
        &[
            (Mark::Points, "Points", "Each contact point on both bodies: watch a resting box keep four."),
            (Mark::Normals, "Normals", "The direction of each contact's push: watch it jump as an edge rolls over."),
            (Mark::Depths, "Depths", "A disc that grows with the overlap: watch it swell under a heavy load."),
            (
                Mark::WarmStarts,
                "Warm or new",
                "Whether a point kept its last impulse: new ones that flicker mean jitter.",
            ),
            (Mark::NormalImpulses, "Impulses", "How hard each point pushes: watch the arrows lengthen down a stack."),
            (Mark::Friction, "Friction", "The sideways impulse, on the same scale: watch it hold a crate on a slope."),
            (
                Mark::Colours,
                "Graph colours",
                "Constraints of one colour share no moving body, and are solved together.",
            ),
        ],
    ),
    (
        "Collision",
        &[
            (
                Mark::Boxes,
                "Bounding boxes",
                "The upright box around each moving body: watch it grow as the body turns.",
            ),
            (Mark::Spheres, "Bounding spheres", "The sphere around each moving body, about its centre of mass."),
            (Mark::Tree, "BVH", "The tree of boxes that finds nearby pairs: watch it regroup as bodies scatter."),
            (
                Mark::Sweeps,
                "CCD sweeps",
                "The path checked for each fast body in the last step: pause and step to see it.",
            ),
        ],
    ),
    (
        "Bodies",
        &[
            (Mark::Axes, "Centres and axes", "Each body's centre of mass, with its own X, Y and Z."),
            (
                Mark::Velocities,
                "Velocities",
                "Where each body would be in a quarter of a second, and the axis of its spin.",
            ),
            (Mark::Trails, "Trails", "The last 120 steps of each moving body's path."),
            (Mark::Islands, "Islands", "Bodies that touch or are joined share a colour, and sleep as one."),
            (
                Mark::Treatments,
                "Treatments",
                "How auto solves each island: watch a tall or loaded one be solved whole.",
            ),
            (Mark::JointFrames, "Joint frames", "Both frames of each joint: a gap between them is its error."),
            (Mark::SeeThrough, "See through", "Draws moving bodies as glass, to show where the marks lie."),
            (
                Mark::Jitter,
                "Heat: jitter",
                "Colours each body by its jitter: a tremor of a millimetre a second is yellow.",
            ),
            (Mark::Load, "Heat: load", "Colours each body by the force that squeezes it: watch it flow down an arch."),
        ],
    ),
];

/// A set of marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Marks {
    set: u32,
    pub liquid: LiquidView,
}

/// How liquid is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum LiquidView {
    /// As one smooth, clear body
    #[default]
    Surface,
    /// As particles, coloured by their speed
    Speed,
    /// As particles, coloured by their pressure
    Pressure,
}

/// The lines of one view's marks, and what they left out.
#[derive(Default)]
pub(super) struct Drawing {
    pub lines: Vec<Line>,
    /// Whether there were too many to draw, so that only the nearest were.
    pub is_cut: bool,
}

impl Marks {
    pub fn has(self, mark: Mark) -> bool {
        self.set >> mark as u32 & 1 == 1
    }

    pub fn toggle(&mut self, mark: Mark) {
        let rivals = Mark::PAINTS.into_iter().filter(|other| Mark::PAINTS.contains(&mark) && *other != mark);
        self.set = rivals.fold(self.set, |set, rival| set & !(1 << rival as u32)) ^ (1 << mark as u32);
    }

    pub fn count(self) -> u32 {
        self.set.count_ones()
    }

    fn has_any(self, marks: &[Mark]) -> bool {
        marks.iter().any(|mark| self.has(*mark))
    }

    /// What the simulation must gather for these.
    pub fn probe(self) -> Probe {
        Probe {
            contacts: GROUPS[0].1.iter().any(|(mark, ..)| self.has(*mark)),
            bodies: self.has_any(&[Mark::Boxes, Mark::Spheres, Mark::Axes, Mark::Velocities]),
            tree: self.has(Mark::Tree),
            islands: self.has(Mark::Islands),
            treatments: self.has(Mark::Treatments),
            sweeps: self.has(Mark::Sweeps),
            trails: self.has(Mark::Trails),
            heat: self.has(Mark::Jitter).then_some(Heat::Jitter).or(self.has(Mark::Load).then_some(Heat::Load)),
            ..Probe::default()
        }
    }

    /// `size` is the view's, in points, and so are the lines' widths.
    pub fn draw(self, snapshot: &Snapshot, progress: f32, camera: Camera, size: Vec2) -> Drawing {
        let mut pen = Pen::new(snapshot, progress, camera, size);
        bodies::draw(&mut pen, self);
        contacts::draw(&mut pen, self);
        pen.finish()
    }

    /// What the colours in use mean.
    pub fn legend(self) -> Vec<(&'static [Ink], &'static str)> {
        let keys = contacts::LEGEND.iter().chain(bodies::LEGEND);
        keys.filter(|(mark, ..)| self.has(*mark)).map(|(_, inks, meaning)| (*inks, *meaning)).collect()
    }
}
