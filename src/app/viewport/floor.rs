//! Keeping the camera above the floor.

use glam::{DVec3, Vec3};

use super::Orbit;
use crate::lab::{BodyState, Snapshot};
use crate::physics::BodyKind;

/// As shares of the camera's distance to its target: how far it stays above the floor, which is four times its near
/// plane, and the least reach of a floor.
const CLEARANCE: f32 = 0.02;
const SMALLEST_FLOOR: f32 = 0.3;

/// Call when the camera has moved from `before`. A camera that a scene has put under a floor is left there.
pub fn keep_above_floor(orbit: &mut Orbit, before: &Orbit, snapshot: &Snapshot) {
    let camera = orbit.camera();
    let target = orbit.view().target;
    let earlier = before.camera().position;
    // The ground may have risen under it, as steeply as a hill.
    let top = earlier.y + (camera.position - earlier).with_y(0.0).length();
    let ground_under = |place: DVec3| {
        let is_floor =
            |body: &&BodyState| body.kind == BodyKind::Static && body.reach() > SMALLEST_FLOOR * camera.focus;
        let heights = snapshot.bodies.iter().filter(is_floor).filter_map(|body| {
            let pose = body.pose(1.0);
            let down = pose.rotation.conjugate() * Vec3::NEG_Y;
            let (distance, _) = body.shape.cast_ray(pose.to_local(place.with_y(top)), down, f32::MAX)?;
            Some(top - f64::from(distance))
        });
        // Whatever is higher is a roof or a shelf.
        heights.reduce(f64::min).filter(|height| !is_over_everything(*height, snapshot))
    };
    // Beyond the floor's edge, it stays above the floor that it looks at.
    if let Some(ground) = ground_under(camera.position).or_else(|| ground_under(target)) {
        orbit.raise_to(ground + f64::from(CLEARANCE * camera.focus), before);
    }
}

/// Such a surface is no floor, but something like the beam that pendulums hang from.
fn is_over_everything(height: f64, snapshot: &Snapshot) -> bool {
    let bodies =
        snapshot.bodies.iter().filter(|body| body.kind != BodyKind::Static).map(|body| body.pose(1.0).position.y);
    let mut heights = bodies.chain(snapshot.matter.iter().map(|piece| piece.bounds[1].y)).peekable();
    heights.peek().is_some() && heights.all(|own| own < height)
}
