//! The pin tool: a click on cloth, a soft body or a balloon holds the point there, or lets it go.

use super::Editor;
use super::motion::tidy_point;
use crate::app::player::Player;
use crate::lab::Hit;
use crate::physics::{Pin, Pose};
use crate::scene::{Change, Item, Tag};

/// A new pin's box reaches this share of the way to the next point.
const REACH: f32 = 0.45;

impl Editor {
    /// The body that new pins tie to: the selected one. With none they tie to the world.
    pub fn pin_holder(&self) -> Option<Tag> {
        self.selection.lead().filter(|tag| matches!(self.design.get(*tag), Some(Item::Body(_))))
    }

    /// A click of the pin tool. On anything but matter it selects.
    pub fn pin(&mut self, hit: Option<Hit>, player: &mut Player) {
        let Some((tag, point)) = hit.and_then(|hit| Some((hit.body, hit.particle?))) else {
            self.selection = hit.iter().map(|hit| hit.body).collect();
            return;
        };
        let rest = self.rest_points(&[tag], player).remove(&tag).unwrap_or_default();
        let (Some(Item::Matter(matter)), Some(&point)) = (self.design.get(tag), rest.get(point as usize)) else {
            return self.news = Some("Only cloth, soft bodies and balloons can be pinned".to_owned());
        };
        let (mut matter, others) = (matter.clone(), rest.iter().map(|other| other.distance(point)));
        let reach = f64::from(REACH * others.filter(|distance| *distance > 0.0).fold(1.0, f32::min)) / 3f64.sqrt();
        let place = Pose { position: matter.def.position, rotation: matter.def.rotation.normalize() }.to_world(point);
        let (count, pins) = (matter.def.pins.len(), &mut matter.def.pins);
        pins.retain(|pin| !pin.holds(place));
        let label = if pins.len() < count { "Unpin" } else { "Pin" };
        if pins.len() == count {
            pins.push(Pin {
                min: tidy_point(place - reach),
                max: tidy_point(place + reach),
                body: self.pin_holder().map(Tag::number),
            });
        }
        self.commit(label, vec![Change::adjust(tag, Item::Matter(matter))], player);
    }
}
