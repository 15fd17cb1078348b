//! A joint as terms: one for each locked axis, and then one for each spring, motor and limit.

mod gearing;
mod terms;

use arrayvec::ArrayVec;
use glam::{DQuat, DVec3};

pub(super) use self::gearing::Gearing;
pub(super) use self::terms::add_locks;
use super::Surroundings;
use super::nodes::{End, Nodes};
use super::phase::{Solve, aim};
use super::substeps::unresolved_share;
use crate::physics::constraint::{Axes, Axis, Drive, DrivePart, Joint, JointFrames, MAX_AXES, MAX_JOINT_ROWS, WORLD};
use crate::physics::math::{DSpatial, Double, Portable, PortableVector, Scalar};
use crate::physics::solver::newton::{Bounds, Newton, Term, total_impulse};

/// A lock's error is left alone up to this share of a contact's slop.
const SLOP_SHARE: f64 = 0.1;
/// This share of a joint's reach is the rounding of its anchors, on which redundant joints may never agree.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

/// `C` and its direction, for each of a joint's axes.
#[derive(Clone, Default)]
struct Reading {
    axes: ArrayVec<(f64, DVec3), MAX_AXES>,
    /// From each centre of mass to its anchor.
    arms: [DVec3; 2],
}

/// What a term of a free axis is for, and its bias before any arc is allowed for.
#[derive(Clone, Copy)]
struct DriveRow {
    axis: usize,
    part: DrivePart,
    wanted: f64,
    /// The share of the arc that it follows.
    curving: f64,
}

pub(super) struct Link {
    /// A gauge has none.
    pub id: Option<u32>,
    pub joint: Joint,
    /// The joint with its forces smoothed.
    pub smoothed: Joint,
    pub nodes: [usize; 2],
    pub is_broken: bool,
    /// Whether its forces are from this step.
    is_warm: bool,
    axes: Axes,
    anchors: [(DVec3, DQuat); 2],
    /// How far from the anchor its bodies reach, and the gap that counts as closed, in metres.
    reach: f64,
    slop: f64,
    start: Reading,
    /// It is empty until it has been read since the last drift.
    finish: Reading,
    first_term: usize,
    rows: ArrayVec<DriveRow, MAX_JOINT_ROWS>,
}

impl Link {
    pub fn new(id: u32, nodes: &mut Nodes, around: &Surroundings) -> Self {
        let edge = around.joints.edges[id as usize];
        let mut joint = around.joints.states[id as usize];
        joint.restart_step();
        Self::of(Some(id), joint, edge.bodies, edge.layout.axes(), nodes, around)
    }

    fn of(
        id: Option<u32>,
        joint: Joint,
        bodies: [u32; 2],
        axes: Axes,
        nodes: &mut Nodes,
        around: &Surroundings,
    ) -> Self {
        let ends = bodies.map(|body| nodes.of(body, 0.0, around));
        let anchors = [0, 1].map(|side| {
            let in_world = bodies[side] == WORLD;
            let arm = if in_world { joint.world_anchor - nodes.origin } else { joint.anchors[side].arm.as_dvec3() };
            (arm, joint.rotations[side].as_dquat().normalize())
        });
        let moving = || nodes.pair(ends).into_iter().zip(anchors).filter(|(node, _)| node.inverse_mass > 0.0);
        let mut link = Self {
            id,
            joint,
            smoothed: joint,
            nodes: ends,
            is_broken: false,
            is_warm: false,
            axes,
            anchors,
            reach: moving().map(|(node, (arm, _))| arm.length() + node.radius()).fold(0.0, f64::max),
            slop: moving().map(|(node, _)| node.frame.slop()).fold(f32::MAX, f32::min).into(),
            start: Reading::default(),
            finish: Reading::default(),
            first_term: 0,
            rows: ArrayVec::new(),
        };
        link.finish = link.read(nodes, End::Start);
        link.follow();
        link
    }

    pub fn can_break(&self) -> bool {
        self.joint.strengths.iter().any(|limit| limit.is_finite())
    }

