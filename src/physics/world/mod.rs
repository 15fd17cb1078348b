//! The world: everything that is simulated, behind one small interface.

mod bodies;
mod check;
mod events;
mod fields;
mod fracture;
mod free_body;
mod hand;
mod inspect;
mod joints;
mod liquid;
mod matter;
mod query;
mod step;
mod totals;
mod traits;

use std::collections::BTreeSet;
use std::time::Duration;

use glam::Vec4;

pub use self::events::ContactEvent;
use self::events::Events;
pub use self::fracture::{Cut, Split};
pub use self::free_body::{Agent, Force, FreeBody};
pub use self::hand::Hand;
pub use self::inspect::{Contact, ContactPoint, SweptPath, TreeBox};
pub use self::joints::JointRef;
pub use self::matter::MatterRef;
pub use self::query::RayHit;
use self::step::Moves;
pub use self::totals::Totals;
use crate::physics::body::{Bodies, BodyId};
use crate::physics::collision::{BroadPhase, Contacts, Filter, PairEdit};
use crate::physics::constraint::{JointId, Joints, MouseJoint};
use crate::physics::error::{Error, LossCause};
use crate::physics::fields::Fields;
use crate::physics::island::{Colouring, Plan};
use crate::physics::matter::Matter;
use crate::physics::parallel::{Pool, Scratch};
use crate::physics::particles::Coupling;
use crate::physics::settings::{Detection, Settings};
use crate::physics::solver::{Effort, Overloads, Solvers, WholeSolves};

/// Rigid bodies, joints, matter, fields, and the settings that they are simulated with.
///
/// A step gives the same bits on every run and for any number of threads. A clone carries on
/// exactly as the original would.
///
/// ```
/// use topple::physics::{BodyDef, BodyKind, Settings, Shape, World};
///
/// let mut world = World::new(Settings::default())?;
/// world.add_body(BodyDef::new(Shape::cuboid(10.0, 1.0, 10.0)).at(0.0, -0.5, 0.0).of_kind(BodyKind::Static))?;
/// let ball = world.add_body(BodyDef::new(Shape::Sphere { radius: 0.5 }).at(0.0, 3.0, 0.0))?;
/// for _ in 0..120 {
///     world.step();
/// }
/// let height = world.body(ball).unwrap().pose().position.y;
/// assert!((height - 0.5).abs() < 0.01);
/// # Ok::<(), topple::physics::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct World {
    settings: Settings,
    steps: u64,
    bodies: Bodies,
    broad_phase: BroadPhase,
    contacts: Contacts,
    filter: Filter,
    contact_colours: Colouring,
    joints: Joints,
    joint_colours: Colouring,
    matter: Matter,
    fields: Fields,
    coupling: Scratch<Coupling>,
    plan: Plan,
    plan_is_stale: bool,
    effort: Effort,
    overloads: Overloads,
    whole_solves: Scratch<WholeSolves>,
    mouse_joint: Option<MouseJoint>,
    /// The bodies edited since the last step, and what that means for their pairs.
    edits: Vec<(u32, PairEdit)>,
    lost: Vec<LostBody>,
    broken: Vec<JointId>,
    splits: Vec<Split>,
    /// The bodies that are pieces of shattered ones.
    pieces: BTreeSet<u32>,
    events: Option<Events>,
    sweeps: Option<Vec<SweptPath>>,
    /// Only its times are filled in.
    timings: Stats,
    pool: Pool,
    solvers: Scratch<Solvers>,
    moves: Scratch<Vec<Moves>>,
}

/// A body that a step took out of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LostBody {
    /// Its handle, which the world now refuses.
    pub body: BodyId,
    /// Why it was taken out.
    pub cause: LossCause,
}

/// Counts, and the wall time of each stage of the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Bodies of every kind.
    pub bodies: usize,
    /// Bodies that the last step moved.
    pub awake_bodies: usize,
    /// Contact manifolds, sleeping ones included. Each has up to four points.
    pub contacts: usize,
    /// Joints, sleeping ones included.
    pub joints: usize,
    /// Awake groups of dynamic bodies that touch or are joined.
    pub islands: usize,
    /// The time spent finding pairs of nearby bodies.
    pub broad_phase: Duration,
    /// The time spent finding their contact points.
    pub narrow_phase: Duration,
    /// The time spent finding islands and solving them.
    pub solve: Duration,
    /// The time spent on cloth, soft bodies, particles and liquid.
    pub matter: Duration,
    /// The time spent sweeping fast bodies, moving all, and putting still ones to sleep.
    pub finish: Duration,
    /// The part of all those stages that was cut into tasks for threads to share. The rest was serial.
    pub parallel: Duration,
}

impl World {
    /// An empty world that steps on the calling thread.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.validate()?;
        Ok(Self { settings, ..Self::default() })
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings of a running world. Any change wakes every body.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.validate()?;
        if settings.liquid_device != self.settings.liquid_device {
            self.matter.liquids.check_settings(&settings)?;
        }
        let old = std::mem::replace(&mut self.settings, settings);
        if old != settings {
            self.bodies.wake_all();
            self.wake_matter();
            self.plan_is_stale = true;
        }
        if settings.solver != old.solver {
            self.contacts.manifolds.iter_mut().for_each(|manifold| manifold.solver_state = Vec4::ZERO);
        }
        if (old.detection, old.manifold) != (settings.detection, settings.manifold) {
            self.change_detection((old.detection == Detection::Spheres) != (settings.detection == Detection::Spheres));
        }
        Ok(())
    }

    /// Sets how many threads a step uses, the caller's included, up to 64. Results do not depend on it.
    ///
    /// All worlds share one set of worker threads.
    pub fn set_threads(&mut self, threads: usize) {
        self.pool.set_threads(threads);
    }

    /// How many steps have been taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The bodies that the last step took out.
    pub fn lost_bodies(&self) -> &[LostBody] {
        &self.lost
    }

    /// Whether so many bodies overlap that the last step had no room for all their contacts. Some then pass
    /// through each other until the others have parted.
    pub fn is_crowded(&self) -> bool {
        self.contacts.is_crowded || !self.broad_phase.cut_short.is_empty()
    }

    /// Counts, and the last step's timings.
    pub fn stats(&self) -> Stats {
        Stats {
            bodies: self.bodies.handles.len(),
            awake_bodies: self.plan.slots.len(),
            contacts: self.contacts.len(),
            joints: self.joints.handles.len(),
            islands: self.plan.islands.len(),
            ..self.timings
        }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut world = formatter.debug_struct("World");
        world.field("steps", &self.steps).field("bodies", &self.bodies.handles.len()).finish_non_exhaustive()
    }
}
