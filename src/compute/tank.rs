//! One world's particles on the device, and their step: any number of submissions, and one small readback.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};

use super::bodies::{pack_bodies, pack_rows, pack_sheets, unpack_bodies, unpack_soak};
use super::buffers::{Binding, Buffers, CONTACT_BYTES, list_length};
use super::engine::{Engine, Link};
use super::kernels::{BLOCK, GROUP};
use super::scenery::{Scenery, Span, Word};
use super::schedule::{Sizes, block_count};
use crate::physics::liquid::device::{Device, Fault, Report, Resident};
use crate::physics::liquid::particle::{Droplet, Particle, Totals};
use crate::physics::liquid::plan::{Plan, Rules};
use crate::physics::liquid::walls::Walls;

const PARTICLE_BYTES: u64 = size_of::<Particle>() as u64;
/// Places in the tally: at its start, for each liquid, for each body, and for each point of a sheet.
const HEADER_PLACES: u32 = 3;
const KIND_PLACES: u32 = 2;
const PUSH_PLACES: u32 = 13;
const SOAK_PLACES: u32 = 8;

/// Particles to draw, in a buffer that no step writes while this exists.
pub(crate) struct DeviceDroplets {
    /// That of their engine.
    share: Option<u64>,
    device: wgpu::Device,
    pub buffer: wgpu::Buffer,
    queue: wgpu::Queue,
    count: u32,
}

impl DeviceDroplets {
    /// Whether they are on the device last given to [`super::share`]. Devices of different instances can compare equal.
    pub fn is_shared(&self) -> bool {
        self.share == Some(super::SHARES.load(Relaxed))
    }

    /// For drawing on another device. Empty if this one has failed.
    pub fn read(&self) -> Vec<Droplet> {
        Link { device: self.device.clone(), queue: self.queue.clone() }
            .read(&self.buffer, self.count)
            .unwrap_or_default()
    }
}

/// The shaders' `Step`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Step {
    rules: Rules,
    zones: Span,
    solids: Span,
    sheets: Span,
    colours: Span,
    kinds: u32,
    points: u32,
    counts: u32,
    pushes: u32,
    soak: u32,
    body_count: u32,
    stride: u32,
    most_neighbours: u32,
    is_mixed: u32,
    unit: f32,
    iterations: u32,
    padding: u32,
}

pub(super) struct Tank {
    engine: Arc<Engine>,
    buffers: Buffers,
    scenery: Scenery,
    count: u32,
    /// The latest is last. The others are written again once nobody else has them.
    droplets: Vec<Arc<DeviceDroplets>>,
}

impl Tank {
    pub fn new(engine: &Arc<Engine>, particles: &[Particle]) -> Result<Self, Fault> {
        let mut buffers = Buffers::default();
        buffers.fill(engine, Binding::Particles, particles)?;
        Ok(Self {
            engine: Arc::clone(engine),
            buffers,
            scenery: Scenery::default(),
            count: particles.len() as u32,
            droplets: Vec::new(),
        })
    }

    fn pour(&mut self, poured: &[Particle], encoder: &mut wgpu::CommandEncoder) -> Result<(), Fault> {
        let (old, kept) = (self.buffers.get(Binding::Particles).clone(), u64::from(self.count) * PARTICLE_BYTES);
        if self.buffers.reserve(&self.engine, Binding::Particles, kept + size_of_val(poured) as u64)? {
            encoder.copy_buffer_to_buffer(&old, 0, self.buffers.get(Binding::Particles), 0, kept);
        }
        self.engine.link.queue.write_buffer(self.buffers.get(Binding::Particles), kept, bytemuck::cast_slice(poured));
        self.count += poured.len() as u32;
        Ok(())
    }

    fn reserve(&mut self, plan: &Plan, stride: u64) -> Result<(), Fault> {
        let free = self.droplets.iter().position(|droplets| Arc::strong_count(droplets) == 1);
        self.buffers.replace(Binding::Droplets, free.map(|place| self.droplets.remove(place).buffer.clone()));
        let sizes = [
            (Binding::Sorted, stride * PARTICLE_BYTES),
            (Binding::Motions, stride * 32),
            (Binding::Loads, stride * 32),
            (Binding::Lists, stride * 4 * u64::from(list_length(plan.is_mixed))),
            (Binding::Contacts, stride * CONTACT_BYTES),
            (Binding::Starts, 4 * u64::from(block_count(plan) * (BLOCK + 1))),
            (Binding::Tickets, stride * 12),
            (Binding::Droplets, stride * size_of::<Droplet>() as u64),
            (Binding::Totals, (stride / u64::from(GROUP) + 1) * size_of::<Totals>() as u64),
        ];
        sizes.into_iter().try_for_each(|(binding, bytes)| self.buffers.reserve(&self.engine, binding, bytes).map(drop))
    }

