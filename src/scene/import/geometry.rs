//! The vertices and triangles that every mesh format is read into.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::coat::Coat;
use super::file::Result;
use crate::physics::{Error, Hull, Mesh, Paint, Shape};
use crate::scene::limits::MAX_TRIANGLES;

/// Beyond this many metres a shape gets a local origin, since an `f32` there is good to only 0.06 mm.
const FAR: f64 = 1000.0;

/// What a mesh file holds. A cloud of points has no triangles.
#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The other files that it was read from.
    pub companions: Vec<PathBuf>,
    pub coat: Coat,
    paint: Option<Arc<Paint>>,
}

/// The engine's error, with its key as a plain word, since a mesh file has no keys.
fn explain(error: Error) -> String {
    match error {
        Error::Invalid { key, cause } => format!("its {key} {cause}"),
        other => other.to_string(),
    }
}

pub fn check_count(count: usize) -> Result<()> {
    if count > MAX_TRIANGLES {
        return Err(format!("the mesh is over the limit of {MAX_TRIANGLES} triangles or vertices"));
    }
    Ok(())
}

impl Geometry {
    pub fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { vertices, triangles, ..Self::default() }
    }

    /// Reads the textures, the first time. Returns a notice for each part of the paint that is left out.
    pub fn load_paint(&mut self, path: &Path) -> Vec<String> {
        let (paint, notices) = std::mem::take(&mut self.coat).load(self.triangles.len(), &mut self.companions);
        self.paint = paint.map(Arc::new).or(self.paint.take());
        notices.iter().map(|notice| format!("{}: {notice}", path.display())).collect()
    }

    /// Drops the triangles that have two corners at one slot, and then the vertices that no triangle uses,
    /// which would stretch a hull. A cloud of points is left as it is.
    pub fn prune(&mut self) {
        let Self { vertices, triangles, coat, .. } = self;
        let is_kept = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            a != b && b != c && c != a
        };
        let mut kept = triangles.iter().map(is_kept);
        coat.corners.retain(|_| kept.next() == Some(true));
        triangles.retain(is_kept);
        if !triangles.is_empty() {
            *vertices =
                compact(triangles.as_flattened_mut()).into_iter().map(|index| vertices[index as usize]).collect();
        }
    }

    /// The point of the scaled file that its shape is measured from: zero, unless the whole lies [`FAR`] from there.
    pub fn local_origin(&self, scale: DVec3) -> DVec3 {
        let scaled = || self.vertices.iter().map(|vertex| vertex * scale);
        let [low, high] = [DVec3::min, DVec3::max].map(|pick| scaled().reduce(pick).unwrap_or_default());
        if low.max(-high).max_element() > FAR { low.midpoint(high).round() } else { DVec3::ZERO }
    }

    /// The vertices, scaled and measured from the local origin.
    fn points(&self, scale: DVec3) -> Vec<Vec3> {
        let origin = self.local_origin(scale);
        self.vertices.iter().map(|vertex| (vertex * scale - origin).as_vec3()).collect()
    }

    /// Its hull if `kind` is "hull", and otherwise its mesh.
    pub fn shape(&self, kind: &str, scale: DVec3) -> Result<Shape> {
        match kind {
            "hull" => Hull::new(&self.points(scale)).map(Shape::Hull).map_err(explain),
            _ => self.mesh(scale).map(Shape::Mesh),
        }
    }

    pub fn mesh(&self, scale: DVec3) -> Result<Mesh> {
        if self.triangles.is_empty() {
            return Err("the file has no triangles".to_owned());
        }
        let sign = scale.signum().element_product();
        let triangles = self.triangles.iter().map(|&triangle| orient(triangle, sign)).collect();
        let paint = self.paint.clone().map(|paint| if sign < 0.0 { paint.flipped().into() } else { paint });
        Mesh::painted(self.points(scale), triangles, paint).map_err(explain)
    }
}

/// A triangle, turned over if its transform's `determinant` shows a mirror, so that it still faces outwards.
pub fn orient<T>([a, b, c]: [T; 3], determinant: f64) -> [T; 3] {
    if determinant < 0.0 { [a, c, b] } else { [a, b, c] }
}

/// Numbers the indices afresh from 0, keeping their order, and returns the old number of each new one.
pub fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    used
}
