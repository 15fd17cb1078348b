//! The proxies' own contacts and joints, as rows that act on what matter adds to their motion.
//!
//! A row starts from the force that the rigid solver found. So lifting a body first unloads its
//! contacts, and pressing it down adds to its friction.

use std::ops::Range;

use glam::Vec3A;

use super::Rigid;
use crate::physics::contacts::xyz;
use crate::physics::joints::{Gauge, Joint, Layout, MOTOR, SPRING, sign_of};
use crate::physics::math::Twist;
use crate::physics::plan::Entry;
use crate::physics::solver::{Inertia, Role, Row, Site};
use crate::physics::tuning::BAUMGARTE;

/// Passes over the rows in a substep: at least this many, and more while there are few rows to solve.
const LEAST_ITERATIONS: usize = 2;
const MOST_ITERATIONS: usize = 6;
const ROW_BUDGET: usize = 200;
/// A contact that slips faster than this, in m/s, has no friction to spare.
const SLIDING: f32 = 0.02;

#[derive(Default)]
pub(crate) struct Supports {
    /// Their slots are proxies. A row's error is the gap that it may close, and its impulse includes its base.
    pub rows: Vec<Row>,
    /// The force that the rigid solver left in each row.
    pub bases: Vec<f32>,
    /// The substep that the motors' limits are impulses over.
    substep: f32,
    strains: Vec<Strain>,
}

/// What matter adds to the load on a joint that can break.
struct Strain {
    joint: u32,
    rows: Range<usize>,
    /// From the second body's centre of mass to the anchor.
    arm: Vec3A,
    /// On that body, about its centre of mass, in the step so far.
    impulse: Twist,
}

