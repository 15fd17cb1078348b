//! How each joint is drawn, in proportion to the bodies that it joins.

use std::f32::consts::FRAC_PI_2;

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::app::editor::{BELT_GAP, compose, rim_radius};
use crate::lab::{BodyState, JointState, Snapshot};
use crate::physics::{BodyKind, JointKind, Pose, Shape};
use crate::render::{Link, LinkKind};

/// In metres. In proportion, the axle of a drum that holds other bodies would hide them.
const MAX_WIRE_RADIUS: f32 = 0.04;

/// The joints and the flames, with their bodies where they are drawn at `progress`.
pub fn links(snapshot: &Snapshot, progress: f32) -> impl Iterator<Item = Link> {
    let plain = move |joint: &JointState| link(joint, joint.bodies.map(|id| snapshot.body(id?)), progress);
    let gears = snapshot.joints.iter().filter(|joint| joint.kind == JointKind::Gear);
    let is_axle = |joint: &&JointState| joint.kind == JointKind::Hinge;
    let axles = snapshot.joints.iter().filter(is_axle).map(|joint| (joint.bodies[1], joint));
    let axles: FxHashMap<_, _> = if gears.clone().next().is_some() { axles.collect() } else { FxHashMap::default() };
    let wheel = move |body| {
        let (axle, body) = (*axles.get(&body)?, snapshot.body(body?)?);
        Some((plain(axle), rim_radius(&body.shape, axle.frames[1])))
    };
    let belts = gears.filter_map(move |gear| belt([wheel(gear.bodies[0])?, wheel(gear.bodies[1])?], gear.ratio));
    let flames =
        snapshot.thrusts.iter().filter_map(move |&(id, thrust)| Some(flame(snapshot.body(id)?, thrust, progress)));
    let others = snapshot.joints.iter().filter(|joint| joint.kind != JointKind::Gear);
    others.flat_map(move |joint| parts(joint, plain(joint))).chain(belts.flatten()).chain(flames)
}

fn flame(body: &BodyState, thrust: Vec3, progress: f32) -> Link {
    let ([low, high], back, pose) = (body.shape.local_bounds(), -thrust.normalize(), body.pose(progress));
    let half = 0.5 * (high - low);
    let (nozzle, wire_radius) =
        (low.midpoint(high) + back * (half / back.abs()).min_element(), 0.7 * half.min_element());
    let frames = [0.0, 7.0].map(|along| Pose { position: pose.to_world(nozzle + back * along * wire_radius), ..pose });
    Link { kind: LinkKind::Flame, frames, roots: [None; 2], wire_radius, is_tied_to_world: false }
}

/// The two runs of a belt between wheels, each an axle and a radius, that lie in one plane and do not touch. It is
/// crossed if they turn opposite ways. Wheels that touch are their own picture.
fn belt([(first, near), (second, far)]: [(Link, f32); 2], ratio: f32) -> Option<[Link; 2]> {
    let [from, to] = [first, second].map(|axle| axle.frames[1]);
    let (axis, apart) = (from.rotation * Vec3::X, (to.position - from.position).as_vec3());
    let sense = axis.dot(to.rotation * Vec3::X);
    (sense.abs() > 0.99 && axis.dot(apart).abs() < 0.5 * near.min(far) && apart.length() > BELT_GAP * (near + far))
        .then_some(())?;
    let far = far.copysign(sense * ratio);
    let (along, cos) = (apart.normalize(), (near - far) / apart.length());
    Some([-1.0, 1.0].map(|side| {
        let out = along * cos + axis.cross(along) * side * (1.0 - cos * cos).sqrt();
        let frames = [(from, near), (to, far)]
            .map(|(pose, radius)| Pose { position: pose.position + (out * radius).as_dvec3(), ..pose });
        Link { kind: LinkKind::Rope { length: 0.0 }, frames, roots: [None; 2], is_tied_to_world: false, ..first }
    }))
}

