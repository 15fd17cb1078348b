//! Finds the walls that each particle can reach before the next search, as planes that move with their bodies.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::RUN;
use crate::physics::collision::{Nearest, nearest_in_triangle};
use crate::physics::geometry::Bvh;
use crate::physics::liquid::particle::Particle;
use crate::physics::liquid::plan::Plan;
use crate::physics::liquid::tuning::*;
use crate::physics::liquid::walls::Walls;
use crate::physics::math::{Aabb, Spatial, Transform};
use crate::physics::proxies::Solid;
use crate::physics::shape::{Convex, Piece};

/// Particles that look up their nearby bodies together.
const GROUP: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Owner {
    Proxy(usize),
    Triangle(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub normal: Vec3A,
    /// From the body's centre of mass to the wall's nearest point. For a triangle, that point's shares of the corners.
    pub arm: Vec3A,
    /// Of the wall there.
    pub velocity: Vec3A,
    /// What the particle has given the wall in this substep.
    pub impulse: Vec3A,
    pub owner: Owner,
    /// Its place in its run.
    pub particle: usize,
    pub gap: f32,
    /// Below 1 if a nearer wall faces much the same way, and so stands for the same missing neighbours.
    pub weight: f32,
    /// The speed that a unit impulse gives the wall there.
    pub mobility: f32,
    pub friction: f32,
    /// What it adds to the particle's crowding, and how fast that falls with the gap.
    pub crowding: f32,
    pub slope: f32,
    /// Whether it is expected to press on its body before the next search.
    pub is_near: bool,
    /// Whether its wall cannot give way.
    pub is_firm: bool,
}

struct Placed<'a> {
    solid: Solid<'a>,
    velocity: Spatial,
    /// Takes a point at the last search to where the body would have carried it.
    carry: Transform,
    /// Around all that it passes through until the next search.
    bounds: Aabb,
}

/// The walls as they stand at one search.
pub(super) struct Survey<'a> {
    walls: &'a Walls<'a>,
    plan: &'a Plan,
    /// By proxy, less one.
    solids: Vec<Placed<'a>>,
    tree: Bvh,
    /// Since the start of the step.
    time: f32,
    /// Since the last search.
    since: f32,
}

type Found = ArrayVec<Contact, { MAX_CONTACTS as usize }>;

/// One particle's search.
struct Probe {
    position: Vec3A,
    anchor: Vec3A,
    velocity: Vec3A,
    spacing: f32,
    found: Found,
    /// Where it must go back to, if it has crossed a wall.
    put_back: Option<Vec3A>,
}

impl<'a> Survey<'a> {
    /// `placements` has the solids' at the step's last search, and is brought up to date.
    pub fn new(walls: &'a Walls<'a>, plan: &'a Plan, search: u32, placements: &mut Vec<Transform>) -> Self {
        let (rules, proxies) = (&plan.rules, &*walls.proxies);
        let since = if search == 0 { 0.0 } else { rules.interval };
        let place = |index: usize| {
            let (solid, velocity) = (walls.solid(index), walls.motion(index));
            let travel = proxies.list[index].travel(&velocity) * rules.interval;
            let carry =
                if search == 0 { Transform::IDENTITY } else { solid.placement * placements[index - 1].inverse() };
            Placed { solid, velocity, carry, bounds: solid.bounds().padded(travel) }
        };
        let solids: Vec<_> = (1..proxies.list.len()).map(place).collect();
        placements.clear();
        placements.extend(solids.iter().map(|placed| placed.solid.placement));
        let colliding = (0..solids.len() as u32).filter(|&index| walls.collides(index as usize + 1));
        let tree = Bvh::of(colliding, |index| solids[index as usize].bounds);
        Self { walls, plan, solids, tree, time: search as f32 * rules.interval, since }
    }

    fn reach(&self, spacing: f32, velocity: Vec3A) -> f32 {
        WALL_MARGIN * spacing + velocity.length() * self.plan.rules.interval
    }

