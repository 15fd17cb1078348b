// Particles as small lit balls: grains, and a liquid's particles coloured by speed or pressure.

const BY_SPEED = 1u;
const BY_PRESSURE = 2u;
// A clump's radius over its grain's, which closes the gaps in a heap, and the most specks along that.
const CLUMP = 1.3;
const SPECKS = 7.0;

struct Grain {
    @builtin(position) clip: vec4f,
    @location(0) disc: vec2f,
    @location(1) @interpolate(flat) albedo: vec3f,
    // In the grain's facing axes.
    @location(2) @interpolate(flat) sun: vec3f,
    @location(3) @interpolate(flat) up: vec3f,
    @location(4) @interpolate(flat) centre: vec3f,
    @location(5) @interpolate(flat) shadow: vec3f,
    @location(6) @interpolate(flat) far_shadow: vec3f,
    // Where its specks are taken from, and 1 if it has any.
    @location(7) @interpolate(flat) specks: vec3f,
}

// The heat maps' colours, as in src/app/viewport/overlays/heat.rs.
fn ramp(share: f32) -> vec3f {
    let along = 4.0 * saturate(share);
    var color = mix(vec3f(52.0, 84.0, 190.0), vec3f(50.0, 180.0, 190.0), saturate(along));
    color = mix(color, vec3f(240.0, 226.0, 110.0), saturate(along - 1.0));
    color = mix(color, vec3f(244.0, 140.0, 50.0), saturate(along - 2.0));
    return pow(mix(color, vec3f(210.0, 36.0, 48.0), saturate(along - 3.0)) / 255.0, vec3f(2.2));
}

fn albedo_of_grain(particle: Particle, vertex: u32) -> vec3f {
    switch cloud.paint {
        case BY_SPEED: { return ramp(length(particle.velocity) / cloud.top); }
        case BY_PRESSURE: { return ramp(particle.pressure / cloud.top); }
        // No two grains are quite the same shade.
        default: { return particle.color * (0.86 + 0.24 * random(vertex)); }
    }
}

// A grain under a pixel would flicker.
fn shown_radius(particle: Particle) -> f32 {
    return max(particle.radius, 0.7 * pixel_size(length(particle.centre)));
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32) -> Grain {
    let particle = particle_of(vertex);
    let centre = particle.centre;
    let axes = facing_axes(centre);
    let disc = disc_corner(vertex);
    let sunny_side = centre + particle.radius * to_sun();
    return Grain(
        view.clip_from_world * vec4f(centre + axes * vec3f(shown_radius(particle) * select(1.0, CLUMP, cloud.paint == 0u) * disc, 0.0), 1.0),
        disc,
        albedo_of_grain(particle, vertex),
        to_sun() * axes,
        vec3f(0.0, 1.0, 0.0) * axes,
        sunny_side,
        shadow_point(sunny_side, to_sun(), view.cascades[0]),
        shadow_point(sunny_side, to_sun(), view.cascades[1]),
        vec3f(floor(255.0 * vec2f(random(vertex), random(vertex + 3u))), f32(cloud.paint == 0u)),
    );
}

@fragment
fn fragment_main(in: Grain) -> @location(0) vec4f {
    // A grain stands for a clump of finer ones, which give it a ragged edge and hide its roundness.
    let specks = max(min(SPECKS, 0.7 / fwidth(in.disc.x)), 1.0);
    let speck = hash_of_cell(floor(specks * in.disc) + in.specks.xy) * in.specks.z;
    let rim = dot(in.disc, in.disc);
    let coverage = saturate(0.5 + (1.0 - 0.25 * in.specks.z + 0.5 * speck.x - rim) / fwidth(rim));
    if coverage < select(0.5, 0.01, FULL_QUALITY) {
        discard;
    }
    let normal = normalize(vec3f(in.disc + 0.7 * speck.yz, sqrt(saturate(1.0 - rim))) + in.specks.z * (in.up + vec3f(0.0, 0.0, 1.0)));
    // Grains shade each other's sides, so the shadow map need only say whether the top is lit.
    let lit = 0.25 + 0.75 * sunlight_at(in.centre, to_sun(), in.shadow, in.far_shadow);
    let sun = SUN_COLOR * saturate(0.15 + 0.85 * dot(normal, in.sun)) * lit;
    let ambient = ambient_light(vec3f(0.0, dot(normal, in.up), 0.0)) * (0.65 + 0.35 * normal.z);
    return vec4f(to_pixel(in.albedo * (1.0 + 0.5 * speck.w) * mix(occluded(sun, ambient, in.clip.xy), sun + ambient, 0.5 * in.specks.z), in.clip.xy).rgb, coverage);
}

struct Disc {
    @builtin(position) clip: vec4f,
    @location(0) disc: vec2f,
}

@vertex
fn caster_vertex(@builtin(vertex_index) vertex: u32) -> Disc {
    let particle = particle_of(vertex);
    let centre = particle.centre;
    let disc = disc_corner(vertex);
    if CASCADE == CAMERA {
        return Disc(caster_clip(centre + facing_axes(centre) * vec3f(shown_radius(particle) * disc, 0.0)), disc);
    }
    return Disc(caster_clip(centre + vec3f(particle.radius * disc, 0.0) * view.sun_from_world), disc);
}

@fragment
fn caster_fragment(in: Disc) {
    if dot(in.disc, in.disc) > 1.0 {
        discard;
    }
}
