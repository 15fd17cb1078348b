//! Rigid bodies as matter sees them, between the rigid solve and the move.
//!
//! A proxy follows the motion that the rigid solver planned for its body. Matter adds a *kick* to that
//! velocity, substep by substep, and [`Proxies::react`] lets the body's own contacts and joints answer.
//! So a light body responds at once, a supported one stays put, and every rigid solver works unchanged.
//!
//! A pass is `begin`, then `push`, `react` and `advance` for each substep, then `end`.

mod gather;
mod supports;

use glam::{DVec3, Quat, Vec3A};

pub(crate) use self::gather::Rigid;

use self::supports::Supports;
use crate::physics::body::{Bodies, Body, STILL_VELOCITY_CHANGE};
use crate::physics::constraint::Joint;
use crate::physics::dynamics::InverseMass;
use crate::physics::math::{Aabb, Spatial, Transform, rotation_by};
use crate::physics::shape::Shape;
use crate::physics::solver::Solvers;

#[derive(Clone, Copy)]
pub(crate) struct Proxy {
    pub body: u32,
    /// Zero unless the body is dynamic.
    pub inertia: InverseMass,
    /// Its centre of mass and its rotation at the start of the step.
    pub start: (DVec3, Quat),
    /// From the start of the step to the start of this substep.
    pub moved: Spatial,
    /// Its velocity in this substep, before any kick.
    pub planned: Spatial,
    /// What `planned` gains in each second.
    pub acceleration: Spatial,
    /// From the centre of mass to the furthest point that a turn can bring into a collision.
    pub swing: f32,
    /// The change of velocity that matter's own pushes have made in this step, supports left out.
    pub felt: Spatial,
    /// Its place in the rigid solver's results, if it is dynamic and awake.
    slot: Option<u32>,
    /// At the start and at the end of the step.
    velocities: [Spatial; 2],
    /// Over the whole step.
    displacement: Spatial,
    is_moved: bool,
}

impl Proxy {
    pub fn is_dynamic(&self) -> bool {
        self.inertia.linear > 0.0
    }

    /// Its centre of mass and its axes after it has `moved`, as seen from `origin`.
    pub fn placement(&self, origin: DVec3, moved: &Spatial) -> Transform {
        let (center, rotation) = self.start;
        let translation = (center - origin).as_vec3a() + moved.linear();
        Transform { rotation: rotation_by(moved.angular()) * rotation, translation }
    }

    /// The furthest that its surface goes in a move.
    pub fn travel(&self, moved: &Spatial) -> f32 {
        moved.linear().length() + moved.angular().length() * self.swing
    }

    /// The speed that a unit impulse along a unit vector gives the point at `arm`, along that vector.
    pub fn mobility(&self, arm: Vec3A, direction: Vec3A) -> f32 {
        let lever = arm.cross(direction);
        self.inertia.linear + lever.dot(self.inertia.angular * lever)
    }
}

/// A proxy's collider, placed for one substep in the axes of some matter.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub shape: &'a Shape,
    pub friction: f32,
    pub restitution: f32,
    pub center: Vec3A,
    /// Of the shape's own origin.
    pub placement: Transform,
}

impl<'a> Solid<'a> {
    pub fn new(body: &'a Body, center: Transform) -> Self {
        let placement = Transform { translation: center.point(-body.collider_center), ..center };
        Self {
            shape: &body.collider,
            friction: body.friction,
            restitution: body.restitution,
            center: center.translation,
            placement,
        }
    }

    #[inline]
    pub fn to_local(self, point: Vec3A) -> Vec3A {
        self.placement.rotation.conjugate() * (point - self.placement.translation)
    }

    pub fn bounds(&self) -> Aabb {
        self.shape.bounds(self.placement.rotation).shifted(self.placement.translation)
    }
}

/// The bodies near any matter. The first is no body: it stands for all that cannot be pushed.
#[derive(Default)]
pub(crate) struct Proxies {
    pub list: Vec<Proxy>,
    /// The velocity that this pass has added to each.
    pub kicks: Vec<Spatial>,
    /// How far that has moved each.
    pub shifts: Vec<Spatial>,
    pub supports: Supports,
    /// See [`Supports::find_footings`]. As of the last call to [`Proxies::find_footings`].
    pub footings: Vec<Vec3A>,
    /// The length of a substep of this pass, in seconds.
    pub substep: f32,
    /// Each body's proxy, or 0.
    places: Vec<u32>,
    time_step: f32,
    gravity: f32,
}

