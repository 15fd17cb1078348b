//! A colour, as a scene file gives it.

use std::fmt;

/// Red, green and blue, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub(crate) fn from_hex(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
        match digits.collect::<Option<Vec<_>>>()?[..] {
            [r, g, b] => Some(Self([r * 17, g * 17, b * 17])),
            [r, r2, g, g2, b, b2] => Some(Self([r * 16 + r2, g * 16 + g2, b * 16 + b2])),
            _ => None,
        }
    }

    /// The colour `progress` of the way, from 0 to 1, along evenly spaced `stops`.
    pub(crate) fn blend(stops: &[Self], progress: f32) -> Option<Self> {
        let last = stops.len().checked_sub(1)?;
        let along = progress.clamp(0.0, 1.0) * last as f32;
        let index = (along as usize).min(last);
        let (from, to) = (stops[index].0.map(f32::from), stops[(index + 1).min(last)].0.map(f32::from));
        Some(Self(std::array::from_fn(|i| (from[i] + (to[i] - from[i]) * along.fract()).round() as u8)))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}
