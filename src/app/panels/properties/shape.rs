//! A shape's fields. A change that would make no valid shape is not taken.

use egui::Ui;
use glam::Vec3;

use super::placement;
use crate::app::editor::{scaled, shape_name};
use crate::app::panels::form::{self, Unit, number, vector};
use crate::app::panels::widgets::{menu, wide_button};
use crate::app::panels::{Fold, Folds};
use crate::physics::{Compound, Hull, Mesh, Part, Pose, Shape};
use crate::render::corner_sides;

const CONVEX: [&str; 5] = ["box", "sphere", "capsule", "cylinder", "hull"];

pub fn outline(ui: &mut Ui, shape: &mut Shape) {
    kind(ui, shape, &["compound"]);
    size(ui, shape);
}

pub fn details(ui: &mut Ui, shape: &mut Shape, folds: &mut Folds) {
    let mut fold = |noun: &str, count: usize, fields: &mut dyn FnMut(&mut Ui)| {
        folds.show(ui, Fold::Parts, &format!("{noun} ({count})"), "Reshape it one piece at a time.", fields);
    };
    match shape {
        Shape::Hull(hull) => fold("Corners", hull.vertices().len(), &mut |ui| corners(ui, hull)),
        Shape::Mesh(mesh) => fold("Vertices", mesh.vertices().len(), &mut |ui| vertices(ui, mesh)),
        Shape::Compound(whole) => fold("Parts", whole.parts().len(), &mut |ui| parts(ui, whole)),
        _ => {}
    }
}

fn extent(shape: &Shape) -> Vec3 {
    let [low, high] = shape.local_bounds();
    (high - low).max(Vec3::splat(0.001))
}

fn kind(ui: &mut Ui, shape: &mut Shape, others: &[&'static str]) {
    let before = shape_name(shape);
    let tip = "Change it into another shape, which takes about the same room.";
    let mut names = [&CONVEX, others].concat();
    names.extend((!names.contains(&before)).then_some(before));
    let options = Vec::from_iter(names.into_iter().map(described));
    let mut name = before;
    if form::line(ui, "Shape", "", tip, |ui| menu(ui, "shape", tip, &mut name, &options)) {
        *shape = converted(shape, name).unwrap_or_else(|| shape.clone());
    }
}

/// A shape's word in a file, its plain name, and when to choose it.
fn described(token: &str) -> (&str, &str, &str) {
    let (name, tip) = match token {
        "box" => ("Box", "Make it a box, which stacks well."),
        "sphere" => ("Sphere", "Make it a sphere, which rolls any way and costs the least."),
        "capsule" => ("Capsule", "Make it a rod with round ends, as for a limb or a link."),
        "cylinder" => ("Cylinder", "Make it a cylinder, as for a wheel or a barrel."),
        "hull" => ("Faceted (hull)", "Make it a convex solid whose corners you can move, as for a rock or a wedge."),
        "compound" => ("Parts (compound)", "Make it of several shapes fixed together, for anything with a hollow."),
        _ => ("Model (mesh)", "Keep the triangles that it was imported with."),
    };
    (token, name, tip)
}

fn converted(shape: &Shape, name: &str) -> Option<Shape> {
    let size = extent(shape);
    let radius = 0.5 * size.x.min(size.z);
    Some(match (name, shape) {
        ("sphere", _) => Shape::Sphere { radius: 0.5 * size.min_element() },
        ("capsule", _) => Shape::Capsule { radius, length: (size.y - 2.0 * radius).max(radius) },
        ("cylinder", _) => Shape::Cylinder { radius, length: size.y },
        ("hull", Shape::Mesh(mesh)) => Shape::Hull(Hull::new(mesh.vertices()).ok()?),
        ("hull", _) => {
            let [low, high] = shape.local_bounds();
            let corner = |index| Vec3::select(corner_sides(index), high, low);
            Shape::Hull(Hull::new(&std::array::from_fn::<_, 8, _>(corner)).ok()?)
        }
        ("compound", _) => match shape.solid() {
            whole @ Shape::Compound(_) => whole.clone(),
            convex => Shape::Compound(Compound::new(vec![Part::new(convex.clone())]).ok()?),
        },
        _ => Shape::Box { size },
    })
}

fn size(ui: &mut Ui, shape: &mut Shape) {
    let across = "Set the distance from its middle to its round surface.";
    match shape {
        Shape::Box { size } => {
            vector(ui, "Size", Unit::LENGTH, "Set its size from side to side, along its own X, Y and Z.", size)
        }
        Shape::Sphere { radius } => number(ui, "Radius", Unit::LENGTH, across, radius),
        Shape::Capsule { radius, length } | Shape::Cylinder { radius, length } => {
            number(ui, "Radius", Unit::LENGTH, across, radius);
            number(ui, "Length", Unit::LENGTH, "Set the length of its straight part, along its own Y.", length);
        }
        Shape::Hull(_) | Shape::Mesh(_) | Shape::Compound(_) => {
            let size = extent(shape);
            let mut wanted = size;
            vector(
                ui,
                "Size",
                Unit::LENGTH,
                "Stretch it to fill a box of this size, along its own X, Y and Z.",
                &mut wanted,
            );
            *shape = scaled(shape, wanted / size);
        }
    }
}

fn corners(ui: &mut Ui, hull: &mut Hull) {
    let Some(place) = form::pager(ui, "Corner", hull.vertices().len()) else { return };
    let mut points = hull.vertices().to_vec();
    let tip = "Move this corner in the shape's own frame. It stops before any corner is swallowed.";
    vector(ui, "Place", Unit::METRES, tip, &mut points[place]);
    let tips = [
        "Add a low peak beside this corner, which you can then move.",
        "Remove this corner, as long as four are left.",
    ];
    match add_or_remove(ui, "corner", tips) {
        [true, _] => points.extend(peak_beside(hull, place)),
        [_, true] => _ = points.remove(place),
        _ => {}
    }
    if points != hull.vertices()
        && let Ok(changed) = Hull::new(&points)
        && changed.vertices().len() == points.len()
    {
        *hull = changed;
    }
}

/// A point over the widest face at a corner, and under every other face's plane, so that it hides no corner.
fn peak_beside(hull: &Hull, corner: usize) -> Option<Vec3> {
    let faces = hull.faces().zip(hull.planes()).filter(|(face, _)| face.contains(&(corner as u16)));
    let peaks = faces.map(|(face, (normal, _))| {
        let points = || face.iter().map(|&index| hull.vertices()[usize::from(index)].to_vec3a());
        let middle = points().sum::<glam::Vec3A>() / face.len() as f32;
        let width = points().map(|point| point.distance(middle)).fold(f32::MAX, f32::min);
        let leaning = hull.planes().filter(|(other, _)| *other != normal && other.dot(normal) > 0.0);
        let rooms = leaning.map(|(other, offset)| (offset - other.dot(middle)) / other.dot(normal));
        let room = rooms.fold(width, f32::min);
        (room, middle + 0.5 * room * normal)
    });
    peaks.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, peak)| peak.into())
}