/// A universal joint is a cross of two pins, and a pulley three runs of rope.
fn parts(joint: &JointState, link: Link) -> ArrayVec<Link, 3> {
    let [base, body] = link.frames;
    match joint.kind {
        JointKind::Universal => {
            let across = Pose { rotation: body.rotation * Quat::from_rotation_z(FRAC_PI_2), ..body };
            [link, Link { frames: [across; 2], roots: [None; 2], ..link }].into_iter().collect()
        }
        JointKind::Pulley => {
            let [first, second] = joint.over.map(|position| Pose { position, ..Pose::default() });
            let run = |frames: [Pose; 2], root, slack: f32| {
                let kind = LinkKind::Rope { length: frames[0].position.distance(frames[1].position) as f32 + slack };
                Link { kind, frames, roots: [None, root], is_tied_to_world: true, ..link }
            };
            let span = run([first, second], None, joint.slack);
            [run([first, base], link.roots[0], 0.0), span, run([second, body], link.roots[1], 0.0)].into()
        }
        _ => [link].into_iter().collect(),
    }
}

fn link(joint: &JointState, bodies: [Option<&BodyState>; 2], progress: f32) -> Link {
    let ends = [0, 1].map(|end| JointSide { body: bodies[end], frame: joint.frames[end], progress });
    let movers = || ends.iter().filter(|end| end.body.is_some_and(|body| body.kind == BodyKind::Dynamic));
    let wire_radius = movers().filter_map(JointSide::wire_radius).fold(MAX_WIRE_RADIUS, f32::min);
    let frames = ends.each_ref().map(JointSide::world_frame);
    let kind = match (joint.kind, joint.limits) {
        (JointKind::Ball, _) => LinkKind::Ball,
        (JointKind::Fixed, _) => LinkKind::Weld,
        (JointKind::Hinge, _) => {
            let width = movers().filter_map(JointSide::width_along_axis).fold(24.0 * wire_radius, f32::min);
            LinkKind::Hinge { length: width + 2.0 * wire_radius }
        }
        (JointKind::Slider, limits) => {
            let now = frames[0].to_local(frames[1].position).x;
            let spare = 25.0 * wire_radius;
            let travel = [now.min(0.0) - spare, now.max(0.0) + spare];
            LinkKind::Slider { travel: limits.filter(|[low, high]| (high - low).is_finite()).unwrap_or(travel) }
        }
        (JointKind::Distance, _) if joint.is_sprung => LinkKind::Spring,
        (JointKind::Distance, Some([shortest, length])) if shortest < length => LinkKind::Rope { length },
        (JointKind::Universal, _) => LinkKind::Hinge { length: 16.0 * wire_radius },
        _ => LinkKind::Rod,
    };
    let roots = ends.map(|end| end.root(wire_radius));
    Link { kind, frames, roots, wire_radius, is_tied_to_world: bodies[0].is_none() }
}

/// One side of a joint. With no body, `frame` is in the world.
struct JointSide<'a> {
    body: Option<&'a BodyState>,
    frame: Pose,
    progress: f32,
}

impl JointSide<'_> {
    fn world_frame(&self) -> Pose {
        self.body.map_or(self.frame, |body| compose(body.pose(self.progress), self.frame))
    }

    fn wire_radius(&self) -> Option<f32> {
        let [low, high] = self.body?.shape.local_bounds();
        Some((0.013 * (high - low).element_sum()).min(0.2 * (high - low).min_element()))
    }

    /// The length of the stretch of the axis that is centred on the anchor and lies beside the body.
    fn width_along_axis(&self) -> Option<f32> {
        let [low, high] = self.body?.shape.local_bounds();
        let axis = self.frame.rotation * Vec3::X;
        let off_centre = (low.midpoint(high) - self.frame.position.as_vec3()).dot(axis).abs();
        Some(((high - low).dot(axis.abs()) - 2.0 * off_centre).max(0.0))
    }

    /// Where an arm to the anchor starts, if the anchor is clear of the body.
    fn root(&self, wire_radius: f32) -> Option<glam::DVec3> {
        let body = self.body?;
        let anchor = self.frame.position.as_vec3();
        let [low, high] = body.shape.local_bounds();
        let nearest = anchor.clamp(low, high);
        let root = if matches!(body.shape, Shape::Box { .. }) { nearest } else { low.midpoint(high) };
        (nearest.distance(anchor) > 2.0 * wire_radius).then(|| body.pose(self.progress).to_world(root))
    }
}
