//! Keys that drive motors.

use crate::physics::{Choice, Motor, choice};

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

/// Two keys that run a motor one way and the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// The first gives the motor's own speed or position, and the second its opposite.
    pub keys: [Key; 2],
    /// The most force or torque with which the motor seeks 0 while neither is held. `None` is its usual limit.
    pub idle_force: Option<f32>,
}

impl Binding {
    /// A binding whose motor brakes, or returns to 0, at full strength.
    pub fn new(forward: Key, backward: Key) -> Self {
        Self { keys: [forward, backward], idle_force: None }
    }

    /// What `motor` does while `held` are held.
    pub(crate) fn drive(&self, mut motor: Motor, held: Keys) -> Motor {
        let [forward, backward] = self.keys.map(|key| held.contains(key));
        let sense = f32::from(forward) - f32::from(backward);
        match &mut motor.position {
            Some(position) => *position *= sense,
            None => motor.speed *= sense,
        }
        // Both keys at once brake at full strength.
        if !forward && !backward {
            motor.max_force = self.idle_force.unwrap_or(motor.max_force);
        }
        motor
    }
}
