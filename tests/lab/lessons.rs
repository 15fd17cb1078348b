//! Each lesson does what it says to expect.

use topple::lab::{Measure, Run};
use topple::physics::{DVec3, Vec3};
use topple::scene::{Stage, builtin};

/// A lesson that has been played as the window plays it.
struct Played(Run);

impl Played {
    #[track_caller]
    fn new(name: &str, seconds: u64) -> Self {
        let mut run = Run::new(&builtin::find(name).unwrap().scene().unwrap(), 1).unwrap();
        let notices = crate::lab::play(&mut run, 60 * seconds);
        assert!(notices.is_empty() || name == "springs", "{notices:?}");
        Self(run)
    }

    /// For each variant, the worst of the last second.
    fn worst<const N: usize>(&self, measure: Measure) -> [f32; N] {
        assert_eq!(self.0.lanes().len(), N);
        let recent = || self.0.records().iter().rev().take(60);
        std::array::from_fn(|variant| recent().map(|record| record.measures()[variant][measure]).fold(0.0, f32::max))
    }

    fn stage(&self, variant: usize) -> &Stage {
        self.0.lanes()[variant].stage()
    }

    fn centers(&self, variant: usize, stem: &str) -> Vec<DVec3> {
        let stage = self.stage(variant);
        let named = stage.bodies().into_iter().filter(|body| stage.name(body.id()).unwrap().starts_with(stem));
        Some(named.map(|body| body.center_of_mass()).collect::<Vec<_>>()).filter(|centers| !centers.is_empty()).unwrap()
    }

    /// The furthest that any body of the first variant is from its twin in another.
    fn gap_to(&self, variant: usize) -> f64 {
        self.centers(0, "").into_iter().zip(self.centers(variant, "")).map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
    }
}

#[test]
fn every_lesson_has_its_three_texts_and_a_test() {
    let lessons: Vec<_> = builtin::ALL.iter().filter(|builtin| builtin.is_lesson).collect();
    assert!(lessons.len() >= 13);
    for builtin in lessons {
        let lesson = builtin.scene().unwrap().lesson.unwrap();
        assert!(
            [lesson.explanation, lesson.exercise, lesson.expect].iter().all(|text| text.len() > 20),
            "{}",
            builtin.name
        );
        assert!(include_str!("lessons.rs").contains(&format!("Played::new(\"{}\"", builtin.name)), "{}", builtin.name);
    }
}

#[test]
fn four_solvers_all_hold_the_tower_with_different_jitter() {
    let played = Played::new("four-solvers", 10);
    let (drifts, mut jitters) = (played.worst::<4>(Measure::Drift), played.worst::<4>(Measure::Jitter));
    jitters.sort_by(f32::total_cmp);
    assert!(drifts.iter().all(|drift| *drift < 0.15) && jitters[3] > 3.0 * jitters[0], "{drifts:?}, {jitters:?}");
}

#[test]
fn a_stack_shakes_on_few_iterations_and_is_a_hundred_times_stiller_on_many() {
    let [few, _, _, many] = Played::new("why-stacks-jitter", 5).worst(Measure::Jitter);
    assert!(few > 0.02 && many < few / 100.0, "{few} and {many}");
}

#[test]
fn a_warm_pyramid_is_ten_times_stiller_and_sinks_less() {
    let played = Played::new("warm-starting", 10);
    let ([cold, warm], [deep, shallow]) = (played.worst(Measure::Jitter), played.worst(Measure::Penetration));
    assert!(warm < cold / 10.0 && shallow < deep / 2.0, "{cold} and {warm}; {deep} and {shallow}");
}

#[test]
fn posts_stay_up_if_the_sum_is_clamped_and_are_kicked_over_if_each_impulse_is() {
    let played = Played::new("clamping", 5);
    let standing =
        [0, 1].map(|variant| played.centers(variant, "post").iter().filter(|center| center.y > 0.95).count());
    assert!(standing[0] == 4 && standing[1] <= 1, "{standing:?}");
}

