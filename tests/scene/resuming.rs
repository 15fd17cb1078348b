//! A saved state carries on as the run would have.

use topple::physics::DVec3;
use topple::scene::{Scene, Stage, builtin};

use crate::scene::models::Folder;
use crate::scene::{BALL, CUBE, FLOOR, parse};

/// Of three corners of each body's axes, and of every point.
fn positions(stage: &Stage) -> Vec<DVec3> {
    let corners = |body: &topple::physics::BodyRef| {
        glam::Vec3::AXES.map(|axis| body.pose().to_world(axis * body.bounding_radius().min(1.0)))
    };
    let points = stage.matter().into_iter().flat_map(|matter| matter.points()).map(|point| point.position);
    stage.bodies().iter().flat_map(corners).chain(points).collect()
}

fn step(stage: &mut Stage, steps: u32) {
    (0..steps).for_each(|_| drop(stage.step()));
}

fn reopened(stage: &Stage) -> Stage {
    let folder = Folder::new();
    stage.to_scene().save(&folder.path("state.toml")).unwrap_or_else(|error| panic!("{error}"));
    Scene::load(&folder.path("state.toml")).unwrap().build().unwrap()
}

/// Runs for `before` steps, and then for `after` more: unbroken, and through two saves.
/// Returns how far each position of the one ends from that of the other.
fn departures(scene: &Scene, [before, after]: [u32; 2]) -> Vec<f64> {
    let mut unbroken = scene.build().unwrap();
    step(&mut unbroken, before);
    let mut resumed = reopened(&unbroken);
    step(&mut resumed, after / 2);
    resumed = reopened(&resumed);
    step(&mut resumed, after - after / 2);
    step(&mut unbroken, after);
    assert_eq!(resumed.world.stats().joints, unbroken.world.stats().joints);
    let [one, other] = [&unbroken, &resumed].map(positions);
    assert_eq!(one.len(), other.len());
    one.into_iter().zip(other).map(|(a, b)| a.distance(b)).collect()
}

fn worst(departures: Vec<f64>) -> f64 {
    departures.into_iter().reduce(f64::max).unwrap()
}

const FLAG: &str = "[[cloth]]\nresolution = [12, 12]\npin = [{ min = [-2, -1, -2], max = [-0.9, 1, 2] }]\n";
const WEIGHTLESS: &str = "[world]\ngravity = [0, 0, 0]\n";

