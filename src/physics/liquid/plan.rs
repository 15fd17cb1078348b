//! What one step will do, as plain numbers for either back end.
//!
//! The liquid is as stiff as its depth and its speed need, and the substeps are as short as that stiffness needs.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::grid::Grid;
use super::particle::Totals;
use super::source::Source;
use super::tuning::*;
use super::zone::Zone;
use crate::physics::settings::Settings;

/// Substeps a second: the fewest, the most that speed alone asks for, and the most.
const LEAST_RATE: f32 = 240.0;
const MOST_RATE_FOR_SPEED: f32 = 1440.0;
const MOST_RATE: f32 = 3840.0;
/// Sound outruns the fastest liquid by this factor.
const SOUND_MARGIN: f32 = 2.5;
/// The seconds over which the stiffness follows a rising load, and a falling one. Faster would pump waves.
const STIFFENING_TIME: f32 = 0.3;
const SOFTENING_TIME: f32 = 2.0;
/// The fastest particle moves about this many spacings between searches...
const TRAVEL_PER_SEARCH: f32 = 1.5;
/// ...which come after at least and at most this many substeps.
const SUBSTEPS_PER_SEARCH: [u32; 2] = [3, 5];
/// The pull that gives the liquid's own scale of speed, whatever the world's gravity.
const STANDARD_GRAVITY: f32 = 9.81;
/// Sound outruns the shortest ripple of surface tension by this factor.
const RIPPLE_MARGIN: f32 = 22.0;
/// Surface tension that holds up less than this share of a particle's weight is left out.
const LEAST_TENSION: f32 = 0.02;

/// One liquid's numbers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Kind {
    pub spacing: f32,
    /// One over the kernel's reach. A pair uses the mean.
    pub sharpness: f32,
    /// How far off a neighbour of any kind may be.
    pub search_radius: f32,
    pub mass: f32,
    pub inverse_mass: f32,
    /// The load at a squeeze of 1.
    pub stiffness: f32,
    /// In N/m.
    pub tension: f32,
    /// Viscosity times volume. A pair uses the smaller.
    pub drag: f32,
    /// The rate at which viscosity slows the layer on a wall.
    pub cling: f32,
    /// How long a wave one spacing deep takes to cross a spacing.
    pub ripple_time: f32,
    /// The load is this times the rate at which the crowding falls, and pulls.
    pub thinning: f32,
}

/// The numbers that hold for all liquids.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Rules {
    pub grid: Grid,
    pub gravity: Vec3,
    pub substep: f32,
    /// The drag that each m/s of closing speed adds to a pair, and the most that it adds.
    pub shock: f32,
    pub most_shock: f32,
    /// Two particles repel as by this load times how far the kernel's `u` is above `core`.
    pub core_load: f32,
    pub core: f32,
    /// Particles outside this box are taken out.
    pub low: Vec3,
    /// The seconds between searches.
    pub interval: f32,
    pub high: Vec3,
    pub substeps_per_search: u32,
    /// Viscosity is applied after each search, for all its substeps at once, unless that would be unstable.
    pub substeps_per_rub: u32,
    pub rub_time: f32,
    /// 1 if there is surface tension.
    pub is_tense: u32,
    /// Each squeeze starts the step at this share of itself, so that a rise in stiffness stores no energy.
    pub easing: f32,
}

pub(crate) struct Plan {
    pub rules: Rules,
    pub kinds: Vec<Kind>,
    pub zones: Vec<Zone>,
    pub searches: u32,
    /// Whether the liquids' spacings differ.
    pub is_mixed: bool,
    /// No particle is expected to move further in the step, or to feel anything further off than this.
    pub margin: f32,
}

/// What the planning of a step keeps from the last.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    /// The mean of pressure over density that the stiffness is chosen for, in m²/s².
    head: f32,
    sound: f32,
    pub substeps: u32,
}

impl Pace {
    /// Readies the stiffness for a block of liquid that is about to stand this deep.
    pub fn expect(&mut self, head: f32) {
        self.head = self.head.max(head);
    }

