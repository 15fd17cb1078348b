//! Geometric algorithms that know nothing of shapes or bodies.

mod bvh;
mod epa;
mod gjk;
mod polygon;
mod simplex;

pub(crate) use self::bvh::{Bvh, Seed};
pub(crate) use self::epa::epa;
pub(crate) use self::gjk::{Separation, distance_to_points, gjk};
pub(crate) use self::polygon::ClipPolygon;
pub(crate) use self::simplex::{Simplex, SupportPoint};
