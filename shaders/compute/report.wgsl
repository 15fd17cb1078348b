// After the last substep: the particles to draw, and the totals that plan the next step.

struct Droplet {
    position: vec3f,
    marks: u32,
    velocity: vec3f,
    pressure: f32,
}

struct Totals {
    moment: vec4f,
    // Kinetic energy, excess, squeeze and count.
    sums: vec4f,
    // Each with a top speed.
    low: vec4f,
    high: vec4f,
}

const NO_TOTALS = Totals(vec4f(), vec4f(), vec4f(1e30, 1e30, 1e30, 0.0), vec4f(-1e30, -1e30, -1e30, 0.0));

@group(0) @binding(14) var<storage, read_write> droplets: array<Droplet>;
// Those of all particles, and then those of each workgroup.
@group(0) @binding(15) var<storage, read_write> totals: array<Totals>;

var<workgroup> parts: array<Totals, GROUP>;

fn together(a: Totals, b: Totals) -> Totals {
    let low = vec4f(min(a.low.xyz, b.low.xyz), max(a.low.w, b.low.w));
    return Totals(a.moment + b.moment, a.sums + b.sums, low, max(a.high, b.high));
}

// Always in the same order, so that every run is the same.
fn sum_group(own: Totals, thread: u32, place: u32) {
    parts[thread] = own;
    for (var half = GROUP / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if thread < half {
            parts[thread] = together(parts[thread], parts[thread + half]);
        }
    }
    if thread == 0u {
        totals[place] = parts[0];
    }
}

@compute @workgroup_size(GROUP)
fn describe(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group.x * GROUP + thread;
    var own = NO_TOTALS;
    if index < tallied(LIVE) {
        let particle = particles[index];
        let kind = kind_of(particle.kind);
        let marks = particle.kind | pack4x8unorm(vec4f(0.0, 0.0, particle.foam, particle.crowding));
        let pressure = max(particle.load, 0.0) / (kind.spacing * kind.spacing * kind.spacing);
        droplets[index] = Droplet(particle.position, marks, particle.velocity, pressure);

        let speed = length(particle.velocity);
        own.moment = kind.mass * vec4f(particle.position, 1.0);
        own.sums = vec4f(0.5 * kind.mass * speed * speed, max(particle.crowding - 1.0, 0.0), particle.squeeze, 1.0);
        own.low = vec4f(particle.position, speed);
        own.high = vec4f(particle.position, select(0.0, speed, particle.crowding > SPRAY));
        // The first liquid's count follows from the rest, so a lone liquid waits on no counter.
        if particle.kind > 0u {
            atomicAdd(&tally[step.places.counts + KIND_PLACES * particle.kind], 1);
        }
    }
    sum_group(own, thread, group.x + 1u);
}

@compute @workgroup_size(GROUP)
fn sum_up(@builtin(local_invocation_index) thread: u32) {
    var own = NO_TOTALS;
    for (var group = thread; group * GROUP < tallied(LIVE); group += GROUP) {
        own = together(own, totals[group + 1u]);
    }
    sum_group(own, thread, 0u);
}
