//! The random stream behind every seed in a scene file. It is written out here because it must never change.

use glam::Quat;

/// Steele, Lea and Flood's SplitMix64.
pub(super) struct SplitMix64(pub u64);

impl SplitMix64 {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Uniform in `0..1`.
    pub fn unit(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// The direction of a uniform point in the four-dimensional ball is a uniform rotation.
    pub fn rotation(&mut self) -> Quat {
        loop {
            let point: [f64; 4] = std::array::from_fn(|_| 2.0 * self.unit() - 1.0);
            let length = point.iter().map(|part| part * part).sum::<f64>().sqrt();
            if (0.01..1.0).contains(&length) {
                return Quat::from_array(point.map(|part| (part / length) as f32));
            }
        }
    }
}
