// The two halves of a substep. The twin of `cpu/pairs.rs` and `cpu/substep.rs`, which have the equations.

struct Kernel {
    u: f32,
    value: f32,
    // The kernel's gradient is the offset times this and the inverse radius squared.
    slope: f32,
}

fn kernel_at(offset: vec3f, inverse_square: f32) -> Kernel {
    let u = max(1.0 - dot(offset, offset) * inverse_square, 0.0);
    let cube = u * u * u;
    let slope = u * u * (-6.0 * KERNEL_CUBE - 12.0 * KERNEL_SIXTH * cube);
    return Kernel(u, cube * (KERNEL_CUBE + KERNEL_SIXTH * cube), slope);
}

fn inverse_radius_with(phase: Phase, other: u32) -> f32 {
    if step.places.is_mixed == 0u {
        return phase.inverse_radius;
    }
    return 0.5 * (phase.inverse_radius + pressures[2u * step.places.stride + other].scalar);
}

fn inverse_square_with(phase: Phase, other: u32) -> f32 {
    let inverse_radius = inverse_radius_with(phase, other);
    return inverse_radius * inverse_radius;
}

fn neighbour(index: u32, rank: u32) -> u32 {
    return lists[rank * step.places.stride + index];
}

// Work that is not always wanted has a loop of its own, as a software driver runs both sides of a branch.
fn neighbours_if(is_wanted: bool, sizes: u32) -> u32 {
    return select(0u, sizes & 0xffffu, is_wanted);
}

fn split_inverse_mass(contact: Contact) -> f32 {
    if contact.inverse_mass == 0.0 {
        return 0.0;
    }
    return contact.inverse_mass * f32(tallied(step.places.pushes + body_of(contact) * PUSH_PLACES + SHARERS));
}

@compute @workgroup_size(GROUP)
fn find_pressures(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let params = step.params;
    let own = motions[id.x];
    let sizes = lists[id.x];
    let is_viscous = tallied(CLOCK) % params.viscous_stride == 0u;
    var particle = particles[id.x];
    let phase = phase_of(particle.phase);
    var density_ratio = own.weight * (KERNEL_CUBE + KERNEL_SIXTH);
    var gradient = vec3f();
    var outward = vec3f();
    var force = vec3f();
    var rate = 0.0;
    var closing_rate = 0.0;
    for (var rank = 1u; rank <= (sizes & 0xffffu); rank++) {
        let index = neighbour(id.x, rank);
        let other = &motions[index];
        let weight = other.weight;
        let offset = own.position - other.position;
        let square = inverse_square_with(phase, index);
        let kernel = kernel_at(offset, square);
        density_ratio += kernel.value * weight;
        gradient += offset * (kernel.slope * square * weight);
        outward += offset * (kernel.slope * square);
    }
    for (var rank = 1u; rank <= neighbours_if(is_viscous, sizes); rank++) {
        let index = neighbour(id.x, rank);
        let other = motions[index];
        let offset = own.position - other.position;
        let inverse_radius = inverse_radius_with(phase, index);
        let square = inverse_radius * inverse_radius;
        let parting = dot(own.velocity - other.velocity, offset);
        let growth = kernel_at(offset, square).slope * square * parting;
        let closing = -KERNEL_RADIUS * inverse_radius * parting;
        let artificial = clamp(params.artificial * closing, 0.0, params.max_artificial);
        rate += growth * other.weight;
        closing_rate += max(growth, 0.0);
        force += offset * ((min(own.viscosity, other.viscosity) + artificial) * square * growth);
    }
    let pore = pore_of(id.x);
    density_ratio *= own.weight * pore.porosity;
    gradient *= own.weight;
    rate *= own.weight * pore.porosity;

    var wall_gradient = vec3f();
    for (var rank = 0u; rank < (sizes >> 16u); rank++) {
        let contact = contacts[rank * step.places.stride + id.x];
        let slope = density_slope(contact, density_ratio);
        wall_gradient -= contact.normal * slope;
        rate -= slope * dot(own.velocity - contact.velocity, contact.normal);
    }
    let growth = select(density_ratio - particle.density_ratio, rate * params.substep, is_viscous);
    let compression = max(min(density_ratio - 1.0, particle.compression + growth + OVERLAP_RATE * params.substep), 0.0);
    particle.density_ratio = density_ratio;
    particle.compression = compression;
    particle.mean_compression += (compression - particle.mean_compression) * RELAXATION_RATE;
    let whole = gradient * pore.porosity + wall_gradient;
    let inverse_mass = dot(whole, whole) * phase.inverse_mass;
    let nominal = phase.stiffness * pore.stiffness;
    let excess = select(0.0, nominal * inverse_mass * params.substep * params.substep, sizes > 0xffffu);
    let stiffness = nominal / max(excess, 1.0);
    let strain = max(compression - RELAXATION * particle.mean_compression + min(LOOKAHEAD * growth, compression), 0.0);
    let viscous = min(growth, 0.0) * min(phase.bulk_viscosity / params.substep, MAX_BULK_VISCOSITY * stiffness);
    particle.pressure_term = select(viscous, stiffness * strain / (density_ratio * density_ratio), compression > 0.0);
    if is_viscous {
        particle.velocity += force * (VISCOUS_SCALE * params.viscous_time * phase.inverse_mass);
        let exposure = saturate((FOAM_DEPTH - density_ratio) * 10.0);
        let frothing = exposure * saturate(closing_rate * phase.ripple_time / FOAM_ONSET - 1.0);
        let foam_rate = FOAM_GROWTH * frothing * (1.0 - particle.foam) - FOAM_FADING * particle.foam;
        particle.foam += foam_rate * params.viscous_time;
    }
    if params.has_tension != 0u {
        let area = phase.spacing * phase.spacing;
        particle.pressure_term -= SUCTION * phase.tension * area * max(SURFACE_DENSITY - density_ratio, 0.0);
        pressures[step.places.stride + id.x] = Entry(outward * (GRADIENT_ENERGY * phase.tension * area * area), phase.tension);
    }
    particles[id.x] = particle;
    pressures[id.x] = Entry(particle.position, own.weight * particle.pressure_term);
    pressures[2u * step.places.stride + id.x].vector = gradient;
}

