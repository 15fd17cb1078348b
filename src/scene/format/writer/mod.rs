//! A scene to text. The writer starts from the text that the scene was read from, or from a blank file, and changes
//! what differs. So whatever was not edited keeps its comments, its layout and its generators.
//!
//! 1. Read the old text again, to learn what each of its tables made.
//! 2. Cut it into sections, one for each table (`document`).
//! 3. Decide for each table whether it is kept, edited or written out anew (`plan`).
//! 4. In an edited table, replace only the keys whose tidy text has changed (`patch`).

mod document;
mod patch;
mod plan;

use std::path::Path;

use self::document::{Document, Section, separate};
use self::plan::{Action, Plan, Ranges};
use super::reader::{self, Parsed};
use super::syntax::{Codec, changes};
use super::tables::shape::{link, locate};
use super::tables::{List, ShapeWriter, contents, instruments, root, world};
use crate::scene::Scene;
use crate::scene::model::{Provenance, SourceText};

/// The text of `scene` for a file in `folder`. It refers to the mesh files of `provenance`, and holds all other meshes.
pub fn write(scene: &Scene, provenance: &Provenance, folder: &Path) -> Option<String> {
    let blank = SourceText { text: root::write(&Scene::default(), ""), ..SourceText::default() };
    let source = provenance.source.as_deref().unwrap_or(&blank);
    let old = reader::parse(&source.text, &source.folder, provenance).ok()?;
    let new = Scene::with_names_resolved(scene.in_file_coordinates(provenance));
    let mut text = relink(source, folder);
    if *new != old.scene {
        text = revise(Document::split(&text)?, &old, &new, ShapeWriter::new(provenance, folder, &source.named_shapes))?;
    }
    Some(if source.has_crlf { text.replace('\n', "\r\n") } else { text })
}

/// The source's text, with each relative path to a mesh file now leading there from `folder`.
fn relink(source: &SourceText, folder: &Path) -> String {
    patch::replace_values(&source.text, |key, value| {
        let value = (folder != source.folder && key.eq_ignore_ascii_case("file")).then_some(value)?;
        let path = toml::de::DeValue::parse(value).ok()?.into_inner();
        let path = path.as_str().filter(|path| Path::new(path).is_relative())?;
        Some(link(&locate(&source.folder, path).1, folder)?.write())
    })
}

fn revise(mut document: Document, old: &Parsed, new: &Scene, mut shapes: ShapeWriter) -> Option<String> {
    let scenes = [&old.scene, new];
    // A variant takes from `[world]` whatever it does not give itself.
    let variants_differ =
        old.scene.variants != new.variants || !new.variants.is_empty() && old.scene.settings != new.settings;
    let [old_contents, new_contents] = scenes.map(|scene| (&scene.bodies, &scene.joints, &scene.matter, &scene.fields));
    let contents_differ = old_contents != new_contents;
    // These name bodies and joints, so their text can change though they have not.
    let apparatus = instruments::NAMES.map(|name| (name, scenes.map(|scene| instruments::write(scene, name))));
    let apparatus: Vec<_> = apparatus.into_iter().filter(|(_, [was, is])| was != is).collect();
    if variants_differ || contents_differ || !apparatus.is_empty() {
        document.unfold(&[&contents::TABLE_NAMES[..], &["variant"], &instruments::NAMES].concat())?;
    }
    for name in root::SINGLES {
        document.update(name, scenes.map(|scene| root::write(scene, name)))?;
    }
    if variants_differ {
        revise_variants(&mut document, scenes)?;
    }
    let plan = if contents_differ { Plan::new(old, new, &shapes) } else { Plan::default() };
    let definitions = shapes.share(plan.new_shapes(new));
    if !definitions.is_empty() {
        document.update("shapes", [String::new(), format!("[shapes]\n{definitions}")])?;
    }
    let mut added = String::new();
    for (name, tables) in apparatus {
        added += &revise_list(&mut document, name, tables)?;
    }
    let mut text = render(document, plan, scenes, &shapes)?;
    if !added.is_empty() {
        separate(&mut text);
        text += added.trim_start();
    }
    Some(text)
}

