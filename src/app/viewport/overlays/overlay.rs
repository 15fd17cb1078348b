//! The overlays: marks drawn over the bodies that show what the engine sees.

use crate::lab::{DebugRequest, Heat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Points,
    Normals,
    Depths,
    NormalImpulses,
    Friction,
    Forces,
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

use Overlay::*;

/// These colour the bodies, so only one can be on.
const PAINTS: [Overlay; 4] = [Islands, Treatments, Jitter, Load];

impl Overlay {
    pub fn tip(self) -> &'static str {
        let mut entries = GROUPS.iter().flat_map(|group| group.entries);
        entries.find(|(overlay, ..)| *overlay == self).map_or("", |(.., tip)| tip)
    }
}

/// An overlay, its label and its tooltip.
type Entry = (Overlay, &'static str, &'static str);

pub struct Group {
    pub title: &'static str,
    pub tip: &'static str,
    pub entries: &'static [Entry],
}

pub const GROUPS: [Group; 3] = [
    Group { title: "Where bodies touch", tip: "Mark the contacts, to see what holds a pile up.", entries: CONTACTS },
    Group {
        title: "How hits are found",
        tip: "Draw the search for collisions, to see how it works.",
        entries: COLLISION,
    },
    Group {
        title: "Bodies and joints",
        tip: "Mark or colour each body, to see its motion and its load.",
        entries: BODIES,
    },
];
const CONTACTS: &[Entry] = &[
    (Points, "Contact points", "Mark each point where two bodies touch, to see what a body rests on."),
    (Normals, "Push directions (normals)", "Draw the direction in which each contact pushes, to explain a bounce."),
    (Depths, "Overlap (penetration)", "Draw a disc that grows with each overlap, to find contacts that give way."),
    (
        WarmStarts,
        "Kept or new (warm start)",
        "Show which points reuse their last push. Look for flicker if a pile trembles.",
    ),
    (
        NormalImpulses,
        "Push strengths (impulses)",
        "Draw how hard each point pushes, to see weight add up down a stack.",
    ),
    (Friction, "Friction", "Draw the sideways push at each contact, to see what holds a crate on a slope."),
    (Forces, "Load paths (force chains)", "Link bodies that touch, coloured by force, to see how a load gets down."),
    (
        Colours,
        "Batches (graph colours)",
        "Colour the contacts that are solved together, to see how threads share work.",
    ),
];
const COLLISION: &[Entry] = &[
    (
        Boxes,
        "Bounding boxes (AABB)",
        "Draw the upright box around each moving body, which is the first test for a hit.",
    ),
    (Spheres, "Bounding spheres", "Draw the sphere around each moving body, to see how far it could reach."),
    (Tree, "Search tree (BVH)", "Draw the nested boxes that find nearby pairs. Scatter a pile to see them regroup."),
    (Sweeps, "Fast paths (CCD sweeps)", "Draw the path that was checked for each fast body. Pause and step to see it."),
];
const BODIES: &[Entry] = &[
    (Axes, "Centres and axes", "Mark each body's centre of mass and its own axes, to see why it tips."),
    (Velocities, "Velocities", "Draw where each body will be in a quarter of a second, and the axis of its spin."),
    (Trails, "Trails", "Draw the last 120 steps of each moving body's path, to follow a flight."),
    (Islands, "Groups (islands)", "Give one colour to bodies that touch or are joined, to see which sleep together."),
    (Treatments, "Solver effort (treatments)", "Colour each group by how hard it is solved, to find what costs time."),
    (
        JointFrames,
        "Joint axes (frames)",
        "Draw both ends of each joint. A gap between them shows that it is giving way.",
    ),
    (SeeThrough, "See through", "Draw moving bodies as glass, when they hide the other marks."),
    (Jitter, "Colour by trembling (jitter)", "Colour each body by how much it trembles, to find what will not settle."),
    (Load, "Colour by load", "Colour each body by the force that squeezes it, to see what carries the weight."),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlays {
    set: u32,
    pub liquid: LiquidView,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LiquidView {
    /// As one smooth, clear body
    #[default]
    Surface,
    /// As particles, coloured by their speed
    Speed,
    /// As particles, coloured by their pressure
    Pressure,
}

impl Overlays {
    pub fn has(self, overlay: Overlay) -> bool {
        self.set >> overlay as u32 & 1 == 1
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        let rivals = PAINTS.into_iter().filter(|other| PAINTS.contains(&overlay) && *other != overlay);
        self.set = rivals.fold(self.set, |set, rival| set & !(1 << rival as u32)) ^ (1 << overlay as u32);
    }

    pub fn count(self) -> u32 {
        self.set.count_ones()
    }

    pub fn has_any(self, overlays: &[Overlay]) -> bool {
        overlays.iter().any(|overlay| self.has(*overlay))
    }

    /// Whether any mark is drawn at each contact. Force chains are drawn apart, and for all of them.
    pub fn marks_contacts(self) -> bool {
        CONTACTS.iter().any(|&(overlay, ..)| overlay != Forces && self.has(overlay))
    }

    /// What the simulation must gather for these.
    pub fn request(self) -> DebugRequest {
        DebugRequest {
            contacts: CONTACTS.iter().any(|(overlay, ..)| self.has(*overlay)),
            bodies: self.has_any(&[Boxes, Spheres, Axes, Velocities, Forces]),
            tree: self.has(Tree),
            islands: self.has(Islands),
            treatments: self.has(Treatments),
            sweeps: self.has(Sweeps),
            trails: self.has(Trails),
            heat: self.has(Jitter).then_some(Heat::Jitter).or(self.has(Load).then_some(Heat::Load)),
            ..DebugRequest::default()
        }
    }
}
