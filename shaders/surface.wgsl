// The surface of each kind of shape. Bevels are only shading, so a box stays twelve triangles.

// These match `Shading` and `Phase` in src/render/instance.rs.
override SHADING: u32;
override PHASE = 0u;
const OPAQUE = 0u;
const GLASS = 1u;
const GHOST = 2u;
const BEVELLED = 0u;
const ROUND = 1u;
const CYLINDER = 2u;
const FACETED = 3u;
const SMOOTH = 4u;
const PAINTED = 5u;
const CLOTH = 6u;
const JELLY = 7u;

struct Fragment {
    // It must give the very depth that a prepass did.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    // Centroid sampling keeps these inside the face, where the bevel is defined.
    @location(1) @interpolate(perspective, centroid) local: vec3f,
    @location(2) @interpolate(perspective, centroid) local_normal: vec3f,
    @location(3) @interpolate(flat) rotation: vec4f,
    @location(4) @interpolate(flat) extent: vec3f,
    @location(5) @interpolate(flat) albedo: vec3f,
    @location(6) @interpolate(flat) state: u32,
    @location(7) near_shadow: vec3f,
    @location(8) far_shadow: vec3f,
    // On a hull, what the normal gains at the nearest edge, and the distance to that. On cloth or paint, the uv.
    @location(9) edge: vec4f,
    // The place of a `Finish`, whose material is in the state's second byte.
    @location(10) pattern: vec4f,
    // The colour of a mesh's paint.
    @location(11) paint: vec3f,
    // What `sight` gives, and so that no pixel reads a uniform: the haze's range, and a pixel's size at one metre along that.
    @location(12) sight: vec3f,
    @location(13) @interpolate(flat) lens: vec3f,
}

struct Surface {
    albedo: vec3f,
    // In the body's frame.
    normal: vec3f,
    roughness: f32,
    // 1 where a highlight draws its outline.
    outline: f32,
}

// How far into its bevel each point is, at these distances from an edge. `pixel` is a pixel's size in metres.
fn bevel(in: Fragment, inset: vec3f, pixel: f32) -> vec3f {
    let thinnest = min(min(in.extent.x, in.extent.y), in.extent.z);
    let size = min(0.09 * thinnest, 0.004 * in.lens.x);
    // A bevel under a pixel would sparkle: it widens and weakens instead.
    let width = max(size, 1.5 * pixel);
    return saturate(1.0 - inset / width) * sqrt(size / width);
}

fn darken_seam(albedo: vec3f, seam: f32) -> vec3f {
    return albedo * (1.0 - 0.4 * seam * seam * seam);
}

// 1 where the surface turns away from the eye.
fn silhouette(in: Fragment, normal: vec3f, to_eye: vec3f) -> f32 {
    return 1.0 - smoothstep(select(0.3, 0.1, PHASE != OPAQUE), 0.5, dot(rotate(in.rotation, normal), to_eye));
}

// How far into an outline a point is, at so many pixels from an edge. An opaque body's has room for a dark inner line.
fn border(pixels: vec3f) -> vec3f {
    return saturate(select(0.33 * (5.5 - pixels), 1.6 - pixels, PHASE != OPAQUE));
}

// 1 where `value` is positive, with an edge one pixel wide.
fn positive(value: f32) -> f32 {
    return saturate(0.5 + value / max(fwidth(value), 1e-5));
}

// How strongly a material takes the marks that show a spin. Most show it by their own pattern.
fn marking(material: u32) -> f32 {
    return select(select(0.0, 0.45, material == RUBBER), 1.0, material == PLASTIC || material == CLEAR_GLASS);
}

fn paled(in: Fragment, amount: f32) -> vec3f {
    let root = mix(sqrt(in.albedo), vec3f(0.93, 0.91, 0.86), amount * f32((in.state & PLAIN) == 0u) * marking(in.state >> 8u));
    return root * root;
}

fn bevelled(in: Fragment, pixel: f32) -> Surface {
    let across = 1.0 - abs(in.local_normal);
    let inset = in.extent - abs(in.local);
    let slope = bevel(in, inset, pixel) * across;
    let rim = border(inset / pixel) * across;
    let normal = normalize(in.local_normal + slope * sign(in.local));
    let albedo = darken_seam(in.albedo, max(max(slope.x, slope.y), slope.z));
    return Surface(albedo, normal, 0.5, max(max(rim.x, rim.y), rim.z));
}

