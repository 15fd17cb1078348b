//! What one step will do, as plain numbers for either back end.
//!
//! The liquid is as stiff as its depth and its speed need, and the substeps are as short as that stiffness needs:
//!
//! ```text
//! c² = (p / ρ) / ε,   K = ρ c²     c  the speed of sound   ε  the compression asked for   K  the bulk modulus
//! h = C s / c                     h  the substep          C  the Courant number          s  the spacing
//! ```

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Liquid;
use super::grid::Grid;
use super::particle::Totals;
use super::sieve::{MAX_KINDS, Sieve};
use super::source::Source;
use super::tuning::*;
use super::zone::Zone;
use crate::physics::math::Portable;
use crate::physics::settings::Settings;
use crate::physics::shortfall::Shortfall;

/// Substeps a second: the fewest, and the most that speed, that depth and that viscosity may ask for.
const LEAST_RATE: f32 = 240.0;
const MOST_RATE_FOR_SPEED: f32 = 1440.0;
const MOST_RATE: f32 = 3840.0;
const MOST_RATE_FOR_VISCOSITY: f32 = 15_360.0;
/// Sound outruns the fastest liquid by this factor.
const SOUND_MARGIN: f32 = 2.5;
/// The seconds over which the stiffness follows a rising pressure, and a falling one. Faster would pump waves.
const STIFFENING_TIME: f32 = 0.3;
const SOFTENING_TIME: f32 = 2.0;
/// The fastest particle moves about this many spacings between searches...
const TRAVEL_PER_SEARCH: f32 = 1.5;
/// ...which come after at least and at most this many substeps.
const SUBSTEPS_PER_SEARCH: [u32; 2] = [3, 5];
/// The acceleration, in m/s², that gives the liquid's own scale of speed, whatever the world's gravity.
const STANDARD_GRAVITY: f32 = 9.81;
/// That of water as it freezes, in Pa·s.
const WATER_VISCOSITY: f32 = 0.0018;
/// Sound outruns the shortest ripple of surface tension by this factor.
const RIPPLE_MARGIN: f32 = 22.0;
/// Surface tension that holds up less than this share of a particle's weight is left out.
const LEAST_TENSION: f32 = 0.02;

/// One liquid's numbers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Phase {
    pub spacing: f32,
    /// One over the kernel's radius. A pair uses the mean.
    pub inverse_radius: f32,
    /// How far off a neighbour of any phase may be.
    pub search_radius: f32,
    pub mass: f32,
    pub inverse_mass: f32,
    /// The pressure term at a compression of 1, in J.
    pub stiffness: f32,
    /// In N/m.
    pub tension: f32,
    /// The viscosity times the volume. A pair uses the smaller.
    pub viscosity: f32,
    /// The rate at which viscosity slows the layer on a wall.
    pub wall_drag: f32,
    /// How long a wave one spacing deep takes to cross a spacing.
    pub ripple_time: f32,
    /// While the density ratio falls, the pressure term is this times its rate, and pulls.
    pub bulk_viscosity: f32,
    /// Its [`Sieve::word`].
    pub layers: u32,
}

impl Phase {
    /// Whether it goes through what lets these bits by.
    #[inline]
    pub fn passes(&self, bits: u32) -> bool {
        self.layers & bits != 0
    }

    /// The bits of the other liquids that go through it.
    #[inline]
    pub fn strangers(&self) -> u32 {
        self.layers >> MAX_KINDS
    }
}

/// The numbers that hold for all liquids.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Parameters {
    pub grid: Grid,
    pub gravity: Vec3,
    pub substep: f32,
    /// The artificial viscosity that each m/s of closing speed adds to a pair, and the most that it adds.
    pub artificial: f32,
    pub max_artificial: f32,
    /// Two particles repel as by this pressure term times how far the kernel's `u` is above `core`.
    pub core_pressure: f32,
    pub core: f32,
    /// Particles outside this box are taken out.
    pub low: Vec3,
    /// The seconds between searches.
    pub interval: f32,
    pub high: Vec3,
    pub substeps_per_search: u32,
    /// Viscosity is applied after each search, for all its substeps at once, unless that would be unstable.
    pub viscous_stride: u32,
    pub viscous_time: f32,
    /// 1 if there is surface tension.
    pub has_tension: u32,
    /// Each compression starts the step at this share of itself, so that a rise in stiffness stores no energy.
    pub easing: f32,
}

