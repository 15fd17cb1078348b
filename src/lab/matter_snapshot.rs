//! What a world's matter and fields looked like at one moment, and where a ray meets them.

use glam::{DVec3, Vec3, Vec3A};

use super::Hit;
use crate::physics::fluid::droplets::{Droplet, DropletData, Droplets};
use crate::physics::{BodyKind, FieldDef, Figure, Form, MatterId, MatterRef, Substance};
use crate::scene::{Color, Stage, Tag};

/// A nozzle is at least this wide to a ray, as a share of its distance.
const NOZZLE_ANGLE: f32 = 0.015;
/// A nozzle that has made nothing yet is taken to reach this many metres.
const NOZZLE_ROOM: f64 = 1.5;

pub(crate) struct FieldState {
    pub tag: Option<Tag>,
    pub color: Option<Color>,
    pub def: FieldDef,
}

pub(crate) struct MatterSnapshot {
    pub id: MatterId,
    pub tag: Option<Tag>,
    pub color: Option<Color>,
    pub substance: Substance,
    pub geometry: Geometry,
    pub nozzle: Option<Nozzle>,
    /// The lowest and highest corners of a box around it.
    pub bounds: [DVec3; 2],
}

pub(crate) enum Geometry {
    /// A surface, and where each of its points lies as designed.
    Skin(Figure, Vec<Vec3>),
    /// Laid out as a liquid's particles are, with their wear in place of foam.
    Balls { origin: DVec3, radius: f32, balls: Vec<Droplet> },
    /// The snapshot holds all liquids' particles together.
    Liquid,
}

/// An emitter or a tap.
#[derive(Clone, Copy)]
pub(crate) struct Nozzle {
    pub position: DVec3,
    pub direction: Vec3,
    pub radius: f32,
}

impl MatterSnapshot {
    pub(super) fn new(matter: MatterRef, stage: &Stage, liquid: Option<&Droplets>) -> Self {
        let id = matter.id();
        let def = matter.design();
        let nozzle = match def.substance {
            Substance::Particles(particles) => particles.emitter.map(|emitter| (Vec3::Y, emitter.radius)),
            Substance::Liquid(liquid) => liquid.tap.map(|tap| (Vec3::NEG_Y, tap.radius)),
            _ => None,
        };
        let rotation = def.rotation.normalize();
        let nozzle = nozzle.map(|(axis, radius)| Nozzle { position: def.position, direction: rotation * axis, radius });
        let (geometry, origin, corners) = match (matter.flows(), liquid) {
            (true, Some(liquid)) if liquid.count > 0 => (Geometry::Liquid, liquid.origin, Some(liquid.bounds)),
            (true, _) => (Geometry::Liquid, def.position, None),
            _ => {
                let figure = matter.figure();
                let corners =
                    figure.positions.iter().map(|point| [*point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
                let origin = figure.origin;
                (Geometry::of(figure, matter), origin, corners)
            }
        };
        let around_nozzle = [def.position - NOZZLE_ROOM, def.position + NOZZLE_ROOM];
        let bounds = corners.map_or(around_nozzle, |corners| corners.map(|corner| origin + corner.as_dvec3()));
        let tag = stage.matter_tag(id);
        Self { id, tag, color: stage.matter_color(id), substance: def.substance, geometry, nozzle, bounds }
    }

    /// Where a ray meets it, `lag` seconds back. It passes through sparks and liquid, but not their nozzles.
    pub(super) fn cast_ray(&self, start: DVec3, direction: Vec3, lag: f32) -> Option<Hit> {
        let hit = Hit::on_matter(self.tag?, start, direction);
        let on_nozzle = self.nozzle.and_then(|Nozzle { position, radius, .. }| {
            let centre = (position - start).as_vec3();
            let distance = ray_sphere(centre, radius.max(NOZZLE_ANGLE * centre.length()), direction)?;
            Some(Hit { kind: BodyKind::Static, ..hit(distance) })
        });
        let on_itself = match &self.geometry {
            Geometry::Skin(figure, points) => ray_surface(figure, (start - figure.origin).as_vec3(), direction, lag)
                .map(|(distance, normal, local_point)| {
                    let spans = (0..).zip(points).map(|(index, point)| (point.distance_squared(local_point), index));
                    let nearest = spans.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index);
                    Hit { normal, local_point, particle: Some(nearest), stirs: false, ..hit(distance) }
                }),
            Geometry::Balls { origin, radius, balls } if !matches!(self.substance, Substance::Particles(set) if !set.collide) =>
            {
                let start = (start - origin).as_vec3();
                let met = balls.iter().filter_map(|ball| ray_droplet(ball, 1.5 * radius, start, direction, lag));
                met.min_by(f32::total_cmp).map(&hit)
            }
            Geometry::Balls { .. } | Geometry::Liquid => None,
        };
        Hit::nearest(on_nozzle.into_iter().chain(on_itself))
    }
}

impl Geometry {
    fn of(figure: Figure, matter: MatterRef) -> Self {
        let Form::Balls { radius, wear } = &figure.form else {
            return Self::Skin(figure, matter.rest_points().to_vec());
        };
        // A particle that lives for ever is drawn as halfway through its life.
        let wear = wear.iter().copied().chain(std::iter::repeat(0.5));
        let ball = |((position, velocity), wear): ((&Vec3, &Vec3), f32)| Droplet {
            position: position.to_array(),
            marks: u32::from((255.0 * wear) as u8) << 16,
            velocity: velocity.to_array(),
            pressure: 0.0,
        };
        let balls = figure.positions.iter().zip(&figure.velocities).zip(wear).map(ball).collect();
        Self::Balls { origin: figure.origin, radius: *radius, balls }
    }
}

/// The distance to a liquid, and which it is. One whose particles are on a GPU is met halfway through the box around it.
pub(super) fn ray_liquid(liquid: &Droplets, start: DVec3, direction: Vec3, lag: f32) -> Option<(f32, MatterId)> {
    let start = (start - liquid.origin).as_vec3();
    let meet = |droplet: &Droplet| {
        let (id, spacing) = liquid.liquids[usize::from(droplet.marks as u16)];
        Some((ray_droplet(droplet, 0.75 * spacing, start, direction, lag)?, id))
    };
    match &liquid.data {
        DropletData::Host(droplets) => droplets.iter().filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0)),
        DropletData::Device(_) => {
            let [low, high] = liquid.bounds.map(|corner| (corner - start) / direction);
            let (entry, exit) = (low.min(high).max_element().max(0.0), low.max(high).min_element());
            (entry < exit && liquid.count > 0).then_some((entry.midpoint(exit), liquid.liquids.first()?.0))
        }
    }
}

