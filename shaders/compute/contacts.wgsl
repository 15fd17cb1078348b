// Finds the walls that each particle can reach before the next search. The twin of `cpu/contacts.rs`.

struct Probe {
    position: vec3f,
    searched_at: vec3f,
    velocity: vec3f,
    spacing: f32,
    margin: f32,
    layers: u32,
    // The seconds since the last search.
    since: f32,
    // If it has crossed a wall, it must go back to `put_back`.
    has_crossed: bool,
    put_back: vec3f,
    count: u32,
}

var<private> probe: Probe;
var<private> found: array<Contact, MAX_CONTACTS>;

fn reach_at(velocity: vec3f) -> f32 {
    return probe.margin + length(velocity) * step.params.interval;
}

// `start` is where the particle came from, as the piece sees it. If it met the piece on its way from outside, it is to
// go back to halfway there.
fn meet(piece: Piece, start: vec3f) -> Nearest {
    let end = nearest(piece, probe.position);
    let path = probe.position - start;
    let radius = TOUCH * probe.spacing;
    let may_have_crossed = !probe.has_crossed && end.distance < dot(path, end.normal);
    var share = 0.0;
    for (var turn = 1u; turn <= select(0u, SWEEP_STEPS, may_have_crossed); turn++) {
        let near = nearest(piece, start + path * share);
        let separation = near.distance - radius;
        let closing = -dot(path, near.normal);
        if (near.distance <= 0.0 && turn == 1u) || closing <= 0.0 {
            break;
        }
        if separation < radius || turn == SWEEP_STEPS {
            probe.has_crossed = true;
            probe.put_back = start + path * (0.5 * share);
            break;
        }
        if closing * (1.0 - share) <= separation {
            break;
        }
        share += separation / closing;
    }
    return end;
}

fn hides(near: Contact, far: Contact) -> bool {
    let seam = SEAM * probe.spacing;
    let height = max(near.separation, 2.0 * seam) - far.separation * dot(near.normal, far.normal);
    return near.separation <= far.separation && height < seam;
}

// Keeps the nearest walls in order, less those that lie flush with or behind a nearer one.
fn keep(contact: Contact) {
    for (var rank = 0u; rank < probe.count; rank++) {
        if hides(found[rank], contact) {
            return;
        }
    }
    var count = 0u;
    for (var rank = 0u; rank < probe.count; rank++) {
        if !hides(contact, found[rank]) {
            found[count] = found[rank];
            count++;
        }
    }
    var rank = count;
    for (; rank > 0u && found[rank - 1u].separation > contact.separation; rank--) {
        if rank < MAX_CONTACTS {
            found[rank] = found[rank - 1u];
        }
    }
    if rank < MAX_CONTACTS {
        found[rank] = contact;
    }
    probe.count = min(count + 1u, MAX_CONTACTS);
}

fn surface_slip(body: u32, normal: vec3f) -> vec3f {
    return bodies[body].surface_velocity - normal * dot(normal, bodies[body].surface_velocity);
}

// Turns a contact's plane with its body, through a substep in which the particle moves at `velocity`.
fn turn_contact(place: u32, velocity: vec3f) {
    let contact = &contacts[place];
    let wall = bodies[body_of(*contact)].motion;
    if any(wall.angular != vec3f()) && contact.owner < TRIANGLE_OWNER {
        let normal = contact.normal;
        let change = (cross(wall.angular, normal) + contact.normal_rate) * step.params.substep;
        let parting = normal * dot(velocity - at(wall, contact.arm), normal);
        contact.arm += (velocity - wall.linear - parting) * step.params.substep - change * contact.separation;
        contact.normal = (normal + change) / max(length(normal + change), 1e-9);
    }
}

fn meet_body(index: u32) {
    let body = &bodies[index];
    if (body.passing & probe.layers) != 0u {
        return;
    }
    let center = body.center;
    let rotation = body.rotation;
    let motion = body.motion;
    let origin = center - rotate(rotation, body.collider_center);
    let carried = at(motion, probe.position - center);
    let start = center + rotate(rotation, rotate_back(body.earlier_rotation, probe.searched_at - body.earlier_center));
    let reach = max(reach_at(probe.velocity - carried), distance(start, probe.position));
    let local = rotate_back(rotation, probe.position - origin);
    var cursor = body.pieces;
    for (var item = next_item(&cursor, local, reach); item != NONE; item = next_item(&cursor, local, reach)) {
        var piece = piece_at(item);
        piece.translation = origin + rotate(rotation, piece.translation);
        piece.rotation = after(rotation, piece.rotation);
        let near = meet(piece, start);
        if near.distance <= reach {
            let arm = probe.position - near.normal * near.distance - center;
            let lever = cross(arm, near.normal);
            let inverse_mass = body.inverse_mass + dot(lever, body.inverse_tensor * lever);
            let separation = near.distance + inset(body.curvature, probe.spacing);
            let velocity = at(motion, arm) + surface_slip(index, near.normal);
            var normal_rate = vec3f();
            if any(motion.angular != vec3f()) {
                let relative = probe.velocity - carried;
                let slip = relative - near.normal * dot(relative, near.normal);
                let rate = max(length(slip), 1e-9) / (CURVATURE_STEP * probe.spacing);
                normal_rate = (nearest(piece, probe.position + slip / rate).normal - near.normal) * rate;
            }
            keep(Contact(near.normal, separation, arm, index, velocity, 1.0, normal_rate, inverse_mass, body.friction, 0.0, 0.0));
        }
    }
}

