//! What the window's overlays and inspector need from inside a world. Only what is asked for is gathered.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec3, Mat3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lane, normal_forces};
use crate::physics::{BodyDef, BodyId, BodyKind, BodyRef, Contact, Shape, SweptPath, Treatment, TreeBox, World};
use crate::scene::{Stage, Tag};

/// A trace copies the world, so a running world is traced this seldom, and for no more than a tenth of its time.
const TRACE_INTERVAL: Duration = Duration::from_millis(250);
/// How long a trail is, in steps, and how many bodies have one.
const TRAIL_STEPS: u64 = 120;
const MOST_TRAILS: usize = 200;
/// In m/s. A slower body leaves no trail.
const SLOWEST: f32 = 0.1;
/// The oldest steps are forgotten past this many places, which take 32 MB.
const MOST_PLACES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Probe {
    pub contacts: bool,
    pub bodies: bool,
    pub tree: bool,
    pub islands: bool,
    pub treatments: bool,
    pub sweeps: bool,
    pub trails: bool,
    pub heat: Option<Heat>,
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
}

pub(crate) struct BodyDetail {
    /// The centre of mass, in the body's frame.
    pub centre: Vec3,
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
    pub kinetic_energy: f32,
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

/// What probing one world remembers from step to step.
#[derive(Default)]
pub(super) struct ProbeState {
    pub trails: Trails,
    /// The last trace, and the time until which a running world may reuse it.
    trace: Option<(Arc<Trace>, Instant)>,
}

impl ProbeState {
    pub fn gather(&mut self, probe: &Probe, lane: &Lane, step: u64, is_running: bool) -> DebugData {
        let stage = lane.stage();
        let world = &stage.world;
        let inspected = probe.inspected.and_then(|tag| Some((tag, world.body(stage.find(tag)?)?)));
        let mut contacts = when(probe.contacts || inspected.is_some(), || world.contacts());
        let inspection = inspected.map(|(tag, body)| {
            let pairs = pairs(body.id(), &contacts, stage);
            let heaviest = pairs.iter().max_by(|a, b| a.normal_impulse.total_cmp(&b.normal_impulse));
            let kept = self.trace.as_ref().map(|(trace, _)| trace.bodies[1]);
            let pair = |other: Option<BodyId>| pairs.iter().find(|pair| Some(pair.other) == other);
            let traced = probe.traced.and_then(|asked| pair(asked).or(pair(kept)).or(heaviest));
            Inspection {
                id: body.id(),
                tag,
                name: name(stage, body.id()),
                def: body.to_def(),
                mass: body.mass(),
                inertia: body.inertia(),
                kinetic_energy: body.kinetic_energy(),
                asleep: body.is_asleep(),
                trace: traced.map(|pair| self.trace(world, [body.id(), pair.other], is_running)),
                pairs,
            }
        });
        contacts.retain(|_| probe.contacts);
        DebugData {
            contacts,
            bodies: when(probe.bodies, || world.bodies().map(BodyDetail::new).collect()),
            tree: when(probe.tree, || world.tree_boxes()),
            islands: when(probe.islands, || islands(world)),
            treatments: when(probe.treatments, || by_slot(world, |body| world.treatment(body))),
            sweeps: when(probe.sweeps, || world.sweeps().to_vec()),
            trails: when(probe.trails, || self.trails.at(step, world)),
            heat: match probe.heat {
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

fn name(stage: &Stage, id: BodyId) -> String {
    stage.name(id).unwrap_or_default().replace(char::is_control, " ")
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

/// Where moving bodies have been. It is kept by step, so that a rewind finds the trails as they were.
#[derive(Default)]
pub(super) struct Trails {
    /// The centres of the moving bodies, after each step at which there were any.
    steps: BTreeMap<u64, Box<[(BodyId, DVec3)]>>,
    places: usize,
}

impl Trails {
    pub fn record(&mut self, step: u64, world: &World) {
        let is_moving = |body: &BodyRef| body.kind() != BodyKind::Static && body.velocity().length() > SLOWEST;
        let earlier = self.steps.get(&step.saturating_sub(1)).into_iter().flatten();
        let followed: FxHashSet<_> = earlier.map(|(id, _)| *id).collect();
        // Those that have a trail keep it. Then come the newest bodies, so that a shot into a big scene gets one.
        let (old, new): (Vec<_>, Vec<_>) =
            world.bodies().filter(is_moving).partition(|body| followed.contains(&body.id()));
        let chosen = old.into_iter().chain(new.into_iter().rev()).take(MOST_TRAILS);
        let places: Box<[_]> = chosen.map(|body| (body.id(), body.center_of_mass())).collect();
        self.places += places.len();
        let replaced = if places.is_empty() { self.steps.remove(&step) } else { self.steps.insert(step, places) };
        self.places -= replaced.map_or(0, |places| places.len());
        while self.places > MOST_PLACES
            && let Some((_, oldest)) = self.steps.pop_first()
        {
            self.places -= oldest.len();
        }
    }

    /// The trails of the bodies of `world`, which is at `step`. Each runs from its oldest place to the present.
    pub fn at(&self, step: u64, world: &World) -> Vec<(BodyId, VecDeque<DVec3>)> {
        let mut trails = Vec::new();
        let mut indices = FxHashMap::default();
        let recent = self.steps.range((step + 1).saturating_sub(TRAIL_STEPS)..=step).rev();
        for &(id, place) in recent.flat_map(|(_, places)| places) {
            if let Some(&index) = indices.get(&id) {
                let (_, trail): &mut (_, VecDeque<_>) = &mut trails[index];
                trail.push_front(place);
            } else if let Some(body) = world.body(id).filter(|_| trails.len() < MOST_TRAILS) {
                indices.insert(id, trails.len());
                trails.push((id, [place, body.center_of_mass()].into()));
            }
        }
        trails
    }
}
