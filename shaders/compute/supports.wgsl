// The bodies' contacts and joints, as rows that answer what the liquid adds to their motion. The twin of
// `src/physics/particles/supports.rs` and `linkages.rs`.

const PUSH_ONLY = 0u;
const FRICTION = 1u;

struct Row {
    jacobians: array<Twist, 2>,
    responses: array<Twist, 2>,
    slots: vec2u,
    role: u32,
    // For friction, the row of its contact.
    contact: u32,
    // The most impulse, or for friction its share of the contact's.
    limit: f32,
    mass: f32,
    error: f32,
    // The impulse that the rigid solver left in it.
    base: f32,
    impulse: f32,
    bias: f32,
    // The rate at which the plan opens it or lets it slip, and what earlier substeps have added to its impulse.
    drift: f32,
    added: f32,
    // The share of its error that a substep removes, and how far a spring gives to its impulse.
    closing: f32,
    compliance: f32,
}

@group(0) @binding(13) var<storage, read_write> rows: array<Row>;

fn jv(row: Row, a: Twist, b: Twist) -> f32 {
    let first = dot(row.jacobians[0].linear, a.linear) + dot(row.jacobians[0].angular, a.angular);
    return first + dot(row.jacobians[1].linear, b.linear) + dot(row.jacobians[1].angular, b.angular);
}

// Finds a row's M⁻¹ Jᵀ for this substep. Returns its J Δx and its J M⁻¹ Jᵀ.
fn measure_row(index: u32) -> vec2f {
    let row = rows[index];
    let responses = array(response(row.slots.x, row.jacobians[0]), response(row.slots.y, row.jacobians[1]));
    rows[index].responses = responses;
    return vec2f(jv(row, bodies[row.slots.x].added_move, bodies[row.slots.y].added_move), jv(row, responses[0], responses[1]));
}

// Sets its bias and its mass from those. Returns the impulse that it added in the last substep, to be repeated.
fn warm_start(index: u32, measures: vec2f) -> f32 {
    let row = &rows[index];
    let gap = row.error + measures.x;
    let closing = select(row.closing, 1.0, row.role == PUSH_ONLY && gap > 0.0);
    let is_sliding = row.role == FRICTION && row.drift >= SLIDING;
    row.bias = -row.drift - select(closing, 0.0, is_sliding) * gap / step.params.substep;
    row.error += row.drift * step.params.substep;
    row.mass = select(0.0, 1.0 / (measures.y + row.compliance), measures.y > 0.0);
    row.added += row.impulse - row.base;
    return row.impulse - row.base;
}

// Δλ = (b − J v − α λ) / (J M⁻¹ Jᵀ + α), within the row's limits. `rate` is J v.
fn relax(index: u32, rate: f32) -> f32 {
    let row = rows[index];
    let limit = row.limit * select(1.0, rows[row.contact].impulse, row.role == FRICTION);
    let wanted = row.impulse + (row.bias - rate - row.compliance * row.impulse) * row.mass;
    let impulse = min(max(wanted, select(-limit, 0.0, row.role == PUSH_ONLY)), limit);
    rows[index].impulse = impulse;
    return impulse - row.impulse;
}

// The first body stands for all that cannot be pushed.
fn set_added_velocity(body: u32, velocity: Twist) {
    if body != 0u {
        bodies[body].added_velocity = velocity;
    }
}

// The rows between one pair of bodies. The first sweep is the warm start.
fn solve_rows(range: vec2u, is_first: bool) {
    let slots = rows[range.x].slots;
    var a = bodies[slots.x].added_velocity;
    var b = bodies[slots.y].added_velocity;
    for (var index = range.x; index < range.y; index++) {
        var change = 0.0;
        if is_first {
            change = warm_start(index, measure_row(index));
        } else {
            change = relax(index, jv(rows[index], a, b));
        }
        a = plus(a, rows[index].responses[0], change);
        b = plus(b, rows[index].responses[1], change);
    }
    set_added_velocity(slots.x, a);
    set_added_velocity(slots.y, b);
}

fn row_rate(index: u32) -> f32 {
    let row = rows[index];
    return jv(row, bodies[row.slots.x].added_velocity, bodies[row.slots.y].added_velocity);
}

// A spring, a gear or a pulley acts on up to four bodies, so the next row holds the rest of its J.
fn solve_linkage(first: u32, is_first: bool) {
    var change = 0.0;
    if is_first {
        change = warm_start(first, measure_row(first) + measure_row(first + 1u));
    } else {
        change = relax(first, row_rate(first) + row_rate(first + 1u));
    }
    for (var index = first; index < first + 2u; index++) {
        let row = rows[index];
        set_added_velocity(row.slots.x, plus(bodies[row.slots.x].added_velocity, row.responses[0], change));
        set_added_velocity(row.slots.y, plus(bodies[row.slots.y].added_velocity, row.responses[1], change));
    }
}
