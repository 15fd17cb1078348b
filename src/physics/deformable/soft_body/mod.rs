//! Soft bodies: a shape, filled with elastic tetrahedra.

#[cfg(feature = "app")]
mod embedding;
mod lattice;
mod model;
mod stiff;
mod stiffness;
mod tets;

pub use self::model::SoftBody;
pub(crate) use self::model::SoftBodyModel;
pub(super) use self::stiff::Stiff;
