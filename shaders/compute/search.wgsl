// Sorts the particles into cells by counting, and lists their neighbours.

// One buffer, seen two ways: each cell's count, and then its start within its block of cells. After the last
// block come the blocks' own starts.
@group(0) @binding(10) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(11) var<storage, read_write> starts: array<u32>;

struct Ticket {
    key: u32,
    // Its turn in its cell, which differs from run to run.
    turn: u32,
    // The particle whose cell and turn come to this place.
    holder: u32,
}

@group(0) @binding(12) var<storage, read_write> tickets: array<Ticket>;

var<workgroup> sums: array<u32, GROUP>;

// One more than the table has, so that its end has a start too.
fn block_count() -> u32 {
    return (step.params.grid.mask + 1u) / BLOCK + 1u;
}

fn start_of(key: u32) -> u32 {
    return starts[key] + starts[block_count() * BLOCK + key / BLOCK];
}

fn key_of(cell: vec3i) -> u32 {
    return bitcast<u32>(dot(cell, step.params.grid.strides)) & step.params.grid.mask;
}

fn grid_place(position: vec3f) -> vec3f {
    return (position - step.params.grid.low) * step.params.grid.scale;
}

@compute @workgroup_size(GROUP)
fn clear_cells(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var cell = thread; cell < BLOCK; cell += GROUP) {
        starts[group.x * BLOCK + cell] = 0u;
    }
    for (var body = group.x * GROUP + thread; body < step.places.body_count; body += block_count() * GROUP) {
        atomicStore(&tally[step.places.pushes + body * PUSH_PLACES + SHARERS], 1);
    }
}

@compute @workgroup_size(GROUP)
fn count_cells(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let position = particles[id.x].position;
    var is_drained = false;
    // With only a uniform bound on this loop, Mesa's software driver compiles the kernel again in every step.
    for (var first = step.places.zones.x; first < step.places.zones.y && !is_drained; first += 3u) {
        let zone = zone_at(first);
        is_drained = zone.effect == DRAIN && holds(zone, position);
    }
    tickets[id.x].key = NONE;
    if is_drained {
        return;
    }
    if all(position >= step.params.low) && all(position <= step.params.high) {
        let key = key_of(vec3i(floor(grid_place(position))));
        tickets[id.x].key = key;
        tickets[id.x].turn = atomicAdd(&counts[key], 1u);
    } else {
        atomicAdd(&tally[step.places.counts + PHASE_PLACES * particles[id.x].phase + 1u], 1);
    }
}

// Turns `length` counts from `first` into starts, `each` to a thread. The last thread is told their sum.
fn scan(first: u32, length: u32, each: u32, thread: u32) -> u32 {
    let range = first + min(vec2u(thread, thread + 1u) * each, vec2u(length));
    var own = 0u;
    for (var place = range.x; place < range.y; place++) {
        own += starts[place];
    }
    var running = own;
    for (var distance = 1u; distance < GROUP; distance *= 2u) {
        sums[thread] = running;
        workgroupBarrier();
        if thread >= distance {
            running += sums[thread - distance];
        }
        workgroupBarrier();
    }
    running -= own;
    for (var place = range.x; place < range.y; place++) {
        let count = starts[place];
        starts[place] = running;
        running += count;
    }
    return running;
}

@compute @workgroup_size(GROUP)
fn scan_cells(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let sum = scan(group.x * BLOCK, BLOCK, BLOCK / GROUP, thread);
    if thread == GROUP - 1u {
        starts[block_count() * BLOCK + group.x] = sum;
    }
}

@compute @workgroup_size(GROUP)
fn scan_blocks(@builtin(local_invocation_index) thread: u32) {
    let sum = scan(block_count() * BLOCK, block_count(), block_count() / GROUP + 1u, thread);
    if thread == GROUP - 1u {
        atomicStore(&tally[BEFORE], atomicExchange(&tally[LIVE], i32(sum)));
    }
}

@compute @workgroup_size(GROUP)
fn take_places(@builtin(global_invocation_id) id: vec3u) {
    if id.x < tallied(BEFORE) && tickets[id.x].key != NONE {
        tickets[start_of(tickets[id.x].key) + tickets[id.x].turn].holder = id.x;
    }
}

// The particles of a cell keep their order, whatever their turns were, so that every run is the same. In a cell that
// is crushed too full for that, they go by their turns.
@compute @workgroup_size(GROUP)
fn move_to_cells(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(BEFORE) || tickets[id.x].key == NONE {
        return;
    }
    let first = start_of(tickets[id.x].key);
    let end = start_of(tickets[id.x].key + 1u);
    let is_crushed = end - first > MAX_ROW;
    var place = first + select(0u, tickets[id.x].turn, is_crushed);
    for (var other = first; other < select(end, first, is_crushed); other++) {
        place += u32(tickets[other].holder < id.x);
    }
    let particle = particles[id.x];
    sorted[place] = particle;
    let inverse_radius = phase_of(particle.phase).inverse_radius;
    pressures[place] = Entry(particle.position, inverse_radius);
    pressures[2u * step.places.stride + place].scalar = inverse_radius;
}

// Here `pressures` has inverse radii in place of pressure terms.
fn list_run(index: u32, own: Entry, keys: vec2u, found: u32) -> u32 {
    var count = found;
    let strangers = phase_of(sorted[index].phase).layers >> 16u;
    let first = start_of(keys.x);
    let end = min(start_of(keys.y), first + MAX_ROW);
    for (var other = first; other < end; other++) {
        let place = pressures[other];
        let offset = (own.vector - place.vector) * (own.scalar + place.scalar);
        let is_near = dot(offset, offset) < 4.0 * LIST_RADIUS * LIST_RADIUS;
        let is_kept = is_near && other != index && count < step.places.most_neighbours;
        if is_kept && (strangers == 0u || (phase_of(sorted[other].phase).layers & strangers) == 0u) {
            count++;
            lists[count * step.places.stride + index] = other;
        }
    }
    return count;
}

@compute @workgroup_size(GROUP)
fn list_neighbours(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tallied(LIVE) {
        return;
    }
    let grid = step.params.grid;
    let own = pressures[id.x];
    let place = grid_place(own.vector);
    let radius = phase_of(sorted[id.x].phase).search_radius * grid.scale.y;
    let low = vec2i(floor(place.yz - radius));
    let high = vec2i(floor(place.yz + radius));
    var count = 0u;
    for (var z = low.y; z <= high.y; z++) {
        for (var y = low.x; y <= high.x; y++) {
            let away = max(abs(vec2f(vec2i(y, z)) + 0.5 - place.yz) - 0.5, vec2f());
            let square = radius * radius - dot(away, away);
            if square > 0.0 {
                let ends = vec2i(floor(place.x + vec2f(-1.0, 1.0) * sqrt(square) * grid.scale.x / grid.scale.y));
                let first = key_of(vec3i(ends.x, y, z));
                let end = first + u32(ends.y - ends.x) + 1u;
                count = list_run(id.x, own, vec2u(first, min(end, grid.mask + 1u)), count);
                if end > grid.mask + 1u {
                    count = list_run(id.x, own, vec2u(0u, end - grid.mask - 1u), count);
                }
            }
        }
    }
    lists[id.x] = count;
}
