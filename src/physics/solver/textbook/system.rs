//! A batch as the textbook solvers see it: bodies, and the rows between them.

use std::ops::Range;

use glam::Vec3A;

use super::contact_rows::MAX_CONTACT_ROWS;
use super::joint_rows::MAX_JOINT_ROWS;
use super::{contact_rows, joint_rows};
use crate::physics::constraint::{BAUMGARTE, JointLayout, MAX_PUSH_SPEED, MIN_BOUNCE_SPEED, MouseSpring, Role, Row};
use crate::physics::dynamics::{ExternalForces, InverseMass};
use crate::physics::island::ConstraintRef;
use crate::physics::math::Spatial;
use crate::physics::solver::{Batch, Motions, make_room};

#[derive(Default)]
pub(super) struct System {
    /// Those of contacts, then those of joints.
    pub rows: Vec<Row>,
    /// Each contact's rows, then each joint's.
    pub constraints: Vec<Range<usize>>,
    inertias: Vec<InverseMass>,
    drives: Vec<ExternalForces>,
    kicks: Vec<Spatial>,
    hand: Option<MouseSpring>,
    contacts: usize,
    /// The errors of the contacts' rows at the start of the step.
    first_errors: Vec<f32>,
    joint_arms: Vec<Vec3A>,
    joints_stored: bool,
    substeps_begun: u32,
}

fn contacts<'a>(batch: &'a Batch) -> impl Iterator<Item = &'a ConstraintRef> {
    batch.groups.iter().filter(|group| group.layout.is_none()).flat_map(|group| batch.entries(group))
}

fn joints<'a>(batch: &'a Batch) -> impl Iterator<Item = (&'a ConstraintRef, JointLayout)> {
    let groups = batch.groups.iter().filter_map(|group| Some((batch.entries(group), group.layout?)));
    groups.flat_map(|(entries, layout)| entries.iter().map(move |entry| (entry, layout)))
}

impl System {
    /// Returns the most rows that the batch can have.
    pub fn reserve(&mut self, batch: &Batch) -> usize {
        let bodies = batch.slot_bodies.len();
        let contacts = contacts(batch).count();
        let joints = joints(batch).count();
        let rows = MAX_CONTACT_ROWS * contacts + MAX_JOINT_ROWS * joints;
        make_room(&mut self.inertias, bodies);
        make_room(&mut self.drives, bodies);
        make_room(&mut self.kicks, bodies);
        make_room(&mut self.rows, rows);
        make_room(&mut self.first_errors, rows);
        make_room(&mut self.constraints, contacts + joints);
        make_room(&mut self.joint_arms, joints);
        rows
    }

    /// Loads the bodies and the contacts. With `warm`, rows start from the last step's forces.
    pub fn begin(&mut self, batch: &Batch, motions: &mut Motions, warm: bool) {
        let substep = batch.substep();
        self.inertias.clear();
        self.drives.clear();
        self.kicks.clear();
        for (slot, velocity) in motions.velocities.iter_mut().enumerate() {
            let (initial, inertia, drive) = batch.load_body(slot, substep);
            *velocity = initial;
            self.inertias.push(inertia);
            self.drives.push(drive);
            self.kicks.push(drive.kick);
        }
        motions.displacements.fill(Spatial::ZERO);
        self.hand = MouseSpring::new(batch, substep);
        self.rows.clear();
        self.constraints.clear();
        self.joint_arms.clear();
        for entry in contacts(batch) {
            let first = self.rows.len();
            contact_rows::add(
                batch,
                entry,
                &self.inertias,
                motions.velocities,
                if warm { substep } else { 0.0 },
                &mut self.rows,
            );
            self.constraints.push(first..self.rows.len());
        }
        (self.contacts, self.joints_stored, self.substeps_begun) = (self.constraints.len(), false, 0);
        self.first_errors.clear();
        self.first_errors.extend(self.rows.iter().map(|row| row.error));
    }

    /// Brings the errors up to date with the bodies' moves. Contacts keep their Jacobians for the whole
    /// step, and joints get new ones. With `warm`, rows keep their impulses.
    pub fn refresh(&mut self, batch: &Batch, displacements: &[Spatial], warm: bool) {
        self.store_joints(batch);
        self.substeps_begun += 1;
        let time_left = batch.substep() * (batch.substeps - self.substeps_begun) as f32;
        self.rows.truncate(self.first_errors.len());
        self.constraints.truncate(self.contacts);
        for (row, first_error) in self.rows.iter_mut().zip(&self.first_errors) {
            row.error = first_error + row.measure(displacements);
            row.impulse = if warm { row.impulse } else { 0.0 };
        }
        for joint in joints(batch) {
            let first = self.rows.len();
            let warm_time = if warm { batch.substep() } else { 0.0 };
            self.joint_arms.push(joint_rows::add(
                batch,
                joint,
                &self.inertias,
                displacements,
                [warm_time, time_left],
                &mut self.rows,
            ));
            self.constraints.push(first..self.rows.len());
        }
    }

