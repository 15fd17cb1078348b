//! The dynamic bodies that have been in water and might keep it out, with the cells of each that are flooded.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3A};

use super::hollow::{Cell, Hollow};
use crate::physics::body::{Bodies, BodyId};
use crate::physics::math::Pose;
use crate::physics::shape::Shape;

#[derive(Clone)]
struct Vessel {
    shape: Shape,
    hollow: Arc<Hollow>,
    is_flooded: Vec<bool>,
    pose: Pose,
}

/// A box of air that a vessel holds where the water's surface would be.
#[cfg(feature = "app")]
#[derive(Clone, Copy)]
pub(crate) struct AirPocket {
    pub pose: Pose,
    pub size: glam::Vec3,
    pub velocity: glam::Vec3,
}

#[derive(Clone, Default)]
pub(super) struct Vessels {
    all: BTreeMap<BodyId, Vessel>,
    /// Those that have a hollow.
    hollow: Vec<BodyId>,
}

impl Vessels {
    /// Forgets those that have gone or changed, and notes where the others are.
    pub fn follow(&mut self, bodies: &Bodies) {
        self.all.retain(|&id, vessel| {
            let found = bodies.index(id).ok().map(|index| bodies.get(index));
            let same = found.filter(|(body, frame)| frame.is_dynamic() && *body.true_collider(frame) == vessel.shape);
            same.inspect(|(body, frame)| vessel.pose = body.pose(frame)).is_some()
        });
        self.hollow.retain(|id| self.all.contains_key(id));
    }

    /// Lets water into a body whose centre of mass is at this depth, or with none lets it all out.
    pub fn flood(&mut self, index: u32, bodies: &Bodies, depth: Option<f32>) {
        let (body, frame) = bodies.get(index);
        let (id, shape @ Shape::Compound(_)) = (bodies.id(index), body.true_collider(frame)) else { return };
        if depth.is_some() && !self.all.contains_key(&id) {
            let alike = self.all.values().find(|other| other.shape == *shape);
            let hollow = alike.map_or_else(|| Hollow::of(shape).into(), |other| other.hollow.clone());
            self.hollow.extend((!hollow.cells.is_empty()).then_some(id));
            let is_flooded = vec![false; hollow.cells.len()];
            self.all.insert(id, Vessel { shape: shape.clone(), hollow, is_flooded, pose: body.pose(frame) });
        }
        if let Some(vessel) = self.all.get_mut(&id) {
            let up = frame.rotation.conjugate() * Vec3A::Y;
            let depth = depth.map_or(f32::MIN, |depth| depth + up.dot(body.local_center));
            vessel.hollow.flood(&mut vessel.is_flooded, up, depth);
        }
    }

    pub fn dry_cells(&self, id: BodyId) -> impl Iterator<Item = &Cell> {
        let cells = self.all.get(&id).into_iter().flat_map(|vessel| vessel.hollow.cells.iter().zip(&vessel.is_flooded));
        cells.filter(|(_, is_flooded)| !**is_flooded).map(|(cell, _)| cell)
    }

    /// The dry cells that reach across a height.
    #[cfg(feature = "app")]
    pub fn pockets(&self, level: f64, bodies: &Bodies) -> impl Iterator<Item = AirPocket> {
        self.hollow.iter().filter_map(|&id| Some((id, bodies.get(bodies.index(id).ok()?)))).flat_map(
            move |(id, (body, frame))| {
                let pose = body.pose(frame);
                let up = (pose.rotation.conjugate() * Vec3A::Y).abs();
                self.dry_cells(id).filter_map(move |cell| {
                    let position = pose.to_world(cell.center.into());
                    ((position.y - level).abs() <= f64::from(0.5 * up.dot(cell.size))).then(|| AirPocket {
                        pose: Pose { position, ..pose },
                        size: cell.size.into(),
                        velocity: body.velocity.at((position - frame.center).as_vec3a()).into(),
                    })
                })
            },
        )
    }

    /// Whether any vessel but `except` keeps the water from a point.
    pub fn shelter(&self, point: DVec3, except: Option<BodyId>) -> bool {
        self.hollow.iter().filter(|&&id| Some(id) != except).map(|id| &self.all[id]).any(|vessel| {
            vessel.hollow.cell_at(vessel.pose.to_local(point).into()).is_some_and(|cell| !vessel.is_flooded[cell])
        })
    }
}
