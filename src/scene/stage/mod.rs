//! A running scene: a world, with names, colours and key bindings kept beside it.

mod edit;
mod joints;
mod matter;
mod pieces;
mod probes;
mod registry;
mod thrusters;
mod triggers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use self::joints::{BoundMotor, JointLabel};
pub use self::registry::Directory;
use self::registry::{Label, Registry};
use self::triggers::Triggers;
use super::error::quote;
use super::model::{Provenance, local_origin};
use super::names::DEFAULT_STEM;
use super::{
    Color, Group, Instruments, Key, Keys, Material, Scene, SceneBody, SceneField, Subject, Surroundings, Tag, View,
};
use crate::physics::collision::check_crowding;
use crate::physics::{
    BodyId, BodyRef, Error, FieldId, FreeBody, JointId, LossCause, MatterId, Settings, Substance, World,
};

/// A world that remembers what its scene said, and so can be saved again.
#[derive(Clone, Default)]
pub struct Stage {
    /// The physics. A body added here and not through [`Stage::add`] has no name until it is saved.
    pub world: World,
    /// The scene's title.
    pub title: String,
    /// The scene's description.
    pub description: String,
    /// The scene's surroundings.
    pub surroundings: Surroundings,
    /// The scene's camera.
    pub camera: Option<View>,
    bodies: Registry<BodyId>,
    matter: Registry<MatterId>,
    fields: Registry<FieldId>,
    /// How many tags have been given to what was added, and to pieces and what triggers spawned.
    added: u64,
    offspring: u64,
    /// The bodies that have become pieces, other than those. An edit must not bring one back among its pieces.
    shattered: BTreeSet<Tag>,
    triggers: Triggers,
    joint_labels: FxHashMap<JointId, JointLabel>,
    /// An entry here or in `bound_motors` may outlast its joint.
    tagged_joints: FxHashMap<Tag, JointId>,
    /// The motors that keys drive, in the order of adding.
    bound_motors: Vec<BoundMotor>,
    /// An entry may outlast its body.
    thrust_keys: BTreeMap<BodyId, Key>,
    held: Keys,
    /// They know each body and joint by the number of its tag.
    pub(crate) instruments: Arc<Instruments>,
    /// A body whose forces are wanted, though no probe may read them.
    pub(crate) studied: Option<Tag>,
    /// What the last step found, unless there has been none since the stage was made or edited.
    free_bodies: Option<Vec<FreeBody>>,
    provenance: Arc<Provenance>,
}

impl Scene {
    /// A world at step 0 that holds this scene.
    pub fn build(&self) -> Result<Stage, Error> {
        self.build_with(self.settings)
    }

    pub(crate) fn build_with(&self, settings: Settings) -> Result<Stage, Error> {
        let mut stage = Stage {
            world: World::new(settings)?,
            title: self.name.clone(),
            description: self.description.clone(),
            surroundings: self.surroundings,
            camera: self.camera,
            instruments: Arc::new(self.tagged_instruments()),
            provenance: self.provenance.clone(),
            ..Stage::default()
        };
        stage.add_all(self.clone().into())?;
        stage.arm_triggers(&self.bodies);
        Ok(stage)
    }
}

impl Stage {
    /// Adds a body. If its name is empty or has been used, it gets a numbered one.
    pub fn add(&mut self, body: SceneBody) -> Result<BodyId, Error> {
        body.def.validate()?;
        let tag = self.next_tag();
        let name = self.bodies.unused_name(&body.name, DEFAULT_STEM);
        self.put_body(tag, SceneBody { name, ..body })
    }

    /// Adds a group: all of it or, if any of it is refused, none. Returns its bodies.
    pub fn add_group(&mut self, group: &Group) -> Result<Vec<BodyId>, Error> {
        group.validate()?;
        self.check_capacity_for(group)?;
        let has_matter = !group.matter.is_empty() || !group.fields.is_empty();
        self.atomically(has_matter, |stage| stage.add_all(group.clone()))
    }

    /// Only trying tells whether matter or a field fits, so a change that `can_fail` is undone from a copy.
    fn atomically<T>(&mut self, can_fail: bool, edit: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let before = can_fail.then(|| self.clone());
        edit(self).inspect_err(|_| before.into_iter().for_each(|before| *self = before))
    }

