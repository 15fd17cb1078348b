//! What liquid flows against: the rigid bodies' proxies, and the surfaces of cloth, soft bodies and balloons.

use glam::{DVec3, Vec3A, Vec4};

use crate::physics::body::Bodies;
use crate::physics::geometry::Bvh;
use crate::physics::math::{Aabb, Spatial};
use crate::physics::matter::Parcel;
use crate::physics::proxies::{Proxies, Solid};

pub(crate) struct Walls<'a> {
    pub origin: DVec3,
    pub bodies: &'a Bodies,
    pub proxies: &'a mut Proxies,
    pub sheets: &'a mut Sheets,
}

impl Walls<'_> {
    /// A proxy's collider at the start of this substep.
    pub fn solid(&self, proxy: usize) -> Solid<'_> {
        let proxy = &self.proxies.list[proxy];
        Solid::new(self.bodies.get(proxy.body).0, proxy.placement(self.origin, &proxy.moved))
    }

    /// A proxy's velocity in the last substep.
    pub fn motion(&self, proxy: usize) -> Spatial {
        self.proxies.velocity(proxy) - self.proxies.list[proxy].acceleration * self.proxies.substep
    }

    /// Some proxies are there only to hold others up.
    pub fn collides(&self, proxy: usize) -> bool {
        proxy > 0 && self.bodies.get(self.proxies.list[proxy].body).0.collidable
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub corners: [u32; 3],
    pub friction: f32,
}

/// The surfaces near the liquid. They have taken their step, and the liquid sees them cross it at an even pace.
///
/// They answer its push a step late. That is stable because they also take on the mass that they drag along.
pub(crate) struct Sheets {
    /// The points of every parcel with a surface, end to end, at the start of the step.
    pub starts: Vec<Vec3A>,
    pub velocities: Vec<Vec3A>,
    /// The impulse on each point, and the mass that it drags.
    pub soak: Vec<Vec4>,
    pub triangles: Vec<Triangle>,
    /// Around each triangle's way through the step, and around them all.
    pub boxes: Vec<Aabb>,
    pub bounds: Aabb,
    pub tree: Bvh,
}

impl Default for Sheets {
    fn default() -> Self {
        let (starts, velocities, soak, triangles, boxes, tree) = Default::default();
        Self { starts, velocities, soak, triangles, boxes, bounds: Aabb::EMPTY, tree }
    }
}

fn has_surface(parcel: &Parcel) -> bool {
    !parcel.triangles().is_empty()
}

fn positions(parcel: &Parcel, origin: DVec3) -> impl Iterator<Item = Vec3A> {
    (0..parcel.len()).map(move |point| (parcel.position(point) - origin).as_vec3a())
}

impl Sheets {
    /// Before the parcels take their step. Returns the slot and the first point of each that has a surface.
    pub(super) fn note_starts(&mut self, parcels: &[Parcel], origin: DVec3) -> Vec<(u32, usize)> {
        self.starts.clear();
        let note = |parcel: &Parcel| {
            self.starts.extend(positions(parcel, origin));
            (parcel.slot, self.starts.len() - parcel.len())
        };
        parcels.iter().filter(|parcel| has_surface(parcel)).map(note).collect()
    }

    /// After it. Keeps the triangles that pass through `region`.
    pub(super) fn note_ends<'a>(
        &mut self,
        parcels: impl Iterator<Item = (&'a Parcel, usize)>,
        origin: DVec3,
        region: &Aabb,
        step: f32,
    ) {
        self.velocities.clear();
        self.velocities.resize(self.starts.len(), Vec3A::ZERO);
        self.triangles.clear();
        self.boxes.clear();
        for (parcel, first) in parcels {
            for (point, end) in (first..).zip(positions(parcel, origin)) {
                self.velocities[point] = (end - self.starts[point]) / step;
            }
            for corners in parcel.triangles().iter().map(|corners| corners.map(|corner| corner + first as u32)) {
                let at = |time: f32| {
                    corners.map(|corner| self.starts[corner as usize] + self.velocities[corner as usize] * time)
                };
                let bounds = Aabb::of(at(0.0).into_iter().chain(at(step)));
                if bounds.overlaps(region) {
                    self.triangles.push(Triangle { corners, friction: parcel.friction });
                    self.boxes.push(bounds);
                }
            }
        }
        self.soak.clear();
        self.soak.resize(if self.triangles.is_empty() { 0 } else { self.starts.len() }, Vec4::ZERO);
        self.bounds = self.boxes.iter().fold(Aabb::EMPTY, |all, bounds| all.union(bounds));
    }

    pub(super) fn build_tree(&mut self) {
        self.tree = Bvh::of_boxes(&self.boxes);
    }

    pub(super) fn corners(&self, triangle: usize, time: f32) -> [Vec3A; 3] {
        self.triangles[triangle]
            .corners
            .map(|corner| self.starts[corner as usize] + self.velocities[corner as usize] * time)
    }

    pub(super) fn corner_velocities(&self, triangle: usize) -> [Vec3A; 3] {
        self.triangles[triangle].corners.map(|corner| self.velocities[corner as usize])
    }

    pub(super) fn push(&mut self, triangle: usize, shares: Vec3A, soak: Vec4) {
        for (corner, share) in self.triangles[triangle].corners.into_iter().zip(shares.to_array()) {
            self.soak[corner as usize] += soak * share;
        }
    }

    /// Tells a parcel what the liquid did to it.
    pub(super) fn deliver(&self, parcel: &mut Parcel, first: usize) {
        let soak = self.soak.get(first..first + parcel.len()).unwrap_or_default();
        if soak.iter().any(|&soak| soak != Vec4::ZERO) {
            parcel.soak = soak.iter().map(|&soak| (Vec3A::from_vec4(soak), soak.w)).collect();
        }
    }
}