#[test]
fn impulses_and_the_lcp_agree_to_a_millimetre() {
    let gap = Played::new("impulses-and-lcp", 5).gap_to(1);
    assert!(gap < 1e-3, "{gap}");
}

#[test]
fn a_column_sinks_least_with_the_right_over_relaxation() {
    let [under, plain, over, too_far] = Played::new("over-relaxation", 3).worst(Measure::Drift);
    assert!(2.0 * plain < under && 2.0 * over < plain.min(too_far), "{under}, {plain}, {over} and {too_far}");
}

#[test]
fn soft_springs_sag_and_stiff_ones_shake_apart_unless_the_substeps_are_short() {
    let played = Played::new("springs", 8);
    let [constraints, soft, stiff, long] = played.worst(Measure::Drift);
    assert!(soft > 0.03 && constraints.max(stiff) < 0.01, "{constraints}, {soft} and {stiff}");
    assert!(long > 1.0 || played.0.lanes()[3].diverged(), "{long}");
}

#[test]
fn a_chain_parts_on_velocities_alone_and_holds_best_on_positions() {
    let [alone, biased, positions] = Played::new("positions-and-velocities", 6).worst(Measure::JointError);
    assert!(alone > 0.1 && biased < 0.08 && positions < biased / 10.0, "{alone}, {biased} and {positions}");
}

#[test]
fn crates_creep_at_four_centimetres_a_second_in_the_wrong_order() {
    let [usual, gravity_last, move_first] = Played::new("step-order", 5).worst(Measure::Drift);
    assert!(usual < 1e-3, "{usual}");
    assert!(
        [gravity_last, move_first].iter().all(|drift| (drift / 5.0 - 0.04).abs() < 0.01),
        "{gravity_last}, {move_first}"
    );
}

#[test]
fn boxes_rock_on_one_point_and_rest_on_four() {
    let [single, others @ ..] = Played::new("contact-points", 6).worst::<4>(Measure::Jitter);
    assert!(single > 0.02 && others.iter().all(|jitter| *jitter < 1e-3), "{single} and {others:?}");
}

#[test]
fn gjk_rests_shapes_in_the_same_places_and_spheres_float_them() {
    let played = Played::new("gjk", 3);
    assert!(played.gap_to(1) < 0.005, "{}", played.gap_to(1));
    for stem in ["cube", "capsule", "can"] {
        assert!(played.centers(2, stem)[0].y > played.centers(0, stem)[0].y + 0.1, "{stem}");
    }
}

#[test]
fn shots_reach_the_crates_only_with_no_answer_to_tunnelling() {
    let played = Played::new("tunnelling", 2);
    let [answered @ .., unanswered] = played.worst::<4>(Measure::Tunnelled);
    assert!(answered == [0.0; 3] && unanswered >= 10.0, "{answered:?} and {unanswered}");
    let is_scattered = |variant| played.centers(variant, "crate").iter().any(|center| (center.x - 3.0).abs() > 0.5);
    assert_eq!([0, 1, 2, 3].map(is_scattered), [false, false, false, true]);
}

#[test]
fn a_heavy_block_crushes_its_crate_only_on_few_iterations() {
    let [few, others @ ..] = Played::new("mass-ratios", 4).worst::<4>(Measure::Drift);
    assert!(few > 0.15 && others.iter().all(|drift| *drift < 0.02), "{few} and {others:?}");
}

#[test]
fn sleep_looks_the_same_and_leaves_no_work_and_no_jitter() {
    let played = Played::new("sleep", 4);
    let ([asleep, _], awake) =
        (played.worst(Measure::Jitter), [0, 1].map(|variant| played.stage(variant).world.stats().awake_bodies));
    assert!(asleep == 0.0 && awake == [0, 51] && played.gap_to(1) < 0.01, "{asleep}, {awake:?}");
    assert!(played.stage(0).world.bodies().all(|body| body.velocity() == Vec3::ZERO));
}

#[test]
fn a_tower_of_planks_stands_rigid_and_falls_soft() {
    let [rigid, soft] = Played::new("rigid-and-soft", 8).worst(Measure::Drift);
    assert!(rigid < 0.001 && soft > 3.0, "{rigid} and {soft}");
}
