//! Machines built from parts, and things broken, cut and triggered, all by clicks.

use super::*;
use crate::app::host::Home;
use crate::app::viewport::links;
use crate::physics::JointKind;
use crate::render::LinkKind;
use crate::scene::SceneJoint;

/// The near side of a deck that stands on the origin.
const DECK_SIDE: f64 = 0.6;

impl Driver {
    /// A new scene, with a deck on its floor.
    fn with_deck(home: Option<Home>) -> Self {
        let mut driver = Self::launch(Scene::default(), 1.0, |launch| launch.home = home);
        driver.ctrl(Key::N);
        driver.press_all(&["Parts"]);
        driver.click_on(DVec3::ZERO);
        driver
    }

    /// Seven clicks in all.
    fn with_cart(home: Option<Home>) -> Self {
        let mut driver = Self::with_deck(home);
        driver.press_all(&["Wheel", "Mirror"]);
        driver.click_on(DVec3::new(-1.0, 0.1, DECK_SIDE));
        driver.press_all(&["Steering"]);
        driver.click_on(DVec3::new(1.0, 0.4, DECK_SIDE));
        driver
    }

    fn drive(&mut self, keys: &[Key], steps: usize) {
        self.frame(keys.iter().map(|key| key_event(*key, true)));
        self.run_for(steps);
        self.frame(keys.iter().map(|key| key_event(*key, false)));
    }

    fn place(&mut self, name: &str) -> DVec3 {
        body(&self.world(), name).def.position
    }

    fn right_click_on(&mut self, position: DVec3) {
        self.move_to(self.place_of(position));
        [true, false]
            .into_iter()
            .for_each(|pressed| self.frame([self.button_event(PointerButton::Secondary, pressed)]));
        self.catch_up();
    }

    fn reopened(&self) -> Self {
        Self::paused(&self.design().to_toml())
    }

    fn motors(&self) -> Vec<SceneJoint> {
        self.design()
            .joints
            .into_iter()
            .filter(|joint| joint.def.motor.is_some_and(|it| it.position.is_none()))
            .collect()
    }
}

#[test]
fn seven_clicks_make_a_cart_that_drives_straight_and_steers() {
    let built = Driver::with_cart(None);
    assert_eq!(body(&built.design(), "deck").def.position.y, 0.4);
    for (keys, side) in
        [(&[Key::ArrowUp][..], 0.0), (&[Key::ArrowUp, Key::ArrowLeft], -1.0), (&[Key::ArrowUp, Key::ArrowRight], 1.0)]
    {
        let mut driver = built.reopened();
        driver.drive(keys, 110);
        let place = driver.place("deck");
        assert!(place.x > 2.0 && (place.y - 0.4).abs() < 0.05, "{place}");
        assert!(if side == 0.0 { place.z.abs() < 0.1 } else { place.z * side > 1.0 }, "{place}");
    }
}

#[test]
fn eleven_clicks_make_a_catapult_that_throws() {
    let mut driver = Driver::with_deck(None);
    driver.press_all(&["Post"]);
    driver.click_on(DVec3::new(0.05, 0.26, 0.05));
    driver.press_all(&["Plank", "Lever"]);
    driver.click_on(DVec3::new(0.0, 1.35, 0.15));
    driver.press_all(&["Cup"]);
    driver.click_on(DVec3::new(2.1, 1.35, 0.28));
    driver.press_all(&["Ball"]);
    driver.click_on(DVec3::new(2.05, 1.55, 0.44));
    let mut driver = driver.reopened();
    let start = driver.place("ball");
    driver.run_for(30);
    assert!(driver.place("ball").distance(start) < 0.02);
    driver.drive(&[Key::U], 120);
    assert!(driver.place("ball").x < -6.0 && driver.place("deck").y < 0.15, "{}", driver.place("ball"));
}

#[test]
fn a_gear_beside_another_meshes_with_it() {
    let mut driver = Driver::with_deck(None);
    driver.press_all(&["Gear", "Motor"]);
    driver.click_on(DVec3::new(-0.6, 0.26, 0.0));
    driver.press_all(&["Axle"]);
    driver.sandbox.tools.options.spawner.kit.scale = 0.5;
    driver.click_on(DVec3::new(0.08, 0.26, 0.0));
    assert!((driver.place("gear").distance(driver.place("gear-2")) - 0.6).abs() < 1e-4);
    driver.drive(&[Key::ArrowUp], 30);
    let world = driver.world();
    let [big, small] = ["gear", "gear-2"].map(|name| body(&world, name).def.angular_velocity.y);
    assert!(big.abs() > 5.0 && (small / big + 2.0).abs() < 0.01, "{big} and {small}");
}