    fn add_all(&mut self, Group { bodies, joints, matter, fields }: Group) -> Result<Vec<BodyId>, Error> {
        let pinned = matter.iter().flat_map(|each| &each.def.pins).filter_map(|pin| pin.body);
        if pinned.max() >= Some(bodies.len()) {
            return Err(Error::NoSuchBody);
        }
        check_crowding(bodies.iter().map(|body| (&*body.name, &body.def)))?;
        let ids = bodies.into_iter().map(|body| self.add(body)).collect::<Result<Vec<_>, _>>()?;
        let body = |index: usize| ids.get(index).copied();
        for joint in joints {
            let tag = self.next_tag();
            self.put_joint(tag, &joint, joint.def.rebound(body).ok_or(Error::NoSuchBody)?)?;
        }
        for each in matter {
            let label = Label::new(self.next_tag(), each.color);
            let name = self.matter.unused_name(&each.name, each.kind());
            self.put_matter(label, &name, each.def.rebound(body))?;
        }
        for field in fields {
            let tag = self.next_tag();
            let name = self.fields.unused_name(&field.name, field.kind());
            self.put_field(tag, SceneField { name, ..field })?;
        }
        Ok(ids)
    }

    fn next_tag(&mut self) -> Tag {
        self.added += 1;
        Tag(self.added - 1)
    }

    fn put_body(&mut self, tag: Tag, body: SceneBody) -> Result<BodyId, Error> {
        let label = Label::of_body(tag, &body);
        let SceneBody { name, thrust_key, def, .. } = body;
        let id = self.world.add_body(def)?;
        self.triggers.deleted.remove(&tag);
        self.bind_thrust(id, thrust_key);
        self.bodies.register(id, label, &name, DEFAULT_STEM);
        Ok(id)
    }

