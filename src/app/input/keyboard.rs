//! Keys: shortcuts, and the ones that are held to fly or to drive.
//!
//! A key goes by what it types, so that on every layout each is where the list of controls says, and none hides another.

use egui::{Event, Key, Modifiers};
use glam::Vec3;

use super::{Action, Dialog};
use crate::app::document::{ExportKind, Source};
use crate::app::editor::EditAction;
use crate::app::tools::{GizmoMode, Tool};
use crate::physics::Choice;
use crate::platform::window::TAKEN_SHORTCUTS;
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

pub fn driving_key(key: Key) -> Option<scene::Key> {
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
            let Event::Key { key, pressed: true, repeat: false, modifiers, .. } = *event else { return None };
            return shortcut(key, modifiers).filter(Action::works_while_typing);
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
        let repeatable =
            [Action::Step, Action::StepBack, Action::Edit(EditAction::Undo), Action::Edit(EditAction::Redo)];
        shortcut(key, typed).or_else(by_place).filter(|action| !repeats || repeatable.contains(action))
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
    let modifiers = [held.command, held.shift];
    let found = shortcuts().find(|shortcut| shortcut.modifiers() == modifiers && shortcut.keys.contains(&key));
    found.filter(|_| !is_extra).map(|shortcut| shortcut.action.clone())
}

pub struct Shortcut {
    pub keys: &'static [Key],
    pub action: Action,
    /// The keys as the list of controls shows them, which also says what modifiers they need.
    pub label: &'static str,
    pub meaning: &'static str,
}

const fn entry(keys: &'static [Key], label: &'static str, action: Action, meaning: &'static str) -> Shortcut {
    Shortcut { keys, action, label, meaning }
}

impl Shortcut {
    /// Whether it needs Ctrl (or Command on a Mac), and whether it needs Shift.
    pub fn modifiers(&self) -> [bool; 2] {
        ["Ctrl+", "Shift+"].map(|name| self.label.contains(name))
    }
}

/// Those that the platform leaves to the window.
pub fn shortcuts() -> impl Iterator<Item = &'static Shortcut> {
    SHORTCUTS.iter().filter(|shortcut| !TAKEN_SHORTCUTS.contains(&shortcut.label))
}

