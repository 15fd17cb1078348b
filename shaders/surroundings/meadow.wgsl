// Grass under an open sky.

const PLACE = OPEN_AIR;
const SUN_COLOR = vec3f(1.38, 1.25, 1.02);
const ZENITH_LIGHT = vec3f(0.06, 0.26, 0.76);
const LOW_SKY_LIGHT = vec3f(0.66, 0.8, 0.94);
const HAZE_COLOR = vec3f(0.42, 0.57, 0.5);
const NADIR_LIGHT = vec3f(0.2, 0.32, 0.14);
const FROM_ABOVE_LIGHT = vec3f(0.3, 0.4, 0.58);
const FROM_BELOW_LIGHT = vec3f(0.42, 0.45, 0.3);
const GROUND_COLOR = vec3f(0.15, 0.26, 0.065);

fn sky(direction: vec3f, blur: f32) -> vec3f {
    return hills(clouds(direction, blur, vec3f(1.05, 1.03, 1.0)), direction, blur);
}

// It is mown in stripes, which show a vehicle's speed.
fn ground_pattern(color: vec3f, place: vec2f, per_pixel: vec2f, lines: f32) -> vec3f {
    let stripes = clamp(6.0 * (abs(fract(0.125 * place.x) - 0.5) - 0.25), -0.5, 0.5) * resolved(0.25 * per_pixel.x);
    let dry = mottling(place, per_pixel, vec2f(0.125)) + 0.5 * weathering(place, per_pixel);
    return color * (1.0 + 0.12 * stripes + dry * vec3f(0.62, 0.4, 0.3));
}
