//! The meshes that are the same for every body, and are stretched to fit it.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;

use super::{Triangles, Vertex};

/// Unit vectors that go round Y in `count` steps.
fn circle(count: u32) -> impl Iterator<Item = Vec3> + Clone {
    (0..count).map(move |step| {
        let (x, z) = (TAU * step as f32 / count as f32).sin_cos();
        Vec3::new(x, 0.0, z)
    })
}

/// Joins each ring of `around` vertices to the next. Where vertices coincide, as at a pole, the triangles
/// that would have no area are left out.
fn skin(vertices: Vec<Vertex>, around: u32) -> Triangles {
    let differ = |a: u32, b: u32| {
        let (a, b) = (vertices[a as usize], vertices[b as usize]);
        !(a.core.abs_diff_eq(b.core, 1e-5) && a.normal.abs_diff_eq(b.normal, 1e-5))
    };
    let mut indices = Vec::new();
    for a in 0..vertices.len() as u32 - around {
        let b = a - a % around + (a + 1) % around;
        indices.extend([a, b, b + around].into_iter().filter(|_| differ(a, b)));
        indices.extend([a, b + around, a + around].into_iter().filter(|_| differ(a + around, b + around)));
    }
    Triangles { vertices, indices }
}

pub(super) fn cube() -> Triangles {
    let mut mesh = Triangles::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let across = Vec3::new(normal.z, normal.x, normal.y);
        let up = normal.cross(across);
        let first = mesh.vertices.len() as u32;
        let corners = [-across - up, across - up, across + up, up - across];
        mesh.vertices.extend(corners.map(|corner| Vertex::new(normal + corner, normal)));
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    mesh
}

/// Two hemispheres joined by a tube, with `steps` segments to a quarter turn.
pub(super) fn round(steps: u32) -> Triangles {
    let south = (0..=steps).rev().map(|step| (-1.0, step));
    let rings = south.chain((0..=steps).map(|step| (1.0, step))).flat_map(|(end, step)| {
        let (height, width) = (end * FRAC_PI_2 * step as f32 / steps as f32).sin_cos();
        circle(4 * steps).map(move |out| Vertex::new(end * Vec3::Y, width * out + height * Vec3::Y))
    });
    skin(rings.collect(), 4 * steps)
}

pub(super) fn cylinder(around: u32) -> Triangles {
    let mut mesh = Triangles::default();
    // The radius and height of the two rings of each part, which goes with the Y of its normals.
    let [bottom, side, top] = [[(0.0, -1.0), (1.0, -1.0)], [(1.0, -1.0), (1.0, 1.0)], [(1.0, 1.0), (0.0, 1.0)]];
    for (rings, facing) in [(bottom, -1.0), (side, 0.0), (top, 1.0f32)] {
        let ring = |(radius, height): (f32, f32)| {
            let normal = move |out: Vec3| if facing == 0.0 { out } else { facing * Vec3::Y };
            circle(around).map(move |out| Vertex::new(radius * out + height * Vec3::Y, normal(out)))
        };
        let part = skin(rings.into_iter().flat_map(ring).collect(), around);
        let first = mesh.vertices.len() as u32;
        mesh.indices.extend(part.indices.iter().map(|index| first + index));
        mesh.vertices.extend(part.vertices);
    }
    mesh
}

/// A helix from the bottom of the Y axis to its top.
pub(super) fn coil() -> Triangles {
    const TURNS: usize = 11;
    const STEPS_PER_TURN: u32 = 12;
    const AROUND_WIRE: u32 = 5;
    let steps = TURNS * STEPS_PER_TURN as usize;
    let rings = circle(STEPS_PER_TURN).cycle().take(steps + 1).enumerate().flat_map(|(step, out)| {
        let height = 2.0 * step as f32 / steps as f32 - 1.0;
        // The first and last half turns wind in to meet the axis.
        let width = ((1.0 - height.abs()) * TURNS as f32).min(1.0);
        let core = width * out + height * Vec3::Y;
        circle(AROUND_WIRE).map(move |side| Vertex::new(core, side.x * out + side.z * Vec3::Y))
    });
    skin(rings.collect(), AROUND_WIRE)
}
