//! Follows the impulse between two bodies through a solve.

use std::sync::{Mutex, PoisonError};

use super::Batch;
use crate::physics::island::ConstraintRef;

pub(crate) struct Trace {
    bodies: [u32; 2],
    samples: Mutex<Vec<f32>>,
}

impl Trace {
    pub fn new(bodies: [u32; 2]) -> Self {
        Self { bodies, samples: Mutex::default() }
    }

    pub fn into_samples(self) -> Vec<f32> {
        self.samples.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Batch<'_> {
    /// Adds a sample to the trace, if there is one. `contacts` pairs each contact with a way to find its impulse.
    pub fn record<'a, T>(&self, contacts: impl Iterator<Item = (&'a ConstraintRef, T)>, impulse: impl Fn(T) -> f32) {
        let Some(Trace { bodies: [a, b], samples }) = self.problem.trace else { return };
        let traced = contacts.filter(|(entry, _)| entry.bodies == [*a, *b] || entry.bodies == [*b, *a]);
        if let Some(total) = traced.map(|(_, contact)| impulse(contact)).reduce(|sum, next| sum + next) {
            let whole_step = total * self.substeps as f32;
            samples.lock().unwrap_or_else(PoisonError::into_inner).push(whole_step);
        }
    }
}
