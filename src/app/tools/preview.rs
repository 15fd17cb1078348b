//! The ghost of what the spawn tool is about to make.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use crate::physics::{BodyKind, Pose, Shape, Substance};
use crate::render::{Highlight, Solid, palette};
use crate::scene::{Color, Group, SceneField, SceneMatter};

/// Of what has no size of its own, in metres.
const TOKEN: Shape = Shape::Sphere { radius: 0.1 };

/// Shapes that stand for a group, each with its pose and its colour.
#[derive(Clone, Default)]
pub(crate) struct Preview {
    shapes: Arc<[(Shape, Pose, [u8; 3])]>,
    /// Of the whole.
    pub(super) pose: Pose,
}

impl Preview {
    pub(super) fn of(group: &Group) -> Self {
        let color = |color: Option<Color>| color.map_or(palette::SPRAY, |color| color.0);
        let bodies = group.bodies.iter().map(|body| {
            (
                body.def.shape.clone(),
                Pose { position: body.def.position, rotation: body.def.rotation },
                color(body.color),
            )
        });
        let matter = group.matter.iter().map(|matter @ SceneMatter { def, .. }| {
            (shape_of(&def.substance), Pose { position: def.position, rotation: def.rotation }, color(matter.color))
        });
        let fields = group.fields.iter().map(|field @ SceneField { def, .. }| {
            (
                def.size.map_or(TOKEN, |size| Shape::Box { size }),
                Pose { position: def.position, ..Pose::default() },
                color(field.color),
            )
        });
        Self { shapes: bodies.chain(matter).chain(fields).collect(), pose: Pose::default() }
    }

    /// Turned by `heading` radians, with its origin over `point`, and just clear of a surface through that.
    pub(super) fn resting_on(&self, (point, normal): (DVec3, Vec3), heading: f32) -> Self {
        let rotation = Quat::from_rotation_y(heading);
        let level = Quat::from_rotation_arc(normal.normalize_or(Vec3::Y), Vec3::Y) * rotation;
        let depth = |(shape, pose, _): &(Shape, Pose, _)| {
            -(shape.bounds(level * pose.rotation).min.y + (level * pose.position.as_vec3()).y)
        };
        let position = point + (normal * self.shapes.iter().map(depth).fold(0.0, f32::max)).as_dvec3();
        Self { shapes: self.shapes.clone(), pose: Pose { position, rotation } }
    }

    pub fn solids(&self) -> impl Iterator<Item = Solid<'_>> {
        self.shapes.iter().map(|(shape, pose, color)| Solid {
            shape,
            pose: Pose {
                position: self.pose.to_world(pose.position.as_vec3()),
                rotation: self.pose.rotation * pose.rotation,
            },
            kind: BodyKind::Dynamic,
            color: *color,
            asleep: false,
            highlight: Highlight::Hovered,
            is_ghost: true,
            is_glass: false,
        })
    }
}

fn shape_of(substance: &Substance) -> Shape {
    match substance {
        Substance::Cloth(cloth) => Shape::cuboid(cloth.size[0], cloth.thickness, cloth.size[1]),
        Substance::SoftBody(body) => body.shape.clone(),
        Substance::Balloon(balloon) => Shape::Sphere { radius: balloon.radius },
        Substance::Particles(particles) => particles.size.map_or(TOKEN, |size| Shape::Box { size }),
        Substance::Liquid(liquid) => liquid.size.map_or(TOKEN, |size| Shape::Box { size }),
    }
}
