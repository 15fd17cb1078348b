//! The collision test of one pair of bodies, by whichever methods the settings ask for.

mod prediction;
mod seams;

use rustc_hash::FxHashMap;

use super::AxisHint;
use super::manifold::{ContactParameters, Manifold};
use super::point_cache::PointCache;
use crate::physics::body::{Bodies, Body, Frame};
use crate::physics::collision::broad_phase::BroadPhase;
use crate::physics::collision::filter::Filter;
use crate::physics::collision::shapes::{Composite, Detector, Hint, LocalManifold};
use crate::physics::math::Transform;
use crate::physics::settings::{Ccd, ManifoldMethod, Settings};
use crate::physics::shape::Shape;

/// A manifold on a flat face is kept until the bodies move this share of the smaller one's thickness.
/// Keeping it saves the collision test and holds the points still. The idea is Box3D's contact recycling.
const FLAT_RECYCLE_SHARE: f32 = 0.02;
/// On an edge or a curve the normal turns as the bodies move, so the manifold goes stale sooner.
const CURVED_RECYCLE_SHARE: f32 = 0.004;
/// Bodies that are apart are tested again before the gap can fall below this share of the margin.
const SURE_MARGIN_SHARE: f32 = 0.75;

/// Speculative contacts look no further ahead than this, in metres, which keeps them far below an unused point's separation.
const MAX_LOOKAHEAD: f32 = 1e4;

pub(crate) type PointCaches = FxHashMap<[u32; 2], PointCache>;
pub(super) type BodyAndFrame<'a> = (&'a Body, &'a Frame);

/// What one thread's tests produce.
#[derive(Default)]
pub(crate) struct TestOutput {
    pub manifolds: Vec<Manifold>,
    pub caches: Vec<([u32; 2], PointCache)>,
    pub composite: Composite,
}

impl TestOutput {
    pub fn clear(&mut self) {
        self.manifolds.clear();
        self.caches.clear();
    }
}

pub(crate) struct PairTest<'a> {
    pub settings: &'a Settings,
    pub caches: &'a PointCaches,
    pub bodies: &'a Bodies,
    pub filter: &'a Filter,
    pub broad_phase: &'a BroadPhase,
}

