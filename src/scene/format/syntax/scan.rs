//! One quick pass over a scene's text that finds its headers and its long lists, and builds nothing.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Result, bulk};

pub enum Event<'a> {
    Header(Header<'a>),
    /// What is between the brackets of a long list of numbers.
    LongList(Range<usize>),
    /// The end of a line that is neither a header nor a key with a value, and so is not TOML.
    InvalidLine(usize),
}

#[derive(Default)]
pub struct Header<'a> {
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

    /// The one of `names` that is its first key.
    pub fn one_of(&self, names: &[&'static str]) -> Option<&'static str> {
        names.iter().copied().find(|name| name.eq_ignore_ascii_case(self.name))
    }
}

/// Visits the events in order, and returns where the last line of code ends. `[[name]]`, for each of `names`, is a
/// header even inside a bracket left open, so that one mistake does not swallow the rest of the text.
pub fn scan<'a>(
    text: &'a str,
    names: &[&'static str],
    mut visit: impl FnMut(Event<'a>) -> Result<()>,
) -> Result<usize> {
    let mut depth = 0_usize;
    let (mut line_start, mut code_end) = (0, 0);
    let (mut has_code, mut is_statement) = (false, false);
    for token in tokens(text) {
        let Token { kind, span: Range { start, end }, .. } = token?;
        match kind {
            TokenKind::Newline | TokenKind::Eof => {
                if has_code && !is_statement {
                    visit(Event::InvalidLine(end))?;
                }
                code_end = if has_code { end } else { code_end };
                line_start = end;
                is_statement = depth > 0;
            }
            TokenKind::Equals => is_statement = true,
            TokenKind::LeftSquareBracket if end > start + 1 => visit(Event::LongList(start + 1..end - 1))?,
            TokenKind::LeftSquareBracket if !has_code => {
                let header = Header::new(&text[start..], line_start, code_end);
                if depth == 0 || header.is_listed && header.one_of(names).is_some() {
                    visit(Event::Header(header))?;
                    depth = 0;
                    is_statement = true;
                }
                depth += 1;
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        has_code = kind != TokenKind::Newline;
    }
    Ok(code_end)
}

pub struct Token<'a> {
    pub kind: TokenKind,
    pub span: Range<usize>,
    /// The key, if this token starts its value.
    pub key: Option<&'a str>,
}

/// All tokens but spaces and comments. A long list of numbers is one token, of the kind of its first bracket.
pub fn tokens(text: &str) -> impl Iterator<Item = Result<Token<'_>>> {
    let (mut lexer, mut base) = (Source::new(text).lex(), 0);
    let mut last_two = ["", ""];
    std::iter::from_fn(move || {
        let token = lexer.find(|token| !matches!(token.kind(), TokenKind::Whitespace | TokenKind::Comment))?;
        let mut span = base + token.span().start()..base + token.span().end();
        let key = (last_two[1] == "=").then_some(last_two[0]);
        last_two = [last_two[1], &text[span.clone()]];
        let list = key.filter(|_| last_two[1] == "[").map_or(Ok(None), |key| bulk::long_list(text, span.start, key));
        if let Ok(Some(end)) = list {
            (lexer, base, span.end) = (Source::new(&text[end..]).lex(), end, end);
        }
        Some(list.map(|_| Token { kind: token.kind(), span, key }))
    })
}
