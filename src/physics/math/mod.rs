//! Vectors, rotations and boxes, both single and on SIMD lanes.

mod aabb;
pub(crate) mod cholesky;
mod double;
mod gather;
mod matrix;
mod pose;
mod rotation;
mod shuffle;
mod spacing;
mod spatial;
mod subnormal;
mod wide;

pub(crate) use self::aabb::Aabb;
pub(crate) use self::double::{DSpatial, Double};
pub(crate) use self::gather::{MAX_LANES, Rows, columns, for_each_lane, gather, inverse_or_zero, splat};
pub(crate) use self::matrix::{outer, precise_outer};
pub use self::pose::Pose;
pub(crate) use self::pose::Transform;
pub(crate) use self::rotation::{precise_rotation_by, rotation_by, rotation_vector, turn_between, unit};
pub(crate) use self::spacing::{GOLDEN_ANGLE, cells_in};
pub(crate) use self::spatial::Spatial;
pub(crate) use self::subnormal::flushed;
pub(crate) use self::wide::{Real, Scalar, WideQuat, WideSymmetric, WideVec3, Width, twice_angle};
