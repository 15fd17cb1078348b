//! Every classroom scene against its formulas.

use topple::lab::Run;
use topple::scene::{Scene, Take, builtin};

/// Each result's name, its measured value and its predicted one.
fn results(scene: &Scene) -> Vec<(String, f64, f64)> {
    let results = &scene.instruments.results;
    let mut run = Run::new(scene, 1).unwrap();
    run.set_measuring(false);
    run.set_budget(0);
    let is_slow = results.iter().any(|result| matches!(result.take, Take::Period | Take::Amplitude));
    while run.time() < if is_slow { 32.0 } else { 8.0 } {
        assert_eq!(run.step(), [""; 0], "{}", scene.name);
    }
    let measure = |result| run.readings().measure(result, 0, run.time()).unwrap_or(f64::NAN);
    results.iter().map(|result| (result.title(), measure(result), scene.predict(result).unwrap())).collect()
}

#[test]
fn every_classroom_scene_meets_its_formulas_within_a_hundredth_at_both_ends_of_every_slider() {
    let mut misses = Vec::new();
    let classroom: Vec<_> = builtin::ALL.iter().filter(|builtin| builtin.category == builtin::CLASSROOM).collect();
    assert!(classroom.len() >= 11);
    for builtin in classroom {
        let scene = builtin.scene().unwrap();
        let instruments = &scene.instruments;
        assert!(!instruments.question.is_empty() && !instruments.results.is_empty(), "{}", builtin.name);
        let mut settings = vec![("as it opens".to_owned(), scene.clone())];
        for (slider, value) in instruments.sliders.iter().flat_map(|slider| slider.range.map(|end| (slider, end))) {
            let mut moved = scene.clone();
            moved.slide(&slider.name, value).unwrap();
            assert!((moved.slider_value(slider).unwrap() - value).abs() < 1e-4 * value.abs().max(1.0));
            settings.push((format!("{} = {value}", slider.name), moved));
        }
        for (setting, scene) in settings {
            for (name, measured, predicted) in results(&scene) {
                // A prediction may be 0, as that of a block that does not slip is.
                let is_met = (measured - predicted).abs() < 0.01 * predicted.abs() + 1e-4;
                misses.extend(
                    (!is_met).then(|| format!("{}, {setting}: {name} is {measured}, not {predicted}", builtin.name)),
                );
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}
