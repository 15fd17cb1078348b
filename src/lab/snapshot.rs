//! What a world looked like at one moment, for other threads to draw and to pick from.

use std::time::Duration;

use glam::{DVec3, Mat4, Quat, Vec3, Vec4};
use web_time::Instant;

use super::debug_data::{BodyDetail, DebugData};
use super::matter_snapshot::{FieldState, MatterSnapshot, ray_liquid};
use super::{Hit, Lane, Measures};
use crate::physics::fluid::droplets::Droplets;
use crate::physics::{AirPocket, BodyId, BodyKind, BodyRef, JointKind, JointRef, Pose, Settings, Shape, Stats};
use crate::scene::{Color, Directory, Finish, Keys, Stage, Tag};

/// More than an `f32`'s error in a few sums, as a share of their size.
const ROUNDING: f32 = 1e-6;

type TagFilter<'a> = &'a dyn Fn(Tag) -> bool;

pub(crate) struct Snapshot {
    /// In the order of their slots.
    pub bodies: Vec<BodyState>,
    /// A sphere around each body's whole motion, as the x, y, z and radius of four at a time, for picking.
    pub(super) spheres: Vec<Mat4>,
    pub joints: Vec<JointState>,
    pub thrusts: Vec<(BodyId, Vec3)>,
    pub matter: Vec<MatterSnapshot>,
    pub liquid: Option<Droplets>,
    pub fields: Vec<FieldState>,
    pub air_pockets: Vec<AirPocket>,
    /// Where the hand has hold of matter.
    pub pinch: Option<DVec3>,
    /// The simulated seconds that its motion spans.
    pub(super) span: f32,
    /// The keys that drive motors, and the vehicle that they drive.
    pub bound_keys: Keys,
    pub driven: Option<BodyId>,
    pub settings: Settings,
    pub stats: Stats,
    pub directory: Directory,
    pub label: String,
    pub measures: Measures,
    /// Why it is taken to have blown up, if it has.
    pub divergence: Option<&'static str>,
    pub debug_data: DebugData,
}

/// The state of the loop that made an overview.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Playback {
    /// Simulated seconds since the start.
    pub time: f64,
    /// The step shown, and the last one recorded.
    pub step: u64,
    pub end: u64,
    /// How many commands have been recorded.
    pub commands: usize,
    /// Whether any of them has touched the world since its first step.
    pub is_disturbed: bool,
    /// The step that a seek is still on its way to.
    pub seeking: Option<u64>,
    /// The first step at which playback differed from the recording.
    pub departure: Option<u64>,
    /// How many controls the loop had handled.
    pub handled: u64,
    /// Whether the clock has stopped because nothing can move.
    pub at_rest: bool,
    /// The speed reached, if the loop cannot keep up with the speed asked.
    pub slowed_to: Option<f64>,
    /// When the motion in the snapshot starts to show, and for how long.
    pub motion: Option<(Instant, Duration)>,
}

impl Playback {
    /// How much of the snapshot's motion to show at `now`, from 0 to 1.
    pub fn progress(&self, now: Instant) -> f32 {
        let Some((start, span)) = self.motion else { return 1.0 };
        let elapsed = now.saturating_duration_since(start);
        if elapsed < span { elapsed.div_duration_f32(span) } else { 1.0 }
    }
}

/// It is kept small, because every frame reads all of them.
pub(crate) struct BodyState {
    pub id: BodyId,
    pub tag: Option<Tag>,
    pub kind: BodyKind,
    pub shape: Shape,
    pub color: Option<Color>,
    pub finish: Finish,
    pub asleep: bool,
    pub is_glass: bool,
    position: DVec3,
    rotation: Quat,
    /// How far it moved to get here.
    travel: Vec3,
    /// Signed to lie nearest to `rotation`.
    earlier_rotation: Quat,
}

impl BodyState {
    fn is_fixed_glass(&self) -> bool {
        self.is_glass && self.kind != BodyKind::Dynamic
    }

