// Lays a liquid's smoothed surface over the scene.

// How many times finer its ripples are than a pond's.
const RIPPLE_SCALE = 5.0;

// Interpolates between the four nearest texels, leaving out those that lie on another sheet or on none.
fn depth_between(coarse: vec2f) -> f32 {
    let first = floor(coarse - 0.5);
    let along = coarse - 0.5 - first;
    let low = vec2i(max(first, vec2f(0.0)));
    let high = vec2i(min(first + 1.0, view.coarse_pixels - 1.0));
    let depths = vec4f(
        textureLoad(liquid_depth, low, 0).r,
        textureLoad(liquid_depth, vec2i(high.x, low.y), 0).r,
        textureLoad(liquid_depth, vec2i(low.x, high.y), 0).r,
        textureLoad(liquid_depth, high, 0).r,
    );
    let nearest = min(min(depths.x, depths.y), min(depths.z, depths.w));
    let shares = vec4f(1.0 - along.x, along.x, 1.0 - along.x, along.x) * vec4f(vec2f(1.0 - along.y), vec2f(along.y));
    return dot(shares, min(depths, vec4f(nearest + 4.0 * view.drop_radius)));
}

@fragment
fn fragment_main(@builtin(position) clip: vec4f) -> LiquidOutput {
    let pixel = clip.xy - view.corner;
    let coarse = clamp(pixel * view.coarse_pixels / view.pixels, vec2f(0.5), view.coarse_pixels - 0.5);
    let place = coarse / vec2f(textureDimensions(liquid_surface));
    let surface = textureSampleLevel(liquid_surface, linear_sampler, place, 0.0);
    let opacity = saturate((surface.a - 0.42) * 6.0);
    if opacity == 0.0 {
        discard;
    }
    let depth = depth_between(coarse);
    let position = position_at(pixel / view.pixels, depth);
    let axes = facing_axes(position);
    var normal = axes * vec3f(surface.xy, sqrt(saturate(1.0 - dot(surface.xy, surface.xy))));
    if FULL_QUALITY {
        // The particles are too coarse to carry ripples, and without them water looks like a gel.
        let slope = ripples(RIPPLE_SCALE * (position.xz + view.ripple_origin), 2.0 * RIPPLE_SCALE * pixel_size(depth));
        normal = normalize(normal - vec3f(slope.x, 0.0, slope.y) * 1.6 * saturate(2.0 * normal.y - 0.4) * thinness());
    }
    let absorption = textureSampleLevel(liquid_thickness, linear_sampler, place, 0.0);
    let thickness = absorption.a * view.drop_radius;
    let foam = 0.8 * smoothstep(0.15, 0.9, surface.z);
    let water = Water(position, normal, absorption.rgb / max(absorption.a, 1e-4), thickness / view.clarity, foam, thickness, thinness());
    let light = water_light(water, refracted(pixel, position, (normal * axes).xy, thickness));
    return LiquidOutput(depth_value(depth), vec4f(to_pixel(light, clip.xy).rgb, opacity));
}
