//! Newton's gravitation between dynamic bodies, each taken as a point at its centre of mass.
//!
//! ```text
//! F = G m₁ m₂ d / |d|³      U = −G m₁ m₂ / |d|      d   from the first body to the second
//! ```

use glam::{DVec3, Vec3A};

use crate::physics::body::Bodies;
use crate::physics::math::Portable;
use crate::physics::settings::Settings;

/// Only this many bodies pull, the heaviest, so that a step's work grows no faster than the world.
const MAX_SOURCES: usize = 1000;

#[derive(Clone, Copy)]
struct PointMass {
    body: u32,
    center: DVec3,
    mass: f64,
    /// Bodies that pass through each other pull as a ball of this radius does from inside, and not without limit.
    core: f64,
}

pub(crate) struct Gravitation {
    constant: f64,
    /// How many seconds ahead the bodies are taken to be.
    lead: f32,
    sources: Vec<PointMass>,
}

/// The potential at a distance from a uniform ball whose `G m` is 1.
pub(super) fn potential_of_ball(distance: f64, radius: f64) -> f64 {
    if distance > radius { -distance.recip() } else { ((distance / radius).squared() - 3.0) / (2.0 * radius) }
}

impl Gravitation {
    pub fn new(bodies: &Bodies, settings: &Settings, lead: f32) -> Self {
        let mut gravitation = Self { constant: settings.gravitation, lead, sources: Vec::new() };
        if gravitation.is_on() {
            let dynamic = bodies.handles.in_use().filter(|&body| bodies.is_dynamic(body));
            let mut sources: Vec<_> = dynamic.map(|body| gravitation.point_mass(body, bodies)).collect();
            sources.sort_by(|a, b| b.mass.order(&a.mass));
            sources.truncate(MAX_SOURCES);
            gravitation.sources = sources;
        }
        gravitation
    }

    pub fn is_on(&self) -> bool {
        self.constant > 0.0
    }

    fn point_mass(&self, index: u32, bodies: &Bodies) -> PointMass {
        let (body, frame) = bodies.get(index);
        let center = frame.center + (body.velocity.linear() * self.lead).as_dvec3();
        PointMass { body: index, center, mass: body.mass.into(), core: (0.5 * frame.thickness).into() }
    }

    /// `G m₁ m₂`, `d` and the core, for each source but the body itself.
    fn pairs(&self, body: u32, bodies: &Bodies) -> impl Iterator<Item = (f64, DVec3, f64)> {
        let own = self.point_mass(body, bodies);
        let others = self.sources.iter().filter(move |other| other.body != body);
        others.map(move |it| (self.constant * own.mass * it.mass, it.center - own.center, it.core.max(own.core)))
    }

    pub fn force_on(&self, body: u32, bodies: &Bodies) -> Vec3A {
        let pull =
            |(strength, offset, core): (f64, DVec3, f64)| offset * (strength / offset.length().max(core).cubed());
        self.pairs(body, bodies).map(pull).sum::<DVec3>().as_vec3a()
    }

    /// What one body shares with all the others.
    pub fn energy_of(&self, body: u32, bodies: &Bodies) -> f64 {
        self.pairs(body, bodies)
            .map(|(strength, offset, core)| strength * potential_of_ball(offset.length(), core))
            .sum()
    }
}
