//! The weave of warp, weft and diagonal threads, each of which is a chain, and how it tears.

use glam::{UVec2, UVec3, Vec2, Vec3};
use rustc_hash::FxHashSet;

use super::Cloth;
use super::self_collision::SelfCollision;
use crate::physics::deformable::bundle::Substep;
use crate::physics::deformable::chains::{Chain, Chains};
use crate::physics::error::Error;
use crate::physics::math::{Portable, cells_in};
use crate::physics::particles::{Motion, ParticleSet, Start, Surface, edge, edges};

#[derive(Clone)]
pub(crate) struct ClothModel {
    pub def: Cloth,
    chains: Chains,
    self_collision: Option<SelfCollision>,
}

/// Half at either end, where a point has cloth on one side only.
fn share(index: u32, count: u32) -> f32 {
    if index == 0 || index + 1 == count { 0.5 } else { 1.0 }
}

impl ClothModel {
    pub fn new(def: &Cloth, start: Start) -> (Box<Self>, ParticleSet) {
        let counts @ UVec2 { x: nx, y: nz } = UVec2::from(def.resolution);
        let size = Vec2::from(def.size);
        let cell = size / (counts - 1).as_vec2();
        let grid = |counts: UVec2| cells_in(counts.extend(1)).map(UVec3::truncate);
        let point = |at: UVec2| (at.as_dvec2() / (counts - 1).as_dvec2() - 0.5).as_vec2() * size;
        let rest: Vec<_> = grid(counts).map(point).map(|point| Vec3::new(point.x, 0.0, point.y)).collect();
        let cell_mass = def.mass / (counts - 1).element_product() as f32;
        let masses = grid(counts).map(|at| cell_mass * share(at.x, nx) * share(at.y, nz)).collect();
        // Diagonals alternate, so that the sheet has no grain and they join up into threads.
        let halves = |at: UVec2| {
            let [a, b, c, d] = [0, 1, nx, nx + 1].map(|step| at.x + nx * at.y + step);
            if at.element_sum().is_multiple_of(2) { [[a, c, d], [a, d, b]] } else { [[a, c, b], [b, c, d]] }
        };
        let triangles = grid(counts - 1).flat_map(halves).collect();
        let chains = Chains::new(weave(def, cell), &rest);
        let set = ParticleSet::new(start, rest, masses, triangles, false);
        let self_collision = def.self_collision.then(|| SelfCollision::new(def, cell, &set.surface));
        let model = Self { def: *def, chains, self_collision };
        let radius = 0.5 * def.thickness;
        (Box::new(model), ParticleSet { radius, spacing: cell.min_element(), friction: def.friction, ..set })
    }

    pub fn solve(&mut self, set: &mut ParticleSet, motion: &mut Motion, substep: Substep) {
        self.chains.solve(set, substep);
        if let Some(self_collision) = &mut self.self_collision {
            self_collision.solve(set, motion, substep);
        }
    }

    pub fn torn(&self) -> &[[u32; 2]] {
        &self.chains.torn
    }

    pub fn cut(&mut self, links: &[[u32; 2]], surface: &mut Surface) -> Result<(), Error> {
        let mut links: Vec<_> = links.iter().copied().map(edge).collect();
        links.sort_unstable();
        self.chains.cut(|link| links.binary_search(&link).is_ok());
        if let Some([a, b]) = links.iter().find(|link| self.torn().binary_search(link).is_err()) {
            return Err(Error::invalid("torn", format!("names points {a} and {b}, which no thread joins")));
        }
        self.fray(surface);
        Ok(())
    }

    /// Opens the surface where links broke in this step.
    pub fn tear(&mut self, surface: &mut Surface) {
        if self.def.tear.is_some() && self.chains.collect_broken() {
            self.fray(surface);
        }
    }

    /// Takes away the triangles that have lost an edge, and the links that then have no triangle to show them.
    fn fray(&mut self, surface: &mut Surface) {
        let [nx, nz] = self.def.resolution;
        let mut near_tear = vec![false; (nx * nz) as usize];
        let is_near = |near_tear: &[bool], triangle: &[u32; 3]| triangle.iter().any(|&point| near_tear[point as usize]);
        let is_whole = |triangle| edges(triangle).iter().all(|edge| self.torn().binary_search(edge).is_err());
        self.torn().as_flattened().iter().for_each(|&point| near_tear[point as usize] = true);
        let (kept, lost): (Vec<_>, Vec<_>) =
            surface.triangles.iter().partition(|&&triangle| !is_near(&near_tear, &triangle) || is_whole(triangle));
        lost.as_flattened().iter().for_each(|&point| near_tear[point as usize] = true);
        let mut exposed: FxHashSet<_> = lost.iter().copied().flat_map(edges).collect();
        let shown = kept.iter().copied().filter(|triangle| is_near(&near_tear, triangle)).flat_map(edges);
        shown.for_each(|edge| _ = exposed.remove(&edge));
        self.chains.cut(|link| near_tear[link[0] as usize] && exposed.contains(&link));

        *surface = Surface::new(kept, surface.rest.clone(), false);
        self.self_collision.iter_mut().for_each(|self_collision| self_collision.tear(&self.def, surface));
    }

    pub fn bytes(&self) -> usize {
        self.chains.bytes() + self.self_collision.as_ref().map_or(0, SelfCollision::bytes)
    }
}

/// The diagonals come first, so that the stiff warp and weft are solved last and hold best.
fn weave(def: &Cloth, cell: Vec2) -> Vec<Chain> {
    let [nx, nz] = def.resolution.map(|count| count as i32);
    let run = |(i, k): (i32, i32), (along_x, along_z): (i32, i32)| -> Vec<u32> {
        let places = (0..).map(|step| (i + step * along_x, k + step * along_z));
        places.take_while(|(i, k)| (0..nx).contains(i) && *k < nz).map(|(i, k)| (i + nx * k) as u32).collect()
    };
    // A diagonal carries little force, so it breaks by length: further than whole threads could let it stretch.
    let max_stretch = def.tear.map_or(f32::INFINITY, |tear| 1.5 * (1.0 + tear / def.stretch));
    let chain = |points, stiffness, bend, max_tension| Chain { points, stiffness, bend, max_tension, max_stretch };
    let mut chains = Vec::new();
    for (side, lean) in [(0, 1), (nx - 1, -1)] {
        let starts = (0..nx).map(|i| (i, 0)).chain((1..nz).map(|k| (side, k))).filter(|(i, k)| (i + k) % 2 == 0);
        let stiffness = def.shear * cell.length_squared() / cell.element_product();
        let diagonals = starts.map(|start| run(start, (lean, 1))).filter(|points| points.len() > 1);
        chains.extend(diagonals.map(|points| chain(points, stiffness, 0.0, f32::INFINITY)));
    }
    for (count, direction, length, width) in [(nz, (1, 0), cell.x, cell.y), (nx, (0, 1), cell.y, cell.x)] {
        chains.extend((0..count).map(|index| {
            let points = run((index * direction.1, index * direction.0), direction);
            let width = width * share(index as u32, count as u32);
            let max_tension = def.tear.map_or(f32::INFINITY, |tear| tear * width);
            chain(points, def.stretch * width / length, def.bend * width / length.cubed(), max_tension)
        }));
    }
    chains
}
