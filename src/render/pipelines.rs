//! The pipelines that run the shaders. Each is compiled when a picture first needs it.

use std::cell::RefCell;

use glam::Vec3;
use rustc_hash::FxHashMap;
use wgpu::{BindGroupLayout, RenderPipeline, ShaderModule, VertexAttribute, VertexBufferLayout, VertexStepMode};

use super::instance::{Instance, Patterns, Phase, Shading};
use super::mesh::Vertex;
use super::shaders::*;
use super::shadows::{DEPTH_FORMAT, sun};
use super::targets::{FRONT_FORMAT, SMOOTH_FORMAT, VISIBILITY_FORMAT};
use super::{Gpu, Quality};
use crate::scene::Surroundings;

/// In place of a cascade, as in shaders/instance.wgsl.
pub(super) const CAMERA: u8 = 4;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct LineInstance {
    pub start: Vec3,
    pub width: f32,
    pub end: Vec3,
    pub color: [u8; 4],
}

type Buffers = &'static [Option<VertexBufferLayout<'static>>];

const BODY_BUFFERS: Buffers = &[
    Some(buffer_of::<Vertex>(VertexStepMode::Vertex, Vertex::ATTRIBUTES)),
    Some(buffer_of::<Instance>(VertexStepMode::Instance, Instance::ATTRIBUTES)),
];

const LINE_ATTRIBUTES: &[VertexAttribute] =
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32x3, 3 => Unorm8x4];
const LINE_BUFFERS: Buffers = &[Some(buffer_of::<LineInstance>(VertexStepMode::Instance, LINE_ATTRIBUTES))];

const fn buffer_of<T>(step_mode: VertexStepMode, attributes: &[VertexAttribute]) -> VertexBufferLayout<'_> {
    VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes }
}

/// What a pipeline draws. A filter's reach is in particle radii.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Program {
    Body {
        shading: Shading,
        phase: Phase,
        pooled: bool,
        patterns: Patterns,
    },
    BodyDepth {
        cascade: u8,
        two_sided: bool,
        pooled: bool,
    },
    /// A floor where no shadow falls.
    SunlitFloor,
    Sky {
        grid: bool,
    },
    Lines {
        among_bodies: bool,
    },
    Grains,
    GrainDepth {
        cascade: u8,
    },
    Sparks {
        foam: bool,
    },
    Occlusion {
        blur: bool,
    },
    LiquidFront,
    LiquidThickness,
    Smoothing {
        vertical: bool,
        reach: u8,
    },
    LiquidSurface,
    Backdrop,
    Liquid,
}

impl Program {
    /// Which of the view, the shadow map, the inputs and the cloud or the texture it may read.
    pub fn groups(self) -> [bool; 4] {
        match self {
            Self::BodyDepth { .. } => [true, false, false, false],
            Self::GrainDepth { .. } => [true, false, false, true],
            Self::Grains | Self::Sparks { .. } | Self::LiquidFront | Self::LiquidThickness => [true; 4],
            Self::Body { shading: Shading::Painted, .. } => [true; 4],
            _ => [true, true, true, false],
        }
    }

    /// Whether the surroundings change what it draws.
    fn is_lit(self) -> bool {
        matches!(self, Self::Body { .. } | Self::SunlitFloor | Self::Sky { .. } | Self::Grains | Self::Liquid)
    }
}

pub(super) struct Pipelines {
    format: wgpu::TextureFormat,
    quality: Quality,
    modules: RefCell<FxHashMap<(Shader, u8), wgpu::ShaderModule>>,
    made: RefCell<FxHashMap<(Program, u8), wgpu::RenderPipeline>>,
}

impl Pipelines {
    pub fn new(format: wgpu::TextureFormat, quality: Quality) -> Self {
        Self { format, quality, modules: RefCell::default(), made: RefCell::default() }
    }

    pub fn get(
        &self,
        gpu: &Gpu,
        program: Program,
        surroundings: Surroundings,
        layouts: [&wgpu::BindGroupLayout; 4],
    ) -> wgpu::RenderPipeline {
        let surroundings = if program.is_lit() { surroundings } else { Surroundings::Plain };
        let make = || {
            let spec = self.spec(program).with("FULL_QUALITY", self.quality == Quality::Full);
            let sun = ["SUN_X", "SUN_Y", "SUN_Z"].into_iter().zip(sun().to_array());
            let spec = sun.fold(spec, |spec, (name, part)| spec.with(name, part));
            let mut modules = self.modules.borrow_mut();
            let compile = || {
                let source = wgpu::ShaderSource::Wgsl(spec.source.text(surroundings).into());
                gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
            };
            let groups = [0, 1, 2, 3].map(|group| program.groups()[group].then_some(layouts[group]));
            spec.build(gpu, modules.entry((spec.source, surroundings as u8)).or_insert_with(compile), &groups)
        };
        self.made.borrow_mut().entry((program, surroundings as u8)).or_insert_with(make).clone()
    }

    /// It draws to the view, from no vertex buffer, and blends with what is there.
    fn blended(&self, source: Shader) -> PipelineSpec {
        PipelineSpec {
            source,
            vertex: "vertex_main",
            fragment: Some("fragment_main"),
            constants: Vec::new(),
            buffers: &[],
            topology: wgpu::PrimitiveTopology::TriangleList,
            cull: None,
            formats: vec![self.format],
            samples: self.quality.samples(),
            depth: Depth::Tested,
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
            alpha_to_coverage: false,
        }
    }