impl Supports {
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.bases.clear();
        self.strains.clear();
        self.substep = 1.0;
    }

    fn push(&mut self, row: Row, base: f32) {
        self.bases.push(row.bounded(base, |contact| self.bases[contact]));
        self.rows.push(row);
    }

    /// `slots` are the places of the constraint's bodies in the rigid solver's results.
    pub(super) fn add(
        &mut self,
        rigid: &Rigid,
        (layout, entry): (Option<Layout>, &Entry),
        slots: [usize; 2],
        ends: [(usize, Inertia); 2],
    ) {
        let site = |arms| Site { slots: ends.map(|end| end.0), inertias: ends.map(|end| end.1), arms };
        let moves = slots.map(|slot| rigid.solvers.displacements[slot]);
        match layout {
            Some(layout) => self.add_joint(rigid, entry, layout, moves, site),
            None => self.add_contact(rigid, entry, moves, slots.map(|slot| rigid.solvers.velocities[slot]), site),
        }
    }

    fn add_contact(
        &mut self,
        rigid: &Rigid,
        entry: &Entry,
        moves: [Twist; 2],
        velocities: [Twist; 2],
        site: impl Fn([Vec3A; 2]) -> Site,
    ) {
        let (manifold, [reference, incident]) =
            (&rigid.manifolds[entry.id as usize], entry.bodies.map(|body| rigid.bodies.get(body).1));
        let load = manifold.normal_forces.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        for (point, force) in manifold.placed(reference, incident).zip(manifold.normal_forces) {
            let (site, first) = (site(point.arms), self.rows.len());
            let relative = |[a, b]: [Twist; 2]| b.at(point.arms[1]) - a.at(point.arms[0]);
            let error = if force > 0.0 { 0.0 } else { (point.gap + relative(moves).dot(point.normal)).max(0.0) };
            self.push(
                Row { error, ..site.row(Role::Contact { restitution: 0.0, slop: 0.0 }, point.normal, Vec3A::ZERO) },
                force,
            );
            if relative(velocities).length() < SLIDING {
                for tangent in <[Vec3A; 2]>::from(point.normal.any_orthonormal_pair()) {
                    let role = Role::Friction { first, count: 1, factor: manifold.material[0] };
                    self.push(
                        site.row(role, tangent, Vec3A::ZERO),
                        xyz(manifold.friction_force).dot(tangent) * (force / load),
                    );
                }
            }
        }
    }

    fn add_joint(
        &mut self,
        rigid: &Rigid,
        entry: &Entry,
        layout: Layout,
        moves: [Twist; 2],
        site: impl Fn([Vec3A; 2]) -> Site,
    ) {
        let joint = &rigid.joints.states[entry.id as usize];
        let (stance, arms) = joint.stance_for_rows(layout, entry.bodies, rigid.bodies, moves);

        let row = |role, gauge: Gauge, sign: f32| {
            let [linear, angular] = gauge.split(Vec3A::from(stance.read(gauge).direction) * sign);
            site(arms).row(role, linear, angular)
        };
        let ((gauges, locked), first) = (layout.gauges(), self.rows.len());
        gauges[..locked].iter().for_each(|&gauge| self.push(row(Role::Lock, gauge, 1.0), 0.0));
        for (free, place) in joint.acting(layout) {
            let (gauge, law, sign) = (gauges[locked + free], &joint.laws[free], sign_of(place));
            let force = joint.law_forces[free][place] * sign;
            match place {
                MOTOR if force.abs() < 0.99 * law.max_force => {
                    self.push(row(Role::Motor { speed: 0.0, max_impulse: law.max_force }, gauge, sign), force);
                }
                MOTOR | SPRING => {}
                _ => {
                    let error = ((stance.read(gauge).value - law.limits[usize::from(sign < 0.0)]) * sign).max(0.0);
                    self.push(Row { error, ..row(Role::Limit, gauge, sign) }, force);
                }
            }
        }
        if entry.is_breakable() {
            self.strains.push(Strain {
                joint: entry.id,
                rows: first..self.rows.len(),
                arm: arms[1],
                impulse: Twist::ZERO,
            });
        }
    }

    /// Call at the end of each substep.
    pub(super) fn tally(&mut self) {
        for strain in &mut self.strains {
            let added =
                |row: usize| self.rows[row].jacobian[1] * (self.rows[row].impulse - self.bases[row] * self.substep);
            strain.impulse = strain.rows.clone().map(added).fold(strain.impulse, |sum, impulse| sum + impulse);
        }
    }

    pub(super) fn load_joints(&self, joints: &mut [Joint], time_step: f32) {
        for strain in &self.strains {
            let (joint, load) = (&mut joints[strain.joint as usize], strain.impulse * time_step.recip());
            let totals = [
                xyz(joint.force) + load.linear(),
                xyz(joint.torque) + load.angular() - strain.arm.cross(load.linear()),
            ];
            joint.peaks = [0, 1].map(|kind| joint.peaks[kind].max(totals[kind].length()));
        }
    }

    /// For each proxy, the mean direction in which things that cannot move are pushing it; zero if none is.
    pub fn find_footings(&self, count: usize, footings: &mut Vec<Vec3A>) {
        footings.clear();
        footings.resize(count, Vec3A::ZERO);
        for row in self.rows.iter().filter(|row| matches!(row.role, Role::Contact { .. }) && row.slots.contains(&0)) {
            let side = usize::from(row.slots[0] == 0);
            footings[row.slots[side]] += row.jacobian[side].linear() * row.impulse;
        }
        footings.iter_mut().for_each(|footing| *footing = footing.normalize_or_zero());
    }

    pub(super) fn begin(&mut self, substep: f32) {
        let scale = substep / std::mem::replace(&mut self.substep, substep);
        for (row, base) in self.rows.iter_mut().zip(&self.bases) {
            row.impulse = base * substep;
            if let Role::Motor { max_impulse, .. } = &mut row.role {
                *max_impulse *= scale;
            }
        }
    }

    pub(super) fn warm_start(&mut self, kicks: &mut [Twist], shifts: &[Twist], substep: f32) {
        for (row, base) in self.rows.iter_mut().zip(&self.bases) {
            let gap = row.error + row.measure(shifts);
            row.target = match row.role {
                Role::Contact { .. } | Role::Limit if gap > 0.0 => -gap / substep,
                _ => -BAUMGARTE * gap / substep,
            };
            if row.impulse != base * substep {
                row.apply(row.impulse - base * substep, kicks);
            }
        }
    }

    pub fn iterations(&self) -> usize {
        (ROW_BUDGET / self.rows.len().max(1)).clamp(LEAST_ITERATIONS, MOST_ITERATIONS)
    }

    pub(super) fn solve(&mut self, kicks: &mut [Twist]) {
        for index in (0..self.iterations()).flat_map(|_| 0..self.bases.len()) {
            let row = &self.rows[index];
            let miss = row.target - row.measure(kicks);
            if miss != 0.0 {
                let impulse = row.bounded(row.impulse + miss * row.mass(), |contact| self.rows[contact].impulse);
                row.apply(impulse - row.impulse, kicks);
                self.rows[index].impulse = impulse;
            }
        }
    }
}
