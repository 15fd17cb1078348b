//! The description of a joint: what goes into a world, and what comes back out.

use std::f32::consts::PI;

use glam::{DVec3, Quat, Vec3};

use crate::physics::body::{BodyId, BodyRef};
use crate::physics::error::{Error, MAX_SPEED, check_position, check_range, check_rotation};
use crate::physics::math::Pose;
use crate::physics::settings::{Choice, choice};

/// The largest force, torque, stiffness or damping. Its square still fits in an `f32`.
const MAX_FORCE: f32 = 1e15;
/// The largest coordinate, in metres or radians. It is as long as the largest shape.
const MAX_COORDINATE: f32 = 1e6;

choice! {
    /// What a joint leaves free. Most kinds have a *coordinate*, which limits, motors and springs act on.
    JointKind {
        /// Any rotation. The coordinate is the twist about the axis.
        Ball = "ball",
        /// Rotation about the axis. The coordinate is the angle.
        Hinge = "hinge",
        /// Travel along the axis, which is the coordinate.
        Slider = "slider",
        /// Nothing.
        Fixed = "fixed",
        /// Everything. The coordinate is the distance between the anchors.
        Distance = "distance",
        /// Rotation about the base frame's X and about the body frame's Y, which stay square to each other.
        Universal = "universal",
        /// It holds the coordinate of one hinge or slider at a ratio to another's. See [`JointDef::gear`].
        Gear = "gear",
        /// A rope over two points in the world. See [`JointDef::pulley`].
        Pulley = "pulley",
    }
}

impl JointKind {
    /// Whether it takes limits, a motor and a spring.
    pub fn is_drivable(self) -> bool {
        matches!(self, Self::Ball | Self::Hinge | Self::Slider | Self::Distance)
    }

    /// Whether it leaves just one motion free, which a gear can follow.
    pub(crate) fn is_axle(self) -> bool {
        matches!(self, Self::Hinge | Self::Slider)
    }

    /// Whether its two frames are the ends of a length, and need not meet.
    pub fn has_two_anchors(self) -> bool {
        matches!(self, Self::Distance | Self::Pulley)
    }
}

/// Drives a joint's coordinate. On a ball joint it also resists the swing, so at speed 0 it is friction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// Its speed, in rad/s or m/s. With a `position`, it is the most that the motor may use.
    pub speed: f32,
    /// The coordinate to reach and hold, if any.
    pub position: Option<f32>,
    /// The most torque or force that it can give, in N·m or N.
    pub max_force: f32,
}

impl Motor {
    /// A motor that keeps up a speed.
    pub fn at_speed(speed: f32, max_force: f32) -> Self {
        Self { speed, position: None, max_force }
    }

    /// A motor that goes to a position and holds it.
    pub fn to_position(position: f32, max_speed: f32, max_force: f32) -> Self {
        Self { speed: max_speed, position: Some(position), max_force }
    }
}

/// Pulls a joint's coordinate towards a value. On a ball joint it also straightens the swing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// The coordinate at which it does not pull.
    pub rest: f32,
    /// Its stiffness, in N/m or N·m/rad.
    pub stiffness: f32,
    /// Its damping, in N·s/m or N·m·s/rad.
    pub damping: f32,
}

impl Spring {
    /// A damped spring.
    pub fn new(rest: f32, stiffness: f32, damping: f32) -> Self {
        Self { rest, stiffness, damping }
    }
}

/// Everything that defines a joint. Start from [`JointDef::new`] or [`JointDef::rod`] and change fields.
///
/// `B` is what names a body: a handle in a world, or a place in a scene's list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointDef<B = BodyId> {
    /// What it leaves free.
    pub kind: JointKind,
    /// What `body` moves relative to, or `None` for the world.
    pub base: Option<B>,
    /// The other body.
    pub body: B,
    /// The anchor and axes in the base's own frame. The joint's axis is X.
    pub base_frame: Pose,
    /// The same in the body's own frame. The coordinate is 0 where the two frames coincide.
    pub body_frame: Pose,
    /// Whole turns that are already wound into a hinge's angle.
    pub turns: i32,
    /// The least and greatest coordinate. A rod's are equal, and a rope's least is 0.
    pub limits: Option<[f32; 2]>,
    /// For a ball joint, the widest angle between the two frames' axes.
    pub swing_limit: Option<f32>,
    /// The motor on its coordinate.
    pub motor: Option<Motor>,
    /// The spring on its coordinate.
    pub spring: Option<Spring>,
    /// Whether the two bodies still touch each other.
    pub collide: bool,
    /// The joint is removed once it carries more than this, in N.
    pub break_force: Option<f32>,
    /// The joint is removed once it carries more than this, in N·m.
    pub break_torque: Option<f32>,
    /// For a gear, the second coordinate over the first. For a pulley, how many times its second length counts.
    pub ratio: f32,
    /// For a gear, the bases of its two joints, whose bodies are `base` and `body`. It does nothing while one is missing.
    pub bases: [Option<B>; 2],
    /// For a pulley, the points in the world that its two ends hang from.
    pub over: [DVec3; 2],
}

