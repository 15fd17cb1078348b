//! The triangles of each kind of shape.
//!
//! A vertex lies at `core * extent + normal * radius`, with the extent and radius of its instance.
//! So one mesh serves every box, one every sphere and capsule, and one every cylinder, whatever their proportions.

mod cache;
mod creased;
mod faceted;
mod pool;
mod primitives;

pub(super) use cache::MeshCache;
use glam::{Vec2, Vec3};
pub(super) use pool::{Pool, Pooled};

use super::Quality;
use crate::physics::{Hull, Mesh};

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    pub core: Vec3,
    pub normal: Vec3,
    /// A place in a cloth's pattern, which repeats at whole numbers.
    pub weave: Vec2,
}

impl Vertex {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 7 => Float32x2];

    fn new(core: Vec3, normal: Vec3) -> Self {
        Self { core, normal, weave: Vec2::ZERO }
    }
}

/// What a mesh is made from. A round one is `fine` where it is large on the screen.
#[derive(Clone)]
pub(super) enum Model {
    Cube,
    /// A capsule, or with no extent a sphere.
    Round {
        fine: bool,
    },
    Cylinder {
        fine: bool,
    },
    /// A spring along Y, whose wire has the instance's radius.
    Coil,
    /// Only if the pool is full.
    Hull(Hull),
    Mesh(Mesh),
}

/// Models with equal keys have the same triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ModelKey {
    Cube,
    Round(bool),
    Cylinder(bool),
    Coil,
    Hull(u64),
    Mesh(u64),
}

impl Model {
    pub fn key(&self) -> ModelKey {
        match self {
            Self::Cube => ModelKey::Cube,
            Self::Round { fine } => ModelKey::Round(*fine),
            Self::Cylinder { fine } => ModelKey::Cylinder(*fine),
            Self::Coil => ModelKey::Coil,
            Self::Hull(hull) => ModelKey::Hull(hull.key()),
            Self::Mesh(mesh) => ModelKey::Mesh(mesh.key()),
        }
    }

    fn triangles(&self, quality: Quality) -> Triangles {
        match self {
            Self::Cube => primitives::cube(),
            Self::Round { fine } => primitives::round(quality.quarter_steps(*fine)),
            Self::Cylinder { fine } => primitives::cylinder(4 * quality.quarter_steps(*fine)),
            Self::Coil => primitives::coil(),
            Self::Hull(hull) => {
                let corners = faceted::corners(hull);
                let flat = |[(middle, normal), (a, _), (b, _)]: [(Vec3, Vec3); 3]| {
                    [middle, a, b].map(|core| Vertex::new(core, normal))
                };
                Triangles {
                    indices: (0..3 * corners.len() as u32).collect(),
                    vertices: corners.into_iter().flat_map(flat).collect(),
                }
            }
            Self::Mesh(mesh) => creased::triangles(mesh.vertices(), mesh.triangles()),
        }
    }
}

/// Triangles wound counter-clockwise, seen from outside.
#[derive(Default)]
struct Triangles {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Triangles {
    /// Pieces of at most `most` triangles, each with only its own vertices.
    fn split(self, most: usize) -> Vec<Self> {
        if self.indices.len() <= 3 * most {
            return vec![self];
        }
        let piece = |indices: &[u32]| {
            let (mut vertices, mut places) = (Vec::new(), vec![u32::MAX; self.vertices.len()]);
            let renumber = |&index: &u32| {
                let place = &mut places[index as usize];
                if *place == u32::MAX {
                    *place = vertices.len() as u32;
                    vertices.push(self.vertices[index as usize]);
                }
                *place
            };
            let indices = indices.iter().map(renumber).collect();
            Self { vertices, indices }
        };
        self.indices.chunks(3 * most).map(piece).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    /// Right only if the mesh is closed and wound outwards.
    fn volume(mesh: &Triangles, extent: Vec3, radius: f32) -> f32 {
        let place = |index: u32| {
            let vertex = mesh.vertices[index as usize];
            vertex.core * extent + vertex.normal * radius + Vec3::ONE
        };
        mesh.indices.chunks(3).map(|t| place(t[0]).dot(place(t[1]).cross(place(t[2]))) / 6.0).sum()
    }

    #[test]
    fn meshes_enclose_the_volumes_of_their_shapes() {
        let octahedron = Hull::new(&[Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z]).unwrap();
        for (model, extent, radius, expected) in [
            (Model::Cube, Vec3::new(1.0, 2.0, 3.0), 0.0, 48.0),
            (Model::Round { fine: true }, Vec3::ZERO, 1.0, 4.0 / 3.0 * PI),
            (Model::Round { fine: true }, Vec3::Y, 1.0, 10.0 / 3.0 * PI),
            (Model::Cylinder { fine: true }, Vec3::new(2.0, 0.5, 2.0), 0.0, 4.0 * PI),
            (Model::Hull(octahedron), Vec3::ONE, 0.0, 4.0 / 3.0),
        ] {
            let found = volume(&model.triangles(Quality::Full), extent, radius);
            assert!((found / expected - 1.0).abs() < 0.01, "{:?}: {found}", model.key());
        }
    }

    #[test]
    fn a_split_mesh_keeps_every_triangle_in_pieces_that_fit() {
        let pieces = primitives::cube().split(5);
        assert!(pieces.len() == 3 && pieces.iter().all(|piece| piece.vertices.len() <= 15));
        assert!((pieces.iter().map(|piece| volume(piece, Vec3::ONE, 0.0)).sum::<f32>() - 8.0).abs() < 1e-4);
    }
}
