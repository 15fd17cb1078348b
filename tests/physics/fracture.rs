//! Bodies that shatter.

use proptest::proptest;

use super::fixture::*;

const KINDS: [Fracture; 3] = [Fracture::Glass, Fracture::Stone, Fracture::Wood];

fn brittle(def: BodyDef, fracture: Fracture, strength: f32) -> BodyDef {
    def.with(|def| (def.fracture, def.strength) = (fracture, Some(strength)))
}

fn moving_mass(rig: &Rig) -> f32 {
    rig.bodies().filter(|body| body.kind() == BodyKind::Dynamic).map(|body| body.mass()).sum()
}

fn sides(body: BodyRef) -> Vec3 {
    let [low, high] = body.shape().local_bounds();
    high - low
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn pieces_keep_the_mass_and_the_momenta_and_gain_no_energy(
        turn in 0..1000usize, kind in 0..3usize, count in 8..=100usize, size in 0.05..20f32,
    ) {
        let mut rig = Rig::new(Solver::Auto);
        rig.weightless();
        for specimen in specimens_of_size(size) {
            rig.variant(specimen.name, |rig| {
                let [velocity, spin] = [1, 2].map(|more| askew(turn + more) * Vec3::X);
                let def = specimen.body().turned(askew(turn)).moving(size * velocity).spinning(3.0 * spin);
                let id = rig.add(brittle(def, KINDS[kind], 1.0));
                let (mass, [linear, angular], energy) = (moving_mass(rig), rig.total_momenta(), rig.total_energy());
                let point = rig.center(id) + askew(turn + 3) * Vec3::X * 0.3 * size;
                let pieces = rig.shatter(id, point.as_dvec3(), count).unwrap();
                rig.check("it is in pieces", pieces.len() > 1 && rig.body(id).is_none());
                rig.near("mass", moving_mass(rig), mass, 1e-4 * mass);
                let [linear_after, angular_after] = rig.total_momenta();
                rig.near_vector("momentum", linear_after, linear, 1e-4 * linear.length());
                rig.near_vector("angular momentum", angular_after, angular, 0.005 * (angular.length() + size * linear.length()));
                rig.at_most("energy", rig.total_energy(), 1.0001 * energy);
            });
        }
    }
}

#[test]
fn the_pieces_of_a_box_fill_it_and_do_not_push_each_other_apart() {
    let mut rig = Rig::new(Solver::Auto);
    rig.weightless();
    for kind in KINDS {
        rig.variant(kind.name(), |rig| {
            let id = rig.add(brittle(block(2.0, 1.0, 0.5), kind, 1.0));
            let density = rig.get(id).mass();
            let pieces = rig.shatter(id, DVec3::new(0.7, 0.2, 0.25), 60).unwrap();
            rig.check("all are hulls", pieces.iter().all(|&id| matches!(rig.get(id).shape(), Shape::Hull(_))));
            let found = rig.get(pieces[0]).to_def().mass;
            rig.check("the density stays", matches!(found, Mass::Density(own) if (own / density - 1.0).abs() < 1e-3));
            rig.run(0.5);
            rig.at_most("speed", pieces.iter().map(|&id| rig.velocity(id).length()).fold(0.0, f32::max), 0.002);
        });
    }
}

#[test]
fn a_block_breaks_if_it_falls_further_than_its_strength_over_its_weight() {
    let test = |rig: &mut Rig, size: f32| {
        rig.add(slab(400.0 * size, 2.0 * size));
        let def = cube(size).weighing(50.0 * size.powi(3));
        // It is just strong enough for a fall of four times its side.
        let def = brittle(def, Fracture::Stone, 200.0 * G * size * size);
        let [low, high] = [3.6, 4.4]
            .map(|fall| rig.add(def.clone().shifted(40.0 * (fall - 4.0) * size * Vec3::X).raised_to(fall * size)));
        rig.run(1.5 * size.sqrt());
        rig.check("the lower is whole", rig.body(low).is_some());
        rig.check("the higher has broken", rig.body(high).is_none());
        rig.near("mass", moving_mass(rig) / size.powi(3), 100.0, 0.01);
    };
    at_any_size_and_rate(test);
    velocity_solvers(|mut rig| test(&mut rig, 1.0));
}

