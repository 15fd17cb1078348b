//! Arcs under gravity, for shots and throws.

use glam::{DVec3, Vec3};

/// A throw is at least this much faster than one that barely reaches, which would be a high lob.
const SPARE_SPEED: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Throw {
    Toss(Vec3),
    /// Takes the flatter arc to a point, at this speed or the least that reaches it.
    At(DVec3, f32),
}

impl Throw {
    pub fn velocity(self, from: DVec3, gravity: Vec3) -> Vec3 {
        match self {
            Self::Toss(velocity) => velocity,
            Self::At(target, speed) => {
                let offset = (target - from).as_vec3();
                let speed = speed.max(SPARE_SPEED * least_speed(offset, gravity));
                launch_velocity(offset, speed, gravity).unwrap_or_default()
            }
        }
    }
}

/// The velocity of the flatter arc through `offset`, if it is in range.
///
/// From v = d/t - g t/2 and |v| = s: (g²/4) t⁴ - (s² + g·d) t² + d² = 0.
pub fn launch_velocity(offset: Vec3, speed: f32, gravity: Vec3) -> Option<Vec3> {
    let middle = speed * speed + gravity.dot(offset);
    let root = (middle * middle - gravity.length_squared() * offset.length_squared()).sqrt();
    let time = (2.0 * offset.length_squared() / (middle + root)).sqrt();
    Some(offset / time - 0.5 * gravity * time).filter(|velocity| velocity.is_finite())
}

/// The least speed at which `offset` is in range. There the two arcs meet: s² = |g| |d| - g·d.
fn least_speed(offset: Vec3, gravity: Vec3) -> f32 {
    (gravity.length() * offset.length() - gravity.dot(offset)).max(0.0).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

    #[test]
    fn a_shot_leaves_at_the_chosen_speed_and_falls_on_its_target() {
        let offset = Vec3::new(20.0, -3.0, 5.0);
        for gravity in [GRAVITY, Vec3::ZERO] {
            let velocity = launch_velocity(offset, 18.0, gravity).unwrap();
            let time = offset.x / velocity.x;
            assert!((velocity.length() - 18.0).abs() < 1e-3);
            assert!((velocity * time + 0.5 * gravity * time * time).distance(offset) < 1e-3);
        }
    }

    #[test]
    fn the_least_speed_is_the_edge_of_the_range() {
        assert!((least_speed(Vec3::X * 10.0, GRAVITY) - 98.1f32.sqrt()).abs() < 1e-4);
        let offset = Vec3::new(4.0, 7.0, -3.0);
        let reaches = |share: f32| launch_velocity(offset, share * least_speed(offset, GRAVITY), GRAVITY).is_some();
        assert!(reaches(1.01) && !reaches(0.99));
    }
}
