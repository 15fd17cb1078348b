//! Angles and lengths as people type them: degrees for an angle.

use crate::physics::JointKind;
use crate::scene::format::syntax::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Degree,
    Metre,
}

impl Unit {
    pub fn of(kind: JointKind) -> Self {
        if matches!(kind, JointKind::Ball | JointKind::Hinge) { Self::Degree } else { Self::Metre }
    }

    /// Returns radians or metres.
    pub fn read(self, value: Value) -> Result<f32> {
        self.read_within(value, -1e6, 1e6)
    }

    /// The range is in the unit typed.
    pub fn read_within(self, value: Value, least: f64, most: f64) -> Result<f32> {
        match f64::read(value)? {
            number if !(least..=most).contains(&number) => Err(value.expected(&format!("between {least} and {most}"))),
            number if self == Self::Degree => Ok(radians(number)),
            _ => f32::read(value),
        }
    }

    pub fn read_range(self, value: Value) -> Result<[f32; 2]> {
        <[f64; 2]>::read(value)?;
        match value.items().into_iter().flatten().map(|item| self.read(item)).collect::<Result<Vec<_>>>()?[..] {
            [low, high] if low <= high => Ok([low, high]),
            _ => Err(value.invalid("must have the lower number first")),
        }
    }

    /// Uses the fewest decimals that read back as the same bits.
    pub fn write(self, coordinate: f32) -> String {
        if self == Self::Metre {
            return coordinate.write();
        }
        let degrees = f64::from(coordinate).to_degrees();
        let mut candidates = (0..10).filter_map(|decimals| format!("{degrees:.decimals$}").parse().ok());
        candidates.find(|number| radians(*number) == coordinate).unwrap_or(degrees).write()
    }
}

fn radians(degrees: f64) -> f32 {
    degrees.to_radians() as f32
}
