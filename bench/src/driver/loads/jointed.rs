//! Bodies held together by joints.

use fastrand::Rng;
use topple::physics::{Quat, Vec3};
use topple_bench::scene::{Freedom, Kind, Scene, Shape};

use super::Load;
use super::kit::{Kit, any_rotation, lattice};
use crate::checks::{Bar, Check, JOINT_GAP, count_ends, greatest, journeys, mean};

/// The spheres along each side of the net.
const KNOTS: usize = 100;

pub const NET: Load = Load::rigid(
    "joint-net",
    "10,000 spheres and 19,404 ball joints, hung level by their rim",
    || net(KNOTS),
    &[
        Check {
            name: "sag, m",
            measure: |_, outcome| -outcome.poses[KNOTS / 2 * (KNOTS + 1)].position[1],
            bar: Bar::AtLeast(0.01),
        },
        Check {
            name: "stretch, mm",
            measure: |_, outcome| {
                let knot = |row: usize| Vec3::from(outcome.poses[row * KNOTS + KNOTS / 2].position);
                1000.0 * (greatest((2..KNOTS - 1).map(|row| knot(row).distance(knot(row - 1)))) - 1.0)
            },
            bar: Bar::NoWorse(1.1),
        },
    ],
);

const UNDER_THE_MESH: Check = Check {
    name: "parts under the mesh",
    measure: |scene, outcome| count_ends(scene, outcome, |end| end.y < ground(end) - 0.02),
    bar: Bar::AtMost(0.0),
};

pub const RAGDOLLS: Load = Load::rigid(
    "ragdolls",
    "300 ragdolls of 11 parts raining on 20,000 triangles",
    ragdolls,
    &[
        UNDER_THE_MESH,
        Check {
            name: "mean height on the mesh, m",
            measure: |scene, outcome| mean(journeys(scene, outcome).map(|[_, end]| end.y - ground(end))),
            bar: Bar::Among(0.85, 1.15),
        },
        JOINT_GAP,
    ],
);

pub const SMALL_NET: Load =
    Load::accuracy("net-1k", "a net of 1,024 spheres, hung level by its rim", || net(32), &[JOINT_GAP]);

pub const CARTS: Load = Load::rigid(
    "carts",
    "400 carts on hinged wheels, rolling over 20,000 triangles",
    carts,
    &[UNDER_THE_MESH, JOINT_GAP],
);

fn net(knots: usize) -> Scene {
    let mut scene = Scene::lasting(150);
    let on_rim = |knot: usize| [knot / knots, knot % knots].iter().any(|place| [0, knots - 1].contains(place));
    let place = |knot: usize| Vec3::new((knot / knots) as f32, 0.0, (knot % knots) as f32);
    for knot in 0..knots * knots {
        scene.add(Shape::Sphere { radius: 0.3 }, place(knot)).kind =
            if on_rim(knot) { Kind::Static } else { Kind::Dynamic };
    }
    for along in 1..knots {
        for across in 1..knots - 1 {
            for (knot, stride) in [(along * knots + across, knots), (across * knots + along, 1)] {
                scene.join([knot - stride, knot], place(knot - stride).midpoint(place(knot)), Vec3::X, Freedom::Ball);
            }
        }
    }
    scene
}

/// The height of the mesh under a point.
fn ground(point: Vec3) -> f32 {
    0.6 * (0.5 * point.x).sin() * (0.4 * point.z).cos()
}

/// A square of hills, in cells of this width.
fn terrain(cell: f32) -> Scene {
    const SIDE: u32 = 101;
    let mut scene = Scene::lasting(240);
    let vertices = lattice([SIDE, 1, SIDE]).map(|place| cell * place).map(|point| point.with_y(ground(point)).into());
    let corners = (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE < SIDE - 1);
    let triangles = corners.flat_map(|at| [[at, at + SIDE, at + 1], [at + 1, at + SIDE, at + SIDE + 1]]);
    scene.add(Shape::Mesh { vertices: vertices.collect(), triangles: triangles.collect() }, Vec3::ZERO).kind =
        Kind::Static;
    scene
}

