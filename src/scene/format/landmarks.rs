//! One quick pass over a scene's text that finds its headers and its long lists, and builds nothing.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Read, bulk, contents};

pub(super) enum Landmark<'a> {
    Header(Header<'a>),
    /// What is between the brackets of a long list of numbers.
    List(Range<usize>),
    /// The end of a line that is neither a header nor a key with a value, and so is not TOML.
    Stray(usize),
}

pub(super) struct Header<'a> {
    /// Where its line starts.
    pub start: usize,
    /// Where the line after the last one with any code starts.
    pub code_end: usize,
    /// Its first key.
    pub name: &'a str,
    /// Whether it has more keys than that.
    pub is_nested: bool,
    /// Whether it has one key, in double brackets.
    pub is_listed: bool,
}

impl<'a> Header<'a> {
    /// `rest` is the text from its first bracket on.
    fn new(rest: &'a str, start: usize, code_end: usize) -> Self {
        let keys = rest.strip_prefix("[[").unwrap_or(&rest[1..]);
        let (name, after) = keys.split_at(keys.find(['.', '[', ']', '\n']).unwrap_or(keys.len()));
        let (name, is_nested) = (name.trim().trim_matches(['"', '\'']), after.starts_with('.'));
        Self { start, code_end, name, is_nested, is_listed: rest.starts_with("[[") && !is_nested }
    }

    /// Which of the tables that make things it is, or is inside.
    pub fn content(&self) -> Option<&'static str> {
        contents::table_names().find(|name| name.eq_ignore_ascii_case(self.name))
    }
}

/// Visits the landmarks in order, and returns where the last line of code ends.
pub(super) fn find<'a>(text: &'a str, mut visit: impl FnMut(Landmark<'a>) -> Read<()>) -> Read<usize> {
    let (mut tokens, mut base) = (Source::new(text).lex(), 0);
    let (mut depth, mut line_start, mut code_end) = (0_usize, 0, 0);
    let (mut has_code, mut is_statement) = (false, false);
    // The last word, and whether `=` has followed it.
    let mut key = ("", false);
    while let Some(token) = tokens.next() {
        let (kind, start, end) = (token.kind(), base + token.span().start(), base + token.span().end());
        match kind {
            TokenKind::Whitespace | TokenKind::Comment => continue,
            TokenKind::Newline | TokenKind::Eof => {
                if has_code && !is_statement {
                    visit(Landmark::Stray(end))?;
                }
                code_end = if has_code { end } else { code_end };
                (line_start, has_code, is_statement, key) = (end, false, depth > 0, ("", false));
                continue;
            }
            TokenKind::Equals => is_statement = true,
            TokenKind::LeftSquareBracket if !has_code => {
                // No value looks like `[[body]]`, so one bracket left open does not swallow the rest of the file.
                let header = Header::new(&text[start..], line_start, code_end);
                if depth == 0 || header.is_listed && header.content().is_some() {
                    visit(Landmark::Header(header))?;
                    (depth, is_statement) = (0, true);
                }
                depth += 1;
            }
            TokenKind::LeftSquareBracket => match if key.1 { bulk::long_list(text, start, key.0)? } else { None } {
                Some(end) => {
                    visit(Landmark::List(start + 1..end - 1))?;
                    (tokens, base) = (Source::new(&text[end..]).lex(), end);
                }
                None => depth += 1,
            },
            TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        has_code = true;
        key = if kind == TokenKind::Equals { (key.0, true) } else { (&text[start..end], false) };
    }
    Ok(code_end)
}
