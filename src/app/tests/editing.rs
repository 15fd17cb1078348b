//! Edits to a world that has run on from its design, and what undo and a restart mean there.

use super::*;
use crate::app::viewport::Overlay;
use crate::physics::{BodyKind, JointKind, Mass};
use crate::scene::{Material, Surroundings};

/// After this many steps the crate has landed, and the arm is in mid-swing.
const MID_SWING: usize = 50;

fn height(scene: &Scene, name: &str) -> f64 {
    body(scene, name).def.position.y
}

#[test]
fn a_change_of_material_leaves_the_body_where_it_has_got_to_and_its_design_where_it_was() {
    let mut driver = Driver::workshop_after(MID_SWING);
    let before = driver.world();
    driver.select("hand");
    driver.press_all(&["Custom", "Steel"]);
    let (world, design) = (driver.world(), driver.design());
    let [was, now, designed] = [&before, &world, &design].map(|scene| body(scene, "hand").def.clone());
    assert!(now.position.distance(was.position) < 1e-6 && now.velocity == was.velocity && was.velocity.length() > 1.0);
    assert_eq!((now.mass, designed.mass), (Mass::Density(7800.0), now.mass));
    assert_eq!((designed.position.y, designed.velocity), (4.0, Vec3::ZERO));
    assert_eq!([&world, &design].map(|scene| body(scene, "hand").material), [Some(Material::Steel); 2]);
}

#[test]
fn a_change_of_surroundings_shows_at_once_is_saved_and_can_be_undone() {
    let mut driver = Driver::paused(CUBES);
    let shown = |driver: &Driver| [driver.composition().view_state.surroundings, driver.design().surroundings];
    driver.press_all(&["View", "Plain", "Meadow"]);
    assert_eq!(shown(&driver), [Surroundings::Meadow; 2]);
    driver.ctrl(Key::Z);
    assert_eq!(shown(&driver), [Surroundings::Plain; 2]);
}

#[test]
fn a_deleted_body_comes_back_where_it_was_with_its_joints_and_after_a_restart_as_designed() {
    let mut driver = Driver::workshop_after(MID_SWING);
    let (design, before) = (driver.design(), driver.world());
    driver.select("arm");
    driver.tap(Key::Delete);
    assert_eq!([driver.design(), driver.world()].map(|scene| (scene.bodies.len(), scene.joints.len())), [(4, 0); 2]);
    driver.ctrl(Key::Z);
    let world = driver.world();
    assert!((height(&world, "arm") - height(&before, "arm")).abs() < 1e-6 && driver.joint_error() < 0.01);
    assert_eq!((driver.design(), world.joints.len()), (design.clone(), 2));

    driver.ctrl(Key::Y);
    driver.tap(Key::R);
    assert_eq!(driver.bodies().len(), 4, "a restart is of the design, with its edits");
    driver.ctrl(Key::Z);
    assert_eq!((driver.design(), height(&driver.world(), "arm"), driver.world().joints.len()), (design, 4.0, 2));
}

#[test]
fn a_joint_made_in_mid_swing_holds_from_the_start_of_the_design_too() {
    for preset in ["Hinge", "Ball", "Slider", "Weld", "Rod", "Rope", "Spring"] {
        let mut driver = Driver::workshop_after(MID_SWING);
        let world = driver.world();
        driver.press_all(&["Joint", preset]);
        ["hand", "crate"].into_iter().for_each(|name| driver.click_on(body(&world, name).def.position));
        assert!(driver.world().joints.len() == 3 && driver.joint_error() < 0.01, "{preset}");
        driver.tap(Key::R);
        assert!(driver.world().joints.len() == 3 && driver.joint_error() < 0.01, "{preset}");
        assert!(height(&driver.world(), "arm") < 3.9, "the whole machine takes the pose of that moment");
    }
}

#[test]
fn a_rope_to_empty_space_hangs_a_body_from_the_world() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.press_all(&["Joint", "Rope"]);
    driver.click_on(DVec3::new(-2.0, 3.0, 0.5));
    driver.click_on(DVec3::new(-2.0, 5.0, 0.5));
    let rope = driver.design().joints.remove(2).def;
    assert_eq!((rope.kind, rope.base, rope.limits.unwrap()[0]), (JointKind::Distance, None, 0.0));
    driver.run_for(120);
    assert!(height(&driver.world(), "crate") > 2.0);
}

