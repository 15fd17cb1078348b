// The light and the sky of each kind of surroundings. A pipeline is made for one, so every choice here is a constant.

struct Lighting {
    sun: vec3f,
    // The sky's light from the top down, the haze at the horizon, and what is seen below that with no floor.
    zenith: vec3f,
    low_sky: vec3f,
    haze: vec3f,
    nadir: vec3f,
    // The diffuse light from above and from below.
    from_above: vec3f,
    from_below: vec3f,
    // The ground's mean albedo.
    ground: vec3f,
}

fn lighting() -> Lighting {
    switch SURROUNDINGS {
        case TABLE: {
            return Lighting(
                vec3f(1.32, 1.22, 1.05), vec3f(0.8, 0.76, 0.7), vec3f(0.6, 0.53, 0.43), vec3f(0.5, 0.41, 0.31), vec3f(0.2, 0.13, 0.08),
                vec3f(0.42, 0.44, 0.5), vec3f(0.48, 0.37, 0.28), vec3f(0.185, 0.098, 0.052));
        }
        case WORKSHOP: {
            return Lighting(
                vec3f(1.42, 1.27, 1.08), vec3f(0.22, 0.24, 0.27), vec3f(0.05, 0.14, 0.18), vec3f(0.07, 0.13, 0.16), vec3f(0.08, 0.09, 0.1),
                vec3f(0.4, 0.43, 0.52), vec3f(0.42, 0.39, 0.37), vec3f(0.165, 0.187, 0.215));
        }
        case COURTYARD: {
            return Lighting(
                vec3f(1.5, 1.2, 0.84), vec3f(0.02, 0.2, 0.6), vec3f(0.98, 0.82, 0.58), vec3f(0.56, 0.49, 0.42), vec3f(0.3, 0.26, 0.22),
                vec3f(0.26, 0.34, 0.54), vec3f(0.52, 0.41, 0.31), vec3f(0.27, 0.255, 0.22));
        }
        case MEADOW: {
            return Lighting(
                vec3f(1.38, 1.25, 1.02), vec3f(0.06, 0.26, 0.76), vec3f(0.66, 0.8, 0.94), vec3f(0.42, 0.57, 0.5), vec3f(0.2, 0.32, 0.14),
                vec3f(0.3, 0.4, 0.58), vec3f(0.42, 0.45, 0.3), vec3f(0.15, 0.26, 0.065));
        }
        case SPACE: {
            return Lighting(
                vec3f(1.55, 1.48, 1.38), vec3f(0.002, 0.003, 0.008), vec3f(0.005, 0.008, 0.022), vec3f(0.005, 0.008, 0.022), vec3f(0.002, 0.003, 0.008),
                vec3f(0.17, 0.18, 0.3), vec3f(0.18, 0.28, 0.44), vec3f(0.035, 0.042, 0.06));
        }
        default: {
            return Lighting(
                vec3f(1.3, 1.157, 0.936), vec3f(0.1, 0.33, 0.78), vec3f(0.76, 0.83, 0.9), vec3f(0.76, 0.83, 0.9), vec3f(0.3, 0.37, 0.48),
                vec3f(0.31, 0.39, 0.55), vec3f(0.66, 0.55, 0.42), vec3f(0.53, 0.51, 0.47));
        }
    }
}

fn is_indoors() -> bool {
    return SURROUNDINGS == TABLE || SURROUNDINGS == WORKSHOP;
}

// The sky with nothing in it.
fn sky_color(direction: vec3f) -> vec3f {
    let light = lighting();
    let height = abs(direction.y);
    let low = mix(light.haze, light.low_sky, saturate(30.0 * height));
    let above = mix(low, light.zenith, 1.2 * height / (height + 0.2));
    return select(mix(light.haze, light.nadir, height), above, direction.y > 0.0);
}

// What far things fade into. The light quality takes them all to lie below the horizon.
fn haze_color(direction: vec3f) -> vec3f {
    return select(mix(lighting().haze, lighting().nadir, saturate(-direction.y)), sky_color(direction), FULL_QUALITY);
}

// 1 within `reach` of zero, with edges `blur` wide.
fn within(value: vec2f, reach: vec2f, blur: vec2f) -> f32 {
    let inside = smoothstep(-blur, blur, reach - abs(value));
    return inside.x * inside.y;
}

// A round room, out of focus. `turns` is the bearing, and `rise` the tangent of the elevation.
fn room(wall: vec3f, turns: f32, rise: f32, blur: f32) -> vec3f {
    let is_home = SURROUNDINGS == TABLE;
    let bays = select(9.0, 7.0, is_home);
    let place = vec2f((fract(turns * bays + 0.2) - 0.5) * TAU / bays, rise - 0.42);
    let soft = vec2f(blur + select(0.006, 0.022, is_home));
    let window = within(place, vec2f(select(0.21, 0.2, is_home), select(0.385, 0.37, is_home)), soft);
    let pane = select(0.07, 0.2, is_home);
    let bars = abs(fract(place / pane + 0.5) - 0.5) * pane;
    let clear = saturate(0.5 + (min(bars.x, bars.y) - 0.03 * pane) / (2.0 * soft.x));
    let outside = mix(select(vec3f(0.42, 0.54, 0.62), vec3f(0.85, 0.95, 0.8), is_home), vec3f(1.9, 2.0, 2.2), saturate(1.6 * rise));
    return mix(wall, outside, window * clear);
}

