//! Something in the hand: where the hand is, and how fast it is moving when it lets go.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};

use super::HeldGroup;
use crate::lab::{Command, Hit, Snapshot};
use crate::render::{Camera, Ray};
use crate::scene::Tag;

/// A throw takes the hand's mean velocity over about this many seconds.
const THROW_WINDOW: f64 = 0.08;
/// In m/s. A flick at a far body would otherwise send it out of the world.
const MAX_THROW: f32 = 150.0;
/// A hand slower than this many depths per second is putting the body down, not throwing it.
const MIN_THROW: f32 = 0.02;
/// The radius of the ball that stirs, as a share of its distance.
const STIRRING_ANGLE: f32 = 0.05;

#[derive(Clone, Copy)]
pub enum Hold {
    /// The hand holds a point in the body's frame.
    Body(Vec3),
    /// The hand holds this point of a skin.
    Point(u32),
    /// The hand is a ball of this radius.
    Stirring(f32),
}

pub struct Grab {
    /// The body or the piece of matter.
    pub body: Tag,
    pub hold: Hold,
    pub target: DVec3,
    pub group: HeldGroup,
    /// The way that the hand last moved, once it has.
    pub heading: Option<Vec3>,
    /// The hand moves in a plane that faces the camera, this far ahead.
    depth: f32,
    /// The time and the target at each recent frame, oldest first.
    trail: VecDeque<(f64, DVec3)>,
}

impl Grab {
    pub fn new(hit: &Hit, camera: &Camera, snapshot: &Snapshot) -> Self {
        let (hold, target) = match hit.particle {
            None => (Hold::Body(hit.local_point), hit.point),
            Some(point) if !hit.stirs => (Hold::Point(point), hit.point),
            // The ball is dipped in, or it would only brush the surface.
            Some(_) => {
                let radius = (STIRRING_ANGLE * hit.distance).clamp(0.001, 100.0);
                (Hold::Stirring(radius), hit.point + (hit.point - camera.eye(hit.point)) * f64::from(STIRRING_ANGLE))
            }
        };
        let depth = (target - camera.position).as_vec3().dot(camera.forward());
        let group = HeldGroup::of(hit.body, snapshot);
        Self { body: hit.body, hold, target, group, heading: None, depth, trail: VecDeque::new() }
    }

    pub fn command(&self) -> Command {
        match self.hold {
            Hold::Body(point) => Command::Grab { body: self.body, point },
            Hold::Point(point) => Command::GrabMatter { matter: self.body, point },
            Hold::Stirring(radius) => Command::Stir { at: self.target, radius },
        }
    }

    pub fn scale_depth(&mut self, factor: f32, camera: &Camera) {
        self.depth =
            (self.depth * factor).clamp(self.depth.min(0.1 * camera.focus), self.depth.max(20.0 * camera.focus));
    }

    pub fn aim(&mut self, ray: Ray, camera: &Camera) {
        self.target = ray.at(self.depth / ray.direction.dot(camera.forward()));
    }

    /// Where the held thing is drawn. What is stirred is in no one place.
    pub fn centre(&self, snapshot: &Snapshot, progress: f32) -> Option<DVec3> {
        match self.hold {
            Hold::Body(_) => snapshot.tagged(self.body).map(|body| body.middle(progress)),
            Hold::Point(_) => snapshot.pinch,
            Hold::Stirring(_) => None,
        }
    }

    /// Call once at the end of each frame.
    pub fn record(&mut self, time: f64) {
        self.trail.push_back((time, self.target));
        while self.trail.len() > 2 && time - self.trail[1].0 >= THROW_WINDOW {
            self.trail.pop_front();
        }
        self.heading = self.velocity(time).map(Vec3::normalize).or(self.heading);
    }

    /// The hand's velocity, or `None` if it is as good as still.
    pub fn velocity(&self, time: f64) -> Option<Vec3> {
        // The window reaches past the last frame: when frames are slow, a flick and its release
        // can arrive in different ones.
        let older = self.trail.iter().rev().skip(1).find(|(then, _)| time - then >= THROW_WINDOW);
        let (then, place) = older.or(self.trail.front())?;
        let velocity = ((self.target - *place) / (time - then).max(THROW_WINDOW / 4.0)).as_vec3();
        (velocity.length() > MIN_THROW * self.depth).then(|| velocity.clamp_length_max(MAX_THROW))
    }
}
