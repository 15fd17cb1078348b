//! The pairs of a whole solve. Their contacts are found afresh at the finish of each substep.
//!
//! A manifold takes a surface to be flat. Comparing each point with its *successor* in the fresh manifold shows how the
//! true surfaces curve, and shows up a point that was only a near miss.

use std::ops::Range;

use glam::{DVec3, Vec3A};
use rustc_hash::FxHashSet;

use super::nodes::{End, Node, Nodes};
use super::phase::{Phase, Solve};
use super::point::{Point, Touch, hand_over};
use super::{ManifoldForces, Surroundings};
use crate::physics::collision::{AxisHint, Manifold, SAME_CONTACT, TestOutput};
use crate::physics::constraint::{Stiction, share_friction, surface_slip, twisting_torque};
use crate::physics::island::ConstraintRef;
use crate::physics::math::{DSpatial, Portable, Transform};
use crate::physics::solver::newton::{Bounds, Meter, Newton, OutOfWork, Term};

/// A successor's normal is within this cosine of its point's: 11 degrees. More is a corner, not a curve.
const SAME_SURFACE: f64 = 0.98;
/// A pair has terms if it is likely to touch within this many substeps. A touch that comes sooner ends the substep.
const FORESIGHT: f64 = 2.0;
/// The plane of an edge or a curve stands for it while a substep moves the pair less than this share of its thickness.
const SLOW_SHARE: f64 = 0.1;
/// The ticks of a collision test, and those for each point that it finds.
const TEST_WORK: [usize; 2] = [16, 8];

/// The result of a collision test.
#[derive(Clone, Default)]
pub(super) struct Test {
    pub points: Range<usize>,
    /// The manifolds that have those points, as places in `Pairs::manifolds`.
    manifolds: Range<usize>,
    /// The second body as the first saw it, and how far apart they then were at least.
    view: Transform,
    pub separation: f32,
}

pub(super) struct Pair {
    pub nodes: [usize; 2],
    /// A gap within this many metres of zero is a touch.
    pub slop: f64,
    pub has_outsider: bool,
    /// Whether its points have terms in the present solve. Those of a pair that is not about to touch have none.
    pub is_posed: bool,
    /// The coefficient that it last had, if any.
    friction: Option<f32>,
    axis: AxisHint,
    /// The contacts at the start of the substep, and at its finish if those are different ones.
    pub start: Test,
    pub finish: Option<Test>,
    /// The world's own manifolds for it, as places in `Pairs::stored`.
    stored: Range<usize>,
}

impl Pair {
    /// How far its bodies move against each other in the drift, in metres, and how far they turn.
    pub fn travel(&self, nodes: &Nodes) -> [f64; 2] {
        let [first, second] = nodes.pair(self.nodes);
        let [before, after] = [End::Start, End::Finish].map(|end| {
            let back = first.shape_rotation(end).conjugate();
            (back * (second.place(end).center - first.place(end).center), back * second.shape_rotation(end))
        });
        let turn = 2.0 * (before.1.conjugate() * after.1).xyz().length();
        [before.0.distance(after.0) + if second.is_round { 0.0 } else { turn * second.radius() }, turn]
    }

    /// The direction about which its shapes turn against each other in the drift. It is zero unless the turn counts.
    pub fn axis_of_turn(&self, nodes: &Nodes) -> DVec3 {
        let ends = nodes.pair(self.nodes);
        let [first, second] =
            ends.map(|node| node.shape_rotation(End::Finish) * node.shape_rotation(End::Start).conjugate());
        let half_turn = (second * first.conjugate()).xyz();
        if half_turn.length() * ends[1].radius() > self.slop { half_turn.normalize() } else { DVec3::ZERO }
    }
}

