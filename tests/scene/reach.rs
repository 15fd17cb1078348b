//! Values that are too high for matter to reach, in each version of the format.

use topple::physics::{Substance, World};
use topple::scene::Scene;

use crate::scene::{CUBE, assert_refused, parse};

/// A table that ends with a key, a value that is too high for that, and the range that it has.
fn cases() -> [(String, &'static str, &'static str, [&'static str; 2]); 5] {
    let drop = |spacing: f32| format!("[[liquid]]\nsize = [0.02, 0.02, 0.02]\nspacing = {spacing}");
    [
        (drop(0.01), "viscosity", "300", ["0", "215"]),
        (drop(0.002), "surface_tension", "5", ["0", "0.704"]),
        (format!("[[soft_body]]\n{CUBE}\nspacing = 0.04"), "young", "10000000000", ["1", "1020000"]),
        ("[[balloon]]".to_owned(), "stretch", "1000000", ["1", "15200"]),
        ("[[balloon]]".to_owned(), "pressure", "1000000", ["0", "103000"]),
    ]
}

#[test]
fn a_value_that_is_too_high_is_refused_at_its_line_with_a_range_whose_end_is_taken() {
    for (table, key, asked, [least, most]) in cases() {
        let text = |value| format!("version = 2\n{table}\n{key} = {value}");
        assert_refused(
            &text(asked),
            &format!("`{key}` must be between {least} and {most} to be reached, but is {asked}"),
        );
        assert_eq!(parse(&text(most)).warnings(), [""; 0]);
    }
    assert_refused("version = 2\n[[liquid]]\nvelocity = [0, -200, 0]", "between -150 and 150");
}

#[test]
fn a_file_of_version_1_opens_with_the_most_that_can_be_reached_and_says_so() {
    for (table, key, asked, [_, most]) in cases() {
        let newest = parse(&format!("version = 2\n{table}\n{key} = {most}"));
        for version in ["version = 1", ""] {
            let old = parse(&format!("{version}\n{table}\n{key} = {asked}"));
            assert_eq!(old, newest);
            let [notice] = &old.warnings()[..] else { panic!("{:?}", old.warnings()) };
            assert!(notice.contains(&format!("`{key}` of {asked} acts as about {most},")), "{notice}");
        }
    }
}

#[test]
fn a_migrated_file_is_saved_with_the_value_that_it_ran_with() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tar.toml");
    let text = |viscosity| format!("version = 1\n\n[[liquid]]\nname = \"tar\"\nviscosity = {viscosity} # Thick.\n");
    parse(&text(9000)).save(&path).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text(5380));
    assert_eq!(Scene::load(&path).unwrap().warnings(), [""; 0]);
}

#[test]
fn a_world_refuses_what_a_file_could_not_hold() {
    let Substance::Liquid(mut liquid) = parse("[[liquid]]").matter[0].def.substance else { panic!() };
    liquid.viscosity = 9000.0;
    let error = World::default().add_matter(topple::physics::MatterDef::new(Substance::Liquid(liquid))).unwrap_err();
    assert!(error.to_string().contains("between 0 and 5380"), "{error}");
}
