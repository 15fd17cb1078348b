//! An island as the global solver sees it, and the rounds that bring its constraints to a tolerance.

use glam::{Mat3A, Vec3A};

use super::cholesky::{Block, Vector};
use super::contact::ContactTerms;
use super::joint::JointTerms;
use super::newton::{Edge, Newton};
use super::term::{halves, vector};
use crate::physics::constraint::BodyPair;
use crate::physics::dynamics::{InverseMass, Trajectory};
use crate::physics::island::AT_REST;
use crate::physics::math::{Aabb, Spatial};
use crate::physics::solver::batch::Batch;

/// A contact is this many times stiffer than the mass that it carries: in motion, and at rest. Stiffer ones
/// take more iterations to find, and softer ones would let a tall tower buckle.
const STIFFNESS: [f64; 2] = [10.0, 100.0];
/// The speed, in m/s, at which an island is halfway between the two.
const CALM_SPEED: f64 = 0.1;
/// A force counts as the weight of a mass under this gravity, in m/s². Only its order of size matters.
const GRAVITY: f64 = 10.0;

/// A joint that a step would leave this many metres or radians out has not been followed.
const MAX_MISS: f32 = 0.01;
/// Substeps can carry an island that weighs up to this many times its lightest pair.
const SUBSTEP_MASS_RATIO: f64 = 500.0;

/// What is kept about each slot.
#[derive(Clone, Copy)]
struct Node {
    node: usize,
    inverse_mass: InverseMass,
    /// Its velocity if no constraint acts.
    free: Spatial,
    joints: u32,
    /// Tension times arm over its joints: now, and the most that it has been steadied for.
    tensions: [f64; 2],
}

#[derive(Default)]
pub(super) struct IslandSystem {
    pub newton: Newton,
    slots: Vec<Node>,
    /// The edges are those of the joints, then those of the contacts.
    joints: Vec<JointTerms>,
    contacts: Vec<ContactTerms>,
    /// For each edge: the least mass that it moves, and the mass that its stiffness is set for.
    edge_masses: Vec<[f64; 2]>,
    total_mass: f64,
    /// How fast its bodies move among themselves, in m/s.
    pub speed: f64,
}

impl IslandSystem {
    /// `initial` and `free` are the velocities at the start of the step and after its forces. Returns
    /// how many block products a factorisation takes, or `None` if that is over `max_products`.
    pub fn load(
        &mut self,
        batch: &Batch,
        inverse_masses: &[InverseMass],
        [initial, free]: [&[Spatial]; 2],
        max_products: usize,
    ) -> Option<usize> {
        // A batch lists slot 0, then its dynamic bodies, then any kinematic ones.
        let unknowns = inverse_masses.iter().filter(|inverse_mass| inverse_mass.linear > 0.0).count();
        let nodes = batch.plan().constraints().map(|entry| entry.slots.map(|slot| slot.wrapping_sub(1)));
        let edges = nodes.filter(|pair| pair[0].max(pair[1]) < unknowns as u32);
        let newton = &mut self.newton;
        let products = newton.matrix.analyse(unknowns, edges, max_products)?;

        newton.masses.resize(unknowns, Block::default());
        newton.free.resize(inverse_masses.len(), Vector::default());
        newton.velocities.resize(inverse_masses.len(), Vector::default());
        self.slots.clear();
        self.total_mass = 0.0;
        for (slot, &inverse_mass) in inverse_masses.iter().enumerate() {
            let node = newton.matrix.ranks.get(slot.wrapping_sub(1)).map_or(slot.max(unknowns), |&rank| rank as usize);
            self.slots.push(Node { node, inverse_mass, free: free[slot], joints: 0, tensions: [0.0; 2] });
            newton.velocities[node] = vector(initial[slot].linear(), initial[slot].angular());
        }
        self.speed = Aabb::of(initial[1..=unknowns].iter().map(Spatial::linear)).half().length().into();
        self.load_constraints(batch, inverse_masses, initial);
        for slot in 1..=unknowns {
            self.total_mass += f64::from(self.slots[slot].inverse_mass.linear.recip());
            self.set_mass(batch, slot);
        }
        self.newton.update_rates();
        self.adapt(batch, true);
        Some(products)
    }

