// The two halves of a substep. The twin of `cpu/pairs.rs` and `cpu/substep.rs`.

struct Pair {
    u: f32,
    value: f32,
    // The kernel's gradient is the offset times this and the sharpness squared.
    slope: f32,
}

fn pair_at(offset: vec3f, square_sharpness: f32) -> Pair {
    let u = max(1.0 - dot(offset, offset) * square_sharpness, 0.0);
    let cube = u * u * u;
    let slope = u * u * (-6.0 * KERNEL_CUBE - 12.0 * KERNEL_SIXTH * cube);
    return Pair(u, cube * (KERNEL_CUBE + KERNEL_SIXTH * cube), slope);
}

fn mean_squared(a: f32, b: f32) -> f32 {
    return 0.25 * (a + b) * (a + b);
}

fn neighbour(index: u32, rank: u32) -> u32 {
    return lists[rank * step.places.stride + index];
}

// Work that is not always wanted has a loop of its own, as a software driver runs both sides of a branch.
fn neighbours_if(is_wanted: bool, sizes: u32) -> u32 {
    return select(0u, sizes & 0xffffu, is_wanted);
}

fn split_mobility(contact: Contact) -> f32 {
    if contact.mobility == 0.0 {
        return 0.0;
    }
    return contact.mobility * f32(tallied(step.places.pushes + contact.owner * PUSH_PLACES + 12u));
}

// Moves a particle's walls on, sets their crowdings and slopes, and returns the share of space that they leave open.
fn weigh_walls(index: u32, count: u32, kind: Kind) -> f32 {
    var open = 1.0;
    for (var rank = 0u; rank < count; rank++) {
        var contact = contacts[rank * step.places.stride + index];
        if contact.owner < TRIANGLE_OWNER {
            contact.velocity = at(bodies[contact.owner].motion, contact.arm);
        }
        contact.gap -= dot(contact.velocity, contact.normal) * step.rules.substep;
        let depth = saturate(1.0 - contact.gap / kind.spacing);
        let curved = min(depth, 0.5);
        let factor = WALL_CROWDING * contact.weight * curved * curved;
        contact.crowding = factor * (3.0 * depth - 2.0 * curved);
        contact.slope = 3.0 * factor / (kind.spacing * (1.0 - contact.crowding));
        open *= 1.0 - contact.crowding;
        contacts[rank * step.places.stride + index] = contact;
    }
    return open;
}

