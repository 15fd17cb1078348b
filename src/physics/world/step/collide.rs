//! The stages that find what touches.

use crate::physics::body::PROXY_PADDING;
use crate::physics::collision::{Layer, PairEdit, max_pairs};
use crate::physics::dynamics::Trajectory;
use crate::physics::settings::Ccd;
use crate::physics::world::World;

impl World {
    /// The broad phase. Returns how far any kinematic body's surface moves in this step, if sweeps need that.
    pub(super) fn find_pairs(&mut self) -> f32 {
        self.update_awake();
        let kinematic_reach = self.prepare_ccd();
        let room = max_pairs(self.bodies.handles.len()).saturating_sub(self.contacts.pair_count());
        self.broad_phase.search(&self.pool, room, |pair| self.contacts.add_pair(pair, &mut self.bodies));
        kinematic_reach
    }

    /// The narrow phase.
    pub(super) fn find_contacts(&mut self) {
        self.update_awake();
        let Self { settings, bodies, filter, broad_phase, contacts, contact_colours, pool, .. } = self;
        contacts.update(settings, bodies, filter, broad_phase, contact_colours, pool);
        broad_phase.finish_search();
        self.edits.extend(broad_phase.cut_short.iter().map(|&body| (body, PairEdit::Drop)));
        self.matter.wake_disturbed(&mut self.bodies, &self.broad_phase, &self.settings);
        self.update_awake();
        if self.sweeps.is_some() {
            self.contacts.note_loaded_points();
        }
    }

    /// An edit, a new pair or a new contact can wake an island, so this follows each.
    fn update_awake(&mut self) {
        if self.bodies.tidy_awake() {
            self.contacts.sort_by_activity(&self.bodies);
            self.plan_is_stale = true;
        }
    }

    /// Returns the reach of the fastest kinematic body, if sweeps need it.
    fn prepare_ccd(&mut self) -> f32 {
        let mut fastest = 0.0_f32;
        match self.settings.ccd {
            Ccd::Toi => {
                for rank in 0..self.bodies.kinematic.len() {
                    fastest = fastest.max(self.stretch_box(self.bodies.kinematic[rank]));
                }
            }
            Ccd::Speculative => {
                for rank in 0..self.bodies.awake.len() {
                    self.stretch_box(self.bodies.awake[rank]);
                }
            }
            Ccd::Clamp => {
                for rank in 0..self.bodies.awake.len() {
                    let (body, frame) = self.bodies.get_mut(self.bodies.awake[rank]);
                    if frame.is_dynamic() {
                        body.velocity = body.velocity.slowed_to(frame.speed_limit(&self.settings));
                    }
                }
            }
            Ccd::Off => {}
        }
        fastest
    }

    /// Stretches a body's box over its path, so that whatever is there finds it. A fast kinematic body
    /// also wakes what it may strike. Returns the body's reach.
    fn stretch_box(&mut self, index: u32) -> f32 {
        let path = Trajectory::steady(index, self.bodies.get(index), self.settings.time_step());
        let margin = path.frame.margin();
        let reach = path.reach();
        let kinematic = !path.frame.is_dynamic();
        if !path.body.collidable {
            return 0.0;
        }
        let bounds = path.bounds().padded(margin);
        if self.broad_phase.bounds(index).room_around(&bounds) < 0.0 {
            self.broad_phase.set_bounds(index, bounds.padded(PROXY_PADDING));
            self.bodies.get_mut(index).0.refit_at = 0.0;
        }
        if kinematic && reach > 0.5 * margin {
            self.broad_phase.query(Layer::Dynamic, &bounds, |body| self.bodies.wake(body));
        }
        reach
    }
}