    fn load_constraints(&mut self, batch: &Batch, inverse_masses: &[InverseMass], initial: &[Spatial]) {
        let Newton { terms, edges, .. } = &mut self.newton;
        let warm_time = if batch.problem.settings.warm_start { batch.substep() } else { 0.0 };
        terms.clear();
        edges.clear();
        self.joints.clear();
        self.contacts.clear();
        self.edge_masses.clear();
        for (index, entry) in batch.plan().constraints().enumerate() {
            let first = terms.len();
            let pair = BodyPair::new(entry.slot_indices(), inverse_masses);
            if let Some(index) = index.checked_sub(batch.plan().joints.len()) {
                let contact = batch.contact(index, inverse_masses, warm_time);
                self.contacts.push(ContactTerms::new(&contact, initial, batch.substep(), terms));
            } else {
                self.joints.push(JointTerms::new(batch, index, &pair, warm_time, terms));
                pair.slots.into_iter().for_each(|slot| self.slots[slot].joints += 1);
            }
            edges.push(Edge { nodes: pair.slots.map(|slot| self.slots[slot].node), terms: first..terms.len() });
            self.edge_masses
                .push([f64::from(pair.inverse_masses[0].linear + pair.inverse_masses[1].linear).recip(), 0.0]);
        }
    }

