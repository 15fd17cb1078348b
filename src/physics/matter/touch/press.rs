//! One parcel against the skin of another.

use glam::{Vec3A, Vec4};

use super::super::motion::Motion;
use super::super::parcel::{Parcel, place};
use super::super::skin::{blend, corners};
use super::Clasp;

/// A push goes into the ground if its cosine with the ground's normal is above this.
const GROUNDED: f32 = 0.8;

/// A point, or a spot on an edge: its two ends, and the share of the second.
pub(super) type Spot = ([u32; 2], f32);

#[inline(always)]
pub(super) fn spot_in(([a, b], share): Spot, value: impl Fn(usize) -> Vec3A) -> Vec3A {
    value(a as usize) + (value(b as usize) - value(a as usize)) * share
}

/// A spot against a triangle of another parcel.
#[derive(Clone, Copy)]
pub(super) struct Press {
    pub spot: Spot,
    pub parcel: u32,
    pub triangle: [u32; 3],
    pub weights: Vec3A,
    pub clasp: Clasp,
}

impl Press {
    pub fn resolve(&mut self, own: usize, parcels: &mut [Parcel], motions: &[Motion], substep: f32) {
        let footings = [own, self.parcel as usize].map(|parcel| &motions[parcel].footings);
        let Ok([own, other]) = parcels.get_disjoint_mut([own, self.parcel as usize]) else { return };
        let (ends, shares) = (self.spot.0.map(|end| end as usize), [1.0 - self.spot.1, self.spot.1]);
        let offset = spot_in(self.spot, |end| place(own.points[end]))
            - blend(corners(self.triangle, &other.points), self.weights);
        let mut moved = Vec3A::ZERO;
        if self.clasp.footing(offset, 0.0).is_some() {
            // A point that is pressed on to the ground stays there, or a jelly would sink through a rug.
            let lightness = |point: Vec4, footing: Option<&Vec3A>, side: f32| {
                if footing.is_some_and(|&footing| side * self.clasp.faces(footing) < -GROUNDED) { 0.0 } else { point.w }
            };
            let ours =
                [0, 1].map(|end| shares[end] * lightness(own.points[ends[end]], footings[0].get(ends[end]), 1.0));
            let theirs = self.weights
                * Vec3A::from(
                    self.triangle
                        .map(|corner| lightness(other.points[corner as usize], footings[1].get(corner as usize), -1.0)),
                );
            let mobility = ours[0] * shares[0] + ours[1] * shares[1] + theirs.dot(self.weights);
            let push = self.clasp.resolve(offset, |_| mobility).unwrap_or_default();
            (0..2).for_each(|end| own.points[ends[end]] += (push * ours[end]).extend(0.0));
            (0..3)
                .for_each(|corner| other.points[self.triangle[corner] as usize] -= (push * theirs[corner]).extend(0.0));
            moved = push * mobility;
        }
        self.clasp.settle(offset + moved, substep);
    }
}
