use topple::lab::{Command, Measure};
use topple::physics::{DVec3, Vec3};
use topple::scene::Keys;

use crate::lab::{eventful, open, play, settings, split, state, tag, throw, tower};

#[test]
fn any_step_is_reached_again_bit_for_bit_whatever_the_budget() {
    for budget in [usize::MAX, 100_000, 0] {
        let mut run = open(&tower());
        run.set_budget(budget);
        let states = eventful(&mut run);
        for step in [199, 60, 0, 19, 20, 21, 150, 149, 90, 200, 121] {
            run.seek(step);
            assert!(run.steps() == step && state(run.lanes()) == states[step as usize], "step {step}");
        }
        run.seek(u64::MAX);
        assert_eq!((run.steps(), run.departure()), (200, None));
    }
}

#[test]
fn resuming_unchanged_repeats_the_run_and_its_measures() {
    let mut run = open(&tower());
    let (states, records) = (eventful(&mut run), run.records().clone());
    run.seek(35);
    // None of these is a change.
    let same = Command::Configure { variant: 0, settings: *run.stage().world.settings() };
    for command in [same, Command::Release(None), Command::MoveHand(DVec3::ONE), Command::HoldKeys(Keys::default())] {
        run.apply(command).unwrap();
    }
    assert!(run.apply(split(&[])).is_err());
    for record in records.iter().filter(|record| record.step > 35) {
        run.step();
        assert!(state(run.lanes()) == states[record.step as usize], "step {}", record.step);
        assert_eq!(run.lanes()[1].measures()[Measure::Jitter], record.measures()[1][Measure::Jitter]);
    }
    assert!(run.ghost().is_empty() && *run.records() == records);
}

#[test]
fn a_change_in_the_past_branches_and_the_old_run_plays_on_as_a_ghost() {
    let mut run = open(&tower());
    let states = eventful(&mut run);
    run.seek(50);
    run.apply(Command::Configure { variant: 0, settings: settings("gravity=[0,-2,0]") }).unwrap();
    assert_eq!((run.end(), run.records().back().unwrap().step, run.ghost_records()[0].step), (50, 50, 51));

    play(&mut run, 150);
    let branched = state(run.lanes());
    assert!(state(run.ghost()) == states[200] && branched[0].bodies != states[200][0].bodies);
    run.seek(100);
    assert!(state(run.ghost()) == states[100]);
    run.seek(30);
    assert!(run.ghost().is_empty() && state(run.lanes()) == states[30]);
    run.seek(200);
    assert!(state(run.lanes()) == branched && run.departure().is_none());

    play(&mut run, 5);
    assert_eq!(run.ghost()[0].stage().world.steps(), 205);
    run.dismiss_ghost();
    assert!(run.ghost().is_empty());
}

#[test]
fn a_branch_lets_go_of_what_the_recording_was_holding() {
    let mut run = open(&tower());
    run.apply(Command::Grab { body: tag(run.stage(), "stack-3"), point: Vec3::ZERO }).unwrap();
    play(&mut run, 20);
    run.seek(10);
    run.apply(throw()).unwrap();
    assert!(run.stage().world.hand().is_none() && run.ghost()[0].stage().world.hand().is_some());
}

#[test]
fn a_small_budget_is_kept_and_its_keyframes_are_spread_over_the_last_minute() {
    let mut run = open(&tower());
    let budget = 21 * run.memory();
    run.set_budget(budget);
    for _ in 0..7200 {
        run.step();
        assert!(run.memory() <= budget);
    }
    for step in (3600..7200).rev().step_by(450) {
        let work = (1..).find(|_| run.approach(step)).unwrap();
        assert!(work < 900, "{work} steps to reach {step}");
    }
}

#[test]
fn measuring_and_recording_change_no_result() {
    let (mut plain, mut watched) = (open(&tower()), open(&tower()));
    plain.set_measuring(false);
    watched.set_recording(true);
    assert!(eventful(&mut plain) == eventful(&mut watched));
    assert_eq!((plain.records().len(), watched.records().len()), (0, 180));
}

#[test]
fn the_csv_is_the_same_after_a_seek_to_before_the_split() {
    let mut run = open(&tower());
    eventful(&mut run);
    let [at_the_end, before_the_split] = [200, 5].map(|step| {
        let mut csv = Vec::new();
        run.seek(step);
        run.write_csv(&mut csv).unwrap();
        String::from_utf8(csv).unwrap()
    });
    assert!(at_the_end == before_the_split && at_the_end.contains(",positions,"));
}
