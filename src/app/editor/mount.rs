//! The ways in which a part is held on a surface. Each sizes its motor or its spring to the machine.

use std::f32::consts::PI;

use glam::{DVec3, Quat, Vec3};

use super::{relative, round_digits, round_point};
use crate::physics::{BodyDef, JointKind, Mass, Motor, Pose, Shape, Spring};
use crate::scene::{Binding, Color, Item, Key, SceneBody, SceneJoint, Tag};

/// The gravity that things are sized for, in m/s².
const GRAVITY: f32 = 9.81;
const STEERING_ANGLE: f32 = PI / 6.0;
const LEVER_ANGLE: f32 = PI / 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mount {
    Weld,
    Axle,
    Motor,
    Steering,
    Lever,
    Thrust,
    Spring,
    Rope,
    Loose,
}

/// A part that has been put in its place, and what it is to be held to.
pub struct Fitting {
    /// The point of the surface, whose Y is the normal.
    pub site: Pose,
    /// The box round the part, in its own axes.
    pub size: Vec3,
    pub host: Option<(Tag, Pose)>,
    pub part: (Tag, Pose),
    pub part_mass: f32,
    /// The machine's own axes, and all of its mass that can move.
    pub frame: Pose,
    pub mass: f32,
}

/// How far a part reaches from an axle through its middle.
fn radius(size: Vec3) -> f32 {
    0.5 * size.x.max(size.z)
}

impl Mount {
    pub fn turns(self) -> bool {
        matches!(self, Self::Axle | Self::Motor | Self::Steering | Self::Lever)
    }

    /// Where the middle of a part's underside goes, from the site.
    pub fn offset(self, size: Vec3) -> Vec3 {
        let clearance = 0.1 * size.min_element();
        let offset = match self {
            Self::Weld | Self::Thrust | Self::Loose => Vec3::ZERO,
            Self::Axle | Self::Motor => Vec3::Y * clearance,
            Self::Steering => Vec3::Y * (clearance + radius(size) * STEERING_ANGLE.sin()),
            Self::Lever => Vec3::new(0.5 * (size.x - size.z).max(0.0), clearance, 0.0),
            Self::Spring => Vec3::Y * size.element_product().cbrt(),
            Self::Rope => Vec3::Y * 6.0 * size.element_product().cbrt(),
        };
        offset.map(round_digits)
    }

