//! Each kind of matter as it is drawn.

use glam::Vec3;

use super::Model;
use crate::physics::particles::{Figure, Form, ParticleSet};

impl Model {
    pub fn figure(&self, set: &ParticleSet) -> Figure {
        let mut positions: Vec<Vec3> = set.points.iter().map(|point| point.position().into()).collect();
        let mut velocities: Vec<Vec3> = set.velocities.iter().map(|&velocity| velocity.into()).collect();
        let closed = set.surface.is_closed;
        let form = match self {
            Self::SoftBody(body) => {
                [positions, velocities] = [positions, velocities].map(|values| body.mesh.interpolate(&values));
                Form::Surface { rest: body.mesh.rest.clone(), triangles: body.mesh.triangles.clone(), closed }
            }
            Self::Loose(loose) => {
                let wear = loose.ages.iter().map(|age| (age / loose.def.lifetime.unwrap_or(1.0)).min(1.0)).collect();
                Form::Balls { radius: set.radius, wear }
            }
            _ => Form::Surface { rest: set.surface.rest.clone(), triangles: set.surface.triangles.clone(), closed },
        };
        Figure { origin: set.origin, positions, velocities, form }
    }
}
