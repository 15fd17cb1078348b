//! Liquid and dynamic bodies.

use crate::fixture::*;

on_both_devices! {
    slabs_float_at_the_depth_of_archimedes,
    every_shape_floats_as_cork_and_sinks_as_iron,
    a_boat_carries_its_cargo,
    a_jet_turns_a_hinged_wheel,
    a_bucket_is_carried_and_poured,
    a_splash_and_a_light_ball_share_their_momentum,
    a_wave_wakes_a_sleeping_crate,
    water_is_as_still_in_the_lightest_pail_as_in_a_fixed_one,
    a_full_pail_on_a_hook_swings_no_higher_than_it_began,
    a_smooth_ball_spins_on_in_water,
    water_is_as_still_round_a_ball_that_is_awash_as_round_a_fixed_one,
    a_full_pail_slides_as_far_as_friction_says,
    a_shelf_breaks_under_a_pail_only_if_that_is_too_heavy,
    still_water_sleeps_with_its_float_until_a_stone_falls_in,
}

fn mean_height(rig: &mut Rig, body: BodyId, steps: usize) -> f64 {
    mean(&rig.watch(steps, |rig| rig.body(body).pose().position.y))
}

fn slabs_float_at_the_depth_of_archimedes(device: LiquidDevice) {
    for share in [0.01, 0.1, 0.5] {
        let mut rig = Rig::tank(device, 0.8, 0.8);
        let slab = rig.add(solid(Shape::cuboid(0.5, 0.2, 0.5), [0.0, 0.37, 0.0], 1000.0 * share as f32));
        rig.stand(water([0.8, 0.24, 0.8], 0.04), 0.0);
        rig.run(90);
        let draft = 0.2 * share;
        assert_near("height", mean_height(&mut rig, slab, 90), 0.24 + draft * 0.25 / 0.64 - draft + 0.1, 0.012);
        assert_near("speed", rig.body(slab).velocity().length().into(), 0.0, 0.08);
    }
}

fn every_shape_floats_as_cork_and_sinks_as_iron(device: LiquidDevice) {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| [0.13 * axis, -0.13 * axis]);
    let pair = [-0.06, 0.06].map(|x| Part::new(Shape::cuboid(0.12, 0.16, 0.16)).at(x, 0.0, 0.0));
    for shape in [
        Shape::cuboid(0.18, 0.18, 0.18),
        Shape::Sphere { radius: 0.1 },
        Shape::Capsule { radius: 0.08, length: 0.08 },
        Shape::Cylinder { radius: 0.1, length: 0.16 },
        Shape::Hull(Hull::new(corners.as_flattened()).unwrap()),
        Shape::Compound(Compound::new(pair.to_vec()).unwrap()),
        Shape::Mesh(ball_mesh(0.1)),
    ] {
        let mut rig = Rig::tank(device, 0.8, 0.4);
        let [cork, iron] =
            [(-0.2, 240.0), (0.2, 7800.0)].map(|(x, density)| rig.add(solid(shape.clone(), [x, 0.22, 0.0], density)));
        rig.stand(water([0.8, 0.45, 0.4], 0.05 * coarseness(device)), 0.0);
        rig.run(100);
        assert_near("cork's height", mean_height(&mut rig, cork, 20), 0.47, 0.06);
        let is_landed =
            rig.world.contacts().iter().any(|contact| contact.bodies.contains(&iron) && contact.normal.y.abs() > 0.99);
        assert!(is_landed && rig.body(iron).pose().position.y < 0.14, "{shape:?}");
    }
}

fn a_boat_carries_its_cargo(device: LiquidDevice) {
    let (mut rig, mut hull) =
        (Rig::tank(device, 1.0, 0.8), solid(bucket([0.58, 0.25, 0.48], 0.01, false), [0.0, 0.32, 0.0], 1.0));
    hull.mass = Mass::Total(4.0);
    let boat = rig.add(hull);
    rig.add(solid(Shape::cuboid(0.3, 0.05, 0.3), [0.0, 0.345, 0.0], 26.0 / 0.0045));
    let id = rig.stand(water([1.0, 0.28, 0.8], 0.04), 0.0);
    rig.run(150);
    let draft = 0.03 / 0.3;
    assert_near("keel", mean_height(&mut rig, boat, 90) - 0.01, 0.28 + 0.03 / 0.8 - draft, 0.015);
    let pose = rig.body(boat).pose();
    assert_eq!(
        rig.count_where(id, |point| (pose.to_local(point) - Vec3::Y * 0.06)
            .abs()
            .cmplt(Vec3::new(0.29, 0.06, 0.24))
            .all()),
        0
    );
}

