// The sun and the diffuse light, the haze, the grid, and the way from light to pixels.

const SELECTION_LIGHT = vec3f(2.2, 1.25, 0.2);
const HOVER_LIGHT = vec3f(1.3);
const KNEE = 0.7;

// Schlick's approximation: how far reflectance has risen from that of a face seen square on, towards 1.
fn grazing(cosine: f32) -> f32 {
    let away = 1.0 - cosine;
    return (away * away) * (away * away) * away;
}

// For a dielectric.
fn fresnel(cosine: f32) -> f32 {
    return 0.04 + 0.96 * grazing(cosine);
}

// The GGX lobe with Kelemen's visibility term, times pi to match a diffuse term with no 1 / pi.
fn sun_specular(normal: vec3f, to_eye: vec3f, roughness: f32) -> f32 {
    let halfway = normalize(to_eye + to_sun());
    let alignment = saturate(dot(normal, halfway));
    let incidence = max(dot(to_sun(), halfway), 0.1);
    let alpha = roughness * roughness;
    let spread = alpha / (alignment * alignment * (alpha * alpha - 1.0) + 1.0);
    return spread * spread * fresnel(incidence) / (4.0 * incidence * incidence);
}

// Diffuse light from the sky above and from the sunlit ground below.
fn ambient_light(normal: vec3f) -> vec3f {
    let around = mix(lighting().from_below, lighting().from_above, 0.5 + 0.5 * normal.y);
    // The sky is brighter on the sun's side, which keeps two shaded faces of a box apart.
    return around * (1.0 + 0.22 * dot(normal, to_sun()) + 0.1 * normal.x);
}

// The camera's focus, and the inverse of the distance beyond that at which the haze hides three quarters.
fn haze_range() -> vec2f {
    return vec2f(view.focus, 1.0 / (6.5 * view.focus + 20.0));
}

// The share of a surface's light that the haze replaces.
fn haze(distance: f32, range: vec2f) -> f32 {
    let depth = max(distance - range.x, 0.0) * range.y;
    let clear = 1.0 / (1.0 + depth * depth);
    return 1.0 - clear * clear;
}

// Coverage of lines about a pixel wide at whole coordinates. They fade before they crowd into moiré.
fn grid_lines(cell: vec2f, per_pixel: vec2f) -> f32 {
    let pixels_off = abs(fract(cell + 0.5) - 0.5) / per_pixel;
    let coverage = saturate(1.1 - pixels_off) * saturate(1.0 - 4.0 * per_pixel);
    return max(coverage.x, coverage.y);
}

fn grid_cell(position: vec3f) -> vec2f {
    return (position.xz + view.grid_origin) / view.grid_spacing;
}

// `remoteness` is the distance from the camera over its focus.
fn grid(cell: vec2f, fine_strength: f32, remoteness: f32) -> f32 {
    let per_pixel = max(fwidth(cell), vec2f(1e-6));
    let fine = grid_lines(cell, per_pixel) * fine_strength;
    let coarse = grid_lines(0.1 * cell, 0.1 * per_pixel);
    return max(0.55 * fine, coarse) * saturate(1.25 - 0.25 * remoteness);
}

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
