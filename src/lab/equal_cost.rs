//! Gives each variant as many iterations or substeps as fit in the time that the slowest takes.

use std::time::Duration;

use web_time::Instant;

use super::Lane;
use crate::physics::{Settings, Solver, World};

/// A cost within this share of the target is near enough.
const TOLERANCE: f64 = 0.05;
/// The most rounds of the secant method. Timings are too noisy for more to help.
const MAX_ROUNDS: usize = 6;
/// One round multiplies the effort by no more than this, in case a timing was disturbed.
const MAX_GROWTH: f64 = 8.0;
/// The most iterations or substeps that a variant is given.
const MAX_EFFORT: u32 = 1000;
/// Each timing is the median of between these many steps: as many as fit in `TRIAL_TIME`.
const TRIAL_STEPS: [usize; 2] = [3, 31];
const TRIAL_TIME: Duration = Duration::from_millis(30);

pub(super) fn balance(lanes: &[Lane]) -> Vec<Settings> {
    let settings: Vec<_> = lanes.iter().map(|lane| *lane.stage.world.settings()).collect();
    balance_by(&settings, |index, settings| time(&lanes[index].stage.world, settings))
}

/// `cost` gives the wall time of a simulated second, for the variant of that index under those settings.
fn balance_by(variants: &[Settings], cost: impl Fn(usize, Settings) -> f64) -> Vec<Settings> {
    let costs: Vec<_> = variants.iter().enumerate().map(|(index, settings)| cost(index, *settings)).collect();
    let target = costs.iter().copied().fold(0.0, f64::max);
    let raise = |(index, settings): (usize, &Settings)| {
        // These work to a tolerance, so more effort would buy them nothing.
        if matches!(settings.solver, Solver::Auto | Solver::Global) {
            return *settings;
        }
        // The effort is substeps for the solvers built on them, and otherwise iterations.
        let by_substeps = matches!(settings.solver, Solver::SoftStep | Solver::Spring | Solver::Verlet);
        let effort = if by_substeps { settings.effective_substeps() } else { settings.effective_iterations() };
        let with_effort = |effort| match by_substeps {
            true => Settings { substeps: Some(effort), ..*settings },
            false => Settings { iterations: Some(effort), ..*settings },
        };
        let best = search((effort, costs[index]), target, |effort| cost(index, with_effort(effort)));
        if best == effort { *settings } else { with_effort(best) }
    };
    variants.iter().enumerate().map(raise).collect()
}

/// Finds the effort that costs `target` by the secant method, since cost is a fixed part plus a part in proportion to
/// effort. Returns the nearest that it tried.
fn search(start: (u32, f64), target: f64, cost: impl Fn(u32) -> f64) -> u32 {
    let error = |(_, cost): (u32, f64)| (cost - target).abs();
    let (mut earlier, mut last, mut best) = ((0, 0.0), start, start);
    for _ in 0..MAX_ROUNDS {
        let from = f64::from(last.0);
        let slope = (last.1 - earlier.1) / (from - f64::from(earlier.0));
        let guess = if slope > 0.0 { from + (target - last.1) / slope } else { from * target / last.1 };
        let effort = (guess.min(from * MAX_GROWTH).round() as u32).min(MAX_EFFORT).max(start.0);
        if error(best) <= TOLERANCE * target || effort == last.0 {
            break;
        }
        (earlier, last) = (last, (effort, cost(effort)));
        best = if error(last) < error(best) { last } else { best };
    }
    best.0
}

/// The wall time of a simulated second. Sleep is off, since a sleeping world costs the same whatever its solver.
fn time(world: &World, settings: Settings) -> f64 {
    let mut copy = world.clone();
    if copy.set_settings(Settings { sleep: false, ..settings }).is_err() {
        return f64::INFINITY;
    }
    // The first step of a copy allocates its working memory.
    copy.step();
    let trial = Instant::now();
    let mut times = Vec::new();
    while times.len() < TRIAL_STEPS[0] || times.len() < TRIAL_STEPS[1] && trial.elapsed() < TRIAL_TIME {
        let start = Instant::now();
        copy.step();
        times.push(start.elapsed());
    }
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * settings.rate
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_variant_is_raised_to_the_cost_of_the_slowest() {
        let variants = [Solver::SoftStep, Solver::Impulse, Solver::Verlet];
        let variants =
            variants.map(|solver| Settings { solver, substeps: Some(2), iterations: Some(5), ..Settings::default() });
        // Finding contacts costs 30, and each pass 1, 2 or 20. So the slowest costs 230.
        let cost = |index: usize, settings: Settings| {
            30.0 + [1.0, 2.0, 20.0][index] * f64::from(settings.effective_substeps() * settings.effective_iterations())
        };
        let balanced = balance_by(&variants, cost);
        assert_eq!(balanced[0], Settings { substeps: Some(40), ..variants[0] });
        assert_eq!(balanced[1], Settings { iterations: Some(50), ..variants[1] });
        assert_eq!(balanced[2], variants[2]);
    }

    #[test]
    fn effort_that_costs_nothing_is_not_raised() {
        let variants = [Settings { solver: Solver::Impulse, ..Settings::default() }; 2];
        assert_eq!(balance_by(&variants, |index, _| [1.0, 50.0][index]), variants);
    }

    #[test]
    fn solvers_that_work_to_a_tolerance_are_left_alone() {
        let variants =
            [Solver::Auto, Solver::Global, Solver::Spring].map(|solver| Settings { solver, ..Settings::default() });
        let cost = |index: usize, settings: Settings| {
            [1.0, 1.0, 1e3][index] * f64::from(settings.effective_substeps() + settings.effective_iterations())
        };
        assert_eq!(balance_by(&variants, cost), variants);
    }
}
