// Finds the walls that each particle can reach before the next search. The twin of `cpu/contacts.rs`.

struct Probe {
    position: vec3f,
    anchor: vec3f,
    velocity: vec3f,
    spacing: f32,
    // The seconds since the last search.
    since: f32,
    // If `w` is 1, it has crossed a wall and must go back there.
    put_back: vec4f,
    count: u32,
}

var<private> probe: Probe;
var<private> found: array<Contact, MAX_CONTACTS>;

fn reach_at(velocity: vec3f) -> f32 {
    return WALL_MARGIN * probe.spacing + length(velocity) * step.rules.interval;
}

// The point halfway to where a straight path from outside first meets a piece, with a `w` of 1; or nothing.
fn trace(piece: Piece, start: vec3f, end: vec3f) -> vec4f {
    let touch = TOUCH * probe.spacing;
    var share = 0.0;
    for (var turn = 0u; turn < TRACING_STEPS; turn++) {
        let point = mix(start, end, share);
        let near = nearest(piece, point);
        let closing = dot(start - end, near.xyz);
        if (near.w <= 0.0 && turn == 0u) || near.w > closing * (1.0 - share) {
            break;
        }
        if near.w < 2.0 * touch {
            return vec4f(0.5 * (start + point), 1.0);
        }
        share += (near.w - touch) / closing;
    }
    return vec4f();
}

// `start` is where the particle came from, as the piece sees it.
fn meet(piece: Piece, start: vec3f) -> vec4f {
    let near = nearest(piece, probe.position);
    if probe.put_back.w == 0.0 && near.w + dot(start - probe.position, near.xyz) < 0.0 {
        probe.put_back = trace(piece, start, probe.position);
    }
    return near;
}

fn hides(near: Contact, far: Contact) -> bool {
    let seam = SEAM * probe.spacing;
    return near.gap <= far.gap && max(near.gap, 2.0 * seam) - far.gap * dot(near.normal, far.normal) < seam;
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
    for (; rank > 0u && found[rank - 1u].gap > contact.gap; rank--) {
        if rank < MAX_CONTACTS {
            found[rank] = found[rank - 1u];
        }
    }
    if rank < MAX_CONTACTS {
        found[rank] = contact;
    }
    probe.count = min(count + 1u, MAX_CONTACTS);
}

fn meet_solid(index: u32) {
    let body = &bodies[index];
    let center = (*body).center;
    let rotation = (*body).rotation;
    let motion = (*body).motion;
    let origin = center - rotate(rotation, (*body).collider_center);
    let carried = at(motion, probe.position - center);
    let start = center + rotate(rotation, rotate_back((*body).earlier_rotation, probe.anchor - (*body).earlier_center));
    let reach = max(reach_at(probe.velocity - carried), distance(start, probe.position));
    let local = rotate_back(rotation, probe.position - origin);
    var cursor = (*body).pieces;
    for (var item = next_item(&cursor, local, reach); item != NONE; item = next_item(&cursor, local, reach)) {
        var piece = piece_at(item);
        piece.translation = origin + rotate(rotation, piece.translation);
        piece.rotation = after(rotation, piece.rotation);
        let near = meet(piece, start);
        if near.w <= reach {
            let arm = probe.position - near.xyz * near.w - center;
            let lever = cross(arm, near.xyz);
            let mobility = (*body).inverse_mass + dot(lever, (*body).inverse_tensor * lever);
            keep(Contact(near.xyz, near.w, arm, index, at(motion, arm), 1.0, mobility, (*body).friction, 0.0, 0.0));
        }
    }
}

// A triangle is one word: its corners and its friction. A point is two: its start and its velocity.
fn meet_triangle(place: u32) {
    let corners = step.places.points + 2u * scenery[place].xyz;
    let velocities = mat3x3f(word(corners.x + 1u).xyz, word(corners.y + 1u).xyz, word(corners.z + 1u).xyz);
    let time = f32(tallied(CLOCK)) * step.rules.substep;
    let points = mat3x3f(word(corners.x).xyz, word(corners.y).xyz, word(corners.z).xyz) + velocities * time;
    let piece = Piece(points[0], TRIANGLE, NO_TURN, points[1] - points[0], points[2] - points[0], vec2u());
    var shares = max(plane_shares(piece.a, piece.b, probe.position - points[0]), vec3f());
    shares /= shares.x + shares.y + shares.z;
    let velocity = velocities * shares;
    let near = meet(piece, probe.anchor + velocity * probe.since);
    if near.w <= reach_at(probe.velocity - velocity) {
        keep(Contact(near.xyz, near.w, shares, place | TRIANGLE_OWNER, velocity, 1.0, 0.0, word(place).w, 0.0, 0.0));
    }
}

fn meet_all() {
    let reach = max(reach_at(probe.velocity), distance(probe.anchor, probe.position));
    let point = probe.position;
    var cursor = step.places.solids;
    for (var item = next_item(&cursor, point, reach); item != NONE; item = next_item(&cursor, point, reach)) {
        meet_solid(item);
    }
    cursor = step.places.sheets;
    for (var item = next_item(&cursor, point, reach); item != NONE; item = next_item(&cursor, point, reach)) {
        meet_triangle(item);
    }
}

// Leaves the particle's walls in `found`, and returns its position on the right side of them.
fn probe_walls(particle: Particle) -> vec3f {
    let since = select(step.rules.interval, 0.0, tallied(CLOCK) == 0u);
    let spacing = kind_of(particle.kind).spacing;
    var position = particle.position;
    for (var turn = 0u; turn < MAX_RETURNS; turn++) {
        probe = Probe(position, particle.anchor, particle.velocity, spacing, since, vec4f(), 0u);
        meet_all();
        if probe.put_back.w == 0.0 {
            break;
        }
        position = probe.put_back.xyz;
    }
    return position;
}

// The walls may jump before the next step, so any particle that has crossed one goes back now.
@compute @workgroup_size(GROUP)
fn settle(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let particle = particles[id.x];
    if (lists[id.x] >> 16u) != 0u || distance(particle.position, particle.anchor) > kind_of(particle.kind).spacing {
        particles[id.x].position = probe_walls(particle);
    }
    particles[id.x].anchor = particles[id.x].position;
}

@compute @workgroup_size(GROUP)
fn find_contacts(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    var particle = sorted[id.x];
    let kind = kind_of(particle.kind);
    if tallied(CLOCK) == 0u {
        particle.squeeze *= step.rules.easing;
        particle.settled *= step.rules.easing;
    }
    particle.position = probe_walls(particle);
    particle.anchor = particle.position;
    particles[id.x] = particle;
    motions[id.x] = motion_of(particle, kind);
    lists[id.x] |= probe.count << 16u;
    for (var rank = 0u; rank < probe.count; rank++) {
        var contact = found[rank];
        for (var nearer = 0u; nearer < rank; nearer++) {
            contact.weight = clamp(1.0 - dot(found[nearer].normal, contact.normal), 0.0, contact.weight);
        }
        let closing = max(dot(contact.velocity - particle.velocity, contact.normal), 0.0);
        if contact.mobility > 0.0 && contact.gap - closing * step.rules.interval < kind.spacing {
            atomicAdd(&tally[step.places.pushes + contact.owner * PUSH_PLACES + 12u], 1);
        }
        // Each substep begins by taking off the wall's last move, and this gap already has that.
        contact.gap += dot(contact.velocity, contact.normal) * step.rules.substep;
        contacts[rank * step.places.stride + id.x] = contact;
    }
}
