//! The store of joints: their slots, their colours, and which bodies they hold.

use super::axis::{Axis, JointFrames, JointLayout};
use super::def::{JointDef, JointKind};
use super::drive::Drive;
use super::state::Joint;
use crate::physics::body::Bodies;
use crate::physics::error::Error;
use crate::physics::island::Colouring;
use crate::physics::math::{Scalar, Spatial};
use crate::physics::memory::{Handle, Handles};

/// Stands for the world as a joint's base.
pub(crate) const WORLD: u32 = u32::MAX;

/// A handle to a joint. Once the joint is gone, the world refuses the handle for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(pub(crate) Handle);

impl JointId {
    /// A small number that no other joint in the world has at the same time, for indexing your own tables.
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

/// What planning needs to know of a joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointEdge {
    pub bodies: [u32; 2],
    pub colour: u8,
    pub layout: JointLayout,
    pub collide: bool,
    pub breakable: bool,
    /// Above zero while it closes from being out of place. It counts down once the slack is gone.
    pub loose: u8,
    /// Whether it is in `Joints::watched`.
    watched: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Joints {
    pub handles: Handles,
    pub states: Vec<Joint>,
    pub ties: Vec<JointEdge>,
    pub defs: Vec<JointDef>,
    /// Those that may need attention in each step: for slack, a motor or breaking.
    pub watched: Vec<u32>,
    pub by_body: Vec<Vec<u32>>,
    colouring: Colouring,
}

impl Joints {
    pub fn index(&self, id: JointId) -> Result<u32, Error> {
        self.handles.index(id.0).ok_or(Error::NoSuchJoint)
    }

    pub fn id(&self, index: u32) -> JointId {
        JointId(self.handles.handle(index))
    }

    pub fn of_body(&self, body: u32) -> &[u32] {
        self.by_body.get(body as usize).map_or(&[], Vec::as_slice)
    }

    /// Whether a joint keeps two bodies from colliding.
    #[inline]
    pub fn exempts(&self, body: u32, other: u32) -> bool {
        let exempts = |tie: &JointEdge| tie.bodies.contains(&other) && !tie.collide;
        self.of_body(body).iter().any(|&joint| exempts(&self.ties[joint as usize]))
    }

    /// Fills a slot that is new or detached. `def` must be valid.
    pub fn attach(&mut self, handle: Handle, def: JointDef, bodies: &mut Bodies) {
        let pair = [def.base.map_or(WORLD, |base| base.0.index), def.body.0.index];
        let tie = JointEdge {
            bodies: pair,
            colour: self.colouring.take(pair, bodies),
            layout: JointLayout::of(&def),
            collide: def.collide,
            loose: 1,
            breakable: def.break_force.or(def.break_torque).is_some(),
            watched: self.ties.get(handle.index as usize).is_some_and(|old| old.watched),
        };
        handle.store(&mut self.ties, tie);
        handle.store(&mut self.states, Joint::new(&def, pair, bodies));
        handle.store(&mut self.defs, def);
        self.by_body.resize(bodies.frames.len(), Vec::new());
        for body in pair.into_iter().filter(|&body| body != WORLD) {
            self.by_body[body as usize].push(handle.index);
        }
        self.mark_bodies(pair, bodies);
        self.loosen(handle.index);
    }

    pub fn detach(&mut self, index: u32, bodies: &mut Bodies) {
        let JointEdge { bodies: pair, colour, .. } = self.ties[index as usize];
        self.colouring.release(pair, colour);
        for body in pair.into_iter().filter(|&body| body != WORLD) {
            self.by_body[body as usize].retain(|&joint| joint != index);
        }
        self.mark_bodies(pair, bodies);
    }

    fn mark_bodies(&self, pair: [u32; 2], bodies: &mut Bodies) {
        let is_dynamic = |body: u32| bodies.frames.get(body as usize).is_some_and(|frame| frame.is_dynamic());
        let guides = |&joint: &u32| {
            let tie = &self.ties[joint as usize];
            matches!(tie.layout, JointLayout::Hinge | JointLayout::Slider | JointLayout::Fixed)
                && !tie.bodies.into_iter().all(is_dynamic)
        };
        for body in pair.into_iter().filter(|&body| is_dynamic(body)) {
            let state = &mut bodies.states[body as usize];
            (state.guided, state.jointed) = (self.of_body(body).iter().any(guides), !self.of_body(body).is_empty());
        }
    }

    /// Has the joint take in the error that it has now gradually.
    pub fn loosen(&mut self, index: u32) {
        self.ties[index as usize].loose = 1;
        self.watch(index);
    }

    pub fn watch(&mut self, index: u32) {
        if !std::mem::replace(&mut self.ties[index as usize].watched, true) {
            self.watched.push(index);
        }
    }

    /// Lets each loose joint feel `amounts` of its error, and stops watching those that need no more attention.
    pub fn tighten(&mut self, amounts: [f32; 2], bodies: &Bodies) {
        self.watched.retain(|&index| {
            let (joint, tie) = (&mut self.states[index as usize], &mut self.ties[index as usize]);
            let in_use = self.handles.is_in_use(index);
            if tie.loose > 0 && in_use {
                let laws = Drive::of(&self.defs[index as usize], tie.layout);
                let stance = joint.stance(tie.bodies, bodies, [Spatial::ZERO; 2]).0;
                tie.loose = if joint.loosen(tie.layout, &laws, &stance, amounts) { 2 } else { tie.loose - 1 };
            }
            tie.watched = in_use && (tie.breakable || tie.loose > 0 || joint.laws[0].max_speed > 0.0);
            tie.watched
        });
    }

    pub fn stance(&self, index: u32, bodies: &Bodies) -> JointFrames<Scalar> {
        self.states[index as usize].stance(self.ties[index as usize].bodies, bodies, [Spatial::ZERO; 2]).0
    }

    pub fn coordinate(&self, index: u32, bodies: &Bodies) -> f32 {
        let gauge = match self.defs[index as usize].kind {
            JointKind::Ball | JointKind::Hinge => Axis::Twist,
            JointKind::Slider => Axis::Travel(0),
            JointKind::Distance => Axis::Length,
            JointKind::Fixed => return 0.0,
        };
        self.stance(index, bodies).read(gauge).value
    }
}
