//! Moving things that are joined and pinned, in a world that has left its design behind.

use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::motion::{Motion, tidy, tidy_point, tidy_rotation};
use super::{Editor, merged};
use crate::app::player::Player;
use crate::physics::{BodyDef, BodyKind, JointDef, JointKind, Pose};
use crate::scene::{Change, Edit, Item, SceneJoint, Tag};

/// A body that has moved by less than this share of its size is taken to be where it was designed. Any body that
/// rests on another has sunk about that far.
const SETTLING: f32 = 0.004;

/// Things about to be moved, and all that they are tied to, as they stand.
pub(super) struct Rig {
    pub pivot: Pose,
    chosen: FxHashSet<Tag>,
    /// The chosen things, and every joint and body of their machines.
    things: FxHashMap<Tag, Item>,
    /// Each chosen piece of matter's points, in its own frame.
    rest: FxHashMap<Tag, Vec<Vec3>>,
    /// Where the drag has got to, and whether the world has been shown that.
    motion: Motion,
    is_shown: bool,
}

impl Editor {
    /// The things as designed, but standing where they have got to. Matter stays as designed.
    pub(super) fn present(&self, tags: Vec<Tag>, player: &mut Player) -> Vec<(Tag, Item)> {
        let is_fixed = |tag: &Tag| matches!(self.design.get(*tag), Some(Item::Matter(_) | Item::Field(_)));
        let asked: Vec<_> = tags.iter().map(|tag| Some(*tag).filter(|tag| !is_fixed(tag))).collect();
        let live = player.read(move |stage| Vec::from_iter(asked.into_iter().map(|tag| stage.item(tag?))));
        let blend = |(tag, live): (Tag, Option<Item>)| {
            let Some(mut item) = self.design.get(tag).cloned() else { return Some((tag, live?)) };
            match (&mut item, live) {
                (Item::Body(body), Some(Item::Body(live))) => catch_up(&mut body.def, &live.def),
                (Item::Joint(joint), Some(Item::Joint(live))) => joint.def.turns = live.def.turns,
                _ => {}
            }
            Some((tag, item))
        };
        tags.into_iter().zip(live.unwrap_or_default()).filter_map(blend).collect()
    }

    /// The things, and all the joints and bodies that hang together with them, as they stand.
    pub(super) fn machines(&self, seeds: Vec<Tag>, player: &mut Player) -> FxHashMap<Tag, Item> {
        let whole: FxHashSet<_> = player.snapshot.joints.iter().filter_map(|joint| joint.tag).collect();
        let mut ties = FxHashMap::<Tag, Vec<Tag>>::default();
        for (tag, joint) in self.design.all_but_bodies().filter(|(tag, _)| whole.contains(tag)) {
            joint.bodies().into_iter().for_each(|body| ties.entry(body).or_default().push(tag));
        }
        let (mut found, mut unvisited): (FxHashSet<_>, _) = (seeds.iter().copied().collect(), seeds);
        let seeds = found.clone();
        while let Some(tag) = unvisited.pop() {
            let next = match self.design.get(tag) {
                // What never moves passes nothing on.
                Some(Item::Body(body)) if body.def.kind == BodyKind::Static && !seeds.contains(&tag) => continue,
                Some(joint @ Item::Joint(_)) => joint.bodies(),
                _ => ties.remove(&tag).unwrap_or_default(),
            };
            unvisited.extend(next.into_iter().filter(|tag| found.insert(*tag)));
        }
        self.present(found.into_iter().collect(), player).into_iter().collect()
    }

    /// What brings the design up to date with `things`. A joint holds only if its whole machine is of one moment.
    pub(super) fn adoptions(&self, things: &FxHashMap<Tag, Item>) -> Vec<Change> {
        let stale = things.iter().filter(|(tag, item)| self.design.get(**tag) != Some(item));
        let mut changes: Vec<_> = stale.map(|(tag, item)| Change::adjust(*tag, item.clone())).collect();
        changes.sort_by_key(|change| change.tag);
        changes
    }

