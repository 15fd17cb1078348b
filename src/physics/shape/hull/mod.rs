//! Convex polyhedra, laid out for fast support queries.

mod faces;
mod surface;

use std::sync::Arc;

use glam::{Mat3A, Quat, Vec3, Vec3A, Vec4};

use self::faces::Polygon;
use super::mass::{Integrals, MassProperties};
use super::{DIMENSIONS, new_key};
use crate::physics::error::{Error, check_components};
use crate::physics::geometry::distance_to_hull;
use crate::physics::math::Aabb;
use crate::physics::memory::{prefetch, prefetch_bytes};

/// A point within this fraction of the hull's size from the hull of the others is left out, as noise.
const RELATIVE_TOLERANCE: f32 = 1e-4;

/// The smallest convex solid around some points.
#[derive(Clone)]
pub struct Hull(Arc<Data>);

struct Data {
    /// The x, y and z of four vertices at a time, for support queries on SIMD lanes.
    columns: Vec<[Vec4; 3]>,
    vertices: Vec<Vec3>,
    planes: Vec<Plane>,
    face_vertices: Lists,
    vertex_faces: Lists,
    mass_properties: MassProperties,
    radius: f32,
    thickness: f32,
    key: u64,
}

/// A face's outward normal and its distance from the origin, in one 16-byte load.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Plane {
    normal: Vec3,
    offset: f32,
}

/// Short lists, stored end to end.
struct Lists {
    items: Vec<u16>,
    starts: Vec<u16>,
}

impl Lists {
    fn new(lists: impl Iterator<Item = impl IntoIterator<Item = u16>>) -> Self {
        let mut items = Vec::new();
        let mut starts = vec![0];
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u16);
        }
        Self { items, starts }
    }

    fn get(&self, index: usize) -> &[u16] {
        &self.items[self.starts[index].into()..self.starts[index + 1].into()]
    }
}

/// Drops each point that lies within `tolerance` of the hull of the rest.
fn drop_redundant(points: &mut Vec<Vec3>, tolerance: f32) {
    for index in (0..points.len()).rev() {
        let point = points.remove(index);
        if points.len() < 4 || distance_to_hull(point, points) > tolerance {
            points.insert(index, point);
        }
    }
}

impl Hull {
    /// A hull keeps at most this many vertices: those that stand out furthest.
    pub const MAX_VERTICES: usize = 256;

    /// Points inside, repeated or on a face are dropped. Points that enclose no volume are refused.
    pub fn new(points: &[Vec3]) -> Result<Self, Error> {
        points.iter().try_for_each(|&point| check_components("points", point, *DIMENSIONS.end()))?;
        let (coarse, width) = surface::build(points, 0.1 * RELATIVE_TOLERANCE, Self::MAX_VERTICES)?;
        let mut vertices = if points.len() <= Self::MAX_VERTICES { points.to_vec() } else { coarse.vertices };
        let size = 2.0 * Aabb::of(vertices.iter().map(|&vertex| vertex.into())).half().max_element();
        let tolerance = (RELATIVE_TOLERANCE * size).min(0.02 * width);
        drop_redundant(&mut vertices, tolerance);
        let (surface, _) = surface::build(&vertices, 0.0, Self::MAX_VERTICES)?;
        Ok(Self::assemble(&faces::merge(&surface, tolerance), surface.vertices))
    }

    /// The hull of a convex solid whose faces are known, each counter-clockwise from outside. It needs no Quickhull,
    /// but is `None` if they are not closed or have a detail so fine that `new` should judge it.
    pub(crate) fn of_faces(vertices: &[Vec3], faces: impl Iterator<Item = Vec<u16>>) -> Option<Self> {
        let size = 2.0 * Aabb::of(vertices.iter().map(|&vertex| vertex.into())).half().max_element();
        let fine = (10.0 * RELATIVE_TOLERANCE * size).max(*DIMENSIONS.start());
        let polygon = |indices: Vec<u16>| {
            let corner = |place: usize| Vec3A::from(vertices[usize::from(indices[place % indices.len()])]);
            let edges = || (0..indices.len()).map(|place| [place, place + 1].map(|end| corner(end) - corner(0)));
            let area: Vec3A = edges().map(|[from, to]| from.cross(to)).sum();
            let is_sound =
                edges().all(|[from, to]| from.distance(to) > fine && area.length() > fine * from.distance(to));
            is_sound.then(|| Polygon { normal: area.normalize(), vertices: indices })
        };
        let polygons: Vec<_> = faces.map(polygon).collect::<Option<_>>()?;
        let corners: usize = polygons.iter().map(|polygon| polygon.vertices.len()).sum();
        // Euler's V − E + F = 2.
        let is_closed = 2 * (vertices.len() + polygons.len()) == 4 + corners;
        let hull = (is_closed && (4..=Self::MAX_VERTICES).contains(&vertices.len()))
            .then(|| Self::assemble(&polygons, vertices.to_vec()));
        hull.filter(|hull| hull.thickness() > fine)
    }

