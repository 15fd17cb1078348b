//! What a key or a button can ask for, and the keys that do.

use egui::Key;

use super::editor::Mode;
use super::exports::Product;
use super::files::Source;
use super::tools::Tool;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    TogglePause,
    Step,
    StepBack,
    Seek(u64),
    /// Forks one world into variants, or goes back to one.
    ToggleSplit,
    DismissGhost,
    Restart,
    /// Goes back to the run that a restart ended.
    UndoRestart,
    /// Multiplies the playback speed.
    ScaleSpeed(f64),
    Frame,
    Edit(Verb),
    Deselect,
    Use(Tool),
    /// Takes up the arrange tool, with these handles.
    Arrange(Mode),
    /// Goes to the search of the outliner.
    Find,
    Toggle(Dialog),
    ToggleOverlay,
    Open(Source),
    /// Saves the design to its file, or to another.
    Keep,
    KeepAs,
    /// For a clip, this starts or ends the recording.
    Save(Product),
    Answer(Answer),
    /// Opens, or else discards, the work that a crash left.
    Recover(bool),
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Verb {
    Undo,
    Redo,
    Cut,
    Copy,
    Paste(String),
    /// Has the window fetch the clipboard's text, which the keys bring with them.
    AskToPaste,
    Duplicate,
    Delete,
    Freeze,
    SelectAll,
    AdoptPoses,
}

/// To a question from the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Save,
    Discard,
    Cancel,
}

impl Action {
    /// A path typed beside the gallery's field, and not in it, must not restart the scene.
    pub fn works_in_a_dialog(&self) -> bool {
        matches!(self, Self::Toggle(_)) || self.works_while_typing()
    }

