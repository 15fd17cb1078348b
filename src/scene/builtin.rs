//! The scenes that ship inside the binary.

use super::{Scene, SceneError};

/// A scene from the `scenes` folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Builtin {
    /// What the command line calls it.
    pub name: &'static str,
    /// What the gallery calls it.
    pub title: &'static str,
    /// What it shows.
    pub description: &'static str,
    /// The gallery's heading for it, such as "Machines".
    pub category: &'static str,
    /// The gallery takes its picture after this many steps.
    pub(crate) preview_steps: u32,
    /// Whether it opens split, with an explanation.
    pub is_lesson: bool,
    /// Its scene file.
    pub text: &'static str,
}

macro_rules! builtin {
    ($name:literal, $category:expr, $preview_steps:literal) => {
        Builtin::new($name, $category, $preview_steps, include_str!(concat!("../../scenes/", $name, ".toml")))
    };
    (classroom $name:literal, $preview_steps:literal) => {
        Builtin::new($name, CLASSROOM, $preview_steps, include_str!(concat!("../../scenes/classroom/", $name, ".toml")))
    };
    // A lesson's variants start alike, so its picture waits until they differ.
    (lesson $name:literal) => {
        Builtin {
            is_lesson: true,
            ..Builtin::new($name, "Lessons", 150, include_str!(concat!("../../scenes/lessons/", $name, ".toml")))
        }
    };
}

const STACKS: &str = "Stacks";
const MACHINES: &str = "Machines";
const MOTION: &str = "Motion";
const CLOTH: &str = "Cloth";
const SOFT: &str = "Soft bodies";
const PARTICLES: &str = "Particles";
const LIQUID: &str = "Liquid";
/// The category of the scenes that hold a measurement against a formula.
pub const CLASSROOM: &str = "Classroom";

/// The name of the scene that the sandbox opens when given none.
pub const OPENING: &str = ALL[0].name;

/// Every built-in scene, in the gallery's order.
pub const ALL: &[Builtin] = &[
    builtin!("playground", STACKS, 0),
    builtin!("tower", STACKS, 0),
    builtin!("pyramid", STACKS, 0),
    builtin!("plank-tower", STACKS, 0),
    builtin!("dome", STACKS, 0),
    builtin!("hall", STACKS, 0),
    builtin!("dominoes", STACKS, 0),
    builtin!("demolition", STACKS, 75),
    builtin!("dam-break", LIQUID, 34),
    builtin!("flag", CLOTH, 90),
    builtin!("jellies", SOFT, 70),
    builtin!("hourglass", PARTICLES, 120),
    builtin!("car", MACHINES, 0),
    builtin!("ragdolls", MACHINES, 80),
    builtin!("bridge", MACHINES, 0),
    builtin!("wrecking-ball", MACHINES, 40),
    builtin!("cradle", MACHINES, 40),
    builtin!("gearbox", MACHINES, 20),
    builtin!("crane", MACHINES, 0),
    builtin!("sorter", MACHINES, 260),
    builtin!("trebuchet", MACHINES, 148),
    builtin!("chain-reaction", MACHINES, 130),
    builtin!("glass-shop", MACHINES, 215),
    builtin!("clock", MACHINES, 0),
    builtin!("walker", MACHINES, 60),
    builtin!("curtain", CLOTH, 36),
    builtin!("tablecloth", CLOTH, 30),
    builtin!("trampoline", CLOTH, 45),
    builtin!("tyre", SOFT, 125),
    builtin!("bears", SOFT, 10),
    builtin!("balloons", SOFT, 50),
    builtin!("fountain", PARTICLES, 75),
    builtin!("floaters", LIQUID, 90),
    builtin!("water-wheel", LIQUID, 120),
    builtin!("tipping-bucket", LIQUID, 320),
    builtin!("laden-boat", LIQUID, 180),
    builtin!("sandbank", LIQUID, 55),
    builtin!("honey", LIQUID, 200),
    builtin!("wave-pool", LIQUID, 110),
    builtin!("anvil", STACKS, 40),
    builtin!("skyscraper", STACKS, 0),
    builtin!("arch", STACKS, 0),
    builtin!("card-house", STACKS, 0),
    builtin!("marble-run", MACHINES, 0),
    builtin!("tumbler", MACHINES, 0),
    builtin!("materials", MOTION, 0),
    builtin!("bullets", MOTION, 0),
    builtin!("bounce", MOTION, 95),
    builtin!("friction", MOTION, 130),
    builtin!("rolling", MOTION, 240),
    builtin!("sweeper", MACHINES, 0),
    builtin!("spin", MOTION, 0),
    builtin!("pile", STACKS, 45),
    builtin!("avalanche", MOTION, 0),
    builtin!(classroom "projectile", 290),
    builtin!(classroom "pendulum", 0),
    builtin!(classroom "spring", 0),
    builtin!(classroom "resonance", 0),
    builtin!(classroom "incline", 0),
    builtin!(classroom "collision", 0),
    builtin!(classroom "rolling-race", 200),
    builtin!(classroom "atwood", 40),
    builtin!(classroom "buoyancy", 120),
    builtin!(classroom "orbit", 700),
    builtin!(classroom "gyroscope", 0),
    builtin!(classroom "double-pendulum", 600),
    builtin!(lesson "four-solvers"),
    builtin!(lesson "why-stacks-jitter"),
    builtin!(lesson "warm-starting"),
    builtin!(lesson "clamping"),
    builtin!(lesson "impulses-and-lcp"),
    builtin!(lesson "over-relaxation"),
    builtin!(lesson "springs"),
    builtin!(lesson "positions-and-velocities"),
    builtin!(lesson "step-order"),
    builtin!(lesson "contact-points"),
    builtin!(lesson "gjk"),
    builtin!(lesson "tunnelling"),
    builtin!(lesson "mass-ratios"),
    builtin!(lesson "rigid-and-soft"),
    builtin!(lesson "sleep"),
];

