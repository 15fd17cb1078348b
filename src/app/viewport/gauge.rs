//! Rulers and protractors, whose ends are fixed in space or on bodies.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::lab::Snapshot;

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Fixed(DVec3),
    /// A point in the frame of a body. It goes by the body's name, which outlasts a restart.
    On(Arc<str>, Vec3),
}

impl Mark {
    pub fn position(&self, snapshot: &Snapshot, progress: f32) -> Option<DVec3> {
        match self {
            Self::Fixed(position) => Some(*position),
            Self::On(name, point) => {
                Some(snapshot.tagged(snapshot.directory.body(name)?)?.pose(progress).to_world(*point))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    /// A ruler's ends, or a protractor's ends with its corner between them. It has fewer while it is being placed.
    pub marks: Vec<Mark>,
    pub is_protractor: bool,
}

impl Gauge {
    pub fn is_whole(&self) -> bool {
        self.marks.len() == 2 + usize::from(self.is_protractor)
    }
}
