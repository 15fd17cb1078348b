//! A solid whose sound is too fast for any substep. All its tetrahedra are solved together, by backward Euler:
//!
//! ```text
//! (M + s K) Δx = s f(ε − θ ε₀) + p       s = h (h + τ)     τ  the viscosity over the stiffness     p  the contacts' impulses
//!                                        θ = τ / (h + τ)   ε  the strain as predicted              ε₀  the last strain
//! ```
//!
//! `K` is corotated. Conjugate gradients solve it, from the factorisation at rest, turned as each point has turned:
//! the stiffness warping of Müller and others. A contact's impulse is spread by the same matrix, so for contacts each
//! point can be as heavy as its share of the whole body.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use super::stiffness::{Element, Factor, Moduli, analyse, symmetric};
use super::tets::Elasticity;
use crate::physics::deformable::damping::as_rigid;
use crate::physics::math::cholesky::Lane;
use crate::physics::parallel::Scratch;
use crate::physics::particles::{ParticleSet, Point};

/// A solve ends once the energy of its error is below this share of that of its answer, or after this many iterations.
const TOLERANCE: f64 = 1e-5;
const MAX_ITERATIONS: usize = 24;
/// Steps that find a saved body's rotations from any guess.
const ALIGNING_STEPS: usize = 30;

#[derive(Clone, Copy)]
struct State {
    rotation: DQuat,
    /// `ε₀`
    strain: DMat3,
}

#[derive(Default)]
struct Work {
    /// Each element's rotation.
    axes: Vec<DMat3>,
    /// The points as predicted, with all of this substep's moves.
    positions: Vec<DVec3>,
    /// The points before the contacts.
    free: Vec<Point>,
    residual: Vec<DVec3>,
    solution: Vec<DVec3>,
    direction: Vec<DVec3>,
    image: Vec<DVec3>,
    by_rank: Vec<Lane>,
}

#[derive(Clone)]
pub(crate) struct Stiff {
    elements: Arc<[Element]>,
    /// For each point, the element that it turns with.
    owners: Arc<[u32]>,
    elasticity: Elasticity,
    states: Vec<State>,
    factor: Option<Arc<Factor>>,
    work: Scratch<Work>,
}

impl State {
    /// Turns `R` towards the rotation of `F`, and returns it.
    #[inline]
    fn follow(&mut self, gradient: DMat3) -> DMat3 {
        let local = DMat3::from_quat(self.rotation).transpose() * gradient;
        let axis = DVec3::new(
            local.y_axis.z - local.z_axis.y,
            local.z_axis.x - local.x_axis.z,
            local.x_axis.y - local.y_axis.x,
        );
        let turn = DQuat::from_vec4(axis.extend(1.0 + local.diagonal().element_sum().abs()));
        self.rotation = (self.rotation * turn).normalize();
        DMat3::from_quat(self.rotation)
    }
}

fn dot(a: &[DVec3], b: &[DVec3]) -> f64 {
    a.iter().zip(b).map(|(a, &b)| a.dot(b)).sum()
}

impl Stiff {
    /// Returns `None` if there are too many points to factorise.
    pub(super) fn new(tets: &[[u32; 4]], rest: &[Vec3], elasticity: Elasticity) -> Option<Self> {
        let elements: Arc<[_]> = tets.iter().map(|&tet| Element::new(tet, rest)).collect();
        analyse(&elements, rest.len())?;
        let mut owners = vec![0; rest.len()];
        (0..).zip(tets).for_each(|(index, tet)| tet.iter().for_each(|&corner| owners[corner as usize] = index));
        let states = vec![State { rotation: DQuat::IDENTITY, strain: DMat3::ZERO }; tets.len()];
        let (owners, work) = (owners.into(), Scratch::default());
        Some(Self { elements, owners, elasticity, states, factor: None, work })
    }

    /// Finds the rotations afresh, starting from `guess`, and takes the body to be at rest in its present shape.
    pub fn align(&mut self, points: &[Point], guess: Quat) {
        let positions: Vec<_> = points.iter().map(|point| point.position().as_dvec3()).collect();
        for (element, state) in self.elements.iter().zip(&mut self.states) {
            let gradient = element.gradient(&positions);
            state.rotation = guess.as_dquat();
            (0..ALIGNING_STEPS).for_each(|_| _ = state.follow(gradient));
            state.strain = symmetric(state.follow(gradient).transpose() * gradient) - DMat3::IDENTITY;
        }
    }

    /// Corrects the predicted positions by its elasticity.
    pub fn solve(&mut self, set: &mut ParticleSet, substep: f32) {
        let Elasticity { mu, lambda, retardation } = self.elasticity;
        let scale = f64::from(substep * (substep + retardation));
        let moduli = Moduli { mu: f64::from(mu) * scale, lambda: f64::from(lambda) * scale };
        let memory = f64::from(retardation / (substep + retardation));
        self.factorise(set, moduli);
        let Work { axes, positions, residual, .. } = &mut self.work.0;
        positions.clear();
        positions.extend(set.points.iter().map(|point| point.position().as_dvec3()));
        residual.clear();
        residual.resize(set.len(), DVec3::ZERO);
        axes.clear();
        for (element, state) in self.elements.iter().zip(&mut self.states) {
            let gradient = element.gradient(positions);
            let rotation = state.follow(gradient);
            let strain = symmetric(rotation.transpose() * gradient) - DMat3::IDENTITY;
            element.resist(state.strain * memory - strain, rotation, moduli, residual);
            axes.push(rotation);
        }
        self.displace(&mut set.points);
    }

