//! Editing cloth, soft bodies, particles, liquid and fields, in panels that must fit the opening window.

use super::*;
use crate::physics::{Effect, Substance};

/// One of each, with the sheet hanging upright from its top edge.
const EVERYTHING: &str = r#"
    camera = { position = [0, 3, 12], target = [0, 2, 0] }
    body = [
        { name = "floor", kind = "static", shape = { type = "box", size = [200, 2, 200] }, position = [0, -1, 0] },
        { name = "pole", kind = "static", shape = { type = "capsule", radius = 0.2, length = 1 }, position = [2, 4, 0] },
        { name = "wheel", shape = { type = "cylinder", radius = 0.4, length = 0.2 }, position = [2, 2, 0] },
    ]
    joint = [{ name = "axle", type = "ball", bodies = ["wheel"], limits = [-9, 9], swing_limit = 9, spring = { stiffness = 1 } }]
    cloth = [{ name = "sheet", size = [2, 2], resolution = [5, 5], position = [0, 3, 0], angles = [90, 0, 0], pin = [{ min = [-2, 3.9, -1], max = [2, 4.1, 1] }] }]
    soft_body = [{ name = "jelly", shape = { type = "box", size = [1, 1, 1] }, spacing = 0.5, position = [-3, 0.5, 0] }]
    balloon = [{ name = "ball", resolution = 1, position = [4, 1, 0] }]
    particles = [{ name = "sparks", size = [0.1, 0.1, 0.1], emitter = { rate = 10 }, lifetime = 1, position = [-5, 1, 0] }]
    liquid = [{ name = "puddle", size = [0.2, 0.2, 0.2], tap = { speed = 0.1 }, position = [6, 0.1, 0] }]
    wind = [{ name = "breeze", position = [0, 9, 0], size = [1, 1, 1] }]
    attractor = [{ name = "magnet", position = [0, 19, 0], size = [1, 1, 1] }]
    water = [{ name = "pond", position = [20, 0, 0], size = [1, 1, 1] }]
    drain = [{ name = "plug", position = [30, 0, 0], size = [1, 1, 1] }]
"#;

fn only_the_sheet() -> String {
    EVERYTHING.lines().take_while(|line| !line.contains("soft_body")).collect::<Vec<_>>().join("\n")
}

fn sheet(driver: &mut Driver) -> Vec<DVec3> {
    driver.world().matter.remove(0).def.state.unwrap().points.iter().map(|point| point.position).collect()
}

#[test]
fn the_pin_tool_holds_a_point_and_lets_it_go() {
    let mut driver = Driver::paused(&only_the_sheet());
    driver.click("Pin");
    driver.click_on(DVec3::new(0.0, 3.95, 0.0));
    driver.click_on(DVec3::new(0.95, 2.05, 0.0));
    assert_eq!(driver.design().matter[0].def.pins.len(), 1);
    let start = sheet(&mut driver);
    driver.run_for(40);
    let still = sheet(&mut driver).into_iter().zip(start).filter(|(now, then)| now.distance(*then) < 1e-4);
    assert_eq!(Vec::from_iter(still.map(|(now, _)| now.round())), [DVec3::new(1.0, 2.0, 0.0)]);
}

#[test]
fn a_pin_ties_to_the_selected_body_and_goes_and_comes_back_with_it() {
    let mut driver = Driver::paused(EVERYTHING);
    driver.click("Pin");
    driver.click_on(DVec3::new(2.0, 4.0, 0.0));
    driver.click_on(DVec3::new(0.95, 2.05, 0.0));
    let pinned = |scene: Scene| Vec::from_iter(scene.matter[0].def.pins.iter().map(|pin| pin.body));
    let holders = |driver: &mut Driver| [driver.design(), driver.world()].map(pinned);
    assert_eq!(holders(&mut driver), [[None, Some(1)]; 2]);
    driver.tap(Key::Delete);
    assert_eq!(holders(&mut driver), [[None]; 2]);
    driver.ctrl(Key::Z);
    assert_eq!(holders(&mut driver), [[None, Some(1)]; 2]);
}

