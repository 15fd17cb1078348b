//! Finds the first new touch within a drift, so that the substep can end there.

use super::nodes::{End, Node};
use super::pairs::{Pair, Pairs};
use super::point::Point;
use super::{Stop, Surroundings, Whole};
use crate::physics::body::{FAST_SHARE, Frame};
use crate::physics::collision::{Layer, time_of_impact};
use crate::physics::dynamics::Trajectory;
use crate::physics::settings::Ccd;
use crate::physics::solver::newton::Bounds;

/// A pair is swept if it moves this share of its thinner body's thickness. After less, the way out is the way in.
const SWEPT_SHARE: f32 = 0.25;
/// A search looks this many substeps ahead, so that it is seldom repeated.
const SEARCHED_SUBSTEPS: f64 = 4.0;
/// The ticks of a search of the broad phase, and of a sweep.
const SEARCH_WORK: usize = 30;
const SWEEP_WORK: usize = 40;

impl Whole {
    /// Adds the pairs of each member that has left the place where its pairs were known.
    pub(super) fn find_pairs(&mut self, substep: f64, around: &Surroundings) -> Result<(), Stop> {
        for member in (0..self.nodes.members).filter(|_| around.settings.ccd == Ccd::Toi) {
            let node = self.nodes.all[member];
            let body = around.bodies.get(node.body).0;
            let margin = node.frame.margin();
            let swing = if node.is_round { 0.0 } else { node.radius() };
            if !body.collidable
                || self.nodes.displacement(&node, End::Finish).reach(swing) < f64::from(FAST_SHARE * margin)
            {
                continue;
            }
            let frame = self.nodes.frame(&node, End::Start);
            let path = |time: f64| path(&node, &frame, time, around).bounds().padded(margin);
            if node.searched.room_around(&path(substep)) >= 0.0 {
                continue;
            }
            let searched = path(SEARCHED_SUBSTEPS * substep).padded(margin);
            self.nodes.all[member].searched = searched;
            self.found.clear();
            self.found
                .extend(self.nodes.members().iter().filter(|it| it.searched.overlaps(&searched)).map(|it| it.body));
            Layer::BOTH
                .into_iter()
                .for_each(|layer| around.broad_phase.query(layer, &searched, |body| self.found.push(body)));
            for &other in self.found.iter().filter(|&&other| around.filter.allows(around.bodies, node.body, other)) {
                let known = self.nodes.all.len();
                let other = self.nodes.of(other, self.time, around);
                self.nodes.all[known..].iter_mut().for_each(|new| new.drift(new.velocity, substep));
                let is_first = self.nodes.all[other].frame.outranks(&node.frame);
                self.pairs.add(if is_first { [other, member] } else { [member, other] }, &self.nodes);
            }
            self.newton.meter.charge(SEARCH_WORK + self.found.len() + self.nodes.members / 8)?;
        }
        Ok(())
    }

    /// The share of the drift after which the first touch comes that the solve did not allow for.
    pub(super) fn first_touch(&mut self, substep: f64, around: &Surroundings) -> Result<Option<f64>, Stop> {
        let is_thrifty = self.is_thrifty();
        let mut first = 1.0_f64;
        for pair in &self.pairs.all {
            let Some(finish) = &pair.finish else { continue };
            let ends = self.nodes.pair(pair.nodes);
            let points = &self.pairs.points[pair.start.points.clone()];
            let sunk = -points.iter().map(|point| point.start.gap).fold(0.0, f64::min);
            let travel = pair.travel(&self.nodes)[0];
            let thickness = ends.iter().filter(|node| node.frame.is_dynamic()).map(|node| node.frame.thickness);
            let thickness = thickness.fold(f32::MAX, f32::min);
            let fresh = &self.pairs.fresh[finish.points.clone()];
            // What sinks in less than this is pushed out by the next step's projection.
            let may_sink = is_thrifty && fresh.iter().all(|point| point.parameters.restitution == 0.0);
            let sunk = if may_sink { sunk.max(thickness.into()) } else { sunk };
            if travel as f32 > (SWEPT_SHARE * thickness).max(0.5 * pair.start.separation) {
                self.newton.meter.charge(SWEEP_WORK)?;
                let frames = ends.map(|node| self.nodes.frame(node, End::Start));
                let [a, b] = [0, 1].map(|side| path(ends[side], &frames[side], substep, around));
                first = time_of_impact(&a, &b, sunk as f32, first as f32).map_or(first, f64::from);
            }
            for point in fresh {
                // An overlap that is deeper than the travel was there already, at a point that the last test left out.
                let depth = -point.start.gap - sunk;
                if depth > pair.slop && depth < travel + pair.slop && !self.is_held(pair, point, travel) {
                    let [first_move, second_move] = ends.map(|node| {
                        let velocity = node.drifted + (node.drifted - node.velocity);
                        velocity.at(point.start.position - node.place(End::Finish).center) * substep
                    });
                    let closing = point.start.normal.dot(first_move - second_move);
                    first = first.min(if closing > depth { 1.0 - depth / closing } else { 0.5 });
                }
            }
        }
        Ok((first < 1.0).then_some(first))
    }

    /// Whether a fresh point carries on from one that the solve held.
    fn is_held(&self, pair: &Pair, fresh: &Point, travel: f64) -> bool {
        let ends = self.nodes.pair(pair.nodes);
        let axis = pair.axis_of_turn(&self.nodes);
        let precedes = |point: &Point| {
            let followed = point.touch(ends, End::Finish);
            self.newton.terms[point.term].bounds != Bounds::Off
                && Pairs::successor(point, &followed, std::slice::from_ref(fresh), travel + pair.slop, axis).is_some()
        };
        pair.is_posed && self.pairs.points[pair.start.points.clone()].iter().any(precedes)
    }

    /// Stops the solve if a member has come to touch a body of another island.
    pub(super) fn check_outsiders(&self) -> Result<(), Stop> {
        let mut touching = self.pairs.iter().filter(|(pair, point)| pair.has_outsider && point.start.gap <= pair.slop);
        touching
            .next()
            .map_or(Ok(()), |(pair, _)| Err(Stop::Met(self.nodes.all[pair.nodes[0].max(pair.nodes[1])].body)))
    }
}

/// A node's way through its drift, taken on for `time` seconds.
fn path<'a>(node: &Node, frame: &'a Frame, time: f64, around: &'a Surroundings) -> Trajectory<'a> {
    let mut velocity = node.drifted;
    velocity.angular = if node.is_round { glam::DVec3::ZERO } else { 0.5 * (velocity.angular + node.velocity.angular) };
    let (velocity, displacement) = (velocity.as_single(), (velocity * time).as_single());
    let body = around.bodies.get(node.body).0;
    Trajectory { index: node.body, body, frame, velocity, displacement, time_step: time as f32, is_integrated: true }
}