// A triangle is one word: its corners and its friction. A point is two: its start with its carrier or its brake,
// and its velocity with the bits of the liquids that pass through.
fn meet_triangle(place: u32) {
    let corners = step.places.points + 2u * geometry[place].xyz;
    if (geometry[corners.x + 1u].w & probe.layers) != 0u {
        return;
    }
    let velocities = mat3x3f(word(corners.x + 1u).xyz, word(corners.y + 1u).xyz, word(corners.z + 1u).xyz);
    let carrier = &bodies[geometry[corners.x].w];
    let time = f32(tallied(CLOCK)) * step.params.substep + carrier.moved.angular.x;
    let points = mat3x3f(word(corners.x).xyz, word(corners.y).xyz, word(corners.z).xyz) + velocities * time;
    let piece = Piece(points[0] + carrier.center, TRIANGLE, NO_TURN, points[1] - points[0], points[2] - points[0], vec2u());
    var weights = max(plane_weights(piece.a, piece.b, probe.position - piece.translation), vec3f());
    weights /= weights.x + weights.y + weights.z;
    let own_velocity = velocities * weights;
    let velocity = own_velocity * (1.0 + carrier.motion.angular.x) + carrier.motion.linear;
    // A brake's turn is a time, and so a small angle.
    let since = probe.since + 2.0 * (carrier.rotation.x - carrier.earlier_rotation.x);
    let near = meet(piece, probe.searched_at + own_velocity * since + carrier.center - carrier.earlier_center);
    if near.distance <= reach_at(probe.velocity - velocity) {
        let owner = place | TRIANGLE_OWNER;
        let friction = word(place).w;
        let inverse_inertia = carrier.inverse_tensor[0].x;
        let path = select(vec3f(), own_velocity, inverse_inertia > 0.0);
        let inverse_mass = carrier.inverse_mass + inverse_inertia * dot(path, near.normal) * dot(path, near.normal);
        keep(Contact(near.normal, near.distance, weights, owner, velocity, 1.0, path, inverse_mass, friction, 0.0, 0.0));
    }
}

fn meet_all() {
    let reach = max(reach_at(probe.velocity), distance(probe.searched_at, probe.position));
    let point = probe.position;
    var cursor = step.places.colliders;
    for (var item = next_item(&cursor, point, reach); item != NONE; item = next_item(&cursor, point, reach)) {
        meet_body(item);
    }
    cursor = step.places.surfaces;
    for (var item = next_item(&cursor, point, reach); item != NONE; item = next_item(&cursor, point, reach)) {
        meet_triangle(item);
    }
}

// Leaves the particle's walls in `found`, and returns its position on the right side of them.
fn probe_walls(particle: Particle) -> vec3f {
    let since = select(step.params.interval, 0.0, tallied(CLOCK) == 0u);
    let phase = phase_of(particle.phase);
    let margin = clamp(bed_depth(particle.position, phase), WALL_MARGIN * phase.spacing, MAX_WALL_MARGIN * phase.spacing);
    var position = particle.position;
    for (var turn = 0u; turn < MAX_RETURNS; turn++) {
        probe = Probe(position, particle.searched_at, particle.velocity, phase.spacing, margin, phase.layers, since, false, vec3f(), 0u);
        meet_all();
        if !probe.has_crossed {
            break;
        }
        position = probe.put_back;
    }
    return position;
}

// The walls may jump before the next step, so any particle that has crossed one goes back now.
@compute @workgroup_size(GROUP)
fn put_back(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let particle = particles[id.x];
    let travel = distance(particle.position, particle.searched_at);
    if (lists[id.x] >> 16u) != 0u || travel > phase_of(particle.phase).spacing {
        particles[id.x].position = probe_walls(particle);
    }
    particles[id.x].searched_at = particles[id.x].position;
}

@compute @workgroup_size(GROUP)
fn find_contacts(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    var particle = sorted[id.x];
    let phase = phase_of(particle.phase);
    if tallied(CLOCK) == 0u {
        particle.compression *= step.params.easing;
        particle.mean_compression *= step.params.easing;
    }
    particle.position = probe_walls(particle);
    particle.searched_at = particle.position;
    particles[id.x] = particle;
    lists[id.x] |= probe.count << 16u;
    for (var rank = 0u; rank < probe.count; rank++) {
        var contact = found[rank];
        for (var nearer = 0u; nearer < rank; nearer++) {
            contact.share = clamp(1.0 - dot(found[nearer].normal, contact.normal), 0.0, contact.share);
        }
        let closing = max(dot(contact.velocity - particle.velocity, contact.normal), 0.0);
        if contact.inverse_mass > 0.0 && contact.separation - closing * step.params.interval < phase.spacing {
            atomicAdd(&tally[step.places.pushes + body_of(contact) * PUSH_PLACES + SHARERS], 1);
        }
        contacts[rank * step.places.stride + id.x] = contact;
    }
    motions[id.x] = Motion(particle.position, weigh(id.x, probe.count, phase), particle.velocity, phase.viscosity);
}
