//! Groups of resources, described by the kind of each.

pub(super) use wgpu::BindingResource as Resource;

use super::Gpu;

#[derive(Clone, Copy)]
pub(super) enum Slot {
    Uniform,
    /// A texture of unsigned integers, for a vertex shader.
    Words,
    /// A texture of floats or depths that is read texel by texel.
    Exact,
    Filtered,
    Sampler,
    DepthLayers,
    Comparison,
}

impl Slot {
    fn binding_type(self) -> wgpu::BindingType {
        use wgpu::{BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        match self {
            Self::Uniform => buffer(wgpu::BufferBindingType::Uniform),
            Self::Words => texture(TextureSampleType::Uint, TextureViewDimension::D2),
            Self::Exact => texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2),
            Self::Filtered => texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2),
            Self::Sampler => BindingType::Sampler(SamplerBindingType::Filtering),
            Self::DepthLayers => texture(TextureSampleType::Depth, TextureViewDimension::D2Array),
            Self::Comparison => BindingType::Sampler(SamplerBindingType::Comparison),
        }
    }

    fn stages(self) -> wgpu::ShaderStages {
        match self {
            Self::Uniform => wgpu::ShaderStages::VERTEX_FRAGMENT,
            Self::Words => wgpu::ShaderStages::VERTEX,
            _ => wgpu::ShaderStages::FRAGMENT,
        }
    }
}

/// Its slots are numbered from 0.
#[derive(Clone)]
pub(super) struct Layout(pub wgpu::BindGroupLayout);

impl Layout {
    pub fn new(gpu: &Gpu, slots: &[Slot]) -> Self {
        let entry = |(binding, slot): (u32, &Slot)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: slot.stages(),
            ty: slot.binding_type(),
            count: None,
        };
        let entries = &Vec::from_iter((0..).zip(slots).map(entry));
        Self(gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries }))
    }

    pub fn bind<'a>(&self, gpu: &Gpu, resources: impl IntoIterator<Item = Resource<'a>>) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter((0..).zip(resources).map(entry));
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.0, entries })
    }
}
