//! From a snapshot's matter and fields to what the renderer draws.

use super::{Rgb, ViewState, field_lines, liquid_kind};
use crate::lab::{Geometry, MatterSnapshot, Snapshot};
use crate::physics::fluid::droplets::DropletData;
use crate::physics::{Effect, Form, Substance};
use crate::render::{Cloud, CloudKind, Matter, ParticleStyle, Particles, Pond, Skin, palette};

/// In metres: a layer this thick has the liquid's own colour.
const WATER_CLARITY: f32 = 0.7;
const SYRUP_CLARITY: f32 = 0.04;
/// In Pa·s. A liquid thicker than this looks like honey.
const SYRUPY: f32 = 0.5;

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
        let (Geometry::Balls { origin, radius, balls }, Substance::Particles(set)) =
            (&piece.geometry, &piece.substance)
        else {
            return None;
        };
        let is_lasting = set.lifetime.is_none() && set.emitter.is_none();
        let kind = if set.collide || is_lasting { CloudKind::Grains } else { CloudKind::Sparks };
        Some(Cloud {
            kind,
            origin: *origin,
            particles: Particles::Host(balls),
            styles: vec![self.style(piece, *radius)],
        })
    }

    fn liquid<'a>(&self, snapshot: &'a Snapshot) -> Option<Cloud<'a>> {
        let liquid = snapshot.liquid.as_ref()?;
        let style = |(id, spacing): &(_, f32)| {
            Some(self.style(snapshot.matter.iter().find(|piece| piece.id == *id)?, 0.5 * spacing))
        };
        Some(Cloud {
            kind: liquid_kind(self.overlays, snapshot),
            origin: liquid.origin,
            particles: match &liquid.data {
                DropletData::Host(droplets) => Particles::Host(droplets),
                DropletData::Device(droplets) => Particles::Device(droplets.downcast_ref()?, liquid.count),
            },
            styles: liquid.liquids.iter().map(style).collect::<Option<_>>()?,
        })
    }
}
