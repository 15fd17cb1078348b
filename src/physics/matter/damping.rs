//! Changes to a parcel's motion as a whole, made once a step.

use glam::{DMat3, DVec3, DVec4, Mat3A, Vec3A};

use super::parcel::{Fabric, Parcel, place};

/// Of a balloon's wobble, in 1/s.
const BALLOON_DAMPING: f32 = 3.0;

impl Parcel {
    pub(super) fn mean_velocity(&self) -> Vec3A {
        self.mean(|index| self.masses[index], |index| self.velocities[index])
    }

    fn mean(&self, mass: impl Fn(usize) -> f32, value: impl Fn(usize) -> Vec3A) -> Vec3A {
        let total: DVec4 = (0..self.len()).map(|index| (value(index).extend(1.0) * mass(index)).as_dvec4()).sum();
        (total.truncate() / total.w.max(f64::MIN_POSITIVE)).as_vec3a()
    }

    /// The centre of mass, and the inverse of the inertia about it.
    fn as_rigid(&self, mass: impl Fn(usize) -> f32) -> (Vec3A, DMat3) {
        let (center, mut spread) = (self.mean(&mass, |index| place(self.points[index])), DMat3::ZERO);
        for (index, &point) in self.points.iter().enumerate() {
            let (arm, moment) = (place(point) - center, (place(point) - center) * mass(index));
            spread += Mat3A::from_cols(moment * arm.x, moment * arm.y, moment * arm.z).as_dmat3();
        }
        let trace = spread.diagonal().element_sum() * 1.000_001 + 1e-30;
        (center, (DMat3::IDENTITY - spread / trace).inverse() / trace)
    }

    /// Slows all but the rigid motion, which keeps both momenta (Müller and others, *Position Based Dynamics*).
    pub(super) fn damp(&mut self, time_step: f32) {
        // Torn pieces part for good, and have no rigid motion in common: only slow motion is damped in full.
        let (rate, most) = match &self.fabric {
            Fabric::Sheet(sheet) => (sheet.def.damping, if sheet.threads.torn.is_empty() { f32::MAX } else { 1.0 }),
            Fabric::Bag(_) => (BALLOON_DAMPING, f32::MAX),
            _ => return,
        };
        let ((center, inverse_inertia), drift) = (self.as_rigid(|index| self.masses[index]), self.mean_velocity());
        let states = self.points.iter().zip(&self.velocities).zip(&self.masses);
        let momentum: DVec3 = states
            .map(|((&point, &velocity), &mass)| ((place(point) - center) * mass).cross(velocity - drift).as_dvec3())
            .sum();
        let spin = (inverse_inertia * momentum).as_vec3a();
        let (loss, origin) = (1.0 - (-rate * time_step).exp(), self.origin + center.as_dvec3());
        self.push(|position, velocity| {
            (drift + spin.cross((position - origin).as_vec3a()) - velocity).clamp_length_max(most) * loss
        });
    }

    /// Takes out angular momentum. The points count with the inertia that they have now, as that of liquid that they drag.
    pub(super) fn untwist(&mut self, momentum: Vec3A) {
        if momentum != Vec3A::ZERO {
            let inertia =
                |index: usize| Some(self.points[index].w).filter(|&lightness| lightness > 0.0).map_or(0.0, f32::recip);
            let (center, inverse_inertia) = self.as_rigid(inertia);
            let (spin, origin) = ((inverse_inertia * momentum.as_dvec3()).as_vec3a(), self.origin + center.as_dvec3());
            self.push(|position, _| (position - origin).as_vec3a().cross(spin));
        }
    }
}
