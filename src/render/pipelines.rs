//! The shaders, and the pipelines that run them. Each is compiled when a picture first needs it.

use std::cell::RefCell;

use glam::Vec3;
use rustc_hash::FxHashMap;
use wgpu::{VertexAttribute, VertexBufferLayout, VertexStepMode};

use super::instance::{Instance, Phase, Shading};
use super::mesh::Vertex;
use super::spec::{Depth, PipelineSpec};
use super::targets::{FRONT_FORMAT, SMOOTH_FORMAT, VISIBILITY_FORMAT};
use super::{Gpu, Quality};

/// WGSL has no imports: a module is its files, joined.
macro_rules! shader {
    ($($file:literal),+) => {
        concat!(include_str!("../../shaders/view.wgsl"), $(include_str!(concat!("../../shaders/", $file, ".wgsl"))),+)
    };
}

const BODY: &str = shader!("instance", "pool", "shadow", "daylight", "inputs", "surface", "body");
const FLOOR: &str = shader!("instance", "shadow", "daylight", "inputs", "floor");
const CASTER: &str = shader!("instance", "pool", "caster");
const SKY: &str = shader!("daylight", "sky");
const LINE: &str = shader!("line");
const OCCLUSION: &str = shader!("inputs", "screen", "occlusion");
const GRAIN: &str = shader!("instance", "shadow", "daylight", "inputs", "cloud", "grain");
const SPARK: &str = shader!("daylight", "cloud", "spark");
const DROP: &str = shader!("daylight", "inputs", "cloud", "drop");
const SMOOTH: &str = shader!("inputs", "screen", "smooth");
const LIQUID: &str = shader!("instance", "shadow", "daylight", "inputs", "screen", "water", "liquid");
const POND: &str = shader!("instance", "shadow", "daylight", "inputs", "water", "pond");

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

const LINE_BUFFERS: Buffers = &[Some(buffer_of::<LineInstance>(
    VertexStepMode::Instance,
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32x3, 3 => Unorm8x4],
))];

const fn buffer_of<T>(step_mode: VertexStepMode, attributes: &[VertexAttribute]) -> VertexBufferLayout<'_> {
    VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes }
}

/// What a pipeline draws. A filter's reach is in particle radii.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Program {
    Body { shading: Shading, phase: Phase, pooled: bool },
    BodyDepth { cascade: u8, two_sided: bool, pooled: bool },
    Sky { grid: bool },
    Lines { among_bodies: bool },
    Grains,
    GrainDepth { cascade: u8 },
    Sparks { foam: bool },
    Occlusion { blur: bool },
    LiquidFront,
    LiquidThickness,
    Smoothing { vertical: bool, reach: u8 },
    LiquidSurface,
    Backdrop,
    Liquid,
}

impl Program {
    /// Which of the view, the shadow map, the inputs and the cloud it may read.
    pub fn groups(self) -> [bool; 4] {
        match self {
            Self::BodyDepth { .. } => [true, false, false, false],
            Self::GrainDepth { .. } => [true, false, false, true],
            Self::Grains | Self::Sparks { .. } | Self::LiquidFront | Self::LiquidThickness => [true; 4],
            _ => [true, true, true, false],
        }
    }
}

pub(super) struct Pipelines {
    format: wgpu::TextureFormat,
    quality: Quality,
    modules: RefCell<FxHashMap<&'static str, wgpu::ShaderModule>>,
    made: RefCell<FxHashMap<Program, wgpu::RenderPipeline>>,
}

impl Pipelines {
    pub fn new(format: wgpu::TextureFormat, quality: Quality) -> Self {
        Self { format, quality, modules: RefCell::default(), made: RefCell::default() }
    }

    pub fn get(&self, gpu: &Gpu, program: Program, layouts: [&wgpu::BindGroupLayout; 4]) -> wgpu::RenderPipeline {
        let make = || {
            let mut spec = self.spec(program);
            let mut modules = self.modules.borrow_mut();
            spec.constants.push(("FULL_QUALITY", f64::from(self.quality == Quality::Full)));
            let source = wgpu::ShaderSource::Wgsl(spec.source.into());
            let compile = || gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            let groups = [0, 1, 2, 3].map(|group| program.groups()[group].then_some(layouts[group]));
            spec.build(gpu, modules.entry(spec.source).or_insert_with(compile), &groups)
        };
        self.made.borrow_mut().entry(program).or_insert_with(make).clone()
    }

