use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{IVec3, Quat, Vec2, Vec3};

use super::{MAX_HULLS, decompose};
use crate::physics::shape::hull::Hull;

#[derive(Clone, Default)]
struct Model {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Model {
    fn quad(&mut self, corners: [Vec3; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| first + corner)));
    }

    /// A profile of radii and heights, turned about Y.
    fn lathe(profile: &[Vec2], sides: u32) -> Self {
        let at =
            |point: Vec2, side| Quat::from_rotation_y(TAU * (side % sides) as f32 / sides as f32) * point.extend(0.0);
        let mut model = Self::default();
        for (pair, side) in profile.windows(2).flat_map(|pair| (0..sides).map(move |side| (pair, side))) {
            model.quad([at(pair[0], side), at(pair[0], side + 1), at(pair[1], side + 1), at(pair[1], side)]);
        }
        model
    }

    /// The skin of those unit cubes, within `count` along each axis, that `is_solid` picks.
    fn blocks(count: i32, is_solid: impl Fn(IVec3) -> bool) -> Self {
        let solid = |cell: IVec3| cell.min_element() >= 0 && cell.max_element() < count && is_solid(cell);
        let mut model = Self::default();
        let cells = (0..count.pow(3)).map(|i| IVec3::new(i % count, i / count % count, i / count / count));
        for (cell, axis) in cells.filter(|cell| solid(*cell)).flat_map(|cell| (0..3).map(move |axis| (cell, axis))) {
            let [out, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            for (beyond, corner, u, v) in [(cell + out, cell + out, u, v), (cell - out, cell, v, u)] {
                if !solid(beyond) {
                    model.quad([corner, corner + u, corner + u + v, corner + v].map(|corner| corner.as_vec3()));
                }
            }
        }
        model
    }

    fn hulls(&self) -> Vec<Hull> {
        let hulls = decompose(&self.vertices, &self.triangles);
        assert!((1..=MAX_HULLS).contains(&hulls.len()), "{}", hulls.len());
        hulls
    }
}

fn arc(center: Vec2, radius: f32, from: f32, to: f32, steps: u32) -> Vec<Vec2> {
    (0..=steps)
        .map(|step| center + radius * Vec2::from_angle(from + (to - from) * step as f32 / steps as f32))
        .collect()
}

fn bowl(steps: u32) -> Model {
    let profile = [arc(Vec2::ZERO, 1.0, -FRAC_PI_2, 0.0, steps), arc(Vec2::ZERO, 0.9, 0.0, -FRAC_PI_2, steps)];
    Model::lathe(&profile.concat(), 4 * steps)
}

/// How far `point` is outside the nearest hull, going by their face planes.
fn clearance(hulls: &[Hull], point: Vec3) -> f32 {
    let outside = |hull: &Hull| {
        let height = |face: &[u16]| {
            let at = |index: usize| hull.vertices()[usize::from(face[index])];
            let normal: Vec3 = (2..face.len()).map(|i| (at(i - 1) - at(0)).cross(at(i) - at(0))).sum();
            normal.normalize().dot(point - at(0))
        };
        hull.faces().map(height).fold(f32::MIN, f32::max)
    };
    hulls.iter().map(outside).fold(f32::MAX, f32::min)
}

fn volume(hulls: &[Hull]) -> f32 {
    hulls.iter().map(Hull::volume).sum()
}

/// The hulls cover the surface to within `tolerance`, and reach as low as it does.
#[track_caller]
fn assert_fits(model: &Model, hulls: &[Hull], tolerance: f32) {
    let samples = model.vertices.iter().step_by(1 + model.vertices.len() / 499);
    let worst = samples.map(|vertex| clearance(hulls, *vertex)).fold(0.0, f32::max);
    assert!(worst < tolerance, "a vertex is {worst} outside");
    let floor = |points: &[Vec3]| points.iter().map(|point| point.y).fold(f32::MAX, f32::min);
    let lowest = hulls.iter().map(|hull| floor(hull.vertices())).fold(f32::MAX, f32::min);
    assert!((lowest - floor(&model.vertices)).abs() < 0.3 * tolerance, "{lowest}");
}

/// No hull comes within `radius` of the origin, below it.
#[track_caller]
fn assert_hollow(hulls: &[Hull], radius: f32) {
    for index in 0..400 {
        let down = index as f32 / 400.0;
        let around = Vec2::from_angle(2.4 * index as f32);
        let across = around * (1.0 - down * down).sqrt();
        let point = radius * Vec3::new(across.x, -down, across.y);
        assert!(clearance(hulls, point) > 0.0, "{point}");
    }
}

#[test]
fn a_convex_mesh_gives_exactly_its_hull() {
    let ball = Model::lathe(&arc(Vec2::ZERO, 1.0, -FRAC_PI_2, FRAC_PI_2, 20), 40);
    for model in [Model::blocks(1, |_| true), Model::blocks(4, |_| true), ball] {
        assert_eq!(model.hulls(), [Hull::new(&model.vertices).unwrap()]);
    }
}

