//! The GPU against the CPU. Rounding differs, and splashes magnify it, so single particles agree only at first.

use crate::fixture::*;

fn dam_break(device: LiquidDevice) -> (Rig, MatterId, BodyId) {
    let mut rig = Rig::tank(device, 1.6, 0.4);
    let cube = rig.add(solid(Shape::cuboid(0.2, 0.2, 0.2), [0.1, 0.1, 0.0], 500.0));
    let id = rig.stand(water([0.6, 0.6, 0.4], 0.04), -0.5);
    (rig, id, cube)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_dam_break_is_the_same_on_both_devices() {
    let [(mut cpu, id, cube), (mut gpu, ..)] = [LiquidDevice::Cpu, LiquidDevice::Gpu].map(dam_break);
    cpu.run(5);
    gpu.run(5);
    let distances = cpu.points(id).into_iter().zip(gpu.points(id)).map(|(a, b)| a.position.distance(b.position));
    assert_near("greatest distance at first", distances.fold(0.0, f64::max), 0.0, 0.001);

    let measure = |rig: &Rig| {
        let LiquidStats { center, compression, .. } = rig.stats();
        [center.x, center.y, rig.speed(), compression.into(), rig.body(cube).pose().position.x]
    };
    let (on_cpu, on_gpu) = (cpu.watch(70, measure), gpu.watch(70, measure));
    let tolerances = [("x", 0.005), ("y", 0.005), ("speed", 0.03), ("compression", 0.0005), ("the crate's x", 0.05)];
    for (place, (what, tolerance)) in tolerances.into_iter().enumerate() {
        let differences: Vec<_> = on_cpu.iter().zip(&on_gpu).map(|(a, b)| (a[place] - b[place]).abs()).collect();
        assert_near(what, mean(&differences), 0.0, tolerance);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn liquid_changes_device_in_mid_flow() {
    let [mut steady, mut moved] = [LiquidDevice::Cpu; 2].map(|device| dam_break(device).0);
    for device in [LiquidDevice::Cpu, LiquidDevice::Gpu, LiquidDevice::Cpu, LiquidDevice::Gpu] {
        moved.configure(|settings| settings.liquid_device = device);
        moved.run(5);
        steady.run(5);
    }
    assert_near("distance between centres", moved.stats().center.distance(steady.stats().center), 0.0, 0.001);
}
