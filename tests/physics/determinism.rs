//! The same bits, whatever the number of threads and across a clone.

use crate::physics::fixture::*;

/// A pyramid that is one island too large for a single thread, under fire, among many small islands.
fn busy_scene(rig: &mut Rig) {
    if !is_tuned(rig.settings().solver) {
        rig.configure(|settings| {
            (settings.iterations, settings.substeps, settings.stiffness) = (Some(2), Some(1), 1e2)
        });
    }
    rig.configure(|settings| settings.budget = 2000);
    rig.add(floor());
    for layer in 0..12_u8 {
        let (count, corner) = (12 - layer, 0.51 * f64::from(layer));
        for (x, z) in pairs(0..count, 0..count) {
            let place = |cell: u8| corner + 1.02 * f64::from(cell) + 20.0;
            rig.add(cube(1.0).at(place(x), f64::from(layer) + 0.5, place(z)));
        }
    }
    for (number, (specimen, _)) in pairs(specimens(), 0..6).into_iter().enumerate() {
        let (def, place) = (specimen.body().turned(askew(number)).bouncy(0.3), rig.spot(1.2));
        rig.add(def.clone().shifted(place + Vec3::new(25.0, 13.0, 25.0)).moving(-25.0 * Vec3::Y));
        rig.add(def.raised_to(0.3).shifted(place).spinning(5.0 * Vec3::X));
    }
    rig.add(fixed(Shape::Mesh(terrain(14.0, 20, |x, z| 0.1 + 0.1 * (x + z).sin()))));
    for (kind, lane) in joint_kinds().zip(0_u8..) {
        // Each chain hangs from the world and lies on the pyramid, so its joints are in the large island.
        let mut previous = None;
        for link in 0..20_u8 {
            let place = Vec3::new(21.0 + 0.5 * f32::from(link), 12.2, 25.1 + 0.2 * f32::from(lane));
            let id = rig.add(block(0.4, 0.15, 0.15).shifted(place));
            rig.link(kind, previous.replace(id), id, place - 0.25 * Vec3::X, Vec3::Z, |def| {
                def.break_force = Some(2e4)
            });
        }
    }
    rig.add(block(8.0, 0.5, 0.2).at(0.0, 0.3, 0.0).of_kind(BodyKind::Kinematic).spinning(3.0 * Vec3::Y));
    rig.run(0.15);
    assert!(rig.stats().contacts > 2200, "{:?}", rig.stats());
}

#[test]
fn one_two_and_eight_threads_give_the_same_bits() {
    every_solver(|rig| {
        let [one, two, eight] = [1, 2, 8].map(|threads| {
            rig.variant(threads, |rig| {
                rig.set_threads(threads);
                busy_scene(rig);
                rig.run(0.5);
                rig.bits()
            })
        });
        rig.check("two threads differ from one", two == one);
        rig.check("eight threads differ from one", eight == one);
    });
}

#[test]
fn a_world_cloned_in_mid_impact_carries_on_with_the_same_bits() {
    every_solver(|mut rig| {
        busy_scene(&mut rig);
        // An edit and a force that no step has seen yet are part of the state too.
        let ids: Vec<_> = rig.bodies().map(|body| body.id()).collect();
        rig.remove_body(ids[30]).unwrap();
        rig.apply_torque(ids[600], Vec3::splat(1e5)).unwrap();
        let (before, carry_on) = (rig.bits(), |rig: &mut Rig| {
            rig.run(0.5);
            rig.bits()
        });
        let (clone, original) = (rig.variant("the clone", carry_on), carry_on(&mut rig));
        rig.check("nothing moved", original != before);
        rig.check("the clone differs", clone == original);
    });
}