impl PairTest<'_> {
    /// Whether the pair needs a test in this step whatever its odometers say.
    #[inline]
    pub(super) fn is_urgent(&self, first: BodyAndFrame, second: BodyAndFrame) -> bool {
        self.lookahead(first, second) > 0.0 || self.is_fast(first, second)
    }

    /// How far past the margin speculative contacts must look. The margin itself covers slow bodies.
    #[inline]
    fn lookahead(&self, (a, frame_a): BodyAndFrame, (b, frame_b): BodyAndFrame) -> f32 {
        if self.settings.ccd != Ccd::Speculative {
            return 0.0;
        }
        let swing = |body: &Body, frame: &Frame| body.velocity.angular().length() * body.swing_radius(frame);
        let speed = a.velocity.linear().distance(b.velocity.linear()) + swing(a, frame_a) + swing(b, frame_b);
        let reach = speed * self.settings.time_step();
        if reach > 0.25 * frame_a.margin().min(frame_b.margin()) { reach.min(MAX_LOOKAHEAD) } else { 0.0 }
    }

    /// Appends the bodies' manifolds, and returns how far the bodies may move before those are stale.
    pub(super) fn run(&self, pair: [u32; 2], view: &Transform, axis: &mut AxisHint, results: &mut TestOutput) -> f32 {
        let [first, second] = pair.map(|body| self.bodies.get(body));
        let start = results.manifolds.len();
        let separation = self.at(pair, ([first.1, second.1], view), axis, results);
        if self.is_fast(first, second) {
            self.predict(pair, separation, axis.get(), start, results);
            return 0.0;
        }
        let slacks = results.manifolds[start..].iter().map(|manifold| manifold.parameters.recycle_distance);
        slacks.reduce(f32::min).unwrap_or(separation - SURE_MARGIN_SHARE * first.1.margin().min(second.1.margin()))
    }

    /// Appends the manifolds that the bodies have in these frames, and returns a distance that they are at least apart.
    /// `view` is the first frame's of the second.
    #[inline]
    pub fn at(
        &self,
        pair: [u32; 2],
        ([frame_a, frame_b], view): ([&Frame; 2], &Transform),
        axis: &mut AxisHint,
        results: &mut TestOutput,
    ) -> f32 {
        let [a, b] = pair.map(|body| self.bodies.get(body).0);
        let (first, second) = ((a, frame_a), (b, frame_b));
        let method = self.settings.manifold;
        let near = frame_a.margin().min(frame_b.margin());
        let lookahead = self.lookahead(first, second);
        let margin = near + lookahead;
        let b_in_a = a.shape_view(b, view);
        if !frame_a.is_dynamic() {
            self.find_seams(pair, [frame_a, frame_b], &mut results.composite);
        }
        let recycles = method == ManifoldMethod::Clip && lookahead == 0.0;
        let mut next_cache = PointCache::default();
        let start = results.manifolds.len();
        let keep = |local: &mut LocalManifold| {
            if method == ManifoldMethod::Cache {
                self.caches.get(&pair).unwrap_or(&PointCache::default()).extend(local, &b_in_a, near, &mut next_cache);
            }
            let recycle_distance = if recycles { recycle_distance(local, frame_a, frame_b, near) } else { 0.0 };
            results.manifolds.push(Manifold::new(local, b, view, parameters(a, second, local, recycle_distance)));
        };
        let separation =
            self.collide([&a.collider, &b.collider], &b_in_a, [margin, near], axis, &mut results.composite, keep);
        if method == ManifoldMethod::Cache && results.manifolds.len() > start {
            results.caches.push((pair, next_cache));
        }
        separation
    }

    /// Reports each local manifold, and returns a distance that the shapes are at least apart.
    #[inline]
    fn collide(
        &self,
        shapes: [&Shape; 2],
        b_in_a: &Transform,
        [margin, near]: [f32; 2],
        axis: &mut AxisHint,
        composite: &mut Composite,
        mut report: impl FnMut(&mut LocalManifold),
    ) -> f32 {
        let detector = Detector { detection: self.settings.detection, method: self.settings.manifold };
        let (Some(a), Some(b), false) = (shapes[0].convex(), shapes[1].convex(), composite.has_neighbours()) else {
            return composite.collide(&detector, shapes, b_in_a, [margin, margin + near], report);
        };
        let mut hint = Hint { axis: axis.get(), facet: axis.facet };
        let mut local = detector.collide(&a, &b, b_in_a, margin, Some(&mut hint));
        *axis = AxisHint::new(local.normal, hint.facet);
        if !local.is_empty() {
            report(&mut local);
        }
        local.separation
    }
}

fn recycle_distance(local: &LocalManifold, a: &Frame, b: &Frame, margin: f32) -> f32 {
    let share = if local.flat { FLAT_RECYCLE_SHARE } else { CURVED_RECYCLE_SHARE };
    // Past half the margin, the bodies could meet at points that the manifold lacks.
    (share * b.thickness.min(a.radius)).min(0.5 * margin)
}

/// Mixes the two bodies' materials.
fn parameters(a: &Body, (b, frame_b): BodyAndFrame, local: &LocalManifold, recycle_distance: f32) -> ContactParameters {
    let radius = if local.rolling_radius > 0.0 { local.rolling_radius } else { frame_b.thickness };
    ContactParameters {
        friction: (a.friction * b.friction).sqrt(),
        restitution: a.restitution.max(b.restitution),
        rolling_lever: a.rolling_resistance.max(b.rolling_resistance) * radius,
        recycle_distance,
    }
}
