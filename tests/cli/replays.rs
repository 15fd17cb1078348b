use std::fs;

use crate::cli::Folder;

#[test]
fn a_recorded_drive_plays_back_to_the_same_poses() {
    let folder = Folder::new();
    folder.succeed("run car --steps 60 --hold up --poses plain.csv");
    folder.succeed("run car --steps 60 --hold up --threads 1 --record drive.replay");
    assert!(folder.succeed("run drive.replay --threads 3 --poses again.csv --json").contains(r#""departed_at":null"#));
    assert_eq!(folder.read("again.csv"), folder.read("plain.csv"));
    assert!(folder.succeed("check drive.replay").contains("60 steps and 1 command play as recorded"));
    assert!(folder.succeed("compare drive.replay --solvers lcp --json").contains(r#""steps":60"#));
}

#[test]
fn a_departure_is_a_warning_in_run_and_a_failure_in_check() {
    let folder = Folder::new();
    folder.succeed("run scene.toml --steps 5 --record a.replay");
    let (out, errors) = folder.call("run a.replay --set gravity=[0,-1,0] --json", 0);
    assert!(
        out.contains(r#""departed_at":1"#) && errors.contains("departs from the recording at step 1"),
        "{out}{errors}"
    );
    assert!(
        folder
            .call("check a.replay --set rate=50", 1)
            .1
            .contains("a.replay: playback departs from the recording at step 1")
    );
}

#[test]
fn each_variant_can_be_reported() {
    let folder = Folder::new();
    folder.write("split.toml", &format!("{}[[variant]]\n[[variant]]\nsolver = 'lcp'", crate::cli::SCENE));
    folder.succeed("run split.toml --steps 9 --variant 2 --poses second.csv");
    folder.succeed("run scene.toml --steps 9 --solver lcp --poses alone.csv");
    assert_eq!(folder.read("second.csv"), folder.read("alone.csv"));
    folder.assert_refused("run split.toml --steps 9 --variant 3", "has 2 variants");
}

#[test]
fn a_damaged_replay_is_refused_and_a_good_one_is_not_overwritten() {
    let folder = Folder::new();
    folder.succeed("run scene.toml --steps 5 --record a.replay");
    for flag in ["--save", "--record", "--poses"] {
        folder.assert_refused(&format!("run a.replay {flag} a.replay"), "would overwrite");
    }
    folder.assert_refused("run a.replay --hold up", "holds its own keys");
    let path = folder.0.path().join("a.replay");
    fs::write(&path, &fs::read(&path).unwrap()[..100]).unwrap();
    for command in ["run", "check", "compare", "render --out a.png"] {
        folder.assert_refused(&format!("{command} a.replay"), "a.replay: this replay is damaged: it ends too soon");
    }
}

#[test]
fn a_replay_that_is_recorded_again_is_of_the_new_run_and_of_its_length() {
    let folder = Folder::new();
    folder.succeed("run car --steps 40 --hold up --record a.replay");
    for steps in [15, 40, 50] {
        folder.call(&format!("run a.replay --solver impulse --steps {steps} --record b.replay"), 0);
        assert!(folder.succeed("check b.replay").contains(&format!("{steps} steps and 1 command play as recorded")));
    }
}

#[test]
fn a_replay_names_the_device_that_ran_and_plays_where_that_is_missing() {
    use topple::lab::Replay;
    use topple::physics::LiquidDevice;

    let folder = Folder::new();
    folder.write("drop.toml", "[[liquid]]\nspacing = 0.25\n[[variant]]\n[[variant]]\nrate = 120");
    // This build has no such backend, so it finds no adapter on any machine.
    let call =
        |arguments| crate::cli::finished(folder.command(arguments).env("WGPU_BACKEND", "webgpu").output().unwrap(), 0);
    call("run drop.toml --steps 2 --record a.replay");
    let path = folder.0.path().join("a.replay");
    let mut replay = Replay::load(&path).unwrap();
    assert!(replay.scene.variants.iter().all(|variant| variant.settings.liquid_device == LiquidDevice::Cpu));
    replay.set("liquid_device", "gpu").and_then(|()| replay.save(&path)).unwrap();
    assert!(call("check a.replay").1.contains("plays on the CPU"));
}

#[test]
fn the_time_and_the_losses_are_those_of_the_variant_at_any_rate() {
    let folder = Folder::new();
    let comet = "[[body]]\nshape = { type = 'sphere', radius = 1 }\nposition = [99999, 0, 0]\nvelocity = [300, 0, 0]";
    folder.write("rates.toml", &format!("{comet}\n[[variant]]\nrate = 30\n[[variant]]\nrate = 240"));
    for variant in 1..=2 {
        let (out, _) =
            folder.call(&format!("run rates.toml --steps 15 --variant {variant} --json --record a.replay"), 0);
        let summary: serde_json::Value = serde_json::from_str(&out).unwrap();
        assert!((summary["seconds"].as_f64().unwrap() - 0.5).abs() < 1e-12 && summary["lost_bodies"] == 1, "{out}");
    }
    assert!(folder.call("compare a.replay --json", 0).0.contains(r#""steps":30"#), "half a second at the scene's rate");
}
