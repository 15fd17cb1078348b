//! Where the cracks of a blow run. The pieces are Voronoi cells, whose seeds crowd round the blow.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat3A, Vec3, Vec3A};

use super::shards::{Shard, shards};
use super::{facets, voronoi};
use crate::physics::body::{BodyRef, Fracture};
use crate::physics::geometry::Polytope;
use crate::physics::math::{GOLDEN_ANGLE, Portable, bits_of};
use crate::physics::parallel::{Pool, Shared};

/// The most cells that one blow makes.
pub(crate) const MAX_SHARDS: usize = 100;
/// A cell of wood is this many times as long as it is wide.
const GRAIN: f32 = 5.0;
/// Glass is a pane if it is thinner than this share of its width. Its cracks then run straight through.
const PANE: f32 = 0.25;
/// Seeds are drawn until enough are far enough apart, but only this many times over.
const TRIES: usize = 4;

impl Fracture {
    /// The cells that the least blow makes, and the share of its energy that then throws them apart.
    fn character(self) -> (f32, f32) {
        match self {
            Self::Glass => (12.0, 0.3),
            Self::Stone => (4.0, 0.2),
            Self::Wood => (3.0, 0.1),
        }
    }
}

/// How many cells a blow of `overload` times the breaking energy makes.
pub(crate) fn shard_count(fracture: Fracture, overload: f32) -> usize {
    ((fracture.character().0 * overload.libm_pow(2.0 / 3.0)).round() as usize).min(MAX_SHARDS)
}

/// Up to `count` cells of a body that is struck at `blow`, in its own frame, and has taken up `energy` joules.
pub(crate) fn shatter(body: BodyRef, blow: Vec3, count: usize, energy: f32, pool: &Pool) -> Vec<Shard> {
    let def = body.to_def();
    let solid: Vec<_> = facets::parts(&def.shape).iter().map(facets::polytope).collect();
    let properties = def.shape.solid_mass_properties();
    let (axes, extents) = (Mat3A::from_quat(properties.axes), properties.extents());
    let blow = Vec3A::from(blow);
    let random = Rng::with_seed(blow.to_array().into_iter().fold(0, |seed, it| seed << 21 ^ u64::from(bits_of(it))));
    let mut sower = Sower { center: properties.center, axes, extents, blow, random };
    let mut grain = Vec3A::ONE;
    if def.fracture == Fracture::Wood {
        grain[extents.max_position()] = GRAIN.recip();
    }
    let stretch = Mat3A::from_diagonal(grain.into()) * axes.transpose();

    let smallest = def.least_piece();
    let candidates = match def.fracture {
        Fracture::Glass => sower.web(count, smallest),
        Fracture::Stone | Fracture::Wood => (0..TRIES * count).map(|_| sower.scattered()).collect(),
    };
    let mut seeds = Vec::<Vec3A>::new();
    for candidate in candidates {
        if seeds.len() < count && seeds.iter().all(|seed| seed.distance(candidate) > 0.5 * smallest) {
            seeds.push(candidate);
        }
    }
    let mut cells = cells(&seeds, &stretch, &solid, pool);
    // The cell of a seed that is left out goes to its neighbours, so no other becomes too small.
    let mut spans = cells.iter().map(voronoi::span);
    seeds.retain(|_| spans.next().is_some_and(|span| span >= smallest));
    if seeds.len() < 2 {
        return Vec::new();
    } else if cells.iter().filter(|cell| !cell.is_empty()).count() > seeds.len() {
        cells = self::cells(&seeds, &stretch, &solid, pool);
    }
    let mut parts: Vec<_> = cells.iter().flatten().map(|polytope| (polytope, None)).collect();
    pool.run(Shared::new(&mut parts), |(polytope, part)| *part = facets::hull_part(polytope));
    let parts = parts.into_iter().filter_map(|(_, part)| part).map(|part| (part.shape, part.position));
    shards(body, parts.collect(), def.fracture.character().1 * energy)
}

fn cells(seeds: &[Vec3A], stretch: &Mat3A, solid: &[Polytope], pool: &Pool) -> Vec<voronoi::Cell> {
    let mut cells = vec![Vec::new(); seeds.len()];
    pool.run((0..seeds.len(), Shared::new(&mut cells)), |(own, cell)| {
        *cell = voronoi::cell(seeds[own], seeds, stretch, solid)
    });
    cells
}

/// Places seeds in the box that has a body's moments of inertia.
struct Sower {
    center: Vec3A,
    axes: Mat3A,
    extents: Vec3A,
    blow: Vec3A,
    random: Rng,
}

impl Sower {
    fn anywhere(&mut self) -> Vec3A {
        self.center + self.axes * (self.extents * Vec3A::from([(); 3].map(|()| self.random.f32() - 0.5)))
    }

    /// Anywhere, and then drawn some of the way to the blow.
    fn scattered(&mut self) -> Vec3A {
        let point = self.anywhere();
        self.blow.lerp(point, self.random.f32().sqrt())
    }

    /// On rays from the blow, each with seeds at the same distances: so there are cracks between rays, and rings.
    /// One at the blow makes a small plug, which a light shot can push out.
    fn web(&mut self, count: usize, smallest: f32) -> Vec<Vec3A> {
        let thinnest = self.extents.min_position();
        let [normal, x, y] = [0, 1, 2].map(|next| self.axes.col((thinnest + next) % 3));
        let width = self.extents[(thinnest + 1) % 3].min(self.extents[(thinnest + 2) % 3]);
        let is_pane = self.extents[thinnest] < PANE * width;
        let hub = if is_pane { self.blow - normal * normal.dot(self.blow - self.center) } else { self.blow };
        let rings = ((0.3 * count as f32).sqrt().round() as usize).max(1);
        let first_angle = TAU * self.random.f32();
        let reach = 0.4 * self.extents.length();
        let mut seeds = vec![hub];
        for ray in 0..count.div_ceil(rings) {
            let (sin, cos) = (first_angle + GOLDEN_ANGLE * ray as f32).libm_sin_cos();
            let direction = if is_pane { x * cos + y * sin } else { (self.anywhere() - hub).normalize_or(x) };
            for ring in 0..rings {
                let share = (ring as f32 + 0.9 + 0.2 * self.random.f32()) / (rings as f32 + 0.5);
                seeds.push(hub + direction * (reach * share.libm_pow(1.5)).max(1.1 * smallest));
            }
        }
        seeds
    }
}
