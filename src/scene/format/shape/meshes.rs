//! The shapes made of many points: `hull`, `mesh` and `terrain`.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use bytemuck::{bytes_of, cast_slice};
use glam::{DVec3, Vec3};

use super::ShapeReader;
use crate::physics::{Hull, Mesh, Shape};
use crate::scene::format::key::{Key, Spec, changes, keys, read_keys};
use crate::scene::format::{Field, Read, Table, bulk, schema};
use crate::scene::import::{self, Geometry};
use crate::scene::limits::{MAX_TRIANGLES, past};
use crate::scene::origins::Origin;
use crate::scene::terrain::Terrain;

const FILE: Spec = Spec::of::<String>("file", "An OBJ, STL, glTF or GLB file, from the scene's folder.");
const SCALE: Spec = Spec::new("scale", schema::one_or_three, "One number, or one for each axis.");
pub(super) const HULL_KEYS: &[Spec] = &[Spec::of::<Vec<Vec3>>("points", "What it is wrapped around."), FILE, SCALE];
pub(super) const MESH_KEYS: &[Spec] = &[
    Spec::of::<Vec<Vec3>>("vertices", "In metres."),
    Spec::of::<Vec<[u32; 3]>>("triangles", "Vertices counted from 0, counter-clockwise from outside."),
    FILE,
    SCALE,
];
keys!(pub(super) TERRAIN_KEYS of Terrain {
    size: "Along X and Z, in metres.",
    resolution: "Points along X and Z.",
    height: "The hills lie between 0 and this.",
    wavelength: "About how far apart the hilltops are.",
    clearing: "The radius of level ground around the origin.",
    rim: "How much the edges rise.",
    seed: "Chooses the hills.",
});

pub(super) fn hull(reader: &mut ShapeReader, table: &Table) -> Read<Shape> {
    let scale = read_scale(table)?;
    if uses_file(table, &["points"])? {
        let make = |file: &Geometry| Hull::new(&file.points(scale)).map(Shape::Hull).map_err(import::explain);
        return from_file(reader, table, "hull", scale, make);
    }
    let points = read_points(table, "points", scale)?;
    let recipe = [b"points", cast_slice(&points)].concat();
    reader.share(recipe, |_| Ok((Shape::Hull(table.check(Hull::new(&points))?), None)))
}

pub(super) fn mesh(reader: &mut ShapeReader, table: &Table) -> Read<Shape> {
    let scale = read_scale(table)?;
    if uses_file(table, &["vertices", "triangles"])? {
        return from_file(reader, table, "mesh", scale, |file| file.mesh(scale).map(Shape::Mesh));
    }
    let vertices = read_points(table, "vertices", scale)?;
    let mut triangles = bulk::read(table.require("triangles")?, "whole numbers, 0 or more")?;
    triangles.iter_mut().for_each(|triangle| *triangle = import::wound(*triangle, scale.signum().element_product()));
    let recipe = [b"vertices", bytes_of(&vertices.len()), cast_slice(&vertices), cast_slice(&triangles)].concat();
    reader.share(recipe, |reader| {
        spend(&mut reader.spent, triangles.len(), table)?;
        Ok((Shape::Mesh(table.check(Mesh::new(vertices, triangles))?), None))
    })
}

pub(super) fn terrain(reader: &mut ShapeReader, table: &Table) -> Read<Shape> {
    let mut terrain = Terrain::default();
    read_keys(TERRAIN_KEYS, table, &mut terrain)?;
    let keys: String =
        changes(TERRAIN_KEYS, &terrain, &Terrain::default()).map(|(key, text)| format!(", {key} = {text}")).collect();
    let text = format!("{{ type = \"terrain\"{keys} }}");
    reader.share(text.clone().into(), |reader| {
        let mesh = table.check(terrain.mesh())?;
        spend(&mut reader.spent, mesh.triangles().len(), table)?;
        Ok((Shape::Mesh(mesh), Some(Origin::Table(text.into()))))
    })
}

/// Whether the table has a `file`, in place of the `lists` that it needs otherwise.
fn uses_file(table: &Table, lists: &[&'static str]) -> Read<bool> {
    lists.iter().try_for_each(|list| table.at_most_one(&["file", list]))?;
    if table.get("file")?.is_none() && table.get(lists[0])?.is_none() {
        return Err(table.fault(format!("this shape needs a `file`, or else `{}`", lists.join("` and `"))));
    }
    Ok(table.get("file")?.is_some())
}

fn read_points(table: &Table, key: &'static str, scale: DVec3) -> Read<Vec<Vec3>> {
    let points = bulk::read(table.require(key)?, "finite numbers")?;
    Ok(points.into_iter().map(|point| Vec3::from_array(point) * scale.as_vec3()).collect())
}

/// Rounded to `f32`, a scale from feet to metres would move survey coordinates by decimetres.
fn read_scale(table: &Table) -> Read<DVec3> {
    match table.one_or_three("scale")?.map_or(DVec3::ONE, DVec3::from_array) {
        scale if scale.abs().min_element() == 0.0 => Err(table.fault_at("scale", "`scale` must not be 0".to_owned())),
        scale => Ok(scale),
    }
}

/// A few lines can ask for one large file at many scales.
fn spend(spent: &mut usize, count: usize, table: &Table) -> Read<()> {
    *spent += count;
    if *spent > MAX_TRIANGLES {
        return Err(table.fault(past(MAX_TRIANGLES, "different triangles")));
    }
    Ok(())
}

fn from_file(
    reader: &mut ShapeReader,
    table: &Table,
    kind: &str,
    scale: DVec3,
    make: impl FnOnce(&Geometry) -> Result<Shape, String>,
) -> Read<Shape> {
    let name: String = table.field("file")?;
    let (shown, path) = locate(&reader.folder, &name);
    let refuse = |cause: String| table.fault_at("file", format!("{}: {cause}", shown.display()));

    let recipe = [kind.as_bytes(), bytes_of(&scale), path.as_os_str().as_encoded_bytes()].concat();
    reader.share(recipe, |reader| {
        let geometry = match reader.files.entry(path.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let geometry = import::read(entry.key()).map_err(refuse)?;
                reader.origins.files.extend([entry.key()].into_iter().chain(&geometry.companions).cloned());
                entry.insert(geometry)
            }
        };
        spend(&mut reader.spent, geometry.triangles.len().max(geometry.vertices.len()), table)?;
        Ok((make(geometry).map_err(refuse)?, Some(Origin::File { path, scale, datum: geometry.datum(scale) })))
    })
}

/// The file that a scene in `folder` calls `name`: as messages show it, and by its absolute path.
pub(in crate::scene::format) fn locate(folder: &Path, name: &str) -> (PathBuf, PathBuf) {
    // A scene written on Windows opens everywhere.
    let as_typed = folder.join(name);
    let shown = if as_typed.exists() { as_typed } else { folder.join(name.replace('\\', "/")) };
    let path = absolute(&shown);
    (shown, path)
}

/// Only the folder's links are followed: the name tells the format, and may be a link to a file with none.
fn absolute(path: &Path) -> PathBuf {
    let folder = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
    folder.zip(path.file_name()).map_or_else(|| path.to_owned(), |(folder, name)| folder.join(name))
}
