//! The sort key that puts a batch's constraints in the order in which they are solved.

use crate::physics::constraint::JointLayout;
use crate::physics::island::colouring::OVERFLOW;

/// Manifolds of one, two and more points are sorted apart, so that few lanes idle.
const CLASSES: usize = 3;
const COLOURS: usize = OVERFLOW as usize + 1;
const LAYOUTS: usize = JointLayout::ALL.len();
/// Joints sort first, so that contacts have the last word.
const JOINT_KEYS: usize = COLOURS * LAYOUTS;
pub(super) const KEYS: usize = JOINT_KEYS + COLOURS * CLASSES;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Key(u16);

impl Key {
    pub fn of_joint(colour: u8, layout: JointLayout) -> Self {
        assert!((layout as usize) < LAYOUTS, "`JointLayout::ALL` lacks {layout:?}");
        Self((usize::from(colour) * LAYOUTS + layout as usize) as u16)
    }

    pub fn of_contact(colour: u8, points: u8) -> Self {
        Self((JOINT_KEYS + usize::from(colour) * CLASSES + CLASSES - usize::from(points).min(CLASSES)) as u16)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The colour of its group, and the layout if it is a joint's.
    pub fn group(self) -> (u8, Option<JointLayout>) {
        match self.index().checked_sub(JOINT_KEYS) {
            Some(contact) => ((contact / CLASSES) as u8, None),
            None => ((self.index() / LAYOUTS) as u8, Some(JointLayout::ALL[self.index() % LAYOUTS])),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct KeySet([u64; KEYS.div_ceil(64)]);

impl KeySet {
    pub fn insert(&mut self, key: Key) {
        self.0[key.index() / 64] |= 1 << (key.index() % 64);
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// The keys, in rising order.
    pub fn iter(self) -> impl Iterator<Item = Key> {
        let words = (0..).step_by(64).zip(self.0).filter(|&(_, word)| word != 0);
        words.flat_map(|(first, word)| (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| Key(first + bit)))
    }
}
