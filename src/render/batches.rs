//! Sorts bodies into a few batches of instances, each drawn in one call.

use std::ops::Range;

use glam::{DVec3, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::instance::{Instance, Look, Patterns, Shading, TERRAIN, look, plain};
use super::mesh::{Model, ModelKey, Pool, Pooled};
use super::{Camera, Pond, Solid};
use crate::physics::{AirPocket, BodyKind, Compound, Pose, Shape};

/// A level static box at least this long and wide, in metres, is a floor and carries the grid.
const FLOOR_SIDE: f32 = 8.0;
/// A floor is cropped at multiples of this many metres, so that its pattern stays put as the camera moves.
const CROP_STEP: f64 = 64.0;
/// A round body gets the fine mesh when its radius is more than this share of its distance.
const FINE_ANGLE: f32 = 0.012;

pub(super) struct Batch {
    pub source: Source,
    pub shading: Shading,
    pub instances: Vec<Instance>,
    pub patterns: Patterns,
}

impl Batch {
    fn new(source: Source, shading: Shading) -> Self {
        Self { source, shading, instances: Vec::new(), patterns: Patterns::NONE }
    }
}

pub(super) enum Source {
    Model(Model),
    /// Each instance has its own in the pool, and at most this many.
    Pool(u32),
}

// The batches that always exist. Each coarse one is followed by its fine one.
const BOXES: usize = 0;
const ROUNDS: usize = 1;
const CYLINDERS: usize = 3;
const COILS: usize = 5;
// Each is the first of one batch for each of the pool's classes.
const HULLS: usize = 6;
const MESHES: usize = HULLS + Pool::CLASSES.len();
const FLOORS: usize = MESHES + Pool::CLASSES.len();

/// Kept from frame to frame, so that a steady scene allocates nothing.
pub(super) struct Batches {
    /// The batches above, and then one for each mesh that is too large for the pool.
    all: Vec<Batch>,
    places: FxHashMap<ModelKey, usize>,
    /// The hulls and meshes of the last picture, in order. The next one mostly has the same, and so need not
    /// look them up, or even read them.
    recent: Vec<(Shape, Option<Pooled>)>,
    /// How many of those this picture has come to.
    cursor: usize,
    /// Whether there is a terrain, or a floor that has a material.
    has_other_ground: bool,
}

impl Default for Batches {
    fn default() -> Self {
        let fixed = [
            (Model::Cube, Shading::Bevelled),
            (Model::Round { fine: false }, Shading::Round),
            (Model::Round { fine: true }, Shading::Round),
            (Model::Cylinder { fine: false }, Shading::Cylinder),
            (Model::Cylinder { fine: true }, Shading::Cylinder),
            (Model::Coil, Shading::Round),
        ];
        let pooled = |shading| Pool::CLASSES.map(|most| (Source::Pool(most), shading));
        let all = fixed.map(|(model, shading)| (Source::Model(model), shading)).into_iter();
        let all = all.chain(pooled(Shading::Faceted)).chain(pooled(Shading::Smooth));
        let all = all.chain([(Source::Model(Model::Cube), Shading::Floor)]);
        let all = all.map(|(source, shading)| Batch::new(source, shading)).collect();
        Self { all, places: FxHashMap::default(), recent: Vec::new(), cursor: 0, has_other_ground: false }
    }
}

impl Batches {
    /// Starts a picture. Places in the pool are forgotten if it `was_emptied`.
    pub fn clear(&mut self, was_emptied: bool) {
        // A batch keeps its mesh alive, so those that have gone must be let go.
        if self.all[FLOORS + 1..].iter().any(|batch| batch.instances.is_empty()) {
            self.all.truncate(FLOORS + 1);
            self.places.clear();
        }
        self.all.iter_mut().for_each(|batch| {
            batch.instances.clear();
            batch.patterns = Patterns::NONE;
        });
        self.recent.truncate(if was_emptied { 0 } else { self.cursor });
        self.cursor = 0;
        self.has_other_ground = false;
    }

    /// How many of the picture's shapes are hulls or meshes.
    pub fn irregular_shapes(&self) -> usize {
        self.cursor
    }

    #[inline(always)]
    pub fn push_solid(&mut self, camera: &Camera, pool: &mut Pool, solid: &Solid) {
        let mut pose = solid.pose;
        let mut look = look(solid);
        let (batch, extent, radius) = match *solid.shape {
            Shape::Box { size } if is_floor(solid, size) => {
                let (centre, extent) = crop_floor(pose, 0.5 * size, camera);
                look.1 = look.1.shifted(pose.to_local(centre));
                pose.position = centre;
                self.has_other_ground |= look.1.has_pattern();
                (if look.1.has_pattern() { BOXES } else { FLOORS }, extent, 0.0)
            }
            Shape::Box { size } => (BOXES, 0.5 * size, 0.0),
            Shape::Sphere { radius } => (ROUNDS + detail(camera, pose, radius), Vec3::ZERO, radius),
            Shape::Capsule { radius, length } => {
                (ROUNDS + detail(camera, pose, radius), 0.5 * length * Vec3::Y, radius)
            }
            Shape::Cylinder { radius, length } => {
                (CYLINDERS + detail(camera, pose, radius), Vec3::new(radius, 0.5 * length, radius), 0.0)
            }
            Shape::Hull(ref hull) => match self.pooled(pool, solid.shape) {
                // A negative radius moves no vertex. It tells the shader how wide a bevel suits the hull.
                Some(pooled) => (HULLS + pooled.class(), pooled.extent(), -pooled.half_thickness),
                None => (self.place(Model::Hull(hull.clone())), Vec3::ONE, 0.0),
            },
            Shape::Mesh(ref mesh) => {
                if solid.kind == BodyKind::Static && is_terrain(*solid) {
                    look.0[3] |= TERRAIN;
                    self.has_other_ground = true;
                }
                let is_painted = solid.is_bare && !solid.is_ghost && !solid.is_glass && mesh.paint().is_some();
                match (!is_painted).then(|| self.pooled(pool, solid.shape)).flatten() {
                    None if is_painted => (self.place(Model::Painted(mesh.clone())), Vec3::ONE, 0.0),
                    Some(pooled) => (MESHES + pooled.class(), pooled.extent(), 0.0),
                    None => (self.place(Model::Mesh(mesh.clone())), Vec3::ONE, 0.0),
                }
            }
            Shape::Compound(ref compound) => return self.push_parts(camera, pool, *solid, compound),
        };
        self.push(batch, camera, pose, look, extent, radius);
    }

    #[inline(never)]
    fn push_parts(&mut self, camera: &Camera, pool: &mut Pool, solid: Solid, compound: &Compound) {
        for (index, part) in compound.parts().iter().enumerate() {
            let pose =
                Pose { position: solid.pose.to_world(part.position), rotation: solid.pose.rotation * part.rotation };
            self.push_solid(
                camera,
                pool,
                &Solid { shape: &part.shape, pose, finish: solid.finish.of_part(part, index), ..solid },
            );
        }
    }

    #[inline(always)]
    fn pooled(&mut self, pool: &mut Pool, shape: &Shape) -> Option<Pooled> {
        self.cursor += 1;
        match self.recent.get(self.cursor - 1) {
            Some((recent, pooled)) if recent == shape => *pooled,
            _ => self.look_up(pool, shape),
        }
    }

    #[cold]
    fn look_up(&mut self, pool: &mut Pool, shape: &Shape) -> Option<Pooled> {
        let pooled = pool.place(shape);
        match self.recent.get_mut(self.cursor - 1) {
            Some(recent) => *recent = (shape.clone(), pooled),
            None => self.recent.push((shape.clone(), pooled)),
        }
        pooled
    }

    pub fn push_pond(&mut self, camera: &Camera, pond: &Pond) {
        let pose = Pose { position: pond.centre, ..Pose::default() };
        let (position, extent) = crop_floor(pose, 0.5 * pond.size, camera);
        self.push(BOXES, camera, Pose { position, ..pose }, plain(pond.color), extent, 0.0);
    }

    /// It is shown as it was `lag` seconds ago, and a little too large, so that no water shows between two.
    pub fn push_air(&mut self, camera: &Camera, pocket: &AirPocket, lag: f32) {
        let position = pocket.pose.position - (pocket.velocity * lag).as_dvec3();
        self.push(BOXES, camera, Pose { position, ..pocket.pose }, plain([0; 3]), 0.55 * pocket.size, 0.0);
    }

    /// A plain capsule. With both ends at one place it is a ball.
    pub fn push_rod(&mut self, camera: &Camera, ends: [DVec3; 2], radius: f32, color: [u8; 3]) {
        let (pose, half_length) = between(ends);
        self.push(ROUNDS + detail(camera, pose, radius), camera, pose, plain(color), half_length * Vec3::Y, radius);
    }

    /// A plain cylinder.
    pub fn push_pin(&mut self, camera: &Camera, ends: [DVec3; 2], radius: f32, color: [u8; 3]) {
        let (pose, half_length) = between(ends);
        let extent = Vec3::new(radius, half_length, radius);
        self.push(CYLINDERS + detail(camera, pose, radius), camera, pose, plain(color), extent, 0.0);
    }

    pub fn push_coil(&mut self, camera: &Camera, ends: [DVec3; 2], radius: f32, wire: f32, color: [u8; 3]) {
        let (pose, half_length) = between(ends);
        self.push(COILS, camera, pose, plain(color), Vec3::new(radius, half_length, radius), wire);
    }

    #[inline(always)]
    fn push(&mut self, batch: usize, camera: &Camera, pose: Pose, look: Look, extent: Vec3, radius: f32) {
        let batch = &mut self.all[batch];
        batch.patterns.add(look.1);
        batch.instances.push(Instance::new(camera, pose, look, extent, radius));
    }

    fn place(&mut self, model: Model) -> usize {
        *self.places.entry(model.key()).or_insert_with(|| {
            let shading = if matches!(model, Model::Painted(_)) { Shading::Painted } else { Shading::Smooth };
            self.all.push(Batch::new(Source::Model(model), shading));
            self.all.len() - 1
        })
    }

    pub fn floors(&self) -> usize {
        self.all[FLOORS].instances.len()
    }

    pub fn drop_patterns(&mut self) {
        self.all.iter_mut().for_each(|batch| batch.patterns = Patterns::NONE);
    }

    /// The heights of the bottom and the top of the floor from the camera, if there is just one.
    pub fn lone_floor(&self) -> Option<[f32; 2]> {
        let [Instance { position, extent, .. }] = self.all[FLOORS].instances[..] else { return None };
        Some([position.y - extent.y, position.y + extent.y])
    }

    /// Without any, a grid floats in its place.
    pub fn has_ground(&self) -> bool {
        self.has_other_ground || self.floors() > 0
    }

    /// The batches that are not empty, each with its place among all the instances.
    pub fn iter(&self) -> impl Iterator<Item = (&Batch, Range<u32>)> + Clone {
        self.all.iter().filter(|batch| !batch.instances.is_empty()).scan(0, |next, batch| {
            let first = *next;
            *next += batch.instances.len() as u32;
            Some((batch, first..*next))
        })
    }
}

/// The pose whose Y axis runs from one end to the other, and half the distance between them.
fn between([start, end]: [DVec3; 2]) -> (Pose, f32) {
    let span = (end - start).as_vec3();
    let rotation = Quat::from_rotation_arc(Vec3::Y, span.normalize_or(Vec3::Y));
    (Pose { position: start.midpoint(end), rotation }, 0.5 * span.length())
}

/// 1 if a round shape needs the fine mesh, and otherwise 0.
#[inline(always)]
fn detail(camera: &Camera, pose: Pose, radius: f32) -> usize {
    usize::from(radius * radius > FINE_ANGLE * FINE_ANGLE * pose.position.distance_squared(camera.position) as f32)
}

#[inline(always)]
fn is_ground(solid: &Solid, size: Vec3) -> bool {
    solid.kind == BodyKind::Static && !solid.is_ghost && !solid.is_glass && size.x.min(size.z) >= FLOOR_SIDE.max(size.y)
}

fn is_terrain(solid: Solid) -> bool {
    let [low, high] = solid.shape.local_bounds();
    is_ground(&solid, high - low)
}

#[inline(always)]
pub(super) fn is_floor(solid: &Solid, size: Vec3) -> bool {
    is_ground(solid, size) && (solid.pose.rotation * Vec3::Y).y > 0.999_999
}

/// The centre and extent of the part of a floor that the haze does not hide. Triangles that are
/// kilometres wide interpolate too coarsely for the grid and the shadows.
fn crop_floor(pose: Pose, extent: Vec3, camera: &Camera) -> (DVec3, Vec3) {
    let rotation = pose.rotation.as_dquat().normalize();
    let eye = rotation.conjugate() * (camera.position - pose.position);
    let reach = f64::from(100.0 * camera.focus + if camera.is_flat { 0.0 } else { 300.0 });
    let extent = extent.as_dvec3();
    let corners = [((eye - reach) / CROP_STEP).floor(), ((eye + reach) / CROP_STEP).ceil()];
    let [low, high] = corners.map(|corner| (corner * CROP_STEP).clamp(-extent, extent));
    (pose.position + rotation * low.midpoint(high), (0.5 * (high - low)).as_vec3())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::{Hull, Mesh, Part};

    fn batches_seen_from(eye: DVec3, shapes: &[Shape], kind: BodyKind, position: DVec3) -> Batches {
        let (mut batches, mut pool) = (Batches::default(), Pool::new(64));
        let camera = Camera { position: eye, rotation: Quat::IDENTITY, fov: 1.0, focus: 10.0, is_flat: false };
        let solid = |shape| Solid { kind, ..Solid::new(shape, Pose { position, ..Pose::default() }, [0; 3]) };
        shapes.iter().for_each(|shape| batches.push_solid(&camera, &mut pool, &solid(shape)));
        batches
    }

    #[test]
    fn draw_calls_do_not_grow_with_bodies_or_their_sizes() {
        let of_size =
            |r| [Shape::cuboid(r, 1.0, 2.0), Shape::Sphere { radius: r }, Shape::Capsule { radius: r, length: 1.0 }];
        let shapes: Vec<Shape> = (1..=1000).flat_map(|size| of_size(size as f32 * 0.01)).collect();
        let batches = batches_seen_from(DVec3::Z * 20.0, &shapes, BodyKind::Dynamic, DVec3::ZERO);
        assert_eq!(batches.iter().count(), 3);
        assert_eq!(batches.iter().last().unwrap().1.end, 3000);
    }

    #[test]
    fn draw_calls_do_not_grow_with_distinct_hulls_and_meshes() {
        let shapes = |size: u16| {
            let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z * f32::from(size)];
            let hull = Shape::Hull(Hull::new(&points).unwrap());
            let parts = vec![Part::new(hull.clone()), Part::new(Shape::cuboid(1.0, 1.0, 1.0))];
            let mesh = Mesh::new(points.into(), vec![[0, 1, 3]]).unwrap();
            [hull, Shape::Mesh(mesh), Shape::Compound(Compound::new(parts).unwrap())]
        };
        let shapes: Vec<_> = (1..=100).flat_map(shapes).collect();
        let batches = batches_seen_from(DVec3::Z, &shapes, BodyKind::Dynamic, DVec3::ZERO);
        assert_eq!(batches.iter().map(|(_, range)| range).collect::<Vec<_>>(), [0..100, 100..300, 300..400]);
        let firsts = Vec::from_iter(batches.all[HULLS].instances.iter().map(|instance| instance.extent.x));
        assert_eq!(firsts[..4], [0.0, 0.0, 13.0, 13.0]);
    }

    #[test]
    fn a_hull_that_the_pool_has_no_room_for_gets_a_call_which_goes_when_it_does() {
        let rock = Shape::Hull(Hull::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).unwrap());
        let (mut batches, mut pool) = (Batches::default(), Pool::new(0));
        let camera = Camera { position: DVec3::Z, rotation: Quat::IDENTITY, fov: 1.0, focus: 10.0, is_flat: false };
        (0..2).for_each(|_| batches.push_solid(&camera, &mut pool, &Solid::new(&rock, Pose::default(), [0; 3])));
        assert_eq!(batches.all[FLOORS + 1].instances.len(), 2);
        (0..2).for_each(|_| batches.clear(false));
        assert_eq!((batches.all.len(), batches.recent.len()), (FLOORS + 1, 0));
    }

    #[test]
    fn a_millimetre_shows_ninety_kilometres_from_the_origin() {
        let (cube, far) = (Shape::cuboid(1.0, 1.0, 1.0), DVec3::X * 90_000.0);
        let batches = batches_seen_from(far, &[cube], BodyKind::Dynamic, far + DVec3::X * 0.001);
        assert!((batches.all[BOXES].instances[0].position.x - 0.001).abs() < 1e-7);
    }

    #[test]
    fn a_huge_floor_is_cropped_around_the_camera_and_keeps_its_top() {
        let slab = Shape::cuboid(1e6, 2.0, 1e6);
        let eye = DVec3::new(40_000.0, 3.0, 0.0);
        let floor = batches_seen_from(eye, &[slab], BodyKind::Static, DVec3::NEG_Y).all[FLOORS].instances[0];
        assert_eq!(floor.position + floor.extent * Vec3::Y, Vec3::new(0.0, -3.0, 0.0));
        assert!(floor.extent.x < 2000.0);
    }
}
