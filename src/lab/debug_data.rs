//! What the window's overlays and inspector need from inside a world. Only what is asked for is gathered.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::{DVec3, Mat3, Vec3};
use web_time::Instant;

use super::study::{Study, name};
use super::trails::{Strobe, Trails};
use super::{Lane, normal_forces};
use crate::physics::{BodyDef, BodyId, BodyRef, Contact, Shape, SweptPath, Totals, Treatment, TreeBox, World};
use crate::scene::{Stage, Tag};

/// A trace copies the world, so a running world is traced this seldom, and for no more than a tenth of its time.
const TRACE_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DebugRequest {
    pub contacts: bool,
    pub bodies: bool,
    pub tree: bool,
    pub islands: bool,
    pub treatments: bool,
    pub sweeps: bool,
    pub trails: bool,
    pub strobe: bool,
    /// The world's energies and its centre of mass.
    pub totals: bool,
    pub heat: Option<Heat>,
    /// The body or the joint whose state and forces are wanted, in every variant.
    pub studied: Option<Tag>,
    /// The variant in which a body is inspected.
    pub focus: usize,
    pub inspected: Option<Tag>,
    /// The other body of the inspected one's contact to trace. If they do not touch, its most loaded one is taken.
    pub traced: Option<Option<BodyId>>,
}

/// What a heat map shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Heat {
    Jitter,
    Load,
}

#[derive(Default)]
pub(crate) struct DebugData {
    pub contacts: Vec<Contact>,
    /// Empty, or one for each body in the order of their slots.
    pub bodies: Vec<BodyDetail>,
    pub tree: Vec<TreeBox>,
    /// Empty, or for each slot the lowest slot in its island, if it is in one.
    pub islands: Vec<Option<u32>>,
    /// Empty, or for each slot how its island was last solved.
    pub treatments: Vec<Treatment>,
    pub sweeps: Vec<SweptPath>,
    /// Each runs from its oldest place to its newest.
    pub trails: Vec<(BodyId, VecDeque<DVec3>)>,
    /// Empty, or for each slot its jitter in m/s or its load in N.
    pub heat: Vec<f32>,
    pub inspection: Option<Inspection>,
    pub strobes: Vec<Strobe>,
    pub totals: Option<Totals>,
    pub study: Option<Study>,
}

pub(crate) struct BodyDetail {
    /// The centre of mass, in the body's frame.
    pub centre: Vec3,
    pub mass: f32,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub bounds: [Vec3; 2],
    /// The bounding sphere, about the centre of mass.
    pub sphere: Shape,
}

impl BodyDetail {
    fn new(body: BodyRef) -> Self {
        Self {
            centre: body.pose().to_local(body.center_of_mass()),
            mass: body.mass(),
            velocity: body.velocity(),
            spin: body.angular_velocity(),
            bounds: body.bounds(),
            sphere: Shape::Sphere { radius: body.bounding_radius() },
        }
    }
}

pub(crate) struct Inspection {
    pub id: BodyId,
    pub tag: Tag,
    pub name: String,
    pub def: BodyDef,
    pub mass: f32,
    pub inertia: Mat3,
    pub asleep: bool,
    /// In the order of the other bodies' slots.
    pub pairs: Vec<ContactPair>,
    pub trace: Option<Arc<Trace>>,
}

/// All the contacts between the inspected body and one other.
pub(crate) struct ContactPair {
    pub other: BodyId,
    pub name: String,
    pub points: Vec<DVec3>,
    pub depth: f32,
    /// In N·s.
    pub normal_impulse: f32,
    pub friction_impulse: f32,
}

/// A contact's accumulated impulse at the start of the next solve, and after each pass.
pub(crate) struct Trace {
    pub bodies: [BodyId; 2],
    pub warm: Vec<f32>,
    pub cold: Vec<f32>,
}

/// What is remembered of one world from step to step.
#[derive(Default)]
pub(super) struct DebugState {
    pub trails: Trails,
    /// The last trace, and the time until which a running world may reuse it.
    trace: Option<(Arc<Trace>, Instant)>,
}

