//! Keeping a scene's subject in view, when its camera was aimed at another moment of the run.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Scene, View};
use crate::physics::BodyKind;
use crate::physics::math::Portable;

impl View {
    /// Whether a point is in the middle part of the picture, which no panel covers in a window of any usual shape.
    fn sees(&self, point: DVec3) -> bool {
        (point - self.position).angle_between(self.target - self.position) < f64::from(0.5 * self.fov.to_radians())
    }
}

impl Scene {
    pub(crate) fn positions(&self) -> impl Iterator<Item = (&str, DVec3)> {
        self.bodies.iter().map(|body| (&*body.name, body.def.position))
    }

    /// If the camera saw its subject where it was `shown`, and does not where the scene has it, moves it along.
    ///
    /// The subject is whatever keys drive, or else every dynamic body.
    pub(crate) fn keep_in_view<'a>(&mut self, shown: impl Iterator<Item = (&'a str, DVec3)>) {
        let Some(view) = &mut self.camera else { return };
        let shown: FxHashMap<_, _> = shown.filter(|(_, position)| view.sees(*position)).collect();
        let moves = |is_subject: &dyn Fn(usize) -> bool| -> Vec<_> {
            let bodies = self.bodies.iter().enumerate();
            let subjects = bodies.filter(|(index, body)| body.def.kind == BodyKind::Dynamic && is_subject(*index));
            subjects.filter_map(|(_, body)| Some([*shown.get(&*body.name)?, body.def.position])).collect()
        };
        let drives = self.joints.iter().filter(|joint| joint.binding.is_some());
        let driven: FxHashSet<_> = drives.flat_map(|joint| joint.bodies()).collect();
        let driven_moves = moves(&|index| driven.contains(&index));
        let moves = if driven_moves.is_empty() { moves(&|_| true) } else { driven_moves };
        let shortest = moves.iter().map(|[from, to]| to - from).min_by(|a, b| a.length().order(&b.length()));
        if let Some(shift) = shortest.filter(|_| !moves.iter().any(|[_, to]| view.sees(*to))) {
            let shift = (shift * 1e4).round() / 1e4;
            (view.position, view.target) = (view.position + shift, view.target + shift);
        }
    }
}
