//! A gear or a pulley as a term. It reads each of its coordinates through a *gauge*: the link of the hinge or the slider
//! itself, or else one that holds nothing.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::terms::LOCK_SHARE;
use super::{Link, SLOP_SHARE};
use crate::physics::constraint::{Joint, Side, Transmission};
use crate::physics::math::{DSpatial, Portable};
use crate::physics::solver::newton::{Bounds, Newton, Term};
use crate::physics::solver::rattle::whole::Surroundings;
use crate::physics::solver::rattle::whole::nodes::Nodes;
use crate::physics::solver::rattle::whole::phase::{Phase, Solve, aim};

pub(in super::super) struct Gearing {
    /// Its place among the world's transmissions.
    index: usize,
    nodes: [usize; 2],
    /// Each gauge's place among the links, and its weight.
    gauges: ArrayVec<(usize, f64), 2>,
    is_rope: bool,
    /// `C` at the start of the substep.
    error: f64,
    lever: f64,
    slop: f64,
    /// `λ`, that smoothed, and its largest size.
    pub force: f64,
    smoothed: f64,
    peak: f64,
    /// Whether its force is from this step.
    is_warm: bool,
    term: usize,
    wanted: f64,
}

impl Gearing {
    /// Appends any gauge that is not among the links, which are known by the nodes that they are `between`. It is `None`
    /// if it has no sides.
    pub fn new(
        id: u32,
        links: &mut Vec<Link>,
        between: &FxHashMap<[usize; 2], usize>,
        nodes: &mut Nodes,
        around: &Surroundings,
    ) -> Option<Self> {
        let index = Transmission::place(&around.joints.transmissions, id);
        let Transmission { ref sides, is_rope, error, .. } = around.joints.transmissions[index];
        let gauge = |side: &Side| {
            let is_own = |link: &Link| {
                !is_rope && link.axes.all == side.layout.axes().all && link.joint.rotations == side.joint.rotations
            };
            let own =
                between.get(&side.bodies.map(|body| nodes.of(body, 0.0, around))).filter(|&&link| is_own(&links[link]));
            let link = own.copied().unwrap_or_else(|| {
                links.push(Link::of(None, side.joint, side.bodies, side.layout.axes().coordinate(), nodes, around));
                links.len() - 1
            });
            (link, f64::from(side.weight))
        };
        let gauges: ArrayVec<_, 2> = sides.iter().map(gauge).collect();
        let moving =
            || gauges.iter().map(|&(link, weight)| (&links[link], weight)).filter(|(link, _)| link.reach > 0.0);
        let slop = moving().map(|(link, _)| link.slop).reduce(f64::min)?;
        let lever = moving()
            .map(|(link, weight)| (weight / link.wrench(link.axes.locked).1).squared())
            .sum::<f64>()
            .sqrt()
            .recip();
        let force = Some(f64::from(Transmission::force(&around.joints.states[id as usize])))
            .filter(|it| it.is_finite())
            .unwrap_or(0.0);
        let nodes = around.joints.edges[id as usize].bodies.map(|body| nodes.of(body, 0.0, around));
        let (smoothed, peak) = (force, 0.0);
        let gearing = Self {
            index,
            nodes,
            gauges,
            is_rope,
            error,
            lever,
            slop,
            force,
            smoothed,
            peak,
            is_warm: false,
            term: 0,
            wanted: 0.0,
        };
        gearing.load_gauges(links);
        Some(gearing)
    }

