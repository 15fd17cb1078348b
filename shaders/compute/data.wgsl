// The liquid's buffers. Each struct has a twin in Rust, and `src/physics/fluid` explains the method.
// The numbers of its `tuning.rs`, and those of `src/compute/kernels.rs`, are put before this text.

const NONE = 0xffffffffu;

struct Particle {
    position: vec3f,
    phase: u32,
    velocity: vec3f,
    serial: u32,
    searched_at: vec3f,
    foam: f32,
    density_ratio: f32,
    compression: f32,
    mean_compression: f32,
    pressure_term: f32,
}

struct Motion {
    position: vec3f,
    weight: f32,
    velocity: vec3f,
    viscosity: f32,
}

// What a neighbour reads of a particle, in one load.
struct Entry {
    vector: vec3f,
    scalar: f32,
}

struct Grid {
    low: vec3f,
    mask: u32,
    scale: vec3f,
    strides: vec3i,
}

struct Parameters {
    grid: Grid,
    gravity: vec3f,
    substep: f32,
    artificial: f32,
    max_artificial: f32,
    core_pressure: f32,
    core: f32,
    low: vec3f,
    interval: f32,
    high: vec3f,
    substeps_per_search: u32,
    viscous_stride: u32,
    viscous_time: f32,
    has_tension: u32,
    easing: f32,
}

// Ranges are of words in `geometry`.
struct Places {
    zones: vec2u,
    colliders: vec2u,
    surfaces: vec2u,
    colours: vec2u,
    beds: vec2u,
    nodes: u32,
    node_count: u32,
    phases: u32,
    points: u32,
    // These three are places in `tally`.
    counts: u32,
    pushes: u32,
    surface_loads: u32,
    body_count: u32,
    // The stride of `lists` and `contacts`, which hold every particle's first entry, then every particle's second...
    stride: u32,
    most_neighbours: u32,
    is_mixed: u32,
    // The mass that makes an impulse of 1 in `tally` at 1 m/s.
    unit: f32,
    // The sweeps over the supports' rows.
    iterations: u32,
    // The place in `tally` of the list of rim points.
    rims: u32,
    node_impulses: u32,
    duration: f32,
}

struct Step {
    params: Parameters,
    @align(16) places: Places,
}

struct Phase {
    spacing: f32,
    inverse_radius: f32,
    search_radius: f32,
    mass: f32,
    inverse_mass: f32,
    stiffness: f32,
    tension: f32,
    viscosity: f32,
    wall_drag: f32,
    ripple_time: f32,
    bulk_viscosity: f32,
    // Its own bit and, above sixteen, those of the liquids that pass through it.
    layers: u32,
}

struct Zone {
    center: vec3f,
    effect: u32,
    half: vec3f,
    radius: f32,
    velocity: vec3f,
    strength: f32,
}

const DRAIN = 0u;
const ATTRACTOR = 1u;

struct Twist {
    linear: vec3f,
    angular: vec3f,
}

struct Body {
    // At the start of the step, and now.
    start: vec3f,
    inverse_mass: f32,
    start_rotation: vec4f,
    center: vec3f,
    friction: f32,
    rotation: vec4f,
    collider_center: vec3f,
    // Torques are tallied as forces at this arm.
    radius: f32,
    // At the last search.
    earlier_center: vec3f,
    // The bits of the liquids that pass through it.
    passing: u32,
    surface_velocity: vec3f,
    curvature: f32,
    earlier_rotation: vec4f,
    inverse_tensor: mat3x3f,
    // Its velocity in the last substep.
    motion: Twist,
    moved: Twist,
    planned: Twist,
    acceleration: Twist,
    added_velocity: Twist,
    added_move: Twist,
    pushed: Twist,
    // The force and the torque of its films.
    thrust: Twist,
    // The change of its velocity in this substep, the velocity at which a carrier closes on the liquid, and the factors of
    // its inverse mass with the liquid's added.
    change: Twist,
    closing: Twist,
    laden_linear: mat3x3f,
    laden_mixed: mat3x3f,
    laden_angular: mat3x3f,
    pieces: vec2u,
}

// The owner is a body, or with this bit the word of a triangle.
const TRIANGLE_OWNER = 0x80000000u;

struct Contact {
    normal: vec3f,
    separation: f32,
    arm: vec3f,
    owner: u32,
    velocity: vec3f,
    share: f32,
    // A triangle has its `path_velocity` here.
    normal_rate: vec3f,
    inverse_mass: f32,
    friction: f32,
    pressure_term: f32,
    slope: f32,
}

