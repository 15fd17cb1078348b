use topple::physics::{BodyDef, BodyKind, Ccd, Vec3};
use topple::scene::{Scene, builtin};

fn load(name: &str) -> Scene {
    builtin::find(name).unwrap().scene().unwrap()
}

/// The dynamic bodies whose names start with `stem`, after `steps` steps in which none was lost.
fn after(scene: &Scene, steps: u32, stem: &str) -> Vec<BodyDef> {
    let mut stage = scene.build().unwrap();
    (0..steps).for_each(|_| assert_eq!(stage.step(), [""; 0], "{}", scene.name));
    let bodies = stage.to_scene().bodies.into_iter();
    bodies
        .filter(|body| body.name.starts_with(stem) && body.def.kind == BodyKind::Dynamic)
        .map(|body| body.def)
        .collect()
}

fn furthest_move(scene: &Scene, steps: u32, stem: &str) -> f64 {
    let moves = after(scene, 0, stem).into_iter().zip(after(scene, steps, stem));
    moves.map(|(start, end)| start.position.distance(end.position)).reduce(f64::max).unwrap()
}

#[test]
fn every_file_in_the_scenes_folder_is_built_in_with_its_title_and_a_camera() {
    let list = |folder| std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let files = ["scenes", "scenes/lessons", "scenes/classroom"]
        .into_iter()
        .flat_map(list)
        .filter(|entry| entry.as_ref().unwrap().path().is_file());
    assert_eq!(files.count(), builtin::ALL.len());
    for builtin in builtin::ALL {
        let scene = load(builtin.name);
        assert_eq!((&*scene.name, &*scene.description), (builtin.title, builtin.description));
        assert!(scene.camera.is_some(), "{}", builtin.name);
        assert_eq!([scene.lesson.is_some(), scene.variants.len() > 1], [builtin.is_lesson; 2], "{}", builtin.name);
        assert_eq!(crate::scene::parse(&scene.to_toml()), scene);
    }
}

#[test]
fn every_scene_runs_with_nothing_lost_or_under_the_ground() {
    for builtin in builtin::ALL.iter().filter(|builtin| !builtin.is_lesson && builtin.category != builtin::CLASSROOM) {
        let scene = load(builtin.name);
        let steps = if !scene.matter.is_empty() {
            30
        } else if scene.bodies.len() > 1000 {
            120
        } else {
            600
        };
        assert!(after(&scene, steps, "").iter().all(|body| body.position.y > 0.0), "{}", builtin.name);
    }
}

#[test]
fn scenes_that_wait_for_a_throw_stand_still() {
    for name in [builtin::OPENING, "tower", "pyramid", "plank-tower", "dome", "hall"] {
        let moved = furthest_move(&load(name), 300, "");
        assert!(moved < 0.002, "{name}: {moved}");
    }
}

#[test]
fn every_domino_falls() {
    let dominoes = after(&load("dominoes"), 1500, "domino");
    assert_eq!(dominoes.iter().filter(|domino| (domino.rotation * Vec3::Y).y < 0.7).count(), 80);
}

#[test]
fn bullets_reach_the_crates_only_with_ccd_off() {
    let mut scene = load("bullets");
    assert!(furthest_move(&scene, 120, "crate") < 0.05);
    scene.settings.ccd = Ccd::Off;
    assert!(furthest_move(&scene, 120, "crate") > 1.0);
}

#[test]
fn slicker_crates_slide_further_and_freer_balls_roll_further() {
    assert!(after(&load("friction"), 600, "")[1..].is_sorted_by(|a, b| a.position.z + 1.0 < b.position.z));
    assert!(after(&load("rolling"), 900, "").is_sorted_by(|a, b| a.position.x > b.position.x + 1.0));
}

/// Heyman's least thickness for a semicircular arch is 0.107 of its mean radius.
#[test]
fn a_vault_stands_only_if_it_is_thick_enough_for_its_line_of_thrust() {
    for (share, stands) in [(0.118, true), (0.098, false)] {
        let thickness = share * 3.0 / (1.0 - 0.5 * share);
        let ground = "[[body]]\nkind = 'static'\nshape = { type = 'box', size = [20, 2, 20] }\nposition = [0, -1, 0]";
        let scene = crate::scene::parse(&format!("{ground}\n[[vault]]\nthickness = {thickness}\nrows = 25"));
        let moved = furthest_move(&scene, 360, "vault");
        assert!(if stands { moved < 0.002 } else { moved > 1.0 }, "{moved} at {share}");
    }
}
