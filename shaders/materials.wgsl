// What each material does to a surface. Its pattern fills the body's volume, so a broken face shows the inside.
//
// All are made from the same three noises, so that one pipeline draws any mix of them for the cost of one.

// As `Material` in src/scene/model/material.rs.
const PLASTIC = 0u;
const WOOD = 1u;
const STEEL = 2u;
const BRASS = 3u;
const RUBBER = 4u;
const ICE = 5u;
const CLEAR_GLASS = 6u;
const BRICK = 7u;
const STONE = 8u;
const FELT = 9u;
const WOVEN = 10u;
// Beyond any in that list: brick that is large enough to be a wall.
const BRICKWORK = 16u;

// As `Patterns` in src/render/instance.rs.
override PATTERNS = 0u;
const ROWS = 2u;
const METAL = 4u;

struct Finish {
    material: u32,
    // The place in the pattern, whose X runs along the grain, and a tone that changes only from body to body.
    place: vec4f,
}

struct Coat {
    albedo: vec3f,
    roughness: f32,
    metalness: f32,
    // The light that fibres or a cloudy inside scatter at a slant.
    sheen: f32,
    // The height of its bumps, in the pattern's sizes.
    relief: f32,
}

fn has_grain(material: u32) -> bool {
    return material >= WOOD && material <= BRASS;
}

// `packed` is a `Finish` of src/scene/model/pattern.rs.
fn finish_of(packed: vec4i, local: vec3f) -> Finish {
    let material = u32(packed.w & 15);
    let level = packed.w >> 7u;
    let along = select(0, (packed.w >> 4u) & 3, has_grain(material));
    let place = local * exp2(f32(level) / -16.0) + vec3f(packed.xyz) / 256.0;
    let turned = select(select(place, place.yzx, along == 1), place.zxy, along == 2);
    let tone = abs(fract(dot(place, vec3f(0.013, 0.019, 0.029))) * 2.0 - 1.0) - 0.5;
    return Finish(select(material, BRICKWORK, material == BRICK && level > 0), vec4f(turned, tone));
}

// The two coordinates that lie most nearly in a face, with Y second on an upright one.
fn flattened(place: vec3f, normal: vec3f) -> vec2f {
    let size = abs(normal);
    return select(select(place.xy, place.zy, size.x > size.z), place.xz, size.y > max(size.x, size.z));
}

// The height of a plain weave, from -0.5 to 0.5. Threads are one apart, and each passes over one and under the next.
fn weave(threads: vec2f) -> f32 {
    let across = 2.0 * fract(threads) - 1.0;
    let is_warp = fract(0.5 * (floor(threads.x) + floor(threads.y))) > 0.25;
    let own = select(across.yx, across, is_warp);
    let crowding = fwidth(threads);
    return ((1.0 - own.x * own.x) * (1.0 - 0.5 * own.y * own.y) - 0.55) * resolved(1.5 * max(crowding.x, crowding.y));
}

// `plastic` is the shape's own surface. `normal` is in the body's frame.
fn coat_of(finish: Finish, plastic: Coat, normal: vec3f) -> Coat {
    let material = finish.material;
    let place = finish.place.xyz;
    let tone = finish.place.w;
    // Without a grain the lattice is askew, or it would show on a box's faces.
    let askew = place + 0.4 * place.yzx - 0.3 * place.zxy;
    let stretched = select(1.3 * askew, place * vec3f(select(0.03, 0.14, material == WOOD), 1.0, 1.0), has_grain(material));
    let spans = fwidth(stretched);
    let blur = max(max(spans.x, spans.y), spans.z);
    let coarse = noise_3d(1.3 * stretched);
    let medium = noise_3d(7.0 * stretched) * resolved(7.0 * blur);
    var fine = noise_3d(24.0 * stretched) * resolved(24.0 * blur);
    if FULL_QUALITY {
        fine += 0.8 * noise_3d(70.0 * stretched) * resolved(70.0 * blur);
    }
    let late = late_wood(dot(place.yz, vec2f(4.4, 3.4)) + 6.0 * coarse + 0.35 * medium);
    let flat = flattened(place, normal);
    let has_rows = (PATTERNS & ROWS) != 0u;
    let woven = select(0.0, weave(13.0 * flat), has_rows);
    let courses = flat * vec2f(3.0, 8.0);
    let bond = vec2f(courses.x + 0.5 * floor(courses.y), courses.y);
    let seams = joints(bond, fwidth(courses), vec2f(0.04, 0.11));
    let is_wall = has_rows && material == BRICKWORK;
    let mortar = select(0.0, saturate(2.0 * max(seams.x, seams.y)), is_wall);
    let fired = select(tone, hash_of_cell(floor(bond)).x * resolved(8.0 * blur), is_wall);

    let color = plastic.albedo;
    switch material {
        case WOOD: {
            let rings = mix(vec3f(1.1), vec3f(0.6, 0.47, 0.36), late);
            return Coat(color * rings * (1.0 + tone * vec3f(0.16, 0.26, 0.36) + 0.22 * medium + 0.24 * fine), 0.46 + 0.2 * late, 0.0, 0.0, 0.0);
        }
        case STEEL: { return Coat(color * (0.94 + 0.12 * coarse + 0.16 * medium + 0.24 * fine), 0.34 + 0.1 * fine, 1.0, 0.0, 0.0); }
        case BRASS: { return Coat(color * (0.96 + 0.16 * coarse + 0.08 * medium + 0.08 * fine), 0.22 + 0.1 * coarse, 1.0, 0.0, 0.0); }
        case RUBBER: { return Coat(color * (1.0 + 0.1 * coarse + 0.16 * fine), 0.62, 0.0, 0.12, 0.002 * fine); }
        case ICE: {
            let crack = saturate(1.0 - abs(coarse + 0.03 * medium) / (0.006 + blur)) * saturate(0.45 + 2.0 * medium) * resolved(4.0 * blur);
            let frost = saturate(0.25 + 0.9 * coarse + 0.4 * medium);
            return Coat(mix(0.6 * color * color, vec3f(0.8, 0.9, 0.95), saturate(0.6 * frost + crack + 2.0 * saturate(fine - 0.35))), 0.1, 0.0, 0.7, 0.03 * coarse);
        }
        case BRICK, BRICKWORK: {
            let clay = color * (1.0 + fired * vec3f(0.45, 0.6, 0.5) + 0.35 * coarse + 0.3 * medium + 0.4 * fine);
            return Coat(mix(clay, vec3f(0.52, 0.48, 0.42), mortar), 0.9, 0.0, 0.0, 0.012 * medium + 0.005 * fine);
        }
        case STONE: {
            let flecks = 0.3 * fine - 1.2 * saturate(fine - 0.28);
            return Coat(color * (1.0 + 0.22 * tone + coarse * vec3f(0.42, 0.36, 0.28) + 0.3 * medium + flecks), 0.8, 0.0, 0.0, 0.05 * coarse + 0.022 * medium + 0.003 * fine);
        }
        case FELT: { return Coat(color * (1.0 + 0.1 * coarse + 0.16 * medium + 0.36 * fine), 1.0, 0.0, 0.5, 0.002 * fine); }
        case WOVEN: { return Coat(color * (1.0 + 0.75 * woven + 0.16 * medium + 0.2 * fine), 1.0, 0.0, 0.25, 0.008 * woven); }
        default: { return plastic; }
    }
}
