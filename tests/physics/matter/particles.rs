//! Particles, emitters and grains.

use super::*;

fn nozzle(rate: f32, speed: f32, degrees: f32, change: impl FnOnce(&mut Particles)) -> MatterDef {
    let mut emitter = Emitter::default();
    (emitter.rate, emitter.speed, emitter.spread) = (rate, speed, degrees.to_radians());
    particles(|particles| {
        (particles.emitter, particles.drag) = (Some(emitter), 0.0);
        change(particles);
    })
}

fn one(change: impl FnOnce(&mut Particles)) -> MatterDef {
    particles(|particle| {
        (particle.size, particle.drag) = (Some(Vec3::splat(0.01)), 0.0);
        change(particle);
    })
}

#[test]
fn a_particle_flies_a_parabola() {
    let mut rig = rig();
    let id = rig.put(one(|_| {}).launched(Vec3::new(3.0, 8.0, 0.0)));
    let start = rig.middle(id);
    rig.run(2.0);
    rig.near_vector("its move", rig.middle(id) - start, Vec3::new(6.0, 16.0 - 2.0 * G, 0.0), 1e-3);
}

#[test]
fn a_drop_reaches_its_terminal_speed() {
    let mut rig = rig();
    let id = rig.put(one(|drop| {
        (drop.size, drop.radius, drop.density, drop.drag) = (Some(Vec3::splat(0.002)), 0.002, 1000.0, 0.47)
    }));
    rig.run(6.0);
    rig.near("its speed", rig.fastest(id), (8.0 * 1000.0 * 0.002 * G / (3.0 * 0.47 * 1.2)).sqrt(), 0.05);
}

#[test]
fn an_emitter_keeps_its_rate_speed_spread_lifetime_and_limit() {
    let mut rig = rig();
    rig.weightless();
    let id = rig.put(nozzle(1000.0, 4.0, 20.0, |sparks| sparks.lifetime = Some(0.5)).rotated(upright()));
    let slow = rig.put(nozzle(2.5, 4.0, 0.0, |_| {}));
    let capped = rig.put(nozzle(1000.0, 4.0, 0.0, |sparks| sparks.emitter.as_mut().unwrap().limit = 77));
    rig.run(0.25);
    rig.near("the count", rig.points(id).len() as f32, 250.0, 1.0);
    rig.run(1.75);
    rig.near("the steady count", rig.points(id).len() as f32, 500.0, 20.0);
    assert_eq!([slow, capped].map(|id| rig.points(id).len()), [5, 77]);
    let angles = rig.points(id).into_iter().map(|point| point.velocity.angle_between(Vec3::Z).to_degrees());
    rig.near("the widest angle", angles.fold(0.0, f32::max), 19.75, 0.26);
    rig.near("the speed", rig.fastest(id), 4.0, 1e-3);
}

#[test]
fn a_particle_bounces_by_its_restitution_and_slides_by_its_friction() {
    on_every_ground(&rig(), 20.0, 1.0, |rig, ground| {
        rig.add(ground);
        let bouncer = rig.put(one(|ball| ball.restitution = 0.7).at(0.3, 2.02, 0.2));
        let slider = rig.put(one(|_| {}).at(0.0, 0.02, 1.0).launched(Vec3::X * 5.0));
        rig.run(0.7);
        let apex = rig.peak(0.8, |rig| rig.middle(bouncer).y - 0.02);
        rig.near("the apex", apex, 2.0 * 0.49, 0.04);
        rig.run(5.0);
        rig.near("the stopping distance", rig.middle(slider).x, 25.0 / (2.0 * 0.6 * G), 0.08);
        rig.near("the height at rest", rig.middle(bouncer).y, 0.02, 0.001);
        rig.at_most("the speed at rest", rig.fastest(bouncer), 0.01);
    });
}

#[test]
fn fast_particles_and_grains_stay_in_a_thin_box_that_moves() {
    for (collide, speed) in [(false, 200.0), (true, 20.0)] {
        let mut rig = rig();
        let mesh = fixed(Shape::Mesh(cubes_mesh([1; 3], 2.0, |_| true)));
        let cage = rig.add(mesh.of_kind(BodyKind::Kinematic).spinning(Vec3::new(0.5, 0.2, 1.0)));
        let id = rig.put(
            nozzle(1000.0, speed, 180.0, |sparks| {
                (sparks.collide, sparks.emitter.as_mut().unwrap().limit, sparks.restitution) = (collide, 500, 0.5)
            })
            .at(0.0, 0.0, 0.0),
        );
        rig.configure(|settings| settings.rate = 240.0);
        rig.run(0.6);
        rig.configure(|settings| settings.rate = 60.0);
        rig.run(3.0);
        let pose = rig.get(cage).pose();
        let outside =
            rig.points(id).iter().filter(|point| pose.to_local(point.position).abs().max_element() > 1.0).count();
        rig.check(format!("{outside} got out at {speed} m/s"), outside == 0 && rig.points(id).len() == 500);
    }
}

#[test]
fn a_jet_pushes_a_body_with_its_momentum() {
    let mut rig = rig();
    rig.weightless();
    let id = rig.put(nozzle(600.0, 10.0, 0.0, |drops| drops.emitter.as_mut().unwrap().limit = 300));
    let target = rig.add(cube(0.5).at(0.0, 1.0, 0.0));
    rig.run(1.0);
    let momentum = rig.velocity(target) * rig.get(target).mass() + rig.total(id, |_, velocity| velocity);
    rig.near_vector("the momentum", momentum, Vec3::Y * 10.0 * rig.weight(id), 0.01 * rig.weight(id));
    rig.at_least("the body's speed", rig.velocity(target).y, 1.0);
}

