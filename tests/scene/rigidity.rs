//! The built-in scenes that need a stiff solver, and say that `soft-step` is not one.

use topple::physics::Solver;
use topple::scene::Stage;

use crate::scene::machines::{centers, moved, open};
use crate::scene::{named, run};

/// The scene after `steps` steps as it comes, and under `soft-step`.
fn default_and_soft(name: &str, steps: u32) -> [Stage; 2] {
    [None, Some(Solver::SoftStep)].map(|solver| {
        let mut stage = open(name);
        let mut settings = *stage.world.settings();
        settings.solver = solver.unwrap_or(settings.solver);
        stage.world.set_settings(settings).unwrap();
        run(&mut stage, steps);
        stage
    })
}

#[test]
fn the_skyscraper_stands_but_not_under_soft_step() {
    let ([stiff, soft], start) = (default_and_soft("skyscraper", 900), open("skyscraper"));
    assert_eq!((centers(&start, "cube").len(), moved(&stiff, &start, "cube", 0.05)), (100, 0));
    assert!(moved(&soft, &start, "cube", 1.0) > 30);
}

#[test]
fn the_crates_hold_the_anvil_but_not_under_soft_step() {
    let [stiff, soft] = default_and_soft("anvil", 300);
    let heights = [&stiff, &soft].map(|stage| named(stage, "anvil")[0].pose().position.y);
    assert!((heights[0] - 2.4).abs() < 0.01 && heights[1] < 2.0, "{heights:?}");
    assert_eq!(moved(&stiff, &open("anvil"), "crate", 0.03), 0);
}

#[test]
fn the_cradle_sends_out_only_its_last_ball_and_then_its_first() {
    let (mut stage, start) = (open("cradle"), open("cradle"));
    let lift = centers(&start, "ball-1")[0].y - 1.1;
    run(&mut stage, 60);
    // Each half of a swing takes about 107 steps.
    for swinger in [4, 0, 4, 0] {
        let mut peaks = [0.0_f64; 5];
        for _ in 0..107 {
            run(&mut stage, 1);
            peaks.iter_mut().zip(centers(&stage, "ball")).for_each(|(peak, at)| *peak = peak.max((at.y - 1.1) / lift));
        }
        let is_right =
            |ball: usize| if ball == swinger { (0.9..1.03).contains(&peaks[ball]) } else { peaks[ball] < 0.1 };
        assert!((0..5).all(is_right), "{peaks:?}");
    }
}
