// Ambient occlusion from the depth of the scene: each tap that rises above a surface hides some of its sky.

const TAPS = 12;
// How far a surface looks around it, as a share of the camera's focus.
const REACH = 0.04;
const STRENGTH = 2.3;

fn scene_position(pixel: vec2f) -> vec3f {
    let centre = floor(pixel) + 0.5;
    return position_at(centre / view.pixels, scene_depth_at(centre));
}

@fragment
fn gather(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = clip.xy - view.corner;
    let middle = scene_position(pixel);
    let across = tangent(scene_position(pixel - vec2f(1.0, 0.0)), middle, scene_position(pixel + vec2f(1.0, 0.0)));
    let down = tangent(scene_position(pixel - vec2f(0.0, 1.0)), middle, scene_position(pixel + vec2f(0.0, 1.0)));
    let normal = normalize(cross(normalize(down), normalize(across)));
    let reach = REACH * view.focus;
    let radius = min(reach / pixel_size(length(middle)), 0.12 * view.pixels.y);
    // Sixteen neighbours each turn and stretch the spiral differently, and `blur` averages them.
    let cell = vec2u(pixel) & vec2u(3u);
    let turn = f32(4u * cell.x + cell.y);
    var hidden = 0.0;
    for (var tap = 0; tap < select(0, TAPS, radius > 2.0); tap++) {
        let along = (f32(tap) + fract(0.618 * turn + 0.3)) / f32(TAPS);
        let other = pixel + (1.5 + radius * along * along) * normalize(spiral(tap, TAPS, 0.3927 * turn));
        let offset = scene_position(other) - middle;
        let span = length(offset);
        let is_inside = all(other > vec2f(0.0)) && all(other < view.pixels);
        hidden += saturate(dot(offset, normal) / span - 0.08) * saturate(1.5 - span / reach) * f32(is_inside);
    }
    return vec4f(exp(-STRENGTH * 1.5 * hidden / f32(TAPS)));
}

@fragment
fn blur(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = clip.xy - view.corner;
    let depth = scene_depth_at(pixel);
    var sum = vec2f(0.0);
    for (var tap = 0; tap < 16; tap++) {
        let other = clamp(pixel + vec2f(f32(tap % 4 - 2), f32(tap / 4 - 2)), vec2f(0.5), view.pixels - 0.5);
        let weight = saturate(1.5 - abs(scene_depth_at(other) - depth) / (12.0 * pixel_size(depth)));
        sum += weight * vec2f(textureLoad(visibility, vec2i(other + view.corner), 0).r, 1.0);
    }
    return vec4f(sum.x / sum.y);
}
