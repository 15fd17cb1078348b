//! The cells that particles are sorted into, to find their neighbours.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};

use crate::physics::math::Aabb;

/// Cells are cut this much finer along x, where a run of them is one run of particles.
const SLICES: f32 = 4.0;
/// Rows that one search visits must not share cells, so there are at least this many along each axis.
const LEAST_CELLS: Vec3 = Vec3::new(12.0 * SLICES, 12.0, 12.0);
const LEAST_TABLE: usize = ((LEAST_CELLS.x * LEAST_CELLS.y * LEAST_CELLS.z) as usize).next_power_of_two();

/// A box of cells that repeats through all space, so that a far splash costs no memory.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Grid {
    low: Vec3,
    /// One less than the size of the table, which is a power of two.
    pub mask: u32,
    /// Cells to a metre.
    scale: Vec3,
    padding: u32,
    strides: IVec3,
    end_padding: u32,
}

impl Grid {
    pub(super) fn new([low, high]: [Vec3; 2], side: f32, particles: usize) -> Self {
        let table = (3 * particles).next_power_of_two().max(LEAST_TABLE);
        let scale = Vec3::new(SLICES, 1.0, 1.0) / side;
        let mut cells = (((high - low) * scale).ceil() + 2.0).max(LEAST_CELLS);
        while cells.element_product() > table as f32 {
            let longest = (cells / LEAST_CELLS).max_position();
            cells[longest] = (0.9 * cells[longest]).floor().max(LEAST_CELLS[longest]);
        }
        let strides = Vec3::new(1.0, cells.x, cells.x * cells.y).as_ivec3();
        Self { low, mask: table as u32 - 1, scale, strides, ..Self::zeroed() }
    }

    #[inline(always)]
    fn cell(&self, position: Vec3) -> IVec3 {
        // Without SSE 4, `floor` is a call.
        let place = (position - self.low) * self.scale;
        place.as_ivec3() - IVec3::from(place.cmplt(place.as_ivec3().as_vec3()))
    }

    #[inline(always)]
    fn key_of(&self, cell: IVec3) -> u32 {
        let steps = cell.wrapping_mul(self.strides);
        steps.x.wrapping_add(steps.y).wrapping_add(steps.z) as u32 & self.mask
    }

    #[inline(always)]
    pub(super) fn key(&self, position: Vec3) -> u32 {
        self.key_of(self.cell(position))
    }

    /// Whether a box is small enough to be searched round as one.
    #[inline(always)]
    pub(super) fn is_small(&self, bounds: &Aabb) -> bool {
        (Vec3::from(bounds.max - bounds.min) * self.scale).cmplt(Vec3::new(1.5 * SLICES, 1.0, 1.0)).all()
    }

    /// Visits each row of cells that a box touches, as its first key and its length. It may run past the table's end.
    #[inline(always)]
    pub(super) fn rows(&self, bounds: &Aabb, mut visit: impl FnMut(usize, usize)) {
        let (low, high) = (self.cell(bounds.min.into()), self.cell(bounds.max.into()));
        for z in low.z..high.z + 1 {
            for y in low.y..high.y + 1 {
                visit(self.key_of(IVec3::new(low.x, y, z)) as usize, (high.x - low.x) as usize + 1);
            }
        }
    }
}
