//! A scene's text, cut at its headers, so that what is not edited is written back byte for byte.

use std::mem::{replace, swap, take};

use rustc_hash::FxHashMap;

use super::patch;
use crate::scene::format::syntax::{Event, Header, scan};

/// One table with its sub-tables, or the keys that come before any header.
#[derive(Default)]
pub struct Section {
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

impl Section {
    pub fn patch(&mut self, texts: [&str; 2], forced: &[&str]) -> Option<()> {
        patch::patch(&self.body, &self.name, texts, forced).map(|body| self.body = body)
    }

    /// Leaves only the comments that belong to no one table.
    pub fn delete(&mut self) {
        (self.lead, self.body) = Default::default();
        if self.tail.trim().is_empty() {
            self.tail.clear();
        }
    }
}

/// Ends `text` with a blank line, unless it is empty or has one.
pub fn separate(text: &mut String) {
    if !text.is_empty() && !text.ends_with("\n\n") {
        text.push('\n');
    }
}

pub struct Document {
    /// The first is the root, which comes before any header and may be empty.
    pub sections: Vec<Section>,
}

impl Document {
    pub fn split(text: &str) -> Option<Self> {
        let mut headers = Vec::new();
        let code_end = scan(text, &[], |event| {
            headers.extend(if let Event::Header(header) = event { Some(header) } else { None });
            Ok(())
        });
        headers.push(Header { start: text.len(), code_end: code_end.ok()?, ..Header::default() });
        let mut sections = Vec::<Section>::new();
        let mut last_of_name = FxHashMap::<_, usize>::default();
        let mut open = Section::default();
        let mut from = 0;
        for header in headers {
            let loose: Vec<_> = text[header.code_end..header.start].split_inclusive('\n').collect();
            let is_comment = |line: &&&str| !line.trim().is_empty();
            let above = if header.name.is_empty() { 0 } else { loose.iter().rev().take_while(is_comment).count() };
            let (loose, lead) = loose.split_at(loose.len() - above);
            let (below, tail) = loose.split_at(loose.iter().take_while(is_comment).count());
            open.body = text[replace(&mut from, header.start)..header.code_end].to_owned() + &below.concat();
            open.tail = tail.concat();
            let name = header.name.to_lowercase();
            let next = Section { name, is_listed: header.is_listed, lead: lead.concat(), ..Section::default() };
            let section = replace(&mut open, next);
            // TOML lets other tables come between a table and its sub-tables.
            if let Some(&owner) = last_of_name.get(&section.name).filter(|_| !section.is_listed) {
                let Section { body, tail, .. } = &mut sections[owner];
                body.extend([replace(tail, section.tail), section.lead, section.body]);
            } else {
                last_of_name.insert(section.name.clone(), sections.len());
                sections.push(section);
            }
        }
        Some(Self { sections })
    }

    pub fn named(&mut self, name: &str) -> impl Iterator<Item = &mut Section> {
        self.sections.iter_mut().filter(move |section| section.name == name)
    }

    /// Gives a section to each table of the `lists` that the root holds as inline arrays.
    pub fn unfold(&mut self, lists: &[&str]) -> Option<()> {
        let mut unfolded = Self::split(&patch::unfold(&self.sections[0].body, lists)?)?.sections;
        unfolded.last_mut()?.tail += &take(&mut self.sections[0].tail);
        self.sections.splice(..1, unfolded);
        Some(())
    }

    /// Brings the one table called `name` from one tidy text to another. An empty text stands for no table.
    pub fn update(&mut self, name: &str, [was, is]: [String; 2]) -> Option<()> {
        if was == is {
            return Some(());
        }
        // It may be an inline table among the root's keys.
        if let Some(root) = patch::patch(&self.sections[0].body, name, [&was, &is], &[]) {
            self.sections[0].body = root;
            return Some(());
        }
        match self.sections.iter_mut().find(|section| section.name == name) {
            Some(section) if is.is_empty() => section.delete(),
            Some(section) => section.patch([&was, &is], &[])?,
            None => self.insert(name, &is),
        }
        Some(())
    }

    /// Adds the tidy `text` of a table before the first `[[table]]`.
    pub fn insert(&mut self, name: &str, text: &str) {
        let index = self.sections.iter().position(|section| section.is_listed).unwrap_or(self.sections.len());
        let body = text.trim_start().to_owned();
        let mut section = Section { name: name.to_owned(), body, tail: "\n".to_owned(), ..Section::default() };
        // A comment that stands free is about what follows it.
        swap(&mut section.tail, &mut self.sections[index - 1].tail);
        self.sections.insert(index, section);
    }
}
