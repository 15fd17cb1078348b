//! The store of joints: their handles, and which bodies they hold.

use super::axis::JointFrames;
use super::def::{JointDef, JointKind};
use super::kinds::JointLayout;
use super::state::Joint;
use super::transmission::Transmission;
use crate::physics::body::Bodies;
use crate::physics::error::Error;
use crate::physics::math::{Scalar, Spatial};
use crate::physics::memory::{Handle, Handles};

/// This stands for the world as a joint's base.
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

/// A joint as an edge between two bodies. It is stored apart, so that finding islands reads little memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointEdge {
    pub bodies: [u32; 2],
    pub layout: JointLayout,
    pub breakable: bool,
    /// This is above zero while the joint closes from being out of place. It counts down once the slack is gone.
    pub closing: u8,
    /// Whether it is in `Joints::watched`.
    watched: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Joints {
    pub handles: Handles,
    pub states: Vec<Joint>,
    pub edges: Vec<JointEdge>,
    pub defs: Vec<JointDef>,
    /// The joints that need a look in each step, because they have slack or a motor, or can break.
    pub watched: Vec<u32>,
    pub by_body: Vec<Vec<u32>>,
    /// Those of the gears and the pulleys, in the order of their joints.
    pub transmissions: Vec<Transmission>,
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

    /// The joints of a body, and the gears that it is only a base of.
    pub fn naming(&self, body: u32) -> Vec<u32> {
        let mut joints = self.of_body(body).to_vec();
        let names = |&id: &u32| {
            let def = &self.defs[id as usize];
            let mut named = def.bases.into_iter().chain([def.base, Some(def.body)]).flatten();
            !self.edges[id as usize].bodies.contains(&body) && named.any(|other| other.0.index == body)
        };
        joints.extend(self.transmissions.iter().map(|transmission| transmission.id).filter(names));
        joints
    }

    /// The hinge or the slider of a base and a body.
    pub(super) fn axle_of(&self, pair: [u32; 2]) -> Option<u32> {
        let fits =
            |edge: &JointEdge| edge.bodies == pair && matches!(edge.layout, JointLayout::Hinge | JointLayout::Slider);
        self.of_body(pair[1]).iter().copied().find(|&id| fits(&self.edges[id as usize]))
    }

    pub fn transmission(&self, id: u32) -> Option<&Transmission> {
        self.transmissions.binary_search_by_key(&id, |it| it.id).ok().map(|place| &self.transmissions[place])
    }

    /// Call before `tighten`, while it is still known which joints are new.
    pub fn refresh_transmissions(&mut self, bodies: &Bodies, time_step: f32) {
        let mut all = std::mem::take(&mut self.transmissions);
        all.iter_mut().for_each(|transmission| transmission.refresh(self, bodies, time_step));
        self.transmissions = all;
    }

    /// Fills a place that is new or detached. `def` must be valid.
    pub fn attach(&mut self, handle: Handle, def: JointDef, bodies: &mut Bodies) {
        let pair = [def.base.map_or(WORLD, |base| base.0.index), def.body.0.index];
        let pair = if def.kind == JointKind::Gear { Transmission::ends(&def, bodies) } else { pair };
        let layout = JointLayout::of(&def);
        if layout == JointLayout::Transmission {
            let place = Transmission::place(&self.transmissions, handle.index);
            self.transmissions.insert(place, Transmission::new(handle.index, &def));
        }
        let breakable = def.break_force.or(def.break_torque).is_some();
        let watched = self.edges.get(handle.index as usize).is_some_and(|old| old.watched);
        handle.store(&mut self.edges, JointEdge { bodies: pair, layout, breakable, closing: 1, watched });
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
        let JointEdge { bodies: pair, layout, .. } = self.edges[index as usize];
        if layout == JointLayout::Transmission {
            self.transmissions.retain(|other| other.id != index);
        }
        for body in pair.into_iter().filter(|&body| body != WORLD) {
            self.by_body[body as usize].retain(|&joint| joint != index);
        }
        self.mark_bodies(pair, bodies);
    }

    fn mark_bodies(&self, pair: [u32; 2], bodies: &mut Bodies) {
        for body in pair {
            if bodies.is_dynamic(body) {
                let guided = self.of_body(body).iter().map(|&joint| &self.edges[joint as usize]).any(|edge| {
                    edge.layout.axes().is_aligned && !edge.bodies.into_iter().all(|end| bodies.is_dynamic(end))
                });
                let state = &mut bodies.states[body as usize];
                state.guided = guided || state.traits().locks.turns() > 1;
                state.jointed = !self.of_body(body).is_empty();
            }
        }
    }

    /// Has the joint close its present error gradually.
    pub fn loosen(&mut self, index: u32) {
        self.edges[index as usize].closing = 1;
        self.watch(index);
    }

    pub fn watch(&mut self, index: u32) {
        if !std::mem::replace(&mut self.edges[index as usize].watched, true) {
            self.watched.push(index);
        }
    }

    /// Lets each closing joint feel `amounts` of its error, and stops watching those that need no more attention.
    pub fn tighten(&mut self, amounts: [f32; 2], bodies: &Bodies) {
        self.watched.retain(|&index| {
            let (joint, edge) = (&mut self.states[index as usize], &mut self.edges[index as usize]);
            let in_use = self.handles.is_in_use(index);
            if edge.closing > 0 && in_use {
                let frames = joint.frames(edge.bodies, bodies, [Spatial::ZERO; 2]).0;
                let has_slack = joint.set_slack(&self.defs[index as usize], &frames, amounts);
                edge.closing = if has_slack { 2 } else { edge.closing - 1 };
            }
            edge.watched = in_use && (edge.breakable || edge.closing > 0 || joint.drives[0].max_speed > 0.0);
            edge.watched
        });
    }

    pub fn frames(&self, index: u32, bodies: &Bodies) -> JointFrames<Scalar> {
        self.states[index as usize].frames(self.edges[index as usize].bodies, bodies, [Spatial::ZERO; 2]).0
    }

    pub fn coordinate(&self, index: u32, bodies: &Bodies) -> f32 {
        if self.defs[index as usize].kind == JointKind::Pulley {
            return self.rope_length(index, bodies) as f32;
        }
        let axis = JointLayout::of_kind(self.defs[index as usize].kind).axes().free().first();
        axis.map_or(0.0, |&axis| self.frames(index, bodies).evaluate(axis).value)
    }
}
