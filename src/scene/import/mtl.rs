//! An OBJ file's paint: its vertices' colours, its texture coordinates, and the materials of its MTL files.
//!
//! What cannot be read counts as white, or as the texture's corner.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::coat::Coat;
use super::file::{self, Result};
use super::texture::{Name, Source};
use crate::physics::Corner;
use crate::platform::files;
use crate::scene::error::quote;

/// The most MTL files that are read for one mesh.
const MAX_LIBRARIES: usize = 16;

/// What the statements so far have said. Corners are counted through all the faces.
#[derive(Default)]
pub(super) struct Statements {
    colors: Vec<[u8; 3]>,
    uvs: Vec<[f32; 2]>,
    has_colors: bool,
    corner_count: usize,
    /// For each corner, the indices of its vertex and of its texture coordinates. A file with no paint has none.
    corners: Vec<[Option<u32>; 2]>,
    /// Each material that is used, and the first corner that has it.
    runs: Vec<(usize, String)>,
    libraries: Vec<String>,
}

fn numbers<'a>(words: impl Iterator<Item = &'a str>) -> Vec<f32> {
    words.map_while(|word| word.parse().ok().filter(|number: &f32| number.is_finite())).collect()
}

/// Most exporters write from 0 to 1, and some up to 255.
fn color(parts: [f32; 3]) -> [u8; 3] {
    let scale = if parts.iter().any(|part| *part > 2.0) { 1.0 } else { 255.0 };
    parts.map(|part| (part * scale).round() as u8)
}

/// Files from Windows have backslashes, and often a path that was true only on their author's machine.
fn beside(folder: &Path, name: &str) -> PathBuf {
    let path = folder.join(name.replace('\\', "/"));
    path.file_name().filter(|_| !files::exists(&path)).map(|name| folder.join(name)).unwrap_or(path)
}

impl Statements {
    pub fn add(&mut self, statement: &str) {
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or_default();
        let words = rest.split_whitespace();
        match keyword {
            "v" => {
                let own = numbers(words.skip(3)).first_chunk().copied().map(color);
                self.has_colors |= own.is_some();
                self.colors.push(own.unwrap_or([255; 3]));
            }
            "vt" => self.uvs.push(numbers(words).first_chunk().map_or([0.0; 2], |[u, v]| [*u, 1.0 - v])),
            "f" if !self.has_colors && self.runs.is_empty() => self.corner_count += words.count(),
            "f" => {
                self.corners.resize(self.corner_count, [None; 2]);
                let counts = [self.colors.len(), self.uvs.len()];
                self.corners.extend(words.map(|word| {
                    let mut indices = word.split('/').map(str::parse::<i64>);
                    counts.map(|count| {
                        let index = indices.next()?.ok()?;
                        u32::try_from(if index < 0 { count as i64 + index } else { index - 1 }).ok()
                    })
                }));
                self.corner_count = self.corners.len();
            }
            "usemtl" => self.runs.push((self.corner_count, rest.trim().to_owned())),
            "mtllib" if self.libraries.len() < MAX_LIBRARIES => self.libraries.push(rest.trim().to_owned()),
            _ => {}
        }
    }

    /// `triangles` are of corners. Also returns the files that it has read.
    pub fn coat(&self, triangles: &[[u32; 3]], folder: &Path) -> (Coat, Vec<PathBuf>) {
        let (mut coat, mut files, mut materials) = (Coat::default(), Vec::new(), FxHashMap::default());
        for name in self.libraries.iter().filter(|_| !self.runs.is_empty()) {
            let path = files.push_mut(beside(folder, name));
            match read_library(path) {
                Ok(found) => materials.extend(found.into_iter().map(|it| (it.name.clone(), (it, path.clone())))),
                Err(cause) => coat.note(format!("its materials {} are drawn as a plain colour: {cause}", quote(name))),
            }
        }
        let look = |(_, name): &(usize, String)| {
            let Some((material, library)) = materials.get(name) else { return Corner::WHITE };
            // Exporters that give a texture leave any value in the colour, even black.
            let Some(map) = &material.diffuse_texture else {
                let diffuse = material.diffuse.map(|parts| color(parts.map(|part| part as f32)));
                return Corner { color: diffuse.unwrap_or([255; 3]), ..Corner::WHITE };
            };
            let name = map.rsplit(' ').next().filter(|_| map.starts_with('-')).unwrap_or(map);
            let folder = library.parent().unwrap_or(folder);
            let find = || Ok(Source::File(beside(folder, name)));
            Corner { texture: coat.texture(Name::File(name.to_owned(), folder.to_owned()), find), ..Corner::WHITE }
        };
        let looks: Vec<_> = self.runs.iter().map(look).collect();
        let corner = |corner: u32| {
            let run = self.runs.partition_point(|(first, _)| *first <= corner as usize).checked_sub(1);
            let look = run.map_or(Corner::WHITE, |run| looks[run]);
            let [vertex, uv] = self.corners.get(corner as usize).copied().unwrap_or_default();
            let own = vertex.and_then(|index| self.colors.get(index as usize)).filter(|own| **own != [255; 3]);
            let uv = uv.and_then(|index| self.uvs.get(index as usize)).copied().unwrap_or_default();
            Corner { color: own.copied().unwrap_or(look.color), uv, ..look }
        };
        if !materials.is_empty() || self.has_colors {
            coat.corners = triangles.iter().map(|triangle| triangle.map(corner)).collect();
        }
        (coat, files)
    }
}

/// The parser is shown only the statements that are used, since it would refuse the file for a fault in any other.
fn read_library(path: &Path) -> Result<Vec<tobj::Material>> {
    let mut text = String::new();
    file::for_each_line(&file::bytes(path)?, |line| {
        let is_used = matches!(line.split_whitespace().next(), Some("newmtl" | "Kd" | "map_Kd"));
        text.extend(is_used.then_some([line, "\n"]).into_iter().flatten());
        Ok(())
    })?;
    Ok(tobj::load_mtl_buf(&mut text.as_bytes()).map_err(|error| error.to_string())?.0)
}
