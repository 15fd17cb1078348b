//! Walls, towers and a vault of real sizes, which stand by statics alone, and the fall of one.

use std::f32::consts::PI;

use topple::physics::{Quat, Vec3};
use topple_bench::scene::{Scene, Shape};

use super::Load;
use super::kit::{Kit, lattice};
use crate::checks::{Bar, Check, count_ends, furthest_move};

const BRICK: [f32; 3] = [0.22, 0.07, 0.11];
const PLANK: [f32; 3] = [0.9, 0.06, 0.18];
const STANDS: &[Check] = &[Check { name: "furthest move, mm", measure: furthest_move, bar: Bar::AtMost(5.0) }];

pub const TOWER: Load = Load::rigid("plank-tower", "a round tower of 3,000 planks", || tower(250, 200), STANDS);

pub const SMALL_TOWER: Load = Load::accuracy("tower-600", "a round tower of 600 planks", || tower(50, 120), STANDS);

pub const SMALL_WALL: Load = Load::accuracy("wall-1k", "a wall of 1,000 house bricks", || wall(40, 25), STANDS);

pub const WALL: Load =
    Load::rigid("wall-10k", "a wall of 10,000 house bricks", || wall(200, 50), STANDS).against("wall-1k");

pub const VAULT: Load = Load::rigid("vault", "a barrel vault of 3,720 stones", vault, STANDS);

pub const COLLAPSE: Load = Load::rigid(
    "collapse",
    "that tower, felled by a ball",
    collapse,
    &[Check {
        name: "planks still above 3 m",
        measure: |scene, outcome| count_ends(scene, outcome, |end| end.y > 3.0),
        bar: Bar::AtMost(300.0),
    }],
);

fn wall(columns: u32, rows: u32) -> Scene {
    let mut scene = Scene::lasting(150);
    scene.add_ground(400.0);
    for place in lattice([columns, rows, 1]) {
        let cell = place + Vec3::new(place.y % 2.0 / 3.0, 0.5, 0.0);
        scene.add(Shape::Box(BRICK), cell * (Vec3::from(BRICK) + 0.002 * Vec3::X));
    }
    scene
}

fn tower(courses: u32, steps: u32) -> Scene {
    let mut scene = Scene::lasting(steps);
    scene.add_ground(400.0);
    for place in lattice([12, courses, 1]) {
        let turn = Quat::from_rotation_y(PI / 12.0 * (2.0 * place.x + place.y % 2.0));
        scene.add(Shape::Box(PLANK), turn * Vec3::new(0.0, (place.y + 0.5) * PLANK[1], 2.15)).pose.rotation =
            turn.into();
    }
    scene
}

/// A half circle of 3 m radius and 45 cm thickness, in 31 courses of running bond.
fn vault() -> Scene {
    let mut scene = Scene::lasting(300);
    scene.add_ground(400.0);
    for place in lattice([31, 1, 120]) {
        let corner = |side: Vec3| {
            let ring = Quat::from_rotation_z(PI / 31.0 * (place.x + side.x)) * Vec3::Y * (2.775 + 0.45 * side.y);
            ring + 0.5 * Vec3::Z * (place.z + 0.5 * place.x.rem_euclid(2.0) + 0.99 * side.z)
        };
        let middle = lattice([2; 3]).map(corner).sum::<Vec3>() / 8.0;
        scene.add(Shape::Hull(lattice([2; 3]).map(|side| (corner(side) - middle).into()).collect()), middle);
    }
    scene
}

fn collapse() -> Scene {
    let mut scene = tower(250, 420);
    let ball = scene.add(Shape::Sphere { radius: 1.2 }, [-9.0, 2.0, 0.6]);
    (ball.velocity, ball.density) = ([20.0, 0.0, 0.0], 8000.0);
    scene
}
