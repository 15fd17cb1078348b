//! Rapier at its defaults.

use rapier3d::prelude::*;
use topple_bench::scene::{self, Body, DENSITY, Effort, FRICTION, Freedom, GRAVITY, Kind, Matter, Scene, TIME_STEP};
use topple_bench::worker::{Engine, Failure, Job};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

fn pose(pose: scene::Pose) -> Pose {
    Pose::from_parts(pose.position.into(), Rotation::from_array(pose.rotation))
}

impl Rapier {
    pub fn new(Job { scene, threads, effort }: &Job<Scene>) -> Result<Self, Failure> {
        let mut world = PhysicsWorld::new();
        (world.gravity, world.integration_parameters.dt) = (Vector::NEG_Y * GRAVITY, TIME_STEP);
        let parameters = &mut world.integration_parameters;
        let substeps = effort.substeps.map_or(parameters.num_solver_iterations, |substeps| substeps as usize);
        parameters.num_solver_iterations = substeps << effort.doublings;
        parameters.contact_softness.natural_frequency *= effort.refinement();
        parameters.static_contact_softness.natural_frequency *= effort.refinement();
        parameters.normalized_allowed_linear_error /= effort.refinement().powi(2);
        parameters.warmstart_joints |= effort.doublings > 0;
        world.configure_thread_pool(*threads)?;
        let bodies = scene.bodies.iter().map(|body| add_body(&mut world, body, scene.sleep));
        let bodies = bodies.collect::<Result<Vec<_>, _>>()?;
        for scene::Joint { bodies: [a, b], frames, freedom } in &scene.joints {
            let joint = joint(*freedom).local_frame1(pose(frames[0])).local_frame2(pose(frames[1]));
            world.insert_impulse_joint(bodies[*a], bodies[*b], joint.contacts_enabled(false));
        }
        for &matter in &scene.matter {
            world.insert_soft_body(soft_body(matter, effort)?.can_sleep(scene.sleep));
        }
        Ok(Self { world, bodies })
    }
}

fn add_body(world: &mut PhysicsWorld, body: &Body, sleep: bool) -> Result<RigidBodyHandle, Failure> {
    let kind = match body.kind {
        Kind::Dynamic => RigidBodyType::Dynamic,
        Kind::Static => RigidBodyType::Fixed,
        Kind::Kinematic => RigidBodyType::KinematicVelocityBased,
    };
    let builder = RigidBodyBuilder::new(kind).pose(pose(body.pose)).can_sleep(sleep);
    let handle = world.insert_body(builder.linvel(body.velocity.into()).angvel(body.spin.into()));
    for collider in colliders(&body.shape)? {
        world.insert_collider(collider.density(body.density).friction(FRICTION), Some(handle));
    }
    Ok(handle)
}

fn colliders(shape: &scene::Shape) -> Result<Vec<ColliderBuilder>, Failure> {
    use scene::Shape;
    let vectors = |points: &[scene::Vector]| points.iter().map(|&point| Vector::from(point)).collect::<Vec<_>>();
    let cuboid = |[x, y, z]: scene::Vector| ColliderBuilder::cuboid(0.5 * x, 0.5 * y, 0.5 * z);
    Ok(vec![match shape {
        Shape::Box(size) => cuboid(*size),
        Shape::Sphere { radius } => ColliderBuilder::ball(*radius),
        Shape::Capsule { radius, length } => ColliderBuilder::capsule_y(0.5 * length, *radius),
        Shape::Hull(points) => ColliderBuilder::convex_hull(&vectors(points)).ok_or("Rapier refused a hull")?,
        Shape::Mesh { vertices, triangles } => {
            ColliderBuilder::trimesh_with_flags(vectors(vertices), triangles.clone(), TriMeshFlags::FIX_INTERNAL_EDGES)?
        }
        Shape::Boxes(boxes) => {
            return Ok(boxes.iter().map(|&[center, size]| cuboid(size).translation(center.into())).collect());
        }
    }])
}

fn joint(freedom: Freedom) -> GenericJointBuilder {
    let ball = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
    match freedom {
        Freedom::Ball => ball,
        Freedom::Socket { swing, twist } => ball
            .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
            .limits(JointAxis::AngY, [0.0, swing])
            .limits(JointAxis::AngX, [-twist, twist]),
        Freedom::Hinge { limits } => {
            let axle = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
            limits.map_or(axle, |limits| axle.limits(JointAxis::AngX, limits))
        }
    }
}

fn soft_body(matter: Matter, effort: &Effort) -> Result<SoftBodyBuilder, Failure> {
    let mut material = SoftBodyMaterial::default();
    let builder = match matter {
        Matter::Cloth { center, side, points, mass, hung, self_collision } => {
            let (corner, gap) = (Vector::from(center) - Vector::new(0.5, 0.0, 0.5) * side, side / (points - 1) as f32);
            if let Some(hertz) = effort.stiffness {
                material.edge_softness = SpringCoefficients::new(hertz, 1.0);
            }
            // Its second direction runs fastest, and so do Topple's points along X.
            SoftBodyBuilder::cloth(corner, Vector::Z * gap, Vector::X * gap, points as usize, points as usize)
                .mass(mass)
                .pinned_particles((0..points).filter(|_| hung))
                .self_contacts(self_collision)
        }
        Matter::Jelly { side, cells, young } => {
            (material.young_modulus, material.poisson_ratio) = (young, 0.0);

            // Its surface has a skin, on which the cube stands.
            let (points, skin) = (cells as usize + 1, 0.1 * side / cells as f32);
            let center = Vector::Y * (0.5 * side + skin);
            SoftBodyBuilder::cuboid(center, Vector::splat(0.5 * side), points, points, points)
                .cell_model(SoftBodyCellModel::Corotational)
                .particle_radius(skin)
                .mass(DENSITY * side.powi(3))
        }
        _ => return Err("Rapier has only cloth and soft bodies".into()),
    };
    Ok(builder.material(material))
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn poses(&self) -> Vec<scene::Pose> {
        let bodies = self.bodies.iter().map(|&body| &self.world.bodies[body]);
        bodies
            .map(|body| scene::Pose { position: body.translation().into(), rotation: body.rotation().to_array() })
            .collect()
    }

    fn awake_bodies(&self) -> usize {
        self.world.active_bodies().count()
    }

    fn points(&self) -> Vec<scene::Vector> {
        self.world.soft_bodies().flat_map(|(_, body)| body.particle_positions().map(Into::into)).collect()
    }
}
