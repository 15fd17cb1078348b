//! A part of the mesh between cutting planes, and how a plane divides it.

use glam::Vec3A;

use super::coarse_hull::CoarseHull;
use crate::physics::math::Portable;

/// The thickness given to a surface that encloses nothing, as a fraction of the mesh's size.
pub(super) const SHELL_THICKNESS: f32 = 5e-3;
/// A cut along a face stays this fraction of the mesh's size clear of it, so that the whole face falls on one side.
pub(super) const CLEARANCE: f32 = 1e-4;

pub(super) type Triangle = [Vec3A; 3];
type Edge = [Vec3A; 2];

/// The normal, with a length of twice the area.
pub(super) fn area_vector(&[a, b, c]: &Triangle) -> Vec3A {
    (b - a).cross(c - a)
}

pub(super) fn total_area(triangles: &[Triangle]) -> f32 {
    triangles.iter().map(|triangle| 0.5 * area_vector(triangle).length()).sum()
}

#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Vec3A,
    pub offset: f32,
}

impl Plane {
    pub fn height(&self, point: Vec3A) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// Returns 0 below the plane and 1 above it.
    fn side(&self, point: Vec3A) -> usize {
        usize::from(self.height(point) > 0.0)
    }

    /// Where an edge crosses the plane. Both directions give the same bits, so the faces beside it still meet.
    fn crossing(&self, a: Vec3A, b: Vec3A) -> Vec3A {
        let (below, above) = if self.side(a) == 0 { (a, b) } else { (b, a) };
        below.lerp(above, self.height(below) / (self.height(below) - self.height(above)))
    }
}

#[derive(Clone, Default)]
pub(super) struct Fragment {
    /// Its part of the mesh's surface. They face outwards, unless it is a shell.
    pub triangles: Vec<Triangle>,
    /// The boundary of each flat face that a cut has left on a solid.
    caps: Vec<Vec<Edge>>,
    /// Whether it is a thin surface that encloses nothing.
    pub is_shell: bool,
    pub hull: CoarseHull,
    pub volume: f32,
}

impl Fragment {
    pub fn new(triangles: Vec<Triangle>, is_shell: bool) -> Self {
        Self { triangles, is_shell, ..Self::default() }.measured()
    }

    pub fn concavity(&self) -> f32 {
        (self.hull.volume - self.volume).max(0.0)
    }

    /// Whether it is no more than the film that a cut along a face leaves.
    pub fn is_sliver(&self) -> bool {
        self.hull.volume <= 0.5 * CLEARANCE * total_area(&self.triangles)
    }

    fn measured(mut self) -> Self {
        let Some(&[origin, ..]) = self.triangles.first() else { return self };
        let mut points = Vec::with_capacity(6 * self.triangles.len());
        if self.is_shell {
            for triangle in &self.triangles {
                let area = area_vector(triangle);
                let offset = 0.5 * SHELL_THICKNESS * area.normalize_or_zero();
                points.extend(triangle.iter().flat_map(|vertex| [vertex + offset, vertex - offset]));
                self.volume += 0.5 * SHELL_THICKNESS * area.length();
            }
        } else {
            let fans = self.caps.iter().flat_map(|cap| cap.iter().map(|&[from, to]| [cap[0][0], from, to]));
            let cone = |triangle: Triangle| area_vector(&triangle).dot(triangle[0] - origin) / 6.0;
            self.volume = self.triangles.iter().copied().chain(fans).map(cone).sum();
            points.extend(self.triangles.as_flattened());
            points.extend(self.caps.iter().flatten().map(|edge| edge[0]));
        }
        Self { hull: CoarseHull::around(&points), ..self }
    }

    /// Returns the parts below and above the plane, unless one is empty.
    pub fn divide(&self, plane: Plane) -> Option<[Self; 2]> {
        let mut halves = [(); 2].map(|()| Self { is_shell: self.is_shell, ..Self::default() });
        // The edges along which the lower half's faces now end.
        let mut seam = Vec::new();
        for triangle in &self.triangles {
            let sides = triangle.map(|vertex| plane.side(vertex));
            let Some(alone) = (0..3).find(|&i| sides[i] != sides[(i + 1) % 3] && sides[i] != sides[(i + 2) % 3]) else {
                halves[sides[0]].triangles.push(*triangle);
                continue;
            };
            let [apex, b, c] = [0, 1, 2].map(|i| triangle[(alone + i) % 3]);
            let (leave, enter) = (plane.crossing(apex, b), plane.crossing(c, apex));
            halves[sides[alone]].triangles.push([apex, leave, enter]);
            halves[1 - sides[alone]].triangles.extend([[leave, b, c], [leave, c, enter]]);
            seam.push(if sides[alone] == 0 { [leave, enter] } else { [enter, leave] });
        }
        if halves.iter().any(|half| half.triangles.is_empty()) {
            return None;
        }
        if !self.is_shell {
            for cap in &self.caps {
                let parts = divide_cap(cap, plane, &mut seam);
                halves.iter_mut().zip(parts).for_each(|(half, part)| half.caps.push(part));
            }
            halves[0].caps.push(seam.iter().map(|&[from, to]| [to, from]).collect());
            halves[1].caps.push(seam);
            halves.iter_mut().for_each(|half| half.caps.retain(|cap| !cap.is_empty()));
        }
        Some(halves.map(Self::measured))
    }
}

/// Returns the boundaries of a cap's two parts. The edges that close the lower one are added to `seam`.
fn divide_cap(cap: &[Edge], plane: Plane, seam: &mut Vec<Edge>) -> [Vec<Edge>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    // Where the boundary leaves each side.
    let mut exits = [Vec::new(), Vec::new()];
    for &[from, to] in cap {
        let side = plane.side(from);
        if side == plane.side(to) {
            parts[side].push([from, to]);
        } else {
            let crossing = plane.crossing(from, to);
            parts[side].push([from, crossing]);
            parts[1 - side].push([crossing, to]);
            exits[side].push(crossing);
        }
    }
    // The crossings lie on one line, along which the two kinds alternate.
    let first = exits[0].first().copied().unwrap_or_default();
    let offsets = exits.iter().flatten().map(|point| point - first);
    let line = offsets.max_by(|a, b| a.length_squared().order(&b.length_squared())).unwrap_or_default();
    exits.iter_mut().for_each(|points| points.sort_by(|a, b| a.dot(line).order(&b.dot(line))));
    for (&leave, &enter) in exits[0].iter().zip(&exits[1]) {
        parts[0].push([leave, enter]);
        parts[1].push([enter, leave]);
        seam.push([leave, enter]);
    }
    parts
}