impl JointDef {
    /// A joint at a world point and along a world axis, with the bodies as they stand now.
    pub fn new(
        kind: JointKind,
        base: Option<BodyRef>,
        body: BodyRef,
        anchor: DVec3,
        axis: Vec3,
    ) -> Result<Self, Error> {
        check_position("anchor", anchor)?;
        let axis = axis.as_dvec3().try_normalize();
        let axis = axis.ok_or_else(|| Error::invalid("axis", "must be a finite direction that is not zero"))?;
        let rotation = glam::DQuat::from_rotation_arc(DVec3::X, axis).as_quat();
        Ok(Self::between(kind, base, body, [anchor; 2], rotation))
    }

    /// A distance joint that keeps two world points, on the base and on the body, as far apart as they are now.
    pub fn rod(base: Option<BodyRef>, body: BodyRef, anchors: [DVec3; 2]) -> Self {
        let limits = Some([anchors[0].distance(anchors[1]) as f32; 2]);
        Self { limits, ..Self::between(JointKind::Distance, base, body, anchors, Quat::IDENTITY) }
    }

    /// Holds the coordinate of the second hinge or slider at `ratio` times the first's, from where they are now.
    pub fn gear(first: &Self, second: &Self, ratio: f32) -> Result<Self, Error> {
        Self::meshing([first, second], ratio)
    }

    /// A rope from a world point on the base, up `over` two points, and down to one on the body. The first length plus
    /// `ratio` times the second is its coordinate, which stays within its `limits`: at most what it is now.
    pub fn pulley(base: Option<BodyRef>, body: BodyRef, anchors: [DVec3; 2], over: [DVec3; 2], ratio: f32) -> Self {
        let def = Self { over, ratio, ..Self::between(JointKind::Pulley, base, body, anchors, Quat::IDENTITY) };
        Self { limits: Some([0.0, def.rope_length(anchors) as f32]), ..def }
    }

    fn between(kind: JointKind, base: Option<BodyRef>, body: BodyRef, anchors: [DVec3; 2], rotation: Quat) -> Self {
        let local = |owner: Pose, anchor: DVec3| Pose {
            position: owner.rotation.as_dquat().normalize().conjugate() * (anchor - owner.position),
            rotation: owner.rotation.conjugate() * rotation,
        };
        Self {
            base_frame: local(base.map(|base| base.pose()).unwrap_or_default(), anchors[0]),
            body_frame: local(body.pose(), anchors[1]),
            ..Self::bare(kind, base.map(|base| base.id()), body.id())
        }
    }
}

impl<B: Copy + PartialEq> JointDef<B> {
    /// A joint with no limits, and both frames at the origins of its bodies.
    pub(crate) fn bare(kind: JointKind, base: Option<B>, body: B) -> Self {
        Self {
            kind,
            base,
            body,
            base_frame: Pose::default(),
            body_frame: Pose::default(),
            turns: 0,
            limits: None,
            swing_limit: None,
            motor: None,
            spring: None,
            collide: kind == JointKind::Pulley,
            break_force: None,
            break_torque: None,
            ratio: 1.0,
            bases: [None; 2],
            over: [DVec3::ZERO; 2],
        }
    }

    /// A gear between two joints.
    pub(crate) fn meshing([first, second]: [&Self; 2], ratio: f32) -> Result<Self, Error> {
        if ![first, second].iter().all(|joint| joint.kind.is_axle()) {
            return Err(Error::invalid("joints", "must be hinges or sliders"));
        }
        if (first.base, first.body) == (second.base, second.body) {
            return Err(Error::invalid("joints", "must not join the same bodies"));
        }
        Ok(Self {
            ratio,
            bases: [first.base, second.base],
            ..Self::bare(JointKind::Gear, Some(first.body), second.body)
        })
    }

    /// Whether it is a gear, and `other` is its joint on that side.
    pub(crate) fn meshes_with(&self, side: usize, other: &Self) -> bool {
        self.kind == JointKind::Gear
            && other.kind.is_axle()
            && (other.base, Some(other.body)) == (self.bases[side], [self.base, Some(self.body)][side])
    }

