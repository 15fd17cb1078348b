//! The loads: each is a scene, the peers that can run it, and the checks on its result.

mod heaps;
mod jointed;
mod kit;
mod machines;
mod matter;
mod stacks;
mod structures;

use topple_bench::scene::{Effort, Scene};
use topple_bench::worker::Failure;

use crate::checks::Check;

pub struct Load {
    pub name: &'static str,
    pub group: &'static str,
    pub about: &'static str,
    pub scene: fn() -> Scene,
    pub peers: &'static [Peer],
    pub checks: &'static [Check],
    /// The load that this one's time is held against.
    pub baseline: Option<&'static str>,
}

pub struct Peer {
    pub name: &'static str,
    pub effort: Effort,
}

impl Peer {
    pub const fn at_defaults(name: &'static str) -> Self {
        Self { name, effort: Effort { substeps: None, stiffness: None, doublings: 0 } }
    }
}

impl Load {
    const fn rigid(name: &'static str, about: &'static str, scene: fn() -> Scene, checks: &'static [Check]) -> Self {
        const PEERS: &[Peer] = &[Peer::at_defaults("Box3D"), Peer::at_defaults("Rapier"), Peer::at_defaults("Jolt")];
        Self { name, group: "rigid", about, scene, peers: PEERS, checks, baseline: None }
    }

    /// A load on which the peers are tuned too. Its first check is its error, in millimetres.
    const fn accuracy(name: &'static str, about: &'static str, scene: fn() -> Scene, checks: &'static [Check]) -> Self {
        Self { group: "accuracy", ..Self::rigid(name, about, scene, checks) }
    }

    /// A load for Topple alone.
    const fn scale(name: &'static str, about: &'static str, scene: fn() -> Scene, checks: &'static [Check]) -> Self {
        Self { name, group: "scale", about, scene, peers: &[], checks, baseline: None }
    }

    const fn machine(name: &'static str, about: &'static str, scene: fn() -> Scene, checks: &'static [Check]) -> Self {
        Self { group: "machines", ..Self::scale(name, about, scene, checks) }
    }

    const fn matter(
        name: &'static str,
        about: &'static str,
        scene: fn() -> Scene,
        peers: &'static [Peer],
        checks: &'static [Check],
    ) -> Self {
        Self { name, group: "matter", about, scene, peers, checks, baseline: None }
    }

    const fn against(self, baseline: &'static str) -> Self {
        Self { baseline: Some(baseline), ..self }
    }
}

pub const LOADS: &[Load] = &[
    stacks::PYRAMID,
    stacks::MANY_PYRAMIDS,
    heaps::MIXED_PILE,
    heaps::HULL_PILE,
    jointed::NET,
    stacks::BRICKS,
    heaps::TUMBLER,
    heaps::CHAIRS,
    jointed::RAGDOLLS,
    jointed::CARTS,
    structures::TOWER,
    structures::WALL,
    structures::VAULT,
    structures::COLLAPSE,
    heaps::SLEEPERS,
    stacks::SMALL_PYRAMID,
    structures::SMALL_WALL,
    structures::SMALL_TOWER,
    jointed::SMALL_NET,
    heaps::NO_SLEEPERS,
    stacks::TEN_THOUSAND,
    stacks::HUNDRED_THOUSAND,
    machines::GEARS,
    machines::SHATTER,
    machines::RUBBLE,
    matter::CLOTH,
    matter::DRAPE,
    matter::JELLY,
    matter::GRAINS,
    matter::SPARKS,
    matter::DAM,
    matter::MIXTURE,
    matter::MIXTURE_ASLEEP,
];

/// The loads with these names or in these groups, or all if there are no names.
pub fn named(names: &[String]) -> Result<Vec<&'static Load>, Failure> {
    let answers_to = |load: &Load, name: &String| load.name == name || load.group == name;
    if let Some(name) = names.iter().find(|name| !LOADS.iter().any(|load| answers_to(load, name))) {
        return Err(format!("there is no load or group called {name}: --list shows them").into());
    }
    Ok(LOADS.iter().filter(|load| names.is_empty() || names.iter().any(|name| answers_to(load, name))).collect())
}
