//! The picture on the least device that wgpu knows: no storage buffers, no compute shaders, and small textures.

use glam::{DVec3, Quat, UVec2, Vec3};
use image::RgbImage;

use super::*;
use crate::physics::fluid::droplets::Droplet;
use crate::physics::{Hull, Pose, Shape};

fn with_limits(required_limits: wgpu::Limits) -> Gpu {
    let mut gpu = Gpu::headless().unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    // It has no handler for errors, so any of them fails the test.
    (gpu.device, gpu.queue) = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap();
    gpu
}

/// A red hull on the left, and on the right a green sheet of particles that takes more than one row of its table.
fn draw(gpu: &Gpu, quality: Quality, kind: CloudKind) -> RgbImage {
    let droplet = |index: u32| {
        let position = [0.025 * (index % 40) as f32, 0.025 * (index / 40) as f32 - 0.5, 0.0];
        Droplet { position, marks: 255 << 24 | 80 << 16, velocity: [0.0; 3], pressure: 0.0 }
    };
    let droplets = Vec::from_iter((0..1600).map(droplet));
    let styles = vec![ParticleStyle { color: [20, 220, 20], highlight: Highlight::None, radius: 0.03 }];
    let cloud = Cloud { kind, origin: DVec3::Y, particles: Particles::Host(&droplets), styles };
    let hull = Hull::new(&[Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z].map(|corner| 0.5 * corner));
    let hull = Shape::Hull(hull.unwrap());
    let solid = Solid::new(&hull, Pose { position: DVec3::new(-0.6, 1.0, 0.0), ..Pose::default() }, [220, 20, 20]);
    let picture = Picture {
        camera: Camera {
            position: DVec3::new(0.0, 1.0, 3.0),
            rotation: Quat::IDENTITY,
            fov: 0.8,
            focus: 3.0,
            is_flat: false,
        },
        surroundings: Default::default(),
        solids: std::iter::once(solid),
        extras: Vec::new(),
        links: std::iter::empty(),
        lines: &[],
        matter: Matter { clouds: vec![cloud], clarity: 0.1, ..Matter::default() },
    };
    let target = Offscreen::new(gpu, UVec2::splat(100));
    let viewport = PixelRect::covering(target.view.texture());
    Renderer::new(gpu, Offscreen::FORMAT, quality).draw(gpu, picture, &target.view, viewport);
    pollster::block_on(target.read(gpu)).unwrap()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn particles_and_hulls_are_drawn_on_a_device_with_no_storage_buffers() {
    let gpu = with_limits(wgpu::Limits::downlevel_webgl2_defaults());
    assert_eq!(gpu.device.limits().max_storage_buffers_per_shader_stage, 0);
    for quality in [Quality::Light, Quality::Full] {
        for kind in [CloudKind::Grains, CloudKind::Sparks, CloudKind::Liquid] {
            let image = draw(&gpu, quality, kind);
            let [hull, first_row, last_row] = [(26, 48), (70, 62), (70, 37)].map(|place| image[place].0.map(i32::from));
            assert!(hull[0] > hull[1] + 50, "{quality:?}: {hull:?}");
            for [red, green, blue] in [first_row, last_row] {
                assert!(green > red.max(blue) + 30, "{quality:?}, {kind:?}: {first_row:?} and {last_row:?}");
            }
        }
    }
}
