//! A batch as the textbook solvers see it: bodies, and the rows between them.

use std::ops::Range;

use super::joints::{add_joint_rows, warm_share};
use super::sweep_order::SweepOrder;
use crate::physics::constraint::{
    BAUMGARTE, BodyPair, ContactConstraint, JointConstraint, MAX_CONTACT_ROWS, MAX_JOINT_ROWS, MAX_PUSH_SPEED,
    MouseSpring, Role, Row,
};
use crate::physics::dynamics::{ExternalForces, InverseMass};
use crate::physics::island::BatchPlan;
use crate::physics::math::Spatial;
use crate::physics::solver::batch::{Batch, Motions, make_room};
use crate::physics::solver::transmissions::Transmissions;

/// Overlap of this many metres is left alone, so that resting points do not chatter. A body of any size falls about
/// that far in a step before the sweeps catch it, so only a thin one gets less: at most this share of its thickness.
const LINEAR_SLOP: f32 = 0.003;
const SLOP_SHARE: f32 = 0.05;

#[derive(Default)]
pub(super) struct System {
    /// The rows of the contacts, and then those of the joints.
    pub rows: Vec<Row>,
    /// The range of rows of each contact, and then of each joint.
    pub constraints: Vec<Range<usize>>,
    pub order: SweepOrder,
    pub transmissions: Transmissions,
    inverse_masses: Vec<InverseMass>,
    forces: Vec<ExternalForces>,
    /// What the forces add to each velocity in a substep.
    delta_v: Vec<Spatial>,
    mouse: Option<MouseSpring>,
    /// The errors of the contacts' rows at the start of the step.
    first_errors: Vec<f32>,
    joints: Vec<JointConstraint>,
    substeps_begun: u32,
}

impl System {
    /// Returns the most rows that the batch can have.
    pub fn reserve(&mut self, batch @ BatchPlan { slot_bodies, contacts, joints, .. }: &BatchPlan) -> usize {
        self.transmissions.reserve(batch);
        let rows = MAX_CONTACT_ROWS * contacts.len() + MAX_JOINT_ROWS * joints.len();
        make_room(&mut self.inverse_masses, slot_bodies.len());
        make_room(&mut self.forces, slot_bodies.len());
        make_room(&mut self.delta_v, slot_bodies.len());
        make_room(&mut self.rows, rows);
        make_room(&mut self.first_errors, rows);
        make_room(&mut self.constraints, contacts.len() + joints.len());
        make_room(&mut self.joints, joints.len());
        self.order.reserve(rows, contacts.len() + joints.len());
        rows
    }

    /// Loads the bodies and the contacts. With `warm`, rows start from the last step's forces.
    pub fn begin(&mut self, batch: &Batch, motions: &mut Motions, warm: bool) {
        self.inverse_masses.clear();
        self.forces.clear();
        self.delta_v.clear();
        for (slot, velocity) in motions.velocities.iter_mut().enumerate() {
            let body = batch.body(slot);
            *velocity = body.velocity;
            self.inverse_masses.push(body.inverse_mass);
            self.forces.push(body.forces);
            self.delta_v.push(body.forces.delta_v);
        }
        motions.displacements.fill(Spatial::ZERO);
        self.mouse = batch.mouse_spring();
        self.rows.clear();
        self.constraints.clear();
        for index in 0..batch.plan().contacts.len() {
            let first = self.rows.len();
            let contact = batch.contact(index, &self.inverse_masses, if warm { batch.substep() } else { 0.0 });
            let [a, b] = contact.frames;
            self.rows.extend(contact.normal_rows(LINEAR_SLOP.min(SLOP_SHARE * a.thickness.min(b.thickness))));
            let pulls = contact.pair.slots.map(|slot| self.delta_v[slot] * batch.substeps as f32);
            contact.add_point_friction(motions.velocities, pulls, batch.problem.settings, &mut self.rows);
            self.constraints.push(first..self.rows.len());
        }
        self.transmissions.load(batch, batch.substep());
        self.substeps_begun = 0;
        self.first_errors.clear();
        self.first_errors.extend(self.rows.iter().map(|row| row.error));
    }

