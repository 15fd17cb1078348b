//! A stage's triggers: what each has seen so far, and what it does when it goes off.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Stage, Tag};
use crate::physics::{BodyId, Error, Split};
use crate::scene::{Condition, Keys, Probe, Reaction, SceneBody, Site, Trigger};

/// A time that rounding leaves this many seconds short has come.
const EARLY: f64 = 1e-9;

#[derive(Clone, Default)]
pub(super) struct Triggers {
    armed: Vec<Armed>,
    /// The seconds since the start.
    clock: f64,
    /// The keys that have gone down since the last step.
    pub pressed: Keys,
    /// A body that breaks or is lost is still copied, but one that is deleted is not.
    pub deleted: BTreeSet<Tag>,
    spawned: Vec<BodyId>,
    is_full: bool,
}

#[derive(Clone)]
struct Armed {
    plan: Arc<Plan>,
    firings: u32,
    /// What it saw last: the bodies in its sensor, whether its probe was past its value, and the next time due.
    inside: Vec<BodyId>,
    is_past: Option<bool>,
    due: Option<f64>,
    /// The pieces of those bodies, which the sensor has yet to see.
    heirs: Vec<BodyId>,
}

/// A trigger, with what it names as that was at the start.
struct Plan {
    trigger: Trigger,
    probe: Option<Probe>,
    /// For each reaction, the body that it spawns.
    copies: Vec<Option<SceneBody>>,
}

impl Armed {
    fn has(&self, body: BodyId) -> bool {
        self.inside.binary_search(&body).is_ok() || self.heirs.contains(&body)
    }

    fn is_spent(&self) -> bool {
        let Trigger { ref when, once, .. } = self.plan.trigger;
        self.firings >= if once { 1 } else { Trigger::MAX_FIRINGS }
            || matches!(when, Condition::Time { .. }) && self.due.is_none()
    }
}

impl Triggers {
    pub fn probes(&self) -> impl Iterator<Item = &Probe> {
        self.armed.iter().filter_map(|armed| armed.plan.probe.as_ref())
    }

    /// The pieces of a body that is in a sensor do not enter it.
    pub fn note_split(&mut self, split: &Split) {
        self.armed.iter_mut().filter(|armed| armed.has(split.body)).for_each(|armed| armed.heirs.extend(&split.pieces));
    }

    fn live(&self) -> impl Iterator<Item = &Armed> {
        self.armed.iter().filter(|armed| !armed.is_spent())
    }

    pub fn keys(&self) -> impl Iterator<Item = crate::scene::Key> {
        self.live().filter_map(|armed| if let Condition::Key(key) = armed.plan.trigger.when { Some(key) } else { None })
    }

    /// Those that can still go off, for a scene that starts now.
    pub fn remaining(&self) -> Vec<Trigger> {
        let resumed = |armed: &Armed| {
            let mut trigger = armed.plan.trigger.clone();
            if let (Condition::Time { at, .. }, Some(due)) = (&mut trigger.when, armed.due) {
                *at = (((due - self.clock) / EARLY).round() / EARLY.recip().round()).max(0.0);
            }
            // The body that it copies has moved on.
            for (reaction, copy) in trigger.then.iter_mut().zip(&armed.plan.copies).filter(|_| self.clock > 0.0) {
                if let (Reaction::Spawn { position, velocity, .. }, Some(copy)) = (reaction, copy) {
                    (*position, *velocity) = (Some(copy.def.position), Some(copy.def.velocity));
                }
            }
            trigger
        };
        self.live().map(resumed).collect()
    }
}

impl Stage {
    /// Call once it has the scene's things. What is true already sets nothing off.
    pub(super) fn arm_triggers(&mut self, bodies: &[SceneBody]) {
        let copy = |reaction: &Reaction| {
            let Reaction::Spawn { body, position, velocity } = *reaction else { return None };
            let mut copy = bodies.get(body)?.clone();
            (copy.def.position, copy.def.velocity) =
                (position.unwrap_or(copy.def.position), velocity.unwrap_or(copy.def.velocity));
            Some(SceneBody { group: String::new(), ..copy })
        };
        let arm = |trigger: &Trigger| {
            let probe = trigger.probe().and_then(|name| self.instruments.probe(name)).cloned();
            let is_known = probe.as_ref().is_none_or(|probe| !probe.quantity.needs_a_step());
            let plan =
                Arc::new(Plan { trigger: trigger.clone(), probe, copies: trigger.then.iter().map(copy).collect() });
            let mut armed = Armed { plan, firings: 0, inside: Vec::new(), is_past: None, due: None, heirs: Vec::new() };
            if is_known {
                self.goes_off(&mut armed);
            }
            Armed { due: if let Condition::Time { at, .. } = trigger.when { Some(at) } else { None }, ..armed }
        };
        self.triggers.armed = self.instruments.triggers.iter().map(arm).collect();
    }