    fn new(body: BodyRef, stage: &Stage, earlier: Option<Pose>) -> Self {
        let pose @ Pose { position, rotation } = body.pose();
        let earlier = earlier.unwrap_or(pose);
        Self {
            id: body.id(),
            kind: body.kind(),
            shape: body.shape().clone(),
            tag: stage.tag(body.id()),
            color: stage.color(body.id()),
            finish: stage.finish(body.id()),
            asleep: body.kind() == BodyKind::Dynamic && body.is_asleep(),
            is_glass: stage.is_glass(body.id()) || body.is_sensor(),
            position,
            rotation,
            travel: (position - earlier.position).as_vec3(),
            earlier_rotation: earlier.rotation * earlier.rotation.dot(rotation).signum(),
        }
    }

    /// No point is further from its origin. The exact radius would visit every vertex of a mesh.
    pub fn reach(&self) -> f32 {
        let [low, high] = self.shape.local_bounds();
        low.abs().max(high.abs()).length()
    }

    /// The middle of the box around its shape, at `progress`.
    pub fn middle(&self, progress: f32) -> DVec3 {
        let [low, high] = self.shape.local_bounds();
        self.pose(progress).to_world(low.midpoint(high))
    }

    /// An upright static box with no colour or material. In a world with liquid it is taken for the side of a tank.
    fn is_bare_wall(&self) -> bool {
        let is_upright = |size: Vec3| {
            size.max_element() > 2.0 * size.min_element()
                && (self.rotation * Vec3::AXES[size.min_position()]).y.abs() < 0.1
        };
        let is_bare = self.kind == BodyKind::Static && self.color.is_none() && !self.finish.has_pattern();
        is_bare && matches!(self.shape, Shape::Box { size } if is_upright(size))
    }

    /// The radius has room for the rounding of a position far from the origin.
    fn sphere(&self) -> Vec4 {
        let centre = self.position.as_vec3();
        centre.extend(self.reach() + self.travel.abs().element_sum() + ROUNDING * centre.abs().element_sum())
    }

    /// Interpolates from the earlier pose, at a `progress` of 0, to the latest at 1.
    #[inline(always)]
    pub fn pose(&self, progress: f32) -> Pose {
        let blend = Vec4::from(self.earlier_rotation).lerp(self.rotation.into(), progress);
        // After a small turn, one step of Newton's method is as exact as a root and a division, and far quicker.
        let square = blend.length_squared();
        let scale = if square > 0.999 { 1.5 - 0.5 * square } else { square.sqrt().recip() };
        let position = self.position + (self.travel * (progress - 1.0)).as_dvec3();
        Pose { position, rotation: Quat::from_vec4(blend * scale) }
    }
}

pub(crate) struct JointState {
    pub tag: Option<Tag>,
    pub kind: JointKind,
    /// The base, which may be the world, and the body.
    pub bodies: [Option<BodyId>; 2],
    /// Each in its own body's frame.
    pub frames: [Pose; 2],
    pub limits: Option<[f32; 2]>,
    pub is_sprung: bool,
    pub ratio: f32,
    /// For a pulley: the points that it hangs from, and how much of its rope is slack.
    pub over: [DVec3; 2],
    pub slack: f32,
    /// Its colour in the constraint graph.
    pub colour: u8,
}

impl JointState {
    fn new(joint: JointRef, stage: &Stage) -> Self {
        let def = joint.to_def();
        Self {
            tag: stage.joint_tag(joint.id()),
            kind: def.kind,
            bodies: [def.base, Some(def.body)],
            frames: [def.base_frame, def.body_frame],
            limits: def.limits,
            is_sprung: def.spring.is_some(),
            ratio: def.ratio,
            over: def.over,
            slack: def
                .limits
                .filter(|_| def.kind == JointKind::Pulley)
                .map_or(0.0, |[_, most]| most - joint.coordinate()),
            colour: joint.colour(),
        }
    }
}

