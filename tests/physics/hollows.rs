//! Meshes and compounds collide as their own shape, not as their hull.

use crate::physics::fixture::*;

/// Two metres wide and 1.2 m high, with walls and a bottom 0.4 m thick.
fn bowls() -> [(&'static str, Shape); 2] {
    let walls = [0.0, 90.0, 180.0, 270.0].map(|turn| {
        let mut wall = part(Shape::cuboid(0.4, 0.8, 1.6), yaw(turn) * Vec3::new(0.8, 0.2, 0.2));
        wall.rotation = yaw(turn);
        wall
    });
    let bottom = part(Shape::cuboid(2.0, 0.4, 2.0), -0.4 * Vec3::Y);
    let mesh = cubes_mesh([5, 3, 5], 0.4, |[x, y, z]| y == 0 || x % 4 == 0 || z % 4 == 0);
    [("mesh", Shape::Mesh(mesh)), ("compound", compound(walls.into_iter().chain([bottom])))]
}

#[test]
fn a_bowl_of_any_kind_holds_any_shape() {
    every_solver(|mut rig| {
        rig.add(floor());
        let mut contents = Vec::new();
        for (((name, shape), &(_, kind)), specimen) in pairs(pairs(bowls(), BodyKind::NAMED), specimens_of_size(0.5)) {
            let place = rig.spot(4.0);
            let bowl = rig.add(BodyDef::new(shape).of_kind(kind).raised_to(0.0).shifted(place).weighing(200.0));
            let def = specimen.body().turned(askew(0)).raised_to(0.6).shifted(place).moving(Vec3::new(3.0, 0.0, 1.0));
            contents.push((bowl, rig.subject(format!("{} in a {kind:?} {name}", specimen.name), def)));
        }
        rig.run(4.0);
        for (bowl, body) in contents {
            rig.near(format_args!("{}: height", body.name), -rig.depth(body.id), 0.4, 0.03);
            let offset = (rig.center(body.id) - rig.center(bowl)).with_y(0.0);
            rig.at_most(format_args!("{}: offset", body.name), offset.abs().max_element(), 0.6);
        }
    });
}

#[test]
fn a_ball_in_a_mesh_valley_climbs_the_far_side_nearly_as_high() {
    every_solver(|mut rig| {
        rig.add(fixed(Shape::Mesh(terrain(12.0, 96, |x, _| 0.05 * x * x))));
        let id = rig.add(ball(0.3).at(-4.0, 1.124, 0.06));
        let [height] =
            rig.peaks(6.0, &[id], |rig, &id| [if rig.center(id).x > 0.0 { rig.center(id).y } else { 0.0 }])[0];
        rig.near("height", height, 1.1, 0.04);
        rig.near("sideways drift", rig.center(id).z, 0.06, 0.01);
    });
}

#[test]
fn nothing_leaks_from_a_turning_mesh_drum() {
    velocity_solvers(|mut rig| {
        let drum = cubes_mesh([6; 3], 0.5, |cell| cell.iter().any(|place| place % 5 == 0));
        let drum =
            rig.add(BodyDef::new(Shape::Mesh(drum)).of_kind(BodyKind::Kinematic).spinning(Vec3::new(0.5, 0.0, 2.0)));
        let mut bodies = Vec::new();
        for specimen in specimens_of_size(0.5) {
            let place = rig.spot(0.6);
            bodies.push(rig.subject(specimen.name, specimen.body().shifted(place)));
        }
        rig.keep_within(10.0, &bodies, [("reach from the middle", 1.02)], |rig, body| {
            let walls = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            [walls.map(|wall| rig.extent(body.id, rig.rotation(drum) * wall)).fold(0.0, f32::max)]
        });
    });
}