    /// What triggers can still spawn but the world no longer has, by its number. A saved state must have it.
    pub(super) fn lost_templates(&self) -> BTreeMap<usize, &SceneBody> {
        let is_lost = |tag| self.find(tag).is_none() && !self.triggers.deleted.contains(&tag);
        let reactions = self.triggers.live().flat_map(|armed| armed.plan.trigger.then.iter().zip(&armed.plan.copies));
        let lost = reactions.filter_map(|(reaction, copy)| match *reaction {
            Reaction::Spawn { body, .. } if is_lost(Tag::numbered(body)) => Some((body, copy.as_ref()?)),
            _ => None,
        });
        lost.collect()
    }

    pub(crate) fn has_triggers(&self) -> bool {
        !self.triggers.armed.is_empty()
    }

    /// Whether a time is still to set a trigger off, however still the world is.
    pub fn is_waiting(&self) -> bool {
        self.triggers.live().any(|armed| armed.due.is_some())
    }

    /// Looks at a trigger's condition, and remembers what it sees.
    fn goes_off(&self, armed: &mut Armed) -> bool {
        match armed.plan.trigger.when {
            Condition::Enters(sensor) => {
                let inside = self.find(Tag::numbered(sensor)).map_or(Vec::new(), |sensor| self.world.sensed_by(sensor));
                let is_entered = inside.iter().any(|body| !armed.has(*body));
                armed.inside = [inside, std::mem::take(&mut armed.heirs)].concat();
                armed.inside.sort_unstable();
                is_entered
            }
            Condition::Key(key) => self.triggers.pressed.contains(key),
            Condition::Time { every, .. } => {
                let now = self.triggers.clock + EARLY;
                let Some(due) = armed.due.take_if(|due| *due <= now) else { return false };
                armed.due = every.map(|every| due + every * (((now - due) / every).floor() + 1.0));
                true
            }
            Condition::Passes { value, rises, .. } => {
                let reading = armed.plan.probe.as_ref().and_then(|probe| self.reader().read(probe.quantity, probe.of));
                let is_past = reading.is_some_and(|reading| if rises { reading > value } else { reading < value });
                armed.is_past.replace(is_past) == Some(false) && is_past
            }
        }
    }

    /// Call after a step. All look before any acts, so one that another sets off goes off a step later.
    pub(super) fn fire_triggers(&mut self) -> Vec<String> {
        self.triggers.clock += self.world.settings().rate.recip();
        let mut armed = self.triggers.armed.clone();
        let mut fired = Vec::new();
        let mut notices = Vec::new();
        for (number, each) in (1..).zip(&mut armed).filter(|(_, each)| !each.is_spent()) {
            if self.goes_off(each) {
                each.firings += 1;
                fired.push(each.plan.clone());
                let limit = Trigger::MAX_FIRINGS;
                notices.extend(
                    (each.firings == limit)
                        .then(|| format!("trigger {number} stops: it has reached the limit of {limit} firings")),
                );
            }
        }
        (self.triggers.armed, self.triggers.pressed) = (armed, Keys::default());
        for plan in fired {
            for (reaction, copy) in plan.trigger.then.iter().zip(&plan.copies) {
                // What it names may have gone.
                notices.extend(self.react(reaction, copy.as_ref()).ok().flatten());
            }
        }
        notices
    }

    /// Returns any notice.
    fn react(&mut self, reaction: &Reaction, copy: Option<&SceneBody>) -> Result<Option<String>, Error> {
        match *reaction {
            Reaction::Motor { joint, motor } => self.run_motor(Tag::numbered(joint), motor)?,
            Reaction::Spawn { body, .. } if self.triggers.deleted.contains(&Tag::numbered(body)) => {}
            Reaction::Release(joint) => _ = self.remove_joint(Tag::numbered(joint)),
            Reaction::Spawn { .. } => return self.spawn_copy(copy.ok_or(Error::NoSuchBody)?),
            Reaction::Explode { at: Site::Point(center), radius, speed } => self.explode(center, radius, speed)?,
            Reaction::Explode { at: Site::Body(body), radius, speed } => {
                let body =
                    self.find(Tag::numbered(body)).and_then(|id| self.world.body(id)).ok_or(Error::NoSuchBody)?;
                self.explode(body.center_of_mass(), radius, speed)?;
            }
            Reaction::Message(ref text) => {
                return Ok(Some(format!("{}{}", Trigger::SAYS, text.replace(char::is_control, " "))));
            }
        }
        Ok(None)
    }

    fn spawn_copy(&mut self, copy: &SceneBody) -> Result<Option<String>, Error> {
        let Triggers { spawned, is_full, .. } = &mut self.triggers;
        spawned.retain(|body| self.world.body(*body).is_some());
        let limit = Trigger::MAX_SPAWNED;
        let was_full = std::mem::replace(is_full, spawned.len() >= limit);
        if *is_full {
            return Ok(
                (!was_full).then(|| format!("triggers spawn no more: they have reached the limit of {limit} bodies"))
            );
        }
        let (tag, name) = (self.next_offspring_tag(), self.bodies.unused_name(&copy.name, ""));
        let id = self.put_body(tag, SceneBody { name, ..copy.clone() })?;
        self.triggers.spawned.push(id);
        Ok(None)
    }
}
