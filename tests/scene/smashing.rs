//! What the built-in scenes of triggers and breakage are there to show.

use topple::scene::builtin;

use crate::scene::machines::{centers, moved, open};
use crate::scene::{named, run};

#[test]
fn the_trebuchet_gives_its_counterweights_energy_to_the_shot_and_fells_the_keep() {
    let (start, mut stage) = (open("trebuchet"), open("trebuchet"));
    run(&mut stage, 55);
    assert_eq!(moved(&stage, &start, "", 0.01), 0);

    // The sling has just let go.
    run(&mut stage, 110);
    let work = |stem: &str| {
        let rise = centers(&stage, stem)[0].y - centers(&start, stem)[0].y;
        f64::from(named(&stage, stem)[0].mass()) * 9.81 * rise
    };
    let shot = named(&stage, "shot")[0].velocity();
    let share = (f64::from(named(&stage, "shot")[0].kinetic_energy()) + work("shot")) / -work("counterweight");
    assert!(shot.x > 20.0 && (0.6..1.0).contains(&share), "{shot}, {share}");
    assert_eq!(moved(&stage, &start, "wall", 0.01) + moved(&stage, &start, "keep", 0.01), 0);

    run(&mut stage, 315);
    let (stones, fallen) = (named(&stage, "wall").len(), moved(&stage, &start, "keep", 1.0));
    assert!(stones > named(&start, "wall").len() + 50 && fallen > 40, "{stones} stones, {fallen} fallen");
}

#[test]
fn each_stage_of_the_chain_reaction_waits_for_the_one_before() {
    const PARTS: [&str; 10] =
        ["marble", "domino", "ball", "gate", "barrel", "seesaw", "rack", "wrecker", "gong", "confetti"];
    let start = open("chain-reaction");
    for rate in [60_u32, 120] {
        let mut scene = builtin::find("chain-reaction").unwrap().scene().unwrap();
        scene.settings.rate = f64::from(rate);
        let mut stage = scene.build().unwrap();
        let (mut order, mut notices) = (Vec::<&str>::new(), Vec::new());
        for _ in 0..12 * rate {
            notices.extend(stage.step());
            for part in PARTS {
                if !order.contains(&part) && moved(&stage, &start, part, 0.03) > 0 {
                    order.push(part);
                }
            }
        }
        assert_eq!(order, PARTS, "at {rate}");
        assert_eq!(notices, ["the scene says: Ta-da!"], "at {rate}");
        assert!(named(&stage, "pane").len() > 10, "at {rate}");
    }

    let mut stage = open("chain-reaction");
    let marble = named(&stage, "marble")[0].id();
    stage.remove(marble).unwrap();
    run(&mut stage, 720);
    for part in &PARTS[1..] {
        assert_eq!(moved(&stage, &start, part, 0.03), 0, "{part}");
    }
}

#[test]
fn the_glass_shop_stands_until_the_bull_goes_through_its_window_and_its_shelves() {
    let (start, mut stage) = (open("glass-shop"), open("glass-shop"));
    run(&mut stage, 85);
    assert_eq!((stage.bodies().len(), moved(&stage, &start, "", 0.01)), (start.bodies().len(), 0));

    // The second case stands at 4.2 m.
    run(&mut stage, 245);
    assert!(centers(&stage, "bull")[0].x > 4.2, "{:?}", centers(&stage, "bull"));
    for (stem, least) in [("window", 50), ("shelf", 50), ("bottle", 20)] {
        assert!(named(&stage, stem).len() > least, "{stem}: {}", named(&stage, stem).len());
    }
    assert_eq!(named(&stage, "stock").len(), named(&start, "stock").len());
    assert!(stage.bodies().len() < 1500, "{}", stage.bodies().len());
    let fastest = stage.bodies().iter().map(|body| body.velocity().length()).fold(0.0, f32::max);
    assert!(fastest < 20.0, "{fastest}");
}
