//! A body as the engine stores it.

use std::sync::Arc;

use glam::{Mat3A, Quat, Vec3A};

use super::def::{BodyDef, BodyKind, Mass};
use super::frame::{FAST_SHARE, Frame};
use super::layers::Layers;
use super::sleep_timer::SleepTimer;
use super::traits::Traits;
use crate::physics::math::{Aabb, Pose, Spatial, Transform, unit};
use crate::physics::settings::{Ccd, Detection, Settings};
use crate::physics::shape::Shape;

/// How far a broad-phase box reaches past its body, in metres, so that small moves leave the tree alone.
pub(crate) const PROXY_PADDING: f32 = 0.05;
/// A broad-phase box also covers this many steps of travel, so that a steady move seldom needs a new one.
const PROXY_LOOKAHEAD_STEPS: f32 = 4.0;
/// That travel is at most this share of the body's radius. Longer boxes make more pairs than they save updates.
const PROXY_LOOKAHEAD_SHARE: f32 = 0.75;
/// At full activity, a loose body may sink unforeseen by this share of its thickness. The way out is then still the way in.
const MAX_SINK_SHARE: f32 = 0.5;

/// The rest of a body. A collision test needs only its second cache line, and a solver its first three.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Body {
    pub velocity: Spatial,
    /// The force and torque for the next step.
    pub load: Spatial,

    /// The centre of mass, in the collider's frame.
    pub collider_center: Vec3A,
    /// What collides: the shape, a dynamic mesh's stand-in, or a bounding sphere.
    pub collider: Shape,
    pub friction: f32,
    pub restitution: f32,
    pub rolling_resistance: f32,
    pub collidable: bool,
    /// Whether its locks, or a joint to an obstacle, fix the axis that it turns about.
    pub guided: bool,
    /// Whether it has any joint.
    pub jointed: bool,
    /// Whether it has `rare`, which lies in a line that is seldom fetched.
    is_rare: bool,
    /// The odometer reading at which the body could have left its broad-phase box.
    pub refit_at: f64,
    pub linear_damping: f32,
    pub angular_damping: f32,

    /// The rotation from the principal axes to the body's frame.
    pub axes: Quat,
    /// The principal moments of inertia.
    pub moments: Vec3A,
    /// The centre of mass, in the shape's frame.
    pub local_center: Vec3A,
    pub mass: f32,
    pub given_mass: Mass,
    pub shape: Shape,
    pub sleep_timer: SleepTimer,
    /// The bodies of a sleeping island form a ring.
    pub next_asleep: u32,
    pub rare: Option<Arc<Traits>>,
}

impl Body {
    /// `def` must be valid.
    pub fn new(def: BodyDef, detection: Detection) -> (Self, Frame) {
        let distribution =
            if def.kind == BodyKind::Dynamic { def.shape.solid_mass_properties() } else { def.shape.mass_properties() };
        let mass = match def.mass {
            Mass::Density(density) => density * distribution.volume,
            Mass::Total(mass) => mass,
        };
        let velocity = Spatial::new(def.velocity.into(), def.angular_velocity.into());
        let rare = Traits::of(&def).map(Arc::new);
        let center =
            def.center_of_mass.filter(|_| def.kind == BodyKind::Dynamic).map_or(distribution.center, Vec3A::from);
        let mut body = Self {
            is_rare: rare.is_some(),
            rare,
            velocity: if def.kind == BodyKind::Static { Spatial::ZERO } else { velocity },
            load: Spatial::ZERO,
            axes: distribution.axes,
            moments: mass * distribution.moments,
            linear_damping: def.linear_damping,
            angular_damping: def.angular_damping,
            collidable: def.collidable && !def.sensor,
            guided: false,
            jointed: false,
            refit_at: 0.0,
            local_center: center,
            collider_center: center,
            collider: def.shape.clone(),
            shape: def.shape,
            friction: def.friction,
            restitution: def.restitution,
            rolling_resistance: def.rolling_resistance,
            mass,
            given_mass: def.mass,
            sleep_timer: SleepTimer::default(),
            next_asleep: 0,
        };
        let inverse_mass = if def.kind == BodyKind::Dynamic { mass.recip() } else { 0.0 };
        let mut frame = Frame { inverse_mass, kind: def.kind, ..Frame::default() };
        body.place(&mut frame, Pose { position: def.position, rotation: def.rotation });
        body.set_detection(&mut frame, detection);
        (body.guided, body.velocity) = (body.traits().locks.turns() > 1, body.unlocked(body.velocity));
        (body, frame)
    }

