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
        if gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu { Self::Light } else { Self::Full }
    }

    fn pick<T>(self, full: T, light: T) -> T {
        if self == Self::Full { full } else { light }
    }

    pub(super) fn samples(self) -> u32 {
        self.pick(4, 1)
    }

    /// The segments in a quarter turn of a round shape.
    pub(super) fn quarter_steps(self, fine: bool) -> u32 {
        if fine { self.pick(12, 7) } else { self.pick(4, 2) }
    }

    /// How many pixels wide a texel is in the pictures where liquid is smoothed: at the least, and so that a particle
    /// whose radius is this many pixels costs no more as it comes nearer.
    pub(super) fn coarseness(self, drop_pixels: f32) -> f32 {
        self.pick((drop_pixels / 8.0).clamp(1.0, 4.0), (drop_pixels / 2.4).clamp(2.0, 6.0))
    }

    /// The side of each cascade's shadow map, in texels.
    pub(super) fn shadow_size(self) -> u32 {
        self.pick(2048, 1024)
    }

    /// How far from the camera each cascade ends, as a multiple of the camera's focus.
    /// shaders/shadow.wgsl counts on there being four and two.
    pub(super) fn cascade_ends(self) -> &'static [f32] {
        self.pick(&[0.7, 1.4, 3.5, 10.0][..], &[1.3, 5.0])
    }
}
