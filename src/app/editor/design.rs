//! The scene as designed: what a restart starts from, and what a save writes.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Selection;
use crate::lab::Replay;
use crate::physics::JointDef;
use crate::scene::{Group, Instruments, Item, Reaction, Scene, Tag};

/// The editor's tags start here, clear of those that the run gives to a scene's things and to shots.
const FIRST_TAG: u64 = 1 << 30;

/// The last number given to each stem of a name, so that naming many bodies stays linear.
pub type Suffixes = FxHashMap<String, u64>;

/// Its things have the tags that they have in the run.
#[derive(Clone, Default)]
pub struct Design {
    /// All but its things. Its instruments know those by the numbers of their tags.
    pub blank: Scene,
    items: FxHashMap<Tag, Item>,
    /// Each one's place in the file. A removed thing keeps its place, for when it is put back.
    ranks: FxHashMap<Tag, usize>,
    order: OnceLock<Vec<Tag>>,
    /// The names in use, each with the [list](Item::list) in which it is unique. Joints' names need not be unique.
    names: FxHashSet<(usize, String)>,
    pub suffixes: Suffixes,
    next_tag: u64,
    pub body_count: usize,
    /// It changes whenever a thing does.
    pub revision: u64,
}

impl Design {
    /// Starts from a replay's scene, and applies all the edits that it records.
    pub fn new(replay: &Replay) -> Self {
        let mut blank = replay.scene.clone();
        blank.instruments = blank.tagged_instruments();
        let Scene { bodies, joints, matter, fields, .. } = &mut blank;
        use std::mem::take;
        let group = Group { bodies: take(bodies), joints: take(joints), matter: take(matter), fields: take(fields) };
        let mut design = Self { blank, next_tag: FIRST_TAG, ..Self::default() };
        let edits = replay.edits().flat_map(|edit| &edit.0).map(|change| (change.tag, change.item.clone()));
        for (tag, item) in group.into_items(Tag(0)).map(|(tag, item)| (tag, Some(item))).chain(edits) {
            design.swap(tag, item);
        }
        design
    }

    pub fn get(&self, tag: Tag) -> Option<&Item> {
        self.items.get(&tag)
    }