// The first places in `tally`: how many particles there are and were before this search, and the substeps taken.
const LIVE = 0u;
const BEFORE = 1u;
const CLOCK = 2u;
// Each liquid has this many places: for its particles, and for those that have left the range.
const PHASE_PLACES = 2u;
// Each body has this many places: two for each number of its push, of the lower half of its added mass and of its closing
// momentum, one for the particles that touch it, and two for each sum over its wet surface.
const PUSH_PLACES = 95u;
const ADDED_MASS = 12u;
const CLOSING_MOMENTUM = 54u;
const SHARERS = 60u;
const WET_SURFACE = 61u;

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(2) var<storage, read_write> sorted: array<Particle>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
// Each particle's position and weighted pressure term. A stride later, its scaled normal and its surface tension. After
// another, its weighted sum of the kernel's gradient and its inverse radius. Among grains, its pore and the nodes follow.
@group(0) @binding(4) var<storage, read_write> pressures: array<Entry>;
// A particle's first entry counts its neighbours, and from bit 16 its contacts.
@group(0) @binding(5) var<storage, read_write> lists: array<u32>;
@group(0) @binding(6) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(7) var<storage, read> geometry: array<vec4u>;
@group(0) @binding(8) var<storage, read_write> bodies: array<Body>;
@group(0) @binding(9) var<storage, read_write> tally: array<atomic<i32>>;

fn word(place: u32) -> vec4f {
    return bitcast<vec4f>(geometry[place]);
}

// For a triangle that has a brake, the velocity of the contact's point along its path. For another, zero.
fn path_velocity(contact: Contact) -> vec3f {
    return contact.normal_rate;
}

// What an impulse on a wall is to its body. To a brake it is a torque about x.
fn wrench(contact: Contact, impulse: vec3f) -> Twist {
    let on_brake = vec3f(dot(path_velocity(contact), impulse), 0.0, 0.0);
    return Twist(impulse, select(on_brake, cross(contact.arm, impulse), contact.owner < TRIANGLE_OWNER));
}

// A triangle's is its set's carrier or brake, which is with the start of each point.
fn body_of(contact: Contact) -> u32 {
    if contact.owner < TRIANGLE_OWNER {
        return contact.owner;
    }
    return geometry[step.places.points + 2u * geometry[contact.owner - TRIANGLE_OWNER].x].w;
}

fn phase_of(index: u32) -> Phase {
    let first = step.places.phases + 3u * index;
    let a = word(first);
    let b = word(first + 1u);
    let c = word(first + 2u);
    return Phase(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, geometry[first + 2u].w);
}

fn zone_at(first: u32) -> Zone {
    let extent = word(first + 1u);
    let action = word(first + 2u);
    return Zone(word(first).xyz, geometry[first].w, extent.xyz, extent.w, action.xyz, action.w);
}

fn holds(zone: Zone, position: vec3f) -> bool {
    return all(abs(position - zone.center) <= zone.half);
}

fn tallied(place: u32) -> u32 {
    return u32(atomicLoad(&tally[place]));
}

// Sums are kept in whole numbers, which do not depend on the order. Two of them give both range and precision.
fn add_exactly(place: u32, value: f32) {
    let scaled = clamp(value / step.places.unit, -1e4, 1e4) * COARSE_PARTS;
    let coarse = round(scaled);
    if coarse != 0.0 {
        atomicAdd(&tally[place], i32(coarse));
    }
    atomicAdd(&tally[place + 1u], i32(round((scaled - coarse) * FINE_PARTS)));
}

fn read_sum(place: u32) -> f32 {
    return (f32(atomicLoad(&tally[place])) + f32(atomicLoad(&tally[place + 1u])) / FINE_PARTS) * step.places.unit / COARSE_PARTS;
}

fn take_sum(place: u32) -> f32 {
    let fine = f32(atomicExchange(&tally[place + 1u], 0)) / FINE_PARTS;
    return (f32(atomicExchange(&tally[place], 0)) + fine) * step.places.unit / COARSE_PARTS;
}

fn at(twist: Twist, arm: vec3f) -> vec3f {
    return twist.linear + cross(twist.angular, arm);
}

fn plus(twist: Twist, other: Twist, factor: f32) -> Twist {
    return Twist(twist.linear + other.linear * factor, twist.angular + other.angular * factor);
}

fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    let twice = 2.0 * cross(rotation.xyz, vector);
    return vector + rotation.w * twice + cross(rotation.xyz, twice);
}

fn rotate_back(rotation: vec4f, vector: vec3f) -> vec3f {
    return rotate(vec4f(-rotation.xyz, rotation.w), vector);
}

fn after(outer: vec4f, inner: vec4f) -> vec4f {
    let axis = outer.w * inner.xyz + inner.w * outer.xyz + cross(outer.xyz, inner.xyz);
    return vec4f(axis, outer.w * inner.w - dot(outer.xyz, inner.xyz));
}
