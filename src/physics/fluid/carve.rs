//! Takes out of a new block the particles that would start in a solid.

use glam::{DVec3, Vec3, Vec3A};

use super::beds::solid_fraction;
use super::source::Source;
use crate::physics::body::Bodies;
use crate::physics::math::{Aabb, Transform};
use crate::physics::particles::{Collider, ParticleSet};
use crate::physics::shape::{Mesh, Shape};

/// A particle starts at least this many spacings from any surface, so that the wall does not throw it.
const LEAST_CLEARANCE: f32 = 0.25;

pub(super) fn carve(cells: &mut Vec<Vec3>, source: &Source, origin: DVec3, bodies: &Bodies, sets: &[ParticleSet]) {
    let clearance = LEAST_CLEARANCE * source.spacing;
    let block = Aabb::of(cells.iter().map(|&cell| cell.into())).padded(clearance);
    for (body, frame) in
        bodies.handles.in_use().map(|index| bodies.get(index)).filter(|(body, _)| body.touches(&source.layers))
    {
        let center = Transform { rotation: frame.rotation, translation: (frame.center - origin).as_vec3a() };
        let collider = Collider::new(body, center);
        if collider.bounds().overlaps(&block) {
            carve_shape(cells, clearance, collider.shape, |cell| collider.to_local(cell));
        }
    }
    for set in sets.iter().filter(|set| !set.layers.passes_through(&source.layers)) {
        let corners = || (0..set.len()).map(|point| (set.position(point) - origin).as_vec3());
        if set.is_granular && set.len() > 0 {
            // The pores keep their share, by error diffusion.
            let (fraction, mut debt) = (solid_fraction(set, origin, source.spacing, &block), 0.5);
            cells.retain(|&cell| {
                debt = f32::fract(debt) + fraction(cell.into());
                debt < 1.0
            });
        }
        if set.has_triangles()
            && Aabb::of(corners().map(Vec3A::from)).overlaps(&block)
            && let Ok(mesh) = Mesh::new(corners().collect(), set.surface.triangles.to_vec())
        {
            carve_shape(cells, clearance, &Shape::Mesh(mesh), |cell| cell);
        }
    }
}

fn carve_shape(cells: &mut Vec<Vec3>, clearance: f32, shape: &Shape, to_local: impl Fn(Vec3A) -> Vec3A) {
    let [low, high] = shape.local_bounds();
    let bounds = Aabb { min: low.into(), max: high.into() }.padded(clearance);
    let near = |cell: &Vec3| Some(to_local((*cell).into())).filter(|&local| bounds.overlaps(&Aabb::of([local])));
    cells.retain(|cell| {
        near(cell).is_none_or(|local| shape.nearest(local, clearance).is_none_or(|near| near.distance >= clearance))
    });
    if matches!(shape, Shape::Mesh(mesh) if mesh.encloses_volume()) {
        let is_inside = |cell: &Vec3| near(cell).is_some_and(|local| shape.encloses(local));
        // A mesh round the whole block is its tank.
        if !cells.iter().all(is_inside) {
            cells.retain(|cell| !is_inside(cell));
        }
    }
}
