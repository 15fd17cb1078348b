//! Finds the walls that each particle can reach before the next search, as planes that move with their bodies.

use arrayvec::ArrayVec;
use glam::Vec3A;

use crate::physics::bvh::{Bvh, Seed};
use crate::physics::collide::{Nearest, nearest_in_triangle};
use crate::physics::liquid::particle::Particle;
use crate::physics::liquid::plan::Plan;
use crate::physics::liquid::tuning::*;
use crate::physics::liquid::walls::Walls;
use crate::physics::math::{Aabb, Transform, Twist};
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
    velocity: Twist,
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

/// One particle's search.
struct Probe {
    position: Vec3A,
    anchor: Vec3A,
    velocity: Vec3A,
    spacing: f32,
    found: ArrayVec<Contact, { MAX_CONTACTS as usize }>,
    /// Where it must go back to, if it has crossed a wall.
    put_back: Option<Vec3A>,
}

impl<'a> Survey<'a> {
    pub fn new(walls: &'a Walls<'a>, plan: &'a Plan, search: u32) -> Self {
        let (rules, proxies) = (&plan.rules, &*walls.proxies);
        let since = if search == 0 { rules.last_interval } else { rules.interval };
        let place = |index: usize| {
            let (solid, velocity) = (walls.solid(index), walls.motion(index));
            let travel = proxies.list[index].travel(&velocity) * rules.interval.max(since);
            Placed { solid, velocity, bounds: solid.bounds().padded(travel) }
        };
        let solids: Vec<_> = (1..proxies.list.len()).map(place).collect();
        let collides = |(index, _): &(u32, &Placed)| walls.collides(*index as usize + 1);
        let mut seeds: Vec<_> =
            (0..).zip(&solids).filter(collides).map(|(index, placed)| Seed::new(index, &placed.bounds)).collect();
        let mut tree = Bvh::default();
        tree.build(&mut seeds, &|index| solids[index as usize].bounds);
        Self { walls, plan, solids, tree, time: search as f32 * rules.interval, since }
    }

    fn reach(&self, spacing: f32, velocity: Vec3A) -> f32 {
        WALL_MARGIN * spacing + velocity.length() * self.plan.rules.interval.max(self.since)
    }

    /// Replaces `contacts` with those of a run of particles, in its order. Puts back any that has crossed a wall.
    pub fn find(&self, particles: &mut [Particle], contacts: &mut Vec<Contact>) {
        contacts.clear();
        let (mut solids, mut boxes) = (Vec::new(), [Aabb::EMPTY; GROUP]);
        for (group, members) in particles.chunks_mut(GROUP).enumerate() {
            let mut all = Aabb::EMPTY;
            for (particle, bounds) in members.iter().zip(&mut boxes) {
                let reach = self.reach(self.plan.kinds[particle.kind as usize].spacing, particle.velocity.into());
                *bounds = Aabb::around(particle.position.into(), Vec3A::splat(reach));
                all = all.union(bounds);
            }
            solids.clear();
            self.tree.query(&all, |solid| solids.push(solid as usize));
            let is_clear = solids.is_empty() && !self.walls.sheets.bounds.overlaps(&all);
            for (rank, (particle, bounds)) in members.iter_mut().zip(&boxes).enumerate() {
                if !is_clear {
                    self.find_for(particle, group * GROUP + rank, bounds, &solids, contacts);
                }
                particle.anchor = particle.position;
            }
        }
    }

    fn find_for(
        &self,
        particle: &mut Particle,
        place: usize,
        bounds: &Aabb,
        solids: &[usize],
        contacts: &mut Vec<Contact>,
    ) {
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
        probe.found.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        for (rank, contact) in probe.found.iter().enumerate() {
            let alike = probe.found[..rank].iter().map(|nearer| nearer.normal.dot(contact.normal)).fold(0.0, f32::max);
            contacts.push(Contact { particle: place, weight: (1.0 - alike).max(0.0), ..*contact });
        }
    }

    fn meet_solid(&self, probe: &mut Probe, index: usize) {
        let Placed { solid, velocity, .. } = &self.solids[index];
        let (proxy, carried) = (&self.walls.proxies.list[index + 1], velocity.at(probe.position - solid.center));
        let (reach, local) = (self.reach(probe.spacing, probe.velocity - carried), solid.to_local(probe.position));
        solid.shape.pieces_in(&Aabb::around(local, Vec3A::splat(reach)), |piece| {
            let piece = solid.shape.piece(piece).placed(&solid.placement);
            if let Some(mut contact) = self.meet(probe, &piece, carried, reach) {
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
        if let Some(contact) = self.meet(probe, &piece, velocity, self.reach(probe.spacing, probe.velocity - velocity))
        {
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
    fn meet(&self, probe: &mut Probe, piece: &Piece, carried: Vec3A, reach: f32) -> Option<Contact> {
        let Nearest { distance: gap, normal } = piece.nearest(probe.position);
        if gap > reach {
            return None;
        }
        let from = probe.anchor + carried * self.since;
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
        let seam = SEAM * self.spacing;
        let hides = |near: &Contact, far: &Contact| {
            near.gap <= far.gap && near.gap - far.gap * near.normal.dot(far.normal) < seam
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

/// A point just short of where a straight path from outside first meets a piece.
fn trace(piece: &Piece, from: Vec3A, to: Vec3A, spacing: f32) -> Option<Vec3A> {
    let (touch, mut share, mut way_out) = (TOUCH * spacing, 0.0, None);
    for _ in 0..TRACING_STEPS {
        let point = from.lerp(to, share);
        let Nearest { distance: gap, normal } = piece.nearest(point);
        if gap < 2.0 * touch {
            return way_out.map(|normal| point + normal * (PUT_BACK * spacing));
        }
        let closing = (from - to).dot(normal);
        if gap - touch >= closing * (1.0 - share) {
            return None;
        }
        (share, way_out) = (share + (gap - touch) / closing, Some(normal));
    }
    None
}
