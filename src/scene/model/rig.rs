//! Reading and setting what a slider stands for, in a scene's bodies, joints and settings.

use glam::{DVec3, Vec3};

use super::local_origin::rounded;
use super::{Adjustable, SceneBody, SceneJoint, Slider, Subject};
use crate::physics::math::{Portable, rotation_about};
use crate::physics::{BodyDef, Choice, Error, JointKind, Mass, Settings};

/// A slider at 0 leaves this, which moves nothing and keeps the direction.
const LEAST_SPEED: f32 = 1e-12;

impl Adjustable {
    /// The axis of `X`, `Y` or `Z`.
    fn axis(self) -> usize {
        self as usize - Self::X as usize
    }
}

/// The parts of a scene that sliders act on.
pub(super) struct Rig<B, J, S> {
    pub bodies: B,
    pub joints: J,
    pub settings: S,
}

pub(super) type RigRef<'a> = Rig<&'a [SceneBody], &'a [SceneJoint], &'a Settings>;
pub(super) type RigMut<'a> = Rig<&'a mut [SceneBody], &'a mut [SceneJoint], &'a mut Settings>;

/// A joint's anchor, and the way from there to its other end or, if it has only one, to its body's centre of mass.
fn arm(joint: &SceneJoint, bodies: &[SceneBody]) -> Option<[DVec3; 2]> {
    let [anchor, end] = joint.frames(bodies).map(|frame| frame.position);
    let def = &bodies.get(joint.def.body)?.def;
    let center = def.center_of_mass.unwrap_or_else(|| def.shape.mass_properties().center.into());
    let center = def.position + (def.rotation.normalize() * center).as_dvec3();
    let end = if joint.def.kind == JointKind::Distance { end } else { center };
    Some([anchor, end - anchor])
}

impl RigRef<'_> {
    /// `None` if the subject is not there, or lacks the property.
    pub fn get(&self, property: Adjustable, subject: Subject) -> Option<f64> {
        use Adjustable::*;
        Some(match subject {
            _ if !property.fits(subject) => return None,
            Subject::World => self.settings.gravity.length().into(),
            Subject::Body(index) => {
                let def = &self.bodies.get(index)?.def;
                let along = def.rotation.normalize() * Vec3::X;
                f64::from(match property {
                    Mass => def.total_mass(),
                    Density => def.density(),
                    Friction => def.friction,
                    Restitution => def.restitution,
                    Damping => def.linear_damping,
                    Speed => def.velocity.length(),
                    Elevation => def.velocity.y.libm_atan2(def.velocity.with_y(0.0).length()).to_degrees(),
                    Spin => def.angular_velocity.length(),
                    Tilt => along.y.libm_atan2(along.x).to_degrees(),
                    _ => return Some(def.position[property.axis()]),
                })
            }
            Subject::Joint(index) => {
                let joint = self.joints.get(index)?;
                let [_, arm] = arm(joint, self.bodies)?;
                match property {
                    Stiffness => joint.def.spring?.stiffness.into(),
                    MotorSpeed => joint.def.motor?.speed.into(),
                    Length => arm.length(),
                    _ => arm.x.libm_atan2(-arm.y).to_degrees(),
                }
            }
        })
    }
}

