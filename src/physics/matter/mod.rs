//! Matter: cloth, soft bodies, balloons and particles. It also keeps the handles of liquids.
//!
//! Each piece is a [`Parcel`] of points, advanced by position Verlet in many small substeps of one
//! iteration each (Macklin and others, *Small Steps in Physics Simulation*).

mod damping;
mod def;
mod figure;
mod forces;
mod grains;
mod hold;
mod kernels;
mod kinds;
mod lattice;
mod losses;
mod motion;
mod origins;
mod parcel;
mod pins;
mod skin;
mod spray;
mod step;
mod surface;
mod touch;

use glam::{DVec3, Vec3};

pub use self::def::{MatterDef, MatterPoint, MatterState, Pin, Substance};
pub(crate) use self::def::{cells_along, check_cells};
pub(crate) use self::figure::{Figure, Form};
pub(crate) use self::hold::Hold;
use self::kernels::Beads;
use self::kinds::{Bag, Loose, Sheet, Solid};
pub use self::kinds::{Balloon, Cloth, Emitter, Particles, SoftBody};
use self::losses::Losses;
pub(crate) use self::parcel::Parcel;
use self::step::Workspace;
use super::fields::Fields;
use super::liquid::Liquids;
use crate::physics::body::Bodies;
use crate::physics::error::Error;
use crate::physics::memory::{Handle, Handles};
use crate::physics::parallel::{Pool, Scratch};
use crate::physics::settings::Settings;

/// A handle to a piece of matter. Once that is removed, the world refuses the handle for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MatterId(pub(crate) Handle);

impl MatterId {
    /// A small number that no other matter in the world has at the same time, for indexing your own tables.
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

/// What matter needs of the rest of the world in a step.
pub(crate) struct Surroundings<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub fields: &'a Fields,
    /// Simulated seconds at the start of the step.
    pub time: f64,
    pub pool: &'a Pool,
}

#[derive(Clone, Default)]
pub(crate) struct Matter {
    pub slots: Handles,
    /// All but the liquids, in the order of their slots.
    pub parcels: Vec<Parcel>,
    pub liquids: Liquids,
    pub hold: Option<Hold>,
    pub losses: Losses,
    /// By slot, with no state.
    defs: Vec<MatterDef>,
    /// The grains of every parcel.
    grains: Beads,
    workspace: Scratch<Workspace>,
}

impl Matter {
    /// `def` must be valid.
    pub fn add(&mut self, mut def: MatterDef, settings: &Settings, bodies: &Bodies) -> Result<MatterId, Error> {
        let mut slots = self.slots.clone();
        let handle = slots.take();
        let design = match &def.substance {
            Substance::Cloth(cloth) => Some(Sheet::design(cloth)),
            Substance::SoftBody(body) => Some(Solid::design(body)?),
            Substance::Balloon(balloon) => Some(Bag::design(balloon)),
            Substance::Particles(particles) => Some(Loose::design(particles, &def)),
            Substance::Liquid(liquid) => {
                self.liquids.add(handle.index, &def, liquid, settings, bodies, &self.parcels)?;
                None
            }
        };
        if let Some(design) = design {
            let parcel = Parcel::new(handle.index, &def, design, bodies)?;
            self.parcels.insert(self.parcels.partition_point(|other| other.slot < handle.index), parcel);
        }
        (self.slots, def.state) = (slots, None);
        handle.store(&mut self.defs, def);
        Ok(MatterId(handle))
    }

    pub fn remove(&mut self, slot: u32) {
        match self.place(slot) {
            Some(place) => _ = self.parcels.remove(place),
            None => self.liquids.remove(slot),
        }
        self.hold.take_if(|hold| hold.slot() == Some(slot));
        self.losses.forget(slot);
        self.slots.release(slot);
    }

    pub fn slot(&self, id: MatterId) -> Result<u32, Error> {
        self.slots.index(id.0).ok_or(Error::NoSuchMatter)
    }

    pub fn def(&self, slot: u32) -> &MatterDef {
        &self.defs[slot as usize]
    }

    fn place(&self, slot: u32) -> Option<usize> {
        self.parcels.binary_search_by_key(&slot, |parcel| parcel.slot).ok()
    }

    /// None for a liquid.
    pub fn parcel(&self, slot: u32) -> Option<&Parcel> {
        self.place(slot).map(|place| &self.parcels[place])
    }

    /// Adds to each point the velocity that `change` gives for its position.
    pub fn push(&mut self, change: impl Fn(DVec3) -> Vec3) {
        self.parcels.iter_mut().for_each(|parcel| parcel.push(|position, _| change(position).into()));
        self.liquids.push(change);
    }

    pub fn bytes(&self) -> usize {
        self.parcels.iter().map(Parcel::bytes).sum::<usize>() + self.grains.bytes() + self.liquids.bytes()
    }
}
