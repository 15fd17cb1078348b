//! The order of a view's passes: shadows, occlusion, what is opaque, liquid, and what can be seen through.

use wgpu::{CommandEncoder, LoadOp, RenderPass, TextureView};

use super::frame::{Frame, attachment, view_attachment};
use crate::render::instance::{Coat, Finish};
use crate::render::pipelines::{CAMERA, Job};
use crate::render::targets::Inputs;
use crate::render::{CloudKind, Quality, Viewport};

fn is_balls(kind: CloudKind) -> bool {
    !matches!(kind, CloudKind::Sparks | CloudKind::Liquid)
}

impl Frame<'_> {
    pub fn encode(&self, encoder: &mut CommandEncoder, target: &TextureView) {
        let Self { gpu, renderer, targets, viewport, .. } = *self;
        for (cascade, layer) in (0..).zip(&renderer.shadow_map.layers) {
            let whole = Viewport::covering(layer.texture());
            self.draw_depth(&mut self.begin(encoder, &[], Some((layer, LoadOp::Clear(1.0))), whole, None), cascade);
        }
        let is_full = renderer.quality == Quality::Full;
        let inputs = Inputs { openness: is_full.then(|| self.find_openness(encoder)), ..Inputs::default() };

        // Liquid shows a bent picture of what is behind it, so that must be finished first.
        let has_liquid = renderer.clouds.has(CloudKind::Liquid);
        let is_wet = has_liquid || renderer.layers[Coat::Water as usize].batches.iter().next().is_some();
        let color = [view_attachment(targets, if is_wet { targets.backdrop(gpu) } else { target }, LoadOp::Load)];
        let mut pass = self.begin(encoder, &color, Some((&targets.depth, LoadOp::Clear(0.0))), viewport, Some(inputs));
        self.draw_clouds(&mut pass, Job::Grains, is_balls);
        self.draw_coat(&mut pass, Coat::Opaque);
        self.fill(&mut pass, Job::Sky { grid: !renderer.layers[Coat::Opaque as usize].batches.has_ground() });
        if !is_wet {
            return self.draw_clear_things(&mut pass);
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
            self.fill(&mut pass, Job::Backdrop);
        }
        self.draw_coat(&mut pass, Coat::Water);
        if has_liquid {
            self.fill(&mut pass, Job::Liquid);
            self.draw_clouds(&mut pass, Job::Sparks { foam: true }, |kind| kind == CloudKind::Liquid);
        }
        self.draw_clear_things(&mut pass);
    }

    fn draw_depth(&self, pass: &mut RenderPass, cascade: u8) {
        // A lone floor has nothing under it to shade, and would fill every texel.
        let has_floors = cascade == CAMERA || self.renderer.layers[Coat::Opaque as usize].batches.floors() > 1;
        self.draw_meshes(pass, Coat::Opaque, |finish, pooled| {
            let job = Job::BodyDepth { cascade, two_sided: finish.is_two_sided(), pooled };
            (has_floors || finish != Finish::Floor).then_some(job)
        });
        self.draw_clouds(pass, Job::GrainDepth { cascade }, is_balls);
    }

    /// Drawn again, as wgpu's OpenGL back end cannot copy a texture of depths.
    fn draw_scene_depth(&self, encoder: &mut CommandEncoder) {
        let depth = Some((self.targets.scene_depth(self.gpu), LoadOp::Clear(0.0)));
        self.draw_depth(&mut self.begin(encoder, &[], depth, self.viewport, None), CAMERA);
    }

    /// It leaves the scene's depth behind too.
    fn find_openness(&self, encoder: &mut CommandEncoder) -> &TextureView {
        let (depth, [grainy, smooth]) = (self.targets.scene_depth(self.gpu), self.targets.openness(self.gpu));
        self.draw_scene_depth(encoder);
        for (openness, output) in [(None, grainy), (Some(grainy), smooth)] {
            let inputs = Inputs { scene_depth: Some(depth), openness, ..Inputs::default() };
            let mut pass = self.begin(encoder, &[attachment(output, LoadOp::Load)], None, self.viewport, Some(inputs));
            self.fill(&mut pass, Job::Occlusion { blur: openness.is_some() });
        }
        smooth
    }

    fn draw_clear_things(&self, pass: &mut RenderPass) {
        self.draw_clouds(pass, Job::Sparks { foam: false }, |kind| kind == CloudKind::Sparks);
        self.draw_lines(pass, true);
        self.draw_coat(pass, Coat::Glass);
        self.draw_coat(pass, Coat::Ghost);
        self.draw_lines(pass, false);
    }
}
