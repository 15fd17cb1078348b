//! Watches a world from step to step.

use glam::{DVec3, Quat, Vec3, Vec3A};

use super::Measures;
use super::jitter::JitterFilter;
use super::matter::MatterTrack;
use super::tunnelling::Crossing;
use crate::physics::math::Portable;
use crate::physics::{BodyId, BodyKind, BodyRef, LossCause, World};
use crate::scene::Measure;

/// A world has blown up once it has gained enough energy to throw all its mass at this many m/s.
const DIVERGENCE_SPEED: f64 = 10.0;
/// The same, once a hand, a motor, a spring, a field or a kinematic body may have done the work.
const DRIVEN_DIVERGENCE_SPEED: f64 = 300.0;

/// Measures a world. Show it the world after every step.
#[derive(Clone, Default)]
pub struct Meter {
    /// A track for each dynamic body, by its index.
    tracks: Vec<Option<Track>>,
    matter: Vec<MatterTrack>,
    measures: Measures,
    /// How many bodies' overlaps are tested in one step, and the index at which the next step starts.
    probes: usize,
    next_probe: usize,
    /// The furthest drift, and the energy gained, of what has been taken out. Losing it must not improve a score.
    lost_drift: f64,
    lost_gain: f64,
    /// Whether energy may have come from outside.
    pub(crate) is_driven: bool,
    divergence: Option<&'static str>,
}

#[derive(Clone)]
struct Track {
    id: BodyId,
    center: DVec3,
    rotation: Quat,
    /// `None` for a body that came later, so that a thrown ball is not taken for drift.
    start: Option<DVec3>,
    /// The kinetic energy that it came with, and the work that gravity has done on it since.
    expected_energy: f64,
    kinetic_energy: f64,
    filter: JitterFilter,
    depth: f32,
    /// Whether it has been awake since `depth` was found.
    is_stale: bool,
    crossing: Crossing,
}

impl Track {
    fn new(body: BodyRef, is_original: bool) -> Self {
        let center = body.center_of_mass();
        Self {
            id: body.id(),
            center,
            rotation: body.pose().rotation,
            start: is_original.then_some(center),
            expected_energy: body.kinetic_energy().into(),
            kinetic_energy: body.kinetic_energy().into(),
            filter: JitterFilter::default(),
            depth: 0.0,
            is_stale: true,
            crossing: Crossing::Outside(center),
        }
    }

    /// Velocities come from poses: some solvers move a body in ways that its own velocity does not show.
    fn update(&mut self, body: BodyRef, world: &World, weight: f32) {
        let settings = world.settings();
        let center = body.center_of_mass();
        let rotation = body.pose().rotation;
        let shift = center - self.center;
        let turn = rotation.as_dquat() * self.rotation.as_dquat().conjugate();
        let rim = turn.xyz().as_vec3a() * (2.0 * body.bounding_radius()).with_sign_of(turn.w as f32);
        self.filter.observe([shift.as_vec3a(), rim].map(|moved: Vec3A| moved * settings.rate as f32), weight);
        if body.is_asleep() {
            self.filter = JitterFilter::default();
        }
        self.expected_energy += f64::from(body.mass()) * settings.gravity.as_dvec3().dot(shift);
        self.is_stale |= !body.is_asleep() || shift != DVec3::ZERO;
        (self.center, self.rotation) = (center, rotation);
        self.kinetic_energy = body.kinetic_energy().into();
    }

    fn drift(&self) -> f64 {
        self.start.map_or(0.0, |start| start.distance(self.center))
    }

    fn gain(&self) -> f64 {
        self.kinetic_energy - self.expected_energy
    }
}

/// Sums over all bodies and matter in one step. `drift` is the greatest.
#[derive(Default)]
struct Sums {
    count: u32,
    squares: f64,
    drift: f64,
    mass: f64,
    kinetic: f64,
    gain: f64,
}

impl Sums {
    fn add(&mut self, jitter_squared: Option<f64>, drift: f64, mass: f64, kinetic: f64, gain: f64) {
        self.count += u32::from(jitter_squared.is_some());
        self.squares += jitter_squared.unwrap_or(0.0);
        self.drift = self.drift.max(drift);
        self.mass += mass;
        self.kinetic += kinetic;
        self.gain += gain;
    }
}

impl Meter {
    /// Drift and energy are measured from the world as it is now.
    pub fn new(world: &World) -> Self {
        let mut meter = Self { probes: usize::MAX, ..Self::default() };
        meter.track_new(world, true);
        meter
    }

    /// Makes it test the overlap of only this many bodies in each step, in turn, since that is most of its cost.
    #[must_use]
    pub fn probing(self, probes: usize) -> Self {
        Self { probes, ..self }
    }

    /// The measures after the last step seen. The step time is left at 0.
    pub fn measures(&self) -> Measures {
        self.measures
    }

    /// One body's jitter, in m/s.
    pub fn jitter(&self, body: BodyId) -> f32 {
        let track = self.tracks.get(body.index()).and_then(Option::as_ref);
        track.filter(|track| track.id == body).map_or(0.0, |track| track.filter.jitter())
    }

    /// How many of the bodies that it began with are lower than they were by more than their own radius.
    pub(crate) fn fallen(&self, world: &World) -> usize {
        let down = world.settings().gravity.normalize_or_zero().as_dvec3();
        let has_fallen = |track: &&Track| {
            let both = track.start.zip(world.body(track.id));
            both.is_some_and(|(start, body)| down.dot(track.center - start) > body.bounding_radius().into())
        };
        self.tracks.iter().flatten().filter(has_fallen).count()
    }

