//! A contact point as terms: one along its normal, a disc of friction, and a ball against rolling.
//!
//! Each point has friction of its own, so sliding and twisting share one limit.

use glam::DVec3;

use super::nodes::{End, Node};
use super::phase::{Phase, ROUNDING_SHARE, Solve, aim};
use crate::physics::collision::{ContactParameters, Manifold};
use crate::physics::constraint::MAX_PUSH_SPEED;
use crate::physics::math::{DSpatial, Portable, PortableVector, rotation_vector};
use crate::physics::solver::newton::{Bounds, Term, total_impulse};

/// Past this turn in a substep, in radians, a slip is taken along its tangent, since a turn cannot be told from its wrap.
const MAX_FOLLOWED_TURN: f64 = 1.5;

/// Where a point is at one end of a substep, in world axes.
#[derive(Clone, Copy, Default)]
pub(super) struct Touch {
    /// The normal, from the pair's first body to its second.
    pub normal: DVec3,
    pub position: DVec3,
    pub gap: f64,
}

/// One point of a [`Manifold`], which has the key to its fields.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// Which of the pair's bodies the normal is fixed to.
    reference: usize,
    normal: DVec3,
    core: DVec3,
    height: f64,
    radius: f64,
    pub is_flat: bool,
    pub parameters: ContactParameters,
    /// What moving surfaces add to its slip.
    pub surface_slip: DVec3,
    /// Where it is at the start of the substep.
    pub start: Touch,
    pub normal_force: f64,
    /// The friction on the second body, and the torque against its rolling.
    pub friction: DSpatial,
    /// Both of those, smoothed.
    pub smoothed: (f64, DSpatial),
    /// Its first term in the present solve, and that term's bias before any arc is allowed for.
    pub term: usize,
    wanted: f64,
}

impl Point {
    pub fn of(manifold: &Manifold, ends: [&Node; 2], end: End) -> impl Iterator<Item = Self> {
        manifold.points[..manifold.count.into()].iter().map(move |stored| {
            let mut point = Self {
                reference: manifold.reversed.into(),
                normal: manifold.normal.direction.as_dvec3(),
                core: stored.position.as_dvec3(),
                height: stored.height.into(),
                radius: manifold.normal.radius.into(),
                is_flat: manifold.is_flat,
                parameters: manifold.parameters,
                surface_slip: DVec3::ZERO,
                start: Touch::default(),
                normal_force: 0.0,
                friction: DSpatial::ZERO,
                smoothed: Default::default(),
                term: 0,
                wanted: 0.0,
            };
            point.start = point.touch(ends, end);
            point
        })
    }

    pub fn moved_to(&self, start: Touch) -> Self {
        Self { start, ..*self }
    }

    /// The sign that turns a vector for the incident body into one for the pair's second.
    pub fn sign(&self) -> f64 {
        if self.reference == 0 { 1.0 } else { -1.0 }
    }

    pub fn touch(&self, ends: [&Node; 2], end: End) -> Touch {
        let [reference, incident] = [ends[self.reference], ends[1 - self.reference]];
        let normal = reference.shape_rotation(end) * self.normal;
        let core = incident.place(end).center + incident.shape_rotation(end) * self.core;
        let gap = normal.dot(core - reference.place(end).center) - self.height;
        Touch { normal: normal * self.sign(), position: core - normal * self.radius, gap }
    }

    /// The vector from a body's centre of mass to the spot that its force turns about.
    pub fn pivot_arm(&self, side: usize, node: &Node) -> DVec3 {
        let rolled = if side == self.reference { 0.0 } else { self.radius * self.sign() };
        if node.is_round {
            DVec3::ZERO
        } else {
            self.start.position + self.start.normal * rolled - node.places[0].center
        }
    }

    /// A point that carries no load must be much nearer than the slop, or an edge would strike a curve that it grazes.
    pub fn touches(&self, slop: f64) -> bool {
        self.start.gap <= if self.normal_force > 0.0 { slop } else { ROUNDING_SHARE * slop }
    }

    /// How fast its gap is closing.
    pub fn approach(&self, ends: [&Node; 2]) -> f64 {
        let [first, second] = ends.map(|node| node.velocity.at(self.start.position - node.places[0].center));
        self.start.normal.dot(first - second)
    }

    /// Its normal force, its friction, and how fast it slips.
    pub fn grip(&self, ends: [&Node; 2]) -> [f32; 3] {
        let [first, second] = ends.map(|node| node.velocity.at(self.start.position - node.places[0].center));
        let slip = (second - first + self.surface_slip).reject_from(self.start.normal);
        [self.normal_force, self.friction.linear.length(), slip.length()].map(|value| value as f32)
    }

    /// How far its gap is likely to close in `time`, if the bodies keep their last accelerations.
    pub fn closing(&self, ends: [&Node; 2], time: f64) -> f64 {
        let [first, second] =
            ends.map(|node| (node.velocity + node.acceleration * time).at(self.start.position - node.places[0].center));
        self.start.normal.dot(first - second) * time
    }