    pub fn works_while_typing(&self) -> bool {
        matches!(self, Self::Open(_) | Self::Keep | Self::KeepAs | Self::Quit)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialog {
    Gallery,
    Lessons,
    Help,
}

pub(super) struct Shortcut {
    pub keys: &'static [Key],
    /// Whether Ctrl is held, or Command on a Mac.
    pub command: bool,
    /// Whether Shift must be held too.
    pub shift: bool,
    pub action: Action,
    /// The keys, as the list of controls shows them.
    pub label: &'static str,
    pub meaning: &'static str,
}

const fn key(keys: &'static [Key], label: &'static str, action: Action, meaning: &'static str) -> Shortcut {
    Shortcut { keys, command: false, shift: false, action, label, meaning }
}

const fn shift(keys: &'static [Key], label: &'static str, action: Action, meaning: &'static str) -> Shortcut {
    Shortcut { keys, command: false, shift: true, action, label, meaning }
}

const fn ctrl(keys: &'static [Key], label: &'static str, action: Action, meaning: &'static str) -> Shortcut {
    Shortcut { keys, command: true, shift: false, action, label, meaning }
}

const fn ctrl_shift(keys: &'static [Key], label: &'static str, action: Action, meaning: &'static str) -> Shortcut {
    Shortcut { keys, command: true, shift: true, action, label, meaning }
}

pub(super) static SHORTCUTS: &[Shortcut] = &[
    key(&[Key::Space], "Space", Action::TogglePause, "Pause or resume"),
    key(&[Key::Period], ".", Action::Step, "Take one step"),
    key(&[Key::Comma], ",", Action::StepBack, "Go back one step"),
    key(&[Key::R], "R", Action::Restart, "Restart the scene"),
    shift(&[Key::R], "Shift+R", Action::UndoRestart, "Go back to before the restart"),
    key(&[Key::OpenBracket], "[", Action::ScaleSpeed(0.5), "Halve the speed"),
    key(&[Key::CloseBracket], "]", Action::ScaleSpeed(2.0), "Double the speed"),
    key(&[Key::Num1], "1", Action::Use(Tool::Grab), "Grab tool"),
    key(&[Key::Num2], "2", Action::Use(Tool::Spawn), "Spawn tool"),
    key(&[Key::Num3], "3", Action::Use(Tool::Shoot), "Shoot tool"),
    key(&[Key::Num4], "4", Action::Use(Tool::Blast), "Blast tool"),
    key(&[Key::Num5], "5", Action::Arrange(Mode::Move), "Arrange tool: move"),
    key(&[Key::Num6], "6", Action::Arrange(Mode::Rotate), "Arrange tool: rotate"),
    key(&[Key::Num7], "7", Action::Arrange(Mode::Scale), "Arrange tool: scale"),
    key(&[Key::Num8], "8", Action::Use(Tool::Joint), "Joint tool"),
    key(&[Key::Num9], "9", Action::Use(Tool::Pin), "Pin tool"),
    key(&[Key::F], "F", Action::Frame, "Frame the selection, or everything"),
    key(&[Key::Delete, Key::Backspace], "Delete", Action::Edit(Verb::Delete), "Remove the selection"),
    key(&[Key::X], "X", Action::Edit(Verb::Freeze), "Freeze or unfreeze the selection"),
    key(&[Key::Escape], "Esc", Action::Deselect, "Let go and deselect"),
    key(&[Key::V], "V", Action::ToggleSplit, "Compare solvers, or end the comparison"),
    key(&[Key::G], "G", Action::Toggle(Dialog::Gallery), "Gallery of scenes"),
    key(&[Key::H], "H", Action::ToggleOverlay, "Hide or show the panels"),
    key(&[Key::P], "P", Action::Save(Product::Screenshot), "Save a screenshot"),
    key(&[Key::C], "C", Action::Save(Product::Clip), "Start or finish a clip"),
    key(&[Key::Questionmark, Key::F1], "?", Action::Toggle(Dialog::Help), "List the controls"),
    ctrl(&[Key::Z], "Ctrl+Z", Action::Edit(Verb::Undo), "Undo"),
    ctrl(&[Key::Y], "Ctrl+Y", Action::Edit(Verb::Redo), "Redo"),
    ctrl_shift(&[Key::Z], "Ctrl+Shift+Z", Action::Edit(Verb::Redo), "Redo"),
    ctrl(&[Key::X], "Ctrl+X", Action::Edit(Verb::Cut), "Cut"),
    ctrl(&[Key::C], "Ctrl+C", Action::Edit(Verb::Copy), "Copy, as scene text"),
    ctrl(&[Key::V], "Ctrl+V", Action::Edit(Verb::AskToPaste), "Paste at the cursor"),
    ctrl(&[Key::D], "Ctrl+D", Action::Edit(Verb::Duplicate), "Duplicate"),
    ctrl(&[Key::A], "Ctrl+A", Action::Edit(Verb::SelectAll), "Select all"),
    ctrl(&[Key::F], "Ctrl+F", Action::Find, "Search the scene"),
    ctrl(&[Key::N], "Ctrl+N", Action::Open(Source::Blank), "New scene"),
    ctrl(&[Key::O], "Ctrl+O", Action::Open(Source::Ask), "Open a file"),
    ctrl(&[Key::S], "Ctrl+S", Action::Keep, "Save"),
    ctrl_shift(&[Key::S], "Ctrl+Shift+S", Action::KeepAs, "Save as"),
    ctrl(&[Key::Q], "Ctrl+Q", Action::Quit, "Quit"),
];

/// The controls that are held or dragged, each with its meaning.
pub(super) const GESTURES: &[(&str, &str)] = &[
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

/// Where the desktop has it.
pub(super) const DROPPING: (&str, &str) = ("Drop a file", "Open a scene or a replay, or add a mesh");

/// A text that names Ctrl, with the key that this desktop has in its place.
pub(super) fn with_local_keys(context: &egui::Context, text: &str) -> String {
    text.replace("Ctrl", if context.os().is_mac() { "Cmd" } else { "Ctrl" })
}
