//! Bodies that attract each other.

use std::f64::consts::TAU;

use super::fixture::*;

fn energy(totals: Totals) -> f64 {
    totals.kinetic_energy + totals.potential_energy
}

#[test]
fn two_stars_keep_keplers_period_their_energy_and_their_momenta_at_any_size_and_ratio() {
    // The masses, the distance at the start, and the speed as a share of a circle's. Each year is about five seconds.
    for (heavy, light, distance, share) in [(1.0, 1.0, 2.0, 1.0), (5e4, 3.0, 300.0, 0.8), (0.02, 0.005, 0.1, 1.15f64)] {
        let mut rig = Rig::new(Solver::Auto);
        let axis = distance / (2.0 - share * share);
        let constant = (TAU / 5.0).powi(2) * axis.powi(3) / (heavy + light);
        rig.configure(|settings| (settings.gravity, settings.gravitation) = (Vec3::ZERO, constant));
        let speed = share * (constant * (heavy + light) / distance).sqrt();
        let star = |mass: f64, part: f64| {
            let def = ball(0.02 * distance as f32).weighing(mass as f32).at(part * distance, 0.0, 0.0);
            def.moving(Vec3::Z * (part * speed) as f32)
        };
        let pair =
            [star(heavy, -light / (heavy + light)), star(light, heavy / (heavy + light))].map(|def| rig.add(def));
        let start = rig.totals();
        assert!((energy(start) / (-constant * heavy * light / (2.0 * axis)) - 1.0).abs() < 1e-5);
        (0..4 * 300).for_each(|_| rig.step());
        let (end, between) = (rig.totals(), (rig.center(pair[1]) - rig.center(pair[0])).as_dvec3());
        assert!(between.distance(DVec3::X * distance) < 0.03 * distance, "{between} after four years");
        assert!((energy(end) / energy(start) - 1.0).abs() < 1e-3);
        assert!(end.angular_momentum.distance(start.angular_momentum) < 1e-3 * start.angular_momentum.length());
        assert!(end.momentum.length() < 1e-4 * light * speed);
    }
}

#[test]
fn balls_that_start_at_rest_fall_together_in_the_time_that_theory_gives_however_gently() {
    every_solver(|mut rig| {
        rig.configure(|settings| (settings.gravity, settings.gravitation) = (Vec3::ZERO, 1e-3));
        let pair = [-0.5, 0.5].map(|x| rig.add(ball(0.25).weighing(2.0).at(x, 0.0, 0.0)));
        // From a distance of 1 to one of a half.
        let expected = (0.5 + TAU / 8.0) / f64::sqrt(2.0 * 1e-3 * 4.0);
        let has_met = |_: &u32| {
            rig.step();
            rig.center(pair[0]).distance(rig.center(pair[1])) < 0.502
        };
        let time = (1..2000).find(has_met).map(|steps| f64::from(steps) / 60.0).unwrap();
        assert!((time / expected - 1.0).abs() < 0.01, "{time} against {expected}");
    });
}
