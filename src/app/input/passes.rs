//! Splitting a frame's input into passes of the panels.
//!
//! Egui gives all the input of a pass to the layout and the focus that the pass began with. So when frames are slow,
//! what is typed after a click, a Tab or a shortcut would go to a field that is not there yet, and be lost. A slider
//! takes no notice of a press and its release in one pass.

use egui::Event;

/// A dialog takes one pass to find its size, and one to give its field the keyboard.
const SETTLING_PASSES: usize = 2;

#[derive(Default)]
pub struct PassSplitter {
    /// How many are still owed to the last press, before anything is typed.
    unsettled: usize,
}

impl PassSplitter {
    /// The events of each pass, of which there is at least one.
    pub fn split(&mut self, events: Vec<Event>) -> Vec<Vec<Event>> {
        let mut batches = vec![Vec::new()];
        for event in events {
            let last = batches.len() - 1;
            // A key and its text belong together.
            let is_of_last_key =
                matches!((batches[last].last(), &event), (Some(Event::Key { pressed: true, .. }), Event::Text(_)));
            if is_decisive(&event) && !is_of_last_key && batches[last].iter().any(is_decisive) {
                batches.push(vec![event]);
            } else {
                batches[last].push(event);
            }
        }
        let mut passes = Vec::new();
        for batch in batches {
            if batch.iter().any(is_typing) {
                passes.resize(passes.len() + self.unsettled, Vec::new());
            }
            self.unsettled =
                if batch.iter().any(is_decisive) { SETTLING_PASSES } else { self.unsettled.saturating_sub(1) };
            passes.push(batch);
        }
        passes
    }
}

fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Key { pressed: true, .. } | Event::Text(_) | Event::Cut | Event::Copy | Event::Paste(_))
}

/// Whether it may change what is shown, or what has the keyboard.
fn is_decisive(event: &Event) -> bool {
    is_typing(event) || matches!(event, Event::PointerButton { .. })
}
