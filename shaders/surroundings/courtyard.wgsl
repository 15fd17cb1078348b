// Flagstones in the evening sun.

const PLACE = OPEN_AIR;
const SUN_COLOR = vec3f(1.5, 1.2, 0.84);
const ZENITH_LIGHT = vec3f(0.02, 0.2, 0.6);
const LOW_SKY_LIGHT = vec3f(0.98, 0.82, 0.58);
const HAZE_COLOR = vec3f(0.56, 0.49, 0.42);
const NADIR_LIGHT = vec3f(0.3, 0.26, 0.22);
const FROM_ABOVE_LIGHT = vec3f(0.26, 0.34, 0.54);
const FROM_BELOW_LIGHT = vec3f(0.52, 0.41, 0.31);
const GROUND_COLOR = vec3f(0.27, 0.255, 0.22);

fn sky(direction: vec3f, blur: f32) -> vec3f {
    return hills(clouds(direction, blur, vec3f(1.15, 0.86, 0.68)), direction, blur);
}

fn ground_pattern(color: vec3f, place: vec2f, per_pixel: vec2f, lines: f32) -> vec3f {
    let cell = vec2f(0.5 * place.x + hash_of_cell(vec2f(0.0, floor(place.y))).x, place.y);
    let stone = hash_of_cell(floor(cell)) * resolved(per_pixel.y);
    let seams = joints(cell, vec2f(0.5, 1.0) * per_pixel, vec2f(0.015, 0.03));
    return color * (1.0 + stone.y * vec3f(0.08, 0.0, -0.1)) * (1.0 + 0.2 * stone.x + 0.2 * weathering(place, per_pixel) - 0.5 * max(seams.x, seams.y));
}
