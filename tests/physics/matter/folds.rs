//! Cloth that lies on itself or on other cloth, with and without a load.

use super::*;

/// A 1 m sheet on the floor, folded along its middle threads into 2 or 4 layers that start well apart. `points` is odd.
fn folded(rig: &mut Rig, points: u32, thickness: f32, layers: u8) -> MatterId {
    rig.add(floor());
    let id = rig.put(sheet(1.0, points, |cloth| (cloth.thickness, cloth.mass) = (thickness, 0.25)));
    rig.remake(id, |_, point| {
        let Vec3 { x, z, .. } = point.position.as_vec3();
        let side = |along: f32| if along == 0.0 { 0.0 } else { along.signum() };
        let level = 1.5 + (1.0 - 0.5 * side(x)) * if layers == 4 { side(z) } else { -1.0 };
        // The inner layers of the second fold lie back from the outer ones.
        let (x, z) = (-x.abs(), if layers == 4 { -z.abs() - thickness * (side(x) + 1.0) } else { z });
        point.position = Vec3::new(x, thickness * (0.5 + 1.5 * level), z).as_dvec3();
    })
}

/// That of a point of the top layer, far from the folds.
fn top_height(rig: &Rig, id: MatterId, layers: u8) -> f32 {
    let places = rig.places(id);
    let side = places.len().isqrt();
    let [near, far] = [side / 8, side - 1 - side / 8];
    places[if layers == 4 { near + side * far } else { far + side * (side / 2) }].y
}

#[test]
fn a_folded_sheet_lies_at_its_thickness_for_each_layer_and_sleeps() {
    for (points, thickness, layers) in [(11, 0.01, 2), (11, 0.01, 4), (51, 0.002, 2), (51, 0.005, 4)] {
        let mut rig = rig();
        let id = folded(&mut rig, points, thickness, layers);
        let name = format!("{layers} layers of {points} points, {thickness} m thick");
        rig.at_most(format!("{name}: crossings at the start"), rig.crossings([id; 2]), 0.0);
        rig.run(2.5);
        let expected = thickness * (f32::from(layers) - 0.5);
        rig.near(format!("{name}: the top"), top_height(&rig, id, layers), expected, 0.02 * expected);
        rig.at_most(format!("{name}: crossings"), rig.crossings([id; 2]), 0.0);
        rig.check(format!("{name}: sleeps"), rig.matter(id).unwrap().is_asleep());
    }
}

#[test]
fn a_heavy_crate_neither_squeezes_a_folded_sheet_nor_presses_it_through_itself() {
    for mass in [1.0, 200.0] {
        let mut rig = rig();
        let id = folded(&mut rig, 21, 0.01, 2);
        let load = rig.add(cube(0.25).weighing(mass).at(-0.3, 0.2, 0.03));
        rig.run(3.0);
        rig.near(format!("the underside of {mass} kg"), rig.center(load).y - 0.125, 0.02, 0.002);
        rig.at_most("crossings", rig.crossings([id; 2]), 0.0);
        rig.check("it sleeps", rig.matter(id).unwrap().is_asleep());
    }
}

#[test]
fn the_upper_layer_of_a_fold_holds_on_a_slope() {
    let mut rig = rig();
    rig.sleepless();
    let id = folded(&mut rig, 21, 0.01, 2);
    rig.run(1.0);
    rig.configure(|settings| settings.gravity = Quat::from_rotation_z(-0.25) * Vec3::NEG_Y * G);
    rig.run(1.0);
    let before = rig.middle(id);
    rig.run(3.0);
    rig.near_vector("its middle", rig.middle(id), before, 2e-4);
}

#[test]
fn a_sheet_that_starts_through_itself_does_not_thrash() {
    let mut rig = rig();
    rig.add(floor());
    let id = rig.put(sheet(1.0, 16, |_| {}));
    // Its section is a loop, whose ends cross.
    let id = rig.remake(id, |_, point| {
        let along = 3.6 * point.position.x;
        (point.position.x, point.position.y) = (0.12 * along * (along * along - 2.0), 0.01 + 0.1 * along * along);
    });
    rig.at_least("crossings", rig.crossings([id; 2]), 1.0);
    rig.run(4.0);
    rig.at_most("its speed", rig.fastest(id), 0.1);
}

#[test]
fn a_load_on_two_rugs_follows_whichever_is_drawn() {
    for (mass, drawn) in pairs([2.0, 30.0], [0, 1]) {
        let mut rig = rig();
        rig.add(floor().rough(0.1));
        let bar = rig.add(cube(0.02).of_kind(BodyKind::Kinematic).at(1.0, 0.5, 0.0).moving(Vec3::X * 0.2));
        let rugs = [(1.4, 0.005, 0.3), (0.6, 0.015, 0.9)].map(|(size, height, friction)| {
            (
                size,
                sheet(size, 14, |cloth| (cloth.friction, cloth.mass) = (friction, 0.3 * size * size))
                    .at(0.0, height, 0.0),
            )
        });
        for (layer, (size, def)) in rugs.into_iter().enumerate() {
            let edge = f64::from(0.5 * size) - 1e-3;
            rig.put(match layer {
                _ if layer == drawn => def.pinned([edge, -1.0, -1.0], [1.0; 3], Some(bar)),
                0 => def.pinned([-1.0; 3], [-edge, 1.0, 1.0], None),
                _ => def,
            });
        }
        let load = rig.add(block(0.3, 0.1, 0.3).weighing(mass).at(0.0, 0.07, 0.0));
        rig.run(2.0);
        let name = format!("{mass} kg, when rug {drawn} is drawn");
        rig.near(format!("the travel of {name}"), rig.center(load).x, 0.4, 0.06);
        rig.near(format!("the height of {name}"), rig.center(load).y, 0.07, 0.001);
    }
}

fn sheet_on_sand(rig: &mut Rig, points: u32) -> [MatterId; 2] {
    rig.add(floor());
    let sand = rig.put(grains([0.8, 0.05, 0.8], 0.025).at(0.0, 0.025, 0.0));
    [rig.put(sheet(0.6, points, |cloth| cloth.mass = 0.1).rotated(yaw(10.0)).at(0.0, 0.06, 0.0)), sand]
}

#[test]
fn a_light_sheet_on_sand_sleeps() {
    for points in [8, 20] {
        let mut rig = rig();
        let [id, _] = sheet_on_sand(&mut rig, points);
        rig.run(5.0);
        rig.check(format!("{points} points sleep"), rig.matter(id).unwrap().is_asleep());
    }
}

#[test]
fn a_heavy_crate_rests_on_sand_and_leaves_room_for_the_sheet_between() {
    for points in [8, 20] {
        let mut rig = rig();
        let [_, sand] = sheet_on_sand(&mut rig, points);
        let load = rig.add(block(0.3, 0.1, 0.3).weighing(50.0).at(0.0, 0.12, 0.0));
        rig.run(2.0);
        rig.at_least("the room for the sheet", rig.center(load).y - 0.075 - rig.middle(sand).y, 0.005);
        rig.at_most("the crate's speed", rig.velocity(load).length(), 0.01);
    }
}
