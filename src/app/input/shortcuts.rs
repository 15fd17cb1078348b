//! The keys and gestures, as the keyboard and the list of controls know them.

use egui::Key;

use super::{Action, Dialog};
use crate::app::document::{ExportKind, Source};
use crate::app::editor::EditAction;
use crate::app::tools::{GizmoMode, Tool};

pub struct Shortcut {
    pub keys: &'static [Key],

    pub action: Action,
    /// The keys as the list of controls shows them, which also says what modifiers they need.
    pub label: &'static str,
    pub meaning: &'static str,
}

const fn key(keys: &'static [Key], label: &'static str, action: Action, meaning: &'static str) -> Shortcut {
    Shortcut { keys, action, label, meaning }
}

impl Shortcut {
    /// Whether it needs Ctrl (or Command on a Mac), and whether it needs Shift.
    pub fn modifiers(&self) -> [bool; 2] {
        ["Ctrl+", "Shift+"].map(|name| self.label.contains(name))
    }
}

pub static SHORTCUTS: &[Shortcut] = &[
    key(&[Key::Space], "Space", Action::TogglePause, "Pause or resume"),
    key(&[Key::Period], ".", Action::Step, "Take one step"),
    key(&[Key::Comma], ",", Action::StepBack, "Go back one step"),
    key(&[Key::R], "R", Action::Restart, "Restart the scene"),
    key(&[Key::R], "Shift+R", Action::UndoRestart, "Go back to before the restart"),
    key(&[Key::OpenBracket], "[", Action::ScaleSpeed(0.5), "Halve the speed"),
    key(&[Key::CloseBracket], "]", Action::ScaleSpeed(2.0), "Double the speed"),
    key(&[Key::Num1], "1", Action::Use(Tool::Grab), "Grab tool"),
    key(&[Key::Num2], "2", Action::Use(Tool::Spawn), "Spawn tool"),
    key(&[Key::Num3], "3", Action::Use(Tool::Shoot), "Shoot tool"),
    key(&[Key::Num4], "4", Action::Use(Tool::Blast), "Blast tool"),
    key(&[Key::Num5], "5", Action::Arrange(GizmoMode::Move), "Arrange tool: move"),
    key(&[Key::Num6], "6", Action::Arrange(GizmoMode::Rotate), "Arrange tool: rotate"),
    key(&[Key::Num7], "7", Action::Arrange(GizmoMode::Scale), "Arrange tool: scale"),
    key(&[Key::Num8], "8", Action::Use(Tool::Joint), "Joint tool"),
    key(&[Key::Num9], "9", Action::Use(Tool::Pin), "Pin tool"),
    key(&[Key::F], "F", Action::Frame, "Frame the selection, or everything"),
    key(&[Key::Delete, Key::Backspace], "Delete", Action::Edit(EditAction::Delete), "Remove the selection"),
    key(&[Key::X], "X", Action::Edit(EditAction::Freeze), "Freeze or unfreeze the selection"),
    key(&[Key::Escape], "Esc", Action::Deselect, "Let go and deselect"),
    key(&[Key::V], "V", Action::ToggleSplit, "Compare solvers, or end the comparison"),
    key(&[Key::G], "G", Action::Toggle(Dialog::Gallery), "Gallery of scenes"),
    key(&[Key::H], "H", Action::TogglePanels, "Hide or show the panels"),
    key(&[Key::P], "P", Action::Export(ExportKind::Screenshot), "Save a screenshot"),
    key(&[Key::C], "C", Action::Export(ExportKind::Clip), "Start or finish a clip"),
    key(&[Key::Questionmark, Key::F1], "?", Action::Toggle(Dialog::Help), "List the controls"),
    key(&[Key::Z], "Ctrl+Z", Action::Edit(EditAction::Undo), "Undo"),
    key(&[Key::Y], "Ctrl+Y", Action::Edit(EditAction::Redo), "Redo"),
    key(&[Key::Z], "Ctrl+Shift+Z", Action::Edit(EditAction::Redo), "Redo"),
    key(&[Key::X], "Ctrl+X", Action::Edit(EditAction::Cut), "Cut"),
    key(&[Key::C], "Ctrl+C", Action::Edit(EditAction::Copy), "Copy, as scene text"),
    key(&[Key::V], "Ctrl+V", Action::RequestPaste, "Paste at the cursor"),
    key(&[Key::D], "Ctrl+D", Action::Edit(EditAction::Duplicate), "Duplicate"),
    key(&[Key::A], "Ctrl+A", Action::Edit(EditAction::SelectAll), "Select all"),
    key(&[Key::F], "Ctrl+F", Action::Find, "Search the scene"),
    key(&[Key::N], "Ctrl+N", Action::Open(Source::Blank), "New scene"),
    key(&[Key::O], "Ctrl+O", Action::Open(Source::Ask), "Open a file"),
    key(&[Key::S], "Ctrl+S", Action::Save, "Save"),
    key(&[Key::S], "Ctrl+Shift+S", Action::SaveAs, "Save as"),
    key(&[Key::Q], "Ctrl+Q", Action::Quit, "Quit"),
];

/// The controls that are held or dragged, each with its meaning.
pub const GESTURES: &[(&str, &str)] = &[
    ("Drag a body", "Grab it; let go on the move to toss it"),
    ("Flick it at something", "Throw it there; Shift turns the aim off"),
    ("Drag liquid or grains", "Stir them"),
    ("Wheel, holding a body", "Move it nearer or farther"),
    ("Click", "Use the tool"),
    ("Shift + click", "Add to the selection, or take from it"),
    ("Shift + drag", "Select all in a box"),
    ("Drag empty space", "Orbit"),
    ("Right-drag", "Orbit"),
    ("Middle-drag", "Pan"),
    ("Shift + right-drag", "Pan"),
    ("Wheel", "Zoom towards the cursor"),
    ("W A S D", "Fly; Shift is faster"),
    ("Q E", "Fly down and up"),
    ("Arrows, I J K L U O", "Drive the motors bound to them"),
    ("Drag the timeline", "Rewind"),
];

/// This is listed only on desktops that report dropped files.
pub const DROPPING: (&str, &str) = ("Drop a file", "Open a scene or a replay, or add a mesh");

/// A text that names Ctrl, with the key that this desktop has in its place.
pub fn with_local_keys(context: &egui::Context, text: &str) -> String {
    text.replace("Ctrl", if context.os().is_mac() { "Cmd" } else { "Ctrl" })
}
