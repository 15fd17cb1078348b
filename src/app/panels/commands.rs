//! What can be asked for by name. The menus, the transport and the command search all offer these.

use super::icons::Icon;
use super::widgets::{key_label, keyed};
use crate::app::Notebook;
use crate::app::document::{ExportKind, Source};
use crate::app::editor::{EditAction, Editor};
use crate::app::host::Preferences;
use crate::app::input::{Action, Dialog, keys_of};
use crate::scene::Item;

pub struct Command {
    pub icon: Icon,
    pub name: String,
    pub tip: String,
    pub action: Action,
    /// What must be done before the action.
    pub first: Option<Action>,
    pub is_possible: bool,
}

impl Command {
    pub fn new(icon: Icon, name: impl Into<String>, tip: impl Into<String>, action: Action) -> Self {
        Self { icon, name: name.into(), tip: tip.into(), action, first: None, is_possible: true }
    }

    pub fn only_if(self, is_possible: bool) -> Self {
        Self { is_possible, ..self }
    }

    pub fn after(self, first: Action) -> Self {
        Self { first: Some(first), ..self }
    }

    pub fn keys(&self) -> Option<&'static str> {
        keys_of(&self.action).filter(|_| self.first.is_none())
    }

    /// For a button, which has no room to show the shortcut itself.
    pub fn keyed_tip(&self) -> String {
        keyed(&self.tip, &self.action)
    }

    pub fn run(self, actions: &mut Vec<Action>) {
        actions.extend(self.first.into_iter().chain([self.action]));
    }
}

pub struct FileMenuView<'a> {
    pub preferences: &'a Preferences,
    pub is_split: bool,
    pub is_recording: bool,
    pub notebook: &'a Notebook,
}

pub struct EditMenuView<'a> {
    pub editor: &'a Editor,
    pub has_stepped: bool,
}

fn edit(icon: Icon, name: impl Into<String>, tip: &str, edit: EditAction) -> Command {
    Command::new(icon, name, tip, Action::Edit(edit))
}

fn export(icon: Icon, name: &str, tip: &str, kind: ExportKind) -> Command {
    Command::new(icon, name, tip, Action::Export(kind))
}

pub fn dialog(dialog: Dialog) -> Command {
    let (icon, name, tip) = match dialog {
        Dialog::Gallery => (Icon::LayoutGrid, "Scenes", "Open the gallery, to pick a built-in scene or a file."),
        Dialog::Lessons => (
            Icon::GraduationCap,
            "Lessons",
            "Open a lesson, to see how a physics engine works with methods side by side.",
        ),
        Dialog::Search => (Icon::Search, "Search", "Find any action, tool or scene by its name, and run it."),
        Dialog::Help => (Icon::Keyboard, "Controls", "List every key and mouse control, when you need a reminder."),
    };
    Command::new(icon, name, tip, Action::Toggle(dialog))
}

pub fn compare(is_split: bool) -> Command {
    let (name, tip) = match is_split {
        false => {
            ("Compare solvers", "Run this scene under four solvers side by side, to see and measure how they differ.")
        }
        true => ("End comparison", "Carry on with only the variant in focus, once you have seen enough."),
    };
    Command::new(Icon::Grid2x2, name, tip, Action::ToggleSplit)
}

pub fn transport(is_paused: bool) -> [Command; 4] {
    let (icon, name, tip) = match is_paused {
        true => (Icon::Play, "Resume", "Let time run on. Nothing moves until you do."),
        false => (Icon::Pause, "Pause", "Stop time, to look closely or to build in peace."),
    };
    let restart = "Start the scene again as designed, with the settings as they are now.";
    [
        Command::new(Icon::RotateCcw, "Restart", restart, Action::Restart),
        Command::new(
            Icon::StepBack,
            "Step back",
            "Go back one step, to see what led to this moment.",
            Action::StepBack,
        ),
        Command::new(icon, name, tip, Action::TogglePause),
        Command::new(Icon::StepForward, "Step", "Take one step, to follow a fast event closely.", Action::Step),
    ]
}

