// What the liquid and the walls give each other between the halves of a substep. The twin of `cpu/walls.rs`.

// How a body's motion compresses a particle, through all its walls. It is zero for all but the first of those.
fn body_gradient(index: u32, rank: u32, count: u32) -> Twist {
    let first = contacts[rank * step.places.stride + index];
    var gradient = Twist();
    var is_first = true;
    for (var other = 0u; other < select(0u, count, first.inverse_mass > 0.0); other++) {
        let contact = contacts[other * step.places.stride + index];
        if contact.owner == first.owner {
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
            let body = contacts[rank * step.places.stride + index].owner;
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
        if contact.owner < TRIANGLE_OWNER {
            let gradient = body_gradient(id.x, rank, count);
            let change = bodies[contact.owner].change;
            rate += dot(gradient.linear, change.linear) + dot(gradient.angular, change.angular);
            contact.velocity = at(bodies[contact.owner].motion, contact.arm);
        }
    }
    if rate != 0.0 {
        particles[id.x].pressure_term += pressure_stiffness(particles[id.x]) * step.params.substep * rate;
        pressures[id.x].scalar = particles[id.x].pressure_term;
    }
}

// Each zone has two places in `tally`, for the mass in it. The first substep's first half sums that.
fn weigh_wakes(position: vec3f, mass: f32) {
    let zones = step.places.zones;
    for (var first = zones.x; first < select(0u, zones.y, tallied(CLOCK) == 0u); first += 3u) {
        if zone_at(first).effect == WAKE && holds(zone_at(first), position) {
            add_exactly(step.places.wakes + (first - zones.x) / 3u * 2u, mass);
        }
    }
}

// The velocity that a particle gains in its second half.
fn share_of_wakes(position: vec3f) -> vec3f {
    let zones = step.places.zones;
    var gain = vec3f();
    for (var first = zones.x; first < select(0u, zones.y, tallied(CLOCK) == 1u); first += 3u) {
        if zone_at(first).effect == WAKE && holds(zone_at(first), position) {
            gain += zone_at(first).vector / read_sum(step.places.wakes + (first - zones.x) / 3u * 2u);
        }
    }
    return gain;
}
