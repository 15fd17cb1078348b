//! The `[[variant]]` and `[lesson]` tables.

use topple::physics::Solver;
use topple::scene::Measure;

use crate::scene::{assert_refused, parse};

const LESSON: &str = r#"
[[variant]]
solver = "lcp"
warm_start = false

[[variant]]
label = "As it comes"
iterations = "default"

[world]
solver = "impulse"
iterations = 4

[lesson]
explanation = "Why."
exercise = "Try."
expect = "See."
measure = "joint_error"
"#;

#[test]
fn a_variant_takes_from_the_world_what_it_does_not_give_and_saves_the_same() {
    let scene = parse(LESSON);
    let variants: Vec<_> =
        scene.variants.iter().map(|each| (&*each.label, each.settings.solver, each.settings.iterations)).collect();
    assert_eq!(variants, [("lcp warm_start=false", Solver::Lcp, Some(4)), ("As it comes", Solver::Impulse, None)]);
    let lesson = scene.lesson.as_ref().unwrap();
    assert_eq!((&*lesson.explanation, &*lesson.exercise, &*lesson.expect), ("Why.", "Try.", "See."));
    assert_eq!(lesson.measure, Measure::JointError);
    assert_eq!(parse(&scene.to_toml()), scene);
}

#[test]
fn an_override_reaches_every_variant() {
    let mut scene = parse(LESSON);
    scene.set("iterations", "9").unwrap();
    assert!(scene.variants.iter().all(|variant| variant.settings.iterations == Some(9)));
}

#[test]
fn a_bad_variant_or_lesson_is_refused_at_its_line() {
    assert_refused("[[variant]]\nsolver = 'pgs'", "auto, soft-step, impulse, lcp");
    assert_refused("[[variant]]\nlable = 'A'", "did you mean `label`?");
    assert_refused("[[variant]]\nrelaxation = 2", "`relaxation` must be between");
    assert_refused("[lesson]\nmeasure = 'wobble'", "jitter, penetration, drift");
    assert_refused(&"[[variant]]\n".repeat(5), "at most 4 variants");
}