impl RigMut<'_> {
    fn get(&self, property: Adjustable, subject: Subject) -> Result<f64, Error> {
        let rig = Rig { bodies: &*self.bodies, joints: &*self.joints, settings: &*self.settings };
        let lack = || Error::invalid("of", format!("must name what has a `{}`", property.name()));
        rig.get(property, subject).ok_or_else(lack)
    }

    /// It may leave a value that is refused in place.
    pub fn set(&mut self, Slider { sets, of, .. }: &Slider, value: f64) -> Result<(), Error> {
        let first = of.first().copied().unwrap_or(Subject::World);
        let change = value - self.get(*sets, first)?;
        let pivot = if let Subject::Body(index) = first { self.bodies[index].def.position } else { DVec3::ZERO };
        for &subject in of {
            let own_change = value - self.get(*sets, subject)?;
            match subject {
                Subject::World => {
                    self.settings.gravity = self.settings.gravity.normalize_or(Vec3::NEG_Y) * value as f32;
                    self.settings.validate()?;
                }
                Subject::Body(index) => set_body(&mut self.bodies[index].def, *sets, [value, change], pivot)?,
                Subject::Joint(index) => self.set_joint(index, *sets, [value, own_change])?,
            }
        }
        Ok(())
    }

    fn set_joint(&mut self, index: usize, property: Adjustable, [value, change]: [f64; 2]) -> Result<(), Error> {
        let [anchor, arm] = arm(&self.joints[index], self.bodies).ok_or(Error::NoSuchBody)?;
        let hanging = self.hanging_from(self.joints[index].def.body);
        let def = &mut self.joints[index].def;
        match property {
            Adjustable::Stiffness => def.spring.iter_mut().for_each(|spring| spring.stiffness = value as f32),
            Adjustable::MotorSpeed => def.motor.iter_mut().for_each(|motor| motor.speed = value as f32),
            Adjustable::Length if value <= 0.0 => return Err(Error::invalid("length", "must be more than 0")),
            Adjustable::Length => {
                let shift = arm.normalize_or(DVec3::NEG_Y) * change;
                hanging.into_iter().for_each(|body| move_body(&mut self.bodies[body].def, shift));
                if def.kind == JointKind::Distance {
                    let lengths = def.limits.iter_mut().flatten().chain(def.spring.iter_mut().map(|it| &mut it.rest));
                    let longer =
                        |length: &mut f32| *length = ((f64::from(*length) + change) * 1e6).round() as f32 / 1e6;
                    lengths.filter(|length| **length > 0.0).for_each(longer);
                } else {
                    let rotation = self.bodies[def.body].def.rotation.as_dquat().normalize();
                    def.body_frame.position -= rotation.conjugate() * shift;
                }
            }
            _ => hanging.into_iter().for_each(|body| turn_body(&mut self.bodies[body].def, anchor, change)),
        }
        self.joints[index].validate(self.bodies.len())
    }

    /// A body, and each whose joint has one of these for its base.
    fn hanging_from(&self, body: usize) -> Vec<usize> {
        let mut below = vec![Vec::new(); self.bodies.len()];
        for joint in self.joints.iter().filter(|joint| joint.bodies().all(|body| body < self.bodies.len())) {
            joint.def.base.iter().for_each(|&base| below[base].push(joint.def.body));
        }
        let (mut found, mut unvisited) = (Vec::new(), vec![body]);
        while let Some(body) = unvisited.pop() {
            found.push(body);
            unvisited.append(&mut below[body]);
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// `change` and `pivot` are those of the slider's first body.
fn set_body(def: &mut BodyDef, property: Adjustable, [value, change]: [f64; 2], pivot: DVec3) -> Result<(), Error> {
    let single = value as f32;
    match property {
        Adjustable::Speed | Adjustable::Spin if value < 0.0 => {
            return Err(Error::invalid(property.name(), "must not be negative"));
        }
        Adjustable::Elevation if value.abs() > 90.0 => {
            return Err(Error::invalid("elevation", "must be between -90 and 90"));
        }
        Adjustable::Mass => def.mass = Mass::Total(single),
        Adjustable::Density => def.mass = Mass::Density(single),
        Adjustable::Friction => def.friction = single,
        Adjustable::Restitution => def.restitution = single,
        Adjustable::Damping => def.linear_damping = single,
        Adjustable::Speed => def.velocity = def.velocity.normalize_or(Vec3::X) * single.max(LEAST_SPEED),
        Adjustable::Spin => def.angular_velocity = def.angular_velocity.normalize_or(Vec3::Z) * single.max(LEAST_SPEED),
        Adjustable::Elevation => {
            let (sin, cos) = value.to_radians().libm_sin_cos();
            let heading = def.velocity.with_y(0.0).normalize_or(Vec3::X);
            def.velocity = (heading * cos as f32 + Vec3::Y * sin as f32) * def.velocity.length();
        }
        Adjustable::Tilt => turn_body(def, pivot, change),
        _ => move_body(def, DVec3::AXES[property.axis()] * change),
    }
    def.validate()
}

fn move_body(def: &mut BodyDef, shift: DVec3) {
    def.position = rounded(def.position + shift, 9);
}

fn turn_body(def: &mut BodyDef, pivot: DVec3, degrees: f64) {
    let turn = rotation_about(DVec3::Z, degrees.to_radians());
    def.position = rounded(pivot + turn * (def.position - pivot), 9);
    def.rotation = (turn * def.rotation.as_dquat()).normalize().as_quat();
}
