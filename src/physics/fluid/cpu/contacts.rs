//! Finds the walls that each particle can reach before the next search, as planes that move with their bodies.
//! A wall is a convex piece of a body, or a triangle of a surface.

use arrayvec::ArrayVec;
use glam::Vec3A;

use crate::physics::collision::{Nearest, nearest_in_triangle};
use crate::physics::fluid::boundary::Boundary;
use crate::physics::fluid::particle::Particle;
use crate::physics::fluid::plan::Plan;
use crate::physics::fluid::tuning::*;
use crate::physics::geometry::Bvh;
use crate::physics::math::{Aabb, Portable, Spatial, Transform};
use crate::physics::particles::{Collider, CoupledBody, blend, sweep};
use crate::physics::shape::{Convex, Piece};

/// So many particles look up their nearby bodies together. They are sorted by cell, so they lie close.
const GROUP: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Contact {
    pub normal: Vec3A,
    /// From the body's centre of mass to the wall's nearest point. For a triangle, that point's barycentric weights.
    pub arm: Vec3A,
    /// The wall's velocity at that point.
    pub velocity: Vec3A,
    /// The rate at which the normal changes as the particle slides over a curved wall, if that turns.
    pub normal_rate: Vec3A,
    /// For a triangle that has a brake, the velocity `u` of that point along its path. Otherwise zero.
    pub path_velocity: Vec3A,
    /// The pressure term that the wall feels in this substep, and the impulse that it is given besides.
    pub pressure_term: f32,
    pub impulse: Vec3A,
    /// The place in the coupling of its body, its carrier or its brake, or 0.
    pub body: usize,
    pub triangle: Option<usize>,
    /// The particle's place in its run.
    pub particle: usize,
    pub separation: f32,
    /// Below 1 if a nearer wall faces much the same way, and so stands for the same missing neighbours.
    pub share: f32,
    /// The wall's inverse effective mass along the normal.
    pub inverse_mass: f32,
    pub friction: f32,
    /// How much of the particle's surroundings it covers, and how fast the logarithm of the particle's weight falls
    /// with the separation.
    pub cover: f32,
    pub slope: f32,
    /// Whether it is expected to press on its body before the next search.
    pub is_near: bool,
    /// Whether its wall cannot give way.
    pub is_fixed: bool,
}

impl Contact {
    /// What an impulse on the wall is to its body. To a brake it is a torque of `u · p`.
    #[inline]
    pub fn wrench(&self, impulse: Vec3A) -> Spatial {
        match self.triangle {
            Some(_) => Spatial::new(impulse, Vec3A::X * self.path_velocity.dot(impulse)),
            None => Spatial::new(impulse, self.arm.cross(impulse)),
        }
    }

    /// Whether its wall is a triangle that has a brake.
    #[inline]
    pub fn is_braked(&self) -> bool {
        self.path_velocity != Vec3A::ZERO
    }

    /// Turns the plane with its body, through a substep in which the particle moves at `velocity`.
    ///
    /// ```text
    /// ṅ = ω × n + the normal's own rate       r = x − c − d n       r  the arm   c  the body's centre   d  the separation
    /// ```
    ///
    /// A plane that waited for the next search would push a little late, and so pump up a hanging pail's swing.
    #[inline]
    pub fn turn(&mut self, wall: Spatial, velocity: Vec3A, substep: f32) {
        let change = (wall.angular().cross(self.normal) + self.normal_rate) * substep;
        let parting = (velocity - wall.at(self.arm)).project_onto_normalized(self.normal);
        self.arm += (velocity - wall.linear() - parting) * substep - change * self.separation;
        self.normal = (self.normal + change).normalize_or(self.normal);
    }
}

struct PlacedBody<'a> {
    collider: Collider<'a>,
    velocity: Spatial,
    /// Takes a point at the last search to where the body would have carried it.
    carry: Transform,
    /// The box around all that it passes through until the next search.
    bounds: Aabb,
    passing: u32,
    curvature: f32,
}

