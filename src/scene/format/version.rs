//! The versions of the format, and how a scene of an older one becomes one of the newest.
//!
//! | version | what changed |
//! | --- | --- |
//! | 2 | A value that is too high for matter to reach is refused. Version 1 ran with the most that it could. |

use super::syntax::{Codec, Result, Table};
use crate::physics::MatterDef;
use crate::physics::shortfall::Shortfall;
use crate::scene::error::quote;
use crate::scene::{Scene, SceneMatter};

#[derive(Clone, Copy, PartialEq)]
pub struct Version(pub u64);

impl Version {
    /// The one that is written.
    pub const NEWEST: Self = Self(2);
    /// That of a file that names none, since a save keeps such a file's text as it was typed.
    const FIRST: Self = Self(1);

    pub fn read(root: &Table) -> Result<Self> {
        let Some(value) = root.get("version")? else { return Ok(Self::FIRST) };
        let Self(newest) = Self::NEWEST;
        match u64::read(value)? {
            0 => Err(value.invalid("must be 1 or more")),
            known if known <= newest => Ok(Self(known)),
            newer => Err(value.error(format!(
                "this scene is version {newer}, but this Topple reads only up to version {newest}; update Topple"
            ))),
        }
    }

    /// Returns a notice for each value that it changes.
    pub fn migrate(self, scene: &mut Scene) -> Vec<String> {
        let notices = |SceneMatter { name, def, .. }: &mut SceneMatter| {
            Vec::from_iter(self.migrate_matter(def).iter().map(|shortfall| format!("in {}, {shortfall}", quote(name))))
        };
        scene.matter.iter_mut().flat_map(notices).collect()
    }

    pub fn migrate_matter(self, def: &mut MatterDef<usize>) -> Vec<Shortfall> {
        if self == Self::FIRST { def.substance.cap(&mut def.velocity) } else { Vec::new() }
    }
}
