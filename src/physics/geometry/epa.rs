//! The shortest way out of an overlap, by Gino van den Bergen's expanding polytope algorithm.
//!
//! A polytope inside B − A grows outwards at its face nearest the origin, until that face is on the surface.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3A};

use super::simplex::{Simplex, SupportPoint};

const MAX_POINTS: usize = 96;
const MAX_FACES: usize = 2 * MAX_POINTS;

#[derive(Clone, Copy)]
struct Facet {
    corners: [u8; 3],
    outward: DVec3,
    distance: f64,
}

impl Facet {
    fn new(corners: [u8; 3], points: &[DVec3]) -> Option<Self> {
        let [a, b, c] = corners.map(|corner| points[usize::from(corner)]);
        let outward = (b - a).cross(c - a).try_normalize()?;
        Some(Self { corners, outward, distance: outward.dot(a) })
    }
}

/// Adds points until they span a volume. If B − A has none, the error is a direction square to it.
fn span_volume(
    points: &mut ArrayVec<DVec3, MAX_POINTS>,
    furthest: impl Fn(DVec3) -> DVec3,
    tolerance: f64,
) -> Result<(), DVec3> {
    let found = std::mem::take(points);
    points.push(found[0]);
    while points.len() < 4 {
        let free: ArrayVec<DVec3, 3> = match points[..] {
            [a, b] => <[DVec3; 2]>::from((b - a).normalize().any_orthonormal_pair()).into_iter().collect(),
            [a, b, c] => [(b - a).cross(c - a).normalize()].into_iter().collect(),
            _ => DVec3::AXES.into(),
        };
        let stands_out = |point: &DVec3| free.iter().any(|axis| axis.dot(*point - found[0]).abs() > tolerance);
        let fresh = free.iter().flat_map(|&axis| [axis, -axis]).map(&furthest);
        points.push(found.iter().copied().chain(fresh).find(stands_out).ok_or(free[0])?);
    }
    Ok(())
}

/// The axis from A to B along which they overlap least. `simplex` is where GJK found the overlap.
pub(crate) fn epa(lowest: impl Fn(Vec3A) -> SupportPoint, simplex: &Simplex, tolerance: f32) -> Vec3A {
    let furthest = |outward: DVec3| lowest(-outward.as_vec3a()).point;
    let tolerance = f64::from(tolerance);
    let mut points: ArrayVec<_, MAX_POINTS> = simplex.corners().iter().map(|corner| corner.point).collect();
    if points.is_empty() {
        return Vec3A::Y;
    }
    if let Err(square) = span_volume(&mut points, furthest, tolerance) {
        return square.as_vec3a();
    }
    if (points[1] - points[0]).cross(points[2] - points[0]).dot(points[3] - points[0]) > 0.0 {
        points.swap(0, 1);
    }
    let sides = [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]];
    let mut facets: ArrayVec<_, MAX_FACES> = sides.into_iter().filter_map(|side| Facet::new(side, &points)).collect();

    // Every direction tried is a true way out, so the best so far is a safe answer at any time.
    let mut best = (f64::MAX, DVec3::NEG_Y);
    while let Some(&nearest) = facets.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)) {
        let point = furthest(nearest.outward);
        let depth = point.dot(nearest.outward);
        best = if depth < best.0 { (depth, nearest.outward) } else { best };
        if best.0 - nearest.distance <= tolerance || points.try_push(point).is_err() {
            break;
        }
        let mut rim = ArrayVec::<[u8; 2], { 3 * MAX_FACES }>::new();
        facets.retain(|&mut Facet { corners: [a, b, c], outward, distance }| {
            let seen = outward.dot(point) - distance > 0.01 * tolerance;
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| seen) {
                match rim.iter().position(|&edge| edge == [to, from]) {
                    Some(twin) => _ = rim.swap_remove(twin),
                    None => rim.push([from, to]),
                }
            }
            !seen
        });
        let tip = points.len() as u8 - 1;
        let room = facets.remaining_capacity();
        facets.extend(rim.iter().filter_map(|&[from, to]| Facet::new([from, to, tip], &points)).take(room));
    }
    -best.1.as_vec3a()
}
