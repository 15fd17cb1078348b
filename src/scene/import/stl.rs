//! STL, as text or binary.

use std::io::Cursor;
use std::path::Path;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::file::{self, Result};
use super::geometry::{Geometry, check_count};
use crate::scene::error::quote;
use crate::scene::text::decode_lossy;

/// A binary file has 80 bytes of any kind, a count, and then a record for each triangle.
const HEADER: usize = 84;
const RECORD: usize = 50;
/// A text file has a keyword within this many bytes.
const HEAD: usize = 512;

pub(super) fn read(path: &Path) -> Result<Geometry> {
    let bytes = file::bytes(path)?;
    // Many binary files start with `solid` too, but their count has a zero byte.
    let head = decode_lossy(&bytes[..bytes.len().min(HEAD)]).0.to_lowercase();
    let is_text = !head.contains('\0') && (head.contains("solid") || head.contains("facet"));
    if is_text { text(&bytes) } else { binary(bytes) }
}

fn binary(mut bytes: Vec<u8>) -> Result<Geometry> {
    let Some((&[.., a, b, c, d], records)) = bytes.split_first_chunk::<HEADER>() else {
        return Err("the file is cut short: it has no whole STL header".to_owned());
    };
    let (stated, room) = (u32::from_le_bytes([a, b, c, d]) as usize, records.len() / RECORD);
    if stated > room {
        let counts = format!("its header counts {stated} triangles, but it has room for {room}");
        return Err(format!("the file is cut short, or not STL: {counts}"));
    }
    // An exporter that streams cannot go back to set the count. Others pad the file, or sign it at the end.
    let count = if records.len() % RECORD == 0 && stated == 0 { room } else { stated };
    check_count(count)?;
    bytes[HEADER - 4..HEADER].copy_from_slice(&(count as u32).to_le_bytes());
    // The parser takes any file that starts with `solid` for text.
    bytes[0] = 0;
    let mesh = stl_io::read_stl(&mut Cursor::new(bytes)).map_err(|error| format!("this is not valid STL: {error}"))?;
    Ok(Geometry::new(
        mesh.vertices.iter().map(|vertex| Vec3::from_array(vertex.0).as_dvec3()).collect(),
        mesh.faces.iter().map(|face| face.vertices.map(|index| index as u32)).collect(),
    ))
}

/// The facets of a text file. `stl_io` would round them to `f32`, and knows only one of the many spellings.
#[derive(Default)]
struct Facets {
    geometry: Geometry,
    /// Each vertex's index, by its bits.
    welded: FxHashMap<[u64; 3], u32>,
    /// The vertices so far of the facet that is being read.
    corners: Vec<u32>,
    has_ended: bool,
}

fn text(bytes: &[u8]) -> Result<Geometry> {
    let mut facets = Facets::default();
    file::for_each_line(bytes, |line| facets.add_line(&line.to_ascii_lowercase()))?;
    // Some exporters leave the last line out. Only a closed surface shows that nothing else is missing.
    if !(facets.corners.is_empty() && (facets.has_ended || is_closed(&facets.geometry.triangles))) {
        return Err("the file is cut short: it does not end with `endsolid`".to_owned());
    }
    Ok(facets.geometry)
}

impl Facets {
    fn add_line(&mut self, line: &str) -> Result<()> {
        let mut words = line.split_whitespace().peekable();
        // A solid's name may be any words at all. Facets can follow it on the same line.
        let mut is_name = false;
        while let Some(word) = words.next() {
            match (word, words.peek().copied()) {
                ("endsolid", _) | ("end", Some("solid")) => (self.has_ended, is_name) = (true, true),
                ("facet", Some("normal")) => (self.has_ended, is_name) = (false, false),
                _ if is_name => {}
                ("solid", _) => (self.has_ended, is_name) = (false, true),
                ("vertex", _) => self.add_corner([(); 3].map(|()| words.next().unwrap_or_default()))?,
                ("endloop" | "endfacet" | "end", _) => self.end_facet()?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_corner(&mut self, words: [&str; 3]) -> Result<()> {
        let [x, y, z] = words.map(|word| {
            word.parse::<f64>().map_err(|_| match word {
                "" => "a vertex needs three numbers: the file may be cut short".to_owned(),
                _ => format!("a vertex needs three numbers, such as 0.5, but has {}", quote(word)),
            })
        });
        // Adding 0 turns -0 into 0.
        let vertex = DVec3::new(x?, y?, z?) + 0.0;
        let vertices = &mut self.geometry.vertices;
        self.corners.push(*self.welded.entry(vertex.to_array().map(f64::to_bits)).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        }));
        check_count(vertices.len().max(self.geometry.triangles.len() + self.corners.len() - 1))
    }

    /// A few exporters write quadrilaterals.
    fn end_facet(&mut self) -> Result<()> {
        let triangles = &mut self.geometry.triangles;
        match self.corners[..] {
            [] => {}
            [a, b, c] => triangles.push([a, b, c]),
            [a, b, c, d] => triangles.extend([[a, b, c], [a, c, d]]),
            _ => return Err(format!("a facet must have 3 or 4 vertices, but this has {}", self.corners.len())),
        }
        self.corners.clear();
        Ok(())
    }
}

/// Whether every edge is walked as often one way as the other.
fn is_closed(triangles: &[[u32; 3]]) -> bool {
    let [forwards, backwards] = [[0, 1], [1, 0]].map(|ends| {
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges: Vec<_> = edges.map(|edge| ends.map(|end| edge[end])).collect();
        edges.sort_unstable();
        edges
    });
    !triangles.is_empty() && forwards == backwards
}
