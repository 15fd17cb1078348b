//! Loose bodies that fall, tumble and settle.

use fastrand::Rng;
use topple::physics::{Quat, Vec3};
use topple_bench::scene::{Kind, Scene, Shape};
use topple_bench::worker::Outcome;

use super::Load;
use super::kit::{Kit, any_rotation, jitter, lattice};
use crate::checks::{Bar, Check, HEIGHT, count_ends, greatest, journeys};

const MIXED: [Shape; 3] =
    [Shape::Box([0.8; 3]), Shape::Sphere { radius: 0.5 }, Shape::Capsule { radius: 0.3, length: 0.7 }];
/// Between the centres of bodies as they start.
const PITCH: f32 = 1.5;

pub const MIXED_PILE: Load = Load::rigid(
    "mixed-pile",
    "8,000 boxes, spheres and capsules poured into a bin",
    || pile(20, 20, &MIXED),
    &[Check { name: "out of the bin", measure: spilled::<20>, bar: Bar::AtMost(0.0) }, HEIGHT],
);

pub const HULL_PILE: Load = Load::rigid(
    "hull-pile",
    "3,000 hulls of 16 points poured into a bin",
    || pile(10, 30, &[1, 2, 3, 4, 5, 6, 7, 8].map(pebble)),
    &[Check { name: "out of the bin", measure: spilled::<10>, bar: Bar::AtMost(0.0) }, HEIGHT],
);

pub const CHAIRS: Load = Load::rigid(
    "chairs",
    "800 chairs of six boxes each, poured into a bin",
    || pile(10, 8, &[chair()]),
    &[
        Check { name: "out of the bin", measure: spilled::<10>, bar: Bar::AtMost(0.0) },
        Check { bar: Bar::Among(0.9, 1.15), ..HEIGHT },
    ],
);

pub const TUMBLER: Load = Load::rigid(
    "tumbler",
    "2,000 boxes, spheres and capsules in a turning kinematic drum",
    || {
        let mut scene = Scene::lasting(300);
        add_drum(&mut scene, [16, 5, 25]);
        scene
    },
    &[Check { name: "out of the drum", measure: escaped::<16, 25>, bar: Bar::AtMost(0.0) }, HEIGHT],
);

const FEW_ESCAPED: Check = Check { name: "out of the drum", measure: escaped::<5, 5>, bar: Bar::AtMost(0.0) };

pub const SLEEPERS: Load = Load::rigid(
    "sleepers",
    "100,000 boxes asleep, and 100 bodies in a turning drum",
    || sleepers([200, 2, 250]),
    &[
        Check { name: "awake", measure: |_, outcome| outcome.awake_bodies as f32, bar: Bar::AtMost(101.0) },
        Check {
            name: "furthest move asleep, mm",
            measure: |scene, outcome| {
                1000.0 * greatest(journeys(scene, outcome).skip(100).map(|[start, end]| start.distance(end)))
            },
            bar: Bar::AtMost(10.0),
        },
        FEW_ESCAPED,
    ],
)
.against("no-sleepers");

pub const NO_SLEEPERS: Load = Load::scale("no-sleepers", "that drum alone", || sleepers([0, 0, 0]), &[FEW_ESCAPED]);

/// The room that a row of bodies starts in.
const fn span(count: u32) -> f32 {
    PITCH * count as f32 + 1.0
}

fn scatter(scene: &mut Scene, counts: [u32; 3], bottom: f32, shapes: &[Shape]) {
    let mut random = Rng::with_seed(1);
    for place in lattice(counts) {
        let nudge = Vec3::new(jitter(&mut random, 0.05), bottom, jitter(&mut random, 0.05));
        let shape = shapes[random.usize(..shapes.len())].clone();
        scene.add(shape, PITCH * place + nudge).pose.rotation = any_rotation(&mut random).into();
    }
}

fn pile(side: u32, layers: u32, shapes: &[Shape]) -> Scene {
    let mut scene = Scene::lasting(300);
    scene.add_ground(200.0);
    scene.add_walls([span(side), 2.0 * layers as f32 + 10.0, span(side)]);
    scatter(&mut scene, [side, layers, side], 1.0, shapes);
    scene
}

fn spilled<const SIDE: u32>(scene: &Scene, outcome: &Outcome) -> f32 {
    count_ends(scene, outcome, |end| end.y <= 0.1 || end.x.abs().max(end.z.abs()) >= 0.5 * span(SIDE))
}

/// Sixteen points on a rough spiral around an ellipsoid.
fn pebble(seed: u64) -> Shape {
    let mut random = Rng::with_seed(seed);
    let point = |index: u8| {
        let height = (7.5 - f32::from(index)) / 8.0;
        let turn = Quat::from_rotation_y(2.4 * f32::from(index) + jitter(&mut random, 0.2));
        (turn * Vec3::new((1.0 - height * height).sqrt(), height, 0.0) * Vec3::new(0.65, 0.5, 0.55)).into()
    };
    Shape::Hull((0..16).map(point).collect())
}

fn chair() -> Shape {
    let legs = lattice([2, 1, 2]).map(|corner| [(0.5 * corner - 0.25 * Vec3::Y).into(), [0.1, 0.42, 0.1]]);
    Shape::Boxes(legs.chain([[[0.0; 3], [0.6, 0.08, 0.6]], [[0.0, 0.29, 0.26], [0.6, 0.5, 0.08]]]).collect())
}

/// A closed box that turns about Z, with a paddle on each of its four sides. It is the scene's first body.
fn add_drum(scene: &mut Scene, counts: [u32; 3]) {
    let inside = Vec3::new(span(counts[0]), span(counts[0]), span(counts[2]));
    let mut boxes = Vec::new();
    for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let (wall, across) = (0.5 * (inside + 1.0) * outward, outward.abs());
        boxes.push([wall.into(), ((inside + 2.0) * (1.0 - across) + across).into()]);
        if outward.z == 0.0 {
            boxes.push([(wall - 0.7 * outward).into(), [0.4, 0.4, inside.z]]);
        }
    }
    let height = inside.y + 5.0;
    let drum = scene.add(Shape::Boxes(boxes), Vec3::Y * height);
    // The middle of each side moves at 4 m/s.
    (drum.kind, drum.spin) = (Kind::Kinematic, [0.0, 0.0, 8.0 / inside.x]);
    scatter(scene, counts, height - 0.5 * inside.y + 1.25, &MIXED);
}

fn escaped<const SIDE: u32, const DEPTH: u32>(scene: &Scene, outcome: &Outcome) -> f32 {
    let (drum, half) = (outcome.poses[0], 0.5 * Vec3::new(span(SIDE), span(SIDE), span(DEPTH)));
    let local = |point: Vec3| Quat::from_array(drum.rotation).conjugate() * (point - Vec3::from(drum.position));
    let from_drum = journeys(scene, outcome).filter(|[start, _]| start.y > 5.0);
    from_drum.filter(|&[_, end]| local(end).abs().cmpgt(half).any()).count() as f32
}

/// The clock starts once the boxes have had time to fall asleep.
fn sleepers(counts: [u32; 3]) -> Scene {
    let mut scene = Scene { sleep: true, lead_in: 60, ..Scene::lasting(600) };
    add_drum(&mut scene, [5, 4, 5]);
    scene.add_ground(600.0);
    for place in lattice(counts) {
        scene.add(Shape::Box([1.0; 3]), place * Vec3::new(2.0, 1.0, 2.0) + 0.5 * Vec3::Y);
    }
    scene
}
