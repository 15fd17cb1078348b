//! One world's particles on the device, and their step: any number of submissions, and one small readback.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};

use super::beds::{NODE_PLACES, node_count, pack_beds, unpack_impulses};
use super::bodies::{pack_bodies, pack_surfaces, unpack_bodies, unpack_loads};
use super::buffers::{Binding, Buffers, CONTACT_BYTES, list_length};
use super::engine::{Engine, SHARES};
use super::geometry::{Geometry, Span, Word};
use super::link::Link;
use super::schedule::{BLOCK, GROUP, Sizes, block_count};
use super::supports::{pack_rows, unpack_rows};
use super::wetting::{add_rim_list, unpack_rims, unpack_wet_surface};
use crate::physics::fluid::boundary::Boundary;
use crate::physics::fluid::device::{Device, Fault, Report, Resident};
use crate::physics::fluid::droplets::Droplet;
use crate::physics::fluid::particle::{Particle, Totals};
use crate::physics::fluid::plan::{Parameters, Plan};
use crate::physics::fluid::wetting::Wetting;

const PARTICLE_BYTES: u64 = size_of::<Particle>() as u64;
/// Places in the tally: at its start, for each liquid, for each body, and for each point of a surface.
const HEADER_PLACES: u32 = 3;
const PHASE_PLACES: u32 = 2;
const PUSH_PLACES: u32 = 95;
const LOAD_PLACES: u32 = 10;
/// Where the sums over its wet surface begin, among a body's places.
const WET_SURFACE: usize = 61;

/// Particles to draw, in a buffer that no step writes while this exists.
pub(crate) struct DeviceDroplets {
    /// Which call of [`super::share`] gave their device, if any did.
    share: Option<u64>,
    link: Link,
    pub buffer: wgpu::Buffer,
    count: u32,
}

impl DeviceDroplets {
    /// Whether they are on the device last given to [`super::share`]. Devices of different instances can compare equal.
    pub fn is_shared(&self) -> bool {
        self.share == Some(SHARES.load(Relaxed))
    }

    /// For drawing on another device. Empty if this one has failed.
    pub fn read(&self) -> Vec<Droplet> {
        self.link.read(&self.buffer, self.count).unwrap_or_default()
    }
}

/// The shaders' `Step`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Step {
    params: Parameters,
    zones: Span,
    colliders: Span,
    surfaces: Span,
    colours: Span,
    beds: Span,
    nodes: u32,
    node_count: u32,
    phases: u32,
    points: u32,
    counts: u32,
    pushes: u32,
    surface_loads: u32,
    body_count: u32,
    stride: u32,
    most_neighbours: u32,
    is_mixed: u32,
    unit: f32,
    iterations: u32,
    rims: u32,
    node_impulses: u32,
    duration: f32,
    padding: [u32; 2],
}

struct GpuParticles {
    engine: Arc<Engine>,
    buffers: Buffers,
    geometry: Geometry,
    count: u32,
    /// The latest is last. The others are written again once nobody else has them.
    droplets: Vec<Arc<DeviceDroplets>>,
}

impl Device for Arc<Engine> {
    fn capacity(&self, is_mixed: bool) -> usize {
        let by_size = self.link.largest_buffer() / CONTACT_BYTES.max(4 * u64::from(list_length(is_mixed)));
        let by_groups = u64::from(self.link.device.limits().max_compute_workgroups_per_dimension) * u64::from(GROUP);
        (by_size.min(by_groups) / u64::from(GROUP) * u64::from(GROUP)) as usize
    }

    fn upload(&self, particles: &[Particle]) -> Result<Box<dyn Resident>, Fault> {
        let mut buffers = Buffers::default();
        self.link.guard(|| buffers.fill(&self.link, Binding::Particles, particles))?;
        let count = particles.len() as u32;
        let engine = Arc::clone(self);
        Ok(Box::new(GpuParticles { engine, buffers, geometry: Geometry::default(), count, droplets: Vec::new() }))
    }
}

