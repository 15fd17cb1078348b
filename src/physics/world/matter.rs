//! Adding, reading and handling cloth, soft bodies, particles and liquid.

use glam::{DVec3, Vec3A};

use super::World;
use crate::physics::error::{Error, LossCause, check_position, check_range};
use crate::physics::math::Spatial;
use crate::physics::particles::{Environment, Hold, ParticleSet, Rigid};
use crate::physics::{JointId, MatterDef, MatterId, MatterPoint, MatterState, Substance};

/// A view of one piece of matter in a world.
#[derive(Clone, Copy)]
pub struct MatterRef<'a> {
    world: &'a World,
    slot: u32,
}

impl World {
    /// The most pieces of matter that a world may hold.
    pub const MAX_MATTER: usize = 1000;

    /// Adds a piece of matter. Its pins take hold of their bodies as those stand now.
    ///
    /// A value that is too high to reach, such as a viscosity at too fine a spacing, is refused with its range.
    pub fn add_matter(&mut self, def: MatterDef) -> Result<MatterId, Error> {
        def.validate()?;
        def.check_reach()?;
        if self.matter.slots.len() >= Self::MAX_MATTER {
            return Err(Error::invalid("matter", format!("is limited to {} pieces in a world", Self::MAX_MATTER)));
        }
        self.wake_matter();
        self.matter.add(def, &self.settings, &self.bodies)
    }

    /// Removes a piece of matter.
    pub fn remove_matter(&mut self, id: MatterId) -> Result<(), Error> {
        let slot = self.matter.slot(id)?;
        self.wake_matter();
        self.matter.remove(slot);
        Ok(())
    }

    /// The piece of matter, unless it has been removed.
    pub fn matter(&self, id: MatterId) -> Option<MatterRef<'_>> {
        self.matter.slot(id).ok().map(|slot| MatterRef { world: self, slot })
    }

    /// Every piece of matter, in the order of [`MatterId::index`].
    pub fn all_matter(&self) -> impl Iterator<Item = MatterRef<'_>> {
        self.matter.slots.in_use().map(|slot| MatterRef { world: self, slot })
    }

    /// Takes hold of cloth, a soft body or a balloon around one of its points, letting go of anything else.
    ///
    /// [`World::move_hand`] and [`World::release`] then work as they do for a body.
    pub fn grab_matter(&mut self, id: MatterId, point: usize) -> Result<(), Error> {
        let Some((set, _)) = self.matter.deformables.get(self.matter.slot(id)?).filter(|(set, _)| !set.is_loose())
        else {
            return Err(Error::invalid("matter", "must be cloth, a soft body or a balloon to be grabbed"));
        };
        if point >= set.len() {
            return Err(Error::invalid("point", format!("must be below {}, but is {point}", set.len())));
        }
        let hold = Hold::pinching(set, point);
        self.release(None);
        self.wake_matter();
        self.matter.hold = Some(hold);
        Ok(())
    }

    /// Puts the hand in as a ball that carries along the particles and the liquid inside it, letting go of anything else.
    pub fn stir(&mut self, center: DVec3, radius: f32) -> Result<(), Error> {
        check_position("center", center)?;
        check_range("radius", radius, 0.001..=100.0)?;
        self.release(None);
        self.wake_matter();
        self.matter.hold = Some(Hold::stirring(center, radius));
        Ok(())
    }

    /// The matter that the last step took out.
    pub fn lost_matter(&self) -> &[(MatterId, LossCause)] {
        &self.matter.losses.pieces
    }

    /// How many points the last step lost, because they left the world or stopped being finite: particles, grains and
    /// liquid, and all those of [`World::lost_matter`]. Those that a drain or their age removed do not count.
    pub fn lost_points(&self) -> usize {
        self.matter.losses.points
    }

    /// The liquids and sets of particles that lost points in the last step, and never had before.
    pub fn first_leaks(&self) -> &[MatterId] {
        &self.matter.losses.first_leaks
    }

    /// About how much memory a clone's matter takes.
    pub(crate) fn matter_bytes(&self) -> usize {
        self.matter.bytes()
    }

    pub(super) fn wake_matter(&mut self) {
        self.matter.wake_all(&mut self.bodies);
    }

    /// Takes all matter through the step. Returns the bodies that it pushed, with a velocity for each that was asleep.
    pub(super) fn step_matter(&mut self) -> Vec<(u32, Option<Spatial>)> {
        let time = self.time();
        let Self { settings, bodies, broad_phase, contacts, joints, plan, matter, fields, .. } = self;
        let solvers = &mut self.solvers.0;
        let env = Environment { settings, bodies, fields, time, pool: &self.pool };
        let rigid = Rigid { settings, bodies, broad_phase, manifolds: &contacts.manifolds, joints, plan, solvers };
        let is_awake = matter.step(&env, &rigid, &mut self.coupling.0);
        let is_asleep = |index: u32| !bodies.frames[joints.edges[index as usize].bodies[1] as usize].awake;
        matter.joint_loads.retain(|&id, _| joints.index(id).is_ok_and(is_asleep));
        if !is_awake {
            self.coupling.0.release();
            return Vec::new();
        }
        for (index, [force, torque]) in self.coupling.0.joint_loads().filter(|(_, load)| *load != [Vec3A::ZERO; 2]) {
            let joint = &mut joints.states[index as usize];
            joint.note_load([joint.force() + force, joint.torque + torque]);
            matter.joint_loads.insert(joints.id(index), [force, torque]);
        }
        self.coupling.0.deliver(solvers);
        self.coupling.0.disturbed().collect()
    }

    /// What matter adds to the force and the torque of a joint.
    pub(super) fn matter_load(&self, joint: JointId) -> [Vec3A; 2] {
        self.matter.joint_loads.get(&joint).copied().unwrap_or_default()
    }

    /// While the hand holds or stirs matter: where it has hold, and its target.
    pub(crate) fn matter_hand(&self) -> Option<[DVec3; 2]> {
        self.matter.hold.as_ref().map(|hold| [hold.position, hold.target])
    }
}

