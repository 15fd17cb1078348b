//! `topple render`.

use image::RgbImage;

use super::{failure, is_red, red_box_scene, topple};

pub(super) fn render(scene: &str, options: &[&str]) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    let output = topple(folder.path()).args(["render", "scene.toml", "--out", "a.png"]).args(options).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    image::open(folder.path().join("a.png")).unwrap().into_rgb8()
}

/// What `--json` prints.
pub(super) fn cost(scene: &str) -> serde_json::Value {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    let output = topple(folder.path()).args("render scene.toml --out a.png --size 32x18 --json".split(' ')).output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_box_stands_on_a_floor_under_a_sky_and_casts_a_shadow() {
    for quality in ["full", "light"] {
        let image = render(&red_box_scene(0.0), &["--size", "322x180", "--quality", quality]);
        assert_eq!(image.dimensions(), (322, 180));
        let [sky, body, sunlit, shaded] = [(161, 0), (161, 92), (142, 91), (178, 91)].map(|place| image[place].0);
        assert!(is_red(body), "{quality}: {body:?}");
        assert!(sky[2] > sky[0] + 5 && sky[2] > 200, "{quality}: {sky:?}");
        assert!(sunlit[0] > shaded[0] + 40 && !is_red(shaded), "{quality}: {sunlit:?} {shaded:?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_picture_is_of_the_last_step_under_the_settings_given() {
    let image = render(&red_box_scene(0.0), &["--size", "160x90", "--steps", "60", "--set", "gravity=[0, 4, 0]"]);
    let rows: Vec<_> = (0..90).filter(|y| is_red(image[(80, *y)].0)).collect();
    assert!(!rows.is_empty() && rows.iter().all(|y| (10..35).contains(y)), "{rows:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_scene_looks_the_same_fifty_kilometres_out() {
    let [near, far] = [0.0, 50_000.0].map(|x| render(&red_box_scene(x), &["--size", "160x90"]));
    let difference = near.as_raw().iter().zip(far.as_raw()).map(|(near, far)| near.abs_diff(*far)).max().unwrap();
    assert!(difference < 25, "{difference}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn two_solvers_get_a_view_each_and_a_label_in_their_colour() {
    let image =
        render(&red_box_scene(0.0), &["--size", "640x280", "--solvers", "impulse,verlet", "--quality", "light"]);
    assert!(is_red(image[(161, 141)].0) && is_red(image[(478, 141)].0));
    for (variant, x) in [(0, 25), (1, 342)] {
        assert_eq!(image[(x, 35)].0, topple::lab::variant_color(variant).0);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gif_of_a_replay_lasts_as_long_as_the_run_and_moves() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.toml"), red_box_scene(0.0)).unwrap();
    for call in [
        "run scene.toml --steps 60 --set gravity=[0,4,0] --record a.replay",
        "render a.replay --out a.gif --size 160x90 --fps 10 --quality light",
    ] {
        assert!(topple(folder.path()).args(call.split(' ')).output().unwrap().status.success(), "{call}");
    }
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(std::fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.delay)), [10; 11]);
    let top = |frame: &gif::Frame| {
        let is_box = |&[red, green, blue, opacity]: &[u8; 4]| opacity > 0 && is_red([red, green, blue]);
        frame.buffer.as_chunks().0.iter().position(is_box).unwrap() / 160
    };
    assert!(top(&frames[10]) + 10 < top(&frames[0]));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_hundred_different_hulls_take_as_few_draw_calls_as_one() {
    let hull = |size: u32| {
        format!("[[body]]\nshape = {{ type = 'hull', points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, {size}]] }}\n")
    };
    let [one, many] = [1, 100].map(|count| cost(&String::from_iter((1..=count).map(hull))));
    assert!(many["bodies"] == 100 && many["prepare_ms"].as_f64().unwrap() > 0.0, "{many}");
    assert_eq!(one["draw_calls"].as_u64().unwrap(), many["draw_calls"]);
}

#[test]
fn a_bad_call_exits_with_2_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, cause) in [
        ("tower", "--out"),
        ("tower --out a.jpg", ".png or .gif"),
        ("tower --out a.gif --solvers impulse,magic", "soft-step"),
        ("tower --out a.gif --solvers lcp,lcp,lcp,lcp,lcp", "at most 4"),
        ("tower --out a.gif --plot wobble", "jitter"),
        ("tower --out a.gif --fps 0", "--fps"),
        ("tower --out a.png --size 0x10", "WIDTHxHEIGHT"),
        ("tower --out a.png --size 99999x10", "8192"),
        ("tower --out a.png --size 640", "WIDTHxHEIGHT"),
        ("tower --out a.png --steps=-1", "--steps"),
        ("tower --out a.png --set solver=magic", "soft-step"),
        ("tower --out nowhere/a.png", "nowhere"),
        ("towr --out a.png", "tower"),
    ] {
        let message = failure(topple(folder.path()).arg("render").args(arguments.split(' ')), 2);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn with_no_adapter_it_names_the_commands_that_need_none() {
    let folder = tempfile::tempdir().unwrap();
    // This build has no such backend, so it finds no adapter on any machine.
    let message =
        failure(topple(folder.path()).env("WGPU_BACKEND", "webgpu").args(["render", "tower", "--out", "a.png"]), 1);
    assert!(message.contains("no graphics adapter") && message.contains("`topple run`"), "{message}");
}
