use topple::lab::{Command, Measure, Run};
use topple::physics::{BodyDef, DVec3, Error, Shape, Vec3};
use topple::scene::{SceneBody, Variant};

use crate::lab::{CUBE, body, open, parse, play, settings, split, state, tag, throw, tower};

const SOLVERS: [&str; 4] = ["solver=soft-step", "solver=impulse", "solver=spring", "solver=verlet"];

#[test]
fn each_variant_moves_exactly_as_it_would_alone_and_a_throw_hits_all() {
    let story = |change: Command| {
        let mut run = open(&tower());
        play(&mut run, 20);
        [change, throw()].into_iter().for_each(|command| run.apply(command).unwrap());
        play(&mut run, 90);
        run
    };
    let together = story(split(&SOLVERS));
    for (lane, words) in together.lanes().iter().zip(SOLVERS) {
        let alone = story(Command::Configure { variant: 0, settings: settings(words) });
        assert_eq!((lane.label(), lane.stage().to_scene()), (words, alone.stage().to_scene()));
        assert!(body(lane.stage(), "stack-3").center_of_mass().x > 2.0, "{words}");
    }
}

#[test]
fn variants_that_step_side_by_side_move_and_report_as_they_do_in_turn() {
    let scene =
        parse(&format!("{}[[body]]\nname = 'comet'\n{CUBE}\nposition = [19, 9, 0]\nvelocity = [90, 0, 0]", tower()));
    let [in_turn, side_by_side] = [1, 4].map(|threads| {
        let mut run = Run::new(&scene, threads).unwrap();
        let variants = SOLVERS.map(|words| format!("{words} bound=20"));
        [split(&variants.each_ref().map(String::as_str)), throw()].into_iter().for_each(|it| run.apply(it).unwrap());
        (play(&mut run, 60), run.lanes().iter().map(|lane| lane.stage().to_scene()).collect::<Vec<_>>())
    });
    assert_eq!(in_turn.0.len(), SOLVERS.len(), "each has lost the comet");
    assert_eq!(side_by_side, in_turn);
}

#[test]
fn a_tag_names_the_same_body_in_all_after_one_has_lost_a_body() {
    let mut run =
        open(&format!("{}[[body]]\nname = 'comet'\n{CUBE}\nposition = [19, 9, 0]\nvelocity = [90, 0, 0]", tower()));
    run.apply(split(&["bound=20", "bound=1000"])).unwrap();
    let comet = tag(run.stage(), "comet");
    assert_eq!(play(&mut run, 2), ["in `bound=20`, `comet` was taken out: it is over 20 m from the origin"]);

    // The ball takes the comet's slot in the first variant only.
    run.apply(throw()).unwrap();
    let ids: Vec<_> = run.lanes().iter().map(|lane| body(lane.stage(), "ball").id()).collect();
    assert_ne!(ids[0].index(), ids[1].index());
    run.apply(Command::Grab { body: tag(run.stage(), "ball"), point: Vec3::ZERO }).unwrap();
    assert_eq!(run.lanes().iter().map(|lane| lane.stage().world.hand().unwrap().body).collect::<Vec<_>>(), ids);

    run.apply(Command::Remove(comet)).unwrap();
    assert!(run.lanes().iter().all(|lane| lane.stage().world.stats().bodies == 5));
    assert_eq!(run.apply(Command::Remove(comet)), Err(Error::NoSuchBody));
}

#[test]
fn a_joint_may_break_in_one_variant_and_its_body_is_still_grabbed_in_both() {
    let mut run = open(&format!(
        "[[body]]\nname = 'load'\n{CUBE}\nmass = 10\n[[joint]]\ntype = 'ball'\nbodies = ['load']\nanchor = [0, 1, 0]\nbreak_force = 200"
    ));
    run.apply(split(&["gravity=[0,-50,0]", "gravity=[0,-5,0]"])).unwrap();
    assert_eq!(play(&mut run, 10).len(), 1);
    run.apply(Command::Grab { body: tag(run.stage(), "load"), point: Vec3::ZERO }).unwrap();
    let worlds = run.lanes().iter().map(|lane| &lane.stage().world);
    assert_eq!(
        worlds.map(|world| (world.joints().count(), world.hand().is_some())).collect::<Vec<_>>(),
        [(0, true), (1, true)]
    );
}

#[test]
fn variants_at_different_rates_keep_the_same_time() {
    let mut run = open(&format!("[[body]]\nname = 'cube'\n{CUBE}\nvelocity = [1, 0, 0]"));
    run.apply(split(&["rate=100", "rate=30", "rate=240"])).unwrap();
    play(&mut run, 30);
    assert_eq!(run.lanes().iter().map(|lane| lane.stage().world.steps()).collect::<Vec<_>>(), [100, 30, 240]);
    assert!(run.lanes().iter().all(|lane| (body(lane.stage(), "cube").center_of_mass().x - run.time()).abs() < 1e-5));
}

