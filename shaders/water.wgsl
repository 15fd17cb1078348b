// The light that leaves a liquid's surface: what shows through it, what it scatters, and what it mirrors.

struct Water {
    position: vec3f,
    normal: vec3f,
    color: vec3f,
    // The thickness along the ray, in layers that each leave white light with the liquid's colour.
    layers: f32,
    foam: f32,
}

// The pixel of the viewport that a bent ray reaches, `thickness` metres below the surface.
fn refracted(pixel: vec2f, position: vec3f, tilt: vec2f, thickness: f32) -> vec2f {
    let depth = dot(position, view.forward);
    let shift = 0.3 * min(thickness, 0.06 * view.focus) / pixel_size(depth) * vec2f(-tilt.x, tilt.y);
    let bent = clamp(pixel + shift, vec2f(0.5), view.pixels - 0.5);
    // What stands in front of the liquid cannot be seen through it.
    return select(pixel, bent, scene_depth_at(bent) > depth);
}

fn water_light(water: Water, seen: vec2f) -> vec3f {
    let place = (seen + view.corner) / vec2f(textureDimensions(backdrop));
    let behind = from_pixel(textureSampleLevel(backdrop, linear_sampler, place, 0.0).rgb);
    let distance = length(sight(water.position));
    let to_eye = -sight(water.position) / distance;
    let lit = sunlight_on(water.position + view.drop_radius * water.normal, water.normal);
    let sun = SUN_COLOR * lit * saturate(dot(water.normal, view.sun));
    let daylight = ambient_light(water.normal) + 0.75 * sun;

    // The root keeps a splash visibly tinted and a deep pool short of black.
    let layers = sqrt(water.layers);
    let passed = behind * pow(max(water.color, vec3f(1e-4)), vec3f(layers));
    let facing = saturate(dot(water.normal, to_eye));
    // Where the surface turns away, light is trapped inside and the colour deepens.
    let scattering = 1.0 - exp(-0.45 * layers) * saturate(0.45 + 1.1 * facing);
    let body = mix(passed, 0.75 * water.color * sqrt(sqrt(water.color)) * daylight, scattering);
    // A reflection that points down meets the ground or more liquid, which are darker than the sky.
    let mirror = reflect(-to_eye, water.normal);
    let sky = mix(0.5 * water.color, 1.3 * sky_color(vec3f(mirror.x, abs(mirror.y), mirror.z)), smoothstep(-0.25, 0.1, mirror.y));
    // A second, wider highlight stands for the bright sky around the sun.
    let glint = min(sun_specular(water.normal, to_eye, 0.17), 4.0) + 1.6 * sun_specular(water.normal, to_eye, 0.45);
    let clear = mix(body, sky, min(0.05 + 1.6 * fresnel(facing), 0.8)) + sun * glint;
    let froth = mix(water.color, vec3f(1.0), 0.88) * (0.25 + 0.8 * daylight);
    return mix(mix(clear, froth, water.foam), sky_color(-to_eye), haze(distance, view.focus));
}

struct LiquidOutput {
    @builtin(frag_depth) depth: f32,
    @location(0) color: vec4f,
}