fn vertices(ui: &mut Ui, mesh: &mut Mesh) {
    let Some(place) = form::pager(ui, "Vertex", mesh.vertices().len()) else { return };
    let (before, mut after) = (mesh.vertices()[place], mesh.vertices()[place]);
    let tip = "Move this vertex in the shape's own frame. Others at the same place go with it.";
    vector(ui, "Place", Unit::METRES, tip, &mut after);
    if after != before {
        let moved = mesh.vertices().iter().map(|&vertex| if vertex == before { after } else { vertex }).collect();
        if let Ok(changed) = mesh.reshaped(moved, false) {
            *mesh = changed;
        }
    }
}

fn parts(ui: &mut Ui, whole: &mut Compound) {
    let Some(place) = form::pager(ui, "Show part", whole.parts().len()) else { return };
    let old = &whole.parts()[place];
    let mut own = old.shape.clone();
    let mut pose = Pose { position: old.position.as_dvec3(), rotation: old.rotation };
    placement(ui, &mut pose);
    kind(ui, &mut own, &[]);
    size(ui, &mut own);
    if let Shape::Hull(hull) = &mut own {
        ui.push_id(place, |ui| corners(ui, hull));
    }
    let shown = Part { shape: own, position: pose.position.as_vec3(), rotation: pose.rotation };
    let tips = [
        "Add a copy of this part on top of it, which you can then change.",
        "Remove this part, as long as one is left.",
    ];
    let [adds, removes] = add_or_remove(ui, "part", tips);
    if adds || removes || shown != *old {
        let above = old.position + old.rotation * Vec3::Y * extent(&old.shape).y;
        let mut parts = whole.parts().to_vec();
        parts.splice(place..=place, (!removes).then_some(shown));
        parts.extend(adds.then(|| Part { position: above, ..old.clone() }));
        if let Ok(changed) = Compound::new(parts) {
            *whole = changed;
        }
    }
}

/// Whether each of the two was clicked.
fn add_or_remove(ui: &mut Ui, noun: &str, tips: [&str; 2]) -> [bool; 2] {
    ui.columns(2, |columns| {
        [0, 1].map(|side| wide_button(&mut columns[side], &format!("{} {noun}", ["Add", "Remove"][side]), tips[side]))
    })
}