    pub fn add_term(&mut self, solve: &Solve, links: &[Link], nodes: &Nodes, newton: &mut Newton) {
        let Self { lever, error, force, .. } = *self;
        let term = if self.is_rope {
            let (bounds, bias) = solve.one_sided(error, self.slop / lever, f64::MAX);
            let multiplier = if bounds == Bounds::Off { 0.0 } else { force.max(0.0) * solve.duration };
            Term {
                bounds,
                bias,
                multiplier,
                ..solve.term(DSpatial::ZERO, lever, nodes.pair(self.nodes), force / lever)
            }
        } else {
            let is_projected = solve.phase == Phase::Projection && error.abs() * lever > SLOP_SHARE * self.slop;
            let (bias, multiplier) =
                (if is_projected { -error } else { 0.0 }, if self.is_warm { force * solve.duration } else { 0.0 });
            let stiffness = LOCK_SHARE * solve.max_stiffness * lever * lever;
            Term { lever, bounds: Bounds::Free, bias, multiplier, stiffness, is_rigid: true, ..Term::default() }
        };
        (self.term, self.wanted) = (newton.terms.len(), term.bias);
        let ends =
            |&(link, weight): &(usize, f64)| links[link].jacobian(nodes).map(|(node, wrench)| (node, wrench * weight));
        newton.add_spread(term, self.nodes, self.gauges.iter().flat_map(ends));
    }

    /// How `C` changes in the drift.
    fn change(&self, substep: f64, links: &[Link], nodes: &Nodes, around: &Surroundings) -> f64 {
        let sides = &around.joints.transmissions[self.index].sides;
        let change = |(&(link, weight), side): (&(usize, f64), &Side)| {
            let link = &links[link];
            let rate: f64 =
                link.jacobian(nodes).iter().map(|(node, wrench)| wrench.dot(&nodes.all[*node].drifted)).sum();
            let [start, finish] = [&link.start, &link.finish].map(|reading| reading.axes[link.axes.locked].0);
            weight * side.unwrapped(finish - start, rate * substep)
        };
        self.gauges.iter().zip(sides).map(change).sum()
    }

    /// As [`Link::aim`].
    pub fn aim(
        &self,
        [substep, least_speed]: [f64; 2],
        (links, nodes): (&[Link], &Nodes),
        around: &Surroundings,
        terms: &mut [Term],
    ) -> f64 {
        let most = if self.is_rope { 0.0 } else { least_speed / self.lever };
        let wanted = self.wanted - (self.error / substep).clamp(-most, most);
        aim(&mut terms[self.term], wanted, self.change(substep, links, nodes, around) / substep)
    }

    /// Call before the finish of a drift becomes the new start.
    pub fn advance(&mut self, substep: f64, links: &[Link], nodes: &Nodes, around: &Surroundings) {
        self.error += self.change(substep, links, nodes, around);
    }

    /// Call after the links have kept theirs.
    pub fn keep_force(&mut self, terms: &[Term], duration: f64, weight: f64, links: &mut [Link]) {
        (self.force, self.is_warm) = (terms[self.term].impulse / duration, true);
        self.smoothed += weight * (self.force - self.smoothed);
        self.peak = self.peak.max(self.smoothed.abs());
        self.load_gauges(links);
    }

    /// So the substeps allow for a rope's tension, as they do for any length's.
    fn load_gauges(&self, links: &mut [Link]) {
        for &(link, weight) in self.gauges.iter().filter(|_| self.is_rope) {
            links[link].joint.last.force = (links[link].start.axes[0].1 * (weight * self.force)).as_vec3();
        }
    }

    /// Its joint, as the world is to keep it.
    pub fn stored(&self, around: &Surroundings) -> (u32, Joint) {
        let transmission = &around.joints.transmissions[self.index];
        let mut joint = around.joints.states[transmission.id as usize];
        transmission.store(&mut joint, [self.smoothed as f32, self.peak as f32], around.bodies);
        (transmission.id, joint)
    }
}

impl Link {
    /// Each node's part of the first free axis's `J`.
    fn jacobian(&self, nodes: &Nodes) -> [(usize, DSpatial); 2] {
        let ([first, second], wrench) = (nodes.pair(self.nodes), self.wrench(self.axes.locked).0);
        let carried = wrench.carried(second.places[0].center - first.places[0].center);
        [(self.nodes[0], carried * -1.0), (self.nodes[1], wrench)]
    }
}
