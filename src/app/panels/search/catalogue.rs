//! Everything that the command search can find, gathered from the lists that the panels show.

use crate::app::document::Source;
use crate::app::editor::{EditAction, MaterialPreset};
use crate::app::input::{Action, Dialog, Place};
use crate::app::panels::commands::{self, Command};
use crate::app::panels::icons::{Icon, Pictured};
use crate::app::panels::{
    Described, DisplayView, HeaderView, ToolsView, choices, display, experiment, parts, tools, variants, widgets,
};
use crate::app::playback::Player;
use crate::app::tools::{Category, Piece, Preset, Structure, Tool, ToolOptions};
use crate::app::viewport::{Aids, CameraMove, GROUPS};
use crate::physics::Settings;
use crate::scene::{Variant, builtin};

pub struct Entry {
    pub command: Command,
    /// What sort of thing it is, which is shown after its name.
    pub kind: &'static str,
    /// Another name that finds it.
    pub alias: &'static str,
}

#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub header: &'a HeaderView<'a>,
    pub tools: &'a ToolsView<'a>,
    pub display: &'a DisplayView,
    pub player: &'a Player,
    pub aids: Aids,
}

#[derive(Default)]
struct List(Vec<Entry>);

impl List {
    fn add(&mut self, kind: &'static str, commands: impl IntoIterator<Item = Command>) {
        self.0.extend(commands.into_iter().map(|command| Entry { command, kind, alias: "" }));
    }
}

pub fn catalogue(sources: Sources) -> Vec<Entry> {
    let Sources { header, player, .. } = sources;
    let mut list = List::default();
    list.add("Browse", [Dialog::Gallery, Dialog::Lessons, Dialog::Help].map(commands::dialog));
    list.add("Lab", [commands::compare(player.overview.is_split())]);
    let taking_up = |tool| tools::shortcut_action(tool, sources.tools.options);
    list.add("Tool", tools::TOOLS.map(|(tool, name, tip)| Command::new(tool.icon(), name, tip, taking_up(tool))));
    time(&mut list, player);
    makeables(&mut list, sources.tools);
    let editor = header.edit_menu.editor;
    let deselect = "Let go of whatever is held, and select nothing.";
    list.add("Edit", commands::history(editor).into_iter().chain(commands::clipboard(editor)));
    list.add("Edit", commands::selection(editor).into_iter().chain(commands::machine(editor)));
    list.add("Edit", commands::whole_scene(&header.edit_menu));
    list.add("Edit", [Command::new(Icon::X, "Deselect", deselect, Action::Deselect)]);
    list.add("File", commands::opening().into_iter().chain(commands::saving()));
    list.add("File", commands::exports(&header.file_menu).into_iter().chain(commands::quit()));
    list.add("Recent file", commands::recent(header.file_menu.preferences));
    view(&mut list, sources);
    lab(&mut list, sources);
    list.0.extend(builtin::ALL.iter().map(|scene| {
        let (kind, icon) = if scene.is_lesson { ("Lesson", Icon::GraduationCap) } else { ("Scene", Icon::Image) };
        let command = Command::new(icon, scene.title, scene.description, Action::Open(Source::Builtin(scene)));
        Entry { command, kind, alias: scene.name }
    }));
    list.0
}

fn time(list: &mut List, player: &Player) {
    let speeds = [
        (Icon::Snail, "Slower", "Halve the speed, for slow motion.", Action::ScaleSpeed(0.5)),
        (Icon::Rabbit, "Faster", "Double the speed, to get through a long run.", Action::ScaleSpeed(2.0)),
        (Icon::Clock, "Real time", "Go back to the normal speed.", Action::SetSpeed(1.0)),
    ];
    list.add("Time", commands::transport(player.is_paused()));
    list.add("Time", speeds.map(|(icon, name, tip, action)| Command::new(icon, name, tip, action)));
    list.add("Time", [commands::dismiss_ghost().only_if(!player.overview.ghosts.is_empty())]);
}

/// Each takes up a tool, with one of its options chosen.
fn makeables(list: &mut List, view: &ToolsView) {
    let with = |tool, icon, name: &str, tip: &str, choose: &dyn Fn(&mut ToolOptions)| {
        let mut options = *view.options;
        choose(&mut options);
        Command::new(icon, name, tip, Action::Use(tool)).after(Action::SetToolOptions(Box::new(options)))
    };
    let spawn = |category, icon, name, tip, choose: &dyn Fn(&mut ToolOptions)| {
        with(Tool::Spawn, icon, name, tip, &|options| {
            options.spawner.category = category;
            choose(options);
        })
    };
    let body = |(it, name, tip): (Structure, _, _)| {
        spawn(Category::Bodies, it.icon(), name, tip, &|options| options.spawner.structure = it)
    };
    let part = |(it, name, tip): (Piece, _, _)| {
        spawn(Category::Parts, it.icon(), name, tip, &|options| options.spawner.kit.choose(it))
    };
    let matter = |(it, name, tip): (Preset, _, _)| {
        spawn(Category::Matter, it.icon(), name, tip, &|options| options.spawner.matter = it)
    };
    let field = |(it, name, tip): (Preset, _, _)| {
        spawn(Category::Fields, it.icon(), name, tip, &|options| options.spawner.field = it)
    };
    list.add("Spawn", Structure::ALL.map(body).into_iter().chain(Preset::MATTER.map(matter)));
    let made_of = |preset: MaterialPreset| {
        let tip = widgets::material_facts(&preset);
        with(Tool::Spawn, Icon::Layers, preset.name, &tip, &|options| {
            (options.spawner.category, options.spawner.template.material) = (Category::Bodies, preset);
        })
    };
    list.add("Spawn a material", MaterialPreset::ALL.map(made_of));
    list.add("Spawn a field", Preset::FIELDS.map(field));
    list.add("Spawn a part", Piece::ALL.map(part));
    let saved = |name: String| {
        let chosen = spawn(Category::Parts, Icon::Bookmark, "", parts::SAVED_TIP, &|_| ());
        Command { name: name.clone(), action: Action::ChoosePart(name), ..chosen }
    };
    list.add("Spawn a saved part", view.shelf.names().into_iter().map(saved));
    let shot = tools::SHOTS
        .map(|(it, name, tip)| with(Tool::Shoot, it.icon(), name, tip, &|options| options.shooter.primitive = it));
    list.add("Shoot", shot);
    let joints = tools::JOINTS
        .map(|(it, name, tip)| with(Tool::Joint, it.icon(), name, tip, &|options| options.joint.preset = it));
    list.add("Joint", joints);
    list.add("Arrange", tools::HANDLES.map(|(it, name, tip)| Command::new(it.icon(), name, tip, Action::Arrange(it))));
    let gauges = tools::GAUGES
        .map(|(it, icon, name, tip)| with(Tool::Measure, icon, name, tip, &|options| options.measures_angles = it));
    list.add("Measure", gauges.into_iter().chain([commands::clear_gauges()]));
}