pub(crate) struct Plan {
    pub params: Parameters,
    pub phases: Vec<Phase>,
    pub sieve: Sieve,
    pub zones: Vec<Zone>,
    pub searches: u32,
    /// Whether the liquids' spacings differ.
    pub is_mixed: bool,
    /// No particle is expected to move further in the step, or to feel anything further off than this.
    pub margin: f32,
    /// Nor is it expected to push a surface further than this from its path.
    pub carry: f32,
}

impl Plan {
    /// Of the whole step, in seconds.
    pub fn duration(&self) -> f32 {
        self.params.interval * self.searches as f32
    }

    pub fn coarsest_spacing(&self) -> f32 {
        self.phases.iter().map(|phase| phase.spacing).fold(0.0, f32::max)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Planner {
    /// The mean of pressure over density that the stiffness is chosen for, in m²/s².
    head: f32,
    /// The speed of sound, in m/s.
    sound: f32,
    /// The substeps of the last step, before and after they were made a multiple of the searches.
    chosen: u32,
    pub substeps: u32,
}

impl Planner {
    /// Readies the stiffness for a block of liquid that is about to stand this deep.
    pub fn expect(&mut self, head: f32) {
        self.head = self.head.max(head);
    }

    pub fn plan(&mut self, settings: &Settings, sources: &[Source], totals: &Totals, range: [Vec3; 2]) -> Plan {
        let least = |value: fn(&Source) -> f32| sources.iter().map(value).fold(f32::MAX, f32::min);
        let most = |value: fn(&Source) -> f32| sources.iter().map(value).fold(0.0, f32::max);
        let (finest, coarsest) = (least(|source| source.spacing), most(|source| source.spacing));
        let density = least(|source| source.liquid.density);
        let step = settings.time_step();
        // A coarse particle pushes a fine one harder than a fine one would.
        let stride = COURANT * finest * (finest / coarsest).libm_pow(0.75);

        let head = self.sound.squared() * (1.0 - RELAXATION) * totals.compression / totals.count.max(1.0);
        let time = if head > self.head { STIFFENING_TIME } else { SOFTENING_TIME };
        self.head += (head - self.head) * step / (time + step);
        let for_depth = (self.head / ((1.0 - RELAXATION) * settings.liquid_compression)).sqrt();
        let for_speed = (SOUND_MARGIN * totals.top_bulk_speed).min(stride * MOST_RATE_FOR_SPEED);
        let matters = |source: &Source| {
            source.liquid.surface_tension * source.spacing > LEAST_TENSION * source.mass() * settings.gravity.length()
        };
        let has_tension = sources.iter().any(matters);
        let tension = if has_tension { most(|source| source.liquid.surface_tension) } else { 0.0 };
        let for_tension = RIPPLE_MARGIN * (tension / (density * finest)).sqrt();
        let eased = self.sound * (1.0 - step / (SOFTENING_TIME + step));
        let earlier = self.sound;
        self.sound =
            for_depth.max(for_speed).max(for_tension).max(eased).clamp(stride * LEAST_RATE, stride * MOST_RATE);
        let easing = (earlier / self.sound).min(1.0).squared();

        let for_viscosity = most(|source| source.kinematic_viscosity() / source.spacing.squared()) / VISCOUS_LIMIT;
        let needed = ((self.sound / stride).max(for_viscosity.min(MOST_RATE_FOR_VISCOSITY)) * step - 1e-3)
            .ceil()
            .max(1.0) as u32;
        // Each change of the substeps jolts the liquid. On the edge between two numbers, that would keep it astir.
        let is_slow = totals.top_speed.squared() < STANDARD_GRAVITY * finest;
        let substeps = self.chosen.clamp(needed, needed + u32::from(is_slow));
        self.chosen = substeps;
        let wanted = (totals.top_speed * step / (TRAVEL_PER_SEARCH * finest)).ceil() as u32;
        let searches = wanted.min(substeps / SUBSTEPS_PER_SEARCH[0]).max(substeps.div_ceil(SUBSTEPS_PER_SEARCH[1]));
        let substeps_per_search = substeps.div_ceil(searches);
        self.substeps = searches * substeps_per_search;
        let (substep, interval) = (step / self.substeps as f32, step / searches as f32);

        let viscous_stride = if for_viscosity * interval > 1.0 { 1 } else { substeps_per_search };
        let viscous_time = substep * viscous_stride as f32;

        let stiffness = self.sound.squared() * density;
        let sieve = Sieve::of(sources);
        let phases: Vec<_> =
            sources.iter().map(|source| Phase::new(source, coarsest, stiffness, viscous_time, &sieve)).collect();
        let lightest = density * finest.cubed();
        let params = Parameters {
            grid: Grid::new([totals.low, totals.high], LIST_RADIUS * KERNEL_RADIUS * finest, totals.count as usize),
            gravity: settings.gravity,
            substep,
            artificial: ARTIFICIAL_VISCOSITY * lightest * finest,
            max_artificial: 0.5 * VISCOUS_LIMIT * lightest * finest.squared() / viscous_time,
            core_pressure: CORE_STIFFNESS * stiffness * finest.cubed() * KERNEL_RADIUS / (2.0 * CORE * CORE),
            core: 1.0 - CORE * CORE,
            low: range[0],
            interval,
            high: range[1],
            substeps_per_search,
            viscous_stride,
            viscous_time,
            has_tension: has_tension.into(),
            easing,
        };
        let margin = 2.0 * coarsest + (2.0 * totals.top_speed + settings.gravity.length() * step) * step;
        Plan {
            params,
            phases,
            sieve,
            zones: Vec::new(),
            searches,
            is_mixed: finest != coarsest,
            margin,
            carry: totals.top_bulk_speed * step,
        }
    }
}

/// In m²/s.
fn least_viscosity(spacing: f32) -> f32 {
    LEAST_VISCOSITY * spacing * (STANDARD_GRAVITY * spacing).sqrt()
}

impl Liquid {
    /// Lowers each value that the most substeps cannot reach. `velocity` is that of its start.
    pub(crate) fn cap(&mut self, velocity: &mut Vec3) -> Vec<Shortfall> {
        let Self { spacing, density, .. } = *self;
        let remedy = "A larger `spacing` reaches more";
        let viscosity = VISCOUS_LIMIT * MOST_RATE_FOR_VISCOSITY * density * spacing.squared();
        let tension = density * spacing * (COURANT * spacing * MOST_RATE / RIPPLE_MARGIN).squared();
        let speed = |speed| Shortfall::clamp("velocity", speed, [-MAX_SPEED, MAX_SPEED], "No liquid goes faster");
        let own = [
            Shortfall::clamp("viscosity", &mut self.viscosity, [0.0, viscosity], remedy),
            Shortfall::clamp("surface_tension", &mut self.surface_tension, [0.0, tension], remedy),
        ];
        own.into_iter().flatten().chain(velocity.as_mut().iter_mut().filter_map(speed)).collect()
    }

    /// A viscosity that is too low. Water's, or less, stands for the thinnest liquid that there can be.
    pub(crate) fn shortfall(mut self) -> Option<Shortfall> {
        let range = [self.density * least_viscosity(self.spacing), f32::MAX];
        (self.viscosity > WATER_VISCOSITY)
            .then(|| Shortfall::clamp("viscosity", &mut self.viscosity, range, "A smaller `spacing` reaches less"))?
    }
}

impl Phase {
    /// `stiffness` is the bulk modulus. It is the lightest liquid's for all, or a heavy one would fling that about.
    fn new(source: &Source, coarsest: f32, stiffness: f32, viscous_time: f32, sieve: &Sieve) -> Self {
        let spacing = source.spacing;
        let mass = source.mass();
        let area = spacing * spacing;
        let ripple_speed = (STANDARD_GRAVITY * spacing).sqrt();
        let most = VISCOUS_LIMIT * area / viscous_time;
        Self {
            spacing,
            inverse_radius: 1.0 / (KERNEL_RADIUS * spacing),
            search_radius: LIST_RADIUS * KERNEL_RADIUS * 2.0 * spacing * coarsest / (spacing + coarsest),
            mass,
            inverse_mass: mass.recip(),
            stiffness: stiffness * area * spacing,
            // More would tear the liquid apart at this stiffness.
            tension: source.liquid.surface_tension.min(stiffness * spacing / RIPPLE_MARGIN.squared()),
            viscosity: mass * source.kinematic_viscosity().max(least_viscosity(spacing)).min(most),
            wall_drag: 2.0 * source.kinematic_viscosity() / area,
            ripple_time: spacing / ripple_speed,
            bulk_viscosity: BULK_VISCOSITY * mass * source.kinematic_viscosity(),
            layers: sieve.word(&source.layers),
        }
    }
}
