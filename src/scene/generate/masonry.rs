//! Domes and barrel vaults, of stones that are cut to fit with no mortar.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DQuat, DVec3};

use super::{Slot, progress};
use crate::physics::error::check_range;
use crate::physics::math::{Portable, rotation_about};
use crate::physics::{Error, Hull, Shape};

/// The lengths that a structure may have, in metres.
const LENGTHS: std::ops::RangeInclusive<f64> = 0.001..=1e4;

/// A shell of `rows` courses with `columns` stones in each. Lengths are in metres, and `radius` is the inner one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Masonry {
    pub radius: f64,
    pub thickness: f64,
    pub columns: u32,
    pub rows: u32,
}

/// A stone that can be put at any turn about the structure's origin.
#[derive(Clone)]
struct Stone {
    shape: Shape,
    center: DVec3,
}

impl Stone {
    /// `corner` is given an end of each of the stone's three spans, as 0 or 1.
    fn new(corner: impl Fn([f64; 3]) -> DVec3) -> Result<Self, Error> {
        let corners: [DVec3; 8] = std::array::from_fn(|index| corner([1, 2, 4].map(|bit| f64::from(index & bit > 0))));
        let center =
            corners.into_iter().fold(DVec3::MAX, DVec3::min).midpoint(corners.into_iter().fold(DVec3::MIN, DVec3::max));
        let hull = Hull::new(&corners.map(|corner| (corner - center).as_vec3()));
        let hull = hull.map_err(|_| Error::invalid("thickness", "makes stones that are too flat for their size"))?;
        Ok(Self { shape: Shape::Hull(hull), center })
    }

    fn turned(&self, turn: DQuat, progress: f32) -> Slot {
        Slot { center: turn * self.center, turn: turn.as_quat(), progress, shape: Some(self.shape.clone()) }
    }
}

impl Masonry {
    fn validate(&self) -> Result<(), Error> {
        check_range("radius", self.radius, LENGTHS)?;
        check_range("thickness", self.thickness, LENGTHS)
    }

    /// A hemisphere about Y, with a round `opening` of that radius at its top.
    pub(super) fn dome(&self, opening: f64) -> Result<Vec<Slot>, Error> {
        self.validate()?;
        check_range("columns", self.columns, 3..=10_000)?;
        check_range("rows", self.rows, 1..=1000)?;
        check_range("opening", opening, 0.0..=0.99 * self.radius)?;
        let rise = (opening / self.radius).libm_acos() / f64::from(self.rows);
        let around = TAU / f64::from(self.columns);
        let mut slots = Vec::new();
        for row in 0..self.rows {
            let stone = Stone::new(|[outer, upper, side]| {
                let turn = rotation_about(DVec3::Y, (side - 0.5) * around)
                    * rotation_about(DVec3::Z, (f64::from(row) + upper) * rise);
                turn * DVec3::X * (self.radius + outer * self.thickness)
            })?;
            let turn = |column: u32| rotation_about(DVec3::Y, f64::from(column) * around);
            slots.extend((0..self.columns).map(|column| stone.turned(turn(column), progress(row, self.rows))));
        }
        Ok(slots)
    }

    /// A half cylinder along Z. Its courses run along it, and every other one is set half a stone on, so it has a half
    /// stone at each end.
    pub(super) fn vault(&self, length: f64) -> Result<Vec<Slot>, Error> {
        self.validate()?;
        check_range("rows", self.rows, 2..=10_000)?;
        check_range("length", length, LENGTHS)?;
        let (arc, pitch) = (PI / f64::from(self.rows), length / f64::from(self.columns));
        let stone = |length: f64| {
            Stone::new(|[outer, side, end]| {
                let place = DVec3::new(self.radius + outer * self.thickness, 0.0, (end - 0.5) * length);
                rotation_about(DVec3::Z, (side - 0.5) * arc) * place
            })
        };
        let (whole, half) = (stone(pitch)?, stone(0.5 * pitch)?);
        let mut slots = Vec::new();
        // From both springings up to the crown.
        for row in (0..self.rows).map(|count| if count % 2 == 0 { count / 2 } else { self.rows - 1 - count / 2 }) {
            let (angle, halves) = ((f64::from(row) + 0.5) * arc, self.halves(row));
            for column in 0..self.columns + halves / 2 {
                let [near, far] = [0.0, 1.0]
                    .map(|end| (pitch * (f64::from(column) + end - 0.25 * f64::from(halves))).clamp(0.0, length));
                let stone = if far - near < 0.75 * pitch { &half } else { &whole };
                let mut slot =
                    stone.turned(rotation_about(DVec3::Z, angle), (1.0 - (angle / FRAC_PI_2 - 1.0).abs()) as f32);
                slot.center.z += 0.5 * (near + far - length);
                slots.push(slot);
            }
        }
        Ok(slots)
    }

    /// How many half stones a course of a vault has. A lone arch has none.
    fn halves(&self, row: u32) -> u32 {
        if self.columns > 1 { 2 * (row % 2) } else { 0 }
    }

    pub(super) fn stones_in_vault(&self) -> u128 {
        u128::from(self.columns) * u128::from(self.rows) + u128::from(self.halves(1) / 2 * (self.rows / 2))
    }
}