/// The walls as they stand at one search.
pub(super) struct WallSearch<'a> {
    boundary: &'a Boundary<'a>,
    plan: &'a Plan,
    /// By their places in the coupling, less one.
    bodies: Vec<PlacedBody<'a>>,
    tree: Bvh,
    earlier_shifts: Vec<Spatial>,
    /// The seconds since the start of the step, and since the last search.
    time: f32,
    since: f32,
}

/// Where the bodies stood at a search, and how far each had moved.
#[derive(Default)]
pub(super) struct Placements {
    frames: Vec<Transform>,
    shifts: Vec<Spatial>,
}

type Found = ArrayVec<Contact, { MAX_CONTACTS as usize }>;

/// One particle's search.
struct Probe {
    position: Vec3A,
    searched_at: Vec3A,
    velocity: Vec3A,
    spacing: f32,
    /// How much further off than its speed can take it it looks for walls.
    margin: f32,
    found: Found,
    /// Where it must go back to, if it has crossed a wall.
    put_back: Option<Vec3A>,
}

impl<'a> WallSearch<'a> {
    /// `placements` has the bodies' at the step's last search, and is brought up to date.
    pub fn new(boundary: &'a Boundary<'a>, plan: &'a Plan, search: u32, placements: &mut Placements) -> Self {
        let interval = plan.params.interval;
        let place = |body: usize| {
            let collider = boundary.collider(body);
            let velocity = boundary.velocity(body);
            let travel = boundary.coupling.bodies[body].travel(&velocity) * interval;
            let carry =
                placements.frames.get(body - 1).map_or(Transform::IDENTITY, |last| collider.placement * last.inverse());
            PlacedBody {
                collider,
                velocity,
                carry,
                bounds: collider.bounds().padded(travel),
                passing: boundary.passing(body, plan),
                curvature: boundary.curvature(body),
            }
        };
        let bodies: Vec<_> = (1..boundary.coupling.shaped_count()).map(place).collect();
        let shifts = boundary.coupling.bodies.iter().map(|body| body.moved).collect();
        let earlier_shifts = std::mem::replace(&mut placements.shifts, shifts);
        placements.frames = bodies.iter().map(|body| body.collider.placement).collect();
        let colliding = (0..bodies.len() as u32).filter(|&index| boundary.collides(index as usize + 1));
        let tree = Bvh::of(colliding, |index| bodies[index as usize].bounds);
        let since = if search == 0 { 0.0 } else { interval };
        Self { boundary, plan, bodies, tree, earlier_shifts, time: search as f32 * interval, since }
    }

    #[inline]
    fn margin(&self, particle: &Particle) -> f32 {
        let spacing = self.plan.phases[particle.phase as usize].spacing;
        self.boundary.beds.depth_at(particle.position.into()).clamp(WALL_MARGIN * spacing, MAX_WALL_MARGIN * spacing)
    }

    fn reach(&self, margin: f32, velocity: Vec3A) -> f32 {
        margin + velocity.length() * self.plan.params.interval
    }

    /// Replaces `contacts` with those of a run of particles, in its order. Puts back any that has crossed a wall.
    pub fn find(&self, particles: &mut [Particle], contacts: &mut Vec<Contact>) {
        contacts.clear();
        let mut bodies = Vec::new();
        for (group, members) in particles.chunks_mut(GROUP).enumerate() {
            let all = members.iter().fold(Aabb::EMPTY, |all, particle| all.union(&self.bounds(particle)));
            bodies.clear();
            self.tree.query(&all, |body| bodies.push(body as usize));
            let is_clear = bodies.is_empty() && !self.boundary.surfaces.bounds.overlaps(&all);
            for (place, particle) in (group * GROUP..).zip(members) {
                if !is_clear {
                    let mut found = self.probe(particle, &bodies);
                    found.sort_by(|a, b| a.separation.order(&b.separation));
                    for (rank, contact) in found.iter().enumerate() {
                        let cosines = found[..rank].iter().map(|nearer| nearer.normal.dot(contact.normal));
                        let share = (1.0 - cosines.fold(0.0, f32::max)).max(0.0);
                        contacts.push(Contact { particle: place, share, ..*contact });
                    }
                }
                particle.searched_at = particle.position;
            }
        }
    }

