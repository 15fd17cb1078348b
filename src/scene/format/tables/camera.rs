//! The `[camera]` table.

use crate::scene::View;
use crate::scene::format::syntax::*;

keys!(KEYS of View {
    position: "The eye.",
    target: "The point in the middle of the picture.",
    fov: "The vertical field of view, in degrees.",
});

/// How far from the origin a camera can be, in metres: twice as far as a body.
const MAX_DISTANCE: f64 = 2e7;

pub fn read(table: &Table) -> Result<View> {
    let view = read_table(table, KEYS, [].iter())?;
    for (key, point) in [("position", view.position), ("target", view.target)] {
        if point.abs().max_element() > MAX_DISTANCE {
            return Err(table.error_at(key, format!("`{key}` must be between -{MAX_DISTANCE} and {MAX_DISTANCE}")));
        }
    }
    if view.position.distance(view.target) < 1e-6 {
        return Err(table.error_at("target", "`target` must differ from the camera's `position`".to_owned()));
    }
    if !(1.0..=150.0).contains(&view.fov) {
        return Err(table.error_at("fov", format!("`fov` must be between 1 and 150 degrees, but is {}", view.fov)));
    }
    Ok(view)
}

pub fn write(view: &View, out: &mut String) {
    out.push_str("\n[camera]\n");
    write_keys(KEYS, view, &View::default(), out);
}

pub fn schema() -> Json {
    schema_with_defaults(KEYS, [].iter())
}