#[test]
fn cloth_stops_particles_and_holds_grains() {
    let mut rig = rig();
    let sheet = rig.put(sheet(2.0, 10, |cloth| cloth.stretch = 300.0).pinned_by_rim(2.0));
    let sand = rig.put(grains([0.3; 3], 0.02).at(0.0, 0.4, 0.0));
    let drops = rig.put(
        particles(|drops| (drops.size, drops.radius, drops.density) = (Some(Vec3::splat(0.1)), 0.01, 100.0))
            .at(0.5, 0.5, 0.4),
    );
    rig.run(2.0);
    let bottom = rig.corners(sheet)[0].y;
    rig.at_most("the sheet's lowest point", bottom, -0.15);
    for (name, id) in [("grains", sand), ("drops", drops)] {
        let through =
            rig.places(id).iter().filter(|place| place.y < bottom && place.with_y(0.0).length() < 0.9).count();
        rig.check(format!("{through} {name} got through"), through == 0);
    }
}

#[test]
fn grains_heap_up_by_their_friction_and_do_not_creep() {
    let height = |friction: f32| {
        let mut rig = rig();
        rig.add(floor().rough(1.0));
        let id = rig.put(
            particles(|sand| {
                (sand.size, sand.collide, sand.friction) = (Some(Vec3::new(0.4, 0.8, 0.4)), true, friction)
            })
            .at(0.0, 0.45, 0.0)
            .rotated(askew(3))
            .at(0.0, 0.6, 0.0),
        );
        rig.run(4.0);
        if friction > 0.3 {
            let before = rig.places(id);
            rig.run(4.0);
            let creep =
                before.iter().zip(rig.places(id)).map(|(a, b)| a.distance(b)).sum::<f32>() / before.len() as f32;
            rig.at_most("the mean creep", creep, 2e-4);
            rig.at_most("the speed", rig.fastest(id), 0.02);
            let closest = pairs(0..before.len(), 0..before.len())
                .into_iter()
                .filter(|(a, b)| a < b)
                .map(|(a, b)| before[a].distance(before[b]));
            rig.at_least("the closest pair", closest.fold(f32::MAX, f32::min), 0.037);
        }
        rig.corners(id)[1].y
    };
    let [slippery, rough] = [0.02, 0.6].map(height);
    assert!(slippery < 0.07 && rough > 0.2, "{slippery} {rough}");
}

#[test]
fn an_upright_block_of_grains_slumps() {
    let mut rig = rig();
    rig.add(floor());
    let id = rig.put(grains([0.3, 0.6, 0.3], 0.02).at(0.0, 0.32, 0.0));
    rig.run(2.0);
    rig.at_most("its height", rig.corners(id)[1].y, 0.35);
}

#[test]
fn two_kinds_of_grain_meet_and_keep_their_momentum() {
    let mut rig = rig();
    rig.weightless();
    let still = |size, radius| {
        particles(|sand| {
            (sand.size, sand.radius, sand.collide, sand.drag) = (Some(Vec3::splat(size)), radius, true, 0.0)
        })
    };
    let [fine, coarse] = [
        still(0.3, 0.015).at(-3.0, 0.0, 0.0).launched(Vec3::X * 3.0),
        still(0.3, 0.05).at(3.0, 0.0, 0.0).launched(Vec3::NEG_X * 3.0),
    ]
    .map(|def| rig.put(def));
    let momentum = |rig: &Rig| rig.total(fine, |_, velocity| velocity) + rig.total(coarse, |_, velocity| velocity);
    let before = momentum(&rig);
    rig.run(1.5);
    rig.near_vector("the momentum", momentum(&rig), before, 0.01 * rig.weight(fine));
    rig.at_most("the fine ones' velocity", rig.drift(fine).x, 1.0);
}

#[test]
fn a_crate_rests_on_a_bed_of_grains() {
    let mut rig = rig();
    rig.add(fixed(Shape::Mesh(cubes_mesh([1; 3], 0.8, |_| true))).at(0.0, 0.4, 0.0));
    rig.put(grains([0.75, 0.3, 0.75], 0.025).at(0.0, 0.17, 0.0));
    let id = rig.add(block(0.4, 0.2, 0.4).at(0.0, 0.55, 0.0));
    rig.run(3.0);
    rig.near("its underside", rig.center(id).y - 0.1, 0.25, 0.07);
    rig.at_most("its speed", rig.velocity(id).length(), 0.01);
}

#[test]
fn a_drain_and_the_bound_take_particles_away() {
    let mut rig = rig();
    rig.configure(|settings| settings.bound = 10.0);
    rig.add_field(field(Effect::Drain, [0.0, -2.0, 0.0], Some([1.0; 3]))).unwrap();
    let [drained, fallen] = [0.0, 5.0].map(|x| rig.put(grains([0.2; 3], 0.02).at(x, 0.0, 0.0)));
    rig.run(1.0);
    assert_eq!([drained, fallen].map(|id| rig.points(id).len()), [0, 125]);
    rig.run(1.0);
    assert!(rig.points(fallen).is_empty());
}
