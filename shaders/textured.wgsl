// The texture of a painted mesh.

@group(3) @binding(0) var paint_texture: texture_2d<f32>;
@group(3) @binding(1) var paint_sampler: sampler;

fn texture_at(uv: vec2f) -> vec3f {
    return textureSample(paint_texture, paint_sampler, uv).rgb;
}
