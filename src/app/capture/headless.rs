//! Pictures with no window: for `topple render`, the gallery, screenshots and clips.

use std::time::Duration;

use egui::{Context, RawInput, TexturesDelta, ViewportId};
use glam::UVec2;
use image::RgbImage;
use web_time::Instant;

use crate::app::panels::{install_theme, poster_areas, show_poster};
use crate::app::viewport::{Composition, Painter, UiFrame, ViewState, rect_of_size};
use crate::render::{Gpu, GpuError, Offscreen, PixelRect, Quality, Renderer};

/// Labels grow with a picture that is taller than this many pixels.
const PLAIN_HEIGHT: f32 = 720.0;
const TIMED_FRAMES: usize = 101;

pub struct FrameCost {
    pub bodies: usize,
    pub draw_calls: usize,
    /// The median, on one thread.
    pub time: Duration,
}

pub struct HeadlessRenderer {
    gpu: Gpu,
    painter: Painter,
    context: Context,
}

impl HeadlessRenderer {
    pub fn new(gpu: Gpu, quality: Quality) -> Self {
        let context = Context::default();
        install_theme(&context);
        let painter = Painter::new(&gpu, Offscreen::FORMAT, Renderer::new(&gpu, Offscreen::FORMAT, quality));
        Self { gpu, painter, context }
    }

    /// Variants get their labels and, if there is room, a plot.
    pub async fn render(&mut self, view_state: &ViewState, size: UVec2) -> Result<RgbImage, GpuError> {
        let scale = (size.min_element() as f32 / PLAIN_HEIGHT).max(1.0);
        let (views, plot) = poster_areas(rect_of_size(size.as_vec2() / scale), view_state);
        let composition = view_state.clone().compose(views);
        self.draw(&composition, size, scale, |context| show_poster(context, &composition, plot)).await
    }

    /// A composition under what `show` puts on it. `scale` is the pixels in a point.
    pub(super) async fn draw(
        &mut self,
        composition: &Composition,
        size: UVec2,
        scale: f32,
        mut show: impl FnMut(&Context),
    ) -> Result<RgbImage, GpuError> {
        let screen = rect_of_size(size.as_vec2() / scale);
        let mut input = RawInput { screen_rect: Some(screen), ..RawInput::default() };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let mut shapes = Vec::new();
        let mut textures = TexturesDelta::default();
        // Labels find their sizes in one pass, and a plot its axes in the next.
        for _ in 0..3 {
            let output = self.context.run_pass(input.clone(), |context| show(context));
            textures.append(output.textures_delta);
            shapes = output.shapes;
        }
        let shapes = self.context.tessellate(shapes, scale);

        let Self { gpu, painter, .. } = self;
        let target = Offscreen::new(gpu, size);
        let frame = UiFrame { shapes: &shapes, textures: &mut textures, pixels_per_point: scale };
        let painted = gpu.guard(|| painter.paint(gpu, &target.view, composition, frame));
        textures.clear();
        painted?;
        target.read(gpu).await
    }

    /// Does a window's work for one view, from the snapshot to the commands for the adapter, but draws nothing.
    pub fn cost(&mut self, view_state: &ViewState, size: UVec2) -> Result<FrameCost, GpuError> {
        let Self { gpu, painter, .. } = self;
        let target = Offscreen::new(gpu, size);
        let area = rect_of_size(size.as_vec2());
        let viewport = PixelRect::covering(target.view.texture());
        let cursor = view_state.camera.ray(0.5 * size.as_vec2(), size.as_vec2());
        let snapshot = &view_state.overview.lanes[0];
        let mut times = Vec::new();
        let mut draw_calls = 0;
        gpu.guard(|| {
            for _ in 0..TIMED_FRAMES {
                let start = Instant::now();
                let hovered = snapshot.cast_ray(cursor.origin, cursor.direction, 0.5).map(|hit| hit.body);
                let composition = ViewState { progress: 0.5, hovered, ..view_state.clone() }.compose(area);
                let lines = composition.edged_lines(0, 1.0);
                (_, draw_calls) = painter.scene.prepare(gpu, composition.picture(0, &lines), &target.view, viewport);
                times.push(start.elapsed());
                gpu.queue.submit([]);
                _ = gpu.device.poll(wgpu::PollType::wait_indefinitely());
            }
        })?;
        times.sort();
        Ok(FrameCost { bodies: snapshot.bodies.len(), draw_calls, time: times[TIMED_FRAMES / 2] })
    }
}
