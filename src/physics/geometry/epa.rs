//! The axis of least penetration, by van den Bergen's expanding polytope algorithm (EPA).
//!
//! ```text
//! depth = min over unit n of n·s(n)     s(n): the support point of B − A, its furthest along n
//! d ≤ depth ≤ n·s(n)                    n, d: the normal and distance of the polytope's face nearest the origin
//! ```
//!
//! The polytope lies inside B − A. Each iteration adds s(n) to it, until the two bounds meet.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3A};

use super::simplex::{Simplex, SupportPoint};
use crate::physics::math::{Portable, PortableVector};

/// A curved surface may never converge, so the polytope stops growing at this many vertices.
const MAX_POINTS: usize = 96;
/// By Euler's formula, V vertices make 2 V − 4 triangles.
const MAX_FACES: usize = 2 * MAX_POINTS;

type Points = ArrayVec<DVec3, MAX_POINTS>;

#[derive(Clone, Copy)]
struct Facet {
    vertices: [u8; 3],
    normal: DVec3,
    distance: f64,
}

impl Facet {
    fn new(vertices: [u8; 3], points: &[DVec3]) -> Option<Self> {
        let [a, b, c] = vertices.map(|vertex| points[usize::from(vertex)]);
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some(Self { vertices, normal, distance: normal.dot(a) })
    }
}

/// Grows the simplex into a tetrahedron. If B − A is flat, the error is a direction perpendicular to it.
fn complete_tetrahedron(points: &mut Points, support: impl Fn(DVec3) -> DVec3, tolerance: f64) -> Result<(), DVec3> {
    let found = std::mem::take(points);
    points.push(found[0]);
    while points.len() < 4 {
        let free: ArrayVec<DVec3, 3> = match points[..] {
            [a, b] => <[DVec3; 2]>::from((b - a).normalize().perpendiculars()).into_iter().collect(),
            [a, b, c] => [(b - a).cross(c - a).normalize()].into_iter().collect(),
            _ => DVec3::AXES.into(),
        };
        let adds_dimension = |point: &DVec3| free.iter().any(|axis| axis.dot(*point - found[0]).abs() > tolerance);
        let fresh = free.iter().flat_map(|&axis| [axis, -axis]).map(&support);
        points.push(found.iter().copied().chain(fresh).find(adds_dimension).ok_or(free[0])?);
    }
    Ok(())
}

/// Returns the axis from A to B. `simplex` is the one in which GJK found the origin.
pub(crate) fn epa(support_against: impl Fn(Vec3A) -> SupportPoint, simplex: &Simplex, tolerance: f32) -> Vec3A {
    let support = |normal: DVec3| support_against(-normal.as_vec3a()).point;
    let tolerance = f64::from(tolerance);
    let mut points: Points = simplex.vertices().iter().map(|vertex| vertex.point).collect();
    if points.is_empty() {
        return Vec3A::Y;
    }
    if let Err(perpendicular) = complete_tetrahedron(&mut points, support, tolerance) {
        return perpendicular.as_vec3a();
    }
    if (points[1] - points[0]).cross(points[2] - points[0]).dot(points[3] - points[0]) > 0.0 {
        points.swap(0, 1);
    }
    let faces = [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]];
    let mut facets: ArrayVec<_, MAX_FACES> = faces.into_iter().filter_map(|face| Facet::new(face, &points)).collect();

    // Moving B along any direction tried separates the solids, so the best so far is always a safe answer.
    let mut best = (f64::MAX, DVec3::NEG_Y);
    while let Some(&nearest) = facets.iter().min_by(|a, b| a.distance.order(&b.distance)) {
        let point = support(nearest.normal);
        let depth = point.dot(nearest.normal);
        best = if depth < best.0 { (depth, nearest.normal) } else { best };
        if best.0 - nearest.distance <= tolerance || points.try_push(point).is_err() {
            break;
        }
        let mut horizon = ArrayVec::<[u8; 2], { 3 * MAX_FACES }>::new();
        facets.retain(|&mut Facet { vertices: [a, b, c], normal, distance }| {
            let visible = normal.dot(point) - distance > 0.01 * tolerance;
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| visible) {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(twin) => _ = horizon.swap_remove(twin),
                    None => horizon.push([from, to]),
                }
            }
            !visible
        });
        let apex = points.len() as u8 - 1;
        let room = facets.remaining_capacity();
        facets.extend(horizon.iter().filter_map(|&[from, to]| Facet::new([from, to, apex], &points)).take(room));
    }
    -best.1.as_vec3a()
}
