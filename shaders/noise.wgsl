// Value noise: a random number from -0.5 to 0.5 at each whole point, blended smoothly between them.

const STRIDES = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);

fn hash(keys: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>((keys ^ (keys >> vec4u(15u))) * 0x2c1b3c6du)) / 4294967296.0;
}

// Four numbers for a whole point. They repeat every 256 each way.
fn hash_of_cell(cell: vec2f) -> vec4f {
    let key = dot(bitcast<vec2u>(vec2i(cell)) & vec2u(255u), STRIDES.xy);
    return hash(key + STRIDES.z * vec4u(1u, 2u, 3u, 4u));
}

// It repeats every 256 each way.
fn noise_2d(point: vec2f) -> f32 {
    let cell = floor(point);
    let along = point - cell;
    let blend = along * along * (3.0 - 2.0 * along);
    let keys = ((bitcast<vec2u>(vec2i(cell)).xyxy + vec4u(0u, 0u, 1u, 1u)) & vec4u(255u)) * STRIDES.xyxy;
    let corners = hash(keys.xzxz + keys.yyww);
    let sides = mix(corners.xy, corners.zw, blend.y);
    return mix(sides.x, sides.y, blend.x);
}

fn noise_3d(point: vec3f) -> f32 {
    let cell = floor(point);
    let along = point - cell;
    let blend = along * along * (3.0 - 2.0 * along);
    let keys = dot(bitcast<vec3u>(vec3i(cell)), STRIDES) + vec4u(0u, STRIDES.x, STRIDES.y, STRIDES.x + STRIDES.y);
    let corners = mix(hash(keys), hash(keys + STRIDES.z), blend.z);
    let sides = mix(corners.xy, corners.zw, blend.y);
    return mix(sides.x, sides.y, blend.x);
}

// The share of a pattern to show, when so many of its cells fall in a pixel. It fades before it would flicker.
fn resolved(cells_per_pixel: f32) -> f32 {
    return saturate(1.6 - 2.0 * cells_per_pixel);
}

// How dark wood is, from 0 to 1, at a count of years. Each year darkens slowly and ends at once.
fn late_wood(years: f32) -> f32 {
    let blur = fwidth(years);
    let season = fract(years);
    return mix(0.27, season * season * saturate((1.0 - season) / (0.08 + blur)), resolved(1.5 * blur));
}
