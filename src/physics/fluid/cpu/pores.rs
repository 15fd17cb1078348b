//! Liquid among grains, as a mixture of two phases (Anderson and Jackson).
//!
//! ```text
//! ε = 1 − φ,   φ = Σ N φₙ − ∇N · dₙ φₙ      ε  the porosity     d  how far the liquid has moved a node from its path
//! ρᵢ = εᵢ Σⱼ Wᵢⱼ / εⱼ                        a particle stands for the volume V / ε of the mixture
//! F = −Σⱼ (Pᵢ + Pⱼ) ∇Wᵢⱼ / εᵢ εⱼ             the force of pressure on that volume
//! β = φ (μ (18 + 150 φ / ε) / D² + ρ |u| (0.33 + 2.4 φ) / D)      the drag is β u      u  the slip      D  the diameter
//! ```
//!
//! The particle keeps `ε F`, and the nodes get `φ F`, which is the grains' buoyancy. The drag runs from Stokes's and
//! Newton's for a lone ball to Ergun's for a packed bed.

use glam::{Vec3, Vec3A, Vec3Swizzles};

use super::contacts::Contact;
use super::neighbours::Entry;
use super::{Cpu, RUN, own};
use crate::physics::fluid::beds::{Beds, Node, corner, factors};
use crate::physics::fluid::particle::Particle;
use crate::physics::fluid::plan::Plan;
use crate::physics::fluid::tuning::*;
use crate::physics::math::Portable;
use crate::physics::parallel::{Chunks, Pool, Shared};

/// A node in this substep.
#[derive(Clone, Copy, Default)]
pub(super) struct NodeState {
    velocity: Vec3A,
    /// `d`
    shift: Vec3A,
    /// `d` as it soon will be.
    lead: Vec3A,
    fraction: f32,
}

/// What grains make of a particle's surroundings.
#[derive(Clone, Copy)]
pub(super) struct Pore {
    pub porosity: f32,
    /// The share of its stiffness at which the substep is still stable.
    pub stiffness: f32,
    /// `φ` over its mean in the step, by which the nodes share the force.
    excess: f32,
}

/// A particle, and a node that it feels.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The particle's place in its run.
    pub particle: usize,
    bed: usize,
    node: usize,
    /// `N`, and the node's mean fraction.
    weight: f32,
    fraction: f32,
    velocity: Vec3A,
    /// For a solid fraction of 1: the drag's impulse at a slip of 1 m/s, and all that the node is given.
    drag: f32,
    impulse: Vec3A,
}

impl Pore {
    pub const OPEN: Self = Self { porosity: 1.0, stiffness: 1.0, excess: 0.0 };

    /// Shares out the impulse of pressure, and applies the drag, implicitly. Returns the particle's new velocity.
    #[inline(always)]
    pub fn exchange(&self, links: &mut [Link], pressing: Vec3A, velocity: Vec3A, mass: f32) -> Vec3A {
        let (mut momentum, mut inertia) = (velocity * mass, mass);
        for link in &*links {
            momentum += link.velocity * (link.drag * link.fraction);
            inertia += link.drag * link.fraction;
        }
        let velocity = momentum / inertia;
        for link in links {
            link.impulse = pressing * (link.weight * self.excess) + (velocity - link.velocity) * link.drag;
        }
        velocity
    }
}

impl NodeState {
    fn advance(&mut self, node: &Node, time: f32, plan: &Plan) {
        let deviation = node.gain() - node.expected * time;
        self.velocity = node.velocity + node.acceleration * time + deviation;
        self.shift += deviation * plan.params.substep;
        self.lead = self.shift + deviation * (GRAIN_LOOKAHEAD * plan.params.substep);
        self.fraction = node.fractions[0] + (node.fractions[1] - node.fractions[0]) * time / plan.duration();
    }
}

