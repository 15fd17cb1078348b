//! How the variants share the screen. All places and sizes are in egui's points.

use egui::{Pos2, Rect, vec2};
use glam::{DVec3, Vec2};

use crate::lab::BodyState;
use crate::physics::BodyKind;
use crate::render::{Camera, Ray};

/// The space between two panes, in points.
pub const GAP: f32 = 6.0;
/// The narrowest and widest shapes that a subject is taken to have, as width over height.
const ASPECTS: [f32; 2] = [0.5, 1.7];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// Whether the variants share one view, as ghosts.
    pub is_overlaid: bool,
    /// How wide a view must be to show the subject, in heights.
    aspect: f32,
}

/// The views of one frame. All are one size.
#[derive(Clone, Debug)]
pub struct Panes {
    pub rects: Vec<Rect>,
    /// How much wider than the orbit's their camera must see, for the subject to fit.
    widening: f32,
}

impl Layout {
    /// Fits the bodies that the camera would see in a wide window.
    pub fn fitting(camera: &Camera, bodies: &[BodyState], is_overlaid: bool) -> Self {
        let subjects = bodies.iter().filter(|body| body.kind != BodyKind::Static || body.reach() < 0.4 * camera.focus);
        let aspects = subjects.filter_map(|body| {
            let seen = camera.seen(body.pose(1.0).position);
            let half_height = -seen.z * (0.5 * camera.fov).tan();
            (seen.x.abs() < 1.8 * half_height).then(|| 1.05 * (seen.x.abs() + 0.8 * body.reach()) / half_height)
        });
        Self { is_overlaid, aspect: aspects.fold(ASPECTS[0], f32::max).min(ASPECTS[1]) }
    }

    /// The grid in which the subject comes out largest.
    pub fn panes(self, area: Rect, variants: usize) -> Panes {
        let count = if self.is_overlaid { 1 } else { variants };
        let cell = |columns: usize| {
            let cells = vec2(columns as f32, count.div_ceil(columns) as f32);
            ((area.size() + vec2(GAP, GAP)) / cells - vec2(GAP, GAP)).max(vec2(1.0, 1.0))
        };
        let fit = |columns: &usize| cell(*columns).y.min(cell(*columns).x / self.aspect);
        let choices = (1..=count).filter(|columns| *columns <= 2 || *columns == count);
        let columns = choices.max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or(1);
        let size = cell(columns);
        let place = |index: usize| vec2((index % columns) as f32, (index / columns) as f32) * (size + vec2(GAP, GAP));
        Panes {
            rects: (0..count).map(|index| Rect::from_min_size(area.min + place(index), size)).collect(),
            widening: if count > 1 { (size.y / fit(&columns)).min(3.0) } else { 1.0 },
        }
    }
}

impl Panes {
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.rects[0].width(), self.rects[0].height())
    }

    /// The part of a view that the orbit's own field of view spans.
    pub fn framed_size(&self) -> Vec2 {
        self.size() / self.widening
    }

    pub fn at(&self, place: Pos2) -> Option<usize> {
        self.rects.iter().position(|rect| rect.contains(place))
    }

    /// The variant that a pane shows, unless there is one pane for all.
    pub fn variant(&self, pane: usize) -> Option<usize> {
        (self.rects.len() > 1).then_some(pane)
    }

    pub fn camera(&self, orbit: Camera) -> Camera {
        Camera { fov: 2.0 * (self.widening * (0.5 * orbit.fov).tan()).atan(), ..orbit }
    }

    /// Where a position is drawn, unless it is behind the camera.
    pub fn place(&self, orbit: Camera, pane: usize, position: DVec3) -> Option<Pos2> {
        let camera = self.camera(orbit);
        let rect = self.rects.get(pane)?;
        let seen = camera.seen(position);
        let offset = 0.5 * self.size() * seen.truncate() / (-seen.z * camera.half_extent(self.size()));
        (seen.z < 0.0).then(|| rect.center() + vec2(offset.x, -offset.y))
    }

    /// `place` may be outside the pane, as when a drag has left it.
    pub fn ray(&self, orbit: Camera, pane: usize, place: Pos2) -> Ray {
        let inside = place - self.rects.get(pane).unwrap_or(&self.rects[0]).min;
        self.camera(orbit).ray(Vec2::new(inside.x, inside.y), self.size())
    }
}

pub fn rect_of_size(size: Vec2) -> Rect {
    Rect::from_min_size(Pos2::ZERO, vec2(size.x, size.y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn towers_stand_in_a_row_and_wide_scenes_make_a_grid() {
        let area = Rect::from_min_size(Pos2::ZERO, vec2(1000.0, 480.0));
        for (aspect, columns) in [(0.5, 4), (1.2, 2), (1.7, 2)] {
            let rects = Layout { is_overlaid: false, aspect }.panes(area, 4).rects;
            assert_eq!(rects.iter().filter(|rect| rect.top() == 0.0).count(), columns);
            assert!(rects[3].max.distance(area.max) < 0.01);
        }
    }
}
