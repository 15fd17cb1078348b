//! A buggy for the arrow keys. Each wheel is driven and sprung, and the front two steer.
//!
//! A wheel turns on a hub, which slides up and down the chassis; at the front, a knuckle between
//! them steers. Measures are shares of the car's length.

use glam::{Quat, Vec3, vec3};

use super::builder::{Builder, GRAVITY, between, degrees};
use crate::physics::math::Portable;
use crate::physics::{Compound, Hull, JointKind, Mass, Motor, Part, Shape, Spring};
use crate::scene::{Binding, Color, Key, Material};

const PAINT: [Color; 4] = [Color([232, 80, 60]), Color([63, 124, 196]), Color([242, 165, 65]), Color([47, 163, 154])];
const TYRE: Color = Color([44, 48, 56]);
const STEEL: Color = Color([206, 210, 216]);

/// Large wheels, so that it climbs over small things.
const WHEEL_RADIUS: f32 = 0.125;
const WHEEL_WIDTH: f32 = 0.09;
/// The distance from the middle to a wheel, along the car and across it.
const WHEEL_BASE: f32 = 0.32;
const TRACK: f32 = 0.27;
/// How far the springs give under the car's weight, and the most that a wheel travels each way.
const SAG: f32 = 0.03;
const TRAVEL: f32 = 0.05;
/// The volume that the density applies to, as a share of the length cubed. A car is mostly air.
const VOLUME: f32 = 0.025;
/// How many times heavier the chassis is than each of the ten other parts. Much more, and the joints would flex.
const CHASSIS_SHARE: f32 = 12.0;
/// The most that the wheels push with, and their drag when no key is held, as shares of the car's weight.
const THRUST: f32 = 0.7;
const DRAG: f32 = 0.25;

pub(super) fn build(builder: &mut Builder, length: f32, copy: usize) {
    let mass = builder.density * VOLUME * length.cubed();
    let share = mass / (CHASSIS_SHARE + 10.0);
    let chassis =
        builder.add("", bodywork(length), (Vec3::Y * 0.17 * length, Quat::IDENTITY), builder.color(copy, &PAINT));
    builder.part(chassis).mass = Mass::Total(CHASSIS_SHARE * share);

    let radius = WHEEL_RADIUS * length;
    let sprung = 0.25 * CHASSIS_SHARE * share;
    let stiffness = sprung * GRAVITY / (SAG * length);
    let spring = Spring::new(-SAG * length, stiffness, 1.2 * (stiffness * sprung).sqrt());
    let torque = |share_of_weight: f32| 0.25 * share_of_weight * mass * GRAVITY * radius;
    // Speeds go with the root of the length, so that a toy corners as a full-sized car does.
    let pace = (GRAVITY / length).sqrt();

    for (end, side) in [(1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (-1.0, 1.0)] {
        let center = vec3(end * WHEEL_BASE, WHEEL_RADIUS, side * TRACK) * length;
        let disc = |builder: &mut Builder, name, size: f32, width: f32, (material, color)| {
            let shape = Shape::Cylinder { radius: size * radius, length: width * WHEEL_WIDTH * length };
            let part = builder.add(name, shape, between(center - Vec3::Z, center + Vec3::Z), color);
            (builder.part(part).mass, builder.part(part).collidable) = (Mass::Total(share), false);
            builder.dress(part, material);
            part
        };
        let is_front = end > 0.0;
        let mut carrier = if is_front {
            let shape = Shape::Sphere { radius: 0.42 * radius };
            let strut = builder.add("strut", shape, (center, Quat::IDENTITY), STEEL);
            (builder.part(strut).mass, builder.part(strut).collidable) = (Mass::Total(share), false);
            strut
        } else {
            disc(builder, "hub", 0.6, 1.1, (Material::Steel, STEEL))
        };
        let slider = builder.join(JointKind::Slider, Some(chassis), carrier, center, Vec3::Y);
        (slider.def.spring, slider.def.limits) = (Some(spring), Some([-TRAVEL * length, TRAVEL * length]));
        if is_front {
            let hub = disc(builder, "hub", 0.6, 1.1, (Material::Steel, STEEL));
            let steering = builder.join(JointKind::Hinge, Some(carrier), hub, center, Vec3::Y);
            steering.def.limits = Some([-32.0, 32.0].map(degrees));
            steering.def.motor = Some(Motor::to_position(degrees(28.0), 1.2 * pace, torque(4.0)));
            steering.binding = Some(Binding::new(Key::Left, Key::Right));
            carrier = hub;
        }
        let wheel = disc(builder, "wheel", 1.0, 1.0, (Material::Rubber, TYRE));
        let tyre = builder.part(wheel);
        tyre.collidable = true;
        tyre.friction = (2.0 * tyre.friction).min(2.0);
        tyre.restitution = 0.0;
        let axle = builder.join(JointKind::Hinge, Some(carrier), wheel, center, -Vec3::Z);
        axle.def.motor = Some(Motor::at_speed(2.0 * pace / WHEEL_RADIUS, torque(THRUST)));
        axle.binding = Some(Binding { idle_force: Some(torque(DRAG)), ..Binding::new(Key::Up, Key::Down) });
    }
}

/// A tub with a pointed nose, a cabin, side pods and a wing, all clear of the wheels.
fn bodywork(length: f32) -> Shape {
    // Corners on the right-hand side, mirrored to the left.
    let wedge = |corners: &[[f32; 3]]| {
        let mirrored = corners.iter().flat_map(|&[x, y, z]| [vec3(x, y, z) * length, vec3(x, y, -z) * length]);
        Hull::new(&mirrored.collect::<Vec<_>>()).map(|hull| Part::new(Shape::Hull(hull)))
    };
    #[rustfmt::skip]
    let parts = [
        wedge(&[[-0.5, 0.0, 0.14], [-0.5, 0.06, 0.14], [-0.38, -0.05, 0.15], [0.3, -0.05, 0.14], [0.15, 0.06, 0.15], [0.5, -0.005, 0.08], [0.5, 0.015, 0.08]]),
        wedge(&[[-0.3, 0.06, 0.13], [0.13, 0.06, 0.13], [0.0, 0.16, 0.1], [-0.18, 0.16, 0.1]]),
        wedge(&[[-0.17, -0.05, 0.26], [0.1, -0.05, 0.26], [0.16, -0.05, 0.15], [0.1, 0.03, 0.17], [-0.17, 0.04, 0.22]]),
        wedge(&[[-0.48, 0.06, 0.02], [-0.4, 0.06, 0.02], [-0.44, 0.17, 0.02], [-0.49, 0.17, 0.02]]),
        wedge(&[[-0.5, 0.185, 0.22], [-0.5, 0.17, 0.22], [-0.4, 0.16, 0.22], [-0.4, 0.168, 0.22]]),
    ];
    let compound = parts.into_iter().collect::<Result<_, _>>().and_then(Compound::new);
    compound.map_or(Shape::Box { size: vec3(1.0, 0.1, 0.3) * length }, Shape::Compound)
}
