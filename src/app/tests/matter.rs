//! Spawning, picking, holding, stirring and blasting matter.

use super::*;
use crate::app::tools::{Hold, Preset};
use crate::lab::Snapshot;
use crate::render::CloudKind;

const FLOOR: &str = r#"
    camera = { position = [0, 2, 5], target = [0, 1, 0] }
    [[body]]
    kind = "static"
    shape = { type = "box", size = [200, 2, 200] }
    position = [0, -1, 0]
"#;
const WEIGHTLESS: &str = "[world]\ngravity = [0, 0, 0]\n";
const SHEET: &str = "[[cloth]]\nsize = [1, 1]\nresolution = [5, 5]\nposition = [0, 1, 0]\nangles = [90, 0, 0]\n";
const WATER: &str = "[[liquid]]\nsize = [0.8, 0.8, 0.8]\nspacing = 0.1\nposition = [0, 1, 0]\n";
const PANE: &str =
    "[[body]]\nkind = 'static'\nglass = true\nshape = { type = 'box', size = [3, 3, 0.05] }\nposition = [0, 1.5, 1]\n";

fn paused(tables: &[&str]) -> Driver {
    let mut driver = Driver::playing(&format!("{FLOOR}{}", tables.concat()), 1.0);
    [Key::Space, Key::R].into_iter().for_each(|key| driver.tap(key));
    driver.wait_until(|_| true);
    driver
}

fn snapshot(driver: &Driver) -> &Snapshot {
    &driver.sandbox.player.snapshot
}

fn middle(driver: &Driver) -> DVec3 {
    let [low, high] = snapshot(driver).matter[0].bounds;
    low.midpoint(high)
}

/// Drags to the right, with a step for each move.
fn drag_right(driver: &mut Driver) {
    for _ in 0..15 {
        driver.move_to(driver.place + vec2(8.0, 0.0));
        driver.step(1);
    }
}

#[test]
fn every_kind_of_matter_and_field_is_spawned_at_the_cursor_and_undone() {
    let mut driver = paused(&[]);
    driver.click("Spawn");
    for (category, all) in [("Matter", &Preset::MATTER[..]), ("Fields", &Preset::FIELDS[..])] {
        driver.click(category);
        for (_, label, _) in all {
            driver.click(label);
            driver.click_at(driver.place_of(DVec3::X));
            driver.wait_until(|_| true);
            let Snapshot { bodies, matter, fields, .. } = snapshot(&driver);
            let mut places = Vec::from_iter(bodies[1..].iter().map(|body| body.pose(1.0).position));
            places.extend(fields.iter().map(|field| field.def.position));
            places.extend(matter.iter().map(|piece| piece.bounds[0].midpoint(piece.bounds[1])));
            assert_eq!(places.len(), 1, "{label}");
            assert!(places[0].with_y(0.0).distance(DVec3::X) < 0.05 && places[0].y > -1e-3, "{label}: {places:?}");
            driver.perform(Action::Edit(EditAction::Undo));
        }
    }
}

#[test]
fn water_that_is_aimed_at_the_side_of_a_tank_is_spawned_inside_it() {
    let mut driver = paused(&[]);
    driver.press_all(&["Spawn", "Matter", "Tank"]);
    driver.click_on(DVec3::ZERO);
    driver.press_all(&["Water"]);
    driver.click_on(DVec3::new(0.0, 0.5, 0.875));
    let place = driver.design().matter[0].def.position;
    assert!(place.z.abs() < 0.875 && place.y < 1.0, "{place}");
    assert_eq!(place, (place * 1e6).round() / 1e6, "a file gives it in a few digits");
}

#[test]
fn the_preview_rests_on_what_is_under_the_cursor_and_the_body_takes_its_place() {
    let mut driver = Driver::new();
    driver.tap(Key::Space);
    driver.click("Spawn");
    for aim in [DVec3::new(1.5, 0.0, 2.0), DVec3::Y] {
        driver.move_to(driver.place_of(aim));
        let ghosts =
            Vec::from_iter(driver.composition().picture(0, &[]).extras.iter().map(|ghost| ghost.pose.position));
        assert!(ghosts.len() == 1 && ghosts[0].distance(aim + DVec3::Y * 0.35) < 0.02, "{ghosts:?}");
        driver.click_at(driver.place);
        assert!(driver.bodies().last().unwrap().position.distance(ghosts[0]) < 0.002);
        driver.wait_until(|_| true);
    }
    driver.tap(Key::Num1);
    assert!(driver.composition().preview.is_none());
}

