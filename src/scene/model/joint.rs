//! Joints as a scene describes them, and the keys that drive their motors.

use glam::{DVec3, Quat, Vec3};

use super::{Key, Keys, SceneBody};
use crate::physics::{Error, JointDef, JointKind, Motor, Pose};

/// A joint with what physics does not need to know about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneJoint {
    /// Messages use it. It may be empty, and need not be unique.
    pub name: String,
    /// The keys that drive its motor, which `def` gives as it runs while the first of them is held.
    pub binding: Option<Binding>,
    /// Its physics. It refers to its bodies by their indices in a list.
    pub def: JointDef<usize>,
}

impl SceneJoint {
    /// A joint of `body` to `base`, or to the world. It has no limits, and its frames are at its bodies' origins.
    pub fn new(kind: JointKind, base: Option<usize>, body: usize) -> Self {
        Self { name: String::new(), binding: None, def: JointDef::bare(kind, base, body) }
    }

    /// The same joint with its two frames at `anchors` and along the unit `axis`, all in world space.
    /// `bodies` must hold its bodies.
    #[must_use]
    pub(crate) fn anchored(self, bodies: &[SceneBody], anchors: [DVec3; 2], axis: Vec3) -> Self {
        self.framed(bodies, anchors, Quat::from_rotation_arc(Vec3::X, axis))
    }

    /// The same, for frames with this rotation in the world.
    #[must_use]
    pub(crate) fn framed(mut self, bodies: &[SceneBody], anchors: [DVec3; 2], rotation: Quat) -> Self {
        let frame = |body: Option<usize>, position: DVec3| match body.map(|index| &bodies[index].def) {
            None => Pose { position, rotation },
            Some(def) => {
                let inverse = def.rotation.normalize().conjugate();
                let position = inverse.as_dquat().normalize() * (position - def.position);
                Pose { position, rotation: inverse * rotation }
            }
        };
        self.def.base_frame = frame(self.def.base, anchors[0]);
        self.def.body_frame = frame(Some(self.def.body), anchors[1]);
        self
    }

    /// The base's frame and the body's, in the world. A body that is not in `bodies` counts as the world.
    pub fn frames(&self, bodies: &[SceneBody]) -> [Pose; 2] {
        let def = &self.def;
        [(def.base, def.base_frame), (Some(def.body), def.body_frame)].map(|(owner, frame)| {
            let Some(SceneBody { def, .. }) = owner.and_then(|index| bodies.get(index)) else { return frame };
            let position = def.position + def.rotation.as_dquat().normalize() * frame.position;
            Pose { position, rotation: def.rotation.normalize() * frame.rotation }
        })
    }

    /// The indices of its one or two bodies, and of a gear's bases.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = usize> {
        self.def.base.into_iter().chain([self.def.body]).chain(self.def.bases.into_iter().flatten())
    }

    /// The same joint with other indices for its bodies, or `None` if one of them has no index.
    pub(crate) fn reindexed(&self, index_of: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        Some(Self { name: self.name.clone(), binding: self.binding, def: self.def.rebound(index_of)? })
    }

    /// Checks that a world would accept it, whichever keys are held.
    pub(crate) fn validate(&self, body_count: usize) -> Result<(), Error> {
        let mut def = self.def.rebound(|index| (index < body_count).then_some(index)).ok_or(Error::NoSuchBody)?;
        def.validate()?;
        let Some((binding, motor)) = self.binding.zip(def.motor) else { return Ok(()) };
        for (held, key, cause) in [
            (Keys::default(), "idle_force", "must be from 0 up to what `max_force` may be"),
            (Keys::default().with(binding.keys[1]), "keys", "cannot reverse a length; give the motor a `speed` alone"),
        ] {
            def.motor = Some(binding.drive(motor, held));
            def.validate().map_err(|_| Error::invalid(key, cause))?;
        }
        Ok(())
    }
}

/// Two keys that run a motor one way and the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// The first gives the motor's own speed or position, and the second its opposite.
    pub keys: [Key; 2],
    /// The most force or torque with which the motor seeks 0 while neither is held. `None` is its usual limit.
    pub idle_force: Option<f32>,
}

impl Binding {
    /// A binding whose motor brakes, or returns to 0, at full strength.
    pub fn new(forward: Key, backward: Key) -> Self {
        Self { keys: [forward, backward], idle_force: None }
    }

    /// What `motor` does while `held` are held.
    pub(crate) fn drive(&self, mut motor: Motor, held: Keys) -> Motor {
        let [forward, backward] = self.keys.map(|key| held.contains(key));
        let sense = f32::from(forward) - f32::from(backward);
        match &mut motor.position {
            Some(position) => *position *= sense,
            None => motor.speed *= sense,
        }
        // Both keys at once brake at full strength.
        if !forward && !backward {
            motor.max_force = self.idle_force.unwrap_or(motor.max_force);
        }
        motor
    }
}
