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
    let form = geometry[first].w;
    let second = word(first + 1u);
    let rotation = select(second, NO_TURN, form == TRIANGLE);
    return Piece(word(first).xyz, form, rotation, word(first + 2u).xyz, second.xyz, geometry[first + 2u].xy);
}

// A node is two words: its lowest corner with the node to skip to, and its highest with its item, if it is a leaf.
// Returns the next item whose box comes within `reach` of `point`, and moves the cursor past it.
fn next_item(cursor: ptr<function, vec2u>, point: vec3f, reach: f32) -> u32 {
    while cursor.x < cursor.y {
        let low = geometry[cursor.x];
        let high = geometry[cursor.x + 1u];
        let is_near = all(point + reach >= bitcast<vec3f>(low.xyz)) && all(point - reach <= bitcast<vec3f>(high.xyz));
        cursor.x = select(low.w, cursor.x + 2u, is_near);
        if is_near && high.w != NONE {
            return high.w;
        }
    }
    return NONE;
}

// The direction out of a piece, and the signed distance to it.
struct Nearest {
    normal: vec3f,
    distance: f32,
}

// The direction and the length of an offset, with a direction for none.
fn way_out(offset: vec3f, otherwise: vec3f) -> Nearest {
    let distance = length(offset);
    return Nearest(select(otherwise, offset / max(distance, 1e-12), distance > 1e-9), distance);
}

fn nearest_on_box(half: vec3f, point: vec3f) -> Nearest {
    let beyond = abs(point) - half;
    let sides = select(vec3f(1.0), vec3f(-1.0), point < vec3f());
    let most = max(beyond.x, max(beyond.y, beyond.z));
    let y_or_z = select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), beyond.y == most);
    let face = select(y_or_z, vec3f(1.0, 0.0, 0.0), beyond.x == most);
    if most <= 0.0 {
        return Nearest(face * sides, most);
    }
    return way_out(max(beyond, vec3f()) * sides, face * sides);
}

// Each pass drops the point onto the plane that it is furthest outside. One is exact over a face.
fn nearest_on_hull(planes: vec2u, point: vec3f) -> Nearest {
    var foot = point;
    var first = Nearest();
    for (var turn = 0u; turn < HULL_PASSES; turn++) {
        var furthest = Nearest(vec3f(0.0, 1.0, 0.0), -1e30);
        for (var place = planes.x; place < planes.y; place++) {
            let plane = word(place);
            let height = dot(plane.xyz, foot) - plane.w;
            if height > furthest.distance {
                furthest = Nearest(plane.xyz, height);
            }
        }
        if turn == 0u {
            first = furthest;
        }
        if furthest.distance <= 1e-3 * first.distance + 1e-6 || first.distance <= 0.0 {
            if turn < 2u {
                return first;
            }
            break;
        }
        foot -= furthest.normal * furthest.distance;
    }
    return way_out(point - foot, first.normal);
}

fn off_segment(start: vec3f, along: vec3f, point: vec3f) -> vec3f {
    return point - start - along * saturate(dot(point - start, along) / max(dot(along, along), 1e-30));
}

// The barycentric weights of the point of the triangle's plane that lies under `point`.
fn plane_weights(u: vec3f, v: vec3f, point: vec3f) -> vec3f {
    let across = cross(u, v);
    let weights = vec2f(dot(cross(point, v), across), dot(cross(u, point), across)) / max(dot(across, across), 1e-30);
    return vec3f(1.0 - weights.x - weights.y, weights);
}

fn nearest_on_triangle(u: vec3f, v: vec3f, point: vec3f) -> Nearest {
    let across = cross(u, v);
    let normal = way_out(across * 1e6, vec3f(0.0, 1.0, 0.0)).normal;
    if all(plane_weights(u, v, point) >= vec3f()) && dot(across, across) > 1e-30 {
        let height = dot(point, normal);
        return Nearest(select(normal, -normal, height < 0.0), abs(height));
    }
    let a = off_segment(vec3f(), u, point);
    let b = off_segment(vec3f(), v, point);
    let c = off_segment(u, v - u, point);
    let nearer = select(a, b, dot(b, b) < dot(a, a));
    return way_out(select(nearer, c, dot(c, c) < dot(nearer, nearer)), normal);
}

fn nearest(piece: Piece, point: vec3f) -> Nearest {
    let local = rotate_back(piece.rotation, point - piece.translation);
    var near: Nearest;
    switch piece.form {
        case SPHERE_OR_CAPSULE: {
            near = way_out(local - vec3f(0.0, clamp(local.y, -piece.a.y, piece.a.y), 0.0), vec3f(1.0, 0.0, 0.0));
            near.distance -= piece.a.x;
        }
        case BOX: {
            near = nearest_on_box(piece.a, local);
        }
        case CYLINDER: {
            let outward = way_out(vec3f(local.x, 0.0, local.z), vec3f(1.0, 0.0, 0.0));
            let section = nearest_on_box(vec3f(piece.a.xy, 1e30), vec3f(outward.distance, local.y, 0.0));
            near = Nearest(outward.normal * section.normal.x + vec3f(0.0, section.normal.y, 0.0), section.distance);
        }
        case HULL: {
            near = nearest_on_hull(piece.planes, local);
        }
        default: {
            near = nearest_on_triangle(piece.a, piece.b, local);
        }
    }
    return Nearest(rotate(piece.rotation, near.normal), near.distance);
}
