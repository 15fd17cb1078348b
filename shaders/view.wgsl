// What every pass knows about the view. Positions are relative to the camera, in world axes.

struct View {
    clip_from_world: mat4x4f,
    // With perspective, the ray through the clip point (x, y) is forward + x * right + y * up.
    right: vec3f,
    near: f32,
    up: vec3f,
    // The distance to what the camera looks at. Haze and the grid scale with it.
    focus: f32,
    forward: vec3f,
    // The camera's y.
    height: f32,
    // The camera's x and z, wrapped to the grid's period.
    grid_origin: vec2f,
    grid_spacing: f32,
    grid_fine_strength: f32,
    // The viewport's size, and its top left corner in the target.
    pixels: vec2f,
    corner: vec2f,
    // The size of the coarser picture in which liquid is smoothed.
    coarse_pixels: vec2f,
    // The radius of the largest liquid's particles, and how thick a layer of it has its own colour.
    drop_radius: f32,
    clarity: f32,
    // The camera's x and z, wrapped to the ripples' period, and their phase.
    ripple_origin: vec2f,
    ripple_phase: f32,
    // 0 with perspective. Without it, everything is drawn as large as it would be at this depth.
    flat_depth: f32,
    // The camera's x and z, wrapped to the period of the ground's patterns.
    ground_origin: vec2f,
    shadow_texel: f32,
    sun_from_world: mat3x3f,
    // The centre of each cascade in the sun's axes, and the inverse of its radius.
    cascades: array<vec4f, 4>,
}

@group(0) @binding(0) var<uniform> view: View;

override FULL_QUALITY = false;

// The way to the sun. A software adapter pays for every uniform that a pixel reads, and nothing for a constant.
override SUN_X: f32;
override SUN_Y: f32;
override SUN_Z: f32;

fn to_sun() -> vec3f {
    return vec3f(SUN_X, SUN_Y, SUN_Z);
}

const TAU = 6.2831853;
const GOLDEN_ANGLE = 2.39996323;

// As in src/render/camera.rs.
const FLAT_RANGE = 512.0;

// 1 if the liquid is water, and 0 if it is a syrup.
fn thinness() -> f32 {
    return saturate(10.0 * view.clarity - 1.0);
}

// The depth that sets how large a thing at this depth is drawn.
fn apparent(depth: f32) -> f32 {
    return select(depth, view.flat_depth, view.flat_depth > 0.0);
}

// The way from the eye to a position, as light and haze have it.
fn sight(position: vec3f) -> vec3f {
    return select(position, view.forward * view.flat_depth, view.flat_depth > 0.0);
}

// What the depth buffer holds for a depth in metres.
fn depth_value(depth: f32) -> f32 {
    if view.flat_depth > 0.0 {
        return 0.5 - depth / (FLAT_RANGE * view.flat_depth);
    }
    return view.near / max(depth, view.near);
}

// The position at a depth that shows at a share of the viewport, from its top left corner.
fn position_at(share: vec2f, depth: f32) -> vec3f {
    return view.forward * depth + ((2.0 * share.x - 1.0) * view.right + (1.0 - 2.0 * share.y) * view.up) * apparent(depth);
}

// The width of a pixel at a distance, in metres.
fn pixel_size(distance: f32) -> f32 {
    return apparent(distance) * 2.0 * length(view.up) / view.pixels.y;
}

// Right, up, and back towards the eye, as seen along the ray to a position.
fn facing_axes(position: vec3f) -> mat3x3f {
    let back = -normalize(sight(position));
    let right = normalize(cross(view.up, back));
    return mat3x3f(right, cross(back, right), back);
}

// One of `count` points that cover the unit disc evenly.
fn spiral(index: i32, count: i32, turn: f32) -> vec2f {
    let angle = f32(index) * GOLDEN_ANGLE + turn;
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(angle), sin(angle));
}