static SHORTCUTS: &[Shortcut] = &[
    entry(&[Key::Space], "Space", Action::TogglePause, "Pause or resume"),
    entry(&[Key::Period], ".", Action::Step, "Take one step"),
    entry(&[Key::Comma], ",", Action::StepBack, "Go back one step"),
    entry(&[Key::R], "R", Action::Restart, "Restart the scene"),
    entry(&[Key::R], "Shift+R", Action::UndoRestart, "Go back to before the restart"),
    entry(&[Key::OpenBracket], "[", Action::ScaleSpeed(0.5), "Halve the speed"),
    entry(&[Key::CloseBracket], "]", Action::ScaleSpeed(2.0), "Double the speed"),
    entry(&[Key::Num1], "1", Action::Use(Tool::Grab), "Grab tool"),
    entry(&[Key::Num2], "2", Action::Use(Tool::Spawn), "Spawn tool"),
    entry(&[Key::Num3], "3", Action::Use(Tool::Shoot), "Shoot tool"),
    entry(&[Key::Num4], "4", Action::Use(Tool::Blast), "Blast tool"),
    entry(&[Key::N], "N", Action::Use(Tool::Knife), "Knife tool"),
    entry(&[Key::Num5], "5", Action::Arrange(GizmoMode::Move), "Arrange tool: move"),
    entry(&[Key::Num6], "6", Action::Arrange(GizmoMode::Rotate), "Arrange tool: rotate"),
    entry(&[Key::Num7], "7", Action::Arrange(GizmoMode::Scale), "Arrange tool: scale"),
    entry(&[Key::Num8], "8", Action::Use(Tool::Joint), "Joint tool"),
    entry(&[Key::Num9], "9", Action::Use(Tool::Pin), "Pin tool"),
    entry(&[Key::Num0], "0", Action::Use(Tool::Measure), "Measure tool"),
    entry(&[Key::F], "F", Action::Frame, "Frame the selection, or everything"),
    entry(&[Key::Delete, Key::Backspace], "Delete", Action::Edit(EditAction::Delete), "Remove the selection"),
    entry(&[Key::X], "X", Action::Edit(EditAction::Freeze), "Freeze or unfreeze the selection"),
    entry(&[Key::Escape], "Esc", Action::Deselect, "Let go and deselect"),
    entry(&[Key::V], "V", Action::ToggleSplit, "Compare solvers, or end the comparison"),
    entry(&[Key::G], "G", Action::Toggle(Dialog::Gallery), "Gallery of scenes"),
    entry(&[Key::H], "H", Action::TogglePanels, "Hide or show the panels"),
    entry(&[Key::P], "P", Action::Export(ExportKind::Screenshot), "Save a screenshot"),
    entry(&[Key::C], "C", Action::Export(ExportKind::Clip), "Start or finish a clip"),
    entry(&[Key::Questionmark, Key::F1], "?", Action::Toggle(Dialog::Help), "List the controls"),
    entry(&[Key::K], "Ctrl+K", Action::Toggle(Dialog::Search), "Search for any action, tool or scene"),
    entry(&[Key::Z], "Ctrl+Z", Action::Edit(EditAction::Undo), "Undo"),
    entry(&[Key::Y], "Ctrl+Y", Action::Edit(EditAction::Redo), "Redo"),
    entry(&[Key::Z], "Ctrl+Shift+Z", Action::Edit(EditAction::Redo), "Redo"),
    entry(&[Key::X], "Ctrl+X", Action::Edit(EditAction::Cut), "Cut"),
    entry(&[Key::C], "Ctrl+C", Action::Edit(EditAction::Copy), "Copy, as scene text"),
    entry(&[Key::V], "Ctrl+V", Action::RequestPaste, "Paste at the cursor"),
    entry(&[Key::D], "Ctrl+D", Action::Edit(EditAction::Duplicate), "Duplicate"),
    entry(&[Key::M], "M", Action::Edit(EditAction::Mirror), "Mirror the selection"),
    entry(&[Key::G], "Ctrl+G", Action::Edit(EditAction::Group(true)), "Group"),
    entry(&[Key::G], "Ctrl+Shift+G", Action::Edit(EditAction::Group(false)), "Ungroup"),
    entry(&[Key::A], "Ctrl+A", Action::Edit(EditAction::SelectAll), "Select all"),
    entry(&[Key::F], "Ctrl+F", Action::Find, "Search the scene"),
    entry(&[Key::N], "Ctrl+N", Action::Open(Source::Blank), "New scene"),
    entry(&[Key::O], "Ctrl+O", Action::Open(Source::Ask), "Open a file"),
    entry(&[Key::S], "Ctrl+S", Action::Save, "Save"),
    entry(&[Key::S], "Ctrl+Shift+S", Action::SaveAs, "Save as"),
    entry(&[Key::Q], "Ctrl+Q", Action::Quit, "Quit"),
];

/// The first shortcut that gives an action, as the list of controls shows it.
pub fn keys_of(action: &Action) -> Option<&'static str> {
    shortcuts().find(|shortcut| shortcut.action == *action).map(|shortcut| shortcut.label)
}

/// The controls that are held or dragged, each with its meaning.
pub const GESTURES: &[(&str, &str)] = &[
    ("Drag a body", "Grab it; let go on the move to toss it"),
    ("Flick it at something", "Throw it there; Shift turns the aim off"),
    ("Drag liquid or grains", "Stir them"),
    ("Wheel, holding a body", "Move it nearer or farther"),
    ("Click", "Use the tool"),
    ("Right click", "List what can be done to it"),
    ("Shift + click", "Add to the selection, or take from it"),
    ("Shift + drag", "Select all in a box"),
    ("Drag empty space", "Orbit"),
    ("Right-drag", "Orbit"),
    ("Middle-drag", "Pan"),
    ("Shift + right-drag", "Pan"),
    ("Wheel", "Zoom towards the cursor"),
    ("Two fingers", "Pinch to zoom, and drag to pan"),
    ("W A S D", "Fly; Shift is faster"),
    ("Q E", "Fly down and up"),
    ("Arrows, I J K L U O", "Drive what is bound to them"),
    ("Drag the timeline", "Rewind"),
];

/// This is listed only on desktops that report dropped files.
pub const DROPPING: (&str, &str) = ("Drop a file", "Open a scene or a replay, or add a mesh");

/// A text that names Ctrl, with the key that this desktop has in its place.
pub fn with_local_keys(context: &egui::Context, text: &str) -> String {
    text.replace("Ctrl", if context.os().is_mac() { "Cmd" } else { "Ctrl" })
}
