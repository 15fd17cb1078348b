//! The world's settings, the overlays and the inspector.

use super::*;
use crate::app::viewport::{GROUPS, Overlay};
use crate::physics::{Ccd, Correction, Detection, Shape, Solver};
use crate::scene::SceneBody;

/// A stack on a slope of gravity, a pendulum and a bullet: something for every overlay to mark.
const BUSY: &str = r#"
    world = { sleep = false, solver = "impulse", gravity = [1, -9.81, 0] }
    camera = { position = [0, 3, 12], target = [0, 0.5, 0] }
    body = [
        { name = "floor", kind = "static", shape = { type = "box", size = [200, 2, 200] }, position = [0, -1, 0] },
        { name = "low", shape = { type = "box", size = [1, 1, 1] }, position = [0, 0.49, 0], mass = 6 },
        { name = "high", shape = { type = "box", size = [1, 1, 1] }, position = [0, 1.48, 0], mass = 6 },
        { name = "bob", shape = { type = "sphere", radius = 0.3 }, position = [-4, 3, 0], velocity = [0, -3, 0] },
    ]
    joint = [{ type = "ball", bodies = ["bob"], anchor = [-3, 3, 0] }]
"#;

fn stepped(steps: usize) -> Driver {
    let mut driver = Driver::playing(BUSY, 1.0);
    [Key::Space, Key::R].into_iter().for_each(|key| driver.tap(key));
    driver.step(steps);
    driver
}

#[test]
fn each_solver_shows_only_its_own_options() {
    let mut driver = Driver::new();
    driver.click("Solver options");
    let sequential = ["Passes", "Small steps", "Reuse pushes", "No pulling", "Removing overlap", "Order of"];
    let all = [&sequential[..], &["Overshoot", "Stiffness", "Damping", "Extra effort"]].concat();
    let mut current = "Adaptive";
    for (solver, own) in [
        ("Pair by pair", &sequential[..]),
        ("One big system", &["Passes", "Small steps", "Reuse pushes", "Overshoot"]),
        ("Stiff springs", &["Small steps", "Stiffness", "Damping"]),
        ("Positions first", &all[..2]),
        ("All at once", &["Passes", "Small steps", "Reuse pushes", "Extra effort"]),
    ] {
        driver.click(std::mem::replace(&mut current, solver));
        driver.click(solver);
        assert_eq!(Vec::from_iter(all.iter().copied().filter(|label| driver.find(label).is_some())), own, "{solver}");
    }
}

#[test]
fn choices_and_switches_reach_the_running_world() {
    let mut driver = Driver::new();
    driver.press_all(&["Adaptive", "Pair by pair", "Solver options", "Extra speed", "Move apart"]);
    driver.press_all(&["Collisions", "Best for each shape", "One test for all"]);
    driver.press_all(&["Stop at first hit", "Speed limit", "Limit each", "Gravity and", "Rotation"]);
    driver.wait_until(|_| true);
    let set = driver.sandbox.player.snapshot.settings;
    assert_eq!((set.solver, set.correction, set.detection), (Solver::Impulse, Correction::Position, Detection::Gjk));
    assert_eq!((set.ccd, set.speed_limit, set.rotation), (Ccd::Clamp, Some(10.0), false));
}

#[test]
fn every_overlay_changes_the_picture_and_leaves_nothing_behind() {
    let mut driver = stepped(1);
    driver.click("View");
    let entries = GROUPS.iter().flat_map(|group| group.entries.iter().map(|entry| (group.title, entry)));
    for (group, &(overlay, label, _)) in entries {
        if driver.find_whole(label).is_none() {
            driver.click(group);
        }
        driver.tap(Key::R);
        driver.step(2);
        let plain = driver.look();
        driver.tap(Key::R);
        driver.click(label);
        if overlay == Overlay::Sweeps {
            let mut def = BodyDef::new(Shape::Sphere { radius: 0.1 }).at(3.0, 2.5, 0.0);
            def.velocity.y = -90.0;
            driver.sandbox.player.simulation.apply(Command::Spawn(vec![SceneBody::new("bullet", def)].into()));
        }
        driver.step(2);
        let marked = driver.look();
        assert!(if overlay == Overlay::Sweeps { marked.0 > 0 } else { marked != plain }, "{label}");
        let legend = driver.sandbox.viewport.overlays.legend();
        let keyless = [Overlay::Spheres, Overlay::Trails, Overlay::SeeThrough, Overlay::Jitter, Overlay::Load];
        assert!(!legend.is_empty() || keyless.contains(&overlay), "{label}");
        driver.click(label);
        driver.wait_until(|_| true);
        assert_eq!((driver.look().0, driver.sandbox.viewport.overlays.count()), (0, 0), "{label}");
    }
}

#[test]
fn detection_by_spheres_shows_a_sphere_round_each_moving_body() {
    let mut driver = Driver::playing(&format!("world.detection = 'spheres'\n{CUBES}"), 1.0);
    driver.wait_until(|_| true);
    assert_eq!(driver.look().1.iter().filter(|(_, is_ghost)| *is_ghost).count(), 3);
}

#[test]
fn the_inspector_shows_a_body_and_how_its_contact_converges() {
    let mut driver = stepped(120);
    driver.click_at(driver.place_of(MIDDLE_CUBE));
    driver.click("Objects (1)");
    driver.catch_up();
    driver.press_all(&["State", "Rotation and inertia"]);
    assert!(
        ["low", "6.000 kg", "awake", "Rotation (quaternion", "Inertia"].iter().all(|text| driver.find(text).is_some())
    );

    driver.click("Contacts 2");
    driver.click("high");
    driver.catch_up();
    assert!(driver.texts().any(|(text, ..)| text.contains("Without")));
    let inspection = driver.sandbox.player.snapshot.debug_data.inspection.as_ref().unwrap();
    let trace = inspection.trace.as_ref().unwrap();
    let weight_of_one_step = 6.0 * 9.81 / 60.0;
    assert_eq!((trace.cold.len(), trace.cold[0]), (31, 0.0));
    for impulse in [trace.warm[0], trace.warm[30], trace.cold[30]] {
        assert!((impulse / weight_of_one_step - 1.0).abs() < 0.1, "{impulse}");
    }
}