// The force of a neighbour's own pressure, and then what it adds to the sum of pressure terms. Both are to be multiplied
// by the particle's weight.
fn pressure_force(position: vec3f, other: Entry, inverse_square: f32, core_pressure: f32) -> vec4f {
    let offset = position - other.vector;
    let kernel = kernel_at(offset, inverse_square);
    let core = max(kernel.u - step.params.core, 0.0) * core_pressure;
    return vec4f(offset * ((core - other.scalar * kernel.slope) * inverse_square), other.scalar * kernel.value);
}

// The force of pressure, and the weighted sum of the neighbours' pressure terms, its own among them.
fn sum_pressures(index: u32, count: u32, phase: Phase) -> vec4f {
    let own = pressures[index];
    let weight = motions[index].weight;
    let core_pressure = step.params.core_pressure / weight;
    var sum = vec4f(vec3f(), own.scalar * (KERNEL_CUBE + KERNEL_SIXTH));
    for (var rank = 1u; rank <= count; rank++) {
        let other = neighbour(index, rank);
        sum += pressure_force(own.vector, pressures[other], inverse_square_with(phase, other), core_pressure);
    }
    return sum * weight - vec4f(pressures[2u * step.places.stride + index].vector * (own.scalar / weight), 0.0);
}

fn tension_force(own: Entry, other: Entry, offset: vec3f, inverse_square: f32) -> vec3f {
    let kernel = kernel_at(offset, inverse_square);
    let u = kernel.u;
    let bend = u * (24.0 * KERNEL_CUBE + 120.0 * KERNEL_SIXTH * u * u * u) * inverse_square;
    let change = (other.vector - own.vector) * inverse_square;
    let cohesion = COHESION * min(own.scalar, other.scalar) * u * (u - 1.0);
    return change * kernel.slope + offset * (dot(change, offset) * bend + cohesion);
}

fn zone_push(zone: Zone, position: vec3f, velocity: vec3f) -> vec3f {
    if zone.effect == DRAIN || !holds(zone, position) {
        return vec3f();
    }
    let offset = (zone.center - position) / zone.radius;
    if zone.effect == ATTRACTOR {
        let distance = max(length(offset), 1.0);
        return offset * (zone.strength * step.params.substep / (distance * distance * distance));
    }
    return (zone.velocity - velocity) * saturate(STIR_RATE * step.params.substep * (1.0 - dot(offset, offset)));
}

// A body has had the pressure already.
fn push_wall(contact: Contact, impulse: vec3f, pressing: f32, added_mass: f32, speed: f32) {
    let push = impulse - contact.normal * pressing;
    if contact.owner >= TRIANGLE_OWNER && any(push != vec3f()) {
        let corners = geometry[contact.owner - TRIANGLE_OWNER];
        var load = array(push.x, push.y, push.z, added_mass, added_mass * speed);
        for (var part = 0u; part < 15u; part++) {
            let place = step.places.surface_loads + 10u * corners[part / 5u] + 2u * (part % 5u);
            add_exactly(place, load[part % 5u] * contact.arm[part / 5u]);
        }
    }
    if contact.inverse_mass > 0.0 && any(impulse != vec3f()) {
        push_body(body_of(contact), wrench(contact, impulse));
    }
}