#[test]
fn a_smash_in_space_keeps_the_momenta_and_loses_energy_under_every_solver() {
    every_solver(|mut rig| {
        rig.weightless();
        rig.sleepless();
        // The others push across the gap that a fast body has yet to close, and friction then has a false arm.
        let share = if matches!(rig.settings().solver, Solver::Auto | Solver::Global) { 0.02 } else { 0.1 };
        for (mass, speed) in [(0.5, 60.0), (40.0, 8.0), (4000.0, 5.0)] {
            rig.variant(format!("{mass} kg"), |rig| {
                let target = rig.add(brittle(block(0.6, 1.0, 0.8).weighing(40.0), Fracture::Stone, 300.0));
                rig.add(ball(0.2).at(-1.5, 0.1, 0.05).moving(speed * Vec3::X).weighing(mass));
                let ([linear, angular], energy) = (rig.total_momenta(), rig.total_energy());
                rig.run(0.6);
                rig.check("it has broken", rig.body(target).is_none());
                let [linear_after, angular_after] = rig.total_momenta();
                rig.near_vector("momentum", linear_after, linear, 1e-3 * linear.length());
                rig.near_vector("angular momentum", angular_after, angular, share * linear.length());
                rig.at_most("energy", rig.total_energy(), energy);
            });
        }
    });
}

#[test]
fn a_heavy_ball_goes_through_a_fixed_window_and_pays_for_it() {
    let mut rig = Rig::new(Solver::Auto);
    rig.weightless();
    for speed in [1.0, 3.0, 30.0, 200.0] {
        rig.variant(speed, |rig| {
            // Its section is 0.01 m², so it takes 100 J.
            let pane = rig.add(brittle(fixed(Shape::cuboid(0.01, 1.0, 1.0)).weighing(0.1), Fracture::Glass, 1e4));
            let shot = rig.add(ball(0.1).at(-0.5, 0.0, 0.0).moving(speed * Vec3::X).weighing(50.0));
            rig.run(1.0);
            rig.check("it breaks at over 2 m/s", rig.body(pane).is_none() == (speed > 2.0));
            let left = (speed * speed - 4.0f32).max(0.0).sqrt();
            rig.near("the speed that is left", rig.velocity(shot).x, left, 0.01 * speed);
        });
    }
}

#[test]
fn an_anvil_crushes_a_glass_that_the_floor_holds() {
    let mut rig = Rig::new(Solver::Auto);
    rig.add(floor());
    // Were it free, it could take only ½ · 0.1 kg · (4.4 m/s)² of the anvil's 980 J, and it needs 100.
    let glass = rig.add(brittle(cube(0.1).weighing(0.1).raised_to(0.0), Fracture::Glass, 1e4));
    rig.add(cube(0.4).weighing(100.0).raised_to(1.1));
    rig.run(0.6);
    assert!(rig.body(glass).is_none());
}

#[test]
fn a_stack_a_slide_and_a_roll_break_nothing() {
    every_solver(|mut rig| {
        rig.add(floor());
        let frail = |def: BodyDef| brittle(def.weighing(10.0), Fracture::Glass, 10.0);
        (0..4).for_each(|level| _ = rig.add(frail(cube(0.5).raised_to(0.5 * level as f32))));
        rig.add(frail(cube(0.5).at(3.0, 0.25, 0.0).moving(4.0 * Vec3::X).rough(0.1)));
        rig.add(frail(ball(0.3).at(-3.0, 0.3, 0.0).moving(9.0 * Vec3::Z)));
        rig.run(2.0);
        assert_eq!(rig.bodies().count(), 7);
    });
}

#[test]
fn pieces_are_finer_near_the_blow_and_wood_splits_along_its_grain() {
    let mut rig = Rig::new(Solver::Auto);
    let blow = Vec3::new(0.8, 0.3, 0.1);
    let slenderness = KINDS.map(|kind| {
        let id = rig.add(brittle(block(2.0, 1.0, 0.2), kind, 1.0));
        let mut pieces = rig.shatter(id, blow.as_dvec3(), 60).unwrap();
        pieces.sort_by(|a, b| rig.center(*a).distance(blow).total_cmp(&rig.center(*b).distance(blow)));
        let mass = |some: &[BodyId]| some.iter().map(|&id| rig.get(id).mass()).sum::<f32>();
        let third = pieces.len() / 3;
        rig.at_least(kind.name(), mass(&pieces[pieces.len() - third..]) / mass(&pieces[..third]), 3.0);
        let total: Vec3 = pieces.iter().map(|&id| sides(rig.get(id))).sum();
        total.x / total.y
    });
    rig.at_least("wood against stone", slenderness[2] / slenderness[1], 2.0);
}

