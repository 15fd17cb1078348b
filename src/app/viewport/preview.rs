//! The ghost of what the spawn tool is about to make.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use crate::app::editor::compose;
use crate::physics::{Pose, Shape, Substance};
use crate::render::{Highlight, Solid, palette};
use crate::scene::{Color, Group, Item, Material, Tag};

/// Shapes that stand for a group, each with its pose and its colour.
#[derive(Clone, Default)]
pub struct Preview {
    shapes: Arc<[(Shape, Pose, [u8; 3])]>,
    pub pose: Pose,
}

impl Preview {
    pub fn of(group: Group) -> Self {
        let color = |color: Option<Color>| color.map_or(palette::SPRAY, |color| color.0);
        let stand_in = |(_, item): (_, Item)| {
            let pose = item.pose()?;
            match item {
                Item::Body(body) => {
                    Some((body.def.shape, pose, color(body.color.or(body.material.and_then(Material::color)))))
                }
                Item::Matter(matter) => Some((shape_of(&matter.def.substance), pose, color(matter.color))),
                Item::Field(field) => Some((box_or_token(field.def.size), pose, color(field.color))),
                Item::Joint(_) => None,
            }
        };
        Self { shapes: group.into_items(Tag(0)).filter_map(stand_in).collect(), pose: Pose::default() }
    }

    /// Turned by `heading` radians, with its origin over `point`, and just clear of a surface through that.
    pub fn resting_on(&self, (point, normal): (DVec3, Vec3), heading: f32) -> Self {
        let rotation = Quat::from_rotation_y(heading);
        let level = Quat::from_rotation_arc(normal.normalize_or(Vec3::Y), Vec3::Y) * rotation;
        let depth = |(shape, pose, _): &(Shape, Pose, _)| {
            -(shape.bounds(level * pose.rotation).min.y + (level * pose.position.as_vec3()).y)
        };
        let position = point + (normal * self.shapes.iter().map(depth).fold(0.0, f32::max)).as_dvec3();
        Self { shapes: self.shapes.clone(), pose: Pose { position, rotation } }
    }

    pub fn solids(&self) -> impl Iterator<Item = Solid<'_>> {
        self.shapes.iter().map(|(shape, pose, color)| {
            let solid = Solid::new(shape, compose(self.pose, *pose), *color);
            Solid { highlight: Highlight::Hovered, is_ghost: true, ..solid }
        })
    }
}

fn box_or_token(size: Option<Vec3>) -> Shape {
    size.map_or(Shape::Sphere { radius: 0.1 }, |size| Shape::Box { size })
}

fn shape_of(substance: &Substance) -> Shape {
    match substance {
        Substance::Cloth(cloth) => Shape::cuboid(cloth.size[0], cloth.thickness, cloth.size[1]),
        Substance::SoftBody(body) => body.shape.clone(),
        Substance::Balloon(balloon) => Shape::Sphere { radius: balloon.radius },
        Substance::Particles(particles) => box_or_token(particles.size),
        Substance::Liquid(liquid) => box_or_token(liquid.size),
    }
}
