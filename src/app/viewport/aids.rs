//! Which teaching aids are drawn over the views, and the scales of their arrows and bars.

use crate::lab::{DebugRequest, Overview};
use crate::physics::{BodyKind, Choice};
use crate::scene::{Aid, Instruments, Probe, Subject, Tag};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aids {
    set: u8,
    /// The most that the run has shown, which gets the longest arrow or bar. So the scale holds still.
    pub speed: f32,
    pub momentum: f32,
    pub energy: f64,
    /// The last step that was recorded when those were found.
    end: u64,
}

impl Aids {
    pub fn of(shown: &[Aid]) -> Self {
        Self { set: shown.iter().fold(0, |set, aid| set | 1 << *aid as u8), ..Self::default() }
    }

    pub fn has(self, aid: Aid) -> bool {
        self.set >> aid as u8 & 1 == 1
    }

    pub fn toggle(&mut self, aid: Aid) {
        self.set ^= 1 << aid as u8;
    }

    pub fn shown(self) -> Vec<Aid> {
        Aid::NAMED.iter().map(|(_, aid)| *aid).filter(|aid| self.has(*aid)).collect()
    }

    pub fn extend_request(self, request: &mut DebugRequest, selected: Option<Tag>, instruments: &Instruments) {
        request.bodies |= [Aid::Forces, Aid::Velocity, Aid::Momentum, Aid::Center].into_iter().any(|aid| self.has(aid));
        request.totals |= self.has(Aid::Center) || self.has(Aid::Energy);
        request.strobe = self.has(Aid::Strobe);
        if self.has(Aid::Forces) || request.strobe {
            // With nothing selected, it is the body that the experiment is about.
            let body =
                |probe: &Probe| if let Subject::Body(number) = probe.of { Some(Tag::numbered(number)) } else { None };
            request.studied = selected.or(instruments.probes.iter().find_map(body));
        }
    }

    /// The scales start afresh with each restart or branch.
    pub fn follow(&mut self, overview: &Overview) {
        if overview.playback.end < self.end.max(1) {
            *self = Self { set: self.set, ..Self::default() };
        }
        self.end = overview.playback.end;
        for lane in overview.lanes.iter().filter(|lane| self.set != 0 && lane.divergence.is_none()) {
            for (_, detail) in lane.details().filter(|(body, _)| body.kind == BodyKind::Dynamic) {
                self.speed = self.speed.max(detail.velocity.length());
                self.momentum = self.momentum.max(detail.velocity.length() * detail.mass);
            }
            if let Some(totals) = lane.debug_data.totals {
                let parts = [totals.kinetic_energy, totals.potential_energy, totals.spring_energy];
                self.energy = parts.into_iter().chain([parts.iter().sum()]).map(f64::abs).fold(self.energy, f64::max);
            }
        }
    }
}
