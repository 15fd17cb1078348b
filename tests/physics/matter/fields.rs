//! Force fields and explosions.

use super::*;

fn pool() -> FieldDef {
    field(Effect::Water(Water::default()), [0.0, -10.0, 0.0], Some([100.0, 20.0, 100.0]))
}

#[test]
fn bodies_float_at_the_draught_that_archimedes_gives() {
    every_solver(|mut rig| {
        rig.add_field(pool()).unwrap();
        let rafts = [20.0, 200.0, 700.0].map(|density| {
            let spot = rig.spot(4.0);
            (
                density,
                rig.add(
                    block(2.0, 0.5, 2.0)
                        .with(|def| def.mass = Mass::Density(density))
                        .turned(Quat::from_rotation_x(0.3))
                        .shifted(spot),
                ),
            )
        });
        let buoy = rig.add(ball(0.5).with(|def| def.mass = Mass::Density(156.25)).at(-8.0, -1.0, 0.0));
        let stone = rig.add(cube(0.5).with(|def| def.mass = Mass::Density(2000.0)).at(8.0, 0.0, 0.0));
        rig.run(3.5);
        // Its weight less the water's is balanced by the drag.
        rig.near("the stone's speed", -rig.velocity(stone).y, G / 2.0, 0.2);
        rig.run(8.0);
        for (density, id) in rafts {
            rig.near(format!("the draught at {density} kg/m³"), 0.25 - rig.center(id).y, 0.5 * density / 1000.0, 0.005);
            // The lightest leaps from the water, and may land on either face.
            rig.at_most("the tilt", (rig.rotation(id) * Vec3::Y).with_y(0.0).length(), 0.02);
        }
        // A cap a quarter of the diameter deep holds 5/32 of a ball.
        rig.near("the buoy's height", rig.center(buoy).y, 0.25, 0.02);
    });
}

#[test]
fn matter_floats_or_sinks_by_its_density() {
    let mut rig = rig();
    rig.add_field(pool()).unwrap();
    let raft = rig.put(jelly(Shape::cuboid(2.0, 0.5, 2.0), 0.25, |body| body.density = 500.0).at(0.0, 0.3, 0.0));
    let ball = rig.put(balloon(|_| {}).at(5.0, -2.0, 0.0));
    let beads =
        rig.put(particles(|beads| (beads.size, beads.density) = (Some(Vec3::splat(0.1)), 500.0)).at(-5.0, -0.5, 0.0));
    let rag = rig.put(sheet(1.0, 8, |cloth| cloth.mass = 5.0).at(0.0, 0.2, 5.0));
    rig.run(10.0);
    rig.near("the raft", rig.middle(raft).y, 0.0, 0.02);
    rig.near("the balloon", rig.middle(ball).y, 0.37, 0.06);
    rig.near("the beads", rig.middle(beads).y, 0.0, 0.02);
    rig.at_most("the rag", rig.middle(rag).y, -0.1);
}

#[test]
fn wind_pushes_with_its_dynamic_pressure_and_only_inside_its_box() {
    let mut rig = rig();
    rig.weightless();
    let mut def = wind(Vec3::X * 10.0, 0.0);
    def.size = Some(Vec3::new(1000.0, 4.0, 4.0));
    rig.add_field(def).unwrap();
    let [heavy, light, sheltered] =
        [(1000.0, 0.0), (0.001, 1.5), (1.0, 5.0)].map(|(mass, y)| rig.add(cube(1.0).weighing(mass).at(0.0, y, 0.0)));
    let fastest = rig.peak(1.0, |rig| rig.velocity(light).x);
    rig.near("the heavy one's speed", rig.velocity(heavy).x, 0.5 * 1.2 * 100.0 / 1000.0, 0.001);
    rig.near("the light one's top speed", fastest, 9.95, 0.05);
    assert_eq!(rig.velocity(sheltered), Vec3::ZERO);
}

#[test]
fn gusts_vary_about_the_mean() {
    let mut rig = rig();
    rig.weightless();
    rig.add_field(wind(Vec3::X * 10.0, 0.4)).unwrap();
    let vane = rig.add(ball(0.5).weighing(0.001));
    let speeds: Vec<_> = (0..2400)
        .map(|_| {
            rig.set_pose(vane, Pose::default()).unwrap();
            rig.step();
            rig.velocity(vane).x
        })
        .skip(10)
        .collect();
    rig.near("the mean", speeds.iter().sum::<f32>() / speeds.len() as f32, 10.0, 0.3);
    rig.near("the strongest", speeds.iter().copied().fold(0.0, f32::max), 13.3, 0.8);
}

#[test]
fn an_attractor_holds_a_body_and_a_particle_in_orbit() {
    let mut rig = rig();
    rig.weightless();
    let field = rig.add_field(FieldDef::new(Effect::Attractor(Attractor::default()))).unwrap();
    let speed = (30.0_f32 * 2.0 * 2.0 / 8.0).sqrt();
    let moon = rig.add(ball(0.1).at(8.0, 0.0, 0.0).moving(Vec3::Z * speed));
    let mote = rig.put(
        particles(|mote| (mote.size, mote.drag) = (Some(Vec3::splat(0.01)), 0.0))
            .at(-8.0, 0.0, 0.0)
            .launched(Vec3::Y * speed),
    );
    let stray =
        rig.peak(13.0, |rig| (rig.center(moon).length() - 8.0).abs().max((rig.middle(mote).length() - 8.0).abs()));
    rig.at_most("how far they stray", stray, 0.1);
    rig.remove_field(field).unwrap();
    assert_eq!(rig.remove_field(field), Err(Error::NoSuchField));
}

#[test]
fn an_explosion_throws_what_is_near_and_wakes_it() {
    let mut rig = rig();
    rig.add(floor());
    let [near, far] = [2.0, 6.0].map(|x| rig.add(cube(0.5).at(x, 0.25, 0.0)));
    let id = rig.put(jelly_cube(0.4, 2).at(-2.0, 0.2, 0.0));
    rig.run(2.0);
    rig.explode(DVec3::Y * 0.2, 4.0, 10.0).unwrap();
    rig.near("the near one's speed", rig.velocity(near).x, 5.0, 0.05);
    rig.near("the soft body's speed", rig.drift(id).x, -5.0, 0.15);
    assert!(!rig.get(near).is_asleep() && rig.get(far).is_asleep());
}
