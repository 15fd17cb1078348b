use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use topple::scene::Scene;

use crate::scene::{MATTER_SAMPLE, SAMPLE, parse};

const SAMPLES: &[&str] = &[SAMPLE, MATTER_SAMPLE];
const SCRAPS: &[&str] = &[
    "",
    "[",
    "]",
    "{",
    "}",
    ",",
    "=",
    "\"",
    "'",
    "\n",
    "\r",
    "#",
    ".",
    "-",
    "é",
    "\0",
    "\u{feff}",
    "True",
    "[[body]]\n",
    "[[wall]]\n",
];
const NUMBERS: &[&str] =
    &["0", "-1", "1", "360", "1e-45", "3e38", "1e308", "4294967295", "99999999999999999999", "nan", "0x7f", "0,5"];

/// The scene is refused at a line that exists, or else survives being saved and its matter can be made.
fn assert_handled(text: &str) {
    match Scene::parse(text, "fuzz.toml") {
        Ok(scene) => {
            assert_eq!(parse(&scene.to_toml()), scene);
            assert!(scene.matter.is_empty() || scene.build().is_ok());
        }
        Err(error) => assert!(error.line_and_column().unwrap().0 <= text.split(['\n', '\r']).count(), "{error}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mangled_text_never_panics(sample in select(SAMPLES), edits in prop::collection::vec((any::<Index>(), 0..6usize, select(SCRAPS)), 1..4)) {
        let mut text = sample.to_owned();
        for (place, length, scrap) in edits {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), scrap);
        }
        assert_handled(&text);
    }

    #[test]
    fn extreme_numbers_never_panic(sample in select(SAMPLES), edits in prop::collection::vec((any::<Index>(), select(NUMBERS)), 1..3)) {
        let mut words: Vec<_> = sample.split_inclusive([' ', '[', ']', ',', '\n']).map(str::to_owned).collect();
        let numeric: Vec<_> = (0..words.len()).filter(|&i| words[i].starts_with(|c: char| c.is_ascii_digit())).collect();
        for (place, number) in edits {
            let word = &mut words[*place.get(&numeric)];
            word.replace_range(..word.len() - 1, number);
        }
        assert_handled(&words.concat());
    }

    #[test]
    fn any_name_and_number_survives_a_save(name in "(?s).{1,12}", bits in 0..1f32.to_bits(), x in -1e7..1e7f64) {
        let mut scene = parse(SAMPLE);
        let body = &mut scene.bodies[1];
        (body.name, body.def.velocity.y, body.def.position.x) = (name, -f32::from_bits(bits), x);
        prop_assert_eq!(parse(&scene.to_toml()), scene);
    }
}
