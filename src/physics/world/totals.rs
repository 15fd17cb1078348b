//! Energy and momentum, of a body and of the whole world.

use glam::DVec3;

use super::World;
use crate::physics::body::{BodyId, BodyKind, BodyRef};
use crate::physics::fields::Gravitation;

/// Sums over the dynamic bodies and the points of matter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// In kg.
    pub mass: f64,
    /// Where that is centred.
    pub center_of_mass: DVec3,
    /// In J.
    pub kinetic_energy: f64,
    /// Of gravity, attractors and gravitation, in J.
    pub potential_energy: f64,
    /// What the joints' springs store, in J.
    pub spring_energy: f64,
    /// In kg·m/s.
    pub momentum: DVec3,
    /// About the origin, in kg·m²/s.
    pub angular_momentum: DVec3,
}

impl World {
    /// The energy and the momenta of everything that can move freely.
    pub fn totals(&self) -> Totals {
        let gravitation = Gravitation::new(&self.bodies, &self.settings, 0.0);
        let mut totals = Totals::default();
        let mut add_point = |mass: f64, position: DVec3, velocity: DVec3| {
            totals.mass += mass;
            totals.center_of_mass += position * mass;
            totals.kinetic_energy += 0.5 * mass * velocity.length_squared();
            totals.potential_energy += mass * self.potential_at(position);
            totals.momentum += velocity * mass;
            totals.angular_momentum += position.cross(velocity) * mass;
        };
        let dynamic = || self.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
        dynamic().for_each(|body| add_point(body.mass().into(), body.center_of_mass(), body.velocity().as_dvec3()));
        for (point, mass) in self.all_matter().flat_map(|matter| matter.points().into_iter().zip(matter.masses())) {
            add_point(mass.into(), point.position, point.velocity.as_dvec3());
        }
        for body in dynamic() {
            let spin = body.angular_momentum();
            totals.angular_momentum += spin.as_dvec3();
            totals.kinetic_energy += 0.5 * f64::from(spin.dot(body.angular_velocity()));
            // Each pair is met twice.
            totals.potential_energy +=
                self.scaled_energy(body) + 0.5 * gravitation.energy_of(body.id().0.index, &self.bodies);
        }
        totals.spring_energy =
            self.joints().map(|joint| f64::from(joint.spring_energy())).fold(0.0, |sum, it| sum + it);
        totals.center_of_mass /= totals.mass.max(f64::MIN_POSITIVE);
        totals
    }

    /// A body's potential energy, in J. That of gravity and attractors is zero at the origin, and that of
    /// gravitation far from every other body.
    pub fn potential_energy(&self, id: BodyId) -> Option<f64> {
        let body = self.body(id)?;
        let shared = Gravitation::new(&self.bodies, &self.settings, 0.0).energy_of(id.0.index, &self.bodies);
        Some(f64::from(body.mass()) * self.potential_at(body.center_of_mass()) + self.scaled_energy(body) + shared)
    }

    /// What a body's `gravity_scale` adds to its potential energy.
    fn scaled_energy(&self, body: BodyRef) -> f64 {
        let excess = self.bodies.get(body.id().0.index).0.traits().gravity_scale - 1.0;
        -f64::from(excess * body.mass()) * self.settings.gravity.as_dvec3().dot(body.center_of_mass())
    }

    fn potential_at(&self, point: DVec3) -> f64 {
        self.fields.potential_at(point) - self.settings.gravity.as_dvec3().dot(point)
    }
}
