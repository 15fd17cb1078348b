//! Counts, the time of each stage of a step, and the picture's quality and rate.

use std::time::Duration;

use egui::{Rect, RichText, Sense, Ui, vec2};

use super::widgets::{fact, pick, reading, row};
use super::{WorldView, theme};
use crate::app::input::Action;
use crate::lab::Snapshot;
use crate::physics::{BodyKind, Stats};
use crate::render::Quality;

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

pub fn show(ui: &mut Ui, view: &WorldView, frames: &mut FrameRate, actions: &mut Vec<Action>) {
    let Snapshot { stats, bodies, joints, .. } = view.snapshot;
    ui.spacing_mut().item_spacing.y = 4.0;
    let awake = bodies.iter().filter(|body| body.kind == BodyKind::Dynamic && !body.asleep).count();
    let bodies = format!("{}  ({awake} awake)", bodies.len());
    fact(ui, "Bodies", &bodies, "All the bodies, and those being simulated");
    fact(ui, "Contacts", &stats.contacts.to_string(), "Pairs of bodies that touch");
    fact(ui, "Joints", &joints.len().to_string(), "The joints that have not broken");
    stages(ui, stats);

    ui.separator();
    frames.update(view.is_moving, ui.ctx().time());
    let unknown = if frames.since.is_some() { "…" } else { "idle" };
    let rate = frames.latest.map_or(unknown.to_owned(), |rate| format!("{rate:.0} per second"));
    fact(ui, "Frames", &rate, "The window draws only while something changes");
    let qualities = [
        (Quality::Light, "Light", "Simpler edges and shadows, for a machine with no GPU"),
        (Quality::Full, "Full", "Smooth edges and soft shadows"),
    ];
    let quality = row(ui, "Picture", "How much work each frame gets", |ui| pick(ui, view.quality, &qualities));
    actions.extend(quality.map(Action::SetQuality));
}

fn stages(ui: &mut Ui, stats: &Stats) {
    let stages = [
        ("Broad phase", stats.broad_phase, [122, 168, 232], "Finding the pairs that might touch"),
        ("Narrow phase", stats.narrow_phase, [92, 200, 188], "Finding their contact points"),
        ("Solve", stats.solve, [244, 190, 96], "Turning contacts into motion"),
        ("Matter", stats.matter, [178, 148, 226], "Cloth, soft bodies, particles and liquid"),
        ("CCD and sleep", stats.finish, [240, 134, 112], "Sweeping fast bodies, and putting still ones to sleep"),
    ];
    let milliseconds = |time: Duration| format!("{:.2} ms", 1000.0 * time.as_secs_f64());
    let total: Duration = stages.iter().map(|stage| stage.1).sum();
    fact(ui, "Step", &milliseconds(total), "The wall time of the last step");

    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 5.0), Sense::hover());
    ui.painter().rect_filled(bar, 2, theme::of(ui).control);
    let mut corner = bar.min;
    for (name, time, color, tip) in stages {
        let color = theme::color(color);
        let width = bar.width() * time.div_duration_f32(total.max(Duration::from_nanos(1)));
        ui.painter().rect_filled(Rect::from_min_size(corner, vec2(width, bar.height())), 1, color);
        corner.x += width;
        reading(ui, RichText::new(name).color(theme::of(ui).legible(color)), &milliseconds(time), tip);
    }
}
