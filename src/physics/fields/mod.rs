//! Force fields: what they are at a point, and what they do to rigid bodies.

mod bodies;
mod def;
mod gravitation;
mod hollow;
mod vessels;

use glam::{DVec3, Vec3A};

pub(crate) use self::bodies::FieldForces;
pub use self::def::{Attractor, Effect, FieldDef, Water, Wind};
pub(crate) use self::gravitation::Gravitation;
use self::gravitation::potential_of_ball;
#[cfg(feature = "app")]
pub(crate) use self::vessels::AirPocket;
use self::vessels::Vessels;
use crate::physics::body::BodyId;
use crate::physics::error::Error;
use crate::physics::math::{Portable, PortableVector};

/// In kg/m³.
pub(crate) const AIR_DENSITY: f32 = 1.2;

/// A gust is the sum of these waves: their lengths in metres, their own rates in rad/s, and their phases.
/// No two are in a whole ratio, so the wind never repeats.
const GUSTS: [(f64, f64, f64); 3] = [(23.0, 0.31, 0.0), (9.7, 0.83, 2.1), (3.9, 1.93, 4.4)];

/// A handle to a field. Once the field is removed, the world refuses the handle for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(u64);

#[derive(Clone, Default)]
pub(crate) struct Fields {
    all: Vec<(FieldId, FieldDef)>,
    added: u64,
    vessels: Vessels,
}

/// What all the fields come to at one point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    pub acceleration: Vec3A,
    /// The air's velocity.
    pub wind: Vec3A,
    /// The water there, and the point's depth in it. That is negative just above the surface.
    pub water: Option<(Water, f32)>,
}

impl Fields {
    pub fn all(&self) -> &[(FieldId, FieldDef)] {
        &self.all
    }

    pub fn add(&mut self, def: FieldDef) -> FieldId {
        self.added += 1;
        self.all.push((FieldId(self.added), def));
        FieldId(self.added)
    }

    pub fn remove(&mut self, id: FieldId) -> Result<(), Error> {
        self.all.remove(self.all.iter().position(|(other, _)| *other == id).ok_or(Error::NoSuchField)?);
        Ok(())
    }

    /// Where vessels keep out the surface of each pool.
    #[cfg(feature = "app")]
    pub fn air_pockets(&self, bodies: &crate::physics::body::Bodies) -> Vec<AirPocket> {
        let pools = self.all.iter().map(|(_, def)| def).filter(|def| matches!(def.effect, Effect::Water(_)));
        let levels = pools.filter_map(|def| Some(def.position.y + f64::from(0.5 * def.size?.y)));
        levels.flat_map(|level| self.vessels.pockets(level, bodies)).collect()
    }

    pub fn drains(&self) -> impl Iterator<Item = &FieldDef> {
        self.all.iter().map(|(_, def)| def).filter(|def| def.effect == Effect::Drain)
    }

    /// The attractors' potential, in J/kg. Each one's is zero at the origin, and outside its box.
    pub fn potential_at(&self, point: DVec3) -> f64 {
        let potential = |field: &FieldDef| match field.effect {
            Effect::Attractor(Attractor { strength, radius }) if field.contains(point) => {
                let at = |point: DVec3| potential_of_ball(point.distance(field.position), radius.into());
                f64::from(strength * radius * radius) * (at(point) - at(DVec3::ZERO))
            }
            _ => 0.0,
        };
        self.all.iter().map(|(_, field)| potential(field)).sum()
    }

    /// Water counts from `margin` above its surface, and not inside a dry vessel other than `body`.
    pub fn sample(&self, point: DVec3, margin: f32, time: f64, body: Option<BodyId>) -> Sample {
        let mut sample = Sample::default();
        for (_, field) in &self.all {
            match field.effect {
                Effect::Wind(wind) if field.contains(point) => sample.wind += wind.at(point, wind.elapsed + time),
                Effect::Attractor(Attractor { strength, radius }) if field.contains(point) => {
                    let inward = (field.position - point).as_vec3a() / radius;
                    sample.acceleration += inward * (strength / inward.length().max(1.0).cubed());
                }
                Effect::Water(water) => {
                    let surface = field.position.y + 0.5 * f64::from(field.size.unwrap_or_default().y);
                    let depth = (surface - point.y) as f32;
                    if depth > -margin
                        && field.contains(point.with_y(point.y.min(field.position.y)))
                        && !self.vessels.shelter(point.with_y(point.y.min(surface)), body)
                    {
                        sample.water = Some((water, depth));
                    }
                }
                _ => {}
            }
        }
        sample
    }
}

impl Sample {
    /// The water, and the share under it of something that reaches `half_height` above and below the point.
    pub fn submerged(&self, half_height: f32) -> Option<(Water, f32)> {
        self.water.map(|(water, depth)| (water, (0.5 + 0.5 * depth / half_height).clamp(0.0, 1.0)))
    }
}

impl Wind {
    /// Gusts travel with the wind, and veer it as well as strengthen it.
    fn at(&self, point: DVec3, time: f64) -> Vec3A {
        let mean = Vec3A::from(self.velocity);
        let (along, speed) = mean.normalize_and_length();
        if self.gust * speed == 0.0 {
            return mean;
        }
        let (side, up) = along.perpendiculars();
        let distance = point.dot((along + 0.3 * (side + up)).as_dvec3()) - f64::from(speed) * time;
        let [slow, middle, quick] = GUSTS.map(|(length, rate, phase)| {
            let turns = distance / length + (rate * time + phase) / std::f64::consts::TAU;
            // Two parabolas are near enough to a sine, and far cheaper.
            let part = (turns - turns.round()) as f32;
            8.0 * part * (1.0 - 2.0 * part.abs())
        });
        let veer = side * (0.3 * middle - 0.25 * quick) + up * (0.3 * quick - 0.2 * slow);
        mean + (along * (0.5 * slow + 0.3 * middle + 0.2 * quick) + veer) * (self.gust * speed)
    }
}
