//! Pictures with no window: for `topple render`, the gallery, screenshots and clips.

use std::time::{Duration, Instant};

use egui::{Context, Pos2, RawInput, Rect, TexturesDelta, ViewportId};
use glam::UVec2;
use image::RgbImage;

use super::painter::Painter;
use super::panels;
use super::sight::Sight;
use crate::render::{Gpu, GpuError, Offscreen, Quality, Renderer, Viewport};

/// Labels grow with a picture that is taller than this many pixels.
const PLAIN_HEIGHT: f32 = 720.0;
const TIMED_FRAMES: usize = 101;

/// What it takes to prepare a frame.
pub(crate) struct FrameCost {
    pub bodies: usize,
    /// In all its passes.
    pub draw_calls: usize,
    /// The median, on one thread.
    pub time: Duration,
}

pub(crate) struct Studio {
    gpu: Gpu,
    painter: Painter,
    context: Context,
}

impl Studio {
    pub fn new(gpu: Gpu, quality: Quality) -> Self {
        let context = Context::default();
        panels::install_theme(&context);
        Self {
            painter: Painter::new(&gpu, Offscreen::FORMAT, Renderer::new(&gpu, Offscreen::FORMAT, quality)),
            gpu,
            context,
        }
    }

    /// Variants get their labels and, if there is room, a plot.
    pub fn shoot(&mut self, sight: &Sight, size: UVec2) -> Result<RgbImage, GpuError> {
        let scale = (size.min_element() as f32 / PLAIN_HEIGHT).max(1.0);
        let screen = Rect::from_min_size(Pos2::ZERO, (size.as_vec2() / scale).to_array().into());
        let (views, plot) = panels::poster::areas(screen, sight);
        let composition = sight.clone().compose(views);

        let mut input = RawInput { screen_rect: Some(screen), ..RawInput::default() };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let (mut shapes, mut textures) = (Vec::new(), TexturesDelta::default());
        // Labels find their sizes in one pass, and a plot its axes in the next.
        for _ in 0..3 {
            let output =
                self.context.run_pass(input.clone(), |context| panels::poster::show(context, &composition, plot));
            textures.append(output.textures_delta);
            shapes = output.shapes;
        }
        let shapes = self.context.tessellate(shapes, scale);

        let Self { gpu, painter, .. } = self;
        let target = Offscreen::new(gpu, size);
        let painted = gpu.guard(|| painter.paint(gpu, &target.view, &composition, &shapes, &mut textures, scale));
        textures.clear();
        painted.and_then(|()| target.read(gpu))
    }

    /// Does a window's work for one view, from the snapshot to the commands for the adapter, but draws nothing.
    pub fn cost(&mut self, sight: &Sight, size: UVec2) -> Result<FrameCost, GpuError> {
        let Self { gpu, painter, .. } = self;
        let (target, area) =
            (Offscreen::new(gpu, size), Rect::from_min_size(Pos2::ZERO, size.as_vec2().to_array().into()));
        let (viewport, cursor) =
            (Viewport::covering(target.view.texture()), sight.camera.ray(0.5 * size.as_vec2(), size.as_vec2()));
        let (mut times, mut draw_calls) = (Vec::new(), 0);
        gpu.guard(|| {
            for _ in 0..TIMED_FRAMES {
                let start = Instant::now();
                let hovered =
                    sight.overview.lanes[0].cast_ray(cursor.origin, cursor.direction, 0.5).map(|hit| hit.body);
                let composition = Sight { progress: 0.5, hovered, ..sight.clone() }.compose(area);
                let lines = composition.edged_lines(0, 1.0);
                draw_calls =
                    painter.view.prepare(gpu, composition.picture(0, &lines), &target.view, viewport).draw_calls;
                times.push(start.elapsed());
                gpu.queue.submit([]);
                _ = gpu.device.poll(wgpu::PollType::wait_indefinitely());
            }
        })?;
        times.sort();
        Ok(FrameCost { bodies: sight.overview.lanes[0].bodies.len(), draw_calls, time: times[TIMED_FRAMES / 2] })
    }
}
