// After the last substep: the particles to draw, and the totals that plan the next step.

struct Droplet {
    position: vec3f,
    marks: u32,
    velocity: vec3f,
    pressure: f32,
}

struct Totals {
    moment: vec3f,
    mass: f32,
    // Kinetic energy, excess, compression and count.
    sums: vec4f,
    low: vec3f,
    top_speed: f32,
    high: vec3f,
    top_bulk_speed: f32,
}

const NO_TOTALS = Totals(vec3f(), 0.0, vec4f(), vec3f(1e30), 0.0, vec3f(-1e30), 0.0);

@group(0) @binding(14) var<storage, read_write> droplets: array<Droplet>;
// The totals of all particles, and then those of each workgroup.
@group(0) @binding(15) var<storage, read_write> totals: array<Totals>;

var<workgroup> parts: array<Totals, GROUP>;

fn together(a: Totals, b: Totals) -> Totals {
    return Totals(
        a.moment + b.moment, a.mass + b.mass, a.sums + b.sums,
        min(a.low, b.low), max(a.top_speed, b.top_speed), max(a.high, b.high), max(a.top_bulk_speed, b.top_bulk_speed)
    );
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
fn report(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group.x * GROUP + thread;
    var own = NO_TOTALS;
    if index < tallied(LIVE) {
        let particle = particles[index];
        let phase = phase_of(particle.phase);
        let marks = particle.phase | pack4x8unorm(vec4f(0.0, 0.0, particle.foam, particle.density_ratio));
        let pressure = max(particle.pressure_term, 0.0) / (phase.spacing * phase.spacing * phase.spacing);
        droplets[index] = Droplet(particle.position, marks, particle.velocity, pressure);

        let speed = length(particle.velocity);
        let bulk_speed = select(0.0, speed, particle.density_ratio > SPRAY);
        let excess = max(particle.density_ratio - 1.0, 0.0);
        let sums = vec4f(0.5 * phase.mass * speed * speed, excess, particle.compression, 1.0);
        let position = particle.position;
        own = Totals(phase.mass * position, phase.mass, sums, position, speed, position, bulk_speed);
        // The first liquid's count follows from the rest, so a lone liquid waits on no counter.
        if particle.phase > 0u {
            atomicAdd(&tally[step.places.counts + PHASE_PLACES * particle.phase], 1);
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
