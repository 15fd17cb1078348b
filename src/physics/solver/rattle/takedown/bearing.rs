//! A contact as the takedown sees it: the forces that a lower body puts on an upper one.

use glam::{Mat3A, Mat4, Vec3A, Vec4};

use crate::physics::body::Frame;
use crate::physics::collision::Manifold;
use crate::physics::constraint::LEAST_SPREAD;
use crate::physics::math::{Spatial, outer};

#[derive(Clone, Copy, Default)]
pub(super) struct Forces {
    normal: Vec4,
    /// The friction acts at the centre of pressure, with this torque about it.
    friction: Vec3A,
    torque: Vec3A,
    /// The force and the torque that they all put on the upper body.
    pub wrench: Spatial,
}

impl Forces {
    #[inline]
    fn add_up(&mut self, normal: Vec3A, load: f32, center: Vec3A) {
        let force = normal * load + self.friction;
        self.wrench = Spatial::new(force, center.cross(force) + self.torque);
    }
}

/// The sums `Σ w`, `Σ w r` and `Σ w r rᵀ` over some weighted points.
#[derive(Clone, Copy)]
pub(super) struct Moments(f32, Vec3A, Mat3A);

impl Moments {
    pub const ZERO: Self = Self(0.0, Vec3A::ZERO, Mat3A::ZERO);

    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }

    /// The field `u + θ × r` whose forces `w (u + θ × r)` add up to a wrench. The points are taken to be `least_spread`
    /// square metres wide, so a turn that they cannot resist gets a small field and not a huge one.
    pub fn field_for(self, wrench: Spatial, least_spread: f32) -> Option<Spatial> {
        let Self(weight, first, second) = self;
        (weight > 0.0).then(|| {
            let center = first / weight;
            let spread = second / weight - outer(center, center);
            let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z + least_spread;
            let inertia = Mat3A::IDENTITY - spread / trace;
            let turn = inertia.inverse() * ((wrench.angular() - center.cross(wrench.linear())) / (weight * trace));
            Spatial::new(wrench.linear() / weight - turn.cross(center), turn)
        })
    }
}

/// Vectors are in world axes, forces are on the upper body, and arms are from its centre of mass.
#[derive(Clone, Copy, Default)]
pub(super) struct Bearing {
    /// The lower body's slot, and then the upper one's.
    pub slots: [u32; 2],
    /// It is 1 if the upper body is the manifold's incident one, and else −1.
    sign: f32,
    friction: f32,
    normal: Vec3A,
    /// From the lower centre of mass to the upper.
    offset: Vec3A,
    /// The `x`, `y` and `z` of the four arms.
    arms: [Vec4; 3],
    /// What each point weighs beyond its force, so that one which touches can begin to carry.
    least_weights: Vec4,
    pub found: Forces,
    pub forces: Forces,
}

impl Bearing {
    /// `upper` is 1 for the incident body and 0 for the reference. `least_weight` is a force that points upwards.
    #[inline]
    pub fn new(manifold: &Manifold, frames: [&Frame; 2], slots: [u32; 2], upper: usize, least_weight: Vec3A) -> Self {
        let sign = if upper == 1 { 1.0 } else { -1.0 };
        let normal = manifold.world_normal(frames[0]);
        let offset = frames[0].offset_to(frames[1]);
        let [x, y, z] = [0, 1, 2].map(|axis| Vec4::from(manifold.points.map(|point| point.position[axis])));
        let axes = Mat3A::from_quat(frames[1].rotation);
        let cores = [0, 1, 2].map(|axis| x * axes.x_axis[axis] + y * axes.y_axis[axis] + z * axes.z_axis[axis]);
        let gaps = along(&cores, normal) + normal.dot(offset) - Vec4::from(manifold.points.map(|point| point.height));
        let shift = if upper == 1 { Vec3A::ZERO } else { offset } - normal * manifold.normal.radius;
        let slop = Vec4::splat(frames[0].slop().min(frames[1].slop()));
        let arms = [0, 1, 2].map(|axis| cores[axis] + shift[axis]);
        let mut found = Forces {
            normal: manifold.normal_forces.into(),
            friction: manifold.friction_force * sign,
            torque: manifold.friction_torque * sign,
            wrench: Spatial::ZERO,
        };
        let load = found.normal.element_sum();
        found.add_up(normal * sign, load, moment(&arms, found.normal) / load.max(f32::MIN_POSITIVE));
        Self {
            slots: [slots[1 - upper], slots[upper]],
            sign,
            friction: manifold.parameters.friction,
            normal: normal * sign,
            offset: offset * sign,
            arms,
            least_weights: Vec4::select(
                gaps.cmple(slop),
                Vec4::splat((least_weight.dot(normal) * sign).max(0.0)),
                Vec4::ZERO,
            ),
            found,
            forces: found,
        }
    }