#[test]
fn a_variant_that_blows_up_is_marked_once_and_the_other_carries_on() {
    let mut run = open(&tower());
    run.apply(split(&["solver=spring stiffness=1e9 substeps=2", "solver=impulse"])).unwrap();
    let notices = play(&mut run, 120);
    assert_eq!(notices.iter().filter(|notice| notice.contains("diverged")).count(), 1, "{notices:?}");
    assert_eq!(run.lanes().iter().map(|lane| lane.diverged()).collect::<Vec<_>>(), [true, false]);
    assert!(run.lanes()[1].measures()[Measure::Drift] < 0.02);
}

#[test]
fn a_hard_throw_by_hand_and_a_long_fall_are_not_divergence() {
    let mut run = open(&format!("[[body]]\nname = 'cube'\n{CUBE}"));
    run.apply(split(&["solver=impulse order=move-first", "solver=verlet"])).unwrap();
    play(&mut run, 3000);
    run.apply(Command::Grab { body: tag(run.stage(), "cube"), point: Vec3::ZERO }).unwrap();
    run.apply(Command::Release(Some(Vec3::X * 100.0))).unwrap();
    play(&mut run, 10);
    assert!(run.lanes().iter().all(|lane| !lane.diverged()));
}

#[test]
fn a_refused_command_changes_nothing_and_is_not_recorded() {
    let mut run = open(&tower());
    let (before, mut bad) = (state(run.lanes()), settings(""));
    bad.rate = 0.0;
    let ball = |y| SceneBody::new("ball", BodyDef::new(Shape::Sphere { radius: 0.5 }).at(0.0, y, 0.0));
    for command in [
        split(&[]),
        split(&[""; 5]),
        Command::Split { from: 0, variants: vec![Variant::new("good", settings("")), Variant::new("bad", bad)] },
        Command::Split { from: 1, variants: vec![Variant::new("", settings(""))] },
        Command::Configure { variant: 0, settings: bad },
        Command::Configure { variant: 1, settings: settings("") },
        Command::Spawn(vec![ball(5.0), ball(f64::NAN)].into()),
        Command::Grab { body: tag(run.stage(), "floor"), point: Vec3::ZERO },
    ] {
        assert!(run.apply(command.clone()).is_err(), "{command:?}");
    }
    assert_eq!((state(run.lanes()), run.replay().commands()), (before, 0));
}

#[test]
fn only_the_last_move_of_the_hand_in_a_step_is_recorded() {
    let mut run = open(&tower());
    (0..50).for_each(|height| run.apply(Command::MoveHand(DVec3::Y * f64::from(height))).unwrap());
    assert_eq!(run.replay().commands(), 1);
}

#[test]
fn restart_restores_the_bodies_and_keeps_the_variants() {
    let mut run = open(&tower());
    let start = run.stage().to_scene().bodies;
    [split(&SOLVERS), throw()].into_iter().for_each(|command| run.apply(command).unwrap());
    play(&mut run, 30);
    run.restart().unwrap();
    assert_eq!((run.time(), run.end(), run.records().len(), run.lanes().len()), (0.0, 0, 0, 4));
    for (scene, words) in state(run.lanes()).into_iter().zip(SOLVERS) {
        assert_eq!((&scene.bodies, scene.settings), (&start, settings(words)));
    }
}

#[test]
fn a_split_ends_with_the_variant_chosen_and_a_saved_one_opens_split() {
    let mut run = open(&tower());
    [split(&["iterations=9", "solver=lcp"]), throw()].into_iter().for_each(|command| run.apply(command).unwrap());
    play(&mut run, 40);
    let variants = |run: &Run| run.lanes().iter().map(|lane| lane.variant()).collect::<Vec<_>>();
    assert_eq!(variants(&Run::new(&parse(&run.to_scene(0).to_toml()), 1).unwrap()), variants(&run));

    let second = state(&run.lanes()[1..]);
    run.apply(Command::Split { from: 1, variants: variants(&run)[1..].to_vec() }).unwrap();
    assert_eq!(state(run.lanes()), second);
}

#[test]
fn equal_cost_changes_nothing_but_effort_and_never_lowers_it() {
    let mut run = open(&tower());
    run.apply(split(&["solver=impulse iterations=1", "solver=verlet substeps=400"])).unwrap();
    let before = state(run.lanes());
    let [mut cheap, mut dear] = run.equal_cost()[..] else { panic!() };
    assert!(dear.effective_substeps() >= 400 && state(run.lanes()) == before);
    (cheap.iterations, dear.substeps) = (Some(1), Some(400));
    assert_eq!([cheap, dear], [before[0].settings, before[1].settings]);
}