// `sums` are the neighbours' force and their pressure terms.
fn solve_velocity(index: u32, count: u32, free: vec3f, sums: vec4f, phase: Phase) -> vec3f {
    let porosity = pore_of(index).porosity;
    let substep = step.params.substep;
    let particle = particles[index];
    var velocity = free;
    var pressing = array<f32, MAX_CONTACTS>();
    var total = sums.xyz * substep;
    for (var rank = 0u; rank < count; rank++) {
        let contact = contacts[rank * step.places.stride + index];
        // A body that can be pushed has felt it already.
        let pressure_term = select(contact.pressure_term, wall_pressure(particle, porosity, sums.w), contact.inverse_mass == 0.0);
        pressing[rank] = pressure_term * density_slope(contact, particle.density_ratio) * substep;
        velocity += contact.normal * (pressing[rank] * phase.inverse_mass * porosity);
        total += contact.normal * pressing[rank];
    }
    velocity = exchange(index, total, velocity, phase);
    for (var rank = 0u; rank < count; rank++) {
        let contact = contacts[rank * step.places.stride + index];
        let mass = 1.0 / (phase.inverse_mass + split_inverse_mass(contact));
        let parting = dot(velocity - contact.velocity, contact.normal);
        let slip = velocity - contact.velocity - contact.normal * parting;
        let excess = max(-parting - max(contact.separation - CLEARANCE * phase.spacing, 0.0) / substep, 0.0);
        let rate = phase.wall_drag + contact.friction * (WALL_DRAG + SKIN_FRICTION * length(slip) / phase.spacing);
        let cover = cover_of(contact, phase).x / LAYER_COVER;
        let drag = rate * substep * cover;
        let impulse = slip * (drag * mass / (drag + mass * phase.inverse_mass)) - contact.normal * (excess * mass);
        velocity -= impulse * phase.inverse_mass;
        let bulk = (particle.density_ratio - SPRAY) / (1.0 - SPRAY);
        let added_mass = phase.mass * clamp(COURANT * bulk, SPRAY_ADDED_MASS, COURANT) * min(sqrt(cover), 1.0);
        push_wall(contact, impulse, pressing[rank], added_mass, length(velocity));
    }
    return velocity;
}

fn keep_clear(index: u32, count: u32, velocity: vec3f, phase: Phase) -> vec3f {
    var travel = velocity;
    for (var turn = 0u; turn < 2u * count; turn++) {
        let contact = contacts[(count - 1u - turn % count) * step.places.stride + index];
        if turn < count || (contact.inverse_mass == 0.0 && contact.owner < TRIANGLE_OWNER) {
            let least = min((CLEARANCE * phase.spacing - contact.separation) / step.params.substep, PUSH_SPEED);
            travel += contact.normal * max(least - dot(travel - contact.velocity, contact.normal), 0.0);
        }
    }
    for (var rank = 0u; rank < count; rank++) {
        let contact = &contacts[rank * step.places.stride + index];
        contact.separation += dot(travel - contact.velocity, contact.normal) * step.params.substep;
        turn_contact(rank * step.places.stride + index, velocity);
    }
    return travel;
}

@compute @workgroup_size(GROUP)
fn integrate(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let own = pressures[id.x];
    let sizes = lists[id.x];
    let phase = phase_of(particles[id.x].phase);
    let sums = sum_pressures(id.x, sizes & 0xffffu, phase);
    var force = sums.xyz;
    let stride = step.places.stride;
    let normal = pressures[stride + id.x];
    for (var rank = 1u; rank <= neighbours_if(step.params.has_tension != 0u, sizes); rank++) {
        let other = neighbour(id.x, rank);
        let offset = own.vector - pressures[other].vector;
        force += tension_force(normal, pressures[stride + other], offset, inverse_square_with(phase, other));
    }

    let inverse_mass = phase.inverse_mass * pore_of(id.x).porosity;
    var velocity = particles[id.x].velocity + (force * inverse_mass + step.params.gravity) * step.params.substep;
    for (var first = step.places.zones.x; first < step.places.zones.y; first += 3u) {
        velocity += zone_push(zone_at(first), own.vector, velocity);
    }
    velocity = clamp(velocity, vec3f(-MAX_SPEED), vec3f(MAX_SPEED));
    velocity = solve_velocity(id.x, sizes >> 16u, velocity, vec4f(force, sums.w), phase);
    let position = own.vector + keep_clear(id.x, sizes >> 16u, velocity, phase) * step.params.substep;
    particles[id.x].position = position;
    particles[id.x].velocity = velocity;
    motions[id.x] = Motion(position, weigh(id.x, sizes >> 16u, phase), velocity, phase.viscosity);
}
