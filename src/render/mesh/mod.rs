//! The triangles of each kind of shape.
//!
//! A vertex lies at `core * extent + normal * radius`, with the extent and radius of its instance.
//! So one mesh serves every box, one every sphere and capsule, and one every cylinder, whatever their proportions.

mod cache;
mod creased;
mod faceted;
mod model;
mod pool;
mod primitives;
mod triangles;

pub(super) use cache::MeshCache;
pub(super) use model::{Model, ModelKey};
pub(super) use pool::{Pool, Pooled};
use triangles::Triangles;
pub(super) use triangles::Vertex;
