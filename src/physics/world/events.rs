//! Tells when bodies begin and cease to touch.

use super::World;
use crate::physics::body::BodyId;
use crate::physics::collision::WorldPoint;

/// Bodies touch once they are this share of the contact margin apart: 0.5 mm, which is too little to see.
const TOUCHING_SHARE: f32 = 0.025;
/// They cease to at this share, so that a resting pair does not flicker.
const PARTED_SHARE: f32 = 0.25;

/// Two bodies began or ceased to touch or, if one is a sensor, to overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// The two bodies, the lower handle first. Removing a body ends its contacts, so a handle may be stale.
    pub bodies: [BodyId; 2],
    /// Whether they began to touch, and did not cease to.
    pub began: bool,
}

/// Both lists of pairs are sorted.
#[derive(Clone, Default)]
pub(super) struct Events {
    touching: Vec<[BodyId; 2]>,
    touched: Vec<[BodyId; 2]>,
    events: Vec<ContactEvent>,
}

impl World {
    /// Turns contact events on or off. They are off at first, because they cost a pass over every contact.
    pub fn set_contact_events(&mut self, on: bool) {
        self.events = on.then(|| self.events.take().unwrap_or_default());
    }

    /// The last step's events. Falling asleep does not end a contact.
    pub fn contact_events(&self) -> &[ContactEvent] {
        self.events.as_ref().map_or(&[], |events| &events.events)
    }

    /// Call between finding contacts and solving them, so that a bounce within the step counts.
    pub(super) fn find_events(&mut self) {
        let Some(mut all) = self.events.take() else { return };
        let Events { touching, touched, events } = &mut all;
        std::mem::swap(touching, touched);
        touching.clear();
        for sensor in self.bodies.sensors.iter().map(|&index| self.bodies.id(index)) {
            touching.extend(self.sensed_by(sensor).into_iter().map(|other| [sensor.min(other), sensor.max(other)]));
        }
        self.contacts.for_each(|index, edge| {
            let [(a, frame_a), (b, frame_b)] = edge.bodies.map(|body| self.bodies.get(body));
            let mut pair = edge.bodies.map(|body| self.bodies.id(body));
            pair.sort_unstable();
            let share = if touched.binary_search(&pair).is_ok() { PARTED_SHARE } else { TOUCHING_SHARE };
            let touches = |WorldPoint { normal, arms, separation }| {
                let normal_velocity = normal.dot(b.velocity.at(arms[1]) - a.velocity.at(arms[0]));
                separation + normal_velocity.min(0.0) * self.settings.time_step()
                    < share * frame_a.margin().min(frame_b.margin())
            };
            if self.contacts.manifolds[index as usize].world_points(frame_a, frame_b).any(touches) {
                touching.push(pair);
            }
        });
        touching.sort_unstable();
        touching.dedup();
        events.clear();
        for (began, now, other) in [(false, &*touched, &*touching), (true, touching, touched)] {
            let changed = now.iter().filter(|pair| other.binary_search(pair).is_err());
            events.extend(changed.map(|&bodies| ContactEvent { bodies, began }));
        }
        self.events = Some(all);
    }
}
