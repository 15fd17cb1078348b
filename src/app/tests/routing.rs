//! Who gets each press and key, and how the panels fit and idle.

use super::*;
use crate::app::input::{DROPPING, GESTURES, shortcuts};

#[test]
fn the_wheel_zooms_in_the_view_and_not_over_a_panel() {
    let mut driver = Driver::new();
    let orbit = driver.orbit();
    driver.move_to(driver.find("Statistics").unwrap().center());
    driver.scroll(2.0);
    assert_eq!(driver.orbit(), orbit);
    driver.move_to(pos2(640.0, 200.0));
    driver.scroll(2.0);
    assert!(driver.orbit().camera().focus < orbit.camera().focus);
}

#[test]
fn a_slider_dragged_into_the_view_keeps_the_pointer() {
    let mut driver = Driver::new();
    driver.click("Shoot");
    let orbit = driver.orbit();
    driver.press_at(driver.find("Speed").unwrap().left_center() + vec2(90.0, 0.0));
    driver.move_to(driver.place_of(MIDDLE_CUBE));
    driver.scroll(1.0);
    driver.set_button(false);
    assert_eq!((driver.sandbox.tools.options.shooter.speed, driver.orbit(), driver.bodies().len()), (500.0, orbit, 4));
    driver.tap(Key::Space);
    assert!(driver.sandbox.player.is_paused(), "a slider must not keep the keyboard");
}

#[test]
fn an_orbit_carries_on_over_a_panel_and_presses_nothing_there() {
    let mut driver = Driver::new();
    driver.press_at(pos2(640.0, 100.0));
    driver.move_to(pos2(600.0, 100.0));
    let orbit = driver.orbit();
    driver.move_to(driver.find("Rest when still").unwrap().center());
    driver.set_button(false);
    assert_ne!(driver.orbit(), orbit);
    assert!(driver.sandbox.player.variants.settings().sleep);
}

#[test]
fn typing_in_a_field_fires_no_shortcut() {
    let mut driver = Driver::new();
    driver.click("Scenes");
    let before = (driver.orbit(), driver.sandbox.player.simulation.sent());
    driver.tap(Key::R);
    driver.move_to(driver.find("or type its path").unwrap().center());
    let click = [true, false].map(|pressed| driver.button_event(PointerButton::Primary, pressed));
    driver.frame(click.into_iter().chain([key_event(Key::R, true)]));
    [Key::Space, Key::W, Key::Period, Key::G, Key::F].into_iter().for_each(|key| driver.tap(key));
    assert_eq!((driver.orbit(), driver.sandbox.player.simulation.sent()), before);
    assert!(driver.sandbox.panels.dialog.is_some());
}

#[test]
fn a_click_that_closes_a_menu_or_a_dialog_does_nothing_else() {
    let mut driver = Driver::new();
    driver.click("Spawn");
    for opener in ["Adaptive", "?"] {
        driver.click(opener);
        driver.click_at(pos2(1200.0, 690.0));
    }
    assert_eq!((driver.bodies().len(), driver.sandbox.panels.dialog), (4, None));
}

#[test]
fn a_held_key_flies_but_does_not_repeat_a_toggle() {
    let mut driver = Driver::new();
    let start = driver.orbit().camera().position;
    driver.frame([key_event(Key::Space, true), key_event(Key::Space, true), key_event(Key::D, true)]);
    driver.settle();
    assert!(driver.sandbox.player.is_paused() && driver.orbit().camera().position.x > start.x + 1.0);
}

#[test]
fn a_stall_does_not_fling_a_flying_camera() {
    let mut driver = Driver::new();
    let start = driver.orbit().camera().position;
    driver.frame([key_event(Key::W, true)]);
    driver.frame_time = 60.0;
    driver.frame([]);
    assert!(driver.orbit().camera().position.distance(start) < 3.0);
}

#[test]
fn a_paused_sandbox_asks_for_no_frames() {
    let mut driver = Driver::new();
    driver.tap(Key::Space);
    driver.wait_until(|sandbox| !sandbox.is_animating());
    driver.settle();
    assert!(!driver.context.has_requested_repaint());
}

