//! What holds for any scene.

use proptest::collection::vec;
use proptest::sample::select;
use proptest::{prop_assert, prop_assert_eq, proptest};

use crate::physics::fixture::*;

fn vector(limit: f32) -> impl Strategy<Value = Vec3> {
    [-limit..limit, -limit..limit, -limit..limit].prop_map(Vec3::from)
}

fn ordinary_body() -> impl Strategy<Value = BodyDef> {
    (select(specimens()), 0..1000_usize, vector(3.0), vector(8.0), 1.0..10.0_f32, 0.0..1.0_f32, 0.0..0.7_f32).prop_map(
        |(specimen, attitude, velocity, spin, mass, friction, restitution)| {
            let def = specimen.body().turned(askew(attitude)).moving(velocity).spinning(spin);
            def.weighing(mass).rough(friction).bouncy(restitution)
        },
    )
}

/// Each value is ordinary, or at an end of its range.
fn extreme_body() -> impl Strategy<Value = BodyDef> {
    let side = || select(&[1e-4_f32, 0.01, 1.0, 100.0, 1e6][..]);
    let speed = || (vector(1.0), select(&[0.0_f32, 1e-30, 1.0, 1e3, 1e6][..])).prop_map(|(way, speed)| way * speed);
    let scaled = [0.01, 1.0, 100.0].into_iter().flat_map(specimens_of_size).map(|specimen| specimen.shape);
    let shape = proptest::prop_oneof![
        select(scaled.collect::<Vec<_>>()),
        [side(), side(), side()].prop_map(|size| Shape::Box { size: size.into() }),
        side().prop_map(|radius| Shape::Sphere { radius }),
        (side(), side()).prop_map(|(radius, length)| Shape::Capsule { radius, length }),
        (side(), side()).prop_map(|(radius, length)| Shape::Cylinder { radius, length }),
    ];
    let kind = select(&[BodyKind::Dynamic, BodyKind::Dynamic, BodyKind::Static, BodyKind::Kinematic][..]);
    let mass =
        select(&[Mass::Total(1e-6), Mass::Total(1.0), Mass::Total(1e12), Mass::Density(1e-3), Mass::Density(1e9)][..]);
    let surface = [(); 3].map(|()| select(&[0.0_f32, 0.5, 1000.0][..]));
    (shape, kind, mass, vector(1.0), 0..9_usize, speed(), speed(), surface).prop_map(
        |(shape, kind, mass, place, attitude, velocity, spin, [friction, restitution, resistance])| {
            let def = BodyDef::new(shape).of_kind(kind).turned(askew(attitude)).shifted(place).moving(velocity);
            let def = def.spinning(spin).rough(friction).bouncy(restitution.min(1.0));
            def.with(|def| (def.mass, def.rolling_resistance) = (mass, resistance))
        },
    )
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn bodies_thrown_into_a_pit_never_gain_energy(bodies in vec(ordinary_body(), 1..10)) {
        for solver in solvers() {
            let mut rig = Rig::new(solver);
            rig.add(floor());
            for turn in [0.0, 90.0, 180.0, 270.0] {
                rig.add(block(1.0, 40.0, 5.0).at(2.0, 19.0, 0.0).of_kind(BodyKind::Static).turned(yaw(turn)));
            }
            let levels = bodies.iter().zip(1_u8..);
            let ids: Vec<_> = levels.map(|(def, level)| rig.add(def.clone().at(0.0, 1.5 * f64::from(level), 0.0))).collect();
            let energy = |rig: &Rig| ids.iter().map(|&id| rig.energy(id)).sum::<f32>();
            let (start, mut least) = (energy(&rig), f32::INFINITY);
            for step in 0..240 {
                least = least.min(energy(&rig));
                rig.step();
                // Easing an overlap apart lifts bodies a little. A textbook solver throws them apart.
                let gain = (energy(&rig) - if is_tuned(solver) { least } else { start }) / start;
                prop_assert!(gain < 0.03, "{solver:?} gained {gain} of the energy by step {step}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn extreme_bodies_stay_finite_or_are_reported_lost(
        bodies in vec(extreme_body(), 1..6),
        rate in select(&[1.0, 60.0, 10_000.0][..]),
        kinds in vec(select(joint_kinds().collect::<Vec<_>>()), 0..4),
        gravity in select(&[0.0, G, 10_000.0][..]),
    ) {
        for solver in solvers() {
            let mut rig = Rig::new(solver);
            rig.configure(|settings| (settings.rate, settings.gravity.y) = (rate, -gravity));
            // Such bodies use up any budget, and a small one takes the same paths through the code.
            rig.configure(|settings| settings.budget = 1000);
            let ids: Vec<_> = bodies.iter().map(|def| rig.add(def.clone())).collect();
            for (pair, &kind) in ids.windows(2).zip(&kinds) {
                let def = JointDef::new(kind, rig.body(pair[0]), rig.get(pair[1]), DVec3::ONE, Vec3::Y);
                _ = def.and_then(|def| rig.add_joint(def));
            }
            _ = rig.grab(ids[0], DVec3::ONE);
            let mut lost = 0;
            for step in 0..8 {
                rig.step();
                lost += rig.lost_bodies().len();
                prop_assert!(rig.is_finite(), "{solver:?} at step {step}");
            }
            prop_assert_eq!(rig.bodies().count() + lost, ids.len());
        }
    }
}
