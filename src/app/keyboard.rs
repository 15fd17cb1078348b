//! Keys: shortcuts, and the ones that are held to fly or to drive.

use egui::{Event, Key, Modifiers};
use glam::Vec3;

use super::action::{Action, SHORTCUTS, Shortcut, Verb};
use crate::scene::{self, Keys};

/// By place on the keyboard, not by letter. Directions are the camera's right, the world's up, and back.
const FLIGHT: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

/// By place too. A scene binds these to its motors.
const DRIVING: [(Key, scene::Key); 10] = [
    (Key::ArrowUp, scene::Key::Up),
    (Key::ArrowDown, scene::Key::Down),
    (Key::ArrowLeft, scene::Key::Left),
    (Key::ArrowRight, scene::Key::Right),
    (Key::I, scene::Key::I),
    (Key::J, scene::Key::J),
    (Key::K, scene::Key::K),
    (Key::L, scene::Key::L),
    (Key::U, scene::Key::U),
    (Key::O, scene::Key::O),
];

#[derive(Default)]
pub(super) struct Keyboard {
    held: Vec<Key>,
    /// The keys for flying and driving that are down, or were at some time since the last frame.
    active: Vec<Key>,
}

impl Keyboard {
    /// `typing` is whether a text field has the keyboard.
    pub fn handle(&mut self, event: &Event, typing: bool) -> Option<Action> {
        if typing || matches!(event, Event::WindowFocused(false)) {
            *self = Self::default();
            return match *event {
                Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                    shortcut(key, modifiers).filter(Action::works_while_typing)
                }
                _ => None,
            };
        }
        match event {
            Event::Cut => return Some(Action::Edit(Verb::Cut)),
            Event::Copy => return Some(Action::Edit(Verb::Copy)),
            Event::Paste(text) => return Some(Action::Edit(Verb::Paste(text.clone()))),
            _ => {}
        }
        let &Event::Key { key, physical_key, pressed, modifiers, .. } = event else { return None };
        let place = physical_key.unwrap_or(key);
        let repeats = self.held.contains(&place);
        self.held.retain(|held| *held != place);
        if !pressed {
            return None;
        }
        self.held.push(place);
        let is_steering = FLIGHT.iter().any(|(key, _)| *key == place) || DRIVING.iter().any(|(key, _)| *key == place);
        if !modifiers.command && is_steering {
            self.active.extend((!repeats).then_some(place));
            return None;
        }
        shortcut(key, modifiers).filter(|action| {
            !repeats || matches!(action, Action::Step | Action::StepBack | Action::Edit(Verb::Undo | Verb::Redo))
        })
    }

    /// The direction to fly in and the keys to drive with. A tap counts even if it began and ended between two frames.
    pub fn take_steering(&mut self) -> (Vec3, Keys) {
        let flight = FLIGHT.iter().filter(|(key, _)| self.active.contains(key)).map(|(_, direction)| *direction).sum();
        let keys = DRIVING.iter().filter(|(key, _)| self.active.contains(key)).map(|(_, key)| *key).collect();
        self.active.retain(|key| self.held.contains(key));
        (Vec3::normalize_or_zero(flight), keys)
    }
}

fn shortcut(key: Key, held: Modifiers) -> Option<Action> {
    let fits = |shortcut: &&Shortcut| {
        shortcut.command == held.command && (held.shift || !shortcut.shift) && shortcut.keys.contains(&key)
    };
    SHORTCUTS.iter().filter(fits).max_by_key(|shortcut| shortcut.shift).map(|shortcut| shortcut.action.clone())
}
