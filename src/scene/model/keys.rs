//! The keys that a scene may bind.

use crate::physics::{Choice, choice};

choice! {
    /// An arrow or a letter that a scene may bind. The sandbox uses none of them for itself.
    #[expect(missing_docs, reason = "each is named for its key")]
    Key {
        Up = "up",
        Down = "down",
        Left = "left",
        Right = "right",
        I = "i",
        J = "j",
        K = "k",
        L = "l",
        U = "u",
        O = "o",
    }
}

/// A set of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u32);

impl Keys {
    /// These keys and one more.
    #[must_use]
    pub fn with(self, key: Key) -> Self {
        Self(self.0 | 1 << key as u32)
    }

    /// Whether `key` is one of them.
    pub fn contains(self, key: Key) -> bool {
        self.with(key) == self
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The keys, in the order of [`Key`].
    pub fn iter(self) -> impl Iterator<Item = Key> {
        Key::NAMED.iter().map(|(_, key)| *key).filter(move |key| self.contains(*key))
    }
}

impl FromIterator<Key> for Keys {
    fn from_iter<T: IntoIterator<Item = Key>>(keys: T) -> Self {
        keys.into_iter().fold(Self::default(), Self::with)
    }
}
