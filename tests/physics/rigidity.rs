//! Scenes that a soft solver gets wrong: tall, heavy on light, taut, fast on fast, and struck in a row.

use crate::physics::fixture::*;

/// Runs, and checks that nothing ever moves further than `limit`.
fn stays_put(rig: &mut Rig, bodies: &[Subject], seconds: f32, limit: f32) {
    rig.keep_within(seconds, bodies, [("travel", limit)], |rig, body| [rig.moved(body).length()]);
}

fn dense(def: BodyDef, density: f32) -> BodyDef {
    def.with(|def| def.mass = Mass::Density(density))
}

fn ground(rig: &mut Rig) {
    rig.sleepless();
    rig.add(floor());
}

fn tower(rig: &mut Rig, height: u8, seed: u64) -> Vec<Subject> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut jitter = move || 0.02 * random.f64() - 0.01;
    (0..height).map(|level| rig.subject(level, cube(1.0).at(jitter(), f64::from(level) + 0.5, jitter()))).collect()
}

/// The last link is `ratio` times as heavy. It starts level, along X.
fn chain(rig: &mut Rig, kind: JointKind, links: u8, ratio: f32) -> BodyId {
    let mut previous = None;
    for link in 1..=links {
        let (density, end) = (if link == links { 100.0 * ratio } else { 100.0 }, 0.5 * f64::from(link));
        let id = rig.add(dense(block(0.4, 0.15, 0.15), density).at(end - 0.25, 0.0, 0.0));
        let base = previous.replace(id).map(|base| rig.get(base));
        let def = match kind {
            JointKind::Distance => {
                JointDef::rod(base, rig.get(id), [(end - 0.75).max(0.0), end - 0.25].map(|x| x * DVec3::X))
            }
            _ => JointDef::new(kind, base, rig.get(id), (end - 0.5) * DVec3::X, Vec3::Z).unwrap(),
        };
        rig.add_joint(def).unwrap();
    }
    previous.unwrap()
}

fn widest_joint_gap(rig: &Rig) -> f32 {
    rig.joints().map(|joint| joint.errors()[0]).fold(0.0, f32::max)
}

#[test]
fn a_tower_of_a_hundred_cubes_stands() {
    rigid_solvers(|mut rig| {
        ground(&mut rig);
        let cubes = tower(&mut rig, 100, 1);
        stays_put(&mut rig, &cubes, 15.0, 0.01);
    });
}

#[test]
fn light_cubes_carry_ten_thousand_times_their_mass() {
    rigid_solvers(|mut rig| {
        ground(&mut rig);
        let mut bodies = tower(&mut rig, 3, 2);
        bodies.push(rig.subject("load", dense(cube(1.0), 1e7).at(0.0, 3.5, 0.0)));
        stays_put(&mut rig, &bodies, 5.0, 0.002);
    });
}

#[test]
fn a_pyramid_carries_a_thousand_times_a_blocks_mass() {
    rigid_solvers(|mut rig| {
        ground(&mut rig);
        let mut blocks = Vec::new();
        for layer in 0..6_u8 {
            for (x, z) in pairs(0..6 - layer, 0..6 - layer) {
                let place = |cell: u8| 1.02 * (f64::from(cell) + 0.5 * f64::from(layer));
                let def = dense(cube(1.0), if layer == 5 { 1e6 } else { 1e3 });
                blocks.push(rig.subject(layer, def.at(place(x), f64::from(layer) + 0.5, place(z))));
            }
        }
        stays_put(&mut rig, &blocks, 2.0, 0.002);
    });
}

#[test]
fn a_life_size_jenga_tower_stands_with_pieces_missing() {
    rigid_solvers(|mut rig| {
        ground(&mut rig);
        let mut pieces = Vec::new();
        for (layer, place) in pairs(0..24_u8, [-0.025, 0.0, 0.025]) {
            let (turn, height) = (yaw(90.0 * f32::from(layer % 2)), 0.015 * (f32::from(layer) + 0.5));
            if layer % 3 != 1 || place == 0.0 {
                let def = block(0.024, 0.015, 0.075).turned(turn).shifted(turn * Vec3::new(place, height, 0.0));
                pieces.push(rig.subject(layer, def));
            }
        }
        stays_put(&mut rig, &pieces, 5.0, 0.001);
    });
}

