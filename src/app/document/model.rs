//! A mesh file, as a body to drop into the running scene.

use std::path::Path;

use glam::{DVec3, Vec3};

use crate::app::AppError;
use crate::physics::Shape;
use crate::scene::{SceneBody, import};

/// Files come in any unit. A model keeps its size only if its longest side is in this range, as a share of the
/// camera's distance to its target, and is otherwise given the share below.
const KEPT_SIZES: std::ops::RangeInclusive<f32> = 0.05..=0.4;
const FITTED_SIZE: f32 = 0.16;

pub struct Model {
    body: SceneBody,
    pub message: String,
}

impl Model {
    /// Gives `body` the shape in a file, which is slow if that is large. `focus` is the camera's distance to its target.
    pub fn load(path: &Path, focus: f32, mut body: SceneBody) -> Result<Self, AppError> {
        let mesh = import::load_mesh(path)?;
        let triangles = mesh.triangles().len();
        let [low, high] = Shape::Mesh(mesh.clone()).local_bounds();
        let given = (high - low).max_element();
        let size = if KEPT_SIZES.contains(&(given / focus)) { given } else { FITTED_SIZE * focus };
        let mesh = import::fitted(&mesh, size).map_err(|cause| AppError::Model { path: path.to_owned(), cause })?;
        // The mesh keeps its convex parts once they are found, so the simulation need not stop to find them.
        mesh.solid();
        body.def.shape = Shape::Mesh(mesh);

        let name = path.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
        let scaled = if size == given { String::new() } else { format!(", scaled from {given:.3} m to suit the view") };
        let message = format!("Added {name}: {triangles} triangles, {size:.2} m long{scaled}");
        Ok(Self { body: SceneBody { name, ..body }, message })
    }

    /// Puts it a little above a surface, and clear of it.
    pub fn placed(mut self, (point, normal): (DVec3, Vec3)) -> SceneBody {
        let radius = self.body.def.shape.local_bounds()[1].length();
        self.body.def.position = point + (radius * (normal + 0.3 * Vec3::Y)).as_dvec3();
        self.body
    }
}
