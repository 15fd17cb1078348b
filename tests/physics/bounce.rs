//! Restitution against the ground.

use crate::physics::fixture::*;

/// The height of the body's lowest point at the top of each of its first bounces.
fn apexes(rig: &mut Rig, id: BodyId, count: usize) -> Vec<f32> {
    let (mut apexes, mut highest, mut rising) = (Vec::new(), 0.0_f32, false);
    for _ in 0..100 * (count + 1) {
        rig.step();
        let upward = rig.velocity(id).y > 0.0;
        highest = if upward && !rising { 0.0 } else { highest.max(-rig.depth(id)) };
        if std::mem::replace(&mut rising, upward) && !upward {
            apexes.push(highest);
        }
    }
    apexes.resize(count, 0.0);
    apexes
}

fn assert_bounces_for_ever(rig: &Rig, name: &str, def: BodyDef) {
    rig.variant(name, |rig| {
        rig.add(floor());
        let id = rig.add(def.raised_to(2.0).bouncy(1.0));
        let apexes = apexes(rig, id, 100);
        let first_bad = apexes.iter().position(|apex| !(1.9..=2.02).contains(apex)).unwrap_or(99);
        rig.near(format_args!("apex {}", first_bad + 1), apexes[first_bad], 1.96, 0.06);
    });
}

#[test]
fn a_perfectly_elastic_ball_keeps_its_height_for_a_hundred_bounces() {
    velocity_solvers(|rig| {
        for radius in [0.05, 0.5] {
            assert_bounces_for_ever(&rig, &format!("radius {radius}"), ball(radius));
        }
    });
}

#[test]
fn a_perfectly_elastic_shape_that_lands_on_several_points_keeps_its_height() {
    rigid_solvers(|rig| {
        assert_bounces_for_ever(&rig, "cube", cube(1.0));
        // The hulls that stand in for a mesh are not quite symmetric, so in the end it tumbles.
        for specimen in specimens().into_iter().filter(|specimen| specimen.name != "mesh") {
            assert_bounces_for_ever(&rig, specimen.name, specimen.lying());
        }
    });
}

#[test]
fn a_perfectly_elastic_shape_that_tumbles_keeps_its_energy() {
    rigid_solvers(|mut rig| {
        rig.add(floor().rough(0.0));
        let drop = |(number, specimen): (usize, Specimen)| {
            let def = specimen.body().turned(askew(number)).raised_to(2.0).shifted(rig.spot(10.0)).bouncy(1.0);
            let id = rig.add(def);
            (specimen.name, id, rig.energy(id))
        };
        let bodies: Vec<_> = specimens().into_iter().enumerate().map(drop).collect();
        rig.run(5.0);
        for (name, id, energy) in bodies {
            rig.near(name, rig.energy(id) / energy, 1.0, 0.03);
        }
    });
}

#[test]
fn a_bounce_keeps_the_square_of_the_larger_restitution_of_its_height_and_dies_out() {
    velocity_solvers(|rig| {
        for (own, grounds) in [(0.5_f32, 0.0), (0.2, 0.8), (0.0, 0.0)] {
            rig.variant(format_args!("{own} on {grounds}"), |rig| {
                rig.add(floor().bouncy(grounds));
                let id = rig.add(ball(0.25).raised_to(2.0).bouncy(own));
                let apex = apexes(rig, id, 1)[0];
                rig.near("first apex", apex, 2.0 * own.max(grounds).powi(2), 0.05);
                rig.run(6.0);
                rig.check("it is still awake", rig.get(id).is_asleep());
            });
        }
    });
}
