// A dark deck with a glowing grid, among the stars.

const PLACE = VACUUM;
const SUN_COLOR = vec3f(1.55, 1.48, 1.38);
const ZENITH_LIGHT = vec3f(0.002, 0.003, 0.008);
const LOW_SKY_LIGHT = vec3f(0.005, 0.008, 0.022);
const HAZE_COLOR = vec3f(0.005, 0.008, 0.022);
const NADIR_LIGHT = vec3f(0.002, 0.003, 0.008);
const FROM_ABOVE_LIGHT = vec3f(0.17, 0.18, 0.3);
const FROM_BELOW_LIGHT = vec3f(0.18, 0.28, 0.44);
const GROUND_COLOR = vec3f(0.035, 0.042, 0.06);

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
fn sky(direction: vec3f, blur: f32) -> vec3f {
    let band = saturate(1.0 - 2.4 * abs(dot(direction, vec3f(0.45, 0.88, 0.15))));
    let dust = saturate(0.55 + noise_3d(4.0 * direction) + 0.5 * noise_3d(11.0 * direction));
    let glow = sky_color(direction) + band * band * dust * mix(vec3f(0.008, 0.016, 0.06), vec3f(0.05, 0.022, 0.06), dust);
    return glow + stars(direction) * resolved(100.0 * blur);
}

fn ground_pattern(color: vec3f, place: vec2f, per_pixel: vec2f, lines: f32) -> vec3f {
    return color + vec3f(0.04, 0.16, 0.3) * lines;
}
