//! Keys on any layout and any desktop, and at any speed.

use egui::os::OperatingSystem;

use super::*;
use crate::app::input::{Keyboard, shortcuts};
use crate::app::tools::Tool;

/// What the four rows of keys type, alone and then with Shift.
const QWERTY: [&str; 2] =
    ["1234567890-=qwertyuiop[]asdfghjkl;'zxcvbnm,./", "!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>?"];
const LAYOUTS: [[&str; 2]; 4] = [
    QWERTY,
    ["1234567890[]',.pyfgcrl/=aoeuidhtns-;qjkxbmwvz", "!@#$%^&*(){}\"<>PYFGCRL?+AOEUIDHTNS_:QJKXBMWVZ"],
    ["1234567890-=qwfpgjluy;[]arstdhneio'zxcvbkm,./", "!@#$%^&*()_+QWFPGJLUY:{}ARSTDHNEIO\"ZXCVBKM<>?"],
    ["&é\"'(-è_çà)=azertyuiop^$qsdfghjklmùwxcvbn,;:!", "1234567890°+AZERTYUIOP¨£QSDFGHJKLM%WXCVBN?./§"],
];

/// As egui-winit gives them: a key that it has no name for goes by its place.
fn press(typed: char, place: char, modifiers: Modifiers) -> [Event; 2] {
    let [key, place] = [typed, place].map(|letter| Key::from_name(&letter.to_string()));
    let key = key.or(place).unwrap();
    [Event::Key { key, physical_key: place, pressed: true, repeat: false, modifiers }, Event::Text(typed.into())]
}

fn type_on(layout: [&str; 2], letter: char) -> [Event; 2] {
    let find = |(row, modifiers): (&str, _)| {
        let (_, place) = row.chars().zip(QWERTY[0].chars()).find(|(own, _)| *own == letter)?;
        Some(press(letter, place, modifiers))
    };
    // AZERTY has its brackets under AltGr, which is reported as no modifier.
    let third_level = || press(letter, if letter == '[' { '5' } else { '-' }, Modifiers::NONE);
    layout.into_iter().zip([Modifiers::NONE, Modifiers::SHIFT]).find_map(find).unwrap_or_else(third_level)
}

fn action([key, text]: [Event; 2], keyboard: &mut Keyboard) -> Option<Action> {
    keyboard.handle(&key, Some(&text), false, false)
}

#[test]
fn every_listed_key_can_be_typed_on_qwerty_dvorak_colemak_and_azerty() {
    for layout in LAYOUTS {
        for shortcut in shortcuts().filter(|shortcut| shortcut.label.len() == 1) {
            let events = type_on(layout, shortcut.label.to_lowercase().parse().unwrap());
            assert_eq!(action(events, &mut Keyboard::default()).as_ref(), Some(&shortcut.action), "{}", layout[0]);
        }
        let steer = |layout, letter| {
            let mut keyboard = Keyboard::default();
            assert_eq!(action(type_on(layout, letter), &mut keyboard), None);
            keyboard.take_steering()
        };
        for letter in "wasdqeijkluo".chars() {
            assert!(steer(layout, letter) == steer(QWERTY, letter) && steer(layout, letter) != Default::default());
        }
    }
    let unshifted = action(press('\'', '4', Modifiers::NONE), &mut Keyboard::default());
    assert_eq!(unshifted, Some(Action::Use(Tool::Blast)));
}

#[test]
fn no_shortcut_fires_with_a_modifier_that_it_does_not_have() {
    for (typed, place, modifiers) in [
        ('r', 'r', Modifiers::ALT),
        ('X', 'x', Modifiers::SHIFT),
        ('@', '2', Modifiers::SHIFT),
        ('>', '.', Modifiers::SHIFT),
        ('1', '1', Modifiers::ALT),
        ('q', 'q', Modifiers::COMMAND | Modifiers::CTRL | Modifiers::ALT),
        ('N', 'n', Modifiers::COMMAND | Modifiers::CTRL | Modifiers::SHIFT),
        // On a Mac: Ctrl alone, and Ctrl with Cmd.
        ('r', 'r', Modifiers::CTRL),
        ('q', 'q', Modifiers::COMMAND | Modifiers::MAC_CMD | Modifiers::CTRL),
    ] {
        let mut keyboard = Keyboard::default();
        assert_eq!(action(press(typed, place, modifiers), &mut keyboard), None, "{typed} with {modifiers:?}");
        assert_eq!(keyboard.take_steering(), Default::default());
    }
}

#[test]
fn a_mac_is_told_of_cmd_and_never_of_ctrl() {
    let mut driver = Driver::new();
    driver.context.set_os(OperatingSystem::Mac);
    for opener in ["File", "Edit", "?"] {
        driver.click(opener);
        assert!(driver.find("Cmd+").is_some() && driver.texts().all(|(text, ..)| !text.contains("Ctrl")), "{opener}");
    }
}

fn typing(text: &str) -> Vec<Event> {
    let tap = |letter: char| {
        let [down, text] = press(letter, letter, Modifiers::NONE);
        [down, text, key_event(Key::from_name(&letter.to_string()).unwrap(), false)]
    };
    text.chars().flat_map(tap).collect()
}

#[test]
fn the_gallery_opens_empty_takes_what_is_typed_at_once_and_opens_the_scene_so_named() {
    let mut driver = Driver::new();
    for (search, title) in [("pyramid", "Pyramid"), ("car", "Off road"), ("tower", "Tower"), ("wreck", "Wrecking")] {
        driver.frame(typing(&format!("g{search}")).into_iter().chain(taps(Key::Enter)));
        driver.catch_up();
        assert!(driver.sandbox.title().starts_with(title), "{search} opened {}", driver.sandbox.title());
    }
}

#[test]
fn nothing_is_lost_when_a_click_tabs_and_text_all_come_in_one_frame() {
    let mut driver = Driver::selecting("crate");
    driver.move_to(driver.field("Position", 0));
    let click = [true, false].map(|pressed| driver.button_event(PointerButton::Primary, pressed));
    let fields = [("1.5", Key::Tab), ("25", Key::Tab), ("3", Key::Enter)];
    let typed = fields.into_iter().flat_map(|(text, end)| [typing(text), taps(end).into()].concat());
    driver.frame(click.into_iter().chain(typed));
    driver.catch_up();
    assert_eq!((driver.bodies()[1].position, driver.sandbox.tools.tool), (DVec3::new(1.5, 25.0, 3.0), Tool::Grab));
}