    /// Sends everything but the particles. Returns the step's numbers, and the bytes of the tally and of the bodies.
    fn send(&mut self, plan: &Plan, walls: &Walls) -> Result<(Step, [u64; 2]), Fault> {
        let Self { engine, buffers, scenery, count, .. } = self;
        let (bodies, solids) = pack_bodies(walls, plan, scenery);
        let (rows, colours) = pack_rows(walls.proxies, scenery);
        let (points, sheets) = pack_sheets(walls.sheets, scenery);
        let pushes = HEADER_PLACES + KIND_PLACES * plan.kinds.len() as u32;
        let step = Step {
            rules: plan.rules,
            zones: scenery.add_items(&plan.zones),
            solids,
            sheets,
            colours,
            kinds: scenery.add_items(&plan.kinds)[0],
            points,
            counts: HEADER_PLACES,
            pushes,
            soak: pushes + PUSH_PLACES * bodies.len() as u32,
            body_count: bodies.len() as u32,
            stride: count.next_multiple_of(GROUP),
            most_neighbours: list_length(plan.is_mixed) - 1,
            is_mixed: plan.is_mixed.into(),
            unit: plan.kinds.iter().map(|kind| kind.mass).fold(0.0, f32::max),
            iterations: walls.proxies.supports.iterations() as u32,
            padding: 0,
        };
        let mut tally = vec![0; step.soak as usize + SOAK_PLACES as usize * walls.sheets.soak.len()];
        tally[0] = *count;
        buffers.fill(engine, Binding::Step, &[step])?;
        buffers.fill(engine, Binding::Tally, &tally)?;
        buffers.fill(engine, Binding::Bodies, &bodies)?;
        buffers.fill(engine, Binding::Rows, &rows)?;
        if buffers.reserve(engine, Binding::Scenery, size_of_val(&scenery.words[..]) as u64)? {
            scenery.sent = 0;
        }
        let (offset, unsent) = (scenery.sent * size_of::<Word>(), &scenery.words[scenery.sent..]);
        engine.link.queue.write_buffer(buffers.get(Binding::Scenery), offset as u64, bytemuck::cast_slice(unsent));
        scenery.sent = scenery.words.len();
        Ok((step, [size_of_val(&tally[..]) as u64, size_of_val(&bodies[..]) as u64]))
    }
}

impl Resident for Tank {
    fn step(&mut self, poured: &[Particle], plan: &Plan, walls: &mut Walls) -> Result<Report, Fault> {
        let engine = Arc::clone(&self.engine);
        let link @ Link { device, queue } = &engine.link;
        let (step, tally_bytes, bytes) = link.guard(|| {
            let mut encoder = device.create_command_encoder(&Default::default());
            self.pour(poured, &mut encoder)?;
            let (step, [tally_bytes, body_bytes]) = self.send(plan, walls)?;
            self.reserve(plan, step.stride.into())?;
            let sizes = Sizes::new(plan, self.count, walls.proxies);
            engine.kernels.run(link, &mut encoder, &self.buffers, &sizes);
            let wanted = [
                (Binding::Totals, size_of::<Totals>() as u64),
                (Binding::Tally, tally_bytes),
                (Binding::Bodies, body_bytes),
            ];
            Ok((
                step,
                tally_bytes,
                link.finish(encoder, &wanted.map(|(binding, size)| (self.buffers.get(binding), size)))?,
            ))
        })?;

        let (totals, rest) = bytes.split_at(size_of::<Totals>());
        let (tally, bodies) = rest.split_at(tally_bytes as usize);
        let tally: Vec<_> = tally.as_chunks().0.iter().map(|&bytes| i32::from_ne_bytes(bytes)).collect();
        unpack_bodies(bodies, walls.proxies);
        unpack_soak(&tally[step.soak as usize..], step.unit, walls.sheets);
        self.count = tally[0] as u32;
        let counts = tally[step.counts as usize..step.pushes as usize].as_chunks().0.iter();
        let mut counts: Vec<_> = counts.map(|counts| counts.map(i32::cast_unsigned)).collect();
        counts[0][0] = self.count - counts.iter().map(|[count, _]| count).sum::<u32>();
        let buffer = self.buffers.get(Binding::Droplets).clone();
        self.droplets.push(Arc::new(DeviceDroplets {
            share: self.engine.share,
            device: device.clone(),
            queue: queue.clone(),
            buffer,
            count: self.count,
        }));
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