#[test]
fn a_harmonic_overhang_stands_just_inside_its_limit_and_falls_just_outside() {
    rigid_solvers(|rig| {
        for (share, stands) in [(0.97, true), (1.03, false)] {
            rig.variant(share, |rig| {
                ground(rig);
                let mut x = 0.0;
                let slab = |below_top: u8| {
                    x += if below_top == 12 { 0.0 } else { share * 0.5 / f64::from(below_top) };
                    rig.subject(below_top, block(1.0, 0.1, 0.6).at(x, 0.1 * f64::from(12 - below_top) + 0.05, 0.0))
                };
                let slabs: Vec<_> = (1..=12).rev().map(slab).collect();
                rig.run(5.0);
                let moved = rig.moved(&slabs[11]).length();
                rig.check(format_args!("the top moved {moved}"), if stands { moved < 0.003 } else { moved > 0.3 });
            });
        }
    });
}

#[test]
fn an_arch_carries_a_keystone_a_hundred_times_as_dense_as_its_other_stones() {
    rigid_solvers(|mut rig| {
        ground(&mut rig);
        let stones: Vec<_> = (0..9_u8)
            .map(|stone| {
                let corner = |((side, radius), z): ((u8, f32), f32)| {
                    let (sine, cosine) = (f32::from(stone + side) * std::f32::consts::PI / 9.0).sin_cos();
                    Vec3::new(radius * cosine, radius * sine, z)
                };
                let corners: Vec<_> = pairs(pairs(0..2, [2.0, 3.6]), [-0.5, 0.5]).into_iter().map(corner).collect();
                let def = BodyDef::new(Shape::Hull(Hull::new(&corners).unwrap())).rough(1.2);
                rig.subject(stone, dense(def, if stone == 4 { 1e5 } else { 1e3 }))
            })
            .collect();
        for side in [-4.1, 4.1] {
            rig.add(fixed(Shape::cuboid(1.0, 0.4, 1.0)).at(side, 0.2, 0.0));
        }
        stays_put(&mut rig, &stones, 3.0, 0.005);
    });
}

#[test]
fn an_anvil_that_is_dropped_on_crates_neither_crushes_nor_scatters_them() {
    rigid_solvers(|mut rig| {
        ground(&mut rig);
        let crates = [0.5, 1.5].map(|y| rig.subject(y, dense(cube(1.0), 10.0).at(0.0, y, 0.0)));
        let anvil = rig.add(dense(cube(0.8), 1e5).at(0.05, 8.0, 0.0));
        stays_put(&mut rig, &crates, 3.0, 0.002);
        rig.near("the anvil's height", rig.center(anvil).y, 2.4, 0.002);
    });
}

#[test]
fn a_chain_holds_ten_thousand_times_a_links_mass_through_a_full_swing() {
    rigid_solvers(|rig| {
        for (kind, ratio) in pairs([JointKind::Ball, JointKind::Hinge, JointKind::Distance], [100.0, 1e4]) {
            rig.variant(format!("{kind:?} at {ratio}"), |rig| {
                let end = chain(rig, kind, 30, ratio);
                let [gap, reach, height] = rig.peaks(6.0, &[end], |rig, &end| {
                    let center = rig.center(end);
                    [widest_joint_gap(rig), -center.x, if center.x < 0.0 { center.y } else { f32::MIN }]
                })[0];
                rig.at_most("the widest gap", gap, 0.001);
                // With no energy lost, a heavy end swings out 14.75 m and back up to height 0.
                rig.at_least("the reach on the far side", reach, 14.6);
                rig.at_least("the height there", height, -0.3);
            });
        }
    });
}