#[derive(Default)]
pub(super) struct Pairs {
    pub all: Vec<Pair>,
    /// The points at the start of the substep, and the fresh ones for its finish.
    pub points: Vec<Point>,
    pub fresh: Vec<Point>,
    spare: Vec<Point>,
    manifolds: Vec<Manifold>,
    spare_manifolds: Vec<Manifold>,
    known: FxHashSet<[usize; 2]>,
    /// Each of the world's manifolds, after the bodies of its pair.
    stored: Vec<([u32; 2], u32)>,
    output: TestOutput,
}

impl Pairs {
    /// Starts from the world's manifolds and their forces.
    pub fn load<'a>(
        &mut self,
        entries: impl Iterator<Item = &'a ConstraintRef>,
        nodes: &mut Nodes,
        around: &Surroundings,
    ) {
        self.all.clear();
        self.points.clear();
        self.manifolds.clear();
        self.known.clear();
        let mut stored = std::mem::take(&mut self.stored);
        stored.clear();
        stored.extend(entries.map(|&ConstraintRef { id, bodies: [reference, incident], .. }| {
            (if around.manifolds[id as usize].reversed { [incident, reference] } else { [reference, incident] }, id)
        }));
        stored.sort_unstable();
        let mut first_stored = 0;
        for run in stored.chunk_by(|a, b| a.0 == b.0) {
            let ends = run[0].0.map(|body| nodes.of(body, 0.0, around));
            let first = self.points.len();
            let mut start = Test { view: around.manifolds[run[0].1 as usize].tested_view(), ..Test::default() };
            for manifold in run.iter().map(|&(_, id)| &around.manifolds[id as usize]) {
                let frames = nodes.pair(ends).map(|node| &node.frame);
                let reference = usize::from(manifold.reversed);
                let (frictions, rolling) = share_friction(manifold, [frames[reference], frames[1 - reference]]);
                let shares = manifold.normal_forces.into_iter().zip(frictions);
                let points = Point::of(manifold, nodes.pair(ends), End::Start).zip(shares);
                for (index, (mut point, (force, (share, friction)))) in points.enumerate() {
                    let friction = DSpatial { linear: friction.as_dvec3(), angular: (rolling * share).as_dvec3() };
                    // The sweeps have left this step's blows as forces, which must not pass for a load that was there.
                    let is_blow = point.parameters.restitution > 0.0 && manifold.loaded >> index & 1 == 0;
                    let is_finite = (friction.dot(&friction) + f64::from(force)).is_finite();
                    if around.settings.warm_start && is_finite && !is_blow {
                        (point.normal_force, point.friction) = (force.into(), friction * point.sign());
                        point.smoothed = (point.normal_force, point.friction);
                    }
                    self.points.push(point);
                }
                // A predicted manifold is of another moment, and must never pass for a test of this one.
                if manifold.parameters.recycle_distance == 0.0 {
                    start.view = Self::UNTESTED;
                }
            }
            start.points = first..self.points.len();
            start.manifolds = append(&mut self.manifolds, run.iter().map(|&(_, id)| around.manifolds[id as usize]));
            self.add(ends, nodes);
            let pair = self.all.last_mut().expect("it has just been added");
            (pair.start, pair.stored) = (start, first_stored..first_stored + run.len());
            pair.friction = Some(around.manifolds[run[0].1 as usize].parameters.friction);
            first_stored += run.len();
        }
        self.stored = stored;
    }

    const UNTESTED: Transform = Transform { translation: Vec3A::INFINITY, ..Transform::IDENTITY };

    /// Adds the pair of these nodes, in this order, unless it is known.
    pub fn add(&mut self, ends: [usize; 2], nodes: &Nodes) {
        if self.known.insert([ends[0].min(ends[1]), ends[0].max(ends[1])]) {
            let [first, second] = nodes.pair(ends);
            self.all.push(Pair {
                nodes: ends,
                slop: first.frame.slop().min(second.frame.slop()).into(),
                has_outsider: [first, second].iter().any(|node| node.frame.is_dynamic() && node.inverse_mass == 0.0),
                is_posed: false,
                friction: None,
                axis: AxisHint::default(),
                start: Test { view: Self::UNTESTED, ..Test::default() },
                finish: None,
                stored: 0..0,
            });
        }
    }

    /// Tests the pairs whose places at the finish are not those of a test that they already have.
    pub fn test(&mut self, nodes: &Nodes, around: &Surroundings, meter: &mut Meter) -> Result<(), OutOfWork> {
        for pair in &mut self.all {
            let ends = nodes.pair(pair.nodes);
            let frames = ends.map(|node| nodes.frame(node, End::Finish));
            let view = frames[0].view_of(&frames[1]);
            let holds = |test: &Test| {
                test.view.distance(&view, frames[1].radius) <= (0.5 * test.separation).max(pair.slop as f32)
            };
            if holds(&pair.start) {
                pair.finish = None;
            } else if let Some(test) = pair.finish.as_ref().filter(|test| holds(test)) {
                self.fresh[test.points.clone()]
                    .iter_mut()
                    .for_each(|point| point.start = point.touch(ends, End::Finish));
            } else {
                self.output.clear();
                let bodies = ends.map(|node| node.body);
                let separation =
                    around.pair_test.at(bodies, (frames.each_ref(), &view), &mut pair.axis, &mut self.output);
                let mut points = self.points[pair.start.points.clone()].iter();
                for old in &mut self.manifolds[pair.start.manifolds.clone()] {
                    let forces = old.normal_forces.iter_mut().take(old.count.into());
                    forces.zip(&mut points).for_each(|(force, point)| *force = point.normal_force as f32);
                    if let Some(successor) = old.successor(&mut self.output.manifolds, &view) {
                        successor.keep_supports(old, frames.each_ref(), &view);
                    }
                }
                let manifolds = append(&mut self.manifolds, self.output.manifolds.iter().copied());
                let first = self.fresh.len();
                self.fresh
                    .extend(self.output.manifolds.iter().flat_map(|manifold| Point::of(manifold, ends, End::Finish)));
                pair.finish = Some(Test { points: first..self.fresh.len(), manifolds, view, separation });
                meter.charge(TEST_WORK[0] + TEST_WORK[1] * (self.fresh.len() - first))?;
            }
        }
        meter.charge(2 * self.all.len())
    }

    /// Makes the finish the new start. Call it before the nodes do the same.
    pub fn advance(&mut self, nodes: &Nodes) {
        self.spare.clear();
        self.spare_manifolds.clear();
        for pair in &mut self.all {
            let ends = nodes.pair(pair.nodes);
            let old =
                self.points[pair.start.points.clone()].iter().map(|point| (point, point.touch(ends, End::Finish)));
            let first = self.spare.len();
            if let Some(test) = pair.finish.take() {
                self.spare.extend_from_slice(&self.fresh[test.points.clone()]);
                hand_over(old, &mut self.spare[first..], SAME_CONTACT.into());
                pair.start = test;
            } else {
                self.spare.extend(old.map(|(point, start)| point.moved_to(start)));
            }
            pair.start.points = first..self.spare.len();
            pair.start.manifolds =
                append(&mut self.spare_manifolds, self.manifolds[pair.start.manifolds.clone()].iter().copied());
        }
        std::mem::swap(&mut self.manifolds, &mut self.spare_manifolds);
        std::mem::swap(&mut self.points, &mut self.spare);
        self.fresh.clear();
    }

    /// Each point, with its pair.
    pub fn iter(&self) -> impl Iterator<Item = (&Pair, &Point)> {
        self.all.iter().flat_map(|pair| self.points[pair.start.points.clone()].iter().map(move |point| (pair, point)))
    }

    /// Gives the points the slip and the coefficient of surfaces that move or stick.
    pub fn review_surfaces(&mut self, nodes: &Nodes, around: &Surroundings) {
        for pair in self.all.iter_mut().filter(|_| !around.bodies.surfaced.is_empty()) {
            let (ends, points) = (nodes.pair(pair.nodes), &mut self.points[pair.start.points.clone()]);
            let slip = surface_slip(around.bodies, ends.map(|node| node.body)).as_dvec3();
            points.iter_mut().for_each(|point| point.surface_slip = slip);
            if let Some(stiction) = Stiction::of(ends.map(|node| around.bodies.get(node.body).0)) {
                let friction =
                    stiction.coefficient(pair.friction.unwrap_or(0.0), points.iter().map(|point| point.grip(ends)));
                points.iter_mut().for_each(|point| point.parameters.friction = friction);
                pair.friction = Some(friction);
            }
        }
    }

    /// Appends the terms of every point. With `all_strike`, every new touch is an impact, as one that can bounce is.
    pub fn add_terms(&mut self, solve: &Solve, all_strike: bool, nodes: &Nodes, newton: &mut Newton) {
        for pair in self.all.iter_mut().filter(|pair| !pair.has_outsider) {
            let ends = nodes.pair(pair.nodes);
            let points = &mut self.points[pair.start.points.clone()];
            let is_near = |point: &Point| match solve.phase {
                Phase::Projection => true,
                _ => point.start.gap <= pair.slop + FORESIGHT * point.closing(ends, solve.substep).max(0.0),
            };
            let is_posed = points.iter().any(is_near);
            if std::mem::replace(&mut pair.is_posed, is_posed) != is_posed {
                newton.invalidate();
            }
            if !is_posed {
                continue;
            }
            let thickness = f64::from(ends[1].frame.thickness);
            let speed =
                (ends[1].velocity - ends[0].velocity).reach(if ends[1].is_round { 0.0 } else { ends[1].radius() });
            let is_slow = solve.is_thrifty || speed * solve.substep < SLOW_SHARE * thickness;
            let load = points.iter().map(|point| point.normal_force).sum();
            for point in points {
                let bounces = point.parameters.restitution > 0.0;
                let is_closing = || point.approach(ends) > solve.least_speed;
                let held = match solve.phase {
                    Phase::Position if bounces || all_strike || !(point.is_flat || is_slow) => point.touches(pair.slop),
                    Phase::Velocity if bounces || all_strike => point.normal_force > 0.0 || !is_closing(),
                    // A blow passes through a row of balls one touch at a time.
                    Phase::Impact if bounces => point.normal_force > 0.0 || (point.touches(pair.slop) && is_closing()),
                    Phase::Impact => point.touches(pair.slop) || !is_closing(),
                    _ => true,
                };
                point.add_terms(solve, ends, [load, pair.slop], held, &mut newton.terms);
            }
            newton.close_edge(pair.nodes, ends[1].places[0].center - ends[0].places[0].center);
        }
    }

    /// Where the fresh point is that carries on from this one, if there is one. `followed` is where its own manifold puts
    /// it. A line that rolls may be cut anywhere along its `axis`, so a shift that way does not count.
    pub fn successor(point: &Point, followed: &Touch, fresh: &[Point], reach: f64, axis: DVec3) -> Option<Touch> {
        let shift = |other: &Touch| other.position - followed.position;
        let is_alike = |other: &Touch| {
            let cosine = other.normal.dot(followed.normal).max(other.normal.dot(point.start.normal));
            cosine > SAME_SURFACE && (shift(other) - axis * axis.dot(shift(other))).length() <= reach
        };
        let unlikeness = |other: &Touch| shift(other).length() + reach * other.normal.distance(followed.normal);
        let alike = fresh.iter().map(|other| other.start).filter(is_alike);
        let found = alike.min_by(|a, b| unlikeness(a).order(&unlikeness(b)))?;
        let along = if shift(&found).length() > reach { axis * axis.dot(shift(&found)) } else { DVec3::ZERO };
        Some(Touch { position: found.position - along, ..found })
    }

    /// Aims the terms so that they hold at the finish of the drift. Returns the largest change, in m/s.
    pub fn aim(&self, substep: f64, nodes: &Nodes, terms: &mut [Term]) -> f64 {
        let mut change = 0.0_f64;
        for pair in self.all.iter().filter(|pair| pair.is_posed) {
            let ends = nodes.pair(pair.nodes);
            let [travel, turn] = pair.travel(nodes);
            let axis = pair.axis_of_turn(nodes);
            for point in &self.points[pair.start.points.clone()] {
                if terms[point.term].bounds == Bounds::Off {
                    continue;
                }
                let mut finish = point.touch(ends, End::Finish);
                let fresh = pair.finish.as_ref().map(|test| &self.fresh[test.points.clone()]);
                match fresh.map(|fresh| Self::successor(point, &finish, fresh, travel + pair.slop, axis)) {
                    Some(Some(found)) => {
                        // A curve strays from its tangent by the travel times the turn. More is a change of feature.
                        let most = travel * (turn + found.normal.distance(finish.normal));
                        let error = (found.gap - finish.gap).clamp(-most, most);
                        finish.gap += if error.abs() > rounding(ends) { error } else { 0.0 };
                        finish.position = found.position;
                    }
                    Some(None) if point.start.gap > pair.slop && terms[point.term].impulse > 0.0 => {
                        point.release(terms);
                        change = f64::INFINITY;
                        continue;
                    }
                    _ => {}
                }
                change = change.max(point.aim(&finish, substep, ends, terms));
            }
        }
        change
    }

    pub fn keep_forces(&mut self, terms: &[Term], duration: f64, weight: f64) {
        for pair in &self.all {
            for point in &mut self.points[pair.start.points.clone()] {
                (point.normal_force, point.friction) =
                    if pair.is_posed { point.forces(terms, duration) } else { Default::default() };
                let (force, friction) = point.smoothed;
                point.smoothed =
                    (force + (point.normal_force - force) * weight, friction + (point.friction - friction) * weight);
            }
        }
    }

    /// Hands the forces back to the world's manifolds, for the next warm start.
    pub fn store(&mut self, nodes: &Nodes, around: &Surroundings, forces: &mut Vec<ManifoldForces>) {
        for pair in &self.all {
            let manifolds =
                || self.stored[pair.stored.clone()].iter().map(|&(_, id)| (id, &around.manifolds[id as usize]));
            self.spare.clear();
            self.spare
                .extend(manifolds().flat_map(|(_, manifold)| Point::of(manifold, nodes.pair(pair.nodes), End::Start)));
            hand_over(
                self.points[pair.start.points.clone()].iter().map(|point| (point, point.start)),
                &mut self.spare,
                0.0,
            );
            let mut rest = &self.spare[..];
            for (id, manifold) in manifolds() {
                let points = rest.split_off(..usize::from(manifold.count)).expect("each manifold gave its points");
                let sign = points[0].sign();
                let total = points.iter().fold(DSpatial::ZERO, |sum, point| sum + point.smoothed.1 * sign).as_single();
                let from_first = |point: &Point| (point.start.position - points[0].start.position).as_vec3a();
                let parts = points
                    .iter()
                    .map(|it| (it.smoothed.0 as f32, from_first(it), (it.smoothed.1.linear * sign).as_vec3a()));
                forces.push(ManifoldForces {
                    id,
                    normal: std::array::from_fn(|index| points.get(index).map_or(0.0, |point| point.smoothed.0 as f32)),
                    friction: total.linear(),
                    coefficient: pair.friction.unwrap_or(manifold.parameters.friction),
                    torque: total.angular() + twisting_torque(points[0].start.normal.as_vec3a(), parts),
                });
            }
        }
    }
}

/// Returns the places that the items get.
fn append<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<usize> {
    let first = list.len();
    list.extend(items);
    first..list.len()
}

/// The error that single precision leaves in a gap, in metres.
fn rounding([first, second]: [&Node; 2]) -> f64 {
    let offset: DVec3 = second.places[0].center - first.places[0].center;
    2.0 * f64::from(f32::EPSILON) * (offset.length() + second.radius())
}