    fn store_joints(&mut self, batch: &Batch) {
        let first_substep = !self.joints_stored;
        for ((joint, arm), rows) in joints(batch).zip(self.joint_arms.drain(..)).zip(&self.constraints[self.contacts..])
        {
            joint_rows::store(batch, joint, arm, &self.rows[rows.clone()], first_substep);
            self.joints_stored = true;
        }
    }

    /// Keeps the rows' impulses, as forces, for the next step.
    pub fn finish(&mut self, batch: &Batch) {
        self.store_joints(batch);
        for (entry, rows) in contacts(batch).zip(&self.constraints) {
            contact_rows::store(batch, entry, &self.rows[rows.clone()]);
        }
    }

    /// For each friction row, how far the last step left its point from where it stuck.
    pub fn load_slips(&self, batch: &Batch, slips: &mut [f32]) {
        for (entry, rows) in contacts(batch).zip(&self.constraints) {
            contact_rows::load_slips(batch, entry, &self.rows[rows.clone()], &mut slips[rows.clone()]);
        }
    }

    pub fn store_slips(&self, batch: &Batch, slips: &[f32]) {
        for (entry, rows) in contacts(batch).zip(&self.constraints) {
            contact_rows::store_slips(batch, entry, &self.rows[rows.clone()], &slips[rows.clone()]);
        }
    }

    pub fn record(&self, batch: &Batch) {
        batch.record(contacts(batch).zip(&self.constraints), |rows| {
            self.rows[rows.clone()]
                .iter()
                .filter(|row| matches!(row.role, Role::Contact { .. }))
                .map(|row| row.impulse)
                .sum()
        });
    }

    /// One substep of gravity, loads, damping and the hand.
    pub fn apply_forces(&mut self, motions: &mut Motions) {
        for (velocity, drive) in motions.velocities.iter_mut().zip(&self.drives) {
            *velocity = drive.apply(*velocity);
        }
        if let Some(hand) = &mut self.hand {
            hand.pull(&mut motions.velocities[hand.slot], &motions.displacements[hand.slot]);
        }
    }

    /// Gives each row the rate that it should end the substep with. Call before forces are applied.
    /// With `push`, the rate also removes some of the row's error. With `apart`, that leaves out contacts,
    /// which are for [`Pushes::add_contact_bias`](super::pushes::Pushes::add_contact_bias).
    pub fn set_targets(&mut self, velocities: &[Spatial], substep: f32, push: bool, apart: bool) {
        for row in &mut self.rows {
            let push = push && !(apart && matches!(row.role, Role::Contact { .. }));
            let push = if push { push_speed(row, substep) } else { 0.0 };
            let closing = row.closing_speed(substep);
            row.target = match row.role {
                Role::Contact { restitution, .. } => {
                    let approach = -row.measure(velocities);
                    if restitution > 0.0 && approach > MIN_BOUNCE_SPEED.max(-closing) {
                        // The integrator's velocity lags its position by half a step, on the way in and out.
                        let lag = -0.5 * row.measure(&self.kicks);
                        (restitution * (approach + lag) - lag).max(0.0)
                    } else {
                        closing + push
                    }
                }
                Role::Limit | Role::Lock => closing + push,
                Role::Friction { .. } => 0.0,
                Role::Motor { speed, .. } => speed,
                Role::Spring { pull, drag } => pull / drag,
            };
        }
    }
}

/// The rate that removes Baumgarte's share of a row's error in one substep.
pub(super) fn push_speed(row: &Row, substep: f32) -> f32 {
    let speed = |error: f32| -error * BAUMGARTE / substep;
    match row.role {
        Role::Contact { slop, .. } => speed(row.error + slop).clamp(0.0, MAX_PUSH_SPEED),
        Role::Limit => speed(row.error).max(0.0),
        Role::Lock => speed(row.error),
        _ => 0.0,
    }
}

/// The rows in the order of one sweep. Each constraint's own go forwards and backwards in turn, since
/// always favouring the same corner of a box sets a stack swaying.
pub(super) fn sweep_order(constraints: &[Range<usize>], iteration: u32) -> impl Iterator<Item = usize> {
    let forwards = iteration.is_multiple_of(2);
    constraints
        .iter()
        .flat_map(move |rows| rows.clone().map(move |row| if forwards { row } else { rows.start + rows.end - 1 - row }))
}

pub(super) fn move_bodies(motions: &mut Motions, substep: f32) {
    for (displacement, &velocity) in motions.displacements.iter_mut().zip(&*motions.velocities) {
        *displacement = *displacement + velocity * substep;
    }
}
