//! Changes to the things in a running world, each known by its tag.

use rustc_hash::FxHashMap;

use super::{Group, SceneBody, SceneField, SceneJoint, SceneMatter, Tag};
use crate::physics::Error;

/// Things to add, change and remove together, as the window's editor records them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit(pub(crate) Vec<Change>);

/// What one tag is to name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub tag: Tag,
    /// `None` removes it.
    pub item: Option<Item>,
    /// Whether a thing that is already there stays where it has got to, and keeps its velocity. Matter, and the
    /// turns of a hinge, are kept only with both.
    pub keeps_pose: bool,
    pub keeps_motion: bool,
}

/// Any one thing. A joint or a pin knows a body by the [number](Tag::number) of its tag.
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
    /// The place of its list in a scene: bodies, joints, matter, fields.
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

    /// The same thing with other tags for its bodies. Where one has none, a pin is dropped and a joint is no more.
    pub fn rebound(self, retag: impl Fn(Tag) -> Option<Tag>) -> Option<Self> {
        let renumber = |number| retag(Tag::numbered(number)).map(Tag::number);
        Some(match self {
            Self::Joint(joint) => Self::Joint(joint.moved(renumber)?),
            Self::Matter(matter) => Self::Matter(SceneMatter { def: matter.def.rebound(renumber), ..matter }),
            Self::Body(_) | Self::Field(_) => self,
        })
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Body(body) => body.def.validate(),
            Self::Joint(joint) => joint.check(usize::MAX),
            Self::Matter(matter) => matter.def.validate(),
            Self::Field(field) => field.def.validate(),
        }
    }
}

impl Group {
    /// Its things in the order in which a stage tags them, with tags from `first` on.
    pub(crate) fn into_items(self, first: Tag) -> impl Iterator<Item = (Tag, Item)> {
        let items = (self.bodies.into_iter().map(Item::Body).chain(self.joints.into_iter().map(Item::Joint)))
            .chain(self.matter.into_iter().map(Item::Matter))
            .chain(self.fields.into_iter().map(Item::Field));
        let shifted = items.filter_map(move |item| item.rebound(|body| Some(Tag(first.0 + body.0))));
        (first.0..).map(Tag).zip(shifted)
    }

    /// The things as a group, less the joints and pins of other bodies, and their tags in the group's order.
    pub(crate) fn from_items(items: impl IntoIterator<Item = (Tag, Item)>) -> (Self, Vec<Tag>) {
        let (bodies, rest): (Vec<_>, Vec<_>) = items.into_iter().partition(|(_, item)| matches!(item, Item::Body(_)));
        let places: FxHashMap<_, _> = bodies.iter().map(|(tag, _)| *tag).zip((0..).map(Tag)).collect();
        let (mut group, mut tags) = (Self::default(), [const { Vec::new() }; 4]);
        for (tag, item) in bodies.into_iter().chain(rest) {
            let Some(item) = item.rebound(|body| places.get(&body).copied()) else { continue };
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
