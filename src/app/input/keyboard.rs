//! Keys: shortcuts, and the ones that are held to fly or to drive.
//!
//! A key goes by what it types, so that on every layout each is where the list of controls says, and none hides another.

use egui::{Event, Key, Modifiers};
use glam::Vec3;

use super::{Action, SHORTCUTS, Shortcut};
use crate::app::editor::EditAction;
use crate::physics::Choice;
use crate::scene::{self, Keys};

/// Directions are the camera's right, the world's up, and back.
const FLIGHT: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

fn driving_key(key: Key) -> Option<scene::Key> {
    scene::Key::from_name(&key.name().to_lowercase())
}

#[derive(Default)]
pub struct Keyboard {
    /// The logical and physical keys that are down. A release goes by the physical one, which Shift does not change.
    held: Vec<(Key, Key)>,
    /// The keys for flying and driving that are down, or were at some time since the last frame.
    active: Vec<Key>,
}

impl Keyboard {
    /// `next` is the event after this one, and `is_typing` is whether a text field has the keyboard.
    pub fn handle(&mut self, event: &Event, next: Option<&Event>, is_typing: bool, is_mac: bool) -> Option<Action> {
        let text = if let Some(Event::Text(text)) = next { Some(&**text) } else { None };
        if is_typing || matches!(event, Event::WindowFocused(false)) {
            *self = Self::default();
            return match *event {
                Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                    shortcut(key, modifiers).filter(Action::works_while_typing)
                }
                _ => None,
            };
        }
        match event {
            Event::Cut => return Some(Action::Edit(EditAction::Cut)),
            Event::Copy => return Some(Action::Edit(EditAction::Copy)),
            Event::Paste(text) => return Some(Action::Edit(EditAction::Paste(text.clone()))),
            _ => {}
        }
        let &Event::Key { key, physical_key, pressed, modifiers, .. } = event else { return None };
        let place = physical_key.unwrap_or(key);
        let repeats = self.held.iter().any(|(_, held)| *held == place);
        self.held.retain(|(_, held)| *held != place);
        if !pressed {
            return None;
        }
        self.held.push((key, place));
        let is_steering = FLIGHT.iter().any(|(own, _)| *own == key) || driving_key(key).is_some();
        if is_steering && (modifiers.is_none() || modifiers.shift_only()) {
            self.active.extend((!repeats).then_some(key));
            return None;
        }
        // Shift, or a Mac's Option, may be what it takes to type a digit or a mark, and is then no modifier.
        let is_typed_mark =
            text == Some(key.symbol_or_name()) && !key.symbol_or_name().starts_with(char::is_alphabetic);
        let unshifted = Modifiers { shift: false, alt: modifiers.alt && !is_mac, ..modifiers };
        let typed = if is_typed_mark { unshifted } else { modifiers };
        // On AZERTY the row of digits types marks, unless Shift is held.
        let by_place = || shortcut(place, modifiers).filter(|_| (Key::Num0..=Key::Num9).contains(&place));
        shortcut(key, typed).or_else(by_place).filter(|action| {
            !repeats
                || matches!(action, Action::Step | Action::StepBack | Action::Edit(EditAction::Undo | EditAction::Redo))
        })
    }

    /// The direction to fly in and the keys to drive with. A tap counts even if it began and ended between two frames.
    pub fn take_steering(&mut self) -> (Vec3, Keys) {
        let flight = FLIGHT.iter().filter(|(key, _)| self.active.contains(key)).map(|(_, direction)| *direction).sum();
        let keys = self.active.iter().copied().filter_map(driving_key).collect();
        self.active.retain(|key| self.held.iter().any(|(held, _)| held == key));
        (Vec3::normalize_or_zero(flight), keys)
    }
}

fn shortcut(key: Key, held: Modifiers) -> Option<Action> {
    // Off a Mac, Ctrl is the command key. On one, it is a modifier that no shortcut has.
    let is_extra = held.alt || held.ctrl && (held.mac_cmd || !held.command);
    let fits =
        |shortcut: &&Shortcut| shortcut.modifiers() == [held.command, held.shift] && shortcut.keys.contains(&key);
    SHORTCUTS.iter().find(fits).filter(|_| !is_extra).map(|shortcut| shortcut.action.clone())
}
