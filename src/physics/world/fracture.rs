//! Shattering and cutting: a body gives way to its pieces, and each of its joints goes to one of them.

use glam::{DVec3, Vec3, Vec3A};

use super::World;
use crate::physics::body::{BodyId, BodyKind, BodyRef};
use crate::physics::constraint::{JointDef, JointId, JointKind};
use crate::physics::error::{Error, check_position, check_range};
use crate::physics::fracture::{Blade, MAX_SHARDS, Shard, shatter};
use crate::physics::math::{Portable, Spatial};
use crate::physics::particles::MatterId;

/// A body that has been shattered or cut.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Split {
    /// Its handle, which the world now refuses.
    pub body: BodyId,
    /// What it has become.
    pub pieces: Vec<BodyId>,
    /// Where each piece had its origin in the body's frame. It has the body's axes.
    pub offsets: Vec<Vec3>,
}

/// What a [`Blade`] has cut.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cut {
    /// The bodies.
    pub splits: Vec<Split>,
    /// The rods, ropes and springs, which have been removed.
    pub joints: Vec<JointId>,
    /// The sheets of cloth.
    pub cloths: Vec<MatterId>,
}

impl World {
    /// The bodies that have been shattered or cut since the last step began, in order.
    pub fn splits(&self) -> &[Split] {
        &self.splits
    }

    /// Whether it has no room for the pieces of another body: see [`Settings::max_pieces`](crate::physics::Settings).
    pub fn is_full_of_pieces(&self) -> bool {
        self.room_for_pieces() < 2
    }

    fn room_for_pieces(&self) -> usize {
        (self.settings.max_pieces as usize).saturating_sub(self.pieces.len())
    }

    /// Shatters any body as a blow at a world point would, into about `count` pieces, from 2 to 100. Returns those, or
    /// none if it is too small or the world has no room.
    pub fn shatter(&mut self, id: BodyId, point: DVec3, count: usize) -> Result<Vec<BodyId>, Error> {
        let index = self.bodies.index(id)?;
        check_position("point", point)?;
        check_range("count", count, 2..=MAX_SHARDS)?;
        Ok(self.break_up(index, point, count, 0.0))
    }

    /// `energy` is what the body took up before it gave way.
    pub(super) fn break_up(&mut self, index: u32, point: DVec3, count: usize, energy: f32) -> Vec<BodyId> {
        let body = BodyRef::new(&self.bodies, index);
        let room = self.room_for_pieces();
        let [low, high] = body.shape().local_bounds();
        let blow = body.pose().to_local(point).clamp(low, high);
        // A cell of a compound is a piece for each part that it meets, so it may have to make do with fewer.
        let counts = std::iter::successors(Some(count.min(room)), |count| Some(count / 2).filter(|count| *count > 1));
        let mut tries = counts.map(|count| shatter(body, blow, count, energy, &self.pool));
        let shards = tries.find(|shards| shards.len() <= room).unwrap_or_default();
        let pieces = self.split(index, shards).map(|split| split.pieces).unwrap_or_default();
        self.pieces.extend(pieces.iter().map(|piece| piece.0.index));
        pieces
    }

    /// Cuts every body that a stroke passes right through, unless it is fixed and has no strength. It also cuts cloth,
    /// and distance joints and pulleys.
    pub fn cut(&mut self, blade: &Blade) -> Cut {
        let mut cut = Cut::default();
        for (joint, def) in
            self.joints().map(|joint| (joint, joint.to_def())).filter(|(_, def)| def.kind.has_two_anchors())
        {
            let [from, to] = joint.frames().map(|frame| frame.position);
            let path =
                if def.kind == JointKind::Pulley { vec![from, def.over[0], def.over[1], to] } else { vec![from, to] };
            cut.joints.extend(path.array_windows().any(|run| blade.severs(*run)).then_some(joint.id()));
        }
        cut.joints.iter().for_each(|joint| self.destroy_joint(joint.0.index));
        let can_be_cut =
            |body: &BodyRef| body.kind() == BodyKind::Dynamic || self.bodies.brittle.contains(&body.id().0.index);
        let divided: Vec<_> = self.bodies().filter(can_be_cut).map(|body| (body.id(), blade.divide(body))).collect();
        cut.splits = divided.into_iter().filter_map(|(id, shards)| self.split(id.0.index, shards)).collect();
        self.wake_matter();
        cut.cloths = self.matter.cut(|ends| blade.severs(ends));
        cut
    }

    /// Nothing changes unless there are two pieces or more, and all can be made.
    fn split(&mut self, index: u32, shards: Vec<Shard>) -> Option<Split> {
        (shards.len() > 1 && shards.iter().all(|shard| shard.def.validate().is_ok())).then_some(())?;
        let whole = self.bodies.get(index).0;
        let (body, pull) = (self.bodies.id(index), whole.load.linear() / whole.mass);
        let add = |Shard { def, offset }| Some((self.add_body(def).ok()?, offset));
        let pieces: Vec<_> = shards.into_iter().filter_map(add).collect();
        for (piece, _) in &pieces {
            let piece = self.bodies.get_mut(piece.0.index).0;
            piece.load = Spatial::new(pull * piece.mass, Vec3A::ZERO);
        }
        self.hand_on_joints(body, &pieces);
        self.remove(index);
        let (pieces, offsets) = pieces.into_iter().unzip();
        Some(self.splits.push_mut(Split { body, pieces, offsets }).clone())
    }

    /// Each joint goes to the piece that holds its anchor or is nearest to it, and a gear follows its joints.
    fn hand_on_joints(&mut self, body: BodyId, pieces: &[(BodyId, Vec3)]) {
        let ids = self.joints.naming(body.0.index);
        let old: Vec<_> = ids.iter().map(|&joint| self.joint_at(joint).to_def()).collect();
        let moved = |def: &JointDef| {
            let mut def = def.clone();
            let (owner, frame) = match &mut def.base {
                Some(base) if *base == body => (base, &mut def.base_frame),
                _ if def.body == body => (&mut def.body, &mut def.body_frame),
                _ => return def,
            };
            let distance = |(piece, offset): &(BodyId, Vec3)| {
                let near =
                    self.bodies.get(piece.0.index).0.shape.nearest((frame.position.as_vec3() - offset).into(), 1e9);
                near.map_or(f32::MAX, |near| near.distance)
            };
            if let Some(&(piece, offset)) = pieces.iter().min_by(|a, b| distance(a).order(&distance(b))) {
                (*owner, frame.position) = (piece, frame.position - offset.as_dvec3());
            }
            def
        };
        let remeshed = |gear: &JointDef| {
            let [first, second] =
                [0, 1].map(|side| match old.iter().find(|axle| gear.meshes_with(side, axle)).map(moved) {
                    Some(axle) => [axle.base, Some(axle.body)],
                    None => [gear.bases[side], [gear.base, Some(gear.body)][side]],
                });
            JointDef {
                bases: [first[0], second[0]],
                base: first[1],
                body: second[1].unwrap_or(gear.body),
                ..gear.clone()
            }
        };
        let new: Vec<_> =
            old.iter().map(|def| if def.kind == JointKind::Gear { remeshed(def) } else { moved(def) }).collect();
        for (joint, def) in ids.into_iter().zip(new) {
            // One that is refused still names the body, and goes with it.
            _ = self.update_joint(self.joints.id(joint), def);
        }
    }
}
