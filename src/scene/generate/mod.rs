//! Many bodies from one template: stacks, pyramids, walls, towers, grids, scatters, domino runs, domes and vaults.

mod masonry;
mod random;
mod scatter;
pub(super) mod terrain;

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec3, Mat3, Quat, Vec3};

pub(super) use self::masonry::Masonry;
use super::limits::MAX_BODIES;
use crate::physics::math::{Portable, rotation_about};
use crate::physics::{BodyDef, Error, Shape};

/// How far each row of a wall is set to one side, in bricks. Rows then differ by a third of a brick:
/// at a half, the end bricks would balance on an edge.
const ROW_SHIFT: f64 = 1.0 / 6.0;

/// An arrangement of bodies. Rows run along X and layers go up Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    /// Each on top of the last.
    Stack { count: u32 },
    /// Each row one shorter than the row below: a triangle, or with `square` a solid pyramid.
    Pyramid { rows: u32, square: bool },
    /// Rows of bricks, set to one side and the other in turn.
    Wall { columns: u32, rows: u32 },
    /// Rings of bodies with their X along the ring, each ring turned by half a body.
    Tower { columns: u32, rows: u32 },
    /// A block, with this many along X, Y and Z.
    Grid { count: [u32; 3] },
    /// At random places and angles inside a box of extents `region`, with no two touching.
    Scatter { count: u32, region: Vec3, seed: u64 },
    /// A run that starts along X and bends left by `turn` degrees, each with its thin side forward.
    Dominoes { count: u32, turn: f32 },
    /// A hemisphere of stones, with an opening of this radius at its top.
    Dome { masonry: Masonry, opening: f64 },
    /// A barrel vault of stones, this long.
    Vault { masonry: Masonry, length: f64 },
}

/// A layout and its place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Generator {
    pub layout: Layout,
    /// The middle of the layout's underside; for dominoes, of the first one's.
    pub base: DVec3,
    /// How far the whole layout is turned about Y, in degrees.
    pub heading: f32,
    /// The clear space between neighbours along X, Y and Z. `None` is none, or half a domino's height.
    pub gap: Option<Vec3>,
}

/// One body from a generator.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Generated {
    pub def: BodyDef,
    /// This runs from 0 in the lowest layer to 1 in the highest, or from the first domino to the last.
    pub progress: f32,
}

/// Where one body goes, in the layout's frame.
struct Slot {
    /// The middle of the body's bounds.
    center: DVec3,
    /// Applied after the template's own rotation.
    turn: Quat,
    progress: f32,
    /// Its own shape, in place of the template's.
    shape: Option<Shape>,
}

impl Slot {
    fn new(center: DVec3, turn: Quat, progress: f32) -> Self {
        Self { center, turn, progress, shape: None }
    }
}

impl Layout {
    /// How many bodies it makes, or `u64::MAX` if more.
    pub fn count(&self) -> u64 {
        let count = match *self {
            Self::Stack { count } | Self::Scatter { count, .. } | Self::Dominoes { count, .. } => count.into(),
            Self::Pyramid { rows, square } => {
                let n = u128::from(rows);
                if square { n * (n + 1) * (2 * n + 1) / 6 } else { n * (n + 1) / 2 }
            }
            Self::Wall { columns, rows }
            | Self::Tower { columns, rows }
            | Self::Dome { masonry: Masonry { columns, rows, .. }, .. } => u128::from(columns) * u128::from(rows),
            Self::Vault { masonry, .. } => masonry.stones_in_vault(),
            Self::Grid { count } => count.into_iter().map(u128::from).product(),
        };
        count.try_into().unwrap_or(u64::MAX)
    }
}

impl Generator {
    /// Copies of `template`, from the bottom up. Its position is ignored and its velocities stay in world axes.
    pub fn bodies(&self, template: &BodyDef) -> Result<Vec<Generated>, Error> {
        template.validate()?;
        if !(1..=MAX_BODIES).contains(&self.layout.count()) {
            return Err(Error::invalid("count", format!("must make between 1 and {MAX_BODIES} bodies")));
        }
        if self.gap.is_some_and(|gap| !gap.is_finite() || gap.min_element() < 0.0) {
            return Err(Error::invalid("gap", "must not be negative"));
        }
        let [low, high] = template.shape.local_bounds();
        let upright = template.rotation.normalize();
        let extent = (Mat3::from_quat(upright).abs() * (high - low)).as_dvec3();
        let heading = rotation_about(DVec3::Y, f64::from(self.heading).to_radians());
        let generate = |slot: Slot| {
            let shape = slot.shape.unwrap_or_else(|| template.shape.clone());
            let [low, high] = shape.local_bounds();
            let rotation = heading.as_quat() * slot.turn * upright;
            let position = self.base + heading * slot.center - (rotation * low.midpoint(high)).as_dvec3();
            let def = BodyDef { shape, position, rotation, ..template.clone() };
            def.validate().map(|()| Generated { def, progress: slot.progress })
        };
        self.slots(template, extent)?.into_iter().map(generate).collect()
    }

