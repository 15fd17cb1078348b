//! An edit in a replay. Its items are the text of a scene, with a placeholder for each other body that they name.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_derive::{Deserialize, Serialize};

use crate::physics::{BodyDef, Shape};
use crate::scene::{Change, Edit, Group, Item, Scene, SceneBody, Tag};

#[derive(Serialize, Deserialize)]
pub(super) struct EditRecord {
    remove: Vec<u64>,
    /// One for each item of the scene, in the order in which a stage would tag them.
    things: Vec<ItemRecord>,
    pub scene: String,
}

#[derive(Serialize, Deserialize)]
struct ItemRecord {
    tag: u64,
    /// A placeholder has none.
    name: Option<String>,
    keeps_pose: bool,
    keeps_motion: bool,
}

pub(super) fn encode(edit: Edit) -> EditRecord {
    let mut remove = Vec::new();
    let mut items = Vec::new();
    let mut things = FxHashMap::default();
    for Change { tag, item, keeps_pose, keeps_motion } in edit.0 {
        let Some(mut item) = item else {
            remove.push(tag.0);
            continue;
        };
        let name = Some(std::mem::replace(item.name_mut(), tag.0.to_string()));
        things.insert(tag, ItemRecord { tag: tag.0, name, keeps_pose, keeps_motion });
        items.push((tag, item));
    }
    let others: BTreeSet<_> =
        items.iter().flat_map(|(_, item)| item.bodies()).filter(|body| !things.contains_key(body)).collect();
    let placeholder =
        |tag: Tag| (tag, Item::Body(SceneBody::new(tag.0.to_string(), BodyDef::new(Shape::Sphere { radius: 1.0 }))));
    let (group, tags) = Group::from_items(others.into_iter().map(placeholder).chain(items));
    let thing = |tag: Tag| {
        things.remove(&tag).unwrap_or(ItemRecord { tag: tag.0, name: None, keeps_pose: false, keeps_motion: false })
    };
    EditRecord { remove, things: tags.into_iter().map(thing).collect(), scene: Scene::from(group).to_standalone_toml() }
}

pub(super) fn read(EditRecord { remove, things, .. }: &EditRecord, scene: Scene) -> Result<Edit, String> {
    let items: Vec<_> = Group::from(scene).into_items(Tag(0)).map(|(_, item)| item).collect();
    let tags: Vec<_> = things.iter().map(|thing| Tag(thing.tag)).collect();
    if items.len() != things.len() {
        return Err(format!("it lists {} things, but its `scene` holds {}", things.len(), items.len()));
    }
    if tags.iter().any(|tag| tag.0 >= u32::MAX.into()) {
        return Err(format!("a tag must be below {}", u32::MAX));
    }
    let change = |(&ItemRecord { tag, ref name, keeps_pose, keeps_motion }, mut item): (&ItemRecord, Item)| {
        *item.name_mut() = name.clone()?;
        let item = item.rebound(|index| tags.get(index.number()).copied());
        Some(Change { tag: Tag(tag), item, keeps_pose, keeps_motion })
    };
    let removal = |&tag| Change { tag: Tag(tag), item: None, keeps_pose: false, keeps_motion: false };
    Ok(Edit(remove.iter().map(removal).chain(things.iter().zip(items).filter_map(change)).collect()))
}
