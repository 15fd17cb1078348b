//! The description of a soft body, and the tetrahedra that it stands for.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

#[cfg(feature = "app")]
use super::embedding::EmbeddedMesh;
use super::lattice::Lattice;
use super::tets::{Elasticity, Tets};
use crate::physics::error::{Error, check_range};
use crate::physics::particles::{ParticleSet, Start, cells_along, check_cells};
use crate::physics::shape::Shape;

/// An elastic solid. Start from [`SoftBody::new`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftBody {
    /// Its shape at rest. A mesh must be closed.
    pub shape: Shape,
    /// The side of a cell, in metres. Each cell is five tetrahedra.
    pub spacing: f32,
    /// In kg/m³.
    pub density: f32,
    /// Young's modulus, in Pa.
    pub young: f32,
    /// Poisson's ratio, from 0 to below 0.5.
    pub poisson: f32,
    /// As a share of critical damping, for its slowest squeezing. It acts on deformation only.
    pub damping: f32,
    /// Coulomb's coefficient. A pair uses the geometric mean.
    pub friction: f32,
}

impl SoftBody {
    /// The most cells in the box around its shape.
    pub const MAX_CELLS: usize = 100_000;

    /// A firm jelly as dense as water, with six cells along a cube's side.
    pub fn new(shape: Shape) -> Self {
        let size = extents(&shape);
        let spacing = (size.element_product().cbrt() / 6.0).max(size.max_element() / 40.0).clamp(0.001, 100.0);
        Self { shape, spacing, density: 1000.0, young: 100_000.0, poisson: 0.4, damping: 0.05, friction: 0.6 }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.shape.validate()?;
        if matches!(&self.shape, Shape::Mesh(mesh) if !mesh.encloses_volume()) {
            let cause =
                "is an open mesh: some edge lacks a second triangle wound to match, so it has no inside to fill";
            return Err(Error::invalid("shape", cause));
        }
        if self.spacing > 0.0 {
            check_cells("spacing", extents(&self.shape), [self.spacing, 1.0], Self::MAX_CELLS)?;
        }
        check_range("spacing", self.spacing, 0.001..=100.0)?;
        check_range("density", self.density, 0.1..=1e5)?;
        check_range("young", self.young, 1.0..=1e12)?;
        if self.poisson >= 0.5 {
            let cause =
                format!("must be below 0.5, at which no force could change the volume, but is {}", self.poisson);
            return Err(Error::invalid("poisson", cause));
        }
        check_range("poisson", self.poisson, 0.0..=0.5)?;
        check_range("damping", self.damping, 0.0..=10.0)?;
        check_range("friction", self.friction, 0.0..=1000.0)
    }

    pub(crate) fn capacity(&self) -> usize {
        (cells_along(extents(&self.shape), self.spacing) + 1.0).element_product() as usize
    }
}

fn extents(shape: &Shape) -> Vec3 {
    let [low, high] = shape.local_bounds();
    high - low
}

/// Its points keep this share of a cell from other things, so that they know which side of a thin wall is theirs.
const CLEARANCE: f32 = 0.004;

#[derive(Clone)]
pub(crate) struct SoftBodyModel {
    pub tets: Tets,
    #[cfg(feature = "app")]
    pub mesh: std::sync::Arc<EmbeddedMesh>,
    pub density: f32,
    /// The speed of sound in it.
    pub cells_per_second: f32,
}

impl SoftBodyModel {
    pub fn new(def: &SoftBody, start: Start) -> Result<(Box<Self>, ParticleSet), Error> {
        let SoftBody { ref shape, density, young, poisson, friction, .. } = *def;
        let lattice = Lattice::fill(shape, def.spacing);
        if lattice.tets.is_empty() {
            let cause = format!("of {} is too coarse: no cell fits in the shape", def.spacing);
            return Err(Error::invalid("spacing", cause));
        }
        let mu = young / (2.0 + 2.0 * poisson);
        let lambda = 2.0 * mu * poisson / (1.0 - 2.0 * poisson);
        // Standing on one end, it rings with a quarter of a wave along its length.
        let speed = (young / density).sqrt();
        let slowest = FRAC_PI_2 * speed / extents(shape).max_element();
        let triangles = lattice.boundary();
        let spacing = lattice.cell.min_element();
        let elasticity = Elasticity { mu, lambda, retardation: 2.0 * def.damping / slowest };
        let model = Self {
            tets: Tets::new(&lattice.tets, &lattice.points, elasticity),
            #[cfg(feature = "app")]
            mesh: EmbeddedMesh::new(shape, &lattice, &triangles).into(),
            density,
            cells_per_second: speed / spacing,
        };
        let masses = lattice.lumped_masses(density * shape.mass_properties().volume);
        let set = ParticleSet::new(start, lattice.points, masses, triangles, true);
        Ok((Box::new(model), ParticleSet { radius: CLEARANCE * spacing, spacing, friction, ..set }))
    }
}
