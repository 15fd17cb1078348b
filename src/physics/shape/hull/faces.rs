//! Merges a hull's triangles that share a plane into polygons, so that a flat side rests flat.

use glam::{DVec3, Vec3A};
use rustc_hash::FxHashMap;

use super::quickhull::Surface;

pub(super) struct Polygon {
    pub corners: Vec<u16>,
    pub normal: Vec3A,
}

/// Grows each polygon from its largest triangle, taking in neighbours within `detail` of that one's plane.
pub(super) fn merge(surface: &Surface, detail: f32) -> Vec<Polygon> {
    let triangles = &surface.triangles;
    let vertex = |index: u16| surface.vertices[usize::from(index)].as_dvec3();
    // For each directed edge, the triangle on its left and that triangle's third corner.
    let mut wings = FxHashMap::default();
    for (index, &([a, b, c], _)) in triangles.iter().enumerate() {
        wings.extend([([a, b], (index, c)), ([b, c], (index, a)), ([c, a], (index, b))]);
    }
    let mut by_area: Vec<_> = (0..triangles.len()).collect();
    by_area.sort_by(|&a, &b| triangles[b].1.length_squared().total_cmp(&triangles[a].1.length_squared()));

    let mut taken = vec![false; triangles.len()];
    let mut polygons = Vec::new();
    for seed in by_area {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let (mut corners, mut area): (Vec<_>, DVec3) = (triangles[seed].0.into(), triangles[seed].1);
        let normal = area.normalize();
        let origin = vertex(corners[0]);
        let mut side = 0;
        while side < corners.len() {
            let (neighbour, tip) = wings[&[corners[(side + 1) % corners.len()], corners[side]]];
            let level = normal.dot(vertex(tip) - origin).abs() <= detail.into();
            if level && !taken[neighbour] && !corners.contains(&tip) && normal.dot(triangles[neighbour].1) > 0.0 {
                taken[neighbour] = true;
                area += triangles[neighbour].1;
                corners.insert(side + 1, tip);
            } else {
                side += 1;
            }
        }
        polygons.push(Polygon { corners, normal: area.normalize().as_vec3a() });
    }
    polygons
}
