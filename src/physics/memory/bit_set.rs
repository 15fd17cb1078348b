//! A set of small numbers, which threads can divide between them.

#[derive(Clone, Default)]
pub(crate) struct BitSet(Vec<u64>);

impl BitSet {
    pub fn set(&mut self, index: u32, is_member: bool) {
        let word = index as usize / 64;
        let bit = index % 64;
        if self.0.len() <= word {
            self.0.resize(word + 1, 0);
        }
        self.0[word] = self.0[word] & !(1 << bit) | u64::from(is_member) << bit;
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    pub fn contains(&self, index: u32) -> bool {
        self.0.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Visits one of `parts` runs of members, in rising order. Long gaps between members do not unbalance the runs.
    #[inline]
    pub fn for_each_in_part(&self, part: usize, parts: usize, mut visit: impl FnMut(u32)) {
        let in_use = || (0..).step_by(64).zip(&self.0).filter(|&(_, &word)| word != 0);
        let length = if parts > 1 { in_use().count().div_ceil(parts) } else { self.0.len() };
        for (first, &(mut word)) in in_use().skip(part * length).take(length) {
            while word != 0 {
                visit(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_together_are_the_members_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut set = BitSet::default();
        let mut expected = [false; 3000];
        for parts in 1..40 {
            for index in (0..9).map(|_| random.u32(..3000) & !0x300).collect::<Vec<_>>() {
                expected[index as usize] ^= true;
                set.set(index, expected[index as usize]);
            }
            let mut found = Vec::new();
            (0..parts).for_each(|part| set.for_each_in_part(part, parts, |index| found.push(index)));
            assert_eq!(found, (0..3000).filter(|&index| expected[index as usize]).collect::<Vec<_>>());
        }
    }
}
