//! The CSV files of `--poses` and `--points`.

use std::io;
use std::path::Path;

use super::Failure;
use crate::lab::as_text;
use crate::physics::BodyKind;
use crate::scene::Stage;
use crate::scene::error::describe;
use crate::scene::output::Draft;

const POSES_HEADER: &str = "step,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz";
const POINTS_HEADER: &str = "step,name,index,x,y,z,vx,vy,vz";

pub(super) struct Tables<'a> {
    poses: Option<Table<'a>>,
    points: Option<Table<'a>>,
}

impl<'a> Tables<'a> {
    pub fn create(poses: Option<&'a Path>, points: Option<&'a Path>) -> Result<Self, Failure> {
        let create = |path: Option<_>, header| path.map(|path| Table::create(path, header)).transpose();
        Ok(Self { poses: create(poses, POSES_HEADER)?, points: create(points, POINTS_HEADER)? })
    }

    pub fn record(&mut self, step: u64, stage: &Stage) -> Result<(), Failure> {
        self.record_poses(step, stage)?;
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

    fn record_poses(&mut self, step: u64, stage: &Stage) -> Result<(), Failure> {
        let Some(poses) = &mut self.poses else { return Ok(()) };
        for body in stage.bodies().iter().filter(|body| body.kind() != BodyKind::Static) {
            let name = as_text(stage.name(body.id()).unwrap_or_default());
            let pose = body.pose();
            let linear = body.velocity().to_array();
            let angular = body.angular_velocity().to_array();
            let row = (step, &*name, stage.position(*body).to_array(), pose.rotation.to_array(), linear, angular);
            poses.writer.serialize(row).map_err(|error| unwritable(poses.path, error))?;
        }
        Ok(())
    }

    /// Whether there are tables, and all of them go to pipes that nobody reads any more.
    pub fn are_unread(&self) -> bool {
        let mut tables = self.poses.iter().chain(&self.points).peekable();
        tables.peek().is_some() && tables.all(|table| table.writer.get_ref().is_unread())
    }

    pub fn finish(self) -> Result<(), Failure> {
        [self.poses, self.points].into_iter().flatten().map(Table::finish).fold(Ok(()), Result::and)
    }
}

struct Table<'a> {
    path: &'a Path,
    writer: csv::Writer<Draft>,
}

impl<'a> Table<'a> {
    /// Flushes the header, so that a full disk shows before the run and not after it.
    fn create(path: &'a Path, header: &str) -> Result<Self, Failure> {
        let draft = Draft::create(path).map_err(|error| unwritable(path, error))?;
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(draft);
        writer.write_record(header.split(',')).map_err(|error| unwritable(path, error))?;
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
