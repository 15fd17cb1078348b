// A liquid's particles, drawn twice into coarse pictures: for the depth of its surface, and for its thickness.

// A drop's radius over its particle's. Neighbours must overlap, or the surface would have holes.
const SWELL = 1.7;

struct Drop {
    @builtin(position) clip: vec4f,
    @location(0) disc: vec2f,
    // The depth of its centre, its radius, and its foam.
    @location(1) @interpolate(flat) drop: vec3f,
    // Its colour, and the thickness at its middle over the picture's drop radius.
    @location(2) @interpolate(flat) absorption: vec4f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32) -> Drop {
    let particle = particle_of(vertex);
    let centre = particle.centre;
    let coarse_pixel = pixel_size(length(centre)) * view.pixels.y / view.coarse_pixels.y;
    let radius = max(SWELL * particle.radius * (0.55 + 0.45 * smoothstep(0.3, 0.7, particle.density_ratio)) * (1.0 - 0.5 * spray(particle)), 1.2 * coarse_pixel);
    let disc = disc_corner(vertex);
    // The profile 1 - r² holds a cube of liquid as wide as the particle.
    let thickness = 8.0 * pow(particle.radius, 3.0) / (1.5708 * radius * radius);
    return Drop(
        view.clip_from_world * vec4f(centre + facing_axes(centre) * vec3f(radius * disc, 0.0), 1.0),
        disc,
        vec3f(dot(centre, view.forward), particle.radius, particle.state),
        vec4f(particle.color, thickness / view.drop_radius),
    );
}

struct Front {
    @builtin(frag_depth) test: f32,
    @location(0) depth_and_foam: vec4f,
}

@fragment
fn front(in: Drop) -> Front {
    let height = 1.0 - dot(in.disc, in.disc);
    if height < 0.0 {
        discard;
    }
    // A drop is only as deep as its particle, so that it does not show through the wall of a bucket.
    let depth = in.drop.x - in.drop.y * height;
    return Front(depth_value(depth), vec4f(depth, in.drop.z, 0.0, 0.0));
}

@fragment
fn thickness(in: Drop) -> @location(0) vec4f {
    let scene = scene_depth_at(in.clip.xy * view.pixels / view.coarse_pixels);
    // Where something hides the whole liquid it stays thick, or a clear fringe would be blurred around that thing.
    let is_covered = scene < textureLoad(liquid_depth, vec2i(in.clip.xy), 0).r - 3.0 * in.drop.y;
    let seen = max(saturate(0.5 + 0.5 * (scene - in.drop.x) / in.drop.y), select(0.02, 1.0, is_covered));
    return vec4f(in.absorption.rgb, 1.0) * in.absorption.a * saturate(1.0 - dot(in.disc, in.disc)) * seen;
}