impl Proxies {
    pub fn of_body(&self, body: u32) -> Option<usize> {
        self.places.get(body as usize).map(|&place| place as usize).filter(|&place| place > 0)
    }

    /// Starts a pass through the step.
    pub fn begin(&mut self, substeps: u32) {
        let (time_step, substep) = (self.time_step, self.time_step / substeps as f32);
        self.substep = substep;
        for proxy in &mut self.list {
            proxy.acceleration = smooth_acceleration(proxy, time_step, self.gravity);
            proxy.planned = proxy.displacement * time_step.recip() + proxy.acceleration * (substep - 0.5 * time_step);
            proxy.moved = Spatial::ZERO;
        }
        for twists in [&mut self.kicks, &mut self.shifts] {
            twists.clear();
            twists.resize(self.list.len(), Spatial::ZERO);
        }
        self.supports.begin(substep);
    }

    #[inline]
    pub fn velocity(&self, proxy: usize) -> Spatial {
        self.list[proxy].planned + self.kicks[proxy]
    }

    /// From the start of the step to the end of this substep, as things stand.
    #[inline]
    pub fn reach(&self, proxy: usize) -> Spatial {
        self.list[proxy].moved + self.velocity(proxy) * self.substep
    }

    /// Gives an impulse at `arm` from the centre of mass.
    #[inline]
    pub fn push(&mut self, proxy: usize, arm: Vec3A, impulse: Vec3A) {
        let change = self.list[proxy].inertia.response(arm, impulse);
        self.list[proxy].felt = self.list[proxy].felt + change;
        self.kicks[proxy] = self.kicks[proxy] + change;
    }

    /// Lets the bodies' contacts and joints answer this substep's pushes.
    pub fn react(&mut self) {
        if self.kicks.iter().chain(&self.shifts).any(|twist| *twist != Spatial::ZERO) {
            self.supports.warm_start(&mut self.kicks, &self.shifts, self.substep);
            self.supports.solve(&mut self.kicks);
        }
    }

    /// Lets them answer more pushes in the same substep.
    pub fn react_again(&mut self) {
        if self.kicks.iter().any(|kick| *kick != Spatial::ZERO) {
            self.supports.solve(&mut self.kicks);
        }
    }

    pub fn find_footings(&mut self) {
        self.supports.find_footings(self.list.len(), &mut self.footings);
    }

    /// Moves on to the next substep.
    pub fn advance(&mut self) {
        self.supports.tally();
        for ((proxy, &kick), shift) in self.list.iter_mut().zip(&self.kicks).zip(&mut self.shifts) {
            proxy.moved = proxy.moved + (proxy.planned + kick) * self.substep;
            proxy.planned = proxy.planned + proxy.acceleration * self.substep;
            *shift = *shift + kick * self.substep;
        }
    }

    /// Makes the pass's result the plan for the next.
    pub fn end(&mut self) {
        for ((proxy, &kick), shift) in self.list.iter_mut().zip(&self.kicks).zip(&self.shifts) {
            if *shift != Spatial::ZERO {
                (proxy.velocities[1], proxy.displacement, proxy.is_moved) =
                    (proxy.velocities[1] + kick, proxy.moved, true);
            }
        }
    }

    /// Hands the passes' results to the rigid solver's. A sleeping body that was pushed starts in the next step.
    pub fn deliver(
        &self,
        bodies: &mut Bodies,
        joints: &mut [Joint],
        solvers: &mut Solvers,
        woken: &mut Vec<(u32, Spatial)>,
    ) {
        self.supports.load_joints(joints, self.time_step);
        for proxy in self.list.iter().filter(|proxy| proxy.is_moved) {
            let is_disturbed = proxy.travel(&proxy.felt) > 0.5 * STILL_VELOCITY_CHANGE;
            if let Some(slot) = proxy.slot {
                solvers.velocities[slot as usize] = proxy.velocities[1];
                solvers.displacements[slot as usize] = proxy.displacement;
                if is_disturbed {
                    bodies.get_mut(proxy.body).0.sleep_timer.restart();
                }
            } else if is_disturbed {
                woken.push((proxy.body, proxy.velocities[1]));
            }
        }
    }
}

/// The part of a body's change of velocity that is spread over the step, as gravity's is and an impact's is not.
fn smooth_acceleration(proxy: &Proxy, time_step: f32, gravity: f32) -> Spatial {
    let change = (proxy.velocities[1] - proxy.velocities[0]) * time_step.recip();
    let angular = change.angular().clamp_length_max(gravity / proxy.swing.max(0.01));
    Spatial::new(change.linear().clamp_length_max(gravity), angular)
}