#[test]
fn every_part_holds_on_every_mount_and_its_mirror_image_too() {
    let mut driver = Driver::with_deck(None);
    driver.press_all(&["Mirror"]);
    let mounts = ["Weld", "Axle", "Motor", "Steering", "Lever", "Thrust", "Spring", "Tether"];
    for ((_, piece, _), mount) in crate::app::tools::Piece::ALL.into_iter().zip(mounts.into_iter().cycle()) {
        driver.press_all(&[piece, mount]);
        driver.click_on(DVec3::new(0.7, 0.1, DECK_SIDE));
        let design = driver.design();
        let moments = design.bodies[1..].iter().map(|body| {
            let centre =
                body.def.position.as_vec3() + body.def.rotation * Vec3::from(body.def.shape.mass_properties().center);
            body.def.total_mass() * (centre.z - design.bodies[1].def.position.z as f32)
        });
        assert!(design.bodies.len() > 3 && moments.sum::<f32>().abs() < 0.01, "{piece} on {mount}");
        assert!(driver.joint_error() < 1e-4, "{piece} on {mount}");
        assert_eq!(driver.reopened().design().joints.len(), design.joints.len());
        driver.ctrl(Key::Z);
        assert_eq!((driver.design().bodies.len(), driver.place("deck").y), (2, 0.13));
    }
}

#[test]
fn a_copied_wheel_keeps_its_axle_and_a_machine_moves_as_one() {
    let mut driver = Driver::with_deck(None);
    driver.press_all(&["Wheel"]);
    driver.click_on(DVec3::new(-1.0, 0.1, DECK_SIDE));
    driver.select("wheel cylinder");
    driver.ctrl(Key::D);
    driver.select("wheel cylinder");
    driver.tap(Key::M);
    driver.catch_up();
    let design = driver.design();
    let axes =
        Vec::from_iter(design.joints.iter().map(|joint| (joint.frames(&design.bodies)[0].rotation * Vec3::X).round()));
    assert_eq!(axes, [Vec3::NEG_Z; 4]);
    assert!(design.joints.iter().all(|joint| joint.def.base == Some(1)) && driver.joint_error() < 1e-4);

    driver.tap(Key::Escape);
    driver.press_all(&["Arrange"]);
    let top = DVec3::new(0.8, 0.53, 0.0);
    driver.drag(driver.place_of(top), driver.place_of(top + DVec3::X));
    let moved = driver
        .design()
        .bodies
        .into_iter()
        .zip(design.bodies)
        .skip(1)
        .map(|(new, old)| new.def.position - old.def.position);
    assert!(moved.into_iter().all(|shift| shift.distance(DVec3::X) < 0.1));
}

#[test]
fn a_right_click_reverses_a_motor_releases_a_part_and_saves_a_machine() {
    let home = tempfile::tempdir().unwrap();
    let mut driver = Driver::with_cart(Some(Home::at(home.path().into())));
    let wheel = driver.place("wheel") + DVec3::new(0.2, 0.1, 0.1);
    driver.right_click_on(wheel);
    driver.press_all(&["Reverse"]);
    assert_eq!(Vec::from_iter(driver.motors().iter().map(|joint| joint.def.motor.unwrap().speed > 0.0)), [false, true]);
    driver.right_click_on(wheel);
    driver.press_all(&["Release on the key O"]);
    driver.drive(&[Key::O], 2);
    assert_eq!((driver.design().joints.len(), driver.world().joints.len()), (6, 5));
    driver.tap(Key::R);
    driver.catch_up();
    driver.right_click_on(wheel);
    driver.press_all(&["Save as a part"]);

    let mut driver = Driver::with_deck(Some(Home::at(home.path().into())));
    driver.press_all(&["Saved", "wheel"]);
    driver.click_on(DVec3::new(0.0, 0.0, 3.0));
    assert_eq!((driver.design().bodies.len(), driver.motors().len()), (9, 2));
    assert!(driver.joint_error() < 1e-4);
}

#[test]
fn many_motors_are_changed_at_once_and_bound_by_a_key_press() {
    let mut driver = Driver::with_cart(None);
    driver.select("wheel to deck");
    driver.press_all(&["Arrange", "Motor"]);
    driver.fill("Strength", &["77"]);
    driver.press_all(&["Reverse", "Up"]);
    driver.tap(Key::L);
    driver.catch_up();
    let motors = driver.motors();
    assert_eq!(motors.len(), 2);
    for SceneJoint { def, binding, .. } in motors {
        assert!(def.motor.is_some_and(|motor| motor.max_force == 77.0 && motor.speed < 0.0));
        assert_eq!(binding.unwrap().keys[0], crate::scene::Key::L);
    }
}

#[test]
fn a_limit_is_dragged_in_the_view_and_a_rod_takes_a_length() {
    let hinge = r#"name = "pivot", type = "hinge", anchor = [0, 3, 0], axis = [0, 0, 1], limits = [-20, 45]"#;
    let mut driver = Driver::paused(&machines::hanging_from(hinge));
    driver.select("pivot");
    driver.press_all(&["Arrange"]);
    let middle = driver.place_of(DVec3::Y * 3.0);
    let at = |degrees: f32| middle + 112.0 * vec2(degrees.to_radians().sin(), degrees.to_radians().cos());
    driver.drag(at(45.0), at(80.0));
    let limits =
        |driver: &Driver| driver.design().joints[0].def.limits.unwrap().map(|limit| limit.to_degrees().round());
    assert_eq!(limits(&driver), [-20.0, 80.0]);
    driver.ctrl(Key::Z);
    assert_eq!(limits(&driver), [-20.0, 45.0]);

    let mut driver = Driver::paused(&machines::hanging_from(
        r#"name = "rod", type = "distance", anchor = [0, 3, 0], second_anchor = [0, 1, 0]"#,
    ));
    driver.select("rod");
    driver.fill("Length", &["1.25"]);
    assert_eq!((driver.design().joints[0].def.limits, driver.place("bob").y), (Some([1.25; 2]), 1.75));
}