impl GpuParticles {
    fn pour(&mut self, poured: &[Particle], encoder: &mut wgpu::CommandEncoder) -> Result<(), Fault> {
        let old = self.buffers.get(Binding::Particles).clone();
        let kept = u64::from(self.count) * PARTICLE_BYTES;
        if self.buffers.reserve(&self.engine.link, Binding::Particles, kept + size_of_val(poured) as u64)? {
            encoder.copy_buffer_to_buffer(&old, 0, self.buffers.get(Binding::Particles), 0, kept);
        }
        self.engine.link.queue.write_buffer(self.buffers.get(Binding::Particles), kept, bytemuck::cast_slice(poured));
        self.count += poured.len() as u32;
        Ok(())
    }

    fn reserve(&mut self, plan: &Plan, step: &Step) -> Result<(), Fault> {
        let [stride, nodes] = [step.stride, step.node_count].map(u64::from);
        let free = self.droplets.iter().position(|droplets| Arc::strong_count(droplets) == 1);
        self.buffers.replace(Binding::Droplets, free.map(|place| self.droplets.remove(place).buffer.clone()));
        let sizes = [
            (Binding::Sorted, stride * PARTICLE_BYTES),
            (Binding::Motions, stride * 32),
            (Binding::Pressures, stride * if nodes > 0 { 64 } else { 48 } + nodes * 48),
            (Binding::Lists, stride * 4 * u64::from(list_length(plan.is_mixed))),
            (Binding::Contacts, stride * CONTACT_BYTES),
            (Binding::Starts, 4 * u64::from(block_count(plan) * (BLOCK + 1))),
            (Binding::Tickets, stride * 12),
            (Binding::Droplets, stride * size_of::<Droplet>() as u64),
            (Binding::Totals, (stride / u64::from(GROUP) + 1) * size_of::<Totals>() as u64),
        ];
        let link = &self.engine.link;
        sizes.into_iter().try_for_each(|(binding, bytes)| self.buffers.reserve(link, binding, bytes).map(drop))
    }

    /// Sends everything but the particles. Returns the step's numbers, and the bytes of the tally, the bodies and the rows.
    fn send(&mut self, plan: &Plan, boundary: &Boundary) -> Result<(Step, [u64; 3]), Fault> {
        let Self { buffers, geometry, count, .. } = self;
        let link = &self.engine.link;
        let (bodies, colliders) = pack_bodies(boundary, plan, geometry);
        let (rows, colours) = pack_rows(boundary.coupling, geometry);
        let (points, surfaces) = pack_surfaces(boundary.surfaces, geometry);
        let pushes = HEADER_PLACES + PHASE_PLACES * plan.phases.len() as u32;
        let surface_loads = pushes + PUSH_PLACES * bodies.len() as u32;
        let node_impulses = surface_loads + LOAD_PLACES * boundary.surfaces.loads.len() as u32;
        let (beds, nodes) = pack_beds(boundary.beds, geometry);
        let step = Step {
            params: plan.params,
            zones: geometry.add_items(&plan.zones),
            colliders,
            surfaces,
            colours,
            beds,
            nodes,
            node_count: node_count(boundary.beds),
            phases: geometry.add_items(&plan.phases)[0],
            points,
            counts: HEADER_PLACES,
            pushes,
            surface_loads,
            body_count: bodies.len() as u32,
            stride: count.next_multiple_of(GROUP),
            most_neighbours: list_length(plan.is_mixed) - 1,
            is_mixed: plan.is_mixed.into(),
            unit: plan.phases.iter().map(|phase| phase.mass).fold(0.0, f32::max),
            iterations: boundary.coupling.supports.iterations() as u32,
            rims: node_impulses + NODE_PLACES * node_count(boundary.beds),
            node_impulses,
            duration: plan.duration(),
            padding: [0; 2],
        };
        let mut tally = vec![0; step.rims as usize];
        add_rim_list(&mut tally, boundary.coupling, *count);
        tally[0] = *count as i32;
        buffers.fill(link, Binding::Step, &[step])?;
        buffers.fill(link, Binding::Tally, &tally)?;
        buffers.fill(link, Binding::Bodies, &bodies)?;
        buffers.fill(link, Binding::Rows, &rows)?;
        if buffers.reserve(link, Binding::Geometry, size_of_val(&geometry.words[..]) as u64)? {
            geometry.sent = 0;
        }
        let offset = geometry.sent * size_of::<Word>();
        let unsent = &geometry.words[geometry.sent..];
        link.queue.write_buffer(buffers.get(Binding::Geometry), offset as u64, bytemuck::cast_slice(unsent));
        geometry.sent = geometry.words.len();
        Ok((step, [size_of_val(&tally[..]) as u64, size_of_val(&bodies[..]) as u64, size_of_val(&rows[..]) as u64]))
    }
}

