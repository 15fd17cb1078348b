//! What each of a world's choices is, and what to watch for.

use crate::physics::{
    Ccd, Choice, Clamping, Correction, Detection, Fracture, JointKind, LiquidDevice, ManifoldMethod, Solver, StepOrder,
};

pub trait Described: Choice {
    const TIP: &'static str;
    const TIPS: &'static [(&'static str, &'static str)];
}

pub fn of<T: Described>() -> Vec<(T, &'static str, &'static str)> {
    let tip = |name| T::TIPS.iter().find(|(known, _)| *known == name).map_or(T::TIP, |(_, tip)| tip);
    T::NAMED.iter().map(|&(name, option)| (option, name, tip(name))).collect()
}

impl Described for Solver {
    const TIP: &str = "How contacts and joints become motion: switch it under a tall stack and watch the top.";
    const TIPS: &[(&str, &str)] = &[
        ("auto", "Rigid and second order, and solved only as hard as each island needs: watch the Treatments overlay."),
        ("soft-step", "Substeps of soft contacts, on SIMD lanes and threads: watch tall stacks stay steady."),
        ("impulse", "Classic sequential impulses: watch tall stacks sway as the iterations fall."),
        ("lcp", "One big system, solved by Gauss-Seidel: watch it match impulse until you change the relaxation."),
        ("spring", "Every contact is a stiff spring: watch bodies sink under load, and blow up with few substeps."),
        ("verlet", "Moves bodies apart and derives their velocities: watch it trade iterations for substeps."),
        (
            "global",
            "Auto's step, with every island solved whole by Newton's method: watch it cost more for the same motion.",
        ),
    ];
}

impl Described for Clamping {
    const TIP: &str = "What is kept from pulling, the sum of the impulses or each one: watch a stack jitter.";
    const TIPS: &[(&str, &str)] = &[
        ("accumulated", "Clamps the sum, so a later pass can take back too much: watch stacks settle."),
        ("increment", "Clamps each impulse, so none is taken back or carried over: watch stacks jitter."),
    ];
}

impl Described for Correction {
    const TIP: &str = "How overlap is removed: spawn one body inside another and watch them part.";
    const TIPS: &[(&str, &str)] = &[
        ("baumgarte", "Asks for a little extra speed, which bodies keep: watch deep overlaps pop apart."),
        ("position", "Moves bodies apart in a second pass: watch them part with no added speed."),
        ("none", "Leaves overlap alone: watch bodies sink and joints drift."),
    ];
}

impl Described for StepOrder {
    const TIP: &str = "Where gravity and moving come in a step: watch resting bodies sink in the wrong orders.";
    const TIPS: &[(&str, &str)] = &[
        ("usual", "Gravity, solve, move: watch contacts cancel gravity before anything moves."),
        ("gravity-last", "Solve, gravity, move: watch bodies sink by a step of gravity, and creep down slopes."),
        ("move-first", "Gravity, move, solve: watch bodies move into the floor before it can answer."),
    ];
}

impl Described for Detection {
    const TIP: &str = "How two shapes are tested for contact: watch the narrow phase's time.";
    const TIPS: &[(&str, &str)] = &[
        ("dedicated", "A routine for each pair of simple shapes, and GJK for the rest: watch it take the least time."),
        ("gjk", "GJK and EPA for every pair: watch the same motion cost more."),
        ("spheres", "Each moving body is its bounding sphere: watch boxes hover and roll."),
    ];
}

impl Described for ManifoldMethod {
    const TIP: &str = "How a contact gets several points: turn on the Points overlay and watch a box land.";
    const TIPS: &[(&str, &str)] = &[
        ("clip", "Clips one face against the other: watch all four points appear at once."),
        ("cache", "Adds one point a step and keeps it until it drifts: watch a box rock as they gather."),
        ("perturb", "Asks again with one shape turned a little: watch four points cost four more queries."),
        ("single", "One point only: watch a box rock and never rest."),
    ];
}

impl Described for Ccd {
    const TIP: &str = "Continuous collision detection: shoot at a thin wall and watch for what gets through.";
    const TIPS: &[(&str, &str)] = &[
        ("toi", "Sweeps each fast body to find when it strikes: watch the CCD sweeps overlay."),
        ("speculative", "Makes contacts with whatever is in reach: watch for points across a gap."),
        ("clamp", "A speed limit: watch shots slow down."),
        ("off", "Nothing: watch fast bodies pass through thin ones."),
    ];
}

impl Described for JointKind {
    const TIP: &str = "What it leaves free. Another type starts with no limits, motor or spring.";
    const TIPS: &[(&str, &str)] = &[
        ("ball", "Any turn about the anchor"),
        ("hinge", "A turn about the axis"),
        ("slider", "Travel along the axis"),
        ("fixed", "Nothing: the two move as one"),
        ("distance", "Everything. Limits make it a rod or a rope, and a spring a spring."),
        ("universal", "A turn about the axis, and one square to it, as between two shafts"),
        ("gear", "One motion of two hinges or sliders, at a ratio"),
        ("pulley", "Everything, until its rope is taut"),
    ];
}

impl Described for Fracture {
    const TIP: &str = "The pattern of its cracks";
    const TIPS: &[(&str, &str)] = &[
        ("stone", "Into chunks"),
        ("glass", "Into many shards, between cracks that run out from the blow and round it"),
        ("wood", "Into a few splinters, along its longest side"),
    ];
}

impl Described for LiquidDevice {
    const TIP: &str = "What simulates liquid: watch the step's time with many particles.";
    const TIPS: &[(&str, &str)] = &[
        ("auto", "A hardware GPU if there is one with room for it, or else the CPU"),
        ("cpu", "The CPU, which gives the same result on any number of threads"),
        ("gpu", "A graphics adapter, even a software one"),
    ];
}