#[test]
fn a_bowl_stays_hollow_however_fine_its_mesh_and_inside_out_too() {
    let mut inside_out = bowl(8);
    inside_out.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    for model in [bowl(8), bowl(80), inside_out] {
        let hulls = model.hulls();
        assert_hollow(&hulls, 0.8);
        assert_fits(&model, &hulls, 0.02);
        assert!(hulls.iter().all(|hull| hull.vertices().len() <= 64));
    }
}

#[test]
fn a_torus_keeps_its_hole() {
    let model = Model::lathe(&arc(Vec2::X, 0.3, 0.0, TAU, 16), 48);
    let hulls = model.hulls();
    assert_hollow(&hulls, 0.65);
    assert_fits(&model, &hulls, 0.03);
}

#[test]
fn a_cup_is_empty_down_to_its_flat_bottom() {
    let profile = [[0.0, 0.0], [0.5, 0.0], [0.5, 1.2], [0.45, 1.2], [0.45, 0.08], [0.0, 0.08]];
    let model = Model::lathe(&profile.map(Vec2::from), 32);
    let hulls = model.hulls();
    assert_fits(&model, &hulls, 0.015);
    for vertex in &model.vertices {
        let inside = Vec3::new(0.8 * vertex.x, vertex.y.max(0.1), 0.8 * vertex.z);
        assert!(clearance(&hulls, inside) > 0.0, "{inside}");
    }
}

#[test]
fn an_l_and_a_table_are_cut_exactly_at_any_angle() {
    let l = Model::blocks(4, |cell| cell.z == 0 && (cell.x == 0 || cell.y == 0));
    let table = Model::blocks(8, |cell| cell.y == 5 || (cell.y < 5 && cell.x % 5 == 1 && cell.z % 5 == 1));
    for (mut model, cubes, most) in [(l, 7.0, 2), (table, 84.0, 5)] {
        for turn in [Quat::IDENTITY, Quat::from_scaled_axis(Vec3::new(0.3, 0.8, -0.5))] {
            model.vertices.iter_mut().for_each(|vertex| *vertex = turn * *vertex);
            let hulls = model.hulls();
            assert!((volume(&hulls) / cubes - 1.0).abs() < 0.01, "{} of {cubes}", volume(&hulls));
            assert!(hulls.len() <= most + 3, "{}", hulls.len());
            assert_fits(&model, &hulls, 0.01);
        }
    }
}

#[test]
fn a_thick_solid_has_no_void_where_cuts_meet() {
    let cross = Model::blocks(5, |cell| (cell % 4).cmpeq(IVec3::ZERO).bitmask().count_ones() < 2);
    assert!((volume(&cross.hulls()) / 81.0 - 1.0).abs() < 0.02);
}

#[test]
fn an_open_shell_is_hollow_but_a_solid_with_a_small_hole_is_not() {
    let shell = Model::lathe(&arc(Vec2::ZERO, 1.0, -FRAC_PI_2, 0.0, 8), 32);
    let hulls = shell.hulls();
    assert_hollow(&hulls, 0.88);
    assert_fits(&shell, &hulls, 0.025);
    let mut holed = Model::blocks(4, |_| true);
    holed.triangles.pop();
    assert_eq!(holed.hulls().len(), 1);
}

#[test]
fn a_flat_ring_is_thin_and_keeps_its_hole() {
    let hulls = Model::lathe(&[Vec2::new(1.0, 0.0), Vec2::new(0.6, 0.0)], 32).hulls();
    assert_hollow(&hulls, 0.5);
    assert!(hulls.iter().flat_map(Hull::vertices).all(|vertex| vertex.y.abs() < 0.006));
}

#[test]
fn a_point_a_line_a_triangle_and_a_tangle_all_give_hulls() {
    let far = Vec3::splat(9e4);
    for corners in [[Vec3::ONE; 3], [Vec3::ZERO, Vec3::X, 2.0 * Vec3::X], Vec3::AXES, Vec3::AXES.map(|at| at + far)] {
        assert_eq!(Model { vertices: corners.into(), triangles: vec![[0, 1, 2]] }.hulls().len(), 1);
    }
    let mut random = fastrand::Rng::with_seed(1);
    let vertices = (0..3000).map(|_| Vec3::new(random.f32(), random.f32(), random.f32())).collect();
    let tangle = Model { vertices, triangles: (0..9000).map(|_| [(); 3].map(|()| random.u32(..3000))).collect() };
    assert_eq!(tangle.hulls(), tangle.hulls());
}

#[test]
fn more_separate_parts_than_hulls_are_all_covered() {
    for count in [7, 9] {
        let model = Model::blocks(count, |cell| cell % 2 == IVec3::ZERO && cell.y < 6);
        assert_fits(&model, &model.hulls(), 0.02);
    }
}
