//! Paints one frame: the views, and the panels on top.

use egui::epaint::ImageDelta;
use egui::{Pos2, TextureId};
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;
use wgpu::TextureView;

use super::Composition;
use crate::render::{Gpu, PixelRect, Renderer};

/// What has gone into each of egui's textures. Egui sends that only once, and a new device needs it again.
#[derive(Default)]
pub struct TextureLog(FxHashMap<TextureId, Vec<ImageDelta>>);

impl TextureLog {
    pub fn note(&mut self, textures: &egui::TexturesDelta) {
        for (id, change) in textures.set.iter().flat_map(|(id, changes)| changes.iter().map(move |change| (id, change)))
        {
            let changes = self.0.entry(*id).or_default();
            changes.retain(|_| !change.is_whole());
            changes.push(change.clone());
        }
        textures.free.iter().for_each(|id| _ = self.0.remove(id));
    }
}

/// Egui's output for one frame, tessellated.
pub struct UiFrame<'a> {
    pub shapes: &'a [egui::ClippedPrimitive],
    pub textures: &'a mut egui::TexturesDelta,
    pub pixels_per_point: f32,
}

pub struct Painter {
    pub scene: Renderer,
    ui: egui_wgpu::Renderer,
    /// How much the next frame is to show, and how much the last did.
    next: Detail,
    last: Detail,
}

/// Compiling the scene's shaders can take a second, so a new window shows each of these as soon as it can.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Panels,
    PlainColors,
    Everything,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, scene: Renderer) -> Self {
        // Dithering would shift the panels' flat colours by a level.
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let ui = egui_wgpu::Renderer::new(&gpu.device, format, options);
        Self { scene, ui, next: Detail::Everything, last: Detail::Everything }
    }

    /// Takes three frames to show everything.
    pub fn by_stages(self) -> Self {
        Self { next: Detail::Panels, ..self }
    }

    /// Whether the last frame left anything out.
    pub fn is_catching_up(&self) -> bool {
        self.last != Detail::Everything || self.scene.is_catching_up()
    }

    pub fn restore(&mut self, gpu: &Gpu, log: &TextureLog) {
        for (id, changes) in &log.0 {
            changes.iter().for_each(|change| self.ui.update_texture(&gpu.device, &gpu.queue, *id, change));
        }
    }

    pub fn paint(&mut self, gpu: &Gpu, target: &TextureView, composition: &Composition, frame: UiFrame) {
        let UiFrame { shapes, textures, pixels_per_point } = frame;
        let viewport = PixelRect::covering(target.texture());
        self.last = self.next;
        self.next = if self.last == Detail::Panels { Detail::PlainColors } else { Detail::Everything };
        self.scene.is_hurried = self.last == Detail::PlainColors;
        let has_views = self.last != Detail::Panels;
        if !has_views
            || composition.view_state.overview.is_split()
            || composition.panes.size().y * pixels_per_point + 1.0 < viewport.size.y as f32
        {
            self.scene.clear(gpu, target, composition.backdrop);
        }
        for (pane, rect) in composition.panes.rects.iter().enumerate() {
            let pixel = |at: Pos2| (Vec2::new(at.x, at.y) * pixels_per_point).round().as_uvec2().min(viewport.size);
            let (origin, size) = (pixel(rect.min), pixel(rect.max).saturating_sub(pixel(rect.min)));
            if has_views && size.cmpgt(UVec2::ZERO).all() {
                let lines = composition.edged_lines(pane, pixels_per_point);
                let mut picture = composition.picture(pane, &lines);
                picture.matter.field_lines.iter_mut().for_each(|line| line.width *= pixels_per_point);
                self.scene.draw(gpu, picture, target, PixelRect { origin, size });
            }
        }

        for (id, changes) in textures.set.drain() {
            changes.iter().for_each(|change| self.ui.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: viewport.size.into(), pixels_per_point };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let uploads = self.ui.update_buffers(&gpu.device, &gpu.queue, &mut encoder, shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        let pass = encoder.begin_render_pass(&descriptor);
        self.ui.render(&mut pass.forget_lifetime(), shapes, &screen);
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        textures.free.drain().for_each(|id| self.ui.free_texture(&id));
    }
}
