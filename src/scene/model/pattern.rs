//! Where a material's grain or speckle lies in a body. It fills the volume, so it runs on through a broken face.

use glam::Vec3;

use super::Material;
use crate::physics::math::Portable;
use crate::physics::{Choice, Shape, choice};

/// A pattern grows more slowly than its body, so that it shows on a marble and is not blown up on a wall.
const GROWTH: f32 = 0.75;
/// In metres.
const LARGEST: f32 = 2.0;
/// How far a seed shifts a pattern each way, in its own sizes.
const SCATTER: f32 = 48.0;

choice! {
    /// One of a body's own axes.
    Along {
        /// Its X.
        X = "x",
        /// Its Y.
        Y = "y",
        /// Its Z.
        Z = "z",
    }
}

/// A point `p` of the body shows the material as it is at `(p + offset) / size`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pattern {
    /// The way that wood's grain and metal's brushing run.
    pub along: Along,
    /// In metres: the width of about eight of wood's rings.
    pub size: f32,
    /// In metres.
    pub offset: Vec3,
}

impl Pattern {
    /// The one that suits a shape. Each `seed` cuts it from another place.
    pub fn of(shape: &Shape, seed: u64) -> Self {
        let [low, high] = shape.local_bounds();
        let sides = high - low;
        let middle = sides.element_sum() - sides.min_element() - sides.max_element();
        let size = middle.libm_pow(GROWTH).min(LARGEST);
        let mut random = fastrand::Rng::with_seed(seed);
        let place = Vec3::from_array([(); 3].map(|()| 2.0 * random.f32() - 1.0));
        Self { along: Along::NAMED[sides.max_position()].1, size, offset: SCATTER * size * place }
    }
}

/// A material with its pattern, in the eight bytes that `finish_of` in shaders/materials.wgsl reads.
///
/// Three words are the offset in 256ths of the size. The last has, from its lowest bit: 4 of material, 2 of axis,
/// 1 that says whether the pattern was given, and 9 of the size's logarithm.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Finish([i16; 4]);

impl Finish {
    const OFFSET_STEPS: f32 = 256.0;
    const STEPS_PER_OCTAVE: f32 = 16.0;
    const IS_GIVEN: i16 = 1 << 6;

    pub fn new(material: Material, pattern: Pattern) -> Self {
        Self::pack(material, Self::IS_GIVEN, || pattern)
    }

    pub fn suiting(material: Material, shape: &Shape, seed: u64) -> Self {
        Self::pack(material, 0, || Pattern::of(shape, seed))
    }

    fn pack(material: Material, is_given: i16, pattern: impl FnOnce() -> Pattern) -> Self {
        let plain = Self([0, 0, 0, material as i16]);
        let Some(Pattern { along, size, offset }) = plain.has_pattern().then(pattern) else { return plain };
        let level = (Self::STEPS_PER_OCTAVE * size.libm_log2()).round().clamp(-256.0, 255.0) as i16;
        Self([0, 0, 0, level << 7 | is_given | (along as i16) << 4 | material as i16]).shifted(offset)
    }

    #[inline]
    pub fn material(self) -> Material {
        Material::NAMED[(self.0[3] & 15) as usize].1
    }

    #[inline]
    pub fn has_pattern(self) -> bool {
        ![Material::Plastic as i16, Material::Glass as i16].contains(&(self.0[3] & 15))
    }

    #[cfg(feature = "app")]
    pub fn is_over_a_metre(self) -> bool {
        self.0[3] >> 7 > 0
    }

    fn size(self) -> f32 {
        (f32::from(self.0[3] >> 7) / Self::STEPS_PER_OCTAVE).libm_exp2()
    }

    pub fn pattern(self) -> Option<Pattern> {
        let [x, y, z, word] = self.0;
        let offset = Vec3::from_array([x, y, z].map(f32::from)) * (self.size() / Self::OFFSET_STEPS);
        let along = Along::NAMED[(word >> 4 & 3) as usize].1;
        self.has_pattern().then_some(Pattern { along, size: self.size(), offset })
    }

    /// The same pattern, as measured from the point `origin` of the body. It jumps at 128 sizes from its own origin.
    pub fn shifted(self, origin: Vec3) -> Self {
        let steps = (origin * (Self::OFFSET_STEPS / self.size())).round().as_i64vec3();
        let [x, y, z] = [0, 1, 2].map(|axis| self.0[axis].wrapping_add(steps[axis] as i16));
        if self.has_pattern() { Self([x, y, z, self.0[3]]) } else { self }
    }

    /// Each part of a compound is cut from a piece of its own, unless the whole was given a pattern.
    #[cfg(feature = "app")]
    pub fn of_part(self, part: &crate::physics::Part, index: usize) -> Self {
        if self.0[3] & Self::IS_GIVEN != 0 {
            return self.shifted(part.position);
        }
        Self::suiting(self.material(), &part.shape, bytemuck::cast::<_, u64>(self).wrapping_add(index as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grain_runs_along_the_longest_side() {
        let along = |x, y, z| Pattern::of(&Shape::cuboid(x, y, z), 0).along;
        assert_eq!([along(2.0, 0.1, 0.3), along(0.3, 2.0, 0.1), along(0.1, 0.3, 2.0)], [Along::X, Along::Y, Along::Z]);
    }

    #[test]
    fn a_finish_gives_back_its_material_and_its_pattern_at_any_scale() {
        for (&(_, material), side) in Material::NAMED.iter().zip([1e-4, 0.02, 1.0, 30.0, 1e6].into_iter().cycle()) {
            let shape = Shape::cuboid(side, side, 3.0 * side);
            let (wanted, finish) = (Pattern::of(&shape, 7), Finish::suiting(material, &shape, 7));
            assert_eq!(finish.material(), material);
            let Some(found) = finish.pattern() else { continue };
            assert_eq!(found.along, Along::Z);
            assert!((found.size / wanted.size - 1.0).abs() < 0.025, "{found:?} {wanted:?}");
            assert!(found.offset.distance(wanted.offset) < found.size / 256.0, "{found:?} {wanted:?}");
            assert_eq!(Finish::new(material, found).pattern(), Some(found));
        }
    }
}
