//! Points that are tied to the world or to a body.

use glam::{DVec3, Mat3A, Vec3A, Vec4};

use super::Pin;
use super::parcel::{Parcel, nudge, place, within_speed_limit};
use crate::physics::body::{Bodies, BodyId};
use crate::physics::error::Error;
use crate::physics::proxies::Proxies;

/// A point that its body has jumped away from follows at this speed, in m/s, beyond the body's own.
const CHASING_SPEED: f32 = 20.0;

#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub point: u32,
    pub body: Option<BodyId>,
    /// In the frame of the body's shape, if there is a body.
    local: Vec3A,
}

/// A tie to a body, for one step.
pub(super) struct Mooring {
    pub point: usize,
    proxy: usize,
    /// From the centre of mass, in the body's axes.
    arm: Vec3A,
}

impl Parcel {
    /// Each point that a pin holds, and its body. The first pin wins.
    pub(super) fn pinned_points(&self, pins: &[Pin], bodies: &Bodies) -> Result<Vec<(u32, Option<BodyId>)>, Error> {
        pins.iter().filter_map(|pin| pin.body).try_for_each(|body| bodies.index(body).map(drop))?;
        let pin =
            |point: usize| pins.iter().find(|pin| pin.holds(self.position(point))).map(|pin| (point as u32, pin.body));
        Ok((0..self.len()).filter_map(pin).collect())
    }

    pub(super) fn tie(&mut self, pinned: Vec<(u32, Option<BodyId>)>, bodies: &Bodies) {
        for (point, body) in pinned {
            let pose = body
                .and_then(|body| bodies.index(body).ok())
                .map(|body| bodies.get(body))
                .map(|(body, frame)| body.pose(frame));
            let local = pose.map_or(Vec3A::ZERO, |pose| pose.to_local(self.position(point as usize)).into());
            if body.is_none() {
                (self.points[point as usize].w, self.velocities[point as usize]) = (0.0, Vec3A::ZERO);
            }
            self.ties.push(Tie { point, body, local });
        }
    }

    pub(super) fn untie_lost_bodies(&mut self, bodies: &Bodies) {
        self.ties.retain(|tie| tie.body.is_none_or(|body| bodies.index(body).is_ok()));
    }

    /// Lists the ties to bodies, and zeroes the `lightness` of each point that nothing but its tie can move.
    pub(super) fn moor(&self, bodies: &Bodies, proxies: &Proxies, lightness: &mut [f32], moorings: &mut Vec<Mooring>) {
        moorings.clear();
        for tie in &self.ties {
            let proxy = tie.body.and_then(|body| proxies.of_body(body.0.index));
            if let Some(proxy) = proxy {
                let arm = tie.local - bodies.get(proxies.list[proxy].body).0.local_center;
                moorings.push(Mooring { point: tie.point as usize, proxy, arm });
            }
            if proxy.is_none_or(|proxy| !proxies.list[proxy].is_dynamic()) {
                lightness[tie.point as usize] = 0.0;
            }
        }
    }
}

impl Mooring {
    /// The arm at the end of this substep, and the way from `position` to its tip.
    fn gap(&self, position: Vec3A, origin: DVec3, proxies: &Proxies) -> (Vec3A, Vec3A) {
        let placement = proxies.list[self.proxy].placement(origin, &proxies.reach(self.proxy));
        let arm = placement.rotation * self.arm;
        let most = (CHASING_SPEED + proxies.velocity(self.proxy).at(arm).length()) * proxies.substep;
        (arm, (placement.translation + arm - position).clamp_length_max(most))
    }

    /// Before a substep: aims the point at its place on a body that cannot be pushed.
    pub fn lead(&self, parcel: &mut Parcel, proxies: &Proxies) {
        if !proxies.list[self.proxy].is_dynamic() {
            let gap = self.gap(place(parcel.points[self.point]), parcel.origin, proxies).1;
            parcel.velocities[self.point] = within_speed_limit(gap / proxies.substep);
        }
    }

    /// In a substep: brings the point and a dynamic body together.
    pub fn pull(&self, points: &mut [Vec4], origin: DVec3, proxies: &mut Proxies) {
        let (proxy, point) = (&proxies.list[self.proxy], &mut points[self.point]);
        if proxy.is_dynamic() {
            let (arm, gap) = self.gap(place(*point), origin, proxies);
            // Scaled to one, or the determinant of a heavy pair would underflow.
            let scale = (point.w + proxy.inertia.linear).recip();
            let push = ((proxy.inertia.at_point(arm) + Mat3A::IDENTITY * point.w) * scale).inverse() * gap * scale;
            nudge(point, push);
            proxies.push(self.proxy, arm, -push / proxies.substep);
        }
    }
}
