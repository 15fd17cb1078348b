// The triangles of hulls and small meshes, which src/render/mesh/pool.rs keeps in one texture.

@group(0) @binding(1) var pool: texture_2d<u32>;

struct Corner {
    position: vec3f,
    direction: vec3f,
}

// A call draws more vertices than some of its shapes have. Those left over fall on one point.
fn pooled_index(vertex: u32, instance: Instance) -> u32 {
    return 3u * u32(instance.extent.x) + select(0u, vertex, vertex < 3u * u32(instance.extent.y));
}

fn pooled_corner(index: u32) -> Corner {
    let width = textureDimensions(pool).x;
    let texel = textureLoad(pool, vec2u(index % width, index / width), 0);
    let direction = (vec3u(texel.w) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
    return Corner(bitcast<vec3f>(texel.xyz), vec3f(direction) / 511.0 - 1.0);
}