    fn read(&self, nodes: &Nodes, end: End) -> Reading {
        let places = nodes.pair(self.nodes).map(|node| node.place(end));
        let arms = [0, 1].map(|side| places[side].rotation * self.anchors[side].0);
        let frames = JointFrames::<Double> {
            offset: (places[1].center + arms[1] - places[0].center - arms[0]).into(),
            rotations: [0, 1].map(|side| (places[side].rotation * self.anchors[side].1).into()),
            near_twist: Double(self.joint.last.wound_angle.into()),
        };
        let angles = self.axes.has_angles.then(|| frames.swing_twist());
        let evaluate = |&axis: &Axis| match (axis, &angles) {
            // In the base's axes, an error that a joint already has can turn with it.
            (Axis::Offset(index), _) => frames.evaluate(Axis::Slide(index)),
            (_, Some(angles)) if axis.is_angle() => angles.evaluate(axis),
            _ => frames.evaluate(axis),
        };
        Reading { axes: self.axes.all.iter().map(evaluate).map(|it| (it.value.0, it.direction.into())).collect(), arms }
    }

    pub fn forget_finish(&mut self) {
        self.finish.axes.clear();
    }

    pub fn read_finish(&mut self, nodes: &Nodes) {
        if self.finish.axes.is_empty() {
            self.finish = self.read(nodes, End::Finish);
        }
    }

    /// Makes the finish, which has been read, the new start.
    pub fn follow(&mut self) {
        std::mem::swap(&mut self.start, &mut self.finish);
        self.forget_finish();
        if let Some(index) = self.axes.winding {
            self.joint.last.wound_angle = self.start.axes[index].0 as f32;
            self.smoothed.last.wound_angle = self.joint.last.wound_angle;
        }
    }

    /// An axis's wrench on the body, and its lever.
    fn wrench(&self, index: usize) -> (DSpatial, f64) {
        let direction = self.start.axes[index].1;
        if self.axes.all[index].is_angle() {
            (DSpatial::torque(direction), self.reach)
        } else {
            (DSpatial::force_at(self.start.arms[1], direction), 1.0)
        }
    }

    /// From each centre of mass to where the joint's force acts on that body.
    pub fn arms(&self) -> [DVec3; 2] {
        self.start.arms
    }

    /// The length of a distance joint, and its direction.
    pub fn length(&self) -> Option<(f64, DVec3)> {
        self.axes.all.iter().position(|&axis| axis == Axis::Length).map(|index| self.start.axes[index])
    }

    fn drives(&self) -> impl Iterator<Item = (usize, &Drive<Scalar>)> {
        (self.axes.locked..self.axes.all.len()).zip(&self.joint.drives)
    }

    /// How each body alone answers a unit impulse on an axis.
    fn inverse_masses(&self, index: usize, nodes: &Nodes) -> [f64; 2] {
        let [first, second] = nodes.pair(self.nodes);
        let wrench = self.wrench(index).0;
        let carried = wrench.carried(second.places[0].center - first.places[0].center);
        [(first, carried), (second, wrench)].map(|(node, DSpatial { linear, angular })| {
            node.inverse_mass * linear.length_squared() + angular.dot(node.inverse_inertia() * angular)
        })
    }

    /// For each body, `k w + (c w)²` summed over the joint's springs: the square of how fast they would move it.
    pub fn spring_rates(&self, nodes: &Nodes) -> [f64; 2] {
        let springs = self.drives().filter(|(_, drive)| drive.active_parts()[DrivePart::Spring as usize]);
        springs.fold([0.0; 2], |sums, (index, drive)| {
            let rate = |w: f64| f64::from(drive.stiffness) * w + (f64::from(drive.damping) * w).squared();
            let [first, second] = self.inverse_masses(index, nodes).map(rate);
            [sums[0] + first, sums[1] + second]
        })
    }

    pub fn add_terms(&mut self, solve: &Solve, nodes: &Nodes, newton: &mut Newton) {
        let ends = nodes.pair(self.nodes);
        self.first_term = newton.terms.len();
        newton.terms.extend((0..self.axes.locked).map(|index| self.lock(index, 0.0, solve)));
        let mut rows = ArrayVec::new();
        for (axis, drive) in self.drives() {
            let [least, greatest] = drive.limits;
            for part in DrivePart::ALL.into_iter().filter(|&part| drive.active_parts()[part as usize]) {
                let (term, curving) = match part {
                    DrivePart::Spring => self.spring(axis, drive, solve, ends),
                    DrivePart::Motor => (self.motor(axis, drive, solve, ends), 0.0),
                    DrivePart::LowerLimit if least == greatest => (self.lock(axis, least.into(), solve), 1.0),
                    DrivePart::UpperLimit if least == greatest => continue,
                    _ => (self.limit(axis, part, solve, ends), 1.0),
                };
                rows.push(DriveRow { axis, part, wanted: term.bias, curving });
                newton.terms.push(term);
            }
        }
        self.rows = rows;
        if let Some((length, direction)) = self.length().filter(|_| solve.duration > 0.0) {
            // A taut length pulls its ends back into line. What a substep cannot follow of that becomes a damper.
            let tension = f64::from(self.joint.force().length()) / length.max(self.slop);
            let rate = ends.iter().map(|node| node.sideways_rate).sum();
            let stiffness = solve.duration * solve.substep * tension * unresolved_share(rate, solve.substep);
            let sideways = <[DVec3; 2]>::from(direction.normalize().perpendiculars()).map(|across| {
                let wrench = DSpatial::force_at(self.start.arms[1], across);
                Term { wrench, lever: 1.0, bounds: Bounds::Free, stiffness, ..Term::default() }
            });
            newton.terms.extend(sideways.into_iter().filter(|_| stiffness > 0.0));
        }
        newton.close_edge(self.nodes, ends[1].places[0].center - ends[0].places[0].center);
    }

