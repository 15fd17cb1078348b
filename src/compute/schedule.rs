//! The order of a step's dispatches, and how they are cut into submissions.
//!
//! A system resets a GPU that spends 2 s on one submission, and a step of a million particles takes a weak one longer.

use crate::physics::fluid::plan::Plan;
use crate::physics::particles::Coupling;

/// The threads in a workgroup, which WebGPU guarantees on every device.
pub(super) const GROUP: u32 = 128;
/// The cells that one workgroup scans.
pub(super) const BLOCK: u32 = 8 * GROUP;
/// The most work in a submission, in particles through one kernel, unless it is a single dispatch. A GPU would have to
/// take 2 µs for each to be reset.
const MAX_WORK: u64 = 1 << 20;
/// The threads that a GPU has at work while one workgroup, which leaves the rest idle, has one.
const IDLE_FACTOR: u64 = 16;

/// What a kernel has a thread for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Over {
    Particles,
    /// The particles, if any grains are near.
    Pores,
    Nodes,
    Blocks,
    OneGroup,
    /// One workgroup, which goes through all the bodies and their rows.
    Bodies,
}

pub(super) struct Sizes {
    particles: u32,
    nodes: u32,
    blocks: u32,
    /// The bodies, and the rows of all sweeps.
    body_items: u64,
    searches: u32,
    substeps_per_search: u32,
}

/// One more than the table of cells has, so that its end has a start too.
pub(super) fn block_count(plan: &Plan) -> u32 {
    (plan.params.grid.mask + 1) / BLOCK + 1
}

impl Sizes {
    pub fn new(plan: &Plan, [particles, nodes]: [u32; 2], Coupling { bodies, supports, .. }: &Coupling) -> Self {
        let rows = supports.rows.len() + 2 * supports.linkages.len();
        Self {
            particles,
            nodes,
            blocks: block_count(plan),
            body_items: (bodies.len() + rows * (supports.iterations() + 1)) as u64,
            searches: plan.searches,
            substeps_per_search: plan.params.substeps_per_search,
        }
    }

    pub fn groups(&self, over: Over) -> u32 {
        match over {
            Over::Particles => self.particles.div_ceil(GROUP),
            Over::Pores => self.particles.div_ceil(GROUP) * self.nodes.min(1),
            Over::Nodes => self.nodes.div_ceil(GROUP),
            Over::Blocks => self.blocks,
            Over::OneGroup | Over::Bodies => 1,
        }
    }

    fn work(&self, over: Over) -> u64 {
        let threads = u64::from(self.groups(over) * GROUP).max(IDLE_FACTOR * u64::from(GROUP));
        threads + if over == Over::Bodies { IDLE_FACTOR * self.body_items } else { 0 }
    }

    /// The dispatches of each submission, from the kernels of a search, of a substep and of the report.
    pub fn submissions<'a, K>(&self, [search, substep, report]: [&'a [K]; 3], over: fn(&K) -> Over) -> Vec<Vec<&'a K>> {
        let round = || search.iter().chain((0..self.substeps_per_search).flat_map(|_| substep));
        let (mut submissions, mut open) = (Vec::new(), Vec::new());
        let mut work = 0;
        for kernel in (0..self.searches).flat_map(|_| round()).chain(report).filter(|it| self.groups(over(it)) > 0) {
            let own = self.work(over(kernel));
            if work > 0 && work + own > MAX_WORK {
                submissions.push(std::mem::take(&mut open));
                work = 0;
            }
            open.push(kernel);
            work += own;
        }
        submissions.push(open);
        submissions
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names of each submission's kernels. Capitals go over the particles.
    fn submissions(particles: u32, body_items: u64) -> Vec<String> {
        let sizes =
            Sizes { particles, nodes: 0, blocks: particles / 256 + 9, body_items, searches: 2, substeps_per_search: 3 };
        let over = |name: &u8| match name {
            b'c' => Over::Blocks,
            b'b' => Over::Bodies,
            b'P' => Over::Pores,
            b't' => Over::OneGroup,
            _ => Over::Particles,
        };
        let submissions = sizes.submissions([b"cL", b"PFAb", b"Dt"], over);
        submissions.into_iter().map(|names| names.into_iter().map(|&name| char::from(name)).collect()).collect()
    }

    #[test]
    fn a_step_is_cut_in_order_into_submissions_of_bounded_work() {
        let whole = "cLFAbFAbFAbcLFAbFAbFAbDt";
        assert_eq!(submissions(5000, 100), [whole]);
        for (particles, most_passes) in [(100_000, 10), (500_000, 2), (1_000_000, 1), (4_000_000, 1)] {
            let parts = submissions(particles, 100);
            assert_eq!(parts.concat(), whole);
            assert!(parts.iter().all(|part| part.matches(char::is_uppercase).count() <= most_passes), "{parts:?}");
        }
        assert!(submissions(5000, 100_000).iter().all(|part| part.matches('b').count() <= 1));
    }
}