    fn assemble(polygons: &[Polygon], vertices: Vec<Vec3>) -> Self {
        let vertex = |index: u16| Vec3A::from(vertices[usize::from(index)]);
        let mut integrals = Integrals::about(vertex(0));
        let mut vertex_faces = vec![Vec::new(); vertices.len()];
        let mut planes = Vec::new();
        for (face, Polygon { vertices: indices, normal }) in (0..).zip(polygons) {
            indices[1..].windows(2).for_each(|edge| integrals.add_cone([indices[0], edge[0], edge[1]].map(vertex)));
            indices.iter().for_each(|&index| vertex_faces[usize::from(index)].push(face));
            let offset = indices.iter().map(|&index| normal.dot(vertex(index))).fold(f32::MIN, f32::max);
            planes.push(Plane { normal: (*normal).into(), offset });
        }
        let mass_properties = integrals.finish();
        let center = mass_properties.center;
        let depth = |plane: &Plane| -plane.normal.extend(plane.offset).dot(center.extend(-1.0));
        let column = |four: &[Vec3], axis: usize| Vec4::from([0, 1, 2, 3].map(|lane| four[lane % four.len()][axis]));
        Self(Arc::new(Data {
            columns: vertices.chunks(4).map(|four| [0, 1, 2].map(|axis| column(four, axis))).collect(),
            radius: vertices.iter().map(|&vertex| center.distance(vertex.into())).fold(0.0, f32::max),
            thickness: planes.iter().map(depth).fold(f32::MAX, f32::min).max(1e-5),
            face_vertices: Lists::new(polygons.iter().map(|polygon| polygon.vertices.iter().copied())),
            vertex_faces: Lists::new(vertex_faces.into_iter()),
            vertices,
            planes,
            mass_properties,
            key: new_key(),
        }))
    }

    /// Its vertices, in the order in which they were given.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// Each face's vertices, counter-clockwise from outside.
    pub fn faces(&self) -> impl Iterator<Item = &[u16]> {
        (0..self.0.planes.len()).map(|face| self.0.face_vertices.get(face))
    }

    /// Its volume, in m³.
    pub fn volume(&self) -> f32 {
        self.0.mass_properties.volume
    }

    /// A number that only this hull and its clones have, for caches.
    pub fn key(&self) -> u64 {
        self.0.key
    }

    /// Prefetches what `prefetch_surface` reads.
    pub(crate) fn prefetch_header(&self) {
        prefetch_bytes(Arc::as_ptr(&self.0), 0..size_of::<Data>());
    }

    /// Prefetches the start of each list that a collision test reads.
    pub(crate) fn prefetch_surface(&self) {
        let Data { columns, vertices, planes, face_vertices, vertex_faces, .. } = &*self.0;
        prefetch_bytes(columns.as_ptr(), 0..256);
        prefetch_bytes(vertices.as_ptr(), 0..256);
        prefetch_bytes(planes.as_ptr(), 0..256);
        for list in [&face_vertices.items, &face_vertices.starts, &vertex_faces.items, &vertex_faces.starts] {
            prefetch(list.as_ptr());
        }
    }

    #[inline]
    fn support_index(&self, direction: Vec3A) -> usize {
        let [x, y, z] = direction.to_array().map(Vec4::splat);
        let mut best = Vec4::MIN;
        let mut best_index = Vec4::ZERO;
        let mut index = Vec4::new(0.0, 1.0, 2.0, 3.0);
        for four in &self.0.columns {
            let heights = four[0] * x + four[1] * y + four[2] * z;
            best_index = Vec4::select(heights.cmpgt(best), index, best_index);
            best = best.max(heights);
            index += 4.0;
        }
        // The lowest index wins a tie, so a repeated vertex in the last column never does.
        Vec4::select(best.cmplt(Vec4::splat(best.max_element())), Vec4::MAX, best_index).min_element() as u8 as usize
    }

    #[inline]
    pub(super) fn support_vertex(&self, direction: Vec3A) -> (Vec3A, u8) {
        let index = self.support_index(direction);
        (self.0.vertices[index].into(), index as u8)
    }

    /// The normal and vertices of the face, of those at the support point, that is best aligned with `direction`.
    pub(super) fn support_face(&self, direction: Vec3A) -> (Vec3A, &[u16]) {
        let normal = |face: usize| Vec3A::from(self.0.planes[face].normal);
        let mut best = (f32::MIN, 0);
        for &face in self.0.vertex_faces.get(self.support_index(direction)) {
            let alignment = normal(face.into()).dot(direction);
            best = if alignment > best.0 { (alignment, face.into()) } else { best };
        }
        (normal(best.1), self.0.face_vertices.get(best.1))
    }

    pub(super) fn bounds(&self, rotation: Quat) -> Aabb {
        let rows = Mat3A::from_quat(rotation.conjugate()).to_cols_array_2d();
        let (mut min, mut max) = ([Vec4::MAX; 3], [Vec4::MIN; 3]);
        for four in &self.0.columns {
            for (axis, [x, y, z]) in rows.into_iter().enumerate() {
                let heights = four[0] * x + four[1] * y + four[2] * z;
                (min[axis], max[axis]) = (min[axis].min(heights), max[axis].max(heights));
            }
        }
        Aabb { min: min.map(Vec4::min_element).into(), max: max.map(Vec4::max_element).into() }
    }

    pub(super) fn radius_about(&self, center: Vec3A) -> f32 {
        self.0.vertices.iter().map(|&vertex| center.distance(vertex.into())).fold(0.0, f32::max)
    }

    pub(crate) fn planes(&self) -> impl Iterator<Item = (Vec3A, f32)> {
        self.0.planes.iter().map(|plane| (plane.normal.into(), plane.offset))
    }

    pub(super) fn bounding_sphere(&self) -> (Vec3A, f32) {
        (self.0.mass_properties.center, self.0.radius)
    }

    pub(super) fn thickness(&self) -> f32 {
        self.0.thickness
    }

    pub(super) fn mass_properties(&self) -> MassProperties {
        self.0.mass_properties
    }
}

impl PartialEq for Hull {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.vertices() == other.vertices()
    }
}

impl std::fmt::Debug for Hull {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_list().entries(self.vertices()).finish()
    }
}
