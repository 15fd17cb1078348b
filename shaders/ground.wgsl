// What the grounds share. Every pattern repeats within 4,096 m, as src/render/uniforms.rs needs.

// Noise with so many cells in a metre each way. `per_pixel` is in metres.
fn mottling(place: vec2f, per_pixel: vec2f, cells: vec2f) -> f32 {
    let crowding = cells * per_pixel;
    return noise_2d(place * cells) * resolved(max(crowding.x, crowding.y));
}

// Coverage of joints of some width at whole coordinates. One that is thinner than a pixel widens and pales.
fn joints(cell: vec2f, per_pixel: vec2f, width: vec2f) -> vec2f {
    let drawn = max(width, per_pixel);
    return saturate(1.0 - abs(fract(cell + 0.5) - 0.5) / drawn) * width / drawn;
}

// Stains from a metre down to a centimetre across.
fn weathering(place: vec2f, per_pixel: vec2f) -> f32 {
    var stain = 0.9 * mottling(place.yx, per_pixel.yx, vec2f(1.75));
    if FULL_QUALITY {
        stain = 0.7 * stain + 0.9 * mottling(place, per_pixel, vec2f(0.5)) + 0.6 * mottling(place.yx, per_pixel.yx, vec2f(6.0));
        stain += 0.6 * mottling(place, per_pixel, vec2f(22.0)) + 0.7 * mottling(place, per_pixel, vec2f(90.0));
    }
    return stain;
}

// `own` is the colour of a floor or a terrain, which is only a default if it `is_bare`.
fn ground_color(own: vec3f, is_bare: bool) -> vec3f {
    return select(own, GROUND_COLOR, is_bare);
}

// `place` is from the ground's origin.
fn dressed(color: vec3f, place: vec2f, lines: f32) -> vec3f {
    return ground_pattern(color, place, max(fwidth(place), vec2f(1e-6)), lines);
}