/// The built-in scene of that name, in any letter case.
pub fn find(name: &str) -> Option<&'static Builtin> {
    ALL.iter().find(|scene| scene.name.eq_ignore_ascii_case(name))
}

impl Builtin {
    /// The title and description are the file's first two strings, so a gallery need not load every scene.
    const fn new(name: &'static str, category: &'static str, preview_steps: u32, text: &'static str) -> Self {
        let (title, rest) = split_at_quote(split_at_quote(text).1);
        let (description, _) = split_at_quote(split_at_quote(rest).1);
        Self { name, title, description, category, preview_steps, is_lesson: false, text }
    }

    /// Loads it.
    pub fn scene(&self) -> Result<Scene, SceneError> {
        Scene::parse(self.text, self.name)
    }
}

/// What comes before the first double quote, and what comes after.
const fn split_at_quote(text: &str) -> (&str, &str) {
    let mut index = 0;
    while text.as_bytes()[index] != b'"' {
        index += 1;
    }
    (text.split_at(index).0, text.split_at(index + 1).1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::Solver;
    use crate::physics::math::at_every_simd_level;

    /// Every pose, velocity and point, after some steps.
    fn state_after(scene: &Scene, steps: u32) -> Vec<f64> {
        let mut stage = scene.build().unwrap();
        stage.world.set_threads(1);
        (0..steps).for_each(|_| drop(stage.step()));
        let mut state = Vec::new();
        for body in stage.world.bodies() {
            state.extend(body.pose().position.to_array());
            state.extend(body.pose().rotation.to_array().map(f64::from));
            state.extend([body.velocity(), body.angular_velocity()].iter().flat_map(|it| it.as_dvec3().to_array()));
        }
        let points = stage.world.all_matter().flat_map(|matter| matter.points());
        state.extend(points.flat_map(|point| point.position.to_array()));
        state
    }

    #[test]
    fn scenes_give_the_same_bits_at_every_simd_width() {
        for (name, solver, steps) in [
            ("playground", Solver::SoftStep, 60),
            ("ragdolls", Solver::Auto, 60),
            ("bridge", Solver::Auto, 30),
            ("car", Solver::Auto, 30),
            ("bounce", Solver::Auto, 90),
            ("glass-shop", Solver::Auto, 60),
            ("tablecloth", Solver::Auto, 10),
            ("jellies", Solver::Auto, 10),
            ("hourglass", Solver::Auto, 10),
            ("floaters", Solver::Auto, 5),
        ] {
            let mut scene = find(name).unwrap().scene().unwrap();
            scene.settings.solver = solver;
            let ends = at_every_simd_level(|| state_after(&scene, steps));
            assert!(ends[0].1 != state_after(&scene, 0), "nothing in {name} moved");
            ends.iter().for_each(|(level, end)| assert!(*end == ends[0].1, "{name} differs under {level:?}"));
        }
    }
}