    /// Bodies, then joints, matter and fields, each in the file's order.
    pub fn order(&self) -> &[Tag] {
        self.order.get_or_init(|| {
            let mut ranked: Vec<_> =
                self.items.iter().map(|(tag, item)| (item.list(), self.ranks[tag], *tag)).collect();
            ranked.sort_unstable();
            ranked.into_iter().map(|(.., tag)| tag).collect()
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (Tag, &Item)> {
        self.order().iter().map(|tag| (*tag, &self.items[tag]))
    }

    /// The joints, the matter and the fields.
    pub fn all_but_bodies(&self) -> impl Iterator<Item = (Tag, &Item)> {
        self.order()[self.body_count..].iter().map(|tag| (*tag, &self.items[tag]))
    }

    /// Puts `item` at a tag, and returns what was there.
    pub fn swap(&mut self, tag: Tag, item: Option<Item>) -> Option<Item> {
        let old = self.items.remove(&tag);
        if old.as_ref().map(Item::list) != item.as_ref().map(Item::list) {
            self.order.take();
        }
        if let Some(old) = &old {
            self.names.remove(&(old.list(), old.name().to_owned()));
            self.body_count -= usize::from(matches!(old, Item::Body(_)));
        }
        let rank = self.ranks.len();
        self.ranks.entry(tag).or_insert(rank);
        if let Some(item) = item {
            self.names.extend((!matches!(item, Item::Joint(_))).then(|| (item.list(), item.name().to_owned())));
            self.body_count += usize::from(matches!(item, Item::Body(_)));
            self.items.insert(tag, item);
        }
        self.next_tag = self.next_tag.max(tag.0 + 1);
        self.revision += 1;
        old
    }

    pub fn next_tag(&self) -> Tag {
        Tag(self.next_tag)
    }

    /// Whether a thing like `item` has its name.
    pub fn has_name_of(&self, item: &Item) -> bool {
        self.names.contains(&(item.list(), item.name().to_owned()))
    }

    /// Numbers each new thing whose name is empty or in use. Returns the suffixes to keep if the things are added.
    pub fn assign_unique_names(&self, items: &mut [&mut Item]) -> Suffixes {
        let mut suffixes = self.suffixes.clone();
        let mut claimed = FxHashSet::default();
        for item in items.iter_mut().filter(|item| !matches!(item, Item::Joint(_))) {
            let numbered = item.name().rsplit_once('-').filter(|(_, number)| number.parse::<u64>().is_ok());
            let stem = numbered.map_or(item.name(), |(stem, _)| stem);
            let stem = if stem.is_empty() { item.kind() } else { stem }.to_owned();
            while item.name().is_empty()
                || self.has_name_of(item)
                || !claimed.insert((item.list(), item.name().to_owned()))
            {
                let suffix = suffixes.entry(stem.clone()).or_insert(1);
                *suffix += 1;
                *item.name_mut() = format!("{stem}-{suffix}");
            }
        }
        suffixes
    }

    /// Sets the scene's name and description, and returns the old ones.
    pub fn swap_heading(&mut self, [name, description]: [String; 2]) -> [String; 2] {
        [std::mem::replace(&mut self.blank.name, name), std::mem::replace(&mut self.blank.description, description)]
    }

    /// A joint with no name goes by its bodies.
    pub fn title(&self, item: &Item) -> String {
        if !item.name().is_empty() {
            return item.name().replace(char::is_control, " ");
        }
        let ends = item.joint().map_or([None; 2], |joint| [Some(joint.def.body), joint.def.base]);
        let [body, base] = ends.map(|body| Some(self.get(Tag::numbered(body?))?.name()));
        format!("{} to {}", body.unwrap_or("a body"), base.unwrap_or("the world"))
    }

    /// The body that new pins tie to, which is the selected one. With none they tie to the world.
    pub fn pin_holder(&self, selection: &Selection) -> Option<Tag> {
        selection.lead().filter(|tag| matches!(self.get(*tag), Some(Item::Body(_))))
    }

    /// Also returns the tag of each thing, in the order in which a stage would tag them.
    pub fn to_scene(&self) -> (Scene, Vec<Tag>) {
        let (Group { bodies, joints, matter, fields }, tags) =
            Group::from_items(self.iter().map(|(tag, item)| (tag, item.clone())));
        (Scene { bodies, joints, matter, fields, ..self.blank.clone() }.equipped(&self.blank.instruments, &tags), tags)
    }

    /// Gives `tags` the numbers from 0 up, and every other tag that it has known a new one. Returns the new for the old.
    pub fn renumber(&mut self, tags: &[Tag]) -> FxHashMap<Tag, Tag> {
        let mut new: FxHashMap<_, _> = tags.iter().copied().zip((0..).map(Tag)).collect();
        self.next_tag = FIRST_TAG;
        for tag in self.ranks.keys() {
            new.entry(*tag).or_insert_with(|| {
                self.next_tag += 1;
                Tag(self.next_tag - 1)
            });
        }
        self.ranks = self.ranks.drain().map(|(tag, rank)| (new[&tag], rank)).collect();
        let renumbered = |(tag, item): (Tag, Item)| Some((new[&tag], item.rebound(|body| new.get(&body).copied())?));
        self.items = self.items.drain().filter_map(renumbered).collect();
        self.blank.instruments = self.blank.instruments.retagged(&new);
        self.order.take();
        self.revision += 1;
        new
    }
}

impl Scene {
    /// The scene with instruments that know its things by `tags`, which are in the order of its lists.
    pub(super) fn equipped(mut self, instruments: &Instruments, tags: &[Tag]) -> Self {
        let place = |number| tags.iter().position(|tag| tag.number() == number);
        self.set_tagged_instruments(&instruments.rebound(|subject| subject.renumbered(place)));
        // A joint may since have become of a kind that has no motor.
        let is_possible = |reaction: &Reaction| match *reaction {
            Reaction::Motor { joint, motor } => self
                .joints
                .get(joint)
                .is_some_and(|it| JointDef { motor: Some(motor), ..it.def.clone() }.validate().is_ok()),
            _ => true,
        };
        self.instruments.triggers.iter_mut().for_each(|trigger| trigger.then.retain(is_possible));
        self.instruments.triggers.retain(|trigger| !trigger.then.is_empty());
        self
    }
}
