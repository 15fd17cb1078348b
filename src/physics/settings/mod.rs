//! The choices that apply to a whole world.

mod choices;

use glam::Vec3;

pub(crate) use self::choices::choice;
pub use self::choices::{
    Ccd, Choice, Clamping, Correction, Detection, LiquidDevice, ManifoldMethod, Solver, StepOrder,
};
use crate::physics::error::{Error, MAX_SPEED, check_components, check_range};

/// The default limit on the Newton iterations for one minimum.
const NEWTON_ITERATIONS: u32 = 400;

/// In m/s².
pub(crate) const EARTH_GRAVITY: f32 = 9.81;

/// A world's settings. Start from [`Settings::default`] and change fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The acceleration of gravity, in m/s².
    pub gravity: Vec3,
    /// Newton's constant `G`, by which dynamic bodies attract each other, in m³/(kg·s²). With 0 they do not.
    pub gravitation: f64,
    /// Steps per second.
    pub rate: f64,
    /// The solver.
    pub solver: Solver,
    /// Solver passes in each substep, or `None` for the solver's own default.
    pub iterations: Option<u32>,
    /// Substeps in each step, or `None` for the solver's own default.
    pub substeps: Option<u32>,
    /// Substeps in each step for cloth, soft bodies and grains, or `None` to suit them to the rate and the stiffness.
    pub matter_substeps: Option<u32>,
    /// The extra work that [`Solver::Auto`] may do in an average step, in constraints times iterations.
    pub budget: u32,
    /// Whether each step starts from the last step's impulses.
    pub warm_start: bool,
    /// The factor of successive over-relaxation in [`Solver::Lcp`]; 1 is plain Gauss-Seidel.
    pub relaxation: f32,
    /// What [`Solver::Impulse`] clamps.
    pub clamping: Clamping,
    /// How [`Solver::Impulse`] removes overlap.
    pub correction: Correction,
    /// The order of a step of [`Solver::Impulse`].
    pub order: StepOrder,
    /// The stiffness of [`Solver::Spring`]'s springs, in N/m for each kilogram that they move.
    pub stiffness: f32,
    /// The damping ratio of [`Solver::Spring`]'s springs; 1 is critical.
    pub damping: f32,
    /// How shapes are tested for contact.
    pub detection: Detection,
    /// How a contact gets its points.
    pub manifold: ManifoldMethod,
    /// Continuous collision detection.
    pub ccd: Ccd,
    /// The limit of [`Ccd::Clamp`], in m/s. With `None`, it is the speed at which each body could begin to tunnel.
    pub speed_limit: Option<f32>,
    /// Whether dynamic bodies turn.
    pub rotation: bool,
    /// Whether islands at rest stop being simulated.
    pub sleep: bool,
    /// A body further than this from the origin along any axis, in metres, is taken out.
    pub bound: f64,
    /// Nothing more shatters while the world has this many pieces.
    pub max_pieces: u32,
    /// Where liquid is simulated.
    pub liquid_device: LiquidDevice,
    /// The mean fraction by which liquid may be squeezed by its own weight. A quarter of it takes twice the time.
    pub liquid_compression: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -EARTH_GRAVITY, 0.0),
            gravitation: 0.0,
            rate: 60.0,
            solver: Solver::default(),
            iterations: None,
            substeps: None,
            matter_substeps: None,
            budget: 15_000,
            warm_start: true,
            relaxation: 1.0,
            clamping: Clamping::default(),
            correction: Correction::default(),
            order: StepOrder::default(),
            stiffness: 600_000.0,
            damping: 0.4,
            detection: Detection::default(),
            manifold: ManifoldMethod::default(),
            ccd: Ccd::default(),
            speed_limit: None,
            rotation: true,
            sleep: true,
            bound: 100_000.0,
            max_pieces: 4000,
            liquid_device: LiquidDevice::default(),
            liquid_compression: 0.007,
        }
    }
}

impl Settings {
    /// Checks every value's range.
    pub fn validate(&self) -> Result<(), Error> {
        check_components("gravity", self.gravity, 10_000.0)?;
        check_range("gravitation", self.gravitation, 0.0..=1e6)?;
        check_range("rate", self.rate, 1.0..=10_000.0)?;
        check_range("iterations", self.iterations.unwrap_or(1), 1..=10_000)?;
        check_range("substeps", self.substeps.unwrap_or(1), 1..=1000)?;
        check_range("matter_substeps", self.matter_substeps.unwrap_or(1), 1..=1000)?;
        check_range("relaxation", self.relaxation, 0.01..=1.99)?;
        check_range("stiffness", self.stiffness, 1.0..=1e12)?;
        check_range("damping", self.damping, 0.0..=100.0)?;
        check_range("speed_limit", self.speed_limit.unwrap_or(1.0), 0.001..=MAX_SPEED)?;
        check_range("liquid_compression", self.liquid_compression, 0.0001..=0.05)?;
        check_range("budget", self.budget, 0..=10_000_000)?;
        check_range("max_pieces", self.max_pieces, 0..=100_000)?;
        check_range("bound", self.bound, 1.0..=10_000_000.0)
    }

    /// The length of a step, in seconds.
    pub fn time_step(&self) -> f32 {
        self.rate.recip() as f32
    }

    /// The iterations in force: the ones set, or the solver's default.
    pub fn effective_iterations(&self) -> u32 {
        self.iterations.unwrap_or(match self.solver {
            Solver::Auto | Solver::SoftStep | Solver::Spring | Solver::Verlet => 1,
            Solver::Impulse | Solver::Lcp => 30,
            Solver::Global => NEWTON_ITERATIONS,
        })
    }

    /// The substeps in force: the ones set, or the solver's default. An island that is solved whole takes as many as it needs.
    pub fn effective_substeps(&self) -> u32 {
        self.substeps.unwrap_or(match self.solver {
            Solver::Auto | Solver::Global | Solver::SoftStep => 4,
            Solver::Impulse | Solver::Lcp => 1,
            Solver::Spring => 32,
            Solver::Verlet => 20,
        })
    }

    /// The sweeps in each substep. The `iterations` of `global` are Newton's.
    pub(crate) fn sweeps(&self) -> u32 {
        if self.solver == Solver::Global { 1 } else { self.effective_iterations() }
    }

    pub(crate) fn newton_iterations(&self) -> u32 {
        if self.solver == Solver::Global { self.effective_iterations() } else { NEWTON_ITERATIONS }
    }

    /// Whether the solver is RATTLE, whose velocities belong to the same instant as its positions.
    pub(crate) fn is_second_order(&self) -> bool {
        matches!(self.solver, Solver::Auto | Solver::Global)
    }

    /// Whether the solver starts each contact from its last normal impulse.
    pub(crate) fn warm_starts(&self) -> bool {
        self.warm_start && self.can_warm_start()
    }

    pub(crate) fn can_warm_start(&self) -> bool {
        match self.solver {
            Solver::Spring | Solver::Verlet => false,
            Solver::Impulse => self.clamping == Clamping::Accumulated,
            _ => true,
        }
    }
}
