//! The four lists of a scene, for code that treats them alike.

use super::shape::ShapeWriter;
use super::{body, force, joint, matter};
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum List {
    Bodies,
    Joints,
    Matter,
    Fields,
}

impl List {
    pub const ALL: [Self; 4] = [Self::Bodies, Self::Joints, Self::Matter, Self::Fields];

    pub fn are_same(one: &Scene, other: &Scene) -> bool {
        (&one.bodies, &one.joints, &one.matter, &one.fields)
            == (&other.bodies, &other.joints, &other.matter, &other.fields)
    }

    pub fn len(self, scene: &Scene) -> usize {
        [scene.bodies.len(), scene.joints.len(), scene.matter.len(), scene.fields.len()][self as usize]
    }

    /// What tells a thing from its neighbours: its name, or for a joint those of its bodies.
    pub fn key(self, scene: &Scene, place: usize) -> String {
        match self {
            Self::Bodies => scene.bodies[place].name.clone(),
            Self::Joints => {
                let bodies = scene.joints[place].bodies().filter_map(|body| scene.bodies.get(body));
                bodies.flat_map(|body| [&body.name, "\0"]).collect()
            }
            Self::Matter => scene.matter[place].name.clone(),
            Self::Fields => scene.fields[place].name.clone(),
        }
    }

    pub fn table_name(self, scene: &Scene, place: usize) -> &'static str {
        match self {
            Self::Bodies => "body",
            Self::Joints => "joint",
            Self::Matter => scene.matter[place].kind(),
            Self::Fields => scene.fields[place].kind(),
        }
    }

    /// Whether a thing in one scene would be written as a thing in another is.
    pub fn is_same(self, scenes: [&Scene; 2], places: [usize; 2], shapes: &ShapeWriter) -> bool {
        let ([one, other], [here, there]) = (scenes, places);
        match self {
            Self::Bodies => one.bodies[here] == other.bodies[there],
            _ => !self.has_moved(scenes, places) && self.text(one, here, shapes) == self.text(other, there, shapes),
        }
    }

    /// Whether a joint is elsewhere in the world, so that an `anchor` that was typed for it no longer holds.
    pub fn has_moved(self, scenes: [&Scene; 2], places: [usize; 2]) -> bool {
        let frames = |side: usize| scenes[side].joints[places[side]].frames(&scenes[side].bodies);
        self == Self::Joints && frames(0) != frames(1)
    }

    pub fn text(self, scene: &Scene, place: usize, shapes: &ShapeWriter) -> String {
        let mut text = String::new();
        self.write(scene, place, shapes, &mut text);
        text
    }

    pub fn write(self, scene: &Scene, place: usize, shapes: &ShapeWriter, out: &mut String) {
        match self {
            Self::Bodies => body::write(&scene.bodies[place], shapes, out),
            Self::Joints => joint::write(&scene.joints[place], &scene.bodies, out),
            Self::Matter => matter::write(&scene.matter[place], &scene.bodies, shapes, out),
            Self::Fields => force::write(&scene.fields[place], out),
        }
    }
}