    /// Why the world is taken to have blown up, if it ever has.
    pub fn divergence(&self) -> Option<&'static str> {
        self.divergence
    }

    /// Starts to follow bodies and matter that have been added. Call it before their first step.
    pub(crate) fn admit(&mut self, world: &World) {
        self.track_new(world, false);
    }

    /// Stops following a body, which [`Meter::admit`] then takes for a new one.
    pub(crate) fn forget(&mut self, body: BodyId) {
        self.tracks.get_mut(body.index()).map(Option::take);
    }

    fn track_new(&mut self, world: &World, are_original: bool) {
        for body in world.bodies().filter(|body| body.kind() == BodyKind::Dynamic) {
            let index = body.id().index();
            self.tracks.resize(self.tracks.len().max(index + 1), None);
            if self.tracks[index].as_ref().is_none_or(|track| track.id != body.id()) {
                self.tracks[index] = Some(Track::new(body, are_original));
            }
        }
        for matter in world.all_matter() {
            if self.matter.iter().all(|track| track.id != matter.id()) {
                self.matter.extend(MatterTrack::new(matter, world, are_original));
            }
        }
        let pushes = |body: BodyRef| {
            body.kind() == BodyKind::Kinematic && [body.velocity(), body.angular_velocity()] != [Vec3::ZERO; 2]
        };
        // Matter stores energy that is not measured, in its stretch and its pressure.
        self.is_driven |= world.hand().is_some()
            || world.all_matter().next().is_some()
            || world.fields().next().is_some()
            || world.bodies().any(pushes)
            || world.joints().map(|joint| joint.to_def()).any(|def| def.motor.is_some() || def.spring.is_some());
    }

    /// Measures the world, which has taken one step since it was last seen.
    pub fn observe(&mut self, world: &World) {
        let weight = JitterFilter::weight(world.settings().time_step());
        let mut sum = Sums::default();
        for slot in &mut self.tracks {
            let Some(track) = slot else { continue };
            let Some(body) = world.body(track.id) else {
                let is_split = world.splits().iter().any(|split| split.body == track.id);
                if is_split || world.lost_bodies().iter().any(|lost| lost.body == track.id) {
                    self.lost_drift = self.lost_drift.max(track.drift());
                    self.lost_gain += track.gain();
                }
                *slot = None;
                continue;
            };
            track.update(body, world, weight);
            self.measures[Measure::Tunnelled] += f32::from(track.crossing.update(world, body));
            let square = f64::from(track.filter.jitter()).squared();
            sum.add(Some(square), track.drift(), body.mass().into(), track.kinetic_energy, track.gain());
        }
        for track in &self.matter {
            if world.lost_points() > 0 && track.has_shrunk(world) {
                self.lost_drift = self.lost_drift.max(track.drift());
            }
            if world.lost_matter().iter().any(|(id, _)| *id == track.id) {
                self.lost_gain += track.gain;
            }
        }
        self.matter.retain_mut(|track| track.update(world, weight));
        for track in &self.matter {
            sum.add(track.jitter_squared(), track.drift(), track.last.mass, track.last.kinetic, track.gain);
        }
        let Sums { count, squares, drift, mass, kinetic, gain } = sum;
        self.measures[Measure::Jitter] = (squares / f64::from(count.max(1))).sqrt() as f32;
        self.measures[Measure::Penetration] = self.probe(world);
        self.measures[Measure::Drift] = drift.max(self.lost_drift) as f32;
        self.measures[Measure::Energy] = (gain + self.lost_gain) as f32;
        self.measures[Measure::JointError] = world.joints().map(|joint| joint.error()).fold(0.0, f32::max);

        let speed = if self.is_driven { DRIVEN_DIVERGENCE_SPEED } else { DIVERGENCE_SPEED };
        if world.lost_bodies().iter().any(|lost| lost.cause == LossCause::NotFinite) {
            self.divergence.get_or_insert("a body's motion is no longer finite");
        }
        if world.lost_matter().iter().any(|(_, cause)| *cause == LossCause::NotFinite) {
            self.divergence.get_or_insert("some matter's motion is no longer finite");
        }
        // A long fall gains a little by rounding, but not most of what it has.
        if gain > 0.5 * (mass * speed * speed).max(kinetic) {
            self.divergence.get_or_insert("it has gained energy that nothing supplied");
        }
    }

    /// The deepest overlap, after testing the bodies whose turn it is.
    fn probe(&mut self, world: &World) -> f32 {
        let start = self.next_probe;
        let count = self.tracks.len();
        let mut left = self.probes;
        for index in (start..count).chain(0..start) {
            let Some(track) = self.tracks[index].as_mut().filter(|track| track.is_stale) else { continue };
            if left == 0 {
                self.next_probe = index;
                break;
            }
            (track.depth, track.is_stale) = (world.penetration(track.id), false);
            left -= 1;
        }
        self.tracks.iter().flatten().map(|track| track.depth).fold(0.0, f32::max)
    }
}

/// The sum of the normal forces on each dynamic body in the last step, in N, by [`BodyId::index`].
///
/// A force is not part of the state, so this alone is the solver's own account.
pub fn normal_forces(world: &World) -> Vec<f32> {
    let mut forces = vec![0.0; world.bodies().last().map_or(0, |body| body.id().index() + 1)];
    for contact in world.contacts() {
        let impulse: f32 = contact.points.iter().map(|point| point.normal_impulse).sum();
        for body in contact.bodies.into_iter().filter_map(|id| world.body(id)) {
            if body.kind() == BodyKind::Dynamic {
                forces[body.id().index()] += impulse / world.settings().time_step();
            }
        }
    }
    forces
}
