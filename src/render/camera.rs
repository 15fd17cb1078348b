//! A camera: from the world to the screen, and back.

use glam::camera::rh::proj::directx::perspective_infinite_reverse;
use glam::{DVec3, Mat4, Quat, Vec2, Vec3, Vec4};

/// Without perspective, the depths that are drawn span this many times the focus, with the camera in the middle.
const FLAT_RANGE: f32 = 512.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub position: DVec3,
    /// The camera looks along its own -Z, with Y up.
    pub rotation: Quat,
    /// The vertical field of view, in radians.
    pub fov: f32,
    /// The distance to the subject, in metres. The near plane, shadows, haze and grid scale with it.
    pub focus: f32,
    /// Whether it is orthographic. Everything is then drawn as large as it would be at the focus.
    pub is_flat: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// A unit vector.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> DVec3 {
        self.origin + (self.direction * distance).as_dvec3()
    }
}

impl Camera {
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The point in the middle of the view, as far away as the focus.
    pub fn target(&self) -> DVec3 {
        self.position + (self.forward() * self.focus).as_dvec3()
    }

    /// Where the ray through a position starts.
    pub fn eye(&self, position: DVec3) -> DVec3 {
        if self.is_flat { position - (self.forward() * self.focus).as_dvec3() } else { self.position }
    }

    /// A position from the camera, in its axes. Dividing X and Y by `-Z` gives its place in the picture.
    pub fn seen(&self, position: DVec3) -> Vec3 {
        let seen = self.rotation.conjugate() * (position - self.position).as_vec3();
        if self.is_flat { seen.with_z(-self.focus) } else { seen }
    }

    /// Half the width and height of a view of this size, one metre ahead.
    pub fn half_extent(&self, size: Vec2) -> Vec2 {
        (0.5 * self.fov).tan() * Vec2::new(size.x / size.y, 1.0)
    }

    /// The ray through a point of a view, measured from its top left corner in the same unit as `size`.
    pub fn ray(&self, point: Vec2, size: Vec2) -> Ray {
        let ahead = (2.0 * point / size - 1.0) * Vec2::new(1.0, -1.0) * self.half_extent(size);
        if self.is_flat {
            let aside = self.rotation * (ahead * self.focus).extend(0.0);
            return Ray { origin: self.position + aside.as_dvec3(), direction: self.forward() };
        }
        Ray { origin: self.position, direction: self.rotation * ahead.extend(-1.0).normalize() }
    }

    pub(super) fn near(&self) -> f32 {
        0.005 * self.focus
    }

    /// For positions relative to the camera. Depth runs from 1 at the near plane to 0 at infinity,
    /// which spreads a float's precision evenly. Without perspective it falls in a straight line.
    pub(super) fn clip_from_world(&self, size: Vec2) -> Mat4 {
        let mut lens = perspective_infinite_reverse(self.fov, size.x / size.y, self.near());
        if self.is_flat {
            (lens.z_axis, lens.w_axis) = (Vec4::Z / FLAT_RANGE, Vec4::new(0.0, 0.0, 0.5, 1.0) * self.focus);
        }
        lens * Mat4::from_quat(self.rotation.conjugate())
    }

    /// Where the renderer draws a position, in a view of this size.
    #[cfg(test)]
    pub fn project(&self, position: DVec3, size: Vec2) -> Vec2 {
        let clip = self.clip_from_world(size).project_point3((position - self.position).as_vec3());
        (clip.truncate() * Vec2::new(0.5, -0.5) + 0.5) * size
    }
}
