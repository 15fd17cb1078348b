//! From a snapshot's matter and fields to what the renderer draws.

use super::marks::{Ink as Rgb, LiquidView, fields, heat};
use super::sight::Sight;
use crate::lab::{Look, PieceState, Snapshot};
use crate::physics::fluid::droplets::DropletData;
use crate::physics::{Effect, Form, Substance};
use crate::render::{Cloud, CloudKind, Ink, Matter, Particles, Pond, Skin, palette};

/// In metres: a layer this thick has the liquid's own colour.
const WATER_CLARITY: f32 = 0.7;
const SYRUP_CLARITY: f32 = 0.04;
/// In Pa·s. A liquid thicker than this looks like honey.
const SYRUPY: f32 = 0.5;

fn is_syrup(piece: &PieceState) -> bool {
    matches!(piece.substance, Substance::Liquid(liquid) if liquid.viscosity > SYRUPY)
}

fn color(piece: &PieceState) -> Rgb {
    piece
        .color
        .map_or_else(|| palette::matter_color(&piece.substance, is_syrup(piece), piece.id.index()), |color| color.0)
}

impl Sight {
    pub fn view_liquid(&mut self, view: LiquidView) {
        self.marks.liquid = view;
    }

    /// Its wisps' widths are in points. Skins take the `tint` if there is one.
    pub(super) fn matter<'a>(&self, snapshot: &'a Snapshot, tint: Option<Rgb>) -> Matter<'a> {
        let lag = snapshot.lag(self.progress);
        let time = self.overview.playback.time - f64::from(lag);
        let ponds = snapshot.fields.iter().filter(|field| matches!(field.def.effect, Effect::Water(_)));
        let ponds = ponds.filter_map(|field| {
            Some(Pond {
                centre: field.def.position,
                size: field.def.size?,
                color: field.color.map_or(palette::WATER, |color| color.0),
            })
        });
        let mut liquids = snapshot.matter.iter().filter(|piece| matches!(piece.look, Look::Liquid));
        Matter {
            skins: self.skins(snapshot, tint).collect(),
            clouds: snapshot.matter.iter().filter_map(|piece| self.balls(piece)).chain(self.liquid(snapshot)).collect(),
            ponds: ponds.collect(),
            wisps: fields::wisps(self, snapshot, time),
            lag,
            time,
            clarity: if liquids.all(is_syrup) { SYRUP_CLARITY } else { WATER_CLARITY },
        }
    }

    pub(super) fn skins<'a>(&self, snapshot: &'a Snapshot, tint: Option<Rgb>) -> impl Iterator<Item = Skin<'a>> {
        snapshot.matter.iter().filter_map(move |piece| {
            let Look::Skin(figure, _) = &piece.look else { return None };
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

    fn ink(&self, piece: &PieceState, radius: f32) -> Ink {
        Ink { color: color(piece), highlight: self.highlight(piece.tag), radius }
    }

    fn balls<'a>(&self, piece: &'a PieceState) -> Option<Cloud<'a>> {
        let (Look::Balls { origin, radius, balls }, Substance::Particles(set)) = (&piece.look, &piece.substance) else {
            return None;
        };
        let kind = if set.collide || set.lifetime.is_none() && set.emitter.is_none() {
            CloudKind::Grains
        } else {
            CloudKind::Sparks
        };
        Some(Cloud { kind, origin: *origin, particles: Particles::Host(balls), inks: vec![self.ink(piece, *radius)] })
    }

    fn liquid<'a>(&self, snapshot: &'a Snapshot) -> Option<Cloud<'a>> {
        let liquid = snapshot.liquid.as_ref()?;
        let ink = |(id, spacing): &(_, f32)| {
            Some(self.ink(snapshot.matter.iter().find(|piece| piece.id == *id)?, 0.5 * spacing))
        };
        Some(Cloud {
            kind: heat::liquid_kind(self.marks, snapshot),
            origin: liquid.origin,
            particles: match &liquid.data {
                DropletData::Host(droplets) => Particles::Host(droplets),
                DropletData::Device(droplets) => Particles::Device(droplets.downcast_ref()?, liquid.count),
            },
            inks: liquid.liquids.iter().map(ink).collect::<Option<_>>()?,
        })
    }
}
