//! A scene's text, cut at its headers, so that what is not edited is written back byte for byte.

use toml::de::DeValue;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::scene::format::Field;
use crate::scene::format::landmarks::{self, Header, Landmark};

/// One table with its sub-tables, or the keys that come before any header.
#[derive(Clone, Default)]
pub(super) struct Section {
    /// The header's first key, in lower case. It is empty before any header.
    pub name: String,
    /// Whether the header is in double brackets.
    pub is_listed: bool,
    /// The comments directly above the header.
    pub lead: String,
    /// From the header to the last key, and the comments directly below that.
    pub body: String,
    /// Blank lines, and comments that belong to no one table.
    pub tail: String,
}

/// The first section is the one before any header, even if that is empty.
pub(super) fn split(text: &str) -> Option<Vec<Section>> {
    let (headers, code_end) = headers(text)?;
    let last = Header { start: text.len(), code_end, name: "", is_nested: false, is_listed: false };
    let (mut sections, mut open, mut from) = (Vec::new(), Section::default(), 0);
    for header in headers.into_iter().chain([last]) {
        let loose: Vec<_> = text[header.code_end..header.start].split_inclusive('\n').collect();
        let is_comment = |line: &&&str| !line.trim().is_empty();
        let above = if header.name.is_empty() { 0 } else { loose.iter().rev().take_while(is_comment).count() };
        let (loose, lead) = loose.split_at(loose.len() - above);
        let (below, tail) = loose.split_at(loose.iter().take_while(is_comment).count());
        (open.body, open.tail) = (text[from..header.code_end].to_owned() + &below.concat(), tail.concat());
        let next = Section {
            name: header.name.to_lowercase(),
            is_listed: header.is_listed,
            lead: lead.concat(),
            ..Section::default()
        };
        sections.push(std::mem::replace(&mut open, next));
        from = header.start;
    }
    Some(sections)
}

/// Those that begin a section, and where the last line of code ends.
fn headers(text: &str) -> Option<(Vec<Header<'_>>, usize)> {
    let mut headers = Vec::<Header>::new();
    let code_end = landmarks::find(text, |landmark| {
        if let Landmark::Header(header) = landmark
            && !(header.is_nested && headers.last().is_some_and(|last| last.name.eq_ignore_ascii_case(header.name)))
        {
            headers.push(header);
        }
        Ok(())
    });
    Some((headers, code_end.ok()?))
}

/// The text with `respell`'s answer, where it has one, in place of the path after each `file =`.
pub(super) fn relink(text: &str, respell: impl Fn(&str) -> Option<String>) -> String {
    let mut matched = 0;
    rewrite(text, |kind, word| {
        let is_path = matched == 2;
        matched = match (matched, kind) {
            (_, TokenKind::Whitespace) => return None,
            _ if word.trim_matches(['"', '\'']).eq_ignore_ascii_case("file") => 1,
            (1, TokenKind::Equals) => 2,
            _ => 0,
        };
        let path = is_path.then(|| DeValue::parse(word).ok()).flatten()?;
        respell(path.get_ref().as_str()?).map(|path| path.write())
    })
}

/// The text with `True` and `FALSE` as TOML spells them.
pub(super) fn strict(text: &str) -> String {
    let is_boolean = |word: &str| ["true", "false"].iter().any(|known| known.eq_ignore_ascii_case(word));
    rewrite(text, |kind, word| (kind == TokenKind::Atom && is_boolean(word)).then(|| word.to_lowercase()))
}

fn rewrite(text: &str, mut replace: impl FnMut(TokenKind, &str) -> Option<String>) -> String {
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for token in Source::new(text).lex() {
        let (start, end) = (token.span().start(), token.span().end());
        if let Some(word) = replace(token.kind(), &text[start..end]) {
            out.extend([&text[copied..start], &word]);
            copied = end;
        }
    }
    out + &text[copied..]
}
