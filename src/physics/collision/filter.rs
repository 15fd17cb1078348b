//! Decides which pairs of bodies may collide. The narrow phase and the sweeps ask here. The broad phase only leaves
//! out bodies that are not collidable at all.

use crate::physics::body::Bodies;

/// Two bodies collide if both are collidable and their layers allow it, unless the filter has been told to ignore their pair.
#[derive(Clone, Default)]
pub(crate) struct Filter {
    /// For each body, the others that it ignores. One is listed as often as it has been asked for.
    ignored: Vec<Vec<u32>>,
}

impl Filter {
    pub fn ignore(&mut self, [a, b]: [u32; 2]) {
        self.ignored.resize(self.ignored.len().max(a.max(b) as usize + 1), Vec::new());
        self.ignored[a as usize].push(b);
        self.ignored[b as usize].push(a);
    }

    /// Undoes one call of `ignore`.
    pub fn restore(&mut self, [a, b]: [u32; 2]) {
        for (body, other) in [(a, b), (b, a)] {
            self.ignored[body as usize].extract_if(.., |listed| *listed == other).next();
        }
    }

    /// This searches the list of `body`, so that should be the dynamic one. An obstacle's list can be long.
    #[inline]
    pub fn allows(&self, bodies: &Bodies, body: u32, other: u32) -> bool {
        body != other
            && bodies.states[body as usize].can_touch(&bodies.states[other as usize])
            && !self.ignored_by(body).contains(&other)
    }

    pub fn ignored_by(&self, body: u32) -> &[u32] {
        self.ignored.get(body as usize).map_or(&[], Vec::as_slice)
    }
}
