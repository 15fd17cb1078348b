//! Cloth as a material.

use super::*;

/// Along the thread that runs down the middle of a square sheet.
fn middle_length(rig: &Rig, id: MatterId) -> f32 {
    let places = rig.places(id);
    let side = places.len().isqrt();
    let thread: Vec<_> = places.into_iter().skip(side / 2).step_by(side).collect();
    thread.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

#[test]
fn a_swinging_sheet_barely_stretches_whatever_its_resolution_and_mass() {
    for (points, mass) in [(10, 1.0), (50, 1.0), (30, 0.01)] {
        let mut rig = rig();
        let def = sheet(2.0, points, |cloth| (cloth.mass, cloth.self_collision) = (mass, false)).at(0.0, 0.0, 1.0);
        let id = rig.put(def.pinned([-2.0, -1.0, -1.0], [2.0, 1.0, 0.001], None));
        let longest = rig.peak(3.0, |rig| middle_length(rig, id));
        rig.at_most(format!("the length at {points} points and {mass} kg"), longest, 2.02);
        rig.run(7.0);
        rig.near("how far it hangs", -rig.corners(id)[0].y, 2.0, 0.01);
        rig.at_most("its speed", rig.fastest(id), 0.05);
    }
}

#[test]
fn a_hanging_sheet_lengthens_as_its_stretch_stiffness_says() {
    for points in [6, 40] {
        let mut rig = rig();
        let id = rig.put(
            sheet(2.0, points, |cloth| (cloth.stretch, cloth.shear, cloth.damping) = (100.0, 0.0, 20.0))
                .hung_above(1.0),
        );
        rig.run(6.0);
        // The mean tension is half the weight, over 2 m of width, along 2 m.
        let expected = 0.5 * G / 2.0 / 100.0 * 2.0;
        rig.near(format!("the gain at {points} points"), middle_length(&rig, id) - 2.0, expected, 0.03 * expected);
    }
}

#[test]
fn a_sheet_shears_as_its_modulus_says() {
    for points in [9, 25] {
        let mut rig = rig();
        rig.configure(|settings| settings.gravity = Vec3::X * G);
        let def = sheet(1.0, points, |cloth| (cloth.shear, cloth.damping) = (200.0, 20.0));
        let id = rig.put(def.pinned([-1.0; 3], [1.0, 1.0, -0.499], None).pinned([-1.0, -1.0, 0.499], [1.0; 3], None));
        rig.run(2.0);
        let expected = G / (8.0 * 200.0);
        rig.near(
            format!("the middle's shift at {points} points"),
            rig.places(id)[points.pow(2) as usize / 2].x,
            expected,
            0.08 * expected,
        );
    }
}

#[test]
fn a_strip_droops_as_its_bend_stiffness_says() {
    for points in [9, 13] {
        let mut rig = rig();
        let def = sheet(1.0, points, |cloth| (cloth.bend, cloth.mass, cloth.damping) = (20.0, 1.0, 20.0));
        // Two rows are clamped, which is like a wall halfway between them.
        let cell = 1.0 / (points - 1) as f32;
        let id = rig.put(def.pinned([-1.0; 3], [1.0, 1.0, f64::from(cell) - 0.499], None));
        rig.configure(|settings| settings.matter_substeps = Some(80));
        rig.run(5.0);
        let expected = G * (1.0 - 0.5 * cell).powi(4) / (8.0 * 20.0);
        rig.near(format!("the droop at {points} points"), -rig.corners(id)[0].y, expected, 0.2 * expected);
    }
}

#[test]
fn a_level_sheet_falls_at_its_terminal_speed() {
    let mut rig = rig();
    let id = rig.put(sheet(2.0, 8, |_| {}));
    rig.run(1.5);
    // Its weight is ½ ρ C A v (v + 0.3).
    let expected = (G / (0.5 * 1.2 * 1.2 * 4.0) + 0.15 * 0.15).sqrt() - 0.15;
    rig.near("its speed", -rig.drift(id).y, expected, 0.02 * expected);
}

#[test]
fn a_tilted_sheet_glides_and_with_no_air_drops_straight() {
    let sideways = |coefficient: f32| {
        let mut rig = rig();
        let id = rig.put(
            sheet(2.0, 8, |cloth| (cloth.drag, cloth.lift) = (coefficient, coefficient))
                .rotated(Quat::from_rotation_z(-0.3)),
        );
        rig.run(1.0);
        rig.middle(id).x
    };
    assert!(sideways(1.0) > 0.5, "{}", sideways(1.0));
    assert!(sideways(0.0).abs() < 1e-3);
}

#[test]
fn a_flag_flies_in_the_wind_and_keeps_flapping() {
    let mut rig = rig();
    let id = rig.put(sheet(1.0, 20, |cloth| cloth.mass = 0.1).rotated(upright()).pinned(
        [-1.0; 3],
        [-0.499, 1.0, 1.0],
        None,
    ));
    rig.add_field(wind(Vec3::X * 12.0, 0.3)).unwrap();
    rig.run(3.0);
    let droop = rig.peak(3.0, |rig| -rig.middle(id).x);
    rig.at_most("how far its middle falls back", droop, 0.25);
    let fastest = rig.peak(2.0, |rig| rig.fastest(id));
    rig.at_least("its flapping", fastest, 0.5);
    rig.at_most("its flapping", fastest, 35.0);
}

#[test]
fn cloth_tears_above_its_strength_and_not_below() {
    // The top of this sheet carries 50 N on each metre.
    for (points, (tear, tears)) in pairs([12, 30], [(35.0, true), (90.0, false)]) {
        let mut rig = rig();
        let id = rig.put(
            sheet(1.0, points, |cloth| (cloth.mass, cloth.tear, cloth.stretch) = (50.0 / G, Some(tear), 5000.0))
                .hung_above(0.5),
        );
        for part in 1..=30 {
            rig.configure(|settings| settings.gravity = Vec3::NEG_Y * G * part as f32 / 30.0);
            rig.step();
        }
        rig.run(1.5);
        rig.check(format!("{points} points, {tear} N/m: falls"), (rig.middle(id).y < -1.0) == tears);
        let shown = rig.matter(id).unwrap().triangles().len() as f32 / (2 * (points - 1).pow(2)) as f32;
        rig.check(
            format!("{points} points, {tear} N/m: {shown} of it is left"),
            if tears { (0.7..1.0).contains(&shown) } else { shown == 1.0 },
        );
    }
}

#[test]
fn a_cannonball_holes_a_curtain_and_the_hole_is_saved() {
    let mut rig = rig();
    let def = sheet(2.0, 30, |cloth| cloth.tear = Some(300.0)).hung_above(1.0);
    let id = rig.put(def.pinned([-2.0; 3], [2.0, -0.999, 2.0], None));
    let shot = rig.add(ball(0.15).at(0.0, 0.1, -1.0).moving(Vec3::Z * 25.0));
    rig.run(1.5);
    rig.at_least("the ball's speed", rig.velocity(shot).z, 20.0);
    let left = rig.matter(id).unwrap().triangles().to_vec();
    rig.check(format!("{} triangles are left", left.len()), (1200..1670).contains(&left.len()));
    let again = rig.remake(id, |_, _| {});
    assert_eq!(rig.matter(again).unwrap().triangles(), left);
}

#[test]
fn a_sheet_that_falls_edge_first_folds_without_crossing_and_rests() {
    for (points, mass) in [(10, 1.0), (50, 1.0), (24, 0.01)] {
        let mut rig = rig();
        rig.add(floor());
        let id = rig
            .put(sheet(2.0, points, |cloth| cloth.mass = mass).rotated(Quat::from_rotation_x(1.56)).at(0.0, 1.5, 0.0));
        for _ in 0..8 {
            rig.run(0.5);
            rig.at_most(format!("{points} points: crossings"), rig.crossings([id; 2]), 0.0);
        }
        rig.run(2.0);
        rig.at_most(format!("{points} points: the speed"), rig.fastest(id), 0.02);
        rig.at_most("the heap's height", rig.corners(id)[1].y, 0.6);
        rig.at_least("the lowest point", rig.corners(id)[0].y, 0.004);
    }
}

#[test]
fn without_self_collision_the_same_fall_does_cross() {
    let mut rig = rig();
    rig.add(floor());
    let id = rig.put(
        sheet(2.0, 24, |cloth| cloth.self_collision = false).rotated(Quat::from_rotation_x(1.56)).at(0.0, 1.5, 0.0),
    );
    rig.run(1.0);
    let most = (0..5).map(|_| (rig.run(0.1), rig.crossings([id; 2])).1).fold(0.0, f32::max);
    rig.at_least("crossings", most, 1.0);
}
