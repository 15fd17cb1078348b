// What the liquid and the walls give each other between the halves of a substep. The twin of `cpu/walls.rs`.

// How a body's motion compresses a particle, through all its walls. It is zero for all but the first of those.
fn body_gradient(index: u32, rank: u32, count: u32, density_ratio: f32) -> Twist {
    let first = contacts[rank * step.places.stride + index];
    var gradient = Twist();
    var is_first = true;
    for (var other = 0u; other < select(0u, count, first.inverse_mass > 0.0); other++) {
        let contact = contacts[other * step.places.stride + index];
        if body_of(contact) == body_of(first) {
            is_first = is_first && other >= rank;
            gradient = plus(gradient, wrench(contact, contact.normal), density_slope(contact, density_ratio));
        }
    }
    return plus(Twist(), gradient, f32(is_first));
}

// The rate at which a triangle that has a carrier is compressing a particle, or 0.
fn approach(particle: Particle, contact: Contact) -> f32 {
    let rate = dot(contact.velocity - particle.velocity, contact.normal) * density_slope(contact, particle.density_ratio);
    let is_carried = contact.owner >= TRIANGLE_OWNER && contact.inverse_mass > 0.0 && all(path_velocity(contact) == vec3f());
    return select(0.0, CARRIER_LOOKAHEAD * rate, is_carried);
}

fn pressure_stiffness(index: u32, count: u32, particle: Particle) -> f32 {
    let phase = phase_of(particle.phase);
    var slope = 0.0;
    var is_pressed = contacts[index].pressure_term > 0.0;
    for (var rank = 0u; rank < count; rank++) {
        let contact = contacts[rank * step.places.stride + index];
        slope += density_slope(contact, particle.density_ratio);
        is_pressed = is_pressed || approach(particle, contact) > 0.0;
    }
    let stiffness = phase.stiffness / (particle.density_ratio * particle.density_ratio * (slope * phase.spacing + GRAZING));
    return select(0.0, stiffness, is_pressed);
}

// A torque is tallied as a force at the body's radius.
fn as_forces(body: u32, twist: Twist) -> array<f32, 6> {
    let turning = twist.angular / bodies[body].radius;
    return array(twist.linear.x, twist.linear.y, twist.linear.z, turning.x, turning.y, turning.z);
}

fn push_body(body: u32, impulse: Twist) {
    var parts = as_forces(body, impulse);
    for (var part = 0u; part < 6u; part++) {
        add_exactly(step.places.pushes + body * PUSH_PLACES + 2u * part, parts[part]);
    }
}

@compute @workgroup_size(GROUP)
fn press_bodies(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let sizes = lists[id.x];
    let count = sizes >> 16u;
    var can_push = false;
    for (var rank = 0u; rank < count; rank++) {
        can_push = can_push || contacts[rank * step.places.stride + id.x].inverse_mass > 0.0;
    }
    if !can_push {
        return;
    }
    let particle = particles[id.x];
    let substep = step.params.substep;
    let around = sum_pressures(id.x, sizes & 0xffffu, phase_of(particle.phase)).w;
    let pressure_term = wall_pressure(particle, pore_of(id.x).porosity, around);
    for (var rank = 0u; rank < count; rank++) {
        contacts[rank * step.places.stride + id.x].pressure_term = pressure_term;
    }
    let mass = pressure_stiffness(id.x, count, particle) * substep * substep;
    for (var rank = 0u; rank < count; rank++) {
        let gradient = body_gradient(id.x, rank, count, particle.density_ratio);
        if any(gradient.linear != vec3f()) {
            let body = body_of(contacts[rank * step.places.stride + id.x]);
            push_body(body, plus(Twist(), gradient, -pressure_term * substep));
            var parts = as_forces(body, gradient);
            var place = step.places.pushes + body * PUSH_PLACES + ADDED_MASS;
            for (var row = 0u; row < select(0u, 6u, mass > 0.0); row++) {
                for (var column = 0u; column <= row; column++) {
                    add_exactly(place, mass * parts[row] * parts[column]);
                    place += 2u;
                }
            }
            var closing = 0.0;
            for (var other = rank; other < count; other++) {
                let contact = contacts[other * step.places.stride + id.x];
                closing += select(0.0, mass * approach(particle, contact), body_of(contact) == body);
            }
            for (var axis = 0u; axis < select(0u, 3u, closing != 0.0); axis++) {
                add_exactly(step.places.pushes + body * PUSH_PLACES + CLOSING_MOMENTUM + 2u * axis, closing * parts[axis]);
            }
        }
    }
}

@compute @workgroup_size(GROUP)
fn answer_bodies(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let count = lists[id.x] >> 16u;
    // It depends on the walls' velocities, which change below.
    let stiffness = pressure_stiffness(id.x, count, particles[id.x]);
    var rate = 0.0;
    var rates = array<f32, MAX_CONTACTS>();
    for (var rank = 0u; rank < count; rank++) {
        let contact = &contacts[rank * step.places.stride + id.x];
        let body = &bodies[body_of(*contact)];
        let gradient = body_gradient(id.x, rank, count, particles[id.x].density_ratio);
        let ahead = plus(body.change, body.closing, 1.0);
        rates[rank] = dot(gradient.linear, ahead.linear) + dot(gradient.angular, ahead.angular);
        rate += rates[rank];
        let of_triangle = contact.velocity + body.change.linear + path_velocity(*contact) * body.change.angular.x;
        let of_body = at(body.motion, contact.arm) + surface_slip(body_of(*contact), contact.normal);
        contact.velocity = select(of_triangle, of_body, contact.owner < TRIANGLE_OWNER);
    }
    if rate != 0.0 {
        let change = stiffness * step.params.substep * rate;
        particles[id.x].pressure_term += change * pore_of(id.x).porosity;
        pressures[id.x].scalar = motions[id.x].weight * particles[id.x].pressure_term;
        // A body has answered only its own part. In a crease between two, the other's would have no reaction.
        for (var rank = 0u; rank < count; rank++) {
            let contact = &contacts[rank * step.places.stride + id.x];
            var own = 0.0;
            for (var other = 0u; other < count; other++) {
                own += select(0.0, rates[other], body_of(contacts[other * step.places.stride + id.x]) == body_of(*contact));
            }
            contact.pressure_term += select(change, stiffness * step.params.substep * own, contact.inverse_mass > 0.0);
        }
    }
}
