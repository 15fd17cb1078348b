//! Matter and rigid bodies, pushing each other.

use super::*;

#[test]
fn momentum_is_conserved_when_a_body_hits_a_free_soft_body() {
    every_solver(|mut rig| {
        rig.weightless();
        let id = rig.put(jelly_cube(0.8, 4));
        for (specimen, mass) in pairs(specimens_of_size(0.5).iter(), [2.0, 2000.0]) {
            rig.variant(format_args!("a {} of {mass} kg", specimen.name), |rig| {
                let body = rig.add(specimen.body().weighing(mass).at(-1.0, 0.15, 0.1).moving(Vec3::X * 5.0));
                let momenta = |rig: &Rig| {
                    let linear = rig.velocity(body) * mass;
                    let angular = rig.angular_momentum(body) + rig.center(body).cross(linear);
                    [linear + rig.total(id, |_, velocity| velocity), angular + rig.total(id, Vec3::cross)]
                };
                let before = momenta(rig);
                rig.run(0.5);
                rig.near_vector("the momentum", momenta(rig)[0], before[0], 0.005 * 5.0 * mass + 0.05);
                rig.near_vector("the angular momentum", momenta(rig)[1], before[1], 0.01 * 5.0 * mass + 0.05);
                let sticky = 5.0 * mass / (mass + rig.weight(id));
                rig.near("the soft body's speed", rig.drift(id).x, 1.4 * sticky, 0.6 * sticky);
            });
        }
    });
}

/// The masses are equal. So the two velocities add up to the first, the energy cannot grow, and a body that matter does
/// not get past takes at least half of the momentum. Loose particles glance off, and give a ball half of that.
#[test]
fn every_kind_of_matter_pushes_every_shape() {
    for ((name, mut def), specimen) in pairs(samples(), specimens_of_size(0.7).iter()) {
        // A balloon's drag cannot be turned off. It is a ball's: ½ ρ C π r² v².
        let mut drag = 0.0;
        match &mut def.substance {
            Substance::Cloth(cloth) => (cloth.drag, cloth.lift) = (0.0, 0.0),
            Substance::Particles(particles) => particles.drag = 0.0,
            Substance::Balloon(balloon) => drag = 0.5 * 1.2 * 0.5 * std::f32::consts::PI * balloon.radius.powi(2),
            _ => {}
        }
        let is_loose = matches!(def.substance, Substance::Particles(_));
        let mut rig = rig();
        rig.weightless();
        let id = rig.put(def.at(0.0, 0.8, 0.0).launched(Vec3::NEG_Y * 8.0));
        let mass = rig.weight(id);
        let body = rig.add(specimen.body().weighing(mass));
        let mut lost_to_air = 0.0;
        for _ in 0..30 {
            lost_to_air += drag * rig.drift(id).length_squared() / (60.0 * mass);
            rig.run(1.0 / 60.0);
        }
        let what = |what: &str| format!("{what}, after {name} hits a {}", specimen.name);
        let sum = rig.velocity(body) + rig.drift(id);
        let energy = rig.energy(body) + 0.5 * rig.total(id, |_, velocity| velocity * velocity).element_sum();
        rig.near_vector(
            what("the sum of velocities"),
            sum,
            Vec3::NEG_Y * (8.0 - lost_to_air),
            0.01 + 0.2 * lost_to_air,
        );
        rig.at_most(what("the energy"), energy, 0.5 * mass * 64.0);
        let least = -sum.y * if is_loose { 0.25 } else { 0.5 };
        rig.at_least(what("the body's speed"), -rig.velocity(body).y, least);
    }
}

#[test]
fn a_light_crate_on_the_floor_carries_a_heavy_soft_body() {
    every_solver(|mut rig| {
        rig.add(floor());
        let pedestal = rig.add(block(1.0, 0.3, 1.0).weighing(rig.bar(2.0, 20.0)).at(0.0, 0.15, 0.0));
        let id = rig.put(jelly(Shape::cuboid(0.6, 0.6, 0.6), 0.15, |body| body.damping = 0.3).at(0.0, 0.65, 0.0));
        rig.run(3.0);
        rig.near_vector("the crate", rig.center(pedestal), Vec3::Y * 0.15, 0.006);
        rig.near("the soft body's underside", rig.corners(id)[0].y, 0.3, 0.008);
        rig.at_most("its speed", rig.fastest(id), 0.03);
    });
}