    /// Removes a body, and its joints with it.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        let tag = self.tag(id).filter(|_| self.has_triggers());
        self.triggers.deleted.extend(tag);
        self.bodies.unregister(id);
        self.world.remove_body(id)
    }

    /// Removes the body, matter or field that has this tag.
    pub fn remove_tagged(&mut self, tag: Tag) -> Result<(), Error> {
        if let Some(id) = self.find_matter(tag) {
            self.matter.unregister(id);
            self.world.remove_matter(id)
        } else if let Some(id) = self.find_field(tag) {
            self.fields.unregister(id);
            self.world.remove_field(id)
        } else {
            self.remove(self.find(tag).ok_or(Error::NoSuchBody)?)
        }
    }

    /// The tag that identifies this body in every variant of a run.
    pub fn tag(&self, id: BodyId) -> Option<Tag> {
        self.bodies.label(id).map(|label| label.tag)
    }

    /// The body that has this tag, unless it has gone.
    pub fn find(&self, tag: Tag) -> Option<BodyId> {
        self.bodies.find(tag)
    }

    /// The names that go with tags.
    pub fn directory(&self) -> Directory {
        Directory([&self.bodies.index, &self.matter.index, &self.fields.index].map(Arc::clone))
    }

    /// A body's name.
    pub fn name(&self, id: BodyId) -> Option<&str> {
        self.bodies.name(id)
    }

    /// A body's `position` as a scene file gives it. That is its pose's, unless its mesh lies so far from the origin of
    /// its file that the shape is measured from another point.
    pub fn position(&self, body: BodyRef) -> DVec3 {
        let pose = body.pose();
        let Some(origin) = self.provenance.local_origin(body.shape()) else { return pose.position };
        local_origin::subtract(pose.position, local_origin::offset(origin, pose.rotation))
    }

    /// A body's colour, if it has one of its own.
    pub fn color(&self, id: BodyId) -> Option<Color> {
        self.bodies.label(id)?.color
    }

    /// Whether a body is drawn see-through.
    pub fn is_glass(&self, id: BodyId) -> bool {
        self.bodies.label(id).is_some_and(|label| label.glass || label.material == Some(Material::Glass))
    }

    #[cfg(feature = "app")]
    pub(crate) fn finish(&self, id: BodyId) -> super::Finish {
        self.bodies.label(id).map(|label| label.finish).unwrap_or_default()
    }

    /// The bodies, in the order of the file and then of adding.
    pub fn bodies(&self) -> Vec<BodyRef<'_>> {
        self.bodies.in_order(self.world.bodies(), BodyRef::id)
    }

    /// Takes one step, and returns a notice for each body or matter that it took out, each joint that broke,
    /// each liquid or set of particles that began to leave the world, each limit that was reached, and each message.
    pub fn step(&mut self) -> Vec<String> {
        let (was_crowded, was_full) = (self.world.is_crowded(), self.world.is_full_of_pieces());
        self.adopt_pieces();
        self.free_bodies = Some(self.world.step_with_forces(&self.weighed_bodies()));
        self.adopt_pieces();
        let mut notices = self.notices(was_crowded);
        notices.append(&mut self.fire_triggers());
        if self.world.is_full_of_pieces() && !was_full {
            let limit = self.world.settings().max_pieces;
            notices.push(format!("nothing more will shatter: the world has reached its `max_pieces` of {limit}"));
        }
        notices
    }

    /// Says what the last step broke and lost, and forgets the lost things' names.
    fn notices(&mut self, was_crowded: bool) -> Vec<String> {
        let mut others: Vec<_> = self.world.broken_joints().iter().map(|id| self.describe_break(*id)).collect();
        others.extend(self.world.first_leaks().iter().map(|id| self.describe_leak(*id)));
        if self.world.is_crowded() && !was_crowded {
            others.push("too many bodies overlap: some pass through each other until there is room".into());
        }
        let bound = self.world.settings().bound;
        let bodies =
            self.world.lost_bodies().iter().map(|lost| (self.bodies.unregister(lost.body), "a body", lost.cause));
        let matter =
            self.world.lost_matter().iter().map(|&(id, cause)| (self.matter.unregister(id), "some matter", cause));
        let notice = |(name, unnamed, cause): (Option<Arc<str>>, &str, _)| {
            let who = name.map_or(unnamed.to_owned(), |name| quote(&name));
            match cause {
                LossCause::NotFinite => format!("{who} was taken out: its motion is no longer finite"),
                LossCause::OutOfBounds => format!("{who} was taken out: it is over {bound} m from the origin"),
            }
        };
        bodies.chain(matter).map(notice).chain(others).chain(self.world.liquid_notice().map(str::to_owned)).collect()
    }

    fn describe_leak(&self, id: MatterId) -> String {
        let who = self.matter_name(id).map_or("some matter".into(), quote);
        let bound = self.world.settings().bound;
        let is_liquid = self.world.matter(id).is_some_and(|matter| matches!(matter.substance(), Substance::Liquid(_)));
        let notice = format!("{who} is leaving the world: its particles are taken out over {bound} m from the origin");
        match self.world.liquid_reach() {
            reach if is_liquid && f64::from(reach) < 2.0 * bound => {
                format!("{notice}, or {reach:.0} m from where the first liquid began")
            }
            _ => notice,
        }
    }

    fn describe_body(&self, body: BodyRef, name: String) -> SceneBody {
        let thrust_key = self.thrust_keys.get(&body.id()).copied();
        let bare = SceneBody { thrust_key, ..SceneBody::new(name, body.to_def()) };
        let Some(&Label { color, material, pattern, glass, ref group, .. }) = self.bodies.label(body.id()) else {
            return bare;
        };
        SceneBody { group: group.as_deref().unwrap_or_default().to_owned(), color, material, pattern, glass, ..bare }
    }

    /// The present state, as a scene.
    pub fn to_scene(&self) -> Scene {
        let mut name = self.bodies.namer();
        let describe = |body: BodyRef| self.describe_body(body, name(body.id(), DEFAULT_STEM));
        let templates = self.lost_templates();
        let bodies = self.bodies();
        let indices: FxHashMap<_, _> = bodies.iter().map(BodyRef::id).zip(0..).collect();
        let index_of = |body: BodyId| indices.get(&body).copied();
        let joints = self.joints_in_order();
        let instruments = Instruments { triggers: self.triggers.remaining(), ..Instruments::clone(&self.instruments) };
        let instruments = instruments.rebound(|subject| match subject {
            Subject::Joint(number) => {
                let tag = Some(Tag::numbered(number));
                joints.iter().position(|joint| self.joint_tag(joint.id()) == tag).map(Subject::Joint)
            }
            _ => subject.renumbered(|number| match templates.keys().position(|lost| *lost == number) {
                Some(place) => Some(bodies.len() + place),
                None => index_of(self.find(Tag::numbered(number))?),
            }),
        });
        let mut described: Vec<_> = bodies.iter().copied().map(describe).collect();
        for template in templates.into_values() {
            let is_taken = |name: &String| described.iter().any(|body| body.name == *name);
            let mut names =
                [template.name.clone()].into_iter().chain((2..).map(|number| format!("{}-{number}", template.name)));
            described
                .push(SceneBody { name: names.find(|name| !is_taken(name)).unwrap_or_default(), ..template.clone() });
        }
        Scene {
            instruments,
            joints: joints.into_iter().filter_map(|joint| self.describe_joint(joint, index_of)).collect(),
            matter: self.describe_matter(index_of),
            fields: self.describe_fields(),
            provenance: self.provenance.clone(),
            name: self.title.clone(),
            description: self.description.clone(),
            settings: *self.world.settings(),
            surroundings: self.surroundings,
            camera: self.camera,
            bodies: described,
            ..Scene::default()
        }
    }
}