fn a_jet_turns_a_hinged_wheel(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    let blade = |turn: u8| {
        let mut part = Part::new(Shape::cuboid(1.0, 0.02, 0.3));
        part.rotation = Quat::from_rotation_z(f32::from(turn) * std::f32::consts::FRAC_PI_4);
        part
    };
    let wheel = rig.add(solid(Shape::Compound(Compound::new((0..4).map(blade).collect()).unwrap()), [0.0; 3], 300.0));
    rig.world.add_joint(JointDef::new(JointKind::Hinge, None, rig.body(wheel), DVec3::ZERO, Vec3::Z).unwrap()).unwrap();
    rig.put(tap(0.08, 3.0, 0.04), [-0.38, 0.6, 0.0]);
    rig.run(120);
    // With no load, the blades come to move with the jet.
    let jet = (9.0 + 2.0 * G * 0.6).sqrt();
    assert_near(
        "blades' speed over the jet's",
        f64::from(rig.body(wheel).angular_velocity().z) * 0.38 / jet,
        0.8,
        0.25,
    );
    assert_near("hinge's error", rig.body(wheel).pose().position.length(), 0.0, 0.003);
}

fn a_bucket_is_carried_and_poured(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    rig.fix(Shape::cuboid(20.0, 1.0, 20.0), [0.0, -0.51, 0.0]);
    let pail = rig.add(solid(bucket([0.3, 0.4, 0.3], 0.01, false), [0.0; 3], 1000.0));
    let id = rig.stand(water([0.3, 0.15, 0.3], 0.03), 0.0);
    let held = |rig: &Rig| {
        let pose = rig.body(pail).pose();
        rig.count_where(id, |point| {
            (pose.to_local(point) - Vec3::Y * 0.2).abs().cmplt(Vec3::new(0.15, 0.2, 0.15)).all()
        })
    };
    for (grip, expected) in [(0.4, 500), (0.0, 0)] {
        let start = rig.body(pail).pose().to_world(Vec3::new(0.1 - 0.25 * grip, grip, 0.0));
        rig.world.grab(pail, start).unwrap();
        for step in 0..200 {
            rig.world.move_hand(start + DVec3::Y * (f64::from(step) / 60.0).min(1.0));
            rig.run(1);
        }
        assert!(rig.body(pail).pose().position.y > 0.7, "{:?}", rig.body(pail).pose());
        assert_near("particles held", held(&rig) as f64, expected.into(), 5.0);
    }
}

fn a_splash_and_a_light_ball_share_their_momentum(device: LiquidDevice) {
    for density in [5.0, 500.0] {
        let mut rig = Rig::weightless(device);
        let ball = rig.add(solid(Shape::Sphere { radius: 0.15 }, [0.5, 0.03, 0.0], density));
        let mut splash = matter(water([0.32; 3], 0.04), [0.0; 3]);
        splash.velocity = Vec3::X * 4.0;
        rig.world.add_matter(splash).unwrap();
        let momentum = rig.momentum();
        rig.run(20);
        assert_near("momentum lost", f64::from((rig.momentum() - momentum).length() / momentum.x), 0.0, 0.002);
        // No collision can send it off at more than twice the speed.
        assert_near("ball's speed", rig.body(ball).velocity().x.into(), 4.5, 3.5);
    }
}

fn a_wave_wakes_a_sleeping_crate(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 2.4, 0.3);
    let cube = rig.add(solid(Shape::cuboid(0.2, 0.2, 0.2), [0.0, 0.1, 0.0], 400.0));
    rig.run(60);
    assert!(rig.body(cube).is_asleep());
    rig.stand(water([0.4, 0.5, 0.3], 0.05), -1.0);
    rig.run(50);
    assert!(rig.body(cube).pose().position.x > 0.3);
}

fn add_floor(rig: &mut Rig, friction: f32) {
    let mut floor = BodyDef::new(Shape::cuboid(20.0, 1.0, 20.0)).at(0.0, -0.5, 0.0).of_kind(BodyKind::Static);
    floor.friction = friction;
    rig.add(floor);
}

fn water_is_as_still_in_the_lightest_pail_as_in_a_fixed_one(device: LiquidDevice) {
    let speed = |mass: f32, kind: BodyKind, is_hung: bool| {
        let mut rig = Rig::new(device);
        rig.configure(|settings| settings.sleep = false);
        let pail = rig.add_full_pail(mass, kind, Vec3::ZERO);
        if is_hung {
            let hook = JointDef::new(JointKind::Ball, None, rig.body(pail), DVec3::Y * 0.6, Vec3::Y).unwrap();
            rig.world.add_joint(hook).unwrap();
        } else {
            add_floor(&mut rig, 0.6);
        }
        rig.run(150);
        assert_near("its move", rig.body(pail).pose().position.distance(DVec3::Y * 0.01), 0.0, 0.005);
        mean(&rig.watch(30, Rig::speed))
    };
    let fixed = speed(1.0, BodyKind::Static, false);
    for (mass, is_hung) in [(0.02, false), (0.5, false), (0.1, true)] {
        assert_near("speed", speed(mass, BodyKind::Dynamic, is_hung), 0.0, 2.0 * fixed);
    }
}

