// In place of textured.wgsl, since a pipeline must bind all that its shader names.

fn texture_at(uv: vec2f) -> vec3f {
    return vec3f(1.0);
}
