//! The state of one body or joint, and the forces on it, as the window shows them.

use glam::Vec3;

use crate::physics::{Agent, BodyId, BodyKind, Choice, FreeBody, JointKind};
use crate::scene::{Quantity, Stage, Subject, Tag};

pub(crate) struct Study {
    pub subject: Subject,
    pub joint: Option<JointKind>,
    /// Every quantity that it has.
    pub state: Vec<(Quantity, f64)>,
    pub diagram: Option<Diagram>,
}

/// The free-body diagram of a dynamic body.
pub(crate) struct Diagram {
    pub body: BodyId,
    /// Each with what exerts it, in words.
    pub forces: Vec<(Agent, String, Vec3)>,
    pub mass: f32,
    pub acceleration: Vec3,
}

impl Study {
    pub(super) fn of(tag: Tag, stage: &Stage) -> Option<Self> {
        let body = stage.find(tag).and_then(|id| stage.world.body(id));
        let joint = stage.find_joint(tag).map(|joint| joint.to_def().kind);
        let subject = body.map(|_| Subject::Body(tag.number())).or(joint.map(|_| Subject::Joint(tag.number())))?;
        let reader = stage.reader();
        let state = Quantity::all_of(subject).filter_map(|quantity| Some((quantity, reader.read(quantity, subject)?)));
        let diagram = body.filter(|body| body.kind() == BodyKind::Dynamic).and_then(|body| {
            let FreeBody { forces, acceleration, .. } = reader.free_body(body.id())?;
            let forces = forces.iter().map(|force| (force.agent, describe(force.agent, stage), force.vector)).collect();
            Some(Diagram { body: body.id(), forces, mass: body.mass(), acceleration: *acceleration })
        });
        Some(Self { subject, joint, state: state.collect(), diagram })
    }
}

pub(super) fn name(stage: &Stage, id: BodyId) -> String {
    stage.name(id).unwrap_or_default().replace(char::is_control, " ")
}

fn describe(agent: Agent, stage: &Stage) -> String {
    match agent {
        Agent::Weight => "Weight".into(),
        Agent::Attraction => "Attraction".into(),
        Agent::Drag => "Drag".into(),
        Agent::Buoyancy => "Buoyancy".into(),
        Agent::Normal(None) => "Blow".into(),
        Agent::Normal(Some(other)) => format!("Normal, {}", name(stage, other)),
        Agent::Friction(other) => format!("Friction, {}", name(stage, other)),
        Agent::Joint(id) => {
            let kind = stage.world.joint(id).map_or("", |joint| joint.to_def().kind.name());
            format!("Joint, {}", stage.joint_name(id).unwrap_or(kind).replace(char::is_control, " "))
        }
        Agent::Matter => "Matter".into(),
        Agent::Applied => "Hand".into(),
        Agent::Thrust => "Thrust".into(),
        Agent::Lock => "Lock".into(),
    }
}
