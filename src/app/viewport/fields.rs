//! Faint marks for what has no shape of its own: wind, attractors, drains, emitters and taps.

use glam::{DVec3, Vec3};

use super::{Rgb, ViewState, ring};
use crate::lab::{Nozzle, Snapshot};
use crate::physics::{Attractor, Effect, FieldDef};
use crate::render::corner_sides;
use crate::render::{Camera, Highlight, Line};

const AIR: Rgb = [120, 150, 196];
const PULL: Rgb = [150, 96, 230];
const SLATE: Rgb = [62, 74, 98];
const SELECTED: Rgb = [255, 176, 48];

/// Enough streaks to show a wind, and too few to hide the scene.
const STREAKS: u64 = 36;
/// How long a streak of wind lasts, in seconds.
const STREAK_LIFE: f64 = 1.1;

struct Brush<'a> {
    lines: &'a mut Vec<Line>,
    color: Rgb,
}

/// Widths are in points, and `time` is in simulated seconds.
pub fn field_lines(view_state: &ViewState, snapshot: &Snapshot, time: f64) -> Vec<Line> {
    let mut lines = Vec::new();
    let color = |tag, own: Rgb| if view_state.highlight(tag) == Highlight::Selected { SELECTED } else { own };
    for field in &snapshot.fields {
        let own = match field.def.effect {
            Effect::Wind(_) => AIR,
            Effect::Attractor(_) => PULL,
            _ => SLATE,
        };
        let mut brush = Brush { lines: &mut lines, color: color(field.tag, field.color.map_or(own, |color| color.0)) };
        match field.def.effect {
            Effect::Wind(wind) => brush.wind(&field.def, wind.velocity, &view_state.camera, time),
            Effect::Attractor(attractor) => brush.attractor(field.def.position, attractor, &view_state.camera, time),
            Effect::Drain => brush.drain(&field.def),
            Effect::Water(_) => continue,
        }
        brush.corners(&field.def);
    }
    for (tag, nozzle) in snapshot.matter.iter().filter_map(|piece| Some((piece.tag, piece.nozzle?))) {
        Brush { lines: &mut lines, color: color(tag, SLATE) }.nozzle(nozzle, &view_state.camera);
    }
    lines
}

impl Brush<'_> {
    fn stroke(&mut self, ends: [DVec3; 2], width: f32, opacity: f32) {
        let [red, green, blue] = self.color;
        self.lines.push(Line { ends, width, color: [red, green, blue, (255.0 * opacity) as u8] });
    }

    /// A bracket at each corner of its box.
    fn corners(&mut self, field: &FieldDef) {
        let Some(size) = field.size else { return };
        for index in 0..8 {
            let signs = Vec3::select(corner_sides(index), Vec3::ONE, Vec3::NEG_ONE);
            let corner = field.position + (0.5 * signs * size).as_dvec3();
            for axis in Vec3::AXES {
                self.stroke([corner, corner - (0.25 * size.min_element() * signs * axis).as_dvec3()], 1.2, 0.45);
            }
        }
    }

    /// Streaks that drift with it, in its box and near what the camera looks at.
    fn wind(&mut self, field: &FieldDef, velocity: Vec3, camera: &Camera, time: f64) {
        let target = camera.position + (camera.forward() * camera.focus).as_dvec3();
        let view = f64::from(camera.focus) * DVec3::new(0.7, 0.35, 0.7);
        let half = field.size.map_or(DVec3::INFINITY, |size| 0.5 * size.as_dvec3());
        let (low, high) = ((target - view).max(field.position - half), (target + view).min(field.position + half));
        if low.cmpge(high).any() {
            return;
        }
        // Too fast a streak would be gone before it is seen.
        let travel = (velocity.as_dvec3() * STREAK_LIFE).clamp_length_max(0.6 * (high - low).length());
        for streak in 0..STREAKS {
            let lives = time.max(0.0) / STREAK_LIFE + streak as f64 / STREAKS as f64;
            let mut random = fastrand::Rng::with_seed(lives as u64 * STREAKS + streak);
            let age = lives.fract();
            let middle = low + (high - low) * DVec3::from_array([(); 3].map(|()| random.f64()));
            let point = |back: u8| middle + travel * (age - 0.5 - 0.03 * f64::from(back));
            for back in (0..4).filter(|back| field.contains(point(*back)) && field.contains(point(back + 1))) {
                let opacity = (2.0 * age * (1.0 - age)) as f32 * (1.0 - 0.24 * f32::from(back));
                self.stroke([point(back), point(back + 1)], 1.4, opacity);
            }
        }
    }

    /// Rings that close in on it, or spread from one that repels.
    fn attractor(&mut self, centre: DVec3, Attractor { strength, radius, .. }: Attractor, camera: &Camera, time: f64) {
        self.stroke([centre; 2], 8.0, 0.9);
        for wave in [0.0, 1.0, 2.0] {
            let share = ((wave - time * f64::from(strength.signum())) / 3.0).rem_euclid(1.0) as f32;
            let opacity = 2.2 * share * (1.0 - share);
            ring(centre, camera.forward(), share * radius).for_each(|ends| self.stroke(ends, 1.4, opacity));
        }
    }

    /// A grating across its top.
    fn drain(&mut self, field: &FieldDef) {
        let size = field.size.unwrap_or_default();
        let top = field.position + DVec3::Y * f64::from(0.5 * size.y);
        let radius = 0.4 * size.x.min(size.z);
        for share in [0.3, 0.65, 1.0] {
            ring(top, Vec3::Y, share * radius.min(size.y)).for_each(|ends| self.stroke(ends, 1.2, 0.45));
        }
    }

    /// A short funnel that opens the way it sprays.
    fn nozzle(&mut self, Nozzle { position, direction, radius }: Nozzle, camera: &Camera) {
        let radius = radius.max(0.007 * camera.position.distance(position) as f32);
        let throat = position - (direction * radius).as_dvec3();
        for (index, ends) in ring(position, direction, radius).enumerate() {
            self.stroke(ends, 1.4, 0.6);
            if index % 12 == 0 {
                self.stroke([throat, ends[0]], 1.2, 0.6);
            }
        }
    }
}
