//! Liquid makes way: it has no preferred width for a gap, and bears no body that is denser than itself.

use crate::fixture::*;

on_both_devices! {
    liquid_keeps_its_volume_in_a_gap_of_any_width,
    a_wide_slab_that_is_a_fifth_denser_squeezes_its_way_to_the_floor,
    a_small_ball_sinks_if_a_tenth_denser_and_floats_if_as_light_as_ice,
}

/// If some widths held more for their size than others, the walls would be pushed towards those.
fn liquid_keeps_its_volume_in_a_gap_of_any_width(device: LiquidDevice) {
    for spacings in [1.2, 1.7, 2.4] {
        let mut rig = Rig::tank(device, 0.4, 0.04 * spacings);
        rig.stand(water([0.4, 0.8 * spacings, 0.04], 0.04), 0.0);
        // A sheet that is one particle thick would otherwise stay balanced on the middle of the gap.
        rig.configure(|settings| settings.gravity.z = 2.0);
        rig.run(30);
        rig.configure(|settings| settings.gravity.z = 0.0);
        rig.run(150);
        assert_near("depth", 2.0 * rig.stats().center.y, 0.8, 0.024);
    }
}

fn a_wide_slab_that_is_a_fifth_denser_squeezes_its_way_to_the_floor(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 0.8, 0.8);
    let slab = rig.add(solid(Shape::cuboid(0.5, 0.25, 0.5), [0.0, 0.325, 0.0], 1200.0));
    rig.stand(water([0.8, 0.5, 0.8], 0.05), 0.0);
    rig.run(360);
    assert_near("gap in spacings", (rig.body(slab).pose().position.y - 0.125) / 0.05, 0.0, 0.8);
}

/// It is five spacings wide. Were its curvature ignored, it would displace a tenth too much.
fn a_small_ball_sinks_if_a_tenth_denser_and_floats_if_as_light_as_ice(device: LiquidDevice) {
    let height = |density: f32| {
        let mut rig = Rig::tank(device, 0.48, 0.48);
        let ball = rig.add(solid(Shape::Sphere { radius: 0.1 }, [0.003, 0.28, 0.007], density));
        rig.stand(water([0.48, 0.44, 0.48], 0.04), 0.0);
        rig.run(300);
        (rig.body(ball).pose().position.y, f64::from(rig.stats().mass) / 1000.0)
    };
    assert_near("heavy ball's height", height(1100.0).0, 0.1, 0.03);
    // With 0.917 of its volume under water, its centre is 0.645 of its radius down.
    let (height, volume) = height(917.0);
    let level = (volume + 0.917 * 4.0 / 3.0 * std::f64::consts::PI * 0.001) / (0.48 * 0.48);
    assert_near("light ball's height", height, level - 0.0645, 0.03);
}
