//! Where a held thing goes when it is let go.
//!
//! The hand moves in a plane that faces the camera, so its own velocity never leads into the scene. But a flick points
//! at something on the screen, and the throw is the arc that ends there. With nothing in line it is the hand's own.
//! Lengths here are in *views*: heights of the view, at the depth concerned.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::app::editor::is_backdrop;
use crate::app::playback::Throw;
use crate::lab::{Hit, Snapshot};
use crate::physics::BodyKind;
use crate::render::Camera;
use crate::scene::Tag;

/// In views a second. A slower hand is carrying, and aims at nothing.
const SLOWEST_FLICK: f32 = 0.35;
/// In views a second. A faster throw could not be followed by eye.
const FASTEST_THROW: f32 = 2.0;
/// The spacing of the rays that look along a flick, and how far it may have gone past its target, in views.
const RAY_SPACING: f32 = 0.01;
const OVERSHOOT: f32 = 0.08;
/// How far a target may lie to the side of a flick: in views at the cursor, and as a slope beyond it.
const MISS: f32 = 0.03;
const MISS_SLOPE: f32 = 0.1;
/// In rays. The aim is the middle of the target within this much of where the flick meets it, and not its edge.
const TARGET_SPAN: i16 = 12;
const ARC_SEGMENTS: u8 = 48;
/// A flick is over too soon to see its arc, so that stays for this many seconds.
const LINGERING: f64 = 1.0;

/// The held thing, and all that is joined to it.
pub struct HeldGroup {
    tags: FxHashSet<Tag>,
    /// Whether it can fly, and is not joined to the world or to scenery.
    pub is_free: bool,
}

impl HeldGroup {
    pub fn of(held: Tag, snapshot: &Snapshot) -> Self {
        let mut partners = FxHashMap::<_, Vec<_>>::default();
        for [a, b] in snapshot.joints.iter().map(|joint| joint.bodies) {
            partners.entry(a).or_default().push(b);
            partners.entry(b).or_default().push(a);
        }
        let mut group = Self { tags: FxHashSet::from_iter([held]), is_free: true };
        let mut next = Vec::from_iter(snapshot.tagged(held).map(|body| Some(body.id)));
        while let Some(id) = next.pop() {
            match id.and_then(|id| snapshot.body(id)).filter(|body| body.kind == BodyKind::Dynamic) {
                Some(body) => {
                    group.tags.extend(body.tag);
                    next.extend(partners.remove(&id).into_iter().flatten());
                }
                None => group.is_free = false,
            }
        }
        group
    }
}

pub struct ThrowPlanner<'a> {
    pub snapshot: &'a Snapshot,
    pub progress: f32,
    pub camera: Camera,
    /// The view's size, in points.
    pub size: Vec2,
    pub group: &'a HeldGroup,
    pub hand: DVec3,
    pub from: DVec3,
}

