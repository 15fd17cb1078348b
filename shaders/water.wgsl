// The light that leaves a liquid's surface: what shows through it, what it scatters, and what it mirrors.

struct Water {
    position: vec3f,
    normal: vec3f,
    color: vec3f,
    // The thickness along the ray, in layers that each leave white light with the liquid's colour.
    layers: f32,
    foam: f32,
    // In metres along the ray.
    thickness: f32,
    // 1 for water, and 0 for a syrup.
    thinness: f32,
}

// In metres, as in src/render/uniforms.rs. Every ripple repeats over it.
const RIPPLE_PERIOD = 32.0;

// The slope of small waves that cross each other. Each fades before it is too fine for a pixel of this size.
fn ripples(place: vec2f, pixel: f32) -> vec2f {
    var slope = vec2f(0.0);
    for (var wave = 0; wave < 7; wave++) {
        let number = round(14.0 * pow(1.42, f32(wave)) * normalize(spiral(wave, 7, 0.4))) * TAU / RIPPLE_PERIOD;
        // Each bends the crests of the next, so that they make no lattice.
        let phase = dot(number, place + 2.5 * slope) + f32(wave + 3) * view.ripple_phase;
        slope += 0.022 * normalize(number) * cos(phase) * saturate(1.0 - 0.8 * pixel * length(number));
    }
    return slope;
}

// The net of bright lines that ripples focus on what lies under them. It is only a likeness, with a mean near 1.
fn caustics(position: vec3f) -> f32 {
    let place = 8.0 * ((position - to_sun() * ((position.y + view.height) / to_sun().y)).xz + view.ripple_origin);
    let drift = 0.6 * vec2f(cos(3.0 * view.ripple_phase), sin(3.0 * view.ripple_phase));
    let lines = saturate(1.0 - 5.0 * abs(vec2f(noise_2d(place + drift), noise_2d(2.0 * place.yx - drift))));
    let focus = dot(lines * lines * lines, vec2f(0.55, 0.35)) - 0.16;
    return 1.0 + focus * resolved(60.0 * pixel_size(length(position)));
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
    var behind = from_pixel(textureSampleLevel(backdrop, linear_sampler, place, 0.0).rgb);
    if FULL_QUALITY {
        let bed = position_at(seen / view.pixels, scene_depth_at(seen));
        let is_submerged = saturate(5.0 - 3.5 * distance(bed, water.position) / max(water.thickness, 1e-4));
        behind *= mix(1.0, caustics(bed), is_submerged * water.thinness * saturate(8.0 * water.layers));
    }
    let range = length(sight(water.position));
    let to_eye = -sight(water.position) / range;
    let lit = sunlight_on(water.position + view.drop_radius * water.normal, water.normal);
    let sun = SUN_COLOR * lit * saturate(dot(water.normal, to_sun()));
    let daylight = ambient_light(water.normal) + 0.75 * sun;

    // Beer and Lambert's law, under a power that keeps a splash visibly tinted and a deep pool short of black.
    let layers = pow(water.layers + 1e-6, 0.65);
    let passed = behind * pow(max(water.color, vec3f(1e-4)), vec3f(layers));
    let facing = saturate(dot(water.normal, to_eye));
    // Even a film scatters a little, or on a brown floor it would turn grey.
    let scattered = 0.8 * water.color * sqrt(sqrt(water.color)) * daylight;
    let body = mix(scattered, passed + water.thinness * (0.22 * scattered - 0.12 * passed), exp(-0.2 * layers));
    // A reflection that points down meets the ground or more liquid, which are darker than the sky.
    let mirror = reflect(-to_eye, water.normal);
    let mirrored = mix(0.5 * water.color, 1.5 * mix(vec3f(1.0), sqrt(water.color), 0.6) * environment(vec3f(mirror.x, abs(mirror.y), mirror.z), 0.1, false), smoothstep(-0.25, 0.1, mirror.y));
    let glint = min(sun_specular(water.normal, to_eye, mix(0.2, 0.12, water.thinness)), 6.0);
    let clear = mix(body, mirrored, min(mix(1.0, 1.9, water.thinness) * fresnel(facing), 0.85)) + sun * glint;
    let froth = mix(water.color, vec3f(1.0), 0.88) * (0.25 + 0.8 * daylight);
    return mix(mix(clear, froth, water.foam), sky_color(-to_eye), haze(range, haze_range()));
}

struct LiquidOutput {
    @builtin(frag_depth) depth: f32,
    @location(0) color: vec4f,
}