#[test]
fn cloth_takes_its_pins_along_when_it_is_moved_turned_or_resized() {
    let mut driver = Driver::paused(&only_the_sheet());
    driver.select("sheet");
    driver.fill("Size", &["6", "3"]);
    driver.fill("Position", &["1", "6"]);
    driver.fill("Angles", &["90", "0", "30"]);
    let start = sheet(&mut driver);
    driver.run_for(20);
    let held: Vec<_> = sheet(&mut driver).iter().zip(&start).map(|(now, then)| now.distance(*then) < 1e-4).collect();
    assert_eq!(held, Vec::from_iter((0..25).map(|index| index < 5)));
}

#[test]
fn frozen_matter_stays_as_it_stood_through_a_restart_and_then_falls_from_there() {
    let falling = EVERYTHING.replace("angles = [90, 0, 0], ", "").replace("[-3, 0.5, 0]", "[-3, 4, 0]");
    let falling = falling.replace("[4, 1, 0]", "[4, 4, 0]").replace("[6, 0.1, 0]", "[6, 4, 0]");
    let falling = falling.replace("emitter = { rate = 10 }, ", "");
    let names = ["sheet", "jelly", "ball", "sparks", "puddle"];
    for (index, young) in (0..names.len()).map(|index| (index, 1e5)).chain([(1, 1e9)]) {
        let name = names[index];
        let mut driver =
            Driver::paused(&falling.replace("spacing = 0.5,", &format!("spacing = 0.5, young = {young},")));
        let places = |scene: Scene| {
            Vec::from_iter(scene.matter[index].def.state.as_ref().unwrap().points.iter().map(|point| point.position))
        };
        let furthest = |a: &[DVec3], b: &[DVec3]| a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
        let designed = driver.design();
        driver.run_for(10);
        let stood = places(driver.world());
        driver.select(name);
        driver.click("Freeze");
        driver.run_for(10);
        assert!(furthest(&places(driver.world()), &stood) < 1e-5, "{name}");
        driver.tap(Key::R);
        driver.run_for(10);
        assert!(furthest(&places(driver.world()), &stood) < 1e-5, "{name}");
        driver.select(name);
        driver.click("Unfreeze");
        driver.run_for(10);
        assert!((0.03..0.2).contains(&furthest(&places(driver.world()), &stood)), "{name}");
        [Key::Z; 2].into_iter().for_each(|key| driver.ctrl(key));
        assert_eq!(driver.design(), designed);
    }
}

#[test]
fn frozen_matter_that_is_turned_or_resized_is_still_frozen() {
    let mut driver = Driver::paused(EVERYTHING);
    driver.select("balloon");
    driver.click("Freeze");
    driver.fill("Angles", &["10", "20", "30"]);
    driver.fill("Radius", &["0.8"]);
    let places = |driver: &mut Driver| driver.world().matter.remove(2).def.state.unwrap().points;
    let start = places(&mut driver);
    driver.run_for(10);
    assert!(places(&mut driver).iter().zip(start).all(|(now, then)| now.position.distance(then.position) < 1e-5));
    driver.click("Unfreeze");
    assert!(!driver.design().matter[2].def.frozen);
}

#[test]
fn matter_carries_on_through_a_change_of_material_and_fields_change_at_once() {
    let mut driver = Driver::paused(&EVERYTHING.replace("angles = [90, 0, 0], ", ""));
    driver.run_for(15);
    let fallen = sheet(&mut driver);
    driver.select("sheet");
    driver.fill("Mass", &["3"]);
    assert!(sheet(&mut driver).iter().zip(&fallen).all(|(now, then)| now.distance(*then) < 1e-4) && fallen[0].y < 2.9);
    driver.select("breeze");
    driver.fill("Gusts", &["1"]);
    for scene in [driver.design(), driver.world()] {
        assert!(matches!(&scene.matter[0].def.substance, Substance::Cloth(cloth) if cloth.mass == 3.0));
        assert!(matches!(scene.fields[0].def.effect, Effect::Wind(wind) if wind.gust == 1.0));
    }
}