pub fn opening() -> [Command; 2] {
    let open = "Open a scene or a replay from a file, or add a mesh to this scene.";
    [
        Command::new(
            Icon::FilePlus,
            "New",
            "Start with a bare floor, paused, to build on.",
            Action::Open(Source::Blank),
        ),
        Command::new(Icon::FolderOpen, "Open…", open, Action::Open(Source::Ask)),
    ]
}

pub fn recent(preferences: &Preferences) -> impl Iterator<Item = Command> {
    preferences.recent.iter().map(|path| {
        let (name, tip) = (path.file_name().unwrap_or_default().to_string_lossy(), "Open this file of yours again.");
        Command::new(
            Icon::History,
            name,
            format!("{tip}\n{}", path.display()),
            Action::Open(Source::File(path.clone())),
        )
    })
}

pub fn saving() -> [Command; 4] {
    let share = "Copy a link that holds this scene as designed, to send to someone. No server sees the scene.";
    let state = "Save everything as it stands and moves now, to carry on from this moment later.";
    [
        Command::new(Icon::Save, "Save", "Save the scene as designed, which is how a restart shows it.", Action::Save),
        Command::new(Icon::SaveAll, "Save as…", "Save the design in another file, to keep both.", Action::SaveAs),
        export(Icon::SavePlus, "Save the current state…", state, ExportKind::State),
        Command::new(Icon::Share2, "Share a link", share, Action::Share),
    ]
}

pub fn exports(view: &FileMenuView) -> [Command; 5] {
    let replay = "Save the whole run as a small file, to play it again or to share it.";
    let measures = "Save every variant's measures at every step as CSV. Compare solvers first.";
    let readings = "Save all that has been plotted as CSV, for a spreadsheet. Plot something first.";
    let screenshot = "Save the views without the panels, as a PNG picture.";
    let clip = if view.is_recording { "Finish the clip" } else { "Record a clip" };
    [
        export(Icon::Film, "Save a replay…", replay, ExportKind::Replay),
        export(Icon::Table, "Save the measures…", measures, ExportKind::Measures).only_if(view.is_split),
        export(Icon::ChartLine, "Save the readings…", readings, ExportKind::Readings)
            .only_if(!view.notebook.graphs.is_empty()),
        export(Icon::Camera, "Save a screenshot…", screenshot, ExportKind::Screenshot),
        export(Icon::Video, clip, "Record up to 15 seconds of the views as a GIF, to share.", ExportKind::Clip),
    ]
}

/// A page has no such key, and is closed by its browser.
pub fn quit() -> Option<Command> {
    let tip = "Close the window. It asks first about unsaved work.";
    keys_of(&Action::Quit).map(|_| Command::new(Icon::Power, "Quit", tip, Action::Quit))
}

pub fn history(editor: &Editor) -> [Command; 3] {
    let [undone, redone] = editor.history.labels();
    let step = |icon, word: &str, label: Option<_>, tip, action| {
        edit(icon, label.map_or(word.to_owned(), |label| format!("{word}: {label}")), tip, action)
            .only_if(label.is_some())
    };
    let tip = "Go back to the run that the last restart ended, if you restarted by mistake.";
    [
        step(Icon::Undo2, "Undo", undone, "Take back the last edit to the scene.", EditAction::Undo),
        step(Icon::Redo2, "Redo", redone, "Make an edit again after undoing it.", EditAction::Redo),
        Command::new(Icon::History, "Undo the restart", tip, Action::UndoRestart).only_if(editor.can_undo_restart()),
    ]
}

