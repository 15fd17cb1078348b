use crate::cli::{Folder, SCENE, finished};

#[test]
fn a_bad_output_is_refused_before_any_step_and_before_any_file_is_touched() {
    let folder = Folder::new();
    folder.write("old.csv", "kept");
    for (options, cause) in [
        ("--poses ./scene.toml", "would overwrite the scene"),
        ("--poses old.csv --points ./old.csv", "--poses writes to the same file"),
        ("--poses new --save new", "--poses writes to the same file"),
        ("--poses old.csv --save absent/out.toml", "there is no folder absent"),
        ("--poses old.csv --points .", "is a folder"),
    ] {
        folder.assert_refused(&format!("run scene.toml --steps {} {options}", u64::MAX), cause);
    }
    assert_eq!((&*folder.read("scene.toml"), &*folder.read("old.csv")), (SCENE, "kept"));
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_link_to_the_scene_is_not_overwritten() {
    let folder = Folder::new();
    let path = |name| folder.0.path().join(name);
    std::os::unix::fs::symlink(path("scene.toml"), path("soft.csv")).unwrap();
    std::fs::hard_link(path("scene.toml"), path("hard.csv")).unwrap();
    for link in ["soft.csv", "hard.csv"] {
        folder.assert_refused(&format!("run scene.toml --steps 1 --poses {link}"), "would overwrite the scene");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    for arguments in ["scenes", "--help", "run scene.toml --steps 1 --json"] {
        let (_, writer) = std::io::pipe().unwrap();
        let (_, errors) = finished(folder.command(arguments).stdout(writer).output().unwrap(), 0);
        assert_eq!(errors, "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_exits_with_1_and_says_so() {
    let folder = Folder::new();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let (_, errors) = finished(folder.command("scenes").stdout(full).output().unwrap(), 1);
    assert!(errors.contains("standard output: No space left"), "{errors}");
    for flag in ["--poses", "--points"] {
        let (_, errors) = folder.call(&format!("run scene.toml --steps 1 {flag} /dev/full"), 1);
        assert!(errors.contains("/dev/full") && errors.contains("No space left"), "{errors}");
    }
}

#[cfg(unix)]
#[test]
fn a_save_that_runs_out_of_room_leaves_the_old_file_whole() {
    let folder = Folder::new();
    let limited = "trap '' XFSZ; ulimit -f 1; exec \"$0\" run pyramid --steps 1 --save scene.toml";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", limited, env!("CARGO_BIN_EXE_topple")]).current_dir(&folder.0);
    let (_, errors) = finished(shell.output().unwrap(), 1);
    assert!(errors.contains("scene.toml: not saved"), "{errors}");
    assert_eq!(folder.read("scene.toml"), SCENE);
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn a_mesh_file_is_not_overwritten() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    folder.write("mesh.toml", "[[body]]\nshape = { type = 'mesh', file = 'a.obj' }");
    for flag in ["--poses", "--save"] {
        folder.assert_refused(&format!("run mesh.toml --steps 1 {flag} a.obj"), "one of the scene's mesh files");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_most_boxes_that_a_scene_holds_are_saved_within_1_gb_of_address_space() {
    let folder = Folder::new();
    let grid = "[[grid]]\ncount = [100, 20, 100]\ngap = 1\nshape = { type = 'box', size = [1, 1, 1] }\n";
    folder.write("boxes.toml", &format!("# Mine.\n{grid}angular_velocity = [0.1, 0.2, 0.3]\n"));
    let limited = "ulimit -v 1000000; exec \"$0\" run boxes.toml --steps 1 --threads 1 --save moved.toml";
    let mut command = std::process::Command::new("sh");
    command.args(["-c", limited, env!("CARGO_BIN_EXE_topple")]).current_dir(&folder.0);
    crate::cli::finished(command.output().unwrap(), 0);
    let text = folder.read("moved.toml");
    assert!(text.starts_with("# Mine.") && text.matches("[[body]]").count() == 200_000);
}
