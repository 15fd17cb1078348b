// Draws the depth of bodies: into one cascade of the shadow map, or as the camera sees it.

@vertex
fn vertex_main(vertex: Vertex, instance: Instance) -> @builtin(position) @invariant vec4f {
    return caster_clip(world_position(local_position(vertex, instance), instance));
}

@vertex
fn pooled_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> @builtin(position) @invariant vec4f {
    return caster_clip(world_position(pooled_corner(pooled_index(index, instance)).position, instance));
}
