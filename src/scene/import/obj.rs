//! Wavefront OBJ.

use std::fmt::Write;
use std::path::Path;

use earcut::Earcut;
use glam::DVec3;
use tobj::{LoadError, LoadOptions};

use super::file::{self, Result};
use super::geometry::{Geometry, check_count, orient};
use super::mtl::Statements;
use crate::physics::math::PortableVector;

/// The most corners of one face. Cutting a concave one into triangles takes quadratic time.
const MAX_CORNERS: usize = 10_000;

/// A file's positions and faces alone, each on the line that it came from. The parser would refuse a
/// whole file for a fault in a colour, a normal or a material.
#[derive(Default)]
struct Stripped {
    text: String,
    vertices: usize,
    triangles: usize,
    /// The start of a statement whose line ended in a backslash.
    pending: String,
    paint: Statements,
}

impl Stripped {
    fn add_line(&mut self, line: &str) -> Result<()> {
        let line = line.split('#').next().unwrap_or_default();
        if let Some(start) = line.strip_suffix('\\') {
            self.pending.extend([start, " "]);
        } else if self.pending.is_empty() {
            self.add_statement(line)?;
        } else {
            let statement = std::mem::take(&mut self.pending) + line;
            self.add_statement(&statement)?;
        }
        self.text.push('\n');
        check_count(self.vertices.max(self.triangles))
    }

    fn add_statement(&mut self, statement: &str) -> Result<()> {
        self.paint.add(statement);
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                self.vertices += 1;
                self.text.push('v');
                self.text.extend(words.take(3).flat_map(|word| [" ", word]));
            }
            Some("f") => {
                let corners = words.clone().count();
                if !(3..=MAX_CORNERS).contains(&corners) {
                    return Err(format!("a face must have 3 to {MAX_CORNERS} corners, but this has {corners}"));
                }
                self.triangles += corners - 2;
                self.text.push('f');
                let position = |word| str::split(word, '/').next().filter(|index| !index.is_empty()).unwrap_or("?");
                self.text.extend(words.flat_map(|word| [" ", position(word)]));
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn read(path: &Path) -> Result<Geometry> {
    let mut stripped = Stripped::default();
    file::for_each_line(&file::bytes(path)?, |line| stripped.add_line(line))?;
    let Stripped { mut text, vertices, triangles, paint, .. } = stripped;
    if triangles == 0 && vertices > 0 {
        // The parser keeps only the vertices that a face uses.
        text.push('f');
        (1..=vertices).for_each(|index| _ = write!(text, " {index}"));
    }
    let mut unread = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &LoadOptions::default(), |_| Err(LoadError::OpenFileFailed));
    let (models, _) = loaded.map_err(|error| {
        let line = text[..text.len() - unread.len()].matches('\n').count();
        match error {
            LoadError::FaceVertexOutOfBounds => {
                format!("a face's index is out of range: there are {vertices} vertices")
            }
            LoadError::PositionParseError => format!("line {line}: a vertex needs three numbers, such as 0.5"),
            LoadError::FaceParseError => format!("line {line}: a face's corners must be whole numbers"),
            other => format!("line {line}: {other}"),
        }
    })?;
    let mesh = models.into_iter().next().map(|model| model.mesh).unwrap_or_default();
    let vertices: Vec<DVec3> = mesh.positions.as_chunks().0.iter().copied().map(DVec3::from_array).collect();
    let corners = match &mesh.face_arities[..] {
        _ if triangles == 0 => Vec::new(),
        [] => (0..mesh.indices.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect(),
        arities => triangulate(|corner| vertices[mesh.indices[corner as usize] as usize], arities),
    };
    let triangles = corners.iter().map(|triangle| triangle.map(|corner| mesh.indices[corner as usize])).collect();
    let mut geometry = Geometry::new(vertices, triangles);
    (geometry.coat, geometry.companions) = paint.coat(&corners, path.parent().unwrap_or(path));
    Ok(geometry)
}

/// Corners are counted through all the faces.
fn triangulate(position: impl Fn(u32) -> DVec3, arities: &[u32]) -> Vec<[u32; 3]> {
    let mut triangles = Vec::new();
    let (mut earcut, mut ears) = (Earcut::new(), Vec::<u32>::new());
    let mut first = 0;
    for &arity in arities {
        let offset = |corner: u32| position(corner) - position(first);
        let fan = || (first + 2..first + arity).map(|last| [first, last - 1, last]);
        let area = |[_, b, c]: [u32; 3]| offset(b).cross(offset(c));
        // A fan folds back on itself where the face is concave.
        match fan().map(area).sum::<DVec3>().try_normalize() {
            Some(normal) if fan().any(|triangle| area(triangle).dot(normal) < 0.0) => {
                let (u, v) = normal.perpendiculars();
                let flat = (first..first + arity).map(|corner| [u, v].map(|axis| axis.dot(offset(corner))));
                earcut.earcut(flat, &[], &mut ears);
                triangles.extend(ears.as_chunks::<3>().0.iter().map(|ear| {
                    let [a, b, c] = ear.map(|corner| first + corner);
                    orient([a, b, c], (offset(b) - offset(a)).cross(offset(c) - offset(a)).dot(normal))
                }));
            }
            _ => triangles.extend(fan()),
        }
        first += arity;
    }
    triangles
}
