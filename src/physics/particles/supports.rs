//! The coupled bodies' own contacts and joints, as rows that act on what matter adds to their motion.
//!
//! A row starts from the force that the rigid solver found. So lifting a body first unloads its
//! contacts, and pressing it down adds to its friction.
//!
//! Bodies that only matter holds up are in free fall to the rigid solver, which lets them drift apart or slip. So a row
//! acts on the whole motion: `C = C₀ + drift × t + J Δx`, where `Δx` is what matter has added.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::Rigid;
use super::linkages::{End, Law, Linkage};
use crate::physics::constraint::{
    BAUMGARTE, BodyPair, ContactConstraint, Joint, JointConstraint, MAX_FREE_AXES, Role, Row, Transmission,
};
use crate::physics::island::ConstraintRef;
use crate::physics::math::{PortableVector, Spatial};

/// Passes over the rows in a substep: at least this many, and more while there are few rows to solve.
const LEAST_ITERATIONS: usize = 2;
const MOST_ITERATIONS: usize = 6;
const ROW_BUDGET: usize = 200;
/// A contact that slips faster than this, in m/s, has all its friction against that slip.
pub(crate) const SLIDING: f32 = 0.02;

#[derive(Default)]
pub(crate) struct Supports {
    /// A row's slots are places among the coupled bodies. Its error is its separation as the step begins, and its
    /// impulse includes the rigid solver's.
    pub rows: Vec<Row>,
    /// The force that the rigid solver left in each row.
    pub rigid_forces: Vec<f32>,
    /// The rate at which each row opens or slips, without what this pass adds.
    pub drifts: Vec<f32>,
    /// The impulse that matter has added to each row, in the step so far.
    pub added_impulses: Vec<f32>,
    /// The substep that the motors' limits are impulses over.
    substep: f32,
    /// The time from the start of the step to that of this substep.
    elapsed: f32,
    pub linkages: Vec<Linkage>,
    joint_loads: Vec<JointLoad>,
}

/// What matter adds to the load on a joint.
struct JointLoad {
    joint: u32,
    rows: Range<usize>,
    /// The first of its linkages, and what a unit force in each puts on its body.
    first_linkage: usize,
    units: ArrayVec<Spatial, MAX_FREE_AXES>,
    /// From its body's centre of mass to its anchor.
    arm: Vec3A,
}