    pub(super) fn rig(&self, tags: Vec<Tag>, pivot: Pose, player: &mut Player) -> Rig {
        let things = self.machines(tags.clone(), player);
        let rest = self.rest_points(&tags, player);
        Rig {
            pivot,
            chosen: tags.into_iter().collect(),
            things,
            rest,
            motion: Motion::between(pivot, pivot),
            is_shown: true,
        }
    }

    /// Of those of `tags` that are matter.
    pub(super) fn rest_points(&self, tags: &[Tag], player: &mut Player) -> FxHashMap<Tag, Vec<Vec3>> {
        let matter: Vec<_> =
            tags.iter().copied().filter(|tag| matches!(self.design.get(*tag), Some(Item::Matter(_)))).collect();
        let read = player.read(move |stage| {
            let rest = |tag| Some((tag, stage.world.matter(stage.find_matter(tag)?)?.rest_points().to_vec()));
            matter.into_iter().filter_map(rest).collect()
        });
        read.unwrap_or_default()
    }

    pub(super) fn moves(&self, rig: &Rig, motion: &Motion) -> Vec<Change> {
        let mut changes = self.adoptions(&rig.things);
        let mut tags: Vec<_> = rig.things.keys().copied().collect();
        tags.sort_unstable();
        changes.extend(tags.into_iter().filter_map(|tag| {
            let item = match &rig.things[&tag] {
                Item::Joint(joint) => {
                    return rig.refit(tag, joint, motion).map(|joint| Change::adjust(tag, Item::Joint(joint)));
                }
                _ if !rig.chosen.contains(&tag) => return None,
                item => motion.item(item.clone(), rig.rest.get(&tag).map_or(&[], Vec::as_slice)),
            };
            Some(Change { keeps_motion: true, ..Change::put(tag, item) })
        }));
        // Matter takes hold of its bodies afresh, as it would on a restart.
        let is_dragged = |(tag, item): &(Tag, &Item)| {
            matches!(item, Item::Matter(_))
                && !rig.chosen.contains(tag)
                && item.bodies().iter().any(|body| rig.chosen.contains(body))
        };
        changes
            .extend(self.design.all_but_bodies().filter(is_dragged).map(|(tag, item)| Change::put(tag, item.clone())));
        changes
    }

    /// Takes hold of the selection. Time stands still until it is put down.
    pub fn pick_up(&mut self, pivot: Pose, player: &mut Player) {
        player.sketch(Some(Edit::default()));
        self.rig = Some(self.rig(self.selection.iter().collect(), pivot, player));
    }

    pub fn is_carrying(&self) -> bool {
        self.rig.is_some()
    }

    /// `motion` is from where it was picked up.
    pub fn carry(&mut self, motion: Motion) {
        if let Some(rig) = self.rig.as_mut().filter(|rig| rig.motion != motion) {
            (rig.motion, rig.is_shown) = (motion, false);
        }
    }

    pub fn carried(&self) -> Option<Motion> {
        self.rig.as_ref().map(|rig| rig.motion)
    }

    /// Has the world show where the drag has got to, as fast as it can keep up.
    pub fn show_carried(&mut self, player: &mut Player) {
        if let Some(rig) = self.rig.as_ref().filter(|rig| !rig.is_shown && player.is_up_to_date()) {
            player.sketch(Some(merged(self.moves(rig, &rig.motion))));
            self.rig.iter_mut().for_each(|rig| rig.is_shown = true);
        }
    }

    /// Ends a drag, with the things where they have been taken or else where they were.
    pub fn put_down(&mut self, keeps_motion: bool, player: &mut Player) {
        self.gizmo.release();
        let Some(rig) = self.rig.take() else { return };
        let label = match rig.motion {
            motion if !keeps_motion || motion == Motion::between(rig.pivot, rig.pivot) => None,
            motion if !motion.is_rigid() => Some("Scale"),
            motion => Some(if motion.turns() { "Rotate" } else { "Move" }),
        };
        if !label.is_some_and(|label| self.commit(label, self.moves(&rig, &rig.motion), player)) {
            player.sketch(None);
        }
    }