#[test]
fn every_panel_fits_the_opening_window() {
    let mut driver = Driver::new();
    let cards = ["Solver options", "Collisions", "Gravity and", "Statistics"];
    let views = ["View", "Where bodies", "How hits", "Bodies and joints"];
    let tools = ["Shoot", "Arrange", "Joint", "Measure", "Spawn", "Parts", "Matter", "Fields"];
    for opener in [&cards[..], &views, &tools].concat().into_iter().chain(["Scenes", "Close", "Lessons", "Close", "?"])
    {
        driver.click(opener);
        let window = driver.context.content_rect();
        for (text, rect, clip) in driver.texts().filter(|(text, ..)| !text.is_empty()) {
            let is_tile = opener == "Scenes" && crate::scene::builtin::ALL.iter().any(|scene| scene.title == text);
            // The gallery's tiles scroll.
            let room = if is_tile { clip.with_max_y(f32::MAX) } else { window.intersect(clip) };
            assert!(room.expand(1.0).contains_rect(rect), "`{text}` is cut off after `{opener}`");
        }
        if let (Some(close), Some(first)) = (driver.find("Close"), driver.find("KEYS").or(driver.find("Playground"))) {
            assert!(close.bottom() < first.top(), "the dialog's title is covered after `{opener}`");
        }
    }
}

#[test]
fn the_overlay_survives_any_size_and_returns() {
    let mut driver = Driver::new();
    let (size, sleep) = (driver.pixels, driver.find("Rest when still"));
    for pixels in [vec2(1.0, 1.0), vec2(300.0, 40.0), vec2(16_384.0, 2.0)] {
        driver.pixels = pixels;
        for key in [Key::Num2, Key::G, Key::F1, Key::F1, Key::F] {
            driver.tap(key);
            driver.move_to(Pos2::ZERO);
            driver.scroll(1.0);
        }
    }
    driver.pixels = size;
    driver.settle();
    assert!(driver.orbit().camera().position.is_finite());
    assert_eq!(driver.find("Rest when still"), sleep);
}

#[test]
fn the_manual_lists_every_control() {
    let manual = include_str!("../../../docs/controls.md").replace('`', "");
    let keys = shortcuts().map(|shortcut| (shortcut.label, shortcut.meaning));
    for (control, meaning) in keys.chain(GESTURES.iter().copied()).chain([DROPPING]) {
        assert!(manual.contains(&format!("| {control} | {meaning}")), "{control}");
    }
}

#[test]
fn the_solver_and_ccd_are_on_the_first_screen_and_a_legend_hides_no_hint() {
    let mut driver = Driver::new();
    let [solver, ccd] = ["Method (solver)", "Fast bodies (CCD)"].map(|label| driver.find_whole(label).unwrap());
    assert!((0.0..50.0).contains(&(ccd.top() - solver.top())));
    driver.press_all(&["View", "Where bodies", "Contact points", "Shoot"]);
    let legend = driver.sandbox.viewport.overlays.legend()[0].1.replace(' ', "\u{a0}");
    assert!(driver.find("Click to shoot").is_some() && driver.texts().any(|(text, ..)| text.contains(&legend)));
}

#[test]
fn a_tooltip_covers_none_of_its_menu() {
    for (opener, item, tip, others) in [
        ("File", "New", "Start with a bare floor", ["Open…", "Recent"]),
        (
            "Adaptive",
            "Soft contacts (soft step)",
            "It takes several",
            ["Pair by pair (impulse)", "One big system (LCP)"],
        ),
    ] {
        let mut driver = Driver::new();
        driver.click(opener);
        driver.move_to(driver.find_whole(item).unwrap().center());
        (0..3).for_each(|_| driver.settle());
        let tip = driver.find(tip).unwrap().expand(6.0);
        assert!(others.iter().all(|other| !tip.intersects(driver.find_whole(other).unwrap())), "{opener}");
    }
}
