// What the liquid and the walls give each other between the halves of a substep. The twin of `cpu/walls.rs`.

// How a body's motion compresses a particle, through all its walls. It is zero for all but the first of those.
fn body_gradient(index: u32, rank: u32, count: u32) -> Twist {
    let first = contacts[rank * step.places.stride + index];
    var gradient = Twist();
    var is_first = true;
    for (var other = 0u; other < select(0u, count, first.inverse_mass > 0.0); other++) {
        let contact = contacts[other * step.places.stride + index];
        if body_of(contact) == body_of(first) {
            is_first = is_first && other >= rank;
            gradient = plus(gradient, Twist(contact.normal, cross(contact.arm, contact.normal)), contact.slope);
        }
    }
    return plus(Twist(), gradient, f32(is_first));
}

fn pressure_stiffness(particle: Particle) -> f32 {
    let stiffness = phase_of(particle.phase).stiffness / (particle.density_ratio * particle.density_ratio);
    return select(0.0, stiffness, particle.compression > 0.0);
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

fn press_bodies(index: u32, count: u32, particle: Particle) {
    let substep = step.params.substep;
    for (var rank = 0u; rank < count; rank++) {
        let gradient = body_gradient(index, rank, count);
        if any(gradient.linear != vec3f()) {
            let body = body_of(contacts[rank * step.places.stride + index]);
            push_body(body, plus(Twist(), gradient, -particle.pressure_term * substep));
            let mass = pressure_stiffness(particle) * substep * substep;
            var parts = as_forces(body, gradient);
            var place = step.places.pushes + body * PUSH_PLACES + ADDED_MASS;
            for (var row = 0u; row < select(0u, 6u, mass > 0.0); row++) {
                for (var column = 0u; column <= row; column++) {
                    add_exactly(place, mass * parts[row] * parts[column]);
                    place += 2u;
                }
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
    var rate = 0.0;
    for (var rank = 0u; rank < count; rank++) {
        let contact = &contacts[rank * step.places.stride + id.x];
        let body = &bodies[body_of(*contact)];
        let gradient = body_gradient(id.x, rank, count);
        rate += dot(gradient.linear, body.change.linear) + dot(gradient.angular, body.change.angular);
        let of_triangle = contact.velocity + body.change.linear;
        let of_body = at(body.motion, contact.arm) + surface_slip(body_of(*contact), contact.normal);
        contact.velocity = select(of_triangle, of_body, contact.owner < TRIANGLE_OWNER);
    }
    if rate != 0.0 {
        particles[id.x].pressure_term += pressure_stiffness(particles[id.x]) * step.params.substep * rate;
        pressures[id.x].scalar = particles[id.x].pressure_term;
    }
}
