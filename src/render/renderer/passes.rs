//! The order of a view's passes: shadows, occlusion, what is opaque, liquid, and what can be seen through.

use wgpu::{Color, CommandEncoder, LoadOp, RenderPass, TextureView};

use super::frame::{Frame, attachment, view_attachment};
use crate::render::instance::{Patterns, Phase, Shading};
use crate::render::pipelines::{CAMERA, Program};
use crate::render::targets::Inputs;
use crate::render::{CloudKind, PixelRect, Quality};

/// The depth where there is nothing: beyond `NOWHERE` in shaders/inputs.wgsl.
const EMPTY: Color = Color { r: 2e12, ..Color::TRANSPARENT };

impl Frame<'_> {
    pub fn encode(&self, encoder: &mut CommandEncoder, target: &TextureView) {
        let Self { gpu, renderer, targets, viewport, .. } = *self;
        for (cascade, layer) in (0..).zip(&renderer.shadow_map.layers) {
            let whole = PixelRect::covering(layer.texture());
            self.draw_depth(&mut self.begin(encoder, &[], Some((layer, LoadOp::Clear(1.0))), whole, None), cascade);
        }
        let is_full = renderer.quality == Quality::Full;
        let inputs = Inputs { visibility: is_full.then(|| self.ambient_occlusion(encoder)), ..Inputs::default() };

        // Liquid shows a bent picture of what is behind it, so that must be finished first.
        let has_liquid = renderer.clouds.has(CloudKind::Liquid);
        let has_water = has_liquid || renderer.layers[Phase::Water as usize].batches.iter().next().is_some();
        let color = [view_attachment(targets, if has_water { targets.backdrop(gpu) } else { target }, LoadOp::Load)];
        let depth = if is_full { LoadOp::Clear(0.0) } else { self.depth_prepass(encoder) };
        let mut pass = self.begin(encoder, &color, Some((&targets.depth, depth)), viewport, Some(inputs));
        self.draw_clouds(&mut pass, Program::Grains, CloudKind::is_spheres);
        self.draw_phase(&mut pass, Phase::Opaque);
        self.draw_floors(&mut pass);
        self.fill(&mut pass, Program::Sky { grid: !renderer.layers[Phase::Opaque as usize].batches.has_ground() });
        if !has_water {
            return self.draw_transparent(&mut pass);
        }
        drop(pass);

        let scene_depth = targets.scene_depth(gpu);
        if !is_full {
            self.draw_scene_depth(encoder);
        }
        let liquid = if has_liquid { self.smooth_liquid(encoder, scene_depth) } else { Inputs::default() };
        let inputs = Inputs { scene_depth: Some(scene_depth), backdrop: Some(targets.backdrop(gpu)), ..liquid };
        let color = [view_attachment(targets, target, LoadOp::Load)];
        let mut pass = self.begin(encoder, &color, Some((&targets.depth, LoadOp::Load)), viewport, Some(inputs));
        if targets.multisampled.is_none() {
            self.fill(&mut pass, Program::Backdrop);
        }
        self.draw_phase(&mut pass, Phase::Air);
        self.draw_phase(&mut pass, Phase::Water);
        if has_liquid {
            self.fill(&mut pass, Program::Liquid);
            self.draw_clouds(&mut pass, Program::Sparks { foam: true }, |kind| kind == CloudKind::Liquid);
        }
        self.draw_transparent(&mut pass);
    }

    fn draw_depth(&self, pass: &mut RenderPass, cascade: u8) {
        // A lone floor has nothing under it to shade, and would fill every texel.
        let has_floors = cascade == CAMERA || self.renderer.layers[Phase::Opaque as usize].batches.floors() > 1;
        self.draw_meshes(pass, Phase::Opaque, |shading, pooled, _| {
            let program = Program::BodyDepth { cascade, two_sided: shading.is_two_sided(), pooled };
            (has_floors || shading != Shading::Floor).then_some(program)
        });
        self.draw_clouds(pass, Program::GrainDepth { cascade }, CloudKind::is_spheres);
    }

    /// Most of a stack's faces are hidden, and their patterns would cost a software adapter more than drawing them twice.
    fn depth_prepass(&self, encoder: &mut CommandEncoder) -> LoadOp<f32> {
        let mut batches = self.renderer.layers[Phase::Opaque as usize].batches.iter();
        if batches.all(|(batch, _)| batch.patterns == Patterns::NONE) {
            return LoadOp::Clear(0.0);
        }
        let mut pass = self.begin(encoder, &[], Some((&self.targets.depth, LoadOp::Clear(0.0))), self.viewport, None);
        self.draw_meshes(&mut pass, Phase::Opaque, |shading, pooled, patterns| {
            let program = Program::BodyDepth { cascade: CAMERA, two_sided: shading.is_two_sided(), pooled };
            (patterns != Patterns::NONE).then_some(program)
        });
        LoadOp::Load
    }

    /// It is drawn again, as wgpu's OpenGL back end cannot copy a texture of depths.
    fn draw_scene_depth(&self, encoder: &mut CommandEncoder) {
        let depth = Some((self.targets.scene_depth(self.gpu), LoadOp::Clear(0.0)));
        self.draw_depth(&mut self.begin(encoder, &[], depth, self.viewport, None), CAMERA);
    }

    /// It leaves the scene's depth behind too.
    fn ambient_occlusion(&self, encoder: &mut CommandEncoder) -> &TextureView {
        let depth = self.targets.scene_depth(self.gpu);
        let [grainy, smooth] = self.targets.visibility(self.gpu);
        self.draw_scene_depth(encoder);
        for (visibility, output) in [(None, grainy), (Some(grainy), smooth)] {
            let inputs = Inputs { scene_depth: Some(depth), visibility, ..Inputs::default() };
            let mut pass = self.begin(encoder, &[attachment(output, LoadOp::Load)], None, self.viewport, Some(inputs));
            self.fill(&mut pass, Program::Occlusion { blur: visibility.is_some() });
        }
        smooth
    }

    fn draw_transparent(&self, pass: &mut RenderPass) {
        self.draw_clouds(pass, Program::Sparks { foam: false }, |kind| kind == CloudKind::Sparks);
        self.draw_lines(pass, true);
        self.draw_phase(pass, Phase::Glass);
        self.draw_phase(pass, Phase::Ghost);
        self.draw_lines(pass, false);
    }

    /// Turns a liquid's particles into pictures of its surface and its thickness, which then shade it.
    fn smooth_liquid(&self, encoder: &mut CommandEncoder, scene_depth: &TextureView) -> Inputs<'_> {
        let targets = self.targets.liquid(self.gpu);
        let [front, spare] = &targets.front;
        let [raw_thickness, thickness] = &targets.thickness;
        let reading = |depth| Inputs { scene_depth: Some(scene_depth), liquid_depth: depth, ..Inputs::default() };
        let is_liquid = |kind| kind == CloudKind::Liquid;
        let splat = |encoder: &mut CommandEncoder, program, color, test, inputs| {
            self.draw_clouds(&mut self.begin(encoder, &[color], test, self.coarse, Some(inputs)), program, is_liquid);
        };
        let test = Some((&targets.test, LoadOp::Clear(0.0)));
        splat(encoder, Program::LiquidFront, attachment(front, LoadOp::Clear(EMPTY)), test, reading(None));
        let cleared = attachment(raw_thickness, LoadOp::Clear(Color::TRANSPARENT));
        splat(encoder, Program::LiquidThickness, cleared, None, reading(Some(front)));

        // Each round is narrower, and wipes out the streaks that the one before left between its taps.
        let reaches: &[u8] = if self.renderer.quality == Quality::Full { &[5, 4, 2] } else { &[5, 2] };
        for &reach in reaches {
            for (vertical, from, to) in [(false, front, spare), (true, spare, front)] {
                let mut pass =
                    self.begin(encoder, &[attachment(to, LoadOp::Load)], None, self.coarse, Some(reading(Some(from))));
                self.fill(&mut pass, Program::Smoothing { vertical, reach });
            }
        }

        let colors = [&targets.surface, thickness].map(|view| attachment(view, LoadOp::Load));
        let inputs = Inputs { liquid_thickness: Some(raw_thickness), ..reading(Some(front)) };
        self.fill(&mut self.begin(encoder, &colors, None, self.coarse, Some(inputs)), Program::LiquidSurface);
        let liquid_surface = Some(&targets.surface);
        Inputs { liquid_depth: Some(front), liquid_thickness: Some(thickness), liquid_surface, ..Inputs::default() }
    }
}
