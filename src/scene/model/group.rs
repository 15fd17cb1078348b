//! Sets of things that come into a world together.

use super::{SceneBody, SceneField, SceneJoint, SceneMatter};
use crate::physics::Error;

/// Bodies, matter and fields. Joints and pins refer to bodies by their indices in `bodies`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// The bodies.
    pub bodies: Vec<SceneBody>,
    /// The joints.
    pub joints: Vec<SceneJoint>,
    /// Cloth, soft bodies, particles and liquid.
    pub matter: Vec<SceneMatter>,
    /// Force fields and drains.
    pub fields: Vec<SceneField>,
}

impl Group {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.bodies.iter().try_for_each(|body| body.def.validate())?;
        self.joints.iter().try_for_each(|joint| joint.validate(self.bodies.len()))?;
        self.matter.iter().try_for_each(|matter| matter.def.validate())?;
        self.fields.iter().try_for_each(|field| field.def.validate())
    }
}

impl From<Vec<SceneBody>> for Group {
    fn from(bodies: Vec<SceneBody>) -> Self {
        Self { bodies, ..Self::default() }
    }
}

impl From<SceneMatter> for Group {
    fn from(matter: SceneMatter) -> Self {
        Self { matter: vec![matter], ..Self::default() }
    }
}

impl From<SceneField> for Group {
    fn from(field: SceneField) -> Self {
        Self { fields: vec![field], ..Self::default() }
    }
}
