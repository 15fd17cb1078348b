// Shades floors. They cover most of the picture, and a software adapter pays for every uniform that a
// pixel reads, so all that can be is worked out at the vertices.

// Whether no shadow can fall on what it draws.
override IS_SUNLIT = false;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) cell: vec2f,
    @location(2) near_shadow: vec3f,
    @location(3) far_shadow: vec3f,
    @location(4) @interpolate(flat) normal: vec3f,
    @location(5) @interpolate(flat) sun: vec3f,
    @location(6) @interpolate(flat) ambient: vec3f,
    @location(7) @interpolate(flat) haze_range: vec2f,
    @location(8) @interpolate(flat) fine_strength: f32,
    @location(9) sight: vec3f,
    @location(10) place: vec2f,
    @location(11) @interpolate(flat) albedo: vec3f,
}

@vertex
fn vertex_main(vertex: Vertex, instance: Instance) -> Fragment {
    let position = world_position(local_position(vertex, instance), instance);
    let normal = rotate(instance.rotation, vertex.normal);
    return Fragment(
        view.clip_from_world * vec4f(position, 1.0),
        position,
        grid_cell(position),
        shadow_point(position, normal, view.cascades[0]),
        shadow_point(position, normal, view.cascades[1]),
        normal,
        SUN_COLOR * saturate(dot(normal, to_sun())),
        ambient_light(normal),
        haze_range(),
        view.grid_fine_strength,
        sight(position),
        position.xz + view.ground_origin,
        ground_color(albedo_of(instance), (instance.paint.a & BARE) != 0u),
    );
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let distance = length(in.sight);
    let lines = grid(in.cell, in.fine_strength, distance / in.haze_range.x) * saturate(in.normal.y);
    var sun = in.sun;
    if !IS_SUNLIT {
        sun *= sunlight_at(in.position, in.normal, in.near_shadow, in.far_shadow);
    }
    let light = occluded(sun, in.ambient, in.clip.xy) * dressed(in.albedo, in.place, lines);
    return to_pixel(mix(light, haze_color(in.sight / distance), haze(distance, in.haze_range)), in.clip.xy);
}
