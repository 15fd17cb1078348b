// Shades bodies: Lambert diffuse and GGX specular under a sun and a sky.

@vertex
fn vertex_main(vertex: Vertex, instance: Instance) -> Fragment {
    var fragment = place(local_position(vertex, instance), vertex.normal, vec4f(vertex.uv, 0.0, 0.0), instance);
    if SHADING == PAINTED {
        fragment.paint = dimmed(pow(vertex.color.rgb, vec3f(2.2)), instance);
    }
    return fragment;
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

// A sleeping body is a little greyer.
fn dimmed(albedo: vec3f, instance: Instance) -> vec3f {
    let grey = dot(albedo, vec3f(0.3, 0.55, 0.15));
    return select(albedo, mix(albedo, vec3f(grey), 0.1) * vec3f(0.78, 0.82, 0.92), (instance.paint.a & ASLEEP) != 0u);
}

fn place(local: vec3f, local_normal: vec3f, edge: vec4f, instance: Instance) -> Fragment {
    let position = world_position(local, instance);
    var finish = Finish();
    if PATTERNS != 0u {
        finish = finish_of(instance.finish, local);
    }
    let normal = rotate(instance.rotation, local_normal);
    return Fragment(
        view.clip_from_world * vec4f(position, 1.0),
        position,
        local,
        local_normal,
        instance.rotation,
        select(instance.extent, vec3f(-instance.radius), SHADING == FACETED),
        dimmed(albedo_of(instance), instance),
        instance.paint.a | (finish.material << 8u),
        shadow_point(position, normal, view.cascades[0]),
        shadow_point(position, normal, view.cascades[1]),
        edge,
        finish.place,
        vec3f(0.0),
        sight(position),
        vec3f(haze_range(), 2.0 * length(view.up) / view.pixels.y),
    );
}

fn sunlight(in: Fragment, face: vec3f) -> f32 {
    let facing = dot(face, to_sun());
    if SHADING == CLOTH {
        // Both sides share the light that falls on the sunny one.
        return sunlight_on(in.position + 0.004 * view.focus * to_sun(), normalize(face) * sign(facing));
    }
    // The shadow map cannot resolve a face that the sun only grazes.
    return saturate(10.0 * facing) * sunlight_at(in.position, face, in.near_shadow, in.far_shadow);
}

// Tilts a normal by the slope of a height in the pattern's sizes, as found from the neighbouring pixels.
fn bumped(in: Fragment, normal: vec3f, height: f32) -> vec3f {
    let across = dpdx(in.position);
    let down = dpdy(in.position);
    let metres = length(across) / max(length(dpdx(in.pattern.xyz)), 1e-9);
    let area = dot(cross(across, down), normal);
    let slope = metres * (dpdx(height) * cross(down, normal) + dpdy(height) * cross(normal, across));
    return normalize(max(abs(area), 1e-18) * normal - sign(area) * slope);
}

// F = F₀ + (1 − F₀)(1 − cos θ)⁵, where F₀ is 4% or, for a metal, its colour. A metal has no diffuse light.
fn shade(in: Fragment, surface: Surface, to_eye: vec3f) -> vec3f {
    var normal = rotate(in.rotation, surface.normal);
    var coat = Coat(surface.albedo, surface.roughness, 0.0, select(0.0, 0.2, SHADING == CLOTH), 0.0);
    if PATTERNS != 0u {
        coat = coat_of(Finish(in.state >> 8u, in.pattern), coat, in.local_normal);
        if FULL_QUALITY {
            normal = bumped(in, normal, coat.relief);
        }
    }
    let facing = dot(normal, to_sun());
    let squareness = saturate(dot(normal, to_eye));
    let lit = SUN_COLOR * sunlight(in, rotate(in.rotation, in.local_normal));
    let sun = lit * saturate(facing);
    let incoming = occluded(sun, ambient_light(normal), in.clip.xy);
    var diffuse = coat.albedo * incoming;
    // Light that has passed through takes on more of the colour.
    let deeper = coat.albedo * sqrt(coat.albedo);
    if SHADING == CLOTH {
        diffuse += 0.55 * deeper * lit * saturate(-facing);
    } else if SHADING == JELLY {
        diffuse = 0.8 * diffuse + deeper * (0.22 + 0.5 * (1.0 - squareness));
    }
    diffuse += coat.sheen * (0.15 + (1.0 - squareness) * (1.0 - squareness)) * sqrt(coat.albedo) * (0.3 + 0.5 * incoming);
    let mirror = reflect(-to_eye, normal);
    let mirrored = environment(mirror, coat.roughness, (PATTERNS & METAL) != 0u);
    let highlight = sun * sun_specular(normal, to_eye, coat.roughness);
    let dielectric = mix(diffuse, mirrored, fresnel(squareness) * (1.0 - coat.roughness)) + highlight;
    // Scratches scatter some of a metal's light widely, so its faces differ under an even sky.
    let scattered = 0.9 * coat.roughness * incoming + 9.0 * sun * sun_specular(normal, to_eye, 0.68);
    // No flat face is quite flat, so bands of light cross its brushing, and slide as it turns.
    let band = cos(dot(in.pattern.xyz, vec3f(3.0, 0.9, 0.9)) + dot(mirror, vec3f(5.0, 2.0, 3.0)));
    let is_flat = SHADING != ROUND && (SHADING != CYLINDER || abs(in.local_normal.y) > 0.5);
    let gleam = 1.0 + select(0.06, 0.5, is_flat) * band * (1.0 + 0.4 * band);
    let reflected = gleam * (0.72 * occluded(vec3f(0.0), mirrored, in.clip.xy) + 0.8 * scattered) + 10.0 * highlight;
    return mix(dielectric, mix(coat.albedo, vec3f(1.0), grazing(squareness)) * reflected, select(0.0, coat.metalness, (PATTERNS & METAL) != 0u));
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
    let squareness = saturate(dot(normal, to_eye));
    let tinted = mix(0.07 + 0.14 * (1.0 - squareness) * (1.0 - squareness), select(0.6, 0.9, is_marked), surface.outline) * side;
    // Blending cannot add light, so a bright reflection hides more of what is behind it.
    let reflection = environment(reflect(-to_eye, normal), 0.0, true);
    let brightness = max(1.0, 2.5 * reflection.g);
    let mirrored = fresnel(squareness) * side * brightness;
    let glint = saturate(sun_specular(normal, to_eye, 0.2) * saturate(dot(normal, to_sun()))) * side;
    let tint = select(in.albedo * (0.9 - 0.25 * surface.outline + 0.2 * dot(normal, to_sun())), glow(in), is_marked);
    let opacity = tinted + mirrored + glint;
    let light = (tint * tinted + 1.8 * reflection / brightness * mirrored + 2.0 * SUN_COLOR * glint) / opacity;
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
    let distance = length(in.sight);
    let to_eye = -in.sight / distance;
    let surface = surface_of(in, to_eye, distance);
    let is_marked = (in.state & (HOVERED | SELECTED)) != 0u;
    if PHASE == GLASS {
        return glass(in, surface, to_eye, is_front);
    } else if PHASE == GHOST {
        let tint = in.albedo * (0.75 + 0.3 * dot(rotate(in.rotation, surface.normal), to_sun()));
        let opacity = select(0.32, 0.5, is_marked) + select(0.0, 0.15, SHADING >= CLOTH);
        return vec4f(to_pixel(tint, in.clip.xy).rgb, mix(opacity, 0.9, surface.outline));
    }
    var light = shade(in, surface, to_eye);
    if is_marked {
        // A mesh may have little outline to show, so more of the glow goes on its faces.
        light = 1.15 * light + select(0.02, 0.06, SHADING >= SMOOTH) * glow(in);
        // The selection's amber would be lost on wood or brass, without a dark line inside it.
        light *= 1.0 - 0.85 * saturate(4.0 * surface.outline) * f32((in.state & SELECTED) != 0u);
        light = mix(light, glow(in), 0.85 * smoothstep(0.5, 1.0, surface.outline));
    }
    // Far hills keep their outline against the sky.
    let hidden = haze(distance, in.lens.xy) * select(1.0, 0.55, (in.state & TERRAIN) != 0u);
    return to_pixel(mix(light, haze_color(-to_eye), hidden), in.clip.xy);
}
