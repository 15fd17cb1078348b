// The way from light to pixels, and back.

const SELECTION_LIGHT = vec3f(2.2, 1.25, 0.2);
const HOVER_LIGHT = vec3f(1.3);
const KNEE = 0.7;

// Leaves colours below the knee alone, and rolls brighter ones off towards white with their hue kept. It is, with one division:
//
//     mapped = min(peak, K) + (1 − K) over / (over + 1 − K)        over = max(peak − K, 0)
//     result = mix(light · mapped / peak, mapped, lost / (lost + 3))    lost = peak − mapped
fn tone_map(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, 1e-6));
    let over = max(peak - KNEE, 0.0);
    let room = over + 1.0 - KNEE;
    let scale = ((peak - over) * room + (1.0 - KNEE) * over) / (room * peak * (over * over + 3.0 * room));
    return light * (3.0 * room * scale) + peak * over * over * scale;
}

// Targets hold sRGB values as they are, so that the panels blend as they were designed to.
fn to_pixel(light: vec3f, pixel: vec2f) -> vec4f {
    // Half a level of noise hides the bands in smooth gradients.
    let noise = fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5;
    // Two roots come within a few levels of the sRGB curve, at a fraction of a power's cost in software.
    let root = sqrt(tone_map(light));
    return vec4f(mix(root, sqrt(root), 0.14) + noise / 255.0, 1.0);
}

// The light that gave a pixel, for what is seen through a liquid.
fn from_pixel(pixel: vec3f) -> vec3f {
    let fourth_root = (sqrt(0.0196 + 3.44 * pixel) - 0.14) / 1.72;
    let mapped = (fourth_root * fourth_root) * (fourth_root * fourth_root);
    let peak = max(max(mapped.r, mapped.g), max(mapped.b, 1e-6));
    let over = clamp(peak - KNEE, 0.0, 0.9 * (1.0 - KNEE));
    return mapped * (min(peak, KNEE) + (1.0 - KNEE) * over / (1.0 - KNEE - over)) / peak;
}
