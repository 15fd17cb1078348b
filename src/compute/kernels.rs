//! The compute pipelines, and the order in which a step runs them.

use super::buffers::Binding::{self, *};
use super::buffers::Buffers;
use crate::physics::liquid::plan::Plan;
use crate::physics::liquid::tuning;

use crate::physics::tuning::BAUMGARTE;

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

/// What a kernel has a thread for.
#[derive(Clone, Copy)]
enum Over {
    Particles,
    Blocks,
    OneGroup,
}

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
    ("move_bodies", Over::OneGroup, &[Scenery, Bodies, Tally, Rows]),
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
        let numbers = format!(
            "const GROUP = {GROUP}u; const BLOCK = {BLOCK}u; const COARSE_PARTS = {COARSE_PARTS:?}; const FINE_PARTS = {FINE_PARTS:?};
            const BAUMGARTE = {BAUMGARTE:?};\n"
        );
        let source = wgpu::ShaderSource::Wgsl((numbers + tuning::DECLARATIONS + &SOURCES.concat()).into());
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

    /// Records a whole step of at most `count` particles.
    pub fn record(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        buffers: &Buffers,
        plan: &Plan,
        count: u32,
    ) {
        let bind = |kernel: &Kernel| {
            let entry = |binding: Binding| wgpu::BindGroupEntry {
                binding: binding as u32,
                resource: buffers.get(binding).as_entire_binding(),
            };
            let entries: Vec<_> = bindings(&kernel.entry).map(entry).collect();
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &kernel.layout,
                entries: &entries,
            })
        };
        let [search, substep, report] =
            self.0.each_ref().map(|kernels| kernels.iter().map(|kernel| (kernel, bind(kernel))).collect::<Vec<_>>());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let mut run = |kernels: &[(&Kernel, wgpu::BindGroup)]| {
            for (kernel, group) in kernels {
                pass.set_pipeline(&kernel.pipeline);
                pass.set_bind_group(0, group, &[]);
                let groups = match kernel.entry.1 {
                    Over::Particles => count.div_ceil(GROUP),
                    Over::Blocks => block_count(plan),
                    Over::OneGroup => 1,
                };
                pass.dispatch_workgroups(groups, 1, 1);
            }
        };
        for _ in 0..plan.searches {
            run(&search);
            (0..plan.rules.substeps_per_search).for_each(|_| run(&substep));
        }
        run(&report);
    }
}

fn bindings(entry: &Entry) -> impl Iterator<Item = Binding> {
    entry.2.iter().copied().chain([Step])
}

/// One more than the table of cells has, so that its end has a start too.
pub(super) fn block_count(plan: &Plan) -> u32 {
    (plan.rules.grid.mask + 1) / BLOCK + 1
}
