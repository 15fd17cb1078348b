//! Follows the impulse between two bodies through a solve.

use std::sync::{Mutex, PoisonError};

pub(crate) struct Trace {
    bodies: [u32; 2],
    samples: Mutex<Vec<f32>>,
}

impl Trace {
    pub fn new(bodies: [u32; 2]) -> Self {
        Self { bodies, samples: Mutex::default() }
    }

    /// Adds the sum of the impulses of those contacts that are between the two bodies, scaled up to a whole step.
    pub fn record(&self, contacts: impl Iterator<Item = ([u32; 2], f32)>, substeps: u32) {
        let [a, b] = self.bodies;
        let traced = contacts.filter(|(bodies, _)| [[a, b], [b, a]].contains(bodies));
        if let Some(total) = traced.map(|(_, impulse)| impulse).reduce(|sum, next| sum + next) {
            self.samples.lock().unwrap_or_else(PoisonError::into_inner).push(total * substeps as f32);
        }
    }

    pub fn into_samples(self) -> Vec<f32> {
        self.samples.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
