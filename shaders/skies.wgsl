// What the skies share. A lit shader ends with one file of surroundings/, which gives:
//
//     PLACE                                           one of the three below
//     SUN_COLOR, FROM_ABOVE_LIGHT, FROM_BELOW_LIGHT   the sun's light, and the diffuse light
//     ZENITH_LIGHT, LOW_SKY_LIGHT, HAZE_COLOR         the sky from the top down to the horizon
//     NADIR_LIGHT                                     what is seen below that with no floor
//     GROUND_COLOR                                    the albedo of a floor that has no colour
//     sky(direction, blur)                            the sky and all that is in it, blurred over so many radians
//     ground_pattern(color, place, per_pixel, lines)  a floor's albedo at a place in metres, given the grid's coverage

const OPEN_AIR = 0u;
const ROOM = 1u;
const VACUUM = 2u;

// The sky with nothing in it.
fn sky_color(direction: vec3f) -> vec3f {
    let height = abs(direction.y);
    let low = mix(HAZE_COLOR, LOW_SKY_LIGHT, saturate(30.0 * height));
    let above = mix(low, ZENITH_LIGHT, 1.2 * height / (height + 0.2));
    return select(mix(HAZE_COLOR, NADIR_LIGHT, height), above, direction.y > 0.0);
}

// What far things fade into. The light quality takes them all to lie below the horizon.
fn haze_color(direction: vec3f) -> vec3f {
    return select(mix(HAZE_COLOR, NADIR_LIGHT, saturate(-direction.y)), sky_color(direction), FULL_QUALITY);
}

// 1 within `reach` of zero, with edges `blur` wide.
fn within(value: vec2f, reach: vec2f, blur: vec2f) -> f32 {
    let inside = smoothstep(-blur, blur, reach - abs(value));
    return inside.x * inside.y;
}

// In turns.
fn bearing(direction: vec3f) -> f32 {
    return atan2(direction.x, direction.z + 1e-9) / TAU;
}

// A round room with a window in each of its `bays`. The half size of a window and the size of a pane are in radii.
fn room(direction: vec3f, blur: f32, bays: f32, window: vec2f, pane: f32, garden: vec3f) -> vec3f {
    let rise = direction.y * inverseSqrt(dot(direction.xz, direction.xz) + 1e-4);
    let place = vec2f((fract(bearing(direction) * bays + 0.2) - 0.5) * (TAU / bays), rise - 0.42);
    let bars = abs(fract(place / pane + 0.5) - 0.5) * pane;
    let clear = saturate(0.5 + (min(bars.x, bars.y) - 0.03 * pane) * (0.5 / blur));
    let outside = mix(garden, vec3f(1.9, 2.0, 2.2), saturate(1.6 * rise));
    return mix(sky_color(direction), outside, within(place, window, vec2f(blur)) * clear);
}

fn clouds(direction: vec3f, blur: f32, lit: vec3f) -> vec3f {
    let place = direction.xz / (abs(direction.y) + 0.16);
    var density = noise_2d(1.3 * place + 5.0) + 0.45 * noise_2d(3.7 * place);
    if FULL_QUALITY {
        density += (0.2 * noise_2d(9.0 * place) + 0.09 * noise_2d(23.0 * place)) * resolved(8.0 * blur);
    }
    let cover = smoothstep(0.06 - blur, 0.3 + blur, density) * saturate(14.0 * direction.y - 0.3);
    return mix(sky_color(direction), lit * (1.0 - 0.45 * saturate(density - 0.25)), 0.9 * cover);
}

// Two ranges, which rise out of the haze.
fn hills(behind: vec3f, direction: vec3f, blur: f32) -> vec3f {
    let height = direction.y;
    let waves = sin(TAU * bearing(direction) * vec4f(5.0, 13.0, 8.0, 29.0) + vec4f(0.5, 2.0, 4.0, 1.0));
    let tops = vec2f(0.034 + dot(waves, vec4f(0.012, 0.007, 0.0, 0.002)), 0.013 + dot(waves, vec4f(0.0, -0.002, 0.007, 0.001)));
    let cover = saturate(0.5 + (tops - height) / (blur + 0.0015)) * step(0.0, height);
    let far = mix(HAZE_COLOR, mix(HAZE_COLOR, ZENITH_LIGHT, 0.3), saturate(40.0 * height));
    return mix(mix(behind, far, cover.x), HAZE_COLOR * (1.0 - 11.0 * saturate(height)), cover.y);
}

// What a surface of this roughness mirrors: the sky above, and the sunlit ground below. The light quality leaves
// out what is in the sky, but for the windows in something that `is_shiny`.
fn environment(direction: vec3f, roughness: f32, is_shiny: bool) -> vec3f {
    let blur = 0.01 + roughness * roughness;
    let upwards = vec3f(direction.x, abs(direction.y), direction.z);
    var above = sky_color(upwards);
    if FULL_QUALITY || (is_shiny && PLACE == ROOM) {
        above = sky(select(upwards, direction, PLACE == VACUUM), blur);
    }
    if PLACE == VACUUM {
        return above + 0.6 * mix(FROM_BELOW_LIGHT, FROM_ABOVE_LIGHT, 0.5 + 0.5 * direction.y) * abs(direction.y);
    }
    let below = mix(HAZE_COLOR, GROUND_COLOR * (0.6 * SUN_COLOR + FROM_ABOVE_LIGHT), saturate(0.6 - 6.0 * direction.y));
    return mix(below, above, smoothstep(-blur, blur, direction.y));
}
