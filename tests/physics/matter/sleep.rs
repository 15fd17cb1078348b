//! Matter that comes to rest, and what wakes it.

use super::*;

fn is_asleep(rig: &Rig, id: MatterId) -> bool {
    rig.matter(id).unwrap().is_asleep()
}

fn sleeping_jelly() -> (Rig, BodyId, MatterId) {
    let mut rig = rig();
    let table = rig.add(slab(4.0, 0.2).at(0.0, -0.1, 0.0));
    let id = rig.put(jelly(Shape::cuboid(0.4, 0.4, 0.4), 0.13, |body| body.damping = 0.5).at(0.0, 0.2, 0.0));
    rig.run(3.0);
    assert!(is_asleep(&rig, id));
    (rig, table, id)
}

#[test]
fn every_kind_sleeps_once_it_rests_unless_sleep_is_off() {
    // A round thing rocks on its facets for minutes.
    for ((name, def), sleep) in pairs(samples().into_iter().filter(|(name, _)| *name != "balloon"), [true, false]) {
        let mut rig = rig();
        rig.configure(|settings| settings.sleep = sleep);
        rig.add(floor());
        let def = if matches!(def.substance, Substance::SoftBody(_)) { jelly_cube(0.5, 3) } else { def };
        let id = rig.put(def.at(0.0, 0.32, 0.0));
        rig.run(if sleep { 12.0 } else { 3.0 });
        rig.check(format!("{name}, with sleep {sleep}"), is_asleep(&rig, id) == sleep);
    }
}

#[test]
fn whatever_would_move_a_sleeper_wakes_it_in_time() {
    type Disturbance = fn(&mut Rig, BodyId);
    let disturbances: [(&str, Disturbance); 8] = [
        ("its table going", |rig, table| rig.remove_body(table).unwrap()),
        ("its table dropping", |rig, table| {
            rig.set_pose(table, Pose { position: DVec3::NEG_Y, rotation: Quat::IDENTITY }).unwrap()
        }),
        ("a bullet", |rig, _| _ = rig.add(ball(0.05).weighing(2.0).at(-6.0, 0.25, 0.0).moving(Vec3::X * 60.0))),
        ("a pusher", |rig, _| _ = rig.add(cube(0.3).of_kind(BodyKind::Kinematic).at(-0.8, 0.2, 0.0).moving(Vec3::X))),
        ("other matter", |rig, _| _ = rig.put(jelly_cube(0.4, 3).at(-3.0, 0.3, 0.0).launched(Vec3::X * 20.0))),
        ("a blast", |rig, _| rig.explode(DVec3::NEG_X, 3.0, 5.0).unwrap()),
        ("gravity", |rig, _| rig.configure(|settings| settings.gravity = Vec3::Y)),
        ("a flood", |rig, _| _ = rig.add_field(field(Effect::Attractor(Attractor::default()), [0.0, 2.0, 0.0], None))),
    ];
    let (rig, table, id) = sleeping_jelly();
    let before = rig.middle(id);
    for (name, disturb) in disturbances {
        rig.variant(name, |rig| {
            disturb(rig, table);
            rig.run(1.0);
            rig.at_least("its move", rig.middle(id).distance(before), 0.02);
        });
    }
}

#[test]
fn matter_far_off_leaves_a_sleeper_alone() {
    let (mut rig, _, id) = sleeping_jelly();
    let flag = rig.put(sheet(1.0, 8, |_| {}).at(10.0, 0.0, 0.0).pinned([9.0, -1.0, -1.0], [9.51, 1.0, 1.0], None));
    rig.run(1.6);
    assert!(is_asleep(&rig, id) && !is_asleep(&rig, flag));
}

#[test]
fn a_crate_sleeps_with_the_cloth_that_holds_it_and_wakes_without_a_jolt() {
    let mut rig = rig();
    let id = rig.put(sheet(1.5, 12, |cloth| cloth.damping = 20.0).pinned_by_rim(1.5));
    let load = rig.add(block(0.5, 0.1, 0.5).weighing(3.0).at(0.0, 0.06, 0.0));
    rig.run(8.0);
    assert!(is_asleep(&rig, id) && rig.get(load).is_asleep());
    rig.variant("woken", |rig| {
        rig.add(ball(0.01).at(0.7, 0.05, 0.7).weighing(0.001));
        let fastest = rig.peak(0.3, |rig| rig.velocity(load).length());
        assert!(!is_asleep(rig, id) && !rig.get(load).is_asleep());
        rig.at_most("its speed", fastest, 0.02);
    });
    rig.remove_matter(id).unwrap();
    rig.run(0.5);
    rig.near("its speed with no cloth", rig.velocity(load).y, -0.5 * G, 0.01);
}

#[test]
fn a_slow_drift_in_space_goes_on() {
    let mut rig = rig();
    rig.weightless();
    let id = rig.put(jelly_cube(0.4, 2).launched(Vec3::X * 0.001));
    rig.run(5.0);
    rig.near("its travel", rig.middle(id).x, 0.005, 0.0005);
}
