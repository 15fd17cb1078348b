//! The built-in scenes of matter each do what their names say.

use topple::physics::{BodyRef, DVec3, MatterRef, Vec3};
use topple::scene::{Stage, builtin};

use crate::scene::run;

fn after(name: &str, steps: u32) -> Stage {
    let mut stage = builtin::find(name).unwrap().scene().unwrap().build().unwrap();
    run(&mut stage, steps);
    stage
}

fn bodies<'a>(stage: &'a Stage, stem: &str) -> Vec<BodyRef<'a>> {
    stage.bodies().into_iter().filter(|body| stage.name(body.id()).unwrap().starts_with(stem)).collect()
}

fn place(stage: &Stage, stem: &str) -> DVec3 {
    bodies(stage, stem)[0].pose().position
}

/// The share of its points that pass a test.
fn share(matter: MatterRef, test: impl Fn(DVec3) -> bool) -> f64 {
    matter.points().iter().filter(|point| test(point.position)).count() as f64 / matter.point_count() as f64
}

#[test]
fn the_flag_flies() {
    assert!(share(after("flag", 180).matter()[0], |point| point.x > 0.3) > 0.2);
}

#[test]
fn the_tablecloth_goes_and_the_dishes_stay() {
    let (start, end) = (after("tablecloth", 0), after("tablecloth", 180));
    assert!(share(end.matter()[0], |point| point.x > 0.8) > 0.95);
    for dish in ["plate-1", "plate-2", "cup-1", "cup-2", "carafe", "cake"] {
        assert!(place(&end, dish).distance(place(&start, dish)) < 0.2, "{dish}");
    }
}

#[test]
fn the_trampoline_throws_the_ragdoll_back_up() {
    let mut stage = after("trampoline", 30);
    let heights = Vec::from_iter((0..90).map(|_| {
        run(&mut stage, 1);
        place(&stage, "ragdoll").y
    }));
    let lowest = (0..90).min_by(|a, b| heights[*a].total_cmp(&heights[*b])).unwrap();
    assert!(heights[lowest] > 0.3 && heights[lowest..].iter().any(|height| *height > 1.7), "{heights:.1?}");
}

#[test]
fn the_cannonball_tears_through_the_curtain() {
    let (start, end) = (after("curtain", 0), after("curtain", 90));
    assert!(
        place(&end, "cannonball").x > 1.5
            && end.matter()[0].triangles().len() + 10 < start.matter()[0].triangles().len()
    );
}

#[test]
fn the_jellies_come_down_the_stairs() {
    assert!(
        after("jellies", 300)
            .matter()
            .into_iter()
            .all(|jelly| share(jelly, |point| (-0.05..1.3).contains(&point.y)) == 1.0)
    );
}

#[test]
fn both_tyres_roll_over_the_logs_and_only_the_jelly_one_squashes() {
    let mut stage = after("tyre", 0);
    let mut lowest = [f64::MAX; 2];
    for _ in 0..200 {
        run(&mut stage, 1);
        lowest = [0, 1].map(|index| lowest[index].min(place(&stage, ["hub", "rubber-hub"][index]).y));
    }
    assert!((0.3..0.5).contains(&lowest[0]) && lowest[1] > 0.57, "{lowest:?}");
    for (name, lane) in [("hub", 0.65), ("rubber-hub", -0.65)] {
        let hub = place(&stage, name);
        assert!(hub.x > 1.0 && hub.y > 0.45 && (hub.z - lane).abs() < 0.6, "{name}: {hub}");
    }
}

#[test]
fn the_bears_land_whole() {
    for bear in after("bears", 150).matter() {
        assert_eq!(share(bear, |point| (-0.01..1.3).contains(&point.y)), 1.0);
        assert!(share(bear, |point| point.y > 0.2) > 0.2);
    }
}

#[test]
fn the_bucket_stands_while_it_fills_then_tips_and_comes_back() {
    let mut stage = after("tipping-bucket", 0);
    let upright = Vec::from_iter((0..16).map(|_| {
        run(&mut stage, 30);
        (bodies(&stage, "bucket")[0].pose().rotation * Vec3::Y).y
    }));
    let tipped = upright.iter().position(|&cosine| cosine < 0.3).unwrap();
    assert!(upright[2] > 0.98 && upright[tipped..].iter().any(|&cosine| cosine > 0.9), "{upright:.2?}");
}

#[test]
fn the_boat_settles_as_it_is_loaded_and_then_sinks() {
    let mut stage = after("laden-boat", 0);
    let keel = [120, 180, 480].map(|steps| {
        run(&mut stage, steps);
        place(&stage, "boat").y
    });
    assert!(keel[0] > keel[1] + 0.05 && keel[1] > 0.65 && keel[2] < 0.2, "{keel:?}");
}

#[test]
fn sand_runs_through_the_hourglass_and_stays_inside() {
    let stage = after("hourglass", 150);
    assert!((0.05..0.7).contains(&share(stage.matter()[0], |point| point.y < 1.5)));
    assert_eq!(share(stage.matter()[0], |point| point.y > 0.35 && point.x.hypot(point.z) < 0.66), 1.0);
}

#[test]
fn the_fountain_plays_and_its_balls_float() {
    let stage = after("fountain", 240);
    assert!(share(stage.matter()[0], |point| point.y > 3.0) > 0.2);
    assert!((0.5..0.8).contains(&place(&stage, "red-ball").y));
}

#[test]
fn the_flood_topples_the_crates_and_stays_in_its_tank() {
    let stage = after("dam-break", 90);
    assert!(bodies(&stage, "crate").iter().filter(|body| body.pose().position.x > 0.8).count() >= 6);
    assert!(share(stage.matter()[0], |point| point.x.abs() < 1.5 && point.z.abs() < 0.4) > 0.99);
}

#[test]
fn lighter_floaters_ride_higher_and_iron_sinks() {
    let stage = after("floaters", 300);
    let heights = ["iron", "ice", "oak", "pine", "cork"].map(|name| place(&stage, name).y);
    assert!(heights.is_sorted() && heights[0] < 0.3 && heights[1] > 0.4, "{heights:?}");
}

#[test]
fn the_wave_carries_the_corks_over_the_bank_and_leaves_the_pebbles() {
    let stage = after("sandbank", 120);
    assert!(share(stage.matter()[0], |point| point.x > -0.1 && point.y < 0.5) > 0.95);
    assert!(share(stage.matter()[1], |point| point.x > 0.6 && point.y > 0.25) > 0.3);
}

#[test]
fn water_turns_the_wheel() {
    assert!(bodies(&after("water-wheel", 180), "wheel")[0].angular_velocity().dot(Vec3::Z) > 0.5);
}

#[test]
fn honey_stays_heaped_on_the_pancakes() {
    assert!(share(after("honey", 150).matter()[0], |point| point.y > 0.2) > 0.6);
}

#[test]
fn waves_lift_the_buoy() {
    let mut stage = after("wave-pool", 90);
    let heights = Vec::from_iter((0..120).map(|_| {
        run(&mut stage, 1);
        place(&stage, "buoy").y
    }));
    assert!(heights.iter().any(|high| heights.iter().any(|low| high - low > 0.06)), "{heights:.2?}");
}