pub fn clipboard(editor: &Editor) -> [Command; 3] {
    let is_any = editor.selection.lead().is_some();
    let cut = "Copy the selection and delete it, to move it to another scene.";
    let copy = "Copy the selection as scene text, to paste here or into a file.";
    [
        edit(Icon::Scissors, "Cut", cut, EditAction::Cut).only_if(is_any),
        edit(Icon::Copy, "Copy", copy, EditAction::Copy).only_if(is_any),
        paste(),
    ]
}

pub fn paste() -> Command {
    let tip = "Add what was copied, or any scene text. With the keys, it lands at the cursor.";
    Command::new(Icon::ClipboardPaste, "Paste", tip, Action::RequestPaste)
}

pub fn select_all() -> Command {
    edit(Icon::BoxSelect, "Select all", "Select everything in the design, to edit it together.", EditAction::SelectAll)
}

pub fn frame(has_selection: bool) -> Command {
    let (name, tip) = match has_selection {
        true => ("Frame", "Move the camera to the selection, for a closer look."),
        false => ("Frame everything", "Move the camera to show the whole scene, if you are lost."),
    };
    Command::new(Icon::Focus, name, tip, Action::Frame)
}

pub fn whole_scene(view: &EditMenuView) -> [Command; 3] {
    let tip = "Make the bodies' present places their starting places, once they have settled.";
    [
        select_all(),
        Command::new(Icon::TextSearch, "Find", "Search the things in this scene by name, group or kind.", Action::Find),
        edit(Icon::Flag, "Start from here", tip, EditAction::AdoptPoses).only_if(view.has_stepped),
    ]
}

pub fn duplicate() -> Command {
    edit(Icon::CopyPlus, "Duplicate", "Put a copy of the selection beside it, to repeat a part.", EditAction::Duplicate)
}

pub fn delete() -> Command {
    edit(Icon::Trash2, "Delete", "Remove the selection from the scene, with its joints.", EditAction::Delete)
}

pub fn freeze(is_frozen: Option<bool>) -> Command {
    let (name, tip) = match is_frozen {
        Some(true) => ("Unfreeze", "Let the selection move again, from where it is."),
        _ => ("Freeze", "Hold the selection still where it is, to use it as scenery."),
    };
    edit(Icon::Snowflake, name, tip, EditAction::Freeze).only_if(is_frozen.is_some())
}

/// What can be done to any selection. Only one of the last two, Group and Ungroup, is ever possible.
pub fn selection(Editor { design, selection, .. }: &Editor) -> [Command; 6] {
    let is_any = selection.lead().is_some();
    let bodies = || selection.iter().filter_map(|tag| design.get(tag)?.body());
    let is_grouped = bodies().next().is_some() && bodies().all(|body| !body.group.is_empty());
    let mirror = "Add the selection's mirror image on the other side of its machine, to make it symmetric.";
    let group = "Make the selected bodies a group, which the Arrange tool then selects as one.";
    let ungroup = "Take the selection out of its group, to arrange it alone.";
    [
        duplicate().only_if(is_any),
        edit(Icon::FlipVertical2, "Mirror", mirror, EditAction::Mirror).only_if(is_any),
        delete().only_if(is_any),
        freeze(design.is_frozen(selection)),
        edit(Icon::Group, "Group", group, EditAction::Group(true)).only_if(!is_grouped && bodies().nth(1).is_some()),
        edit(Icon::Ungroup, "Ungroup", ungroup, EditAction::Group(false)).only_if(is_grouped),
    ]
}

