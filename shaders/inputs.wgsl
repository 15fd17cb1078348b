// What earlier passes drew. These match `Inputs` in src/render/targets.rs.

// The depth and the colour of everything opaque, before any liquid.
@group(2) @binding(0) var scene_depth: texture_2d<f32>;
@group(2) @binding(1) var backdrop: texture_2d<f32>;
// The share of the sky's light that reaches each pixel.
@group(2) @binding(2) var visibility: texture_2d<f32>;
// Coarse pictures of the liquid, from the top left corner of their textures.
@group(2) @binding(3) var liquid_depth: texture_2d<f32>;
@group(2) @binding(4) var liquid_thickness: texture_2d<f32>;
@group(2) @binding(5) var liquid_surface: texture_2d<f32>;
@group(2) @binding(6) var linear_sampler: sampler;

// The depth where there is nothing.
const NOWHERE = 1e12;

// The depth at a pixel of the viewport, in metres along the camera's axis.
fn scene_depth_at(pixel: vec2f) -> f32 {
    let inside = clamp(pixel, vec2f(0.0), view.pixels - 0.5);
    let value = textureLoad(scene_depth, vec2i(inside + view.corner), 0).r;
    if view.flat_depth > 0.0 && value > 0.0 {
        return (0.5 - value) * FLAT_RANGE * view.flat_depth;
    }
    return min(view.near / max(value, 1e-30), NOWHERE);
}

// The sum of both lights at a pixel of the target. Corners lose a little sun too, or they would not show in it.
fn occluded(sun: vec3f, ambient: vec3f, pixel: vec2f) -> vec3f {
    if !FULL_QUALITY {
        return sun + ambient;
    }
    let open = textureLoad(visibility, vec2i(pixel), 0).r;
    return sun * (0.7 + 0.3 * open) + ambient * open;
}
