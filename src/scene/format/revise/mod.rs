//! Saving over the text that a scene was read from: what was not edited keeps its comments and its generators.

mod lists;
mod patch;
mod sections;

use self::sections::Section;
use super::list::List;
use super::shape::ShapeWriter;
use super::{Parsed, SINGLES, contents, lesson, write_single};
use crate::scene::Scene;
use crate::scene::origins::{Links, Source};

/// The editing parser's tree costs a hundred times its text, so a table of more bytes is written afresh.
const MAX_PATCHED: usize = 1 << 20;

/// How an edited table is written.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::scene) enum Care {
    /// Only the keys that changed.
    Keys,
    /// Afresh, under the comments above it.
    Tables,
}

/// `source`, changed to say what `scene` now is. The caller checks that it does.
pub(in crate::scene) fn revise(scene: &Scene, source: &Source, links: Links, care: Care) -> Option<String> {
    let mut text = source.text.clone();
    let mut sections = sections::split(&text)?;
    let mut old = super::parse(&text, &source.folder, source.made.clone()).ok()?;
    let listed = sections.iter().filter(|section| section.is_listed).count();
    let is_edited = !List::are_same(&old.scene, scene) || !variants_are_same(&old.scene, scene);
    if is_edited && listed != old.yields.len() + old.scene.variants.len() {
        let is_list = |key: &str| contents::table_names().chain(["variant"]).any(|name| name.eq_ignore_ascii_case(key));
        sections[0].body = patch::unfold(&sections[0].body, is_list)?;
        text = join(&sections);
        (sections, old) = (sections::split(&text)?, super::parse(&text, &source.folder, source.made.clone()).ok()?);
    }
    if !matches!(links, Links::Relative(folder) if folder == source.folder) {
        let respell = |path: &str| links.spell(&super::shape::locate(&source.folder, path).1);
        let is_relative = |path: &str| std::path::Path::new(path).is_relative();
        for section in &mut sections {
            section.body = sections::relink(&section.body, |path| is_relative(path).then(|| respell(path)).flatten());
        }
    }
    for name in SINGLES {
        revise_single(&mut sections, name, [&old.scene, scene], care)?;
    }
    if is_edited {
        revise_variants(&mut sections, [&old.scene, scene], care)?;
        revise_contents(&mut sections, &old, scene, links, care)?;
    }
    drop(old);
    let text = join(&sections);
    Some(if source.has_crlf { text.replace('\n', "\r\n") } else { text })
}

fn join(sections: &[Section]) -> String {
    let mut text =
        String::with_capacity(sections.iter().map(|each| each.lead.len() + each.body.len() + each.tail.len()).sum());
    for Section { lead, body, tail, .. } in sections {
        // A new table asks for a blank line above it, which may be there already.
        let is_parted = text.is_empty() || text.ends_with("\n\n");
        text.extend([if is_parted { lead.trim_start_matches('\n') } else { lead }, body, tail]);
    }
    text
}

impl Section {
    /// `text` is what the writer gives, which starts with a blank line.
    fn fresh(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            lead: "\n".to_owned(),
            body: text.trim_start().to_owned(),
            tail: "\n".to_owned(),
            ..Self::default()
        }
    }

    /// Brings a table from the first tidy text to the second.
    fn rewrite(&mut self, name: &str, [was, is]: [&str; 2], forced: &[&str], care: Care) -> Option<()> {
        let is_afresh = !self.name.is_empty() && (care == Care::Tables || was.len().max(is.len()) > MAX_PATCHED);
        self.body =
            if is_afresh { is.trim_start().to_owned() } else { patch::patch(&self.body, name, [was, is], forced)? };
        Some(())
    }

    /// Leaves only the comments that belong to no one table.
    fn delete(&mut self) {
        (self.lead, self.body) = Default::default();
        if self.tail.trim().is_empty() {
            self.tail.clear();
        }
    }
}

fn revise_single(sections: &mut Vec<Section>, name: &str, scenes: [&Scene; 2], care: Care) -> Option<()> {
    let [was, is] = scenes.map(|scene| write_single(scene, name));
    if was == is {
        return Some(());
    }
    match sections.iter().position(|section| section.name == name) {
        Some(place) if is.is_empty() && name != "world" => sections[place].delete(),
        Some(place) => {
            sections[place].rewrite(name, [&was, &is], &[], if is.is_empty() { Care::Keys } else { care })?
        }
        // It may be an inline table among the root's keys.
        None if sections[0].rewrite(name, [&was, &is], &[], Care::Keys).is_some() => {}
        None => insert_before_lists(sections, Section::fresh(name, &is)),
    }
    Some(())
}

fn insert_before_lists(sections: &mut Vec<Section>, mut section: Section) {
    let place = sections.iter().position(|section| section.is_listed).unwrap_or(sections.len());
    // A comment that stands free is about what follows it.
    std::mem::swap(&mut section.tail, &mut sections[place - 1].tail);
    sections.insert(place, section);
}

fn variants_are_same(old: &Scene, new: &Scene) -> bool {
    old.variants == new.variants && (new.variants.is_empty() || old.settings == new.settings)
}

fn revise_variants(sections: &mut Vec<Section>, scenes: [&Scene; 2], care: Care) -> Option<()> {
    let tidy = |scene: &Scene, place: usize| {
        let mut text = String::new();
        lesson::write_variant(scene.variants.get(place)?, &scene.settings, &mut text);
        Some(text)
    };
    if variants_are_same(scenes[0], scenes[1]) {
        return Some(());
    }
    for (place, section) in sections.iter_mut().filter(|section| section.name == "variant").enumerate() {
        match scenes.map(|scene| tidy(scene, place)) {
            [Some(was), Some(is)] => section.rewrite("variant", [&was, &is], &["label"], care)?,
            _ => section.delete(),
        }
    }
    let added: String = (scenes[0].variants.len()..).map_while(|place| tidy(scenes[1], place)).collect();
    match sections.iter().rposition(|section| section.name == "variant") {
        _ if added.is_empty() => {}
        Some(last) => sections[last].body += &added,
        None => insert_before_lists(sections, Section::fresh("variant", &added)),
    }
    Some(())
}

fn revise_contents(sections: &mut Vec<Section>, old: &Parsed, new: &Scene, links: Links, care: Care) -> Option<()> {
    let mut shapes = ShapeWriter::new(&new.origins, links, &old.named_shapes);
    let plan = lists::plan(old, new, &shapes);
    let definitions = shapes.share(plan.shapes_to_write(new));
    plan.carry_out(sections, [&old.scene, new], &shapes, care)?;
    match sections.iter_mut().find(|section| section.name == "shapes") {
        _ if definitions.is_empty() => {}
        Some(section) => section.body += &definitions,
        None => insert_before_lists(sections, Section::fresh("shapes", &format!("[shapes]\n{definitions}"))),
    }
    Some(())
}
