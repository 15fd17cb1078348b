use topple::scene::builtin;

use crate::cli::Folder;

#[test]
fn version_is_the_crates() {
    assert_eq!(Folder::new().succeed("--version"), format!("topple {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn scenes_lists_one_a_line_with_the_name_first() {
    let listing = Folder::new().succeed("scenes");
    let names: Vec<_> = listing.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(names, builtin::ALL.iter().map(|scene| scene.name).collect::<Vec<_>>());
    assert!(["tower", "pyramid", "bullets"].iter().all(|name| names.contains(name)));
}

#[test]
fn check_counts_the_bodies_of_a_good_scene() {
    let report = Folder::new().succeed("check scene.toml");
    assert_eq!(report, "scene.toml: ok (3 bodies, 1 dynamic, 1 static, 1 kinematic)\n");
}

#[test]
fn a_file_comes_before_a_built_in_scene_but_a_folder_does_not() {
    let folder = Folder::new();
    folder.write("tower", "");
    std::fs::create_dir(folder.0.path().join("pyramid")).unwrap();
    assert_eq!(folder.call("check tower", 0).1, "warning: tower has no bodies\n");
    assert!(folder.succeed("check pyramid").contains("211 bodies"));
}

#[test]
fn a_bad_file_or_call_exits_with_2_and_says_why() {
    let folder = Folder::new();
    folder.write("bad.toml", "[world]\ngravty = [0, 0, 0]");
    for (arguments, cause) in [
        ("check bad.toml", "bad.toml:2:1: unknown key `gravty`"),
        ("run bad.toml --steps 1", "did you mean `gravity`"),
        ("check absent.toml", "absent.toml: no such file"),
        ("run tower", "--steps"),
        ("run tower --steps -1", "0 or more"),
        ("run tower --steps 1 --every 0", "--every"),
        ("run tower --steps 1 --threads 0", "--threads"),
        ("chek tower", "did you mean the command `check`"),
        ("tower scenes", "after the command"),
        ("check tower --set sleep", "KEY=VALUE"),
        ("check tower --set rate=0", "--set rate=0: `rate` must be between"),
        ("scenes --solver impuls", "did you mean `impulse`"),
    ] {
        folder.assert_refused(arguments, cause);
    }
}

#[test]
fn overrides_before_and_after_the_command_add_up_and_the_last_wins() {
    let folder = Folder::new();
    folder.succeed("--set rate=30 --set ccd=toi run scene.toml --steps 0 --set ccd=off --solver auto --set solver=impulse --save out.toml");
    assert!(folder.read("out.toml").contains("[world]\nrate = 30\nsolver = \"impulse\"\nccd = \"off\"\n"));
    assert!(folder.succeed("run scene.toml --steps 0 --set solver=impulse --solver soft-step").contains("soft-step"));
}

#[test]
fn schema_prints_the_json_schema() {
    assert_eq!(Folder::new().succeed("schema").trim_end(), topple::scene::Scene::json_schema());
}

#[test]
fn check_warns_of_a_pin_that_holds_nothing() {
    let folder = Folder::new();
    let pins = "{ min = [-2, -1, -2], max = [0, 1, 2] }, { min = [0, 1, 0], max = [1, 2, 1] }";
    folder.write("flag.toml", &format!("[[cloth]]\npin = [{pins}]"));
    assert_eq!(folder.call("check flag.toml", 0).1, "warning: pin 2 of `cloth-1` has no point in its box\n");
}

#[test]
fn check_warns_of_a_value_that_a_file_of_version_1_cannot_reach_and_gives_the_nearest() {
    let folder = Folder::new();
    let cube = "shape = { type = 'box', size = [1, 1, 1] }, young = 1e10";
    for (matter, warning) in [
        ("liquid = [{ size = [0.1, 0.1, 0.1], spacing = 0.01, viscosity = 200 }]".to_owned(), ""),
        (
            "liquid = [{ size = [0.1, 0.1, 0.1], spacing = 0.01, viscosity = 300 }]".to_owned(),
            "warning: in `liquid-1`, `viscosity` of 300 acts as about 215,",
        ),
        ("liquid = [{ size = [0.2, 0.2, 0.2], spacing = 0.04, viscosity = 0.001 }]".to_owned(), ""),
        (
            "liquid = [{ size = [0.2, 0.2, 0.2], spacing = 0.04, viscosity = 0.08 }]".to_owned(),
            "warning: in `liquid-1`, `viscosity` of 0.08 acts as about 0.626, the least",
        ),
        (format!("soft_body = [{{ {cube}, spacing = 0.1 }}]"), ""),
        (
            format!("soft_body = [{{ name = 'oak', {cube}, spacing = 0.04 }}]"),
            "warning: in `oak`, `young` of 10000000000 acts as about 1020000,",
        ),
        ("balloon = [{}]".to_owned(), ""),
        (
            "balloon = [{ stretch = 1e6 }]".to_owned(),
            "warning: in `balloon-1`, `stretch` of 1000000 acts as about 15200,",
        ),
        ("balloon = [{ pressure = 1e6 }]".to_owned(), "warning: in `balloon-1`, `pressure` of 1000000 acts as about"),
    ] {
        folder.write("scene.toml", &matter);
        let said = folder.call("check scene.toml", 0).1;
        assert!(said.starts_with(warning) && said.is_empty() == warning.is_empty(), "{matter}: {said}");
    }
}
