//! Where moving bodies have been.

use std::collections::{BTreeMap, VecDeque};

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::physics::{BodyId, BodyKind, BodyRef, World};

/// How long a trail is, in steps, and how many bodies have one.
const TRAIL_STEPS: u64 = 120;
const MOST_TRAILS: usize = 200;
/// In m/s. A slower body leaves no trail.
const SLOWEST: f32 = 0.1;
/// The oldest steps are forgotten past this many places, which take 32 MB.
const MOST_PLACES: usize = 1_000_000;
/// How many flashes a strobe trail has, and how many bodies have one.
const FLASHES: u64 = 60;
const MOST_STROBES: usize = 6;

/// A body's path, and its places on it at equal times.
pub(crate) struct Strobe {
    pub body: BodyId,
    /// The seconds between flashes: a whole number of steps.
    pub interval: f64,
    pub path: Vec<DVec3>,
    pub flashes: Vec<DVec3>,
}

impl Strobe {
    const INTERVAL: f64 = 0.1;
}

/// It is kept by step, so that a rewind finds the trails as they were.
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

    /// The strobe trail of each of a few bodies that have moved lately, among which is `favourite`.
    pub fn strobes(&self, step: u64, rate: f64, favourite: Option<BodyId>) -> Vec<Strobe> {
        let stride = (Strobe::INTERVAL * rate).round().max(1.0) as u64;
        let mut strobes = Vec::<Strobe>::new();
        for (taken, places) in self.steps.range(step.saturating_sub(FLASHES * stride)..=step) {
            for &(body, place) in places {
                let index = strobes.iter().position(|strobe| strobe.body == body).unwrap_or(strobes.len());
                if index == strobes.len() && (index < MOST_STROBES || favourite == Some(body)) {
                    strobes.push(Strobe {
                        body,
                        interval: stride as f64 / rate,
                        path: Vec::new(),
                        flashes: Vec::new(),
                    });
                }
                if let Some(strobe) = strobes.get_mut(index) {
                    strobe.path.push(place);
                    strobe.flashes.extend((taken % stride == 0).then_some(place));
                }
            }
        }
        strobes
    }
}
