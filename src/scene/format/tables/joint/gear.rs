//! The keys that tell a gear its two joints.

use rustc_hash::FxHashMap;

use crate::physics::{JointDef, JointKind};
use crate::scene::error::quote;
use crate::scene::format::syntax::*;
use crate::scene::format::tables::naming::{BodyLookup, unknown};
use crate::scene::{Scene, SceneJoint};

pub const KEYS: &[KeySpec] = &[
    KeySpec::of::<Vec<String>>("joints", "The names of two hinges or sliders."),
    KeySpec::of::<f32>("ratio", "The second's coordinate over the first's, both in radians or metres.").required(),
    KeySpec::of::<Vec<String>>("bodies", "In place of joints: the last body of each."),
    KeySpec::of::<Vec<String>>("bases", "With bodies: what each is joined to, or \"\" for the world."),
];

/// One that names its `joints` has no bodies until [`mesh`].
pub fn read(table: &Table, lookup: &BodyLookup) -> Result<JointDef<usize>> {
    ["bodies", "bases"].into_iter().try_for_each(|key| table.at_most_one(&["joints", key]))?;
    let mut def = JointDef { ratio: table.required("ratio")?, ..JointDef::bare(JointKind::Gear, None, 0) };
    let Some(bodies) = table.get("bodies")? else { return table.require("joints").map(|_| def) };
    let [first, second] = two(bodies)?.map(|name| lookup.find(name));
    (def.base, def.body) = (Some(first?), second?);
    for (base, name) in def.bases.iter_mut().zip(table.get("bases")?.map(two).transpose()?.into_iter().flatten()) {
        *base = if String::read(name)?.is_empty() { None } else { Some(lookup.find(name)?) };
    }
    Ok(def)
}

fn two(value: Value) -> Result<[Value; 2]> {
    Vec::from_iter(value.items().into_iter().flatten()).try_into().map_err(|_| value.expected("a list of two names"))
}

/// The place of the joint with each name, or `None` if several have it.
pub fn places(joints: &[SceneJoint]) -> FxHashMap<String, Option<usize>> {
    let mut places = FxHashMap::default();
    for (index, joint) in joints.iter().enumerate().filter(|(_, joint)| !joint.name.is_empty()) {
        places.entry(joint.name.clone()).and_modify(|place| *place = None).or_insert(Some(index));
    }
    places
}

/// Gives the gear of a table its bodies, once all the joints have been read.
pub fn mesh(
    table: &Table,
    gear: usize,
    joints: &mut [SceneJoint],
    places: &FxHashMap<String, Option<usize>>,
) -> Result<()> {
    let Some(names) = table.get("joints")? else { return Ok(()) };
    let find = |value: Value| {
        let name = String::read(value)?;
        match places.get(&name) {
            Some(Some(index)) => Ok(&joints[*index].def),
            Some(None) => Err(value.error(format!("several joints are called {}; rename one", quote(&name)))),
            None => {
                let axles = joints.iter().filter(|it| it.def.kind.is_axle());
                let known: Vec<_> = axles.map(|joint| &*joint.name).filter(|name| !name.is_empty()).collect();
                Err(unknown(value, "hinge or slider", &name, known.into_iter()))
            }
        }
    };
    let [first, second] = two(names)?.map(find);
    let JointDef { base, body, bases, .. } = table.check(JointDef::meshing([first?, second?], 1.0))?;
    let def = &mut joints[gear].def;
    (def.base, def.body, def.bases) = (base, body, bases);
    table.check(def.validate())
}

/// It names its joints if each has a name of its own, and otherwise their bodies.
pub fn write(def: &JointDef<usize>, scene: &Scene, out: &mut String) {
    let name_on = |side: usize| {
        let name = &scene.joints.iter().find(|other| def.meshes_with(side, &other.def))?.name;
        (!name.is_empty() && scene.joints.iter().filter(|other| other.name == *name).count() == 1).then(|| name.clone())
    };
    let names = |bodies: [Option<usize>; 2]| {
        let name = |body: Option<usize>| body.and_then(|body| scene.bodies.get(body)).map(|body| body.name.clone());
        Vec::from(bodies.map(|body| name(body).unwrap_or_default())).write()
    };
    match [0, 1].map(name_on) {
        [Some(first), Some(second)] => write_line("joints", &vec![first, second].write(), out),
        _ => write_lines([("bodies", Some(names([def.base, Some(def.body)]))), ("bases", Some(names(def.bases)))], out),
    }
}