#[test]
fn freezing_holds_a_body_in_the_air_in_the_world_and_in_the_design() {
    let mut driver = Driver::workshop_after(20);
    let caught = height(&driver.world(), "crate");
    driver.select("crate");
    driver.tap(Key::X);
    driver.run_for(30);
    assert!([driver.world(), driver.design()].iter().all(|scene| (height(scene, "crate") - caught).abs() < 1e-5));
    assert!(caught < 2.6);
    driver.click("Unfreeze");
    driver.run_for(60);
    assert!(height(&driver.world(), "crate") < 0.6);
}

#[test]
fn with_nothing_selected_delete_takes_what_is_under_the_cursor() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.move_to(driver.place_of(DVec3::new(-2.0, 3.0, 0.0)));
    driver.tap(Key::Delete);
    assert!(driver.design().bodies.iter().all(|body| body.name != "crate"));
}

#[test]
fn a_shot_is_no_part_of_the_design_until_it_is_edited() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.click("Shoot");
    driver.click_on(DVec3::new(-4.0, 0.0, 0.0));
    assert!(driver.bodies().len() == 6 && driver.design().bodies.len() == 5 && !driver.sandbox.is_unsaved());
    driver.click("Arrange");
    let shot = driver.bodies()[5].position;
    driver.click_on(shot);
    driver.tap(Key::X);
    assert_eq!(driver.design().bodies[5].def.kind, BodyKind::Static);
    driver.ctrl(Key::Z);
    assert!(driver.design().bodies.len() == 5 && driver.bodies()[5].kind == BodyKind::Dynamic);
}

#[test]
fn a_branch_drops_later_edits_from_the_design_and_undo_brings_them_back() {
    let mut driver = Driver::workshop_after(MID_SWING);
    driver.click("Spawn");
    driver.click_on(DVec3::new(-4.0, 0.0, 2.0));
    driver.run_for(1);
    (0..5).for_each(|_| driver.tap(Key::Comma));
    driver.catch_up();
    assert_eq!((driver.bodies().len(), driver.design().bodies.len()), (5, 6), "looking back changes nothing");
    driver.click("Shoot");
    driver.click_on(DVec3::new(4.0, 0.0, 0.0));
    assert_eq!((driver.bodies().len(), driver.design().bodies.len()), (6, 5));
    driver.ctrl(Key::Z);
    assert_eq!((driver.bodies().len(), driver.design().bodies.len()), (7, 6));
}

#[test]
fn an_edit_happens_in_every_variant_and_each_keeps_its_own_motion() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.tap(Key::V);
    driver.run_for(50);
    let hands = |run: &Run| Vec::from_iter((0..4).map(|variant| body(&run.to_scene(variant), "hand").def.clone()));
    let before = driver.ask(hands);
    driver.select("hand");
    driver.press_all(&["Fixed", "Free", "Guided"]);
    for (was, now) in before.iter().zip(driver.ask(hands)) {
        assert!(now.kind == BodyKind::Kinematic && now.position.distance(was.position) < 1e-5);
    }
    assert!(before[0].position.distance(before[1].position) > 1e-3);
}

#[test]
fn copied_things_are_scene_text_and_paste_at_the_cursor_with_their_joints() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.click("Arrange");
    driver.drag(driver.place_of(DVec3::new(1.4, 5.0, 0.0)), driver.place_of(DVec3::new(3.5, 3.0, 0.0)));
    driver.frame([Event::Copy]);
    driver.settle();
    let copied = Scene::parse(&driver.clipboard, "clipboard").unwrap();
    assert_eq!((copied.bodies.len(), copied.joints.len()), (2, 1));

    driver.move_to(driver.place_of(DVec3::new(-3.0, 0.0, 3.0)));
    driver.frame([Event::Paste(driver.clipboard.clone())]);
    let design = driver.design();
    assert!(body(&design, "hand-2").def.position.distance(DVec3::new(-2.45, 0.3, 3.0)) < 0.01);
    assert!(design.joints.len() == 3 && driver.joint_error() < 1e-4 && driver.sandbox.editor.selection.count() == 3);

    for junk in ["hello", "", "[[body]]\nshape = 3"] {
        driver.frame([Event::Paste(junk.into())]);
        assert!(driver.sandbox.notices.0.last().unwrap().text.starts_with("Nothing was pasted"));
    }
    assert_eq!(driver.design(), design);
}

