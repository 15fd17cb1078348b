//! The masses and the velocities of a body's pieces. They move as one, and swell about their centre of mass.
//!
//! ```text
//! mᵢ = m Vᵢ / Σ V                  Vᵢ, rᵢ   a piece's volume, and its place from the centre of mass of all
//! ω′ = (Σ Iᵢ)⁻¹ I ω                Iᵢ       its inertia about that centre
//! vᵢ = v + ω′ × rᵢ + κ rᵢ          ½ κ² Σ mᵢ rᵢ² = the energy of the burst
//! ```
//!
//! The swelling has no momentum and no angular momentum, so both are kept.

use glam::{DMat3, DVec3, Vec3};

use crate::physics::body::{BodyDef, BodyKind, BodyRef, Mass};
use crate::physics::math::precise_outer;
use crate::physics::shape::Shape;

/// One piece of a body. It has the body's axes.
pub(crate) struct Shard {
    pub def: BodyDef,
    /// Its origin, in the body's frame.
    pub offset: Vec3,
}

/// Each shape comes with its offset. `burst` is in joules.
pub(super) fn shards(body: BodyRef, shapes: Vec<(Shape, Vec3)>, burst: f32) -> Vec<Shard> {
    let (whole, pose) = (body.to_def(), body.pose());
    let solids: Vec<_> = shapes.iter().map(|(shape, offset)| (shape.mass_properties(), offset.as_dvec3())).collect();
    let volume: f64 = solids.iter().map(|(solid, _)| f64::from(solid.volume)).sum();
    let density = f64::from(body.mass()) / volume;
    let points: Vec<_> = solids
        .iter()
        .map(|(solid, offset)| (density * f64::from(solid.volume), offset + solid.center.as_dvec3()))
        .collect();
    let center = points.iter().map(|(mass, place)| place * mass).sum::<DVec3>() / f64::from(body.mass());
    let mut inertia = DMat3::ZERO;
    for ((solid, _), &(mass, place)) in solids.iter().zip(&points) {
        let (axes, arm) = (DMat3::from_quat(solid.axes.as_dquat().normalize()), place - center);
        let own = axes * DMat3::from_diagonal(solid.moments.as_dvec3()) * axes.transpose();
        inertia += (own + DMat3::IDENTITY * arm.length_squared() - precise_outer(arm, arm)) * mass;
    }
    let into_body = |vector: Vec3| (pose.rotation.conjugate() * vector).as_dvec3();
    let (old_spin, momentum) = (into_body(body.angular_velocity()), into_body(body.angular_momentum()));
    let spin = inertia.inverse_or_zero() * momentum;
    // The hulls that stand in for a mesh may have less inertia than it has, and must not gain energy by that.
    let spin = spin * (momentum.dot(old_spin) / momentum.dot(spin)).sqrt().min(1.0);
    let spread: f64 = points.iter().map(|(mass, place)| mass * place.distance_squared(center)).sum();
    let swelling = if spread > 0.0 { (2.0 * f64::from(burst) / spread).sqrt() } else { 0.0 };

    let smallest_piece = whole.strength.map(|_| whole.least_piece()).or(whole.smallest_piece);
    let shard = |((shape, offset), (mass, place)): ((Shape, Vec3), (f64, DVec3))| {
        let arm = place - center;
        let def = BodyDef {
            kind: BodyKind::Dynamic,
            shape,
            position: pose.to_world(offset),
            velocity: whole.velocity + pose.rotation * (spin.cross(arm) + arm * swelling).as_vec3(),
            angular_velocity: pose.rotation * spin.as_vec3(),
            mass: Mass::Density((density as f32).clamp(1e-3, 1e9)),
            center_of_mass: None,
            thrust: whole.thrust * (mass as f32 / body.mass()),
            smallest_piece,
            ..whole.clone()
        };
        Shard { def, offset }
    };
    shapes.into_iter().zip(points).map(shard).collect()
}