#[test]
fn pieces_break_again_down_to_a_size_and_up_to_a_count() {
    let rig = Rig::new(Solver::Auto);
    for (smallest, most) in [(0.2, 4000), (0.01, 150)] {
        rig.variant(most, |rig| {
            rig.configure(|settings| settings.max_pieces = most);
            rig.add(brittle(cube(1.0), Fracture::Stone, 1.0).with(|def| def.smallest_piece = Some(smallest)));
            for _ in 0..4 {
                let all: Vec<_> = rig.bodies().map(|body| (body.id(), body.center_of_mass())).collect();
                all.into_iter().for_each(|(id, point)| _ = rig.shatter(id, point, 10).unwrap());
            }
            let count = rig.bodies().count();
            rig.check(format!("{count} pieces"), (11..=most as usize).contains(&count));
            rig.check("it is full only at its count", rig.is_full_of_pieces() == (most == 150));
            let least = rig.bodies().map(|body| sides(body).max_element()).fold(1.0, f32::min);
            rig.at_least("the smallest", least, 0.999 * smallest);
        });
    }
}

#[test]
fn a_hinge_stays_with_the_shard_that_holds_its_anchor() {
    let mut rig = Rig::new(Solver::Auto);
    let sign = rig.add(brittle(block(1.0, 1.0, 0.05), Fracture::Glass, 1.0));
    let anchor = Vec3::new(0.45, 0.45, 0.0);
    let hinge = rig.link(JointKind::Hinge, None, sign, anchor, Vec3::Z, |_| {});
    let pieces = rig.shatter(sign, DVec3::ZERO, 20).unwrap();
    rig.run(2.0);
    let held: Vec<_> = pieces.into_iter().filter(|&id| rig.center(id).y > -1.0).collect();
    assert_eq!(held, [rig.joint(hinge).unwrap().to_def().body]);
    rig.at_most("the gap", rig.joint_error(hinge)[0], 1e-3);
}

#[test]
fn a_smash_is_the_same_on_any_number_of_threads() {
    let rig = Rig::new(Solver::Auto);
    let [one, three] = [1, 3].map(|threads| {
        rig.variant(threads, |rig| {
            rig.set_threads(threads);
            rig.add(floor());
            for (place, kind) in KINDS.into_iter().enumerate() {
                rig.add(brittle(
                    cube(0.5).turned(askew(place)).at(0.3 * place as f64, 2.0 + place as f64, 0.0),
                    kind,
                    900.0,
                ));
            }
            rig.run(1.2);
            assert!(rig.bodies().count() > 20);
            rig.bits()
        })
    });
    assert!(one == three);
}

#[test]
fn a_bullet_takes_a_plug_of_a_window_with_it() {
    let mut rig = Rig::new(Solver::Auto);
    rig.weightless();
    for start in [4.8, 1.3, 0.4] {
        rig.variant(start, |rig| {
            let pane = fixed(Shape::cuboid(0.01, 1.0, 1.0)).with(|def| def.mass = Mass::Density(2500.0));
            rig.add(brittle(pane, Fracture::Glass, 2000.0));
            let bullet = rig.add(ball(0.01).at(-start, 0.1, 0.0).moving(300.0 * Vec3::X).weighing(0.01));
            rig.run(0.1);
            // The plug is about 4 cm across, and weighs three times as much.
            rig.near("its speed", rig.velocity(bullet).x, 75.0, 40.0);
        });
    }
}

#[test]
fn a_blow_with_enough_for_one_post_does_not_break_four() {
    let mut rig = Rig::new(Solver::Auto);
    rig.weightless();
    // Each takes 100 J, and the slab has 160.
    let post = |[x, z]: [f64; 2]| brittle(fixed(Shape::cuboid(0.1, 0.5, 0.1)).at(x, -0.25, z), Fracture::Stone, 1e4);
    let posts = [[0.06, 0.06], [0.06, -0.06], [-0.06, 0.06], [-0.06, -0.06]].map(|place| rig.add(post(place)));
    rig.add(block(2.0, 0.1, 2.0).raised_to(0.3).weighing(20.0).moving(-4.0 * Vec3::Y));
    rig.run(0.3);
    assert_eq!(posts.into_iter().filter(|post| rig.body(*post).is_none()).count(), 1);
}
