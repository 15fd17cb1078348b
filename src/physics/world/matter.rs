//! Adding, reading and handling cloth, soft bodies, particles and liquid.

use glam::{DVec3, Vec3};

use super::{LossCause, World};
use crate::physics::error::{Error, check_position, check_range};
use crate::physics::math::Spatial;
use crate::physics::matter::{
    Figure, Hold, Matter, MatterDef, MatterId, MatterPoint, MatterState, Parcel, Substance, Surroundings,
};
use crate::physics::proxies::Rigid;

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
    pub fn add_matter(&mut self, def: MatterDef) -> Result<MatterId, Error> {
        def.validate()?;
        if self.matter.slots.len() >= Self::MAX_MATTER {
            return Err(Error::invalid("matter", format!("is limited to {} pieces in a world", Self::MAX_MATTER)));
        }
        self.matter.add(def, &self.settings, &self.bodies)
    }

    /// Removes a piece of matter.
    pub fn remove_matter(&mut self, id: MatterId) -> Result<(), Error> {
        self.matter.remove(self.matter.slot(id)?);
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
        let hold = self.matter.pinch(self.matter.slot(id)?, point)?;
        self.release(None);
        self.matter.hold = Some(hold);
        Ok(())
    }

    /// Puts the hand in as a ball that carries along the particles and the liquid inside it, letting go of anything else.
    pub fn stir(&mut self, center: DVec3, radius: f32) -> Result<(), Error> {
        check_position("center", center)?;
        check_range("radius", radius, 0.001..=100.0)?;
        self.release(None);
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

    /// Takes all matter through the step. Returns the sleeping bodies that it set moving, with their velocities.
    pub(super) fn step_matter(&mut self) -> Vec<(u32, Spatial)> {
        let mut woken = Vec::new();
        self.matter.losses.begin_step();
        self.matter.liquids.notice = None;
        if self.matter.slots.len() == 0 {
            return woken;
        }
        let time = self.time();
        let Self { settings, bodies, broad_phase, contacts, joints, plan, matter, fields, .. } = self;
        let (proxies, solvers) = (&mut self.proxies.0, &mut self.solvers.0);
        let around = Surroundings { settings, bodies, fields, time, pool: &self.pool };
        let regions = matter.prepare(&around);
        let rigid = Rigid { settings, bodies, broad_phase, manifolds: &contacts.manifolds, joints, plan, solvers };
        proxies.gather(&rigid, &regions, matter.tied_bodies());
        matter.step(&around, proxies);
        proxies.deliver(bodies, &mut joints.states, solvers, &mut woken);
        woken
    }

    /// While the hand holds or stirs matter: where it has hold, and its target.
    pub(crate) fn matter_hand(&self) -> Option<[DVec3; 2]> {
        self.matter.hold.as_ref().map(|hold| [hold.position, hold.target])
    }
}

impl<'a> MatterRef<'a> {
    fn store(&self) -> &'a Matter {
        &self.world.matter
    }

    fn parcel(&self) -> Option<&'a Parcel> {
        self.store().parcel(self.slot)
    }

    /// Its handle.
    pub fn id(&self) -> MatterId {
        MatterId(self.store().slots.handle(self.slot))
    }

    /// What it is.
    pub fn substance(&self) -> &'a Substance {
        &self.store().def(self.slot).substance
    }

    /// How many points it has now.
    pub fn point_count(&self) -> usize {
        self.parcel().map_or_else(|| self.store().liquids.count(self.slot), Parcel::len)
    }

    /// Its points. Those of cloth, soft bodies and balloons keep their places in the list.
    pub fn points(&self) -> Vec<MatterPoint> {
        self.state().points
    }

    /// Where about `count` of its points are. An odd stride does not keep to one edge of a sheet.
    /// For a liquid, the centre of all the liquid.
    pub(crate) fn sample(&self, count: usize) -> Vec<DVec3> {
        let stride = (self.point_count() / count) | 1;
        match self.parcel() {
            Some(parcel) => (0..parcel.len()).step_by(stride).map(|point| parcel.position(point)).collect(),
            // Its particles may be on a GPU.
            None => vec![self.world.liquid_stats().center],
        }
    }

    /// The mass of each point, in kg.
    pub fn masses(&self) -> Vec<f32> {
        self.parcel().map_or_else(|| self.store().liquids.masses(self.slot), |parcel| parcel.masses.clone())
    }

    /// The surface of cloth, a soft body or a balloon, as indices of points. Torn triangles are left out.
    pub fn triangles(&self) -> &'a [[u32; 3]] {
        self.parcel().map_or(&[], Parcel::triangles)
    }

    /// A definition that would make this matter again, as it is now.
    pub fn to_def(&self) -> MatterDef {
        MatterDef { state: Some(self.state()), ..self.design() }
    }

    /// Its definition with no state, less the pins whose bodies have gone.
    pub(crate) fn design(&self) -> MatterDef {
        let mut def = self.store().def(self.slot).clone();
        def.pins.retain(|pin| pin.body.is_none_or(|body| self.world.body(body).is_some()));
        def
    }

    /// Where each point of cloth, a soft body or a balloon lies as designed, in the matter's own frame.
    pub(crate) fn rest_points(&self) -> &'a [Vec3] {
        self.parcel().map_or(&[], |parcel| &parcel.skin.rest)
    }

    pub(crate) fn figure(&self) -> Figure {
        self.parcel().map_or_else(|| self.store().liquids.figure(self.slot), Parcel::figure)
    }

    fn state(&self) -> MatterState {
        self.parcel().map_or_else(|| self.store().liquids.state(self.slot), Parcel::state)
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
    use crate::physics::{Cloth, Particles, Shape, SoftBody};

    #[test]
    fn the_narrowest_and_the_widest_simd_move_matter_alike() {
        let sand = Particles { size: Some(Vec3::splat(0.3)), collide: true, ..Particles::default() };
        let substances = [
            Substance::Cloth(Cloth { resolution: [19, 11], ..Cloth::default() }),
            Substance::SoftBody(SoftBody::new(Shape::Sphere { radius: 0.4 })),
            Substance::Particles(sand),
        ];
        for substance in substances {
            let mut wide = World::default();
            let id = wide.add_matter(MatterDef::new(substance)).unwrap();
            wide.explode(DVec3::X * 0.1, 1.5, -1.0).unwrap();
            let mut narrow = wide.clone();
            narrow.matter.narrow();
            let start = wide.matter(id).unwrap().points();
            let [wide, narrow] = [wide, narrow].map(|mut world| {
                (0..2).for_each(|_| world.step());
                world.matter(id).unwrap().points()
            });
            assert!(
                wide.iter().zip(start).any(|(now, then)| (now.velocity - then.velocity).with_y(0.0).length() > 0.1),
                "constraints acted"
            );
            assert!(wide.iter().zip(narrow).all(|(a, b)| a.position.distance(b.position) < 1e-4));
        }
    }
}
