//! The store of bodies: their handles, and which of them are awake.

use std::collections::{BTreeSet, HashSet};

use super::def::BodyKind;
use super::frame::Frame;
use super::locks::Locks;
use super::state::Body;
use super::traits::Traits;
use crate::physics::error::Error;
use crate::physics::math::Spatial;
use crate::physics::memory::{Handle, Handles};
use crate::physics::shape::Shape;

/// A handle to a body. Once the body is removed, the world refuses the handle for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) Handle);

impl BodyId {
    /// A small number that no other body in the world has at the same time, for indexing your own tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

#[derive(Clone, Default)]
pub(crate) struct Bodies {
    pub frames: Vec<Frame>,
    pub states: Vec<Body>,
    pub handles: Handles,
    /// The awake bodies, in rising order once `tidy_awake` has run.
    pub awake: Vec<u32>,
    /// The awake bodies that are kinematic.
    pub kinematic: Vec<u32>,
    /// How busy the world is with fast loose bodies, from 0 to 1. The busier, the less care each of them gets.
    pub activity: f32,
    /// Those that have locks, that have a moving or a sticky surface, that have thrust, that are sensors, and that
    /// can shatter.
    pub locked: BTreeSet<u32>,
    pub surfaced: BTreeSet<u32>,
    pub thrusters: BTreeSet<u32>,
    pub sensors: BTreeSet<u32>,
    pub brittle: BTreeSet<u32>,
    awake_changed: bool,
}

impl Bodies {
    pub fn add(&mut self, (body, frame): (Body, Frame)) -> BodyId {
        let handle = self.handles.take();
        handle.store(&mut self.states, body);
        handle.store(&mut self.frames, frame);
        BodyId(handle)
    }

    /// Lists a body by its traits or, once it has left the world, by none.
    pub fn enrol(&mut self, index: u32, is_present: bool) {
        let none = Traits::NONE;
        let traits = if is_present { self.states[index as usize].traits() } else { &none };
        for (list, belongs) in [
            (&mut self.locked, traits.locks != Locks::NONE),
            (&mut self.surfaced, traits.has_surface()),
            (&mut self.thrusters, traits.thrust != none.thrust),
            (&mut self.sensors, traits.is_sensor),
            (&mut self.brittle, traits.breaking_energy.is_some()),
        ] {
            _ = if belongs { list.insert(index) } else { list.remove(&index) };
        }
    }

    /// The body must not be asleep. Its place is left as a static body that nothing refers to.
    pub fn remove(&mut self, index: u32) {
        self.set_awake(index, false);
        let (body, frame) = self.get_mut(index);
        let nothing = Shape::Sphere { radius: 1.0 };
        (body.collider, body.shape, frame.kind) = (nothing.clone(), nothing, BodyKind::Static);
        self.handles.release(index);
    }

    pub fn index(&self, id: BodyId) -> Result<u32, Error> {
        self.handles.index(id.0).ok_or(Error::NoSuchBody)
    }

    pub fn id(&self, index: u32) -> BodyId {
        BodyId(self.handles.handle(index))
    }

    pub fn get(&self, index: u32) -> (&Body, &Frame) {
        (&self.states[index as usize], &self.frames[index as usize])
    }

    pub fn get_mut(&mut self, index: u32) -> (&mut Body, &mut Frame) {
        (&mut self.states[index as usize], &mut self.frames[index as usize])
    }

    pub fn set_awake(&mut self, index: u32, awake: bool) {
        if std::mem::replace(&mut self.frames[index as usize].awake, awake) != awake {
            self.awake_changed = true;
            if awake {
                self.awake.push(index);
            }
        }
    }

    /// Starts a body that has just been stored, or given a velocity, moving if it should.
    pub fn activate(&mut self, index: u32) {
        let (body, frame) = self.get_mut(index);
        body.sleep_timer.restart();
        let awake = match frame.kind {
            BodyKind::Dynamic => true,
            BodyKind::Static => false,
            BodyKind::Kinematic => body.velocity != Spatial::ZERO,
        };
        self.set_awake(index, awake);
    }

    /// Wakes the body's whole island, if it is asleep.
    pub fn wake(&mut self, mut index: u32) {
        while self.is_asleep(index) {
            self.activate(index);
            index = self.states[index as usize].next_asleep;
        }
    }

    pub fn wake_all(&mut self) {
        for index in 0..self.frames.len() as u32 {
            self.wake(index);
            self.states[index as usize].sleep_timer.restart();
        }
    }

    /// An index that is no body's, such as a joint's for the world, is not dynamic.
    pub fn is_dynamic(&self, index: u32) -> bool {
        self.frames.get(index as usize).is_some_and(Frame::is_dynamic)
    }

    pub fn is_asleep(&self, index: u32) -> bool {
        let frame = &self.frames[index as usize];
        frame.is_dynamic() && !frame.awake
    }

    pub fn put_to_sleep(&mut self, island: &[u32]) {
        for (&index, &next) in island.iter().zip(island.iter().cycle().skip(1)) {
            let body = &mut self.states[index as usize];
            (body.velocity, body.next_asleep) = (Spatial::ZERO, next);
            self.set_awake(index, false);
        }
    }

    /// Returns whether any body woke or stopped since the last call.
    pub fn tidy_awake(&mut self) -> bool {
        if self.awake_changed {
            self.awake.retain(|&index| self.frames[index as usize].awake);
            self.awake.sort_unstable();
            self.awake.dedup();
            self.kinematic.clear();
            self.kinematic.extend(self.awake.iter().filter(|&&index| !self.frames[index as usize].is_dynamic()));
        }
        std::mem::take(&mut self.awake_changed)
    }

    pub fn assert_consistent(&self) {
        let listed: HashSet<_> = self.awake.iter().collect();
        for (index, (body, frame)) in (0..).zip(self.states.iter().zip(&self.frames)) {
            assert!(self.handles.is_in_use(index) || frame.kind == BodyKind::Static, "removed body {index} can move");
            assert!(!frame.awake || listed.contains(&index), "body {index} is awake and not listed");
            assert!(!self.is_asleep(index) || self.is_asleep(body.next_asleep), "body {index} has a broken ring");
        }
    }
}