@compute @workgroup_size(GROUP)
fn feel(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let rules = step.rules;
    let own = motions[id.x];
    let sizes = lists[id.x];
    let rubs = tallied(CLOCK) % rules.substeps_per_rub == 0u;
    var crowding = KERNEL_CUBE + KERNEL_SIXTH;
    var gradient = vec3f();
    var force = vec3f();
    var rate = 0.0;
    var churn = 0.0;
    for (var rank = 1u; rank <= (sizes & 0xffffu); rank++) {
        let other = &motions[neighbour(id.x, rank)];
        let offset = own.position - (*other).position;
        let square = mean_squared(own.sharpness, (*other).sharpness);
        let pair = pair_at(offset, square);
        crowding += pair.value;
        gradient += offset * (pair.slope * square);
    }
    for (var rank = 1u; rank <= neighbours_if(rubs, sizes); rank++) {
        let other = motions[neighbour(id.x, rank)];
        let offset = own.position - other.position;
        let square = mean_squared(own.sharpness, other.sharpness);
        let parting = dot(own.velocity - other.velocity, offset);
        let growth = pair_at(offset, square).slope * square * parting;
        let closing = -0.5 * REACH * (own.sharpness + other.sharpness) * parting;
        let shock = clamp(rules.shock * closing, 0.0, rules.most_shock);
        rate += growth;
        churn += max(growth, 0.0);
        force += offset * ((min(own.drag, other.drag) + shock) * square * growth);
    }

    var particle = particles[id.x];
    let kind = kind_of(particle.kind);
    let open = weigh_walls(id.x, sizes >> 16u, kind);
    var give = 0.0;
    var wall_gradient = vec3f();
    crowding += min(1.0 - open, MOST_WALL_CROWDING);
    for (var rank = 0u; rank < (sizes >> 16u); rank++) {
        let contact = contacts[rank * step.places.stride + id.x];
        let slope = contact.slope * select(0.0, open, 1.0 - open < MOST_WALL_CROWDING);
        contacts[rank * step.places.stride + id.x].slope = slope;
        wall_gradient -= contact.normal * slope;
        rate -= slope * dot(own.velocity - contact.velocity, contact.normal);
        give += slope * slope * split_mobility(contact);
    }
    let growth = select(crowding - particle.crowding, rate * rules.substep, rubs);
    particle.crowding = crowding;
    particle.squeeze = max(min(crowding - 1.0, particle.squeeze + growth + CREEP * rules.substep), 0.0);
    particle.settled += (particle.squeeze - particle.settled) * YIELD_RATE;
    let mobility = dot(gradient + wall_gradient, gradient + wall_gradient) * kind.inverse_mass + BODY_SHARE * give;
    let excess = select(0.0, kind.stiffness * mobility * rules.substep * rules.substep, sizes > 0xffffu);
    let stiffness = kind.stiffness / max(excess, 1.0);
    let strain = particle.squeeze - YIELD * particle.settled + min(LOOKAHEAD * growth, particle.squeeze);
    let pull = min(growth, 0.0) * min(kind.thinning / rules.substep, MOST_THINNING * stiffness);
    particle.load = select(pull, stiffness * max(strain, 0.0) / (crowding * crowding), particle.squeeze > 0.0);
    if rubs {
        particle.velocity += force * (VISCOUS_SCALE * rules.rub_time * kind.inverse_mass);
        let exposure = saturate((FOAM_DEPTH - crowding) * 10.0);
        let frothing = exposure * saturate(churn * kind.ripple_time / FOAM_ONSET - 1.0);
        particle.foam += (FOAM_GROWTH * frothing * (1.0 - particle.foam) - FOAM_FADING * particle.foam) * rules.rub_time;
    }
    particles[id.x] = particle;
    loads[id.x] = vec4f(particle.position, particle.load);
    if rules.is_tense != 0u {
        let surface = way_out(gradient + 0.5 * wall_gradient, vec3f());
        let area = kind.spacing * kind.spacing;
        let stress = SURFACE_STRESS * kind.tension * area * max(surface.w * kind.spacing - SURFACE_ONSET, 0.0);
        loads[step.places.stride + id.x] = vec4f(surface.xyz * sqrt(stress), kind.tension);
    }
}

fn press(own: vec4f, other: vec4f, square_sharpness: f32) -> vec3f {
    let offset = own.xyz - other.xyz;
    let pair = pair_at(offset, square_sharpness);
    let core = max(pair.u - step.rules.core, 0.0) * step.rules.core_load;
    return offset * ((core - (own.w + other.w) * pair.slope) * square_sharpness);
}

fn stress_on(normal: vec3f, offset: vec3f) -> vec3f {
    return offset * dot(normal, normal) - normal * dot(normal, offset);
}

fn pull(own: vec4f, other: vec4f, offset: vec3f, square_sharpness: f32) -> vec3f {
    let pair = pair_at(offset, square_sharpness);
    let stress = (stress_on(own.xyz, offset) + stress_on(other.xyz, offset)) * (pair.slope * square_sharpness);
    return stress + offset * (COHESION * min(own.w, other.w) * pair.u * (pair.u - 1.0));
}

fn zone_push(zone: Zone, position: vec3f, velocity: vec3f) -> vec3f {
    if zone.effect == DRAIN || !holds(zone, position) {
        return vec3f();
    }
    let offset = (zone.center - position) / zone.radius;
    if zone.effect == ATTRACTOR {
        let distance = max(length(offset), 1.0);
        return offset * (zone.strength * step.rules.substep / (distance * distance * distance));
    }
    return (zone.velocity - velocity) * saturate(STIR_RATE * step.rules.substep * (1.0 - dot(offset, offset)));
}

fn push_wall(contact: Contact, impulse: vec3f, dragged: f32) {
    if all(impulse == vec3f()) {
        return;
    }
    if contact.owner >= TRIANGLE_OWNER {
        let corners = scenery[contact.owner - TRIANGLE_OWNER];
        let soak = vec4f(impulse, dragged);
        for (var part = 0u; part < 12u; part++) {
            let place = step.places.soak + 8u * corners[part / 4u] + 2u * (part % 4u);
            add_exactly(place, soak[part % 4u] * contact.arm[part / 4u]);
        }
    } else if contact.mobility > 0.0 {
        let first = step.places.pushes + contact.owner * PUSH_PLACES;
        let torque = cross(contact.arm, impulse) / bodies[contact.owner].radius;
        for (var axis = 0u; axis < 3u; axis++) {
            add_exactly(first + 2u * axis, impulse[axis]);
            add_exactly(first + 6u + 2u * axis, torque[axis]);
        }
    }
}

