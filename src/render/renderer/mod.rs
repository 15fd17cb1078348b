//! Gets a picture onto the GPU, and has its passes drawn.

mod frame;
mod passes;

use glam::UVec2;

use self::frame::Frame;
use super::casters::Casters;
use super::clouds::Clouds;
use super::instance::Phase;
use super::layer::Layer;
use super::mesh::{MeshCache, Pool};
use super::pipelines::{LineInstance, Pipelines};
use super::resources::StreamBuffer;
use super::shadows::ShadowMap;
use super::skins::Skins;
use super::targets::{InputBinder, Targets};
use super::uniforms::{Uniforms, coarse_size};
use super::{Camera, Gpu, Line, Link, Picture, PixelRect, Quality, Solid, joints};

pub(crate) struct Renderer {
    format: wgpu::TextureFormat,
    pub quality: Quality,
    uniforms: Uniforms,
    shadow_map: ShadowMap,
    inputs: InputBinder,
    pipelines: Pipelines,
    meshes: MeshCache,
    pool: Pool,
    /// Indexed by [`Phase`].
    layers: [Layer; 5],
    skins: Skins,
    clouds: Clouds,
    /// The lines among the bodies, and then those over them.
    lines: [(StreamBuffer, u32); 2],
    targets: Option<Targets>,
    /// Whether pictures make do with the shaders that are quickest to compile, and so have no patterns.
    pub is_hurried: bool,
}

impl Renderer {
    /// The shaders write sRGB values themselves, so `format` must not convert them.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        Self {
            format,
            quality,
            uniforms: Uniforms::new(gpu),
            shadow_map: ShadowMap::new(gpu, quality),
            inputs: InputBinder::new(gpu),
            pipelines: Pipelines::new(format, quality),
            meshes: MeshCache::new(gpu),
            pool: Pool::new(gpu.max_side()),
            layers: std::array::from_fn(|_| Layer::new(gpu)),
            skins: Skins::new(gpu),
            clouds: Clouds::new(gpu),
            lines: [(); 2].map(|()| (StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX), 0)),
            targets: None,
            is_hurried: false,
        }
    }

    /// Leaves a large mesh out until it is ready, so that it holds up no frame of a window.
    pub fn never_waiting(mut self) -> Self {
        self.meshes.skips_unready = true;
        self
    }

    /// Whether the last picture left out a mesh that is still being made.
    pub fn is_catching_up(&self) -> bool {
        self.meshes.is_making()
    }

    /// Draws into `viewport`, which must lie inside `target`. Call it once for each view of a frame.
    pub fn draw<'a>(
        &mut self,
        gpu: &Gpu,
        picture: Picture<'a, impl Iterator<Item = Solid<'a>>, impl Iterator<Item = Link>>,
        target: &wgpu::TextureView,
        viewport: PixelRect,
    ) {
        let (commands, _) = self.prepare(gpu, picture, target, viewport);
        gpu.queue.submit([commands]);
    }

    /// Returns a view's commands, and how many draw calls they hold. Submit them before the next view is prepared.
    pub fn prepare<'a>(
        &mut self,
        gpu: &Gpu,
        picture: Picture<'a, impl Iterator<Item = Solid<'a>>, impl Iterator<Item = Link>>,
        target: &wgpu::TextureView,
        viewport: PixelRect,
    ) -> (wgpu::CommandBuffer, usize) {
        let Picture { camera, surroundings, solids, extras, links, lines, matter } = picture;
        let drawn = self.layers.iter().map(|layer| layer.batches.irregular_shapes()).sum();
        let was_emptied = self.pool.evict_if_stale(drawn);
        self.layers.iter_mut().for_each(|layer| layer.batches.clear(was_emptied));
        let is_sparse = self.quality == Quality::Light && solids.size_hint().0 <= Casters::MOST;
        let mut casters = (is_sparse && !self.is_hurried).then_some(Casters::NONE);
        self.push_solids(camera, solids, &mut casters);
        self.push_solids(camera, extras.into_iter(), &mut casters);
        let opaque = &mut self.layers[Phase::Opaque as usize].batches;
        for link in links {
            joints::push(opaque, &camera, &link);
            casters.iter_mut().for_each(|casters| casters.add_link(&link));
        }
        casters.iter_mut().for_each(|casters| casters.add_matter(&matter));
        if self.is_hurried {
            opaque.drop_patterns();
        }
        let shaded = casters.zip(opaque.lone_floor()).map(|(casters, floor)| casters.shaded(&camera, viewport, floor));
        matter.ponds.iter().for_each(|pond| self.layers[Phase::Water as usize].batches.push_pond(&camera, pond));
        let air = &mut self.layers[Phase::Air as usize].batches;
        matter.air_pockets.iter().for_each(|pocket| air.push_air(&camera, pocket, matter.lag));
        self.layers.iter_mut().for_each(|layer| layer.upload(gpu));
        self.meshes.prepare(gpu, self.quality, self.layers.iter().flat_map(Layer::models));
        self.skins.fill(gpu, &camera, &matter);
        self.clouds.fill(gpu, &camera, &matter);
        self.upload_lines(gpu, &camera, [&matter.field_lines, lines]);
        self.uniforms.write(gpu, &camera, viewport, self.quality, &matter);

        let view = self.uniforms.bind(gpu, self.pool.upload(gpu));
        let targets = self.take_targets(gpu, target);
        let coarse = PixelRect { origin: UVec2::ZERO, size: coarse_size(&camera, viewport, self.quality, &matter) };
        let frame = Frame {
            gpu,
            renderer: self,
            surroundings,
            targets: &targets,
            view,
            viewport,
            coarse,
            shaded,
            calls: 0.into(),
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        frame.encode(&mut encoder, target);
        let draw_calls = frame.calls.get();
        self.targets = Some(targets);
        (encoder.finish(), draw_calls)
    }

    /// Fills all of `target`, for a frame whose views will not cover it.
    pub fn clear(&mut self, gpu: &Gpu, target: &wgpu::TextureView, color: [u8; 3]) {
        let targets = self.take_targets(gpu, target);
        let [r, g, b] = color.map(|part| f64::from(part) / 255.0);
        let color = frame::view_attachment(&targets, target, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[color], ..Default::default() });
        gpu.queue.submit([encoder.finish()]);
        self.targets = Some(targets);
    }

    #[inline(never)]
    fn push_solids<'a>(
        &mut self,
        camera: Camera,
        solids: impl Iterator<Item = Solid<'a>>,
        casters: &mut Option<Casters>,
    ) {
        for solid in solids {
            if let Some(casters) = casters {
                casters.add_solid(&solid);
            }
            self.layers[Phase::of(&solid) as usize].batches.push_solid(&camera, &mut self.pool, &solid);
        }
    }

    fn take_targets(&mut self, gpu: &Gpu, target: &wgpu::TextureView) -> Targets {
        let size = PixelRect::covering(target.texture()).size;
        let fitting = self.targets.take().filter(|old| old.size == size);
        fitting.unwrap_or_else(|| Targets::new(gpu, size, self.format, self.quality))
    }

    fn upload_lines(&mut self, gpu: &Gpu, camera: &Camera, lists: [&[Line]; 2]) {
        let instance = |line: &Line| {
            let [start, end] = line.ends.map(|end| (end - camera.position).as_vec3());
            LineInstance { start, width: line.width, end, color: line.color }
        };
        for ((buffer, count), lines) in self.lines.iter_mut().zip(lists) {
            buffer.set(gpu, &Vec::from_iter(lines.iter().map(instance)));
            *count = lines.len() as u32;
        }
    }
}