    /// It draws to the view, from no vertex buffer, and blends with what is there.
    fn blended(&self, source: &'static str) -> PipelineSpec {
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
        let depth_only = |source, cascade: u8| PipelineSpec {
            constants: vec![("CASCADE", cascade.into())],
            depth: if cascade == CAMERA { Depth::Written } else { Depth::Shadow },
            ..off_screen(source, "caster_fragment", &[])
        };
        let of_mesh = |spec, two_sided: bool, pooled: bool| PipelineSpec {
            vertex: if pooled { "pooled_vertex" } else { "vertex_main" },
            buffers: &BODY_BUFFERS[usize::from(pooled)..],
            cull: (!two_sided).then_some(wgpu::Face::Back),
            ..spec
        };
        match program {
            Program::Body { shading: Shading::Floor, .. } => of_mesh(opaque(FLOOR), false, false),
            Program::Body { phase: Phase::Water, .. } => {
                PipelineSpec { cull: Some(wgpu::Face::Front), buffers: BODY_BUFFERS, ..self.blended(POND) }
            }
            Program::Body { shading, phase, pooled } => {
                let constants = vec![("SHADING", f64::from(shading as u8)), ("PHASE", f64::from(phase as u8))];
                let spec = if phase == Phase::Opaque { opaque(BODY) } else { self.blended(BODY) };
                let two_sided = phase == Phase::Glass
                    || shading == Shading::Cloth
                    || phase == Phase::Opaque && shading.is_two_sided();
                of_mesh(PipelineSpec { constants, ..spec }, two_sided, pooled)
            }
            Program::BodyDepth { cascade, two_sided, pooled } => {
                of_mesh(PipelineSpec { fragment: None, ..depth_only(CASTER, cascade) }, two_sided, pooled)
            }
            Program::Sky { grid } => {
                PipelineSpec { constants: vec![("GRID", grid.into())], depth: Depth::Tested, ..opaque(SKY) }
            }
            Program::Lines { among_bodies } => PipelineSpec {
                constants: vec![("AMONG_BODIES", among_bodies.into())],
                buffers: LINE_BUFFERS,
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..self.blended(LINE)
            },
            Program::Grains => PipelineSpec { alpha_to_coverage: true, ..opaque(GRAIN) },
            Program::GrainDepth { cascade } => PipelineSpec { vertex: "caster_vertex", ..depth_only(GRAIN, cascade) },
            Program::Sparks { foam } => PipelineSpec { constants: vec![("FOAM", foam.into())], ..self.blended(SPARK) },
            Program::Occlusion { blur } => {
                off_screen(OCCLUSION, if blur { "blur" } else { "gather" }, &[VISIBILITY_FORMAT])
            }
            Program::LiquidFront => {
                PipelineSpec { depth: Depth::Written, ..off_screen(DROP, "front", &[FRONT_FORMAT]) }
            }
            Program::LiquidThickness => {
                let sum = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
                let blend = Some(wgpu::BlendState { color: sum, alpha: sum });
                PipelineSpec { blend, ..off_screen(DROP, "thickness", &[SMOOTH_FORMAT]) }
            }
            Program::Smoothing { vertical, reach } => PipelineSpec {
                constants: vec![("VERTICAL", vertical.into()), ("REACH", reach.into())],
                ..off_screen(SMOOTH, "smooth_depth", &[FRONT_FORMAT])
            },
            Program::LiquidSurface => off_screen(SMOOTH, "find_surface", &[SMOOTH_FORMAT; 2]),
            Program::Backdrop => {
                PipelineSpec { fragment: Some("copy_backdrop"), depth: Depth::Ignored, ..opaque(SMOOTH) }
            }
            Program::Liquid => self.blended(LIQUID),
        }
    }
}
