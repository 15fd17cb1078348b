//! Matter at rest sleeps, together with all the matter and the bodies beside it. They wake together too.

use glam::{DVec3, Quat};

use crate::physics::body::{Bodies, BodyId};
use crate::physics::collision::{BroadPhase, Layer};
use crate::physics::deformable::{Deformables, Model};
use crate::physics::fluid::Liquids;
use crate::physics::island::Plan;
use crate::physics::math::Aabb;
use crate::physics::particles::ParticleSet;
use crate::physics::settings::Settings;
use crate::physics::shape::Shape;

/// Matter is looked at this many times a second. It is still once it has stayed for that many looks...
const LOOKS: u32 = 4;
/// ...within this many metres of where it was, and this share of its spacing.
const STILL_DISTANCE: f32 = 0.002;
const STILL_SHARE: f32 = 0.05;
/// What may come near in this many steps wakes a group.
const WARNING_STEPS: f32 = 2.0;

/// A set by its slot, or all the liquid.
#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Set(u32),
    Liquid,
}

#[derive(Clone)]
struct Watch {
    piece: Piece,
    /// Where its points were when it stopped. For liquid, its centre of mass.
    places: Vec<DVec3>,
    looks: u32,
}

/// All that matter could feel of a body that does not move.
#[derive(Clone, PartialEq)]
struct Neighbour {
    id: BodyId,
    place: (DVec3, Quat),
    shape: Shape,
    friction: f32,
}

#[derive(Clone)]
struct Group {
    pieces: Vec<Piece>,
    bounds: Vec<Aabb>,
    /// The bodies that it is pinned to, however far off their shapes are.
    attached: Vec<BodyId>,
    neighbours: Vec<Neighbour>,
}

#[derive(Clone, Default)]
pub(crate) struct Sleep {
    watches: Vec<Watch>,
    groups: Vec<Group>,
}

/// The matter that may sleep.
pub(super) struct Sleepers<'a> {
    pub deformables: &'a mut Deformables,
    pub liquids: &'a mut Liquids,
}

impl Sleepers<'_> {
    /// Each piece that is awake, with the box of the world that it stays in for a few steps.
    fn awake(&self, settings: &Settings) -> Vec<(Piece, Aabb)> {
        let time = WARNING_STEPS * settings.time_step();
        let bounds = |set: &ParticleSet| set.bounds(time).padded(set.radius + set.spacing).placed_at(set.origin);
        let sets = self.deformables.sets.iter().filter(|set| set.len() > 0);
        let liquid = self.liquids.bounds(time).filter(|_| !self.liquids.is_asleep);
        sets.map(|set| (Piece::Set(set.slot), bounds(set)))
            .chain(liquid.map(|bounds| (Piece::Liquid, bounds)))
            .collect()
    }

    /// The places to watch and how far they may stray, unless the piece has a reason to go on.
    fn places(&self, piece: Piece, settings: &Settings) -> Option<(Vec<DVec3>, f32)> {
        let Piece::Set(slot) = piece else {
            let is_calm = self.liquids.is_calm(settings.gravity.length());
            return is_calm.then(|| (vec![self.liquids.stats().center], STILL_SHARE * STILL_DISTANCE));
        };
        let (set, model) = self.deformables.get(slot)?;
        let has_a_clock =
            matches!(model, Model::Loose(loose) if loose.def.emitter.is_some() || loose.def.lifetime.is_some());
        // With nothing to stop it, even the slowest drift goes on.
        let is_adrift = settings.gravity == glam::Vec3::ZERO && !set.is_pinned();
        let places = || (0..set.len()).map(|point| set.position(point)).collect();
        (set.is_frozen || !has_a_clock && !is_adrift).then(|| (places(), STILL_DISTANCE.min(STILL_SHARE * set.spacing)))
    }

    fn set_asleep(&mut self, piece: Piece, is_asleep: bool) {
        match piece {
            Piece::Set(slot) => self.deformables.set_asleep(slot, is_asleep),
            Piece::Liquid => self.liquids.is_asleep = is_asleep,
        }
    }
}

