//! What a mesh is made from.

use glam::Vec3;

use super::{Triangles, Vertex, normals, painted, primitives};
use crate::physics::{Hull, Mesh, Texture};
use crate::render::Quality;

/// A round model is `fine` where it is large on the screen. `Round` is a capsule or, with no extent, a sphere.
/// `Coil` is a spring along Y whose wire has the instance's radius. `Hull` is used only when the pool is full.
#[derive(Clone)]
pub enum Model {
    Cube,
    Round { fine: bool },
    Cylinder { fine: bool },
    Coil,
    Hull(Hull),
    Mesh(Mesh),
    Painted(Mesh),
}

/// Models with equal keys have the same triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModelKey {
    Cube,
    Round(bool),
    Cylinder(bool),
    Coil,
    Hull(u64),
    Mesh(u64),
    Painted(u64),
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
            Self::Painted(mesh) => ModelKey::Painted(mesh.key()),
        }
    }

    /// Each is drawn apart, with its texture.
    pub(super) fn parts(&self, quality: Quality) -> Vec<(Triangles, Option<Texture>)> {
        match self {
            Self::Painted(mesh) if let Some(paint) = mesh.paint() => painted::by_texture(mesh, paint),
            _ => vec![(self.triangles(quality), None)],
        }
    }

    fn triangles(&self, quality: Quality) -> Triangles {
        match self {
            Self::Cube => primitives::cube(),
            Self::Round { fine } => primitives::round(quality.quarter_steps(*fine)),
            Self::Cylinder { fine } => primitives::cylinder(4 * quality.quarter_steps(*fine)),
            Self::Coil => primitives::coil(),
            Self::Hull(hull) => {
                let corners = normals::faceted(hull);
                let flat = |[(middle, normal), (a, _), (b, _)]: [(Vec3, Vec3); 3]| {
                    [middle, a, b].map(|core| Vertex::new(core, normal))
                };
                let indices = (0..3 * corners.len() as u32).collect();
                Triangles { indices, vertices: corners.into_iter().flat_map(flat).collect() }
            }
            Self::Mesh(mesh) | Self::Painted(mesh) => normals::creased(mesh.vertices(), mesh.triangles()),
        }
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