// Two paler quarters, and on a sphere a cap at each pole, show a spin about any axis.
fn round_surface(in: Fragment, to_eye: vec3f) -> Surface {
    let normal = normalize(in.local_normal);
    let pole = positive(abs(normal.y) - 0.96) * f32(in.extent.y == 0.0);
    let pale = mix(0.24 * positive(normal.x * normal.z), 0.9, pole);
    return Surface(paled(in, pale), normal, 0.32, silhouette(in, normal, to_eye));
}

// A cylinder has bevelled rims, and on each end two paler quarters that show it rolling.
fn cylinder_surface(in: Fragment, to_eye: vec3f, pixel: f32) -> Surface {
    let normal = normalize(in.local_normal);
    let is_end = abs(normal.y) > 0.5;
    let radius = length(in.local.xz);
    let inset = select(in.extent.y - abs(in.local.y), in.extent.x - radius, is_end);
    let over_rim = select(vec3f(0.0, sign(in.local.y), 0.0), vec3f(in.local.x, 0.0, in.local.z) / in.extent.x, is_end);
    let slope = bevel(in, vec3f(inset), pixel).x;
    let hub = positive(0.68 - radius / in.extent.x) * f32(is_end);
    let pale = hub * (0.25 + 0.45 * positive(in.local.x * in.local.z / (in.extent.x * in.extent.x)));
    let outline = max(border(vec3f(inset / pixel)).x, silhouette(in, normal, to_eye) * f32(!is_end));
    return Surface(darken_seam(paled(in, pale), slope), normalize(normal + slope * over_rim), 0.42, outline);
}

fn faceted(in: Fragment, pixel: f32) -> Surface {
    let slope = bevel(in, vec3f(in.edge.w), pixel).x * in.edge.xyz;
    let outline = border(vec3f(in.edge.w / pixel + f32(PHASE == OPAQUE) - 0.4)).x * saturate(4.0 * length(in.edge.xyz));
    return Surface(darken_seam(in.albedo, length(slope)), normalize(in.local_normal + slope), 0.55, outline);
}

// On terrain, the bending of the grid's lines shows the slopes.
fn smoothed(in: Fragment, to_eye: vec3f, distance: f32) -> Surface {
    let normal = normalize(in.local_normal);
    let terrain = f32((in.state & TERRAIN) != 0u);
    let level = saturate(2.0 * rotate(in.rotation, normal).y - 0.5);
    let lines = grid(grid_cell(in.position), view.grid_fine_strength, distance / view.focus) * level;
    let ground = dressed(ground_color(in.albedo, (in.state & BARE) != 0u), in.position.xz + view.ground_origin, lines);
    return Surface(select(in.albedo, ground, terrain > 0.0), normal, mix(0.45, 0.95, terrain), silhouette(in, normal, to_eye));
}

fn painted(in: Fragment, to_eye: vec3f) -> Surface {
    let normal = normalize(in.local_normal);
    return Surface(in.paint * texture_at(in.edge.xy), normal, 0.55, silhouette(in, normal, to_eye));
}

// A gingham check shows how cloth stretches and folds.
fn cloth_surface(in: Fragment, to_eye: vec3f) -> Surface {
    let normal = normalize(in.local_normal);
    let wave = abs(fract(in.edge.xy) - 0.5) - 0.25;
    let bands = saturate(0.5 + wave / max(fwidth(in.edge.xy), vec2f(1e-5)));
    return Surface(paled(in, 0.2 * (bands.x + bands.y)) * select(1.0, 1.0 + 0.5 * weave(10.0 * in.edge.xy), FULL_QUALITY), normal, 0.9, 0.4 * silhouette(in, normal, to_eye));
}

fn jelly(in: Fragment, to_eye: vec3f) -> Surface {
    let normal = normalize(in.local_normal);
    return Surface(in.albedo, normal, 0.24, silhouette(in, normal, to_eye));
}

fn surface_of(in: Fragment, to_eye: vec3f, distance: f32) -> Surface {
    let pixel = in.lens.z * distance;
    switch SHADING {
        case BEVELLED: { return bevelled(in, pixel); }
        case ROUND: { return round_surface(in, to_eye); }
        case CYLINDER: { return cylinder_surface(in, to_eye, pixel); }
        case FACETED: { return faceted(in, pixel); }
        case PAINTED: { return painted(in, to_eye); }
        case CLOTH: { return cloth_surface(in, to_eye); }
        case JELLY: { return jelly(in, to_eye); }
        default: { return smoothed(in, to_eye, distance); }
    }
}
