//! What the window calls each choice: a plain name, with the field's term beside it, and when to choose it.

use crate::physics::{
    Ccd, Choice, Clamping, Correction, Detection, Fracture, JointKind, LiquidDevice, ManifoldMethod, Solver, StepOrder,
};

pub trait Described: Choice {
    const LABEL: &'static str;
    const TIP: &'static str;

    /// Its name and its tooltip.
    fn words(self) -> [&'static str; 2];
}

/// Each option with its name, and a tooltip that also gives the word that files use for it.
pub fn of<T: Described>() -> Vec<(T, &'static str, String)> {
    let described = |&(token, option): &(_, T)| {
        let [name, tip] = option.words();
        (option, name, format!("{tip}\nIn scene files:  {token}"))
    };
    T::NAMED.iter().map(described).collect()
}

macro_rules! describe {
    ($type:ty, $label:literal, $tip:literal, $($option:ident: $name:literal, $own:literal,)+) => {
        impl Described for $type {
            const LABEL: &str = $label;
            const TIP: &str = $tip;

            fn words(self) -> [&'static str; 2] {
                match self {
                    $(Self::$option => [$name, $own],)+
                }
            }
        }
    };
}

describe! {
    Solver, "Method (solver)",
    "Choose how contacts and joints are turned into motion. Switch it under a tall stack to see how methods differ.",
    Auto: "Adaptive (auto)",
    "It keeps contacts rigid, and works only as hard as each group of bodies needs. Use it unless you are comparing.",
    SoftStep: "Soft contacts (soft step)",
    "It takes several small steps with slightly soft contacts. Use it for large piles, when speed matters most.",
    Impulse: "Pair by pair (impulse)",
    "It corrects one contact after another, by sequential impulses. Use it to see why tall stacks sway in games.",
    Lcp: "One big system (LCP)",
    "It solves all contacts as one linear complementarity problem, by Gauss-Seidel. Use it to try over-relaxation.",
    Spring: "Stiff springs (penalty)",
    "It makes every contact a stiff spring. Use it to see bodies sink under load, and blow up with too few substeps.",
    Verlet: "Positions first (Verlet)",
    "It moves bodies apart, and works out their velocities afterwards. Use it to trade passes for substeps.",
    Global: "All at once (global)",
    "It always solves each group of bodies whole, by Newton's method. Use it as a slow, exact reference.",
}

describe! {
    Clamping, "No pulling (clamping)",
    "Choose how contacts are kept from pulling bodies together. Switch it under a stack to see it tremble.",
    Accumulated: "Limit the total (accumulated)",
    "A later pass may take back what an earlier one overdid. Keep this for stacks that settle.",
    Increment: "Limit each push (increment)",
    "No push is ever taken back or carried over. Use it to see why early engines made stacks tremble.",
}

describe! {
    Correction, "Removing overlap (correction)",
    "Choose how bodies that overlap are parted. Spawn one body inside another to see the difference.",
    Baumgarte: "Extra speed (Baumgarte)",
    "Bodies get a little extra speed, and keep it. Use it to see deep overlaps pop apart.",
    Position: "Move apart (position)",
    "A second pass moves bodies apart without adding speed. Use it when overlaps should part gently.",
    None: "Leave it",
    "Overlap is left as it is. Use it to see bodies sink and joints drift.",
}

describe! {
    StepOrder, "Order of a step",
    "Choose when gravity acts and when bodies move within a step. Change it to see why the usual order is used.",
    Usual: "Gravity, solve, move",
    "Contacts cancel gravity before anything moves. Keep this order for bodies that rest properly.",
    GravityLast: "Solve, gravity, move",
    "Gravity acts after the contacts have answered. Use it to see bodies sink a little and creep down slopes.",
    MoveFirst: "Gravity, move, solve",
    "Bodies move before the contacts can answer. Use it to see them go into the floor.",
}

describe! {
    Detection, "Finding contacts (detection)",
    "Choose how two shapes are tested for contact. Open Statistics to compare what each way costs.",
    Dedicated: "Best for each shape (dedicated)",
    "Each pair of simple shapes has its own test, and GJK does the rest. Keep this for the most speed.",
    Gjk: "One test for all (GJK and EPA)",
    "One general test handles every pair of shapes. Use it to see the same motion cost more time.",
    Spheres: "All as balls (spheres)",
    "Each moving body collides as the sphere around it. Use it to see boxes hover and roll.",
}

describe! {
    ManifoldMethod, "Contact points (manifold)",
    "Choose how a contact gets several points. Turn on the Contact points overlay, and drop a box to see them.",
    Clip: "All at once (clipping)",
    "One face is clipped against the other, which finds every point at once. Keep this for steady boxes.",
    Cache: "One more each step (cache)",
    "Each step adds one point, which is kept until it drifts. Use it to see a box rock as they gather.",
    Perturb: "By wiggling (perturbation)",
    "The test is repeated with one shape turned a little. Use it to see four points cost four more tests.",
    Single: "Only one (single)",
    "Each contact has just one point. Use it to see a box rock and never come to rest.",
}

describe! {
    Ccd, "Fast bodies (CCD)",
    "Choose how continuous collision detection keeps fast bodies from passing through things. Shoot at a thin wall \
     to test it.",
    Toi: "Stop at first hit (TOI)",
    "Each fast body's path is searched for its time of impact. Keep this so that shots cannot pass through walls.",
    Speculative: "Look ahead (speculative)",
    "Contacts are made early with whatever is within reach. Use it to see bodies stop just short of a wall.",
    Clamp: "Speed limit (clamp)",
    "No body may move fast enough to pass through another. Use it to see the simplest cure, which slows shots.",
    Off: "No protection (off)",
    "Nothing checks the path between two steps. Use it to see fast bodies pass through thin ones.",
}

describe! {
    JointKind, "Type",
    "Choose which motions the joint allows. Another type starts with no limits, motor or spring.",
    Ball: "Ball (spherical)",
    "The body turns any way about one point. Use it for a shoulder or a chain.",
    Hinge: "Hinge (revolute)",
    "The body turns about one axis. Use it for a door or a wheel.",
    Slider: "Slider (prismatic)",
    "The body slides along one axis. Use it for a piston or a lift.",
    Fixed: "Weld (fixed)",
    "The two bodies move as one. Use it to build a rigid thing that can still break.",
    Distance: "Link (distance)",
    "It acts on the distance between two points. Give it limits for a rod or a rope, or give it a spring.",
    Universal: "Cross (universal)",
    "The body turns about two axes that are square to each other. Use it between shafts that meet at an angle.",
    Gear: "Gear",
    "It ties the motion of one hinge or slider to another's. Use it for gears, belts and racks.",
    Pulley: "Pulley",
    "A rope runs from one body over two points to the other. Use it for a hoist or a counterweight.",
}

describe! {
    Fracture, "Like",
    "Choose the pattern of its cracks, to suit what it is made of.",
    Stone: "Stone (chunks)",
    "It breaks into a few chunks. Use it for rock, brick and concrete.",
    Glass: "Glass (shards)",
    "It breaks into many shards, between cracks that run out from the blow. Use it for panes and pottery.",
    Wood: "Wood (splinters)",
    "It splits along its longest side. Use it for planks and posts.",
}

describe! {
    LiquidDevice, "Liquid runs on (device)",
    "Choose what simulates liquid. Change it if a scene with many particles runs slowly.",
    Auto: "The best there is (auto)",
    "A graphics card is used if there is one with room, and the processor otherwise. Keep this for the most speed.",
    Cpu: "The processor (CPU)",
    "The processor gives the same result on any number of threads. Use it when a run must repeat exactly.",
    Gpu: "The graphics card (GPU)",
    "A graphics adapter is used, even a software one. Use it to insist on the GPU's code.",
}
