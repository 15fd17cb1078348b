//! The signs that `soft-step` would give way.
//!
//! They are masses and forces, which do not depend on the solver that found them. So an island
//! that `global` has made rigid still shows that it needs it.

use glam::Vec4;

use super::{MAX_BODIES, REFINEMENT, Selection};
use crate::physics::body::Bodies;
use crate::physics::collision::Contacts;
use crate::physics::constraint::Joints;
use crate::physics::island::{Colouring, ConstraintRef, Plan, Treatment};
use crate::physics::parallel::{Pool, Shared, outputs};
use crate::physics::settings::Settings;
use crate::physics::solver::soft_step::{contact_hertz, joint_hertz};

/// A body that is held, and touches one this many times its mass, would be crushed before any load showed.
const MASS_RATIO: f32 = 15.0;
/// A joint gives way this many times as far as its bodies' masses alone say, because they also turn.
const JOINT_LEVERAGE: f32 = 2.8;
/// `soft-step` may give way by this share of the thinner body: between level faces, where the sag adds up and tilts a
/// stack; between other faces; and in a heap. In a joint it may give way by `STRETCH` metres.
const SAG_SHARES: [f32; 3] = [0.012, 0.04, 0.12];
const STRETCH: f32 = 0.003;
/// In a heap, a load above this, in m/s², is something landing on it. So only heaps of small bodies count.
const MAX_HEAP_LOAD: f32 = 400.0;
/// An island keeps its treatment until its load falls to this share.
const RELIEF: f32 = 0.6;

/// Loads are looked at once in this many steps. Each look adds to a body's strain or takes from it.
pub(super) const LOOK_INTERVAL: u64 = 6;
/// An impact is gone in a look or two. A load that lasts for three counts, and then for a second after it ends.
pub(super) const LASTING: u8 = 3;
/// For a few steps after bodies are added there is a look in each, and this much strain counts at once.
pub(super) const EAGER_STEPS: u8 = 4;
const SEVERE: f32 = 2.0;
const MAX_STRAIN: u8 = LASTING + 10;

#[derive(Clone, Copy)]
pub(crate) struct SelectionInputs<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub contacts: &'a Contacts,
    pub joints: &'a Joints,
    pub colouring: &'a Colouring,
    pub plan: &'a Plan,
}

/// A joint or a heap that gives way by no more than this many times its limit is cured by refinement.
const CURABLE: f32 = (REFINEMENT * REFINEMENT / 2) as f32;

/// What a sign asks for. Each body's strain is counted apart for each.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// Refinement would do.
    Stiffness,
    /// Only `global` would.
    Rigidity,
    /// Only `global` would, between level faces, if they are those of a stack and not a chance pair in a heap.
    Levelness,
}

/// The bodies of one batch that show a sign, for each need.
#[derive(Default)]
pub(super) struct Signs {
    /// The signs that count at once.
    sudden: [Vec<u32>; 3],
    strained: [Vec<u32>; 3],
}

impl Selection {
    /// A stack that has just been built would sink a long way before its load reached the bottom.
    pub(super) fn find_tall_islands(&mut self, inputs: &SelectionInputs) {
        let SelectionInputs { settings, bodies, plan, .. } = *inputs;
        for island in plan.islands.iter().filter(|island| (3..=MAX_BODIES).contains(&island.bodies)) {
            let members = plan.members(island);
            // Joined bodies in free flight, such as a ragdoll's, are no stack and hang from nothing.
            if island.constraints == island.links && members.iter().all(|&body| inputs.colouring.count(body) == 0) {
                continue;
            }
            let frames = || members.iter().map(|&body| &bodies.frames[body as usize]);
            let potentials = || frames().map(|frame| frame.center.dot(settings.gravity.as_dvec3()));
            let fall = (potentials().fold(f64::MIN, f64::max) - potentials().fold(f64::MAX, f64::min)) as f32;
            let thickness = frames().map(|frame| frame.thickness).sum::<f32>() / island.bodies as f32;
            // The bottom contact carries a body for each two thicknesses of height, and moves two.
            let load = (fall / thickness).min(2.0 * island.bodies as f32 * settings.gravity.length());
            let strain = load * sag(contact_hertz(inputs.substep())) / (SAG_SHARES[0] * thickness);
            if strain > 1.0 {
                let is_stack = members.iter().any(|&body| !bodies.states[body as usize].jointed);
                let need = if is_stack || strain > CURABLE { Need::Rigidity } else { Need::Stiffness };
                members.iter().for_each(|&body| self.strains[body as usize][need as usize] = MAX_STRAIN);
            }
        }
    }

    pub(super) fn find_strain(&mut self, inputs: &SelectionInputs, look: bool, pool: &Pool) {
        let SelectionInputs { plan, bodies, .. } = *inputs;
        let shared_is_candidate = plan.islands.iter().any(|island| island.batch == 0 && island.bodies <= MAX_BODIES);
        let batches = usize::from(!shared_is_candidate)..plan.batch_starts.len();
        let mut buffers = std::mem::take(&mut self.signs.0);
        let signs = outputs(&mut buffers, batches.len());
        pool.run((batches, Shared::new(signs)), |(batch, signs)| self.examine(inputs, batch, look && batch > 0, signs));
        for Signs { sudden, strained } in signs {
            for (need, (sudden, strained)) in sudden.iter_mut().zip(strained).enumerate() {
                sudden.drain(..).for_each(|body| self.strains[body as usize][need] = MAX_STRAIN);
                for body in strained.drain(..) {
                    let strain = &mut self.strains[body as usize][need];
                    *strain = if *strain + 1 >= LASTING { MAX_STRAIN } else { *strain + 2 };
                }
            }
        }
        self.signs.0 = buffers;
        if look {
            for &body in &bodies.awake {
                self.strains[body as usize] = self.strains[body as usize].map(|strain| strain.saturating_sub(1));
            }
        }
    }

