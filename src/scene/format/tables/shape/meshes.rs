//! The shapes made of many points: `hull`, `mesh` and `terrain`.

use std::collections::hash_map::Entry;

use bytemuck::{bytes_of, cast_slice};
use glam::{DVec3, Vec3};

use super::paths::locate;
use super::{ShapeReader, paint};
use crate::physics::{Hull, Mesh, Shape};
use crate::scene::format::syntax::*;
use crate::scene::generate::terrain::Terrain;
use crate::scene::import;
use crate::scene::limits::{MAX_TRIANGLES, over_limit};
use crate::scene::model::{MeshFile, ShapeSource};

const FILE: KeySpec = KeySpec::of::<String>("file", "An OBJ, STL, glTF or GLB file, from the scene's folder.");
const SCALE: KeySpec = KeySpec::new("scale", schema::one_or_three, "One number, or one for each axis.");
pub const HULL_KEYS: &[KeySpec] = &[KeySpec::of::<Vec<Vec3>>("points", "What it is wrapped around."), FILE, SCALE];
pub const MESH_KEYS: &[KeySpec] = &[
    KeySpec::of::<Vec<Vec3>>("vertices", "In metres."),
    KeySpec::of::<Vec<[u32; 3]>>("triangles", "Vertices counted from 0, counter-clockwise from outside."),
    paint::PAINT,
    paint::TEXTURES,
    FILE,
    SCALE,
];
keys!(pub TERRAIN_KEYS of Terrain {
    size: "Along X and Z, in metres.",
    resolution: "Points along X and Z.",
    height: "The hills lie between 0 and this.",
    wavelength: "About how far apart the hilltops are.",
    clearing: "The radius of level ground around the origin.",
    rim: "How much the edges rise.",
    seed: "Chooses the hills.",
});

pub fn hull(reader: &mut ShapeReader, table: &Table) -> Result<Shape> {
    let scale = read_scale(table)?;
    if uses_file(table, &["points"])? {
        return from_file(reader, table, "hull", scale);
    }
    let points = read_points(table, "points", scale)?;
    let cache_key = [b"points", cast_slice(&points)].concat();
    reader.cached(cache_key, |_| table.check(Hull::new(&points)).map(Shape::Hull))
}

pub fn mesh(reader: &mut ShapeReader, table: &Table) -> Result<Shape> {
    let scale = read_scale(table)?;
    if uses_file(table, &["vertices", "triangles"])? {
        ["paint", "textures"].iter().try_for_each(|own| table.at_most_one(&["file", own]))?;
        return from_file(reader, table, "mesh", scale);
    }
    let vertices = read_points(table, "vertices", scale)?;
    let mut triangles = bulk::read(table.require("triangles")?, "whole numbers, 0 or more")?;
    let sign = scale.signum().element_product();
    triangles.iter_mut().for_each(|triangle| *triangle = import::orient(*triangle, sign));
    let paint = paint::read(table, triangles.len(), sign)?;
    let (counts, textures) = ([vertices.len(), triangles.len(), paint.corners.len()], paint.textures.join(" "));
    let lists = [cast_slice(&vertices), cast_slice(&triangles), cast_slice(&paint.corners), textures.as_bytes()];
    let cache_key = [&[b"vertices", bytes_of(&counts)], &lists[..]].concat().concat();
    reader.cached(cache_key, |reader| {
        count_against_limit(&mut reader.used, triangles.len(), table)?;
        let paint = paint.decode(&mut reader.provenance.notices).map(Into::into);
        table.check(Mesh::painted(vertices, triangles, paint)).map(Shape::Mesh)
    })
}

pub fn terrain(reader: &mut ShapeReader, table: &Table) -> Result<Shape> {
    let mut terrain = Terrain::default();
    read_keys(TERRAIN_KEYS, table, &mut terrain)?;
    let keys: String =
        changes(TERRAIN_KEYS, &terrain, &Terrain::default()).map(|(key, text)| format!(", {key} = {text}")).collect();
    let text = format!("{{ type = \"terrain\"{keys} }}");
    reader.cached(text.clone().into(), |reader| {
        let mesh = table.check(terrain.mesh())?;
        count_against_limit(&mut reader.used, mesh.triangles().len(), table)?;
        Ok(reader.with_source(Shape::Mesh(mesh), ShapeSource::Table(text.into())))
    })
}

/// Whether the table has a `file`, in place of the `lists` that it needs otherwise.
fn uses_file(table: &Table, lists: &[&'static str]) -> Result<bool> {
    lists.iter().try_for_each(|list| table.at_most_one(&["file", list]))?;
    if table.get("file")?.is_none() && table.get(lists[0])?.is_none() {
        return Err(table.error(format!("this shape needs a `file`, or else `{}`", lists.join("` and `"))));
    }
    Ok(table.get("file")?.is_some())
}

fn read_points(table: &Table, key: &'static str, scale: DVec3) -> Result<Vec<Vec3>> {
    let points = bulk::read(table.require(key)?, "finite numbers")?;
    Ok(points.into_iter().map(|point| Vec3::from_array(point) * scale.as_vec3()).collect())
}

/// Rounded to `f32`, a scale from feet to metres would move survey coordinates by decimetres.
fn read_scale(table: &Table) -> Result<DVec3> {
    match table.one_or_three("scale")?.map_or(DVec3::ONE, DVec3::from_array) {
        scale if scale.abs().min_element() == 0.0 => Err(table.error_at("scale", "`scale` must not be 0")),
        scale => Ok(scale),
    }
}

/// A few lines can ask for one large file at many scales.
fn count_against_limit(used: &mut usize, count: usize, table: &Table) -> Result<()> {
    *used += count;
    if *used > MAX_TRIANGLES {
        return Err(table.error(over_limit(MAX_TRIANGLES, "different triangles")));
    }
    Ok(())
}

fn from_file(reader: &mut ShapeReader, table: &Table, kind: &str, scale: DVec3) -> Result<Shape> {
    let name: String = table.required("file")?;
    if reader.is_sealed {
        return Err(table.error_at("file", "a scene in a link may read no file"));
    }
    let (shown, path) = locate(&reader.folder, &name);
    let refuse = |cause: String| table.error_at("file", format!("{}: {cause}", shown.display()));

    let cache_key = |name: &[u8]| [kind.as_bytes(), bytes_of(&scale), name].concat();
    let path_key = cache_key(path.as_os_str().as_encoded_bytes());
    let read = |reader: &mut ShapeReader| {
        let geometry = match reader.files.entry(path.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let geometry = import::read(entry.key()).map_err(refuse)?;
                reader.provenance.files.push(path.clone());
                entry.insert(geometry)
            }
        };
        if kind == "mesh" {
            reader.provenance.notices.extend(geometry.load_paint(&shown));
        }
        reader.provenance.files.append(&mut geometry.companions);
        count_against_limit(&mut reader.used, geometry.triangles.len().max(geometry.vertices.len()), table)?;
        let file = MeshFile { path, scale, origin: geometry.local_origin(scale) };
        let shape = geometry.shape(kind, scale).map_err(refuse)?;
        Ok(reader.with_source(shape, ShapeSource::File(file)))
    };
    // The name finds it again after its folder has gone, and the path under any other name.
    reader.cached(cache_key(format!("\0{name}").as_bytes()), |reader| reader.cached(path_key, read))
}
