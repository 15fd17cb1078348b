//! Matter that leaves the world is counted, and told of once.

use crate::methods::scene;

const BLOCK: &str = "size = [0.2, 0.2, 0.2]";

/// The points at the start, those lost in two seconds, those left, and the notices.
fn fall(tables: &str, settings: &str) -> ([usize; 3], Vec<String>) {
    let mut stage = scene(tables, &format!("liquid_device=cpu {settings}")).build().unwrap();
    let points = |stage: &topple::scene::Stage| stage.world.all_matter().map(|matter| matter.point_count()).sum();
    let (start, mut lost, mut notices) = (points(&stage), 0, Vec::new());
    for _ in 0..120 {
        notices.extend(stage.step());
        lost += stage.world.lost_points();
    }
    ([start, lost, points(&stage)], notices)
}

#[test]
fn each_kind_of_matter_that_falls_out_is_counted_and_named_once() {
    for (table, keys) in [
        ("liquid", BLOCK),
        ("grains", BLOCK),
        ("particles", BLOCK),
        ("cloth", "resolution = [4, 4]\nmass = 100"),
        ("soft_body", "shape = { type = 'box', size = [0.4, 0.4, 0.4] }\nspacing = 0.2"),
    ] {
        let ([start, lost, left], notices) = fall(&format!("[[{table}]]\nname = 'it'\n{keys}"), "bound=3");
        assert!(start > 0 && [lost, left] == [start, 0], "{table}: {start}, {lost}, {left}");
        assert!(notices.len() == 1 && notices[0].contains("`it`") && notices[0].contains(" 3 m"), "{notices:?}");
    }
}

#[test]
fn a_stream_that_keeps_leaving_is_named_once_and_one_that_stays_is_not() {
    let tables = format!(
        "[[liquid]]\nname = 'pool'\n{BLOCK}\nposition = [2, 0, 0]\n[[liquid]]\nname = 'jet'\ntap = {{ speed = 5 }}\n"
    );
    let ([_, lost, _], notices) = fall(&tables, "bound=3 gravity=[0,0,0]");
    assert!(lost > 100 && notices.len() == 1 && notices[0].contains("`jet`"), "{lost}, {notices:?}");
}

#[test]
fn liquid_that_passes_its_own_range_says_so() {
    let drop = "[[liquid]]\nsize = [0.002, 0.002, 0.002]\nspacing = 0.001\nvelocity = [100, 0, 0]";
    let (counts, notices) = fall(drop, "");
    assert!(counts == [8, 8, 0] && notices.len() == 1 && notices[0].contains("50 m"), "{counts:?}, {notices:?}");
}

#[test]
fn what_a_drain_or_its_age_removes_is_not_lost() {
    let drain = "[[drain]]\nsize = [2, 2, 2]\nposition = [0, -2, 0]\n";
    for tables in [
        format!("{drain}[[liquid]]\n{BLOCK}"),
        format!("{drain}[[grains]]\n{BLOCK}"),
        format!("[[particles]]\n{BLOCK}\nlifetime = 0.5"),
    ] {
        let ([start, lost, left], notices) = fall(&tables, "bound=3");
        assert!(start > 0 && [lost, left] == [0, 0] && notices.is_empty(), "{tables}: {lost}, {left}, {notices:?}");
    }
}
