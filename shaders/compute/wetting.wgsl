// Where particles touch bodies as a step ends. The twin of `src/physics/fluid/wetting.rs`.

// Lengths and densities are tallied as multiples of the first liquid's, and arms of the body's radius.
fn add_wet_element(contact: Contact, particle: Particle) {
    let phase = phase_of(particle.phase);
    let first = phase_of(0u);
    let size = density_slope(contact, particle.density_ratio) * phase.spacing * pow(phase.spacing / first.spacing, 2.0);
    let area = contact.normal * size;
    let arm = contact.arm / bodies[contact.owner].radius;
    let moment = cross(arm, area);
    let head = dot(step.params.gravity, contact.arm);
    let down = step.params.gravity / max(length(step.params.gravity), 1e-20);
    let per_volume = size * pow(first.spacing / phase.spacing, 3.0) * first.inverse_mass;
    var parts = array(
        area.x, area.y, area.z, moment.x, moment.y, moment.z,
        area.x * head, area.y * head, area.z * head, moment.x * head, moment.y * head, moment.z * head,
        0.5 * (dot(area, arm) - dot(area, down) * dot(arm, down)), size,
        contact.pressure_term * per_volume, phase.mass * per_volume, size * head
    );
    for (var part = 0u; part < 17u; part++) {
        add_exactly(step.places.pushes + contact.owner * PUSH_PLACES + WET_SURFACE + 2u * part, parts[part] * step.places.unit);
    }
}

// The list begins with its length and its room.
fn add_rim_point(contact: Contact, other: u32, particle: Particle) {
    let rank = u32(atomicAdd(&tally[step.places.rims], 1));
    let spacing = phase_of(particle.phase).spacing;
    let state = bitcast<vec4i>(vec4f(particle.position, contact.pressure_term / (spacing * spacing * spacing)));
    var parts = array(i32(min(contact.owner, other)), i32(max(contact.owner, other)), state.x, state.y, state.z, state.w);
    for (var part = 0u; part < select(0u, 6u, rank < tallied(step.places.rims + 1u)); part++) {
        atomicStore(&tally[step.places.rims + 2u + 6u * rank + part], parts[part]);
    }
}

fn is_wet(contact: Contact) -> bool {
    return contact.owner < TRIANGLE_OWNER && contact.slope > 0.0;
}

@compute @workgroup_size(GROUP)
fn find_wetting(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    for (var rank = 0u; rank < (lists[id.x] >> 16u); rank++) {
        let contact = contacts[rank * step.places.stride + id.x];
        if is_wet(contact) && contact.inverse_mass > 0.0 {
            add_wet_element(contact, particles[id.x]);
        }
        for (var nearer = 0u; nearer < select(0u, rank, is_wet(contact)); nearer++) {
            let other = contacts[nearer * step.places.stride + id.x];
            if is_wet(other) && other.owner != contact.owner && other.inverse_mass + contact.inverse_mass > 0.0 {
                add_rim_point(contact, other.owner, particles[id.x]);
            }
        }
    }
}
