//! The heat maps' colours. One scale serves every variant, so that they can be compared.

use super::{LiquidView, Overlays, Rgb};
use crate::lab::{Heat, Overview, Snapshot};
use crate::physics::Substance;
use crate::render::CloudKind;

pub(super) const RAMP: [Rgb; 5] = [[52, 84, 190], [50, 180, 190], [240, 226, 110], [244, 140, 50], [210, 36, 48]];
/// The ramp's colours, a factor of ten apart from the first's, in m/s.
const JITTERS: [&str; 5] = ["Jitter under 0.01 mm/s", "0.1 mm/s", "1 mm/s", "1 cm/s", "over 10 cm/s"];
const LEAST_JITTER: f32 = 1e-5;

#[derive(Clone, Copy)]
pub enum HeatScale {
    Jitter,
    /// The ramp ends at this many newtons.
    Load(f32),
}

impl HeatScale {
    pub fn of(overlays: Overlays, overview: &Overview) -> Option<Self> {
        let values = overview.lanes.iter().flat_map(|lane| &lane.debug_data.heat);
        Some(match overlays.request().heat? {
            Heat::Jitter => Self::Jitter,
            Heat::Load => Self::Load(values.copied().fold(f32::MIN_POSITIVE, f32::max)),
        })
    }

    pub fn color(self, value: f32) -> Rgb {
        let last = (RAMP.len() - 1) as f32;
        let place = match self {
            Self::Jitter => (value / LEAST_JITTER).log10(),
            Self::Load(most) => last * value / most,
        };
        let place = if place.is_nan() { 0.0 } else { place.clamp(0.0, last) };
        let (low, high) = (RAMP[place.floor() as usize], RAMP[place.ceil() as usize]);
        [0, 1, 2]
            .map(|part| (f32::from(low[part]) + place.fract() * (f32::from(high[part]) - f32::from(low[part]))) as u8)
    }

    pub fn legend(self) -> Vec<(&'static [Rgb], String)> {
        match self {
            Self::Jitter => RAMP.chunks(1).zip(JITTERS.map(str::to_owned)).collect(),
            Self::Load(most) if most < 1000.0 => vec![(&RAMP, format!("Load, from 0 to {most:.1} N"))],
            Self::Load(most) => vec![(&RAMP, format!("Load, from 0 to {:.1} kN", most / 1000.0))],
        }
    }
}

/// A ramp ends at the speed or the pressure that the deepest liquid, as designed, would reach by its own weight.
pub fn liquid_kind(overlays: Overlays, snapshot: &Snapshot) -> CloudKind {
    let heads = snapshot.matter.iter().filter_map(|piece| match piece.substance {
        Substance::Liquid(liquid) => Some((liquid.size.map_or(10.0 * liquid.spacing, |size| size.y), liquid.density)),
        _ => None,
    });
    let (depth, density) = heads.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let head = depth * snapshot.settings.gravity.length().max(1.0);
    match overlays.liquid {
        LiquidView::Surface => CloudKind::Liquid,
        LiquidView::Speed => CloudKind::Speeds((2.0 * head).sqrt()),
        LiquidView::Pressure => CloudKind::Pressures(density * head),
    }
}

pub fn liquid_legend(overlays: Overlays, snapshot: &Snapshot) -> Option<(&'static [Rgb], String)> {
    match snapshot.liquid.as_ref().map(|_| liquid_kind(overlays, snapshot))? {
        CloudKind::Speeds(top) => Some((&RAMP, format!("Speed, from 0 to {top:.1} m/s"))),
        CloudKind::Pressures(top) => Some((&RAMP, format!("Pressure, from 0 to {:.1} kPa", top / 1000.0))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_millimetre_a_second_is_in_the_middle_of_the_ramp() {
        let [still, tremor, wild] = [0.0, 1.0001e-3, f32::INFINITY].map(|speed| HeatScale::Jitter.color(speed));
        assert_eq!((still, wild), (RAMP[0], RAMP[4]));
        assert!(tremor.iter().zip(RAMP[2]).all(|(part, middle)| part.abs_diff(middle) <= 1));
    }
}
