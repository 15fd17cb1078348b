//! Boxes set down face to face.

use topple::physics::Vec3;
use topple_bench::scene::{Scene, Shape};

use super::Load;
use super::kit::{Kit, lattice};
use crate::checks::{Bar, Check, HEIGHT, SINKING, count_ends, furthest_move, journeys};

const CUBE: Shape = Shape::Box([1.0; 3]);

pub const PYRAMID: Load = Load::rigid("pyramid", "one island of 5,050 boxes", || pyramids(1, 100, 200), &[SINKING]);

pub const SMALL_PYRAMID: Load =
    Load::accuracy("pyramid-820", "one island of 820 boxes", || pyramids(1, 40, 120), &[SINKING]);

pub const MANY_PYRAMIDS: Load =
    Load::rigid("many-pyramids", "196 islands of 55 boxes", || pyramids(14, 10, 100), &[SINKING]);

pub const BRICKS: Load = Load::rigid(
    "brick-block",
    "a solid block of 4,608 bricks, hit by a ball",
    bricks,
    &[
        Check {
            name: "bricks in the ground",
            measure: |scene, outcome| count_ends(scene, outcome, |end| end.y < 0.15),
            bar: Bar::AtMost(0.0),
        },
        Check {
            name: "bricks moved 0.5 m",
            measure: |scene, outcome| {
                journeys(scene, outcome).filter(|[start, end]| start.distance(*end) > 0.5).count() as f32
            },
            bar: Bar::Among(0.67, 1.5),
        },
        // It ends in mid-fall, where the peers differ by 18% from each other.
        Check { bar: Bar::Among(0.85, 1.15), ..HEIGHT },
    ],
);

const STANDING: &[Check] = &[Check { name: "furthest move, mm", measure: furthest_move, bar: Bar::AtMost(50.0) }];

pub const TEN_THOUSAND: Load = Load::scale("stacks-10k", "1,000 stacks of 10 boxes", || columns(25, 40), STANDING);

pub const HUNDRED_THOUSAND: Load =
    Load::scale("stacks-100k", "10,000 stacks of 10 boxes", || columns(100, 100), STANDING).against("stacks-10k");

/// A square of flat pyramids.
fn pyramids(side: u32, rows: u32, steps: u32) -> Scene {
    let mut scene = Scene::lasting(steps);
    scene.add_ground(400.0);
    for site in lattice([side, 1, side]) {
        for row in 0..rows {
            for place in lattice([rows - row, 1, 1]) {
                scene.add(CUBE, site * (rows + 1) as f32 + place + Vec3::Y * (row as f32 + 0.5));
            }
        }
    }
    scene
}

fn columns(x: u32, z: u32) -> Scene {
    let mut scene = Scene::lasting(60);
    scene.add_ground(400.0);
    for site in lattice([x, 1, z]) {
        for place in lattice([1, 10, 1]) {
            scene.add(CUBE, 2.0 * site + place + 0.5 * Vec3::Y);
        }
    }
    scene
}

/// Each course lies across the one below and is shifted on it, so that a brick rests on four others.
fn bricks() -> Scene {
    let mut scene = Scene::lasting(150);
    scene.add_ground(400.0);
    for course in 0..16 {
        let (counts, pitch) = if course % 2 == 0 {
            ([12, 1, 24], Vec3::new(1.0, 0.5, 0.5))
        } else {
            ([24, 1, 12], Vec3::new(0.5, 0.5, 1.0))
        };
        let shift = 0.1 * (course % 2) as f32;
        for place in lattice(counts) {
            let size = pitch - Vec3::new(0.01, 0.0, 0.01);
            scene.add(Shape::Box(size.into()), place * pitch + Vec3::new(shift, 0.25 + 0.5 * course as f32, shift));
        }
    }
    let ball = scene.add(Shape::Sphere { radius: 2.0 }, [-16.0, 5.5, 1.0]);
    (ball.velocity, ball.density) = ([30.0, 0.0, 0.0], 8000.0);
    scene
}
