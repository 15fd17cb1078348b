//! Copies of things in another place: moved, or seen in a mirror.

use glam::{DVec3, Mat3, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{Motion, Things, compose, relative, round_point, round_rotation};
use crate::physics::{BodyDef, Compound, Hull, JointDef, JointKind, Part, Pose, Shape};
use crate::scene::{Item, SceneJoint, Tag};

/// A mirror image has this axis of its own turned round, which keeps its axes right-handed.
const FLIP: Vec3 = Vec3::new(1.0, 1.0, -1.0);

#[derive(Clone, Copy)]
pub struct Mirror {
    pub point: DVec3,
    pub normal: Vec3,
}

#[derive(Clone, Copy)]
pub enum Placement {
    Moved(Motion),
    Mirrored(Mirror),
}

impl Mirror {
    pub fn point(&self, point: DVec3) -> DVec3 {
        round_point(self.point + (point - self.point).reflect(self.normal.as_dvec3().normalize()))
    }

    fn pose(&self, Pose { position, rotation }: Pose, flip: Vec3) -> Pose {
        let [x, y, z] = Vec3::AXES.map(|axis| (rotation.normalize() * (axis * flip)).reflect(self.normal));
        Pose { position: self.point(position), rotation: Quat::from_mat3(&Mat3::from_cols(x, y, z)).normalize() }
    }

    fn body(&self, def: &BodyDef) -> BodyDef {
        let pose = self.pose(Pose { position: def.position, rotation: def.rotation }, FLIP);
        BodyDef {
            shape: flipped(&def.shape),
            position: pose.position,
            rotation: round_rotation(pose.rotation),
            velocity: def.velocity.reflect(self.normal) + 0.0,
            angular_velocity: 0.0 - def.angular_velocity.reflect(self.normal),
            center_of_mass: def.center_of_mass.map(|center| center * FLIP + 0.0),
            surface_velocity: def.surface_velocity * FLIP + 0.0,
            thrust: def.thrust * FLIP + 0.0,
            ..def.clone()
        }
    }

    /// Whether a joint's image counts its coordinate backwards. A motor's does if it would turn against the original,
    /// unless it has limits that tell one way from the other, as a door has.
    fn reverses(&self, def: &JointDef<usize>, axis: Vec3) -> bool {
        let is_even = def.limits.is_none_or(|[least, most]| least == -most);
        def.kind == JointKind::Hinge && def.motor.is_some() && is_even && axis.reflect(self.normal).dot(axis) > 0.0
    }
}

fn flipped(shape: &Shape) -> Shape {
    let points = |points: &[Vec3]| Vec::from_iter(points.iter().map(|point| *point * FLIP + 0.0));
    let part = |Part { shape, position, rotation }: &Part| Part {
        shape: flipped(shape),
        position: *position * FLIP + 0.0,
        rotation: Quat::from_xyzw(0.0 - rotation.x, 0.0 - rotation.y, rotation.z, rotation.w),
    };
    let made = match shape {
        Shape::Hull(hull) => Hull::new(&points(hull.vertices())).ok().map(Shape::Hull),
        Shape::Mesh(mesh) => mesh.reshaped(points(mesh.vertices()), true).ok().map(Shape::Mesh),
        Shape::Compound(whole) => Compound::new(whole.parts().iter().map(part).collect()).ok().map(Shape::Compound),
        _ => None,
    };
    made.unwrap_or_else(|| shape.clone())
}

/// Things to copy, and the bodies outside them that their joints may name.
pub struct Originals<'a> {
    pub items: &'a [(Tag, Item)],
    pub others: &'a Things,
}

impl Originals<'_> {
    /// The copies have tags from `first` on. A joint to an outside body goes to the `host` of that, and a pin is dropped.
    pub fn copies(&self, placement: Placement, first: Tag, host: impl Fn(Tag) -> Tag) -> Vec<(Tag, Item)> {
        let tags: FxHashMap<_, _> = self.items.iter().map(|(tag, _)| *tag).zip((first.0..).map(Tag)).collect();
        let place = |item: &Item| match (placement, item.clone()) {
            (Placement::Moved(motion), item) => motion.item(item, &[]),
            (Placement::Mirrored(mirror), Item::Body(mut body)) => {
                body.def = mirror.body(&body.def);
                Item::Body(body)
            }
            (_, item) => item,
        };
        let placed: Vec<_> = self.items.iter().map(|(_, item)| place(item)).collect();
        // An owner's pose, and that of what takes its place.
        let poses = |owner: Option<usize>| {
            let Some(owner) = owner.map(Tag::numbered) else { return Some([Pose::default(); 2]) };
            let [old, new] = match tags.get(&owner).map(|copy| (copy.0 - first.0) as usize) {
                Some(index) => [&self.items[index].1, &placed[index]],
                None => [self.others.get(&owner)?, self.others.get(&host(owner))?],
            };
            Some([old.pose()?, new.pose()?])
        };
        let reverses = |def: &JointDef<usize>| match (placement, poses(Some(def.body))) {
            (Placement::Mirrored(mirror), Some([old, _])) => {
                mirror.reverses(def, compose(old, def.body_frame).rotation * Vec3::X)
            }
            _ => false,
        };
        let refit = |mut def: JointDef<usize>| {
            if def.kind == JointKind::Gear {
                let axles = self.items.iter().filter_map(|(_, item)| item.joint());
                let reversed =
                    axles.filter(|it| (0..2).any(|side| def.meshes_with(side, &it.def)) && reverses(&it.def));
                def.ratio *= (-1f32).powi(reversed.count() as i32);
                return Some(def);
            }
            let is_reversed = reverses(&def);
            let carry = |frame: Pose| match placement {
                Placement::Moved(motion) => motion.pose(frame),
                // A turn in a mirror is about the opposite of the axis's image.
                Placement::Mirrored(mirror) if def.kind == JointKind::Slider || is_reversed => mirror.pose(frame, FLIP),
                Placement::Mirrored(mirror) => mirror.pose(frame, Vec3::new(-1.0, 1.0, 1.0)),
            };
            let frame = |owner: Option<usize>, frame: Pose| {
                let is_carried = owner.is_some_and(|owner| tags.contains_key(&Tag::numbered(owner)));
                let [old, new] = poses(owner)?;
                let is_same = is_carried && matches!(placement, Placement::Moved(_));
                Some(if is_same { frame } else { relative(new, carry(compose(old, frame))) })
            };
            let frames = (frame(def.base, def.base_frame)?, frame(Some(def.body), def.body_frame)?);
            if def.kind == JointKind::Pulley {
                def.over = def.over.map(|position| carry(Pose { position, ..Pose::default() }).position);
            }
            (def.base_frame, def.body_frame) = frames;
            if is_reversed {
                def.turns = -def.turns;
                def.spring.iter_mut().for_each(|spring| spring.rest = 0.0 - spring.rest);
            }
            Some(def)
        };
        let copy = |item: &Item| match item.clone() {
            Item::Joint(joint) => Item::Joint(SceneJoint { def: refit(joint.def)?, ..joint })
                .rebound(|body| tags.get(&body).copied().or(Some(host(body)))),
            item => item.rebound(|body| tags.get(&body).copied()),
        };
        (first.0..).zip(&placed).filter_map(|(tag, item)| Some((Tag(tag), copy(item)?))).collect()
    }
}
