//! Convex polyhedra, laid out for fast support queries.

mod faces;
mod quickhull;

use std::sync::Arc;

use glam::{Mat3A, Quat, Vec3, Vec3A, Vec4};

use self::faces::Polygon;
use super::face::{Face, MAX_FACE_CORNERS};
use super::mass::{Distribution, Integrals};
use super::{DIMENSIONS, new_key};
use crate::physics::error::{Error, check_components};
use crate::physics::geometry::distance_to_points;
use crate::physics::math::Aabb;
use crate::physics::memory::{prefetch, prefetch_bytes};

/// A point within this share of the hull's size from the surface that the others make is left out.
const DETAIL_SHARE: f32 = 1e-4;

/// The smallest convex solid around some points.
#[derive(Clone)]
pub struct Hull(Arc<Data>);

struct Data {
    /// The x, y and z of four vertices at a time.
    columns: Vec<[Vec4; 3]>,
    vertices: Vec<Vec3>,
    /// Each face's outward normal, and its distance from the origin.
    planes: Vec<Vec4>,
    face_corners: Lists,
    vertex_faces: Lists,
    distribution: Distribution,
    radius: f32,
    thickness: f32,
    key: u64,
}

/// Short lists, end to end.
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

/// Drops each point that lies within `detail` of the hull of the rest.
fn keep_corners(points: &mut Vec<Vec3>, detail: f32) {
    for index in (0..points.len()).rev() {
        let point = points.remove(index);
        if points.len() < 4 || distance_to_points(point, points) > detail {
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
        let (rough, width) = quickhull::build(points, 0.1 * DETAIL_SHARE, Self::MAX_VERTICES)?;
        let mut vertices = if points.len() <= Self::MAX_VERTICES { points.to_vec() } else { rough.vertices };
        let size = 2.0 * Aabb::of(vertices.iter().map(|&vertex| vertex.into())).half().max_element();
        let detail = (DETAIL_SHARE * size).min(0.02 * width);
        keep_corners(&mut vertices, detail);
        let (surface, _) = quickhull::build(&vertices, 0.0, Self::MAX_VERTICES)?;
        Ok(Self::assemble(&faces::merge(&surface, detail), surface.vertices))
    }

    fn assemble(polygons: &[Polygon], vertices: Vec<Vec3>) -> Self {
        let vertex = |index: u16| Vec3A::from(vertices[usize::from(index)]);
        let mut integrals = Integrals::about(vertex(0));
        let mut vertex_faces = vec![Vec::new(); vertices.len()];
        let mut planes = Vec::new();
        for (index, Polygon { corners, normal }) in (0..).zip(polygons) {
            for pair in corners[1..].windows(2) {
                integrals.add_cone([corners[0], pair[0], pair[1]].map(vertex));
            }
            corners.iter().for_each(|&corner| vertex_faces[usize::from(corner)].push(index));
            planes
                .push(normal.extend(corners.iter().map(|&corner| normal.dot(vertex(corner))).fold(f32::MIN, f32::max)));
        }
        let distribution = integrals.finish();
        let center = distribution.center;
        let column = |four: &[Vec3], axis: usize| Vec4::from([0, 1, 2, 3].map(|lane| four[lane % four.len()][axis]));
        Self(Arc::new(Data {
            columns: vertices.chunks(4).map(|four| [0, 1, 2].map(|axis| column(four, axis))).collect(),
            radius: vertices.iter().map(|&vertex| center.distance(vertex.into())).fold(0.0, f32::max),
            thickness: planes.iter().map(|plane| -plane.dot(center.extend(-1.0))).fold(f32::MAX, f32::min).max(1e-5),
            face_corners: Lists::new(polygons.iter().map(|polygon| polygon.corners.iter().copied())),
            vertex_faces: Lists::new(vertex_faces.into_iter()),
            vertices,
            planes,
            distribution,
            key: new_key(),
        }))
    }

    /// Its corners, in the order in which they were given.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// Each face's vertices, counter-clockwise from outside.
    pub fn faces(&self) -> impl Iterator<Item = &[u16]> {
        (0..self.0.planes.len()).map(|face| self.0.face_corners.get(face))
    }

    /// In m³.
    pub fn volume(&self) -> f32 {
        self.0.distribution.volume
    }

    /// A number that only this hull and its clones have, for caches.
    pub fn key(&self) -> u64 {
        self.0.key
    }

    /// Fetches the part that `prefetch_surface` reads.
    pub(crate) fn prefetch_header(&self) {
        prefetch_bytes(Arc::as_ptr(&self.0), 0..size_of::<Data>());
    }

    /// Fetches the start of each list that a collision test reads.
    pub(crate) fn prefetch_surface(&self) {
        let Data { columns, vertices, planes, face_corners, vertex_faces, .. } = &*self.0;
        prefetch_bytes(columns.as_ptr(), 0..256);
        prefetch_bytes(vertices.as_ptr(), 0..256);
        prefetch_bytes(planes.as_ptr(), 0..256);
        for list in [&face_corners.items, &face_corners.starts, &vertex_faces.items, &vertex_faces.starts] {
            prefetch(list.as_ptr());
        }
    }

    #[inline]
    fn furthest(&self, direction: Vec3A) -> usize {
        let [x, y, z] = direction.to_array().map(Vec4::splat);
        let mut best = Vec4::MIN;
        let mut best_index = Vec4::ZERO;
        let mut index = Vec4::new(0.0, 1.0, 2.0, 3.0);
        for four in &self.0.columns {
            let heights = four[0] * x + four[1] * y + four[2] * z;
            best_index = Vec4::select(heights.cmpgt(best), index, best_index);
            (best, index) = (best.max(heights), index + 4.0);
        }
        // The lowest index wins a tie, so a repeated vertex in the last column never does.
        Vec4::select(best.cmplt(Vec4::splat(best.max_element())), Vec4::MAX, best_index).min_element() as usize
    }

    #[inline]
    pub(super) fn support(&self, direction: Vec3A) -> Vec3A {
        self.0.vertices[self.furthest(direction)].into()
    }

    pub(super) fn face(&self, direction: Vec3A, face: &mut Face) {
        let mut best = (f32::MIN, 0);
        for &index in self.0.vertex_faces.get(self.furthest(direction)) {
            let facing = Vec3A::from_vec4(self.0.planes[usize::from(index)]).dot(direction);
            best = if facing > best.0 { (facing, index.into()) } else { best };
        }
        face.normal = Vec3A::from_vec4(self.0.planes[best.1]);
        let corners = self.0.face_corners.get(best.1);
        for &corner in corners.iter().step_by(corners.len().div_ceil(MAX_FACE_CORNERS)) {
            face.corners.push(self.0.vertices[usize::from(corner)].into());
        }
    }

    pub(super) fn bounds(&self, rotation: Quat) -> Aabb {
        let rows = Mat3A::from_quat(rotation.conjugate()).to_cols_array_2d();
        let (mut min, mut max) = ([Vec4::MAX; 3], [Vec4::MIN; 3]);
        for four in &self.0.columns {
            for (axis, [x, y, z]) in rows.into_iter().enumerate() {
                let places = four[0] * x + four[1] * y + four[2] * z;
                (min[axis], max[axis]) = (min[axis].min(places), max[axis].max(places));
            }
        }
        Aabb { min: min.map(Vec4::min_element).into(), max: max.map(Vec4::max_element).into() }
    }

    pub(super) fn radius_about(&self, center: Vec3A) -> f32 {
        self.0.vertices.iter().map(|&vertex| center.distance(vertex.into())).fold(0.0, f32::max)
    }

    pub(crate) fn planes(&self) -> impl Iterator<Item = (Vec3A, f32)> {
        self.0.planes.iter().map(|&plane| (Vec3A::from_vec4(plane), plane.w))
    }

    pub(super) fn ball(&self) -> (Vec3A, f32) {
        (self.0.distribution.center, self.0.radius)
    }

    pub(super) fn thickness(&self) -> f32 {
        self.0.thickness
    }

    pub(super) fn distribution(&self) -> Distribution {
        self.0.distribution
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