    /// Brings the errors up to date with the bodies' moves. Contacts keep their Jacobians for the whole
    /// step, and joints get new ones. With `warm`, rows keep their impulses. `has_moved` tells whether the bodies have
    /// already made this substep's move.
    pub fn relinearise(&mut self, batch: &mut Batch, motions: &Motions, [warm, has_moved]: [bool; 2]) {
        let displacements = &*motions.displacements;
        self.store_joints(batch);
        let elapsed = batch.substep() * (self.substeps_begun + u32::from(has_moved)) as f32;
        self.transmissions.follow(batch, motions, elapsed, |slot| self.inverse_masses[slot]);
        for row in &mut self.transmissions.rows {
            row.note_peak();
            row.impulse *= if warm { warm_share(batch) } else { 0.0 };
        }
        self.substeps_begun += 1;
        self.rows.truncate(self.first_errors.len());
        self.constraints.truncate(batch.plan().contacts.len());
        for (row, first_error) in self.rows.iter_mut().zip(&self.first_errors) {
            if let Role::Contact { .. } = row.role {
                row.error = first_error + row.jv(displacements);
            }
            row.accumulated_impulse = if warm { row.accumulated_impulse } else { 0.0 };
        }
        let warm_time = if warm { batch.substep() } else { 0.0 };
        let time_left = batch.substep() * (batch.substeps - self.substeps_begun) as f32;
        for (index, entry) in batch.plan().joints.iter().enumerate() {
            let first = self.rows.len();
            let pair = BodyPair::new(entry.slot_indices(), &self.inverse_masses);
            let constraint = batch.joint(index, pair.slots.map(|slot| displacements[slot]));
            // A joint that is out of place closes a little in each substep, not all in the first.
            let times = [warm_time, if batch.is_closing(index) { time_left } else { 0.0 }];
            add_joint_rows(batch, (batch.joints.get(index), &constraint), &pair, times, &mut self.rows);
            self.joints.push(constraint);
            self.constraints.push(first..self.rows.len());
        }
        if self.substeps_begun == 1 {
            self.order.arrange(batch.plan(), &self.constraints);
        }
    }

    fn store_joints(&mut self, batch: &mut Batch) {
        let rate = batch.substep().recip();
        let ranges = &self.constraints[batch.plan().contacts.len()..];
        for (index, (constraint, range)) in self.joints.drain(..).zip(ranges).enumerate() {
            let rows = || self.rows[range.clone()].iter().map(|row| (row.jacobian[1], row.accumulated_impulse * rate));
            let load =
                constraint.at_anchor(rows().fold(Spatial::ZERO, |sum, (jacobian, force)| sum + jacobian * force));
            let joint = batch.joints.get_mut(index);
            joint.store(&constraint, load, rows().map(|(_, force)| force));
            joint.peaks = if self.substeps_begun == 1 { [0.0; 2] } else { joint.peaks };
            joint.note_load(load);
        }
    }

    /// Keeps the rows' impulses, as forces, for the next step.
    pub fn finish(&mut self, batch: &mut Batch) {
        self.store_joints(batch);
        let substep = batch.substep();
        self.transmissions.store(batch, substep);
        for (index, range) in self.constraints[..batch.plan().contacts.len()].iter().enumerate() {
            let forces = self.contact(batch, index).forces(&self.rows[range.clone()], batch.substep());
            let manifold = batch.contacts.get_mut(index);
            (manifold.normal_forces, manifold.friction_force, manifold.friction_torque) = forces;
        }
    }

    pub fn contact<'a>(&self, batch: &'a Batch, index: usize) -> ContactConstraint<'a> {
        batch.contact(index, &self.inverse_masses, 0.0)
    }

    pub fn record(&self, batch: &Batch) {
        let normals = batch.plan().contacts.iter().zip(&self.constraints);
        let normals = normals.map(|(entry, range)| &self.rows[range.start..][..entry.points()]);
        batch.record(normals.map(|rows| rows.iter().map(|row| row.accumulated_impulse).sum()));
    }

    /// One substep of gravity, applied forces, damping and the mouse joint.
    pub fn integrate_velocities(&mut self, motions: &mut Motions) {
        for (velocity, forces) in motions.velocities.iter_mut().zip(&self.forces) {
            *velocity = forces.integrate(*velocity);
        }
        if let Some(mouse) = &mut self.mouse {
            mouse.pull(&mut motions.velocities[mouse.slot], &motions.displacements[mouse.slot]);
        }
    }

    /// Gives each row the rate that it should end the substep with. Call it before the velocities are integrated.
    ///
    /// With `baumgarte`, the rate also removes some of the row's error. With `split`, that leaves out contacts, whose
    /// overlap is for the split impulses.
    pub fn set_biases(&mut self, velocities: &[Spatial], substep: f32, baumgarte: bool, split: bool) {
        for row in &mut self.rows {
            let pushes = baumgarte && !(split && matches!(row.role, Role::Contact { .. }));
            let push = if pushes { baumgarte_bias(row, substep) } else { 0.0 };
            let speculative = row.speculative_bias(substep);
            row.bias = match row.role {
                Role::Contact { .. } => {
                    row.bounce(velocities, -speculative, -0.5 * row.jv(&self.delta_v)).unwrap_or(speculative + push)
                }
                Role::Limit | Role::Lock => speculative + push,
                _ => row.goal_speed(),
            };
        }
    }
}

/// `−β C / h`: the rate that removes Baumgarte's share of a row's error in one substep.
pub(super) fn baumgarte_bias(row: &Row, substep: f32) -> f32 {
    let speed = |error: f32| -error * BAUMGARTE / substep;
    match row.role {
        Role::Contact { slop, .. } => speed(row.error + slop).clamp(0.0, MAX_PUSH_SPEED),
        Role::Limit => speed(row.error).max(0.0),
        Role::Lock => speed(row.error),
        _ => 0.0,
    }
}
