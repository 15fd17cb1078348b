//! The real window, driven with a real pointer and keyboard.

use std::time::Duration;

use topple::physics::BodyDef;

use super::desktop::{Desktop, wait_for};
use super::{failure, is_red, red_box_scene, topple};

fn wait_for_box(desktop: &mut Desktop, what: &str, condition: impl Fn(&BodyDef) -> bool) -> BodyDef {
    wait_for(what, || Some(desktop.state().bodies.remove(1).def).filter(&condition))
}

fn wait_for_picture(desktop: &Desktop) {
    wait_for("the box in the middle of the screen", || is_red(desktop.pixel(400, 300)).then_some(()));
}

/// Returns the box once it has landed.
fn lift_and_flick(desktop: &mut Desktop) -> BodyDef {
    wait_for_picture(desktop);
    desktop.xdotool("mousemove 400 300 mousedown 1 mousemove 400 150");
    let held = wait_for_box(desktop, "the box to hang", |body| body.position.y > 1.5 && body.velocity.length() < 1.0);
    assert!(held.position.x.abs() < 0.3, "{held:?}");
    desktop.xdotool("mousemove 450 150 mousemove 500 150 mousemove 550 150 mouseup 1");
    wait_for_box(desktop, "the box to land", |body| body.position.y < 0.6 && body.velocity.length() < 0.05)
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_box_is_grabbed_lifted_and_thrown_to_the_right() {
    let mut desktop = Desktop::open(&red_box_scene(0.0), 1.25);
    // The hand ends 2 m to the right, so only a throw takes the box past 3 m. On a machine so busy that a frame takes
    // a second, a flick is rightly a slow hand, and is tried again.
    let landed = wait_for("a throw", || {
        let landed = Some(lift_and_flick(&mut desktop)).filter(|body| body.position.x > 3.0);
        if landed.is_none() {
            desktop.xdotool("key r");
            wait_for_box(&mut desktop, "a restart", |body| body.position.x.abs() < 0.01);
        }
        landed
    });
    assert!(landed.position.z.abs() < 2.0 + 0.2 * landed.position.x, "{landed:?}");

    let (status, last) = desktop.quit();
    assert!(status.success());
    assert!(last.bodies[1].def.position.distance(landed.position) < 1.0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn the_picture_returns_after_any_size_and_after_hiding() {
    let mut desktop = Desktop::open(&red_box_scene(0.0), 1.0);
    for change in ["windowsize --sync WINDOW 1 1", "windowsize --sync WINDOW 20000 20", "windowunmap --sync WINDOW"] {
        wait_for_picture(&desktop);
        desktop.xdotool(change);
        if change.starts_with("windowsize") {
            // A save needs a frame, so one has been drawn at this size.
            desktop.state();
        }
        wait_for("the box to go", || (!is_red(desktop.pixel(400, 300))).then_some(()));
        desktop.show();
    }
    wait_for_picture(&desktop);
    assert!(desktop.quit().0.success());
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_paused_window_goes_idle() {
    let mut desktop = Desktop::open(&format!("world.sleep = false\n{}", red_box_scene(0.0)), 1.0);
    desktop.xdotool("key space");
    wait_for("a second in which under 2% of a core is used", || {
        let before = desktop.processor_time();
        std::thread::sleep(Duration::from_secs(1));
        (desktop.processor_time() - before < 0.015).then_some(())
    });
    assert!(desktop.quit().0.success());
}

#[test]
fn with_no_display_it_names_the_commands_that_need_none() {
    let message = failure(&mut topple(&std::env::temp_dir()), 1);
    assert!(message.contains("cannot open a window") && message.contains("`topple run`"), "{message}");
    assert!(!message.contains(".rs"), "{message}");
}

#[test]
fn a_bad_scene_or_a_misplaced_option_is_refused_before_a_window_opens() {
    for (arguments, cause) in [
        ("towr", "tower"),
        ("--save nowhere/a.toml", "nowhere"),
        ("--exports nowhere", "nowhere"),
        ("--paused scenes", "window"),
    ] {
        let message = failure(topple(tempfile::tempdir().unwrap().path()).args(arguments.split(' ')), 2);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn sigterm_saves_records_and_finishes_the_clip() {
    let mut desktop = Desktop::open(&red_box_scene(0.0), 1.0);
    wait_for_picture(&desktop);
    desktop.xdotool("key c");
    desktop.state();
    desktop.xdotool("key 3 mousemove 400 200 click 1");
    wait_for("the shot", || (desktop.state().bodies.len() == 3).then_some(()));
    let (status, folder) = desktop.terminate();
    let path = |name| folder.path().join(name);
    assert!(status.success() && std::fs::read(path("clip-1.gif")).unwrap().ends_with(b";"));
    assert_eq!(topple::lab::Replay::load(&path("run.replay")).unwrap().commands(), 1);
}

#[test]
fn the_window_does_not_save_over_the_replay_that_it_opens() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        topple(folder.path())
            .args("run tower --steps 2 --record a.replay".split(' '))
            .output()
            .unwrap()
            .status
            .success()
    );
    for flag in ["--save", "--record"] {
        assert!(
            failure(topple(folder.path()).args(["a.replay", flag, "a.replay"]), 2).contains("overwrite the replay")
        );
    }
}
