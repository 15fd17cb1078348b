//! The meshes of cloth, soft bodies and balloons, made afresh for each picture.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wgpu::{RenderPass, RenderPipeline as Pipeline};

use super::instance::{Instance, Phase, Shading, highlighted};
use super::mesh::Vertex;
use super::resources::StreamBuffer;
use super::{Camera, Gpu, Matter, Skin};
use crate::physics::Pose;

/// A square sheet has this many repeats of its pattern along a side.
const CHECKS: f32 = 7.0;

pub(super) struct Skins {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    /// Each has the instance at its own place in this list.
    calls: Vec<(Shading, Phase, Range<u32>)>,
    vertex_buffer: StreamBuffer,
    index_buffer: StreamBuffer,
    instance_buffer: StreamBuffer,
}

impl Skins {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            calls: Vec::new(),
            vertex_buffer: StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
            index_buffer: StreamBuffer::new(gpu, wgpu::BufferUsages::INDEX),
            instance_buffer: StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
        }
    }

    pub fn fill(&mut self, gpu: &Gpu, camera: &Camera, matter: &Matter) {
        self.vertices.clear();
        self.indices.clear();
        self.calls.clear();
        let most = gpu.device.limits().max_buffer_size as usize / size_of::<Vertex>();
        let mut instances = Vec::new();
        for skin in &matter.skins {
            let (first_vertex, first_index) = (self.vertices.len(), self.indices.len());
            if first_vertex + skin.positions.len() > most {
                break;
            }
            push_vertices(&mut self.vertices, skin, matter.lag);
            self.indices.extend(skin.triangles.as_flattened().iter().map(|index| first_vertex as u32 + index));
            let shading = if skin.flat.is_some() { Shading::Cloth } else { Shading::Jelly };
            let phase = if skin.is_ghost { Phase::Ghost } else { Phase::Opaque };
            self.calls.push((shading, phase, first_index as u32..self.indices.len() as u32));
            let pose = Pose { position: skin.origin, ..Pose::default() };
            instances.push(Instance::new(camera, pose, highlighted(skin.color, skin.highlight), Vec3::ONE, 0.0));
        }
        self.vertex_buffer.set(gpu, &self.vertices);
        self.index_buffer.set(gpu, &self.indices);
        self.instance_buffer.set(gpu, &instances);
    }

    /// Draws those of one phase, and returns how many calls that took.
    pub fn draw(&self, pass: &mut RenderPass, phase: Phase, pipeline: impl Fn(Shading) -> Option<Pipeline>) -> usize {
        let calls = (0..).zip(&self.calls).filter(|(_, call)| call.1 == phase);
        let mut drawn = 0;
        for (instance, (shading, _, indices)) in calls {
            let Some(pipeline) = pipeline(*shading) else { continue };
            drawn += 1;
            pass.set_pipeline(&pipeline);
            self.vertex_buffer.bind(pass, 0);
            self.instance_buffer.bind(pass, 1);
            pass.set_index_buffer(self.index_buffer.buffer.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(indices.clone(), 0, instance..instance + 1);
        }
        drawn
    }
}

/// Each normal is the mean of the triangles' around it, weighted by their areas.
fn push_vertices(vertices: &mut Vec<Vertex>, skin: &Skin, lag: f32) {
    let first = vertices.len();
    let points = skin.positions.iter().zip(skin.velocities);
    vertices.extend(points.map(|(position, velocity)| Vertex::new(position - lag * velocity, Vec3::ZERO)));
    let vertices = &mut vertices[first..];
    for triangle in skin.triangles {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].core);
        let area = (b - a).cross(c - a);
        triangle.iter().for_each(|index| vertices[*index as usize].normal += area);
    }
    vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Y));
    if let Some(flat) = skin.flat {
        let half = flat.iter().fold(Vec2::splat(1e-6), |half, point| half.max(point.xz().abs()));
        let check = 2.0 * half.element_product().sqrt() / CHECKS;
        vertices.iter_mut().zip(flat).for_each(|(vertex, point)| vertex.uv = point.xz() / check);
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::render::Highlight;

    #[test]
    fn a_fold_is_smooth_and_is_shown_where_it_was_a_moment_ago() {
        let positions = &[Vec3::ZERO, Vec3::Z, Vec3::new(1.0, -1.0, 0.0), Vec3::new(-1.0, -1.0, 0.0)];
        let skin = Skin {
            origin: DVec3::ZERO,
            positions,
            velocities: &[Vec3::X; 4],
            triangles: &[[0, 1, 2], [1, 0, 3]],
            flat: None,
            color: [0; 3],
            highlight: Highlight::None,
            is_ghost: false,
        };
        let mut vertices = Vec::new();
        push_vertices(&mut vertices, &skin, 0.25);
        assert_eq!((vertices[0].core, vertices[0].normal), (Vec3::X * -0.25, Vec3::Y));
        assert!(vertices[2].normal.distance(Vec3::new(1.0, 1.0, 0.0).normalize()) < 1e-6);
    }
}