/// The ray starts at the origin, which must be outside the sphere.
#[inline]
fn ray_sphere(centre: Vec3, radius: f32, direction: Vec3) -> Option<f32> {
    let room = radius * radius - centre.cross(direction).length_squared();
    (room >= 0.0).then(|| centre.dot(direction) - room.sqrt()).filter(|distance| *distance > 0.0)
}

#[inline]
fn ray_droplet(droplet: &Droplet, radius: f32, start: Vec3, direction: Vec3, lag: f32) -> Option<f32> {
    ray_sphere(Vec3::from(droplet.position) - lag * Vec3::from(droplet.velocity) - start, radius, direction)
}

/// The distance, the normal on the ray's side, and the same place in the surface as designed.
fn ray_surface(figure: &Figure, start: Vec3, direction: Vec3, lag: f32) -> Option<(f32, Vec3, Vec3)> {
    let Form::Surface { rest, triangles, .. } = &figure.form else { return None };
    let along = Vec3A::from(direction);
    let corner = |index: u32| figure.positions[index as usize] - lag * figure.velocities[index as usize];
    let meet = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| Vec3A::from(corner(index) - start));
        // The ray passes each edge on the same side if, and only if, it is inside.
        let sides = Vec3::new(b.cross(c).dot(along), c.cross(a).dot(along), a.cross(b).dot(along));
        let shares = Some(sides / sides.element_sum()).filter(|shares| shares.cmpge(Vec3::splat(-1e-3)).all())?;
        let distance =
            Some((shares.x * a + shares.y * b + shares.z * c).dot(along)).filter(|distance| *distance > 0.0)?;
        let normal = Vec3::from((b - a).cross(c - a)).normalize_or(-direction);
        let designed = triangle.iter().zip(shares.to_array()).map(|(index, share)| share * rest[*index as usize]).sum();
        Some((distance, -normal * normal.dot(direction).signum(), designed))
    };
    triangles.iter().filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0))
}
