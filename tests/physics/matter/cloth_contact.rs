//! Cloth against bodies and other cloth.

use super::*;

#[test]
fn a_trampoline_catches_small_and_heavy_bodies_under_every_solver() {
    every_solver(|mut rig| {
        rig.put(sheet(2.0, 21, |_| {}).pinned_by_rim(2.0));
        for (name, body) in
            [("marble", ball(0.03).weighing(0.05)), ("crate", cube(0.4).weighing(10.0)), ("anvil", cube(0.5))]
        {
            rig.variant(name, |rig| {
                let id = rig.add(body.at(0.05, 1.0, 0.05));
                let [[lowest, highest]] = rig.peaks(2.0, &[()], |rig, ()| [-rig.center(id).y, rig.center(id).y])[..]
                else {
                    panic!()
                };
                rig.at_most("how low it gets", lowest, 0.7);
                rig.at_most("how high it gets", highest, 1.0);
            });
        }
    });
}

#[test]
fn a_heavy_crate_comes_to_rest_on_fine_cloth_where_the_threads_balance_it() {
    for points in [16, 48] {
        let mut rig = rig();
        rig.put(sheet(2.0, points, |_| {}).pinned_by_rim(2.0));
        let id = rig.add(
            block(0.5, 0.2, 0.5).weighing(125.0).at(0.0, 0.11, 0.0).rough(0.0).with(|def| def.linear_damping = 3.0),
        );
        rig.run(5.0);
        // The threads under it, a metre's width in all, stretch over their whole 2 m and carry it at both ends.
        let lift = |sag: f32| 2.0 * 20_000.0 * (sag.hypot(0.75) - 0.75) * sag / sag.hypot(0.75);
        let expected = (0..1000).map(|step| step as f32 * 0.001).find(|&sag| lift(sag) > 125.0 * G).unwrap();
        rig.near(format!("the sag at {points} points"), 0.1 - rig.center(id).y, expected, 0.25 * expected);
        rig.at_most("its speed", rig.velocity(id).length(), 0.02);
    }
}

#[test]
fn no_small_or_fast_body_slips_between_the_points() {
    let mut rig = rig();
    rig.weightless();
    rig.put(sheet(2.0, 9, |_| {}).pinned_by_rim(2.0));
    for (index, (specimen, speed)) in pairs(specimens_of_size(0.04).iter(), [1.0, 60.0]).into_iter().enumerate() {
        rig.variant(format_args!("a {} at {speed} m/s", specimen.name), |rig| {
            let body = specimen.body().turned(askew(index)).at(0.09 + 0.011 * index as f64, 0.3, 0.12);
            let id = rig.add(body.moving(Vec3::NEG_Y * speed));
            let depth =
                rig.peak(0.8, |rig| if rig.center(id).with_y(0.0).length() < 0.9 { -rig.center(id).y } else { 0.0 });
            rig.at_most("how far it gets", depth, 0.5);
            rig.at_least("its velocity", rig.velocity(id).y, -0.2);
        });
    }
}

#[test]
fn cloth_drapes_over_every_shape_without_entering_it() {
    for (specimen, points) in pairs(specimens().iter(), [10, 24]) {
        let mut rig = rig();
        rig.add(floor());
        let body = rig.add(specimen.lying().of_kind(BodyKind::Static));
        let id = rig.put(sheet(1.8, points, |_| {}).rotated(yaw(20.0)).at(0.0, 1.0, 0.0));
        rig.run(3.5);
        let places = rig.places(id);
        let centers = rig
            .matter(id)
            .unwrap()
            .triangles()
            .iter()
            .map(|triangle| triangle.map(|corner| places[corner as usize]).iter().sum::<Vec3>() / 3.0);
        let probe = |place: Vec3| {
            rig.overlapping(
                &Shape::Sphere { radius: 1e-4 },
                Pose { position: place.as_dvec3(), rotation: Quat::IDENTITY },
            )
        };
        let inside = centers.chain(places.iter().copied()).filter(|&place| probe(place).contains(&body)).count();
        let name = format!("{} points on a {}", points, specimen.name);
        rig.check(format!("{name}: {inside} spots are inside"), inside == 0);
        rig.at_least(format!("{name}: the top"), rig.corners(id)[1].y, rig.extent(body, Vec3::Y));
        rig.at_most(format!("{name}: the speed"), rig.drift(id).length(), 0.05);
    }
}

