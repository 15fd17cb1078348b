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
        let mut entries = GROUPS.iter().flat_map(|(_, entries)| *entries);
        entries.find(|(overlay, ..)| *overlay == self).map_or("", |(.., tip)| tip)
    }
}

/// An overlay, its label and its tooltip.
type Entry = (Overlay, &'static str, &'static str);

pub const GROUPS: [(&str, &[Entry]); 3] = [("Contacts", CONTACTS), ("Collision", COLLISION), ("Bodies", BODIES)];
const CONTACTS: &[Entry] = &[
    (Points, "Points", "Each contact point on both bodies: watch a resting box keep four."),
    (Normals, "Normals", "The direction of each contact's push: watch it jump as an edge rolls over."),
    (Depths, "Depths", "A disc that grows with the overlap: watch it swell under a heavy load."),
    (WarmStarts, "Warm or new", "Whether a point kept its last impulse: new ones that flicker mean jitter."),
    (NormalImpulses, "Impulses", "How hard each point pushes: watch the arrows lengthen down a stack."),
    (Friction, "Friction", "The sideways impulse, on the same scale: watch it hold a crate on a slope."),
    (Forces, "Force chains", "Joins bodies that touch, coloured by the force: watch the load find its way down."),
    (Colours, "Graph colours", "Constraints of one colour share no moving body, and are solved together."),
];
const COLLISION: &[Entry] = &[
    (Boxes, "Bounding boxes", "The upright box around each moving body: watch it grow as the body turns."),
    (Spheres, "Bounding spheres", "The sphere around each moving body, about its centre of mass."),
    (Tree, "BVH", "The tree of boxes that finds nearby pairs: watch it regroup as bodies scatter."),
    (Sweeps, "CCD sweeps", "The path checked for each fast body in the last step: pause and step to see it."),
];
const BODIES: &[Entry] = &[
    (Axes, "Centres and axes", "Each body's centre of mass, with its own X, Y and Z."),
    (Velocities, "Velocities", "Where each body would be in a quarter of a second, and the axis of its spin."),
    (Trails, "Trails", "The last 120 steps of each moving body's path."),
    (Islands, "Islands", "Bodies that touch or are joined share a colour, and sleep as one."),
    (Treatments, "Treatments", "How hard each island is solved: watch a mechanism or an impact be solved whole."),
    (JointFrames, "Joint frames", "Both frames of each joint: a gap between them is its error."),
    (SeeThrough, "See through", "Draws moving bodies as glass, to show where the marks lie."),
    (Jitter, "Heat: jitter", "Colours each body by its jitter: a tremor of a millimetre a second is yellow."),
    (Load, "Heat: load", "Colours each body by the force that squeezes it: watch it flow down an arch."),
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
