//! Mass properties: volumes, centres of mass and inertia tensors.
//!
//! ```text
//! ∫ r dV = V s / k,   ∫ r rᵀ dV = V (Σ pᵢ pᵢᵀ + s sᵀ) / (k (k + 1))     a simplex of k vertices pᵢ, with s = Σ pᵢ
//! c = ∫ r dV / V,     C = ∫ r rᵀ dV / V − c cᵀ,     I / m = tr(C) 1 − C     the centre, covariance and inertia
//! ```

use std::f32::consts::PI;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3A, Vec3Swizzles};

use super::Shape;
use crate::physics::math::{Portable, Transform, precise_outer, rotation_about};

/// The mass properties of a shape of uniform density, whatever that density is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MassProperties {
    pub volume: f32,
    pub center: Vec3A,
    /// Turns the principal axes into the shape's frame.
    pub axes: Quat,
    /// The principal moments of inertia about the centre, for each kilogram.
    pub moments: Vec3A,
}

impl MassProperties {
    /// The sides of the box that has the same moments, along the principal axes.
    pub fn extents(&self) -> Vec3A {
        (12.0 * (0.5 * self.moments.element_sum() - self.moments)).max(Vec3A::splat(1e-12)).sqrt()
    }
}

impl Shape {
    /// The diameter of the sphere round it that is centred on its centre of mass.
    pub(crate) fn width(&self) -> f32 {
        2.0 * self.radius_about(self.mass_properties().center)
    }

    pub(crate) fn mass_properties(&self) -> MassProperties {
        let (volume, moments) = match *self {
            Self::Box { size } => {
                let square = Vec3A::from(size * size);
                (size.element_product(), (square.yzx() + square.zxy()) / 12.0)
            }
            Self::Sphere { radius } => (4.0 / 3.0 * PI * radius.cubed(), Vec3A::splat(0.4 * radius * radius)),
            Self::Capsule { radius, length } => {
                let square = radius * radius;
                let tube = PI * square * length;
                let caps = 4.0 / 3.0 * PI * square * radius;
                let axial = tube * square / 2.0 + caps * 0.4 * square;
                let transverse = tube * (square / 4.0 + length * length / 12.0)
                    + caps * (0.4 * square + length * length / 4.0 + 0.375 * length * radius);
                (tube + caps, Vec3A::new(transverse, axial, transverse) / (tube + caps))
            }
            Self::Cylinder { radius, length } => {
                let square = radius * radius;
                let transverse = square / 4.0 + length * length / 12.0;
                (PI * square * length, Vec3A::new(transverse, square / 2.0, transverse))
            }
            Self::Hull(ref hull) => return hull.mass_properties(),
            Self::Mesh(ref mesh) => return mesh.mass_properties(),
            Self::Compound(ref compound) => return compound.mass_properties(),
        };
        MassProperties { volume, center: Vec3A::ZERO, axes: Quat::IDENTITY, moments }
    }

    /// Those that a dynamic body has. An open mesh takes them from its convex decomposition.
    pub(crate) fn solid_mass_properties(&self) -> MassProperties {
        match self {
            Self::Mesh(mesh) if !mesh.encloses_volume() => mesh.solid().mass_properties(),
            _ => self.mass_properties(),
        }
    }
}

/// The integrals of 1, r and r rᵀ over a volume, measured from a point near it.
pub(super) struct Integrals {
    origin: DVec3,
    pub volume: f64,
    first: DVec3,
    second: DMat3,
}

fn outer(vector: DVec3) -> DMat3 {
    precise_outer(vector, vector)
}

impl Integrals {
    pub fn about(origin: Vec3A) -> Self {
        Self { origin: origin.as_dvec3(), volume: 0.0, first: DVec3::ZERO, second: DMat3::ZERO }
    }

    /// Adds a triangle if `count` is 3. If it is 4, adds a tetrahedron whose last vertex is the origin.
    fn add_simplex(&mut self, [a, b, c]: [DVec3; 3], count: f64, volume: f64) {
        self.volume += volume;
        self.first += (a + b + c) * (volume / count);
        self.second += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (volume / (count * (count + 1.0)));
    }

    /// Adds the signed tetrahedron between a triangle and the origin. A closed surface's sum to its interior.
    pub fn add_cone(&mut self, triangle: [Vec3A; 3]) {
        let [a, b, c] = triangle.map(|vertex| vertex.as_dvec3() - self.origin);
        self.add_simplex([a, b, c], 4.0, a.dot(b.cross(c)) / 6.0);
    }

    pub fn add_shell(&mut self, triangle: [Vec3A; 3], thickness: f32) {
        let [a, b, c] = triangle.map(|vertex| vertex.as_dvec3() - self.origin);
        self.add_simplex([a, b, c], 3.0, 0.5 * (b - a).cross(c - a).length() * f64::from(thickness));
    }

    pub fn add_solid(&mut self, solid: &MassProperties, placement: &Transform) {
        let volume = f64::from(solid.volume);
        let moments = solid.moments.as_dvec3();
        let center = placement.point(solid.center).as_dvec3() - self.origin;
        let axes = DMat3::from_quat((placement.rotation * solid.axes).as_dquat().normalize());
        let covariance = DMat3::from_diagonal(0.5 * moments.element_sum() - moments);
        self.volume += volume;
        self.first += center * volume;
        self.second += (axes * covariance * axes.transpose() + outer(center)) * volume;
    }

    pub fn finish(self) -> MassProperties {
        let center = self.first / self.volume;
        let (axes, covariance) = diagonalise(self.second / self.volume - outer(center));
        let covariance = covariance.max(DVec3::splat(1e-12 * covariance.max_element() + 1e-12));
        MassProperties {
            volume: self.volume.abs() as f32,
            center: (self.origin + center).as_vec3a(),
            axes: axes.as_quat(),
            moments: (covariance.yzx() + covariance.zxy()).as_vec3a(),
        }
    }
}

/// The eigenvectors and eigenvalues of a symmetric matrix, by Jacobi's rotations.
fn diagonalise(matrix: DMat3) -> (DQuat, DVec3) {
    let mut axes = DQuat::IDENTITY;
    let in_basis = |axes: DQuat| DMat3::from_quat(axes.conjugate()) * matrix * DMat3::from_quat(axes);
    for axis in (0..3).cycle().take(24) {
        let rotated = in_basis(axes);
        let p = (axis + 1) % 3;
        let q = (axis + 2) % 3;
        let (pq, pp, qq) = (rotated.col(p)[q], rotated.col(p)[p], rotated.col(q)[q]);
        if pq.abs() > 1e-9 * (pp.abs() + qq.abs()) {
            axes *= rotation_about(DVec3::AXES[axis], 0.5 * (2.0 * pq / (pp - qq)).libm_atan());
        }
    }
    (axes, in_basis(axes).diagonal())
}
