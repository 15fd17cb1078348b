//! The triangles of every hull and small mesh, in one texture, so that different shapes share a draw call.
//!
//! An instance names its own triangles, and the vertex shader fetches them. A call draws the same number of vertices
//! for each instance, so shapes are sorted into a few classes by their size.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{ModelKey, normals};
use crate::physics::Shape;
use crate::render::Gpu;

/// Triangles in a row of the texture, if the adapter allows one so wide.
const LONGEST_ROW: u32 = 1024;
/// An instance holds its first triangle in an `f32`, which counts exactly only so far.
const MOST_ROWS: u32 = 16_384;
/// Shapes that are no longer drawn stay until there are this many, and more than those that are.
const SPARE_SHAPES: usize = 1000;

/// Each corner is a position, and a direction in three lots of ten bits.
type Triangle = [[u32; 4]; 3];

/// A shape's place in the pool.
#[derive(Clone, Copy)]
pub(in crate::render) struct Pooled {
    /// Its first triangle, and how many it has.
    span: [f32; 2],
    class: u8,
    /// Half the least side of the box around it, in metres.
    pub half_thickness: f32,
}

impl Pooled {
    #[inline]
    pub fn class(self) -> usize {
        self.class.into()
    }

    /// What its instances have in place of an extent.
    #[inline]
    pub fn extent(self) -> Vec3 {
        Vec3::new(self.span[0], self.span[1], 0.0)
    }
}

pub(in crate::render) struct Pool {
    triangles: Vec<Triangle>,
    places: FxHashMap<ModelKey, Option<Pooled>>,
    /// Triangles in a row.
    row: usize,
    most_rows: u32,
    texture: Option<wgpu::TextureView>,
    /// How many of the triangles the texture has.
    uploaded: usize,
}

impl Pool {
    /// The most triangles in each class. Every hull fits the last.
    pub const CLASSES: [u32; 12] = [16, 24, 36, 54, 80, 120, 180, 270, 400, 640, 1024, 1536];

    /// `max_side` is that of the adapter's largest texture.
    pub fn new(max_side: u32) -> Self {
        let row = LONGEST_ROW.min(max_side / 3) as usize;
        let most_rows = max_side.min(MOST_ROWS);
        Self { triangles: Vec::new(), places: FxHashMap::default(), row, most_rows, texture: None, uploaded: 0 }
    }

    /// Adds a hull or a mesh if it is new. `None` if it is too large, or there is no room.
    pub fn place(&mut self, shape: &Shape) -> Option<Pooled> {
        let key = match shape {
            Shape::Hull(hull) => ModelKey::Hull(hull.key()),
            Shape::Mesh(mesh) if class_of(mesh.triangles().len()).is_some() => ModelKey::Mesh(mesh.key()),
            _ => return None,
        };
        *self.places.entry(key).or_insert_with(|| {
            let corners = corners(shape);
            let first = self.triangles.len();
            let [low, high] = shape.local_bounds();
            let class =
                class_of(corners.len()).filter(|_| first + corners.len() <= self.row * self.most_rows as usize)?;
            self.triangles.extend(corners.iter().map(|triangle| triangle.map(pack)));
            let half_thickness = 0.5 * (high - low).min_element();
            Some(Pooled { span: [first as f32, corners.len() as f32], class, half_thickness })
        })
    }

    /// Empties it if the last picture, with this many hulls and meshes, can have used little of it. Returns whether
    /// it did.
    pub fn evict_if_stale(&mut self, drawn: usize) -> bool {
        let is_stale = self.places.len() > 2 * drawn + SPARE_SHAPES;
        if is_stale {
            *self = Self::new(self.most_rows);
        }
        is_stale
    }

    /// The texture, with every triangle so far.
    pub fn upload(&mut self, gpu: &Gpu) -> &wgpu::TextureView {
        let rows = self.triangles.len().div_ceil(self.row) as u32;
        if self.texture.take_if(|view| view.texture().height() < rows).is_some() {
            self.uploaded = 0;
        }
        let view = self.texture.get_or_insert_with(|| {
            let size = [3 * self.row as u32, (rows + rows / 2).min(self.most_rows).max(1), 1];
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            gpu.texture(size.into(), wgpu::TextureFormat::Rgba32Uint, 1, usage)
        });
        if self.uploaded < self.triangles.len() {
            for (y, row) in (0..).zip(self.triangles.chunks(self.row)).skip(self.uploaded / self.row) {
                let origin = wgpu::Origin3d { x: 0, y, z: 0 };
                let size = wgpu::Extent3d { width: 3 * row.len() as u32, ..Default::default() };
                let place = wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() };
                gpu.queue.write_texture(place, bytemuck::cast_slice(row), Default::default(), size);
            }
            self.uploaded = self.triangles.len();
        }
        view
    }
}

fn class_of(triangles: usize) -> Option<u8> {
    Pool::CLASSES.iter().position(|most| triangles <= *most as usize).map(|class| class as u8)
}

fn corners(shape: &Shape) -> Vec<[(Vec3, Vec3); 3]> {
    match shape {
        Shape::Hull(hull) => normals::faceted(hull),
        Shape::Mesh(mesh) => {
            let mesh = normals::creased(mesh.vertices(), mesh.triangles());
            let corner = |index: u32| (mesh.vertices[index as usize].core, mesh.vertices[index as usize].normal);
            mesh.indices.as_chunks().0.iter().map(|triangle| triangle.map(corner)).collect()
        }
        _ => Vec::new(),
    }
}

fn pack((position, direction): (Vec3, Vec3)) -> [u32; 4] {
    let [x, y, z] = position.to_array().map(f32::to_bits);
    let steps = (511.0 * direction + 511.5).as_uvec3();
    [x, y, z, steps.x | steps.y << 10 | steps.z << 20]
}
