//! glTF 2.0, as JSON or as GLB: what a viewer would draw of its scene, before any animation.

mod data;
mod document;
mod nodes;
mod paint;
mod surface;

use std::path::Path;

use glam::{DAffine3, DMat3, DVec3};

use self::data::Data;
use self::document::{Document, Node, get};
use self::paint::Looks;
use self::surface::Surface;
use super::file::{self, Result};
use super::geometry::{Geometry, check_count, orient};
use crate::physics::Corner;
use crate::scene::text::decode_lossy;

pub(super) fn read(path: &Path) -> Result<Geometry> {
    let bytes = file::bytes(path)?;
    let json;
    let bytes = match bytes[..] {
        // Some exporters pad a GLB beyond the length that its header gives.
        [b'g', b'l', b'T', b'F', 2, 0, 0, 0, a, b, c, d, ..] => {
            bytes.get(..u32::from_le_bytes([a, b, c, d]) as usize).unwrap_or(&bytes)
        }
        [b'g', b'l', b'T', b'F', ..] => &bytes,
        _ => {
            json = decode_lossy(&bytes).0;
            json.as_bytes()
        }
    };
    let json = draco_gltf::parse_gltf_container(bytes).map_err(data::explain)?.json;
    let mut document = Document::parse(json)?;
    let folder = path.parent().unwrap_or(path);
    // A library of meshes has nothing to place them.
    if document.nodes.is_empty() {
        (document.scene, document.scenes) = Default::default();
        document.nodes = (0..document.meshes.len()).map(|mesh| Node { mesh: Some(mesh), ..Node::default() }).collect();
    }
    let mut merger = Merger {
        data: Data::load(bytes, &document.accessors, folder)?,
        looks: Looks::parse(json),
        folder,
        transforms: nodes::transforms(&document)?,
        document: &document,
        geometry: Geometry::default(),
        size: 0,
    };
    // Each mesh is read once, however many nodes show it.
    let mut placed: Vec<_> =
        nodes::shown(&document)?.into_iter().filter_map(|node| Some((document.nodes[node].mesh?, node))).collect();
    placed.sort_by_key(|(mesh, _)| *mesh);
    for nodes in placed.chunk_by(|a, b| a.0 == b.0) {
        merger.add_mesh(nodes[0].0, nodes.iter().map(|(_, node)| *node))?;
    }
    merger.geometry.companions = merger.data.files;
    Ok(merger.geometry)
}

struct Merger<'a> {
    document: &'a Document,
    data: Data<'a>,
    looks: Result<Looks>,
    folder: &'a Path,
    transforms: Vec<DAffine3>,
    geometry: Geometry,
    /// The total size of every copy of every surface so far. A small file can ask for a great many.
    size: usize,
}

impl Merger<'_> {
    fn add_mesh(&mut self, index: usize, nodes: impl Iterator<Item = usize> + Clone) -> Result<()> {
        let mesh = get(&self.document.meshes, index, "mesh")?;
        for (slot, primitive) in mesh.primitives.iter().enumerate() {
            let Some(mut surface) = Surface::read(index, slot, primitive, &mut self.data)? else { continue };
            let coat = &mut self.geometry.coat;
            let looks = self.looks.as_ref().map_err(String::clone);
            match looks.and_then(|looks| looks.corners(primitive, &surface.used, &mut self.data, coat, self.folder)) {
                Ok(corners) => surface.corners = corners,
                Err(cause) => coat.note(format!("some of it is drawn in a plain colour: {cause}")),
            }
            nodes.clone().try_for_each(|node| self.add_surface(&surface, node, &mesh.weights))?;
        }
        Ok(())
    }

    fn add_surface(&mut self, surface: &Surface, index: usize, mesh_weights: &[f64]) -> Result<()> {
        let node = &self.document.nodes[index];
        let instances = nodes::instances(node.instances(), &mut self.data)?;
        self.size = self.size.saturating_add(surface.size.saturating_mul(instances.len().max(1)));
        check_count(self.size)?;
        let mut vertices = surface.morphed(node.weights.as_deref().unwrap_or(mesh_weights), &mut self.data)?;
        // Joints place a skinned mesh in the world, and its own node does not.
        if let Some(skin) = node.skin.filter(|_| !surface.influences.is_empty()) {
            let skin = get(&self.document.skins, skin, "skin")?;
            let joints = nodes::joint_matrices(skin, &self.transforms, &mut self.data)?;
            self.size += joints.len();
            let mut determinant = 0.0;
            for (slot, vertex) in vertices.iter_mut().enumerate() {
                let matrix = DAffine3::from_mat4(surface.skin_matrix(slot, &joints)?);
                *vertex = matrix.transform_point3(*vertex);
                determinant += matrix.matrix3.determinant();
            }
            self.append(surface, vertices.into_iter(), determinant);
            return Ok(());
        }
        let placement = self.transforms[index];
        for transform in instances.map(|instance| placement * instance).filter(|each| !is_collapsed(each.matrix3)) {
            let placed = vertices.iter().map(|&vertex| transform.transform_point3(vertex));
            self.append(surface, placed, transform.matrix3.determinant());
        }
        Ok(())
    }

    fn append(&mut self, surface: &Surface, placed: impl Iterator<Item = DVec3>, determinant: f64) {
        let Geometry { vertices, triangles, coat, .. } = &mut self.geometry;
        let first = vertices.len() as u32;
        let oriented = surface.triangles.iter().map(|&triangle| orient(triangle, determinant));
        if !surface.corners.is_empty() {
            coat.corners.resize(triangles.len(), [Corner::WHITE; 3]);
            coat.corners.extend(oriented.clone().map(|triangle| triangle.map(|index| surface.corners[index as usize])));
        }
        triangles.extend(oriented.map(|triangle| triangle.map(|index| first + index)));
        vertices.extend(placed);
    }
}

/// Whether it leaves nothing any area. A scale of zero is the usual way to hide a node.
fn is_collapsed(DMat3 { x_axis: x, y_axis: y, z_axis: z }: DMat3) -> bool {
    [x.cross(y), y.cross(z), z.cross(x)] == [DVec3::ZERO; 3]
}
