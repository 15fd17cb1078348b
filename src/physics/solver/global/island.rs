//! An island as the global solver sees it, and the rounds that bring its constraints to a tolerance.

use glam::{Mat3A, Vec3A};

use super::cholesky::{Block, Vector};
use super::contact::Contact;
use super::joint::Joint;
use super::newton::{Link, Newton};
use super::row::{halves, vector};
use crate::physics::dynamics::{InverseMass, Trajectory};
use crate::physics::island::{AT_REST, ConstraintRef};
use crate::physics::math::{Aabb, Spatial};
use crate::physics::solver::Batch;

/// A contact is this many times stiffer than the mass that it carries: in motion, and at rest. Stiffer ones
/// take more iterations to find, and softer ones would let a tall tower buckle.
const STIFFNESS: [f64; 2] = [10.0, 100.0];
/// The speed, in m/s, at which an island is halfway between the two.
const CALM_SPEED: f64 = 0.1;
/// A force counts as the weight of a mass under this gravity.
const GRAVITY: f64 = 10.0;

/// A joint that a step would leave this many metres or radians out has not been followed.
const MAX_MISS: f32 = 0.01;
/// Substeps can carry an island that weighs up to this many times its lightest pair.
const SUBSTEP_MASS_RATIO: f64 = 500.0;

/// What is kept about each slot.
#[derive(Clone, Copy)]
struct Member {
    node: usize,
    inertia: InverseMass,
    /// Its velocity if no constraint acts.
    free: Spatial,
    joints: u32,
    /// Tension times arm over its joints: now, and the most that it has been steadied for.
    tensions: [f64; 2],
}

#[derive(Default)]
pub(super) struct Island {
    pub newton: Newton,
    members: Vec<Member>,
    /// The links are those of the joints, then those of the contacts.
    joints: Vec<Joint>,
    contacts: Vec<Contact>,
    /// For each link: the least mass that it moves, and the mass that its stiffness is set for.
    link_masses: Vec<[f64; 2]>,
    total_mass: f64,
    /// How fast its bodies move among themselves, in m/s.
    pub speed: f64,
}

fn as_vector(twist: Spatial) -> Vector {
    vector(twist.linear(), twist.angular())
}

impl Island {
    /// `initial` and `free` are the velocities at the start of the step and after its forces. Returns
    /// how many block products a factorisation takes, or `None` if that is over `max_products`.
    pub fn load(
        &mut self,
        batch: &Batch,
        inertias: &[InverseMass],
        [initial, free]: [&[Spatial]; 2],
        max_products: usize,
    ) -> Option<usize> {
        // A batch lists slot 0, then its dynamic bodies, then any kinematic ones.
        let unknowns = inertias.iter().filter(|inertia| inertia.inverse_mass > 0.0).count();
        let entries = batch.groups.iter().flat_map(|group| batch.entries(group));
        let edges = entries
            .map(|entry| entry.slots.map(|slot| slot.wrapping_sub(1)))
            .filter(|pair| pair[0].max(pair[1]) < unknowns as u32);
        let newton = &mut self.newton;
        let products = newton.matrix.analyse(unknowns, edges, max_products)?;

        newton.masses.resize(unknowns, Block::default());
        newton.free.resize(inertias.len(), Vector::default());
        newton.velocities.resize(inertias.len(), Vector::default());
        self.members.clear();
        self.total_mass = 0.0;
        for (slot, &inertia) in inertias.iter().enumerate() {
            let node = newton.matrix.ranks.get(slot.wrapping_sub(1)).map_or(slot.max(unknowns), |&rank| rank as usize);
            self.members.push(Member { node, inertia, free: free[slot], joints: 0, tensions: [0.0; 2] });
            newton.velocities[node] = as_vector(initial[slot]);
        }
        self.speed = Aabb::of(initial[1..=unknowns].iter().map(Spatial::linear)).half().length().into();
        self.load_constraints(batch, initial);
        for slot in 1..=unknowns {
            self.total_mass += f64::from(self.members[slot].inertia.inverse_mass.recip());
            self.set_mass(batch, slot);
        }
        self.newton.measure_rates();
        self.adapt(batch, true);
        Some(products)
    }