    fn examine(&self, inputs: &SelectionInputs, batch: usize, look_at_loads: bool, signs: &mut Signs) {
        let SelectionInputs { plan, bodies, .. } = *inputs;
        let inverse_mass = |body: u32| bodies.frames.get(body as usize).map_or(0.0, |frame| frame.inverse_mass);
        let movable =
            plan.slot_bodies[plan.batch_slots(batch)].iter().map(|&body| inverse_mass(body)).filter(|&it| it > 0.0);
        let [least, most] = movable.fold([f32::MAX, 0.0], |[least, most], next| [next.min(least), next.max(most)]);
        if !look_at_loads && most / least <= MASS_RATIO {
            return;
        }
        for entry in plan.batch(batch).constraints() {
            let inverse_masses = entry.bodies.map(inverse_mass);
            let light = usize::from(inverse_masses[1] > inverse_masses[0]);
            let body = entry.bodies[light];
            let ratio = inverse_masses[light] / inverse_masses[1 - light];
            if ratio > MASS_RATIO && ratio.is_finite() && inputs.is_held(body) {
                signs.sudden[Need::Rigidity as usize].push(body);
            } else if look_at_loads {
                let relief = if self.treatments[body as usize] == Treatment::Plain { 1.0 } else { RELIEF };
                let (strain, is_level) = inputs.strain(entry, inverse_masses);
                let strain = strain / relief;
                if strain > 1.0 {
                    // Stiffer springs would only throw bodies that are wedged in each other further.
                    let is_wedged = entry.layout().is_none() && inputs.overlaps_deeply(entry);
                    let need = if is_level {
                        Need::Levelness
                    } else if is_wedged || strain > CURABLE {
                        Need::Rigidity
                    } else {
                        Need::Stiffness
                    };
                    let is_sudden = strain > SEVERE && self.eager_steps > 0;
                    let lists = if is_sudden { &mut signs.sudden } else { &mut signs.strained };
                    lists[need as usize].push(body);
                    // A load that hovers about the line between the two has lasted all the same.
                    lists[Need::Stiffness as usize].extend(matches!(need, Need::Rigidity).then_some(body));
                }
            }
        }
        for strained in &mut signs.strained {
            strained.sort_unstable();
            strained.dedup();
        }
    }
}

/// A soft constraint of this frequency gives way by `a / ω²` under a force that would accelerate its bodies at `a`.
fn sag(hertz: f32) -> f32 {
    (std::f32::consts::TAU * hertz).powi(-2)
}

impl SelectionInputs<'_> {
    fn substep(&self) -> f32 {
        self.settings.time_step() / self.settings.effective_substeps() as f32
    }

    /// Whether the body has another constraint to be pressed against.
    fn is_held(&self, body: u32) -> bool {
        self.colouring.count(body) + self.joints.of_body(body).len() > 1
    }

    fn overlaps_deeply(&self, entry: &ConstraintRef) -> bool {
        let [a, b] = entry.bodies.map(|body| &self.bodies.frames[body as usize]);
        let mut points = self.contacts.manifolds[entry.id as usize].world_points(a, b);
        points.any(|point| point.separation < -0.5 * a.thickness.min(b.thickness))
    }

    /// How far `soft-step` would give way under a constraint's force, over how far it may;
    /// and whether the constraint is between level faces.
    fn strain(&self, entry: &ConstraintRef, inverse_masses: [f32; 2]) -> (f32, bool) {
        let inverse_mass = inverse_masses[0] + inverse_masses[1];
        if entry.layout().is_some() {
            let load = self.joints.states[entry.id as usize].force().length() * inverse_mass;
            return (load * JOINT_LEVERAGE * sag(joint_hertz(self.substep())) / STRETCH, false);
        }
        let [a, b] = entry.bodies.map(|body| &self.bodies.frames[body as usize]);
        let manifold = &self.contacts.manifolds[entry.id as usize];
        let faces = entry.points() > 2 && a.is_dynamic() && b.is_dynamic();
        let gravity = self.settings.gravity.length();
        let level = faces && manifold.world_normal(a).dot(self.settings.gravity.into()).abs() > 0.999 * gravity;
        // One body on another will carry at least its weight, which small ones cannot wait to find out.
        let load = Vec4::from(manifold.normal_forces).element_sum() * inverse_mass;
        let load = if level { load.max(2.0 * gravity) } else { load.min(MAX_HEAP_LOAD) };
        let allowed = a.thickness.min(b.thickness) * SAG_SHARES[2 - usize::from(faces) - usize::from(level)];
        (load * sag(contact_hertz(self.substep())) / allowed, level)
    }
}
