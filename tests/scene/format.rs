use topple::physics::{BodyDef, BodyKind, Ccd, DVec3, Mass, Quat, Settings, Shape, Solver, Vec3};
use topple::scene::{Color, Scene};

use crate::scene::{BALL, SAMPLE, names, parse};

#[test]
fn every_world_and_camera_key_is_read() {
    let scene = parse(SAMPLE);
    assert_eq!((&*scene.name, &*scene.description), ("Every key", "Each table and key of \"version 1\"."));
    let world = scene.settings;
    assert_eq!((world.gravity, world.rate, world.bound), (Vec3::new(0.0, -1.62, 0.5), 120.0, 5000.0));
    assert_eq!((world.solver, world.iterations, world.substeps), (Solver::Impulse, Some(12), Some(2)));
    assert_eq!((world.warm_start, world.ccd, world.sleep), (false, Ccd::Off, false));
    let view = scene.camera.unwrap();
    assert_eq!((view.position, view.target, view.fov), (DVec3::new(1.0, 2.0, 3.0), DVec3::Y * 0.5, 60.0));
}

#[test]
fn every_body_key_is_read() {
    let scene = parse(SAMPLE);
    let mut ball = BodyDef::new(Shape::Sphere { radius: 0.25 }).at(0.1, 3.0, -2.0);
    ball.rotation = Quat::from_xyzw(0.0, 0.6, 0.0, 0.8);
    (ball.velocity, ball.angular_velocity) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.0, 5.0, 6.0));
    (ball.mass, ball.friction, ball.restitution, ball.collidable) = (Mass::Total(2.5), 0.3, 0.7, false);
    (ball.linear_damping, ball.angular_damping, ball.rolling_resistance) = (0.1, 0.2, 0.05);
    assert_eq!(scene.bodies[1].def, ball);
    assert_eq!((&*scene.bodies[1].name, scene.bodies[1].color), ("공 мяч", Some(Color([0xe0, 0x7a, 0x5f]))));

    let capsule = &scene.bodies[2].def;
    assert_eq!(capsule.shape, Shape::Capsule { radius: 0.2, length: 1.5 });
    assert_eq!((capsule.kind, capsule.mass), (BodyKind::Kinematic, Mass::Density(700.0)));
}

#[test]
fn angles_turn_about_x_and_then_y() {
    let rotation = parse(SAMPLE).bodies[2].def.rotation;
    assert!((rotation * Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
}

#[test]
fn everything_but_a_shape_has_a_default() {
    assert_eq!(parse(""), Scene::default());
    let scene = parse(&format!("[world]\n[[body]]\n{BALL}"));
    assert_eq!(scene.settings, Settings::default());
    assert_eq!(scene.bodies[0].def, BodyDef::new(Shape::Sphere { radius: 0.5 }));
}

#[test]
fn every_toml_spelling_of_a_table_or_number_is_read() {
    let plain = parse(&format!("[world]\nrate = 1000\n[[body]]\n{BALL}"));
    assert_eq!(parse(&format!("world = {{ rate = 1_000 }}\nbody = [{{ {BALL} }}]")), plain);
    assert_eq!(parse("world.rate = 0x3e8\n[[body]]\nshape.type = 'sphere'\nshape.radius = +5e-1"), plain);
    assert_eq!(parse("world.rate = 1e3\n[[body]]\n[body.shape]\ntype = 'sphere'\nradius = 0.5"), plain);
}

#[test]
fn bodies_keep_the_order_of_the_file_and_made_up_names_avoid_given_ones() {
    let tables = [
        "[[body]]",
        "[[stack]]\ncount = 2",
        "[[Body]]\nname = 'body-1'",
        "[[stack]]\ncount = 1",
        "[[body]]\nname = 'stack-2'",
    ];
    let scene = parse(&tables.map(|table| format!("{table}\n{BALL}\n")).concat());
    assert_eq!(names(&scene), ["body-2", "stack-1", "stack-3", "body-1", "stack-4", "stack-2"]);
}

#[test]
fn twenty_thousand_tables_load() {
    let scene = parse(&format!("[[body]]\n{BALL}\n").repeat(20_000));
    assert_eq!(scene.bodies.last().unwrap().name, "body-20000");
}

#[test]
fn an_override_needs_no_quotes_and_a_bad_one_changes_nothing() {
    let mut scene = Scene::default();
    for (key, value) in [("Solver", "Soft-Step"), ("ccd", "\"off\""), ("sleep", "False"), ("gravity", "[0, -1, 0]")] {
        scene.set(key, value).unwrap();
    }
    let world = scene.settings;
    assert_eq!((world.solver, world.ccd, world.sleep, world.gravity), (Solver::SoftStep, Ccd::Off, false, -Vec3::Y));
    for (key, value, cause) in [
        ("rate", "0", "between 1 and"),
        ("rate", "59,94", "decimal comma"),
        ("rate", "", "must be a number"),
        ("slep", "true", "did you mean `sleep`"),
    ] {
        let error = scene.set(key, value).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
    assert_eq!(scene.settings, world);
}
