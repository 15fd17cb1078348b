//! The nearest surface to a point.

use glam::{Quat, Vec2, Vec3, Vec3A};

use super::detector::find_separation;
use super::local_manifold::LocalManifold;
use super::{box_round, flat, round};
use crate::physics::math::{Aabb, GOLDEN_ANGLE, Portable, Transform};
use crate::physics::shape::{Convex, Mesh, Piece, Shape};

/// The rays that vote on whether a point is inside an open mesh.
const WINDING_RAYS: u8 = 31;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    /// Negative inside a solid. A triangle has no inside.
    pub distance: f32,
    /// A unit vector, in the direction in which the distance grows.
    pub normal: Vec3A,
}

impl Convex<'_> {
    #[inline]
    pub fn nearest(&self, point: Vec3A) -> Nearest {
        let of = |manifold: LocalManifold| Nearest { distance: manifold.separation, normal: manifold.normal };
        match *self {
            Self::Sphere { radius } => of(round::capsule_sphere(radius, 0.0, 0.0, point, f32::MIN)),
            Self::Capsule { radius, half_length } => {
                of(round::capsule_sphere(radius, half_length, 0.0, point, f32::MIN))
            }
            Self::Cylinder { radius, half_length } => {
                of(round::cylinder_sphere(radius, half_length, 0.0, point, f32::MIN))
            }
            Self::Box { half } => of(box_round::box_sphere(half, 0.0, point, f32::MIN)),
            Self::Triangle(edges) => of(flat::triangle_sphere(edges, 0.0, point, f32::MIN)),
            Self::Hull(hull) => {
                let heights =
                    hull.planes().map(|(normal, offset)| Nearest { distance: normal.dot(point) - offset, normal });
                let highest = |best: Nearest, next: Nearest| if next.distance > best.distance { next } else { best };
                let face = heights.fold(Nearest { distance: f32::MIN, normal: Vec3A::Y }, highest);
                let foot = point - face.normal * face.distance;
                let tolerance = 1e-5 * self.bounding_sphere().1;
                if face.distance <= tolerance
                    || hull.planes().all(|(normal, offset)| normal.dot(foot) - offset <= tolerance)
                {
                    return face;
                }
                let placement = Transform { translation: point, ..Transform::IDENTITY };
                let found = find_separation(self, &Self::Sphere { radius: 0.0 }, &placement, f32::MAX, None, false).1;
                Nearest { distance: found.distance, normal: found.axis }
            }
        }
    }
}

impl Piece<'_> {
    /// In the frame of the piece's shape.
    #[inline]
    pub fn nearest(&self, point: Vec3A) -> Nearest {
        let rotation = self.placement.rotation;
        let offset = point - self.placement.translation;
        if rotation.w == 1.0 && rotation.xyz() == Vec3::ZERO {
            return self.convex.nearest(offset);
        }
        let near = self.convex.nearest(rotation.conjugate() * offset);
        Nearest { normal: rotation * near.normal, ..near }
    }
}

impl Shape {
    /// The nearest piece, if there is one within `reach`.
    pub(crate) fn nearest(&self, point: Vec3A, reach: f32) -> Option<Nearest> {
        let mut nearest: Option<Nearest> = None;
        self.pieces_in(&Aabb::around(point, Vec3A::splat(reach)), |index| {
            let near = self.piece(index).nearest(point);
            if near.distance < nearest.map_or(reach, |best| best.distance) {
                nearest = Some(near);
            }
        });
        nearest
    }

    /// An open mesh encloses a point if most rays from there leave through it, which estimates the generalised winding
    /// number of Jacobson, Kavan and Sorkine-Hornung.
    pub(crate) fn encloses(&self, point: Vec3A) -> bool {
        let Self::Mesh(mesh) = self else { return self.nearest(point, 0.0).is_some() };
        let rays: u8 = if mesh.encloses_volume() { 1 } else { WINDING_RAYS };
        // A golden spiral, tipped to keep it off regular meshes' edges.
        let direction = |ray: u8| {
            let height = (2.0 * f32::from(ray) + 1.0) / f32::from(rays) - 1.0;
            let (sine, cosine) = (GOLDEN_ANGLE * f32::from(ray)).libm_sin_cos();
            let around = Vec2::new(cosine, sine) * (1.0 - height * height).sqrt();
            Quat::from_xyzw(0.31, 0.47, 0.19, 0.8).normalize() * Vec3A::new(around.x, around.y, height)
        };
        2 * (0..rays).filter(|&ray| self.winding(mesh, point, direction(ray)) != 0).count() > usize::from(rays)
    }

    /// How many more times a ray leaves this shape's mesh than it enters.
    fn winding(&self, mesh: &Mesh, point: Vec3A, direction: Vec3A) -> i32 {
        let mut reach = f32::MAX;
        let mut winding = 0;
        self.pieces_along(&Aabb::of([point]).padded(1e-6), direction, &mut reach, |_, index| {
            let corner = |vertex: u32| mesh.vertices()[vertex as usize].as_dvec3() - point.as_dvec3();
            let [a, b, c] = mesh.triangles()[index as usize].map(corner);
            let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction.as_dvec3()) > 0.0);
            if sides == [a.cross(b).dot(c) > 0.0; 3] {
                winding += if sides[0] { 1 } else { -1 };
            }
        });
        winding
    }
}
