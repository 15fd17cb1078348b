//! The four lists of a scene, for code that treats them alike.

use super::{ShapeWriter, body, field, joint, matter};
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Bodies,
    Joints,
    Matter,
    Fields,
}

impl List {
    pub const ALL: [Self; 4] = [Self::Bodies, Self::Joints, Self::Matter, Self::Fields];

    pub fn len(self, scene: &Scene) -> usize {
        [scene.bodies.len(), scene.joints.len(), scene.matter.len(), scene.fields.len()][self as usize]
    }

    /// What tells an item from its neighbours: its name, or for a joint those of its bodies.
    pub fn key(self, scene: &Scene, index: usize) -> String {
        match self {
            Self::Bodies => scene.bodies[index].name.clone(),
            Self::Joints => {
                let bodies = scene.joints[index].bodies().filter_map(|body| scene.bodies.get(body));
                bodies.flat_map(|body| [&body.name, "\0"]).collect()
            }
            Self::Matter => scene.matter[index].name.clone(),
            Self::Fields => scene.fields[index].name.clone(),
        }
    }

    pub fn table_name(self, scene: &Scene, index: usize) -> &'static str {
        match self {
            Self::Bodies => "body",
            Self::Joints => "joint",
            Self::Matter => scene.matter[index].kind(),
            Self::Fields => scene.fields[index].kind(),
        }
    }

    /// Whether an item of one scene would be written exactly as an item of another is.
    pub fn is_same(self, scenes: [&Scene; 2], indices: [usize; 2], shapes: &ShapeWriter) -> bool {
        let [one, other] = scenes;
        let [here, there] = indices;
        match self {
            Self::Bodies => one.bodies[here] == other.bodies[there],
            _ => !self.has_moved(scenes, indices) && self.text(one, here, shapes) == self.text(other, there, shapes),
        }
    }

    /// Whether a joint's frames or its bodies have moved, so that its `anchor` and `axis` may now be wrong.
    pub fn has_moved(self, scenes: [&Scene; 2], indices: [usize; 2]) -> bool {
        let placement = |side: usize| {
            let scene = scenes[side];
            let joint = &scene.joints[indices[side]];
            let bodies = joint.bodies().filter_map(|body| scene.bodies.get(body));
            let poses: Vec<_> = bodies.map(|body| (body.def.position, body.def.rotation)).collect();
            (joint.def.base_frame, joint.def.body_frame, poses)
        };
        self == Self::Joints && placement(0) != placement(1)
    }

    pub fn text(self, scene: &Scene, index: usize, shapes: &ShapeWriter) -> String {
        let mut text = String::new();
        self.write(scene, index, shapes, &mut text);
        text
    }

    pub fn write(self, scene: &Scene, index: usize, shapes: &ShapeWriter, out: &mut String) {
        match self {
            Self::Bodies => body::write(&scene.bodies[index], shapes, out),
            Self::Joints => joint::write(&scene.joints[index], scene, out),
            Self::Matter => matter::write(&scene.matter[index], &scene.bodies, shapes, out),
            Self::Fields => field::write(&scene.fields[index], out),
        }
    }
}
