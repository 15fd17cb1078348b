use topple::scene::Scene;

use crate::{MATTER_SAMPLE, SAMPLE, parse, refusal};

#[test]
fn a_file_reads_the_same_however_an_editor_saved_it() {
    let windows = SAMPLE.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("моя 장면.TOML");
    for (label, bytes) in [
        ("CRLF", windows.clone().into_bytes()),
        ("CR", SAMPLE.replace('\n', "\r").into_bytes()),
        ("UTF-8 with a mark", marked.clone().into_bytes()),
        ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 LE with no mark", utf16(SAMPLE, u16::to_le_bytes)),
        ("UTF-16 BE with no mark", utf16(SAMPLE, u16::to_be_bytes)),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Scene::load(&path), Ok(parse(SAMPLE)), "{label}");
    }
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
