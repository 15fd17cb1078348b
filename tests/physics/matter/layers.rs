//! Matter that ignores a layer, or is ignored.

use super::*;

fn height(rig: &Rig, id: MatterId) -> f64 {
    let points = rig.matter(id).unwrap().points();
    points.iter().map(|point| point.position.y).sum::<f64>() / points.len() as f64
}

/// Its own layer, what it ignores, and whether it passes a thing of the layer `sieve` that ignores `ghost`.
const CASES: [(&str, &str, bool); 3] = [("", "sieve", true), ("ghost", "other", true), ("other", "ghost", false)];

#[test]
fn matter_falls_through_a_body_if_either_ignores_the_other() {
    let mut rig = rig();
    rig.add(floor().with(|def| (def.layer, def.ignores) = ("sieve".into(), vec!["ghost".into()])));
    for ((name, def), (layer, ignores, passes)) in pairs(samples(), CASES) {
        rig.variant(format!("{name} of `{layer}`"), |rig| {
            let mut def = def.at(0.0, 0.4, 0.0);
            (def.layer, def.ignores) = (layer.into(), vec![ignores.into()]);
            let id = rig.add_matter(def).unwrap();
            rig.run(1.0);
            rig.check("it passes", (height(rig, id) < -0.1) == passes);
        });
    }
}

#[test]
fn matter_falls_through_a_sheet_if_either_ignores_the_other() {
    let mut rig = rig();
    let mut net = sheet(3.0, 16, |cloth| (cloth.mass, cloth.thickness) = (20.0, 0.04)).pinned_by_rim(3.0);
    (net.layer, net.ignores) = ("sieve".into(), vec!["ghost".into()]);
    rig.add_matter(net).unwrap();
    for ((name, def), (layer, ignores, passes)) in pairs(samples().into_iter().skip(1).step_by(2), CASES) {
        rig.variant(format!("{name} of `{layer}`"), |rig| {
            let mut def = def.at(0.0, 0.4, 0.0);
            (def.layer, def.ignores) = (layer.into(), vec![ignores.into()]);
            let id = rig.add_matter(def).unwrap();
            rig.run(1.0);
            rig.check("it passes", (height(rig, id) < -2.0) == passes);
        });
    }
}
