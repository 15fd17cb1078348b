//! A ragdoll of twelve parts, with the range of a person's joints and a little friction in each.
//!
//! Its measures are shares of its height.

use glam::{Quat, Vec3, vec3};

use super::builder::{Builder, GRAVITY, degrees};
use crate::physics::{JointKind, Motor, Shape};
use crate::scene::{Color, SceneJoint};

const SHIRTS: [Color; 5] =
    [Color([232, 96, 76]), Color([47, 163, 154]), Color([242, 165, 65]), Color([63, 124, 196]), Color([138, 99, 184])];
const TROUSERS: Color = Color([66, 78, 104]);
const WOOD: Color = Color([232, 200, 156]);

/// The friction in a joint, as a share of its limb's weight times the doll's height.
const FRICTION: f32 = 0.02;

struct Doll<'a, 'b> {
    builder: &'a mut Builder<'b>,
    height: f32,
}

pub(super) fn build(builder: &mut Builder, height: f32, copy: usize) {
    let shirt = builder.color(copy, &SHIRTS);
    let mut doll = Doll { builder, height };
    let across = |y: f32, half: f32| [vec3(-half, y, 0.0), vec3(half, y, 0.0)];
    let pelvis = doll.limb("pelvis", across(0.54, 0.04), 0.062, TROUSERS);
    let belly = doll.limb("belly", across(0.64, 0.03), 0.06, shirt);
    let chest = doll.limb("chest", across(0.755, 0.045), 0.072, shirt);
    let head = Shape::Sphere { radius: 0.075 * height };
    let head = doll.builder.add("head", head, (Vec3::Y * 0.925 * height, Quat::IDENTITY), WOOD);
    doll.socket([pelvis, belly], Vec3::Y * 0.59, [Vec3::Y; 2], 25.0, 20.0);
    doll.socket([belly, chest], Vec3::Y * 0.69, [Vec3::Y; 2], 25.0, 20.0);
    doll.socket([chest, head], Vec3::Y * 0.84, [Vec3::Y; 2], 35.0, 55.0);
    for side in [-1.0, 1.0] {
        let at = |x: f32, y: f32| vec3(side * x, y, 0.0);
        let (shoulder, elbow, hand) = (at(0.14, 0.79), at(0.175, 0.63), at(0.21, 0.47));
        let arm = doll.limb("arm", [shoulder, elbow.lerp(shoulder, 0.1)], 0.034, shirt);
        let forearm = doll.limb("forearm", [elbow.lerp(hand, 0.1), hand], 0.03, WOOD);
        doll.socket([chest, arm], shoulder, [elbow - shoulder, vec3(side, -0.5, 0.4)], 85.0, 45.0);
        doll.hinge([arm, forearm], elbow, (hand - elbow).cross(Vec3::Z));

        let (hip, knee, foot) = (at(0.058, 0.5), at(0.062, 0.275), at(0.066, 0.04));
        let thigh = doll.limb("thigh", [hip.lerp(knee, 0.1), knee.lerp(hip, 0.1)], 0.048, TROUSERS);
        let shin = doll.limb("shin", [knee.lerp(foot, 0.1), foot], 0.04, TROUSERS);
        doll.socket([pelvis, thigh], hip, [knee - hip, vec3(0.2 * side, -1.0, 0.8)], 55.0, 25.0);
        doll.hinge([thigh, shin], knee, Vec3::X);
    }
}

impl Doll<'_, '_> {
    fn limb(&mut self, name: &str, ends: [Vec3; 2], radius: f32, color: Color) -> usize {
        self.builder.capsule(name, ends.map(|end| end * self.height), radius * self.height, color)
    }

    fn joint(&mut self, kind: JointKind, [base, body]: [usize; 2], at: Vec3, axis: Vec3) -> &mut SceneJoint {
        let friction = FRICTION * self.builder.mass(body) * GRAVITY * self.height;
        let joint = self.builder.join(kind, Some(base), body, at * self.height, axis);
        joint.def.motor = Some(Motor::at_speed(0.0, friction));
        joint
    }

    /// A ball joint on a limb that points `along`, whose cone is around `middle`. Angles are in degrees.
    fn socket(&mut self, parts: [usize; 2], at: Vec3, [along, middle]: [Vec3; 2], swing: f64, twist: f64) {
        let base = self.builder.part(parts[0]).rotation;
        let tilt = base.conjugate() * Quat::from_rotation_arc(along.normalize(), middle.normalize()) * base;
        let joint = self.joint(JointKind::Ball, parts, at, along);
        joint.def.base_frame.rotation = tilt * joint.def.base_frame.rotation;
        (joint.def.swing_limit, joint.def.limits) = (Some(degrees(swing)), Some([-twist, twist].map(degrees)));
    }

    /// An elbow or a knee, which bends one way about `axis`.
    fn hinge(&mut self, parts: [usize; 2], at: Vec3, axis: Vec3) {
        self.joint(JointKind::Hinge, parts, at, axis).def.limits = Some([0.0, 135.0].map(degrees));
    }
}
