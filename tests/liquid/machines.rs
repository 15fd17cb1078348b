//! Liquid as the load of springs, gears and pulleys.

use crate::fixture::*;

on_both_devices! {
    a_spring_weighs_the_water_in_a_light_pail,
    a_full_pail_lifts_a_counterweight_through_a_gear_or_a_pulley,
}

/// Of the pail and its water, in kg.
const LOAD: f64 = 14.0;

fn slide(rig: &mut Rig, body: BodyId, spring: Option<Spring>) -> JointId {
    let anchor = rig.body(body).pose().position;
    let mut def = JointDef::new(JointKind::Slider, None, rig.body(body), anchor, Vec3::Y).unwrap();
    def.spring = spring;
    rig.world.add_joint(def).unwrap()
}

fn a_spring_weighs_the_water_in_a_light_pail(device: LiquidDevice) {
    for stiffness in [2e3, 2e4] {
        let mut rig = Rig::new(device);
        let pail = rig.add_full_pail(0.5, BodyKind::Dynamic, Vec3::ZERO);
        let spring = Spring::new(0.0, stiffness as f32, (LOAD * stiffness).sqrt() as f32);
        slide(&mut rig, pail, Some(spring));
        rig.run(90);
        let sag = mean(&rig.watch(30, |rig| 0.01 - rig.body(pail).pose().position.y));
        assert_near("sag over Hooke's", sag * stiffness / (LOAD * G), 1.0, 0.07);
    }
}

/// Atwood's machine.
fn a_full_pail_lifts_a_counterweight_through_a_gear_or_a_pulley(device: LiquidDevice) {
    for (is_pulley, counterweight) in [(false, 7.0), (false, 20.0), (true, 7.0), (true, 20.0)] {
        let mut rig = Rig::new(device);
        let pail = rig.add_full_pail(0.5, BodyKind::Dynamic, Vec3::ZERO);
        let weight = rig.add(solid(Shape::cuboid(0.1, 0.1, 0.1), [3.0, 0.0, 0.0], 1000.0 * counterweight as f32));
        let sliders = [pail, weight].map(|body| slide(&mut rig, body, None));
        let def = if is_pulley {
            let anchors = [DVec3::ZERO, DVec3::X * 3.0];
            JointDef::pulley(
                Some(rig.body(pail)),
                rig.body(weight),
                anchors,
                anchors.map(|anchor| anchor.with_y(5.0)),
                1.0,
            )
        } else {
            let [first, second] = sliders.map(|id| rig.world.joint(id).unwrap().to_def());
            JointDef::gear(&first, &second, -1.0).unwrap()
        };
        let joint = rig.world.add_joint(def).unwrap();
        let height = |rig: &Rig, body| rig.body(body).pose().position.y;
        let plays = rig.watch(30, |rig| (height(rig, pail) - 0.01 + height(rig, weight)).abs());
        let tension = mean(&rig.watch(30, |rig| rig.world.joint(joint).unwrap().force().y.into()));
        let acceleration = G * (LOAD - counterweight) / (LOAD + counterweight);
        assert_near("rise", height(&rig, weight), 0.5 * acceleration, 0.02);
        assert_near("play", plays.into_iter().fold(0.0, f64::max), 0.0, 0.002);
        assert_near("tension over Atwood's", tension / (counterweight * (G + acceleration)), 1.0, 0.03);
    }
}
