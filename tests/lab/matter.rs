use topple::lab::{Command, Comparison, Measure, Replay, Run};
use topple::physics::{DVec3, Vec3};
use topple::scene::Variant;

use crate::lab::{CUBE, FLOOR, open, parse, play, settings, split, state};

fn yard() -> String {
    format!(
        "[world]\nmatter_substeps = 2\n{FLOOR}[[cloth]]\nname = 'sheet'\nresolution = [6, 6]\nposition = [0, 1, 0]\n\
         [[soft_body]]\nname = 'jelly'\n{CUBE}\nspacing = 0.5\nposition = [3, 1, 0]\n\
         [[liquid]]\nsize = [0.3, 0.2, 0.2]\nspacing = 0.1\nposition = [6, 0.3, 0]\n[[wind]]\nname = 'breeze'\n"
    )
}

/// Gives a command every 5 steps, and returns the state at each of steps 0 to 50.
fn eventful(run: &mut Run) -> Vec<Vec<topple::scene::Scene>> {
    let names = run.stage().directory();
    let pinned = format!(
        "[[body]]\nname = 'floor'\n{CUBE}\nposition = [-5, 3, 0]\n[[particles]]\nemitter = {{ rate = 60 }}\nposition = [0, 2, 3]\n\
         [[cloth]]\nresolution = [3, 3]\nposition = [-4, 3.6, 0]\npin = [{{ min = [-6, 0, -2], max = [-4.9, 9, 2], body = 'floor' }}]\n\
         [[attractor]]"
    );
    let mut script = [
        Command::GrabMatter { matter: names.matter("sheet").unwrap(), point: 7 },
        Command::MoveHand(DVec3::new(0.0, 3.0, 0.0)),
        Command::Release(Some(Vec3::X)),
        Command::Spawn(parse(&pinned).into()),
        split(&["matter_substeps=2", "solver=impulse matter_substeps=3"]),
        Command::Stir { at: DVec3::new(6.0, 0.1, 0.0), radius: 0.3 },
        Command::MoveHand(DVec3::new(6.5, 0.1, 0.0)),
        Command::Explode { center: DVec3::new(2.0, 0.0, 0.0), radius: 3.0, speed: 4.0 },
        Command::Remove(names.field("breeze").unwrap()),
        Command::Remove(names.matter("jelly").unwrap()),
    ]
    .into_iter();
    let at = |step: u64| {
        play(run, u64::from(step > 0));
        step.is_multiple_of(5)
            .then(|| script.next())
            .flatten()
            .into_iter()
            .for_each(|command| run.apply(command).unwrap());
        state(run.lanes())
    };
    (0..=50).map(at).collect()
}

#[test]
fn a_run_with_matter_rewinds_and_replays_bit_for_bit() {
    let mut run = open(&yard());
    let states = eventful(&mut run);
    assert_eq!((states[50][0].matter.len(), states[50][0].fields.len()), (4, 1));
    assert_ne!(states[50][0].matter, states[50][1].matter);
    let replay = Replay::parse(&run.replay().to_toml(), "run.replay").unwrap();
    assert_eq!(replay, run.replay());
    for run in [&mut run, &mut Run::play(&replay, 2).unwrap()] {
        for step in [50, 3, 37, 0, 31, 29] {
            run.seek(step);
            assert!(state(run.lanes()) == states[step as usize], "{step}");
        }
        assert_eq!(run.departure(), None);
    }
}

#[test]
fn a_replay_notices_that_only_its_matter_has_departed() {
    for table in ["[[cloth]]\nresolution = [3, 3]", "[[liquid]]\nspacing = 0.25"] {
        let mut run = open(table);
        play(&mut run, 5);
        let mut replay = run.replay();
        replay.set("gravity", "[0, -9, 0]").unwrap();
        let mut other = Run::play(&replay, 1).unwrap();
        play(&mut other, 5);
        assert!(other.departure().is_some(), "{table}");
    }
}

#[test]
fn falling_matter_drifts_and_keeps_its_energy_until_it_lands() {
    let jelly = format!("[[soft_body]]\n{CUBE}\nspacing = 0.5");
    for (table, mass) in [(&*jelly, 1000.0), ("[[liquid]]\nspacing = 0.25", 1000.0)] {
        let mut run = open(&format!("{FLOOR}{table}\nposition = [0, 2.5, 0]"));
        play(&mut run, 30);
        let (falling, fall) = (run.lanes()[0].measures(), 0.5 * 9.81 * 0.25);
        assert!((falling[Measure::Drift] - fall).abs() < 0.05, "{table}: {falling:?}");
        assert!(falling[Measure::Energy].abs() < 0.05 * mass * 9.81 * fall, "{table}: {falling:?}");
        assert_eq!(play(&mut run, 120), [""; 0]);
        assert!(run.lanes()[0].measures()[Measure::Energy] < -0.2 * mass * 9.81, "{table}");
    }
}

#[test]
fn a_body_that_a_field_or_a_blast_throws_has_not_diverged() {
    let body = format!("[world]\ngravity = [0, 0, 0]\n[[body]]\n{CUBE}\n");
    let mut blasted = open(&body);
    blasted.apply(Command::Explode { center: DVec3::X, radius: 10.0, speed: 50.0 }).unwrap();
    for mut run in [blasted, open(&format!("{body}[[attractor]]\nposition = [50, 0, 0]\nradius = 50\nstrength = 100"))]
    {
        assert_eq!(play(&mut run, 30), [""; 0]);
        assert!(run.lanes()[0].measures()[Measure::Energy] > 0.5 * 1000.0 * 30.0 * 30.0);
    }
}

#[test]
fn a_comparison_measures_matter() {
    let mut comparison = Comparison::new(parse(&yard()).into(), 40, 1);
    for words in ["matter_substeps=2", "matter_substeps=20"] {
        comparison.add(Variant::new(words, settings(words)).into(), || ()).unwrap();
    }
    let [coarse, fine] = [0, 1].map(|entry| comparison.outcomes[entry].summary);
    assert!(coarse[Measure::Jitter] > 0.0 && fine[Measure::Drift] > 0.4);
    assert_ne!(coarse[Measure::Energy], fine[Measure::Energy]);
}

#[test]
fn no_mangled_replay_with_matter_panics() {
    let mut run = open(&yard());
    eventful(&mut run);
    let (text, mut random) = (run.replay().to_toml(), fastrand::Rng::with_seed(3));
    let is_number = |at: &usize| text.as_bytes()[*at].is_ascii_digit() && b" [".contains(&text.as_bytes()[at - 1]);
    let numbers: Vec<_> = (1..text.len()).filter(is_number).collect();
    let mut played = 0;
    for _ in 0..40 {
        let (mut mangled, at) = (text.clone(), numbers[random.usize(..numbers.len())]);
        let length = text[at..].find([',', ']', '\n', ' ']).unwrap();
        mangled.replace_range(
            at..at + length,
            random.choice(["0", "-1", "2", "1e-40", "nan", "1e30", "4294967295"]).unwrap(),
        );
        if let Ok(replay) = Replay::parse(&mangled, "run.replay") {
            play(&mut Run::play(&replay, 1).unwrap(), 50);
            played += 1;
        }
    }
    assert!((5..38).contains(&played), "{played}");
}
