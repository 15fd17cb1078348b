//! How much work a picture gets.

use super::Gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Quality {
    /// Multisampling, ambient occlusion, and soft shadows in four cascades
    Full,
    /// No multisampling and simpler shadows, for a machine with no GPU
    Light,
}

impl Quality {
    /// The best that the adapter can draw at an interactive rate.
    pub fn suited_to(gpu: &Gpu) -> Self {
        if gpu.is_software() { Self::Light } else { Self::Full }
    }

    pub(super) fn samples(self) -> u32 {
        match self {
            Self::Full => 4,
            Self::Light => 1,
        }
    }

    /// The segments in a quarter turn of a round shape.
    pub(super) fn quarter_steps(self, fine: bool) -> u32 {
        match (self, fine) {
            (Self::Full, true) => 12,
            (Self::Light, true) => 7,
            (Self::Full, false) => 4,
            (Self::Light, false) => 2,
        }
    }

    /// How many pixels wide a texel is in the pictures where liquid is smoothed: at the least, and so that a particle
    /// whose radius is this many pixels costs no more as it comes nearer.
    pub(super) fn coarseness(self, drop_pixels: f32) -> f32 {
        match self {
            Self::Full => (drop_pixels / 8.0).clamp(1.0, 4.0),
            Self::Light => (drop_pixels / 2.4).clamp(2.0, 6.0),
        }
    }

    /// The side of each cascade's shadow map, in texels.
    pub(super) fn shadow_size(self) -> u32 {
        match self {
            Self::Full => 2048,
            Self::Light => 1280,
        }
    }

    /// How far from the camera each cascade ends, as a multiple of the camera's focus.
    /// shaders/shadow.wgsl counts on there being four and two.
    pub(super) fn cascade_ends(self) -> &'static [f32] {
        match self {
            Self::Full => &[0.7, 1.4, 3.5, 10.0],
            Self::Light => &[1.3, 5.0],
        }
    }
}
