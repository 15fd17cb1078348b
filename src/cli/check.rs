//! `topple check`: loads a scene, or plays a replay, and says what is wrong.

use super::console::{self, counted};
use super::stepping::{bare_run, cores};
use super::{Failure, Overrides, SceneArg};
use crate::physics::collision::check_crowding;
use crate::physics::{BodyKind, Choice};
use crate::scene::{SceneField, SceneMatter};

pub(super) fn run(source: &SceneArg, overrides: &Overrides) -> Result<(), Failure> {
    let replay = overrides.open(&source.path)?;
    let scene = &replay.scene;
    let mut summary = counted(scene.bodies.len() as u64, "body", "bodies");
    for (name, kind) in BodyKind::NAMED {
        let count = scene.bodies.iter().filter(|body| body.def.kind == *kind).count();
        if count > 0 {
            summary += &format!(", {count} {name}");
        }
    }
    if !scene.joints.is_empty() {
        summary += &format!("; {}", counted(scene.joints.len() as u64, "joint", "joints"));
    }
    let mut kinds: Vec<_> =
        scene.matter.iter().map(SceneMatter::kind).chain(scene.fields.iter().map(SceneField::kind)).collect();
    kinds.sort_unstable();
    for same in kinds.chunk_by(PartialEq::eq) {
        summary += &format!("; {} [[{}]]", same.len(), same[0]);
    }
    // Only building it tells whether the device can hold its liquid. Bodies alone need no building.
    let built = match scene.matter.is_empty() {
        true => check_crowding(scene.bodies.iter().map(|body| (&*body.name, &body.def))),
        false => scene.build().map(drop),
    };
    built.map_err(|error| Failure::unbuildable(&source.path, &error))?;
    if !scene.variants.is_empty() {
        summary += &format!("; {}", counted(scene.variants.len() as u64, "variant", "variants"));
    }
    if replay.steps() > 0 {
        let mut run = bare_run(&replay, &source.path, cores())?;
        let departed = |step| format!("{}: playback departs from the recording at step {step}", source.path.display());
        let progress = console::progress_bar(replay.steps());
        for _ in progress.wrap_iter(0..replay.steps()) {
            run.step();
            run.departure().map_or(Ok(()), |step| Err(Failure::other(departed(step))))?;
        }
        let commands = counted(replay.commands() as u64, "command", "commands");
        summary += &format!("; {} and {commands} play as recorded", counted(replay.steps(), "step", "steps"));
    }
    console::print(format!("{}: ok ({summary})", source.path.display()))
}
