// Gives the bodies a substep's impulses, lets their contacts and joints answer, and moves them.
// The twin of `src/physics/particles/coupling.rs`. It runs as one workgroup.

fn response(body: u32, impulse: Twist) -> Twist {
    let mixed = bodies[body].laden_mixed;
    let angular = bodies[body].laden_angular * (impulse.angular - impulse.linear * mixed);
    return Twist(bodies[body].laden_linear * impulse.linear - mixed * angular, angular);
}

fn take_vector(first: u32) -> vec3f {
    return vec3f(take_sum(first), take_sum(first + 2u), take_sum(first + 4u));
}

fn inverted(matrix: mat3x3f) -> mat3x3f {
    let cofactors = mat3x3f(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
    return transpose(cofactors) * (1.0 / dot(matrix[0], cofactors[0]));
}

// Takes a body's added mass and its closing momentum from the tally. Returns that mass times the planned change of
// velocity and the closing velocity. The twin of `src/physics/particles/added_mass.rs`.
fn take_added_mass(index: u32, planned: Twist) -> Twist {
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
    body.closing = response(index, Twist(take_vector(step.places.pushes + index * PUSH_PLACES + CLOSING_MOMENTUM), vec3f()));
    let change = plus(planned, body.closing, 1.0);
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
            let group = geometry[place];
            if group.z == 0u {
                solve_rows(group.xy, is_first);
            } else {
                solve_linkage(group.x, is_first);
            }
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
