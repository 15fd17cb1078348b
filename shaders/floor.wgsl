// Shades floors. They cover most of the picture, and a software adapter pays for every uniform that a
// pixel reads, so all that can be is worked out at the vertices.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) cell: vec2f,
    @location(2) near_shadow: vec3f,
    @location(3) far_shadow: vec3f,
    @location(4) @interpolate(flat) normal: vec3f,
    @location(5) @interpolate(flat) sun: vec3f,
    @location(6) @interpolate(flat) ambient: vec3f,
    @location(7) @interpolate(flat) focus: f32,
    @location(8) @interpolate(flat) fine_strength: f32,
    @location(9) sight: vec3f,
}

@vertex
fn vertex_main(vertex: Vertex, instance: Instance) -> Fragment {
    let position = world_position(local_position(vertex, instance), instance);
    let normal = rotate(instance.rotation, vertex.normal);
    let albedo = albedo_of(instance);
    return Fragment(
        view.clip_from_world * vec4f(position, 1.0),
        position,
        grid_cell(position),
        shadow_point(position, normal, view.cascades[0]),
        shadow_point(position, normal, view.cascades[1]),
        normal,
        albedo * SUN_COLOR * saturate(dot(normal, view.sun)),
        albedo * ambient_light(normal),
        view.focus,
        view.grid_fine_strength,
        sight(position),
    );
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let distance = length(in.sight);
    let lines = grid(in.cell, in.fine_strength, distance / in.focus) * saturate(in.normal.y);
    let sun = in.sun * sunlight_at(in.position, in.normal, in.near_shadow, in.far_shadow);
    let light = occluded(sun, in.ambient, in.clip.xy) * (1.0 - 0.3 * lines);
    return to_pixel(mix(light, sky_color(in.sight / distance), haze(distance, in.focus)), in.clip.xy);
}
