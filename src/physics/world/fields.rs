//! Adding force fields, and setting off explosions.

use glam::{DVec3, Vec3, Vec3A};

use super::World;
use crate::physics::collision::Layer;
use crate::physics::error::{Error, check_position, check_range};
use crate::physics::fracture::shard_count;
use crate::physics::math::{Aabb, Spatial};
use crate::physics::{FieldDef, FieldId};

/// A blast acts this share of the way from a body's centre to its nearest point, which sets it tumbling.
const BLAST_LEVER: f32 = 0.3;

impl World {
    /// The most fields that a world may hold.
    pub const MAX_FIELDS: usize = 256;

    /// Adds a field, and wakes every body.
    pub fn add_field(&mut self, def: FieldDef) -> Result<FieldId, Error> {
        def.validate()?;
        if self.fields.all().len() >= Self::MAX_FIELDS {
            return Err(Error::invalid("field", format!("is limited to {} in a world", Self::MAX_FIELDS)));
        }
        self.bodies.wake_all();
        self.wake_matter();
        Ok(self.fields.add(def))
    }

    /// Removes a field, and wakes every body.
    pub fn remove_field(&mut self, id: FieldId) -> Result<(), Error> {
        self.fields.remove(id)?;
        self.bodies.wake_all();
        self.wake_matter();
        Ok(())
    }

    /// Every field, in the order of adding.
    pub fn fields(&self) -> impl Iterator<Item = (FieldId, &FieldDef)> {
        self.fields.all().iter().map(|(id, def)| (*id, def))
    }

    #[cfg(feature = "app")]
    pub(crate) fn air_pockets(&self) -> Vec<crate::physics::AirPocket> {
        self.fields.air_pockets(&self.bodies)
    }

    /// Throws bodies and matter away from a point. They gain `speed` there, fading to none at `radius`.
    ///
    /// A body shatters first if the speed at its nearest point would give it more than its breaking energy.
    pub fn explode(&mut self, center: DVec3, radius: f32, speed: f32) -> Result<(), Error> {
        check_position("center", center)?;
        check_range("radius", radius, 0.001..=10_000.0)?;
        check_range("speed", speed, -500.0..=500.0)?;
        let blast = |point: DVec3| {
            let offset = (point - center).as_vec3();
            offset.normalize_or(Vec3::Y) * speed * (1.0 - offset.length() / radius).max(0.0)
        };
        let bounds = Aabb::around(Vec3A::ZERO, Vec3A::splat(radius)).placed_at(center);
        for index in Vec::from_iter(self.bodies.brittle.iter().copied()) {
            let (body, frame) = self.bodies.get(index);
            let (pose, traits) = (body.pose(frame), body.traits());
            let Some(near) = body.shape.nearest(pose.to_local(center).into(), radius) else { continue };
            let point = center - (pose.rotation * near.normal * near.distance.max(0.0)).as_dvec3();
            let overload =
                0.5 * body.mass * blast(point).length_squared() / traits.breaking_energy.unwrap_or(f32::INFINITY);
            if overload > 1.0 {
                self.break_up(index, point, shard_count(traits.fracture, overload), 0.0);
            }
        }
        let mut near = Vec::new();
        self.broad_phase.query(Layer::Dynamic, &bounds, |index| near.push(index));
        for index in near {
            let (body, frame) = self.bodies.get_mut(index);
            let change = Vec3A::from(blast(frame.center));
            let local = body.pose(frame).to_local(center).into();
            if change != Vec3A::ZERO {
                let nearest =
                    body.true_collider(frame).nearest(local, radius).map(|near| local - near.normal * near.distance);
                let arm =
                    nearest.map_or(Vec3A::ZERO, |point| frame.rotation * (point - body.local_center) * BLAST_LEVER);
                let spin = body.inverse_inertia(frame, 0.0) * arm.cross(change * body.mass);
                body.velocity =
                    body.velocity + Spatial::new(change, if self.settings.rotation { spin } else { Vec3A::ZERO });
                self.launch(index);
            }
        }
        self.wake_matter();
        self.matter.push(blast);
        Ok(())
    }
}
