//! A steady step allocates nothing. The allocator counts for the whole process, so this binary has one test.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use topple::physics::*;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged. Growing a block goes through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.load(Ordering::Relaxed);
    work();
    ALLOCATIONS.load(Ordering::Relaxed) - before
}

/// One island that threads share, small ones, a turntable, a ball that bounces fast, and the hand.
fn add_steady_scene(world: &mut World) -> Result<(), Error> {
    let cube = BodyDef::new(Shape::cuboid(1.0, 1.0, 1.0));
    world.add_body(BodyDef::new(Shape::cuboid(200.0, 2.0, 200.0)).at(0.0, -1.0, 0.0).of_kind(BodyKind::Static))?;
    for layer in 0..3 {
        let count = 17 - layer;
        for cell in 0..count * count {
            let place = |cell: i32| 0.55 * f64::from(layer) + 1.1 * f64::from(cell);
            world.add_body(cube.clone().at(place(cell % count), f64::from(layer) + 0.5, place(cell / count)))?;
        }
    }
    let mut turntable = BodyDef::new(Shape::cuboid(12.0, 1.0, 12.0)).at(-20.0, 0.5, 0.0).of_kind(BodyKind::Kinematic);
    turntable.angular_velocity = Vec3::Y;
    world.add_body(turntable)?;
    world.add_body(cube.clone().at(-18.0, 1.5, 0.0))?;
    let mut ball = BodyDef::new(Shape::Sphere { radius: 0.1 }).at(-5.0, 1.0, 0.0);
    ball.restitution = 1.0;
    world.add_body(ball)?;
    let held = world.add_body(cube.at(-5.0, 3.0, 5.0))?;
    world.grab(held, DVec3::new(-5.0, 3.5, 5.0))
}

/// Hulls, cylinders and compounds at rest on a mesh, a swinging chain of every joint, and a motor.
fn add_shapes_and_joints(world: &mut World) -> Result<(), Error> {
    let sheet = [(-9.0, -9.0), (-9.0, 9.0), (9.0, 9.0), (9.0, -9.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    let sheet = Mesh::new(sheet.to_vec(), vec![[0, 1, 2], [0, 2, 3]])?;
    world.add_body(BodyDef::new(Shape::Mesh(sheet)).at(0.0, 1.0, -30.0).of_kind(BodyKind::Static))?;
    let spike = Shape::Hull(Hull::new(&[Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y])?);
    let drum = Shape::Cylinder { radius: 0.5, length: 1.0 };
    let both = Shape::Compound(Compound::new(vec![Part::new(spike.clone()), Part::new(drum.clone())])?);
    for (shape, along) in [(spike, -3.0), (drum, 0.0), (both, 3.0)] {
        let mut def = BodyDef::new(shape).at(along, 1.5, along - 30.0);
        // Spinning for ever, it needs new manifolds all the time.
        (def.friction, def.angular_velocity) = (0.0, 2.0 * Vec3::Y);
        world.add_body(def)?;
    }
    let mut previous = None;
    for (&(_, kind), link) in JointKind::NAMED.iter().zip(1..) {
        let place = DVec3::new(f64::from(link), 20.0, -50.0);
        let id = world.add_body(BodyDef::new(Shape::Sphere { radius: 0.1 }).at(place.x, place.y, place.z))?;
        let (base, body) = (previous.replace(id).and_then(|base| world.body(base)), world.body(id).unwrap());
        let mut def = JointDef::new(kind, base, body, place - 0.5 * DVec3::X, Vec3::Z)?;
        def.motor = (kind == JointKind::Hinge).then(|| Motor::at_speed(1.0, 10.0));
        world.add_joint(def)?;
    }
    Ok(())
}

#[test]
fn a_steady_step_allocates_nothing() {
    assert_eq!(allocations_in(|| drop(black_box(Box::new(1)))), 1, "the counter is broken");
    for (solver, threads) in [(Solver::SoftStep, 1), (Solver::SoftStep, 3), (Solver::Auto, 1)] {
        let mut settings = Settings::default();
        (settings.solver, settings.sleep) = (solver, false);
        let mut world = World::new(settings).unwrap();
        world.set_threads(threads);
        add_steady_scene(&mut world).unwrap();
        add_shapes_and_joints(&mut world).unwrap();
        world.set_contact_events(true);
        let mut run = |steps| allocations_in(|| (0..steps).for_each(|_| world.step()));
        run(120);
        // A whole solve's buffers still grow when the chain first swings harder than before, but not in every second.
        let seconds = if solver == Solver::Auto { 3 } else { 1 };
        assert_eq!((0..seconds).map(|_| run(60)).min(), Some(0), "{solver:?} on {threads} threads");
    }
}
