//! Where a joint is: `anchor` and `axis` in the world, or `frames` in its bodies.

use glam::{DQuat, DVec3, Vec3};

use crate::physics::{Choice, JointKind, Pose};
use crate::scene::format::syntax::*;
use crate::scene::format::tables::rotation;
use crate::scene::model::local_origin::rounded;
use crate::scene::{SceneBody, SceneJoint};

/// Two axes that are typed in two digits are square to within this sine.
const MAX_SKEW: f64 = 0.02;

const POSITION: &[KeySpec] = &[KeySpec::of::<DVec3>("position", "In its own body's frame, in metres.")];

fn keys() -> impl KeySpecs {
    POSITION.iter().chain(rotation::KEYS)
}

pub fn schema() -> Json {
    schema::list_of(2, table_schema(keys()))
}

/// Sets the frames, from `frames` or else from the anchors and the axis.
pub fn read(mut joint: SceneJoint, table: &Table, bodies: &[SceneBody]) -> Result<SceneJoint> {
    let def = &mut joint.def;
    if let Some(value) = table.get("frames")? {
        ["anchor", "second_anchor", "axis", "second_axis"]
            .into_iter()
            .try_for_each(|key| table.at_most_one(&["frames", key]))?;
        let frames = value.items().into_iter().flatten().map(read_frame).collect::<Result<Vec<_>>>()?;
        [def.base_frame, def.body_frame] = frames.try_into().map_err(|_| value.expected("a list of two tables"))?;
        return Ok(joint);
    }
    let anchor = table.optional("anchor")?;
    let at_body = bodies[def.body].def.position;
    let anchors = if def.kind.has_two_anchors() {
        let missing = || table.error(format!("a {} joint to the world needs an `anchor`", def.kind.name()));
        let first = anchor.or(def.base.map(|base| bodies[base].def.position)).ok_or_else(missing)?;
        [first, table.optional("second_anchor")?.unwrap_or(at_body)]
    } else {
        [anchor.unwrap_or(at_body); 2]
    };
    // A ball's cone is around the line from the anchor through the body, unless the file says otherwise.
    let toward_body = (at_body - anchors[0]).try_normalize().filter(|_| def.kind == JointKind::Ball);
    let axis = table.optional("axis")?.or(toward_body).unwrap_or(DVec3::Y).try_normalize();
    let axis = axis.ok_or_else(|| table.error_at("axis", "`axis` must not be zero"))?;
    if def.kind != JointKind::Universal {
        return Ok(joint.anchored(bodies, anchors, axis.as_vec3()));
    }
    let second = table.required::<DVec3>("second_axis")?.try_normalize().filter(|it| it.dot(axis).abs() < MAX_SKEW);
    let second = second.ok_or_else(|| table.error_at("second_axis", "`second_axis` must be square to `axis`"))?;
    let third = axis.cross(second).normalize();
    Ok(joint.framed(bodies, anchors, DQuat::from_rotation_axes(axis, third.cross(axis), third).as_quat()))
}

fn read_frame(value: Value) -> Result<Pose> {
    let table = value.table()?;
    table.allow(keys())?;
    Ok(Pose { position: table.optional("position")?.unwrap_or_default(), rotation: rotation::read(&table)? })
}

/// Anchors will not always do: a hinge may have turned, or a slider slid, since they were given.
pub fn write(joint: &SceneJoint, bodies: &[SceneBody], out: &mut String) {
    let kind = joint.def.kind;
    if let Some(([anchor, second], axis)) = round_anchors(joint, bodies) {
        let axis = if kind == JointKind::Ball { Some(axis.write()) } else { non_default(&axis, &DVec3::Y) };
        let second = kind.has_two_anchors().then(|| second.write());
        return write_lines([("anchor", Some(anchor.write())), ("second_anchor", second), ("axis", axis)], out);
    }
    let [base, body] = [joint.def.base_frame, joint.def.body_frame]
        .map(|frame| inline([("position", Some(frame.position.write())), rotation::entry(frame.rotation)]));
    write_line("frames", &format!("[\n  {base},\n  {body},\n]"), out);
}

/// Anchors and an axis, in few digits, that give the very same frames.
fn round_anchors(joint: &SceneJoint, bodies: &[SceneBody]) -> Option<([DVec3; 2], DVec3)> {
    joint.bodies().all(|index| index < bodies.len()).then_some(())?;
    let frames = joint.frames(bodies);
    let [anchor, second] = frames.map(|frame| rounded(frame.position, 6));
    let along = (frames[0].rotation * Vec3::X).as_dvec3();
    let (anchors, axis) = match joint.def.kind {
        JointKind::Distance | JointKind::Pulley => ([anchor, second], DVec3::Y),
        JointKind::Universal => return None,
        _ => ([anchor; 2], rounded(along / along.abs().max_element(), 4)),
    };
    (joint.clone().anchored(bodies, anchors, axis.try_normalize()?.as_vec3()) == *joint).then_some((anchors, axis))
}
