//! The budget is kept by an estimate, which must not be too low.

use topple::lab::Run;
use topple::scene::builtin;

use crate::counting::freed_by;
use crate::lab::{CUBE, FLOOR, open};

/// The share of their estimate that the keyframes of so many steps really take.
fn share_of_estimate(mut run: Run, steps: u64) -> f64 {
    crate::lab::play(&mut run, steps);
    let estimate = run.memory();
    freed_by(|| run.set_budget(0)) as f64 / (estimate - run.memory()) as f64
}

#[test]
fn keyframes_take_no_more_than_their_estimate_and_not_far_less() {
    for name in ["tower", "pyramid", "ragdolls", "tumbler", "marble-run", "wrecking-ball", "contact-points", "pile"] {
        let share = share_of_estimate(Run::new(&builtin::find(name).unwrap().scene().unwrap(), 1).unwrap(), 120);
        assert!((0.2..1.0).contains(&share), "{name}: {share}");
    }
}

#[test]
fn so_do_those_of_matter() {
    let (jelly, block) = (format!("[[soft_body]]\n{CUBE}"), "size = [0.5, 0.5, 0.5]");
    let loose = ["particles", "grains", "liquid"].map(|table| format!("[[{table}]]\n{block}"));
    for table in loose.iter().map(String::as_str).chain(["[[cloth]]", "[[balloon]]\nresolution = 8", &jelly]) {
        let share = share_of_estimate(open(&format!("{FLOOR}{table}\nposition = [0, 0.6, 0]")), 31);
        assert!((0.1..1.0).contains(&share), "{table}: {share}");
    }
}