fn view(list: &mut List, Sources { header, display: view, aids, .. }: Sources) {
    let hide = "Hide the panels for a clear view of the scene, or bring them back.";
    list.add("View", [Command::new(Icon::PanelLeft, "Hide or show the panels", hide, Action::TogglePanels)]);
    list.add("Camera", [commands::frame(header.edit_menu.editor.selection.lead().is_some())]);
    let face = |side| Action::MoveCamera(CameraMove::Face(side));
    list.add("Camera", each(Icon::Video, &display::SIDES, face));
    list.add("Theme", each(Icon::SunMoon, &display::THEMES, Action::SetTheme));
    let surroundings = each(Icon::Image, &display::SURROUNDINGS, display::surround).into_iter();
    list.0.extend(surroundings.map(|command| Entry { command, kind: "Surroundings", alias: "background sky floor" }));
    list.add("Picture quality", each(Icon::Sparkles, &display::QUALITIES, Action::SetQuality));
    let liquid = each(Icon::Droplet, &display::LIQUID_VIEWS, Action::ViewLiquid).into_iter();
    list.add("Liquid", liquid.chain(commands::liquid_detail()).map(|command| command.only_if(view.has_liquid)));
    let eye = |is_on| if is_on { Icon::Eye } else { Icon::EyeClosed };
    let overlays = GROUPS.iter().flat_map(|group| group.entries);
    let toggle = |&(it, name, tip)| Command::new(eye(view.overlays.has(it)), name, tip, Action::ToggleOverlay(it));
    list.add("Overlay", overlays.map(toggle));
    let aids =
        experiment::AIDS.map(|(it, name, tip)| Command::new(eye(aids.has(it)), name, tip, Action::ToggleAid(it)));
    list.add("Instrument", aids);
}

fn lab(list: &mut List, Sources { header, player, .. }: Sources) {
    let (count, notebook) = (player.variants.all().len(), header.file_menu.notebook);
    let layouts = each(Icon::Grid2x2, &variants::LAYOUTS, Action::OverlayVariants).into_iter();
    let adding = commands::add_variant().only_if(count > 1 && count < Variant::MAX);
    let others = layouts.chain([commands::balance(), commands::remove_variant()]);
    list.add("Lab", others.map(|command| command.only_if(count > 1)).chain([adding]));
    list.add("Experiment", commands::trials().map(|command| command.only_if(notebook.trial_count() > 1)));
    list.add("Experiment", [commands::graph_picture().only_if(!notebook.graphs.is_empty())]);
    let before = player.variants.settings();
    list.add("Solver", settings(before, |solver| Settings { solver, iterations: None, substeps: None, ..before }));
    list.add("Fast bodies (CCD)", settings(before, |ccd| Settings { ccd, ..before }));
    let places = [
        (Icon::Globe, "World settings", "Show the solver, gravity and the other settings.", Place::World),
        (Icon::Gauge, "Statistics", "Show the counts, and where the time of a step goes.", Place::Statistics),
        (Icon::FlaskConical, "Experiment", "Show the sliders, results and instruments.", Place::Experiment),
        (Icon::Zap, "Triggers", "Show the triggers, which make one event set off another.", Place::Triggers),
        (Icon::Eye, "View settings", "Show the camera, theme, picture quality and overlays.", Place::View),
    ];
    list.add("Panel", places.map(|(icon, name, tip, place)| Command::new(icon, name, tip, Action::Show(place))));
}

fn each<T: Copy>(icon: Icon, options: &[(T, &str, &str)], action: impl Fn(T) -> Action) -> Vec<Command> {
    options.iter().map(|&(option, name, tip)| Command::new(icon, name, tip, action(option))).collect()
}

fn settings<T: Described>(before: Settings, after: impl Fn(T) -> Settings) -> impl Iterator<Item = Command> {
    choices::of::<T>().into_iter().map(move |(option, name, tip)| {
        Command::new(Icon::Settings2, name, tip, Action::Edit(EditAction::Configure(Box::new([before, after(option)]))))
    })
}
