//! The colours that carry meaning, as people with each kind of colour blindness see them.

use glam::{Mat3, Vec3};

use super::Rgb;
use super::debug_draw::{CATEGORIES, WHITE};
use super::heat::RAMP;
use crate::lab::variant_color;
use crate::scene::Variant;

/// In Oklab, where black to white is 1, and about 0.02 can just be seen.
const CLEARLY_APART: f32 = 0.09;

/// Each is by rows, on linear RGB: full colour vision, and Machado, Oliveira and Fernandes's three dichromacies.
const VISIONS: [[[f32; 3]; 3]; 4] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.28, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
];
const CONES: [[f32; 3]; 3] = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]];
const OKLAB: [[f32; 3]; 3] = [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]];

/// The least distance between any two, for any vision.
fn least_difference(colors: &[Rgb]) -> f32 {
    let apply = |rows: &[[f32; 3]; 3], vector: Vec3| Mat3::from_cols_array_2d(rows).transpose() * vector;
    let seen = |color: Rgb, vision| {
        let linear = apply(vision, (Vec3::from_array(color.map(f32::from)) / 255.0).powf(2.2));
        apply(&OKLAB, apply(&CONES, linear.clamp(Vec3::ZERO, Vec3::ONE)).map(f32::cbrt))
    };
    let pairs = (0..colors.len()).flat_map(|second| (0..second).map(move |first| (colors[first], colors[second])));
    pairs
        .flat_map(|(a, b)| VISIONS.iter().map(move |vision| seen(a, vision).distance(seen(b, vision))))
        .fold(1.0, f32::min)
}

#[test]
fn marks_variants_and_the_heat_ramp_stay_apart_for_every_vision() {
    let variants = Vec::from_iter((0..Variant::MAX).map(|index| variant_color(index).0));
    for colors in [&[&CATEGORIES[..], &[WHITE]].concat(), &variants, &RAMP.to_vec()] {
        assert!(least_difference(colors) > CLEARLY_APART, "{colors:?}: {}", least_difference(colors));
    }
    assert!(least_difference(&[[200, 80, 60], [110, 130, 50]]) < CLEARLY_APART, "a red and a green that some confuse");
}
