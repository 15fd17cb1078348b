// The albedo of the ground in each kind of surroundings. Every pattern repeats within 4,096 m, as src/render/uniforms.rs needs.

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

fn boards(place: vec2f, per_pixel: vec2f) -> vec3f {
    let board = hash_of_cell(vec2f(0.0, floor(0.5 * place.y + 0.25)));
    let own = place + 200.0 * board.xy;
    let bend = noise_2d(own * vec2f(0.125, 0.75));
    let streaks = mottling(own, per_pixel, vec2f(0.5, 16.0));
    var shade = 1.0 + 0.3 * board.z + 0.2 * bend + 0.22 * streaks;
    if FULL_QUALITY {
        shade += 0.3 * mottling(own, per_pixel, vec2f(4.0, 128.0));
    }
    shade -= 0.7 * joints(0.5 * place + 0.25, 0.5 * per_pixel, vec2f(0.004)).y;
    return shade * mix(vec3f(1.08), vec3f(0.76, 0.71, 0.67), late_wood(6.0 * place.y + 7.0 * bend + 0.8 * streaks));
}

// Stains from a metre down to a centimetre across.
fn weathering(place: vec2f, per_pixel: vec2f) -> f32 {
    var stain = 0.9 * mottling(place, per_pixel, vec2f(0.5)) + 0.6 * mottling(place.yx, per_pixel.yx, vec2f(6.0));
    if FULL_QUALITY {
        stain += 0.6 * mottling(place.yx, per_pixel.yx, vec2f(1.75)) + 0.6 * mottling(place, per_pixel, vec2f(22.0));
        stain += 0.7 * mottling(place, per_pixel, vec2f(90.0));
    }
    return stain;
}

fn slabs(place: vec2f, per_pixel: vec2f) -> vec3f {
    let cell = 0.25 * place + 0.375;
    let seams = joints(cell, 0.25 * per_pixel, vec2f(0.004));
    return vec3f(1.0 + 0.14 * hash_of_cell(floor(cell)).x + 0.16 * weathering(place, per_pixel) - 0.6 * max(seams.x, seams.y));
}

fn flagstones(place: vec2f, per_pixel: vec2f) -> vec3f {
    let cell = vec2f(0.5 * place.x + hash_of_cell(vec2f(0.0, floor(place.y))).x, place.y);
    let stone = hash_of_cell(floor(cell)) * resolved(per_pixel.y);
    let seams = joints(cell, vec2f(0.5, 1.0) * per_pixel, vec2f(0.015, 0.03));
    return (1.0 + stone.y * vec3f(0.08, 0.0, -0.1)) * (1.0 + 0.2 * stone.x + 0.2 * weathering(place, per_pixel) - 0.5 * max(seams.x, seams.y));
}

// It is mown in stripes, which show a vehicle's speed.
fn grass(place: vec2f, per_pixel: vec2f) -> vec3f {
    let stripes = clamp(6.0 * (abs(fract(0.125 * place.x) - 0.5) - 0.25), -0.5, 0.5) * resolved(0.25 * per_pixel.x);
    let dry = mottling(place, per_pixel, vec2f(0.125)) + 0.5 * weathering(place, per_pixel);
    return 1.0 + 0.12 * stripes + dry * vec3f(0.62, 0.4, 0.3);
}

// A floor or a terrain with no colour of its own has the surroundings'. Plain ones leave it the grey of other scenery.
fn ground_color(own: vec3f, state: u32) -> vec3f {
    return select(own, lighting().ground, (state & BARE) != 0u && SURROUNDINGS != PLAIN_GROUND);
}

// `place` is from the ground's origin, in metres. `lines` is the grid's coverage.
fn dressed(color: vec3f, place: vec2f, lines: f32) -> vec3f {
    let per_pixel = max(fwidth(place), vec2f(1e-6));
    switch SURROUNDINGS {
        case TABLE: { return color * boards(place, per_pixel); }
        case WORKSHOP: { return color * slabs(place, per_pixel); }
        case COURTYARD: { return color * flagstones(place, per_pixel); }
        case MEADOW: { return color * grass(place, per_pixel); }
        case SPACE: { return color + vec3f(0.04, 0.16, 0.3) * lines; }
        default: { return color * (1.0 - 0.3 * lines); }
    }
}