#[test]
fn one_drag_of_a_number_is_one_undo_and_so_is_a_change_of_settings() {
    let mut driver = Driver::paused(WORKSHOP);
    let design = driver.design();
    driver.click("Rest when still");
    driver.select("crate");
    let size = driver.field("Size", 0);
    driver.drag(size, size + vec2(80.0, 0.0));
    assert!(driver.bodies()[1].shape.local_bounds()[1].x > 0.6 && !driver.design().settings.sleep);
    driver.ctrl(Key::Z);
    assert!(driver.design().bodies == design.bodies && !driver.design().settings.sleep);
    driver.ctrl(Key::Z);
    assert_eq!((driver.world().settings, driver.design()), (design.settings, design));
}

#[test]
fn a_bad_value_or_a_taken_name_changes_nothing() {
    let mut driver = Driver::selecting("crate");
    driver.fill("Name", &["arm"]);
    driver.fill("Position", &["nan", "1e14"]);
    assert!(driver.sandbox.notices.0[0].text.contains("position"));
    driver.fill("Size", &["1e9", "abc"]);
    assert!(!driver.sandbox.is_unsaved() && driver.design() == Scene::parse(WORKSHOP, "").unwrap());
}

#[test]
fn the_outliner_searches_and_edits_a_hundred_thousand_bodies_and_lays_out_only_a_few() {
    let grid =
        "grid = [{ name = 'Cube', count = [100, 10, 100], gap = 1, shape = { type = 'box', size = [1, 1, 1] } }]";
    let mut driver = Driver::paused(grid);
    driver.click("Objects");
    assert!(driver.find("Search 100000 objects").is_some() && driver.texts().count() < 100);
    driver.select("cube-9999");
    assert_eq!(driver.sandbox.editor.selection.count(), 11);
    driver.press_all(&["Custom", "Ice"]);
    assert_eq!(driver.bodies().iter().filter(|body| body.friction < 0.01).count(), 11);
}

#[test]
fn any_run_of_edits_is_undone_to_the_first_design_and_redone_to_the_last() {
    for seed in 0..4 {
        let (mut driver, mut random) = (Driver::paused(WORKSHOP), fastrand::Rng::with_seed(seed));
        let first = driver.design();
        for _ in 0..60 {
            let editor = &mut driver.sandbox.editor;
            editor.selection = editor.design.order().iter().copied().filter(|_| random.u8(..4) == 0).collect();
            use EditAction::*;
            let verbs = [Duplicate, Duplicate, Delete, Freeze, AdoptPoses, Undo, Redo];
            let others = [Action::Step, Action::Step, Action::Step, Action::StepBack, Action::Restart];
            driver.perform(random.choice(Vec::from_iter(verbs.map(Action::Edit).into_iter().chain(others))).unwrap());
            driver.wait_until(|_| true);
        }
        let (last, mut undone) = (driver.design(), 0);
        assert_eq!(Scene::parse(&last.to_toml(), "last").unwrap(), last, "seed {seed}");
        while driver.sandbox.editor.history.labels()[0].is_some() {
            driver.perform(Action::Edit(EditAction::Undo));
            undone += 1;
        }
        assert_eq!(driver.design(), first, "seed {seed}");
        (0..undone).for_each(|_| driver.perform(Action::Edit(EditAction::Redo)));
        assert_eq!(driver.design(), last, "seed {seed}");
    }
}

#[test]
fn a_joint_takes_other_bodies_by_name_and_stays_where_it_is() {
    let mut driver = Driver::workshop_after(MID_SWING);
    driver.select("wrist");
    driver.press_all(&["Joins hand to arm"]);
    driver.fill("Base", &["crate"]);
    assert!(driver.world().joints[1].def.base == Some(1) && driver.joint_error() < 0.01);
    driver.tap(Key::R);
    assert!(driver.design().joints[1].def.base == Some(1) && driver.joint_error() < 0.01);
}

