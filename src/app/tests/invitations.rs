//! What a newcomer first sees: the invitations, and a scene that has most of the window.

use super::documents::Workspace;
use super::hands::flick;
use super::*;
use crate::app::input::Dialog;
use crate::scene::builtin;

const TITLES: [&str; 3] = ["Throw something", "Compare four solvers", "Open the gallery"];

fn launch(workspace: &Workspace) -> Driver {
    Driver::launch(Scene::parse(CUBES, "").unwrap(), 1.0, |launch| launch.home = workspace.home())
}

fn shown(driver: &mut Driver) -> [bool; 3] {
    driver.settle();
    TITLES.map(|title| driver.find_whole(title).is_some())
}

#[test]
fn each_invitation_goes_once_it_is_done_and_stays_gone() {
    let workspace = Workspace::new();
    let mut driver = launch(&workspace);
    driver.click_on(MIDDLE_CUBE);
    assert_eq!((shown(&mut driver), driver.sandbox.editor.selection.count()), ([true; 3], 1));
    flick(&mut driver, MIDDLE_CUBE, vec2(200.0, -100.0), 6);
    assert_eq!(shown(&mut driver), [false, true, true]);
    driver.click(TITLES[2]);
    assert_eq!(driver.sandbox.panels.dialog, Some(Dialog::Gallery));
    drop(driver);

    let mut driver = launch(&workspace);
    assert_eq!(shown(&mut driver), [false, true, false]);
    driver.click(TITLES[1]);
    driver.wait_until(|sandbox| sandbox.player.overview.is_split());
    drop(driver);
    assert_eq!(shown(&mut launch(&workspace)), [false; 3]);
}

#[test]
fn a_dismissed_invitation_does_nothing_else_and_stays_gone() {
    let workspace = Workspace::new();
    let mut driver = launch(&workspace);
    let cross = lucide_icons::Icon::X.unicode().to_string();
    for left in (0..3).rev() {
        driver.click(&cross);
        assert_eq!(shown(&mut driver).into_iter().filter(|is_shown| *is_shown).count(), left);
    }
    assert!(driver.sandbox.panels.dialog.is_none() && driver.sandbox.player.variants.all().len() == 1);
    drop(driver);
    assert_eq!(shown(&mut launch(&workspace)), [false; 3]);
}

#[test]
fn a_small_window_keeps_its_invitations_for_later() {
    let workspace = Workspace::new();
    let mut driver = launch(&workspace);
    let usual = std::mem::replace(&mut driver.pixels, vec2(800.0, 600.0));
    assert_eq!(shown(&mut driver), [false; 3]);
    driver.pixels = usual;
    assert_eq!(shown(&mut driver), [true; 3]);
}

#[test]
fn the_scene_has_most_of_the_window_with_any_tool() {
    let workspace = Workspace::new();
    let scene = Scene::parse(builtin::find(builtin::OPENING).unwrap().text, "").unwrap();
    let mut driver = Driver::launch(scene, 1.0, |launch| (launch.paused, launch.home) = (true, workspace.home()));
    driver.select("ball");
    let spawning = ["Spawn", "Parts", "Matter", "Fields"];
    for tool in
        ["World", "Grab", "Shoot", "Blast", "Knife", "Measure", "Joint", "Pin", "Arrange"].iter().chain(&spawning)
    {
        driver.press_all(&[tool]);
        let places =
            (0..128u8).flat_map(|x| (0..72u8).map(move |y| pos2(x.into(), y.into()) * 10.0 + Vec2::splat(5.0)));
        let is_clear =
            |place: &Pos2| driver.context.layer_id_at(*place).is_none_or(|it| it.order == egui::Order::Background);
        let share = places.filter(is_clear).count() as f32 / (128.0 * 72.0);
        assert!(share > 0.58 && is_clear(&pos2(640.0, 360.0)), "{tool} leaves {share} of the window");
    }
}
