//! Screenshots, pictures of graphs and clips, each as a job that another task can draw and write.

use glam::UVec2;
use image::{ImageFormat, RgbImage};

use super::HeadlessRenderer;
use crate::app::Notebook;
use crate::app::document::{Job, job, write_bytes};
use crate::app::panels::Graphs;
use crate::app::viewport::{ViewState, Viewport};
use crate::render::{Gif, Gpu, Quality};

/// In seconds: the time between a clip's frames, and its greatest length. GIF files grow quickly.
const FRAME_TIME: f64 = 0.05;
const LONGEST_CLIP: f64 = 15.0;
/// A clip keeps its snapshots, so the bodies in all its frames together are limited.
const MOST_BODIES: usize = 2_000_000;
/// The longer side of a clip, in pixels.
const CLIP_SIDE: f32 = 880.0;

pub fn screenshot_job(view_state: ViewState, pixels: UVec2) -> Job {
    job(async move |path| {
        let gpu = Gpu::headless()?;
        let size = pixels.clamp(UVec2::ONE, UVec2::splat(gpu.max_side()));
        write_bytes(path, png(&HeadlessRenderer::new(gpu, Quality::Full).render(&view_state, size).await?))
    })
}

/// The graphs one under another, dark on white as a report wants them.
pub fn graphs_job(mut graphs: Graphs, notebook: Notebook, view_state: ViewState) -> Job {
    const SCALE: f32 = 2.0;
    job(async move |path| {
        let gpu = Gpu::headless()?;
        let pixels = (Graphs::sheet_size(&notebook) * SCALE).as_uvec2().min(UVec2::splat(gpu.max_side()));
        let composition = view_state.compose(egui::Rect::ZERO);
        let show = |context: &egui::Context| graphs.sheet(context, &notebook, &composition.view_state);
        write_bytes(
            path,
            png(&HeadlessRenderer::new(gpu, Quality::Light).draw(&composition, pixels, SCALE, show).await?),
        )
    })
}

pub fn png(image: &RgbImage) -> Result<Vec<u8>, image::ImageError> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map(|()| bytes.into_inner())
}

/// What the views have shown since recording began, with the time of each frame.
#[derive(Default)]
pub struct Clip {
    frames: Vec<(f64, ViewState)>,
    bodies: usize,
}

impl Clip {
    /// Returns whether it is full.
    pub fn record(&mut self, time: f64, view_state: &ViewState) -> bool {
        if self.frames.last().is_none_or(|(last, _)| time - last >= 0.9 * FRAME_TIME) {
            self.bodies += view_state.overview.lanes.iter().map(|lane| lane.bodies.len()).sum::<usize>();
            self.frames.push((time, view_state.clone()));
        }
        self.seconds() >= LONGEST_CLIP || self.bodies >= MOST_BODIES
    }

    pub fn seconds(&self) -> f64 {
        self.frames.first().zip(self.frames.last()).map_or(0.0, |((first, _), (last, _))| last - first)
    }

    /// The clip has the aspect ratio of the window.
    pub fn finish(self, &Viewport { size: window, quality, .. }: &Viewport) -> Job {
        let size = (window * (CLIP_SIDE / window.max_element()).min(1.0)).as_uvec2().max(UVec2::ONE);
        job(async move |path| {
            let mut renderer = HeadlessRenderer::new(Gpu::headless()?, quality);
            let mut gif = Gif::new(size.x as u16, size.y as u16);
            for (index, (time, view_state)) in self.frames.iter().enumerate() {
                let seconds = self.frames.get(index + 1).map_or(FRAME_TIME, |(next, _)| next - time);
                let image = renderer.render(view_state, size).await?;
                gif = gif.and_then(|mut gif| gif.push(&image, seconds).map(|()| gif));
            }
            write_bytes(path, gif.and_then(Gif::finish))
        })
    }
}
