//! Changes the keys of one table, and leaves its other keys, their order and its comments alone.

use toml_edit::{DocumentMut, Item, Key, TableLike, Value};

use super::sections::strict;

/// Keys that stand in for each other, or whose defaults come from each other. They are rewritten together.
const FAMILIES: &[(&str, &[&str])] = &[
    ("body", &["rotation", "angles"]),
    ("body", &["density", "mass"]),
    ("joint", &["type", "anchor", "second_anchor", "axis", "frames"]),
];
/// A distance joint's length comes from its anchors, and its limits and its spring's rest from that.
const LENGTH: &[&str] = &["anchor", "second_anchor", "frames", "kind", "length", "limits", "motor", "spring"];

/// `text` holds a table called `name`, or with no name the root's keys. `was` and `is` are the tidy text of that
/// table as it was read and as it is now. `forced` keys are written even if they have not changed.
pub(super) fn patch(text: &str, name: &str, [was, is]: [&str; 2], forced: &[&str]) -> Option<String> {
    let mut documents = [&strict(text), was, is].map(|text| text.parse::<DocumentMut>().ok());
    let [Some(document), Some(was), Some(is)] = &mut documents else { return None };
    let mut none = [toml_edit::Table::new(), toml_edit::Table::new()];
    let [no_was, no_is] = &mut none;
    let (was, is) = (table(was, name).unwrap_or(no_was), table(is, name).unwrap_or(no_is));
    let spelled = |table: &dyn TableLike, key: &str| table.get(key).map(Item::to_string);
    let keys = is.iter().chain(was.iter()).map(|(key, _)| key);
    let mut changed: Vec<_> =
        keys.filter(|key| forced.contains(key) || spelled(was, key) != spelled(is, key)).collect();
    let is_distance = [&*was, &*is].iter().any(|table| table.get("type").and_then(Item::as_str) == Some("distance"));
    let families = FAMILIES.iter().filter(|(owner, _)| *owner == name || *owner == "body").map(|(_, keys)| *keys);
    for family in families.chain(is_distance.then_some(LENGTH)) {
        if family.iter().any(|key| changed.contains(key)) {
            changed.extend(family);
        }
    }
    let target = table(document, name)?;
    for key in changed {
        set(target, key, is.get(key).and_then(Item::as_value));
    }
    Some(document.to_string())
}

fn table<'a>(document: &'a mut DocumentMut, name: &str) -> Option<&'a mut dyn TableLike> {
    if name.is_empty() {
        return Some(document.as_table_mut());
    }
    match document.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1 {
        Item::ArrayOfTables(tables) => Some(tables.get_mut(0)?),
        item => item.as_table_like_mut(),
    }
}

fn set(table: &mut dyn TableLike, key: &str, value: Option<&Value>) {
    let typed = table.iter().map(|(typed, _)| typed).find(|typed| typed.eq_ignore_ascii_case(key)).unwrap_or(key);
    let (typed, mut value) = (typed.to_owned(), value.cloned());
    match (table.get_mut(&typed), &mut value) {
        // A comment on the same line is in the value's decor.
        (Some(Item::Value(old)), Some(value)) => {
            value.decor_mut().clone_from(old.decor());
            std::mem::swap(old, value);
        }
        _ => {
            let above = table.key(&typed).and_then(|key| key.leaf_decor().prefix()?.as_str()).unwrap_or_default();
            let above = above.contains('#').then(|| above.to_owned());
            let next = table.iter().map(|(key, _)| key).skip_while(|key| *key != typed).nth(1).map(str::to_owned);
            table.remove(&typed);
            // The comments above a key that goes may be about those after it too.
            if let (Some(above), Some(mut next)) = (above, next.and_then(|next| table.key_mut(&next))) {
                let own = next.leaf_decor().prefix().and_then(|own| own.as_str()).unwrap_or_default();
                let both = above + own;
                next.leaf_decor_mut().set_prefix(both);
            }
            if let Some(value) = value {
                table.insert(&typed, Item::Value(value));
            }
        }
    }
}

/// `text` is the root's keys. Takes out those `lists` that it has as inline arrays, and adds them as `[[tables]]`.
pub(super) fn unfold(text: &str, is_list: impl Fn(&str) -> bool) -> Option<String> {
    let mut document: DocumentMut = strict(text).parse().ok()?;
    let names: Vec<_> = document.iter().map(|(key, _)| key.to_owned()).filter(|key| is_list(key)).collect();
    let mut tables = String::new();
    for name in names {
        let (key, item): (Key, _) = document.remove_entry(&name)?;
        let mut above = key.leaf_decor().prefix().and_then(|text| text.as_str()).unwrap_or_default().trim_start();
        for value in item.as_array()? {
            let own = value.decor().prefix().and_then(|text| text.as_str()).unwrap_or_default();
            let comments: String =
                own.lines().map(str::trim).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect();
            let keys = value.as_inline_table()?.clone().into_table();
            tables += &format!("\n{}{comments}[[{name}]]\n{keys}", std::mem::take(&mut above));
        }
    }
    Some(document.to_string() + &tables)
}