    /// The joints, after any body of its own. That would have the tag `spare`.
    pub fn items(self, fitting: &Fitting, spare: Tag) -> Vec<Item> {
        let &Fitting { site, size, host, part, part_mass, frame, mass } = fitting;
        let normal = site.rotation * Vec3::Y;
        let (radius, standoff) = (radius(size), self.offset(size).y);
        let out = |distance: f32| round_point(site.position + (normal * distance).as_dvec3());
        let (foot, hub) = (out(standoff), out(standoff + 0.5 * size.y));
        let along = |axis: Vec3, wanted: Vec3| if axis.dot(wanted) < -0.01 { -axis } else { axis };
        let pace = (GRAVITY / radius).sqrt();
        let weight = |mass: f32| round_digits(mass * GRAVITY);
        let torque = |mass: f32| round_digits(mass * GRAVITY * radius);
        // Wheels on the ends of a frame drive it sideways.
        let [x, z] = [Vec3::X, Vec3::NEG_Z].map(|axis| frame.rotation * axis);
        let forward = if normal.dot(x).abs() > 0.7 { z } else { x };
        let rolling = along(normal, Vec3::Y.cross(forward));
        let axle = |base| join(JointKind::Hinge, base, part, [hub; 2], rolling);

        let joints = match self {
            Self::Loose => Vec::new(),
            Self::Weld | Self::Thrust => vec![join(JointKind::Fixed, host, part, [foot; 2], normal)],
            Self::Axle => vec![axle(host)],
            Self::Motor => {
                let strength = torque((0.25 * mass).max(2.0 * part_mass));
                let binding =
                    Binding { idle_force: Some(round_digits(0.25 * strength)), ..Binding::new(Key::Up, Key::Down) };
                vec![driven(axle(host), Motor::at_speed(round_digits(2.5 * pace), strength), binding)]
            }
            Self::Steering => {
                let def = BodyDef {
                    position: hub,
                    mass: Mass::Total(round_digits(0.5 * part_mass)),
                    collidable: false,
                    ..BodyDef::new(Shape::Sphere { radius: round_digits(0.35 * radius) })
                };
                let knuckle = (spare, Pose { position: hub, ..Pose::default() });
                // A wheel behind the middle steers the other way.
                let is_behind = (hub - frame.position).as_vec3().dot(forward) < 0.0;
                let up =
                    along(normal.cross(forward).normalize_or(Vec3::Y), if is_behind { Vec3::NEG_Y } else { Vec3::Y });
                let mut kingpin = join(JointKind::Hinge, host, knuckle, [hub; 2], up);
                kingpin.def.limits = Some([-STEERING_ANGLE, STEERING_ANGLE]);
                let motor = Motor::to_position(0.9 * STEERING_ANGLE, round_digits(0.5 * pace), torque(mass));
                let body = SceneBody { color: Some(Color([206, 210, 216])), ..SceneBody::new("knuckle", def) };
                let joints = [driven(kingpin, motor, Binding::new(Key::Left, Key::Right)), axle(Some(knuckle))];
                return [Item::Body(body)].into_iter().chain(joints.map(Item::Joint)).collect();
            }
            Self::Lever => {
                let lifting = along(normal, (site.rotation * Vec3::X).cross(Vec3::Y));
                let motor = Motor::to_position(LEVER_ANGLE, round_digits(1.8 * pace), torque(10.0 * part_mass));
                vec![driven(join(JointKind::Hinge, host, part, [hub; 2], lifting), motor, Binding::new(Key::U, Key::J))]
            }
            Self::Spring => {
                // One underneath is a leg, and bears its share of the machine.
                let load = if normal.y < -0.7 { part_mass.max(0.5 * mass) } else { part_mass };
                let stiffness = weight(load) / (0.1 * standoff);
                let mut guide = join(JointKind::Slider, host, part, [foot; 2], normal);
                guide.def.limits = Some([-0.8, 0.8].map(|share| round_digits(share * standoff)));
                let mut coil = join(JointKind::Distance, host, part, [site.position, foot], normal);
                coil.def.spring =
                    Some(Spring::new(standoff, round_digits(stiffness), round_digits(0.2 * (stiffness * load).sqrt())));
                vec![guide, coil]
            }
            Self::Rope => {
                let mut rope = join(JointKind::Distance, host, part, [site.position, foot], normal);
                (rope.def.limits, rope.def.collide) = (Some([0.0, standoff]), host.is_some());
                vec![rope]
            }
        };
        joints.into_iter().map(Item::Joint).collect()
    }

    /// Gives the part itself what it needs, on a machine of this mass.
    pub fn equip(self, part: &mut SceneBody, mass: f32) {
        if self == Self::Thrust {
            (part.def.thrust, part.thrust_key) =
                (Vec3::new(0.0, -round_digits(0.8 * mass * GRAVITY), 0.0), Some(Key::I));
        }
    }
}

fn join(kind: JointKind, base: Option<(Tag, Pose)>, body: (Tag, Pose), anchors: [DVec3; 2], axis: Vec3) -> SceneJoint {
    let mut joint = SceneJoint::new(kind, base.map(|(tag, _)| tag.number()), body.0.number());
    let rotation = Quat::from_rotation_arc(Vec3::X, (axis * 1e5).round().normalize());
    joint.def.base_frame =
        relative(base.map(|(_, pose)| pose).unwrap_or_default(), Pose { position: anchors[0], rotation });
    joint.def.body_frame = relative(body.1, Pose { position: anchors[1], rotation });
    joint
}

fn driven(mut joint: SceneJoint, motor: Motor, binding: Binding) -> SceneJoint {
    (joint.def.motor, joint.binding) = (Some(motor), Some(binding));
    joint
}
