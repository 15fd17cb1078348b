// Gives the bodies a substep's impulses, lets their contacts and joints answer, and moves them.
// The twin of `src/physics/particles/coupling.rs`. It runs as one workgroup.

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
}

@group(0) @binding(13) var<storage, read_write> rows: array<Row>;

fn jv(row: Row, a: Twist, b: Twist) -> f32 {
    let first = dot(row.jacobians[0].linear, a.linear) + dot(row.jacobians[0].angular, a.angular);
    return first + dot(row.jacobians[1].linear, b.linear) + dot(row.jacobians[1].angular, b.angular);
}

fn response(body: u32, impulse: Twist) -> Twist {
    let mixed = bodies[body].laden_mixed;
    let angular = bodies[body].laden_angular * (impulse.angular - impulse.linear * mixed);
    return Twist(bodies[body].laden_linear * impulse.linear - mixed * angular, angular);
}

// The first sweep sets the masses and the biases, and repeats the last substep's impulses.
fn solve_rows(range: vec2u, is_first: bool) {
    let slots = rows[range.x].slots;
    var a = bodies[slots.x].added_velocity;
    var b = bodies[slots.y].added_velocity;
    for (var index = range.x; index < range.y; index++) {
        var row = rows[index];
        var change = row.impulse - row.base;
        if is_first {
            let gap = row.error + jv(row, bodies[slots.x].added_move, bodies[slots.y].added_move);
            let closing = select(BAUMGARTE, 1.0, row.role == PUSH_ONLY && gap > 0.0);
            let is_sliding = row.role == FRICTION && row.drift >= SLIDING;
            row.bias = -row.drift - select(closing, 0.0, is_sliding) * gap / step.params.substep;
            row.error += row.drift * step.params.substep;
            row.responses = array(response(slots.x, row.jacobians[0]), response(slots.y, row.jacobians[1]));
            let inverse_mass = jv(row, row.responses[0], row.responses[1]);
            row.mass = select(0.0, 1.0 / inverse_mass, inverse_mass > 0.0);
            row.added += change;
            rows[index] = row;
        } else {
            let limit = row.limit * select(1.0, rows[row.contact].impulse, row.role == FRICTION);
            let wanted = row.impulse + (row.bias - jv(row, a, b)) * row.mass;
            let impulse = min(max(wanted, select(-limit, 0.0, row.role == PUSH_ONLY)), limit);
            rows[index].impulse = impulse;
            change = impulse - row.impulse;
        }
        a = plus(a, row.responses[0], change);
        b = plus(b, row.responses[1], change);
    }
    // The first body stands for all that cannot be pushed.
    if slots.x != 0u {
        bodies[slots.x].added_velocity = a;
    }
    if slots.y != 0u {
        bodies[slots.y].added_velocity = b;
    }
}

fn take_vector(first: u32) -> vec3f {
    return vec3f(take_sum(first), take_sum(first + 2u), take_sum(first + 4u));
}

fn inverted(matrix: mat3x3f) -> mat3x3f {
    let cofactors = mat3x3f(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
    return transpose(cofactors) * (1.0 / dot(matrix[0], cofactors[0]));
}

// Takes a body's added mass from the tally, and returns its product with a change of velocity.
// The twin of `src/physics/particles/added_mass.rs`.
fn take_added_mass(index: u32, change: Twist) -> Twist {
    var columns: array<array<vec3f, 2>, 6>;
    var place = step.places.pushes + index * PUSH_PLACES + ADDED_MASS;
    for (var row = 0u; row < 6u; row++) {
        for (var column = 0u; column <= row; column++) {
            let mass = take_sum(place);
            let axes = vec3u(0u, 1u, 2u);
            columns[column][row / 3u] = select(columns[column][row / 3u], vec3f(mass), axes == vec3u(row % 3u));
            columns[row][column / 3u] = select(columns[row][column / 3u], vec3f(mass), axes == vec3u(column % 3u));
            place += 2u;
        }
    }
    let body = &bodies[index];
    let along = mat3x3f(columns[0][0], columns[1][0], columns[2][0]);
    let across = mat3x3f(columns[3][0], columns[4][0], columns[5][0]) * body.radius;
    let around = mat3x3f(columns[3][1], columns[4][1], columns[5][1]) * (body.radius * body.radius);
    let identity = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    let linear = inverted(identity + along * body.inverse_mass) * body.inverse_mass;
    let mixed = linear * across;
    body.laden_linear = linear;
    body.laden_mixed = mixed;
    body.laden_angular = inverted(identity + body.inverse_tensor * (around - transpose(across) * mixed)) * body.inverse_tensor;
    return Twist(along * change.linear + across * change.angular, change.linear * across + around * change.angular);
}

fn rotation_by(vector: vec3f) -> vec4f {
    let angle = length(vector);
    // A shader's sine is too coarse for small angles.
    let scale = select(sin(0.5 * angle) / max(angle, 0.1), 0.5 - angle * angle / 48.0, angle < 0.1);
    return normalize(vec4f(vector * scale, cos(0.5 * angle)));
}

@compute @workgroup_size(GROUP)
fn move_bodies(@builtin(local_invocation_index) thread: u32) {
    let substep = step.params.substep;
    let is_after_search = tallied(CLOCK) % step.params.substeps_per_search == 0u;
    for (var index = thread + 1u; index < step.places.body_count; index += GROUP) {
        let body = &bodies[index];
        let first = step.places.pushes + index * PUSH_PLACES;
        let impulse = plus(Twist(take_vector(first), take_vector(first + 6u) * body.radius), body.thrust, substep);
        let planned = plus(Twist(), body.acceleration, substep);
        let beyond = plus(impulse, take_added_mass(index, planned), -1.0);
        body.change = plus(body.added_velocity, planned, -1.0);
        body.added_velocity = plus(body.added_velocity, response(index, beyond), 1.0);
        body.pushed = plus(body.pushed, Twist(impulse.linear * body.inverse_mass, body.inverse_tensor * impulse.angular), 1.0);
    }
    // A colour is a word with a range of words, each with a range of rows. No two of those share a body.
    let colours = step.places.colours;
    var colour = colours.x;
    var is_first = true;
    // Nothing else may read `turn`, or DirectX 12's older compiler refuses the barrier: see `portability.rs`.
    for (var turn = 0u; turn < (colours.y - colours.x) * (step.places.iterations + 1u); turn++) {
        storageBarrier();
        for (var place = geometry[colour].x + thread; place < geometry[colour].y; place += GROUP) {
            solve_rows(geometry[place].xy, is_first);
        }
        colour++;
        if colour == colours.y {
            colour = colours.x;
            is_first = false;
        }
    }
    storageBarrier();
    for (var index = thread + 1u; index < step.places.body_count; index += GROUP) {
        let body = &bodies[index];
        if is_after_search {
            body.earlier_center = body.center;
            body.earlier_rotation = body.rotation;
        }
        body.change = plus(body.added_velocity, body.change, -1.0);
        body.motion = plus(body.planned, body.added_velocity, 1.0);
        body.moved = plus(body.moved, body.motion, substep);
        body.planned = plus(body.planned, body.acceleration, substep);
        body.added_move = plus(body.added_move, body.added_velocity, substep);
        body.center = body.start + body.moved.linear;
        body.rotation = after(rotation_by(body.moved.angular), body.start_rotation);
    }
    if thread == 0u {
        atomicAdd(&tally[CLOCK], 1);
    }
}