    fn slots(&self, template: &BodyDef, extent: DVec3) -> Result<Vec<Slot>, Error> {
        let gap = self.gap.unwrap_or_default().as_dvec3();
        Ok(match self.layout {
            Layout::Stack { count } => lattice(extent, gap, count, |_| (1, 1, 0.0)),
            Layout::Pyramid { rows, square } => {
                lattice(extent, gap, rows, |layer| (rows - layer, if square { rows - layer } else { 1 }, 0.0))
            }
            Layout::Wall { columns, rows } => {
                let shift = if columns > 1 && rows > 1 { ROW_SHIFT } else { 0.0 };
                lattice(extent, gap, rows, |layer| (columns, 1, if layer % 2 == 0 { -shift } else { shift }))
            }
            Layout::Tower { columns, rows } => tower(columns, rows, extent, gap)?,
            Layout::Dome { masonry, opening } => masonry.dome(opening)?,
            Layout::Vault { masonry, length } => masonry.vault(length)?,
            Layout::Grid { count: [x, y, z] } => lattice(extent, gap, y, |_| (x, z, 0.0)),
            Layout::Scatter { count, region, seed } => {
                let height = f64::from(region.y);
                let slot = |(center, turn): (DVec3, _)| Slot::new(center, turn, (center.y / height) as f32);
                scatter::poses(count, region.as_dvec3(), seed, &template.shape, gap)?.into_iter().map(slot).collect()
            }
            Layout::Dominoes { count, turn } => {
                dominoes(count, turn, extent, self.gap.map_or(0.5 * extent.y, |_| gap.x))?
            }
        })
    }
}

/// Layers of bodies of bounds `extent`. `plan` gives a layer's counts along X and Z, and its shift along X in pitches.
fn lattice(extent: DVec3, gap: DVec3, layers: u32, plan: impl Fn(u32) -> (u32, u32, f64)) -> Vec<Slot> {
    let centered = |index: u32, count: u32| f64::from(index) - 0.5 * f64::from(count - 1);
    let mut slots = Vec::new();
    for layer in 0..layers {
        let (across, deep, shift) = plan(layer);
        for (x, z) in (0..deep).flat_map(|z| (0..across).map(move |x| (x, z))) {
            let cell = DVec3::new(centered(x, across) + shift, layer.into(), centered(z, deep));
            let center = cell * (extent + gap) + DVec3::Y * (0.5 * extent.y);
            slots.push(Slot::new(center, Quat::IDENTITY, progress(layer, layers)));
        }
    }
    slots
}

/// The gap along X is that between neighbours' inner corners.
fn tower(columns: u32, rows: u32, extent: DVec3, gap: DVec3) -> Result<Vec<Slot>, Error> {
    if columns < 3 {
        return Err(Error::invalid("columns", format!("must be 3 or more to make a ring, but is {columns}")));
    }
    let half_angle = PI / f64::from(columns);
    let radius = 0.5 * ((extent.x + gap.x / half_angle.libm_cos()) / half_angle.libm_tan() + extent.z);
    let slot = |(row, column): (u32, u32)| {
        let turn = rotation_about(DVec3::Y, half_angle * f64::from(2 * column + row % 2));
        let height = f64::from(row) * (extent.y + gap.y) + 0.5 * extent.y;
        Slot::new(turn * DVec3::new(0.0, height, radius), turn.as_quat(), progress(row, rows))
    };
    Ok((0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))).map(slot).collect())
}

fn dominoes(count: u32, turn: f32, extent: DVec3, gap: f64) -> Result<Vec<Slot>, Error> {
    if !(-360.0..=360.0).contains(&turn) {
        return Err(Error::invalid("turn", format!("must be between -360 and 360, but is {turn}")));
    }
    let facing = if extent.z < extent.x { FRAC_PI_2 } else { 0.0 };
    let stride = DVec3::X * (extent.x.min(extent.z) + gap);
    let bend = f64::from(turn).to_radians() / f64::from(count);
    let mut next = DVec3::Y * (0.5 * extent.y);
    let slot = |index: u32| {
        let center = next;
        let heading = bend * f64::from(index);
        next += rotation_about(DVec3::Y, heading + 0.5 * bend) * stride;
        Slot::new(center, rotation_about(DVec3::Y, heading + facing).as_quat(), progress(index, count))
    };
    Ok((0..count).map(slot).collect())
}

fn progress(index: u32, count: u32) -> f32 {
    index as f32 / (count - 1).max(1) as f32
}
