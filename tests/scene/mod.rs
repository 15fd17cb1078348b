//! Scene files: reading, refusing, generating, saving and running them.

mod assemblies;
mod builtins;
mod clockwork;
mod encodings;
mod errors;
mod format;
mod fuzz;
mod generators;
mod gltf;
mod import;
mod instruments;
mod joints;
mod lessons;
mod links;
mod machines;
mod materials;
mod matter;
mod models;
mod paint;
mod parts;
mod reach;
mod resuming;
mod revising;
mod rigidity;
mod saving;
mod schema;
mod shapes;
mod showpieces;
mod size;
mod smashing;
mod stage;
mod survey;

use topple::physics::{BodyRef, JointKind};
use topple::scene::{Scene, SceneError, Stage};

/// Every key of version 1. It must open, and mean the same, in every later release.
const SAMPLE: &str = include_str!("version-1.toml");
const MATTER_SAMPLE: &str = include_str!("version-1-matter.toml");

const BALL: &str = "shape = { type = \"sphere\", radius = 0.5 }";
const CUBE: &str = "shape = { type = \"box\", size = [1, 1, 1] }";
const FLOOR: &str =
    "[[body]]\nkind = 'static'\nshape = { type = 'box', size = [400, 2, 400] }\nposition = [0, -1, 0]\n";

#[track_caller]
fn parse(text: &str) -> Scene {
    Scene::parse(text, "test.toml").unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn refusal(text: &str) -> SceneError {
    Scene::parse(text, "test.toml").expect_err(text)
}

/// The last line of `text` is at fault.
#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = refusal(text);
    assert!(error.cause().contains(cause), "{error}");
    assert_eq!(error.line_and_column().map(|(line, _)| line), Some(text.lines().count()), "{error}");
}

/// Takes steps in which nothing is lost or broken.
#[track_caller]
fn run(stage: &mut Stage, steps: u32) {
    for _ in 0..steps {
        assert_eq!(stage.step(), [""; 0], "{}", stage.title);
    }
}

/// The bodies whose names start with `stem`, of which there is at least one.
#[track_caller]
fn named<'a>(stage: &'a Stage, stem: &str) -> Vec<BodyRef<'a>> {
    let mut bodies = stage.bodies();
    bodies.retain(|body| stage.name(body.id()).unwrap().starts_with(stem));
    assert!(!bodies.is_empty(), "no {stem}");
    bodies
}

/// How far apart the two ends are of the worst joint that should hold them together.
fn widest_gap(stage: &Stage) -> f64 {
    let pinned = stage.world.joints().filter(|joint| matches!(joint.to_def().kind, JointKind::Ball | JointKind::Hinge));
    pinned.map(|joint| joint.frames()[0].position.distance(joint.frames()[1].position)).fold(0.0, f64::max)
}

fn names(scene: &Scene) -> Vec<&str> {
    scene.bodies.iter().map(|body| body.name.as_str()).collect()
}