#[test]
fn a_rope_bridge_carries_a_truck() {
    rigid_solvers(|mut rig| {
        let mut previous = None;
        // Twenty planks on a shallow V, each hinged to the next by two ball joints.
        let joint = |index: u8| Vec3::new(0.5 * f32::from(index), 0.05 * (f32::from(index) - 10.0).abs(), 0.0);
        for index in 0..=20 {
            let plank = (index < 20).then(|| {
                let tilt = Quat::from_rotation_z(if index < 10 { -0.1 } else { 0.1 });
                rig.add(block(0.45, 0.06, 2.0).turned(tilt).shifted(joint(index).midpoint(joint(index + 1))))
            });
            let (base, body) = if let Some(plank) = plank { (previous, plank) } else { (None, previous.unwrap()) };
            for z in [-0.9, 0.9] {
                rig.link(JointKind::Ball, base, body, joint(index) + z * Vec3::Z, Vec3::Z, |_| ());
            }
            previous = plank;
        }
        let [gap] = rig.peaks(1.0, &[()], |rig, ()| [widest_joint_gap(rig)])[0];
        rig.at_most("the widest gap under its own weight", gap, 2e-5);
        for (mass, (x, y)) in pairs([2e3, 2e4], [(5.0, 0.6), (5.0, 2.0), (3.1, 1.0), (6.4, 3.0)]) {
            rig.variant(format!("{mass} kg from {x}, {y}"), |rig| {
                let truck = rig.add(block(2.0, 0.5, 1.5).at(x, y, 0.0).with(|def| def.mass = Mass::Total(mass)));
                // A chain with no friction gives back much of a fall, so the truck may bounce.
                let energy = rig.total_energy();
                let measure =
                    |rig: &Rig, _: &()| [widest_joint_gap(rig), rig.total_energy() / energy, -rig.center(truck).y];
                let [gap, gain, depth] = rig.peaks(2.0, &[()], measure)[0];
                rig.at_most("the widest gap", gap, 0.005);
                rig.at_most("its share of its first energy", gain, 1.001);
                rig.near("the truck's least height", -depth, 0.35, 0.15);
            });
        }
    });
}

#[test]
fn a_tall_tower_that_the_hand_pushes_tips_as_one_and_settles_back() {
    rigid_solvers(|mut rig| {
        ground(&mut rig);
        let cubes = tower(&mut rig, 30, 3);
        rig.run(1.0);
        let point = rig.center(cubes[29].id).as_dvec3();
        rig.grab(cubes[29].id, point).unwrap();
        rig.move_hand(point + 0.003 * DVec3::X);
        rig.run(1.0);
        rig.release(None);
        stays_put(&mut rig, &cubes, 5.0, 0.02);
    });
}

#[test]
fn newtons_cradle_sends_out_as_many_balls_as_strike_it() {
    rigid_solvers(|rig| {
        for (strikers, speed) in pairs(1..=3_u8, [0.4, 3.0, 20.0]) {
            rig.variant(format!("{strikers} at {speed} m/s"), |rig| {
                rig.weightless();
                let add = |index: u8| {
                    let (x, own) = if index < strikers { (f64::from(index) - 0.1, speed) } else { (index.into(), 0.0) };
                    rig.add(ball(0.5).at(x, 0.0, 0.0).bouncy(1.0).moving(own * Vec3::X))
                };
                let balls: Vec<_> = (0..6).map(add).collect();
                rig.run(0.5);
                for (index, id) in (0..).zip(balls) {
                    rig.near(index, rig.velocity(id).x / speed, f32::from(index >= 6 - strikers), 0.002);
                }
            });
        }
    });
}

#[test]
fn no_bullet_passes_a_plate_that_flies_at_it_and_a_near_miss_is_not_touched() {
    let mut with_no_budget = Rig::new(Solver::Auto);
    with_no_budget.configure(|settings| settings.budget = 0);
    let shoot = |mut rig: Rig| {
        rig.weightless();
        let mut shots = Vec::new();
        for (number, (specimen, miss)) in pairs(specimens_of_size(0.05), [0.0, 0.6, 1.07]).into_iter().enumerate() {
            let (place, velocity) = (rig.spot(20.0) + 5.0 * Vec3::Y, (100.0 + 13.0 * number as f32) * Vec3::NEG_Y);
            rig.add(dense(block(2.0, 0.02, 2.0), 8000.0).shifted(place - 9.0 * Vec3::Y).moving(60.0 * Vec3::Y));
            let def = specimen.body().turned(askew(number)).shifted(place + miss * Vec3::X).moving(velocity);
            shots.push((specimen.name, rig.add(def), (miss > 1.0).then_some(velocity)));
        }
        rig.run(0.15);
        for (name, id, untouched) in shots {
            match untouched {
                Some(velocity) => rig.near_vector(name, rig.velocity(id), velocity, 1e-3),
                None => rig.at_least(name, rig.velocity(id).y, 30.0),
            }
        }
    };
    tuned_solvers(shoot);
    shoot(with_no_budget);
}

