//! Lines, arrows and labels on one view. Each has a dark edge, so that it shows against sky, floor and bodies.

use egui::{Align2, Color32, Context, FontId, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::{DVec3, Vec3};

use crate::app::viewport::{Panes, ViewState};
use crate::lab::Snapshot;
use crate::render::Camera;

pub const INK: Color32 = Color32::from_rgb(22, 26, 36);
/// How many lines a label may move, to keep clear of the others.
const MOST_SHIFTS: usize = 6;

pub struct Easel<'a> {
    pub view: &'a ViewState,
    pub snapshot: &'a Snapshot,
    pub camera: Camera,
    pub rect: Rect,
    pub shapes: Vec<Shape>,
    context: &'a Context,
    panes: &'a Panes,
    pane: usize,
    /// They go over all else.
    labels: Vec<Shape>,
    taken: Vec<Rect>,
}

impl<'a> Easel<'a> {
    pub fn new(context: &'a Context, view: &'a ViewState, panes: &'a Panes, pane: usize) -> Self {
        let snapshot = &view.overview.lanes[panes.variant(pane).unwrap_or(view.focus)];
        let (camera, rect) = (panes.camera(view.camera), panes.rects[pane]);
        let (shapes, labels, taken) = Default::default();
        Self { view, snapshot, camera, rect, shapes, context, panes, pane, labels, taken }
    }

    pub fn finish(self) -> impl Iterator<Item = Shape> {
        self.shapes.into_iter().chain(self.labels)
    }

    /// Nothing that is far outside the view has a place, since a line to it would be drawn inexactly.
    pub fn place(&self, position: DVec3) -> Option<Pos2> {
        let place = self.panes.place(self.view.camera, self.pane, position);
        place.filter(|place| self.rect.expand(20_000.0).contains(*place))
    }

    /// The points that a metre spans at a position.
    pub fn points_per_metre(&self, position: DVec3) -> f32 {
        0.5 * self.rect.height() / (-self.camera.seen(position).z * (0.5 * self.camera.fov).tan())
    }

    /// The length of the longest arrow, in points.
    pub fn reach(&self) -> f32 {
        (0.24 * self.rect.height()).min(150.0)
    }

    /// A vector's part across the line of sight, in the picture's axes.
    pub fn across(&self, vector: Vec3) -> Vec2 {
        let seen = self.camera.rotation.conjugate() * vector;
        vec2(seen.x, -seen.y)
    }

    pub fn line(&mut self, points: Vec<Pos2>, width: f32, color: Color32) {
        self.shapes.push(Shape::line(points.clone(), Stroke::new(width + 1.6, INK.gamma_multiply(0.6))));
        self.shapes.push(Shape::line(points, Stroke::new(width, color)));
    }

    pub fn dot(&mut self, middle: Pos2, radius: f32, color: Color32) {
        self.shapes
            .extend([Shape::circle_filled(middle, radius + 1.0, INK), Shape::circle_filled(middle, radius, color)]);
    }

    /// The label stands beyond its tip.
    pub fn arrow(&mut self, tail: Pos2, span: Vec2, color: Color32, label: Option<String>) {
        let (tip, along) = (tail + span, span.normalized());
        let head = span.length().min(11.0);
        if head > 1.0 {
            let (neck, side) = (tip - along * head, along.rot90() * 0.45 * head);
            self.line(vec![tail, neck], 2.8, color);
            self.shapes.push(Shape::convex_polygon(vec![tip, neck - side, neck + side], color, Stroke::new(0.8, INK)));
        }
        label.into_iter().for_each(|label| self.label(tip, along, label, color));
    }

    /// A text on a dark ground, beside a place in the direction `away`.
    pub fn label(&mut self, place: Pos2, away: Vec2, text: String, color: Color32) {
        let galley = self.context.fonts_mut(|fonts| fonts.layout_no_wrap(text, FontId::proportional(12.5), color));
        let size = galley.size() + vec2(10.0, 3.0);
        let outwards = away / away.abs().max_elem().max(f32::MIN_POSITIVE);
        let first = Rect::from_center_size(place + outwards * (0.5 * size + Vec2::splat(3.0)), size);
        let line = vec2(0.0, (size.y + 1.0).copysign(away.y));
        let mut rects = (0..MOST_SHIFTS).map(|shifts| first.translate(line * shifts as f32));
        let rect = rects.find(|rect| !self.taken.iter().any(|other| other.intersects(*rect))).unwrap_or(first);
        self.taken.push(rect);
        self.labels.push(Shape::rect_filled(rect, 4, INK.gamma_multiply(0.86)));
        self.labels.push(Shape::galley((rect.center() - 0.5 * galley.size()).round(), galley, color));
    }

    /// A small text with no ground.
    pub fn note(&mut self, place: Pos2, anchor: Align2, text: String, color: Color32) {
        let font = FontId::proportional(12.0);
        self.shapes.push(self.context.fonts_mut(|fonts| Shape::text(fonts, place, anchor, text, font, color)));
    }
}
