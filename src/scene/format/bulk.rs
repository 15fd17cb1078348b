//! Long lists of points, triangles and the like, read straight from the text.
//!
//! The TOML parser's tree for a million triangles would take gigabytes. So a long list of plain
//! numbers is blanked out before parsing, and read later from the same place in the true text.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Fault, Field, Read, Value};
use crate::scene::error::quote;

/// Each with the numbers in one of its rows. A row of one has no brackets.
const KEYS: [(&str, usize); 6] =
    [("vertices", 3), ("triangles", 3), ("points", 3), ("velocities", 3), ("torn", 2), ("ages", 1)];
/// A list of fewer bytes is left to the parser.
const LONG: usize = 4096;

/// The text with spaces in place of what is inside each long list.
pub(super) fn blank(text: &str) -> Cow<'_, str> {
    let mut blanked = Cow::Borrowed(text);
    let mut start = 0;
    while let Some((list, width)) = next_list(&text[start..]).map(|(at, width)| (start + at, width)) {
        let length = scan(&text[list..], width, |_| {}).unwrap_or(1);
        if length > LONG {
            blanked.to_mut().replace_range(list + 1..list + length - 1, &" ".repeat(length - 2));
        }
        start = list + length;
    }
    blanked
}

/// Where the next `[` is that follows one of [`KEYS`] and `=`, outside any string or comment, and its rows' width.
fn next_list(text: &str) -> Option<(usize, usize)> {
    let (mut width, mut has_equals) = (None, false);
    for token in Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        let width_of =
            |word: &str| KEYS.iter().find(|(key, _)| key.eq_ignore_ascii_case(word)).map(|(_, width)| *width);
        (width, has_equals) = match (token.kind(), width) {
            (TokenKind::Whitespace, _) => continue,
            (TokenKind::Atom, _) => (width_of(&text[span]), false),
            (TokenKind::Equals, _) => (width, true),
            (TokenKind::LeftSquareBracket, Some(width)) if has_equals => return Some((span.start, width)),
            _ => (None, false),
        };
    }
    None
}

/// The length of the list of rows that starts `text`, if it is one. `visit` gets each number's place.
fn scan(text: &str, width: usize, mut visit: impl FnMut(Range<usize>)) -> Option<usize> {
    let mut cursor = Cursor { bytes: text.as_bytes(), at: 0 };
    cursor.take(b'[')?;
    while cursor.take(b']').is_none() {
        if width == 1 {
            visit(cursor.number()?);
        } else {
            cursor.take(b'[')?;
            for place in 1..=width {
                visit(cursor.number()?);
                (cursor.take(b',').is_some() || place == width).then_some(())?;
            }
            cursor.take(b']')?;
        }
        if cursor.take(b',').is_none() {
            return cursor.take(b']').map(|()| cursor.at);
        }
    }
    Some(cursor.at)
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
pub(super) fn read<T, const WIDTH: usize>(value: Value, wanted: &str) -> Read<Vec<[T; WIDTH]>>
where
    T: Field + FromStr + Into<f64> + Copy + Default,
{
    let source = value.source();
    let (mut numbers, mut first_bad) = (Vec::new(), None);
    let items = value.items().ok_or_else(|| value.expected("a list, in square brackets"))?;
    if items.len() > 0 {
        return items
            .map(|row| if WIDTH == 1 { T::read(row).map(|number| [number; WIDTH]) } else { Field::read(row) })
            .collect();
    }
    scan(source, WIDTH, |span| {
        let word = &source[span.clone()];
        match word.strip_suffix(".0").unwrap_or(word).parse::<T>() {
            Ok(number) if number.into().is_finite() => numbers.push(number),
            _ => _ = first_bad.get_or_insert(span),
        }
    });
    if let Some(Range { start, end }) = first_bad {
        let cause = format!("`{}` must hold {wanted}, but has {}", value.key, quote(&source[start..end]));
        let offset = value.node.span().start;
        return Err(Fault { span: offset + start..offset + end, cause });
    }
    Ok(numbers.as_chunks().0.to_vec())
}

/// A list of rows, a few to a line.
pub(super) fn write(rows: &[impl Field]) -> String {
    write_by(rows, 8, Field::write)
}

pub(super) fn write_by<T>(rows: &[T], in_a_line: usize, spell: impl Fn(&T) -> String) -> String {
    let mut lines = rows.chunks(in_a_line).map(|line| line.iter().map(&spell).collect::<Vec<_>>().join(", "));
    match lines.len() {
        0 | 1 => format!("[{}]", lines.next().unwrap_or_default()),
        _ => lines.fold("[".to_owned(), |text, line| text + "\n  " + &line + ",") + "\n]",
    }
}
