//! Welds and simplifies a triangle soup, and splits it into connected components that are each a solid or a shell.

use std::collections::BTreeMap;

use glam::Vec3A;
use rustc_hash::FxHashMap;

use super::fragment::{Fragment, SHELL_THICKNESS, Triangle, area_vector, total_area};

/// A finer mesh is simplified to this many triangles, which bounds the time of the search.
const MAX_TRIANGLES: usize = 8000;
/// A mesh of more components than this is cut up as one, so that some fragments are left for cuts.
const MAX_COMPONENTS: usize = 48;
/// A component is a solid if its holes are at most this fraction of its area. A box with no lid has a fifth.
const MAX_HOLES: f32 = 0.05;

struct Surface {
    vertices: Vec<Vec3A>,
    triangles: Vec<[u32; 3]>,
}

pub(super) fn fragments(vertices: &[Vec3A], triangles: &[[u32; 3]]) -> Vec<Fragment> {
    let mut surface = weld(vertices, triangles, |index| cell(vertices[index], 1e6));
    let mut cells = 256.0;
    while surface.triangles.len() > MAX_TRIANGLES {
        surface = surface.simplified(cells);
        cells *= if surface.triangles.len() > 4 * MAX_TRIANGLES { 0.5 } else { 0.85 };
    }
    let mut components = connected(&surface.triangles);
    if components.len() > MAX_COMPONENTS {
        components = vec![surface.triangles.clone()];
    }
    let fragments = components.iter().map(|component| surface.fragment(component));
    fragments.filter(|fragment| fragment.hull.volume > 0.0).collect()
}

fn cell(point: Vec3A, cells: f32) -> [i32; 3] {
    ((point + 0.5) * cells + 0.5).as_ivec3().to_array()
}

/// Makes one vertex of all those with the same key: the outermost, so that corners stay sharp.
fn weld<K: Eq + std::hash::Hash>(vertices: &[Vec3A], triangles: &[[u32; 3]], key: impl Fn(usize) -> K) -> Surface {
    let mut kept: Vec<Vec3A> = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut renumbered = vec![None; vertices.len()];
    let mut renumber = |index: u32| {
        *renumbered[index as usize].get_or_insert_with(|| {
            let vertex = vertices[index as usize];
            let number = *numbers.entry(key(index as usize)).or_insert(kept.len() as u32);
            match kept.get_mut(number as usize) {
                Some(old) if vertex.length_squared() > old.length_squared() => *old = vertex,
                Some(_) => {}
                None => kept.push(vertex),
            }
            number
        })
    };
    let welded = triangles.iter().map(|triangle| triangle.map(&mut renumber));
    let triangles = welded.filter(|[a, b, c]| a != b && b != c && c != a).collect();
    Surface { vertices: kept, triangles }
}

/// Groups the lists that share an index, directly or through others.
fn connected<const N: usize>(lists: &[[u32; N]]) -> Vec<Vec<[u32; N]>> {
    fn root(parents: &mut [u32], mut index: u32) -> usize {
        while parents[index as usize] != index {
            parents[index as usize] = parents[parents[index as usize] as usize];
            index = parents[index as usize];
        }
        index as usize
    }
    let mut parents: Vec<u32> = (0..=lists.as_flattened().iter().copied().max().unwrap_or(0)).collect();
    for pair in lists.iter().flat_map(|list| list.windows(2)) {
        let (a, b) = (root(&mut parents, pair[0]), root(&mut parents, pair[1]));
        parents[a] = b as u32;
    }
    let mut groups: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    lists.iter().for_each(|list| groups.entry(root(&mut parents, list[0])).or_default().push(*list));
    groups.into_values().collect()
}

impl Surface {
    fn triangle(&self, triangle: &[u32; 3]) -> Triangle {
        triangle.map(|index| self.vertices[index as usize])
    }

    /// Vertex clustering: welds those in each cell that face the same way, so that a thin wall keeps both sides.
    fn simplified(&self, cells: f32) -> Self {
        let mut normals = vec![Vec3A::ZERO; self.vertices.len()];
        for triangle in &self.triangles {
            let area = area_vector(&self.triangle(triangle));
            triangle.iter().for_each(|&index| normals[index as usize] += area);
        }
        // On so coarse a grid, only a tangle still has too many triangles. Ignoring its normals ends the loop.
        let facing = |normal: Vec3A| {
            let axis = normal.abs().max_position();
            (cells > 4.0).then_some((axis, normal[axis] > 0.0))
        };
        weld(&self.vertices, &self.triangles, |index| (cell(self.vertices[index], cells), facing(normals[index])))
    }

    fn fragment(&self, component: &[[u32; 3]]) -> Fragment {
        let triangles: Vec<Triangle> = component.iter().map(|triangle| self.triangle(triangle)).collect();
        let area = total_area(&triangles);
        let fans: Vec<_> = connected(&open_edges(component)).iter().map(|boundary| self.fill_hole(boundary)).collect();
        let holes: f32 = fans.iter().map(|fan| 0.5 * fan.iter().map(area_vector).sum::<Vec3A>().length()).sum();
        let mut closed = [triangles.clone(), fans.concat()].concat();
        let volume: f32 = closed.iter().map(|triangle| area_vector(triangle).dot(triangle[0]) / 6.0).sum();
        if holes > MAX_HOLES * area || volume.abs() < 0.1 * SHELL_THICKNESS * area {
            return Fragment::new(triangles, true);
        }
        if volume < 0.0 {
            closed.iter_mut().for_each(|triangle| triangle.reverse());
        }
        Fragment::new(closed, false)
    }

    /// Returns a fan of triangles that closes a hole.
    fn fill_hole(&self, boundary: &[[u32; 2]]) -> Vec<Triangle> {
        let at = |index: u32| self.vertices[index as usize];
        let middle = boundary.iter().map(|edge| at(edge[0])).sum::<Vec3A>() / boundary.len() as f32;
        boundary.iter().map(|&[from, to]| [middle, at(to), at(from)]).collect()
    }
}

/// The boundary edges, which have no twin in the other direction.
fn open_edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut balance: BTreeMap<[u32; 2], i32> = BTreeMap::new();
    for [from, to] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        *balance.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
    }
    let unmatched = |([a, b], count): ([u32; 2], i32)| {
        std::iter::repeat_n(if count > 0 { [a, b] } else { [b, a] }, count.unsigned_abs() as usize)
    };
    balance.into_iter().flat_map(unmatched).collect()
}
