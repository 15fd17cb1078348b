//! Cloth: a grid of points, woven from chains of distance constraints.

mod def;
mod model;
mod self_collision;

pub use self::def::Cloth;
pub(crate) use self::model::ClothModel;