#[test]
fn a_heavy_soft_body_does_not_swallow_a_marble() {
    let mut rig = rig();
    rig.add(floor());
    let id = rig.put(jelly_cube(1.0, 6).at(0.0, 1.0, 0.0));
    let marble = rig.add(ball(0.1).weighing(0.05).at(0.03, 0.1, 0.02));
    let fastest = rig.peak(3.0, |rig| rig.velocity(marble).length());
    rig.at_most("its speed", fastest, 15.0);
    let (places, center) = (rig.places(id), rig.center(marble));
    // The triangles' solid angles add up to a whole sphere from inside, and to nothing from outside.
    let angles = rig.matter(id).unwrap().triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| (places[corner as usize] - center).normalize());
        2.0 * a.cross(b).dot(c).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    });
    rig.near("the angle that the skin fills around it", angles.sum(), 0.0, 1.0);
}

#[test]
fn a_stack_rests_on_a_soft_body_and_presses_it_by_its_weight() {
    tuned_solvers(|mut rig| {
        rig.add(floor());
        let id = rig.put(
            jelly(Shape::cuboid(1.0, 0.4, 1.0), 0.2, |body| (body.poisson, body.damping, body.young) = (0.0, 1.0, 2e5))
                .at(0.0, 0.2, 0.0),
        );
        let slabs = [0.51, 0.71].map(|height| rig.add(block(1.2, 0.2, 1.2).weighing(300.0).at(0.0, height, 0.0)));
        rig.run(4.0);
        let expected = (600.0 + 200.0) * G / 2e5 * 0.4;
        rig.near("the squeeze", 0.4 - (rig.corners(id)[1] - rig.corners(id)[0]).y, expected, 0.15 * expected);
        let fastest = rig.peak(1.5, |rig| rig.velocity(slabs[1]).length());
        rig.at_most("the top's speed", fastest, 0.01);
    });
}

#[test]
fn a_soft_body_on_a_seesaw_balances_its_own_weight() {
    for (share, sign) in [(0.8, -1.0), (1.25, 1.0)] {
        let mut rig = rig();
        let plank = rig.add(block(3.0, 0.1, 1.0).weighing(10.0));
        let hinge = rig.mount(JointKind::Hinge, plank, Vec3::Z, |def| def.limits = Some([-0.1, 0.1]));
        let id = rig.put(jelly_cube(0.4, 3).at(1.0, 0.25, 0.0));
        rig.add(cube(0.4).weighing(share * rig.weight(id)).at(-1.0, 0.25, 0.0));
        rig.run(3.0);
        rig.near(format!("the angle against {share} of its weight"), rig.coordinate(hinge), 0.1 * sign, 0.01);
        rig.at_most("the hinge's error", rig.joint_error(hinge)[0], 0.002);
    }
}

#[test]
fn a_shelf_breaks_under_a_soft_body_only_if_that_is_too_heavy() {
    for (strength, breaks) in [(0.7, true), (3.0, false)] {
        let mut rig = rig();
        let (shelf, id) =
            (rig.add(block(1.0, 0.1, 1.0).weighing(5.0)), rig.put(jelly_cube(0.4, 3).at(0.0, 0.251, 0.0)));
        let limit = strength * rig.weight(id) * G;
        let joint = rig.mount(JointKind::Fixed, shelf, Vec3::X, |def| def.break_force = Some(limit));
        rig.run(1.0);
        assert_eq!(rig.joint(joint).is_none(), breaks);
    }
}

#[test]
fn matter_wakes_what_it_strikes_and_lets_its_neighbours_sleep() {
    let mut rig = rig();
    rig.add(floor().rough(0.1));
    let [struck, spared] = [0.0, 0.7].map(|z| rig.add(cube(0.4).weighing(5.0).at(0.0, 0.2, z)));
    rig.run(1.0);
    assert!(rig.get(struck).is_asleep());
    rig.put(jelly_cube(0.4, 3).at(-1.0, 0.21, 0.0).launched(Vec3::X * 4.0));
    rig.run(1.0);
    rig.at_least("the struck one's move", rig.center(struck).x, 0.5);
    assert!(rig.get(spared).is_asleep());
}

#[test]
fn matter_behaves_the_same_kilometres_from_the_origin() {
    for (name, def) in samples() {
        let [near, far] = [0.0, 5000.0].map(|x| {
            let mut rig = rig();
            rig.add(slab(20.0, 1.0).at(x, -0.5, x));
            let id = rig.put(def.clone().at(x, 0.5, x).launched(Vec3::X));
            rig.run(0.5);
            rig.points(id).into_iter().map(|point| point.position - DVec3::new(x, 0.0, x)).collect::<Vec<_>>()
        });
        let worst = near.iter().zip(far).map(|(a, b)| a.distance(b)).fold(0.0, f64::max);
        assert!(worst < 1e-3, "{name}: {worst}");
    }
}
