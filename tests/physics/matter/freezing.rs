//! Matter that is held where it is.

use super::*;

fn frozen(mut def: MatterDef) -> MatterDef {
    def.frozen = true;
    def
}

fn water(size: [f32; 3], change: impl FnOnce(&mut Liquid)) -> MatterDef {
    let mut liquid = Liquid::default();
    liquid.size = Some(size.into());
    change(&mut liquid);
    MatterDef::new(Substance::Liquid(liquid))
}

#[test]
fn nothing_moves_it_or_adds_to_it_and_it_sleeps() {
    let tap = water([0.2; 3], |liquid| liquid.tap = Some(Tap::default()));
    let sparks = particles(|it| {
        (it.size, it.emitter, it.lifetime) = (Some(Vec3::splat(0.2)), Some(Emitter::default()), Some(0.1))
    });
    for (name, def) in samples().into_iter().chain([("tap", tap), ("sparks", sparks)]) {
        let mut rig = rig();
        rig.add_field(wind(Vec3::X * 20.0, 0.0)).unwrap();
        let id = rig.put(frozen(def).launched(Vec3::X));
        let start = rig.points(id);
        rig.explode(DVec3::X * 0.1, 2.0, 10.0).unwrap();
        rig.run(2.0);
        rig.check(name, !start.is_empty() && rig.points(id) == start && rig.matter(id).unwrap().is_asleep());
    }
}

#[test]
fn frozen_liquid_has_the_particles_and_the_mass_that_it_would_flow_with() {
    let [(flowing, a), (still, b)] = [false, true].map(|is_frozen| {
        let (mut rig, mut def) = (rig(), water([0.33, 0.2, 0.3], |_| {}));
        rig.add(fixed(Shape::Sphere { radius: 0.08 }));
        def.frozen = is_frozen;
        let id = rig.put(def);
        (rig, id)
    });
    assert_eq!(flowing.places(a), still.places(b));
    still.near("mass", still.weight(b) / flowing.weight(a), 1.0, 1e-5);
}

#[test]
fn bodies_and_other_matter_lie_on_it_in_the_air() {
    for (base, def) in [
        ("grains", grains([1.0, 0.25, 1.0], 0.03)),
        ("liquid", water([1.0, 0.25, 1.0], |_| {})),
        ("jelly", jelly(Shape::cuboid(1.0, 0.25, 1.0), 0.125, |_| {})),
    ] {
        let loads = [
            ("cloth", sheet(0.4, 8, |_| {})),
            ("jelly", jelly_cube(0.2, 2)),
            ("grains", grains([0.3, 0.1, 0.3], 0.04)),
        ];
        for (name, load) in loads {
            let mut rig = rig();
            let id = rig.put(frozen(def.clone()).at(0.0, -0.125, 0.0));
            let (start, load) = (rig.points(id), rig.put(load.at(0.0, 0.12, 0.0)));
            rig.run(3.0);
            rig.at_least(format!("the lowest of {name} on {base}"), rig.corners(load)[0].y, -0.04);
            rig.check(format!("{base} under {name}"), rig.points(id) == start);
        }
        let mut rig = rig();
        let id = rig.put(frozen(def).at(0.0, -0.125, 0.0));
        let crate_ = rig.add(cube(0.3).at(0.0, 0.2, 0.0));
        rig.run(4.0);
        rig.near(format!("a crate on {base}"), rig.center(crate_).y, 0.15, 0.01);
        rig.check(format!("{base} sleeps"), rig.matter(id).unwrap().is_asleep());
    }
}

#[test]
fn a_body_that_floated_is_held_in_frozen_liquid_until_that_thaws() {
    let mut rig = rig();
    rig.add(floor());
    for (x, z) in [(0.35, 0.0), (-0.35, 0.0), (0.0, 0.35), (0.0, -0.35)] {
        let shape = if x == 0.0 { Shape::cuboid(0.8, 1.0, 0.1) } else { Shape::cuboid(0.1, 1.0, 0.8) };
        rig.add(fixed(shape).at(x, 0.5, z));
    }
    let mut float = cube(0.25).at(0.0, 0.3, 0.0);
    float.mass = Mass::Density(500.0);
    let float = rig.add(float);
    let mut id = rig.put(water([0.6, 0.3, 0.6], |_| {}).at(0.0, 0.15, 0.0));
    rig.run(2.0);
    let afloat = rig.center(float);
    for is_frozen in [true, false] {
        let mut def = rig.matter(id).unwrap().to_def();
        def.frozen = is_frozen;
        rig.remove_matter(id).unwrap();
        id = rig.put(def);
        let fastest = rig.peak(3.0, |rig| rig.velocity(float).length());
        rig.at_most("speed", fastest, 0.3);
        rig.near("height", rig.center(float).y, afloat.y, 0.025);
    }
}