impl DebugState {
    pub fn gather(
        &mut self,
        request: &DebugRequest,
        lane: &Lane,
        (step, rate): (u64, f64),
        is_running: bool,
    ) -> DebugData {
        let stage = lane.stage();
        let world = &stage.world;
        let inspected = request.inspected.and_then(|tag| Some((tag, world.body(stage.find(tag)?)?)));
        let mut contacts = when(request.contacts || inspected.is_some(), || world.contacts());
        let inspection = inspected.map(|(tag, body)| {
            let pairs = pairs(body.id(), &contacts, stage);
            let heaviest = pairs.iter().max_by(|a, b| a.normal_impulse.total_cmp(&b.normal_impulse));
            let kept = self.trace.as_ref().map(|(trace, _)| trace.bodies[1]);
            let pair = |other: Option<BodyId>| pairs.iter().find(|pair| Some(pair.other) == other);
            let traced = request.traced.and_then(|asked| pair(asked).or(pair(kept)).or(heaviest));
            Inspection {
                id: body.id(),
                tag,
                name: name(stage, body.id()),
                def: body.to_def(),
                mass: body.mass(),
                inertia: body.inertia(),
                asleep: body.is_asleep(),
                trace: traced.map(|pair| self.trace(world, [body.id(), pair.other], is_running)),
                pairs,
            }
        });
        contacts.retain(|_| request.contacts);
        if request.strobe {
            // No step led to the start, or to where an edit has put a body.
            self.trails.record(step, world);
        }
        let followed = request.studied.and_then(|tag| stage.find(tag));
        DebugData {
            strobes: when(request.strobe, || self.trails.strobes(step, rate, followed)),
            totals: request.totals.then(|| world.totals()),
            study: request.studied.and_then(|tag| Study::of(tag, stage)),
            contacts,
            bodies: when(request.bodies, || world.bodies().map(BodyDetail::new).collect()),
            tree: when(request.tree, || world.tree_boxes()),
            islands: when(request.islands, || islands(world)),
            treatments: when(request.treatments, || by_slot(world, |body| world.treatment(body))),
            sweeps: when(request.sweeps, || world.sweeps().to_vec()),
            trails: when(request.trails, || self.trails.at(step, world)),
            heat: match request.heat {
                Some(Heat::Jitter) => by_slot(world, |body| lane.jitter(body)),
                Some(Heat::Load) => normal_forces(world),
                None => Vec::new(),
            },
            inspection,
        }
    }

    fn trace(&mut self, world: &World, bodies: [BodyId; 2], is_running: bool) -> Arc<Trace> {
        let start = Instant::now();
        self.trace.take_if(|(trace, until)| !is_running || trace.bodies != bodies || *until <= start);
        let take = || {
            let [warm, cold] = [true, false].map(|warm_start| world.trace_contact(bodies, warm_start));
            (Arc::new(Trace { bodies, warm, cold }), start + TRACE_INTERVAL.max(10 * start.elapsed()))
        };
        self.trace.get_or_insert_with(take).0.clone()
    }
}

fn when<T>(is_wanted: bool, gather: impl FnOnce() -> Vec<T>) -> Vec<T> {
    if is_wanted { gather() } else { Vec::new() }
}

fn by_slot<T: Clone + Default>(world: &World, read: impl Fn(BodyId) -> T) -> Vec<T> {
    let mut values = vec![T::default(); world.bodies().last().map_or(0, |body| body.id().index() + 1)];
    world.bodies().for_each(|body| values[body.id().index()] = read(body.id()));
    values
}

fn islands(world: &World) -> Vec<Option<u32>> {
    let mut lowest = by_slot(world, |_| None);
    for island in world.islands() {
        let first = island.iter().map(|body| body.index() as u32).min();
        island.iter().for_each(|body| lowest[body.index()] = first);
    }
    lowest
}

fn pairs(id: BodyId, contacts: &[Contact], stage: &Stage) -> Vec<ContactPair> {
    let other = |contact: &Contact| contact.bodies[usize::from(contact.bodies[0] == id)];
    let mut own: Vec<_> = contacts.iter().filter(|contact| contact.bodies.contains(&id)).collect();
    own.sort_by_key(|contact| other(contact).index());
    let describe = |contacts: &[&Contact]| {
        let points = || contacts.iter().flat_map(|contact| &contact.points);
        ContactPair {
            other: other(contacts[0]),
            name: name(stage, other(contacts[0])),
            points: points().map(|point| point.positions[0].midpoint(point.positions[1])).collect(),
            depth: points().map(|point| point.depth).fold(f32::MIN, f32::max),
            normal_impulse: points().map(|point| point.normal_impulse).sum(),
            friction_impulse: contacts.iter().map(|contact| contact.friction_impulse).sum::<Vec3>().length(),
        }
    };
    own.chunk_by(|a, b| other(a) == other(b)).map(describe).collect()
}
