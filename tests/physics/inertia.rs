//! Mass properties against the textbook.

use std::f32::consts::PI;

use crate::physics::fixture::*;

fn assert_mass_properties(shape: &Shape, volume: f32, center: Vec3, inertia: Mat3) {
    let mut rig = Rig::new(Solver::Auto);
    for (mass, scale) in [(Mass::Density(1.0), 1.0), (Mass::Density(500.0), 500.0), (Mass::Total(12.0), 12.0 / volume)]
    {
        let id = rig.add(BodyDef::new(shape.clone()).turned(askew(0)).with(|def| def.mass = mass));
        rig.near(format_args!("{mass:?}: mass"), rig.get(id).mass() / scale, volume, 1e-5 * volume);
        rig.near_vector("centre of mass", rig.center(id), askew(0) * center, 1e-5);
        for axis in Vec3::AXES {
            let (found, expected) = (rig.get(id).inertia() * axis / scale, inertia * axis);
            rig.near_vector(format_args!("{mass:?}: inertia"), found, expected, 1e-4 * expected.length());
        }
    }
}

fn upright(across: f32, along: f32) -> Mat3 {
    Mat3::from_diagonal(Vec3::new(across, along, across))
}

#[test]
fn a_box_has_the_textbook_inertia() {
    assert_mass_properties(&Shape::cuboid(1.0, 3.0, 1.0), 3.0, Vec3::ZERO, upright(2.5, 0.5));
    let unequal = Mat3::from_diagonal(Vec3::new(6.5, 5.0, 2.5));
    assert_mass_properties(&Shape::cuboid(1.0, 2.0, 3.0), 6.0, Vec3::ZERO, unequal);
}

#[test]
fn a_sphere_and_a_capsule_of_no_length_have_the_textbook_inertia() {
    let volume = 4.0 / 3.0 * PI * 8.0;
    for shape in [Shape::Sphere { radius: 2.0 }, Shape::Capsule { radius: 2.0, length: 0.0 }] {
        assert_mass_properties(&shape, volume, Vec3::ZERO, upright(1.6 * volume, 1.6 * volume));
    }
}

#[test]
fn a_capsule_has_the_inertia_of_its_slices() {
    let (mut volume, mut across, mut along) = (0.0, 0.0, 0.0);
    for slice in 0..30_000 {
        let height = (f64::from(slice) + 0.5) * 1e-4 - 1.5;
        let radius_squared = 0.25 - (height.abs() - 1.0).max(0.0).powi(2);
        let disc = std::f64::consts::PI * radius_squared * 1e-4;
        volume += disc;
        across += disc * (radius_squared / 4.0 + height * height);
        along += disc * radius_squared / 2.0;
    }
    let capsule = Shape::Capsule { radius: 0.5, length: 2.0 };
    assert_mass_properties(&capsule, volume as f32, Vec3::ZERO, upright(across as f32, along as f32));
}

#[test]
fn a_cylinder_has_the_textbook_inertia() {
    let volume = PI * 0.25 * 2.0;
    let inertia = upright(volume * (3.0 * 0.25 + 4.0) / 12.0, volume * 0.125);
    assert_mass_properties(&Shape::Cylinder { radius: 0.5, length: 2.0 }, volume, Vec3::ZERO, inertia);
}

#[test]
fn a_box_has_the_same_inertia_as_a_hull_three_cubes_or_a_mesh_wherever_its_origin_is() {
    let hull = Shape::Hull(Hull::new(&corners(Vec3::new(1.0, 3.0, 1.0))).unwrap());
    let cubes = compound([-1.0, 0.0, 1.0].map(|y| part(Shape::cuboid(1.0, 1.0, 1.0), y * Vec3::Y)));
    let mesh = Shape::Mesh(cubes_mesh([1, 3, 1], 1.0, |_| true));
    for (shape, offset) in pairs([hull, cubes, mesh], [Vec3::ZERO, Vec3::new(2.0, -5.0, 1.0)]) {
        assert_mass_properties(&displaced(&shape, offset), 3.0, offset, upright(2.5, 0.5));
    }
}

#[test]
fn a_turned_hull_or_part_has_the_turned_inertia() {
    let (size, turn) = (Vec3::new(1.0, 2.0, 3.0), Mat3::from_quat(askew(7)));
    let inertia = turn * Mat3::from_diagonal(Vec3::new(6.5, 5.0, 2.5)) * turn.transpose();
    let points: Vec<_> = corners(size).into_iter().map(|corner| turn * corner).collect();
    let mut turned = Part::new(Shape::Box { size });
    turned.rotation = askew(7);
    for shape in [Shape::Hull(Hull::new(&points).unwrap()), compound([turned])] {
        assert_mass_properties(&shape, 6.0, Vec3::ZERO, inertia);
    }
}

#[test]
fn a_hollow_mesh_has_the_inertia_of_its_walls() {
    let tube = Shape::Mesh(cubes_mesh([3, 1, 3], 1.0, |cell| cell != [1, 0, 1]));
    assert_mass_properties(&tube, 8.0, Vec3::ZERO, upright(7.5 - 1.0 / 6.0, 13.5 - 1.0 / 6.0));
}
