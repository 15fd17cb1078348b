//! The scene's name and description, the menus, and the ways to another scene.

use std::path::Path;

use egui::containers::menu::SubMenuButton;
use egui::{Button, Label, Popup, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};

use super::icons::{self, Icon};
use super::menu::Menu;
use super::widgets::{self, Tip, grid, tile};
use super::{EditMenuView, FileMenuView, commands, theme};
use crate::app::host::{BLOCKS, HALF_SIDE};
use crate::app::input::{Action, Dialog};
use crate::platform::files;

/// A longer description is cut, so that it cannot push the tools out of the window.
const LONGEST_DESCRIPTION: usize = 300;
const MARK_WIDTH: f32 = 8.0;

pub struct HeaderView<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub path: Option<&'a Path>,
    pub is_unsaved: bool,
    pub file_menu: FileMenuView<'a>,
    pub edit_menu: EditMenuView<'a>,
}

/// Returns where the button of the gallery is.
pub fn show(ui: &mut Ui, view: &HeaderView, shows_description: bool, actions: &mut Vec<Action>) -> Rect {
    ui.horizontal(|ui| {
        logo(ui);
        let width = ui.available_width() - 30.0 - MARK_WIDTH - ui.spacing().item_spacing.x;
        let fitted = |size, rows| widgets::clipped(ui, view.title, size, theme::of(ui).text, width, rows);
        let title = Some(fitted(19.0, 1)).filter(|title| !title.elided).unwrap_or_else(|| fitted(15.5, 2));
        let spare = width - title.size().x;
        let file = view.path.map_or("This scene has no file of its own yet.".to_owned(), |path| {
            format!("This scene is kept in a file.\n{}", path.display())
        });
        ui.add(Label::new(title)).tip(&file);
        let (mark, response) = ui.allocate_exact_size(vec2(MARK_WIDTH, 20.0), Sense::hover());
        if view.is_unsaved {
            ui.painter().circle_filled(mark.center(), 3.5, theme::of(ui).accent);
            response.tip(&widgets::keyed("There are changes that have not been saved.", &Action::Save));
        }
        ui.add_space(spare);
        let help = commands::dialog(Dialog::Help);
        let button = ui.add_sized(vec2(24.0, 24.0), Button::new("?").corner_radius(12)).tip(&help.keyed_tip());
        actions.extend(button.clicked().then_some(help.action));
    });
    let whole = view.description;
    let description = &whole[..whole.floor_char_boundary(LONGEST_DESCRIPTION)];
    if shows_description && !description.is_empty() {
        ui.weak(format!("{description}{}", if description.len() < whole.len() { "…" } else { "" }));
    }
    grid(ui, 5, |ui, width| {
        let tip = "Open a scene, save this one, or export a picture, a clip or data.";
        let file = tile(ui, width, Icon::Folder, "File", false).tip(tip);
        Popup::menu(&file).show(|ui| file_menu(ui, &view.file_menu, actions));
        let edit = tile(ui, width, Icon::Pencil, "Edit", false).tip("Undo a change, or copy, mirror and group things.");
        Popup::menu(&edit).show(|ui| edit_menu(ui, &view.edit_menu, actions));
        let [scenes, ..] = [Dialog::Gallery, Dialog::Lessons, Dialog::Search].map(commands::dialog).map(|command| {
            let button = tile(ui, width, command.icon, &command.name, false).tip(&command.keyed_tip());
            actions.extend(button.clicked().then_some(command.action));
            button.rect
        });
        scenes
    })
}

fn logo(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(22.0, 26.0), Sense::hover());
    for (centre, tilt, color) in BLOCKS {
        let angle = |index: u8| tilt + (45.0 + 90.0 * f32::from(index)).to_radians();
        let middle = rect.center() + vec2(centre.x, centre.y);
        let corner = |index| middle + HALF_SIDE * 2f32.sqrt() * Vec2::angled(angle(index));
        ui.painter().add(Shape::convex_polygon((0..4).map(corner).collect(), theme::color(color), Stroke::NONE));
    }
}

fn file_menu(ui: &mut Ui, view: &FileMenuView, actions: &mut Vec<Action>) {
    let mut menu = Menu::new(ui, actions);
    menu.items(commands::opening());
    if files::ARE_LASTING {
        recent_menu(&mut menu, view);
    }
    menu.section(commands::saving());
    menu.section(commands::exports(view));
    commands::quit().into_iter().for_each(|quit| menu.section([quit]));
}

fn recent_menu(menu: &mut Menu, view: &FileMenuView) {
    let button = Button::new((icons::text(Icon::History), "Recent")).right_text(icons::text(Icon::ChevronRight));
    let (recent, _) = SubMenuButton::from_button(button).ui(menu.ui, |ui| {
        let mut menu = Menu::new(ui, menu.actions);
        if view.preferences.recent.is_empty() {
            menu.ui.weak("Scenes that you open or save are listed here.");
        }
        menu.items(commands::recent(view.preferences));
    });
    recent.tip("Go back to a file that you opened or saved lately.");
}

fn edit_menu(ui: &mut Ui, view: &EditMenuView, actions: &mut Vec<Action>) {
    let mut menu = Menu::new(ui, actions);
    menu.items(commands::history(view.editor));
    menu.section(commands::clipboard(view.editor));
    menu.items(commands::selection(view.editor));
    menu.section(commands::whole_scene(view));
}
