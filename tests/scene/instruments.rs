//! Probes, graphs, sliders and results in scene files.

use std::fs;

use topple::scene::{Probe, Quantity, Scene, Subject, builtin};

use crate::scene::{BALL, assert_refused, parse, run};

fn swing() -> String {
    format!(
        "[[body]]\nname = 'bob'\n{BALL}\nmass = 2\nposition = [3, 1, 0]\n\n[[body]]\nname = 'stone'\n{BALL}\nposition = [9, 0, 0]\n\n\
         [[joint]]\nname = 'rod'\ntype = 'distance'\nbodies = ['bob']\nanchor = [0, 5, 0]\n\n"
    )
}

#[test]
fn what_does_not_exist_or_does_not_fit_is_refused_with_its_line_and_the_choices() {
    let probe = "[[probe]]\nname = 'high'\nof = 'bob'\nquantity = 'y'\n";
    for (text, cause) in [
        ("[[probe]]\nquantity = 'x'\nof = 'bib'", "\"bob\", \"stone\""),
        ("[[probe]]\nquantity = 'force'\nof = 'rob'", "scene has \"rod\""),
        (
            "[[probe]]\nof = 'rod'\nquantity = 'speed'",
            "a joint has no `speed`; expected one of: spring_energy, coordinate",
        ),
        ("[[probe]]\nof = 'bob'\nquantity = 'torque'", "a body has no `torque`; expected one of: x, y, z"),
        ("[[probe]]\nquantity = 'vx'", "whole world"),
        ("[[probe]]\nquantity = 'enrgy'", "energy"),
        ("[[probe]]\nquantity = 'energy'\nname = 'high'", "duplicate name"),
        ("[[probe]]\nquantity = 'energy'\nname = 'time'", "already have a column"),
        ("[[graph]]\nprobes = ['hihg']", "scene has \"high\""),
        ("[[graph]]\nprobes = []", "one or more"),
        ("[[slider]]\nof = 'bob'\nrange = [1, 2]\nsets = 'length'", "a body has no `length`"),
        ("[[slider]]\nsets = 'stiffness'\nrange = [1, 2]\nof = 'rod'", "what has a `stiffness`"),
        ("[[slider]]\nsets = 'mass'\nof = 'bob'\nrange = [0, 2]", "at 0"),
        ("[[slider]]\nsets = 'mass'\nof = 'bob'\nrange = [2, 1]", "[least, most]"),
        ("[[result]]\nprobe = 'high'\nformula = '2 * length'", "unknown name \"length\"; expected one of: g, pi"),
        ("[[result]]\nprobe = 'high'\nformula = '2 * (g'", "brackets in pairs"),
        ("[[result]]\nprobe = 'high'\nformula = '2g'", "`*` in every product"),
        ("[[result]]\nprobe = 'high'\nduring = [3, 1]", "[start, end]"),
        ("[[slider]]\nsets = 'mass'\nof = 'bob'\nrange = [1, 2]\nname = 'g'", "formulas already have"),
    ] {
        assert_refused(&format!("{}{probe}{text}", swing()).replace('"', "'"), &cause.replace('"', "`"));
    }
    let many: String =
        (0..=Probe::MAX).map(|name| format!("\n[[probe]]\nname = '{name}'\nquantity = 'energy'")).collect();
    assert!(Scene::parse(&many, "").unwrap_err().cause().contains("1000 probes"));
}

#[test]
fn no_formula_panics() {
    let pieces = ["g", "pi", "(", ")", "^", "-", "sqrt", "max", ",", "1e999", "{", "}", ".", "é", " ", "2", "/", "="];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..3000 {
        let formula: String = (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text =
            format!("probe = [{{ quantity = 'energy' }}]\nresult = [{{ probe = 'energy', formula = '{formula}' }}]");
        match Scene::parse(&text, "") {
            Ok(scene) => assert!(scene.predict(&scene.instruments.results[0]).is_none_or(f64::is_finite)),
            Err(error) => assert!(error.cause().starts_with("`formula`"), "{error}"),
        }
    }
}

#[test]
fn probes_of_a_swinging_bob_agree_with_theory_from_before_the_first_step() {
    let mut scene = parse(&swing());
    let (bob, rod) = (Subject::Body(0), Subject::Joint(0));
    use Quantity::*;
    let wanted = [
        (Swing, rod),
        (Force, rod),
        (Coordinate, rod),
        (Speed, bob),
        (Acceleration, bob),
        (Energy, bob),
        (MomentumX, bob),
    ];
    scene.instruments.probes = wanted.map(|(quantity, of)| Probe::new(format!("{quantity:?}"), quantity, of)).into();
    scene.settings.rate = 120.0;
    let mut stage = scene.build().unwrap();
    for _ in 0..30 {
        let readings: Vec<_> = stage.readings().into_iter().flatten().collect();
        let (sin, cos) = readings[0].sin_cos();
        let square = 2.0 * 9.81 * 5.0 * (cos - 0.8);
        let speed = square.max(0.0).sqrt();
        let expected = [2.0 * (9.81 * cos + square / 5.0), 5.0, speed, (9.81 * sin).hypot(square / 5.0), 2.0 * 9.81];
        assert!(
            readings[1..].iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.01 * b + 0.01),
            "{readings:?} {expected:?}"
        );
        assert!((readings[6].abs() - 2.0 * speed * cos).abs() < 0.02);
        run(&mut stage, 20);
    }
    let bob = stage.bodies()[0].id();
    stage.remove(bob).unwrap();
    assert_eq!((stage.readings(), stage.to_scene().instruments.probes), (vec![None; 7], Vec::new()));
}

#[test]
fn a_save_keeps_the_typed_tables_and_follows_renamed_removed_and_added_things() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let tables = "[[probe]]\nquantity = 'y'\nof = 'stone'\n\n# The one that matters.\n[[probe]]\nquantity = 'x' # across\nof = 'bob'\n";
    let mut scene = parse(&(swing() + tables));
    scene.instruments.probes.remove(0);
    scene.save(&path).unwrap();
    let mut scene = Scene::load(&path).unwrap();
    scene.bodies[0].name = "=weight".to_owned();
    scene.joints[0].name.clear();
    scene.instruments.probes.push(Probe::new("pull", Quantity::Force, Subject::Joint(0)));
    scene.instruments.question = "Why?".to_owned();
    scene.save(&path).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains("# The one that matters.\n[[probe]]\nquantity = 'x' # across\n"), "{text}");
    assert_eq!(parse(&text).instruments, scene.instruments);
}

#[test]
fn a_slider_moved_and_saved_keeps_its_value_and_one_moved_back_leaves_the_scene_as_it_was() {
    for builtin in builtin::ALL.iter().filter(|builtin| builtin.category == builtin::CLASSROOM) {
        let start = builtin.scene().unwrap();
        for slider in &start.instruments.sliders {
            let (mut scene, value) = (start.clone(), 0.3 * slider.range[0] + 0.7 * slider.range[1]);
            scene.slide(&slider.name, value).unwrap();
            let mut scene = parse(&scene.to_toml());
            for other in &start.instruments.sliders {
                let expected = if other == slider { value } else { start.slider_value(other).unwrap() };
                assert!((scene.slider_value(other).unwrap() - expected).abs() < 1e-4 * expected.abs(), "{other:?}");
            }
            scene.slide(&slider.name, start.slider_value(slider).unwrap()).unwrap();
            let mut pairs = scene.bodies.iter().zip(&start.bodies);
            assert!(pairs.all(|(a, b)| a.def.position.distance(b.def.position) < 1e-5), "{slider:?}");
        }
    }
}
