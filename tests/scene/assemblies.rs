use topple::physics::{BodyKind, DVec3, Vec3};
use topple::scene::{Key, Stage};

use crate::scene::{FLOOR, assert_refused, named, parse, run, widest_gap};

const KINDS: [&str; 4] = ["chain", "bridge", "ragdoll", "car"];

fn on_floor(table: &str, lines: &str) -> Stage {
    parse(&format!("{FLOOR}[[{table}]]\n{lines}")).build().unwrap()
}

/// Holds `keys`, and returns where the car ends up and which way it faces.
fn drive(stage: &mut Stage, keys: &[Key], steps: u32) -> (DVec3, Vec3) {
    stage.set_held_keys(keys.iter().copied().collect());
    run(stage, steps);
    let pose = named(stage, "car-1")[0].pose();
    assert!((pose.rotation * Vec3::Y).y > 0.9, "{keys:?} rolled it over");
    (pose.position, pose.rotation * Vec3::X)
}

#[test]
fn every_assembly_has_the_mass_asked_for_and_holds_together_at_any_size_and_heading() {
    for (table, size) in KINDS.into_iter().flat_map(|table| [0.5, 3.0, 30.0].map(|size| (table, size))) {
        let mut stage = on_floor(table, &format!("size = {size}\nmass = 70\nheading = 40\nposition = [5, 0, 9]"));
        let moving = named(&stage, table).into_iter().filter(|body| body.kind() == BodyKind::Dynamic);
        assert!((moving.map(|body| body.mass()).sum::<f32>() - 70.0).abs() < 0.01, "{table}");
        assert!(widest_gap(&stage) < 1e-4 * size, "{table} {size}");
        run(&mut stage, 240);
        assert!(widest_gap(&stage) < 0.01 * size, "{table} {size}: {}", widest_gap(&stage));
    }
}

#[test]
fn a_ragdoll_collapses_within_its_limits_and_falls_asleep() {
    let mut stage = on_floor("ragdoll", "count = 3\nangles = [5, 0, 3]\nposition = [0, 0.5, 0]");
    run(&mut stage, 600);
    assert!(named(&stage, "ragdoll").iter().all(|part| part.is_asleep() && part.pose().position.y < 0.8));
    for joint in stage.world.joints() {
        let [least, most] = joint.to_def().limits.unwrap();
        assert!((least - 0.1..most + 0.1).contains(&joint.coordinate()), "{:?}", joint.to_def());
    }
}

#[test]
fn a_car_waits_drives_stops_reverses_and_steers() {
    for size in [1.0, 3.6] {
        let mut stage = on_floor("car", &format!("size = {size}"));
        assert_eq!(stage.driven_body(), Some(named(&stage, "car-1")[0].id()));
        let (parked, _) = drive(&mut stage, &[], 120);
        assert!(parked.distance(DVec3::Y * 0.17 * size) < 0.01 * size, "{parked}");
        let (ahead, _) = drive(&mut stage, &[Key::Up], 180);
        assert!(ahead.x > 5.0 * size && ahead.z.abs() < 0.03 * ahead.x, "{ahead}");
        let (stopped, _) = drive(&mut stage, &[], 360);
        assert!(named(&stage, "car-1")[0].velocity().length() < 0.05);
        assert!(drive(&mut stage, &[Key::Down], 90).0.x < stopped.x - size);
        for (key, side) in [(Key::Left, -1.0), (Key::Right, 1.0)] {
            let mut stage = on_floor("car", &format!("size = {size}"));
            let (_, facing) = drive(&mut stage, &[Key::Up, key], 50);
            assert!(facing.z * side > 0.2, "{key:?}: {facing}");
            drive(&mut stage, &[Key::Up], 200);
            drive(&mut stage, &[Key::Up, key], 200);
        }
    }
}

#[test]
fn a_bad_assembly_is_refused_with_its_cause() {
    for table in KINDS {
        assert_refused(&format!("[[{table}]]\nsize = 0"), "`size` must be between");
        assert_refused(&format!("[[{table}]]\ncount = 4000000000"), "`count` must be between");
        assert_refused(&format!("[[{table}]]\nkind = 'static'"), "unknown key `kind`");
    }
}
