//! Bodies whose thrust is on only while a key is held.

use super::Stage;
use crate::physics::BodyId;
use crate::scene::Key;

impl Stage {
    /// Call after a body is added or updated.
    pub(super) fn bind_thrust(&mut self, id: BodyId, key: Option<Key>) {
        let before = match key {
            Some(key) => self.thrust_keys.insert(id, key),
            None => self.thrust_keys.remove(&id),
        };
        if key.or(before).is_some() {
            _ = self.world.set_throttle(id, f32::from(key.is_none_or(|key| self.held.contains(key))));
        }
    }

    pub(super) fn set_throttles(&mut self) {
        self.thrust_keys
            .retain(|&id, &mut key| self.world.set_throttle(id, f32::from(self.held.contains(key))).is_ok());
    }
}
