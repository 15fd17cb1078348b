//! The grab's spring, the arc of a throw, the ball that stirs, and the reach of a blast.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3};

use crate::app::grab::Hold;
use crate::app::sandbox::Sandbox;
use crate::app::throw::Forecast;
use crate::app::tools::{Tool, landing_spot};
use crate::lab::Snapshot;
use crate::render::{Camera, Line};

/// In the view of one variant, with widths in points.
pub(in crate::app) fn lines(sandbox: &Sandbox, snapshot: &Snapshot) -> Vec<Line> {
    let (mut strokes, camera, blaster) = (Vec::new(), sandbox.orbit.camera(), &sandbox.tools.blaster);
    if let Some(grab) = sandbox.pointer.grab() {
        let anchor = match grab.hold {
            Hold::Body(point) => {
                snapshot.tagged(grab.body).map(|body| body.pose(sandbox.player.progress).to_world(point))
            }
            Hold::Point(_) => snapshot.pinch,
            Hold::Stirring(radius) => {
                strokes.extend(ring(grab.target, camera.forward(), radius).map(|ends| (ends, 2.0)));
                None
            }
        };
        strokes.extend(
            anchor
                .into_iter()
                .flat_map(|anchor| [([anchor, grab.target], 2.0), ([anchor; 2], 8.0), ([grab.target; 2], 5.0)]),
        );
    }
    if let (Tool::Blast, Some((ray, hit))) = (sandbox.tools.tool, sandbox.pointer.aim) {
        strokes.extend(ring(landing_spot(ray, hit, camera.focus).0, Vec3::Y, blaster.radius).map(|ends| (ends, 1.6)));
    }
    let mut lines = Vec::from_iter(strokes.into_iter().map(|(ends, width)| Line { ends, width, color: [255; 4] }));
    if let Some((centre, share)) = blaster.flash(sandbox.time) {
        let color = [255, 176, 48, (255.0 * (1.0 - share)) as u8];
        let rings = [Vec3::Y, camera.forward()].map(|normal| ring(centre, normal, share.sqrt() * blaster.radius));
        lines.extend(rings.into_iter().flatten().map(|ends| Line { ends, width: 4.0, color }));
    }
    lines.extend(sandbox.pointer.forecast.iter().flat_map(|forecast| flight(forecast, &camera, sandbox.time)));
    lines
}

/// An arc with a ring at its end: solid for what letting go gives, and dashed for what a flick would.
fn flight(forecast: &Forecast, camera: &Camera, time: f64) -> Vec<Line> {
    /// Of the ring, as a share of its distance.
    const RADIUS: f32 = 0.016;
    let Forecast { arc, is_certain, .. } = forecast;
    let (width, drawn_share) = if *is_certain { (3.0, 1.0) } else { (2.0, 0.5) };
    let end = arc[arc.len() - 1];
    let target = ring(end, camera.forward(), RADIUS * end.distance(camera.position) as f32);
    let path = arc.windows(2).map(|ends| [ends[0], ends[0].lerp(ends[1], drawn_share)]);
    let color = [255, 226, 60, (255.0 * forecast.opacity(time)) as u8];
    path.chain(target).map(|ends| Line { ends, width, color }).collect()
}

pub(super) fn ring(centre: DVec3, normal: Vec3, radius: f32) -> impl Iterator<Item = [DVec3; 2]> {
    const SEGMENTS: u8 = 48;
    let (x, y) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
    let point = move |index: u8| {
        let (sin, cos) = (TAU * f32::from(index) / f32::from(SEGMENTS)).sin_cos();
        centre + (radius * (x * cos + y * sin)).as_dvec3()
    };
    (0..SEGMENTS).map(move |index| [point(index), point(index + 1)])
}
