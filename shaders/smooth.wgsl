// Turns the lumpy depth of a liquid's drops into a smooth surface.
//
// The filter follows the idea of Truong and Yuksel's narrow-range filter: a tap far in front of the middle is left
// out with its opposite, and one far behind is drawn in, which rounds outlines and joins no separate sheets.

override VERTICAL = false;
// The filter's reach, in particle radii.
override REACH = 1.0;

const BLUR_TAPS = 10;

fn depth_at(texel: vec2f) -> vec2f {
    return textureLoad(liquid_depth, vec2i(clamp(texel, vec2f(0.0), view.coarse_pixels - 0.5)), 0).rg;
}

// A particle's radius, in coarse pixels.
fn drop_pixels(depth: f32) -> f32 {
    return view.drop_radius / pixel_size(depth) * view.coarse_pixels.y / view.pixels.y;
}

@fragment
fn smooth_depth(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let middle = depth_at(clip.xy);
    let reach = max(REACH * drop_pixels(middle.x), 1.5);
    let taps = select(0.0, min(ceil(reach), select(5.0, 10.0, FULL_QUALITY)), middle.x < NOWHERE);
    let stride = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), VERTICAL) * max(reach / taps, 1.0);
    let range = max(5.0 * view.drop_radius, 4.0 * view.drop_radius * length(stride) / drop_pixels(middle.x));
    // The last depth accepted on each side, so that the range follows a surface that is seen at a slant.
    var last = vec2f(middle.x);
    var sum = vec3f(0.0, middle.y, 1.0);
    for (var tap = 1.0; tap <= taps; tap += 1.0) {
        let ahead = depth_at(clip.xy + round(tap * stride));
        let behind = depth_at(clip.xy - round(tap * stride));
        let depths = vec2f(ahead.x, behind.x);
        let is_far = depths > last + range;
        let share = tap / (taps + 1.0);
        let weight = (1.0 - share * share) * (1.0 - share * share) * f32(all(depths > last - range));
        last = select(select(depths, last, is_far), last, weight == 0.0);
        // Past an outline the surface carries on as it came, and bends away a little.
        let carried = select(middle.x - last.yx, vec2f(0.0), all(is_far)) + 0.6 * view.drop_radius;
        let offsets = select(depths - middle.x, carried, is_far);
        let foam = select(vec2f(ahead.y, behind.y), vec2f(middle.y), is_far);
        sum += weight * vec3f(offsets.x + offsets.y, foam.x + foam.y, 2.0);
    }
    return vec4f(middle.x + sum.x / sum.z, sum.y / sum.z, 0.0, 0.0);
}

fn liquid_position(texel: vec2f) -> vec3f {
    return position_at(texel / view.coarse_pixels, depth_at(texel).x);
}

struct Skin {
    // The normal's x and y in the pixel's facing axes, the foam, and how much of the neighbourhood is liquid.
    @location(0) surface: vec4f,
    @location(1) thickness: vec4f,
}

@fragment
fn find_surface(@builtin(position) clip: vec4f) -> Skin {
    let own = depth_at(clip.xy);
    if own.x >= NOWHERE {
        return Skin();
    }
    let middle = liquid_position(clip.xy);
    let across = tangent(liquid_position(clip.xy - vec2f(1.0, 0.0)), middle, liquid_position(clip.xy + vec2f(1.0, 0.0)));
    let down = tangent(liquid_position(clip.xy - vec2f(0.0, 1.0)), middle, liquid_position(clip.xy + vec2f(0.0, 1.0)));
    let area = cross(normalize(down), normalize(across));
    let normal = area / max(length(area), 1e-6) * facing_axes(middle);

    let texel = 1.0 / vec2f(textureDimensions(liquid_thickness));
    let reach = max(1.7 * drop_pixels(own.x), 1.0);
    var thickness = vec4f(0.0);
    var coverage = 0.0;
    for (var tap = 0; tap < BLUR_TAPS; tap++) {
        let place = clamp(clip.xy + reach * spiral(tap, BLUR_TAPS, 0.0), vec2f(0.5), view.coarse_pixels - 0.5);
        let found = textureSampleLevel(liquid_thickness, linear_sampler, place * texel, 0.0);
        thickness += found;
        coverage += saturate(1.6 * found.a);
    }
    return Skin(vec4f(normal.xy, own.y, coverage / f32(BLUR_TAPS)), thickness / f32(BLUR_TAPS));
}
