use std::fs::File;
use std::path::Path;

use topple::scene::Scene;

use crate::scene::{BALL, assert_refused, refusal};

#[test]
fn an_error_shows_the_file_the_place_the_cause_and_the_line() {
    let error = refusal("[[body]]\nshape = { type = \"sphere\", radius = -2 }\n");
    let expected = "test.toml:2:37: `radius` must be between 0.0001 and 1000000, but is -2\n \
                    2 | shape = { type = \"sphere\", radius = -2 }\n   \
                    |                                     ^^";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_bad_body_key_is_refused_with_its_cause() {
    for (lines, cause) in [
        ("positon = [0, 1, 0]", "did you mean `position`? Expected one of: name, shape, kind,"),
        ("colour = '#fff'", "did you mean `color`"),
        ("zzz = 1", "unknown key `zzz` in `body`; expected one of"),
        ("kind = 'statik'", "did you mean `static`? Expected one of: dynamic, static, kinematic"),
        ("friction = 'high'", "`friction` must be a number, but is the text `high`"),
        ("friction = nan", "NaN"),
        ("velocity = [0, -inf, 0]", "finite"),
        ("mass = 1e39", "too large"),
        ("position = [1e999, 0, 0]", "too large"),
        ("position = [1, 2]", "a list of 3 numbers"),
        ("restitution = 2", "between 0 and 1"),
        ("rotation = [0, 0, 0, 0]", "not zero"),
        ("collidable = 1", "true or false"),
        ("color = '#12345'", "a colour such as"),
        ("color = #123456", "needs quotes"),
        ("mass = 1\ndensity = 2", "`mass` or `density`, not both"),
        ("rotation = [0, 0, 0, 1]\nangles = [0, 0, 0]", "`rotation` or `angles`, not both"),
        ("mass = 1\nMass = 2", "given twice"),
        ("mass = 1\nmass = 2", "duplicate key"),
        ("mass = = 1", "syntax error"),
        ("name = “crate”", "curly"),
    ] {
        assert_refused(&format!("[[body]]\n{BALL}\n{lines}"), cause);
    }
}

#[test]
fn a_bad_table_is_refused_with_its_cause() {
    for (text, cause) in [
        ("[[body]]", "this body has no `shape`"),
        ("[body]", "write `[[body]]`"),
        ("[[bodies]]", "did you mean `body`"),
        ("[[world]]", "must be a table"),
        ("[[body]]\nshpae = 1", "did you mean `shape`"),
        ("[[body]]\nshape = 'box'", "a table such as"),
        ("[[body]]\nshape = { type = 'box' }", "this shape has no `size`"),
        ("[[body]]\nshape = { type = 'spere', radius = 1 }", "did you mean `sphere`"),
        ("[[body]]\nshape = { type = 'box', radius = 1 }", "expected one of: type, size"),
        ("[[body]]\nshape = { type = 'box', size = [1, -1, 1] }", "`size` must be between"),
        ("[world]\niterations = 1.5", "whole number"),
        ("[world]\nsubsteps = -1", "must not be negative"),
        ("[world]\nsleep = True\nrate = 0", "`rate` must be between"),
        ("[world]\nsleep = True\nwarm_start = Ture", "syntax error"),
        ("[camera]\nfov = 180", "`fov` must be between"),
        ("[camera]\nposition = [1, 1, 1]\ntarget = [1, 1, 1]", "must differ"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn a_bad_generator_is_refused_with_its_cause() {
    for (table, lines, cause) in [
        ("stack", "count = 0", "1 or more"),
        ("stack", "rows = 2", "unknown key `rows` in `stack`"),
        ("stack", "gap = -1", "must not be negative"),
        ("stack", "color = '#fff'\npalette = ['#000']", "not both"),
        ("stack", "palette = []", "one or more"),
        ("scatter", "region = [3, 3, 3]\ncount = 9", "room for only 8"),
        ("scatter", "region = [3, 0.5, 3]", "at least 1"),
        ("dominoes", "turn = 400", "between -360 and 360"),
        ("tower", "columns = 2", "3 or more"),
    ] {
        assert_refused(&format!("[[{table}]]\n{BALL}\n{lines}"), cause);
    }
}

#[test]
fn a_decimal_comma_is_named() {
    for line in
        ["friction = 0,5", "friction = \"0,5\"", "position = [0,5, 1, 2]", "shape = { type = 'sphere', radius = 0,5 }"]
    {
        let shape = if line.starts_with("shape") { "" } else { BALL };
        assert_refused(&format!("[[body]]\n{shape}\n{line}"), "decimal comma");
    }
}

#[test]
fn a_duplicate_name_is_refused_at_its_second_use() {
    let body = format!("[[body]]\n{BALL}\nname = 'twin'\n");
    assert_refused(&body.repeat(2), "duplicate name: another body is called `twin`");
}

#[test]
fn a_newer_version_is_reported_before_the_keys_that_it_brought() {
    assert_refused("wormholes = true\nversion = 3", "version 3");
}

#[test]
fn too_many_bodies_are_refused_before_any_is_made() {
    let most = u32::MAX;
    for tables in [
        format!("[[grid]]\n{BALL}\ncount = [{most}, {most}, {most}]"),
        format!("[[pyramid]]\n{BALL}\nrows = {most}\nsquare = true"),
        format!("[[stack]]\n{BALL}\ncount = 200_000\n[[body]]\n{BALL}"),
    ] {
        assert!(refusal(&tables).cause().contains("limit of 200000 bodies"));
    }
}

#[test]
fn too_many_values_are_refused_before_parsing() {
    assert_refused(&format!("name = [{}]", ",".repeat(12_000_000)), "too many values");
}

#[test]
fn deep_nesting_and_a_huge_line_give_a_short_error() {
    for text in [format!("name = {}", "[".repeat(100_000)), format!("{} = 1", "k".repeat(100_000))] {
        assert!(refusal(&text).to_string().len() < 1000);
    }
}

#[test]
fn control_characters_in_a_file_do_not_reach_the_message() {
    for text in ["\"\\u001b[2J\" = 1", "name = \u{1b}[2J"] {
        assert!(!refusal(text).to_string().contains('\u{1b}'));
    }
}

#[test]
fn a_path_that_is_no_scene_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("picture.toml"), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").unwrap();
    std::fs::write(path("latin.toml"), b"version = 1\nname = \"caf\xe9\"").unwrap();
    File::create(path("huge.toml")).unwrap().set_len((3 << 30) + 1).unwrap();
    File::create(path("zeros.toml")).unwrap().set_len(3 << 30).unwrap();
    for (name, cause) in [
        ("absent.toml", ": no such file"),
        ("latin", ": no such file; did you mean"),
        ("", ": this is a folder"),
        ("picture.toml", ":3:1: this is not a text file"),
        ("latin.toml", ":2:12: this is not UTF-8"),
        ("huge.toml", ": the file is over the limit of 3 GiB"),
        ("zeros.toml", ":1:1: this is not a text file"),
    ] {
        let message = Scene::load(&path(name)).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{}{cause}", path(name).display())), "{message}");
    }
    assert!(Scene::load(Path::new("pyramd")).unwrap_err().cause().contains("did you mean `pyramid`"));
}

#[test]
fn what_a_keyboard_or_a_paste_brings_in_is_named() {
    for (text, cause) in [
        ("```toml", "code fence"),
        ("[world]\nsolver = 'ｌｃｐ'", "full-width"),
        ("[world]\ngravity = [0，1，0]", "full-width"),
        ("[[cloth]]\nmass = 2 kg", "no unit"),
        ("[[cloth]]\nangles = [0, 90°, 0]", "no unit"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn nesting_and_lines_have_their_stated_limits() {
    let nested = |depth| format!("name = {}{}", "[".repeat(depth), "]".repeat(depth));
    assert_refused(&nested(80), "must be text");
    assert_refused(&nested(81), "nested past the limit of 80");
    assert_refused(&"\n".repeat(10_000_001), "limit of 10000000 lines");
}
