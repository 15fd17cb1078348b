//! Matter as plain data to draw.

use std::sync::Arc;

use glam::{DVec3, Vec3};

/// How a piece of matter looks now. Positions are measured from `origin`, in world axes.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub origin: DVec3,
    pub positions: Vec<Vec3>,
    /// One for each position. A step earlier, a position was this times the step further back.
    pub velocities: Vec<Vec3>,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// The positions are vertices. The lists keep their addresses until the surface tears.
    Surface {
        /// The vertices as designed, in the matter's own frame: for creases and patterns.
        rest: Arc<[Vec3]>,
        /// Counter-clockwise from outside.
        triangles: Arc<[[u32; 3]]>,
        /// False for cloth, which is seen from both sides.
        closed: bool,
    },
    /// The positions are centres.
    Balls {
        radius: f32,
        /// The share of its lifetime that each has used, or none if they live for ever.
        wear: Vec<f32>,
    },
}
