//! Readings through rewinds, branches, variants, restarts and replays.

use topple::lab::{Command, Readings, Replay, Run};

use crate::lab::{CUBE, open, play, split, tag};

fn falling() -> Run {
    open(&format!("[[body]]\nname = 'box'\n{CUBE}\n[[probe]]\nname = 'fall'\nof = 'box'\nquantity = 'vy'\n"))
}

fn curve(readings: &Readings, variant: usize) -> Vec<[f64; 2]> {
    readings.curve("fall", None, variant, 0.0..=100.0)
}

#[test]
fn a_rewind_keeps_the_curve_and_a_branch_gives_the_old_one_to_the_ghost() {
    let mut run = falling();
    play(&mut run, 300);
    let whole = curve(run.readings(), 0);
    assert!(whole.len() == 301 && whole.iter().all(|[time, speed]| (speed + 9.81 * time).abs() <= 1e-3 * time));
    run.seek(100);
    assert_eq!(curve(run.readings(), 0), whole);
    run.apply(Command::Remove(tag(run.stage(), "box"))).unwrap();
    play(&mut run, 20);
    let cut = curve(run.readings(), 0);
    assert!(cut.len() == 121 && cut[..=100] == whole[..=100] && cut[101..].iter().all(|[_, speed]| speed.is_nan()));
    assert_eq!(curve(run.earlier_readings(), 0), whole);
}

#[test]
fn each_variant_has_a_curve_and_a_restart_keeps_the_last_run() {
    let mut run = falling();
    run.apply(split(&["solver=auto", "gravity=[0,-2,0] rate=240"])).unwrap();
    play(&mut run, 60);
    let ends =
        |readings: &Readings| [0, 1].map(|variant| (curve(readings, variant).last().unwrap()[1] * 100.0).round());
    assert_eq!(ends(run.readings()), [-981.0, -200.0]);
    for _ in 0..2 {
        run.restart().unwrap();
        play(&mut run, 3);
        assert_eq!((ends(run.readings()), ends(run.earlier_readings())), ([-49.0, -10.0], [-981.0, -200.0]));
    }
}

#[test]
fn a_replay_reads_the_same_again() {
    let mut run = falling();
    play(&mut run, 20);
    run.apply(Command::Explode { center: topple::physics::DVec3::NEG_Y * 2.0, radius: 5.0, speed: 9.0 }).unwrap();
    play(&mut run, 20);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    run.replay().save(&path).unwrap();
    let mut again = Run::play(&Replay::open(&path).unwrap(), 1).unwrap();
    again.seek(40);
    assert_eq!(curve(again.readings(), 0), curve(run.readings(), 0));
}
