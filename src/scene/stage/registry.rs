//! The tags, names and looks of one kind of thing in a stage.

use std::hash::Hash;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Tag;
use crate::scene::names::Names;
use crate::scene::{Color, Finish, Material, Pattern, SceneBody};

#[derive(Clone)]
pub(super) struct Label {
    pub tag: Tag,
    pub color: Option<Color>,
    pub material: Option<Material>,
    pub pattern: Option<Pattern>,
    pub finish: Finish,
    pub glass: bool,
    pub group: Option<Arc<str>>,
    /// The mean colour of a painted mesh, which its pieces have.
    inner_color: Option<Color>,
}

impl Label {
    pub fn new(tag: Tag, color: Option<Color>) -> Self {
        let finish = Finish::default();
        Self { tag, color, material: None, pattern: None, finish, glass: false, group: None, inner_color: None }
    }

    pub fn of_body(
        tag: Tag,
        &SceneBody { color, material, pattern, glass, ref group, ref def, .. }: &SceneBody,
    ) -> Self {
        let look = material.unwrap_or_default();
        let finish = pattern.map_or_else(|| Finish::suiting(look, &def.shape, tag.0), |own| Finish::new(look, own));
        let group = (!group.is_empty()).then(|| group.as_str().into());
        let inner_color = def.shape.paint().map(|paint| Color(paint.mean));
        Self { tag, color, material, pattern, finish, glass, group, inner_color }
    }

    /// For the piece of its body that has its origin at `offset`.
    pub fn of_piece(&self, tag: Tag, offset: Vec3) -> Self {
        let pattern = self.finish.shifted(offset).pattern();
        let finish = pattern.map_or(self.finish, |pattern| Finish::new(self.finish.material(), pattern));
        Self { tag, color: self.color.or(self.inner_color), pattern, finish, group: None, ..*self }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    names: FxHashMap<Tag, Arc<str>>,
    tags: FxHashMap<Arc<str>, Tag>,
}

/// The names of a stage's bodies, matter and fields. A clone is cheap, and stays as it is while the stage changes.
#[derive(Clone, Debug, Default)]
pub struct Directory(pub(super) [Arc<Index>; 3]);

impl Directory {
    /// The name of whatever has this tag.
    pub fn name(&self, tag: Tag) -> Option<&str> {
        self.0.iter().find_map(|index| index.names.get(&tag)).map(|name| &**name)
    }

    /// The body of this name.
    pub fn body(&self, name: &str) -> Option<Tag> {
        self.0[0].tags.get(name).copied()
    }

    /// The matter of this name.
    pub fn matter(&self, name: &str) -> Option<Tag> {
        self.0[1].tags.get(name).copied()
    }

    /// The field of this name.
    pub fn field(&self, name: &str) -> Option<Tag> {
        self.0[2].tags.get(name).copied()
    }
}

#[derive(Clone)]
pub(super) struct Registry<Id> {
    labels: FxHashMap<Id, Label>,
    tagged: FxHashMap<Tag, Id>,
    pub index: Arc<Index>,
    /// Every name ever used. None is reused, so that in any output a name means one thing.
    used: Arc<Names>,
}

impl<Id> Default for Registry<Id> {
    fn default() -> Self {
        Self { labels: FxHashMap::default(), tagged: FxHashMap::default(), index: Arc::default(), used: Arc::default() }
    }
}

impl<Id: Copy + Eq + Hash> Registry<Id> {
    /// `name` if it has never been used, and otherwise a numbered one. `stem` stands in for an empty one.
    pub fn unused_name(&mut self, name: &str, stem: &str) -> String {
        let used = Arc::make_mut(&mut self.used);
        match name {
            "" => used.numbered(stem),
            _ if used.claim(name) => name.to_owned(),
            _ => used.numbered(name),
        }
    }

    /// Labels or relabels a thing. It gets `name` unless that is empty or another has it now.
    pub fn register(&mut self, id: Id, label: Label, name: &str, stem: &str) {
        self.unregister(id);
        let is_free = !name.is_empty() && !self.index.tags.contains_key(name);
        let name: Arc<str> = if is_free { name.into() } else { self.unused_name(name, stem).into() };
        Arc::make_mut(&mut self.used).claim(&name);
        let index = Arc::make_mut(&mut self.index);
        index.names.insert(label.tag, name.clone());
        index.tags.insert(name, label.tag);
        self.tagged.insert(label.tag, id);
        self.labels.insert(id, label);
    }

    /// Returns the name that it had.
    pub fn unregister(&mut self, id: Id) -> Option<Arc<str>> {
        let tag = self.labels.remove(&id)?.tag;
        self.tagged.remove(&tag);
        let index = Arc::make_mut(&mut self.index);
        index.names.remove(&tag).inspect(|name| _ = index.tags.remove(name))
    }

    pub fn label(&self, id: Id) -> Option<&Label> {
        self.labels.get(&id)
    }

    pub fn find(&self, tag: Tag) -> Option<Id> {
        self.tagged.get(&tag).copied()
    }

    pub fn name(&self, id: Id) -> Option<&str> {
        self.index.names.get(&self.label(id)?.tag).map(|name| &**name)
    }

    /// The world reuses slots, so its own order is not the order of adding.
    pub fn in_order<T>(&self, things: impl Iterator<Item = T>, id: impl Fn(&T) -> Id) -> Vec<T> {
        let mut things: Vec<_> = things.collect();
        things.sort_by_cached_key(|thing| self.label(id(thing)).map_or(u64::MAX, |label| label.tag.0));
        things
    }

    /// Gives each thing's name, and makes one from a stem for a thing that was added straight to the world.
    pub fn namer(&self) -> impl FnMut(Id, &str) -> String {
        let mut used = self.used.clone();
        move |id, stem| self.name(id).map_or_else(|| Arc::make_mut(&mut used).numbered(stem), str::to_owned)
    }
}