impl Group {
    fn bodies_near(&self, bodies: &Bodies, broad_phase: &BroadPhase) -> Vec<u32> {
        let mut found: Vec<_> = self.attached.iter().filter_map(|&id| bodies.index(id).ok()).collect();
        for (bounds, layer) in self.bounds.iter().flat_map(|bounds| Layer::BOTH.map(|layer| (bounds, layer))) {
            broad_phase.query(layer, bounds, |body| found.extend(bodies.get(body).0.collidable.then_some(body)));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn touches(&self, other: &Aabb) -> bool {
        self.bounds.iter().any(|bounds| bounds.overlaps(other))
    }
}

fn neighbour(index: u32, bodies: &Bodies) -> Neighbour {
    let (body, frame) = bodies.get(index);
    let place = (frame.center, frame.rotation);
    Neighbour { id: bodies.id(index), place, shape: body.collider.clone(), friction: body.friction }
}

impl Sleep {
    /// Call at the end of the step that makes `steps`, once bodies know whether they are drowsy.
    pub(super) fn settle(
        &mut self,
        mut matter: Sleepers,
        (bodies, broad_phase, plan): (&mut Bodies, &BroadPhase, &Plan),
        settings: &Settings,
        steps: u64,
    ) {
        if !steps.is_multiple_of((settings.rate / f64::from(LOOKS)).ceil() as u64) {
            return;
        }
        let mut left = matter.awake(settings);
        let look = |&(piece, _): &(Piece, Aabb)| {
            let (places, reach) = matter.places(piece, settings)?;
            let has_stayed = |old: &&mut Watch| {
                old.places.len() == places.len()
                    && old.places.iter().zip(&places).all(|(then, now)| then.distance(*now) < reach.into())
            };
            Some(match self.watches.iter_mut().find(|old| old.piece == piece).filter(has_stayed) {
                Some(old) => Watch { piece, places: std::mem::take(&mut old.places), looks: old.looks + 1 },
                None => Watch { piece, places, looks: 0 },
            })
        };
        self.watches = left.iter().filter_map(look).collect();
        let is_still = |piece: &Piece| self.watches.iter().any(|watch| watch.piece == *piece && watch.looks >= LOOKS);
        while let Some(first) = left.iter().position(|(piece, _)| is_still(piece)) {
            let (piece, bounds) = left.swap_remove(first);
            let mut group = Group { pieces: vec![piece], bounds: vec![bounds], attached: vec![], neighbours: vec![] };
            while let Some(next) = left.iter().position(|(_, bounds)| group.touches(bounds)) {
                let (piece, bounds) = left.swap_remove(next);
                group.pieces.push(piece);
                group.bounds.push(bounds);
            }
            let sets = matter.deformables.sets.iter().filter(|set| group.pieces.contains(&Piece::Set(set.slot)));
            group.attached = sets.flat_map(|set| &set.attachments).filter_map(|attachment| attachment.body).collect();
            group.attached.dedup();
            let near = group.bodies_near(bodies, broad_phase);
            let is_near = |body: &u32| near.binary_search(body).is_ok();
            let islands = || plan.islands.iter().filter(|island| plan.members(island).iter().any(is_near));
            let is_drowsy = |body: &u32| bodies.frames[*body as usize].drowsy;
            if group.pieces.iter().all(is_still)
                && !bodies.kinematic.iter().any(is_near)
                && islands().all(|island| !island.driven && plan.members(island).iter().all(is_drowsy))
            {
                islands().for_each(|island| bodies.put_to_sleep(plan.members(island)));
                group.pieces.iter().for_each(|&piece| matter.set_asleep(piece, true));
                group.neighbours = near.iter().map(|&body| neighbour(body, bodies)).collect();
                self.groups.push(group);
            }
        }
    }

    /// Wakes each group that other matter is near, or whose bodies are not as it left them.
    pub(super) fn wake_disturbed(
        &mut self,
        mut matter: Sleepers,
        bodies: &mut Bodies,
        broad_phase: &BroadPhase,
        settings: &Settings,
    ) {
        while !self.groups.is_empty() {
            let awake = matter.awake(settings);
            let is_disturbed = |group: &Group| {
                let near = group.bodies_near(bodies, broad_phase);
                awake.iter().any(|(_, bounds)| group.touches(bounds))
                    || near.iter().any(|&body| bodies.frames[body as usize].awake)
                    || !near.iter().map(|&body| neighbour(body, bodies)).eq(group.neighbours.iter().cloned())
            };
            let Some(place) = self.groups.iter().position(is_disturbed) else { return };
            self.wake(place, &mut matter, bodies);
        }
    }

    pub(super) fn wake_all(&mut self, mut matter: Sleepers, bodies: &mut Bodies) {
        self.watches.clear();
        (0..self.groups.len()).rev().for_each(|place| self.wake(place, &mut matter, bodies));
    }

    fn wake(&mut self, place: usize, matter: &mut Sleepers, bodies: &mut Bodies) {
        let group = self.groups.remove(place);
        self.watches.retain(|watch| !group.pieces.contains(&watch.piece));
        group.pieces.into_iter().for_each(|piece| matter.set_asleep(piece, false));
        for neighbour in group.neighbours {
            bodies.index(neighbour.id).into_iter().for_each(|index| bodies.wake(index));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.watches.iter().map(|watch| size_of_val(&watch.places[..])).sum()
    }
}