impl Resident for GpuParticles {
    fn step(&mut self, poured: &[Particle], plan: &Plan, boundary: &mut Boundary) -> Result<Report, Fault> {
        let engine = Arc::clone(&self.engine);
        let link = &engine.link;
        let (step, [tally_bytes, body_bytes], bytes) = link.guard(|| {
            let mut encoder = link.device.create_command_encoder(&Default::default());
            self.pour(poured, &mut encoder)?;
            let (step, [tally_bytes, body_bytes, row_bytes]) = self.send(plan, boundary)?;
            self.reserve(plan, &step)?;
            let sizes = Sizes::new(plan, [self.count, step.node_count], boundary.coupling);
            engine.kernels.run(link, &mut encoder, &self.buffers, &sizes);
            let wanted = [
                (Binding::Totals, size_of::<Totals>() as u64),
                (Binding::Tally, tally_bytes),
                (Binding::Bodies, body_bytes),
                (Binding::Rows, row_bytes),
            ];
            let wanted = wanted.map(|(binding, size)| (self.buffers.get(binding), size));
            Ok((step, [tally_bytes, body_bytes], link.finish(encoder, &wanted)?))
        })?;

        let (totals, rest) = bytes.split_at(size_of::<Totals>());
        let (tally, rest) = rest.split_at(tally_bytes as usize);
        let (bodies, rows) = rest.split_at(body_bytes as usize);
        let tally: Vec<_> = tally.as_chunks().0.iter().map(|&bytes| i32::from_ne_bytes(bytes)).collect();
        let pushes = tally[step.pushes as usize..].chunks(PUSH_PLACES as usize);
        unpack_bodies(bodies, pushes.clone(), step.unit, boundary.coupling);
        let surfaces = pushes.zip(&boundary.coupling.bodies);
        let surfaces =
            surfaces.map(|(places, body)| unpack_wet_surface(&places[WET_SURFACE..], body.radius, &plan.phases[0]));
        boundary.wetting = Wetting { surfaces: surfaces.collect(), rims: unpack_rims(&tally[step.rims as usize..]) };
        unpack_rows(rows, boundary.coupling);
        unpack_loads(&tally[step.surface_loads as usize..], step.unit, boundary.surfaces);
        unpack_impulses(&tally[step.node_impulses as usize..step.rims as usize], step.unit, boundary.beds);
        self.count = tally[0] as u32;
        let counts = tally[step.counts as usize..step.pushes as usize].as_chunks().0.iter();
        let mut counts: Vec<_> = counts.map(|counts| counts.map(i32::cast_unsigned)).collect();
        counts[0][0] = self.count - counts.iter().map(|[count, _]| count).sum::<u32>();
        let buffer = self.buffers.get(Binding::Droplets).clone();
        let droplets = DeviceDroplets { share: engine.share, link: link.clone(), buffer, count: self.count };
        self.droplets.push(Arc::new(droplets));
        Ok(Report { totals: bytemuck::pod_read_unaligned(totals), counts })
    }

    fn is_on(&self, device: &dyn Device) -> bool {
        (device as &dyn Any).downcast_ref().is_some_and(|engine| Arc::ptr_eq(engine, &self.engine))
    }

    fn download(&self) -> Result<Vec<Particle>, Fault> {
        self.engine.link.read(self.buffers.get(Binding::Particles), self.count)
    }

    fn droplets(&self) -> Option<Arc<dyn Any + Send + Sync>> {
        Some(Arc::clone(self.droplets.last()?) as _)
    }
}
