//! Follows matter from step to step. Each piece counts as one body, and so does all the liquid together.

use glam::{DVec3, Vec3A};

use super::jitter::JitterFilter;
use crate::physics::math::Portable;
use crate::physics::{Liquid, MatterId, MatterRef, Particles, Substance, World};

/// How many of a piece's points are sampled for its jitter, which bounds the cost.
const SAMPLES: usize = 64;

/// The mass of some points, where it is, and how fast it moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Aggregate {
    count: usize,
    pub mass: f64,
    center: DVec3,
    pub kinetic: f64,
}

impl Aggregate {
    fn of(matter: MatterRef, world: &World) -> Self {
        if matter.flows() {
            let liquid = world.liquid_stats();
            let (mass, kinetic) = (liquid.mass.into(), liquid.kinetic_energy.into());
            return Self { count: liquid.particles, mass, center: liquid.center, kinetic };
        }
        let (points, masses) = (matter.points(), matter.masses());
        let mut sum = Self { count: points.len(), ..Self::default() };
        for (point, mass) in points.iter().zip(masses.iter().copied().map(f64::from)) {
            sum.mass += mass;
            sum.center += mass * point.position;
            sum.kinetic += 0.5 * mass * f64::from(point.velocity.length_squared());
        }
        Self { center: sum.center / sum.mass.max(f64::MIN_POSITIVE), ..sum }
    }
}

#[derive(Clone)]
pub(super) struct MatterTrack {
    pub id: MatterId,
    pub last: Aggregate,
    /// `None` for matter that came later, or has lost points.
    start: Option<DVec3>,
    /// The kinetic energy that it has gained, less the work that gravity has done on it.
    pub gain: f64,
    /// Sampled points with their last positions. Loose particles have none, since they are meant to churn.
    samples: Vec<(DVec3, JitterFilter)>,
}

impl MatterTrack {
    /// `None` if its points come and go, which would swamp every measure.
    pub fn new(matter: MatterRef, world: &World, is_original: bool) -> Option<Self> {
        // The first liquid stands for all.
        if matter.flows() && world.all_matter().find(MatterRef::flows)?.id() != matter.id() {
            return None;
        }
        match matter.substance() {
            Substance::Particles(Particles { emitter: Some(_), .. } | Particles { lifetime: Some(_), .. })
            | Substance::Liquid(Liquid { tap: Some(_), .. }) => return None,
            _ => {}
        }
        let last = Aggregate::of(matter, world);
        let sample = if matter.substance().is_loose() { Vec::new() } else { matter.sample(SAMPLES) };
        let samples = sample.into_iter().map(|position| (position, JitterFilter::default())).collect();
        Some(Self { id: matter.id(), last, start: is_original.then_some(last.center), gain: 0.0, samples })
    }

    /// Returns whether it is still there.
    pub fn update(&mut self, world: &World, weight: f32) -> bool {
        let Some(matter) = world.matter(self.id) else { return false };
        let settings = world.settings();
        let now = Aggregate::of(matter, world);
        let sample = if self.samples.is_empty() { Vec::new() } else { matter.sample(SAMPLES) };
        if now.count == self.last.count {
            let work = now.mass * settings.gravity.as_dvec3().dot(now.center - self.last.center);
            self.gain += now.kinetic - self.last.kinetic - work;
        } else {
            self.start = None;
        }
        for ((earlier, filter), position) in self.samples.iter_mut().zip(sample) {
            let shift = position - std::mem::replace(earlier, position);
            filter.observe([(shift * settings.rate).as_vec3a(), Vec3A::ZERO], weight);
        }
        self.last = now;
        true
    }

    /// Whether it has fewer points than when it was last seen.
    pub fn has_shrunk(&self, world: &World) -> bool {
        world.matter(self.id).is_none_or(|matter| Aggregate::of(matter, world).count < self.last.count)
    }

    pub fn drift(&self) -> f64 {
        self.start.map_or(0.0, |start| start.distance(self.last.center))
    }

    /// The mean square of its points' jitter.
    pub fn jitter_squared(&self) -> Option<f64> {
        let squares = self.samples.iter().map(|(_, filter)| f64::from(filter.jitter()).squared());
        (!self.samples.is_empty()).then(|| squares.sum::<f64>() / self.samples.len() as f64)
    }
}
