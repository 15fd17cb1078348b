//! A scene that every engine can build, in metres, kilograms and seconds.

use serde_derive::{Deserialize, Serialize};

pub type Vector = [f32; 3];

pub const GRAVITY: f32 = 9.81;
pub const TIME_STEP: f32 = 1.0 / 60.0;
pub const FRICTION: f32 = 0.6;
pub const DENSITY: f32 = 1000.0;

#[derive(Default, Serialize, Deserialize)]
pub struct Scene {
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub matter: Vec<Matter>,
    /// For Topple alone.
    pub train: Option<Train>,
    pub sleep: bool,
    /// Steps taken before the clock starts.
    pub lead_in: u32,
    pub steps: u32,
    /// The points of matter are noted once in this many steps.
    pub sample_interval: u32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C)]
pub struct Pose {
    pub position: Vector,
    pub rotation: [f32; 4],
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Dynamic,
    Static,
    Kinematic,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Shape {
    /// Its full extents.
    Box(Vector),
    Sphere {
        radius: f32,
    },
    /// Along Y. The length is that of the straight part.
    Capsule {
        radius: f32,
        length: f32,
    },
    Hull(Vec<Vector>),
    Mesh {
        vertices: Vec<Vector>,
        triangles: Vec<[u32; 3]>,
    },
    /// The centre and full extents of each.
    Boxes(Vec<[Vector; 2]>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Body {
    pub kind: Kind,
    pub shape: Shape,
    pub pose: Pose,
    pub velocity: Vector,
    pub spin: Vector,
    pub density: f32,
    /// For Topple alone: the strength in J/m² at which it shatters like stone, and its smallest piece.
    pub breaks: Option<[f32; 2]>,
}

/// Makes the joints a train of gears. A motor turns the first.
#[derive(Serialize, Deserialize)]
pub struct Train {
    pub speed: f32,
    /// Of each joint after the first to the one before it.
    pub ratios: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct Joint {
    pub bodies: [usize; 2],
    /// In each body's own frame. The joint's axis is X.
    pub frames: [Pose; 2],
    pub freedom: Freedom,
}

/// What a joint leaves free, in radians.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Freedom {
    Ball,
    Socket { swing: f32, twist: f32 },
    Hinge { limits: Option<[f32; 2]> },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Matter {
    /// A level square of `points` by `points`, centred on `center`. If it is `hung`, its edge at least Z is held.
    Cloth { center: Vector, side: f32, points: u32, mass: f32, hung: bool, self_collision: bool },
    /// A cube of `cells` cubed, standing on the origin, with a Poisson's ratio of zero.
    Jelly { side: f32, cells: u32, young: f32 },
    /// A block of water at the end of least X of a tank that is as wide as it is.
    Dam { block: Vector, tank_length: f32, spacing: f32 },
    /// A block of this many grains along each axis, with the middle of its base at `foot`.
    Grains { counts: [u32; 3], radius: f32, foot: Vector },
    /// A fountain with this many particles in the air.
    Sparks { count: u32 },
}

/// How hard a peer works, where its defaults do not give the accuracy that a load asks for.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Effort {
    pub substeps: Option<u32>,
    /// For Rapier, the frequency of a cloth's threads in hertz. For Salva, the density error that it allows.
    pub stiffness: Option<f32>,
    /// For rigid bodies: each doubles its substeps, and makes its contacts and joints four times as stiff.
    pub doublings: u8,
}

impl Effort {
    pub fn refinement(&self) -> f32 {
        f32::from(1_u16 << self.doublings)
    }
}
