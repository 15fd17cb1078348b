//! Large scenes are saved, opened and refused in little memory, and a stage holds no more than a file can.

use topple::scene::{Group, Scene};

use crate::counting::measured;
use crate::scene::models::Folder;
use crate::scene::{BALL, CUBE, parse, refusal, run};

const EVERY_KEY: &str = "angles = [10, 20, 30]\nvelocity = [0.1, 0.2, 0.3]\nangular_velocity = [0.1, 0.2, 0.3]\n\
    density = 512.25\nfriction = 0.3125\nrestitution = 0.125\nlinear_damping = 0.0125\nangular_damping = 0.0125\n\
    rolling_resistance = 0.0125\ncollidable = false\ncolor = '#123456'\nglass = true\n";

/// Saves the state after a step and opens it. Returns the file's length, and the most bytes that either took.
fn save_and_open(text: &str) -> (usize, usize) {
    let (folder, mut stage) = (Folder::new(), parse(text).build().unwrap());
    run(&mut stage, 1);
    let (path, scene) = (folder.path("state.toml"), stage.to_scene());
    let ((), saving) = measured(|| scene.save(&path).unwrap());
    let (opened, opening) = measured(|| Scene::load(&path).unwrap());
    assert!(opened == scene);
    (path.metadata().unwrap().len() as usize, saving.max(opening))
}

#[test]
fn a_body_with_every_key_takes_under_3_kb_to_save_and_open() {
    let (length, peak) = save_and_open(&format!("[[grid]]\ncount = [20, 10, 20]\n{CUBE}\n{EVERY_KEY}"));
    assert!(length / 4000 < 700 && peak / 4000 < 3000, "{} and {} bytes", length / 4000, peak / 4000);
}

#[test]
fn a_body_that_has_moved_takes_under_2_kb_to_save_from_a_table_of_its_own() {
    let table = |number: u32| format!("# Box {number}.\n[[body]]\n{CUBE}\nposition = [{}, 0, 0]\n", 2 * number);
    let (_, peak) = save_and_open(&(0..4000).map(table).collect::<String>());
    assert!(peak / 4000 < 2000, "{} bytes", peak / 4000);
}

#[test]
fn a_point_takes_under_140_bytes_of_a_file_and_500_of_memory() {
    let keys = "size = [1.68, 1.68, 1.68]\nangles = [10, 20, 30]\nvelocity = [1.1, 2.2, 3.3]\nlifetime = 9";
    let (length, peak) = save_and_open(&format!("[[particles]]\n{keys}"));
    assert!(length / 64_000 < 140 && peak / 64_000 < 500, "{} and {} bytes", length / 64_000, peak / 64_000);
}

#[test]
fn a_file_over_128_mib_opens() {
    let table = format!("[[body]]\n{BALL}\n# {}\n", "-".repeat(1 << 20));
    assert_eq!(Scene::load(&Folder::new().write("large.toml", table.repeat(130))).unwrap().bodies.len(), 130);
}

#[test]
fn a_large_bad_file_is_refused_at_its_line_in_about_its_own_size() {
    let body = format!("[[body]]\n{CUBE}\n{EVERY_KEY}");
    let bodies = body.repeat(5000);
    let rows = "[0.12345678901234567, 0.12345678901234567, 0.12345678901234567],\n".repeat(300_000);
    for (before, after, cause) in [
        (format!("{body}position = [1, 2, 3"), format!("\n{bodies}"), "syntax error"),
        (format!("{bodies}postion = 1"), format!("\n{bodies}"), "did you mean `position`"),
        ("v 0 0 0".to_owned(), "\nv 0.5 0.5 0.5".repeat(200_000), "syntax error"),
        (format!("[[liquid]]\npoints = [\n{rows}[0.5, 0."), String::new(), "breaks off"),
        ("[[liquid]]\npoints = [\n[0.5, x, 0.5],".to_owned(), format!("\n{rows}]"), "breaks off"),
    ] {
        let text = format!("{before}{after}");
        let (error, peak) = measured(|| Scene::parse(&text, "bad.toml").map(drop).unwrap_err());
        assert!(error.cause().contains(cause) && peak < 2 * text.len(), "{error}: {peak} bytes");
        assert_eq!(error.line_and_column().unwrap().0, before.lines().count(), "{error}");
    }
}

#[test]
fn a_large_file_of_another_kind_is_refused_from_its_start() {
    let folder = Folder::new();
    let path = folder.write("model.toml", "# A model.\nv 0 0 0\n".repeat(100_000));
    std::fs::OpenOptions::new().write(true).open(&path).unwrap().set_len(1 << 30).unwrap();
    let (error, peak) = measured(|| Scene::load(&path).map(drop).unwrap_err());
    assert!(error.line_and_column().unwrap().0 == 2 && peak < 4 << 20, "{error}: {peak} bytes");
}

#[test]
fn tables_that_are_parsed_apart_mean_what_they_do_together() {
    let apart = "[[particles]]\nname = '''\n[[body]]'''\n[[ 'Wind' ]]\n[world]\nrate = 30\n[particles.emitter]\nrate = 7\n\
        [[body]]\n[body.shape]\ntype = 'compound'\n[camera]\n[[body.shape.parts]]\nshape = 'ball'\n\
        [shapes.ball]\ntype = 'sphere'\nradius = 1";
    let together = "particles = [{ name = '[[body]]', emitter = { rate = 7 } }]\nwind = [{}]\nworld.rate = 30\n\
        body = [{ shape = { type = 'compound', parts = [{ type = 'sphere', radius = 1 }] } }]\ncamera = {}";
    assert_eq!(parse(apart), parse(together));
    assert_eq!(refusal(&apart.replace("rate = 7", "rate = -7")).line_and_column(), Some((8, 8)));
    // The slip is the cause, and not the shape that it hides.
    let hidden =
        "[[body]]\nshape = 'ball'\n[[wind]]\nvelocity = [1, 2, 3\n[shapes]\nball = { type = 'sphere', radius = 1 }";
    assert!(refusal(hidden).cause().contains("syntax error"));
}

#[test]
fn a_stage_refuses_what_its_file_could_not_hold() {
    let spray = "[[particles]]\nemitter = { limit = 1000000 }\n";
    let full = [(format!("[[grid]]\ncount = [100, 20, 100]\n{BALL}"), format!("[[body]]\n{BALL}"), "200000 bodies")];
    for (text, more, limit) in full.into_iter().chain([(spray.repeat(4), spray.to_owned(), "4000000 particles")]) {
        let (mut stage, more) = (parse(&text).build().unwrap(), Group::from(parse(&more)));
        assert!(stage.add_group(&more).unwrap_err().to_string().contains(limit));
        let first = stage.directory().body("grid-1").or(stage.directory().matter("particles-1"));
        stage.remove_tagged(first.unwrap()).unwrap();
        stage.add_group(&more).unwrap();
    }
}
