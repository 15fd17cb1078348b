//! Cloth, soft bodies, particles and liquid.

use std::collections::HashMap;

use topple::physics::Vec3;
use topple_bench::scene::{DENSITY, Effort, GRAVITY, Kind, Matter, Scene, Shape, Vector};
use topple_bench::worker::Outcome;

use super::kit::{Kit, lattice};
use super::{Load, Peer};
use crate::checks::{Bar, Check, greatest, mean};

const CLOTH_SIDE: f32 = 2.0;
const CLOTH_POINTS: u32 = 64;
const YOUNG: f32 = 250_000.0;
const SPACING: f32 = 0.04;
const TANK: [f32; 3] = [3.0, 3.0, 0.8];

pub const CLOTH: Load = Load::matter(
    "cloth",
    "a sheet of 64 by 64 points swings down from one edge",
    || with(cloth(0.0, true, false), 120),
    // At Rapier's default of 30 Hz, the threads are like rubber.
    &[Peer { name: "Rapier", effort: Effort { substeps: None, stiffness: Some(10_000.0), doublings: 0 } }],
    &[
        Check { name: "stretch, %", measure: stretch, bar: Bar::NoWorse(1.0) },
        Check { name: "drop, m", measure: |_, outcome| -lowest(outcome), bar: Bar::AtLeast(1.5) },
    ],
);

pub const DRAPE: Load = Load::matter(
    "drape",
    "that sheet, colliding with itself, falls over a ball",
    || {
        let mut scene = with(cloth(1.0, false, true), 180);
        scene.add_ground(20.0);
        scene.add(Shape::Sphere { radius: 0.35 }, [0.0, 0.35, 0.0]).kind = Kind::Static;
        scene
    },
    &[],
    &[Check { name: "stretch, %", measure: stretch, bar: Bar::AtMost(2.0) }, ABOVE_GROUND],
);

pub const JELLY: Load = Load::matter(
    "jelly",
    "a cube of 10,985 tetrahedra sags under its own weight",
    || on_ground(with(Matter::Jelly { side: 1.0, cells: 13, young: YOUNG }, 180)),
    &[Peer::at_defaults("Rapier")],
    &[Check { name: "error in sag, %", measure: sag_error, bar: Bar::NoWorse(1.0) }],
);

pub const GRAINS: Load = Load::matter(
    "grains",
    "20,000 grains fall into a heap",
    || on_ground(with(Matter::Grains { counts: [25, 32, 25], radius: 0.02, foot: [0.0, 0.2, 0.0] }, 180)),
    &[],
    &[ABOVE_GROUND, Check { name: "points", measure: count, bar: Bar::AtLeast(20_000.0) }],
);

pub const SPARKS: Load = Load::matter(
    "sparks",
    "a fountain of 200,000 free particles",
    || Scene { lead_in: 120, sample_interval: 120, ..on_ground(with(Matter::Sparks { count: 200_000 }, 120)) },
    &[],
    &[ABOVE_GROUND, Check { name: "points", measure: count, bar: Bar::AtLeast(198_000.0) }],
);

pub const DAM: Load = Load::matter(
    "dam-break",
    "10,000 particles of water collapse along a 3 m tank",
    || {
        let mut scene =
            on_ground(with(Matter::Dam { block: [1.0, 0.8, TANK[2]], tank_length: TANK[0], spacing: SPACING }, 60));
        scene.add_walls(TANK);
        scene
    },
    // With longer substeps, Salva loses dozens of particles through the walls.
    &[Peer { name: "Salva", effort: Effort { substeps: Some(4), stiffness: None, doublings: 0 } }],
    &[
        Check {
            name: "compression, %",
            measure: |_, outcome| 100.0 * greatest(outcome.samples.iter().map(|points| compression(points))),
            bar: Bar::NoWorse(1.0),
        },
        Check {
            name: "front, m",
            measure: |_, outcome| greatest(last(outcome).map(|point| point.x)) + 0.5 * TANK[0],
            bar: Bar::AtLeast(2.9),
        },
        Check {
            name: "leaked",
            measure: |_, outcome| {
                let beyond = |point: &Vec3| point.with_y(0.0).abs().cmpgt(0.5 * Vec3::from(TANK) + SPACING).any();
                last(outcome).filter(|point| point.y < -SPACING || beyond(point)).count() as f32
            },
            bar: Bar::AtMost(0.0),
        },
    ],
);

pub const MIXTURE: Load = Load::matter(
    "mixture",
    "2,400 particles of water run into 8 crates, a sheet that falls on a jelly, and 1,000 grains",
    mixture,
    &[],
    &[ABOVE_GROUND, Check { name: "points", measure: count, bar: Bar::AtLeast(4767.0) }],
);

pub const MIXTURE_ASLEEP: Load = Load::matter(
    "mixture-asleep",
    "that mixture, a minute later",
    || Scene { sleep: true, lead_in: 3600, ..mixture() },
    &[],
    &[ABOVE_GROUND, Check { name: "awake", measure: |_, outcome| outcome.awake_bodies as f32, bar: Bar::AtMost(0.0) }],
)
.against("mixture");