fn meet_walls(index: u32, count: u32, free: vec3f, load: f32, kind: Kind) -> vec3f {
    let substep = step.rules.substep;
    let pressing = load * substep;
    var velocity = free;
    for (var rank = 0u; rank < count; rank++) {
        let contact = contacts[rank * step.places.stride + index];
        velocity += contact.normal * (pressing * contact.slope * kind.inverse_mass);
    }
    for (var rank = 0u; rank < count; rank++) {
        let contact = contacts[rank * step.places.stride + index];
        let mass = 1.0 / (kind.inverse_mass + split_mobility(contact));
        let parting = dot(velocity - contact.velocity, contact.normal);
        let slip = velocity - contact.velocity - contact.normal * parting;
        let excess = max(-parting - max(contact.gap - CLEARANCE * kind.spacing, 0.0) / substep, 0.0);
        let rate = kind.cling + contact.friction * (WALL_DRAG + SKIN_FRICTION * length(slip) / kind.spacing);
        let cover = contact.crowding * (8.0 / WALL_CROWDING);
        let hold = rate * substep * cover;
        let impulse = slip * (hold * mass / (hold + mass * kind.inverse_mass)) - contact.normal * (excess * mass);
        velocity -= impulse * kind.inverse_mass;
        let bulk = (particles[index].crowding - SPRAY) / (1.0 - SPRAY);
        let dragged = kind.mass * clamp(COURANT * bulk, LOOSE_DRAG, COURANT) * min(cover, 1.0);
        push_wall(contact, impulse - contact.normal * (pressing * contact.slope), dragged);
    }
    return velocity;
}

fn keep_clear(index: u32, count: u32, velocity: vec3f, kind: Kind) -> vec3f {
    var travel = velocity;
    for (var turn = 0u; turn < 2u * count; turn++) {
        let contact = contacts[(count - 1u - turn % count) * step.places.stride + index];
        if turn < count || (contact.mobility == 0.0 && contact.owner < TRIANGLE_OWNER) {
            let least = min((CLEARANCE * kind.spacing - contact.gap) / step.rules.substep, PUSH_SPEED);
            travel += contact.normal * max(least - dot(travel - contact.velocity, contact.normal), 0.0);
        }
    }
    for (var rank = 0u; rank < count; rank++) {
        let contact = &contacts[rank * step.places.stride + index];
        (*contact).gap += dot(travel, (*contact).normal) * step.rules.substep;
    }
    return travel;
}

@compute @workgroup_size(GROUP)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let own = loads[id.x];
    let sizes = lists[id.x];
    let kind = kind_of(particles[id.x].kind);
    var force = vec3f();
    for (var rank = 1u; rank <= neighbours_if(step.places.is_mixed == 0u, sizes); rank++) {
        force += press(own, loads[neighbour(id.x, rank)], kind.sharpness * kind.sharpness);
    }
    for (var rank = 1u; rank <= neighbours_if(step.places.is_mixed != 0u, sizes); rank++) {
        let other = neighbour(id.x, rank);
        force += press(own, loads[other], mean_squared(kind.sharpness, kind_of(particles[other].kind).sharpness));
    }
    let skin = loads[step.places.stride + id.x];
    for (var rank = 1u; rank <= neighbours_if(step.rules.is_tense != 0u, sizes); rank++) {
        let other = neighbour(id.x, rank);
        let square = mean_squared(kind.sharpness, kind_of(particles[other].kind).sharpness);
        force += pull(skin, loads[step.places.stride + other], own.xyz - loads[other].xyz, square);
    }

    var velocity = particles[id.x].velocity + (force * kind.inverse_mass + step.rules.gravity) * step.rules.substep;
    for (var first = step.places.zones.x; first < step.places.zones.y; first += 3u) {
        velocity += zone_push(zone_at(first), own.xyz, velocity);
    }
    velocity = meet_walls(id.x, sizes >> 16u, clamp(velocity, vec3f(-TOP_SPEED), vec3f(TOP_SPEED)), own.w, kind);
    let position = own.xyz + keep_clear(id.x, sizes >> 16u, velocity, kind) * step.rules.substep;
    particles[id.x].position = position;
    particles[id.x].velocity = velocity;
    motions[id.x] = Motion(position, kind.sharpness, velocity, kind.drag);
}
