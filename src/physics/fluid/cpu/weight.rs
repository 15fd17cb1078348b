//! How walls make up for the neighbours that they displace: a particle near one counts for more.
//!
//! ```text
//! ρᵢ = Σⱼ wᵢ wⱼ Wᵢⱼ        w = 1 / √Π (1 − φ)       w  the weight     φ  a wall's cover, which falls with its distance
//! fᵢ = −Σⱼ (Pᵢ + Pⱼ) wᵢ wⱼ (∇Wᵢⱼ + Wᵢⱼ ∇ ln wᵢ)     the force of pressure, of which the last term is the walls'
//! ```
//!
//! The weighted kernel is symmetric, and sums to 1 over the space that is left to the liquid. So evenly spread liquid has
//! an even density, and an even pressure pushes it nowhere, in a gap of any width. A wall that only added to the density
//! could meet one of those conditions but not both. It would hold the liquid in layers, which bear a load.

use super::contacts::Contact;
use crate::physics::fluid::plan::Phase;
use crate::physics::fluid::tuning::*;

/// Sets each contact's cover and its part of `∇ ln w`, and returns the particle's weight.
#[inline(always)]
pub(super) fn weigh(contacts: &mut [Contact], phase: &Phase) -> f32 {
    let inverse_range = phase.inverse_radius * (KERNEL_RADIUS / WALL_RANGE);
    let mut open = 1.0;
    for contact in &mut *contacts {
        let t = (1.0 - contact.separation * inverse_range).clamp(0.0, 1.0);
        contact.cover = contact.share * t * t * (COVER_SQUARE + t * COVER_CUBE);
        let fall = contact.share * t * (2.0 * COVER_SQUARE + 3.0 * COVER_CUBE * t) * inverse_range;
        contact.slope = 0.5 * fall / (1.0 - contact.cover);
        open *= 1.0 - contact.cover;
    }
    if open < LEAST_OPEN {
        contacts.iter_mut().for_each(|contact| contact.slope = 0.0);
    }
    open.max(LEAST_OPEN).sqrt().recip()
}