    #[inline]
    pub fn traits(&self) -> &Traits {
        static ORDINARY: Traits = Traits::NONE;
        // Inlined, it would become a select that fetches the line of `rare` for every body.
        #[cold]
        #[inline(never)]
        fn own(body: &Body) -> &Traits {
            body.rare.as_deref().unwrap_or(&ORDINARY)
        }
        if self.is_rare { own(self) } else { &ORDINARY }
    }

    #[inline]
    pub fn is_ordinary(&self) -> bool {
        !self.is_rare
    }

    #[inline]
    pub fn can_touch(&self, other: &Self) -> bool {
        self.collidable
            && other.collidable
            && !(self.is_rare && other.is_rare && self.traits().layers.passes_through(&other.traits().layers))
    }

    /// Whether it touches matter that has these layers.
    pub fn touches(&self, matter: &Layers) -> bool {
        self.collidable && !matter.passes_through(&self.traits().layers)
    }

    #[inline]
    pub fn gravity(&self, settings: &Settings) -> Vec3A {
        Vec3A::from(settings.gravity) * self.traits().gravity_scale
    }

    /// In world axes.
    pub fn surface_velocity(&self, frame: &Frame) -> Vec3A {
        if self.is_rare { frame.rotation * self.traits().surface_velocity } else { Vec3A::ZERO }
    }

    /// A motion, without its parts along the body's locked axes.
    #[inline]
    pub fn unlocked(&self, motion: Spatial) -> Spatial {
        if self.is_rare { self.traits().locks.masked(motion) } else { motion }
    }

    /// What collides, unless bodies are taken as spheres.
    pub fn true_collider(&self, frame: &Frame) -> &Shape {
        if frame.is_dynamic() { self.shape.solid() } else { &self.shape }
    }

    pub fn set_detection(&mut self, frame: &mut Frame, detection: Detection) {
        frame.radius = self.true_collider(frame).radius_about(self.local_center);
        (self.collider, self.collider_center) = if detection == Detection::Spheres && frame.kind != BodyKind::Static {
            (Shape::Sphere { radius: frame.radius }, Vec3A::ZERO)
        } else {
            (self.true_collider(frame).clone(), self.local_center)
        };
        frame.thickness = self.collider.thickness();
    }

    pub fn place(&self, frame: &mut Frame, pose: Pose) {
        frame.rotation = unit(pose.rotation);
        frame.center = pose.position + (frame.rotation * self.local_center).as_dvec3();
    }

    pub fn pose(&self, frame: &Frame) -> Pose {
        Pose { position: frame.center - (frame.rotation * self.local_center).as_dvec3(), rotation: frame.rotation }
    }

    pub fn bounds(&self, frame: &Frame) -> Aabb {
        let origin = frame.center - (frame.rotation * self.collider_center).as_dvec3();
        self.collider.bounds(frame.rotation).placed_at(origin)
    }

    /// The distance from the centre of mass to the furthest point that a turn can bring into a collision.
    #[inline]
    pub fn swing_radius(&self, frame: &Frame) -> f32 {
        frame.radius - self.collider.convex_radius()
    }

    /// Whether nothing about it asks for exact impacts: it has no joint and does not bounce.
    #[inline]
    pub fn is_loose(&self) -> bool {
        !self.jointed && self.restitution == 0.0
    }

    /// How far its impacts may go unforeseen, from 0 to 1. A first-order solver gains nothing from an exact moment.
    #[inline]
    fn laxity(&self, frame: &Frame, settings: &Settings, activity: f32) -> f32 {
        match (self.is_loose(), settings.is_second_order()) {
            (true, false) => 1.0,
            (true, true) if frame.is_dynamic() => activity,
            _ => 0.0,
        }
    }

