//! Salva's divergence-free SPH, in a tank of one layer of boundary particles.

use salva3d::LiquidWorld;
use salva3d::math::Vector;
use salva3d::object::interaction_groups::InteractionGroups;
use salva3d::object::{Boundary, Fluid};
use salva3d::solver::DFSPHSolver;
use topple_bench::scene::{self, DENSITY, GRAVITY, Matter, Pose, Scene, TIME_STEP};
use topple_bench::worker::{Engine, Failure, Job};

/// Salva gives a particle this share of the cube around it.
const PACKING: f32 = 0.8;
/// The walls are this many times as high as the water starts.
const WALL_HEIGHT: f32 = 2.0;

pub struct Salva {
    world: LiquidWorld,
    /// Salva takes any step whole, however fast the water moves.
    substeps: u32,
}

/// Each cell from `low` up to `high`.
fn cells(low: [i32; 3], high: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (low[0]..high[0]).flat_map(move |x| (low[1]..high[1]).flat_map(move |y| (low[2]..high[2]).map(move |z| [x, y, z])))
}

impl Salva {
    pub fn new(Job { scene, threads, effort }: &Job<Scene>) -> Result<Self, Failure> {
        let [Matter::Dam { block, tank_length, spacing }] = scene.matter[..] else {
            return Err("Salva has only liquid".into());
        };
        rayon::ThreadPoolBuilder::new().num_threads(*threads).use_current_thread().build_global()?;
        let mut solver: DFSPHSolver = DFSPHSolver::new();
        solver.max_density_error = effort.stiffness.unwrap_or(solver.max_density_error);
        // With this radius a particle fills its cell, and the kernel reaches Salva's usual two cells.
        let radius = 0.5 * spacing / PACKING.cbrt();
        let mut world = LiquidWorld::new(solver, radius, spacing / radius, 1.0);

        let count = |size: scene::Vector| size.map(|side| (side / spacing).round() as i32);
        let corner = Vector::new(-0.5 * tank_length, 0.0, -0.5 * block[2]);
        let center = |cell: [i32; 3]| corner + Vector::from(cell.map(|index| (index as f32 + 0.5) * spacing));
        let water = cells([0; 3], count(block)).map(center).collect();
        world.add_fluid(Fluid::new(water, radius, DENSITY, InteractionGroups::default()));

        // Salva weighs a lone layer as if it were solid behind, so it stands further out than a cell's centre.
        let [length, height, width] = count([tank_length, WALL_HEIGHT * block[1], block[2]]);
        let outward = |[x, y, z]: [i32; 3]| {
            let side = |index: i32, end: i32| f32::from(index >= end) - f32::from(index < 0);
            Vector::new(side(x, length), side(y, height), side(z, width))
        };
        let walls = cells([-1; 3], [length + 1, height + 1, width + 1]).filter(|&cell| outward(cell).norm() > 0.0);
        let walls = walls.map(|cell| center(cell) + outward(cell) * (0.1 * spacing)).collect();
        world.add_boundary(Boundary::new(walls, InteractionGroups::default()));
        Ok(Self { world, substeps: effort.substeps.unwrap_or(1) })
    }
}

impl Engine for Salva {
    fn step(&mut self) {
        for _ in 0..self.substeps {
            self.world.step(TIME_STEP / self.substeps as f32, &Vector::new(0.0, -GRAVITY, 0.0));
        }
    }

    fn poses(&self) -> Vec<Pose> {
        Vec::new()
    }

    fn awake_bodies(&self) -> usize {
        0
    }

    fn points(&self) -> Vec<scene::Vector> {
        self.world
            .fluids()
            .as_slice()
            .iter()
            .flat_map(|fluid| fluid.positions.iter().map(|&point| point.into()))
            .collect()
    }
}