fn carts() -> Scene {
    const SPEED: f32 = 4.0;
    const RADIUS: f32 = 0.3;
    let mut scene = terrain(1.0);
    for site in lattice([20, 1, 20]).map(|place| place * Vec3::new(2.5, 0.0, 3.0)) {
        let (chassis, center) = (scene.bodies.len(), site.with_y(ground(site) + 0.9));
        let body = scene.add(Shape::Box([0.8, 0.2, 1.6]), center);
        (body.velocity, body.density) = ([0.0, 0.0, SPEED], 2000.0);
        for hub in lattice([2, 1, 2]).map(|corner| center + corner * Vec3::new(1.4, 0.0, 1.2) - 0.1 * Vec3::Y) {
            let wheel = scene.add(Shape::Sphere { radius: RADIUS }, hub);
            (wheel.velocity, wheel.spin) = ([0.0, 0.0, SPEED], [SPEED / RADIUS, 0.0, 0.0]);
            scene.join([chassis, scene.bodies.len() - 1], hub, Vec3::X, Freedom::Hinge { limits: None });
        }
    }
    scene
}

fn ragdolls() -> Scene {
    let mut scene = terrain(0.5);
    let mut random = Rng::with_seed(1);
    for place in lattice([10, 3, 10]) {
        let center = place * Vec3::new(3.0, 5.0, 3.0) + Vec3::Y * (2.0 + 2.5 * random.f32());
        Doll { scene: &mut scene, center, rotation: any_rotation(&mut random) }.build();
    }
    scene
}

/// A figure 1.8 m tall with its arms out, measured from its hips.
struct Doll<'a> {
    scene: &'a mut Scene,
    center: Vec3,
    rotation: Quat,
}

impl Doll<'_> {
    fn build(&mut self) {
        let socket = |swing: f32, twist: f32| Freedom::Socket { swing: swing.to_radians(), twist: twist.to_radians() };
        let hinge = Freedom::Hinge { limits: Some([-0.05, 2.3]) };
        let pelvis = self.limb([-0.07, 0.05], [0.07, 0.05], 0.12);
        let chest = self.limb([0.0, 0.32], [0.0, 0.46], 0.14);
        let head = self.limb([0.0, 0.72], [0.0, 0.76], 0.1);
        self.join([pelvis, chest], [0.0, 0.18], Vec3::Y, socket(35.0, 25.0));
        self.join([chest, head], [0.0, 0.61], Vec3::Y, socket(35.0, 50.0));
        for side in [-1.0, 1.0] {
            let arm = self.limb([side * 0.22, 0.5], [side * 0.42, 0.5], 0.055);
            let forearm = self.limb([side * 0.53, 0.5], [side * 0.78, 0.5], 0.05);
            self.join([chest, arm], [side * 0.16, 0.5], side * Vec3::X, socket(80.0, 45.0));
            self.join([arm, forearm], [side * 0.475, 0.5], -side * Vec3::Y, hinge);
            let thigh = self.limb([side * 0.11, -0.14], [side * 0.11, -0.4], 0.08);
            let shin = self.limb([side * 0.11, -0.54], [side * 0.11, -0.88], 0.06);
            self.join([pelvis, thigh], [side * 0.11, -0.06], Vec3::NEG_Y, socket(60.0, 25.0));
            self.join([thigh, shin], [side * 0.11, -0.48], Vec3::X, hinge);
        }
    }

    fn point(&self, [x, y]: [f32; 2]) -> Vec3 {
        self.center + self.rotation * Vec3::new(x, y, 0.0)
    }

    fn limb(&mut self, from: [f32; 2], to: [f32; 2], radius: f32) -> usize {
        let (from, to) = (self.point(from), self.point(to));
        let body = self.scene.add(Shape::Capsule { radius, length: from.distance(to) }, from.midpoint(to));
        body.pose.rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize()).into();
        self.scene.bodies.len() - 1
    }

    fn join(&mut self, parts: [usize; 2], anchor: [f32; 2], axis: Vec3, freedom: Freedom) {
        self.scene.join(parts, self.point(anchor), self.rotation * axis, freedom);
    }
}