    /// How far a step must move it for its contacts to be predicted, and how far its turn counts as moving it.
    #[inline]
    pub fn reach_and_swing(&self, frame: &Frame, settings: &Settings, activity: f32) -> [f32; 2] {
        let laxity = self.laxity(frame, settings, activity);
        let turn = (self.velocity.angular().length() * settings.time_step()).min(2.0);
        let reach = (laxity * MAX_SINK_SHARE * frame.thickness).max(FAST_SHARE * frame.margin());
        [reach, (1.0 - laxity) * turn * self.swing_radius(frame)]
    }

    /// The move that it is about to make and how far its turn swings it, if it is fast and contacts are predicted.
    #[inline]
    pub fn predicted_move(&self, frame: &Frame, settings: &Settings, activity: f32) -> Option<(Vec3A, f32)> {
        let time_step = settings.time_step();
        let fall = if frame.is_dynamic() { self.gravity(settings) * (0.5 * time_step) } else { Vec3A::ZERO };
        let travel = (self.velocity.linear() + fall) * time_step;
        let [reach, swing] = self.reach_and_swing(frame, settings, activity);
        (travel.length() + swing > reach && settings.ccd == Ccd::Toi).then_some((travel, swing))
    }

    /// The box that must stay inside the body's broad-phase box.
    pub fn contact_bounds(&self, frame: &Frame, predicted: Option<(Vec3A, f32)>) -> Aabb {
        let (travel, swing) = predicted.unwrap_or_default();
        self.bounds(frame).padded(0.5 * frame.margin() + swing).swept(travel)
    }

    /// A broad-phase box around `needed`, with room for the body to move.
    pub fn proxy_bounds(&self, frame: &Frame, needed: &Aabb, time_step: f32) -> Aabb {
        let padding = if frame.kind == BodyKind::Static { 0.0 } else { PROXY_PADDING.min(0.25 * frame.radius) };
        let ahead = self.velocity.linear() * (PROXY_LOOKAHEAD_STEPS * time_step);
        needed.padded(padding).swept(ahead.clamp_length_max(PROXY_LOOKAHEAD_SHARE * frame.radius))
    }

    /// Turns a placement of the other body's centre of mass into one of its shape, in this body's shape.
    pub fn shape_view(&self, other: &Self, view: &Transform) -> Transform {
        Transform { translation: view.point(-other.collider_center) + self.collider_center, ..*view }
    }

    pub fn is_isotropic(&self) -> bool {
        self.moments == Vec3A::splat(self.moments.x)
    }

    /// Whether the sweeps follow its inertia as it turns. A joint would open if its gyroscopic motion came after them.
    #[inline]
    pub fn is_top(&self, settings: &Settings) -> bool {
        self.jointed
            && !self.is_isotropic()
            && settings.is_second_order()
            && settings.rotation
            && self.traits().locks.turns() == 0
    }

    /// `M v`
    #[inline]
    pub fn momentum(&self, frame: &Frame) -> Spatial {
        let axes = frame.rotation * self.axes;
        Spatial::new(
            self.mass * self.velocity.linear(),
            axes * (self.moments * (axes.conjugate() * self.velocity.angular())),
        )
    }

    /// `M⁻¹` times an impulse, for a dynamic body.
    #[inline]
    pub fn response(&self, frame: &Frame, impulse: Spatial) -> Spatial {
        let axes = frame.rotation * self.axes;
        Spatial::new(
            frame.inverse_mass * impulse.linear(),
            axes * (axes.conjugate() * impulse.angular() / self.moments),
        )
    }

    /// `I⁻¹` in world axes, with no moment taken to be below `least`. It is zero unless the body is dynamic.
    pub fn inverse_inertia(&self, frame: &Frame, least: f32) -> Mat3A {
        if !frame.is_dynamic() {
            return Mat3A::ZERO;
        }
        let inverse = self.moments.max(Vec3A::splat(least)).recip();
        if self.is_isotropic() {
            return Mat3A::from_diagonal(inverse.into());
        }
        let axes = Mat3A::from_quat(frame.rotation * self.axes);
        Mat3A::from_cols(axes.x_axis * inverse.x, axes.y_axis * inverse.y, axes.z_axis * inverse.z) * axes.transpose()
    }
}
