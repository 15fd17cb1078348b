//! The compute pipelines.

use super::buffers::Binding::{self, *};
use super::buffers::Buffers;
use super::engine::Link;
use super::schedule::{Over, Sizes};
use crate::physics::constraint::BAUMGARTE;
use crate::physics::liquid::tuning;

/// Threads in a workgroup.
pub(super) const GROUP: u32 = 128;
/// Cells that one workgroup scans.
pub(super) const BLOCK: u32 = 8 * GROUP;
/// A sum is two whole numbers: so many parts of a unit, and so many parts of one of those.
pub(super) const COARSE_PARTS: f32 = 16.0;
pub(super) const FINE_PARTS: f32 = 8192.0;

const SOURCES: [&str; 7] = [
    include_str!("../../shaders/compute/data.wgsl"),
    include_str!("../../shaders/compute/search.wgsl"),
    include_str!("../../shaders/compute/shapes.wgsl"),
    include_str!("../../shaders/compute/contacts.wgsl"),
    include_str!("../../shaders/compute/substep.wgsl"),
    include_str!("../../shaders/compute/bodies.wgsl"),
    include_str!("../../shaders/compute/report.wgsl"),
];

/// An entry point, and the buffers that it uses beside the step's numbers.
type Entry = (&'static str, Over, &'static [Binding]);

const SEARCH: &[Entry] = &[
    ("clear_cells", Over::Blocks, &[Starts, Tally]),
    ("count_cells", Over::Particles, &[Particles, Scenery, Tally, Counts, Tickets]),
    ("scan_cells", Over::Blocks, &[Starts]),
    ("scan_blocks", Over::OneGroup, &[Starts, Tally]),
    ("take_places", Over::Particles, &[Starts, Tally, Tickets]),
    ("move_to_cells", Over::Particles, &[Particles, Sorted, Loads, Scenery, Starts, Tally, Tickets]),
    ("list_neighbours", Over::Particles, &[Sorted, Loads, Lists, Scenery, Starts, Tally]),
    ("find_contacts", Over::Particles, &[Particles, Sorted, Motions, Lists, Contacts, Scenery, Bodies, Tally]),
];
const SUBSTEP: &[Entry] = &[
    ("feel", Over::Particles, &[Particles, Motions, Loads, Lists, Contacts, Scenery, Bodies, Tally]),
    ("advance", Over::Particles, &[Particles, Motions, Loads, Lists, Contacts, Scenery, Bodies, Tally]),
    ("move_bodies", Over::Bodies, &[Scenery, Bodies, Tally, Rows]),
];
const REPORT: &[Entry] = &[
    ("settle", Over::Particles, &[Particles, Lists, Scenery, Bodies, Tally]),
    ("describe", Over::Particles, &[Particles, Scenery, Tally, Droplets, Totals]),
    ("sum_up", Over::OneGroup, &[Tally, Totals]),
];

struct Kernel {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    entry: Entry,
}

/// Those of a search, of a substep and of the report.
pub(super) struct Kernels([Vec<Kernel>; 3]);

impl Kernels {
    pub fn new(device: &wgpu::Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl(source().into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("liquid"), source });
        let compile = |&entry: &Entry| {
            let entries: Vec<_> = bindings(&entry).map(Binding::layout).collect();
            let layout =
                device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
            let layouts = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry.0),
                layout: Some(&device.create_pipeline_layout(&layouts)),
                module: &module,
                entry_point: Some(entry.0),
                // Every kernel writes its shared memory before it reads it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            Kernel { pipeline, layout, entry }
        };
        Self([SEARCH, SUBSTEP, REPORT].map(|entries| entries.iter().map(compile).collect()))
    }

    /// Runs a whole step. Its first part follows what `encoder` holds, and its last is left there to be submitted.
    pub fn run(&self, link: &Link, encoder: &mut wgpu::CommandEncoder, buffers: &Buffers, sizes: &Sizes) {
        let bind = |kernel: &Kernel| {
            let entry = |binding: Binding| wgpu::BindGroupEntry {
                binding: binding as u32,
                resource: buffers.get(binding).as_entire_binding(),
            };
            let entries: Vec<_> = bindings(&kernel.entry).map(entry).collect();
            link.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &kernel.layout,
                entries: &entries,
            })
        };
        let stages =
            self.0.each_ref().map(|kernels| kernels.iter().map(|kernel| (kernel, bind(kernel))).collect::<Vec<_>>());
        let submissions = sizes.submissions(stages.each_ref().map(Vec::as_slice), |(kernel, _)| kernel.entry.1);
        for (number, dispatches) in submissions.into_iter().enumerate() {
            if number > 0 {
                link.submit(std::mem::replace(encoder, link.device.create_command_encoder(&Default::default())));
            }
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (kernel, group) in dispatches {
                pass.set_pipeline(&kernel.pipeline);
                pass.set_bind_group(0, group, &[]);
                pass.dispatch_workgroups(sizes.groups(kernel.entry.1), 1, 1);
            }
        }
    }
}

/// All the kernels, as one shader.
pub(super) fn source() -> String {
    let numbers = format!(
        "const GROUP = {GROUP}u; const BLOCK = {BLOCK}u; const COARSE_PARTS = {COARSE_PARTS:?}; const FINE_PARTS = {FINE_PARTS:?};
        const BAUMGARTE = {BAUMGARTE:?};\n"
    );
    numbers + tuning::DECLARATIONS + &SOURCES.concat()
}

fn bindings(entry: &Entry) -> impl Iterator<Item = Binding> {
    entry.2.iter().copied().chain([Step])
}