    fn load_constraints(&mut self, batch: &Batch, initial: &[Spatial]) {
        let Newton { terms, links, .. } = &mut self.newton;
        let warm_time = if batch.problem.settings.warm_start { batch.substep() } else { 0.0 };
        terms.clear();
        links.clear();
        self.joints.clear();
        self.contacts.clear();
        self.link_masses.clear();
        for (group, entry) in
            batch.groups.iter().flat_map(|group| batch.entries(group).iter().map(move |entry| (group, entry)))
        {
            let first = terms.len();
            let members = entry.slots.map(|slot| self.members[slot as usize]);
            if let Some(layout) = group.layout {
                self.joints.push(Joint::new(
                    batch,
                    (entry, layout),
                    members.map(|member| member.inertia),
                    warm_time,
                    terms,
                ));
                entry.slots.into_iter().for_each(|slot| self.members[slot as usize].joints += 1);
            } else {
                self.contacts.push(Contact::new(batch, entry, initial, warm_time, terms));
            }
            links.push(Link { nodes: members.map(|member| member.node), terms: first..terms.len() });
            self.link_masses
                .push([f64::from(members[0].inertia.inverse_mass + members[1].inertia.inverse_mass).recip(), 0.0]);
        }
    }

    /// A taut link is turned back like a spring, far too fast for a step. Taking that spring implicitly is extra
    /// inertia that brings no momentum: the geometric stiffness of Tournier and others.
    fn set_mass(&mut self, batch: &Batch, slot: usize) {
        let Member { node, free, tensions, .. } = self.members[slot];
        let (body, frame) = batch.problem.bodies.get(batch.slot_bodies[slot]);
        let least = if batch.problem.settings.rotation { tensions[1] as f32 } else { 1e8 * body.moments.max_element() };
        let axes = Mat3A::from_quat(frame.rotation * body.axes);
        let moments = body.moments.max(Vec3A::splat(least));
        let kept = body.moments / moments;
        self.newton.free[node] = vector(free.linear(), axes * (kept * (axes.transpose() * free.angular())));
        let mass = &mut self.newton.masses[node];
        *mass = Block::default();
        for (row, column) in (0..3).flat_map(|row| (0..3).map(move |column| (row, column))) {
            let product = |axis: usize| {
                f64::from(moments[axis]) * f64::from(axes.col(axis)[row]) * f64::from(axes.col(axis)[column])
            };
            (mass[row][row], mass[3 + row][3 + column]) = (body.mass.into(), (0..3).map(product).sum());
        }
        self.newton.stale = true;
    }

    /// Ends a round: anchors each term at its impulse, and fits friction, stiffness and aim to the
    /// result. Returns the largest error that the round left, in m/s.
    pub fn end_round(&mut self, batch: &Batch, pushing: bool) -> f64 {
        self.newton.update_impulses();
        let mut error = self.adapt(batch, !pushing);
        for term in self.newton.terms.iter_mut().filter(|term| term.scale > 0.0) {
            term.anchor = term.impulse;
        }
        for index in 0..self.joints.len() {
            let moves = self.joints[index].entry.slots.map(|slot| self.true_move(batch, slot as usize));
            let terms = &mut self.newton.terms[self.newton.links[index].terms.clone()];
            error = error.max(0.3 * self.joints[index].aim(batch, moves, pushing, terms));
        }
        error
    }

    fn adapt(&mut self, batch: &Batch, steady: bool) -> f64 {
        let stiffness = STIFFNESS[0] + (STIFFNESS[1] - STIFFNESS[0]) / (1.0 + self.speed / CALM_SPEED);
        let step = f64::from(batch.substep());
        let mut error = 0.0_f64;
        for (index, (link, [least, set_for])) in self.newton.links.iter().zip(&mut self.link_masses).enumerate() {
            let terms = &mut self.newton.terms[link.terms.clone()];
            for term in terms.iter().filter(|term| term.scale * term.stiffness > 0.0) {
                error = error.max((term.impulse - term.anchor).abs() / term.stiffness);
            }
            let load = match self.joints.get(index) {
                Some(joint) => {
                    let load = f64::from(joint.impulse(terms)[0].length());
                    for (slot, arm) in joint.entry.slots.into_iter().zip(joint.arms) {
                        self.members[slot as usize].tensions[0] += load * step * f64::from(arm.length());
                    }
                    if let Some((length, sideways)) = joint.sideways(terms).filter(|_| steady) {
                        let excess = load * step / f64::from(length.max(1e-3)) - 0.25 * *least;
                        if excess > 2.0 * sideways[0].stiffness {
                            sideways.iter_mut().for_each(|term| term.stiffness = 2.0 * excess);
                            (self.newton.stale, error) = (true, f64::MAX);
                        }
                    }
                    self.total_mass * GRAVITY * step
                }
                None => {
                    let (load, change) = self.contacts[index - self.joints.len()].bound_friction(terms);
                    error = error.max(0.1 * change / set_for.max(*least));
                    load
                }
            };
            let carried = (load / (GRAVITY * step)).min(self.total_mass).max(*least);
            if carried > 3.0 * *set_for {
                (*set_for, self.newton.stale) = (carried, true);
                terms
                    .iter_mut()
                    .filter(|term| term.scale > 0.0)
                    .for_each(|term| term.stiffness = stiffness * carried * term.scale);
            }
        }
        for slot in 1..=self.newton.masses.len() {
            let Member { joints, tensions: [now, steadied], .. } = &mut self.members[slot];
            let body = batch.problem.bodies.get(batch.slot_bodies[slot]).0;
            let now = std::mem::take(now);
            if steady && *joints > 1 && now > steadied.max(body.moments.min_element().into()) * 1.5 {
                (*steadied, error) = (now, f64::MAX);
                self.set_mass(batch, slot);
            }
        }
        error
    }