    /// Only puts back. A particle that had no contact, and has not gone far, cannot have reached a wall.
    pub fn put_back(&self, particles: &mut [Particle], contacts: &[Contact]) {
        let mut bodies = Vec::new();
        let mut touching = vec![false; particles.len()];
        contacts.iter().for_each(|contact| touching[contact.particle] = true);
        for (particle, touching) in particles.iter_mut().zip(touching) {
            let spacing = self.plan.phases[particle.phase as usize].spacing;
            if touching || particle.position.distance_squared(particle.searched_at) > spacing * spacing {
                bodies.clear();
                self.tree.query(&self.bounds(particle), |body| bodies.push(body as usize));
                self.probe(particle, &bodies);
            }
            particle.searched_at = particle.position;
        }
    }

    #[inline]
    fn bounds(&self, particle: &Particle) -> Aabb {
        let reach = self.reach(self.margin(particle), particle.velocity.into());
        let [from, to] = [particle.searched_at, particle.position].map(Vec3A::from);
        Aabb::around(to, Vec3A::splat(reach)).union(&Aabb { min: from, max: from })
    }

    fn probe(&self, particle: &mut Particle, bodies: &[usize]) -> Found {
        let bounds = &self.bounds(particle);
        let [position, searched_at, velocity] =
            [particle.position, particle.searched_at, particle.velocity].map(Vec3A::from);
        let phase = &self.plan.phases[particle.phase as usize];
        let mut probe = Probe {
            position,
            searched_at,
            velocity,
            spacing: phase.spacing,
            margin: self.margin(particle),
            found: ArrayVec::new(),
            put_back: None,
        };
        for _ in 0..MAX_RETURNS {
            probe.found.clear();
            for &body in bodies
                .iter()
                .filter(|&&body| self.bodies[body].bounds.overlaps(bounds) && !phase.passes(self.bodies[body].passing))
            {
                self.meet_body(&mut probe, body + 1);
            }
            if self.boundary.surfaces.bounds.overlaps(bounds) {
                self.boundary.surfaces.tree.query(bounds, |triangle| {
                    if !phase.passes(self.boundary.surfaces.triangles[triangle as usize].passing) {
                        self.meet_triangle(&mut probe, triangle as usize);
                    }
                });
            }
            let Some(position) = probe.put_back.take() else { break };
            probe.position = position;
        }
        particle.position = probe.position.into();
        probe.found
    }

    fn meet_body(&self, probe: &mut Probe, place: usize) {
        let PlacedBody { collider, velocity, carry, curvature, .. } = &self.bodies[place - 1];
        let body = &self.boundary.coupling.bodies[place];
        let carried = velocity.at(probe.position - collider.center);
        let from = carry.point(probe.searched_at);
        let reach = self.reach(probe.margin, probe.velocity - carried).max(probe.position.distance(from));
        collider.pieces_near(probe.position, reach, |piece, near| {
            if near.distance <= reach {
                probe.check_crossing(|| collider.shape.piece(piece).placed(&collider.placement), near, from);
                let normal_rate = if velocity.angular() == Vec3A::ZERO {
                    Vec3A::ZERO
                } else {
                    let (heading, slip) =
                        (probe.velocity - carried).reject_from_normalized(near.normal).normalize_and_length();
                    let slide = CURVATURE_STEP * probe.spacing;
                    let ahead =
                        collider.shape.piece(piece).nearest(collider.to_local(probe.position + heading * slide));
                    (collider.placement.rotation * ahead.normal - near.normal) * (slip / slide)
                };
                let arm = probe.position - near.normal * near.distance - collider.center;
                let inverse_mass = body.inverse_mass_at(arm, near.normal);
                let near = Nearest { distance: near.distance + inset(*curvature, probe.spacing), ..near };
                let contact = self.contact(probe, place, near, carried, collider.friction);
                let is_fixed = !body.is_dynamic();
                probe.keep(Contact {
                    arm,
                    velocity: velocity.at(arm) + body.surface_slip(near.normal),
                    normal_rate,
                    inverse_mass,
                    is_fixed,
                    ..contact
                });
            }
        });
    }

