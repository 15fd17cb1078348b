//! Counts, the time of each stage of a step, and the rate of frames.

use std::time::Duration;

use egui::{Rect, Sense, Ui, vec2};

use super::widgets::{fact, reading};
use super::{Fold, Folds, WorldView, theme};
use crate::lab::Snapshot;
use crate::physics::{BodyKind, Stats};

/// Frames are counted over this many seconds.
const COUNTING_TIME: f64 = 1.0;

/// The rate of frames while the world moves. At other times the window draws only on input.
#[derive(Default)]
pub struct FrameRate {
    /// The time and the number of the frame at which counting began.
    since: Option<(f64, u64)>,
    /// The time and the number of the last frame. The passes of one frame share its time.
    last: (f64, u64),
    latest: Option<f64>,
}

impl FrameRate {
    fn update(&mut self, moving: bool, time: f64) {
        let frame = self.last.1 + u64::from(time != self.last.0);
        self.last = (time, frame);
        let (start, first) = *self.since.get_or_insert(self.last);
        if !moving {
            *self = Self::default();
        } else if time - start >= COUNTING_TIME {
            self.since = Some(self.last);
            self.latest = Some((frame - first) as f64 / (time - start));
        }
    }
}

pub fn fold(ui: &mut Ui, view: &WorldView, folds: &mut Folds, frames: &mut FrameRate) {
    let tip = "See how much is being simulated and where the time goes, when a scene runs slowly.";
    folds.show(ui, Fold::Statistics, "Statistics", tip, |ui| show(ui, view, frames));
}

fn show(ui: &mut Ui, view: &WorldView, frames: &mut FrameRate) {
    let Snapshot { stats, bodies, joints, .. } = view.snapshot;
    ui.spacing_mut().item_spacing.y = 4.0;
    let awake = bodies.iter().filter(|body| body.kind == BodyKind::Dynamic && !body.asleep).count();
    let bodies = format!("{}  ({awake} awake)", bodies.len());
    fact(
        ui,
        "Bodies",
        &bodies,
        "This counts all the bodies, and those that are being simulated. Only those cost much time.",
    );
    fact(
        ui,
        "Contacts",
        &stats.contacts.to_string(),
        "This counts the pairs of bodies that touch. Each adds to the solver's work.",
    );
    fact(ui, "Joints", &joints.len().to_string(), "This counts the joints that have not broken.");
    stages(ui, stats);

    ui.separator();
    frames.update(view.is_moving, ui.ctx().time());
    let unknown = if frames.since.is_some() { "…" } else { "idle" };
    let rate = frames.latest.map_or(unknown.to_owned(), |rate| format!("{rate:.0} per second"));
    fact(ui, "Frames", &rate, "This is how often the picture is drawn, which happens only while something changes.");
}

fn stages(ui: &mut Ui, stats: &Stats) {
    let stages = [
        (
            "Near pairs (broad phase)",
            stats.broad_phase,
            [122, 168, 232],
            "This time goes on finding the pairs of bodies that might touch.",
        ),
        (
            "Contacts (narrow phase)",
            stats.narrow_phase,
            [92, 200, 188],
            "This time goes on finding exactly where those pairs touch.",
        ),
        ("Motion (solver)", stats.solve, [244, 190, 96], "This time goes on turning contacts and joints into motion."),
        (
            "Cloth and liquid (matter)",
            stats.matter,
            [178, 148, 226],
            "This time goes on cloth, soft bodies, particles and liquid.",
        ),
        (
            "Fast bodies and sleep",
            stats.finish,
            [240, 134, 112],
            "This time goes on checking the paths of fast bodies (CCD), and on putting still ones to sleep.",
        ),
    ];
    let milliseconds = |time: Duration| format!("{:.2} ms", 1000.0 * time.as_secs_f64());
    let total: Duration = stages.iter().map(|stage| stage.1).sum();
    fact(
        ui,
        "Step",
        &milliseconds(total),
        "This is how long the last step took. The scene slows down if steps take longer than they stand for.",
    );

    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 5.0), Sense::hover());
    ui.painter().rect_filled(bar, 2, theme::of(ui).control);
    let mut corner = bar.min;
    for (name, time, color, tip) in stages {
        let color = theme::color(color);
        let width = bar.width() * time.div_duration_f32(total.max(Duration::from_nanos(1)));
        ui.painter().rect_filled(Rect::from_min_size(corner, vec2(width, bar.height())), 1, color);
        corner.x += width;
        reading(ui, name, theme::of(ui).legible(color), &milliseconds(time), tip);
    }
}
