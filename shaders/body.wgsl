// Shades bodies: Lambert diffuse and GGX specular under a sun and a sky.

@vertex
fn vertex_main(vertex: Vertex, instance: Instance) -> Fragment {
    return place(local_position(vertex, instance), vertex.normal, vec4f(vertex.weave, 0.0, 0.0), instance);
}

// A hull's triangle runs from the middle of a face, which holds its normal, to one of its edges, whose ends hold
// the normal of the face beyond.
@vertex
fn pooled_vertex(@builtin(vertex_index) vertex: u32, instance: Instance) -> Fragment {
    let index = pooled_index(vertex, instance);
    let corner = pooled_corner(index);
    if SHADING != FACETED {
        return place(corner.position, corner.direction, vec4f(0.0), instance);
    }
    let first = index - index % 3u;
    let normal = pooled_corner(first).direction;
    let start = pooled_corner(first + 1u);
    let outwards = normalize(cross(pooled_corner(first + 2u).position - start.position, normal));
    // The tangent of half the angle between the faces, so that a shallow edge barely shows.
    let bend = min(distance(normal, start.direction) / max(length(normal + start.direction), 1e-3), 1.0);
    return place(corner.position, normal, vec4f(bend * outwards, dot(start.position - corner.position, outwards)), instance);
}

fn place(local: vec3f, local_normal: vec3f, edge: vec4f, instance: Instance) -> Fragment {
    let position = world_position(local, instance);
    var albedo = albedo_of(instance);
    if (instance.paint.a & ASLEEP) != 0u {
        let grey = dot(albedo, vec3f(0.3, 0.55, 0.15));
        albedo = mix(albedo, vec3f(grey), 0.1) * vec3f(0.78, 0.82, 0.92);
    }
    let normal = rotate(instance.rotation, local_normal);
    return Fragment(
        view.clip_from_world * vec4f(position, 1.0),
        position,
        local,
        local_normal,
        instance.rotation,
        select(instance.extent, vec3f(-instance.radius), SHADING == FACETED),
        albedo,
        instance.paint.a,
        shadow_point(position, normal, view.cascades[0]),
        shadow_point(position, normal, view.cascades[1]),
        edge,
    );
}

fn sunlight(in: Fragment, face: vec3f) -> f32 {
    let facing = dot(face, view.sun);
    if SHADING == CLOTH {
        // Both sides share the light that falls on the sunny one.
        return sunlight_on(in.position + 0.004 * view.focus * view.sun, normalize(face) * sign(facing));
    }
    // The shadow map cannot resolve a face that the sun only grazes.
    return saturate(10.0 * facing) * sunlight_at(in.position, face, in.near_shadow, in.far_shadow);
}

fn shade(in: Fragment, surface: Surface, to_eye: vec3f) -> vec3f {
    let normal = rotate(in.rotation, surface.normal);
    let facing = dot(normal, view.sun);
    let lit = SUN_COLOR * sunlight(in, rotate(in.rotation, in.local_normal));
    let sun = lit * saturate(facing);
    var diffuse = surface.albedo * occluded(sun, ambient_light(normal), in.clip.xy);
    // Light that has passed through takes on more of the colour.
    let deeper = surface.albedo * sqrt(surface.albedo);
    if SHADING == CLOTH {
        diffuse += 0.55 * deeper * lit * saturate(-facing);
    } else if SHADING == JELLY {
        diffuse = 0.8 * diffuse + deeper * (0.22 + 0.5 * (1.0 - saturate(dot(normal, to_eye))));
    }
    let mirrored = fresnel(saturate(dot(normal, to_eye))) * (1.0 - surface.roughness);
    let specular = sun * sun_specular(normal, to_eye, surface.roughness);
    return mix(diffuse, sky_color(reflect(-to_eye, normal)), mirrored) + specular;
}

fn glow(in: Fragment) -> vec3f {
    return select(HOVER_LIGHT, SELECTION_LIGHT, (in.state & SELECTED) != 0u);
}

// A faint tint that thickens towards the edges, under a reflection of the sky and the sun.
fn glass(in: Fragment, surface: Surface, to_eye: vec3f, is_front: bool) -> vec4f {
    // A bevel would glint in a broken line.
    let normal = rotate(in.rotation, normalize(in.local_normal));
    let is_marked = (in.state & (HOVERED | SELECTED)) != 0u;
    let side = select(0.45, 1.0, is_front);
    let tinted = mix(0.06, select(0.6, 0.9, is_marked), surface.outline) * side;
    let mirrored = 0.6 * fresnel(saturate(dot(normal, to_eye))) * side;
    let glint = saturate(sun_specular(normal, to_eye, 0.2) * saturate(dot(normal, view.sun))) * side;
    let tint = select(in.albedo * (0.9 - 0.25 * surface.outline + 0.2 * dot(normal, view.sun)), glow(in), is_marked);
    let opacity = tinted + mirrored + glint;
    let light = (tint * tinted + sky_color(reflect(-to_eye, normal)) * mirrored + 2.0 * SUN_COLOR * glint) / opacity;
    return vec4f(to_pixel(light, in.clip.xy).rgb, min(opacity, 0.9));
}

@fragment
fn fragment_main(fragment: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var in = fragment;
    if (SHADING >= SMOOTH || PHASE == GLASS) && !is_front {
        // The shadow points were pushed out of the front, so this side needs its own.
        in.local_normal = -in.local_normal;
        let normal = rotate(in.rotation, in.local_normal);
        in.near_shadow = shadow_point(in.position, normal, view.cascades[0]);
        in.far_shadow = shadow_point(in.position, normal, view.cascades[1]);
    }
    let distance = length(sight(in.position));
    let to_eye = -sight(in.position) / distance;
    let surface = surface_of(in, to_eye, distance);
    let is_marked = (in.state & (HOVERED | SELECTED)) != 0u;
    if PHASE == GLASS {
        return glass(in, surface, to_eye, is_front);
    } else if PHASE == GHOST {
        let tint = in.albedo * (0.75 + 0.3 * dot(rotate(in.rotation, surface.normal), view.sun));
        let opacity = select(0.2, 0.5, is_marked) + select(0.0, 0.15, SHADING >= CLOTH);
        return vec4f(to_pixel(tint, in.clip.xy).rgb, mix(opacity, 0.9, surface.outline));
    }
    var light = shade(in, surface, to_eye);
    if is_marked {
        // A mesh may have little outline to show, so more of the glow goes on its faces.
        light = mix(1.15 * light + select(0.02, 0.06, SHADING >= SMOOTH) * glow(in), glow(in), 0.85 * surface.outline);
    }
    // Far hills keep their outline against the sky.
    let hidden = haze(distance, view.focus) * select(1.0, 0.55, (in.state & TERRAIN) != 0u);
    return to_pixel(mix(light, sky_color(-to_eye), hidden), in.clip.xy);
}
