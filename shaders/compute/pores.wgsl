// Liquid among grains. The twin of `cpu/pores.rs`, which has the equations.

struct Pore {
    porosity: f32,
    stiffness: f32,
    excess: f32,
}

// In `geometry`, a bed is two words: its numbers, and the span of its cells. A cell is three: its place, by which they are
// sorted, and its corners' nodes.
const BED_WORDS = 2u;
const CELL_WORDS = 3u;
// A node is its centroid, velocity, acceleration and expected acceleration, beside its two fractions and its inverse mass.
const NODE_WORDS = 4u;
// The places in `tally` of a node's impulse.
const NODE_PLACES = 6u;

// Sums over the nodes of one bed that a particle feels. The velocity is weighted by the mean fraction.
struct Felt {
    fraction: f32,
    mean: f32,
    velocity: vec3f,
}

fn pore_of(index: u32) -> Pore {
    if step.places.node_count == 0u {
        return Pore(1.0, 1.0, 0.0);
    }
    let entry = pressures[3u * step.places.stride + index].vector;
    return Pore(entry.x, entry.y, entry.z);
}

// The first of three entries in `pressures`: its velocity and fraction, its lead, and its shift.
fn node_state(node: u32) -> u32 {
    return 4u * step.places.stride + 3u * node;
}

fn node_word(node: u32, rank: u32) -> vec4f {
    return word(step.places.nodes + NODE_WORDS * node + rank);
}

fn mean_fraction(node: u32) -> f32 {
    return 0.5 * (node_word(node, 0u).w + node_word(node, 1u).w);
}

@compute @workgroup_size(GROUP)
fn move_nodes(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= step.places.node_count {
        return;
    }
    let time = f32(tallied(CLOCK)) * step.params.substep;
    let place = step.places.node_impulses + NODE_PLACES * id.x;
    let impulse = vec3f(read_sum(place), read_sum(place + 2u), read_sum(place + 4u));
    let deviation = impulse * node_word(id.x, 2u).w - node_word(id.x, 3u).xyz * time;
    let velocity = node_word(id.x, 1u).xyz + node_word(id.x, 2u).xyz * time + deviation;
    let state = node_state(id.x);
    pressures[state] = Entry(velocity, mix(node_word(id.x, 0u).w, node_word(id.x, 1u).w, time / step.places.duration));
    let shift = select(pressures[state + 2u].vector + deviation * step.params.substep, vec3f(), time == 0.0);
    pressures[state + 1u].vector = shift + deviation * (GRAIN_LOOKAHEAD * step.params.substep);
    pressures[state + 2u].vector = shift;
}

// The word of the cell that holds a particle, or `NONE`.
fn find_cell(bed: u32, position: vec3f, phase: Phase) -> u32 {
    let wanted = vec3i(floor(position * word(bed).x));
    var span = select(geometry[bed + 1u].xy, vec2u(), (phase.layers & geometry[bed].w) != 0u);
    while span.x < span.y {
        let middle = span.x + (span.y - span.x) / (2u * CELL_WORDS) * CELL_WORDS;
        let order = dot(sign(bitcast<vec3i>(geometry[middle].xyz) - wanted), vec3i(4, 2, 1));
        if order == 0 {
            return middle;
        }
        span = select(vec2u(span.x, middle), vec2u(middle + CELL_WORDS, span.y), order < 0);
    }
    return NONE;
}

// How far off a wall may be, and yet stand between a particle and the grains that it feels.
fn bed_depth(position: vec3f, phase: Phase) -> f32 {
    var depth = 0.0;
    for (var bed = step.places.beds.x; bed < step.places.beds.y; bed += BED_WORDS) {
        depth = max(depth, select(2.0 / word(bed).x - 0.5 * word(bed).y, 0.0, find_cell(bed, position, phase) == NONE));
    }
    return depth;
}

