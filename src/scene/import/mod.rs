//! Mesh files: OBJ, STL, glTF and GLB. Positions, faces, colours and base textures are read.

mod coat;
mod file;
mod geometry;
mod gltf;
mod mtl;
mod obj;
mod stl;
pub(super) mod texture;

use std::path::Path;

use glam::{DVec3, Vec3};

use self::file::Result;
pub(super) use self::geometry::{Geometry, orient};
use super::SceneError;
use crate::physics::{Error, Mesh};

type Reader = fn(&Path) -> Result<Geometry>;

const READERS: [(&str, Reader); 4] =
    [("obj", obj::read), ("stl", stl::read), ("gltf", gltf::read), ("glb", gltf::read)];

/// Whether the path's extension is that of a mesh file.
pub fn is_mesh_file(path: &Path) -> bool {
    reader(path).is_some()
}

/// Reads an OBJ, STL, glTF or GLB file as one mesh.
///
/// A mesh that lies wholly over 1 km from its origin, as survey data does, is centred, so that it keeps its detail.
pub fn load_mesh(path: &Path) -> Result<Mesh, SceneError> {
    load_mesh_with_notices(path).map(|(mesh, _)| mesh)
}

/// Also says what of its colours and textures could not be read.
pub(crate) fn load_mesh_with_notices(path: &Path) -> Result<(Mesh, Vec<String>), SceneError> {
    let load = |mut geometry: Geometry| {
        let notices = geometry.load_paint(path);
        Ok((geometry.mesh(DVec3::ONE)?, notices))
    };
    read(path).and_then(load).map_err(|cause| SceneError::new(&path.display().to_string(), cause))
}

/// A copy of `mesh` that is centred on its bounds, and whose longest side is `size`.
pub fn fitted(mesh: &Mesh, size: f32) -> Result<Mesh, Error> {
    let used = || mesh.triangles().as_flattened().iter().map(|&index| mesh.vertices()[index as usize]);
    let [low, high] = [Vec3::min, Vec3::max].map(|pick| used().reduce(pick).unwrap_or_default());
    let center = low.midpoint(high);
    let scale = size / (high - low).max_element();
    mesh.reshaped(mesh.vertices().iter().map(|vertex| (vertex - center) * scale).collect(), false)
}

fn reader(path: &Path) -> Option<Reader> {
    let extension = path.extension()?;
    READERS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)).map(|(_, reader)| *reader)
}

pub(super) fn read(path: &Path) -> Result<Geometry> {
    file::check(path)?;
    let mut geometry = reader(path).ok_or("a mesh file's name must end in .obj, .stl, .gltf or .glb")?(path)?;
    if let Some(vertex) = geometry.vertices.iter().find(|vertex| !vertex.is_finite()) {
        return Err(format!("a vertex is not finite: {vertex}"));
    }
    geometry.prune();
    if geometry.vertices.is_empty() { Err("the file has no vertices".to_owned()) } else { Ok(geometry) }
}
