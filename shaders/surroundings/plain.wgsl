// A grey floor with a grid, under a clear sky.

const PLACE = OPEN_AIR;
const SUN_COLOR = vec3f(1.3, 1.157, 0.936);
const ZENITH_LIGHT = vec3f(0.1, 0.33, 0.78);
const LOW_SKY_LIGHT = vec3f(0.76, 0.83, 0.9);
const HAZE_COLOR = vec3f(0.76, 0.83, 0.9);
const NADIR_LIGHT = vec3f(0.3, 0.37, 0.48);
const FROM_ABOVE_LIGHT = vec3f(0.31, 0.39, 0.55);
const FROM_BELOW_LIGHT = vec3f(0.66, 0.55, 0.42);
const GROUND_COLOR = vec3f(0.536, 0.517, 0.476);

fn sky(direction: vec3f, blur: f32) -> vec3f {
    return sky_color(direction);
}

fn ground_pattern(color: vec3f, place: vec2f, per_pixel: vec2f, lines: f32) -> vec3f {
    return color * (1.0 - 0.3 * lines);
}
