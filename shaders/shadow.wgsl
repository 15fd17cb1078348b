// Reads the cascaded shadow map.

@group(1) @binding(0) var shadow_map: texture_depth_2d_array;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

const TAPS = 20;

// In metres.
fn texel_size(cascade: vec4f) -> f32 {
    return 2.0 * view.shadow_texel / cascade.w;
}

// Where a surface looks itself up in a cascade: a little way off it, so as not to find its own shadow.
fn shadow_point(position: vec3f, normal: vec3f, cascade: vec4f) -> vec3f {
    return to_cascade(view.sun_from_world * (position + 1.5 * texel_size(cascade) * normal), cascade);
}

fn shadow_tap(point: vec3f, layer: u32) -> f32 {
    return textureSampleCompareLevel(shadow_map, shadow_sampler, point.xy * vec2f(0.5, -0.5) + 0.5, layer, point.z);
}

// 0 inside a cascade, rising to 1 just short of its border.
fn fade_out(point: vec3f) -> f32 {
    return saturate((max(max(abs(point.x), abs(point.y)), abs(2.0 * point.z - 1.0)) - 0.86) / 0.12);
}

// A spiral of taps. Their depths follow the surface's `slope`, or the outer ones would fall behind it.
fn soft_shadow(point: vec3f, slope: vec2f, layer: u32) -> f32 {
    // Nearer cascades have smaller texels, and take more of them to give about the same penumbra.
    let texels = clamp(0.004 * view.focus / texel_size(view.cascades[layer]), 1.5, 5.0);
    let radius = 2.0 * view.shadow_texel * texels;
    var lit = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        let step = radius * spiral(tap, TAPS, 0.0);
        lit += shadow_tap(point + vec3f(step, dot(slope, step)), layer);
    }
    return lit / f32(TAPS);
}

// Each cascade fades into the next, and the last into full sun.
fn four_soft_cascades(position: vec3f, normal: vec3f) -> f32 {
    let tilt = view.sun_from_world * normal;
    let slope = tilt.xy / max(tilt.z, 0.25) * (0.5 / CASCADE_DEPTH);
    var lit = 0.0;
    var rest = 1.0;
    for (var layer = 0u; layer < 4u && rest > 0.0; layer++) {
        let point = shadow_point(position, normal, view.cascades[layer]);
        let share = rest * (1.0 - fade_out(point));
        if share > 0.0 {
            lit += share * soft_shadow(point, slope, layer);
        }
        rest -= share;
    }
    return lit + rest;
}

// The share of the sun that reaches a point. `near` and `far` are its shadow points in the first two
// cascades, from the vertex shader: with them, the light quality takes one tap and reads no uniform.
fn sunlight_at(position: vec3f, normal: vec3f, near: vec3f, far: vec3f) -> f32 {
    if FULL_QUALITY {
        return four_soft_cascades(position, normal);
    }
    let is_far = fade_out(near) == 1.0;
    return mix(shadow_tap(select(near, far, is_far), u32(is_far)), 1.0, fade_out(far) * f32(is_far));
}

// Finds the shadow points itself, for a surface that has no vertices.
fn sunlight_on(position: vec3f, normal: vec3f) -> f32 {
    let near = shadow_point(position, normal, view.cascades[0]);
    return sunlight_at(position, normal, near, shadow_point(position, normal, view.cascades[1]));
}
