//! Unique names for bodies, matter and fields.

use std::collections::{HashMap, HashSet};

/// What a body with no name is called, before its number.
pub(super) const DEFAULT_STEM: &str = "body";

/// The names in use.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    taken: HashSet<String>,
    /// The last number given to each stem, so that naming many bodies stays linear.
    counters: HashMap<String, u64>,
}

impl Names {
    /// Takes `name`, and says whether it was free.
    pub fn claim(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_owned())
    }

    /// Takes the next free name among `stem-1`, `stem-2` and so on.
    pub fn numbered(&mut self, stem: &str) -> String {
        self.numbered_from(stem, 1)
    }

    /// As [`Names::numbered`], with no number below `first`.
    pub fn numbered_from(&mut self, stem: &str, first: u64) -> String {
        let (number, name) = self.next_free(stem, self.counters.get(stem).copied().unwrap_or(0), first);
        self.counters.insert(stem.to_owned(), number);
        self.taken.insert(name.clone());
        name
    }

    /// Takes all the `wanted` names if numbering their stems from `first` gives just those, and otherwise none.
    pub fn try_renumber<'a>(&mut self, wanted: &'a [String], first: u64) -> bool {
        let stem = |name: &'a String| name.rsplit_once('-').map_or("", |(stem, _)| stem);
        let mut counters = HashMap::new();
        let follows = wanted.iter().all(|name| {
            let last = counters.entry(stem(name)).or_insert(self.counters.get(stem(name)).copied().unwrap_or(0));
            let next;
            (*last, next) = self.next_free(stem(name), *last, first);
            next == *name
        });
        if follows {
            wanted.iter().for_each(|name| _ = self.numbered_from(stem(name), first));
        }
        follows
    }

    fn next_free(&self, stem: &str, last: u64, first: u64) -> (u64, String) {
        let mut names = (first.max(last + 1)..).map(|number| (number, format!("{stem}-{number}")));
        names.find(|(_, name)| !self.taken.contains(name)).unwrap_or_default()
    }
}
