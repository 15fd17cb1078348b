// Convex pieces, and the trees of boxes that they are found by.

const SPHERE_OR_CAPSULE = 0u;
const BOX = 1u;
const CYLINDER = 2u;
const HULL = 3u;
const TRIANGLE = 4u;
const HULL_PASSES = 6u;
const NO_TURN = vec4f(0.0, 0.0, 0.0, 1.0);

struct Piece {
    translation: vec3f,
    form: u32,
    rotation: vec4f,
    // Half the size; a radius and half a length; or a triangle's two sides.
    a: vec3f,
    b: vec3f,
    // The words of a hull's planes.
    planes: vec2u,
}

// Three words. A triangle has its second side where the others have their rotation.
fn piece_at(first: u32) -> Piece {
    let form = scenery[first].w;
    let second = word(first + 1u);
    let rotation = select(second, NO_TURN, form == TRIANGLE);
    return Piece(word(first).xyz, form, rotation, word(first + 2u).xyz, second.xyz, scenery[first + 2u].xy);
}

// A node is two words: its lowest corner with the node to skip to, and its highest with its item, if it is a leaf.
// Returns the next item whose box comes within `reach` of `point`, and moves the cursor past it.
fn next_item(cursor: ptr<function, vec2u>, point: vec3f, reach: f32) -> u32 {
    while (*cursor).x < (*cursor).y {
        let low = scenery[(*cursor).x];
        let high = scenery[(*cursor).x + 1u];
        let is_near = all(point + reach >= bitcast<vec3f>(low.xyz)) && all(point - reach <= bitcast<vec3f>(high.xyz));
        (*cursor).x = select(low.w, (*cursor).x + 2u, is_near);
        if is_near && high.w != NONE {
            return high.w;
        }
    }
    return NONE;
}

// The direction and the length of an offset, with a direction for none.
fn way_out(offset: vec3f, otherwise: vec3f) -> vec4f {
    let distance = length(offset);
    return vec4f(select(otherwise, offset / max(distance, 1e-12), distance > 1e-9), distance);
}

fn nearest_on_box(half: vec3f, point: vec3f) -> vec4f {
    let beyond = abs(point) - half;
    let sides = select(vec3f(1.0), vec3f(-1.0), point < vec3f());
    let most = max(beyond.x, max(beyond.y, beyond.z));
    let y_or_z = select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), beyond.y == most);
    let face = select(y_or_z, vec3f(1.0, 0.0, 0.0), beyond.x == most);
    if most <= 0.0 {
        return vec4f(face * sides, most);
    }
    return way_out(max(beyond, vec3f()) * sides, face * sides);
}

// Each pass drops the point onto the plane that it is furthest outside. One is exact over a face.
fn nearest_on_hull(planes: vec2u, point: vec3f) -> vec4f {
    var foot = point;
    var first = vec4f();
    for (var turn = 0u; turn < HULL_PASSES; turn++) {
        var furthest = vec4f(0.0, 1.0, 0.0, -1e30);
        for (var place = planes.x; place < planes.y; place++) {
            let plane = word(place);
            let height = dot(plane.xyz, foot) - plane.w;
            furthest = select(furthest, vec4f(plane.xyz, height), height > furthest.w);
        }
        first = select(first, furthest, turn == 0u);
        if furthest.w <= 1e-3 * first.w + 1e-6 || first.w <= 0.0 {
            return select(way_out(point - foot, first.xyz), first, turn < 2u);
        }
        foot -= furthest.xyz * furthest.w;
    }
    return way_out(point - foot, first.xyz);
}

fn off_segment(start: vec3f, along: vec3f, point: vec3f) -> vec3f {
    return point - start - along * saturate(dot(point - start, along) / max(dot(along, along), 1e-30));
}

// Each corner's share in the point of the triangle's plane that lies under `point`.
fn plane_shares(u: vec3f, v: vec3f, point: vec3f) -> vec3f {
    let across = cross(u, v);
    let shares = vec2f(dot(cross(point, v), across), dot(cross(u, point), across)) / max(dot(across, across), 1e-30);
    return vec3f(1.0 - shares.x - shares.y, shares);
}

fn nearest_on_triangle(u: vec3f, v: vec3f, point: vec3f) -> vec4f {
    let across = cross(u, v);
    let normal = way_out(across * 1e6, vec3f(0.0, 1.0, 0.0)).xyz;
    if all(plane_shares(u, v, point) >= vec3f()) && dot(across, across) > 1e-30 {
        let height = dot(point, normal);
        return select(vec4f(normal, height), -vec4f(normal, height), height < 0.0);
    }
    let a = off_segment(vec3f(), u, point);
    let b = off_segment(vec3f(), v, point);
    let c = off_segment(u, v - u, point);
    let nearer = select(a, b, dot(b, b) < dot(a, a));
    return way_out(select(nearer, c, dot(c, c) < dot(nearer, nearer)), normal);
}

// The way out of a piece, and the signed distance to it.
fn nearest(piece: Piece, point: vec3f) -> vec4f {
    let local = rotate_back(piece.rotation, point - piece.translation);
    var near: vec4f;
    switch piece.form {
        case SPHERE_OR_CAPSULE: {
            near = way_out(local - vec3f(0.0, clamp(local.y, -piece.a.y, piece.a.y), 0.0), vec3f(1.0, 0.0, 0.0));
            near.w -= piece.a.x;
        }
        case BOX: {
            near = nearest_on_box(piece.a, local);
        }
        case CYLINDER: {
            let outward = way_out(vec3f(local.x, 0.0, local.z), vec3f(1.0, 0.0, 0.0));
            let section = nearest_on_box(vec3f(piece.a.xy, 1e30), vec3f(outward.w, local.y, 0.0));
            near = vec4f(outward.xyz * section.x + vec3f(0.0, section.y, 0.0), section.w);
        }
        case HULL: {
            near = nearest_on_hull(piece.planes, local);
        }
        default: {
            near = nearest_on_triangle(piece.a, piece.b, local);
        }
    }
    return vec4f(rotate(piece.rotation, near.xyz), near.w);
}
