//! One primitive of a glTF mesh, and the pose that morph targets and a skin give it.

use draco_gltf::PrimitiveMode;
use glam::{DMat4, DVec3};

use super::data::{Data, Elements};
use super::document::{Attributes, Primitive, get};
use crate::physics::Corner;
use crate::scene::import::file::Result;
use crate::scene::import::geometry::compact;

pub(super) struct Surface<'a> {
    /// The primitive's vertices that are used, which may be few of those that it shares with others.
    pub used: Vec<u32>,
    /// Their corners are indices into `used`. Points and lines have none.
    pub triangles: Vec<[u32; 3]>,
    /// The count of its vertices or of its triangles, whichever is greater, and at least 1.
    pub size: usize,
    /// One for each that is used, or none.
    pub corners: Vec<Corner>,
    positions: Elements<3>,
    targets: &'a [Attributes],
    /// Sets of four joints for each vertex, and their weights.
    pub influences: Vec<[Elements<4>; 2]>,
}

impl<'a> Surface<'a> {
    /// `None` if the primitive has no positions, and so is not drawn.
    pub fn read(mesh: usize, slot: usize, primitive: &'a Primitive, data: &mut Data) -> Result<Option<Self>> {
        let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(None) };
        let (mode, indices) = if primitive.extensions.draco.is_some() {
            (None, Some(data.unpack(mesh, slot, primitive)?))
        } else {
            (primitive.mode, primitive.indices.map(|index| data.read(index)).transpose()?)
        };
        let positions = data.read::<3>(positions)?;
        let count = positions.len();
        let mut indices: Vec<u32> = match indices {
            Some(indices) => indices.iter().map(|&[index]| index as u32).collect(),
            None => (0..count as u32).collect(),
        };
        let used = compact(&mut indices);
        if let Some(index) = used.last().filter(|index| **index as usize >= count) {
            return Err(format!("the index {index} is out of range: there are {count} vertices"));
        }
        let strip = |(slot, run): (usize, &[u32])| [run[0], run[1 + slot % 2], run[2 - slot % 2]];
        let fan = |pair: &[u32]| [indices[0], pair[0], pair[1]];
        let triangles = match mode.map_or(Some(PrimitiveMode::Triangles), PrimitiveMode::from_gltf) {
            Some(PrimitiveMode::Triangles) => indices.as_chunks().0.to_vec(),
            Some(PrimitiveMode::TriangleStrip) => indices.windows(3).enumerate().map(strip).collect(),
            Some(PrimitiveMode::TriangleFan) => indices.windows(2).skip(1).map(fan).collect(),
            _ => Vec::new(),
        };
        let attribute = |name: &str, number: usize| primitive.attributes.get(&format!("{name}_{number}"));
        let set = |number: usize| attribute("JOINTS", number).zip(attribute("WEIGHTS", number));
        let influences = (0..).map_while(set).map(|(&joints, &weights)| Ok([data.read(joints)?, data.read(weights)?]));
        let influences = influences.collect::<Result<_>>()?;
        let size = used.len().max(triangles.len()).max(indices.len() / 3).max(1);
        Ok(Some(Self {
            used,
            triangles,
            size,
            corners: Vec::new(),
            positions,
            targets: &primitive.targets,
            influences,
        }))
    }

    /// p + Σ wᵢ Δpᵢ, over its morph targets.
    pub fn morphed(&self, weights: &[f64], data: &mut Data) -> Result<Vec<DVec3>> {
        let mut vertices: Vec<_> = self.used.iter().map(|&index| DVec3::from(self.positions[index as usize])).collect();
        for (target, &weight) in self.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            let Some(&moves) = target.get("POSITION") else { continue };
            let moves = data.read::<3>(moves)?;
            for (vertex, &index) in vertices.iter_mut().zip(&self.used) {
                *vertex += weight * DVec3::from(*get(&moves, index as usize, "morph for vertex")?);
            }
        }
        Ok(vertices)
    }

    /// Σ wⱼ Jⱼ / Σ wⱼ, over the joints that move the vertex at `slot`.
    pub fn skin_matrix(&self, slot: usize, joint_matrices: &[DMat4]) -> Result<DMat4> {
        let index = self.used[slot] as usize;
        let mut sum = DMat4::ZERO;
        let mut total = 0.0;
        for [joints, weights] in &self.influences {
            let joints = get(joints, index, "joint for vertex")?;
            let weights = get(weights, index, "weight for vertex")?;
            for (&joint, &weight) in joints.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
                sum += *get(joint_matrices, joint as usize, "joint")? * weight;
                total += weight;
            }
        }
        Ok(if total > 0.0 { sum / total } else { DMat4::IDENTITY })
    }
}
