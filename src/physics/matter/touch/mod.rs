//! Points and triangles against rigid bodies, and points against other parcels' skins.
//!
//! A contact is a plane, found from where things stood before they moved, so nothing tunnels. Each point
//! looks around only when it, or something near it, has moved far enough for its planes to be out of date.

mod clasp;
mod contacts;
mod faces;
mod look;
mod press;
mod scenery;
mod skins;

use glam::{Vec3A, Vec4};

use self::clasp::Clasp;
pub(super) use self::contacts::{Contacts, exchange};
pub(super) use self::look::View;
pub(super) use self::scenery::{Neighbour, Prop, Scenery};
use super::parcel::{nudge, place};
use crate::physics::proxies::Proxies;

/// A push goes through a body if its cosine with what the body stands on is above this.
const BRACED: f32 = 0.3;

/// A point, or a spot on a triangle, against a body.
#[derive(Clone, Copy)]
pub(super) struct Touch<const N: usize> {
    points: [u32; N],
    weights: [f32; N],
    proxy: u32,
    /// From the body's centre of mass.
    arm: Vec3A,
    clasp: Clasp,
}

impl<const N: usize> Touch<N> {
    /// The spot's offset and its inverse mass. `points` begins at point `start`.
    #[inline(always)]
    fn measure(&self, points: &[Vec4], start: usize, proxies: &Proxies) -> (Vec3A, f32) {
        let (mut spot, mut lightness) = (Vec3A::ZERO, 0.0);
        for (&index, &weight) in self.points.iter().zip(&self.weights) {
            let point = points[index as usize - start];
            (spot, lightness) = (spot + place(point) * weight, lightness + point.w * weight * weight);
        }
        (if self.proxy == 0 { spot } else { spot - proxies.reach(self.proxy as usize).at(self.arm) }, lightness)
    }

    /// Moves the points, and returns the push that did it. Unless the body `yields`, they go the whole way.
    #[inline(always)]
    fn resolve(&self, points: &mut [Vec4], start: usize, proxies: &Proxies, yields: bool) -> Option<Vec3A> {
        let (offset, lightness) = self.measure(points, start, proxies);
        let theirs =
            |direction| if yields { proxies.list[self.proxy as usize].mobility(self.arm, direction) } else { 0.0 };
        let push = self.clasp.resolve(offset, |direction| lightness + theirs(direction))?;
        self.points
            .iter()
            .zip(&self.weights)
            .for_each(|(&index, &weight)| nudge(&mut points[index as usize - start], push * weight));
        Some(push)
    }

    #[inline(always)]
    fn settle(&mut self, points: &[Vec4], start: usize, proxies: &Proxies) {
        self.clasp.settle(self.measure(points, start, proxies).0, proxies.substep);
    }

    /// A body that is pressed against the ground passes the push on, however light it is.
    #[inline(always)]
    fn brace(&self, points: &mut [Vec4], start: usize, proxies: &Proxies) {
        if self.clasp.faces(proxies.footings[self.proxy as usize]) > BRACED {
            self.resolve(points, start, proxies, false);
        }
    }

    /// Moves the body too. Returns the size of the push.
    #[inline]
    fn exchange(&self, points: &mut [Vec4], proxies: &mut Proxies) -> f32 {
        let Some(push) = self.resolve(points, 0, proxies, self.proxy != 0).filter(|_| self.proxy != 0) else {
            return 0.0;
        };
        proxies.push(self.proxy as usize, self.arm, push * -proxies.substep.recip());
        push.length()
    }
}
