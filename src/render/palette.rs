//! The colours of things that were given none, in sRGB.

use crate::physics::{BodyKind, Substance};
use crate::scene::{Material, Surroundings};

/// Warm and cool alternate, and all are about equally strong, so that any pile of them looks composed.
pub(crate) const TOYS: [[u8; 3]; 7] =
    [[226, 96, 72], [44, 150, 148], [240, 180, 70], [66, 116, 184], [236, 222, 196], [136, 172, 104], [232, 138, 78]];

/// Deeper than the toys, since a weave and a gloss both pale them.
pub(crate) const CLOTHS: [[u8; 3]; 6] =
    [[216, 64, 47], [47, 111, 192], [245, 148, 32], [60, 170, 90], [138, 69, 200], [24, 150, 150]];
pub(crate) const GLASS: [u8; 3] = [150, 200, 208];
pub(crate) const WATER: [u8; 3] = [74, 176, 222];
pub(crate) const SPRAY: [u8; 3] = [70, 156, 232];

const HONEY: [u8; 3] = [240, 154, 16];
const SAND: [u8; 3] = [226, 192, 132];
const SPARK: [u8; 3] = [255, 128, 20];
const STONE: [u8; 3] = [192, 189, 182];
const MACHINE: [u8; 3] = [104, 112, 150];

/// What moves freely is colourful, and the scenery is not. `index` is any number that stays with the body.
#[inline]
pub(crate) fn default_color(kind: BodyKind, material: Material, index: usize) -> [u8; 3] {
    match kind {
        _ if let Some(color) = material.color() => color.0,
        BodyKind::Dynamic => TOYS[index % TOYS.len()],
        BodyKind::Static => STONE,
        BodyKind::Kinematic => MACHINE,
    }
}

/// A liquid has the colour of honey if it `is_thick`.
pub(crate) fn matter_color(substance: &Substance, is_thick: bool, index: usize) -> [u8; 3] {
    match substance {
        Substance::Liquid(_) if is_thick => HONEY,
        Substance::Liquid(_) => WATER,
        Substance::Particles(particles) if particles.collide => SAND,
        Substance::Particles(_) => SPARK,
        Substance::SoftBody(body) if let Some(paint) = body.shape.paint() => paint.mean,
        _ => CLOTHS[index % CLOTHS.len()],
    }
}

/// Whether faint marks must be pale to show against them.
pub(crate) fn is_dark(surroundings: Surroundings) -> bool {
    matches!(surroundings, Surroundings::Table | Surroundings::Workshop | Surroundings::Space)
}
