// A box of still water. Its far faces are drawn, and each ray finds where it went in.

// In metres: a layer this thick has the water's colour.
const CLARITY = 1.6;

struct Pond {
    @builtin(position) clip: vec4f,
    // In the box's frame.
    @location(0) @interpolate(flat) eye: vec3f,
    @location(1) @interpolate(flat) extent: vec3f,
    @location(2) @interpolate(flat) rotation: vec4f,
    @location(3) @interpolate(flat) color: vec3f,
}

@vertex
fn vertex_main(vertex: Vertex, instance: Instance) -> Pond {
    let position = world_position(local_position(vertex, instance), instance);
    let eye = rotate(instance.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), -instance.position);
    return Pond(view.clip_from_world * vec4f(position, 1.0), eye, instance.extent, instance.rotation, albedo_of(instance));
}

@fragment
fn fragment_main(in: Pond) -> LiquidOutput {
    let pixel = in.clip.xy - view.corner;
    let start = position_at(pixel / view.pixels, 0.0);
    let ray = position_at(pixel / view.pixels, 1.0) - start;
    let eye = in.eye + rotate(in.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), start);
    let local = rotate(in.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), ray);
    let onwards = select(vec3f(-1.0), vec3f(1.0), local > vec3f(0.0));
    let rate = onwards / max(abs(local), vec3f(1e-9));
    let entries = (-onwards * in.extent - eye) * rate;
    let exits = (onwards * in.extent - eye) * rate;
    let entry = max(max(entries.x, entries.y), entries.z);
    let exit = min(min(exits.x, exits.y), exits.z);
    let depth = max(entry, view.near);
    let position = start + ray * depth;

    let level = rotate(in.rotation, -onwards * vec3f(entries == vec3f(entry)));
    let footprint = pixel_size(depth) / max(abs(normalize(ray).y), 0.02);
    let slope = ripples(position.xz + view.ripple_origin, footprint) * saturate(level.y);
    // From under water there is no surface to see.
    let normal = select(-normalize(ray), normalize(level - vec3f(slope.x, 0.0, slope.y)), entry > view.near);
    let direct = max(min(exit, scene_depth_at(pixel)) - depth, 0.0) * length(ray);
    let seen = refracted(pixel, position, 2.5 * ((normal - level) * facing_axes(position)).xy * f32(entry > view.near), direct);
    let thickness = max(min(exit, scene_depth_at(seen)) - depth, 0.0) * length(ray);
    let shore = 0.45 * saturate(level.y) * saturate(1.0 - direct / (0.006 * view.focus));
    let light = water_light(Water(position, normal, in.color, thickness / CLARITY, shore, thickness, 1.0), seen);
    return LiquidOutput(depth_value(depth), to_pixel(light, in.clip.xy));
}
