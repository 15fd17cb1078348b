//! What differs between pipelines.

use wgpu::{BindGroupLayout, RenderPipeline, ShaderModule};

use super::Gpu;
use super::shadows::DEPTH_FORMAT;

/// What a pipeline does with the depth buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// Its pass has none.
    Absent,
    Tested,
    Written,
    Ignored,
    /// Written, from the sun's side.
    Shadow,
}

pub(super) struct PipelineSpec {
    pub source: &'static str,
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    pub constants: Vec<(&'static str, f64)>,
    pub buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub topology: wgpu::PrimitiveTopology,
    pub cull: Option<wgpu::Face>,
    pub formats: Vec<wgpu::TextureFormat>,
    pub samples: u32,
    pub depth: Depth,
    pub blend: Option<wgpu::BlendState>,
    /// Whether a pixel's opacity is the share of its samples that it covers.
    pub alpha_to_coverage: bool,
}

impl PipelineSpec {
    /// `module` is its source, compiled.
    pub fn build(&self, gpu: &Gpu, module: &ShaderModule, groups: &[Option<&BindGroupLayout>]) -> RenderPipeline {
        let Self { buffers, topology, blend, .. } = *self;
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..Default::default() };
        let options = || wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() };
        let targets =
            &Vec::from_iter(self.formats.iter().map(|&format| Some(wgpu::ColorTargetState { blend, ..format.into() })));
        // The camera's depth is reversed, and the sun's is not.
        let compare = match self.depth {
            Depth::Absent => None,
            Depth::Tested | Depth::Written => Some(wgpu::CompareFunction::GreaterEqual),
            Depth::Ignored => Some(wgpu::CompareFunction::Always),
            Depth::Shadow => Some(wgpu::CompareFunction::Less),
        };
        let entry_point = Some(self.vertex);
        let fragment =
            |name| wgpu::FragmentState { module, entry_point: Some(name), compilation_options: options(), targets };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: self.fragment,
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState { module, entry_point, compilation_options: options(), buffers },
            fragment: self.fragment.map(fragment),
            primitive: wgpu::PrimitiveState { topology, cull_mode: self.cull, ..Default::default() },
            depth_stencil: compare.map(|compare| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(matches!(self.depth, Depth::Written | Depth::Shadow)),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: self.samples,
                alpha_to_coverage_enabled: self.alpha_to_coverage && self.samples > 1,
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}
