//! A joint as rows: one for each locked axis, and then one for each spring, motor and limit.

use glam::Vec3A;

use super::axis::{Axis, AxisValue, JointFrames};
use super::drive::{Drive, DrivePart};
use super::kinds::JointLayout;
use super::state::Joint;
use crate::physics::body::Bodies;
use crate::physics::constraint::row::{BodyPair, Role, Row, jacobian};
use crate::physics::math::{Scalar, Spatial};

/// A ball joint has the most: three locks, four rows on its twist, two on each tilt, and its cone.
pub(crate) const MAX_JOINT_ROWS: usize = 3 + 4 + 2 * 2 + 1;

/// Which of a joint's rows is meant.
#[derive(Clone, Copy)]
pub(crate) struct JointRow {
    pub axis: Axis,
    /// Unless the axis is locked: its index among the free ones, and the part of its drive.
    pub drive: Option<(usize, DrivePart)>,
}

impl Joint {
    pub fn rows(&self, layout: JointLayout) -> impl Iterator<Item = JointRow> + use<> {
        let axes = layout.axes();
        let active = self.drives.each_ref().map(Drive::active_parts);
        let locks = axes.all[..axes.locked].iter().map(|&axis| JointRow { axis, drive: None });
        locks.chain(axes.free().iter().enumerate().flat_map(move |(free, &axis)| {
            let parts = DrivePart::ALL.into_iter().filter(move |&part| active[free][part as usize]);
            parts.map(move |part| JointRow { axis, drive: Some((free, part)) })
        }))
    }

    /// Keeps the force and torque on the body, and the force of each row, for the next warm start.
    pub fn store(&mut self, constraint: &JointConstraint, load: [Vec3A; 2], row_forces: impl Iterator<Item = f32>) {
        for (row, row_force) in self.rows(constraint.layout).zip(row_forces) {
            if let Some((free, part)) = row.drive {
                self.drive_forces[free][part as usize] = row_force * part.sign();
            }
        }
        self.last.force = load[0].into();
        self.torque = load[1];
        if constraint.layout.axes().winding.is_some() {
            self.last.wound_angle = constraint.frames.evaluate(Axis::Twist).value;
        }
    }

    /// Raises the step's peaks to a force and a torque.
    pub fn note_load(&mut self, load: [Vec3A; 2]) {
        self.peaks = [0, 1].map(|kind| self.peaks[kind].max(load[kind].length()));
    }
}

/// A joint linearised at one pose of its bodies.
#[derive(Clone, Copy)]
pub(crate) struct JointConstraint {
    pub layout: JointLayout,
    pub frames: JointFrames<Scalar>,
    /// The vector from each centre of mass to where the rows act, in world axes.
    pub arms: [Vec3A; 2],
}

impl JointConstraint {
    /// Linearises a joint where its bodies are after these moves.
    pub fn new(joint: &Joint, layout: JointLayout, pair: [u32; 2], bodies: &Bodies, moves: [Spatial; 2]) -> Self {
        let (frames, mut arms) = joint.frames(pair, bodies, moves);
        if layout.axes().slides {
            arms[0] += Vec3A::from(frames.offset);
        }
        Self { layout, frames, arms }
    }

    /// One of the joint's rows. It starts from the last step's force over `warm_time`.
    pub fn row(&self, joint: &Joint, which: JointRow, pair: &BodyPair, substep: f32, warm_time: f32) -> Row {
        let AxisValue { value, direction } = self.frames.evaluate(which.axis);
        let direction = Vec3A::from(direction) * which.drive.map_or(1.0, |(_, part)| part.sign());
        let (coefficients, load) = if which.axis.is_angle() {
            (jacobian(self.arms, Vec3A::ZERO, direction), joint.torque)
        } else {
            (jacobian(self.arms, direction, Vec3A::ZERO), joint.force())
        };
        let Some((free, part)) = which.drive else {
            return pair.row(Role::Lock, coefficients, value, load.dot(direction) * warm_time);
        };
        let impulse = joint.drive_forces[free][part as usize] * part.sign() * warm_time;
        if let DrivePart::LowerLimit | DrivePart::UpperLimit = part {
            return pair.row(Role::Limit, coefficients, joint.drives[free].separation(part, value), impulse);
        }
        let mut row = pair.row(Role::Lock, coefficients, 0.0, impulse);
        self.tune(joint, which, &mut row, substep);
        row
    }

    /// Fits the row of a motor or a spring to its effective mass. Call it again if that changes.
    pub fn tune(&self, joint: &Joint, which: JointRow, row: &mut Row, substep: f32) {
        let Some((free, part @ (DrivePart::Motor | DrivePart::Spring))) = which.drive else { return };
        let drive = &joint.drives[free];
        let value = self.frames.evaluate(which.axis).value;
        row.role = if part == DrivePart::Motor {
            let speed = drive.motor_speed(value, row.inverse_effective_mass, substep);
            Role::Motor { speed, max_impulse: drive.max_force * substep }
        } else {
            let (impulse, damping) = drive.spring_terms(value, row.inverse_effective_mass, substep);
            // The compliance is the damping's reciprocal, and must be finite.
            Role::Spring { impulse, damping: damping.max(1e-15) }
        };
    }

    /// A load on the body through its centre of mass, as a force at its anchor and a torque about that.
    pub fn at_anchor(&self, load: Spatial) -> [Vec3A; 2] {
        [load.linear(), load.angular() - self.arms[1].cross(load.linear())]
    }
}