    fn spec(&self, program: Program) -> PipelineSpec {
        let opaque = |source| PipelineSpec { depth: Depth::Written, blend: None, ..self.blended(source) };
        let off_screen = |source, fragment, formats: &[_]| PipelineSpec {
            fragment: Some(fragment),
            formats: formats.into(),
            samples: 1,
            depth: Depth::Absent,
            ..opaque(source)
        };
        let depth_only = |source, cascade: u8| {
            let depth = if cascade == CAMERA { Depth::Written } else { Depth::Shadow };
            PipelineSpec { depth, ..off_screen(source, "caster_fragment", &[]) }.with("CASCADE", cascade)
        };
        let of_mesh = |spec, two_sided: bool, pooled: bool| PipelineSpec {
            vertex: if pooled { "pooled_vertex" } else { "vertex_main" },
            buffers: &BODY_BUFFERS[usize::from(pooled)..],
            cull: (!two_sided).then_some(wgpu::Face::Back),
            ..spec
        };
        match program {
            Program::Body { shading: Shading::Floor, .. } => of_mesh(opaque(FLOOR), false, false),
            Program::SunlitFloor => of_mesh(opaque(FLOOR).with("IS_SUNLIT", true), false, false),
            Program::Body { phase: Phase::Water, .. } => {
                PipelineSpec { cull: Some(wgpu::Face::Front), buffers: BODY_BUFFERS, ..self.blended(POND) }
            }
            Program::Body { phase: Phase::Air, .. } => {
                of_mesh(PipelineSpec { depth: Depth::Written, ..self.blended(AIR) }, false, false)
            }
            Program::Body { shading, phase, pooled, patterns } => {
                let source = if shading == Shading::Painted { PAINTED_BODY } else { BODY };
                let spec = if phase == Phase::Opaque { opaque(source) } else { self.blended(source) };
                let spec = spec.with("PATTERNS", patterns.bits());
                let two_sided = phase == Phase::Glass
                    || shading == Shading::Cloth
                    || phase == Phase::Opaque && shading.is_two_sided();
                of_mesh(spec.with("SHADING", shading as u8).with("PHASE", phase as u8), two_sided, pooled)
            }
            Program::BodyDepth { cascade, two_sided, pooled } => {
                of_mesh(PipelineSpec { fragment: None, ..depth_only(CASTER, cascade) }, two_sided, pooled)
            }
            Program::Sky { grid } => PipelineSpec { depth: Depth::Tested, ..opaque(SKY) }.with("GRID", grid),
            Program::Lines { among_bodies } => {
                let spec = self.blended(LINE).with("AMONG_BODIES", among_bodies);
                PipelineSpec { buffers: LINE_BUFFERS, topology: wgpu::PrimitiveTopology::TriangleStrip, ..spec }
            }
            Program::Grains => PipelineSpec { alpha_to_coverage: true, ..opaque(GRAIN) },
            Program::GrainDepth { cascade } => PipelineSpec { vertex: "caster_vertex", ..depth_only(GRAIN, cascade) },
            Program::Sparks { foam } => self.blended(SPARK).with("FOAM", foam),
            Program::Occlusion { blur: false } => off_screen(OCCLUSION, "gather", &[VISIBILITY_FORMAT]),
            Program::Occlusion { blur: true } => off_screen(OCCLUSION, "blur", &[VISIBILITY_FORMAT]),
            Program::LiquidFront => {
                PipelineSpec { depth: Depth::Written, ..off_screen(DROP, "front", &[FRONT_FORMAT]) }
            }
            Program::LiquidThickness => {
                let sum = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
                let blend = Some(wgpu::BlendState { color: sum, alpha: sum });
                PipelineSpec { blend, ..off_screen(DROP, "thickness", &[SMOOTH_FORMAT]) }
            }
            Program::Smoothing { vertical, reach } => {
                off_screen(SMOOTH, "smooth_depth", &[FRONT_FORMAT]).with("VERTICAL", vertical).with("REACH", reach)
            }
            Program::LiquidSurface => off_screen(SMOOTH, "find_surface", &[SMOOTH_FORMAT; 2]),
            Program::Backdrop => {
                PipelineSpec { fragment: Some("copy_backdrop"), depth: Depth::Ignored, ..opaque(SMOOTH) }
            }
            Program::Liquid => self.blended(LIQUID),
        }
    }
}

/// What a pipeline does with the depth buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// Its pass has none.
    Absent,
    Tested,
    Written,
    Ignored,
    /// Written, from the sun's side.
    Shadow,
}

/// What differs between pipelines.
struct PipelineSpec {
    source: Shader,
    vertex: &'static str,
    fragment: Option<&'static str>,
    constants: Vec<(&'static str, f64)>,
    buffers: Buffers,
    topology: wgpu::PrimitiveTopology,
    cull: Option<wgpu::Face>,
    formats: Vec<wgpu::TextureFormat>,
    samples: u32,
    depth: Depth,
    blend: Option<wgpu::BlendState>,
    /// Whether a pixel's opacity is the share of its samples that it covers.
    alpha_to_coverage: bool,
}

impl PipelineSpec {
    /// Sets one of the shader's constants.
    fn with(mut self, name: &'static str, value: impl Into<f64>) -> Self {
        self.constants.push((name, value.into()));
        self
    }

    /// `module` is its source, compiled.
    fn build(&self, gpu: &Gpu, module: &ShaderModule, groups: &[Option<&BindGroupLayout>]) -> RenderPipeline {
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