impl Snapshot {
    /// `earlier` has the poses, in the order of their slots, that bodies are shown moving from. They are
    /// from `span` seconds ago.
    pub(super) fn capture(lane: &Lane, earlier: &[(BodyId, Pose)], span: f32) -> Self {
        let stage = lane.stage();
        let world = &stage.world;
        let spheres = |four: &[BodyState]| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|lane| four.get(lane).map_or(Vec4::NAN, BodyState::sphere));
            Mat4::from_cols(a, b, c, d).transpose()
        };
        let mut earlier = earlier.iter().peekable();
        let mut bodies = Vec::with_capacity(world.stats().bodies);
        bodies.extend(world.bodies().map(|body| {
            let id = body.id();
            while earlier.next_if(|(other, _)| other.index() < id.index()).is_some() {}
            let pose = earlier.next_if(|(other, _)| *other == id).map(|(_, pose)| *pose);
            BodyState::new(body, stage, pose)
        }));
        let liquid = world.droplets();
        if liquid.is_some() {
            bodies.iter_mut().for_each(|body| body.is_glass |= body.is_bare_wall());
        }
        let field =
            |(id, def): (_, &_)| FieldState { tag: stage.field_tag(id), color: stage.field_color(id), def: *def };
        Self {
            matter: world.all_matter().map(|matter| MatterSnapshot::new(matter, stage, liquid.as_ref())).collect(),
            liquid,
            fields: world.fields().map(field).collect(),
            air_pockets: world.air_pockets(),
            pinch: world.matter_hand().map(|[pinch, _]| pinch),
            span,
            spheres: bodies.chunks(4).map(spheres).collect(),
            bodies,
            joints: world.joints().map(|joint| JointState::new(joint, stage)).collect(),
            thrusts: world.thrusts().collect(),
            bound_keys: stage.bound_keys(),
            driven: stage.driven_body(),
            settings: *world.settings(),
            stats: world.stats(),
            directory: stage.directory(),
            label: lane.label().to_owned(),
            measures: lane.measures(),
            divergence: lane.divergence(),
            debug_data: DebugData::default(),
        }
    }

    /// It is empty unless the request asked for bodies.
    pub fn details(&self) -> impl Iterator<Item = (&BodyState, &BodyDetail)> {
        self.bodies.iter().zip(&self.debug_data.bodies)
    }

    fn place_of(&self, id: BodyId) -> Option<usize> {
        let place = self.bodies.binary_search_by_key(&id.index(), |body| body.id.index()).ok();
        place.filter(|&place| self.bodies[place].id == id)
    }

    pub fn body(&self, id: BodyId) -> Option<&BodyState> {
        self.place_of(id).map(|place| &self.bodies[place])
    }

    pub fn detail(&self, id: BodyId) -> Option<(&BodyState, &BodyDetail)> {
        self.place_of(id).and_then(|place| self.bodies.get(place).zip(self.debug_data.bodies.get(place)))
    }

    /// The bodies whose spheres a line passes through.
    fn bodies_near(&self, start: Vec3, along: Vec3) -> Vec<&BodyState> {
        let slack = ROUNDING * start.abs().element_sum();
        let mut near = Vec::new();
        for (spheres, four) in self.spheres.iter().zip(self.bodies.chunks(4)) {
            let (x, y, z, radius) =
                (spheres.x_axis - start.x, spheres.y_axis - start.y, spheres.z_axis - start.z, spheres.w_axis + slack);
            let (u, v, w) = (y * along.z - z * along.y, z * along.x - x * along.z, x * along.y - y * along.x);
            let lanes = (u * u + v * v + w * w).cmple(radius * radius).bitmask();
            if lanes != 0 {
                near.extend((0..).zip(four).filter(|(lane, _)| lanes >> lane & 1 == 1).map(|(_, body)| body));
            }
        }
        near
    }

    pub fn tagged(&self, tag: Tag) -> Option<&BodyState> {
        self.bodies.iter().find(|body| body.tag == Some(tag))
    }

    /// Whether it has a body or a piece of matter with this tag.
    pub fn has(&self, tag: Tag) -> bool {
        self.matter.iter().any(|piece| piece.tag == Some(tag)) || self.tagged(tag).is_some()
    }

    /// How many seconds before their latest positions its matter's points are drawn at `progress`.
    pub fn lag(&self, progress: f32) -> f32 {
        (1.0 - progress) * self.span
    }

    /// The first thing along a ray, with all where they are drawn at `progress`.
    ///
    /// The ray reaches through fixed glass and through liquid for anything loose that shows behind them.
    pub fn cast_ray(&self, origin: DVec3, direction: Vec3, progress: f32) -> Option<Hit> {
        self.cast_ray_past(origin, direction, progress, &|_| false)
    }

    /// Casts as if the things that `is_ignored` names were not there.
    pub fn cast_ray_past(&self, origin: DVec3, direction: Vec3, progress: f32, is_ignored: TagFilter) -> Option<Hit> {
        let hit = |body: &BodyState| {
            let pose = body.pose(progress);
            let (distance, normal) =
                body.shape.cast_ray(pose.to_local(origin), pose.rotation.conjugate() * direction, f32::MAX)?;
            let point = origin + (direction * distance).as_dvec3();
            let local_point = pose.to_local(point);
            let normal = pose.rotation * normal;
            // A body around the camera is not drawn, so it must not be picked.
            let tag = body.tag.filter(|_| distance > 0.0)?;
            Some(Hit { body: tag, kind: body.kind, point, local_point, normal, distance, particle: None, stirs: false })
        };
        let near =
            self.bodies_near(origin.as_vec3(), direction).into_iter().filter(|body| !body.tag.is_some_and(is_ignored));
        let (panes, solids): (Vec<_>, Vec<_>) = near.partition(|body| body.is_fixed_glass());
        let lag = self.lag(progress);
        let matter = self.matter.iter().filter(|piece| !piece.tag.is_some_and(is_ignored));
        let matter = matter.filter_map(|piece| piece.cast_ray(origin, direction, lag));
        let liquid = self.liquid.as_ref().and_then(|liquid| {
            let (distance, id) = ray_liquid(liquid, origin, direction, lag)?;
            Some(Hit::on_matter(self.matter.iter().find(|piece| piece.id == id)?.tag?, origin, direction)(distance))
        });
        let through = |behind: Option<Hit>, clear: Option<Hit>| {
            behind.filter(|hit| hit.kind == BodyKind::Dynamic).or(Hit::nearest(behind.into_iter().chain(clear)))
        };
        let opaque = Hit::nearest(solids.into_iter().filter_map(hit).chain(matter));
        through(through(opaque, liquid), Hit::nearest(panes.into_iter().filter_map(hit)))
    }

    /// If a ray hit an upright pane of fixed glass, a distance along it that is just beyond that pane.
    pub fn past_pane(&self, hit: &Hit, direction: Vec3) -> Option<f32> {
        let body = self.tagged(hit.body).filter(|body| body.is_fixed_glass() && hit.normal.y < 0.5)?;
        let heading = body.pose(1.0).rotation.conjugate() * direction;
        let stride = 0.02 * body.shape.bounding_radius();
        let cast = |depth: f32| body.shape.cast_ray(hit.local_point + heading * depth, heading, f32::MAX);
        let is_clear = |depth: &f32| cast(*depth).is_none_or(|(distance, _)| distance > 0.0);
        (1..=10).map(|strides| strides as f32 * stride).find(is_clear).map(|depth| hit.distance + depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::run::tests::{ball, stack_on_a_floor};
    use crate::lab::{Command, Run};

    fn poses(run: &Run) -> Vec<(BodyId, Pose)> {
        run.stage().world.bodies().map(|body| (body.id(), body.pose())).collect()
    }

    #[test]
    fn a_moving_body_is_picked_where_it_is_drawn() {
        let mut run = stack_on_a_floor();
        run.apply(ball("bullet", 0.2, [0.0, 10.0, 0.0], 120.0)).unwrap();
        let earlier = poses(&run);
        run.step();
        let snapshot = Snapshot::capture(&run.lanes()[0], &earlier, 0.0);
        assert!((snapshot.bodies[4].pose(0.5).position.x - 1.0).abs() < 1e-4);
        let pick = |progress| snapshot.cast_ray(DVec3::new(1.0, 10.0, 5.0), Vec3::NEG_Z, progress).map(|hit| hit.body);
        assert_eq!([pick(0.0), pick(0.5), pick(1.0)], [None, snapshot.bodies[4].tag, None]);
    }

    #[test]
    fn a_body_in_a_reused_slot_does_not_fly_in_from_the_old_one() {
        let mut run = stack_on_a_floor();
        let earlier = poses(&run);
        run.apply(Command::Remove(run.stage().tag(earlier[2].0).unwrap())).unwrap();
        run.apply(ball("bullet", 0.2, [0.0, 10.0, 0.0], 120.0)).unwrap();
        let snapshot = Snapshot::capture(&run.lanes()[0], &earlier, 0.0);
        assert!(snapshot.bodies.iter().all(|body| body.pose(0.0) == body.pose(1.0)));
        assert!(snapshot.body(earlier[2].0).is_none());
    }
}
