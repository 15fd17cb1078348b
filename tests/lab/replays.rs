use std::fs;
use std::path::Path;

use topple::lab::{Command, Replay, Run};
use topple::scene::{Group, Key, Keys, builtin};

use crate::lab::{FLOOR, body, eventful, open, parse, play, state, tower};

/// The two hold every command of version 1. They must open, and mean the same, in every later release.
const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/version-1.replay");
const MATTER_SAMPLE: &str = include_str!("version-1-matter.replay");

fn recorded() -> Replay {
    let mut run = open(&tower());
    eventful(&mut run);
    run.replay()
}

fn through_a_file(replay: &Replay) -> (Replay, u64) {
    let folder = tempfile::tempdir().unwrap();
    // It is known by its first bytes, whatever its name.
    let path = folder.path().join("run");
    replay.save(&path).unwrap();
    (Replay::open(&path).unwrap(), fs::metadata(&path).unwrap().len())
}

#[test]
fn a_saved_run_is_small_and_plays_back_bit_for_bit_on_any_number_of_threads() {
    let mut run = open(&tower());
    let states = eventful(&mut run);
    let (replay, bytes) = through_a_file(&run.replay());
    assert!(replay == run.replay() && bytes < 2000, "{bytes}");
    let mut again = Run::play(&replay, 3).unwrap();
    assert_eq!((again.steps(), again.end()), (0, 200));
    assert_eq!(play(&mut again, 200), [""; 0]);
    assert!(state(again.lanes()) == states[200] && again.records().len() == run.records().len());
}

#[test]
fn every_built_in_scene_plays_back_from_a_file_whether_opened_or_spawned() {
    for builtin in builtin::ALL {
        let scene = builtin.scene().unwrap();
        if scene.bodies.len() > 1000 {
            continue;
        }
        let mut group = Group::from(scene.bodies.clone());
        group.joints.clone_from(&scene.joints);
        let (mut opened, mut spawned) = (Run::new(&scene, 1).unwrap(), open(""));
        spawned.apply(Command::Spawn(group)).unwrap();
        for run in [&mut opened, &mut spawned] {
            run.set_measuring(false);
            run.apply(Command::HoldKeys(Keys::default().with(Key::Up))).unwrap();
            play(run, 20);
            let mut again = Run::play(&Replay::parse(&run.replay().to_toml(), "").unwrap(), 1).unwrap();
            again.seek(20);
            assert!(again.departure().is_none() && state(again.lanes()) == state(run.lanes()), "{}", builtin.name);
        }
    }
}

#[test]
fn a_replay_holds_its_meshes_itself() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    fs::write(
        folder.path().join("wedge.obj"),
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    )
    .unwrap();
    fs::write(&path, format!("{FLOOR}[[body]]\nshape = {{ type = 'mesh', file = 'wedge.obj' }}\nangles = [20, 0, 30]"))
        .unwrap();
    let mut run = Run::play(&Replay::open(&path).unwrap(), 1).unwrap();
    play(&mut run, 30);
    folder.close().unwrap();
    let mut again = Run::play(&through_a_file(&run.replay()).0, 1).unwrap();
    again.seek(30);
    assert!(state(again.lanes()) == state(run.lanes()));
}

#[test]
fn a_departure_is_reported_once_with_its_step() {
    let text = recorded().to_toml().replace("velocity = [15, 0, 0]", "velocity = [15.00001, 0, 0]");
    let mut run = Run::play(&Replay::parse(&text, "").unwrap(), 1).unwrap();
    assert_eq!(play(&mut run, 200), ["playback departs from the recording at step 41"]);
    assert_eq!(run.departure(), Some(41));
}

