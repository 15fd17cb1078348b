//! The files that a command writes. Their paths are checked before any work is done, or any file is touched.

use std::io;
use std::path::{Path, PathBuf};

use super::Failure;
use crate::lab::{Replay, as_text};
use crate::physics::BodyKind;
use crate::platform::output::{self, Draft};
use crate::scene::error::describe;
use crate::scene::{Probe, Stage};

/// Refuses an output that cannot be written, or that would overwrite `scene`, one of its `meshes` or another output.
/// Each comes with its flag. Only `--save` may replace the scene that was read, and not if that is a replay.
pub(super) fn check(scene: &Path, meshes: &[PathBuf], outputs: &[(&str, &Option<PathBuf>)]) -> Result<(), Failure> {
    let is_replay = Replay::is_replay(scene);
    let scene = scene.canonicalize().ok();
    let mut claimed: Vec<(&str, PathBuf)> = Vec::new();
    for &(flag, path) in outputs {
        let Some(path) = path.as_deref().filter(|path| !output::is_stream(path)) else { continue };
        let refuse = |cause: &str| Failure::bad_input(format!("{flag} {}: {cause}", path.display()));
        let target = Draft::create(path).and_then(|_| output::resolve(path));
        let target = target.map_err(|error| refuse(&describe(&error)))?;
        if (is_replay || flag != "--save") && scene.as_ref().is_some_and(|scene| same_file(scene, &target)) {
            let input = if is_replay { "replay" } else { "scene file" };
            return Err(refuse(&format!("this would overwrite the {input}")));
        }
        if meshes.iter().any(|mesh| same_file(mesh, &target)) {
            return Err(refuse("this would overwrite one of the scene's mesh files"));
        }
        if let Some((flag, _)) = claimed.iter().find(|(_, other)| same_file(other, &target)) {
            return Err(refuse(&format!("{flag} writes to the same file")));
        }
        claimed.push((flag, target));
    }
    Ok(())
}

/// Both paths are resolved, so only hard links are left to tell.
fn same_file(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(a), Ok(b)) = (a.metadata(), b.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return (a.dev(), a.ino()) == (b.dev(), b.ino());
    }
    a == b
}

const POSES_HEADER: &str = "step,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz";
const POINTS_HEADER: &str = "step,name,index,x,y,z,vx,vy,vz";

/// The CSV files of `--poses`, `--points` and `--probes`.
pub(super) struct Tables<'a> {
    poses: Option<Table<'a>>,
    points: Option<Table<'a>>,
    probes: Option<Table<'a>>,
}

impl<'a> Tables<'a> {
    pub fn create([poses, points, probes]: [Option<&'a Path>; 3], stage: &Stage) -> Result<Self, Failure> {
        let create = |path: Option<_>, header: Vec<&str>| path.map(|path| Table::create(path, &header)).transpose();
        let names: Vec<_> = Probe::RESERVED_NAMES.into_iter().chain(stage.probe_names()).map(as_text).collect();
        Ok(Self {
            poses: create(poses, POSES_HEADER.split(',').collect())?,
            points: create(points, POINTS_HEADER.split(',').collect())?,
            probes: create(probes, names.iter().map(|name| &**name).collect())?,
        })
    }

    pub fn record(&mut self, step: u64, stage: &Stage) -> Result<(), Failure> {
        if let Some(table) = &mut self.poses {
            for body in stage.bodies().iter().filter(|body| body.kind() != BodyKind::Static) {
                let name = as_text(stage.name(body.id()).unwrap_or_default());
                let motion = (body.velocity().to_array(), body.angular_velocity().to_array());
                let row = (step, &*name, stage.position(*body).to_array(), body.pose().rotation.to_array(), motion);
                table.writer.serialize(row).map_err(|error| unwritable(table.path, error))?;
            }
        }
        if let Some(table) = &mut self.probes {
            let row = (step, stage.world.time(), stage.readings());
            table.writer.serialize(row).map_err(|error| unwritable(table.path, error))?;
        }
        let Some(table) = &mut self.points else { return Ok(()) };
        for matter in stage.matter() {
            let name = as_text(stage.matter_name(matter.id()).unwrap_or_default());
            for (index, point) in matter.points().into_iter().enumerate() {
                let row = (step, &*name, index, point.position.to_array(), point.velocity.to_array());
                table.writer.serialize(row).map_err(|error| unwritable(table.path, error))?;
            }
        }
        Ok(())
    }

    /// Whether there are tables, and all of them go to pipes that nobody reads any more.
    pub fn are_unread(&self) -> bool {
        let mut tables = self.poses.iter().chain(&self.points).chain(&self.probes).peekable();
        tables.peek().is_some() && tables.all(|table| table.writer.get_ref().is_unread())
    }

    pub fn finish(self) -> Result<(), Failure> {
        [self.poses, self.points, self.probes].into_iter().flatten().map(Table::finish).fold(Ok(()), Result::and)
    }
}

struct Table<'a> {
    path: &'a Path,
    writer: csv::Writer<Draft>,
}

impl<'a> Table<'a> {
    /// Flushes the header, so that a full disk shows before the run and not after it.
    fn create(path: &'a Path, header: &[&str]) -> Result<Self, Failure> {
        let draft = Draft::create(path).map_err(|error| unwritable(path, error))?;
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(draft);
        writer.write_record(header).map_err(|error| unwritable(path, error))?;
        writer.flush().map_err(|error| unwritable(path, error))?;
        Ok(Self { path, writer })
    }

    fn finish(self) -> Result<(), Failure> {
        let draft = self.writer.into_inner().map_err(csv::IntoInnerError::into_error);
        draft.and_then(Draft::commit).map_err(|error| unwritable(self.path, error))
    }
}

pub(super) fn unwritable(path: &Path, error: impl Into<io::Error>) -> Failure {
    Failure::other(format!("cannot write {}: {}", path.display(), describe(&error.into())))
}
