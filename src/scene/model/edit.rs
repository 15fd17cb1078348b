//! Changes to the things in a running world, each known by its tag.

use rustc_hash::FxHashMap;

use super::{Group, SceneBody, SceneField, SceneJoint, SceneMatter};
use crate::physics::Error;

/// The number of a body, joint, matter or field in the order of adding. Stages that were given the same things
/// agree on it, even once one of them has lost a body and its handles have come to differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(pub(crate) u64);

/// Things to add, change and remove together, as the window's editor records them.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit(pub(crate) Vec<Change>);

/// A new value for the item that has one tag.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub tag: Tag,
    /// `None` removes it.
    pub item: Option<Item>,
    /// Whether an existing item keeps its present pose, and its velocity. Matter's points and a hinge's turns are
    /// kept only if both are set.
    pub keeps_pose: bool,
    pub keeps_motion: bool,
}

/// Any one thing in a scene. A joint or a pin refers to a body by the [number](Tag::number) of its tag.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Item {
    Body(SceneBody),
    Joint(SceneJoint),
    Matter(SceneMatter),
    Field(SceneField),
}

impl Tag {
    pub(crate) fn numbered(number: usize) -> Self {
        Self(number as u64)
    }

    pub(crate) fn number(self) -> usize {
        self.0 as usize
    }
}

impl Item {
    /// The index of its list in a scene: bodies, joints, matter, fields.
    pub fn list(&self) -> usize {
        match self {
            Self::Body(_) => 0,
            Self::Joint(_) => 1,
            Self::Matter(_) => 2,
            Self::Field(_) => 3,
        }
    }

    pub fn name_mut(&mut self) -> &mut String {
        match self {
            Self::Body(SceneBody { name, .. })
            | Self::Joint(SceneJoint { name, .. })
            | Self::Matter(SceneMatter { name, .. })
            | Self::Field(SceneField { name, .. }) => name,
        }
    }

    /// The bodies that it is joined or pinned to.
    pub fn bodies(&self) -> Vec<Tag> {
        match self {
            Self::Joint(joint) => joint.bodies().map(Tag::numbered).collect(),
            Self::Matter(matter) => matter.def.pins.iter().filter_map(|pin| pin.body).map(Tag::numbered).collect(),
            Self::Body(_) | Self::Field(_) => Vec::new(),
        }
    }

    /// The same item with other tags for its bodies. A pin whose body has no tag is dropped, and so is a whole joint.
    pub fn rebound(self, retag: impl Fn(Tag) -> Option<Tag>) -> Option<Self> {
        let renumber = |number| retag(Tag::numbered(number)).map(Tag::number);
        Some(match self {
            Self::Joint(joint) => Self::Joint(joint.reindexed(renumber)?),
            Self::Matter(matter) => Self::Matter(SceneMatter { def: matter.def.rebound(renumber), ..matter }),
            Self::Body(_) | Self::Field(_) => self,
        })
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Body(body) => body.def.validate(),
            Self::Joint(joint) => joint.validate(usize::MAX),
            Self::Matter(matter) => matter.def.validate(),
            Self::Field(field) => field.def.validate(),
        }
    }
}

impl Group {
    /// Its items in the order in which a stage tags them, with tags from `first` on.
    pub(crate) fn into_items(self, first: Tag) -> impl Iterator<Item = (Tag, Item)> {
        let items = (self.bodies.into_iter().map(Item::Body).chain(self.joints.into_iter().map(Item::Joint)))
            .chain(self.matter.into_iter().map(Item::Matter))
            .chain(self.fields.into_iter().map(Item::Field));
        let shifted = items.filter_map(move |item| item.rebound(|body| Some(Tag(first.0 + body.0))));
        (first.0..).map(Tag).zip(shifted)
    }

    /// The items as a group, and their tags in its order. Joints and pins on bodies outside the group are left out.
    pub(crate) fn from_items(items: impl IntoIterator<Item = (Tag, Item)>) -> (Self, Vec<Tag>) {
        let (bodies, rest): (Vec<_>, Vec<_>) = items.into_iter().partition(|(_, item)| matches!(item, Item::Body(_)));
        let indices: FxHashMap<_, _> = bodies.iter().map(|(tag, _)| *tag).zip((0..).map(Tag)).collect();
        let mut group = Self::default();
        let mut tags = [const { Vec::new() }; 4];
        for (tag, item) in bodies.into_iter().chain(rest) {
            let Some(item) = item.rebound(|body| indices.get(&body).copied()) else { continue };
            tags[item.list()].push(tag);
            match item {
                Item::Body(body) => group.bodies.push(body),
                Item::Joint(joint) => group.joints.push(joint),
                Item::Matter(matter) => group.matter.push(matter),
                Item::Field(field) => group.fields.push(field),
            }
        }
        (group, tags.concat())
    }
}
