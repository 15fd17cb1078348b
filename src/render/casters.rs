//! The part of a view in which shadows can fall on the floor.
//!
//! Reading the shadow map is a third of what a floor costs a software adapter, and most of a floor is far from any shadow.

use glam::{DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::batches::is_floor;
use super::shadows::sun;
use super::{Camera, Link, Matter, Particles, PixelRect, Solid, corner_sides};
use crate::physics::Shape;

/// How far a shadow's blurred edge and a joint's fittings may stick out, as a share of the camera's focus.
const MARGIN: f32 = 0.04;

/// The box around all that casts a shadow.
#[derive(Clone, Copy)]
pub(super) struct Casters {
    low: DVec3,
    high: DVec3,
}

impl Casters {
    /// More bodies than this take longer to bound than their floor would save.
    pub const MOST: usize = 10_000;
    pub const NONE: Self = Self { low: DVec3::MAX, high: DVec3::MIN };
    const UNKNOWN: Self = Self { low: DVec3::NEG_INFINITY, high: DVec3::INFINITY };

    fn add(&mut self, centre: DVec3, reach: f32) {
        *self = Self { low: self.low.min(centre - f64::from(reach)), high: self.high.max(centre + f64::from(reach)) };
    }

    pub fn add_solid(&mut self, solid: &Solid) {
        let is_shaded =
            matches!(*solid.shape, Shape::Box { size } if is_floor(solid, size)) && !solid.finish.has_pattern();
        if is_shaded || solid.is_ghost || solid.is_glass {
            return;
        }
        let bounds = solid.shape.bounds(solid.pose.rotation);
        [bounds.min, bounds.max].into_iter().for_each(|corner| self.add(solid.pose.position + corner.as_dvec3(), 0.0));
    }

    pub fn add_link(&mut self, link: &Link) {
        link.frames.iter().for_each(|frame| self.add(frame.position, link.reach()));
    }

    pub fn add_matter(&mut self, matter: &Matter) {
        for skin in &matter.skins {
            let points = skin.positions.iter().zip(skin.velocities).map(|(at, velocity)| at - matter.lag * velocity);
            points.for_each(|point| self.add(skin.origin + point.as_dvec3(), 0.0));
        }
        for cloud in matter.clouds.iter().filter(|cloud| cloud.kind.is_spheres()) {
            let Particles::Host(droplets) = cloud.particles else { return *self = Self::UNKNOWN };
            let radius = cloud.styles.iter().map(|style| style.radius).fold(0.0, f32::max);
            let points = droplets.iter().map(|it| Vec3::from(it.position) - matter.lag * Vec3::from(it.velocity));
            points.for_each(|point| self.add(cloud.origin + point.as_dvec3(), radius));
        }
    }

    /// The pixels in which they can shade a floor whose bottom and top are at `heights` from the camera.
    pub fn shaded(&self, camera: &Camera, viewport: PixelRect, heights: [f32; 2]) -> PixelRect {
        let margin = MARGIN * camera.focus;
        let [low, high] =
            [(self.low - camera.position).as_vec3() - margin, (self.high - camera.position).as_vec3() + margin];
        let corners = (0..8).map(|index| Vec3::select(corner_sides(index), high, low));
        let shadows = corners.flat_map(|corner| heights.map(|height| corner - sun() * ((corner.y - height) / sun().y)));
        let size = viewport.size.as_vec2();
        let clip_from_world = camera.clip_from_world(size);
        let (mut first, mut last) = (size, Vec2::ZERO);
        for clip in shadows.map(|point| clip_from_world * point.extend(1.0)) {
            if !(clip.w > 0.0 && clip.is_finite()) {
                return viewport;
            }
            let pixel = (0.5 + Vec2::new(0.5, -0.5) * clip.truncate().xy() / clip.w) * size;
            (first, last) = (first.min(pixel), last.max(pixel));
        }
        let [first, last] = [first.floor(), last.ceil()].map(|corner| corner.as_uvec2().min(viewport.size));
        PixelRect { origin: viewport.origin + first, size: last.saturating_sub(first) }
    }
}

impl PixelRect {
    /// What is left of it without a rectangle inside it.
    pub(super) fn around(self, inner: Self) -> impl Iterator<Item = Self> {
        let [start, first, last, end] = [self.origin, inner.origin, inner.origin + inner.size, self.origin + self.size];
        let strips = [
            (start, UVec2::new(end.x, first.y)),
            (UVec2::new(start.x, first.y), UVec2::new(first.x, last.y)),
            (UVec2::new(last.x, first.y), UVec2::new(end.x, last.y)),
            (UVec2::new(start.x, last.y), end),
        ];
        strips.into_iter().map(|(origin, end)| Self { origin, size: end - origin })
    }
}