#[test]
fn the_knife_cuts_an_arm_whose_joints_go_with_its_halves_and_undo_mends_it() {
    let mut driver = Driver::paused(WORKSHOP);
    let before = driver.design();
    driver.tap(Key::N);
    driver.drag(driver.place_of(DVec3::new(1.8, 4.7, 0.0)), driver.place_of(DVec3::new(1.8, 3.3, 0.0)));
    let cut = driver.reopened().design();
    let [shoulder, wrist] =
        [JointKind::Hinge, JointKind::Ball].map(|kind| &cut.joints.iter().find(|it| it.def.kind == kind).unwrap().def);
    let halves = [shoulder.body, wrist.base.unwrap()].map(|index| &cut.bodies[index].def);
    assert!(halves[0].position.x < 1.8 && halves[1].position.x > 1.8 && driver.joint_error() < 1e-4);
    assert!((halves[0].total_mass() + halves[1].total_mass() - body(&before, "arm").def.total_mass()).abs() < 0.01);
    driver.ctrl(Key::Z);
    assert_eq!((driver.design(), driver.world().joints.len()), (before, 2));
}

#[test]
fn a_strength_and_a_trigger_are_set_in_the_panels() {
    let mut driver = Driver::selecting("crate");
    driver.press_all(&["Breaking", "Shatters", "Experiment", "Triggers", "Add a trigger"]);
    driver.press_all(&["a key is pressed", "a time comes", "show a message", "release a joint"]);
    driver.run_for(58);
    assert!(driver.world().joints.len() == 2 && driver.world().bodies.len() > 8);
    driver.run_for(3);
    assert_eq!(driver.world().joints.len(), 1);
    assert_eq!(driver.reopened().design().instruments.triggers.len(), 1);
}

#[test]
fn edits_after_a_smash_bring_no_body_back_and_lose_no_joint() {
    let blast = "[[trigger]]\nwhen = { time = 0 }\nthen = { explode = 'hand', radius = 0.5, speed = 1 }\n";
    let scene = WORKSHOP.replace("position = [2.7, 4, 0]", "position = [2.7, 4, 0]\nstrength = 100") + blast;
    let mut driver = Driver::paused(&scene);
    driver.run_for(1);
    let count = driver.world().bodies.len();
    driver.select("hand sphere");
    driver.press_all(&["Look"]);
    driver.press_all(&["Glass"]);
    assert!(count > 5 && body(&driver.design(), "hand").glass && driver.world().bodies.len() == count);

    driver.tap(Key::N);
    for x in [1.8, 2.7] {
        driver.drag(driver.place_of(DVec3::new(x, 4.9, 0.0)), driver.place_of(DVec3::new(x, 3.1, 0.0)));
    }
    assert!(driver.world().bodies.len() > count + 1);
    driver.run_for(20);
    let mut replayed =
        Run::play(&Replay::parse(&driver.ask(|run| run.replay().to_toml()), "cuts").unwrap(), 1).unwrap();
    replayed.seek(21);
    assert_eq!((replayed.departure(), replayed.to_scene(0).bodies), (None, driver.world().bodies));
    let design = driver.reopened().design();
    assert_eq!((design.bodies.len(), design.joints.len(), driver.world().joints.len()), (6, 2, 2));
}

#[test]
fn wheels_apart_get_an_open_belt_and_a_thruster_has_a_flame_while_it_fires() {
    let mut driver = Driver::with_deck(None);
    driver.press_all(&["Thruster"]);
    driver.click_on(DVec3::new(0.0, 0.26, 0.0));
    driver.press_all(&["Wheel", "Mirror"]);
    driver.click_on(DVec3::new(-1.0, 0.1, DECK_SIDE));
    driver.click_on(DVec3::new(1.0, 0.4, DECK_SIDE));
    driver.press_all(&["Joint", "Gear"]);
    [-1.0, 1.0].into_iter().for_each(|x| driver.click_on(DVec3::new(x, 0.4, 0.82)));
    let count =
        |driver: &Driver, kind| links(&driver.sandbox.player.snapshot, 1.0).filter(|link| link.kind == kind).count();
    assert_eq!(driver.design().joints.pop().map(|gear| gear.def.ratio), Some(1.0));
    assert_eq!([LinkKind::Rope { length: 0.0 }, LinkKind::Flame].map(|kind| count(&driver, kind)), [2, 0]);
    driver.frame([key_event(Key::I, true)]);
    driver.run_for(1);
    assert_eq!(count(&driver, LinkKind::Flame), 1);
}
