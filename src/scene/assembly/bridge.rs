//! A rope bridge: a deck of hinged planks, tied to two hand ropes, between two piers.

use glam::{Quat, Vec3};

use super::builder::Builder;
use crate::physics::math::Portable;
use crate::physics::{BodyKind, JointKind, Mass, Motor, Shape};
use crate::scene::{Color, Material};

const WOOD: [Color; 3] = [Color([204, 156, 102]), Color([186, 136, 86]), Color([216, 172, 120])];
const ROPE: Color = Color([232, 214, 170]);
const STONE: Color = Color([150, 146, 140]);
const POST: Color = Color([120, 84, 56]);

/// Heights and widths, as shares of the span.
const DECK: f32 = 0.3;
const RAIL: f32 = 0.09;
const WIDTH: f32 = 0.18;
const PIER: f32 = 0.24;
/// The slope of the deck at each end, in radians.
const SLOPE: f32 = 0.25;
/// The friction in each hinge, as a share of a plank's weight times its length. It lets the deck come to rest.
const FRICTION: f32 = 0.1;

pub(super) fn build(builder: &mut Builder, span: f32, planks: u32) {
    let radius = 0.5 * span / SLOPE.libm_sin();
    let thickness = 0.012 * span;
    // Evenly along an arc, which is nearly the curve in which it hangs.
    let hinge_point = |index: u32| {
        let angle = SLOPE * (2.0 * index as f32 / planks as f32 - 1.0);
        Vec3::new(
            radius * angle.libm_sin(),
            DECK * span - 0.5 * thickness + radius * (SLOPE.libm_cos() - angle.libm_cos()),
            0.0,
        )
    };
    let pitch = hinge_point(0).distance(hinge_point(1));
    let [near, far] = [-1.0, 1.0].map(|end| pier(builder, span, end));
    let sides = [-0.48, 0.48].map(|side| Vec3::Z * side * WIDTH * span);
    let rise = Vec3::Y * RAIL * span;

    let (mut plank, mut ropes) = near;
    let mut friction = None;
    for index in 0..planks {
        let (from, to) = (hinge_point(index), hinge_point(index + 1));
        let pose = (from.midpoint(to), Quat::from_rotation_arc(Vec3::X, (to - from).normalize()));
        let shape = Shape::cuboid(0.88 * pitch, thickness, WIDTH * span);
        let next = builder.add("plank", shape, pose, builder.color(index as usize, &WOOD));
        let mass = builder.mass(next);
        friction = Some(Motor::at_speed(0.0, FRICTION * mass * super::builder::GRAVITY * pitch));
        builder.join(JointKind::Hinge, Some(plank), next, from, Vec3::Z).def.motor = friction;
        plank = next;
        for (rope, side) in ropes.iter_mut().zip(sides) {
            let [from, to] = [from, to].map(|at| at + side + rise);
            let next = builder.capsule("rope", [from, to], (0.004 * span).min(0.4 * pitch), ROPE);
            // A rope of its true weight would stretch under the deck.
            builder.part(next).mass = Mass::Total(0.25 * mass);
            builder.join(JointKind::Ball, Some(*rope), next, from, to - from).def.motor =
                friction.map(|motor| Motor::at_speed(0.0, 0.1 * motor.max_force));
            builder.tie([next, plank], [from.midpoint(to), pose.0 + side]);
            *rope = next;
        }
    }
    builder.join(JointKind::Hinge, Some(far.0), plank, hinge_point(planks), Vec3::Z).def.motor = friction;
    for ((rope, post), side) in ropes.into_iter().zip(far.1).zip(sides) {
        builder.join(JointKind::Ball, Some(post), rope, hinge_point(planks) + side + rise, Vec3::X);
    }
}

/// A pier and its two posts, at the `end` of X that is -1 or 1.
fn pier(builder: &mut Builder, span: f32, end: f32) -> (usize, [usize; 2]) {
    let mut fixed = |name, shape, position: Vec3, color| {
        let part = builder.add(name, shape, (position * span, Quat::IDENTITY), color);
        builder.part(part).kind = BodyKind::Static;
        part
    };
    let block = Shape::Box { size: Vec3::new(PIER, DECK, PIER) * span };
    let pier = fixed("pier", block, Vec3::new(end * 0.5 * (1.0 + PIER), 0.5 * DECK, 0.0), STONE);
    let post = Shape::Cylinder { radius: 0.01 * span, length: 1.2 * RAIL * span };
    let foot = |side: f32| Vec3::new(end * 0.51, DECK + 0.6 * RAIL, side * WIDTH);
    let posts = [-0.48, 0.48].map(|side| fixed("post", post.clone(), foot(side), POST));
    builder.dress(pier, Material::Stone);
    (pier, posts)
}
