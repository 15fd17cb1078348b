//! A camera that keeps up with what is being driven.

use glam::DVec3;

use super::orbit::Orbit;
use super::player::Player;
use crate::physics::BodyId;

/// Carries the camera along with a vehicle, from the first press of one of its keys.
#[derive(Default)]
pub(super) struct Chase(Option<(BodyId, DVec3)>);

impl Chase {
    /// A camera that moved during a drag would move what is dragged, and so chase it for ever.
    pub fn follow(&mut self, player: &Player, orbit: &mut Orbit, is_dragging: bool) {
        let snapshot = &player.snapshot;
        let chased = self.0.take().filter(|_| !is_dragging);
        let body = snapshot.driven.filter(|body| player.is_driving() || chased.is_some_and(|(old, _)| old == *body));
        self.0 = body.and_then(|id| Some((id, snapshot.body(id)?.pose(player.progress).position)));
        if let (Some((old, from)), Some((new, to))) = (chased, self.0)
            && old == new
        {
            orbit.follow(from, to);
        }
    }
}
