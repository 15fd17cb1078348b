//! Where a part goes: square to the surface under the pointer, and snapped to a centre, an edge, a corner or a gear.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};

use super::{Kit, Piece, ToolContext, landing_spot};
use crate::app::editor::{Attachment, Blueprint, Cog, Mount, compose, relative};
use crate::lab::{BodyState, Hit};
use crate::physics::{Pose, Shape};
use crate::render::Ray;

/// A place snaps to what is within this share of the face's length.
const SNAP_SHARE: f32 = 0.1;
/// An axle at an edge is this share of its part's radius in from that.
const AXLE_INSET: f32 = 0.33;
/// A gear snaps to another if their rims are within this share of its radius.
const GEAR_REACH: f32 = 0.6;
/// A loose part goes on the middle of a body that is no more than this many times as large, such as a cup.
const PERCH: f32 = 2.0;

impl ToolContext<'_> {
    /// What a click along `ray` would attach, and its site in the world.
    pub fn attachment(&self, pane: usize, part: Arc<Blueprint>, ray: Ray, hit: Option<Hit>) -> (Attachment, Pose) {
        let kit @ Kit { mount, .. } = self.tools.options.spawner.kit;
        let (snapshot, progress) = (self.snapshot(pane), self.player.progress);
        let host = hit.and_then(|hit| Some((hit, snapshot.tagged(hit.body)?)));
        let owner = host.map(|(_, body)| body.pose(progress)).unwrap_or_default();
        let is_on_a_thing = host.is_some() && self.subject(hit).is_some();
        let (point, normal) = landing_spot(ray, hit, self.orbit.camera().focus);
        let normal = (owner.rotation.conjugate() * normal * 1e3).round().normalize_or(Vec3::Y);
        let mut site = Pose {
            position: relative(owner, Pose { position: point, ..owner }).position,
            rotation: kit.facing(normal),
        };
        if !self.modifiers.command {
            if let Some((_, body)) = host.filter(|_| is_on_a_thing) {
                site = kit.snapped(site, part.size, body, owner);
            }
            let placed = |site| part.pose(compose(owner, site), mount);
            if let Some(cog) = Cog::of(&part.group.bodies[0].def.shape, placed(site)).filter(|_| mount.turns()) {
                let others = snapshot.bodies.iter().filter_map(|body| Cog::of(&body.shape, body.pose(progress)));
                let near = others.filter_map(|other| Some((cog.gap(&other)?.abs(), other)));
                if let Some((_, other)) = near.filter(|(gap, _)| *gap < GEAR_REACH).min_by(|a, b| a.0.total_cmp(&b.0)) {
                    let back = relative(cog.pose, compose(owner, site));
                    site = relative(owner, compose(cog.meshed_with(&other), back));
                }
            }
        }
        let is_mirrored = kit.is_mirrored && is_on_a_thing;
        (Attachment { part, mount, host: host.map(|(hit, _)| hit.body), site, is_mirrored }, compose(owner, site))
    }
}

impl Kit {
    /// Its Y is the normal, and its X follows the host's X or else its Z.
    fn facing(&self, normal: Vec3) -> Quat {
        let along = if normal.x.abs() < 0.8 { Vec3::X } else { Vec3::Z }.reject_from_normalized(normal).normalize();
        Quat::from_mat3(&Mat3::from_cols(along, normal, along.cross(normal)))
            * Quat::from_rotation_y(f32::from(self.turns) * FRAC_PI_2)
    }

    /// The site is in the frame of the body, which is at `pose`.
    fn snapped(&self, site: Pose, size: Vec3, body: &BodyState, pose: Pose) -> Pose {
        let [low, high] = body.shape.local_bounds();
        let (middle, half) = (low.midpoint(high), 0.5 * (high - low));
        let up = pose.rotation.conjugate() * Vec3::Y;
        let on_top = |under: Vec3| {
            let above = under + up * 2.0 * half.length();
            let (distance, normal) = body.shape.cast_ray(above, -up, f32::MAX)?;
            Some(Pose {
                position: (above - up * distance).as_dvec3(),
                rotation: self.facing((normal * 1e3).round().normalize_or(up)),
            })
        };
        if self.mount == Mount::Loose && 2.0 * half.length() < PERCH * size.length() {
            return on_top(middle).unwrap_or(site);
        }
        // A cup on its side would hold nothing.
        let inside = site.position.as_vec3() - site.rotation * Vec3::Y * 0.1 * half.min_element();
        let site = on_top(inside)
            .filter(|_| self.piece == Some(Piece::Cup) && (site.rotation * Vec3::Y).dot(up) < 0.5)
            .unwrap_or(site);
        let footprint = match self.mount {
            Mount::Lever => Vec3::splat(0.5 * size.x.min(size.z)),
            mount if mount.turns() => Vec3::splat(0.5 * AXLE_INSET * size.x.max(size.z)),
            _ => 0.5 * (Mat3::from_quat(site.rotation).abs() * size),
        };
        let mut offset = site.position.as_vec3() - middle;
        for axis in (0..3).filter(|&axis| (site.rotation * Vec3::Y)[axis].abs() < 1e-3) {
            let (edge, reach) = ((half[axis] - footprint[axis]).max(0.0), 2.0 * SNAP_SHARE * half[axis]);
            offset[axis] = match offset[axis] {
                near if near.abs() < reach => 0.0,
                far if far.abs() > edge - reach && matches!(body.shape, Shape::Box { .. }) => edge.copysign(far),
                free => free,
            };
        }
        Pose { position: (middle + offset).as_dvec3(), ..site }
    }
}
