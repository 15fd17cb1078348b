//! Dots, arrows and boxes in one view, and the choice of which to draw when there are too many.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec2, Vec3};

use crate::lab::Snapshot;
use crate::physics::BodyId;
use crate::render::{Camera, Line, corner_sides};

/// In sRGB.
pub type Rgb = [u8; 3];

// Any two stay apart for people with any of the three kinds of colour blindness, as `legibility.rs` checks.
pub const RED: Rgb = [207, 44, 30];
pub const ORANGE: Rgb = [238, 126, 30];
pub const YELLOW: Rgb = [244, 228, 74];
pub const GREEN: Rgb = [0, 170, 130];
pub const CYAN: Rgb = [110, 229, 255];
pub const BLUE: Rgb = [40, 90, 235];
pub const VIOLET: Rgb = [168, 124, 249];
pub const PINK: Rgb = [228, 142, 205];
pub const WHITE: Rgb = [255; 3];
pub const CATEGORIES: [Rgb; 8] = [BLUE, ORANGE, GREEN, PINK, YELLOW, CYAN, RED, VIOLET];
pub const AXES: [Rgb; 3] = [RED, GREEN, BLUE];

/// More of one kind of mark than this would only hide each other.
const MOST_ITEMS: usize = 1000;

/// A colour that differs from those of the nearby numbers.
pub fn category(number: usize) -> Rgb {
    CATEGORIES[number % CATEGORIES.len()]
}

pub struct DebugDraw<'a> {
    pub snapshot: &'a Snapshot,
    pub progress: f32,
    /// Multiplies the size of dots, and of all that is measured by [`DebugDraw::span`].
    pub scale: f32,
    /// Whether there were too many to draw, so that only the nearest were.
    pub is_cut: bool,
    camera: Camera,
    size: Vec2,
    lines: Vec<Line>,
    /// Drawn over the lines.
    dots: Vec<Line>,
}

impl<'a> DebugDraw<'a> {
    pub fn new(snapshot: &'a Snapshot, progress: f32, camera: Camera, size: Vec2) -> Self {
        Self { snapshot, progress, scale: 1.0, is_cut: false, camera, size, lines: Vec::new(), dots: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<Line> {
        self.lines.append(&mut self.dots);
        self.lines
    }

    /// The items that are in view, from far to near, and only the nearest if there are too many.
    /// `sphere` gives an item's place and its reach.
    pub fn visible<T>(&mut self, items: impl Iterator<Item = T>, sphere: impl Fn(&T) -> (DVec3, f32)) -> Vec<T> {
        let half = self.camera.half_extent(self.size);
        let in_view = |item: T| {
            let (place, reach) = sphere(&item);
            let seen = self.camera.seen(place);
            let fits = (seen.truncate().abs() - reach).cmple(half * (reach - seen.z)).all();
            fits.then(|| (seen.length() - reach, item))
        };
        let mut items: Vec<_> = items.filter_map(in_view).collect();
        if items.len() > MOST_ITEMS {
            items.select_nth_unstable_by(MOST_ITEMS, |a, b| a.0.total_cmp(&b.0));
            items.truncate(MOST_ITEMS);
            self.is_cut = true;
        }
        items.sort_by(|a, b| b.0.total_cmp(&a.0));
        items.into_iter().map(|(_, item)| item).collect()
    }

    /// Where a point of a body is drawn, given where it is at the end of the step.
    pub fn carried(&self, body: BodyId, point: DVec3) -> DVec3 {
        let body = self.snapshot.body(body).filter(|_| self.progress < 1.0);
        body.map_or(point, |body| body.pose(self.progress).to_world(body.pose(1.0).to_local(point)))
    }

    /// The length in metres that spans this many points at a place.
    pub fn span(&self, points: f32, place: DVec3) -> f32 {
        self.scale * points * 2.0 * (0.5 * self.camera.fov).tan() * place.distance(self.camera.eye(place)) as f32
            / self.size.y
    }

    pub fn dot(&mut self, place: DVec3, width: f32, [red, green, blue]: Rgb) {
        self.dots.push(Line { ends: [place; 2], width: self.scale * width, color: [red, green, blue, 255] });
    }

    pub fn line(&mut self, ends: [DVec3; 2], width: f32, [red, green, blue]: Rgb, opacity: f32) {
        self.lines.push(Line { ends, width, color: [red, green, blue, (255.0 * opacity) as u8] });
    }

    /// Draws nothing if it would be too short to see.
    pub fn arrow(&mut self, tail: DVec3, vector: Vec3, color: Rgb) {
        let tip = tail + vector.as_dvec3();
        let length = vector.length();
        if length > self.span(2.0, tail) {
            let back = -vector * (self.span(6.0, tip) / length).min(0.4);
            let side = 0.5 * back.cross((tip - self.camera.eye(tip)).as_vec3().normalize_or_zero());
            for end in [-vector, back + side, back - side] {
                self.line([tip + end.as_dvec3(), tip], 0.6 + 1.2 * self.scale, color, 1.0);
            }
        }
    }

    pub fn axes(&mut self, origin: DVec3, rotation: Quat, length: f32, width: f32) {
        for (axis, color) in Vec3::AXES.into_iter().zip(AXES) {
            self.line([origin, origin + (rotation * axis * length).as_dvec3()], width, color, 1.0);
        }
    }

    /// The twelve edges of a box. `place` puts its corners in the world.
    pub fn wire_box(&mut self, [low, high]: [Vec3; 2], place: impl Fn(Vec3) -> DVec3, color: Rgb, opacity: f32) {
        let corners: [_; 8] = std::array::from_fn(|index| place(Vec3::select(corner_sides(index), high, low)));
        for (index, bit) in (0..8).flat_map(|index| [1, 2, 4].map(|bit| (index, bit))) {
            if index & bit == 0 {
                self.line([corners[index], corners[index | bit]], 1.3, color, opacity);
            }
        }
    }
}

pub fn ring(centre: DVec3, normal: Vec3, radius: f32) -> impl Iterator<Item = [DVec3; 2]> {
    /// A circle of this many lines looks round at any size on screen.
    const SEGMENTS: u8 = 48;
    let (x, y) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
    let point = move |index: u8| {
        let (sin, cos) = (TAU * f32::from(index) / f32::from(SEGMENTS)).sin_cos();
        centre + (radius * (x * cos + y * sin)).as_dvec3()
    };
    (0..SEGMENTS).map(move |index| [point(index), point(index + 1)])
}
