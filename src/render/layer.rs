//! The rigid shapes of one phase, and their instances on the GPU.

use wgpu::{RenderPass, RenderPipeline as Pipeline};

use super::Gpu;
use super::batches::{Batch, Batches, Source};
use super::mesh::{MeshCache, Model};
use super::resources::StreamBuffer;

pub(super) struct Layer {
    pub batches: Batches,
    instances: StreamBuffer,
}

impl Layer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { batches: Batches::default(), instances: StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX) }
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        self.instances.fill(gpu, self.batches.iter().map(|(batch, _)| &batch.instances[..]));
    }

    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.batches.iter().filter_map(|(batch, _)| match &batch.source {
            Source::Model(model) => Some(model),
            Source::Pool(_) => None,
        })
    }

    /// Draws each batch for which `pick` has a pipeline, and returns how many calls that took.
    pub fn draw(&self, pass: &mut RenderPass, meshes: &MeshCache, pick: impl Fn(&Batch) -> Option<Pipeline>) -> usize {
        let mut calls = 0;
        for (batch, instances) in self.batches.iter() {
            let Some(pipeline) = pick(batch) else { continue };
            pass.set_pipeline(&pipeline);
            match &batch.source {
                Source::Model(model) => {
                    self.instances.bind(pass, 1);
                    calls += meshes.draw(pass, model, instances);
                }
                Source::Pool(triangles) => {
                    self.instances.bind(pass, 0);
                    pass.draw(0..3 * triangles, instances);
                    calls += 1;
                }
            }
        }
        calls
    }
}
