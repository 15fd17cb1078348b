//! The names that tables give their items, and that other tables refer to those by.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::scene::error::quote;
use crate::scene::format::syntax::*;
use crate::scene::names::Names;
use crate::scene::{Instruments, Scene, SceneBody, Subject};

/// A message lists at most this many of the user's own names.
const MOST_LISTED: usize = 12;

pub struct BodyLookup<'a> {
    pub bodies: &'a [SceneBody],
    /// Built on first use, since most large scenes have no joints.
    indices: OnceCell<HashMap<&'a str, usize>>,
}

impl<'a> BodyLookup<'a> {
    pub fn new(bodies: &'a [SceneBody]) -> Self {
        Self { bodies, indices: OnceCell::new() }
    }

    /// The index of the body that `value` names.
    pub fn find(&self, value: Value) -> Result<usize> {
        let name = String::read(value)?;
        let names = self.bodies.iter().map(|body| body.name.as_str());
        let index = self.indices.get_or_init(|| names.clone().zip(0..).collect()).get(name.as_str()).copied();
        index.ok_or_else(|| value.error(format!("unknown body {}{}", quote(&name), suggest_nearest(&name, names))))
    }
}

/// The names that the tables of these `kinds` give themselves.
pub fn claim_names(tables: &[LazyTable], kinds: &[&str], noun: &str) -> Result<Names> {
    let mut names = Names::default();
    for table in tables.iter().filter(|table| kinds.contains(&table.name())) {
        table.open(|table| claim(table, &table.optional::<String>("name")?.unwrap_or_default(), &mut names, noun))?;
    }
    Ok(names)
}

/// The name that a table gives itself, which has been claimed, or else a numbered one.
pub fn name_of(table: &Table, names: &mut Names) -> Result<String> {
    let given = table.optional::<String>("name")?.filter(|name| !name.is_empty());
    Ok(given.unwrap_or_else(|| names.numbered(table.name())))
}

pub fn claim(table: &Table, name: &str, names: &mut Names, noun: &str) -> Result<()> {
    if !name.is_empty() && !names.claim(name) {
        return Err(table.error_at("name", format!("duplicate name: another {noun} is called {}", quote(name))));
    }
    Ok(())
}

pub fn unknown<'a>(value: Value, noun: &str, word: &str, known: impl Iterator<Item = &'a str> + Clone) -> ParseError {
    let mut listed: Vec<_> = known.clone().take(MOST_LISTED).map(quote).collect();
    listed.extend(known.clone().nth(MOST_LISTED).map(|_| "…".to_owned()));
    let choices = if listed.is_empty() { "none".to_owned() } else { listed.join(", ") };
    let hint = suggest_nearest(word, known);
    let lead = if hint.is_empty() { "; the" } else { " The" };
    value.error(format!("unknown {noun} {}{hint}{lead} scene has {choices}", quote(word)))
}

/// The body or the joint that `value` names. Of a body and a joint with one name, it is whichever `fits`.
pub fn find_subject(value: Value, scene: &Scene, fits: impl Fn(Subject) -> bool) -> Result<Subject> {
    let name = String::read(value)?;
    let body = scene.bodies.iter().position(|body| body.name == name).map(Subject::Body);
    let joints = scene.joints.iter().enumerate().filter(|(_, joint)| !name.is_empty() && joint.name == name);
    let found: Vec<_> = body.into_iter().chain(joints.take(2).map(|(index, _)| Subject::Joint(index))).collect();
    match found.iter().filter(|subject| fits(**subject)).collect::<Vec<_>>()[..] {
        [subject] => Ok(*subject),
        [_, _, ..] => Err(value.error(format!("several joints are called {}; rename one", quote(&name)))),
        [] => found.first().copied().ok_or_else(|| {
            let bodies = scene.bodies.iter().map(|body| &*body.name).filter(|_| fits(Subject::Body(0)));
            let joints = scene.joints.iter().map(|joint| &*joint.name).filter(|_| fits(Subject::Joint(0)));
            let noun = match [Subject::Body(0), Subject::Joint(0)].map(&fits) {
                [true, false] => "body",
                [false, true] => "joint",
                _ => "body or joint",
            };
            unknown(
                value,
                noun,
                &name,
                bodies.chain(joints).filter(|name| !name.is_empty()).collect::<Vec<_>>().into_iter(),
            )
        }),
    }
}

/// The name of one of the probes.
pub fn probe_name(value: Value, instruments: &Instruments) -> Result<String> {
    let name = String::read(value)?;
    let known = instruments.probes.iter().map(|probe| &*probe.name);
    if instruments.probe(&name).is_some() { Ok(name) } else { Err(unknown(value, "probe", &name, known)) }
}

/// The world has none.
pub fn name_of_subject(subject: Subject, scene: &Scene) -> Option<String> {
    match subject {
        Subject::World => None,
        Subject::Body(index) => Some(scene.bodies.get(index).map(|body| body.name.clone()).unwrap_or_default()),
        Subject::Joint(index) => Some(scene.joints.get(index).map(|joint| joint.name.clone()).unwrap_or_default()),
    }
}
