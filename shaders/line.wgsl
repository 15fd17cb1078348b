// Unlit lines with round ends, a fixed number of pixels wide.

// Whether bodies hide them.
override AMONG_BODIES = false;

struct Line {
    @location(0) start: vec3f,
    @location(1) width: f32,
    @location(2) end: vec3f,
    @location(3) color: vec4f,
}

struct Stroke {
    @builtin(position) clip: vec4f,
    // In pixels: along the line from its start, and across it.
    @location(0) place: vec2f,
    // In pixels: the length, and half the width.
    @location(1) @interpolate(flat) size: vec2f,
    @location(2) @interpolate(flat) color: vec4f,
}

// Where `point` is on the screen, once it has slid towards `other` to get in front of the camera.
fn to_screen(point: vec4f, other: vec4f) -> vec2f {
    var visible = point;
    if point.w < view.near {
        visible = mix(point, other, (view.near - point.w) / (other.w - point.w));
    }
    return 0.5 * view.pixels * visible.xy / visible.w;
}

@vertex
fn vertex_main(@builtin(vertex_index) corner: u32, line: Line) -> Stroke {
    let first = view.clip_from_world * vec4f(line.start, 1.0);
    let second = view.clip_from_world * vec4f(line.end, 1.0);
    if max(first.w, second.w) <= view.near {
        return Stroke();
    }
    let start = to_screen(first, second);
    let span = to_screen(second, first) - start;
    let size = vec2f(length(span), 0.5 * line.width);
    let along = select(vec2f(1.0, 0.0), span / size.x, size.x > 1e-3);
    let margin = size.y + 1.0;
    let place = vec2f(select(-margin, size.x + margin, corner >= 2u), select(margin, -margin, (corner & 1u) == 1u));
    let pixel = start + place.x * along + place.y * vec2f(-along.y, along.x);
    let depth = select(1.0, depth_value(dot(select(line.start, line.end, corner >= 2u), view.forward)), AMONG_BODIES);
    return Stroke(vec4f(2.0 * pixel / view.pixels, depth, 1.0), place, size, line.color);
}

@fragment
fn fragment_main(stroke: Stroke) -> @location(0) vec4f {
    let distance = length(stroke.place - vec2f(clamp(stroke.place.x, 0.0, stroke.size.x), 0.0));
    return vec4f(stroke.color.rgb, stroke.color.a * saturate(stroke.size.y + 0.5 - distance));
}
