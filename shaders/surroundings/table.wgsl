// A wooden table top in a bright room, which is out of focus.

const PLACE = ROOM;
const SUN_COLOR = vec3f(1.32, 1.22, 1.05);
const ZENITH_LIGHT = vec3f(0.8, 0.76, 0.7);
const LOW_SKY_LIGHT = vec3f(0.6, 0.53, 0.43);
const HAZE_COLOR = vec3f(0.5, 0.41, 0.31);
const NADIR_LIGHT = vec3f(0.2, 0.13, 0.08);
const FROM_ABOVE_LIGHT = vec3f(0.42, 0.44, 0.5);
const FROM_BELOW_LIGHT = vec3f(0.48, 0.37, 0.28);
const GROUND_COLOR = vec3f(0.185, 0.098, 0.052);

fn sky(direction: vec3f, blur: f32) -> vec3f {
    return room(direction, blur + 0.022, 7.0, vec2f(0.2, 0.37), 0.2, vec3f(0.85, 0.95, 0.8));
}

fn ground_pattern(color: vec3f, place: vec2f, per_pixel: vec2f, lines: f32) -> vec3f {
    let board = hash_of_cell(vec2f(0.0, floor(0.5 * place.y + 0.25)));
    let own = place + 200.0 * board.xy;
    let bend = noise_2d(own * vec2f(0.125, 0.75));
    let streaks = mottling(own, per_pixel, vec2f(0.5, 16.0));
    var shade = 1.0 + 0.3 * board.z + 0.2 * bend + 0.22 * streaks;
    if FULL_QUALITY {
        shade += 0.3 * mottling(own, per_pixel, vec2f(4.0, 128.0));
    }
    shade -= 0.7 * joints(0.5 * place + 0.25, 0.5 * per_pixel, vec2f(0.004)).y;
    return color * shade * mix(vec3f(1.08), vec3f(0.76, 0.71, 0.67), late_wood(6.0 * place.y + 7.0 * bend + 0.8 * streaks));
}
