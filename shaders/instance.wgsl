// One instance of a mesh. A vertex lies at core * extent + normal * radius, so one mesh serves every
// box, one every sphere and capsule, and one every cylinder.

struct Vertex {
    @location(0) core: vec3f,
    @location(1) normal: vec3f,
    // A place in a cloth's pattern or in a mesh's texture.
    @location(7) uv: vec2f,
    // In sRGB.
    @location(9) color: vec4f,
}

struct Instance {
    @location(2) position: vec3f,
    // sRGB, and the state bits.
    @location(3) paint: vec4u,
    @location(4) rotation: vec4f,
    // For a pooled shape, its first triangle and how many it has.
    @location(5) extent: vec3f,
    // For a hull, minus half its thickness.
    @location(6) radius: f32,
    @location(8) finish: vec4i,
}

// The state bits, as in src/render/instance.rs.
const ASLEEP = 1u;
const HOVERED = 2u;
const SELECTED = 4u;
const PLAIN = 8u;
const TERRAIN = 16u;
const BARE = 32u;

// How far a cascade reaches towards the sun and away from it, in radii.
const CASCADE_DEPTH = 64.0;

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn local_position(vertex: Vertex, instance: Instance) -> vec3f {
    return vertex.core * instance.extent + vertex.normal * max(instance.radius, 0.0);
}

fn world_position(local: vec3f, instance: Instance) -> vec3f {
    return instance.position + rotate(instance.rotation, local);
}

fn albedo_of(instance: Instance) -> vec3f {
    return pow(vec3f(instance.paint.rgb) / 255.0, vec3f(2.2));
}

// Takes a position in the sun's axes to a cascade's clip space.
fn to_cascade(point: vec3f, cascade: vec4f) -> vec3f {
    let inside = (point - cascade.xyz) * cascade.w;
    return vec3f(inside.xy, 0.5 - inside.z * (0.5 / CASCADE_DEPTH));
}

// The cascade that a depth-only pass draws to, or the camera.
override CASCADE = 0u;
const CAMERA = 4u;

fn caster_clip(position: vec3f) -> vec4f {
    if CASCADE == CAMERA {
        return view.clip_from_world * vec4f(position, 1.0);
    }
    return vec4f(to_cascade(view.sun_from_world * position, view.cascades[CASCADE % CAMERA]), 1.0);
}
