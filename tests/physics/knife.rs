//! What a blade cuts.

use std::f32::consts::PI;

use super::fixture::*;

/// A level square at a height, from `near` along X to far away.
fn level(height: f64, near: f64) -> Blade {
    Blade::new([[near, -99.0], [99.0, -99.0], [99.0, 99.0], [near, 99.0]].map(|[x, z]| DVec3::new(x, height, z)))
        .unwrap()
}

fn masses(rig: &Rig, cut: &Cut) -> Vec<f32> {
    let mut masses: Vec<_> = cut.splits.iter().flat_map(|split| &split.pieces).map(|&id| rig.get(id).mass()).collect();
    masses.sort_by(f32::total_cmp);
    masses
}

#[test]
fn a_slice_has_the_mass_of_its_volume_and_the_motion_that_it_had() {
    let rig = Rig::new(Solver::Auto);
    let cap = PI * 0.25 * (3.0 - 0.5) / 3.0 / (4.0 / 3.0 * PI);
    let drum = BodyDef::new(Shape::Cylinder { radius: 0.4, length: 2.0 });
    for (name, def, share, bar) in
        [("box", cube(2.0), 0.25, 1e-4), ("ball", ball(1.0), cap, 0.01), ("drum", drum, 0.25, 1e-4)]
    {
        rig.variant(name, |rig| {
            rig.add(def.weighing(1.0).moving(Vec3::X).spinning(Vec3::new(1.0, 2.0, 3.0)));
            let (before, energy) = (rig.total_momenta(), rig.total_energy());
            let cut = rig.cut(&level(0.5, -99.0));
            let masses = masses(rig, &cut);
            rig.near("the slice", masses[0], share, bar);
            rig.near("both", masses.iter().sum(), 1.0, 1e-5);
            (0..2).for_each(|kind| rig.near_vector("momenta", rig.total_momenta()[kind], before[kind], 1e-3));
            rig.at_most("energy", rig.total_energy(), energy + 1e-3);
        });
    }
}

#[test]
fn a_stroke_that_stops_short_or_meets_scenery_cuts_nothing() {
    let mut rig = Rig::new(Solver::Auto);
    rig.add(cube(2.0));
    rig.add(fixed(Shape::cuboid(1.0, 4.0, 1.0)).at(5.0, 0.0, 0.0));
    assert_eq!(rig.cut(&level(0.5, -0.9)), Cut::default());
    assert!(Blade::new([DVec3::X; 4]).is_err() && Blade::new([DVec3::NAN; 4]).is_err());
}

#[test]
fn a_horseshoe_falls_into_three_or_loses_the_one_arm_that_is_cut() {
    let rig = Rig::new(Solver::Auto);
    let arm = |x| part(Shape::cuboid(1.0, 2.0, 1.0), Vec3::new(x, 1.5, 0.0));
    let shoe = compound([part(Shape::cuboid(3.0, 1.0, 1.0), Vec3::ZERO), arm(-1.0), arm(1.0)]);
    for (near, expected) in [(-99.0, &[1.0, 1.0, 5.0][..]), (0.0, &[1.0, 6.0])] {
        rig.variant(near, |rig| {
            rig.add(BodyDef::new(shoe.clone()).weighing(7.0));
            let cut = rig.cut(&level(1.5, near));
            assert_eq!(masses(rig, &cut).len(), expected.len());
            masses(rig, &cut)
                .iter()
                .zip(expected)
                .for_each(|(mass, expected)| rig.near("mass", *mass, *expected, 1e-3));
        });
    }
}

#[test]
fn the_stump_of_a_pendulum_swings_as_a_shorter_one_and_the_rest_falls() {
    let mut rig = Rig::new(Solver::Auto);
    rig.sleepless();
    let rod = rig.add(block(0.02, 2.0, 0.02).at(0.0, -1.0, 0.0).turned(Quat::from_rotation_z(0.05)));
    let hinge = rig.link(JointKind::Hinge, None, rod, Vec3::ZERO, Vec3::Z, |_| {});
    rig.cut(&level(-0.6, -99.0));
    let stump = rig.joint(hinge).unwrap().to_def().body;
    let (period, _) = rig.oscillation(8.0, |rig| rig.center(stump).x);
    rig.near("period", period, 2.0 * PI * (2.0 * 0.6 / (3.0 * G)).sqrt(), 0.01);
}

#[test]
fn a_cut_rope_lets_its_load_fall_even_from_sleep() {
    every_solver(|mut rig| {
        let load = rig.add(ball(0.1));
        let rope = rig.link(JointKind::Distance, None, load, 2.0 * Vec3::Y, Vec3::Y, |_| {});
        rig.run(3.0);
        assert_eq!(rig.cut(&level(1.0, 0.5)).joints, []);
        assert_eq!(rig.cut(&level(1.0, -0.5)).joints, [rope]);
        rig.run(0.5);
        rig.near("its speed", rig.velocity(load).y, -0.5 * G, 0.05);
    });
}

#[test]
fn the_lower_half_of_a_cut_curtain_falls() {
    let mut rig = Rig::new(Solver::Auto);
    let mut cloth = Cloth::default();
    (cloth.size, cloth.resolution, cloth.drag, cloth.lift) = ([1.0; 2], [12; 2], 0.0, 0.0);
    let mut def = MatterDef::new(Substance::Cloth(cloth));
    def.rotation = Quat::from_rotation_x(0.5 * PI);
    def.pins.push(Pin::new(DVec3::new(-9.0, 0.499, -9.0), DVec3::splat(9.0)));
    let curtain = rig.add_matter(def).unwrap();
    rig.run(0.5);
    assert_eq!(rig.cut(&level(0.0, -99.0)).cloths, [curtain]);
    rig.run(1.0);
    let fallen = rig.matter(curtain).unwrap().points().iter().filter(|point| point.position.y < -2.0).count();
    assert_eq!(fallen, 72);
}
