//! Puts still islands to sleep.

use super::plan::Plan;
use crate::physics::body::Bodies;
use crate::physics::math::Spatial;

pub(crate) fn put_still_islands_to_sleep(bodies: &mut Bodies, plan: &Plan) {
    for island in plan.islands.iter().filter(|island| !island.driven) {
        let members = plan.members(island);
        let drowsy = members.iter().all(|&body| bodies.frames[body as usize].drowsy);
        // With nothing to stop it, even the slowest body keeps going.
        let adrift = || island.constraints == 0 && bodies.states[members[0] as usize].velocity != Spatial::ZERO;
        if drowsy && !adrift() {
            bodies.put_to_sleep(members);
        }
    }
}
