//! Text to a scene.

use std::path::Path;
use std::sync::Arc;

use super::syntax::{ParseError, Result, TableIndex, Value};
use super::tables::{Output, ShapeReader, contents, instruments, root};
use super::version::Version;
use crate::platform::files;
use crate::scene::limits::check_file_size;
use crate::scene::model::{Provenance, SourceText};
use crate::scene::text::normalize;
use crate::scene::{Group, Scene, SceneError};

/// No one has typed a file of more bytes, so it is not kept in memory for the sake of its comments.
const MAX_KEPT_TEXT: usize = 16 << 20;

/// A scene as its text has it, in file coordinates and not yet migrated, and how the text made it.
pub struct Parsed {
    pub scene: Scene,
    version: Version,
    /// One for each table that makes things, in the order of the text.
    pub outputs: Vec<Output>,
    pub shapes: ShapeReader,
}

impl Scene {
    /// Reads a scene from its text. Errors give `file_label` as the file's name, and mesh files are
    /// looked for from the current folder.
    pub fn parse(text: &str, file_label: &str) -> Result<Self, SceneError> {
        read(text, file_label, Path::new(""))
    }
}

/// Reads the text of the file called `label`, whose paths are relative to `folder`.
pub fn read(text: &str, label: &str, folder: &Path) -> Result<Scene, SceneError> {
    read_with(text, label, ShapeReader::new(folder, &Provenance::default()))
}

/// Reads a stranger's text, which may name no file.
pub fn read_sealed(text: &str, label: &str) -> Result<Scene, SceneError> {
    read_with(text, label, ShapeReader { is_sealed: true, ..ShapeReader::default() })
}

fn read_with(text: &str, label: &str, shapes: ShapeReader) -> Result<Scene, SceneError> {
    check_file_size(text.len() as u64, label)?;
    let has_crlf = text.contains("\r\n");
    let text = normalize(text);
    let Parsed { mut scene, version, shapes, .. } = parse_with(&text, shapes).map_err(located(label, &text))?;
    let ShapeReader { mut provenance, named: named_shapes, cache, folder, .. } = shapes;
    if text.len() <= MAX_KEPT_TEXT {
        let folder = files::canonicalize(folder.join(".")).unwrap_or(folder);
        let text = format!("{text}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
        provenance.source = Some(Arc::new(SourceText { text, has_crlf, folder, named_shapes, cache }));
    }
    provenance.notices.extend(version.migrate(&mut scene));
    scene.provenance = Arc::new(provenance);
    scene.move_to_local_origins();
    Ok(scene)
}

/// Fails if [`read`] would. The shapes that `known` has are not made again.
pub fn check(text: &str, known: &Provenance, folder: &Path) -> Result<(), SceneError> {
    check_file_size(text.len() as u64, "")?;
    let text = normalize(text);
    parse(&text, folder, known).map(drop).map_err(located("", &text))
}

/// Fails if the first lines of a text already show that it is not TOML.
pub fn check_start(lines: &str, label: &str) -> Result<(), SceneError> {
    TableIndex::new(lines, &contents::TABLE_NAMES).map(drop).map_err(located(label, lines))
}

fn located(label: &str, text: &str) -> impl FnOnce(ParseError) -> SceneError {
    move |error| SceneError::at(label, text, error.span, error.cause)
}

pub fn parse(text: &str, folder: &Path, known: &Provenance) -> Result<Parsed> {
    parse_with(text, ShapeReader::new(folder, known))
}

fn parse_with(text: &str, shapes: ShapeReader) -> Result<Parsed> {
    let index = TableIndex::new(text, &contents::TABLE_NAMES)?;
    // A syntax error can hide what an earlier table refers to, so it is the cause to report.
    read_tables(&index, shapes).map_err(|error| index.check_syntax().err().unwrap_or(error))
}

fn read_tables(index: &TableIndex, mut shapes: ShapeReader) -> Result<Parsed> {
    let excerpt = index.root()?;
    let document = excerpt.parse()?;
    let table = Value::root(&document, &excerpt).table()?;
    // A newer file has keys that this version does not know: the version is the cause to report.
    let version = Version::read(&table)?;
    let scene = root::read(&table)?;
    if let Some(named) = table.get("shapes")? {
        shapes.define(&named.table()?)?;
    }
    let (Group { bodies, joints, matter, fields }, outputs) =
        contents::read(&index.contents(&table)?, version, &mut shapes)?;
    shapes.files.clear();
    let mut scene = Scene { bodies, joints, matter, fields, ..scene };
    instruments::read(&table, &mut scene)?;
    Ok(Parsed { scene, version, outputs, shapes })
}