    /// Appends its terms. `load` is the normal force of its whole pair. One that is not `held` has them switched off.
    pub fn add_terms(
        &mut self,
        solve: &Solve,
        ends: [&Node; 2],
        [load, slop]: [f64; 2],
        held: bool,
        terms: &mut Vec<Term>,
    ) {
        let Touch { normal, position, gap } = self.start;
        let arm = position - ends[1].places[0].center;
        let (bounds, bias) = solve.one_sided(gap, slop, f64::from(MAX_PUSH_SPEED) * solve.substep);
        let bounds = if held { bounds } else { Bounds::Off };
        let duration = if bounds == Bounds::Off { 0.0 } else { solve.duration };
        let multiplier = self.normal_force * duration;
        (self.term, self.wanted) = (terms.len(), bias);
        // A push out of an overlap is not rigid, so it yields to a joint that holds the bodies in each other.
        terms.push(Term {
            bounds,
            bias,
            multiplier,
            is_rigid: bias <= 0.0,
            ..solve.term(DSpatial::force_at(arm, normal), 1.0, ends, load)
        });

        let mut add_ball = |wrenches: &[DSpatial], lever: f64, factor: f32, warm: DSpatial| {
            let limit = f64::from(factor) * multiplier;
            let size = (warm.dot(&warm).sqrt() * duration).max(limit).max(f64::MIN_POSITIVE);
            for (index, &wrench) in wrenches.iter().enumerate().filter(|_| factor > 0.0) {
                let multiplier = wrench.dot(&warm) * duration;
                terms.push(Term {
                    bounds: match index {
                        _ if bounds == Bounds::Off || solve.phase == Phase::Projection => Bounds::Off,
                        0 => Bounds::Ball(wrenches.len() as u8),
                        _ => Bounds::InBall,
                    },
                    limit,
                    pressed_by: Some((self.term, factor.into())),
                    multiplier,
                    heading: multiplier / size,
                    rate: wrench.linear.dot(self.surface_slip),
                    ..solve.term(wrench, lever, ends, load)
                });
            }
        };
        let tangents = <[DVec3; 2]>::from(normal.normalize().perpendiculars());
        let sliding = DSpatial { linear: self.friction.linear, angular: DVec3::ZERO };
        add_ball(&tangents.map(|tangent| DSpatial::force_at(arm, tangent)), 1.0, self.parameters.friction, sliding);
        let rolling = DSpatial::torque(self.friction.angular);
        add_ball(&DVec3::AXES.map(DSpatial::torque), ends[1].radius(), self.parameters.rolling_lever, rolling);
    }

    /// Its terms after the first.
    fn friction_terms(&self) -> [std::ops::Range<usize>; 2] {
        let rolling = self.term + if self.parameters.friction > 0.0 { 3 } else { 1 };
        [self.term + 1..rolling, rolling..rolling + if self.parameters.rolling_lever > 0.0 { 3 } else { 0 }]
    }

    /// Takes it out of the present solve.
    pub fn release(&self, terms: &mut [Term]) {
        for term in &mut terms[self.term..self.friction_terms()[1].end] {
            (term.bounds, term.impulse) = (Bounds::Off, 0.0);
        }
    }

    /// Aims its terms at where it truly is at the finish. Returns the largest change, in m/s.
    pub fn aim(&self, finish: &Touch, substep: f64, ends: [&Node; 2], terms: &mut [Term]) -> f64 {
        let mut change = aim(&mut terms[self.term], self.wanted, (finish.gap - self.start.gap) / substep);
        let is_slow = ends.iter().all(|node| node.drifted.angular.length() * substep < MAX_FOLLOWED_TURN);
        let is_loaded = terms[self.term].impulse + terms[self.term].multiplier > 0.0;
        if is_slow && is_loaded && self.parameters.friction > 0.0 {
            let slip = self.slip(finish, ends) / substep + self.surface_slip;
            for term in &mut terms[self.friction_terms()[0].clone()] {
                // While it slides, only the heading of its slip matters.
                let moved = aim(term, 0.0, slip.dot(term.wrench.linear));
                change = change.max(moved - 1e-3 * slip.length());
            }
        }
        change
    }

    /// How far the second body slips on the first in the drift, as the reference shape sees it:
    /// `Δx + θ₂ × r₂ − θ₁ × r₁`, with the arms at mid-substep. It is zero for bodies that stick or roll together.
    fn slip(&self, finish: &Touch, ends: [&Node; 2]) -> DVec3 {
        let reference = ends[self.reference];
        let back = reference.shape_rotation(End::Start) * reference.shape_rotation(End::Finish).conjugate();
        let [before, after] = [End::Start, End::Finish].map(|end| ends.map(|node| node.place(end).center));
        let sweep = |side: usize| {
            let arm = 0.5 * (self.start.position - before[side] + back * (finish.position - after[side]));
            rotation_vector(back * ends[side].turn()).cross(arm)
        };
        back * (after[1] - after[0]) - (before[1] - before[0]) + sweep(1) - sweep(0)
    }

    /// The normal force and the friction that its solved terms give.
    pub fn forces(&self, terms: &[Term], duration: f64) -> (f64, DSpatial) {
        let [sliding, rolling] = self.friction_terms().map(|range| total_impulse(&terms[range]) * duration.recip());
        (terms[self.term].impulse / duration, DSpatial { linear: sliding.linear, angular: rolling.angular })
    }
}

/// Warm starting: hands each old point's forces to the nearest new one whose normal is within `cosine` of its own.
pub(super) fn hand_over<'a>(old: impl Iterator<Item = (&'a Point, Touch)>, new: &mut [Point], cosine: f64) {
    new.iter_mut().for_each(|point| (point.normal_force, point.friction, point.smoothed) = Default::default());
    for (point, touch) in old.filter(|(point, _)| point.normal_force + point.smoothed.0 > 0.0) {
        let alike = new.iter_mut().filter(|other| other.start.normal.dot(touch.normal) > cosine);
        let distance = |other: &Point| other.start.position.distance_squared(touch.position);
        if let Some(heir) = alike.min_by(|a, b| distance(a).order(&distance(b))) {
            heir.normal_force += point.normal_force;
            heir.friction += point.friction;
            heir.smoothed = (heir.smoothed.0 + point.smoothed.0, heir.smoothed.1 + point.smoothed.1);
        }
    }
}
