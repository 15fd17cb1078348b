//! The names that tables give their items, and that joints and pins refer to bodies by.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::scene::SceneBody;
use crate::scene::error::quote;
use crate::scene::format::syntax::*;
use crate::scene::names::Names;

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
