//! Vectors, rotations and boxes, both single and on SIMD lanes.

mod aabb;
pub(crate) mod cholesky;
mod double;
mod extremes;
mod gather;
mod level;
mod matrix;
mod portable;
mod pose;
mod rotation;
mod shuffle;
mod spacing;
mod spatial;
mod subnormal;
mod wide;

pub(crate) use self::aabb::Aabb;
pub(crate) use self::double::{DSpatial, Double};
pub(crate) use self::extremes::Extremes;
pub(crate) use self::gather::{MAX_LANES, Rows, columns, for_each_lane, gather, inverse_or_zero, splat};
#[cfg(test)]
pub(crate) use self::level::at_every_simd_level;
pub(crate) use self::level::simd_level;
pub(crate) use self::matrix::{outer, precise_outer};
pub(crate) use self::portable::{Portable, PortableVector, bits_of};
pub use self::pose::Pose;
pub(crate) use self::pose::Transform;
pub(crate) use self::rotation::{
    euler_angles, precise_rotation_by, rotation_about, rotation_by, rotation_vector, turn_between, unit,
};
pub(crate) use self::spacing::{GOLDEN_ANGLE, cells_in};
pub(crate) use self::spatial::Spatial;
pub(crate) use self::subnormal::flushed;
pub(crate) use self::wide::{Real, Scalar, WideQuat, WideSymmetric, WideVec3, Width, twice_angle};