impl Supports {
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.rigid_forces.clear();
        self.drifts.clear();
        self.added_impulses.clear();
        self.linkages.clear();
        self.joint_loads.clear();
        self.substep = 1.0;
    }

    /// The row comes with the rigid solver's force in place of its impulse.
    fn push(&mut self, row: Row, drift: f32) {
        self.rigid_forces.push(row.clamp(row.accumulated_impulse, |contact| self.rigid_forces[contact]));
        self.drifts.push(drift);
        self.added_impulses.push(0.0);
        self.rows.push(Row { accumulated_impulse: 0.0, ..row });
    }

    /// A contact or a limit, which the plan opens by `opening` from its error in a step. A loaded one stays shut.
    fn push_one_sided(&mut self, row: Row, opening: f32, time_step: f32) {
        if row.accumulated_impulse > 0.0 {
            self.push(Row { error: 0.0, ..row }, 0.0);
        } else {
            // The way out of an overlap is not room that matter may take up.
            let [error, end] = [row.error, row.error + opening].map(|separation| separation.max(0.0));
            self.push(Row { error, ..row }, (end - error) / time_step);
        }
    }

    /// `slots` are the places of the constraint's bodies in the rigid solver's results.
    pub(super) fn add(&mut self, rigid: &Rigid, entry: &ConstraintRef, slots: [usize; 2], pair: BodyPair) {
        let moves = slots.map(|slot| rigid.solvers.displacements[slot]);
        let time_step = rigid.settings.time_step();
        if let Some(layout) = entry.layout() {
            let joint = &rigid.joints.states[entry.id as usize];
            // Rows from the end of the step would pull a little early, and so brake whatever swings on the joint.
            let halfway = moves.map(|moved| moved * 0.5);
            let constraint = JointConstraint::new(joint, layout, entry.bodies, rigid.bodies, halfway);
            let (first, first_linkage) = (self.rows.len(), self.linkages.len());
            let units = self.add_joint(joint, &constraint, &pair, moves, time_step);
            let (rows, arm) = (first..self.rows.len(), constraint.arms[1]);
            self.joint_loads.push(JointLoad { joint: entry.id, rows, first_linkage, units, arm });
        } else {
            let contact =
                ContactConstraint::new(&rigid.manifolds[entry.id as usize], (rigid.bodies, entry.bodies), pair, 1.0);
            self.add_contact(&contact, moves, slots.map(|slot| rigid.solvers.velocities[slot]), time_step);
        }
    }

    /// The plan changes its `C` by `opening`.
    pub(super) fn add_transmission(
        &mut self,
        rigid: &Rigid,
        transmission: &Transmission,
        ends: Vec<End>,
        opening: f32,
    ) {
        let Some(side) = transmission.sides.last() else { return };
        let tension = Transmission::force(&rigid.joints.states[transmission.id as usize]);
        let error = transmission.error as f32;
        let [slack, end] = [error, error + opening].map(|slack| if tension > 0.0 { 0.0 } else { slack.max(0.0) });
        let drift = (end - slack) / rigid.settings.time_step();
        let unit = side.jacobian(rigid.bodies, [Spatial::ZERO; 2])[1] * side.weight;
        let unit = if side.axis().is_angle() { unit } else { Spatial::new(unit.linear(), Vec3A::ZERO) };
        let (first_linkage, units) = (self.linkages.len(), [unit].into_iter().collect());
        self.joint_loads.push(JointLoad { joint: transmission.id, rows: 0..0, first_linkage, units, arm: Vec3A::ZERO });
        self.linkages.push(Linkage::new(
            if transmission.is_rope { Law::Pulley { tension, slack, drift } } else { Law::Gear },
            ends,
        ));
    }

    fn add_contact(
        &mut self,
        contact: &ContactConstraint,
        moves: [Spatial; 2],
        velocities: [Spatial; 2],
        time_step: f32,
    ) {
        let load = contact.manifold.normal_forces.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        for (point, row) in contact.points.iter().zip(contact.normal_rows(0.0)) {
            let normal = self.rows.len()..self.rows.len() + 1;
            let force = row.accumulated_impulse;
            let relative = |[a, b]: [Spatial; 2]| b.at(point.arms[1]) - a.at(point.arms[0]);
            self.push_one_sided(row, relative(moves).dot(point.normal), time_step);
            let (heading, slip) = (relative(velocities) + contact.surface_slip)
                .reject_from_normalized(point.normal)
                .normalize_and_length();
            if slip >= SLIDING {
                self.push(contact.sliding_row(point.arms, heading, f32::MIN, normal), slip);
            } else {
                for tangent in <[Vec3A; 2]>::from(point.normal.perpendiculars()) {
                    let friction = contact.manifold.friction_force.dot(tangent) * (force / load);
                    self.push(
                        contact.sliding_row(point.arms, tangent, friction, normal.clone()),
                        slip * heading.dot(tangent),
                    );
                }
            }
        }
    }

    /// A motor at its limit has no force to add. Returns what a unit force in each spring puts on the body.
    fn add_joint(
        &mut self,
        joint: &Joint,
        constraint: &JointConstraint,
        pair: &BodyPair,
        moves: [Spatial; 2],
        time_step: f32,
    ) -> ArrayVec<Spatial, MAX_FREE_AXES> {
        let mut units = ArrayVec::new();
        for which in joint.rows(constraint.layout) {
            let row = constraint.row(joint, which, pair, 1.0, 1.0);
            match row.role {
                Role::Spring { .. } => {
                    let drive = &joint.drives[which.drive.map_or(0, |(free, _)| free)];
                    let end = |side: usize| End {
                        place: row.slots[side],
                        jacobian: row.jacobian[side],
                        response: row.response[side],
                    };
                    let law = Law::Spring { stiffness: drive.stiffness, damping: drive.damping };
                    self.linkages.push(Linkage::new(law, [0, 1].map(end)));
                    units.push(row.jacobian[1]);
                }
                Role::Lock => self.push(Row { error: 0.0, accumulated_impulse: 0.0, ..row }, 0.0),
                Role::Limit => {
                    // A joint's rows are those of the middle of the step.
                    let opening = row.jacobian[0].dot(&moves[0]) + row.jacobian[1].dot(&moves[1]);
                    self.push_one_sided(Row { error: row.error - 0.5 * opening, ..row }, opening, time_step);
                }
                Role::Motor { max_impulse, .. } if row.accumulated_impulse.abs() < 0.99 * max_impulse => {
                    self.push(row, 0.0)
                }
                _ => {}
            }
        }
        units
    }

    /// The places of the bodies that springs act on, and of those that are jointed to them.
    pub(super) fn find_sprung(&self, count: usize) -> impl Iterator<Item = usize> + use<> {
        let mut is_sprung = vec![false; count];
        let springs = self.linkages.iter().filter(|linkage| matches!(linkage.law, Law::Spring { .. }));
        springs.flat_map(|spring| &spring.ends).for_each(|end| is_sprung[end.place] = true);
        let mut has_spread = is_sprung.contains(&true);
        while std::mem::take(&mut has_spread) {
            for [a, b] in self.rows.iter().filter(|row| matches!(row.role, Role::Lock)).map(|row| row.slots) {
                if a > 0 && b > 0 && is_sprung[a] != is_sprung[b] {
                    (is_sprung[a], is_sprung[b], has_spread) = (true, true, true);
                }
            }
        }
        (0..count).filter(move |&place| is_sprung[place])
    }

    /// Gives the bodies other masses. `response` takes a place and an impulse to the change of velocity.
    pub(super) fn set_responses(&mut self, response: impl Fn(usize, Spatial) -> Spatial) {
        self.rows.iter_mut().for_each(|row| row.set_responses(&response));
        let ends = self.linkages.iter_mut().flat_map(|linkage| &mut linkage.ends);
        ends.for_each(|end| end.response = response(end.place, end.jacobian));
    }

    /// Call at the end of each substep.
    pub(super) fn advance(&mut self) {
        self.elapsed += self.substep;
        self.linkages.iter_mut().for_each(Linkage::advance);
        for row in self.joint_loads.iter().flat_map(|load| load.rows.clone()) {
            self.added_impulses[row] += self.rows[row].accumulated_impulse - self.rigid_forces[row] * self.substep;
        }
    }

    pub(super) fn joint_loads(&self, time_step: f32) -> impl Iterator<Item = (u32, [Vec3A; 2])> {
        self.joint_loads.iter().map(move |load| {
            let added = load.rows.clone().map(|row| self.rows[row].jacobian[1] * self.added_impulses[row]);
            let linked = load.units.iter().zip(&self.linkages[load.first_linkage..]);
            let added = added.chain(linked.map(|(&unit, linkage)| unit * linkage.total_impulse));
            let total = added.fold(Spatial::ZERO, |sum, impulse| sum + impulse) * time_step.recip();
            (load.joint, [total.linear(), total.angular() - load.arm.cross(total.linear())])
        })
    }

    /// For each coupled body, the mean direction in which things that cannot move are pushing it; zero if none is.
    pub(super) fn find_normals(&self, count: usize, normals: &mut Vec<Vec3A>) {
        normals.clear();
        normals.resize(count, Vec3A::ZERO);
        for row in self.rows.iter().filter(|row| matches!(row.role, Role::Contact { .. }) && row.slots.contains(&0)) {
            let side = usize::from(row.slots[0] == 0);
            normals[row.slots[side]] += row.jacobian[side].linear() * row.accumulated_impulse;
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    }

    pub(super) fn begin(&mut self, substep: f32) {
        self.elapsed = 0.0;
        self.linkages.iter_mut().for_each(Linkage::begin);
        let scale = substep / std::mem::replace(&mut self.substep, substep);
        for (row, rigid_force) in self.rows.iter_mut().zip(&self.rigid_forces) {
            row.accumulated_impulse = rigid_force * substep;
            if let Role::Motor { max_impulse, .. } = &mut row.role {
                *max_impulse *= scale;
            }
        }
    }

    pub(super) fn warm_start(&mut self, delta_v: &mut [Spatial], shifts: &[Spatial], substep: f32) {
        self.linkages.iter_mut().for_each(|linkage| linkage.warm_start(delta_v, shifts, self.elapsed, substep));
        for ((row, rigid_force), &drift) in self.rows.iter_mut().zip(&self.rigid_forces).zip(&self.drifts) {
            let separation = row.error + drift * self.elapsed + row.jv(shifts);
            let closing = match row.role {
                Role::Contact { .. } | Role::Limit if separation > 0.0 => 1.0,
                Role::Friction { .. } if drift >= SLIDING => 0.0,
                _ => BAUMGARTE,
            };
            row.bias = -drift - closing * separation / substep;
            if row.accumulated_impulse != rigid_force * substep {
                row.apply(row.accumulated_impulse - rigid_force * substep, delta_v);
            }
        }
    }

    /// The plan ends in a jump of velocity if the body struck something. Where matter has held it back, as a rug does, so
    /// much of that blow never happened.
    pub(super) fn take_back_blows(&self, delta_v: &mut [Spatial], jumps: &[Spatial]) {
        let one_sided = self.rows.iter().filter(|row| matches!(row.role, Role::Contact { .. } | Role::Limit));
        let struck = one_sided.filter(|row| row.jv(jumps) > 0.0 && row.jv(delta_v) > 0.0);
        let mut blows: Vec<_> = struck.map(|row| (row, (row.jv(delta_v) - row.jv(jumps)).max(0.0), 0.0_f32)).collect();
        for _ in 0..MOST_ITERATIONS {
            for (row, goal, taken) in &mut blows {
                let impulse = (*taken + (*goal - row.jv(delta_v)) * row.effective_mass()).min(0.0);
                row.apply(impulse - std::mem::replace(taken, impulse), delta_v);
            }
        }
    }

    /// Makes what a pass has added a part of the drift that the next one finds.
    pub(super) fn end(&mut self, delta_v: &[Spatial], shifts: &[Spatial], time_step: f32) {
        for (row, drift) in self.rows.iter().zip(&mut self.drifts) {
            *drift +=
                if matches!(row.role, Role::Friction { .. }) { row.jv(delta_v) } else { row.jv(shifts) / time_step };
        }
    }

    pub fn iterations(&self) -> usize {
        (ROW_BUDGET / self.rows.len().max(1)).clamp(LEAST_ITERATIONS, MOST_ITERATIONS)
    }

    pub(super) fn solve(&mut self, delta_v: &mut [Spatial]) {
        for _ in 0..self.iterations() {
            self.linkages.iter_mut().for_each(|linkage| linkage.solve(delta_v));
            self.solve_rows(delta_v);
        }
    }

    fn solve_rows(&mut self, delta_v: &mut [Spatial]) {
        for index in 0..self.rigid_forces.len() {
            let row = &self.rows[index];
            let miss = row.bias - row.jv(delta_v);
            if miss != 0.0 {
                let impulse = row.clamp(row.accumulated_impulse + miss * row.effective_mass(), |contact| {
                    self.rows[contact].accumulated_impulse
                });
                row.apply(impulse - row.accumulated_impulse, delta_v);
                self.rows[index].accumulated_impulse = impulse;
            }
        }
    }
}