#[test]
fn a_file_cut_short_or_with_any_byte_changed_is_refused_or_still_the_same() {
    let (folder, replay) = (tempfile::tempdir().unwrap(), recorded());
    let path = folder.path().join("run.replay");
    replay.save(&path).unwrap();
    let bytes = fs::read(&path).unwrap();
    let load = |bytes: &[u8]| fs::write(&path, bytes).map(|()| Replay::open(&path)).unwrap();
    for place in (0..bytes.len()).rev().step_by(7) {
        let error = load(&bytes[..place]).unwrap_err();
        assert!(error.to_string().contains("run.replay: this replay is damaged: "), "{place}: {error}");
        let mut changed = bytes.clone();
        changed[place] ^= 0x10;
        match load(&changed) {
            // A gzip file has a few bytes that mean nothing, such as its date.
            Ok(loaded) => assert!(loaded == replay),
            Err(error) => assert!(error.cause().contains("damaged") || place < 2, "{place}: {error}"),
        }
    }
    assert!(load(tower().as_bytes()).unwrap_err().cause().contains("not a replay"));
}

#[test]
fn text_that_makes_no_sense_is_refused_with_the_cause() {
    let text = recorded().to_toml();
    for (old, new, cause) in [
        ("replay = 1", "replay = 2", "is version 2"),
        ("replay = 1", "", "missing field `replay`"),
        ("hashes = \"", "hashes = \"é", "four hexadecimal digits"),
        ("step = 40", "step = 1", "command 3: step 1 is out of order"),
        ("step = 160", "step = 201", "after the last"),
        ("\"grab\"", "\"grasp\"", "unknown variant `grasp`"),
        ("variant = 1", "variant = 3", "there is no variant 3"),
        ("\"lcp\"", "\"lpc\"", "command 7: line 4 of its `scene`: unknown solver `lpc`"),
    ] {
        let error = Replay::parse(&text.replacen(old, new, 1), "run.replay").unwrap_err();
        assert!(error.cause().contains(cause), "{new}: {error}");
    }
}

/// Its bodies never touch, and they move by powers of two, so its hashes hold on any processor and in any release.
#[test]
fn the_version_1_sample_opens_and_plays_as_recorded() {
    let replay = Replay::load(Path::new(SAMPLE)).unwrap();
    assert_eq!((replay.steps(), replay.commands(), replay.variants()[1].label.as_str()), (32, 9, "renamed"));
    let mut run = Run::play(&replay, 1).unwrap();
    assert_eq!(play(&mut run, 32), [""; 0]);
    for lane in run.lanes() {
        let stage = lane.stage();
        assert_eq!(
            ["drifter", "guest"].map(|name| body(stage, name).center_of_mass().to_array()),
            [[0.5, 0.0, 0.0], [0.0, 8.0, 0.5]]
        );
        assert!(stage.world.stats().bodies == 2 && stage.held_keys().contains(Key::Left));
    }
    assert_eq!(run.lanes()[1].stage().world.settings().iterations, Some(3));
}

#[test]
fn the_edits_and_the_commands_for_matter_of_version_1_mean_the_same() {
    let replay = Replay::parse(MATTER_SAMPLE, "sample").unwrap();
    assert_eq!((replay.steps(), replay.commands()), (4, 4));
    let mut run = Run::play(&replay, 1).unwrap();
    play(&mut run, 4);
    let scene = run.to_scene(0);
    assert_eq!(Vec::from_iter(scene.bodies.iter().map(|body| &*body.name)), ["post", "guest"]);
    assert_eq!((&*scene.joints[0].name, scene.joints[0].def.base, scene.joints[0].def.body), ("weld", Some(0), 1));
    let rise = run.stage().matter()[0].points()[5].velocity.y;
    assert!((rise - 1.0).abs() < 0.1, "halfway to the blast's edge, it gains half the speed: {rise}");
}

#[test]
fn an_override_reaches_every_variant_and_every_change_of_settings() {
    let mut replay = recorded();
    replay.set("bound", "77").unwrap();
    let mut run = Run::play(&replay, 1).unwrap();
    run.seek(200);
    assert!(state(run.lanes()).iter().all(|scene| scene.settings.bound == 77.0));
    assert_eq!(parse(&run.to_scene(0).to_toml()).variants, replay.variants());
}