    /// Aims the terms so that they hold at the finish of the drift. Returns the largest change, in m/s.
    pub fn aim(&self, substep: f64, least_speed: f64, terms: &mut [Term]) -> f64 {
        let finish = &self.finish;
        // An error that projection would leave alone is closed here, so that the solves' own do not add up. It closes
        // no faster than those, since redundant joints may never agree, and would wind up a stress that does work.
        let kept = |index: usize| {
            let value = self.start.axes[index].0;
            let lever = self.wrench(index).1;
            let rounding = ROUNDING * self.reach / lever;
            let is_small = index < self.axes.locked && value.abs() * lever <= SLOP_SHARE * self.slop;
            let most = if is_small { least_speed * substep / lever } else { 0.0 };
            value - (value - value.clamp(-rounding, rounding)).clamp(-most, most)
        };
        let found = |index: usize| (finish.axes[index].0 - kept(index)) / substep;
        let (locks, drives) = terms[self.first_term..].split_at_mut(self.axes.locked);
        // The base's axes turn, so what the locks let through is summed as two vectors.
        let mut drifts = [DVec3::ZERO; 2];
        let kind = |index: usize| usize::from(self.axes.all[index].is_angle());
        (0..locks.len()).for_each(|index| drifts[kind(index)] += finish.axes[index].1 * found(index));
        let mut change = 0.0_f64;
        for (index, term) in locks.iter_mut().enumerate() {
            change = change.max(aim(term, 0.0, drifts[kind(index)].dot(self.start.axes[index].1)));
        }
        for (row, term) in self.rows.iter().zip(drives).filter(|(row, _)| row.curving > 0.0) {
            let curved = found(row.axis) * f64::from(row.part.sign());
            change = change.max(aim(term, row.wanted, term.rate + row.curving * (curved - term.rate)));
        }
        change
    }

    /// The force on the body, and the torque about its anchor, if the impulses took this long.
    fn load(&self, terms: &[Term], time: f64) -> DSpatial {
        let own = &terms[self.first_term..][..self.axes.locked + self.rows.len()];
        total_impulse(own).carried(-self.start.arms[1]) * time.recip()
    }

    /// Its load over what would break it.
    pub fn strain(&self, terms: &[Term], time: f64) -> f64 {
        let load = self.load(terms, time);
        let [force, torque] = self.joint.strengths.map(f64::from);
        (load.linear.length() / force).max(load.angular.length() / torque)
    }

    /// Keeps the impulses, as forces.
    pub fn keep_forces(&mut self, terms: &[Term], duration: f64, weight: f32) {
        let load = self.load(terms, duration);
        self.is_warm = true;
        self.joint.last.force = load.linear.as_vec3();
        self.joint.torque = load.angular.as_vec3a();
        for (row, term) in self.rows.iter().zip(&terms[self.first_term + self.axes.locked..]) {
            let forces = &mut self.joint.drive_forces[row.axis - self.axes.locked];
            let force = (term.impulse / duration) as f32;
            forces[row.part as usize] = force * row.part.sign();
            if row.part == DrivePart::LowerLimit && term.bounds == Bounds::Free {
                forces[DrivePart::LowerLimit as usize..].copy_from_slice(&[force.max(0.0), force.min(0.0)]);
            }
        }
        let Self { joint, smoothed, .. } = self;
        smoothed.last.force = smoothed.last.force.lerp(joint.last.force, weight);
        smoothed.torque = smoothed.torque.lerp(joint.torque, weight);
        for (mean, force) in smoothed.drive_forces.as_flattened_mut().iter_mut().zip(joint.drive_forces.as_flattened())
        {
            *mean += weight * (force - *mean);
        }
    }
}