    /// Forgets the forces that it was found with.
    pub fn unload(&mut self) {
        (self.found, self.forces) = Default::default();
    }

    /// Gives the manifold its new forces, which the next descent then starts from.
    #[inline]
    pub fn store(&mut self, manifold: &mut Manifold) {
        self.found = self.forces;
        manifold.normal_forces = self.forces.normal.into();
        manifold.solver_state = Manifold::BALANCED;
        manifold.friction_force = self.forces.friction * self.sign;
        manifold.friction_torque = self.forces.torque * self.sign;
    }

    /// What a wrench on the upper body does to the lower.
    #[inline]
    pub fn reaction(&self, wrench: Spatial) -> Spatial {
        Spatial::new(-wrench.linear(), wrench.linear().cross(self.offset) - wrench.angular())
    }

    pub fn load(&self) -> f32 {
        self.forces.normal.element_sum()
    }

    /// Whether it carries any load, or could.
    #[inline]
    pub fn can_carry(&self) -> bool {
        (self.forces.normal + self.least_weights).max_element() > 0.0
    }

    /// Each point's share of a change goes by its force. After the first try, a point with none has had its chance.
    #[inline]
    pub fn weights(&self, is_first: bool) -> Vec4 {
        if is_first { self.forces.normal + self.least_weights } else { self.forces.normal }
    }

    #[inline]
    pub fn moments(&self, weights: Vec4) -> Moments {
        let [x, y, z] = self.arms.map(|arms| moment(&self.arms, weights * arms));
        Moments(weights.element_sum(), moment(&self.arms, weights), Mat3A::from_cols(x, y, z))
    }

    /// Adds the force `w (u + θ × r)` at each point. Returns the change of its wrench, and whether that had to be cut
    /// short, since a point can only push, and friction has its limit.
    #[inline]
    pub fn add(&mut self, weights: Vec4, Moments(weight, first, second): Moments, field: Spatial) -> (Spatial, bool) {
        let normal = self.normal;
        let (shift, turn) = (field.linear(), field.angular());
        let force = shift * weight + turn.cross(first);
        let trace = second.x_axis.x + second.y_axis.y + second.z_axis.z;
        let twist = normal.dot(self.forces.wrench.angular() + first.cross(shift) + turn * trace - second * turn);

        let pushes = self.forces.normal + weights * (along(&self.arms, normal.cross(turn)) + normal.dot(shift));
        self.forces.normal = pushes.max(Vec4::ZERO);
        let load = self.forces.normal.element_sum();
        let shares = self.forces.normal / load.max(f32::MIN_POSITIVE);
        let center = moment(&self.arms, shares);
        let [x, y, z] = [0, 1, 2].map(|axis| self.arms[axis] - center[axis]);
        let spread = shares.dot(x * x + y * y + z * z);
        let friction = self.forces.friction + force.reject_from_normalized(normal);
        // A lone point has no twist but its resistance to rolling, which stays as it is.
        let can_twist = spread > LEAST_SPREAD;
        let twist = if can_twist { twist - normal.dot(center.cross(friction)) } else { 0.0 };
        let needed = (friction.length_squared() + twist * twist / spread.max(LEAST_SPREAD)).sqrt();
        let slips = needed > self.friction * load;
        let scale = if slips { self.friction * load / needed } else { 1.0 };
        self.forces.friction = friction * scale;
        if can_twist {
            self.forces.torque += normal * (twist * scale - normal.dot(self.forces.torque));
        }
        let before = self.forces.wrench;
        self.forces.add_up(normal, load, center);
        (self.forces.wrench - before, slips || pushes.min_element() < 0.0)
    }
}

/// Each of four vectors, dotted with a direction.
#[inline]
fn along([x, y, z]: &[Vec4; 3], direction: Vec3A) -> Vec4 {
    *x * direction.x + *y * direction.y + *z * direction.z
}

/// `Σ w r`
#[inline]
fn moment([x, y, z]: &[Vec4; 3], weights: Vec4) -> Vec3A {
    let terms = Mat4::from_cols(*x * weights, *y * weights, *z * weights, Vec4::ZERO).transpose();
    Vec3A::from_vec4(terms.x_axis + terms.y_axis + terms.z_axis + terms.w_axis)
}
