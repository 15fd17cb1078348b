// The air in a boat. It leaves its depth and no colour, so the surface of still water is not drawn behind it.

@vertex
fn vertex_main(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return view.clip_from_world * vec4f(world_position(local_position(vertex, instance), instance), 1.0);
}

@fragment
fn fragment_main() -> @location(0) vec4f {
    return vec4f(0.0);
}