    /// A taut link is turned back like a spring, far too fast for a step. Taking that spring implicitly is extra
    /// inertia that brings no momentum: the geometric stiffness of Tournier and others.
    fn set_mass(&mut self, batch: &Batch, slot: usize) {
        let Node { node, free, tensions, .. } = self.slots[slot];
        let (body, frame) = batch.problem.bodies.get(batch.plan().slot_bodies[slot]);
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

    /// Ends a round: sets each multiplier to its impulse, and fits friction, stiffness and bias to the
    /// result. Returns the largest error that the round left, in m/s.
    pub fn end_round(&mut self, batch: &Batch, pushing: bool) -> f64 {
        self.newton.update_impulses();
        let mut error = self.adapt(batch, !pushing);
        for term in self.newton.terms.iter_mut().filter(|term| term.scale > 0.0) {
            term.multiplier = term.impulse;
        }
        for index in 0..self.joints.len() {
            let moves = batch.plan().joints[index].slots.map(|slot| self.true_move(batch, slot as usize));
            let terms = &mut self.newton.terms[self.newton.edges[index].terms.clone()];
            error = error.max(0.3 * self.joints[index].correct(batch, moves, pushing, terms));
        }
        error
    }

    fn adapt(&mut self, batch: &Batch, steady: bool) -> f64 {
        let stiffness = STIFFNESS[0] + (STIFFNESS[1] - STIFFNESS[0]) / (1.0 + self.speed / CALM_SPEED);
        let step = f64::from(batch.substep());
        let mut error = 0.0_f64;
        for (index, (edge, [least, set_for])) in self.newton.edges.iter().zip(&mut self.edge_masses).enumerate() {
            let terms = &mut self.newton.terms[edge.terms.clone()];
            for term in terms.iter().filter(|term| term.scale * term.stiffness > 0.0) {
                error = error.max((term.impulse - term.multiplier).abs() / term.stiffness);
            }
            let load = match self.joints.get(index) {
                Some(joint) => {
                    let load = f64::from(joint.impulse(terms)[0].length());
                    for (slot, arm) in batch.plan().joints[index].slots.into_iter().zip(joint.start.arms) {
                        self.slots[slot as usize].tensions[0] += load * step * f64::from(arm.length());
                    }
                    if let Some((length, sideways)) = joint.length().zip(terms.last_chunk_mut::<2>()).filter(|_| steady)
                    {
                        let excess = load * step / f64::from(length.value.max(1e-3)) - 0.25 * *least;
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
                for term in terms.iter_mut().filter(|term| term.scale > 0.0) {
                    term.stiffness = stiffness * carried * term.scale;
                }
            }
        }
        for slot in 1..=self.newton.masses.len() {
            let Node { joints, tensions: [now, steadied], .. } = &mut self.slots[slot];
            let body = batch.problem.bodies.get(batch.plan().slot_bodies[slot]).0;
            let now = std::mem::take(now);
            if steady && *joints > 1 && now > steadied.max(body.moments.min_element().into()) * 1.5 {
                (*steadied, error) = (now, f64::MAX);
                self.set_mass(batch, slot);
            }
        }
        error
    }

    /// Adds the pushes to the biases. Returns whether there are any.
    pub fn begin_pushing(&mut self) -> bool {
        self.newton.terms.iter_mut().for_each(|term| term.bias += term.push);
        self.joints.iter_mut().for_each(|joint| joint.miss = f32::MAX);
        self.newton.terms.iter().any(|term| term.push != 0.0)
    }

    /// Returns whether any point was to bounce.
    pub fn cancel_bounces(&mut self) -> bool {
        let first = self.newton.edges.get(self.joints.len()).map_or(self.newton.terms.len(), |edge| edge.terms.start);
        let bouncing = self.newton.terms[first..].iter_mut().filter(|term| term.bias > 0.0);
        bouncing.map(|term| (term.bias, term.multiplier) = (0.0, 0.0)).count() > 0
    }

    /// Whether it has nothing that can give it energy: no motor, spring or kinematic body.
    pub fn is_passive(&self, batch: &Batch) -> bool {
        let drives = |joint| batch.joints.get(joint).drives.iter().any(|drive| drive.max_speed + drive.stiffness > 0.0);
        self.slots.len() == self.newton.masses.len() + 1 && !(0..self.joints.len()).any(drives)
    }

    /// Whether its joints turn too fast for a whole step to follow, while short substeps could carry its loads.
    pub fn needs_substeps(&self, batch: &Batch) -> bool {
        let lightest = self.edge_masses.iter().map(|masses| masses[0]).fold(f64::MAX, f64::min);
        // Joints that may never close have forces that no substep could start from.
        let closing = (0..self.joints.len()).any(|joint| batch.is_closing(joint));
        !closing
            && self.total_mass < SUBSTEP_MASS_RATIO * lightest
            && self.joints.iter().any(|joint| joint.last_miss * batch.substep() > MAX_MISS)
    }

    pub fn velocity(&self, slot: usize) -> Spatial {
        let [linear, angular] = halves(&self.newton.velocities[self.slots[slot].node]);
        Spatial::new(linear, angular)
    }

    /// The move that the present velocity gives a body, its gyroscopic turn included.
    fn true_move(&self, batch: &Batch, slot: usize) -> Spatial {
        let index = batch.plan().slot_bodies[slot];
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

    pub fn store(&self, batch: &mut Batch) {
        let step = batch.substep();
        let mut terms = self.newton.edges.iter().map(|edge| &self.newton.terms[edge.terms.clone()]);
        for (index, (joint, terms)) in self.joints.iter().zip(&mut terms).enumerate() {
            joint.store(batch.joints.get_mut(index), terms, step);
        }
        for (index, (contact, terms)) in self.contacts.iter().zip(terms).enumerate() {
            contact.store(batch.contacts.get_mut(index), terms, step);
        }
    }

    pub fn record(&self, batch: &Batch) {
        let contacts = batch.plan().contacts.iter().zip(&self.newton.edges[self.joints.len()..]);
        let normals = contacts.map(|(entry, edge)| &self.newton.terms[edge.terms.start..][..entry.points()]);
        batch.record(normals.map(|terms| terms.iter().map(|term| term.impulse as f32).sum()));
    }
}
