//! The things that are selected.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::scene::Tag;

/// A clone is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    tags: Arc<FxHashSet<Tag>>,
    lead: Option<Tag>,
}

impl Selection {
    #[inline]
    pub fn contains(&self, tag: Tag) -> bool {
        self.lead.is_some() && self.tags.contains(&tag)
    }

    /// The one that the inspector shows: the first chosen, unless it has gone.
    pub fn lead(&self) -> Option<Tag> {
        self.lead
    }

    /// Whether it is a clone of `other`, and neither has changed since.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tags, &other.tags)
    }

    pub fn count(&self) -> usize {
        self.tags.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Tag> {
        self.tags.iter().copied()
    }

    pub fn sorted(&self) -> Vec<Tag> {
        let mut tags: Vec<_> = self.iter().collect();
        tags.sort_unstable();
        tags
    }

    pub fn toggle(&mut self, tag: Tag) {
        if self.contains(tag) { self.retain(|other| other != tag) } else { self.extend([tag]) }
    }

    pub fn retain(&mut self, keep: impl Fn(Tag) -> bool) {
        Arc::make_mut(&mut self.tags).retain(|tag| keep(*tag));
        self.lead = self.lead.filter(|lead| self.tags.contains(lead)).or_else(|| self.iter().min());
    }
}

impl Extend<Tag> for Selection {
    fn extend<T: IntoIterator<Item = Tag>>(&mut self, tags: T) {
        let mut tags = tags.into_iter().peekable();
        self.lead = self.lead.or(tags.peek().copied());
        Arc::make_mut(&mut self.tags).extend(tags);
    }
}

impl FromIterator<Tag> for Selection {
    fn from_iter<T: IntoIterator<Item = Tag>>(tags: T) -> Self {
        let mut selection = Self::default();
        selection.extend(tags);
        selection
    }
}
