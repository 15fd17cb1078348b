//! Mesh files: OBJ, STL, glTF and GLB. Only positions and faces are read.

mod gltf;
mod obj;
mod source;
mod stl;

use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};

use super::SceneError;
use super::limits::MAX_TRIANGLES;
use crate::physics::{Error, Mesh};

/// A shape's own coordinates are `f32`, which this many metres out is good to only 0.06 mm.
const FAR: f64 = 1000.0;

/// The value, or the cause of its absence, worded to follow the file's name.
type Parsed<T> = Result<T, String>;

type Reader = fn(&Path) -> Parsed<Geometry>;

const READERS: [(&str, Reader); 4] =
    [("obj", obj::read), ("stl", stl::read), ("gltf", gltf::read), ("glb", gltf::read)];

/// What a mesh file holds. A cloud of points has no triangles.
#[derive(Default)]
pub(super) struct Geometry {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The other files that it was read from.
    pub companions: Vec<PathBuf>,
}

/// Whether the path's extension is that of a mesh file.
pub fn is_mesh_file(path: &Path) -> bool {
    reader(path).is_some()
}

/// Reads an OBJ, STL, glTF or GLB file as one mesh.
///
/// One that lies wholly over 1 km from its origin, as survey data does, is moved to there, so that it keeps its detail.
pub fn load_mesh(path: &Path) -> Result<Mesh, SceneError> {
    let mesh = read(path).and_then(|geometry| geometry.mesh(DVec3::ONE));
    mesh.map_err(|cause| SceneError::new(&path.display().to_string(), cause))
}

/// A copy of `mesh` that is centred on its bounds, and whose longest side is `size`.
pub fn fitted(mesh: &Mesh, size: f32) -> Result<Mesh, Error> {
    let used = || mesh.triangles().as_flattened().iter().map(|&index| mesh.vertices()[index as usize]);
    let [low, high] = [Vec3::min, Vec3::max].map(|pick| used().reduce(pick).unwrap_or_default());
    let (center, scale) = (low.midpoint(high), size / (high - low).max_element());
    Mesh::new(mesh.vertices().iter().map(|vertex| (vertex - center) * scale).collect(), mesh.triangles().to_vec())
}

fn reader(path: &Path) -> Option<Reader> {
    let extension = path.extension()?;
    READERS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)).map(|(_, reader)| *reader)
}

pub(super) fn read(path: &Path) -> Parsed<Geometry> {
    source::check(path)?;
    let mut geometry = reader(path).ok_or("a mesh file's name must end in .obj, .stl, .gltf or .glb")?(path)?;
    if let Some(vertex) = geometry.vertices.iter().find(|vertex| !vertex.is_finite()) {
        return Err(format!("a vertex is not finite: {vertex}"));
    }
    geometry.prune();
    if geometry.vertices.is_empty() { Err("the file has no vertices".to_owned()) } else { Ok(geometry) }
}

/// What physics refuses, with its key as a plain word: a mesh file has no keys.
pub(super) fn explain(error: Error) -> String {
    match error {
        Error::Invalid { key, cause } => format!("its {key} {cause}"),
        other => other.to_string(),
    }
}

fn check_count(count: usize) -> Parsed<()> {
    if count > MAX_TRIANGLES {
        return Err(format!("the mesh is over the limit of {MAX_TRIANGLES} triangles or vertices"));
    }
    Ok(())
}

impl Geometry {
    /// Drops the triangles that have two corners at one place, and then the vertices that no triangle uses,
    /// which would stretch a hull. A cloud of points is left as it is.
    fn prune(&mut self) {
        let Self { vertices, triangles, .. } = self;
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            a != b && b != c && c != a
        });
        if !triangles.is_empty() {
            *vertices =
                compact(triangles.as_flattened_mut()).into_iter().map(|index| vertices[index as usize]).collect();
        }
    }

    /// The point of the scaled file that its shape is measured from: the origin, unless the whole lies [`FAR`] from that.
    pub fn datum(&self, scale: DVec3) -> DVec3 {
        let scaled = || self.vertices.iter().map(|vertex| vertex * scale);
        let [low, high] = [DVec3::min, DVec3::max].map(|pick| scaled().reduce(pick).unwrap_or_default());
        if low.max(-high).max_element() > FAR { low.midpoint(high).round() } else { DVec3::ZERO }
    }

    /// Scaled, and measured from the datum.
    pub fn points(&self, scale: DVec3) -> Vec<Vec3> {
        let datum = self.datum(scale);
        self.vertices.iter().map(|vertex| (vertex * scale - datum).as_vec3()).collect()
    }

    pub fn mesh(&self, scale: DVec3) -> Parsed<Mesh> {
        if self.triangles.is_empty() {
            return Err("the file has no triangles".to_owned());
        }
        let triangles = self.triangles.iter().map(|&triangle| wound(triangle, scale.signum().element_product()));
        Mesh::new(self.points(scale), triangles.collect()).map_err(explain)
    }
}

/// A triangle, turned over if its transform's `determinant` shows a mirror, so that it still faces outwards.
pub(super) fn wound([a, b, c]: [u32; 3], determinant: f64) -> [u32; 3] {
    if determinant < 0.0 { [a, c, b] } else { [a, b, c] }
}

/// Numbers the indices afresh from 0, keeping their order, and returns the old number of each new one.
fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    used
}
