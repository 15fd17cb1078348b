//! The `[camera]` table.

use super::key::{Key, Spec, keys, read_keys, specs, write_keys};
use super::{Field, Json, Read, Table, schema};
use crate::scene::View;

keys!(KEYS of View {
    position: "The eye.",
    target: "The point in the middle of the picture.",
    fov: "The vertical field of view, in degrees.",
});

/// Twice as far as a body can be, in metres.
const REACH: f64 = 2e7;

pub(super) fn read(table: &Table) -> Read<View> {
    table.allow(specs(KEYS))?;
    let mut view = View::default();
    read_keys(KEYS, table, &mut view)?;
    for (key, point) in [("position", view.position), ("target", view.target)] {
        if point.abs().max_element() > REACH {
            return Err(table.fault_at(key, format!("`{key}` must be between -{REACH} and {REACH}")));
        }
    }
    if view.position.distance(view.target) < 1e-6 {
        return Err(table.fault_at("target", "`target` must differ from the camera's `position`".to_owned()));
    }
    if !(1.0..=150.0).contains(&view.fov) {
        return Err(table.fault_at("fov", format!("`fov` must be between 1 and 150 degrees, but is {}", view.fov)));
    }
    Ok(view)
}

pub(super) fn write(view: &View, out: &mut String) {
    out.push_str("\n[camera]\n");
    write_keys(KEYS, view, &View::default(), out);
}

pub(super) fn schema() -> Json {
    schema::with_defaults(schema::table(specs(KEYS)), KEYS, &View::default())
}
