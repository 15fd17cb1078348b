// One triangle that covers the viewport.

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// Takes the shorter of the steps to the positions on either side, which does not cross an outline.
fn tangent(before: vec3f, middle: vec3f, after: vec3f) -> vec3f {
    return select(after - middle, middle - before, distance(before, middle) < distance(after, middle));
}

@fragment
fn copy_backdrop(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    return textureLoad(backdrop, vec2i(clip.xy), 0);
}
