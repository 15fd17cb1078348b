//! The colours of bodies that were given none, in sRGB.

use crate::physics::BodyKind;

/// Warm and cool alternate, and all are about equally strong, so that any pile of them looks composed.
pub(crate) const TOYS: [[u8; 3]; 7] =
    [[226, 96, 72], [44, 150, 148], [240, 180, 70], [66, 116, 184], [236, 222, 196], [136, 172, 104], [232, 138, 78]];

const STONE: [u8; 3] = [192, 189, 182];
const MACHINE: [u8; 3] = [104, 112, 150];

/// What moves freely is colourful, and the scenery is not. `index` is any number that stays with the body.
#[inline]
pub(crate) fn default_color(kind: BodyKind, index: usize) -> [u8; 3] {
    match kind {
        BodyKind::Dynamic => TOYS[index % TOYS.len()],
        BodyKind::Static => STONE,
        BodyKind::Kinematic => MACHINE,
    }
}