    pub fn plan(
        &mut self,
        settings: &Settings,
        sources: &[Source],
        totals: &Totals,
        range: [Vec3; 2],
        zones: Vec<Zone>,
    ) -> Plan {
        let least = |value: fn(&Source) -> f32| sources.iter().map(value).fold(f32::MAX, f32::min);
        let (finest, coarsest) = (least(Source::spacing), -least(|source| -source.spacing()));
        let (density, step) = (least(|source| source.liquid.density), settings.time_step());
        // A coarse particle pushes a fine one harder than a fine one would.
        let stride = COURANT * finest * (finest / coarsest).powf(0.75);

        let head = self.sound.powi(2) * (1.0 - YIELD) * totals.squeeze / totals.count.max(1.0);
        let time = if head > self.head { STIFFENING_TIME } else { SOFTENING_TIME };
        self.head += (head - self.head) * step / (time + step);
        let for_depth = (self.head / ((1.0 - YIELD) * settings.liquid_compression)).sqrt();
        let for_speed = (SOUND_MARGIN * totals.top_bulk_speed).min(stride * MOST_RATE_FOR_SPEED);
        let matters = |source: &Source| {
            source.liquid.surface_tension * source.spacing() > LEAST_TENSION * source.mass() * settings.gravity.length()
        };
        let is_tense = sources.iter().any(matters);
        let tension = if is_tense { -least(|source| -source.liquid.surface_tension) } else { 0.0 };
        let for_tension = RIPPLE_MARGIN * (tension / (density * finest)).sqrt();
        let eased = self.sound * (1.0 - step / (SOFTENING_TIME + step));
        let earlier = self.sound;
        self.sound =
            for_depth.max(for_speed).max(for_tension).max(eased).clamp(stride * LEAST_RATE, stride * MOST_RATE);

        let easing = (earlier / self.sound).min(1.0).powi(2);

        let for_viscosity = -least(|source| -source.diffusion() / source.spacing().powi(2)) / VISCOUS_LIMIT;
        let substeps = ((self.sound / stride).max(for_viscosity).min(MOST_RATE) * step - 1e-3).ceil().max(1.0) as u32;
        let wanted = (totals.top_speed * step / (TRAVEL_PER_SEARCH * finest)).ceil() as u32;
        let searches = wanted.min(substeps / SUBSTEPS_PER_SEARCH[0]).max(substeps.div_ceil(SUBSTEPS_PER_SEARCH[1]));
        let substeps_per_search = substeps.div_ceil(searches);
        self.substeps = searches * substeps_per_search;
        let (substep, interval) = (step / self.substeps as f32, step / searches as f32);

        let substeps_per_rub = if for_viscosity * interval > 1.0 { 1 } else { substeps_per_search };
        let rub_time = substep * substeps_per_rub as f32;

        let stiffness = self.sound.powi(2) * density;
        let kinds: Vec<_> = sources.iter().map(|source| Kind::new(source, coarsest, stiffness, rub_time)).collect();
        let lightest = density * finest.powi(3);
        let rules = Rules {
            grid: Grid::new([totals.low, totals.high], SKIN * REACH * finest, totals.count as usize),
            gravity: settings.gravity,
            substep,
            shock: SHOCK_VISCOSITY * lightest * finest,
            most_shock: 0.5 * VISCOUS_LIMIT * lightest * finest.powi(2) / rub_time,
            core_load: CORE_STIFFNESS * stiffness * finest.powi(3) * REACH / (2.0 * CORE * CORE),
            core: 1.0 - CORE * CORE,
            low: range[0],
            interval,
            high: range[1],
            substeps_per_search,
            substeps_per_rub,
            rub_time,
            is_tense: is_tense.into(),
            easing,
        };
        let margin = 2.0 * coarsest + (2.0 * totals.top_speed + settings.gravity.length() * step) * step;
        Plan { rules, kinds, zones, searches, is_mixed: finest != coarsest, margin }
    }
}

impl Kind {
    /// `stiffness` is the bulk modulus. It is the lightest liquid's for all, or a heavy one would fling that about.
    fn new(source: &Source, coarsest: f32, stiffness: f32, rub_time: f32) -> Self {
        let (spacing, mass) = (source.spacing(), source.mass());
        let (area, ripple_speed) = (spacing * spacing, (STANDARD_GRAVITY * spacing).sqrt());
        let most = VISCOUS_LIMIT * area / rub_time;
        Self {
            spacing,
            sharpness: 1.0 / (REACH * spacing),
            search_radius: SKIN * REACH * 2.0 * spacing * coarsest / (spacing + coarsest),
            mass,
            inverse_mass: mass.recip(),
            stiffness: stiffness * area * spacing,
            // More would tear the liquid apart at this stiffness.
            tension: source.liquid.surface_tension.min(stiffness * spacing / RIPPLE_MARGIN.powi(2)),
            drag: mass * source.diffusion().max(LEAST_VISCOSITY * spacing * ripple_speed).min(most),
            cling: 2.0 * source.diffusion() / area,
            ripple_time: spacing / ripple_speed,
            thinning: THINNING_VISCOSITY * mass * source.diffusion(),
        }
    }
}
