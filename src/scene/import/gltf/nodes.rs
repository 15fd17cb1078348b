//! A glTF file's tree of nodes: where each is, and which are shown.

use glam::{DAffine3, DMat4};

use super::data::Data;
use super::document::{Attributes, Document, Skin, compose, get};
use crate::scene::import::file::Result;

/// Each node's transform to the world. A skin's joints count even if they are hidden, or in no scene.
pub(super) fn transforms(document: &Document) -> Result<Vec<DAffine3>> {
    let mut transforms = vec![DAffine3::IDENTITY; document.nodes.len()];
    for index in descend(document, roots(document), |_| true)? {
        let node = &document.nodes[index];
        transforms[index] *= node.transform();
        node.children.iter().for_each(|&child| transforms[child] = transforms[index]);
    }
    Ok(transforms)
}

/// The visible nodes of the default scene. With no default it is the first that has any, and with no scenes, all.
pub(super) fn shown(document: &Document) -> Result<Vec<usize>> {
    let chosen = document.scene.map(|index| get(&document.scenes, index, "scene")).transpose()?;
    let scene = chosen.or_else(|| document.scenes.iter().find(|scene| !scene.nodes.is_empty()));
    let tops = scene.map_or_else(|| roots(document), |scene| scene.nodes.clone());
    descend(document, tops, |index| document.nodes[index].is_visible())
}

fn roots(document: &Document) -> Vec<usize> {
    let children: rustc_hash::FxHashSet<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
    (0..document.nodes.len()).filter(|node| !children.contains(node)).collect()
}

/// The nodes under `tops`, each before its children. One that is not `wanted` takes its children with it.
fn descend(document: &Document, mut tops: Vec<usize>, wanted: impl Fn(usize) -> bool) -> Result<Vec<usize>> {
    let (mut is_seen, mut found) = (vec![false; document.nodes.len()], Vec::new());
    tops.reverse();
    while let Some(index) = tops.pop() {
        let node = get(&document.nodes, index, "node")?;
        if std::mem::replace(&mut is_seen[index], true) {
            return Err(format!("node {index} has two parents, or is inside itself"));
        }
        if wanted(index) {
            found.push(index);
            tops.extend(node.children.iter().rev());
        }
    }
    Ok(found)
}

/// For each joint, its node's transform times its inverse bind matrix.
pub(super) fn joint_matrices(skin: &Skin, transforms: &[DAffine3], data: &mut Data) -> Result<Vec<DMat4>> {
    let inverses = skin.inverse_bind_matrices.map(|index| data.read::<16>(index)).transpose()?;
    let matrix = |(slot, &node): (usize, &usize)| {
        let inverse = inverses.as_deref().map(|all| get(all, slot, "inverse bind matrix")).transpose()?;
        Ok(DMat4::from(*get(transforms, node, "node")?) * inverse.map_or(DMat4::IDENTITY, DMat4::from_cols_array))
    };
    skin.joints.iter().enumerate().map(matrix).collect()
}

/// Each copy of a mesh, in its node's frame. With no `attributes` there is one, which is not moved.
pub(super) fn instances(
    attributes: Option<&Attributes>,
    data: &mut Data,
) -> Result<impl ExactSizeIterator<Item = DAffine3> + use<>> {
    let find = |name: &str| attributes.and_then(|attributes| attributes.get(name)).copied();
    let translations = find("TRANSLATION").map(|index| data.read::<3>(index)).transpose()?;
    let rotations = find("ROTATION").map(|index| data.read::<4>(index)).transpose()?;
    let scales = find("SCALE").map(|index| data.read::<3>(index)).transpose()?;
    let mut counts = Vec::from_iter(rotations.iter().map(|all| all.len()));
    counts.extend(translations.iter().chain(&scales).map(|all| all.len()));
    if counts.iter().any(|count| *count != counts[0]) {
        return Err("the instances of a mesh must have as many translations as rotations and scales".to_owned());
    }
    Ok((0..counts.first().copied().unwrap_or(1)).map(move |copy| {
        let translation = translations.as_ref().map_or([0.0; 3], |all| all[copy]);
        compose(translation, rotations.as_ref().map(|all| all[copy]), scales.as_ref().map(|all| all[copy]))
    }))
}
