// Particles in a table. Each is one triangle around a disc, which costs a software adapter far less than an instance.

// These match src/render/clouds.rs.
struct Cloud {
    origin: vec3f,
    // How many seconds before their positions the particles are shown.
    lag: f32,
    paint: u32,
    // The speed or pressure at the top of the ramp.
    top: f32,
}

@group(3) @binding(0) var<uniform> cloud: Cloud;
// Two texels each: the position with the marks, and the velocity with the pressure.
@group(3) @binding(1) var particles: texture_2d<u32>;
// The colour in sRGB, with 1 if it is hovered or 2 if it is selected; and the radius.
@group(3) @binding(2) var styles: texture_2d<u32>;

// As in src/render/resources.rs.
const TABLE_WIDTH = 2048u;

struct Particle {
    centre: vec3f,
    radius: f32,
    velocity: vec3f,
    pressure: f32,
    color: vec3f,
    // From 0 to 1: a liquid's foam, or the share of its life that a spark has spent.
    state: f32,
    // From 1 in the bulk of a liquid to about 0.3 for a lone drop.
    density_ratio: f32,
}

fn table_place(texel: u32) -> vec2u {
    return vec2u(texel % TABLE_WIDTH, texel / TABLE_WIDTH);
}

fn particle_of(vertex: u32) -> Particle {
    let place = table_place(2u * (vertex / 3u));
    let stored = textureLoad(particles, place, 0);
    let flow = bitcast<vec4f>(textureLoad(particles, place + vec2u(1u, 0u), 0));
    let style = textureLoad(styles, table_place(stored.w & 0xffffu), 0);
    let highlight = style.x >> 24u;
    let glow = select(HOVER_LIGHT, 0.6 * SELECTION_LIGHT, highlight == 2u);
    let color = mix(pow(unpack4x8unorm(style.x).rgb, vec3f(2.2)), glow, 0.1 * f32(highlight));
    let centre = cloud.origin + bitcast<vec3f>(stored.xyz) - cloud.lag * flow.xyz;
    let shares = unpack4x8unorm(stored.w);
    return Particle(centre, bitcast<f32>(style.y), flow.xyz, flow.w, color, shares.z, shares.w);
}

// How much of it is drawn as droplets, from 0 to 1: water that is alone, and flying.
fn spray(particle: Particle) -> f32 {
    return saturate(4.6 - 10.0 * particle.density_ratio) * saturate(2.0 * abs(particle.velocity.y) - 0.2) * thinness();
}

// A corner of the triangle around the unit disc.
fn disc_corner(vertex: u32) -> vec2f {
    let corner = vertex % 3u;
    return select(vec2f(1.7320508 * (2.0 * f32(corner) - 3.0), -1.0), vec2f(0.0, 2.0), corner == 0u);
}

// A number from 0 to 1 that is unrelated to that of any other particle.
fn random(vertex: u32) -> f32 {
    let mixed = (vertex / 3u) * 2654435769u;
    return f32(((mixed ^ (mixed >> 15u)) * 2246822519u) >> 24u) / 255.0;
}
