//! Every method that a world can be switched to: that it works, and that it does what the textbooks say.

mod basics;
mod combinations;
mod contacts;
mod crowds;
mod inspection;
mod losses;
mod misalignment;
mod solvers;
mod structures;

use topple::lab::{Comparison, Measures};
use topple::physics::{BodyRef, Choice};
use topple::scene::{Scene, Stage, Variant};

const FLOOR: &str = "[[body]]\nname = 'floor'\nkind = 'static'\nposition = [0, -1, 0]\n\
    shape = { type = 'box', size = [100, 2, 100] }\n";
const CUBE: &str = r#"shape = { type = "box", size = [1, 1, 1] }"#;

/// Unit cubes on the floor, called `stack-1` and so on from the bottom.
fn stack(count: u32) -> String {
    format!("{FLOOR}[[stack]]\ncount = {count}\n{CUBE}\n")
}

/// `settings` are `key=value` words. Sleep is off unless they turn it on, since it would hide what is measured.
#[track_caller]
fn scene(bodies: &str, settings: &str) -> Scene {
    let mut scene = Scene::parse(bodies, "test.toml").unwrap_or_else(|error| panic!("{error}"));
    scene.settings.sleep = false;
    set(&mut scene, settings);
    scene
}

#[track_caller]
fn set(scene: &mut Scene, settings: &str) {
    for (key, value) in settings.split_whitespace().map(|word| word.split_once('=').unwrap()) {
        scene.set(key, value).unwrap();
    }
}

/// The stage after `steps` steps in which nothing was lost.
#[track_caller]
fn after(bodies: &str, settings: &str, steps: u32) -> Stage {
    let mut stage = scene(bodies, settings).build().unwrap();
    for _ in 0..steps {
        assert_eq!(stage.step(), [""; 0], "{settings}");
    }
    stage
}

/// The summary that `topple compare` would give.
#[track_caller]
fn measure(bodies: &str, settings: &str, steps: u64) -> Measures {
    let scene = scene(bodies, settings);
    let variant = Variant::new(settings, scene.settings);
    let mut comparison = Comparison::new(scene.into(), steps, 1);
    comparison.add(variant.into(), || ()).unwrap();
    assert_eq!(comparison.outcomes[0].lost_bodies, 0, "{settings}");
    comparison.outcomes[0].summary
}

#[track_caller]
fn body<'a>(stage: &'a Stage, name: &str) -> BodyRef<'a> {
    stage.world.bodies().find(|body| stage.name(body.id()) == Some(name)).unwrap()
}

fn top_speed(stage: &Stage) -> f32 {
    stage.world.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max)
}

/// `key=name` for each option of a choice.
fn each<T: Choice>(key: &str) -> Vec<String> {
    T::NAMED.iter().map(|(name, _)| format!("{key}={name}")).collect()
}

/// Checks every case, and reports all that fail with their figures.
#[track_caller]
fn assert_all<T: std::fmt::Debug>(
    cases: impl IntoIterator<Item = impl AsRef<str>>,
    figure: impl Fn(&str) -> T,
    is_right: impl Fn(&T) -> bool,
) {
    let results: Vec<_> = cases.into_iter().map(|case| (figure(case.as_ref()), case.as_ref().to_owned())).collect();
    let wrong: Vec<_> = results.iter().filter(|(figure, _)| !is_right(figure)).collect();
    assert!(!results.is_empty() && wrong.is_empty(), "{} of {}: {wrong:?}", wrong.len(), results.len());
}
