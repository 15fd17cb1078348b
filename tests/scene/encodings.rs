use std::io::Write;

use topple::lab::Replay;
use topple::scene::Scene;
use topple::scene::import::load_mesh;

use crate::scene::models::{Folder, OBJ, embedded_gltf, text_stl, volume};
use crate::scene::{MATTER_SAMPLE, SAMPLE, parse, refusal};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_file_reads_the_same_however_an_editor_saved_it() {
    let windows = SAMPLE.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("моя 장면.TOML");
    for (label, bytes) in [
        ("CRLF", windows.clone().into_bytes()),
        ("CR", SAMPLE.replace('\n', "\r").into_bytes()),
        ("UTF-8 with a mark", marked.clone().into_bytes()),
        ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Scene::load(&path), Ok(parse(SAMPLE)), "{label}");
    }
}

#[test]
fn meshes_replays_and_long_scenes_may_be_in_utf16_too() {
    let folder = Folder::new();
    let marked = |text: &str| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes);
    for (name, text) in [("a.obj", OBJ.to_owned()), ("a.stl", text_stl()), ("a.gltf", embedded_gltf())] {
        assert_eq!(volume(&load_mesh(&folder.write(name, marked(&text))).unwrap()), 1.0, "{name}");
    }
    let replay = Replay::from(parse(SAMPLE));
    assert_eq!(Replay::load(&folder.write("a.replay", gzip(&marked(&replay.to_toml())))), Ok(replay));
    // The first MiB is checked alone, and one of these ends it inside a character.
    for padding in ["", " "] {
        let text = format!("{SAMPLE}#{padding}{}", "😀".repeat(300_000));
        for bytes in [marked(&text), text.into_bytes()] {
            assert_eq!(Scene::load(&folder.write("long.toml", bytes)), Ok(parse(SAMPLE)));
        }
    }
}

#[test]
fn any_other_encoding_is_refused_with_the_file_the_place_and_the_cause() {
    let folder = Folder::new();
    let text = "version = 1\rname = 'a'";
    let lone_surrogate = [utf16(&format!("\u{feff}{text}"), u16::to_be_bytes), vec![0xd8, 0, 0, b'\n']].concat();
    for (bytes, message) in [
        (utf16(text, u16::to_le_bytes), ":1:2: this is not a text file in UTF-8, or in UTF-16 with a byte-order mark"),
        (utf16(text, u16::to_be_bytes), ":1:1: this is not a text file in UTF-8, or in UTF-16 with a byte-order mark"),
        (lone_surrogate, ":2:11: this is not UTF-8 or UTF-16 text"),
        (b"version = 1\r\nname = 'caf\xe9'".to_vec(), ":2:12: this is not UTF-8 or UTF-16 text"),
    ] {
        let scene = Scene::load(&folder.write("a.toml", &bytes)).unwrap_err().to_string();
        assert!(scene.contains(&format!("a.toml{message}")), "{scene}");
        let replay = Replay::load(&folder.write("a.replay", gzip(&bytes))).unwrap_err().to_string();
        assert!(replay.contains(&format!("a.replay{message}")), "{replay}");
    }
    let mesh = load_mesh(&folder.write("a.obj", utf16(OBJ, u16::to_le_bytes))).unwrap_err().to_string();
    assert!(mesh.contains("a.obj: line 1: this is not a text file in UTF-8"), "{mesh}");
}

#[test]
fn keys_and_named_values_may_be_in_any_letter_case() {
    let shout = |line: &str| match line.split_once('=') {
        Some((key @ ("name " | "description "), text)) => format!("{}={text}\n", key.to_uppercase()),
        Some(("bodies " | "spike " | "pin ", _)) => format!("{line}\n"),
        _ => line.to_uppercase().replace("SPIKE", "spike") + "\n",
    };
    for sample in [SAMPLE, MATTER_SAMPLE] {
        assert_eq!(parse(&sample.lines().map(shout).collect::<String>()), parse(sample));
    }
}

#[test]
fn columns_count_characters_whatever_the_line_endings() {
    let error = refusal("\u{feff}version = 1\r\nbody = [{ name = '공공', x = 1 }]\r\n");
    assert_eq!(error.line_and_column(), Some((2, 24)));
}
