//! From a snapshot's matter and fields to what the renderer draws.

use glam::{DVec3, Vec3};

use super::{Rgb, ViewState, liquid_kind, ring};
use crate::lab::{Geometry, MatterSnapshot, Nozzle, Snapshot};
use crate::physics::fluid::droplets::DropletData;
use crate::physics::{Attractor, Effect, FieldDef, Form, Substance};
use crate::render::{
    Camera, Cloud, CloudKind, Highlight, Line, Matter, ParticleStyle, Particles, Pond, Skin, corner_sides, palette,
};

/// In metres: a layer this thick has the liquid's own colour.
const WATER_CLARITY: f32 = 0.7;
const SYRUP_CLARITY: f32 = 0.09;
/// In Pa·s. A liquid thicker than this looks like honey.
const SYRUPY: f32 = 0.5;
const AIR: Rgb = [120, 150, 196];
const PULL: Rgb = [150, 96, 230];
const SLATE: Rgb = [62, 74, 98];
const CHALK: Rgb = [214, 222, 236];
const SELECTED: Rgb = [255, 176, 48];

/// Enough streaks to show a wind, and too few to hide the scene.
const STREAKS: u64 = 36;
/// How long a streak of wind lasts, in seconds.
const STREAK_LIFE: f64 = 1.1;

fn is_syrup(piece: &MatterSnapshot) -> bool {
    matches!(piece.substance, Substance::Liquid(liquid) if liquid.viscosity > SYRUPY)
}

fn color(piece: &MatterSnapshot) -> Rgb {
    let default = || palette::matter_color(&piece.substance, is_syrup(piece), piece.id.index());
    piece.color.map_or_else(default, |color| color.0)
}

impl ViewState {
    /// The widths of field lines are in points. Skins take the `tint` if there is one.
    pub(super) fn matter<'a>(&self, snapshot: &'a Snapshot, tint: Option<Rgb>) -> Matter<'a> {
        let lag = snapshot.lag(self.progress);
        let time = self.overview.playback.time - f64::from(lag);
        let ponds = snapshot.fields.iter().filter(|field| matches!(field.def.effect, Effect::Water(_)));
        let ponds = ponds.filter_map(|field| {
            let color = field.color.map_or(palette::WATER, |color| color.0);
            Some(Pond { centre: field.def.position, size: field.def.size?, color })
        });
        let mut liquids = snapshot.matter.iter().filter(|piece| matches!(piece.geometry, Geometry::Liquid));
        Matter {
            skins: self.skins(snapshot, tint).collect(),
            clouds: snapshot.matter.iter().filter_map(|piece| self.balls(piece)).chain(self.liquid(snapshot)).collect(),
            ponds: ponds.collect(),
            air_pockets: &snapshot.air_pockets,
            field_lines: field_lines(self, snapshot, time),
            lag,
            time,
            clarity: if liquids.all(is_syrup) { SYRUP_CLARITY } else { WATER_CLARITY },
        }
    }

    pub(super) fn skins<'a>(&self, snapshot: &'a Snapshot, tint: Option<Rgb>) -> impl Iterator<Item = Skin<'a>> {
        snapshot.matter.iter().filter_map(move |piece| {
            let Geometry::Skin(figure, _) = &piece.geometry else { return None };
            let Form::Surface { rest, triangles, closed } = &figure.form else { return None };
            Some(Skin {
                origin: figure.origin,
                positions: &figure.positions,
                velocities: &figure.velocities,
                triangles,
                flat: (!closed).then_some(rest),
                color: tint.unwrap_or(color(piece)),
                highlight: self.highlight(piece.tag),
                is_ghost: false,
            })
        })
    }

    fn style(&self, piece: &MatterSnapshot, radius: f32) -> ParticleStyle {
        ParticleStyle { color: color(piece), highlight: self.highlight(piece.tag), radius }
    }

    fn balls<'a>(&self, piece: &'a MatterSnapshot) -> Option<Cloud<'a>> {
        let Geometry::Balls { origin, radius, balls } = &piece.geometry else { return None };
        let are_sparks = match piece.substance {
            Substance::Particles(set) => !set.collide && (set.lifetime.is_some() || set.emitter.is_some()),
            _ => false,
        };
        let kind = if are_sparks { CloudKind::Sparks } else { CloudKind::Grains };
        let styles = vec![self.style(piece, *radius)];
        Some(Cloud { kind, origin: *origin, particles: Particles::Host(balls), styles })
    }

    fn liquid<'a>(&self, snapshot: &'a Snapshot) -> Option<Cloud<'a>> {
        let liquid = snapshot.liquid.as_ref()?;
        let style = |(id, spacing): &(_, f32)| {
            Some(self.style(snapshot.matter.iter().find(|piece| piece.id == *id)?, 0.5 * spacing))
        };
        let styles = liquid.liquids.iter().map(style).collect::<Option<_>>()?;
        let particles = match &liquid.data {
            DropletData::Host(droplets) => Particles::Host(droplets),
            DropletData::Device(droplets) => Particles::Device(droplets.downcast_ref()?, liquid.count),
        };
        Some(Cloud { kind: liquid_kind(self.overlays, snapshot), origin: liquid.origin, particles, styles })
    }
}

struct Brush<'a> {
    lines: &'a mut Vec<Line>,
    color: Rgb,
}

/// Faint marks for what has no shape of its own: wind, attractors, drains, emitters and taps.
/// Widths are in points, and `time` is in simulated seconds.
fn field_lines(view_state: &ViewState, snapshot: &Snapshot, time: f64) -> Vec<Line> {
    let mut lines = Vec::new();
    let color = |tag, own: Rgb| if view_state.highlight(tag) == Highlight::Selected { SELECTED } else { own };
    let ink = if palette::is_dark(view_state.surroundings) { CHALK } else { SLATE };
    for field in &snapshot.fields {
        let own = match field.def.effect {
            Effect::Wind(_) => AIR,
            Effect::Attractor(_) => PULL,
            _ => ink,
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
        Brush { lines: &mut lines, color: color(tag, ink) }.nozzle(nozzle, &view_state.camera);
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
        let target = camera.target();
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
