//! The editor's panels fit the opening window, and looking at them changes nothing.

use super::matter_edits::EVERYTHING;
use super::*;

fn check(driver: &Driver, after: &str) {
    let window = driver.context.content_rect();
    // The outliner's rows scroll, and a popup lies over what is under it.
    let texts: Vec<_> =
        driver.texts().filter(|(text, _, clip)| !text.is_empty() && !(60.0..90.0).contains(&clip.height())).collect();
    for (index, (text, rect, clip)) in texts.iter().enumerate() {
        assert!(window.intersect(*clip).expand(1.0).contains_rect(*rect), "`{text}` is cut off after `{after}`");
        let other =
            texts[..index].iter().find(|(_, other, _)| other.shrink(0.5).intersects(*rect)).map(|(other, ..)| other);
        assert!(other.is_none() || driver.context.any_popup_open(), "`{text}` overlaps {other:?} after `{after}`");
        let is_in_right_column = rect.left() > window.right() - 256.0;
        let is_in_card = rect.right() < window.right() - 20.0;
        assert!(!is_in_right_column || is_in_card, "`{text}` leaves its card after `{after}`");
    }
}

#[test]
fn every_page_of_every_kind_of_thing_fits() {
    let pages: [(&str, &[&str]); 12] = [
        ("wheel cylinder", &["Mass and surface", "Look", "Motion", "State", "Contacts", "Properties"]),
        ("axle", &["Limits", "Motor", "Spring", "Joins", "Advanced"]),
        ("sheet", &["Weave", "Contact and air", "Pins", "Colour and"]),
        ("jelly", &["Material"]),
        ("balloon", &["Skin"]),
        ("sparks", &["Material", "Block and"]),
        ("puddle", &["Block and", "Advanced"]),
        ("breeze", &[]),
        ("magnet", &[]),
        ("pond", &[]),
        ("plug", &[]),
        ("l", &[]),
    ];
    for scale in [1.0, 2.0] {
        let mut driver = Driver::launch(Scene::parse(EVERYTHING, "").unwrap(), scale, |launch| launch.paused = true);
        for (query, folds) in pages {
            driver.select(query);
            check(&driver, query);
            for fold in folds {
                driver.press_all(&[fold]);
                check(&driver, &format!("{query}, {fold}"));
            }
        }
        for opener in
            ["World", "Cloth and liquid", "Arrange", "Rotate", "Scale", "Joint", "Pin", "Edit", "Edit", "File"]
        {
            driver.press_all(&[opener]);
            check(&driver, opener);
        }
        assert_eq!(driver.sandbox.editor.history.labels(), [None, None]);
    }
}

#[test]
fn a_motor_with_all_its_options_fits() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.select("shoulder");
    driver.press_all(&["Motor", "Driven", "As a servo", "By keys", "Coasts"]);
    check(&driver, "Coasts");
    assert!(driver.design().joints[0].binding.is_some_and(|binding| binding.idle_force.is_some()));
}

#[test]
#[ignore = "needs fonts for Korean and Chinese"]
fn korean_and_chinese_names_have_glyphs() {
    let driver = Driver::playing("name = '시소 跷跷板'", 1.0);
    let fonts = driver.context.fonts(|fonts| fonts.discovered_fonts().len());
    assert!(
        fonts > 0 && driver.context.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::proportional(19.0), "시소跷板"))
    );
}
