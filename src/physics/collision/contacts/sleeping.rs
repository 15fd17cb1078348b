//! The pairs that have no awake body. Each is listed under both its bodies, so waking one finds its pairs
//! without a look at any others.

use super::Pair;

const END: u32 = u32::MAX;

/// A link is twice a node's index, plus the side of its pair that the list's body is on.
#[derive(Clone)]
struct Node {
    pair: Pair,
    previous: [u32; 2],
    next: [u32; 2],
}

#[derive(Clone, Default)]
pub(super) struct SleepingPairs {
    nodes: Vec<Node>,
    free: Vec<u32>,
    /// The first link of each body.
    heads: Vec<u32>,
}

impl SleepingPairs {
    pub fn len(&self) -> usize {
        self.nodes.len() - self.free.len()
    }

    pub fn pairs(&self) -> impl Iterator<Item = &Pair> {
        let next = |link: u32| (link != END).then_some(link as usize);
        let list =
            move |&head| std::iter::successors(next(head), move |link| next(self.nodes[link / 2].next[link % 2]));
        self.heads.iter().flat_map(list).filter(|link| link % 2 == 0).map(|link| &self.nodes[link / 2].pair)
    }

    pub fn add(&mut self, pair: Pair) {
        let bodies = pair.bodies.map(|body| body as usize);
        self.heads.resize(self.heads.len().max(bodies[0].max(bodies[1]) + 1), END);
        let node = Node { pair, previous: [END; 2], next: bodies.map(|body| self.heads[body]) };
        let index = self.free.pop().unwrap_or(self.nodes.len() as u32);
        for (link, (body, next)) in (2 * index..).zip(bodies.into_iter().zip(node.next)) {
            self.heads[body] = link;
            self.set_previous(next, link);
        }
        match self.nodes.get_mut(index as usize) {
            Some(place) => *place = node,
            None => self.nodes.push(node),
        }
    }

    /// Takes out one of a body's pairs.
    pub fn take(&mut self, body: u32) -> Option<Pair> {
        let index = self.heads.get(body as usize).filter(|&&link| link != END)? / 2;
        let Node { pair, previous, next } = self.nodes[index as usize];
        for side in 0..2 {
            self.set_previous(next[side], previous[side]);
            match previous[side] as usize {
                link if link == END as usize => self.heads[pair.bodies[side] as usize] = next[side],
                link => self.nodes[link / 2].next[link % 2] = next[side],
            }
        }
        self.free.push(index);
        Some(pair)
    }

    fn set_previous(&mut self, link: u32, previous: u32) {
        if link != END {
            self.nodes[link as usize / 2].previous[link as usize % 2] = previous;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_gives_up_exactly_its_own_pairs() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut sleeping = SleepingPairs::default();
        let mut expected = Vec::new();
        for _ in 0..500 {
            for _ in 0..random.u32(..6) {
                let first = random.u32(..20);
                let bodies = [first, (first + random.u32(1..20)) % 20];
                sleeping.add(Pair::new(bodies));
                expected.push(bodies);
            }
            let body = random.u32(..22);
            let mut taken: Vec<_> = std::iter::from_fn(|| sleeping.take(body)).map(|pair| pair.bodies).collect();
            taken.sort_unstable();
            expected.sort_unstable();
            assert_eq!(taken, expected.extract_if(.., |bodies| bodies.contains(&body)).collect::<Vec<_>>());
        }
    }
}
