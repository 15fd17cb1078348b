//! Box3D at its defaults, with the four substeps that its manual recommends.
//!
//! Every `unsafe` block here calls Box3D with ids of the one world, and with shapes that are never freed.

use boxddd_sys::ffi::*;
use rapier3d::math::{Rotation, Vector as Direction};
use topple_bench::scene::{Body, FRICTION, Freedom, GRAVITY, Joint, Kind, Pose, Scene, Shape, TIME_STEP, Vector};
use topple_bench::worker::{Engine, Failure, Job};

const SUBSTEPS: i32 = 4;

pub struct Box3d {
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
    refinement: f32,
}

fn vector([x, y, z]: Vector) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn transform(Pose { position, rotation: [x, y, z, s] }: Pose) -> b3Transform {
    b3Transform { p: vector(position), q: b3Quat { v: vector([x, y, z]), s } }
}

/// Box3D's joints turn about Z.
fn joint_frame(frame: Pose) -> b3Transform {
    let rotation = Rotation::from_array(frame.rotation) * Rotation::from_rotation_arc(Direction::Z, Direction::X);
    transform(Pose { rotation: rotation.to_array(), ..frame })
}

impl Box3d {
    pub fn new(Job { scene, threads, effort }: &Job<Scene>) -> Result<Self, Failure> {
        let refinement = effort.refinement();
        let world = unsafe {
            let (gravity, workers) = (vector([0.0, -GRAVITY, 0.0]), *threads as u32);
            b3CreateWorld(&b3WorldDef {
                gravity,
                enableSleep: scene.sleep,
                workerCount: workers,
                contactHertz: refinement * b3DefaultWorldDef().contactHertz,
                ..b3DefaultWorldDef()
            })
        };
        let bodies = scene.bodies.iter().map(|body| add_body(world, body)).collect::<Result<_, _>>()?;
        let engine = Self { world, bodies, refinement };
        scene.joints.iter().for_each(|joint| engine.add_joint(joint));
        Ok(engine)
    }

    fn add_joint(&self, joint: &Joint) {
        let between = |mut base: b3JointDef| {
            [base.bodyIdA, base.bodyIdB] = joint.bodies.map(|body| self.bodies[body]);
            [base.localFrameA, base.localFrameB] = joint.frames.map(joint_frame);
            base.constraintHertz *= self.refinement;
            base
        };
        if let Freedom::Hinge { limits } = joint.freedom {
            let mut def = unsafe { b3DefaultRevoluteJointDef() };
            (def.base, def.enableLimit, [def.lowerAngle, def.upperAngle]) =
                (between(def.base), limits.is_some(), limits.unwrap_or_default());
            unsafe { b3CreateRevoluteJoint(self.world, &def) };
            return;
        }
        let mut def = unsafe { b3DefaultSphericalJointDef() };
        def.base = between(def.base);
        if let Freedom::Socket { swing, twist } = joint.freedom {
            (def.enableConeLimit, def.coneAngle) = (true, swing);
            (def.enableTwistLimit, def.lowerTwistAngle, def.upperTwistAngle) = (true, -twist, twist);
        }
        unsafe { b3CreateSphericalJoint(self.world, &def) };
    }
}

fn add_body(world: b3WorldId, body: &Body) -> Result<b3BodyId, Failure> {
    let (mut def, mut material) = unsafe { (b3DefaultBodyDef(), b3DefaultShapeDef()) };
    def.type_ = match body.kind {
        Kind::Dynamic => b3BodyType_b3_dynamicBody,
        Kind::Static => b3BodyType_b3_staticBody,
        Kind::Kinematic => b3BodyType_b3_kinematicBody,
    };
    b3Transform { p: def.position, q: def.rotation } = transform(body.pose);
    (def.linearVelocity, def.angularVelocity) = (vector(body.velocity), vector(body.spin));
    (material.density, material.baseMaterial.friction) = (body.density, FRICTION);
    let id = unsafe { b3CreateBody(world, &def) };
    add_shape(id, &material, &body.shape)?;
    Ok(id)
}

fn add_shape(body: b3BodyId, material: &b3ShapeDef, shape: &Shape) -> Result<(), Failure> {
    let vectors = |points: &[Vector]| points.iter().map(|&point| vector(point)).collect::<Vec<_>>();
    let add_box = |[position, size]: [Vector; 2]| unsafe {
        let ([x, y, z], place) = (size.map(|side| 0.5 * side), Pose { position, rotation: [0.0, 0.0, 0.0, 1.0] });
        b3CreateHullShape(body, material, &b3MakeTransformedBoxHull(x, y, z, transform(place)).base);
    };
    match *shape {
        Shape::Box(size) => add_box([[0.0; 3], size]),
        Shape::Boxes(ref boxes) => boxes.iter().copied().for_each(add_box),
        Shape::Sphere { radius } => unsafe {
            b3CreateSphereShape(body, material, &b3Sphere { center: vector([0.0; 3]), radius });
        },
        Shape::Capsule { radius, length } => unsafe {
            let [center1, center2] = [-0.5, 0.5].map(|side| vector([0.0, side * length, 0.0]));
            b3CreateCapsuleShape(body, material, &b3Capsule { center1, center2, radius });
        },
        Shape::Hull(ref points) => unsafe {
            let hull = b3CreateHull(vectors(points).as_ptr(), points.len() as i32, points.len() as i32);
            b3CreateHullShape(body, material, (!hull.is_null()).then_some(hull).ok_or("Box3D refused a hull")?);
        },
        Shape::Mesh { ref vertices, ref triangles } => unsafe {
            let mut vertices = vectors(vertices);
            let mut indices: Vec<_> = triangles.as_flattened().iter().map(|&index| index as i32).collect();
            let def = b3MeshDef {
                vertices: vertices.as_mut_ptr(),
                indices: indices.as_mut_ptr(),
                vertexCount: vertices.len() as i32,
                triangleCount: triangles.len() as i32,
                identifyEdges: true,
                ..std::mem::zeroed()
            };
            let mesh = b3CreateMesh(&def, std::ptr::null_mut(), 0);
            let mesh = (!mesh.is_null()).then_some(mesh).ok_or("Box3D refused a mesh")?;
            b3CreateMeshShape(body, material, mesh, vector([1.0; 3]));
        },
    }
    Ok(())
}

impl Engine for Box3d {
    fn step(&mut self) {
        unsafe { b3World_Step(self.world, TIME_STEP, SUBSTEPS * self.refinement as i32) }
    }

    fn poses(&self) -> Vec<Pose> {
        let pose = |&body| {
            let (p, b3Quat { v, s }) = unsafe { (b3Body_GetPosition(body), b3Body_GetRotation(body)) };
            Pose { position: [p.x, p.y, p.z], rotation: [v.x, v.y, v.z, s] }
        };
        self.bodies.iter().map(pose).collect()
    }

    fn awake_bodies(&self) -> usize {
        unsafe { b3World_GetAwakeBodyCount(self.world) as usize }
    }
}
