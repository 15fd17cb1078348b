//! The air that a vessel takes under water with it. Its hollow is cut into cells, which water floods from outside.

use glam::{IVec3, Quat, UVec3, Vec3A};

use crate::physics::math::{Aabb, cells_in};
use crate::physics::shape::Shape;

/// The box around a shape is cut into this many cells each way. A leak much smaller than a cell may be missed.
const CELLS: u32 = 16;
/// Opposite faces are three apart.
const FACES: [IVec3; 6] = [IVec3::X, IVec3::Y, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Y, IVec3::NEG_Z];

/// What lies beyond a face of a cell.
#[derive(Clone, Copy)]
enum Beyond {
    Wall,
    Cell(u16),
    Outside,
}

/// It reaches to the wall, if there is one before the next cell's centre.
pub(super) struct Cell {
    pub center: Vec3A,
    pub size: Vec3A,
    faces: [Beyond; 6],
}

/// In the shape's frame. It has no cells if the shape can hold no air.
pub(super) struct Hollow {
    pub cells: Vec<Cell>,
    low: Vec3A,
    pitch: Vec3A,
    /// For each place in the grid, its cell.
    numbers: Vec<Option<u16>>,
}

fn places() -> impl Iterator<Item = IVec3> {
    cells_in(UVec3::splat(CELLS)).map(|place| place.as_ivec3())
}

impl Hollow {
    pub fn of(shape: &Shape) -> Self {
        let Aabb { min: low, max: high } = shape.bounds(Quat::IDENTITY);
        let pitch = (high - low) / CELLS as f32;
        let middle = |place: IVec3| low + pitch * (place.as_vec3a() + 0.5);
        let wall = |place: IVec3, face: usize| {
            shape.cast_ray(middle(place).into(), FACES[face].as_vec3(), f32::MAX).map(|hit| hit.0)
        };
        // Of two opposite ways out, one never goes uphill, so water would come in by it.
        let is_hollow = |place: IVec3| {
            (0..3).all(|axis| wall(place, axis).or_else(|| wall(place, axis + 3)).is_some())
                && !shape.encloses(middle(place))
        };
        let mut count = 0..;
        let numbers = places().map(|place| is_hollow(place).then(|| count.next()).flatten()).collect();
        let mut hollow = Self { cells: Vec::new(), low, pitch, numbers };
        let cell = |place: IVec3| {
            let walls: [_; 6] = std::array::from_fn(|face| wall(place, face).filter(|&way| way < pitch[face % 3]));
            let reach = |face: usize| walls[face].unwrap_or(0.5 * pitch[face % 3]);
            let [ahead, behind] = [0, 3].map(|first| Vec3A::new(reach(first), reach(first + 1), reach(first + 2)));
            let faces = std::array::from_fn(|face| match walls[face] {
                Some(_) => Beyond::Wall,
                None => hollow.number(place + FACES[face]).map_or(Beyond::Outside, Beyond::Cell),
            });
            Cell { center: middle(place) + 0.5 * (ahead - behind), size: ahead + behind, faces }
        };
        hollow.cells = places().filter(|&place| hollow.number(place).is_some()).map(cell).collect();
        hollow
    }

    fn number(&self, place: IVec3) -> Option<u16> {
        let UVec3 { x, y, z } = Some(place.as_uvec3()).filter(|place| place.max_element() < CELLS)?;
        self.numbers[(x + CELLS * (y + CELLS * z)) as usize]
    }

    pub fn cell_at(&self, point: Vec3A) -> Option<usize> {
        self.number(((point - self.low) / self.pitch).floor().as_ivec3()).map(usize::from)
    }

    /// Water stays in each cell that still reaches below the surface, and goes through every open face that is under it.
    ///
    /// `up` is in the shape's frame, and `depth` is that of its origin.
    pub fn flood(&self, is_flooded: &mut [bool], up: Vec3A, depth: f32) {
        let wet_faces = |index: usize| {
            let Cell { center, size, faces } = self.cells[index];
            let is_wet = move |face: &IVec3| up.dot(center + 0.5 * size * face.as_vec3a()) < depth;
            faces.into_iter().zip(FACES).filter(move |(_, face)| is_wet(face)).map(|(beyond, _)| beyond)
        };
        let mut spreading = Vec::new();
        for (index, is_flooded) in is_flooded.iter_mut().enumerate() {
            *is_flooded = wet_faces(index).any(|beyond| *is_flooded || matches!(beyond, Beyond::Outside));
            spreading.extend(is_flooded.then_some(index));
        }
        while let Some(index) = spreading.pop() {
            for beyond in wet_faces(index) {
                if let Beyond::Cell(next) = beyond
                    && !std::mem::replace(&mut is_flooded[usize::from(next)], true)
                {
                    spreading.push(next.into());
                }
            }
        }
    }
}
