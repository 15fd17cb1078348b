//! A piece of matter as the engine stores it.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3, Vec3A, Vec4};

use super::def::MAX_POINT_SPEED;
use super::kinds::{Bag, Loose, Sheet, Solid};
use super::pins::Tie;
use super::skin::Skin;
use super::{Figure, Form, MatterDef, MatterPoint, MatterState};
use crate::physics::body::Bodies;
use crate::physics::error::Error;
use crate::physics::math::{Aabb, unit};

/// What ties a parcel's points together.
#[derive(Clone)]
pub(super) enum Fabric {
    Sheet(Box<Sheet>),
    Solid(Box<Solid>),
    Bag(Bag),
    Loose(Loose),
}

/// A parcel as designed, in its own frame.
pub(super) struct Design {
    pub rest: Vec<Vec3>,
    pub masses: Vec<f32>,
    /// None for particles.
    pub triangles: Vec<[u32; 3]>,
    pub fabric: Fabric,
    pub radius: f32,
    pub spacing: f32,
    pub friction: f32,
}

#[derive(Clone)]
pub(crate) struct Parcel {
    pub slot: u32,
    /// Positions are measured from here, which keeps a substep's small moves above rounding.
    pub origin: DVec3,
    /// Each point's position, and the inverse of its inertia: zero if it is pinned.
    pub points: Vec<Vec4>,
    pub velocities: Vec<Vec3A>,
    pub masses: Vec<f32>,

    /// For each point, or empty: the impulse that liquid gives it over the next step, and the mass that it must drag along.
    pub soak: Vec<(Vec3A, f32)>,
    /// How far each point keeps from other things.
    pub radius: f32,
    /// Between neighbouring points.
    pub spacing: f32,
    pub friction: f32,
    pub skin: Skin,
    pub(super) fabric: Fabric,
    pub(super) ties: Vec<Tie>,
}

/// The position in a point's row.
#[inline(always)]
pub(crate) fn place(point: Vec4) -> Vec3A {
    Vec3A::from_vec4(point)
}

/// Moves a point by an impulse times the substep.
#[inline(always)]
pub(super) fn nudge(point: &mut Vec4, push: Vec3A) {
    *point += (push * point.w).extend(0.0);
}

impl Parcel {
    /// `def` must be valid, and `design` its own.
    pub(super) fn new(slot: u32, def: &MatterDef, design: Design, bodies: &Bodies) -> Result<Self, Error> {
        let (Design { rest, masses, triangles, fabric, radius, spacing, friction }, rotation) =
            (design, unit(def.rotation));
        let shared: Arc<[Vec3]> = if def.substance.is_loose() { Arc::default() } else { rest[..].into() };
        let mut parcel = Self {
            slot,
            origin: def.position,
            points: rest.iter().zip(&masses).map(|(&point, mass)| (rotation * point).extend(mass.recip())).collect(),
            velocities: vec![def.velocity.into(); rest.len()],
            skin: Skin::new(triangles, shared, !matches!(fabric, Fabric::Sheet(_))),
            masses,
            soak: Vec::new(),
            radius,
            spacing,
            friction,
            fabric,
            ties: Vec::new(),
        };
        let pinned = parcel.pinned_points(&def.pins, bodies)?;
        if let Some(state) = &def.state {
            parcel.restore(state)?;
        }
        if let Some(state) = def.state.as_ref().filter(|_| !pinned.is_empty()) {
            parcel.points.iter_mut().zip(&state.inverse_masses).for_each(|(point, &inverse)| point.w = inverse);
        }
        parcel.tie(pinned, bodies);
        parcel.align(rotation);
        Ok(parcel)
    }

    fn restore(&mut self, state: &MatterState) -> Result<(), Error> {
        let count = state.points.len();
        if let Fabric::Loose(loose) = &mut self.fabric {
            loose.restore(state);
            self.masses = vec![loose.mass; count];
        } else if count != self.len() {
            return Err(Error::invalid("points", format!("holds {count}, but this matter is made of {}", self.len())));
        }
        if let Some(middle) = state.points.get(count / 2).filter(|point| point.position.distance(self.origin) > 4.0) {
            self.origin = middle.position.round();
        }
        let row = |(point, mass): (&MatterPoint, &f32)| (point.position - self.origin).as_vec3().extend(mass.recip());
        self.points = state.points.iter().zip(&self.masses).map(row).collect();
        self.velocities = state.points.iter().map(|point| point.velocity.into()).collect();
        match &mut self.fabric {
            _ if state.torn.is_empty() => Ok(()),
            Fabric::Sheet(sheet) => sheet.cut(&state.torn, &mut self.skin),
            _ => Err(Error::invalid("torn", "applies only to cloth")),
        }
    }