    /// Adds the pushes to the targets. Returns whether there are any.
    pub fn begin_pushing(&mut self) -> bool {
        self.newton.terms.iter_mut().for_each(|term| term.target += term.push);
        self.joints.iter_mut().for_each(|joint| joint.miss = f32::MAX);
        self.newton.terms.iter().any(|term| term.push != 0.0)
    }

    /// Returns whether any point was to bounce.
    pub fn cancel_bounces(&mut self) -> bool {
        let first = self.newton.links.get(self.joints.len()).map_or(self.newton.terms.len(), |link| link.terms.start);
        let bouncing = self.newton.terms[first..].iter_mut().filter(|term| term.target > 0.0);
        bouncing.map(|term| (term.target, term.anchor) = (0.0, 0.0)).count() > 0
    }

    /// Whether it has nothing that can give it energy: no motor, spring or kinematic body.
    pub fn is_passive(&self, batch: &Batch) -> bool {
        let drives =
            |joint: &Joint| batch.joints.get(&joint.entry).laws.iter().any(|law| law.max_speed + law.stiffness > 0.0);
        self.members.len() == self.newton.masses.len() + 1 && !self.joints.iter().any(drives)
    }

    /// Whether its joints turn too fast for a whole step to follow, while short substeps could carry its loads.
    pub fn needs_substeps(&self, batch: &Batch) -> bool {
        let lightest = self.link_masses.iter().map(|masses| masses[0]).fold(f64::MAX, f64::min);
        // Joints that may never close have forces that no substep could start from.
        let closing = self.joints.iter().any(|joint| batch.problem.ties[joint.entry.id as usize].loose > 0);
        !closing
            && self.total_mass < SUBSTEP_MASS_RATIO * lightest
            && self.joints.iter().any(|joint| joint.last_miss * batch.substep() > MAX_MISS)
    }

    pub fn velocity(&self, slot: usize) -> Spatial {
        let [linear, angular] = halves(&self.newton.velocities[self.members[slot].node]);
        Spatial::new(linear, angular)
    }

    /// The move that the present velocity gives a body, its gyroscopic turn included.
    fn true_move(&self, batch: &Batch, slot: usize) -> Spatial {
        let index = batch.slot_bodies[slot];
        let velocity = self.velocity(slot);
        let time_step = batch.substep();
        if index == AT_REST {
            return Spatial::ZERO;
        }
        let (body, frame) = batch.problem.bodies.get(index);
        let path = Trajectory { index, body, frame, velocity, displacement: velocity * time_step, time_step };
        if path.keeps_its_axis() {
            return path.displacement;
        }
        let turn = path.turn(1.0).0 * frame.rotation.conjugate();
        Spatial::new(path.displacement.linear(), turn.to_scaled_axis().into())
    }

    pub fn store(&self, batch: &Batch) {
        let mut terms = self.newton.links.iter().map(|link| &self.newton.terms[link.terms.clone()]);
        self.joints.iter().zip(&mut terms).for_each(|(joint, terms)| joint.store(batch, terms));
        self.contacts.iter().zip(terms).for_each(|(contact, terms)| contact.store(batch, terms));
    }

    pub fn record(&self, batch: &Batch) {
        let contacts = self.contacts.iter().zip(&self.newton.links[self.joints.len()..]);
        let contacts = contacts.map(|(contact, link)| (&contact.entry, (&contact.entry, link.terms.start)));
        batch.record(contacts, |(entry, first): (&ConstraintRef, usize)| {
            self.newton.terms[first..first + entry.points()].iter().map(|term| term.impulse as f32).sum()
        });
    }
}
