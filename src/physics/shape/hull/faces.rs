//! Merges a hull's coplanar triangles into polygons, so that clipping sees a whole face.

use glam::{DVec3, Vec3A};
use rustc_hash::FxHashMap;

use super::surface::Surface;
use crate::physics::math::Portable;

pub(super) struct Polygon {
    pub vertices: Vec<u16>,
    pub normal: Vec3A,
}

/// Grows each polygon from its largest triangle, taking in neighbours within `tolerance` of that one's plane.
pub(super) fn merge(surface: &Surface, tolerance: f32) -> Vec<Polygon> {
    let triangles = &surface.triangles;
    let vertex = |index: u16| surface.vertices[usize::from(index)].as_dvec3();
    // For each directed edge, the triangle on its left and that triangle's third vertex.
    let mut half_edges = FxHashMap::default();
    for (index, &([a, b, c], _)) in triangles.iter().enumerate() {
        half_edges.extend([([a, b], (index, c)), ([b, c], (index, a)), ([c, a], (index, b))]);
    }
    let mut by_area: Vec<_> = (0..triangles.len()).collect();
    by_area.sort_by(|&a, &b| triangles[b].1.length_squared().order(&triangles[a].1.length_squared()));

    let mut taken = vec![false; triangles.len()];
    let mut polygons = Vec::new();
    for first in by_area {
        if std::mem::replace(&mut taken[first], true) {
            continue;
        }
        let (mut vertices, mut area): (Vec<_>, DVec3) = (triangles[first].0.into(), triangles[first].1);
        let normal = area.normalize();
        let origin = vertex(vertices[0]);
        let mut edge = 0;
        while edge < vertices.len() {
            let (neighbour, apex) = half_edges[&[vertices[(edge + 1) % vertices.len()], vertices[edge]]];
            let coplanar = normal.dot(vertex(apex) - origin).abs() <= tolerance.into();
            if coplanar && !taken[neighbour] && !vertices.contains(&apex) && normal.dot(triangles[neighbour].1) > 0.0 {
                taken[neighbour] = true;
                area += triangles[neighbour].1;
                vertices.insert(edge + 1, apex);
            } else {
                edge += 1;
            }
        }
        polygons.push(Polygon { vertices, normal: area.normalize().as_vec3a() });
    }
    polygons
}
