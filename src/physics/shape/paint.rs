//! The colours and textures of a mesh. The engine never reads them: they ride on the shape, so that they go wherever it does.

use std::sync::Arc;

use glam::Vec3;

#[derive(Debug, PartialEq)]
pub(crate) struct Paint {
    /// For each of the mesh's triangles.
    pub corners: Vec<[Corner; 3]>,
    pub textures: Vec<Texture>,
    /// In sRGB.
    pub mean: [u8; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Corner {
    /// In sRGB. It multiplies the texture.
    pub color: [u8; 3],
    /// Counted from 1, or 0 for none. A triangle has its first corner's.
    pub texture: u8,
    /// From the texture's top left corner. It repeats at whole numbers.
    pub uv: [f32; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Texture {
    pub size: [u32; 2],
    /// In sRGB, row by row from the top.
    pub pixels: Arc<[[u8; 3]]>,
}

impl Corner {
    pub const WHITE: Self = Self { color: [255; 3], texture: 0, uv: [0.0; 2] };
}

impl Texture {
    pub fn white() -> Self {
        Self { size: [1; 2], pixels: [[255; 3]].into() }
    }

    fn at(&self, uv: [f32; 2]) -> [u8; 3] {
        let [x, y] =
            [0, 1].map(|axis| ((uv[axis].rem_euclid(1.0) * self.size[axis] as f32) as u32).min(self.size[axis] - 1));
        self.pixels[(y * self.size[0] + x) as usize]
    }
}

impl Paint {
    /// `None` if it would leave everything white. Every corner's texture must be there.
    pub fn new(corners: Vec<[Corner; 3]>, textures: Vec<Texture>) -> Option<Self> {
        let is_white = corners.as_flattened().iter().all(|corner| corner.color == Corner::WHITE.color);
        if is_white && textures.iter().all(|texture| *texture == Texture::white()) {
            return None;
        }
        let shares = |color: [u8; 3]| Vec3::from_array(color.map(f32::from)).as_dvec3() / 255.0;
        let shown = |corner: &Corner| {
            let texture = corner.texture.checked_sub(1).map(|index| &textures[usize::from(index)]);
            shares(corner.color) * shares(texture.map_or([255; 3], |texture| texture.at(corner.uv)))
        };
        let sum: glam::DVec3 = corners.as_flattened().iter().map(shown).sum();
        let mean = (255.0 / 3.0 * sum / corners.len() as f64).round().to_array().map(|part| part as u8);
        Some(Self { corners, textures, mean })
    }

    /// For the same triangles, each with its last two corners swapped.
    pub fn flipped(&self) -> Self {
        let corners = self.corners.iter().map(|&[a, b, c]| [a, c, b]).collect();
        Self { corners, textures: self.textures.clone(), mean: self.mean }
    }
}
