// Fills whatever no body covers.

// Whether a grid at y = 0 stands in for a missing floor.
override GRID: bool;

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

fn is_plain() -> bool {
    return view.flat_depth > 0.0 && PLACE != VACUUM;
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Ray {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    // Parallel rays would all meet the horizon, or the ground. They get a plain piece of sky, unless there are stars.
    let ray = select(view.forward + corner.x * view.right + corner.y * view.up, vec3f(0.0, 0.04, -1.0), is_plain());
    return Ray(vec4f(corner, 0.0, 1.0), ray);
}

@fragment
fn fragment_main(ray: Ray) -> @location(0) vec4f {
    let direction = normalize(ray.direction);
    var light = select(sky(direction, 0.0), sky_color(direction), is_plain());
    let off_sun = 1.0 - dot(direction, to_sun());
    light += f32(PLACE != ROOM) * SUN_COLOR * (0.004 / (off_sun + 0.012) * f32(FULL_QUALITY && PLACE != VACUUM) + 8.0 * saturate((0.0004 - off_sun) * 8000.0));
    if GRID && PLACE != VACUUM {
        let descent = -direction.y * sign(view.height);
        let distance = abs(view.height) / max(descent, 1e-6);
        let lines = grid(grid_cell(direction * distance), view.grid_fine_strength, distance / view.focus);
        light *= 1.0 - 0.25 * lines * f32(descent > 0.0 && view.flat_depth == 0.0);
    }
    return to_pixel(light, ray.clip.xy);
}