impl<'a> MatterRef<'a> {
    /// None for a liquid that flows.
    fn set(&self) -> Option<&'a ParticleSet> {
        self.world.matter.deformables.get(self.slot).map(|(set, _)| set)
    }

    /// Its handle.
    pub fn id(&self) -> MatterId {
        MatterId(self.world.matter.slots.handle(self.slot))
    }

    /// What it is.
    pub fn substance(&self) -> &'a Substance {
        &self.world.matter.defs[self.slot as usize].substance
    }

    /// Whether it is a liquid that is not frozen, and so is counted in [`World::liquid_stats`].
    pub(crate) fn flows(&self) -> bool {
        self.set().is_none()
    }

    /// Whether it has come to rest, and is left out of the step until something comes near. All liquids sleep together.
    pub fn is_asleep(&self) -> bool {
        let matter = &self.world.matter;
        self.set().map_or(matter.liquids.is_asleep, |_| matter.deformables.is_asleep(self.slot))
    }

    /// How many points it has now.
    pub fn point_count(&self) -> usize {
        self.set().map_or_else(|| self.world.matter.liquids.count(self.slot), ParticleSet::len)
    }

    /// Its points. Those of cloth, soft bodies and balloons keep their places in the list.
    pub fn points(&self) -> Vec<MatterPoint> {
        self.state().points
    }

    /// Where about `count` of its points are. An odd stride does not keep to one edge of a sheet.
    /// For a liquid, the centre of all the liquid.
    pub(crate) fn sample(&self, count: usize) -> Vec<DVec3> {
        let stride = (self.point_count() / count) | 1;
        match self.set() {
            Some(set) => (0..set.len()).step_by(stride).map(|point| set.position(point)).collect(),
            // Its particles may be on a GPU.
            None => vec![self.world.liquid_stats().center],
        }
    }

    /// The mass of each point, in kg.
    pub fn masses(&self) -> Vec<f32> {
        self.set().map_or_else(|| self.world.matter.liquids.masses(self.slot), |set| set.masses.clone())
    }

    /// The surface of cloth, a soft body or a balloon, as indices of points. Torn triangles are left out.
    pub fn triangles(&self) -> &'a [[u32; 3]] {
        self.set().map_or(&[], |set| &set.surface.triangles)
    }

    /// A definition that would make this matter again, as it is now.
    pub fn to_def(&self) -> MatterDef {
        MatterDef { state: Some(self.state()), ..self.design() }
    }

    /// Its definition with no state, less the pins whose bodies have gone.
    pub(crate) fn design(&self) -> MatterDef {
        let mut def = self.world.matter.defs[self.slot as usize].clone();
        def.pins.retain(|pin| pin.body.is_none_or(|body| self.world.body(body).is_some()));
        def
    }

    fn state(&self) -> MatterState {
        let deformable = self.world.matter.deformables.get(self.slot);
        deformable.map_or_else(|| self.world.matter.liquids.state(self.slot), |(set, model)| model.state(set))
    }
}

#[cfg(feature = "app")]
impl<'a> MatterRef<'a> {
    /// Where each point of cloth, a soft body or a balloon lies as designed, in the matter's own frame.
    pub(crate) fn rest_points(&self) -> &'a [glam::Vec3] {
        self.set().map_or(&[], |set| &set.surface.rest)
    }

    pub(crate) fn figure(&self) -> crate::physics::Figure {
        let deformable = self.world.matter.deformables.get(self.slot);
        deformable.map_or_else(|| self.world.matter.liquids.figure(self.slot), |(set, model)| model.figure(set))
    }
}

impl std::fmt::Debug for MatterRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("MatterRef").field("id", &self.id()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::math::at_every_simd_level;
    use crate::physics::{Cloth, Particles, Shape, SoftBody, Vec3};

    #[test]
    fn every_simd_width_moves_matter_alike() {
        let sand = Particles { size: Some(Vec3::splat(0.3)), collide: true, ..Particles::default() };
        let substances = [
            Substance::Cloth(Cloth { resolution: [19, 11], ..Cloth::default() }),
            Substance::SoftBody(SoftBody::new(Shape::Sphere { radius: 0.4 })),
            Substance::Particles(sand),
        ];
        for substance in substances {
            let mut start = World::default();
            start.set_threads(1);
            let id = start.add_matter(MatterDef::new(substance)).unwrap();
            start.explode(DVec3::X * 0.1, 1.5, -1.0).unwrap();
            let motion = |world: &World| {
                Vec::from_iter(world.matter(id).unwrap().points().iter().map(|point| (point.position, point.velocity)))
            };
            let ends = at_every_simd_level(|| {
                let mut world = start.clone();
                (0..2).for_each(|_| world.step());
                motion(&world)
            });
            assert!(
                ends[0].1.iter().zip(motion(&start)).any(|(now, then)| (now.1 - then.1).with_y(0.0).length() > 0.1),
                "constraints acted"
            );
            ends.iter().for_each(|(level, end)| assert!(*end == ends[0].1, "{level:?}"));
        }
    }
}
