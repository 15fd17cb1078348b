//! `rotation`, or `angles` in its place.

use glam::{DVec3, Quat};

use crate::physics::math::{Portable, euler_angles, rotation_about};
use crate::scene::format::syntax::*;
use crate::scene::model::local_origin::rounded;

pub const KEYS: &[KeySpec] = &[
    KeySpec::of::<Quat>("rotation", "A quaternion, [x, y, z, w]."),
    KeySpec::of::<DVec3>("angles", "In place of rotation: degrees about the world's X, then Y, then Z."),
];

pub fn read(table: &Table) -> Result<Quat> {
    table.at_most_one(&["rotation", "angles"])?;
    Ok(table.optional("angles")?.map(from_angles).or(table.optional("rotation")?).unwrap_or_default())
}

/// The key and its text: `angles` if round ones give the very same rotation, and no text for no turn.
pub fn entry(rotation: Quat) -> (&'static str, Option<String>) {
    if rotation == Quat::IDENTITY {
        return ("rotation", None);
    }
    match angles(rotation).into_iter().find(|angles| from_angles(*angles) == rotation) {
        Some(angles) => ("angles", Some(angles.write())),
        None => ("rotation", Some(rotation.write())),
    }
}

/// The smaller of its two sets of angles, to a thousandth of a degree.
#[cfg(feature = "app")]
pub fn angles_of(rotation: Quat) -> DVec3 {
    angles(rotation)[0]
}

/// Every rotation has two sets of angles, and a turn about Y alone may be either. The smaller comes first.
fn angles(rotation: Quat) -> [DVec3; 2] {
    let upright = euler_angles(rotation).map(f64::to_degrees);
    let [x, y, z] = upright.to_array();
    let flipped = DVec3::new(
        upright.x - 180f64.with_sign_of(x),
        180f64.with_sign_of(y) - upright.y,
        upright.z - 180f64.with_sign_of(z),
    );
    let mut candidates = [upright, flipped].map(|angles| rounded(angles, 3));
    candidates.sort_by(|a, b| a.abs().element_sum().order(&b.abs().element_sum()));
    candidates
}

/// Degrees about the world's X, then Y, then Z.
pub fn from_angles(degrees: DVec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f64::to_radians);
    (rotation_about(DVec3::Z, z) * rotation_about(DVec3::Y, y) * rotation_about(DVec3::X, x)).as_quat()
}
