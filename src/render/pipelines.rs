//! The shaders, and the pipelines that run them. Each is compiled when a picture first needs it.

use std::cell::RefCell;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::instance::{Coat, Finish, Instance};
use super::mesh::Vertex;
use super::recipe::{Depth, Recipe};
use super::targets::{FRONT_FORMAT, OPENNESS_FORMAT, SMOOTH_FORMAT};
use super::{Gpu, Quality};

/// WGSL has no imports: a module is its files, joined.
macro_rules! shader {
    ($($file:literal),+) => {
        concat!(include_str!("../../shaders/view.wgsl"), $(include_str!(concat!("../../shaders/", $file, ".wgsl"))),+)
    };
}

const BODY: &str = shader!("instance", "pool", "shadow", "daylight", "inputs", "finish", "body");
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

type Buffers = &'static [Option<wgpu::VertexBufferLayout<'static>>];

const BODY_BUFFERS: Buffers = &[
    Some(buffer_of::<Vertex>(wgpu::VertexStepMode::Vertex, Vertex::ATTRIBUTES)),
    Some(buffer_of::<Instance>(wgpu::VertexStepMode::Instance, Instance::ATTRIBUTES)),
];

const LINE_BUFFERS: Buffers = &[Some(buffer_of::<LineInstance>(
    wgpu::VertexStepMode::Instance,
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32x3, 3 => Unorm8x4],
))];

const fn buffer_of<T>(
    step_mode: wgpu::VertexStepMode,
    attributes: &'static [wgpu::VertexAttribute],
) -> wgpu::VertexBufferLayout<'static> {
    wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes }
}

/// What a pipeline draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Job {
    Body {
        finish: Finish,
        coat: Coat,
        pooled: bool,
    },
    BodyDepth {
        cascade: u8,
        two_sided: bool,
        pooled: bool,
    },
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
    /// Its reach is in particle radii.
    Smoothing {
        vertical: bool,
        reach: u8,
    },
    LiquidSurface,
    Backdrop,
    Liquid,
}

impl Job {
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
    made: RefCell<FxHashMap<Job, wgpu::RenderPipeline>>,
}

impl Pipelines {
    pub fn new(format: wgpu::TextureFormat, quality: Quality) -> Self {
        Self { format, quality, modules: RefCell::default(), made: RefCell::default() }
    }

    pub fn get(&self, gpu: &Gpu, job: Job, layouts: [&wgpu::BindGroupLayout; 4]) -> wgpu::RenderPipeline {
        let make = || {
            let (mut recipe, mut modules) = (self.recipe(job), self.modules.borrow_mut());
            recipe.constants.push(("FULL_QUALITY", f64::from(self.quality == Quality::Full)));
            let source = wgpu::ShaderSource::Wgsl(recipe.source.into());
            let compile = || gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            let groups = [0, 1, 2, 3].map(|group| job.groups()[group].then_some(layouts[group]));
            recipe.build(gpu, modules.entry(recipe.source).or_insert_with(compile), &groups)
        };
        self.made.borrow_mut().entry(job).or_insert_with(make).clone()
    }

    /// It draws to the view, from no vertex buffer, and blends with what is there.
    fn clear_coat(&self, source: &'static str) -> Recipe {
        Recipe {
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
            covers: false,
        }
    }

    fn recipe(&self, job: Job) -> Recipe {
        let opaque = |source| Recipe { depth: Depth::Written, blend: None, ..self.clear_coat(source) };
        let aside = |source, fragment, formats: &[_]| Recipe {
            fragment: Some(fragment),
            formats: formats.into(),
            samples: 1,
            depth: Depth::Absent,
            ..opaque(source)
        };
        let depth_only = |source, cascade: u8| Recipe {
            constants: vec![("CASCADE", cascade.into())],
            depth: if cascade == CAMERA { Depth::Written } else { Depth::Shadow },
            ..aside(source, "caster_fragment", &[])
        };
        let of_mesh = |recipe, two_sided: bool, pooled: bool| Recipe {
            vertex: if pooled { "pooled_vertex" } else { "vertex_main" },
            buffers: &BODY_BUFFERS[usize::from(pooled)..],
            cull: (!two_sided).then_some(wgpu::Face::Back),
            ..recipe
        };
        match job {
            Job::Body { finish: Finish::Floor, .. } => of_mesh(opaque(FLOOR), false, false),
            Job::Body { coat: Coat::Water, .. } => {
                Recipe { cull: Some(wgpu::Face::Front), buffers: BODY_BUFFERS, ..self.clear_coat(POND) }
            }
            Job::Body { finish, coat, pooled } => {
                let constants = vec![("FINISH", f64::from(finish as u8)), ("COAT", f64::from(coat as u8))];
                let recipe = if coat == Coat::Opaque { opaque(BODY) } else { self.clear_coat(BODY) };
                let two_sided =
                    coat == Coat::Glass || finish == Finish::Woven || coat == Coat::Opaque && finish.is_two_sided();
                of_mesh(Recipe { constants, ..recipe }, two_sided, pooled)
            }
            Job::BodyDepth { cascade, two_sided, pooled } => {
                of_mesh(Recipe { fragment: None, ..depth_only(CASTER, cascade) }, two_sided, pooled)
            }
            Job::Sky { grid } => Recipe { constants: vec![("GRID", grid.into())], depth: Depth::Tested, ..opaque(SKY) },
            Job::Lines { among_bodies } => Recipe {
                constants: vec![("AMONG_BODIES", among_bodies.into())],
                buffers: LINE_BUFFERS,
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..self.clear_coat(LINE)
            },
            Job::Grains => Recipe { covers: true, ..opaque(GRAIN) },
            Job::GrainDepth { cascade } => Recipe { vertex: "caster_vertex", ..depth_only(GRAIN, cascade) },
            Job::Sparks { foam } => Recipe { constants: vec![("FOAM", foam.into())], ..self.clear_coat(SPARK) },
            Job::Occlusion { blur } => aside(OCCLUSION, if blur { "blur" } else { "gather" }, &[OPENNESS_FORMAT]),
            Job::LiquidFront => Recipe { depth: Depth::Written, ..aside(DROP, "front", &[FRONT_FORMAT]) },
            Job::LiquidThickness => {
                let sum = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
                Recipe {
                    blend: Some(wgpu::BlendState { color: sum, alpha: sum }),
                    ..aside(DROP, "thickness", &[SMOOTH_FORMAT])
                }
            }
            Job::Smoothing { vertical, reach } => Recipe {
                constants: vec![("VERTICAL", vertical.into()), ("REACH", reach.into())],
                ..aside(SMOOTH, "smooth_depth", &[FRONT_FORMAT])
            },
            Job::LiquidSurface => aside(SMOOTH, "find_surface", &[SMOOTH_FORMAT; 2]),
            Job::Backdrop => Recipe { fragment: Some("copy_backdrop"), depth: Depth::Ignored, ..opaque(SMOOTH) },
            Job::Liquid => self.clear_coat(LIQUID),
        }
    }
}
