//! The description of a soft body, and the tetrahedra that it stands for.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

#[cfg(feature = "app")]
use super::embedding::EmbeddedMesh;
use super::lattice::Lattice;
use super::stiff::Stiff;
use super::stiffness::{Element, analyse};
use super::tets::{Elasticity, Tets};
use crate::physics::deformable::bundle::{SUBSTEP_RATES, Substep};
use crate::physics::error::{Error, check_range};
use crate::physics::math::Portable;
use crate::physics::particles::{ParticleSet, Start, cells_along, check_cells};
use crate::physics::shape::Shape;
use crate::physics::shortfall::Shortfall;

/// An elastic solid. Start from [`SoftBody::new`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftBody {
    /// Its shape at rest.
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
        let spacing = (size.element_product().libm_cbrt() / 6.0).max(size.max_element() / 40.0).clamp(0.001, 100.0);
        Self { shape, spacing, density: 1000.0, young: 100_000.0, poisson: 0.4, damping: 0.05, friction: 0.6 }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.shape.validate()?;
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

    /// Lowers a modulus that cannot be reached. Any can, unless the lattice is too large to be solved together.
    pub(crate) fn cap(&mut self) -> Option<Shortfall> {
        let size = extents(&self.shape);
        let spacing = (size / cells_along(size, self.spacing).as_vec3()).min_element();
        let most = self.density * (SUBSTEP_RATES[1] * spacing / SUBSTEPS_PER_CELL).squared();
        let is_too_large = || {
            let lattice = Lattice::fill(&self.shape, self.spacing);
            let elements: Vec<_> = lattice.tets.iter().map(|&tet| Element::new(tet, &lattice.points)).collect();
            analyse(&elements, lattice.points.len()).is_none()
        };
        (self.young > most && is_too_large())
            .then(|| Shortfall::clamp("young", &mut self.young, [1.0, most], "A larger `spacing` reaches more"))?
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

/// Sound takes this many substeps to cross a cell, if tetrahedra are solved one by one. With fewer they are too soft.
const SUBSTEPS_PER_CELL: f32 = 6.0;
/// If they are solved together, a contact gives way by its load times `h²`, over about this share of the body's mass.
const CONTACT_MASS: f32 = 0.2;
/// It may give by this share of a cell.
const MAX_GIVE: f32 = 0.02;

/// How the tetrahedra are solved.
#[derive(Clone)]
enum Method {
    /// One by one, in this many substeps a second.
    Local(Tets, f32),
    Together(Box<Stiff>),
}

#[derive(Clone)]
pub(crate) struct SoftBodyModel {
    method: Method,
    #[cfg(feature = "app")]
    pub mesh: std::sync::Arc<EmbeddedMesh>,
    pub density: f32,
}

impl SoftBodyModel {
    pub fn new(def: &SoftBody, start: Start) -> Result<(Box<Self>, ParticleSet), Error> {
        let SoftBody { ref shape, density, young, poisson, friction, .. } = *def;
        let lattice = Lattice::fill(shape, def.spacing);
        let is_open = matches!(shape, Shape::Mesh(mesh) if !mesh.encloses_volume());
        if lattice.tets.is_empty() && is_open {
            return Err(Error::invalid("shape", "is an open mesh that wraps round no cell. For a sheet, use cloth"));
        }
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
        let rate = SUBSTEPS_PER_CELL * speed / spacing;
        let stiff = (rate > SUBSTEP_RATES[1]).then(|| Stiff::new(&lattice.tets, &lattice.points, elasticity)).flatten();
        let local = || Method::Local(Tets::new(&lattice.tets, &lattice.points, elasticity), rate);
        let model = Self {
            method: stiff.map(Box::new).map_or_else(local, Method::Together),
            #[cfg(feature = "app")]
            mesh: EmbeddedMesh::new(shape, &lattice, &triangles).into(),
            density,
        };
        let volume = if is_open { lattice.volume() } else { shape.mass_properties().volume };
        let masses = lattice.lumped_masses(density * volume);
        let set = ParticleSet::new(start, lattice.points, masses, triangles, true);
        Ok((Box::new(model), ParticleSet { radius: CLEARANCE * spacing, spacing, friction, ..set }))
    }

    pub fn align(&mut self, set: &mut ParticleSet, guess: Quat) {
        match &mut self.method {
            Method::Local(tets, _) => tets.align(&mut set.points, guess),
            Method::Together(stiff) => stiff.align(&set.points, guess),
        }
    }

    /// The substeps that it needs in a second. `weight` finds that of all that may lie on it, over its own mass.
    pub fn substep_rate(&self, spacing: f32, weight: impl FnOnce() -> f32) -> f32 {
        match &self.method {
            Method::Local(_, rate) => *rate,
            // It keeps to powers of two, since each change needs a new factorisation.
            Method::Together(_) => {
                let rate = (weight() / (CONTACT_MASS * MAX_GIVE * spacing)).sqrt();
                SUBSTEP_RATES[0] * (rate / SUBSTEP_RATES[0]).libm_log2().ceil().libm_exp2()
            }
        }
    }

    pub fn solve(&mut self, set: &mut ParticleSet, substep: Substep) {
        match &mut self.method {
            Method::Local(tets, _) => tets.solve(&mut set.points, substep),
            Method::Together(stiff) => stiff.solve(set, substep.duration),
        }
    }

    pub fn stiff(&mut self) -> Option<&mut Stiff> {
        if let Method::Together(stiff) = &mut self.method { Some(stiff) } else { None }
    }

    pub fn bytes(&self) -> usize {
        match &self.method {
            Method::Local(tets, _) => tets.bytes(),
            Method::Together(stiff) => stiff.bytes(),
        }
    }
}
