//! Long lists of points, triangles and the like, read straight from the text.
//!
//! The TOML parser's tree for a million triangles would take gigabytes. So a long list of plain
//! numbers is left out of what is parsed, and read later from the whole text.

use std::ops::Range;
use std::str::FromStr;

use super::{Codec, ParseError, Result, Value};
use crate::scene::error::quote;

/// The keys of such lists, each with the count of numbers in a row. A row of one number has no brackets.
const KEYS: [(&str, usize); 8] = [
    ("paint", 6),
    ("vertices", 3),
    ("triangles", 3),
    ("points", 3),
    ("velocities", 3),
    ("torn", 2),
    ("ages", 1),
    ("inverse_masses", 1),
];
/// A list of fewer bytes is left to the parser.
const LONG_BYTES: usize = 4096;
/// In a text of more bytes, a list that is not plain rows is refused at once, as its tree might not fit in memory.
const HUGE_BYTES: usize = 16 << 20;

/// Where the list at `start` ends, if `key` is one of [`KEYS`] and the list is long.
pub fn long_list(text: &str, start: usize, key: &str) -> Result<Option<usize>> {
    let Some(&(key, width)) = KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) else { return Ok(None) };
    let mut cursor = Cursor { bytes: text.as_bytes(), at: start };
    match scan(&mut cursor, width, |_| {}) {
        // TOML lets digits be grouped with `_`.
        None if text.len() > HUGE_BYTES && cursor.bytes.get(cursor.at) != Some(&b'_') => {
            let rows = if width > 1 { format!("lists of {width} numbers") } else { "numbers".to_owned() };
            Err(ParseError::at(cursor.at, format!("`{key}` must be a list of {rows}, but breaks off")))
        }
        scanned => Ok(scanned.map(|()| cursor.at).filter(|end| end - start > LONG_BYTES)),
    }
}

/// Takes a list of rows, if there is one. `visit` gets each number's span.
fn scan(cursor: &mut Cursor, width: usize, mut visit: impl FnMut(Range<usize>)) -> Option<()> {
    cursor.take(b'[')?;
    while cursor.take(b']').is_none() {
        if width == 1 {
            visit(cursor.number()?);
        } else {
            cursor.take(b'[')?;
            for column in 1..=width {
                visit(cursor.number()?);
                (cursor.take(b',').is_some() || column == width).then_some(())?;
            }
            cursor.take(b']')?;
        }
        if cursor.take(b',').is_none() {
            return cursor.take(b']');
        }
    }
    Some(())
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) {
        self.at += self.bytes[self.at..].iter().take_while(|byte| is_skipped(**byte)).count();
    }

    fn skip_space(&mut self) {
        loop {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\n'));
            if self.bytes.get(self.at) != Some(&b'#') {
                return;
            }
            self.skip_while(|byte| byte != b'\n');
        }
    }

    fn take(&mut self, mark: u8) -> Option<()> {
        self.skip_space();
        (self.bytes.get(self.at) == Some(&mark)).then(|| self.at += 1)
    }

    fn number(&mut self) -> Option<Range<usize>> {
        self.skip_space();
        let start = self.at;
        self.skip_while(|byte| {
            matches!(byte, b'0'..=b'9' | b'.' | b'+' | b'-' | b'e' | b'E' | b'n' | b'a' | b'i' | b'f')
        });
        (self.at > start).then_some(start..self.at)
    }
}

/// A list of rows, long or short, which may be empty. `wanted` says what each number must be.
pub fn read<T, const WIDTH: usize>(value: Value, wanted: &str) -> Result<Vec<[T; WIDTH]>>
where
    T: Codec + FromStr + Into<f64> + Copy + Default,
{
    let source = value.source();
    let mut numbers = Vec::new();
    let mut first_bad = None;
    let items = value.items().ok_or_else(|| value.expected("a list, in square brackets"))?;
    if items.len() > 0 {
        let read = |row| if WIDTH == 1 { T::read(row).map(|number| [number; WIDTH]) } else { Codec::read(row) };
        return items.map(read).collect();
    }
    scan(&mut Cursor { bytes: source.as_bytes(), at: 0 }, WIDTH, |span| {
        let word = &source[span.clone()];
        match word.strip_suffix(".0").unwrap_or(word).parse::<T>() {
            Ok(number) if number.into().is_finite() => numbers.push(number),
            _ => _ = first_bad.get_or_insert(span),
        }
    });
    if let Some(Range { start, end }) = first_bad {
        let cause = format!("`{}` must hold {wanted}, but has {}", value.key, quote(&source[start..end]));
        let offset = value.span().start;
        return Err(ParseError { span: offset + start..offset + end, cause });
    }
    Ok(numbers.as_chunks().0.to_vec())
}

/// A list of rows, a few to a line.
pub fn write(rows: &[impl Codec]) -> String {
    let mut text = String::new();
    write_by(rows, 8, Codec::write, &mut text);
    text
}

/// Writes a key and its list straight into a text that may be too large to copy.
pub fn write_key<T>(key: &str, rows: &[T], per_line: usize, to_text: impl Fn(&T) -> String, out: &mut String) {
    out.extend([key, " = "]);
    write_by(rows, per_line, to_text, out);
    out.push('\n');
}

fn write_by<T>(rows: &[T], per_line: usize, to_text: impl Fn(&T) -> String, out: &mut String) {
    let [indent, comma, last] = if rows.len() > per_line { ["\n  ", ",", "\n]"] } else { ["", "", "]"] };
    out.push('[');
    for line in rows.chunks(per_line) {
        out.extend([indent, &line.iter().map(&to_text).collect::<Vec<_>>().join(", "), comma]);
    }
    out.push_str(last);
}
