//! What holds a set's points together, for each kind of matter.

use super::balloon::BalloonModel;
use super::bundle::Substep;
use super::cloth::ClothModel;
use super::loose::LooseModel;
use super::soft_body::{SoftBodyModel, Stiff};
use crate::physics::error::Error;
use crate::physics::particles::{MatterState, Motion, ParticleSet};

#[derive(Clone)]
pub(crate) enum Model {
    Cloth(Box<ClothModel>),
    SoftBody(Box<SoftBodyModel>),
    Balloon(BalloonModel),
    Loose(LooseModel),
}

impl Model {
    /// Whether it is particles that ignore each other, and so need no substeps.
    pub(super) fn is_spray(&self) -> bool {
        matches!(self, Self::Loose(loose) if !loose.def.collide)
    }

    pub(super) fn stiff(&mut self) -> Option<&mut Stiff> {
        if let Self::SoftBody(body) = self { body.stiff() } else { None }
    }

    /// Corrects the predicted positions by its own constraints.
    pub(super) fn solve(&mut self, set: &mut ParticleSet, motion: &mut Motion, substep: Substep) {
        match self {
            Self::Cloth(cloth) => cloth.solve(set, motion, substep),
            Self::SoftBody(body) => body.solve(set, substep),
            Self::Balloon(balloon) => balloon.solve(set, motion, substep.duration),
            Self::Loose(_) => return,
        }
        if !set.is_pinned() {
            motion.measure_rounding(set, substep.duration);
        }
    }

    /// Pins every point. Loose particles become grains, so that other things meet them.
    pub(super) fn freeze(&mut self, set: &mut ParticleSet) {
        set.freeze();
        if let Self::Loose(loose) = self {
            (loose.def.collide, set.is_granular) = (true, true);
        }
    }

    pub(super) fn restore(&mut self, set: &mut ParticleSet, state: &MatterState) -> Result<(), Error> {
        let count = state.points.len();
        if let Self::Loose(loose) = self {
            loose.restore(state);
            set.masses = vec![loose.mass; count];
        } else if count != set.len() {
            return Err(Error::invalid("points", format!("holds {count}, but this matter is made of {}", set.len())));
        }
        set.restore(state);
        match self {
            _ if state.torn.is_empty() => Ok(()),
            Self::Cloth(cloth) => cloth.cut(&state.torn, &mut set.surface),
            _ => Err(Error::invalid("torn", "applies only to cloth")),
        }
    }

    pub fn state(&self, set: &ParticleSet) -> MatterState {
        match self {
            Self::Cloth(cloth) => MatterState { torn: cloth.torn().to_vec(), ..set.state() },
            Self::Loose(loose) => MatterState { ages: loose.ages.clone(), elapsed: loose.elapsed, ..set.state() },
            _ => set.state(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Cloth(cloth) => cloth.bytes(),
            Self::SoftBody(body) => body.bytes(),
            Self::Balloon(_) => 0,
            Self::Loose(loose) => size_of_val(&loose.ages[..]),
        }
    }
}
