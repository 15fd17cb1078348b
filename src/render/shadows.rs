//! The sun's cascaded shadow map.

use glam::{Mat3, Vec2, Vec3, Vec4};
use wgpu::TextureViewDescriptor;

use super::resources::{Layout, Resource, Slot};
use super::{Camera, Gpu, Quality};

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// The unit vector towards the sun: high, and to the left of a camera that looks along -Z.
pub(super) fn sun() -> Vec3 {
    Vec3::new(-0.42, 0.68, 0.62).normalize()
}

/// The rotation to axes whose Z points at the sun.
pub(super) fn sun_from_world() -> Mat3 {
    glam::camera::rh::view::look_to_mat3(-sun(), Vec3::Y)
}

/// For each slice of the view, the sphere around it: its centre relative to the camera in the sun's
/// axes, and the inverse of its radius. A sphere keeps its size as the camera turns, and its centre
/// snaps to whole texels, so the edges of shadows do not crawl.
pub(super) fn fit_cascades(camera: &Camera, size: Vec2, quality: Quality) -> [Vec4; 4] {
    let spread = camera.half_extent(size).length_squared();
    let eye = sun_from_world().as_dmat3() * camera.position;
    let mut cascades = [Vec4::ZERO; 4];
    let mut near = 0.0;
    for (cascade, end) in cascades.iter_mut().zip(quality.cascade_ends()) {
        let far = end * camera.focus;
        let ahead = (0.5 * (near + far) * (1.0 + spread)).min(far);
        let radius = ((far - ahead).powi(2) + spread * far * far).sqrt();
        let texel = f64::from(2.0 * radius) / f64::from(quality.shadow_size());
        let centre = eye + (sun_from_world() * camera.forward() * ahead).as_dvec3();
        *cascade = ((centre / texel).round() * texel - eye).as_vec3().extend(radius.recip());
        near = far;
    }
    cascades
}

pub(super) struct ShadowMap {
    /// One view to draw to for each cascade.
    pub layers: Vec<wgpu::TextureView>,
    pub layout: Layout,
    pub bind_group: wgpu::BindGroup,
}

impl ShadowMap {
    pub fn new(gpu: &Gpu, quality: Quality) -> Self {
        let side = quality.shadow_size();
        let count = quality.cascade_ends().len() as u32;
        let all_layers = gpu.texture([side, side, count].into(), DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let dimension = Some(wgpu::TextureViewDimension::D2);
        let single = TextureViewDescriptor { dimension, array_layer_count: Some(1), ..Default::default() };
        let layer =
            |base_array_layer| all_layers.texture().create_view(&TextureViewDescriptor { base_array_layer, ..single });
        let sampler = gpu.sampler(Some(wgpu::CompareFunction::LessEqual));
        let layout = Layout::new(gpu, &[Slot::DepthLayers, Slot::Comparison]);
        let bind_group = layout.bind(gpu, [Resource::TextureView(&all_layers), Resource::Sampler(&sampler)]);
        Self { layers: (0..count).map(layer).collect(), layout, bind_group }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Quat};

    use super::*;

    #[test]
    fn each_cascade_holds_the_far_corners_of_its_slice() {
        let size = Vec2::new(1280.0, 720.0);
        let camera = Camera {
            position: DVec3::splat(5000.0),
            rotation: Quat::from_rotation_y(2.0),
            fov: 0.8,
            focus: 12.0,
            is_flat: false,
        };
        for (cascade, end) in fit_cascades(&camera, size, Quality::Full).iter().zip(Quality::Full.cascade_ends()) {
            for corner in [Vec2::ZERO, size] {
                let direction = camera.ray(corner, size).direction;
                let point = direction * end * camera.focus / direction.dot(camera.forward());
                assert!((sun_from_world() * point).distance(cascade.truncate()) * cascade.w < 1.002);
            }
        }
    }
}