/// Nothing outside brakes it, and a swing this slow hardly stirs the water.
fn a_full_pail_on_a_hook_swings_no_higher_than_it_began(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    rig.configure(|settings| settings.sleep = false);
    let pail = rig.add_full_pail(0.1, BodyKind::Dynamic, Vec3::X * 0.3);
    let hook = JointDef::new(JointKind::Ball, None, rig.body(pail), DVec3::Y * 1.0, Vec3::Y).unwrap();
    rig.world.add_joint(hook).unwrap();
    let speeds = rig.watch(1500, Rig::speed);
    let peaks: Vec<_> = speeds.chunks(300).map(|speeds| speeds.iter().copied().fold(0.0, f64::max)).collect();
    assert!(peaks.is_sorted_by(|earlier, later| later < earlier), "{peaks:?}");
    assert_near("share of its speed that is left", peaks[4] / 0.3, 0.8, 0.2);
}

/// Pressure acts through its centre, and the same all round.
fn a_smooth_ball_spins_on_in_water(device: LiquidDevice) {
    let (mut rig, mut ball) =
        (Rig::tank(device, 0.6, 0.4), solid(Shape::Sphere { radius: 0.12 }, [0.0, 0.25, 0.0], 500.0));
    (ball.angular_velocity, ball.friction) = (Vec3::Z * 30.0, 0.0);
    let ball = rig.add(ball);
    rig.stand(water([0.6, 0.25, 0.4], 0.05), 0.0);
    rig.run(120);
    assert_near("spin", rig.body(ball).angular_velocity().z.into(), 30.0, 0.6);
    assert_near("drift", rig.body(ball).pose().position.x, 0.0, 0.025);
}

/// The particles on its top have next to no pressure, so any that the ball's own weight added would throw them off.
fn water_is_as_still_round_a_ball_that_is_awash_as_round_a_fixed_one(device: LiquidDevice) {
    let [fixed, afloat] = [BodyKind::Static, BodyKind::Dynamic].map(|kind| {
        let mut rig = Rig::tank(device, 0.5, 0.5);
        rig.add(solid(Shape::Sphere { radius: 0.125 }, [0.0, 0.25, 0.0], 900.0).of_kind(kind));
        rig.stand(water([0.5, 0.35, 0.5], 0.05), 0.0);
        rig.run(240);
        mean(&rig.watch(30, Rig::speed))
    });
    assert_near("speed", afloat, 0.0, 2.0 * fixed);
}

fn a_full_pail_slides_as_far_as_friction_says(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    add_floor(&mut rig, 0.1 * 0.1 / 0.6);
    let pail = rig.add_full_pail(0.3, BodyKind::Dynamic, Vec3::X * 1.5);
    rig.run(120);
    let expected = 1.5 * 1.5 / (2.0 * 0.1 * G);
    assert_near("slide", rig.body(pail).pose().position.x, expected, 0.06 * expected);
}

fn a_shelf_breaks_under_a_pail_only_if_that_is_too_heavy(device: LiquidDevice) {
    for (strength, breaks) in [(0.7, true), (3.0, false)] {
        let mut rig = Rig::new(device);
        let shelf = rig.add(solid(Shape::cuboid(0.4, 0.02, 0.4), [0.0, -0.01, 0.0], 300.0));
        let mut bracket = JointDef::new(JointKind::Fixed, None, rig.body(shelf), DVec3::ZERO, Vec3::Y).unwrap();
        bracket.break_force = Some(strength * 15.0 * G as f32);
        let bracket = rig.world.add_joint(bracket).unwrap();
        rig.add_full_pail(0.5, BodyKind::Dynamic, Vec3::ZERO);
        rig.run(40);
        assert_eq!(rig.world.joint(bracket).is_none(), breaks);
    }
}

fn still_water_sleeps_with_its_float_until_a_stone_falls_in(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 0.6, 0.4);
    let float = rig.add(solid(Shape::cuboid(0.25, 0.1, 0.25), [-0.1, 0.25, 0.0], 400.0));
    let id = rig.stand(water([0.6, 0.2, 0.4], 0.05), 0.0);
    let is_asleep = |rig: &Rig| [rig.world.matter(id).unwrap().is_asleep(), rig.body(float).is_asleep()];
    let states = rig.watch(1200, is_asleep);
    assert!(states.iter().all(|[water, float]| water == float) && states[1199][0]);
    let stone = rig.add(solid(Shape::Sphere { radius: 0.06 }, [0.17, 1.0, 0.0], 500.0));
    rig.run(90);
    assert_eq!(is_asleep(&rig), [false; 2]);
    assert!(rig.body(stone).pose().position.y > 0.12, "it is light, and floats");
}
