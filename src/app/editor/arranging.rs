//! Moving things that are joined and pinned, in a world that has left its design behind.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;

use super::{Motion, Plan, Planner, Things, compose, relative, round_digits, round_point, round_rotation};
use crate::physics::{BodyDef, JointDef, JointKind, Pose};
use crate::scene::{Change, Item, SceneJoint, Tag};

/// A body that has moved by less than this share of its size is taken to be where it was designed. Any body that
/// rests on another has sunk about that far.
const REST_TOLERANCE: f32 = 0.004;

/// Things about to be moved, and all that they are tied to, as they stand.
struct Rig {
    chosen: FxHashSet<Tag>,
    /// The chosen things, and every joint and body of their machines.
    things: Things,
}

impl Planner<'_> {
    /// A thing as designed, but at its pose in the world. Matter stays as designed.
    pub fn present(&self, tag: Tag) -> Option<(Tag, Item)> {
        let Some(mut item) = self.design.get(tag).cloned() else { return Some((tag, self.stage.item(tag)?)) };
        let live = matches!(item, Item::Body(_) | Item::Joint(_)).then(|| self.stage.item(tag)).flatten();
        match (&mut item, live) {
            (Item::Body(body), Some(Item::Body(live))) => adopt_pose(&mut body.def, &live.def),
            (Item::Joint(joint), Some(Item::Joint(live))) => joint.def.turns = live.def.turns,
            _ => {}
        }
        Some((tag, item))
    }

    /// The things, and all the joints and bodies that hang together with them, as they stand.
    pub fn machines(&self, seeds: Vec<Tag>) -> Things {
        let unbroken: FxHashSet<_> =
            self.stage.world.joints().filter_map(|joint| self.stage.joint_tag(joint.id())).collect();
        let found = self.design.connected(seeds, |joint| unbroken.contains(&joint));
        found.into_iter().filter_map(|tag| self.present(tag)).collect()
    }

    /// What brings the design up to date with `things`. A joint holds only if its whole machine is of one moment.
    pub fn pose_updates(&self, things: &Things) -> Vec<Change> {
        let stale = things.iter().filter(|(tag, item)| self.design.get(**tag) != Some(item));
        let mut changes: Vec<_> = stale.map(|(tag, item)| Change::adjust(*tag, item.clone())).collect();
        changes.sort_by_key(|change| change.tag);
        changes
    }

    pub fn rest_points(&self, tag: Tag) -> Vec<Vec3> {
        let matter = self.stage.find_matter(tag).and_then(|id| self.stage.world.matter(id));
        matter.map_or(Vec::new(), |matter| matter.rest_points().to_vec())
    }

    pub fn transform(&self, tags: Vec<Tag>, motion: &Motion) -> Plan {
        let rig = Rig { chosen: tags.iter().copied().collect(), things: self.machines(tags) };
        let mut changes = self.pose_updates(&rig.things);
        let mut tags: Vec<_> = rig.things.keys().copied().collect();
        tags.sort_unstable();
        changes.extend(tags.into_iter().filter_map(|tag| match &rig.things[&tag] {
            Item::Joint(joint) => rig.refit(tag, joint, motion).map(|joint| Change::adjust(tag, Item::Joint(joint))),
            _ if !rig.chosen.contains(&tag) => None,
            item => {
                let moved = motion.item(item.clone(), &self.rest_points(tag));
                Some(Change { keeps_motion: true, ..Change::put(tag, moved) })
            }
        }));
        // Matter takes hold of its bodies afresh, as it would on a restart.
        let is_dragged = |(tag, item): &(Tag, &Item)| {
            matches!(item, Item::Matter(_))
                && !rig.chosen.contains(tag)
                && item.bodies().iter().any(|body| rig.chosen.contains(body))
        };
        let dragged = self.design.all_but_bodies().filter(is_dragged);
        changes.extend(dragged.map(|(tag, item)| Change::put(tag, item.clone())));
        Plan::new(motion.label(), changes)
    }

    /// Gives a joint other bodies. It stays where it is.
    pub fn rejoin(&self, tag: Tag, base: Option<Tag>, body: Tag) -> Plan {
        let things = self.machines([tag, body].into_iter().chain(base).collect());
        let Some(Item::Joint(joint)) = things.get(&tag) else { return Plan::default() };
        let pose = |body: Option<Tag>| body.and_then(|body| things.get(&body)?.pose()).unwrap_or_default();
        let mut joint = joint.clone();
        let mut changes = self.pose_updates(&things);
        let def = &mut joint.def;
        def.base_frame = relative(pose(base), compose(pose(def.base.map(Tag::numbered)), def.base_frame));
        def.body_frame = relative(pose(Some(body)), compose(pose(Some(Tag::numbered(def.body))), def.body_frame));
        (def.base, def.body) = (base.map(Tag::number), body.number());
        changes.push(Change::put(tag, Item::Joint(joint)));
        Plan::new("Join other bodies", changes)
    }
}

impl Rig {
    /// The joint as it must be to hold after `motion`, if that is any change.
    ///
    /// A joint is fixed in its second body, unless it is itself moved. A rod, rope or spring has an end fixed in
    /// each body, and takes up the change in its length.
    fn refit(&self, tag: Tag, joint: &SceneJoint, motion: &Motion) -> Option<SceneJoint> {
        let def = &joint.def;
        let is_chosen = self.chosen.contains(&tag);
        let owners = [def.base, Some(def.body)].map(|body| body.map(Tag::numbered));
        let moves = owners.map(|owner| owner.is_some_and(|body| self.chosen.contains(&body)));
        let carried = match def.kind {
            JointKind::Gear => return None,
            JointKind::Pulley => [moves[0] || moves[1] && def.base.is_none(), moves[1]],
            JointKind::Distance => [moves[0] || is_chosen, moves[1] || is_chosen && def.base.is_some()],
            _ => [moves[1] || is_chosen; 2],
        };
        let mut frames = [def.base_frame, def.body_frame];
        let mut places = [[DVec3::ZERO; 2]; 2];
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
        if def.kind == JointKind::Pulley {
            // The wheels go with the whole of it, and the rope takes up the change.
            let before = def.rope_length(places.map(|[before, _]| before));
            if is_chosen || carried == [true; 2] {
                def.over = def.over.map(|position| motion.pose(Pose { position, ..Pose::default() }).position);
            }
            let change = (def.rope_length(places.map(|[_, after]| after)) - before) as f32;
            def.limits
                .iter_mut()
                .filter(|_| change.abs() > 1e-5)
                .for_each(|[_, length]| *length = (*length + change).max(0.0));
        }
        let [before, after] = [0, 1].map(|when| places[0][when].distance(places[1][when]));
        if def.kind == JointKind::Distance && (after - before).abs() > 1e-5 {
            let lengths = def.limits.iter_mut().flatten().chain(def.spring.as_mut().map(|spring| &mut spring.rest));
            let stretch = |length: &mut f32| *length = round_digits(*length + (after - before) as f32).max(0.0);
            lengths.filter(|length| **length > 0.0).for_each(stretch);
        }
        (def != joint.def).then(|| SceneJoint { def, ..joint.clone() })
    }
}

fn adopt_pose(designed: &mut BodyDef, live: &BodyDef) {
    let [low, high] = designed.shape.local_bounds();
    if designed.position.distance(live.position) as f32 > REST_TOLERANCE * (high - low).min_element()
        || (designed.rotation.normalize().conjugate() * live.rotation).xyz().length() > 0.25 * REST_TOLERANCE
    {
        (designed.position, designed.rotation) = (round_point(live.position), round_rotation(live.rotation));
    }
}
