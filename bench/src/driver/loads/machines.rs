//! Gears, and things that break.

use topple::physics::{Quat, Vec3};
use topple_bench::scene::{Freedom, Kind, Scene, Shape, TIME_STEP, Train};

use super::Load;
use super::kit::{Kit, lattice};
use crate::checks::{Bar, Check};

const SPEED: f32 = 1.0;
const STEPS: u32 = 300;

pub const GEARS: Load = Load::machine(
    "gears",
    "a motor turns a train of 100 gears",
    gears,
    &[Check {
        name: "lag of the last gear, degrees",
        measure: |_, outcome| {
            // The last is a small wheel, and turns the other way twice as fast.
            let due = Quat::from_rotation_z(-2.0 * SPEED * STEPS as f32 * TIME_STEP);
            Quat::from_array(outcome.poses[100].rotation).angle_between(due).to_degrees()
        },
        bar: Bar::AtMost(2.0),
    }],
);

pub const SHATTER: Load =
    Load::machine("shatter", "the one step in which a ball shatters a block", shatter, &[pieces(95.0)]);

pub const RUBBLE: Load =
    Load::machine("rubble", "balls turn a wall of 120 stones into 3,000 pieces", rubble, &[pieces(3000.0)]);

const fn pieces(least: f32) -> Check {
    Check { name: "bodies at the end", measure: |_, outcome| outcome.awake_bodies as f32, bar: Bar::AtLeast(least) }
}

fn gears() -> Scene {
    let mut scene = Scene::lasting(STEPS);
    scene.add(Shape::Box([1.0; 3]), -5.0 * Vec3::Y).kind = Kind::Static;
    for index in 1..=100 {
        let (radius, place) = (if index % 2 == 1 { 0.4 } else { 0.2 }, 0.61 * index as f32 * Vec3::X);
        scene.add(Shape::Sphere { radius }, place);
        scene.join([0, index], place, Vec3::Z, Freedom::Hinge { limits: None });
    }
    scene.train = Some(Train { speed: SPEED, ratios: [-2.0, -0.5].into_iter().cycle().take(99).collect() });
    scene
}

fn shatter() -> Scene {
    let mut scene = Scene { lead_in: 2, ..Scene::lasting(1) };
    scene.add(Shape::Box([0.5, 1.0, 1.0]), Vec3::ZERO).breaks = Some([100.0, 0.02]);
    scene.add(Shape::Sphere { radius: 0.2 }, [-1.7, 0.1, 0.1]).velocity = [30.0, 0.0, 0.0];
    scene
}

fn rubble() -> Scene {
    let mut scene = Scene::lasting(300);
    scene.add_ground(400.0);
    let stone = Vec3::new(1.0, 0.5, 0.5);
    for place in lattice([15, 8, 1]) {
        let cell = place + Vec3::new(place.y % 2.0 / 3.0, 0.5, 0.0);
        scene.add(Shape::Box(stone.into()), cell * (stone + 0.002 * Vec3::X)).breaks = Some([7000.0, 0.18]);
    }
    for place in lattice([5, 2, 1]) {
        let ball = scene
            .add(Shape::Sphere { radius: 0.7 }, [3.0 * place.x, 1.2 + 1.8 * place.y, 6.0 + place.x + 3.0 * place.y]);
        (ball.velocity, ball.density) = ([0.0, 1.0, -20.0], 8000.0);
    }
    scene
}