fn clouds(sky: vec3f, direction: vec3f, blur: f32) -> vec3f {
    let place = direction.xz / (abs(direction.y) + 0.16);
    var density = noise_2d(1.3 * place + 5.0) + 0.45 * noise_2d(3.7 * place);
    if FULL_QUALITY {
        density += (0.2 * noise_2d(9.0 * place) + 0.09 * noise_2d(23.0 * place)) * resolved(8.0 * blur);
    }
    let cover = smoothstep(0.06 - blur, 0.3 + blur, density) * saturate(14.0 * direction.y - 0.3);
    let lit = select(vec3f(1.05, 1.03, 1.0), vec3f(1.15, 0.86, 0.68), SURROUNDINGS == COURTYARD);
    return mix(sky, lit * (1.0 - 0.45 * saturate(density - 0.25)), 0.9 * cover);
}

// Two ranges, which rise out of the haze.
fn hills(sky: vec3f, turns: f32, height: f32, blur: f32) -> vec3f {
    let waves = sin(TAU * turns * vec4f(5.0, 13.0, 8.0, 29.0) + vec4f(0.5, 2.0, 4.0, 1.0));
    let tops = vec2f(0.034 + dot(waves, vec4f(0.012, 0.007, 0.0, 0.002)), 0.013 + dot(waves, vec4f(0.0, -0.002, 0.007, 0.001)));
    let cover = saturate(0.5 + (tops - height) / (blur + 0.0015)) * step(0.0, height);
    let haze = lighting().haze;
    let far = mix(haze, mix(haze, lighting().zenith, 0.3), saturate(40.0 * height));
    return mix(mix(sky, far, cover.x), haze * (1.0 - 11.0 * saturate(height)), cover.y);
}

fn stars(direction: vec3f) -> vec3f {
    let size = abs(direction);
    let most = max(max(size.x, size.y), size.z);
    let face = select(select(direction.xy, direction.xz, size.y == most), direction.zy, size.x == most) / most;
    let random = hash_of_cell(floor(60.0 * face) + 100.0 * sign(dot(direction, step(vec3f(most), size))));
    let offset = (fract(60.0 * face) - 0.5 - 0.6 * random.xy) / 60.0;
    let brightness = pow(random.z + 0.5, 22.0);
    let width = max(2.0 * length(view.up) / view.pixels.y, 0.0007) * (0.9 + 0.7 * brightness);
    return (0.006 + 0.55 * brightness) * saturate(1.0 - dot(offset, offset) / (width * width)) * (1.0 + random.w * vec3f(0.6, 0.0, -0.6));
}

// Stars, and a band of glowing dust.
fn deep_space(sky: vec3f, direction: vec3f, blur: f32) -> vec3f {
    let band = saturate(1.0 - 2.4 * abs(dot(direction, vec3f(0.45, 0.88, 0.15))));
    let dust = saturate(0.55 + noise_3d(4.0 * direction) + 0.5 * noise_3d(11.0 * direction));
    let glow = sky + band * band * dust * mix(vec3f(0.008, 0.016, 0.06), vec3f(0.05, 0.022, 0.06), dust);
    return glow + stars(direction) * resolved(100.0 * blur);
}

// The sky and all that is in it, blurred over so many radians.
fn sky(direction: vec3f, blur: f32) -> vec3f {
    let bare = sky_color(direction);
    let turns = atan2(direction.x, direction.z + 1e-9) / TAU;
    if is_indoors() {
        return room(bare, turns, direction.y / max(length(direction.xz), 0.01), blur);
    } else if SURROUNDINGS == SPACE {
        return deep_space(bare, direction, blur);
    } else if SURROUNDINGS == PLAIN_GROUND {
        return bare;
    }
    return hills(clouds(bare, direction, blur), turns, direction.y, blur);
}

// What a surface of this roughness mirrors: the sky above, and the sunlit ground below. The light quality leaves
// out what is in the sky, but for the windows in something that `is_shiny`.
fn environment(direction: vec3f, roughness: f32, is_shiny: bool) -> vec3f {
    let light = lighting();
    let blur = 0.01 + roughness * roughness;
    let upwards = vec3f(direction.x, abs(direction.y), direction.z);
    var above = sky_color(upwards);
    if FULL_QUALITY || (is_shiny && is_indoors()) {
        above = sky(select(upwards, direction, SURROUNDINGS == SPACE), blur);
    }
    if SURROUNDINGS == SPACE {
        return above + 0.6 * mix(light.from_below, light.from_above, 0.5 + 0.5 * direction.y) * abs(direction.y);
    }
    let below = mix(light.haze, light.ground * (0.6 * light.sun + light.from_above), saturate(0.6 - 6.0 * direction.y));
    return mix(below, above, smoothstep(-blur, blur, direction.y));
}
