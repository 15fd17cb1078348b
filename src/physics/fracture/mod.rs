//! What a body becomes when it is shattered or cut. Nothing here changes a world.

mod blade;
mod facets;
mod pattern;
mod shards;
mod voronoi;

pub use self::blade::Blade;
pub(crate) use self::pattern::{MAX_SHARDS, shard_count, shatter};
pub(crate) use self::shards::Shard;