/// What can be done to some selections. The last keeps it as a part.
pub fn machine(Editor { design, selection, .. }: &Editor) -> [Command; 6] {
    let mut whole = selection.clone();
    selection.lead().into_iter().for_each(|lead| whole.extend(design.whole_of(lead)));
    let select_whole = EditAction::ExtendSelection(whole.sorted());
    let joints: Vec<_> = design.joints_of(selection).collect();
    let select_joints = EditAction::Select(joints.iter().map(|(tag, _)| *tag).collect());
    let joints_name = if joints.len() > 1 { "Select their joints" } else { "Select its joint" };
    let is_body = matches!(selection.lead().and_then(|lead| design.get(lead)), Some(Item::Body(_)));
    let tip = "Add a trigger that removes its joint when a key is pressed, as for a catapult. The run restarts.";
    let release = match design.with_release(selection) {
        Some((instruments, key)) => {
            let name = format!("Release on the key {}", key_label(key));
            edit(Icon::Unlink, name, tip, EditAction::Equip(Box::new(instruments)))
        }
        None => Command::new(Icon::Unlink, "Release on a key", tip, Action::Inspect).only_if(false),
    };
    let properties = "Show everything that can be changed about the selection.";
    let extend = "Select all that is joined to it or in its group, to move or copy it whole.";
    let keep = "Keep it with all that is joined to it, to use in any scene under Spawn, Parts.";
    [
        Command::new(Icon::SlidersHorizontal, "Properties", properties, Action::Inspect)
            .only_if(selection.lead().is_some()),
        edit(Icon::Boxes, "Select the whole machine", extend, select_whole.clone())
            .only_if(whole.count() > selection.count()),
        edit(Icon::Link, joints_name, "Select the joints that hold it, to change them.", select_joints)
            .only_if(joints.iter().any(|(tag, _)| !selection.contains(*tag))),
        edit(Icon::ArrowLeftRight, "Reverse", "Make its motor run the other way.", EditAction::Reverse)
            .only_if(joints.iter().any(|(_, joint)| joint.def.motor.is_some())),
        release,
        edit(Icon::Bookmark, "Save as a part", keep, EditAction::Keep)
            .after(Action::Edit(select_whole))
            .only_if(is_body),
    ]
}

pub fn balance() -> Command {
    let tip = "Give each variant more passes or substeps until all take as long as the slowest, for a fair comparison.";
    Command::new(Icon::Scale, "Equal cost", tip, Action::BalanceVariants)
}

pub fn add_variant() -> Command {
    let tip = "Add one more variant to compare. All start again from this one's state.";
    Command::new(Icon::Plus, "Add a variant", tip, Action::AddVariant)
}

pub fn remove_variant() -> Command {
    let tip = "Remove the variant in focus. The rest start again from the first one's state.";
    Command::new(Icon::Minus, "Remove the variant", tip, Action::RemoveVariant)
}

pub fn dismiss_ghost() -> Command {
    let tip = "Stop showing the run from before the branch, once you have compared the two.";
    Command::new(Icon::Ghost, "Dismiss ghost", tip, Action::DismissGhost)
}

pub fn clear_gauges() -> Command {
    let tip = "Take away every ruler and protractor, when you have finished measuring.";
    Command::new(Icon::Eraser, "Clear the measurements", tip, Action::ClearGauges)
}

pub fn graph_picture() -> Command {
    export(Icon::Image, "Picture of the graphs…", "Save the graphs as a PNG picture, for a report.", ExportKind::Graphs)
}

/// Saving them, and forgetting them.
pub fn trials() -> [Command; 2] {
    let save = "Save the sliders and the results of every run as CSV, for a spreadsheet.";
    let forget = "Forget the results of earlier runs, to start a fresh series.";
    [
        export(Icon::Table, "Save the trials…", save, ExportKind::Trials),
        Command::new(Icon::Eraser, "Forget the trials", forget, Action::ClearTrials),
    ]
}

/// Halving the count of particles, and doubling it.
pub fn liquid_detail() -> [Command; 2] {
    let fewer = "Restart the scene with half as many particles of liquid, if it runs slowly.";
    let more = "Restart the scene with twice as many particles of liquid, for finer detail. It may need a GPU.";
    [
        edit(Icon::Droplet, "Fewer particles", fewer, EditAction::ScaleLiquid(0.5)),
        edit(Icon::Droplets, "More particles", more, EditAction::ScaleLiquid(2.0)),
    ]
}
