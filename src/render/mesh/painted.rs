//! A mesh that has its own colours and textures.

use image::{RgbaImage, imageops};
use rustc_hash::FxHashMap;
use wgpu::util::DeviceExt;

use super::{Triangles, Vertex, normals};
use crate::physics::{Mesh, Paint, Texture};
use crate::render::Gpu;
use crate::render::resources::{Layout, Resource, Slot};

/// The triangles that have each of the textures, after those that have none.
pub(super) fn by_texture(mesh: &Mesh, paint: &Paint) -> Vec<(Triangles, Option<Texture>)> {
    let smooth = normals::creased(mesh.vertices(), mesh.triangles());
    let is_drawn = |(triangle, _): &(&[u32; 3], _)| normals::directions(mesh.vertices(), triangle).is_some();
    let drawn = mesh.triangles().iter().zip(&paint.corners).filter(is_drawn).map(|(_, corners)| corners);
    let textures = [Texture::white()].into_iter().chain(paint.textures.iter().cloned());
    let mut parts = Vec::from_iter(textures.map(|texture| (Triangles::default(), Some(texture))));
    let mut places = FxHashMap::default();
    for (indices, corners) in smooth.indices.as_chunks::<3>().0.iter().zip(drawn) {
        let texture = corners[0].texture;
        let (Triangles { vertices, indices: own }, _) = &mut parts[usize::from(texture)];
        for (&index, corner) in indices.iter().zip(corners) {
            let [red, green, blue] = corner.color;
            own.push(*places.entry((texture, index, corner.color, corner.uv.map(f32::to_bits))).or_insert_with(|| {
                let color = [red, green, blue, 255];
                vertices.push(Vertex { uv: corner.uv.into(), color, ..smooth.vertices[index as usize] });
                vertices.len() as u32 - 1
            }));
        }
    }
    parts
}

pub(in crate::render) struct TextureBinder {
    pub layout: Layout,
    sampler: wgpu::Sampler,
}

impl TextureBinder {
    pub fn new(gpu: &Gpu) -> Self {
        let [address_mode_u, address_mode_v] = [wgpu::AddressMode::Repeat; 2];
        let [mag_filter, min_filter] = [wgpu::FilterMode::Linear; 2];
        let mipmap_filter = wgpu::MipmapFilterMode::Linear;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter,
            min_filter,
            mipmap_filter,
            ..Default::default()
        });
        Self { layout: Layout::new(gpu, &[Slot::Filtered, Slot::Sampler]), sampler }
    }

    /// Uploads it with its mipmaps.
    pub fn bind(&self, gpu: &Gpu, &Texture { size: [width, height], ref pixels }: &Texture) -> wgpu::BindGroup {
        let opaque = pixels.iter().flat_map(|&[red, green, blue]| [red, green, blue, 255]).collect();
        let halve = |image: &RgbaImage| {
            let [width, height] = [image.width(), image.height()].map(|side| (side / 2).max(1));
            (image.len() > 4).then(|| imageops::thumbnail(image, width, height))
        };
        let levels = Vec::from_iter(std::iter::successors(RgbaImage::from_raw(width, height, opaque), halve));
        let descriptor = wgpu::TextureDescriptor {
            label: Some("paint"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8UnormSrgb,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let bytes = Vec::from_iter(levels.into_iter().map(RgbaImage::into_raw)).concat();
        let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &bytes);
        let view = texture.create_view(&Default::default());
        self.layout.bind(gpu, [Resource::TextureView(&view), Resource::Sampler(&self.sampler)])
    }
}