    fn meet_triangle(&self, probe: &mut Probe, index: usize) {
        let surfaces = &self.boundary.surfaces;
        let triangle = &surfaces.triangles[index];
        let carrier = surfaces.carriers[triangle.corners[0] as usize] as usize;
        let CoupledBody { moved, inverse_mass, .. } = &self.boundary.coupling.bodies[carrier];
        let [a, b, c] = surfaces.corners(triangle, self.time + moved.angular().x).map(|corner| corner + moved.linear());
        let placement = Transform { translation: a, ..Transform::IDENTITY };
        let piece = Piece { convex: Convex::Triangle([b - a, c - a]), placement };
        let weights = nearest_in_triangle([a, b, c], probe.position);
        let own_velocity = blend(triangle.corners.map(|corner| surfaces.velocities[corner as usize]), weights);
        let carry = |twist: Spatial| twist.linear() + own_velocity * twist.angular().x;
        let velocity = own_velocity + carry(self.boundary.velocity(carrier));
        let near = piece.nearest(probe.position);
        if near.distance <= self.reach(probe.margin, probe.velocity - velocity) {
            let carried = carry(*moved - self.earlier_shifts.get(carrier).copied().unwrap_or(Spatial::ZERO));
            probe.check_crossing(|| piece, near, probe.searched_at + own_velocity * self.since + carried);
            let contact = self.contact(probe, carrier, near, velocity, triangle.friction);
            let inverse_inertia = inverse_mass.angular.x_axis.x;
            let path_velocity = if inverse_inertia > 0.0 { own_velocity } else { Vec3A::ZERO };
            let inverse_mass = inverse_mass.linear.x + inverse_inertia * path_velocity.dot(near.normal).squared();
            probe.keep(Contact { arm: weights, path_velocity, triangle: Some(index), inverse_mass, ..contact });
        }
    }

    /// The plane of a wall that moves at `velocity` and has no mass of its own.
    fn contact(&self, probe: &Probe, body: usize, near: Nearest, velocity: Vec3A, friction: f32) -> Contact {
        let Nearest { distance: separation, normal } = near;
        let closing = (velocity - probe.velocity).dot(normal).max(0.0);
        let is_near = separation - closing * self.plan.params.interval < probe.spacing;
        Contact { normal, velocity, body, separation, friction, is_near, ..Contact::default() }
    }
}

impl Probe {
    /// `from` is where the particle came from, as the piece sees it. If it met the piece on its way from outside, it is
    /// to go back to halfway there.
    fn check_crossing<'a>(&mut self, piece: impl FnOnce() -> Piece<'a>, near: Nearest, from: Vec3A) {
        let path = self.position - from;
        if self.put_back.is_none() && near.distance < path.dot(near.normal) {
            let radius = TOUCH * self.spacing;
            let hit = sweep(&piece(), from, path, radius, radius)
                .filter(|(share, near)| *share > 0.0 || near.distance > -radius);
            self.put_back = hit.map(|(share, _)| from + path * (0.5 * share));
        }
    }

    /// Keeps the nearest walls, less those that lie flush with or behind a nearer one.
    fn keep(&mut self, new: Contact) {
        // From inside a wall, or right on it, the walls that meet it would seem to lie behind it too.
        let seam = SEAM * self.spacing;
        let hides = |near: &Contact, far: &Contact| {
            let height = near.separation.max(2.0 * seam) - far.separation * near.normal.dot(far.normal);
            near.separation <= far.separation && height < seam
        };
        if self.found.iter().any(|old| hides(old, &new)) {
            return;
        }
        self.found.retain(|old| !hides(&new, old));
        if self.found.try_push(new).is_err()
            && let Some(furthest) = self.found.iter_mut().max_by(|a, b| a.separation.order(&b.separation))
            && furthest.separation > new.separation
        {
            *furthest = new;
        }
    }
}

/// How much further off a body counts than it is. A convex one covers less than the plane at its nearest point does,
/// and would otherwise displace more than its volume: by a tenth, if it is five spacings wide.
#[inline]
fn inset(curvature: f32, spacing: f32) -> f32 {
    (INSET * curvature * spacing).min(MAX_INSET) * spacing
}
