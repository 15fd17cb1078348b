//! Everything that a key, a panel or a tool can ask for.

use egui::ThemePreference;

use crate::app::document::{Answer, ExportKind, Source};
use crate::app::editor::EditAction;
use crate::app::host::Invitation;
use crate::app::playback::Throw;
use crate::app::tools::{GizmoMode, Tool, ToolAction, ToolOptions};
use crate::app::viewport::{CameraMove, LiquidView, Overlay};
use crate::lab::Command;
use crate::render::Quality;
use crate::scene::Aid;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    TogglePause,
    Step,
    StepBack,
    Seek(u64),
    /// Forks one world into variants, or goes back to one.
    ToggleSplit,
    FocusVariant(usize),
    AddVariant,
    RemoveVariant,
    BalanceVariants,
    DismissGhost,
    Command(Command),
    Throw(Throw),
    Restart,
    UndoRestart,
    SetSpeed(f64),
    /// Multiplies the playback speed.
    ScaleSpeed(f64),
    MoveCamera(CameraMove),
    Frame,
    ToggleOverlay(Overlay),
    ToggleAid(Aid),
    ClearGauges,
    /// Forgets the results of earlier runs.
    ClearTrials,
    ViewLiquid(LiquidView),
    /// Whether the variants share one view.
    OverlayVariants(bool),
    SetQuality(Quality),
    SetTheme(ThemePreference),
    Edit(EditAction),
    /// Has the window fetch the clipboard's text, which the keys bring with them.
    RequestPaste,
    Deselect,
    Use(Tool),
    Arrange(GizmoMode),
    SetToolOptions(Box<ToolOptions>),
    /// Goes to the search of the outliner.
    Find,
    /// Shows the properties of the selection.
    Inspect,
    Show(Place),
    /// Takes an invitation away for good.
    Decline(Invitation),
    Menu(egui::Pos2),
    /// Chooses the saved part of this name for the spawn tool.
    ChoosePart(String),
    Toggle(Dialog),
    TogglePanels,
    Notify(String),
    DismissError,
    Open(Source),
    Save,
    SaveAs,
    /// Copies a link that holds the design.
    Share,
    /// For a clip, this starts or ends the recording.
    Export(ExportKind),
    TypePath(String),
    Answer(Answer),
    /// Opens, or else discards, the work that a crash left.
    Recover(bool),
    Quit,
}

impl From<ToolAction> for Action {
    fn from(action: ToolAction) -> Self {
        match action {
            ToolAction::Command(command) => Self::Command(command),
            ToolAction::Throw(throw) => Self::Throw(throw),
            ToolAction::Edit(edit) => Self::Edit(edit),
            ToolAction::MoveCamera(movement) => Self::MoveCamera(movement),
            ToolAction::FocusVariant(variant) => Self::FocusVariant(variant),
            ToolAction::Menu(place) => Self::Menu(place),
            ToolAction::Notify(text) => Self::Notify(text),
        }
    }
}

impl Action {
    /// Whether it could remove, replace or rewind what the pointer is holding.
    pub fn ends_drag(&self, is_split: bool) -> bool {
        use EditAction::*;
        matches!(
            self,
            Self::Edit(
                Undo | Redo | Cut | Copy | Paste(_) | Duplicate | Mirror | Delete | Freeze | AdoptPoses | SelectAll
            )
        ) || matches!(self, Self::StepBack | Self::Seek(_) | Self::Restart | Self::UndoRestart)
            || *self == Self::ToggleSplit && !is_split
    }

    /// Whether it may hold tags, which are good for only one run.
    pub fn names_things(&self) -> bool {
        use EditAction::*;
        matches!(self, Self::Edit(Select(_) | ExtendSelection(_) | ToggleSelected(_) | Attach(_) | Limit(..)))
            || matches!(self, Self::Command(_) | Self::Edit(Join(_) | Pin(..) | Revise(_) | PickUp(_) | Equip(_)))
    }

    /// A path typed beside the gallery's field, and not in it, must not restart the scene.
    pub fn works_in_a_dialog(&self) -> bool {
        matches!(self, Self::Toggle(_)) || self.works_while_typing()
    }

    pub fn works_while_typing(&self) -> bool {
        matches!(self, Self::Open(_) | Self::Save | Self::SaveAs | Self::Quit | Self::Toggle(Dialog::Search))
    }

    /// The invitation that it takes up or dismisses.
    pub fn answers(&self) -> Option<Invitation> {
        match self {
            Self::Throw(_) => Some(Invitation::Throw),
            Self::ToggleSplit => Some(Invitation::Compare),
            Self::Toggle(Dialog::Gallery) => Some(Invitation::Gallery),
            Self::Decline(invitation) => Some(*invitation),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Gallery,
    Lessons,
    Help,
    Search,
}

/// A part of the panels that can be asked for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    World,
    Statistics,
    Experiment,
    Triggers,
    View,
}