    /// Makes the points as heavy as contacts may take them to be. By mass splitting, `A⁻¹` among the `n` that are
    /// touched is at most `γ w + n w_rigid`, where `γ` is the factor's `softest`.
    pub fn stiffen(&mut self, set: &mut ParticleSet) {
        let touched = set.touched.iter().filter(|&&is_touched| is_touched).count();
        set.points.clone_into(&mut self.work.0.free);
        let (center, inverse_inertia) = as_rigid(set, |index| set.masses[index]);
        let [inverse_mass, turning] = [set.mass().recip(), inverse_inertia.diagonal().element_sum() as f32];
        let softest = self.factor.as_ref().map_or(1.0, |factor| factor.softest as f32);
        for point in &mut set.points {
            // The trace of `[r]ᵀ I⁻¹ [r]` bounds the turn's part, for any direction.
            let arm = point.position() - center;
            let rigid =
                inverse_mass + turning * arm.length_squared() - arm.dot((inverse_inertia * arm.as_dvec3()).as_vec3a());
            point.set_inverse_mass(point.inverse_mass().min(softest * point.inverse_mass() + touched as f32 * rigid));
        }
    }

    /// Replaces the moves that the contacts gave the heavy points by the whole body's answer to their impulses.
    pub fn spread(&mut self, set: &mut ParticleSet) {
        let Work { free, residual, .. } = &mut self.work.0;
        for ((point, &free), impulse) in set.points.iter_mut().zip(&*free).zip(residual) {
            let shift = point.position() - free.position();
            *impulse = (shift / point.inverse_mass().max(f32::MIN_POSITIVE)).as_dvec3();
            *point = free;
        }
        self.displace(&mut set.points);
        let Work { axes, positions, .. } = &self.work.0;
        for ((element, state), rotation) in self.elements.iter().zip(&mut self.states).zip(axes) {
            state.strain = symmetric(rotation.transpose() * element.gradient(positions)) - DMat3::IDENTITY;
        }
    }

    /// It is only a preconditioner, so the mass that liquid adds needs no new one.
    fn factorise(&mut self, set: &ParticleSet, moduli: Moduli) {
        let mass =
            |(point, &mass): (&Point, &f32)| if point.inverse_mass() > 0.0 { mass.into() } else { f64::INFINITY };
        let masses = || set.points.iter().zip(&set.masses).map(mass);
        if !self.factor.as_ref().is_some_and(|old| old.moduli == moduli && masses().eq(old.masses.iter().copied())) {
            let matrix = analyse(&self.elements, set.len()).expect("it was analysed when it was made");
            self.factor =
                Some(Factor::new(matrix, &self.elements, &set.surface.rest, masses().collect(), moduli).into());
        }
    }

    /// Moves the points by `A⁻¹` of the residual.
    fn displace(&mut self, points: &mut [Point]) {
        let Some(factor) = &self.factor else { return };
        let Work { axes, positions, residual, solution, direction, image, by_rank, .. } = &mut self.work.0;
        for vectors in [&mut *solution, direction, image] {
            vectors.clear();
            vectors.resize(points.len(), DVec3::ZERO);
        }
        let inverse_mass = |point: usize| f64::from(points[point].inverse_mass());
        let turn = |point: usize| axes[self.owners[point] as usize];
        let (mut energy, mut last) = (0.0, f64::MAX);
        for _ in 0..MAX_ITERATIONS {
            // `M⁻¹` bounds `A⁻¹`, and costs no solve.
            let bound: f64 =
                (0..points.len()).map(|point| residual[point].length_squared() * inverse_mass(point)).sum();
            if bound <= TOLERANCE * energy {
                break;
            }
            let is_free = |point: usize| f64::from(inverse_mass(point) > 0.0);
            (0..points.len()).for_each(|at| image[at] = turn(at).transpose() * residual[at] * is_free(at));
            factor.solve(image, by_rank);
            (0..points.len()).for_each(|at| image[at] = turn(at) * image[at] * is_free(at));
            let error = dot(residual, image);
            if error <= TOLERANCE * energy {
                break;
            }
            for (point, (direction, image)) in direction.iter_mut().zip(&mut *image).enumerate() {
                *direction = *image + *direction * (error / last);
                *image = *direction / inverse_mass(point).max(f64::MIN_POSITIVE);
            }
            for (element, &rotation) in self.elements.iter().zip(&*axes) {
                element.resist(
                    symmetric(rotation.transpose() * element.gradient(direction)),
                    rotation,
                    factor.moduli,
                    image,
                );
            }
            let length = error / dot(direction, image);
            for point in 0..points.len() {
                solution[point] += direction[point] * length;
                residual[point] -= image[point] * length;
            }
            energy += error * length;
            last = error;
        }
        for ((point, position), &shift) in points.iter_mut().zip(positions).zip(&*solution) {
            point.shift(shift.as_vec3a());
            *position += shift;
        }
    }

    /// A clone shares the factorisation.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.states[..])
    }
}
