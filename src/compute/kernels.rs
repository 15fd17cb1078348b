//! The compute pipelines.

use super::bodies::{COARSE_PARTS, FINE_PARTS};
use super::buffers::Binding::{self, *};
use super::buffers::Buffers;
use super::link::Link;
use super::schedule::{BLOCK, GROUP, Over, Sizes};
use crate::physics::fluid::tuning;
use crate::physics::particles::{SLIDING, SWEEP_STEPS};

const SOURCES: [&str; 12] = [
    include_str!("../../shaders/compute/data.wgsl"),
    include_str!("../../shaders/compute/search.wgsl"),
    include_str!("../../shaders/compute/shapes.wgsl"),
    include_str!("../../shaders/compute/contacts.wgsl"),
    include_str!("../../shaders/compute/weight.wgsl"),
    include_str!("../../shaders/compute/pores.wgsl"),
    include_str!("../../shaders/compute/walls.wgsl"),
    include_str!("../../shaders/compute/substep.wgsl"),
    include_str!("../../shaders/compute/supports.wgsl"),
    include_str!("../../shaders/compute/bodies.wgsl"),
    include_str!("../../shaders/compute/wetting.wgsl"),
    include_str!("../../shaders/compute/report.wgsl"),
];

/// An entry point, and the buffers that it uses beside the step's numbers.
type Entry = (&'static str, Over, &'static [Binding]);

const SEARCH: &[Entry] = &[
    ("clear_cells", Over::Blocks, &[Starts, Tally]),
    ("count_cells", Over::Particles, &[Particles, Geometry, Tally, Counts, Tickets]),
    ("scan_cells", Over::Blocks, &[Starts]),
    ("scan_blocks", Over::OneGroup, &[Starts, Tally]),
    ("take_places", Over::Particles, &[Starts, Tally, Tickets]),
    ("move_to_cells", Over::Particles, &[Particles, Sorted, Pressures, Geometry, Starts, Tally, Tickets]),
    ("list_neighbours", Over::Particles, &[Sorted, Pressures, Lists, Geometry, Starts, Tally]),
    ("find_contacts", Over::Particles, &[Particles, Sorted, Motions, Lists, Contacts, Geometry, Bodies, Tally]),
];
const SUBSTEP: &[Entry] = &[
    ("move_nodes", Over::Nodes, &[Pressures, Geometry, Tally]),
    ("soak", Over::Pores, &[Particles, Motions, Pressures, Lists, Contacts, Geometry, Tally]),
    ("find_pressures", Over::Particles, &[Particles, Motions, Pressures, Lists, Contacts, Geometry, Tally]),
    ("press_bodies", Over::Particles, &[Particles, Motions, Pressures, Lists, Contacts, Geometry, Bodies, Tally]),
    ("move_bodies", Over::Bodies, &[Geometry, Bodies, Tally, Rows]),
    ("answer_bodies", Over::Particles, &[Particles, Motions, Pressures, Lists, Contacts, Geometry, Bodies, Tally]),
    ("integrate", Over::Particles, &[Particles, Motions, Pressures, Lists, Contacts, Geometry, Bodies, Tally]),
];
const REPORT: &[Entry] = &[
    ("find_wetting", Over::Particles, &[Particles, Lists, Contacts, Geometry, Bodies, Tally]),
    ("put_back", Over::Particles, &[Particles, Lists, Geometry, Bodies, Tally]),
    ("report", Over::Particles, &[Particles, Geometry, Tally, Droplets, Totals]),
    ("sum_up", Over::OneGroup, &[Tally, Totals]),
];

struct Kernel {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    entry: Entry,
}

/// The kernels of a search, of a substep and of the report.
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
            // Every kernel writes its shared memory before it reads it.
            let compilation_options =
                wgpu::PipelineCompilationOptions { zero_initialize_workgroup_memory: false, ..Default::default() };
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry.0),
                layout: Some(&device.create_pipeline_layout(&layouts)),
                module: &module,
                entry_point: Some(entry.0),
                compilation_options,
                cache: None,
            });
            Kernel { pipeline, layout, entry }
        };
        Self([SEARCH, SUBSTEP, REPORT].map(|entries| entries.iter().map(compile).collect()))
    }

    /// Runs a whole step. Its first part follows what `encoder` holds, and its last is left there to be submitted.
    pub fn run(&self, link: &Link, encoder: &mut wgpu::CommandEncoder, buffers: &Buffers, sizes: &Sizes) {
        let bind = |kernel: &Kernel| {
            let resource = |binding| buffers.get(binding).as_entire_binding();
            let entry = |binding| wgpu::BindGroupEntry { binding: binding as u32, resource: resource(binding) };
            let entries = &bindings(&kernel.entry).map(entry).collect::<Vec<_>>();
            link.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &kernel.layout, entries })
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

pub(super) fn source() -> String {
    let whole = [("GROUP", GROUP), ("BLOCK", BLOCK), ("SWEEP_STEPS", SWEEP_STEPS)];
    let real = [("COARSE_PARTS", COARSE_PARTS), ("FINE_PARTS", FINE_PARTS), ("SLIDING", SLIDING)];
    let whole = whole.map(|(name, value)| format!("const {name} = {value}u;\n")).concat();
    let real = real.map(|(name, value)| format!("const {name} = {value:?};\n")).concat();
    whole + &real + tuning::DECLARATIONS + &SOURCES.concat()
}

fn bindings(entry: &Entry) -> impl Iterator<Item = Binding> {
    entry.2.iter().copied().chain([Step])
}
