//! Runs that are stopped from outside, and file systems that are awkward.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::cli::{Folder, SCENE, finished};

/// Says that it is under way by losing a body in its first step.
const ENDLESS: &str = "world.gravity = [0, 0, 0]
    body = [{ name = 'top', shape = { type = 'box', size = [1, 2, 3] }, angular_velocity = [0, 1, 0] },
            { shape = { type = 'sphere', radius = 1 }, position = [99999, 0, 0], velocity = [300, 0, 0] }]";

fn under_way(folder: &Folder, options: &str) -> Child {
    folder.write("endless.toml", ENDLESS);
    let mut command = folder.command(&format!("run endless.toml --steps {} {options}", u64::MAX));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

#[test]
fn ctrl_c_and_sigterm_finish_every_output_at_the_step_reached() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let folder = Folder::new();
        let child = under_way(&folder, "--poses a.csv --save a.toml --record a.replay --json");
        signal(&child, name);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(number));
        let steps = serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["steps"].to_string();
        assert_eq!(&folder.rows("a.csv").last().unwrap()[0], steps);
        folder.call("run a.replay --save b.toml --poses b.csv", 0);
        let load = |name| topple::scene::Scene::load(&folder.0.path().join(name)).unwrap();
        assert_eq!((load("a.toml"), folder.read("a.csv")), (load("b.toml"), folder.read("b.csv")));
    }
}

#[test]
fn a_kill_leaves_the_old_table_and_no_litter() {
    let folder = Folder::new();
    folder.write("old.csv", "kept");
    let mut child = under_way(&folder, "--poses old.csv --points new.csv --every 100");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!((&*folder.read("old.csv"), std::fs::read_dir(&folder.0).unwrap().count()), ("kept", 3));
}

#[test]
fn a_scene_that_is_edited_during_the_run_is_not_saved_over() {
    let folder = Folder::new();
    let child = under_way(&folder, "--save endless.toml");
    folder.write("endless.toml", SCENE);
    signal(&child, "INT");
    let (_, errors) = finished(child.wait_with_output().unwrap(), 1);
    assert!(errors.contains("endless-1.toml") && folder.read("endless-1.toml").contains("top"), "{errors}");
    assert_eq!(folder.read("endless.toml"), SCENE);
}

#[test]
fn a_table_that_runs_out_of_room_leaves_the_old_one() {
    let folder = Folder::new();
    folder.write("old.csv", "kept");
    for call in ["run pyramid --steps 1 --poses", "compare scene.toml --steps 99 --csv"] {
        let limited = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {call} old.csv");
        let mut shell = Command::new("sh");
        finished(
            shell.args(["-c", &limited, env!("CARGO_BIN_EXE_topple")]).current_dir(&folder.0).output().unwrap(),
            1,
        );
        assert_eq!((&*folder.read("old.csv"), std::fs::read_dir(&folder.0).unwrap().count()), ("kept", 2));
    }
}

#[test]
fn a_table_whose_reader_has_gone_ends_the_run_quietly_unless_there_are_files_to_write() {
    let folder = Folder::new();
    for call in [
        &format!("run scene.toml --steps {} --set gravity=[0,0,0] --every 1 --poses /dev/stdout", u64::MAX),
        "run scene.toml --steps 600 --every 1 --poses /dev/stdout --record a.replay",
        "compare scene.toml --steps 9 --csv /dev/stdout",
    ] {
        let mut child = folder.command(call).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        assert_eq!(finished(child.wait_with_output().unwrap(), 0).1, "");
    }
    assert!(folder.succeed("check a.replay").contains("600 steps"));
}

/// Stands in for the C library on a file system that has no sync and no permissions, and where the old file is held
/// for the first three tries at a rename.
#[cfg(target_os = "linux")]
const AWKWARD: &str = r#"
    use std::sync::atomic::{AtomicU32, Ordering};
    extern "C" {
        fn __errno_location() -> *mut i32;
        fn renameat(_: i32, _: *const u8, _: i32, _: *const u8) -> i32;
    }
    unsafe fn fail(code: i32) -> i32 { *__errno_location() = code; -1 }
    #[no_mangle] unsafe extern "C" fn fsync(_: i32) -> i32 { fail(22) }
    #[no_mangle] unsafe extern "C" fn chmod(_: *const u8, _: u32) -> i32 { fail(1) }
    #[no_mangle] unsafe extern "C" fn fchmod(_: i32, _: u32) -> i32 { fail(1) }
    #[no_mangle] unsafe extern "C" fn rename(from: *const u8, to: *const u8) -> i32 {
        static TRIES: AtomicU32 = AtomicU32::new(0);
        if TRIES.fetch_add(1, Ordering::SeqCst) < 3 { fail(13) } else { renameat(-100, from, -100, to) }
    }
"#;

#[cfg(target_os = "linux")]
#[test]
fn saving_needs_no_sync_and_no_chmod_and_waits_for_a_file_that_is_held() {
    let (folder, tools) = (Folder::new(), Folder::new());
    tools.write("awkward.rs", AWKWARD);
    let compiler = std::path::Path::new(env!("CARGO")).with_file_name("rustc");
    finished(
        Command::new(compiler).args(["--crate-type=cdylib", "awkward.rs"]).current_dir(&tools.0).output().unwrap(),
        0,
    );
    let mut save = folder.command("run scene.toml --steps 9 --save scene.toml");
    assert_eq!(finished(save.env("LD_PRELOAD", tools.0.path().join("libawkward.so")).output().unwrap(), 0).1, "");
    assert!(folder.read("scene.toml") != SCENE && std::fs::read_dir(&folder.0).unwrap().count() == 1);
}