    /// Gives a joint other bodies. It stays where it is.
    pub fn rejoin(&mut self, tag: Tag, base: Option<Tag>, body: Tag, player: &mut Player) {
        let things = self.machines([tag, body].into_iter().chain(base).collect(), player);
        let Some(Item::Joint(joint)) = things.get(&tag) else { return };
        let pose = |body: Option<Tag>| body.and_then(|body| things.get(&body)?.pose()).unwrap_or_default();
        let (mut joint, mut changes) = (joint.clone(), self.adoptions(&things));
        let def = &mut joint.def;
        def.base_frame = relative(pose(base), compose(pose(def.base.map(Tag::numbered)), def.base_frame));
        def.body_frame = relative(pose(Some(body)), compose(pose(Some(Tag::numbered(def.body))), def.body_frame));
        (def.base, def.body) = (base.map(Tag::number), body.number());
        changes.push(Change::put(tag, Item::Joint(joint)));
        self.commit("Join other bodies", changes, player);
    }

    /// Moves one thing, as its numbers in the inspector do.
    pub fn place(&mut self, tag: Tag, motion: Motion, player: &mut Player) {
        let rig = self.rig(vec![tag], motion.from, player);
        self.commit(if motion.turns() { "Rotate" } else { "Move" }, self.moves(&rig, &motion), player);
    }
}

impl Rig {
    /// The joint as it must be to hold after `motion`, if that is any change.
    ///
    /// A joint is fixed in its second body, unless it is itself moved. A rod, rope or spring has an end fixed in
    /// each body, and takes up the change in its length.
    fn refit(&self, tag: Tag, joint: &SceneJoint, motion: &Motion) -> Option<SceneJoint> {
        let (def, is_chosen) = (&joint.def, self.chosen.contains(&tag));
        let owners = [def.base, Some(def.body)].map(|body| body.map(Tag::numbered));
        let moves = owners.map(|owner| owner.is_some_and(|body| self.chosen.contains(&body)));
        let carried = match def.kind {
            JointKind::Distance => [moves[0] || is_chosen, moves[1] || is_chosen && def.base.is_some()],
            _ => [moves[1] || is_chosen; 2],
        };
        let (mut frames, mut places) = ([def.base_frame, def.body_frame], [[DVec3::ZERO; 2]; 2]);
        for end in 0..2 {
            let owner = owners[end].map_or(Some(Pose::default()), |body| self.things.get(&body)?.pose())?;
            let old = compose(owner, frames[end]);
            let new = if carried[end] { motion.pose(old) } else { old };
            places[end] = [old.position, new.position];
            if carried[end] != moves[end] || carried[end] && !motion.is_rigid() {
                frames[end] = relative(if moves[end] { motion.pose(owner) } else { owner }, new);
            }
        }
        let [base_frame, body_frame] = frames;
        let mut def = JointDef { base_frame, body_frame, ..def.clone() };
        let [before, after] = [0, 1].map(|when| places[0][when].distance(places[1][when]));
        if def.kind == JointKind::Distance && (after - before).abs() > 1e-5 {
            let lengths = def.limits.iter_mut().flatten().chain(def.spring.as_mut().map(|spring| &mut spring.rest));
            lengths
                .filter(|length| **length > 0.0)
                .for_each(|length| *length = tidy(*length + (after - before) as f32).max(0.0));
        }
        (def != joint.def).then(|| SceneJoint { def, ..joint.clone() })
    }
}

fn catch_up(designed: &mut BodyDef, live: &BodyDef) {
    let [low, high] = designed.shape.local_bounds();
    if designed.position.distance(live.position) as f32 > SETTLING * (high - low).min_element()
        || (designed.rotation.normalize().conjugate() * live.rotation).xyz().length() > 0.25 * SETTLING
    {
        (designed.position, designed.rotation) = (tidy_point(live.position), tidy_rotation(live.rotation));
    }
}

/// A frame that is given in `owner`, in the world.
pub(super) fn compose(owner: Pose, frame: Pose) -> Pose {
    let position = owner.position + owner.rotation.as_dquat().normalize() * frame.position;
    Pose { position, rotation: owner.rotation.normalize() * frame.rotation }
}

fn relative(owner: Pose, frame: Pose) -> Pose {
    let inverse = owner.rotation.normalize().conjugate();
    Pose {
        position: inverse.as_dquat().normalize() * (frame.position - owner.position),
        rotation: inverse * frame.rotation,
    }
}
