//! Geometric algorithms that know nothing of shapes or bodies.

mod bvh;
mod epa;
mod gjk;
mod polygon;
mod polytope;
mod quickhull;
mod simplex;

pub(crate) use self::bvh::{BuildItem, Bvh};
pub(crate) use self::epa::epa;
pub(crate) use self::gjk::{Separation, distance_to_hull, gjk};
pub(crate) use self::polygon::ClipPolygon;
pub(crate) use self::polytope::Polytope;
pub(crate) use self::quickhull::Quickhull;
pub(crate) use self::simplex::{Facet, Simplex, SupportPoint};
