//! What a collision between two free bodies conserves.

use crate::physics::fixture::*;

#[test]
fn a_glancing_blow_between_any_two_shapes_conserves_momentum_and_adds_no_energy() {
    every_solver(|mut rig| {
        rig.weightless();
        let mut blows = Vec::new();
        for (number, ((a, b), restitution)) in
            pairs(pairs(specimens(), specimens()), [0.0, 0.8]).into_iter().enumerate()
        {
            let place = rig.spot(10.0);
            let striker = a.body().turned(askew(number)).shifted(place + Vec3::new(-1.5, 0.15, 0.1));
            let striker = rig.add(striker.weighing(1.0).bouncy(restitution).moving(3.0 * Vec3::X));
            let ids = [striker, rig.add(b.body().turned(askew(number + 9)).shifted(place).weighing(2.0))];
            blows.push((format!("{} on {} at {restitution}", a.name, b.name), ids, place, rig.momenta(ids, place)));
        }
        rig.run(1.0);
        for (name, ids, place, before) in blows {
            let after = rig.momenta(ids, place);
            rig.at_least(format_args!("{name}: speed of the struck body"), rig.velocity(ids[1]).length(), 0.2);
            rig.near_vector(format_args!("{name}: momentum"), after[0], before[0], 1e-3);
            rig.near_vector(format_args!("{name}: angular momentum"), after[1], before[1], 0.05);
            rig.at_most(format_args!("{name}: energy"), rig.energy(ids[0]) + rig.energy(ids[1]), 4.5);
        }
    });
}

#[test]
fn a_head_on_collision_follows_newtons_law_of_restitution() {
    velocity_solvers(|mut rig| {
        rig.weightless();
        let mut cases = Vec::new();
        for (def, (mass, restitution)) in pairs([ball(0.5), cube(1.0)], pairs([0.1, 1.0, 10.0], [0.0, 0.5, 1.0])) {
            let name = format!("{:?} of {mass} kg at {restitution}", def.shape);
            let def = def.shifted(rig.spot(30.0));
            let striker = rig.add(def.clone().shifted(-2.0 * Vec3::X).weighing(mass).moving(4.0 * Vec3::X));
            cases.push((name, striker, rig.add(def.weighing(1.0).bouncy(restitution)), mass, restitution));
        }
        rig.run(1.0);
        for (name, striker, struck, mass, restitution) in cases {
            let (common, parting) = (4.0 * mass / (mass + 1.0), 4.0 * restitution / (mass + 1.0));
            rig.near_vector(&name, rig.velocity(striker), (common - parting) * Vec3::X, 0.1);
            rig.near_vector(&name, rig.velocity(struck), (common + mass * parting) * Vec3::X, 0.1);
        }
    });
}

#[test]
fn a_body_that_is_not_collidable_touches_nothing() {
    every_solver(|mut rig| {
        let ghostly = |def: BodyDef| def.with(|def| def.collidable = false);
        rig.add(floor());
        rig.add(ghostly(slab(20.0, 0.2).shifted(2.0 * Vec3::Y)));
        let solid = rig.subject("solid", cube(1.0).raised_to(0.0));
        let ghost = rig.add(ghostly(ball(0.3).at(0.0, 3.0, 0.0)));
        let faller = rig.add(ball(0.3).at(5.0, 30.0, 0.0));
        rig.run(4.0);
        rig.near("the ghost's speed", -rig.velocity(ghost).y, 4.0 * G, 0.01);
        rig.near("the height of the ball that met the ghostly shelf", rig.center(faller).y, 0.3, 0.01);
        rig.at_most("the solid cube's travel", rig.moved(&solid).length(), 0.005);
        rig.update_body(solid.id, ghostly(cube(1.0).raised_to(0.0))).unwrap();
        rig.run(1.0);
        rig.near("its speed once it is a ghost", -rig.velocity(solid.id).y, G, 0.01);
    });
}
