//! Two fingers on a touch screen. One alone comes as the mouse.

use egui::{Pos2, TouchId, TouchPhase, Vec2};

/// How two fingers have moved.
pub struct Pinch {
    pub centre: Pos2,
    pub shift: Vec2,
    /// Their distance, over what it was.
    pub spread: f32,
}

#[derive(Default)]
pub struct Fingers(Vec<(TouchId, Pos2)>);

impl Fingers {
    /// A finger that lands beside another gives a pinch that has not moved yet.
    pub fn follow(&mut self, id: TouchId, phase: TouchPhase, place: Pos2) -> Option<Pinch> {
        match phase {
            TouchPhase::Start => self.0.push((id, place)),
            TouchPhase::Move => {}
            TouchPhase::End | TouchPhase::Cancel => {
                self.0.retain(|(own, _)| *own != id);
                return None;
            }
        }
        let before = self.span();
        self.0.iter_mut().filter(|(own, _)| *own == id).for_each(|(_, own)| *own = place);
        let ((old_centre, old_distance), (centre, distance)) = before.zip(self.span())?;
        Some(Pinch { centre, shift: centre - old_centre, spread: distance / old_distance })
    }

    pub fn are_up(&self) -> bool {
        self.0.is_empty()
    }

    fn span(&self) -> Option<(Pos2, f32)> {
        let &[(_, a), (_, b)] = self.0.first_chunk()?;
        Some((a.lerp(b, 0.5), a.distance(b)))
    }
}
