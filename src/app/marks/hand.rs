//! The grab's spring, the ball that stirs, and the reach of a blast.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3};

use crate::app::grab::Hold;
use crate::app::sandbox::Sandbox;
use crate::app::tools::{Tool, landing_spot};
use crate::lab::Snapshot;
use crate::render::Line;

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
    lines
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