#[test]
fn no_shape_catches_on_the_seams_of_flush_tiles() {
    tuned_solvers(|rig| {
        for (specimen, speed) in pairs(specimens(), [2.0, 30.0]) {
            rig.variant(format!("{} at {speed} m/s", specimen.name), |rig| {
                for (x, z) in pairs(-1..35, [-1.0, 1.0]) {
                    rig.add(fixed(Shape::cuboid(1.0, 1.0, 2.0)).at(x.into(), -0.5, z).rough(0.0));
                }
                let body = rig.subject("it", specimen.lying().turned(yaw(4.0)).moving(speed * Vec3::X));
                let change = |rig: &Rig, body: &Subject| [rig.velocity(body.id).distance(speed * Vec3::X)];
                rig.keep_within(1.0, &[body], [("change of velocity", 0.02)], change);
            });
        }
    });
}

#[test]
fn auto_solves_whole_only_what_needs_it_and_refines_what_its_budget_refuses() {
    for (budget, expected) in [(15_000, Treatment::Global), (300, Treatment::Refined), (0, Treatment::Plain)] {
        let mut rig = Rig::new(Solver::Auto);
        rig.configure(|settings| settings.budget = budget);
        rig.sleepless();
        rig.add(floor().shifted(-20.0 * Vec3::Y));
        let resting = stack(&mut rig, DVec3::new(0.0, -20.0, 5.0), 20, 1.0);
        let end = chain(&mut rig, JointKind::Ball, 20, 100.0);
        rig.run(0.2);
        for _ in 0..60 {
            rig.step();
            assert_eq!([end, resting[0].id].map(|id| rig.treatment(id)), [expected, Treatment::Plain], "{budget}");
        }
    }
}

#[test]
fn a_crowd_of_chains_stays_tight_however_many_there_are() {
    for chains in [3, 12, 100] {
        let mut rig = Rig::new(Solver::Auto);
        rig.sleepless();
        let mut links = Vec::new();
        for (lane, link) in pairs(0..chains, 0..20_u8) {
            let place = Vec3::new(lane as f32, -0.5 * f32::from(link), 0.0);
            let (above, id) = (links.last().copied().filter(|_| link > 0), rig.add(cube(0.4).shifted(place)));
            rig.link(JointKind::Ball, above, id, place + 0.25 * Vec3::Y, Vec3::Y, |_| {});
            links.push(id);
        }
        rig.run(3.0);
        rig.at_most(format_args!("the widest joint gap of {chains} chains"), widest_joint_gap(&rig), 0.001);
    }
}

#[test]
fn a_stack_takes_a_heavy_load_without_a_jolt() {
    let mut rig = Rig::new(Solver::Auto);
    ground(&mut rig);
    let cubes = tower(&mut rig, 8, 5);
    rig.run(3.0);
    rig.add(dense(cube(1.0), 2e4).at(0.0, f64::from(rig.center(cubes[7].id).y) + 1.0, 0.0));
    rig.keep_within(2.0, &cubes, [("speed", 0.02)], |rig, cube| [rig.velocity(cube.id).length()]);
}

#[test]
fn a_tall_tower_stays_rigid_while_the_hand_drags_its_middle_aside() {
    rigid_solvers(|mut rig| {
        ground(&mut rig);
        let cubes = tower(&mut rig, 30, 3);
        let point = rig.center(cubes[15].id).as_dvec3();
        rig.grab(cubes[15].id, point).unwrap();
        for step in 1..=60 {
            rig.move_hand(point + 0.005 * f64::from(step) * DVec3::X);
            rig.keep_within(STEP, &cubes, [("overlap", 0.002)], |rig, cube| [rig.penetration(cube.id)]);
        }
        rig.at_least("the held cube's travel", rig.moved(&cubes[15]).x, 0.2);
    });
}