fn mixture() -> Scene {
    let mut scene = on_ground(with(Matter::Jelly { side: 0.5, cells: 6, young: 50_000.0 }, 180));
    scene.add_walls([3.0, 3.0, 1.2]);
    let (center, hung, self_collision) = ([0.0, 0.6, 0.0], false, true);
    scene.matter.extend([
        Matter::Cloth { center, side: 1.0, points: 32, mass: 0.5, hung, self_collision },
        Matter::Grains { counts: [10; 3], radius: 0.02, foot: [1.1, 0.1, 0.0] },
        Matter::Dam { block: [0.5, 0.5, 1.2], tank_length: 3.0, spacing: 0.05 },
    ]);
    for place in lattice([2; 3]) {
        scene.add(Shape::Box([0.15; 3]), 0.16 * place + Vec3::new(-0.75, 0.08, 0.0)).density = 2.0 * DENSITY;
    }
    scene
}

const ABOVE_GROUND: Check =
    Check { name: "lowest point, mm", measure: |_, outcome| 1000.0 * lowest(outcome), bar: Bar::AtLeast(0.0) };

fn with(matter: Matter, steps: u32) -> Scene {
    Scene { matter: vec![matter], sample_interval: 3, ..Scene::lasting(steps) }
}

fn on_ground(mut scene: Scene) -> Scene {
    scene.add_ground(100.0);
    scene
}

fn cloth(height: f32, hung: bool, self_collision: bool) -> Matter {
    Matter::Cloth {
        center: [0.0, height, 0.0],
        side: CLOTH_SIDE,
        points: CLOTH_POINTS,
        mass: 1.0,
        hung,
        self_collision,
    }
}

fn last(outcome: &Outcome) -> impl Iterator<Item = Vec3> {
    outcome.samples.last().into_iter().flatten().map(|&point| point.into())
}

fn count(_: &Scene, outcome: &Outcome) -> f32 {
    last(outcome).count() as f32
}

fn lowest(outcome: &Outcome) -> f32 {
    -greatest(outcome.samples.iter().flatten().map(|point| -point[1]))
}

/// The longest that the thread down the middle of the cloth gets.
fn stretch(_: &Scene, outcome: &Outcome) -> f32 {
    let length = |points: &Vec<Vector>| {
        let thread =
            || points.iter().skip(CLOTH_POINTS as usize / 2).step_by(CLOTH_POINTS as usize).map(|&at| Vec3::from(at));
        thread().zip(thread().skip(1)).map(|(from, to)| from.distance(to)).sum()
    };
    100.0 * (greatest(outcome.samples.iter().map(length)) / CLOTH_SIDE - 1.0)
}

/// A column 1 m high shortens by `density * gravity / (2 * young)`. It is measured over the second half of the run.
fn sag_error(_: &Scene, outcome: &Outcome) -> f32 {
    let (start, late) = (&outcome.samples[0], &outcome.samples[outcome.samples.len() / 2..]);
    let top = greatest(start.iter().map(|point| point[1]));
    let level = |height: f32| {
        let pairs = late.iter().flat_map(|points| start.iter().zip(points));
        mean(pairs.filter(|(start, _)| (start[1] - height).abs() < 1e-3).map(|(_, now)| now[1]))
    };
    let sag = 1.0 - (level(top) - level(top - 1.0));
    100.0 * (sag / (DENSITY * GRAVITY / (2.0 * YOUNG)) - 1.0).abs()
}

/// The mean share by which a particle is denser than at the start. The kernel is neither engine's own, and
/// is wide enough not to mind how the particles are arranged.
fn compression(points: &[Vector]) -> f32 {
    const REACH: f32 = 3.0 * SPACING;
    let weight = |offset: Vec3| (1.0 - offset.length_squared() / (REACH * REACH)).max(0.0).powi(3);
    let around = |side: u32| lattice([side; 3]).map(move |place| place - Vec3::Y * (side / 2) as f32);
    let at_rest: f32 = around(7).map(|place| weight(place * SPACING)).sum();
    let cell = |point: Vec3, shift: Vec3| ((point / REACH).floor() + shift).as_ivec3();
    let (points, mut cells) = (points.iter().map(|&point| Vec3::from(point)), HashMap::<_, Vec<_>>::new());
    points.clone().for_each(|point| cells.entry(cell(point, Vec3::ZERO)).or_default().push(point));
    mean(points.map(|point| {
        let near = around(3).filter_map(|shift| cells.get(&cell(point, shift))).flatten();
        (near.map(|&other| weight(other - point)).sum::<f32>() / at_rest - 1.0).max(0.0)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_squeezed_lattice_is_compressed_and_a_loose_one_is_not() {
        let block =
            |squeeze: f32| lattice([16; 3]).map(|at| (at * SPACING / squeeze.cbrt()).into()).collect::<Vec<Vector>>();
        assert!(compression(&block(1.0)) < 1e-4 && compression(&block(0.9)) == 0.0);
        // Particles near the surface lack neighbours, and do not count.
        assert!((0.04..0.1).contains(&compression(&block(1.1))));
    }
}
