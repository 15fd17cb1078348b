// Concrete slabs under high windows.

const PLACE = ROOM;
const SUN_COLOR = vec3f(1.42, 1.27, 1.08);
const ZENITH_LIGHT = vec3f(0.22, 0.24, 0.27);
const LOW_SKY_LIGHT = vec3f(0.05, 0.14, 0.18);
const HAZE_COLOR = vec3f(0.07, 0.13, 0.16);
const NADIR_LIGHT = vec3f(0.08, 0.09, 0.1);
const FROM_ABOVE_LIGHT = vec3f(0.4, 0.43, 0.52);
const FROM_BELOW_LIGHT = vec3f(0.42, 0.39, 0.37);
const GROUND_COLOR = vec3f(0.165, 0.187, 0.215);

fn sky(direction: vec3f, blur: f32) -> vec3f {
    return room(direction, blur + 0.006, 9.0, vec2f(0.21, 0.385), 0.07, vec3f(0.42, 0.54, 0.62));
}

fn ground_pattern(color: vec3f, place: vec2f, per_pixel: vec2f, lines: f32) -> vec3f {
    let cell = 0.25 * place + 0.375;
    let seams = joints(cell, 0.25 * per_pixel, vec2f(0.004));
    return color * (1.0 + 0.14 * hash_of_cell(floor(cell)).x + 0.16 * weathering(place, per_pixel) - 0.6 * max(seams.x, seams.y));
}