#[test]
fn every_kind_of_thing_carries_on() {
    let arm = format!(
        "[[body]]\nname = 'arm'\n{BALL}\nposition = [1, 0, 0]\n[[joint]]\nbodies = ['arm']\nanchor = [0, 0, 0]\n"
    );
    let belt = format!(
        "[[body]]\nname = 'belt'\nkind = 'kinematic'\n{CUBE}\nvelocity = [1, 0, 0]\nangular_velocity = [0, 1, 0]\n"
    );
    let tied = "[[cloth]]\nresolution = [6, 6]\nposition = [0, -1, 0]\npin = [{ min = [-2, -2, -2], max = [-0.9, 0, 2], body = 'belt' }]";
    let hammock = "[[cloth]]\nresolution = [30, 30]\nmass = 0.1\nself_collision = false\n\
        pin = [{ min = [-2, -1, -2], max = [-0.99, 1, 2] }, { min = [0.99, -1, -2], max = [2, 1, 2] }]\n\
        [[body]]\nshape = { type = 'sphere', radius = 0.3 }\nposition = [0, 0.5, 0]";
    let cases = [
        ("a flag in gusts", format!("{FLAG}[[wind]]"), 1e-4),
        ("a taut hammock", format!("{hammock}\nfriction = 0"), 1e-5),
        // A save does not hold where friction had taken hold.
        ("a taut hammock that grips its load", hammock.to_owned(), 1e-2),
        ("a body in gusts", format!("{WEIGHTLESS}[[body]]\n{CUBE}\nmass = 1\n[[wind]]\ngust = 1"), 1e-6),
        ("a balloon in gusts", "[[balloon]]\ngas_density = 0.17\n[[wind]]".to_owned(), 1e-3),
        ("sparks", "[[particles]]\nemitter = { rate = 333 }\nlifetime = 0.4\n[[wind]]".to_owned(), 1e-5),
        ("a spray at its limit", "[[particles]]\nemitter = { limit = 50 }\nlifetime = 0.3".to_owned(), 1e-5),
        (
            "a drain",
            "[[particles]]\nemitter = {}\n[[drain]]\nposition = [0, 1.5, 0]\nsize = [9, 1, 9]".to_owned(),
            1e-5,
        ),
        ("grains", "[[grains]]\nemitter = { rate = 20, spread = 60 }".to_owned(), 1e-5),
        ("a tap", format!("{WEIGHTLESS}[[liquid]]\ntap = {{ radius = 0.06 }}\nsurface_tension = 0"), 1e-2),
        ("torn cloth", format!("{FLAG}mass = 50\ntear = 300"), 1e-3),
        ("a jelly", format!("[[soft_body]]\n{CUBE}\npin = [{{ min = [-1, -1, -1], max = [-0.4, 1, 1] }}]"), 1e-3),
        ("cloth on a kinematic body", format!("{belt}{tied}"), 1e-3),
        (
            "an orbit",
            format!("{WEIGHTLESS}[[body]]\n{BALL}\nposition = [4, 0, 0]\nvelocity = [0, 5, 0]\n[[attractor]]"),
            1e-6,
        ),
        ("a float", format!("[[body]]\n{CUBE}\ndensity = 400\nangles = [0, 0, 20]\n[[water]]\nsize = [9, 9, 9]"), 1e-6),
        ("a wound hinge", format!("{WEIGHTLESS}{arm}type = 'hinge'\nmotor = {{ speed = 9, position = 700 }}"), 1e-2),
        ("a slider", format!("{arm}type = 'slider'\nspring = {{ stiffness = 9000 }}"), 1e-3),
        ("a pendulum", format!("{arm}type = 'ball'"), 1e-2),
        ("a broken joint", format!("{arm}type = 'ball'\nbreak_force = 6000"), 1e-6),
        ("a sleeping stack", format!("{FLOOR}[[stack]]\n{CUBE}\ncount = 3"), 1e-3),
    ];
    let results = cases.map(|(name, text, most)| (name, worst(departures(&parse(&text), [47, 30])), most));
    assert!(results.iter().all(|(_, departure, most)| departure < most), "{results:#?}");
}

#[test]
fn a_hinge_at_half_a_turn_keeps_its_side() {
    let (mut text, mut random) = (WEIGHTLESS.to_owned(), fastrand::Rng::with_seed(1));
    for (place, goal) in (0..60).zip([180, -180, 540].into_iter().cycle()) {
        let [axis, angles] = [(); 2].map(|()| [(); 3].map(|()| random.i32(1..90)));
        text += &format!(
            "[[body]]\nname = '{place}'\n{CUBE}\nposition = [{place}e1, 0, 0]\nangles = {angles:?}\n\
             [[joint]]\ntype = 'hinge'\nbodies = ['{place}']\naxis = {axis:?}\nmotor = {{ position = {goal}, speed = 20 }}\n"
        );
    }
    assert!(worst(departures(&parse(&text), [100, 10])) < 1e-3);
}

#[test]
fn a_point_beyond_the_furthest_bound_is_saved() {
    let text =
        "[world]\nbound = 1e7\n[[cloth]]\nresolution = [4, 4]\nposition = [9999999, 0, 0]\nvelocity = [30, 0, 0]";
    assert!(worst(departures(&parse(text), [1, 1])) < 1e-3);
}

/// A file holds no forces to warm the solver with, so neither run has them.
#[test]
fn every_built_in_scene_carries_on() {
    let scenes = builtin::ALL.iter().map(|builtin| (builtin.name, builtin.scene().unwrap()));
    let results: Vec<_> = scenes
        .filter(|(_, scene)| scene.bodies.len() < 2000)
        .map(|(name, mut scene)| {
            scene.set("liquid_device", "cpu").unwrap();
            scene.set("warm_start", "false").unwrap();
            let all = departures(&scene, [12, 4]);
            (name, all.iter().sum::<f64>() / all.len() as f64)
        })
        .collect();
    assert!(results.iter().all(|(_, mean)| *mean < 0.01), "{results:#?}");
}
