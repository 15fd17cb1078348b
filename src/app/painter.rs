//! Paints one frame: the views, and the overlay on top.

use egui::TextureId;
use egui::epaint::ImageDelta;
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::sight::Composition;
use crate::render::{Gpu, Renderer, Viewport};

/// What has gone into each of the overlay's textures. Egui sends that only once, and a new device needs it again.
#[derive(Default)]
pub(super) struct TextureLog(FxHashMap<TextureId, Vec<ImageDelta>>);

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

pub(super) struct Painter {
    pub view: Renderer,
    overlay: egui_wgpu::Renderer,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, view: Renderer) -> Self {
        // Dithering would shift the overlay's flat colours by a level.
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Self { view, overlay: egui_wgpu::Renderer::new(&gpu.device, format, options) }
    }

    pub fn restore(&mut self, gpu: &Gpu, log: &TextureLog) {
        for (id, changes) in &log.0 {
            changes.iter().for_each(|change| self.overlay.update_texture(&gpu.device, &gpu.queue, *id, change));
        }
    }

    pub fn paint(
        &mut self,
        gpu: &Gpu,
        target: &wgpu::TextureView,
        composition: &Composition,
        shapes: &[egui::ClippedPrimitive],
        textures: &mut egui::TexturesDelta,
        pixels_per_point: f32,
    ) {
        let viewport = Viewport::covering(target.texture());
        if composition.sight.overview.is_split() {
            self.view.clear(gpu, target, composition.backdrop);
        }
        for (pane, rect) in composition.panes.rects.iter().enumerate() {
            let pixel = |place: egui::Pos2| {
                (Vec2::new(place.x, place.y) * pixels_per_point).round().as_uvec2().min(viewport.size)
            };
            let (origin, size) = (pixel(rect.min), pixel(rect.max).saturating_sub(pixel(rect.min)));
            if size.cmpgt(UVec2::ZERO).all() {
                let lines = composition.edged_lines(pane, pixels_per_point);
                let mut picture = composition.picture(pane, &lines);
                picture.matter.wisps.iter_mut().for_each(|wisp| wisp.width *= pixels_per_point);
                self.view.draw(gpu, picture, target, Viewport { origin, size });
            }
        }

        for (id, changes) in textures.set.drain() {
            changes.iter().for_each(|change| self.overlay.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        self.draw_overlay(
            gpu,
            target,
            shapes,
            &egui_wgpu::ScreenDescriptor { size_in_pixels: viewport.size.into(), pixels_per_point },
        );
        textures.free.drain().for_each(|id| self.overlay.free_texture(&id));
    }

    fn draw_overlay(
        &mut self,
        gpu: &Gpu,
        target: &wgpu::TextureView,
        shapes: &[egui::ClippedPrimitive],
        screen: &egui_wgpu::ScreenDescriptor,
    ) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let uploads = self.overlay.update_buffers(&gpu.device, &gpu.queue, &mut encoder, shapes, screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("overlay"),
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        self.overlay.render(&mut pass.forget_lifetime(), shapes, screen);
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
