//! One view while its passes are encoded: how a pass begins, and how each kind of thing is drawn in it.

use std::cell::Cell;

use wgpu::{Color, CommandEncoder, LoadOp, RenderPass, RenderPassDescriptor, TextureView};

use super::Renderer;
use crate::render::batches::{Batch, Source};
use crate::render::instance::{Patterns, Phase, Shading};
use crate::render::pipelines::Program;
use crate::render::targets::{Inputs, Targets};
use crate::render::{CloudKind, Gpu, PixelRect};
use crate::scene::Surroundings;

pub(super) type Attachment<'a> = Option<wgpu::RenderPassColorAttachment<'a>>;

pub(super) struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub renderer: &'a Renderer,
    pub surroundings: Surroundings,
    pub targets: &'a Targets,
    pub view: wgpu::BindGroup,
    pub viewport: PixelRect,
    /// Where liquid is smoothed.
    pub coarse: PixelRect,
    /// Where shadows can fall on the floor, if that is known.
    pub shaded: Option<PixelRect>,
    /// Counts the draw calls.
    pub calls: Cell<usize>,
}

pub(super) fn attachment(view: &TextureView, load: LoadOp<Color>) -> Attachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

/// Draws to `target`, by way of the multisampled texture if there is one.
pub fn view_attachment<'a>(targets: &'a Targets, target: &'a TextureView, load: LoadOp<Color>) -> Attachment<'a> {
    let resolve_target = targets.multisampled.as_ref().map(|_| target);
    let plain = attachment(targets.multisampled.as_ref().unwrap_or(target), load)?;
    Some(wgpu::RenderPassColorAttachment { resolve_target, ..plain })
}

fn set_scissor(pass: &mut RenderPass, PixelRect { origin, size }: PixelRect) {
    pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
}

impl Frame<'_> {
    /// With no `inputs` it is a pass of depth alone, which may draw to the shadow map.
    pub fn begin<'e>(
        &self,
        encoder: &'e mut CommandEncoder,
        color_attachments: &[Attachment],
        depth: Option<(&TextureView, LoadOp<f32>)>,
        area @ PixelRect { origin, size }: PixelRect,
        inputs: Option<Inputs>,
    ) -> RenderPass<'e> {
        let depth_stencil_attachment = depth.map(|(view, load)| {
            let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
            wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
        });
        let descriptor = RenderPassDescriptor { color_attachments, depth_stencil_attachment, ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_viewport(origin.x as f32, origin.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
        set_scissor(&mut pass, area);
        pass.set_bind_group(0, &self.view, &[]);
        if let Some(inputs) = inputs {
            pass.set_bind_group(1, &self.renderer.shadow_map.bind_group, &[]);
            pass.set_bind_group(2, &self.renderer.inputs.bind(self.gpu, inputs), &[]);
        }
        pass
    }

    fn pipeline(&self, program: Program) -> wgpu::RenderPipeline {
        let Renderer { uniforms, shadow_map, inputs, clouds, meshes, pipelines, .. } = self.renderer;
        let own = if matches!(program, Program::Body { .. }) { &meshes.textures.layout } else { &clouds.layout };
        let layouts = [&uniforms.layout, &shadow_map.layout, &inputs.layout, own];
        pipelines.get(self.gpu, program, self.surroundings, layouts.map(|layout| &layout.0))
    }

    fn count(&self, calls: usize) {
        self.calls.update(|count| count + calls);
    }

    /// The bodies and skins of one phase. `program` is told the shading, whether the shape is in the pool,
    /// and what patterns it has.
    pub fn draw_meshes(
        &self,
        pass: &mut RenderPass,
        phase: Phase,
        program: impl Fn(Shading, bool, Patterns) -> Option<Program>,
    ) {
        let Renderer { layers, meshes, skins, .. } = self.renderer;
        let pipeline =
            |shading, pooled, patterns| program(shading, pooled, patterns).map(|program| self.pipeline(program));
        self.count(skins.draw(pass, phase, |shading| pipeline(shading, false, Patterns::NONE)));
        let of_batch = |batch: &Batch| pipeline(batch.shading, matches!(batch.source, Source::Pool(_)), batch.patterns);
        self.count(layers[phase as usize].draw(pass, meshes, of_batch));
    }

    /// All but the floors.
    pub fn draw_phase(&self, pass: &mut RenderPass, phase: Phase) {
        self.draw_meshes(pass, phase, |shading, pooled, patterns| {
            let patterns = if phase == Phase::Opaque { patterns } else { Patterns::NONE };
            (shading != Shading::Floor).then_some(Program::Body { shading, phase, pooled, patterns })
        });
    }

    /// They come after the bodies, so that the depth test spares the pixels that those cover.
    pub fn draw_floors(&self, pass: &mut RenderPass) {
        let (shading, phase) = (Shading::Floor, Phase::Opaque);
        let in_shade = Program::Body { shading, phase, pooled: false, patterns: Patterns::NONE };
        let shaded = self.shaded.unwrap_or(self.viewport);
        let parts = self.viewport.around(shaded).map(|part| (part, Program::SunlitFloor)).chain([(shaded, in_shade)]);
        for (part, program) in parts.filter(|(part, _)| part.size.min_element() > 0) {
            set_scissor(pass, part);
            self.draw_meshes(pass, phase, |own, _, _| (own == shading).then_some(program));
        }
        set_scissor(pass, self.viewport);
    }

    pub fn draw_clouds(&self, pass: &mut RenderPass, program: Program, wanted: fn(CloudKind) -> bool) {
        self.count(self.renderer.clouds.draw(pass, wanted, || self.pipeline(program)));
    }

    pub fn draw_lines(&self, pass: &mut RenderPass, among_bodies: bool) {
        let (buffer, count) = &self.renderer.lines[usize::from(!among_bodies)];
        if *count > 0 {
            pass.set_pipeline(&self.pipeline(Program::Lines { among_bodies }));
            buffer.bind(pass, 0);
            pass.draw(0..4, 0..*count);
            self.count(1);
        }
    }

    /// Runs a shader over the whole viewport.
    pub fn fill(&self, pass: &mut RenderPass, program: Program) {
        pass.set_pipeline(&self.pipeline(program));
        pass.draw(0..3, 0..1);
        self.count(1);
    }
}
