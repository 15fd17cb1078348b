// Particles as soft streaks along their motion: sparks, and the foam and spray of a liquid.

override FOAM = false;

// In seconds: a streak is as long as its particle travels in this time.
const EXPOSURE = 0.014;

struct Spark {
    @builtin(position) clip: vec4f,
    @location(0) disc: vec2f,
    // In sRGB, with opacity.
    @location(1) @interpolate(flat) color: vec4f,
    // Where its droplets are taken from.
    @location(2) @interpolate(flat) seed: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32) -> Spark {
    let particle = particle_of(vertex);
    let centre = particle.centre;
    var radius = 1.3 * particle.radius;
    // It leaves pale and hot, takes on its colour, and fades at the end of its life. A few glint, or a dense
    // shower would be one flat colour.
    let glint = random(vertex);
    let heat = 0.5 * saturate(1.0 - 4.0 * particle.state) + 0.6 * pow(glint, 6.0);
    var light = mix(particle.color * (0.65 + 0.6 * glint), 1.6 * sqrt(sqrt(particle.color)), heat);
    var opacity = 0.85 * saturate(3.0 * (1.0 - particle.state));
    if FOAM {
        radius = 1.7 * particle.radius;
        light = mix(particle.color, vec3f(1.3), 0.85);
        opacity = 0.9 * max(saturate(1.6 * particle.state - 0.4) * thinness(), spray(particle));
    }
    if radius * opacity <= 0.0 {
        return Spark();
    }
    // A spark under a pixel widens and weakens instead.
    let width = max(radius, pixel_size(length(centre)));
    let axes = facing_axes(centre);
    let motion = (particle.velocity * axes).xy * select(0.5, 0.15, FOAM) * EXPOSURE;
    let trail = min(length(motion), 12.0 * width);
    let back = select(vec2f(0.0, 1.0), -normalize(motion), trail > 1e-3 * width);
    let disc = disc_corner(vertex);
    let offset = disc.x * width * vec2f(back.y, -back.x) + (disc.y * (width + trail) + trail) * back;
    let color = vec4f(to_pixel(light, vec2f(0.0)).rgb, opacity * sqrt(radius / width));
    return Spark(view.clip_from_world * vec4f(centre + axes * vec3f(offset, 0.0), 1.0), disc, color, floor(255.0 * vec2f(glint, fract(37.0 * glint))));
}

@fragment
fn fragment_main(in: Spark) -> @location(0) vec4f {
    var cover = saturate(1.7 * (1.0 - dot(in.disc, in.disc)));
    if FOAM {
        // A droplet of its own size and place in each cell.
        let cell = 2.2 * in.disc + in.seed;
        let random = hash_of_cell(floor(cell));
        let room = 0.14 + 0.3 * random.z - length(fract(cell) - 0.5 - 0.4 * random.xy);
        cover *= saturate(0.5 + room / fwidth(cell.x)) * saturate(8.0 * random.z + 2.5);
    }
    return vec4f(in.color.rgb, in.color.a * cover);
}
