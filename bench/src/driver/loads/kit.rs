//! What the scenes are built from.

use fastrand::Rng;
use topple::physics::{Quat, Vec3};
use topple_bench::scene::{Body, DENSITY, Freedom, Joint, Kind, Pose, Scene, Shape};

pub trait Kit {
    fn lasting(steps: u32) -> Self;

    /// Adds a dynamic body at rest.
    fn add(&mut self, shape: Shape, position: impl Into<Vec3>) -> &mut Body;

    /// A square slab whose top is at height zero.
    fn add_ground(&mut self, side: f32);

    /// Four walls around a rectangle that is centred on the origin.
    fn add_walls(&mut self, inside: [f32; 3]);

    /// Joins two bodies where they stand.
    fn join(&mut self, bodies: [usize; 2], anchor: Vec3, axis: Vec3, freedom: Freedom);
}

impl Kit for Scene {
    fn lasting(steps: u32) -> Self {
        Self { steps, ..Self::default() }
    }

    fn add(&mut self, shape: Shape, position: impl Into<Vec3>) -> &mut Body {
        let pose = Pose { position: position.into().into(), rotation: Quat::IDENTITY.into() };
        self.bodies.push_mut(Body {
            kind: Kind::Dynamic,
            shape,
            pose,
            velocity: [0.0; 3],
            spin: [0.0; 3],
            density: DENSITY,
            breaks: None,
        })
    }

    fn add_ground(&mut self, side: f32) {
        self.add(Shape::Box([side, 2.0, side]), Vec3::NEG_Y).kind = Kind::Static;
    }

    fn add_walls(&mut self, [x, y, z]: [f32; 3]) {
        for side in [-0.5, 0.5] {
            self.add(Shape::Box([1.0, y, z + 2.0]), [side * (x + 1.0), 0.5 * y, 0.0]).kind = Kind::Static;
            self.add(Shape::Box([x, y, 1.0]), [0.0, 0.5 * y, side * (z + 1.0)]).kind = Kind::Static;
        }
    }

    fn join(&mut self, bodies: [usize; 2], anchor: Vec3, axis: Vec3, freedom: Freedom) {
        let frames = bodies.map(|body| {
            let pose = self.bodies[body].pose;
            let inward = Quat::from_array(pose.rotation).conjugate();
            let rotation = inward * Quat::from_rotation_arc(Vec3::X, axis.normalize());
            Pose { position: (inward * (anchor - Vec3::from(pose.position))).into(), rotation: rotation.into() }
        });
        self.joints.push(Joint { bodies, frames, freedom });
    }
}

/// The points of a lattice with steps of 1, centred on the Y axis and rising from zero. X runs fastest, then Z.
pub fn lattice([x, y, z]: [u32; 3]) -> impl Iterator<Item = Vec3> {
    let middle = 0.5 * Vec3::new(x as f32 - 1.0, 0.0, z as f32 - 1.0);
    (0..x * y * z).map(move |at| Vec3::new((at % x) as f32, (at / (x * z)) as f32, (at / x % z) as f32) - middle)
}

/// Evenly within `reach` of zero.
pub fn jitter(random: &mut Rng, reach: f32) -> f32 {
    reach * (2.0 * random.f32() - 1.0)
}

pub fn any_rotation(random: &mut Rng) -> Quat {
    let axis = Vec3::from([(); 3].map(|()| jitter(random, 1.0))).normalize_or(Vec3::Y);
    Quat::from_axis_angle(axis, jitter(random, std::f32::consts::PI))
}