fn corner_sides(corner: u32) -> vec3<bool> {
    return (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u();
}

fn corner_factors(bed: u32, position: vec3f, corner: u32) -> vec3f {
    let within = position * word(bed).x - floor(position * word(bed).x);
    return select(1.0 - within, within, corner_sides(corner));
}

// It is node 0, which is empty, if its grains are behind one of the particle's walls.
fn felt_node(index: u32, position: vec3f, cell: u32, corner: u32) -> u32 {
    var node = geometry[cell + 1u + corner / 4u][corner % 4u];
    let offset = node_word(node, 0u).xyz - position;
    for (var rank = 0u; rank < (lists[index] >> 16u); rank++) {
        let wall = &contacts[rank * step.places.stride + index];
        node = select(0u, node, dot(offset, wall.normal) + wall.separation >= 0.0);
    }
    return node;
}

fn feel(index: u32, own: Motion, bed: u32, cell: u32) -> Felt {
    var felt = Felt();
    for (var corner = 0u; corner < select(8u, 0u, cell == NONE); corner++) {
        let node = felt_node(index, own.position, cell, corner);
        let factors = corner_factors(bed, own.position, corner);
        let weight = factors.x * factors.y * factors.z;
        let gradient = select(vec3f(-1.0), vec3f(1.0), corner_sides(corner)) * factors.yzx * factors.zxy * word(bed).x;
        let state = pressures[node_state(node)];
        let mean = mean_fraction(node);
        felt.fraction += weight * state.scalar - dot(gradient, pressures[node_state(node) + 1u].vector) * mean;
        felt.mean += weight * mean;
        felt.velocity += state.vector * (weight * mean);
    }
    return felt;
}

@compute @workgroup_size(GROUP)
fn soak(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let own = motions[id.x];
    let phase = phase_of(particles[id.x].phase);
    // The fraction, its mean, and that over the density.
    var sums = vec3f();
    for (var bed = step.places.beds.x; bed < step.places.beds.y; bed += BED_WORDS) {
        let felt = feel(id.x, own, bed, find_cell(bed, own.position, phase));
        sums += vec3f(felt.fraction, felt.mean, felt.mean * word(bed).z);
    }
    sums = select(sums, vec3f(), sums.y < LEAST_SOLID);
    let fraction = clamp(sums.x, 0.0, min(2.0 * sums.y, 1.0 - LEAST_OPEN));
    let porosity = 1.0 - fraction;
    let stiffness = porosity / (1.0 + GRAIN_MOBILITY * sums.z * phase.mass / pow(phase.spacing, 3.0));
    pressures[3u * step.places.stride + id.x].vector = vec3f(porosity, stiffness, fraction / max(sums.y, LEAST_SOLID));
    motions[id.x].weight = own.weight / porosity;
}

// For a solid fraction of 1, the drag's impulse at a slip of 1 m/s.
fn bed_drag(bed: u32, felt: Felt, own: Motion, porosity: f32, phase: Phase) -> f32 {
    let diameter = word(bed).y;
    let fraction = 1.0 - porosity;
    let slip = max(length(felt.velocity - own.velocity * felt.mean) / max(felt.mean, LEAST_SOLID), LEAST_SLIP * sqrt(diameter));
    let viscosity = 0.5 * phase.wall_drag * phase.spacing * phase.spacing;
    let viscous = viscosity * (STOKES_DRAG + KOZENY_DRAG * fraction / porosity) / diameter;
    let drag = phase.mass * step.params.substep * (viscous + slip * (NEWTON_DRAG + CROWDED_DRAG * fraction)) / diameter;
    return drag / (porosity * max(drag * word(bed).z / pow(phase.spacing, 3.0), 1.0));
}

// Shares out the impulse of pressure, and applies the drag. Returns the particle's new velocity.
fn exchange(index: u32, pressing: vec3f, free: vec3f, phase: Phase) -> vec3f {
    let pore = pore_of(index);
    let own = motions[index];
    let end = select(step.places.beds.x, step.places.beds.y, pore.excess > 0.0);
    var change = vec4f(vec3f(), phase.mass);
    for (var bed = step.places.beds.x; bed < end; bed += BED_WORDS) {
        let felt = feel(index, own, bed, find_cell(bed, own.position, phase));
        change += vec4f(felt.velocity - free * felt.mean, felt.mean) * bed_drag(bed, felt, own, pore.porosity, phase);
    }
    let velocity = free + change.xyz / change.w;
    for (var bed = step.places.beds.x; bed < end; bed += BED_WORDS) {
        let cell = find_cell(bed, own.position, phase);
        let drag = bed_drag(bed, feel(index, own, bed, cell), own, pore.porosity, phase);
        for (var corner = 0u; corner < select(8u, 0u, cell == NONE); corner++) {
            let node = felt_node(index, own.position, cell, corner);
            let factors = corner_factors(bed, own.position, corner);
            let slip = velocity - pressures[node_state(node)].vector;
            let impulse = (pressing * pore.excess + slip * drag) * (factors.x * factors.y * factors.z);
            for (var axis = 0u; axis < select(3u, 0u, node == 0u); axis++) {
                add_exactly(step.places.node_impulses + NODE_PLACES * node + 2u * axis, impulse[axis]);
            }
        }
    }
    return velocity;
}
