//! From a liquid's particles to pictures of its surface and its thickness.

use wgpu::{Color, CommandEncoder, LoadOp, TextureView};

use super::frame::{Frame, attachment};
use crate::render::pipelines::Program;
use crate::render::targets::Inputs;
use crate::render::{CloudKind, Quality};

/// The depth where there is nothing: beyond `NOWHERE` in shaders/inputs.wgsl.
const EMPTY: Color = Color { r: 2e12, ..Color::TRANSPARENT };

impl Frame<'_> {
    /// Returns what shades the liquid.
    pub fn smooth_liquid(&self, encoder: &mut CommandEncoder, scene_depth: &TextureView) -> Inputs<'_> {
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
