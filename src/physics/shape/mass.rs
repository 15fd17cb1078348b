//! Volumes, centres of mass and inertia tensors.

use std::f32::consts::PI;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3A, Vec3Swizzles};

use super::Shape;
use crate::physics::math::Transform;

/// How a shape's volume is spread, whatever its density.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Distribution {
    pub volume: f32,
    pub center: Vec3A,
    /// Turns the principal axes into the shape's frame.
    pub axes: Quat,
    /// The principal moments of inertia about the centre, for each kilogram.
    pub moments: Vec3A,
}

impl Shape {
    pub(crate) fn distribution(&self) -> Distribution {
        let (volume, moments) = match *self {
            Self::Box { size } => {
                let square = Vec3A::from(size * size);
                (size.element_product(), (square.yzx() + square.zxy()) / 12.0)
            }
            Self::Sphere { radius } => (4.0 / 3.0 * PI * radius.powi(3), Vec3A::splat(0.4 * radius * radius)),
            Self::Capsule { radius, length } => {
                let square = radius * radius;
                let tube = PI * square * length;
                let caps = 4.0 / 3.0 * PI * square * radius;
                let along = tube * square / 2.0 + caps * 0.4 * square;
                let across = tube * (square / 4.0 + length * length / 12.0)
                    + caps * (0.4 * square + length * length / 4.0 + 0.375 * length * radius);
                (tube + caps, Vec3A::new(across, along, across) / (tube + caps))
            }
            Self::Cylinder { radius, length } => {
                let square = radius * radius;
                let across = radius * radius / 4.0 + length * length / 12.0;
                (PI * square * length, Vec3A::new(across, square / 2.0, across))
            }
            Self::Hull(ref hull) => return hull.distribution(),
            Self::Mesh(ref mesh) => return mesh.distribution(),
            Self::Compound(ref compound) => return compound.distribution(),
        };
        Distribution { volume, center: Vec3A::ZERO, axes: Quat::IDENTITY, moments }
    }

    /// For a dynamic body. A mesh with holes weighs what its solid stand-in does.
    pub(crate) fn solid_distribution(&self) -> Distribution {
        match self {
            Self::Mesh(mesh) if !mesh.encloses_volume() => mesh.solid().distribution(),
            _ => self.distribution(),
        }
    }
}

/// The integrals of 1, r and r rᵀ over a volume, measured from a point near it.
pub(super) struct Integrals {
    origin: DVec3,
    volume: f64,
    first: DVec3,
    second: DMat3,
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Integrals {
    pub fn about(origin: Vec3A) -> Self {
        Self { origin: origin.as_dvec3(), volume: 0.0, first: DVec3::ZERO, second: DMat3::ZERO }
    }

    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// A simplex of `count` corners, any beyond these three being at the origin.
    fn add_simplex(&mut self, [a, b, c]: [DVec3; 3], count: f64, volume: f64) {
        self.volume += volume;
        self.first += (a + b + c) * (volume / count);
        self.second += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (volume / (count * (count + 1.0)));
    }

    /// The signed volume between a triangle and the origin. Over a closed surface, these sum to its inside.
    pub fn add_cone(&mut self, corners: [Vec3A; 3]) {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - self.origin);
        self.add_simplex([a, b, c], 4.0, a.dot(b.cross(c)) / 6.0);
    }

    pub fn add_sheet(&mut self, corners: [Vec3A; 3], thickness: f32) {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - self.origin);
        self.add_simplex([a, b, c], 3.0, 0.5 * (b - a).cross(c - a).length() * f64::from(thickness));
    }

    pub fn add_solid(&mut self, solid: &Distribution, placement: &Transform) {
        let volume = f64::from(solid.volume);
        let moments = solid.moments.as_dvec3();
        let center = placement.point(solid.center).as_dvec3() - self.origin;
        let axes = DMat3::from_quat((placement.rotation * solid.axes).as_dquat().normalize());
        let spread = DMat3::from_diagonal(0.5 * moments.element_sum() - moments);
        self.volume += volume;
        self.first += center * volume;
        self.second += (axes * spread * axes.transpose() + outer(center)) * volume;
    }

    pub fn finish(self) -> Distribution {
        let center = self.first / self.volume;
        let (axes, spread) = diagonalise(self.second / self.volume - outer(center));
        let spread = spread.max(DVec3::splat(1e-12 * spread.max_element() + 1e-12));
        Distribution {
            volume: self.volume.abs() as f32,
            center: (self.origin + center).as_vec3a(),
            axes: axes.as_quat(),
            moments: (spread.yzx() + spread.zxy()).as_vec3a(),
        }
    }
}

/// The eigenvectors and eigenvalues of a symmetric matrix, by Jacobi's rotations.
fn diagonalise(matrix: DMat3) -> (DQuat, DVec3) {
    let mut axes = DQuat::IDENTITY;
    let seen_from = |axes: DQuat| DMat3::from_quat(axes.conjugate()) * matrix * DMat3::from_quat(axes);
    for axis in (0..3).cycle().take(24) {
        let turned = seen_from(axes);
        let p = (axis + 1) % 3;
        let q = (axis + 2) % 3;
        let (across, pp, qq) = (turned.col(p)[q], turned.col(p)[p], turned.col(q)[q]);
        if across.abs() > 1e-9 * (pp.abs() + qq.abs()) {
            axes *= DQuat::from_axis_angle(DVec3::AXES[axis], 0.5 * (2.0 * across / (pp - qq)).atan());
        }
    }
    (axes, seen_from(axes).diagonal())
}
