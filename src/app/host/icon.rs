//! Topple's mark: three blocks, the top one falling.

use glam::Vec2;

use crate::render::palette::TOYS;

/// Each block's centre, its tilt in radians and its colour, in a square [`EXTENT`] wide about the origin.
pub const BLOCKS: [(Vec2, f32, [u8; 3]); 3] =
    [(Vec2::new(-4.0, 9.0), 0.0, TOYS[1]), (Vec2::new(-2.5, 0.0), 0.12, TOYS[2]), (Vec2::new(4.0, -8.0), 0.6, TOYS[0])];
pub const HALF_SIDE: f32 = 4.0;
const EXTENT: f32 = 34.0;
const BACKGROUND: [u8; 3] = [25, 29, 39];

/// The mark on a dark rounded square, as rows of RGBA pixels.
pub fn icon_pixels(side: u32) -> Vec<u8> {
    let pixel = EXTENT / side as f32;
    let coverage = |point: Vec2, half_side: f32, radius: f32| {
        let distance = (point.abs() - (half_side - radius)).max(Vec2::ZERO).length() - radius;
        (0.5 - distance / pixel).clamp(0.0, 1.0)
    };
    let shade = |index: u32| {
        let point = (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) * pixel - 0.5 * EXTENT;
        let [red, green, blue] = BLOCKS.iter().fold(BACKGROUND, |under, &(centre, tilt, color)| {
            let share = coverage(Vec2::from_angle(-tilt).rotate(point - centre), HALF_SIDE, 0.8);
            [0, 1, 2].map(|part| (f32::from(under[part]) * (1.0 - share) + f32::from(color[part]) * share) as u8)
        });
        [red, green, blue, (255.0 * coverage(point, 0.5 * EXTENT, 7.0)) as u8]
    };
    (0..side * side).flat_map(shade).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_packaged_icon_is_the_mark() {
        let file = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/icon.png")).unwrap();
        let packaged = image::load_from_memory(&file).unwrap().into_rgba8();
        let drawn = super::icon_pixels(packaged.width());
        // Each of the three blocks rounds once.
        assert!(drawn.len() == packaged.len() && drawn.iter().zip(&*packaged).all(|(a, b)| a.abs_diff(*b) <= 3));
    }
}
