//! Triangle meshes.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec3A};
use rustc_hash::FxBuildHasher;

use super::compound::{Compound, Part};
use super::convex::{Convex, Piece};
use super::decompose::decompose;
use super::mass::{Integrals, MassProperties};
use super::paint::Paint;
use super::{DIMENSIONS, Shape, new_key};
use crate::physics::error::{Error, check_components, check_count};
use crate::physics::geometry::Bvh;
use crate::physics::math::{Aabb, Transform, bits_of};

/// A triangle narrower than this fraction of its length has no reliable normal, and never collides.
const FLAT_TRIANGLE: f64 = 1e-6;
/// An open mesh has the mass of a shell whose thickness is this fraction of its size.
const SHELL_FRACTION: f32 = 0.01;

/// Triangles that are solid from both sides. They need not be welded, closed or tidy.
#[derive(Clone)]
pub struct Mesh(Arc<Data>);

struct Data {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    tree: Bvh,
    bounds: Aabb,
    mass_properties: MassProperties,
    encloses_volume: bool,
    solid: OnceLock<Shape>,
    paint: Option<Arc<Paint>>,
    key: u64,
}

fn has_area([a, b, c]: [Vec3A; 3]) -> bool {
    let [u, v, w] = [b - a, c - a, c - b].map(|edge| edge.as_dvec3());
    let longest = u.length_squared().max(v.length_squared()).max(w.length_squared());
    u.cross(v).length() > (FLAT_TRIANGLE * longest).max(1e-14)
}

/// A closed surface has each edge once in each direction, so `hash(a, b) − hash(b, a)` sums to zero over its edges.
fn is_closed(triangles: impl Iterator<Item = [Vec3A; 3]>) -> bool {
    let bits = |point: Vec3A| point.to_array().map(bits_of);
    let hash = |from, to| FxBuildHasher.hash_one((bits(from), bits(to)));
    let edges = triangles.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    edges.fold(0_u64, |sum, (from, to)| sum.wrapping_add(hash(from, to)).wrapping_sub(hash(to, from))) == 0
}

impl Mesh {
    /// The most triangles, and the most vertices, that a mesh may have.
    pub const MAX_SIZE: usize = 20_000_000;

    /// Each triangle lists three vertices, counter-clockwise from outside.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        Self::painted(vertices, triangles, None)
    }

    /// The same triangles and paint on other vertices. If those are a mirror image, the triangles are turned over.
    pub(crate) fn reshaped(&self, vertices: Vec<Vec3>, is_mirrored: bool) -> Result<Self, Error> {
        if is_mirrored {
            let triangles = self.triangles().iter().map(|&[a, b, c]| [a, c, b]).collect();
            Self::painted(vertices, triangles, self.paint().map(|paint| paint.flipped().into()))
        } else {
            Self::painted(vertices, self.triangles().to_vec(), self.0.paint.clone())
        }
    }

    pub(crate) fn painted(
        vertices: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
        paint: Option<Arc<Paint>>,
    ) -> Result<Self, Error> {
        check_count("vertices", vertices.len(), Self::MAX_SIZE, "entries")?;
        check_count("triangles", triangles.len(), Self::MAX_SIZE, "entries")?;
        vertices.iter().try_for_each(|&vertex| check_components("vertices", vertex, *DIMENSIONS.end()))?;
        if let Some(position) = triangles.as_flattened().iter().position(|&vertex| vertex as usize >= vertices.len()) {
            let triangle = position / 3;
            let vertex = triangles.as_flattened()[position];
            let last = vertices.len() - 1;
            let cause =
                format!("has an index out of range: triangle {triangle} uses vertex {vertex}, and the last is {last}");
            return Err(Error::invalid("triangles", cause));
        }

        let triangle_at = |index: u32| triangles[index as usize].map(|vertex| Vec3A::from(vertices[vertex as usize]));
        let all = || (0..triangles.len() as u32).map(triangle_at);
        let bounds = Aabb::of(all().filter(|&triangle| has_area(triangle)).flatten());
        let size = 2.0 * bounds.half().max_element();
        if !all().any(has_area) || size < *DIMENSIONS.start() {
            return Err(Error::invalid("triangles", "must have some area, but every one is a line or a point"));
        }
        let usable = (0..triangles.len() as u32).filter(|&index| has_area(triangle_at(index)));
        let tree = Bvh::of(usable, |index| Aabb::of(triangle_at(index)));

        let [mut inside, mut shell] = [bounds.center(); 2].map(Integrals::about);
        for triangle in all() {
            inside.add_cone(triangle);
            shell.add_shell(triangle, SHELL_FRACTION * size);
        }
        let encloses_volume = inside.volume.abs() > 1e-3 * shell.volume && is_closed(all());
        let mass_properties = if encloses_volume { inside } else { shell }.finish();
        let solid = OnceLock::new();
        let key = new_key();
        Ok(Self(Arc::new(Data {
            vertices,
            triangles,
            tree,
            bounds,
            mass_properties,
            encloses_volume,
            solid,
            paint,
            key,
        })))
    }

    /// Its vertices, as given.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// Its triangles, as given.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    #[inline]
    pub(crate) fn paint(&self) -> Option<&Paint> {
        self.0.paint.as_deref()
    }

    /// A number that only this mesh and its clones have, for caches.
    pub fn key(&self) -> u64 {
        self.0.key
    }

    /// The hull or compound that collides in its place on a dynamic body. The first call can take a second.
    pub fn solid(&self) -> &Shape {
        self.0.solid.get_or_init(|| {
            let hulls = decompose(self.vertices(), self.triangles());
            if let [hull] = &hulls[..] {
                return Shape::Hull(hull.clone());
            }
            let parts = hulls.into_iter().map(|hull| Part::new(Shape::Hull(hull))).collect();
            let Aabb { min, max } = self.0.bounds;
            let size = (max - min).clamp(Vec3A::splat(*DIMENSIONS.start()), Vec3A::splat(*DIMENSIONS.end())).into();
            let bounding_box = Part { position: self.0.bounds.center().into(), ..Part::new(Shape::Box { size }) };
            let compound = Compound::new(parts).or_else(|_| Compound::new(vec![bounding_box]));
            compound.map_or(Shape::Box { size }, Shape::Compound)
        })
    }

    #[inline]
    pub(super) fn piece(&self, index: u32) -> Piece<'_> {
        let [a, b, c] = self.0.triangles[index as usize].map(|vertex| Vec3A::from(self.0.vertices[vertex as usize]));
        let placement = Transform { translation: a, ..Transform::IDENTITY };
        Piece { convex: Convex::Triangle([b - a, c - a]), placement }
    }

    pub(super) fn radius_about(&self, center: Vec3A) -> f32 {
        let used = self.0.triangles.as_flattened().iter().map(|&vertex| self.0.vertices[vertex as usize]);
        used.map(|vertex| center.distance_squared(vertex.into())).fold(0.0, f32::max).sqrt()
    }

    pub(super) fn tree(&self) -> &Bvh {
        &self.0.tree
    }

    pub(super) fn bounds(&self) -> &Aabb {
        &self.0.bounds
    }

    pub(super) fn mass_properties(&self) -> MassProperties {
        self.0.mass_properties
    }

    pub(crate) fn encloses_volume(&self) -> bool {
        self.0.encloses_volume
    }
}

/// Paint does not count.
impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.vertices(), self.triangles()) == (other.vertices(), other.triangles())
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Mesh").field("triangles", &self.triangles().len()).finish_non_exhaustive()
    }
}