    fn align(&mut self, rotation: Quat) {
        if let Fabric::Solid(solid) = &mut self.fabric {
            solid.tets.align(&self.points, rotation);
        }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.skin.triangles
    }

    pub fn position(&self, point: usize) -> DVec3 {
        self.origin + place(self.points[point]).as_dvec3()
    }

    pub(super) fn loose(&self) -> Option<&Loose> {
        match &self.fabric {
            Fabric::Loose(loose) => Some(loose),
            _ => None,
        }
    }

    /// Whether it is particles that ignore each other, and so need no substeps.
    pub(super) fn is_spray(&self) -> bool {
        self.loose().is_some_and(|loose| !loose.def.collide)
    }

    pub(super) fn is_grains(&self) -> bool {
        self.loose().is_some_and(|loose| loose.def.collide)
    }

    /// Around its points, as they are and as they would be after `time`.
    pub fn bounds(&self, time: f32) -> Aabb {
        let ends = self
            .points
            .iter()
            .zip(&self.velocities)
            .map(|(&point, &velocity)| (place(point), place(point) + velocity * time));
        ends.fold(Aabb::EMPTY, |all, (from, to)| all.union(&Aabb { min: from.min(to), max: from.max(to) }))
    }

    pub(super) fn rebase(&mut self, origin: DVec3) {
        let offset = std::mem::replace(&mut self.origin, origin) - origin;
        if offset != DVec3::ZERO {
            self.points
                .iter_mut()
                .for_each(|point| *point = (place(*point).as_dvec3() + offset).as_vec3().extend(point.w));
        }
    }

    /// Adds to each free point the velocity that `change` gives for its position and velocity.
    pub(super) fn push(&mut self, change: impl Fn(DVec3, Vec3A) -> Vec3A) {
        for (point, velocity) in self.points.iter().zip(&mut self.velocities).filter(|(point, _)| point.w > 0.0) {
            *velocity = within_speed_limit(*velocity + change(self.origin + place(*point).as_dvec3(), *velocity));
        }
    }

    pub fn state(&self) -> MatterState {
        let point = |index| MatterPoint { position: self.position(index), velocity: self.velocities[index].into() };
        let mut state = MatterState { points: (0..self.len()).map(point).collect(), ..MatterState::default() };
        let has_gained = |(point, mass): (&Vec4, &f32)| point.w > 0.0 && point.w < mass.recip();
        if !self.ties.is_empty() && self.points.iter().zip(&self.masses).any(has_gained) {
            state.inverse_masses = self.points.iter().map(|point| point.w).collect();
        }
        match &self.fabric {
            Fabric::Sheet(sheet) => MatterState { torn: sheet.threads.torn.clone(), ..state },
            Fabric::Loose(loose) => MatterState { ages: loose.ages.clone(), elapsed: loose.elapsed, ..state },
            _ => state,
        }
    }

    pub fn figure(&self) -> Figure {
        let (origin, closed) = (self.origin, self.skin.is_closed);
        let (positions, velocities) = (|index: usize| place(self.points[index]), |index: usize| self.velocities[index]);
        let form = match &self.fabric {
            Fabric::Solid(solid) => {
                let surface = &solid.surface;
                let form = Form::Surface { rest: surface.rest.clone(), triangles: surface.triangles.clone(), closed };
                return Figure {
                    origin,
                    positions: surface.follow(positions),
                    velocities: surface.follow(velocities),
                    form,
                };
            }
            Fabric::Loose(loose) => Form::Balls { radius: self.radius, wear: loose.wear() },
            _ => Form::Surface { rest: self.skin.rest.clone(), triangles: self.skin.triangles.clone(), closed },
        };
        let all = |value: &dyn Fn(usize) -> Vec3A| (0..self.len()).map(|index| value(index).into()).collect();
        Figure { origin, positions: all(&positions), velocities: all(&velocities), form }
    }

    pub(super) fn bytes(&self) -> usize {
        let fabric = match &self.fabric {
            Fabric::Sheet(sheet) => sheet.bytes(),
            Fabric::Solid(solid) => solid.tets.bytes(),
            Fabric::Bag(bag) => bag.threads.bytes(),
            Fabric::Loose(loose) => size_of_val(&loose.ages[..]),
        };
        self.len() * (size_of::<Vec4>() + size_of::<Vec3A>() + size_of::<f32>()) + fabric
    }
}

#[inline(always)]
pub(super) fn within_speed_limit(velocity: Vec3A) -> Vec3A {
    velocity.clamp(Vec3A::splat(-MAX_POINT_SPEED), Vec3A::splat(MAX_POINT_SPEED))
}