#[test]
fn every_kind_of_thing_is_duplicated_deleted_and_recorded() {
    let mut driver = Driver::paused(EVERYTHING);
    let design = driver.design();
    let counts = |scene: Scene| [scene.bodies.len(), scene.joints.len(), scene.matter.len(), scene.fields.len()];
    [Key::A, Key::D].into_iter().for_each(|key| driver.ctrl(key));
    assert_eq!([driver.design(), driver.world()].map(counts), [[6, 2, 10, 8]; 2]);
    driver.run_for(2);
    driver.ctrl(Key::A);
    driver.tap(Key::Delete);
    assert_eq!(counts(driver.world()), [0; 4]);
    [Key::Z, Key::Z].into_iter().for_each(|key| driver.ctrl(key));
    driver.run_for(2);
    assert_eq!((driver.design(), counts(driver.world())), (design, [3, 1, 5, 4]));

    let text = driver.ask(|run| run.replay().to_toml());
    let mut run = Run::play(&Replay::parse(&text, "edits").unwrap(), 1).unwrap();
    run.seek(4);
    // A replay names the device that ran.
    let mut world = driver.world();
    world.set("liquid_device", "cpu").unwrap();
    assert_eq!((run.departure(), run.to_scene(0)), (None, world));
}

fn check(driver: &Driver, after: &str) {
    let window = driver.context.content_rect();
    // The outliner's rows scroll, and a popup lies over what is under it.
    let is_row = |clip: &Rect| (60.0..90.0).contains(&clip.height()) || clip.left() < 100.0 && clip.top() > 200.0;
    let texts: Vec<_> = driver.texts().filter(|(text, _, clip)| !text.is_empty() && !is_row(clip)).collect();
    for (index, (text, rect, clip)) in texts.iter().enumerate() {
        assert!(window.intersect(*clip).expand(1.0).contains_rect(*rect), "`{text}` is cut off after `{after}`");
        let other =
            texts[..index].iter().find(|(_, other, _)| other.shrink(0.5).intersects(*rect)).map(|(other, ..)| other);
        assert!(other.is_none() || driver.context.any_popup_open(), "`{text}` overlaps {other:?} after `{after}`");
        let is_in_right_column = rect.left() > window.right() - 256.0;
        let is_in_card = rect.right() < window.right() - 20.0;
        assert!(!is_in_right_column || is_in_card, "`{text}` leaves its card after `{after}`");
    }
}

#[test]
fn every_page_of_every_kind_of_thing_fits() {
    let pages: [(&str, &[&str]); 12] = [
        (
            "wheel cylinder",
            &[
                "Mass and surface",
                "Look",
                "Motion",
                "Special",
                "Grip",
                "Weight",
                "Thrust",
                "State",
                "Turning",
                "Energy and",
                "Rotation and",
                "Contacts",
                "Properties",
            ],
        ),
        ("axle", &["Limits", "Motor", "Spring", "Joins", "Advanced"]),
        ("sheet", &["Weave", "Contact and air", "Pins", "Colour and"]),
        ("jelly", &["Material"]),
        ("balloon", &["Skin"]),
        ("sparks", &["Material", "Block and"]),
        ("puddle", &["Block and", "Advanced"]),
        ("breeze", &[]),
        ("magnet", &[]),
        ("pond", &[]),
        ("plug", &[]),
        ("l", &[]),
    ];
    for scale in [1.0, 2.0] {
        let mut driver = Driver::launch(Scene::parse(EVERYTHING, "").unwrap(), scale, |launch| launch.paused = true);
        for (query, folds) in pages {
            driver.select(query);
            check(&driver, query);
            for fold in folds {
                driver.press_all(&[fold]);
                check(&driver, &format!("{query}, {fold}"));
            }
        }
        let tools = ["Arrange", "Rotate", "Scale", "Joint", "Pin"];
        for opener in [&["World", "Cloth and liquid"][..], &tools, &["Edit", "Edit", "File"]].concat() {
            driver.press_all(&[opener]);
            check(&driver, opener);
        }
        assert_eq!(driver.sandbox.editor.history.labels(), [None, None]);
    }
}

#[test]
fn a_motor_with_all_its_options_fits() {
    let mut driver = Driver::selecting("shoulder");
    driver.press_all(&["Motor", "Driven", "As a servo", "By keys", "Coasts"]);
    check(&driver, "Coasts");
    assert!(driver.design().joints[0].binding.is_some_and(|binding| binding.idle_force.is_some()));
}

#[test]
#[ignore = "needs fonts for Korean and Chinese"]
fn korean_and_chinese_names_have_glyphs() {
    let driver = Driver::playing("name = '시소 跷跷板'", 1.0);
    let fonts = driver.context.fonts(|fonts| fonts.discovered_fonts().len());
    assert!(fonts > 0);
    assert!(driver.context.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::proportional(19.0), "시소跷板")));
}