impl ThrowPlanner<'_> {
    pub fn plan(&self, velocity: Vec3) -> Throw {
        let screen_speed = velocity.length() / self.view_at(self.hand);
        let aimed = (screen_speed >= SLOWEST_FLICK).then(|| self.aim(velocity.normalize(), screen_speed));
        aimed.flatten().unwrap_or(Throw::Toss(velocity))
    }

    /// What the gentlest flick along `heading` would be aimed at.
    pub fn likely_throw(&self, heading: Vec3) -> Option<Throw> {
        self.aim(heading, SLOWEST_FLICK)
    }

    /// The flight, up to the first thing in its way.
    pub fn arc(&self, throw: Throw) -> Vec<DVec3> {
        let gravity = self.snapshot.settings.gravity;
        let velocity = throw.velocity(self.from, gravity);
        // Long enough to rise, come back and fall a view further, or with no gravity to cross two.
        let speed = velocity.length();
        let pull = gravity.length();
        let view = self.view_at(self.from);
        let seconds = if pull > 0.0 { 2.0 * speed / pull + (2.0 * view / pull).sqrt() } else { 2.0 * view / speed };
        let mut points = vec![self.from];
        for time in (1..=ARC_SEGMENTS).map(|segment| seconds * f32::from(segment) / f32::from(ARC_SEGMENTS)) {
            let last = points[points.len() - 1];
            let next = self.from + ((velocity + 0.5 * gravity * time) * time).as_dvec3();
            if let Some(hit) = self.cast(last, next).filter(|hit| f64::from(hit.distance) <= last.distance(next)) {
                points.push(hit.point);
                break;
            }
            points.push(next);
        }
        points
    }

    /// `screen_speed` is in views a second.
    fn aim(&self, heading: Vec3, screen_speed: f32) -> Option<Throw> {
        let mut sides = [0.0, -1.0, 1.0].into_iter().filter(|_| self.group.is_free);
        let target = sides.find_map(|side| self.target_along(heading, side))?;
        Some(Throw::At(target, screen_speed.min(FASTEST_THROW) * self.view_at(target).max(self.view_at(self.hand))))
    }

    /// The likeliest target on the line of a flick or, with a `side` of ±1, on an edge of its wedge.
    ///
    /// That is the one nearest to the cursor, unless the line only grazes it and goes through the middle of another:
    /// score = (its lesser width beside the line / its greater) / (1 + views from the cursor).
    fn target_along(&self, heading: Vec3, side: f32) -> Option<DVec3> {
        let across = heading.cross(self.camera.forward());
        let view = self.view_at(self.hand);
        // A ray is known by how many spacings it is along the line, and beside it.
        let through = |[along, beside]: [i16; 2]| {
            let along = f32::from(along) * RAY_SPACING;
            let beside = f32::from(beside) * RAY_SPACING + side * (MISS + MISS_SLOPE * along.max(0.0));
            let point = self.hand + (view * (heading * along + across * beside)).as_dvec3();
            Some(point).filter(|point| self.is_in_view(*point))
        };
        let meet = |ray| {
            through(ray)
                .and_then(|point| self.cast(self.camera.eye(point), point))
                .filter(|hit| self.is_target(hit, heading))
        };
        let ahead = (0..i16::MAX / 2).take_while(|along| through([*along, 0]).is_some());
        let behind = (1..=(OVERSHOOT / RAY_SPACING) as i16).map(|along| -along);
        let mut rays: Vec<_> = ahead.chain(behind).collect();
        rays.sort_by_key(|along| along.abs());
        let mut best = None;
        let mut seen = Vec::<RangeInclusive<i16>>::new();
        for first in rays {
            let nearness = (1.0 + f32::from(first.abs()) * RAY_SPACING).recip();
            if best.is_some_and(|(score, _)| score >= nearness) {
                break;
            }
            let is_new = seen.iter().all(|span| !span.contains(&first));
            let Some(hit) = is_new.then(|| meet([first, 0])).flatten() else { continue };
            // Its neighbours are of the same target if they are no further behind it than they may be beside it.
            let depth = 2.0 * f32::from(TARGET_SPAN) * RAY_SPACING * self.view_at(hit.point);
            let extent = |ray: &dyn Fn(i16) -> [i16; 2]| {
                let goes_on =
                    |count: &i16| meet(ray(*count)).is_some_and(|other| (other.distance - hit.distance).abs() < depth);
                (1..=TARGET_SPAN).take_while(goes_on).last().unwrap_or(0)
            };
            let [start, end] = [-1, 1].map(|sign| first + sign * extent(&|count| [first + sign * count, 0]));
            let middle = start.midpoint(end);
            let [left, right] = [-1, 1].map(|sign| f32::from(1 + extent(&|count| [middle, sign * count])));
            let score = nearness * left.min(right) / left.max(right);
            if best.is_none_or(|(best, _)| score > best) {
                best = Some((score, middle));
            }
            seen.push(start..=end);
        }
        meet([best?.1, 0]).map(|hit| hit.point)
    }

    /// A floor or a table top is no target, and nor is what the held thing would have to turn back for.
    fn is_target(&self, hit: &Hit, heading: Vec3) -> bool {
        let is_level = hit.normal.y > std::f32::consts::FRAC_1_SQRT_2;
        let is_scenery =
            || is_level || self.snapshot.tagged(hit.body).is_some_and(|body| is_backdrop(body, hit.distance));
        let is_behind = (hit.point - self.from).as_vec3().normalize_or_zero().dot(heading) < -0.5;
        !(is_behind || hit.kind == BodyKind::Static && is_scenery())
    }

    fn cast(&self, from: DVec3, through: DVec3) -> Option<Hit> {
        let direction = (through - from).as_vec3().try_normalize()?;
        self.snapshot.cast_ray_past(from, direction, self.progress, &|tag| self.group.tags.contains(&tag))
    }

    /// The height of the view at the depth of a point, in metres.
    fn view_at(&self, point: DVec3) -> f32 {
        2.0 * self.camera.half_extent(self.size).y * self.camera.seen(point).z.abs()
    }

    fn is_in_view(&self, point: DVec3) -> bool {
        let seen = self.camera.seen(point);
        seen.truncate().abs().cmple(-seen.z * self.camera.half_extent(self.size)).all()
    }
}

pub struct Trajectory {
    pub arc: Vec<DVec3>,
    /// Whether letting go now gives it. Otherwise it takes a flick.
    pub is_certain: bool,
    /// When the hand let go, if it has, in seconds.
    pub thrown_at: Option<f64>,
}

impl Trajectory {
    /// Falls from 1 to 0 after a throw.
    pub fn opacity(&self, time: f64) -> f32 {
        self.thrown_at.map_or(1.0, |then| (1.0 - (time - then) / LINGERING).max(0.0) as f32)
    }
}
