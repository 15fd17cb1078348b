//! Points and triangles against rigid bodies, and points against other parcels' skins.
//!
//! A contact is a plane, found from where things stood before they moved, so nothing tunnels. Each point
//! looks around only when it, or something near it, has moved far enough for its planes to be out of date.

mod clasp;
mod contacts;
mod faces;
mod look;
mod scenery;
mod skins;

use glam::{Vec3A, Vec4};

use self::clasp::Clasp;
pub(super) use self::contacts::{Contacts, exchange};
pub(super) use self::look::View;
pub(super) use self::scenery::{Neighbour, Prop, Scenery};
use super::parcel::{Parcel, nudge, place};
use super::skin::{blend, corners};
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

/// A point, or a spot on an edge: its two ends, and the share of the second.
type Spot = ([u32; 2], f32);

#[inline(always)]
fn spot_in(([a, b], share): Spot, value: impl Fn(usize) -> Vec3A) -> Vec3A {
    value(a as usize) + (value(b as usize) - value(a as usize)) * share
}

/// A spot against a triangle of another parcel.
#[derive(Clone, Copy)]
pub(super) struct Press {
    spot: Spot,
    parcel: u32,
    triangle: [u32; 3],
    weights: Vec3A,
    clasp: Clasp,
}

impl Press {
    fn resolve(&mut self, own: usize, parcels: &mut [Parcel], substep: f32) {
        let Ok([own, other]) = parcels.get_disjoint_mut([own, self.parcel as usize]) else { return };
        let (ends, shares) = (self.spot.0.map(|end| end as usize), [1.0 - self.spot.1, self.spot.1]);
        let offset = spot_in(self.spot, |end| place(own.points[end]))
            - blend(corners(self.triangle, &other.points), self.weights);
        let theirs =
            Vec3A::from(self.triangle.map(|corner| other.points[corner as usize].w)).dot(self.weights * self.weights);
        let ours = own.points[ends[0]].w * shares[0] * shares[0] + own.points[ends[1]].w * shares[1] * shares[1];
        let push = self.clasp.resolve(offset, |_| ours + theirs);
        self.clasp.settle(offset + push.unwrap_or_default() * (ours + theirs), substep);
        if let Some(push) = push {
            (0..2).for_each(|end| nudge(&mut own.points[ends[end]], push * shares[end]));
            (0..3).for_each(|corner| {
                nudge(&mut other.points[self.triangle[corner] as usize], push * -self.weights[corner])
            });
        }
    }
}
