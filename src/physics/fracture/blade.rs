//! A knife's stroke, and the pieces that it leaves of a body.

use glam::{DVec3, Quat, Vec3, Vec3A};

use super::facets;
use super::shards::{Shard, shards};
use crate::physics::body::BodyRef;
use crate::physics::collision::deepest_manifold;
use crate::physics::error::{Error, check_position};
use crate::physics::math::Transform;
use crate::physics::shape::{Compound, Part, Shape};

/// Parts of a compound hold together if they are within this share of its width.
const TOUCH: f32 = 0.002;

/// The flat area that a stroke sweeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blade {
    corners: [DVec3; 4],
    normal: DVec3,
}

impl Blade {
    /// The corners go in order round a convex quadrilateral. Two neighbours may be one point.
    pub fn new(corners: [DVec3; 4]) -> Result<Self, Error> {
        corners.into_iter().try_for_each(|corner| check_position("corners", corner))?;
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).try_normalize();
        Ok(Self { corners, normal: normal.ok_or_else(|| Error::invalid("corners", "must enclose an area"))? })
    }

    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// For a point of its plane.
    fn covers(&self, point: DVec3) -> bool {
        let mut edges = (0..4).map(|edge| (self.corners[edge], self.corners[(edge + 1) % 4]));
        edges.all(|(from, to)| (to - from).cross(point - from).dot(self.normal) >= 0.0)
    }

    /// Whether it cuts the straight line between two points.
    pub(crate) fn severs(&self, [from, to]: [DVec3; 2]) -> bool {
        let [start, end] = [from, to].map(|point| self.height(point));
        (start > 0.0) != (end > 0.0) && self.covers(from.lerp(to, start / (start - end)))
    }

    /// The pieces of a body, or none if the stroke leaves it in one. A convex part is cut only right through.
    pub(crate) fn divide(&self, body: BodyRef) -> Vec<Shard> {
        if self.height(body.center_of_mass()).abs() >= body.bounding_radius().into() {
            return Vec::new();
        }
        let pose = body.pose();
        let normal = Vec3A::from(pose.rotation.conjugate() * self.normal.as_vec3());
        let offset = -self.height(pose.position) as f32;
        let whole = facets::parts(body.shape());
        // Each part's side of the plane, which is 0 if it spans the plane uncut.
        let (mut parts, mut sides) = (Vec::new(), Vec::new());
        for part in &whole {
            let polytope = facets::polytope(part);
            let mut is_covered = true;
            let halves = [-1.0, 1.0].map(|side| {
                let mut half = polytope.clone();
                let face = half.clip(-side * normal, -side * offset);
                is_covered &= face.iter().all(|&corner| self.covers(pose.to_world(corner.into())));
                facets::hull_part(&half)
            });
            match halves {
                [Some(below), Some(above)] if is_covered => {
                    parts.extend([below, above]);
                    sides.extend([-1, 1]);
                }
                [below, above] => {
                    parts.push(part.clone());
                    sides.push(i8::from(above.is_some()) - i8::from(below.is_some()));
                }
            }
        }
        let groups = if parts.len() > whole.len() { connected(parts, &sides) } else { Vec::new() };
        if groups.len() < 2 { Vec::new() } else { shards(body, groups.into_iter().filter_map(centred).collect(), 0.0) }
    }
}

/// The groups of parts that touch, other than across the cut.
fn connected(parts: Vec<Part>, sides: &[i8]) -> Vec<Vec<Part>> {
    let Ok(all) = Compound::new(parts.clone()).map(Shape::Compound) else { return Vec::new() };
    let margin = TOUCH * all.width();
    let placement =
        |part: usize| Transform { rotation: parts[part].rotation, translation: parts[part].position.into() };
    let touch = |a: usize, b: usize| {
        sides[a] * sides[b] >= 0
            && deepest_manifold(&parts[a].shape, &parts[b].shape, &placement(a).view_of(&placement(b)), margin)
                .is_some()
    };
    let mut is_found = vec![false; parts.len()];
    let mut groups = Vec::new();
    for first in 0..parts.len() {
        let mut unvisited = Vec::from_iter((!std::mem::replace(&mut is_found[first], true)).then_some(first));
        let mut group = Vec::new();
        while let Some(part) = unvisited.pop() {
            group.push(parts[part].clone());
            all.pieces_in(&all.piece(part as u32).bounds().padded(margin), |other| {
                if !is_found[other as usize] && touch(part, other as usize) {
                    is_found[other as usize] = true;
                    unvisited.push(other as usize);
                }
            });
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups
}

/// Some parts as one shape about their middle, and where that is.
fn centred(mut parts: Vec<Part>) -> Option<(Shape, Vec3)> {
    if let [Part { shape, position, rotation }] = &parts[..]
        && *rotation == Quat::IDENTITY
    {
        return Some((shape.clone(), *position));
    }
    let middle = parts.iter().map(|part| part.position).sum::<Vec3>() / parts.len() as f32;
    parts.iter_mut().for_each(|part| part.position -= middle);
    Some((Shape::Compound(Compound::new(parts).ok()?), middle))
}