#[test]
fn cloth_is_held_by_the_point_under_the_cursor_and_follows_the_hand() {
    let mut driver = paused(&[WEIGHTLESS, SHEET]);
    driver.press_at(driver.place_of(DVec3::new(0.45, 1.02, 0.0)));
    assert!(matches!(driver.sandbox.pointer.grab().unwrap().hold, Hold::Point(14)));
    drag_right(&mut driver);
    assert!(middle(&driver).x > 0.2, "{}", middle(&driver));
}

#[test]
fn a_drag_through_glass_stirs_the_liquid_behind_it() {
    let mut driver = paused(&[WEIGHTLESS, WATER, PANE]);
    driver.press_at(driver.place_of(DVec3::Y));
    assert!(matches!(driver.sandbox.pointer.grab().unwrap().hold, Hold::Stirring(_)));
    drag_right(&mut driver);
    assert!(middle(&driver).x > 0.05, "{}", middle(&driver));
}

#[test]
fn a_body_is_picked_through_liquid_and_glass_and_the_glass_where_nothing_is_behind_it() {
    let ball = "[[body]]\nshape = { type = 'sphere', radius = 0.15 }\nposition = [0, 1, 0]\n";
    let mut driver = paused(&[WATER, PANE, ball]);
    for (aim, body) in [(DVec3::Y, 2), (DVec3::new(1.0, 1.0, 1.0), 1)] {
        driver.move_to(driver.place_of(aim));
        assert_eq!(driver.sandbox.pointer.aim.unwrap().1.unwrap().body, driver.id(body));
    }
}

#[test]
fn matter_is_picked_where_it_is_drawn_between_steps() {
    let mut driver = paused(&[WEIGHTLESS, SHEET, "velocity = [60, 0, 0]\ndrag = 0\nlift = 0\n"]);
    driver.step(1);
    let is_hit = |progress| snapshot(&driver).cast_ray(DVec3::new(0.25, 1.0, 5.0), Vec3::NEG_Z, progress).is_some();
    assert_eq!([0.0, 0.5, 1.0].map(is_hit), [true, true, false]);
}

#[test]
fn a_blast_throws_what_is_in_reach_away_from_the_click() {
    let mut driver = Driver::new();
    driver.tap(Key::Space);
    driver.tap(Key::Num4);
    driver.click_at(driver.place_of(DVec3::new(1.5, 0.0, 0.0)));
    let speeds = Vec::from_iter(driver.bodies()[1..].iter().map(|body| body.velocity));
    assert!(speeds[0].length() < 0.1 && speeds[1].x < -3.0 && speeds[2].x > 3.0 && speeds[2].y > 1.0, "{speeds:?}");
}

#[test]
fn the_liquid_card_changes_the_view_and_the_count_of_particles() {
    let mut driver = paused(&[WATER]);
    driver.settle();
    driver.press_all(&["View", "Smooth surface", "Speed colours", "World"]);
    assert!(matches!(driver.composition().picture(0, &[]).matter.clouds[0].kind, CloudKind::Speeds(_)));
    assert!(driver.texts().any(|(text, ..)| text.contains("m/s")));
    for (button, count) in [("More", 1000), ("Fewer", 512)] {
        driver.click(button);
        driver.wait_until(|_| true);
        assert_eq!(snapshot(&driver).liquid.as_ref().unwrap().count, count);
    }
}

#[test]
fn a_scene_of_matter_alone_is_framed() {
    let driver = Driver::playing(&format!("{WEIGHTLESS}{}", SHEET.replace("[0, 1, 0]", "[500, 1, 0]")), 1.0);
    assert!(driver.place_of(DVec3::new(500.0, 1.0, 0.0)).distance(Pos2::new(640.0, 360.0)) < 2.0);
}

#[test]
fn the_gallery_is_narrowed_by_category_and_by_search() {
    let mut driver = Driver::new();
    driver.click("Scenes");
    let shown = |driver: &Driver| ["Tower", "Honey", "Dam break"].map(|title| driver.find(title).is_some());
    driver.click("Liquid");
    assert_eq!(shown(&driver), [false, true, true]);
    driver.click("Search");
    driver.frame([Event::Text("PANCAKES pours".into())]);
    driver.settle();
    assert_eq!(shown(&driver), [false, true, false]);
    driver.tap(Key::Enter);
    driver.wait_until(|sandbox| sandbox.title() == "Honey");
}
