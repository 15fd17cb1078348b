//! Scenes in links.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::GzEncoder;
use topple::scene::Scene;

use super::{BALL, parse};

/// People keep links, so this must open in every later release.
const SAMPLE: &str = "https://example.org/topple/#data=\
    H4sIAAAAAAACAytLLSrOzM9TsFUw4spLzE0FMpScEnNylLi4oqOT8lMqY2O5ijMSC0AS1QollWCGUnFBRmpRqpKOQlFiSmZpMVDIQM9UoZYLAKsReEpOAAAA";

fn link_to(text: &str) -> String {
    let mut packed = Vec::new();
    GzEncoder::new(text.as_bytes(), Compression::best()).read_to_end(&mut packed).unwrap();
    format!("topple:#data={}", BASE64_URL_SAFE_NO_PAD.encode(packed))
}

fn open(link: &str) -> Result<Scene, String> {
    Scene::load(Path::new(link)).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(link: &str, cause: &str) {
    let error = open(link).unwrap_err();
    assert!(error.starts_with("the link") && error.contains(cause) && error.len() < 400, "{error}");
}

#[test]
fn a_link_opens_as_messages_pass_it_on() {
    let ball = parse(&format!("version = 2\nname = 'Ball'\n[[body]]\n{BALL}"));
    let (head, tail) = SAMPLE.split_at(60);
    let escaped = SAMPLE.replace('#', "%23").replace('=', "%3D");
    for link in [SAMPLE, &format!(" <{SAMPLE}>\n"), &format!("{SAMPLE})."), &format!("{head}\r\n  {tail}"), &escaped] {
        assert_eq!(open(link).as_ref(), Ok(&ball), "{link}");
    }
    assert_eq!(open("HTTP://localhost:8000/#scene=tower"), open("tower"));
}

#[test]
fn a_link_that_is_cut_anywhere_is_refused_and_no_changed_letter_gives_another_scene() {
    let data = SAMPLE.find('=').unwrap() + 1;
    (data..SAMPLE.len()).for_each(|end| assert_refused(&SAMPLE[..end], "damaged or cut short"));
    let damage = |place: usize| {
        let other = if &SAMPLE[place..=place] == "A" { "g" } else { "A" };
        open(&[&SAMPLE[..place], other, &SAMPLE[place + 1..]].concat()).ok()
    };
    // Gzip's date and its padding do not matter.
    let opened = Vec::from_iter((data..SAMPLE.len()).filter_map(damage));
    assert!(opened.len() <= 10 && opened.iter().all(|scene| open(SAMPLE).as_ref() == Ok(scene)));
}

#[test]
fn a_link_says_what_else_is_wrong_with_it() {
    assert_refused("https://example.org/tower.toml", "holds no scene");
    assert_refused("topple:#scene=towr", "did you mean `tower`");
    assert_refused(&format!("topple:#data={}", "A".repeat(32_000)), "limit of 32000 characters");
    assert_refused(&link_to("[[body]]\nshape = 3"), "the link:2:");
    let comment = |bytes: usize| link_to(&"#".repeat(bytes));
    assert!(open(&comment(2 << 20)).is_ok());
    assert_refused(&comment((2 << 20) + 1), "limit of 2 MiB");
}

#[test]
fn a_scene_in_a_link_reads_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wedge.obj");
    std::fs::write(&path, "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n").unwrap();
    let shape = |kind: &str| format!("{{ type = '{kind}', file = '{}' }}", path.display());
    for text in [
        format!("[[body]]\nshape = {}", shape("mesh")),
        format!("[shapes]\nwedge = {}", shape("hull")),
        format!("[[body]]\nshape = {{ type = 'compound', parts = [{}] }}", shape("hull")),
        format!("[[soft_body]]\nspacing = 0.25\nshape = {}", shape("mesh")),
    ] {
        parse(&text);
        assert_refused(&link_to(&text), "may read no file");
    }
}