    /// Replaces `contacts` with those of a run of particles, in its order. Puts back any that has crossed a wall.
    pub fn find(&self, particles: &mut [Particle], contacts: &mut Vec<Contact>) {
        contacts.clear();
        let mut solids = Vec::new();
        for (group, members) in particles.chunks_mut(GROUP).enumerate() {
            let all = members.iter().fold(Aabb::EMPTY, |all, particle| all.union(&self.bounds(particle)));
            solids.clear();
            self.tree.query(&all, |solid| solids.push(solid as usize));
            let is_clear = solids.is_empty() && !self.walls.sheets.bounds.overlaps(&all);
            for (place, particle) in (group * GROUP..).zip(members) {
                if !is_clear {
                    let mut found = self.probe(particle, &solids);
                    found.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap));
                    for (rank, contact) in found.iter().enumerate() {
                        let alike =
                            found[..rank].iter().map(|nearer| nearer.normal.dot(contact.normal)).fold(0.0, f32::max);
                        contacts.push(Contact { particle: place, weight: (1.0 - alike).max(0.0), ..*contact });
                    }
                }
                particle.anchor = particle.position;
            }
        }
    }

    /// Only puts back. A particle that had no contact, and has not gone far, cannot have reached a wall.
    pub fn settle(&self, particles: &mut [Particle], contacts: &[Contact]) {
        let (mut solids, mut touching) = (Vec::new(), [false; RUN]);
        contacts.iter().for_each(|contact| touching[contact.particle] = true);
        for (particle, touching) in particles.iter_mut().zip(touching) {
            if touching
                || particle.position.distance_squared(particle.anchor)
                    > self.plan.kinds[particle.kind as usize].spacing.powi(2)
            {
                solids.clear();
                self.tree.query(&self.bounds(particle), |solid| solids.push(solid as usize));
                self.probe(particle, &solids);
            }
            particle.anchor = particle.position;
        }
    }

    #[inline]
    fn bounds(&self, particle: &Particle) -> Aabb {
        let reach = self.reach(self.plan.kinds[particle.kind as usize].spacing, particle.velocity.into());
        let [from, to] = [particle.anchor, particle.position].map(Vec3A::from);
        Aabb::around(to, Vec3A::splat(reach)).union(&Aabb { min: from, max: from })
    }

    fn probe(&self, particle: &mut Particle, solids: &[usize]) -> Found {
        let bounds = &self.bounds(particle);
        let mut probe = Probe {
            position: particle.position.into(),
            anchor: particle.anchor.into(),
            velocity: particle.velocity.into(),
            spacing: self.plan.kinds[particle.kind as usize].spacing,
            found: ArrayVec::new(),
            put_back: None,
        };
        for _ in 0..MAX_RETURNS {
            probe.found.clear();
            for &solid in solids.iter().filter(|&&solid| self.solids[solid].bounds.overlaps(bounds)) {
                self.meet_solid(&mut probe, solid);
            }
            if self.walls.sheets.bounds.overlaps(bounds) {
                self.walls.sheets.tree.query(bounds, |triangle| self.meet_triangle(&mut probe, triangle as usize));
            }
            let Some(position) = probe.put_back.take() else { break };
            probe.position = position;
        }
        particle.position = probe.position.into();
        probe.found
    }

    fn meet_solid(&self, probe: &mut Probe, index: usize) {
        let Placed { solid, velocity, carry, .. } = &self.solids[index];
        let (proxy, carried) = (&self.walls.proxies.list[index + 1], velocity.at(probe.position - solid.center));
        let from = carry.point(probe.anchor);
        let (reach, local) = (
            self.reach(probe.spacing, probe.velocity - carried).max(probe.position.distance(from)),
            solid.to_local(probe.position),
        );
        solid.shape.pieces_in(&Aabb::around(local, Vec3A::splat(reach)), |piece| {
            let piece = solid.shape.piece(piece).placed(&solid.placement);
            if let Some(mut contact) = self.meet(probe, &piece, carried, from, reach) {
                contact.arm = probe.position - contact.normal * contact.gap - solid.center;
                (contact.owner, contact.friction) = (Owner::Proxy(index + 1), solid.friction);
                (contact.velocity, contact.mobility) =
                    (velocity.at(contact.arm), proxy.mobility(contact.arm, contact.normal));
                contact.is_firm = !proxy.is_dynamic();
                probe.keep(contact);
            }
        });
    }

    fn meet_triangle(&self, probe: &mut Probe, index: usize) {
        let sheets = &self.walls.sheets;
        let ([a, b, c], velocities) = (sheets.corners(index, self.time), sheets.corner_velocities(index));
        let piece = Piece {
            convex: Convex::Triangle([b - a, c - a]),
            placement: Transform { translation: a, ..Transform::IDENTITY },
        };
        let shares = nearest_in_triangle([a, b, c], probe.position);
        let velocity = velocities[0] * shares.x + velocities[1] * shares.y + velocities[2] * shares.z;
        if let Some(contact) = self.meet(
            probe,
            &piece,
            velocity,
            probe.anchor + velocity * self.since,
            self.reach(probe.spacing, probe.velocity - velocity),
        ) {
            probe.keep(Contact {
                owner: Owner::Triangle(index),
                arm: shares,
                velocity,
                friction: sheets.triangles[index].friction,
                ..contact
            });
        }
    }

    /// The plane between a particle and a piece that moves at `carried`, if the piece is within reach.
    /// `from` is where the particle came from, as the piece sees it.
    fn meet(&self, probe: &mut Probe, piece: &Piece, carried: Vec3A, from: Vec3A, reach: f32) -> Option<Contact> {
        let Nearest { distance: gap, normal } = piece.nearest(probe.position);
        if gap > reach {
            return None;
        }

        if probe.put_back.is_none() && gap + (from - probe.position).dot(normal) < 0.0 {
            probe.put_back = trace(piece, from, probe.position, probe.spacing);
        }
        let closing = (carried - probe.velocity).dot(normal).max(0.0);
        Some(Contact {
            normal,
            gap,
            is_firm: false,
            is_near: gap - closing * self.plan.rules.interval < probe.spacing,
            arm: Vec3A::ZERO,
            velocity: Vec3A::ZERO,
            impulse: Vec3A::ZERO,
            owner: Owner::Proxy(0),
            particle: 0,
            weight: 1.0,
            mobility: 0.0,
            friction: 0.0,
            crowding: 0.0,
            slope: 0.0,
        })
    }
}

