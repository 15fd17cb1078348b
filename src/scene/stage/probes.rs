//! Reading a stage's probes.

use std::borrow::Cow;
use std::cell::OnceCell;

use glam::{DVec3, Vec3};

use super::{Stage, Tag};
use crate::physics::math::{Portable, euler_angles};
use crate::physics::{Agent, BodyId, BodyRef, FreeBody, JointKind, JointRef, Totals};
use crate::scene::{Probe, Quantity, Subject};

/// Reads any quantity of a stage. What several share is found once.
pub(crate) struct Reader<'a> {
    stage: &'a Stage,
    totals: OnceCell<Totals>,
    stepped: OnceCell<Cow<'a, Stage>>,
}

impl Stage {
    /// The value of each probe, in the scene's order. One whose body or joint has gone has none.
    ///
    /// Forces and accelerations are those of the last step or, before any, of the first.
    pub fn readings(&self) -> Vec<Option<f64>> {
        let reader = self.reader();
        self.instruments.probes.iter().map(|probe| reader.read(probe.quantity, probe.of)).collect()
    }

    /// The names of the probes.
    pub fn probe_names(&self) -> impl Iterator<Item = &str> {
        self.instruments.probes.iter().map(|probe| &*probe.name)
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { stage: self, totals: OnceCell::new(), stepped: OnceCell::new() }
    }

    /// The bodies whose forces a step must find.
    pub(super) fn weighed_bodies(&self) -> Vec<BodyId> {
        let body = |probe: &Probe| match probe.of {
            Subject::Body(number) if probe.quantity.needs_a_step() => Some(Tag::numbered(number)),
            _ => None,
        };
        let tags = self.instruments.probes.iter().chain(self.triggers.probes()).filter_map(body).chain(self.studied);
        let mut bodies: Vec<_> = tags.filter_map(|tag| Some(self.world.body(self.find(tag)?)?.id())).collect();
        bodies.sort_unstable_by_key(|body| body.index());
        bodies.dedup();
        bodies
    }

    /// Call when a change has made the last step's forces untrue.
    pub(crate) fn forget_forces(&mut self) {
        self.free_bodies = None;
    }
}

impl Reader<'_> {
    fn totals(&self) -> &Totals {
        self.totals.get_or_init(|| self.stage.world.totals())
    }

    /// The stage if its last step found all the forces that are wanted, and otherwise a copy that has taken the next.
    fn stepped(&self) -> &Stage {
        self.stepped.get_or_init(|| {
            let known = self.stage.free_bodies.as_ref().map(|known| known.iter().map(|diagram| diagram.body));
            let is_known = |body: &BodyId| known.clone().is_some_and(|mut known| known.any(|other| other == *body));
            let mut stage = Cow::Borrowed(self.stage);
            if known.is_none() || !self.stage.weighed_bodies().iter().all(is_known) {
                stage.to_mut().step();
            }
            stage
        })
    }

    /// Only for the studied body, and those whose probes need it.
    pub fn free_body(&self, body: BodyId) -> Option<&FreeBody> {
        self.stepped().free_bodies.as_ref()?.iter().find(|diagram| diagram.body == body)
    }

    pub fn read(&self, quantity: Quantity, of: Subject) -> Option<f64> {
        let stage = self.stage;
        let value = match of {
            Subject::World => quantity.of_totals(self.totals()),
            Subject::Body(number) => self.of_body(stage.world.body(stage.find(Tag::numbered(number))?)?, quantity),
            Subject::Joint(number) => {
                let stage = if quantity.needs_a_step() { self.stepped() } else { stage };
                of_joint(stage, stage.find_joint(Tag::numbered(number))?, quantity)
            }
        };
        // Adding 0 turns -0 into 0.
        value.filter(|_| quantity.fits(of)).map(|value| value + 0.0)
    }

    fn of_body(&self, body: BodyRef, quantity: Quantity) -> Option<f64> {
        use Quantity::*;
        let diagram = || self.free_body(body.id());
        let size = |is_wanted: fn(Agent) -> bool| Some(diagram()?.total(is_wanted).length().into());
        let part = |vector: Vec3, first| Some(component(vector.as_dvec3(), quantity, first));
        match quantity {
            X | Y | Z => Some(component(self.stage.position(body), quantity, X)),
            Vx | Vy | Vz => part(body.velocity(), Vx),
            Speed => Some(body.velocity().length().into()),
            Ax | Ay | Az => part(diagram()?.acceleration, Ax),
            Acceleration => Some(diagram()?.acceleration.length().into()),
            AngleX | AngleY | AngleZ => Some(component(euler_angles(body.pose().rotation), quantity, AngleX)),
            Wx | Wy | Wz => part(body.angular_velocity(), Wx),
            NormalForce => size(|agent| matches!(agent, Agent::Normal(_))),
            FrictionForce => size(|agent| matches!(agent, Agent::Friction(_))),
            Drag => size(|agent| agent == Agent::Drag),
            Buoyancy => size(|agent| agent == Agent::Buoyancy),
            KineticEnergy => Some(body.kinetic_energy().into()),
            PotentialEnergy => self.stage.world.potential_energy(body.id()),
            Energy => Some(f64::from(body.kinetic_energy()) + self.stage.world.potential_energy(body.id())?),
            MomentumX | MomentumY | MomentumZ => part(body.velocity() * body.mass(), MomentumX),
            AngularMomentumX | AngularMomentumY | AngularMomentumZ => part(body.angular_momentum(), AngularMomentumX),
            SpringEnergy | Coordinate | Swing | Force | Torque => None,
        }
    }
}

/// `first` is the quantity for the vector's X.
fn component(vector: DVec3, quantity: Quantity, first: Quantity) -> f64 {
    vector[quantity as usize - first as usize]
}

impl Quantity {
    /// Its value for the whole world.
    pub(crate) fn of_totals(self, totals: &Totals) -> Option<f64> {
        use Quantity::*;
        Some(match self {
            KineticEnergy => totals.kinetic_energy,
            PotentialEnergy => totals.potential_energy + totals.spring_energy,
            Energy => totals.kinetic_energy + totals.potential_energy + totals.spring_energy,
            SpringEnergy => totals.spring_energy,
            MomentumX | MomentumY | MomentumZ => component(totals.momentum, self, MomentumX),
            AngularMomentumX | AngularMomentumY | AngularMomentumZ => {
                component(totals.angular_momentum, self, AngularMomentumX)
            }
            _ => return None,
        })
    }
}

fn of_joint(stage: &Stage, joint: JointRef, quantity: Quantity) -> Option<f64> {
    Some(f64::from(match quantity {
        Quantity::Coordinate => joint.coordinate(),
        Quantity::Force => joint.force().length(),
        Quantity::Torque => joint.torque().length(),
        Quantity::SpringEnergy => joint.spring_energy(),
        Quantity::Swing => {
            let (def, [anchor, end]) = (joint.to_def(), joint.frames().map(|frame| frame.position));
            let end = if def.kind == JointKind::Distance { end } else { stage.world.body(def.body)?.center_of_mass() };
            return Some((end.x - anchor.x).libm_atan2(anchor.y - end.y));
        }
        _ => return None,
    }))
}
