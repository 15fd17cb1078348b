//! Tells when a body's centre goes in at one side of a static body and comes out at another.

use glam::{DVec3, Vec3};

use crate::physics::{BodyId, BodyKind, BodyRef, RayHit, Shape, World};

/// A shorter move, in metres, is left to add up with the next.
const SHORTEST_MOVE: f64 = 1e-3;
/// How far past a surface a ray starts again, in metres.
const RAY_OFFSET: f32 = 1e-4;
/// How many bodies that are not obstacles a ray may meet before it gives up.
const MAX_CASTS: usize = 8;

/// How far a body's centre has got. `Outside` holds where it was last seen clear of every obstacle.
#[derive(Clone, Copy)]
pub(super) enum Crossing {
    Outside(DVec3),
    Inside { obstacle: BodyId, entry: DVec3, normal: Vec3 },
    Through,
}

impl Crossing {
    /// Returns whether the body has just come through.
    pub fn update(&mut self, world: &World, body: BodyRef) -> bool {
        let center = body.center_of_mass();
        if let Self::Outside(last) = *self {
            let moved = center.distance(last);
            if moved < SHORTEST_MOVE {
                return false;
            }
            // The centre of a ring is not in the ring, and may pass through a peg.
            let may_be_hollow = matches!(body.shape(), Shape::Mesh(_) | Shape::Compound(_));
            let entry = (!may_be_hollow || moved > body.bounding_radius().into())
                .then(|| first_obstacle(world, body, last, center));
            *self = match entry.flatten() {
                Some(hit) => Self::Inside { obstacle: hit.body, entry: hit.point, normal: hit.normal },
                None => Self::Outside(center),
            };
        }
        let Self::Inside { obstacle, entry, normal } = *self else { return false };
        let back = (entry - center).as_vec3();
        let Some(obstacle) = world.body(obstacle).filter(|_| back.dot(normal) > 0.0) else {
            *self = Self::Outside(center);
            return false;
        };
        // A ray that starts inside a solid does not hit it.
        let pose = obstacle.pose();
        let direction = pose.rotation.conjugate() * back.normalize_or(normal);
        let is_out = obstacle.shape().cast_ray(pose.to_local(center), direction, back.length() + RAY_OFFSET).is_some();
        if is_out {
            *self = Self::Through;
        }
        is_out
    }
}

fn first_obstacle(world: &World, mover: BodyRef, mut from: DVec3, to: DVec3) -> Option<RayHit> {
    let (direction, mut left) = (to - from).as_vec3().normalize_and_length();
    for _ in 0..MAX_CASTS {
        let hit = world.cast_ray(from, direction, left)?;
        if world.body(hit.body).is_some_and(|body| body.kind() == BodyKind::Static && body.can_touch(mover)) {
            return Some(hit);
        }
        from = hit.point + (direction * RAY_OFFSET).as_dvec3();
        left = Some(left - hit.distance - RAY_OFFSET).filter(|left| *left > 0.0)?;
    }
    None
}
