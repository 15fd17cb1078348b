//! Liquid on a device that is small, and then lost. It is a program of its own, as the device is every world's.
#![cfg(feature = "app")]

#[expect(dead_code, reason = "the other tests of liquid use the rest")]
#[path = "liquid/fixture.rs"]
mod fixture;

use fixture::*;

#[test]
#[ignore = "needs a graphics adapter"]
fn a_small_device_refuses_too_much_and_a_lost_one_loses_no_scene() {
    let descriptor = wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(descriptor);
    let share = |required_limits| {
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        topple::compute::share(&adapter, &device, &queue);
        device
    };
    // Otherwise the least that any WebGPU device has.
    let device = share(wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..Default::default() });

    let mut rig = Rig::tank(LiquidDevice::Gpu, 2.0, 1.0);
    let refusal = rig.world.add_matter(matter(water([1.0; 3], 0.04), [0.0; 3])).unwrap_err().to_string();
    assert!(refusal.contains("0.069 would fit") && refusal.contains("graphics device"), "{refusal}");
    let id = rig.stand(water([1.0; 3], 0.069), -0.5);
    let cube = rig.add(solid(Shape::cuboid(0.2, 0.2, 0.2), [0.7, 0.1, 0.0], 500.0));
    rig.run(10);
    let mut twin = rig.world.clone();
    rig.run(3);
    (0..3).for_each(|_| twin.step());
    let last_state = twin.matter(id).unwrap().points();

    device.destroy();
    assert!(rig.world.clone().matter(id).unwrap().points() == last_state);
    rig.world.step();
    assert!(
        rig.world.liquid_notice().is_some_and(|notice| notice.starts_with("the liquid carries on on the CPU")),
        "{:?}",
        rig.world.liquid_notice()
    );
    rig.configure(|settings| settings.liquid_device = LiquidDevice::Auto);
    let furthest = rig.watch(30, |rig| rig.body(cube).pose().position.x).into_iter().fold(0.0, f64::max);
    assert_eq!(rig.points(id).len(), 14 * 14 * 14);
    assert_near("the crate, swept against the wall", furthest, 0.9, 0.03);

    // Nothing reads this drop, which is large enough to be copied only in every other step, and then the window replaces
    // the device that it was on.
    let device = share(wgpu::Limits::default());
    let mut rig = Rig::weightless(LiquidDevice::Gpu);
    let mut drop = matter(water([1.4; 3], 0.05), [0.0; 3]);
    drop.velocity = Vec3::X;
    let id = rig.world.add_matter(drop).unwrap();
    rig.run(3);
    device.destroy();
    share(wgpu::Limits::default());
    rig.world.step();
    assert!(rig.world.liquid_notice().is_some_and(|notice| notice.contains("back 1 step,")));
    assert_near("its travel", rig.center(id).x, 3.0 / 60.0, 1e-3);
}