impl Probe {
    /// Keeps the nearest walls, less those that lie flush with or behind a nearer one.
    fn keep(&mut self, new: Contact) {
        // From inside a wall, or right on it, the walls that meet it would seem to lie behind it too.
        let seam = SEAM * self.spacing;
        let hides = |near: &Contact, far: &Contact| {
            near.gap <= far.gap && near.gap.max(2.0 * seam) - far.gap * near.normal.dot(far.normal) < seam
        };
        if self.found.iter().any(|old| hides(old, &new)) {
            return;
        }
        self.found.retain(|old| !hides(&new, old));
        if self.found.try_push(new).is_err()
            && let Some(furthest) = self.found.iter_mut().max_by(|a, b| a.gap.total_cmp(&b.gap))
            && furthest.gap > new.gap
        {
            *furthest = new;
        }
    }
}

/// The point halfway to where a straight path from outside first meets a piece.
fn trace(piece: &Piece, from: Vec3A, to: Vec3A, spacing: f32) -> Option<Vec3A> {
    let (touch, mut share) = (TOUCH * spacing, 0.0);
    for _ in 0..TRACING_STEPS {
        let point = from.lerp(to, share);
        let Nearest { distance: gap, normal } = piece.nearest(point);
        let closing = (from - to).dot(normal);
        if gap <= 0.0 && share == 0.0 || gap > closing * (1.0 - share) {
            return None;
        }
        if gap < 2.0 * touch {
            return Some(from.midpoint(point));
        }
        share += (gap - touch) / closing;
    }
    None
}
