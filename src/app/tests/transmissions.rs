//! Gears, pulleys and a body's rarer properties, made in the window.

use super::user::body;
use super::*;
use crate::physics::{JointKind, Lock};

const PARTS: &str = r#"
    camera = { position = [0, 2, 9], target = [0, 2, 0] }
    body = [
        { name = "big", shape = { type = "cylinder", radius = 1, length = 0.2 }, position = [-1, 2, 0], angles = [90, 0, 0] },
        { name = "small", shape = { type = "cylinder", radius = 0.5, length = 0.2 }, position = [0.5, 2, 0], angles = [90, 0, 0] },
        { name = "rack", shape = { type = "box", size = [2, 0.2, 0.2] }, position = [-1.5, 0.9, 0] },
        { name = "loose", shape = { type = "box", size = [0.5, 0.5, 0.5] }, position = [2, 2, 0], mass = 3 },
        { name = "light", shape = { type = "box", size = [0.5, 0.5, 0.5] }, position = [2, 1, 2], mass = 1 },
    ]
    joint = [
        { name = "axle", type = "hinge", bodies = ["big"], axis = [0, 0, 1] },
        { type = "hinge", bodies = ["small"], axis = [0, 0, 1] },
        { type = "slider", bodies = ["rack"], axis = [1, 0, 0] },
    ]
"#;

impl Driver {
    fn join_parts(&mut self, preset: &str, names: [&str; 2]) {
        let world = self.world();
        self.press_all(&["Joint", preset]);
        names.into_iter().for_each(|name| self.click_on(body(&world, name).def.position + DVec3::new(0.1, 0.05, 0.0)));
    }
}

#[test]
fn two_clicks_mesh_parts_as_their_rims_would_and_a_gear_goes_and_comes_back_with_its_hinge() {
    let mut driver = Driver::paused(PARTS);
    let ratios = |driver: &mut Driver| {
        let joints = driver.world().joints.into_iter();
        Vec::from_iter(joints.filter(|it| it.def.kind == JointKind::Gear).map(|it| it.def.ratio))
    };
    [["big", "small"], ["big", "rack"], ["big", "loose"]].into_iter().for_each(|pair| driver.join_parts("Gear", pair));
    assert_eq!(ratios(&mut driver), [-2.0, 1.0]);
    driver.delete("axle");
    assert!(ratios(&mut driver).is_empty());
    driver.ctrl(Key::Z);
    assert_eq!(ratios(&mut driver), [-2.0, 1.0]);
}

#[test]
fn two_clicks_make_an_atwood_machine() {
    let mut driver = Driver::paused(PARTS);
    driver.press_all(&["Joint", "At the middle"]);
    driver.join_parts("Pulley", ["loose", "light"]);
    driver.run_for(30);
    assert!((body(&driver.world(), "light").def.velocity.y - 0.25 * 9.81).abs() < 0.01);
}

#[test]
fn a_lock_and_a_layer_are_set_in_a_bodys_properties() {
    let mut driver = Driver::selecting("crate");
    driver.press_all(&["Special"]);
    driver.fill("Ignores", &["glass, ghost"]);
    driver.press_all(&["Weight"]);
    driver.click_at(driver.field("Lock move", 1));
    driver.run_for(10);
    let world = driver.world();
    let def = &body(&world, "crate").def;
    assert_eq!((&def.lock[..], &def.ignores.join("+")[..], def.velocity.y), (&[Lock::Y][..], "glass+ghost", 0.0));
}
