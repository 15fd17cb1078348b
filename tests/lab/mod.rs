//! The lab without its window: variants, measures, rewind, replays, comparisons and lessons.

mod classroom;
mod comparisons;
mod history;
mod lessons;
mod matter;
mod measures;
mod memory;
mod probes;
mod replays;
mod triggers;
mod variants;

use topple::lab::{Command, Lane, Run};
use topple::physics::{BodyDef, BodyRef, DVec3, Settings, Shape, Vec3};
use topple::scene::{Scene, SceneBody, Stage, Tag, Variant};

const FLOOR: &str = r#"
[[body]]
name = "floor"
kind = "static"
shape = { type = "box", size = [100, 2, 100] }
position = [0, -1, 0]
"#;
const CUBE: &str = r#"shape = { type = "box", size = [1, 1, 1] }"#;

#[track_caller]
fn parse(text: &str) -> Scene {
    Scene::parse(text, "test.toml").unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn open(text: &str) -> Run {
    Run::new(&parse(text), 1).unwrap()
}

/// Three cubes on the floor, called `stack-1` and so on from the bottom.
fn tower() -> String {
    format!("{FLOOR}[[stack]]\ncount = 3\n{CUBE}\n")
}

/// The defaults, with these `key=value` words.
#[track_caller]
fn settings(words: &str) -> Settings {
    let mut scene = Scene::default();
    words
        .split_whitespace()
        .map(|word| word.split_once('=').unwrap())
        .for_each(|(key, value)| scene.set(key, value).unwrap());
    scene.settings
}

/// Forks the first variant. Each is labelled by its words.
fn split(variants: &[&str]) -> Command {
    Command::Split { from: 0, variants: variants.iter().map(|words| Variant::new(*words, settings(words))).collect() }
}

/// A heavy ball on its way to the top of the tower.
fn throw() -> Command {
    let mut def = BodyDef::new(Shape::Sphere { radius: 0.6 }).at(-4.0, 2.7, 0.1);
    def.velocity = Vec3::X * 15.0;
    Command::Spawn(vec![SceneBody::new("ball", def)].into())
}

/// Takes steps, and returns their notices.
fn play(run: &mut Run, steps: u64) -> Vec<String> {
    (0..steps).flat_map(|_| run.step()).collect()
}

#[track_caller]
fn body<'a>(stage: &'a Stage, name: &str) -> BodyRef<'a> {
    stage.world.bodies().find(|body| stage.name(body.id()) == Some(name)).unwrap()
}

#[track_caller]
fn tag(stage: &Stage, name: &str) -> Tag {
    stage.tag(body(stage, name).id()).unwrap()
}

/// Every body, joint and setting of each variant. A replay names the device that `auto` chose, which here is the CPU.
fn state(lanes: &[Lane]) -> Vec<Scene> {
    let mut scenes: Vec<_> = lanes.iter().map(|lane| lane.stage().to_scene()).collect();
    for scene in scenes.iter_mut().filter(|scene| scene.settings.liquid_device == topple::physics::LiquidDevice::Cpu) {
        scene.settings.liquid_device = topple::physics::LiquidDevice::Auto;
    }
    scenes
}

/// Gives the tower a command every 20 steps, and returns the state at each of steps 0 to 200, after its commands.
fn eventful(run: &mut Run) -> Vec<Vec<Scene>> {
    let (top, bottom) = (tag(run.stage(), "stack-3"), tag(run.stage(), "stack-1"));
    let mut script = [
        Command::Configure { variant: 0, settings: settings("sleep=false") },
        split(&["solver=soft-step", "solver=impulse manifold=cache", "solver=verlet rate=120"]),
        throw(),
        Command::Grab { body: top, point: Vec3::splat(0.4) },
        Command::MoveHand(DVec3::new(2.0, 3.1, 0.0)),
        Command::Release(Some(Vec3::new(-1.1, 0.3, 0.0))),
        Command::Configure { variant: 1, settings: settings("solver=lcp iterations=7") },
        Command::Remove(bottom),
        Command::Label { variant: 2, label: "positions".to_owned() },
    ]
    .into_iter();
    let mut states = Vec::new();
    for step in 0..=200 {
        play(run, u64::from(step > 0));
        (step % 20 == 0).then(|| script.next()).flatten().into_iter().for_each(|command| run.apply(command).unwrap());
        states.push(state(run.lanes()));
    }
    states
}
