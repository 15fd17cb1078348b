//! Topple at its defaults.

use std::time::Duration;

use topple::physics::*;
use topple_bench::scene::{self, Body, FRICTION, Freedom, Kind, Matter, Scene};
use topple_bench::worker::{Engine, Failure, Job};

pub struct Topple {
    world: World,
    bodies: Vec<BodyId>,
}

fn pose(pose: scene::Pose) -> Pose {
    Pose { position: Vec3::from(pose.position).as_dvec3(), rotation: Quat::from_array(pose.rotation) }
}

fn shape(shape: &scene::Shape) -> Result<Shape, Error> {
    let vectors = |points: &[scene::Vector]| points.iter().map(|&point| Vec3::from(point)).collect::<Vec<_>>();
    let part = |&[[x, y, z], size]: &[scene::Vector; 2]| Part::new(Shape::Box { size: size.into() }).at(x, y, z);
    Ok(match *shape {
        scene::Shape::Box(size) => Shape::Box { size: size.into() },
        scene::Shape::Sphere { radius } => Shape::Sphere { radius },
        scene::Shape::Capsule { radius, length } => Shape::Capsule { radius, length },
        scene::Shape::Hull(ref points) => Shape::Hull(Hull::new(&vectors(points))?),
        scene::Shape::Mesh { ref vertices, ref triangles } => {
            Shape::Mesh(Mesh::new(vectors(vertices), triangles.clone())?)
        }
        scene::Shape::Boxes(ref boxes) => Shape::Compound(Compound::new(boxes.iter().map(part).collect())?),
    })
}

fn body_def(body: &Body) -> Result<BodyDef, Error> {
    let mut def = BodyDef::new(shape(&body.shape)?).of_kind(match body.kind {
        Kind::Dynamic => BodyKind::Dynamic,
        Kind::Static => BodyKind::Static,
        Kind::Kinematic => BodyKind::Kinematic,
    });
    Pose { position: def.position, rotation: def.rotation } = pose(body.pose);
    (def.velocity, def.angular_velocity) = (body.velocity.into(), body.spin.into());
    (def.mass, def.friction) = (Mass::Density(body.density), FRICTION);
    (def.strength, def.smallest_piece) = body.breaks.map(<(_, _)>::from).unzip();
    Ok(def)
}

fn matter_def(matter: Matter) -> MatterDef {
    let at = |position: Vec3, substance| {
        let mut def = MatterDef::new(substance);
        def.position = position.as_dvec3();
        def
    };
    match matter {
        Matter::Cloth { center, side, points, mass, hung, self_collision } => {
            let mut cloth = Cloth::default();
            (cloth.size, cloth.resolution, cloth.mass, cloth.self_collision) =
                ([side; 2], [points; 2], mass, self_collision);
            // Rapier has no air, which would make the swing gentler.
            (cloth.drag, cloth.lift) = (0.0, 0.0);
            let mut def = at(center.into(), Substance::Cloth(cloth));
            let (edge, reach) = (def.position - DVec3::Z * f64::from(0.5 * side), DVec3::new(side.into(), 1e-3, 1e-3));
            def.pins.extend(hung.then_some(Pin::new(edge - reach, edge + reach)));
            def
        }
        Matter::Jelly { side, cells, young } => {
            let mut body = SoftBody::new(Shape::cuboid(side, side, side));
            (body.spacing, body.young, body.poisson) = (side / cells as f32, young, 0.0);
            at(Vec3::Y * 0.5 * side, Substance::SoftBody(body))
        }
        Matter::Dam { block, tank_length, spacing } => {
            let mut water = Liquid::default();
            (water.size, water.spacing) = (Some(block.into()), spacing);
            at(0.5 * Vec3::new(block[0] - tank_length, block[1], 0.0), Substance::Liquid(water))
        }
        Matter::Grains { counts, radius, foot } => {
            let (mut grains, size) =
                (Particles::default(), Vec3::from(counts.map(|count| 2.1 * radius * count as f32)));
            (grains.size, grains.radius, grains.collide) = (Some(size), radius, true);
            at(Vec3::from(foot) + Vec3::Y * 0.5 * size.y, Substance::Particles(grains))
        }
        Matter::Sparks { count } => {
            let (mut sparks, mut emitter) = (Particles::default(), Emitter::default());
            (emitter.rate, emitter.limit) = (0.5 * count as f32, count);
            (sparks.emitter, sparks.lifetime) = (Some(emitter), Some(2.0));
            at(Vec3::Y * 0.1, Substance::Particles(sparks))
        }
    }
}

impl Topple {
    pub fn new(Job { scene, threads, .. }: &Job<Scene>) -> Result<Self, Failure> {
        let mut settings = Settings::default();
        settings.sleep = scene.sleep;
        let mut world = World::new(settings)?;
        world.set_threads(*threads);
        let bodies = scene.bodies.iter().map(|body| world.add_body(body_def(body)?)).collect::<Result<Vec<_>, _>>()?;
        let mut previous = None;
        for (index, joint) in scene.joints.iter().enumerate() {
            let [base, body] = joint.bodies.map(|body| world.body(bodies[body]));
            let mut def = JointDef::new(JointKind::Ball, base, body.ok_or(Error::NoSuchBody)?, DVec3::ZERO, Vec3::X)?;
            [def.base_frame, def.body_frame] = joint.frames.map(pose);
            match joint.freedom {
                Freedom::Ball => {}
                Freedom::Socket { swing, twist } => {
                    (def.swing_limit, def.limits) = (Some(swing), Some([-twist, twist]))
                }
                Freedom::Hinge { limits } => (def.kind, def.limits) = (JointKind::Hinge, limits),
            }
            if let Some(train) = &scene.train {
                def.motor = (index == 0).then_some(Motor::at_speed(train.speed, 1e9));
            }
            world.add_joint(def.clone())?;
            if let Some((train, before)) = scene.train.as_ref().zip(previous.replace(def.clone())) {
                world.add_joint(JointDef::gear(&before, &def, train.ratios[index - 1])?)?;
            }
        }
        for &matter in &scene.matter {
            world.add_matter(matter_def(matter))?;
        }
        Ok(Self { world, bodies })
    }
}

impl Engine for Topple {
    fn step(&mut self) {
        self.world.step();
    }

    fn poses(&self) -> Vec<scene::Pose> {
        // A body that the world has lost is far below everything, where the checks notice it.
        let lost = Pose { position: DVec3::NEG_Y * self.world.settings().bound, ..Pose::default() };
        let poses = self.bodies.iter().map(|&id| self.world.body(id).map_or(lost, |body| body.pose()));
        poses
            .map(|pose| scene::Pose { position: pose.position.as_vec3().into(), rotation: pose.rotation.into() })
            .collect()
    }

    fn awake_bodies(&self) -> usize {
        self.world.stats().awake_bodies
    }

    fn points(&self) -> Vec<scene::Vector> {
        self.world
            .all_matter()
            .flat_map(|matter| matter.points())
            .map(|point| point.position.as_vec3().into())
            .collect()
    }

    fn shared_time(&self) -> Option<Duration> {
        Some(self.world.stats().parallel)
    }
}
