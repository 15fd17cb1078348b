//! Grabbing, carrying and throwing.

use crate::physics::fixture::*;

#[test]
fn the_hand_carries_any_shape_of_any_mass_by_the_point_it_took() {
    every_solver(|rig| {
        for (specimen, mass) in pairs(specimens(), [1e-6, 1.0, 1e12]) {
            rig.variant(format_args!("{mass} kg {}", specimen.name), |rig| {
                rig.add(floor());
                let id = rig.add(specimen.lying().weighing(mass));
                rig.run(1.0);
                let (point, target) =
                    (rig.get(id).center_of_mass() + DVec3::new(0.15, 0.15, 0.1), Vec3::new(2.0, 3.0, 1.0));
                let held = rig.get(id).pose().to_local(point);
                rig.grab(id, point).unwrap();
                rig.move_hand(target.as_dvec3());
                rig.run(4.0);
                rig.near_vector("the held point", rig.get(id).pose().to_world(held).as_vec3(), target, 0.03);
                rig.near_vector("the anchor", rig.hand().unwrap().anchor.as_vec3(), target, 0.03);
                rig.at_most("speed", rig.velocity(id).length(), rig.bar(0.05, 0.1));
                rig.release(None);
                rig.run(0.5);
                rig.near("speed after letting go", rig.velocity(id).y, -0.5 * G, 0.05);
            });
        }
    });
}

fn holding_a_cube(rig: &mut Rig) -> Subject {
    rig.add(slab(20.0, 0.1));
    let held = rig.subject("cube", cube(0.5).at(0.0, 2.0, 0.0));
    rig.grab(held.id, 2.0 * DVec3::Y).unwrap();
    held
}

#[test]
fn letting_go_throws_the_body_at_the_given_velocity() {
    every_solver(|mut rig| {
        let (id, throw) = (holding_a_cube(&mut rig).id, Vec3::new(8.0, 5.0, 0.0));
        rig.run(2.0);
        rig.release(Some(throw));
        rig.run(0.5);
        rig.near_vector("velocity", rig.velocity(id), throw - 0.5 * G * Vec3::Y, 1e-3);
        assert_eq!(rig.hand(), None);
    });
}

#[test]
fn the_hand_cannot_force_a_body_through_the_floor() {
    every_solver(|mut rig| {
        let held = holding_a_cube(&mut rig);
        rig.move_hand(-1000.0 * DVec3::Y);
        rig.keep_within(3.0, &[held], [("sinking", 0.02)], |rig, held| [rig.depth(held.id)]);
    });
}

#[test]
fn the_hand_ignores_a_target_or_a_throw_that_is_no_number() {
    every_solver(|mut rig| {
        let held = holding_a_cube(&mut rig);
        rig.move_hand(DVec3::NAN);
        rig.run(1.0);
        rig.release(Some(Vec3::NAN));
        rig.step();
        rig.at_most("travel", rig.moved(&held).length(), 0.03);
    });
}

#[test]
fn the_hand_lets_go_of_a_deleted_body_and_leaves_its_successor_alone() {
    every_solver(|mut rig| {
        let id = holding_a_cube(&mut rig).id;
        rig.step();
        rig.remove_body(id).unwrap();
        let successor = rig.add(cube(0.5).at(0.0, 20.0, 0.0));
        rig.run(1.0);
        assert_eq!(rig.hand(), None);
        rig.near("speed", rig.velocity(successor).y, -G, 1e-3);
    });
}
