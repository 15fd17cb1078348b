// The sun and the diffuse light, the haze and the grid.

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
    let around = mix(FROM_BELOW_LIGHT, FROM_ABOVE_LIGHT, 0.5 + 0.5 * normal.y);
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