#[test]
fn turns_that_are_typed_into_a_hinge_reach_the_world_too() {
    let mut driver = Driver::selecting("shoulder");
    driver.press_all(&["Advanced"]);
    driver.fill("Turns", &["2"]);
    let turns = |driver: &mut Driver| [driver.design(), driver.world()].map(|scene| scene.joints[0].def.turns);
    assert_eq!(turns(&mut driver), [2; 2]);
    driver.ctrl(Key::Z);
    assert_eq!(turns(&mut driver), [0; 2]);
}

#[test]
fn esc_that_closes_a_menu_keeps_the_selection_and_typing_in_a_name_deletes_nothing() {
    let mut driver = Driver::selecting("crate");
    driver.click("Edit");
    driver.tap(Key::Escape);
    driver.settle();
    driver.click_at(driver.field("Name", 0));
    [Key::X, Key::Delete, Key::R].into_iter().for_each(|key| driver.tap(key));
    driver.frame([Event::Cut, Event::Paste("s".into())]);
    assert!(driver.bodies().len() == 5 && driver.bodies()[1].kind == BodyKind::Dynamic);
    assert_eq!(driver.sandbox.editor.selection.count(), 1);
}

#[test]
fn several_bodies_show_only_what_they_share_and_take_any_value_typed() {
    let text = "body = [{ name = 'a', shape = { type = 'sphere', radius = 1 }, friction = 0.25, restitution = 0.75 },
        { name = 'b', shape = { type = 'sphere', radius = 1 }, position = [3, 0, 0], restitution = 0.75, glass = true }]";
    let mut driver = Driver::paused(text);
    driver.select("sphere");
    driver.press_all(&["Mass and surface"]);
    assert!(driver.find_whole("0.75").is_some() && driver.find_whole("0.25").or(driver.find_whole("0.6")).is_none());
    assert_eq!(driver.texts().filter(|(text, ..)| *text == "Mixed").count(), 1);
    driver.fill("Friction", &["0.25"]);
    driver.press_all(&["Look", "Mixed"]);
    assert!(driver.design().bodies.iter().all(|body| body.def.friction == 0.25 && body.glass));
}

#[test]
fn the_run_that_a_restart_ended_comes_back_with_its_timeline_and_its_edits() {
    let mut driver = Driver::workshop_after(10);
    driver.delete("crate");
    driver.run_for(25);
    let world = driver.world();
    for _ in 0..2 {
        driver.tap(Key::R);
        driver.run_for(3);
    }
    assert!(driver.find("Restarted. Shift+R").is_some());
    driver.chord(Modifiers::SHIFT, Key::R);
    assert!(driver.world() == world && driver.sandbox.player.playback().end == 35);
    driver.perform(Action::Seek(5));
    driver.catch_up();
    assert_eq!(driver.bodies().len(), 5);
    driver.ctrl(Key::Z);
    assert_eq!((driver.bodies().len(), driver.design().bodies.len()), (5, 5));
}

#[test]
fn going_back_loses_no_edit_made_since() {
    let mut driver = Driver::workshop_after(10);
    driver.tap(Key::R);
    driver.delete("crate");
    driver.chord(Modifiers::SHIFT, Key::R);
    assert!(driver.find("Undo the edits").is_some() && driver.design().bodies.len() == 4);
    driver.ctrl(Key::Z);
    driver.chord(Modifiers::SHIFT, Key::R);
    assert_eq!(driver.sandbox.player.playback().step, 10);
}

#[test]
fn a_rewind_finds_the_trails_as_they_were() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.sandbox.viewport.overlays.toggle(Overlay::Trails);
    driver.catch_up();
    driver.run_for(33);
    let trails = driver.sandbox.player.snapshot.debug_data.trails.clone();
    assert!(trails.iter().any(|(_, trail)| trail.len() > 30));
    driver.run_for(200);
    driver.perform(Action::Seek(33));
    driver.catch_up();
    assert_eq!(driver.sandbox.player.snapshot.debug_data.trails, trails);
}