#[test]
fn a_coarse_sheet_hangs_on_a_wire_and_on_a_spike() {
    let corners = vec![
        Vec3::new(0.03, 0.0, 0.02),
        Vec3::new(0.3, -2.0, 0.0),
        Vec3::new(-0.3, -2.0, 0.3),
        Vec3::new(0.0, -2.0, -0.3),
    ];
    let spike = fixed(Shape::Mesh(Mesh::new(corners, vec![[0, 1, 3], [0, 2, 1], [0, 3, 2]]).unwrap()));
    let wire = fixed(Shape::Capsule { radius: 0.002, length: 4.0 }).turned(upright());
    for (name, body) in [("wire", wire), ("spike", spike)] {
        let mut rig = rig();
        rig.add(body);
        let id = rig.put(sheet(2.0, 12, |_| {}).rotated(yaw(15.0)).at(0.0, 0.5, 0.0).launched(Vec3::NEG_Y * 10.0));
        rig.run(2.0);
        rig.near(format!("its top on the {name}"), rig.corners(id)[1].y, 0.0, 0.1);
    }
}

#[test]
fn cloth_holds_on_a_gentle_slope_and_slides_down_a_steep_one_as_coulomb_says() {
    on_every_ground(&rig(), 20.0, 1.0, |rig, ground| {
        rig.add(ground);
        for degrees in [25.0_f32, 45.0] {
            rig.variant(format_args!("{degrees}°"), |rig| {
                let (sine, cosine) = degrees.to_radians().sin_cos();
                rig.configure(|settings| settings.gravity = G * Vec3::new(sine, -cosine, 0.0));
                let id = rig.put(sheet(0.5, 8, |cloth| (cloth.drag, cloth.lift) = (0.0, 0.0)).at(0.0, 0.005, 0.0));
                rig.run(1.5);
                let expected = 0.5 * G * (sine - 0.6 * cosine).max(0.0) * 1.5 * 1.5;
                rig.near("how far it slides", rig.middle(id).x, expected, 0.02 * expected + 1e-3);
            });
        }
    });
}

#[test]
fn a_dish_stays_when_the_cloth_is_snatched_and_follows_when_it_is_drawn() {
    for (speed, least, most) in [(8.0, 0.0, 0.1), (0.3, 0.5, 0.7)] {
        let mut rig = rig();
        rig.add(floor());
        let rod = rig.add(cube(0.01).at(0.5, 0.3, 0.0).of_kind(BodyKind::Kinematic));
        rig.put(sheet(1.0, 24, |cloth| (cloth.friction, cloth.mass) = (0.2, 0.3)).at(0.0, 0.005, 0.0).pinned(
            [0.499, -1.0, -1.0],
            [1.0; 3],
            Some(rod),
        ));
        let dish =
            rig.add(BodyDef::new(Shape::Cylinder { radius: 0.12, length: 0.03 }).weighing(0.5).at(0.0, 0.025, 0.0));
        rig.run(1.0);
        rig.near("the dish's height", rig.center(dish).y, 0.025, 0.003);
        rig.set_velocity(rod, Vec3::X * speed, Vec3::ZERO).unwrap();
        rig.run(2.0);
        rig.at_least(format!("its move at {speed} m/s"), rig.center(dish).x, least);
        rig.at_most(format!("its move at {speed} m/s"), rig.center(dish).x, most);
    }
}

#[test]
fn one_sheet_lies_on_another() {
    let mut rig = rig();
    let below = rig.put(sheet(2.0, 12, |_| {}).pinned_by_rim(2.0));
    let above = rig.put(sheet(1.0, 25, |_| {}).rotated(yaw(30.0) * Quat::from_rotation_x(0.5)).at(0.0, 0.8, 0.0));
    rig.run(3.0);
    rig.near("the upper one's height", rig.middle(above).y, 0.0, 0.08);
    rig.at_most("crossings", rig.crossings([below, above]) + rig.crossings([above, below]), 0.0);
}

#[test]
fn a_weight_hangs_from_cloth_and_a_pin_lets_go_with_its_body() {
    every_solver(|mut rig| {
        let beam = rig.add(block(1.0, 0.1, 0.1).at(0.0, 0.55, 0.0).of_kind(BodyKind::Static));
        let weight =
            rig.add(block(1.0, 0.1, 0.1).at(0.0, -0.55, 0.0).weighing(40.0).with(|def| def.linear_damping = 5.0));
        let def = sheet(1.0, 16, |cloth| cloth.shear = 0.0).rotated(upright()).pinned(
            [-1.0, 0.499, -1.0],
            [1.0; 3],
            Some(beam),
        );
        let id = rig.put(def.pinned([-1.0; 3], [1.0, -0.499, 1.0], Some(weight)));
        rig.run(3.0);
        let expected = 40.5 * G / 20_000.0;
        // Loaded cloth gives up to a seventh of a cell where it is tied to a body that moves.
        rig.near("the stretch", -0.55 - rig.center(weight).y, expected, 0.15 / 15.0);
        rig.at_most("the weight's speed", rig.velocity(weight).length(), 0.02);
        rig.remove_body(beam).unwrap();
        rig.run(1.0);
        rig.at_most("the cloth's height", rig.middle(id).y, -1.0);
        assert_eq!(rig.matter(id).unwrap().to_def().pins.len(), 1);
    });
}