    /// A pulley's coordinate, if its ends are at these world points.
    pub(crate) fn rope_length(&self, anchors: [DVec3; 2]) -> f64 {
        anchors[0].distance(self.over[0]) + f64::from(self.ratio) * anchors[1].distance(self.over[1])
    }

    /// The same joint with its bodies named another way, unless `rename` does not know one of them.
    pub(crate) fn rebound<C>(&self, rename: impl Fn(B) -> Option<C>) -> Option<JointDef<C>> {
        let renamed = |body: Option<B>| body.map_or(Some(None), |body| rename(body).map(Some));
        Some(JointDef {
            kind: self.kind,
            base: renamed(self.base)?,
            body: rename(self.body)?,
            base_frame: self.base_frame,
            body_frame: self.body_frame,
            turns: self.turns,
            limits: self.limits,
            swing_limit: self.swing_limit,
            motor: self.motor,
            spring: self.spring,
            collide: self.collide,
            break_force: self.break_force,
            break_torque: self.break_torque,
            ratio: self.ratio,
            bases: [renamed(self.bases[0])?, renamed(self.bases[1])?],
            over: self.over,
        })
    }

    /// Checks every value's range, and that it applies to this kind of joint.
    pub fn validate(&self) -> Result<(), Error> {
        if self.base == Some(self.body) && (self.kind != JointKind::Gear || self.bases[0] == self.bases[1]) {
            return Err(Error::invalid("bodies", "must be two different bodies"));
        }
        for frame in [self.base_frame, self.body_frame] {
            check_position("anchor", frame.position)?;
            check_rotation(frame.rotation)?;
        }
        let (fixed, ball) = (!self.kind.is_drivable(), self.kind == JointKind::Ball);
        let misplaced = [
            ("limits", self.limits.is_some() && fixed && self.kind != JointKind::Pulley),
            ("motor", self.motor.is_some() && fixed),
            ("spring", self.spring.is_some() && fixed),
            ("swing_limit", self.swing_limit.is_some() && !ball),
            ("bases", self.bases != [None; 2] && self.kind != JointKind::Gear),
        ];
        if let Some((key, _)) = misplaced.into_iter().find(|(_, misplaced)| *misplaced) {
            return Err(Error::invalid(key, format!("does not apply to a {} joint", self.kind.name())));
        }
        check_range("turns", self.turns, -100_000..=100_000)?;
        self.validate_coordinate()?;
        if !(1e-6..=1e6).contains(&if self.kind == JointKind::Gear { self.ratio.abs() } else { self.ratio }) {
            let sign = if self.kind == JointKind::Gear { ", of either sign" } else { "" };
            return Err(Error::invalid("ratio", format!("must be from 0.000001 to 1000000{sign}")));
        }
        self.over.into_iter().try_for_each(|point| check_position("over", point))?;
        if self.swing_limit.is_some_and(|limit| !(0.0..=PI).contains(&limit)) {
            return Err(Error::invalid("swing_limit", "must be between zero and half a turn"));
        }
        check_range("break_force", self.break_force.unwrap_or(0.0), 0.0..=MAX_FORCE)?;
        check_range("break_torque", self.break_torque.unwrap_or(0.0), 0.0..=MAX_FORCE)
    }

    fn validate_coordinate(&self) -> Result<(), Error> {
        let coordinate = |key, value: f32| match self.kind {
            JointKind::Ball if value.abs() > PI => Err(Error::invalid(key, "must be within half a turn of zero")),
            JointKind::Distance | JointKind::Pulley => check_range(key, value, 0.0..=MAX_COORDINATE),
            _ => check_range(key, value, -MAX_COORDINATE..=MAX_COORDINATE),
        };
        if let Some([least, greatest]) = self.limits {
            coordinate("limits", least)?;
            coordinate("limits", greatest)?;
            if least > greatest {
                return Err(Error::invalid("limits", "must give the lower limit first"));
            }
        }
        if let Some(Motor { speed, position, max_force }) = self.motor {
            check_range("speed", speed, -MAX_SPEED..=MAX_SPEED)?;
            coordinate("position", position.unwrap_or(0.0))?;
            check_range("max_force", max_force, 0.0..=MAX_FORCE)?;
        }
        if let Some(Spring { rest, stiffness, damping }) = self.spring {
            coordinate("rest", rest)?;
            check_range("stiffness", stiffness, 0.0..=MAX_FORCE)?;
            check_range("damping", damping, 0.0..=MAX_FORCE)?;
        }
        Ok(())
    }
}