/// Brings the `[[name]]` tables from one list of tidy texts to another. Returns those that go at the end of the file.
fn revise_list(document: &mut Document, name: &str, [was, is]: [Vec<String>; 2]) -> Option<String> {
    let mut next = 0;
    for (index, section) in document.named(name).enumerate() {
        // A table has gone if the one that would take its place is a later one, unchanged.
        match is.get(next).filter(|&new| *new == was[index] || !was[index..].contains(new)) {
            Some(new) => {
                if *new != was[index] {
                    // A typed table may leave its name to follow from its other keys.
                    section.patch([&was[index], new], if name == "graph" { &[] } else { &["name"] })?;
                }
                next += 1;
            }
            None => section.delete(),
        }
    }
    Some(is[next..].concat())
}

fn revise_variants(document: &mut Document, scenes @ [old, new]: [&Scene; 2]) -> Option<()> {
    let tidy = |scene: &Scene, index: usize| Some(world::write_variant(scene.variants.get(index)?, &scene.settings));
    for (index, section) in document.named("variant").enumerate() {
        if let [Some(was), Some(is)] = scenes.map(|scene| tidy(scene, index)) {
            // A typed key that repeated `[world]` is in neither tidy text, and may now be wrong.
            let changed = changes(world::KEYS, &new.variants[index].settings, &old.variants[index].settings);
            section.patch([&was, &is], &Vec::from_iter(changed.map(|(key, _)| key).chain(["label"])))?;
        } else {
            section.delete();
        }
    }
    let added: String = (old.variants.len()..).map_while(|index| tidy(new, index)).collect();
    if let Some(last) = document.named("variant").last() {
        last.body += &added;
    } else if !added.is_empty() {
        document.insert("variant", &added);
    }
    Some(())
}

/// Carries out the plan. New tables go straight into the result, since they may be too large to copy.
fn render(document: Document, plan: Plan, scenes: [&Scene; 2], shapes: &ShapeWriter) -> Option<String> {
    let is_empty = |ranges: &Ranges| ranges.iter().all(|range| range.is_empty());
    let write_tables = |ranges: Ranges, out: &mut String| {
        let start = out.len();
        for (list, range) in List::ALL.into_iter().zip(ranges) {
            range.for_each(|index| list.write(scenes[1], index, shapes, out));
        }
        // The blank line above the first.
        out.remove(start);
    };
    let mut out = String::new();
    let mut steps = plan.steps.into_iter();
    for mut section in document.sections {
        let is_content = section.is_listed && contents::TABLE_NAMES.contains(&&*section.name);
        let (before, action) = is_content.then(|| steps.next()).flatten().unwrap_or_default();
        if !is_empty(&before) {
            separate(&mut out);
            write_tables(before, &mut out);
            separate(&mut out);
        }
        match action {
            Action::Keep => {}
            Action::Renumber(first) => {
                section.patch(["", &format!("[{}]\nfirst_number = {first}", section.name)], &[])?
            }
            Action::Edit(list, indices) => {
                let [was, is] = [0, 1].map(|side| list.text(scenes[side], indices[side], shapes));
                let forced = if list.has_moved(scenes, indices) { &["name", "frames"][..] } else { &["name"] };
                section.patch([&was, &is], forced)?;
            }
            Action::Replace(ranges) if is_empty(&ranges) => section.delete(),
            Action::Replace(ranges) => {
                out += &section.lead;
                write_tables(ranges, &mut out);
                section = Section { tail: section.tail, ..Section::default() };
            }
        }
        out.extend([section.lead, section.body, section.tail]);
    }
    if !is_empty(&plan.last) {
        separate(&mut out);
        write_tables(plan.last, &mut out);
    }
    Some(out)
}