/// Adds the links of the particle at `place` in its run.
fn find_pore(
    (place, particle): (usize, &Particle),
    walls: &[Contact],
    (Beds { beds, nodes, .. }, states): (&Beds, &[NodeState]),
    plan: &Plan,
    links: &mut Vec<Link>,
) -> Pore {
    let phase = &plan.phases[particle.phase as usize];
    let [position, velocity] = [particle.position, particle.velocity].map(Vec3A::from);
    let first = links.len();
    let [mut fraction, mut mean, mut lightness] = [0.0; 3];
    for (index, bed) in beds.iter().enumerate().filter(|(_, bed)| !phase.passes(bed.passing)) {
        let at = position * bed.inverse_cell;
        for (which, &number) in bed.corners(at).into_iter().flatten().enumerate().filter(|(_, node)| **node > 0) {
            let (node, state) = (&nodes[number as usize], &states[number as usize]);
            // A cell may reach through a thin wall.
            if walls.iter().all(|wall| (node.centroid - position).dot(wall.normal) + wall.separation >= 0.0) {
                let factors = factors(at, which);
                let (weight, own) = (factors.element_product(), node.mean_fraction());
                let signs = Vec3::select(corner(which), Vec3::ONE, Vec3::NEG_ONE);
                let gradient = Vec3A::from(signs * factors.yzx() * factors.zxy()) * bed.inverse_cell;
                fraction += weight * state.fraction - gradient.dot(state.lead) * own;
                mean += weight * own;
                lightness += weight * own * bed.inverse_density;
                let (node, velocity, impulse) = (number as usize, state.velocity, Vec3A::ZERO);
                links.push(Link {
                    particle: place,
                    bed: index,
                    node,
                    weight,
                    fraction: own,
                    velocity,
                    drag: 0.0,
                    impulse,
                });
            }
        }
    }
    if mean < LEAST_SOLID {
        links.truncate(first);
        return Pore::OPEN;
    }
    let fraction = fraction.clamp(0.0, (2.0 * mean).min(1.0 - LEAST_OPEN));
    let (porosity, volume) = (1.0 - fraction, phase.spacing.cubed());
    let viscosity = 0.5 * phase.wall_drag * phase.spacing.squared();
    for links in links[first..].chunk_by_mut(|a, b| a.bed == b.bed) {
        let bed = &beds[links[0].bed];
        let shares = links.iter().map(|link| (link.velocity - velocity).extend(1.0) * (link.weight * link.fraction));
        let sum: glam::Vec4 = shares.sum();
        let slip = (sum.truncate().length() / sum.w.max(LEAST_SOLID)).max(LEAST_SLIP * bed.diameter.sqrt());
        let viscous = viscosity * (STOKES_DRAG + KOZENY_DRAG * fraction / porosity) / bed.diameter;
        let rate = (viscous + slip * (NEWTON_DRAG + CROWDED_DRAG * fraction)) / bed.diameter;
        // A node takes it explicitly, so it may do no more than stop the slip.
        let drag = (phase.mass * rate * plan.params.substep).min(volume / bed.inverse_density) / porosity;
        links.iter_mut().for_each(|link| link.drag = drag * link.weight);
    }
    let stiffness = porosity / (1.0 + GRAIN_MOBILITY * lightness * phase.mass / volume);
    Pore { porosity, stiffness, excess: fraction / mean }
}

impl Cpu {
    /// Before a substep that begins at `time`: moves the nodes, finds the pores, and weights the particles in them.
    pub(super) fn soak(&mut self, particles: &mut [Particle], beds: &Beds, time: f32, plan: &Plan, pool: &Pool) {
        let Self { runs, positions, nodes, .. } = self;
        nodes.iter_mut().zip(&beds.nodes).for_each(|(state, node)| state.advance(node, time, plan));
        let count = particles.len();
        let tables = (Chunks::new(particles, RUN), Chunks::new(&mut positions[..count], RUN));
        pool.run((Shared::new(&mut runs[..count.div_ceil(RUN)]), tables), |(run, ((_, particles), (_, positions)))| {
            run.links.clear();
            run.pores.clear();
            let mut contacts = &mut run.contacts[..];
            for ((place, particle), entry) in particles.iter().enumerate().zip(positions) {
                let pore = find_pore((place, particle), own(&mut contacts, place), (beds, nodes), plan, &mut run.links);
                *entry = Entry::new(particle.position, entry.scalar() / pore.porosity);
                run.pores.push(pore);
            }
        });
    }

    /// After it: collects what the particles gave the nodes, in a fixed order.
    pub(super) fn push_nodes(&self, count: usize, beds: &mut Beds) {
        for link in self.runs[..count.div_ceil(RUN)].iter().flat_map(|run| &run.links) {
            beds.nodes[link.node].impulse += link.impulse;
        }
    }
}
