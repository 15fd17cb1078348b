//! Jolt at its defaults, but with no damping, as the others have none.
//!
//! Every `unsafe` block here calls `jolt/adapter.cpp` with the one world, and with lists that outlive the call.

use std::f32::consts::PI;
use std::ffi::c_void;

use topple_bench::scene::{FRICTION, Freedom, GRAVITY, Joint, Kind, Pose, Scene, Shape, TIME_STEP, Vector};
use topple_bench::worker::{Engine, Failure, Job};

type Handle = *const c_void;

#[repr(C)]
struct BodyDef {
    motion: u32,
    pose: Pose,
    velocity: Vector,
    spin: Vector,
    density: f32,
    friction: f32,
}

unsafe extern "C" {
    fn jolt_new(threads: i32, capacity: u32, gravity: f32, sleep: bool, slop: f32) -> Handle;
    fn jolt_box(size: &Vector) -> Handle;
    fn jolt_sphere(radius: f32) -> Handle;
    fn jolt_capsule(radius: f32, length: f32) -> Handle;
    fn jolt_hull(points: *const Vector, count: usize) -> Handle;
    fn jolt_mesh(vertices: *const Vector, vertex_count: usize, indices: *const u32, index_count: usize) -> Handle;
    fn jolt_boxes(boxes: *const Vector, count: usize) -> Handle;
    fn jolt_add_body(world: Handle, shape: Handle, def: &BodyDef);
    fn jolt_add_ball(world: Handle, first: u32, second: u32, frame: &Pose);
    fn jolt_add_socket(world: Handle, first: u32, second: u32, frame: &Pose, swing: f32, twist: f32);
    fn jolt_add_hinge(world: Handle, first: u32, second: u32, frame: &Pose, lower: f32, upper: f32);
    fn jolt_start(world: Handle);
    fn jolt_step(world: Handle, time: f32, steps: i32) -> bool;
    fn jolt_pose(world: Handle, body: usize, pose: &mut Pose);
    fn jolt_awake_bodies(world: Handle) -> u32;
}

pub struct Jolt {
    world: Handle,
    bodies: usize,
    collision_steps: i32,
}

fn shape(shape: &Shape) -> Result<Handle, Failure> {
    let made = unsafe {
        match *shape {
            Shape::Box(ref size) => jolt_box(size),
            Shape::Sphere { radius } => jolt_sphere(radius),
            Shape::Capsule { radius, length } => jolt_capsule(radius, length),
            Shape::Hull(ref points) => jolt_hull(points.as_ptr(), points.len()),
            Shape::Mesh { ref vertices, ref triangles } => {
                jolt_mesh(vertices.as_ptr(), vertices.len(), triangles.as_flattened().as_ptr(), 3 * triangles.len())
            }
            Shape::Boxes(ref boxes) => jolt_boxes(boxes.as_flattened().as_ptr(), 2 * boxes.len()),
        }
    };
    Ok((!made.is_null()).then_some(made).ok_or("Jolt refused a shape")?)
}

impl Jolt {
    pub fn new(Job { scene, threads, effort }: &Job<Scene>) -> Result<Self, Failure> {
        let (bodies, slop) = (scene.bodies.len(), effort.refinement().powi(-2));
        let world = unsafe { jolt_new(*threads as i32, bodies as u32, GRAVITY, scene.sleep, slop) };
        for body in &scene.bodies {
            let motion = match body.kind {
                Kind::Static => 0,
                Kind::Kinematic => 1,
                Kind::Dynamic => 2,
            };
            let (pose, velocity, spin, density) = (body.pose, body.velocity, body.spin, body.density);
            let def = BodyDef { motion, pose, velocity, spin, density, friction: FRICTION };
            unsafe { jolt_add_body(world, shape(&body.shape)?, &def) };
        }
        unsafe { jolt_start(world) };
        for Joint { bodies, frames: [frame, _], freedom } in &scene.joints {
            let [first, second] = bodies.map(|body| body as u32);
            match *freedom {
                Freedom::Ball => unsafe { jolt_add_ball(world, first, second, frame) },
                Freedom::Socket { swing, twist } => unsafe {
                    jolt_add_socket(world, first, second, frame, swing, twist)
                },
                Freedom::Hinge { limits } => {
                    let [lower, upper] = limits.unwrap_or([-PI, PI]);
                    unsafe { jolt_add_hinge(world, first, second, frame, lower, upper) }
                }
            }
        }
        Ok(Self { world, bodies, collision_steps: effort.refinement() as i32 })
    }
}

impl Engine for Jolt {
    fn step(&mut self) {
        assert!(unsafe { jolt_step(self.world, TIME_STEP, self.collision_steps) }, "Jolt ran out of room for contacts");
    }

    fn poses(&self) -> Vec<Pose> {
        let mut poses = vec![Pose::default(); self.bodies];
        poses.iter_mut().enumerate().for_each(|(body, pose)| unsafe { jolt_pose(self.world, body, pose) });
        poses
    }

    fn awake_bodies(&self) -> usize {
        unsafe { jolt_awake_bodies(self.world) as usize }
    }
}
