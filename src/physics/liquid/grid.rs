//! The cells that particles are sorted into, to find their neighbours.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};

/// Cells are cut this much finer along x, where a run of them is one run of particles.
const SLICES: f32 = 4.0;
/// Rows that one search visits must not share cells, so there are at least this many along each axis.
const LEAST_CELLS: Vec3 = Vec3::new(12.0 * SLICES, 12.0, 12.0);
const LEAST_TABLE: usize = 8192;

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
    pub fn table_size(particles: usize) -> usize {
        (3 * particles).next_power_of_two().max(LEAST_TABLE)
    }

    pub(super) fn new([low, high]: [Vec3; 2], side: f32, particles: usize) -> Self {
        let (table, scale) = (Self::table_size(particles), Vec3::new(SLICES, 1.0, 1.0) / side);
        let mut cells = (((high - low) * scale).ceil() + 2.0).max(LEAST_CELLS);
        while cells.element_product() > table as f32 {
            let longest = (cells / LEAST_CELLS).max_position();
            cells[longest] = (0.9 * cells[longest]).floor().max(LEAST_CELLS[longest]);
        }
        let strides = Vec3::new(1.0, cells.x, cells.x * cells.y).as_ivec3();
        Self { low, mask: table as u32 - 1, scale, strides, ..Self::zeroed() }
    }

    /// In cells.
    #[inline(always)]
    fn place(&self, position: Vec3) -> Vec3 {
        (position - self.low) * self.scale
    }

    #[inline(always)]
    fn key_of(&self, cell: IVec3) -> u32 {
        let steps = cell.wrapping_mul(self.strides);
        steps.x.wrapping_add(steps.y).wrapping_add(steps.z) as u32 & self.mask
    }

    #[inline(always)]
    pub(super) fn key(&self, position: Vec3) -> u32 {
        self.key_of(self.place(position).floor().as_ivec3())
    }

    /// Visits each row of cells that a ball touches, as its first key and its length. It may run past the table's end.
    #[inline(always)]
    pub(super) fn rows(&self, center: Vec3, radius: f32, mut visit: impl FnMut(u32, u32)) {
        let (place, radius) = (self.place(center), radius * self.scale.y);
        let [low, high] = [place - radius, place + radius].map(|corner| corner.floor().as_ivec3());
        let away = |cell: i32, place: f32| ((cell as f32 + 0.5 - place).abs() - 0.5).max(0.0).powi(2);
        for z in low.z..high.z + 1 {
            for y in low.y..high.y + 1 {
                let square = radius * radius - away(y, place.y) - away(z, place.z);
                if square > 0.0 {
                    let chord = square.sqrt() * SLICES;
                    let (first, last) = ((place.x - chord).floor() as i32, (place.x + chord).floor() as i32);
                    visit(self.key_of(IVec3::new(first, y, z)), (last - first) as u32 + 1);
                }
            }
        }
    }
}
