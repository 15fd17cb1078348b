//! Changes the keys of one table, and leaves its other keys, their order and its comments alone.

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::scene::format::syntax::{Token, tokens};

/// Keys that stand in for each other, or whose defaults come from each other. They are rewritten together.
const LINKED_KEYS: [&[&str]; 4] = [
    &["rotation", "angles"],
    &["density", "mass"],
    &["size", "emitter", "tap"],
    &["type", "anchor", "second_anchor", "axis", "frames"],
];
/// A distance joint's length comes from its anchors, and its limits and its spring's rest from that.
const LENGTH_KEYS: &[&str] = &["anchor", "second_anchor", "frames", "kind", "length", "limits", "motor", "spring"];
/// A body's material gives these their defaults.
const MATERIAL_KEYS: [&str; 3] = ["density", "friction", "restitution"];
/// How a string that stands for a masked value starts. U+FFFE is no character, so no text has it.
const MASK: &str = "'\u{fffe}";

/// `text` holds a table called `name`, or with no name the root's keys. `was` and `is` are the tidy text of that table
/// as it was read and as it is now. `forced` keys are written even if they are the same in both.
///
/// Returns `None` if `text` has no such table.
pub fn patch(text: &str, name: &str, [was, is]: [&str; 2], forced: &[&str]) -> Option<String> {
    let mut masks = Masks::default();
    let mut document = masks.parse(text)?;
    let typed_name = document.iter().map(|(key, _)| key.to_owned()).find(|key| key.eq_ignore_ascii_case(name));
    let target = table(&mut document, name)?;
    let [mut was, mut is] = [masks.parse(was)?, masks.parse(is)?];
    let Some(is) = table(&mut is, name) else {
        set(document.as_table_mut(), name, None);
        return Some(masks.restore(&document.to_string()));
    };
    let nothing = Table::new();
    for key in changed_keys(table(&mut was, name).map_or(&nothing, |table| &*table), is, forced) {
        set(target, key, is.get(key).and_then(Item::as_value));
    }
    // A table of dotted keys would go with the last of them.
    if target.is_dotted() && target.is_empty() {
        document.insert(&typed_name?, toml_edit::value(InlineTable::new()));
    }
    Some(masks.restore(&document.to_string()))
}

fn changed_keys<'a>(was: &'a dyn TableLike, is: &'a dyn TableLike, forced: &[&'a str]) -> Vec<&'a str> {
    let differs = |key: &&str| was.get(key).map(Item::to_string) != is.get(key).map(Item::to_string);
    let keys = is.iter().chain(was.iter()).map(|(key, _)| key);
    let mut changed: Vec<_> = keys.filter(|key| forced.contains(key) || differs(key)).collect();
    changed.extend(forced);
    if changed.contains(&"material") {
        changed.extend(MATERIAL_KEYS);
    }
    let is_distance = [was, is].iter().any(|table| table.get("type").and_then(Item::as_str) == Some("distance"));
    for linked in LINKED_KEYS.into_iter().chain(is_distance.then_some(LENGTH_KEYS)) {
        if linked.iter().any(|key| changed.contains(key)) {
            changed.extend(linked);
        }
    }
    changed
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

/// Sets a key, in whatever letter case it was typed, or with no value removes it.
fn set(table: &mut dyn TableLike, key: &str, value: Option<&Value>) {
    let typed = table.iter().map(|(typed, _)| typed).find(|typed| typed.eq_ignore_ascii_case(key)).unwrap_or(key);
    let typed = typed.to_owned();
    let mut value = value.cloned();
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
pub fn unfold(text: &str, lists: &[&str]) -> Option<String> {
    let mut masks = Masks::default();
    let mut document = masks.parse(text)?;
    let is_list = |key: &String| lists.iter().any(|name| name.eq_ignore_ascii_case(key));
    let names: Vec<_> = document.iter().map(|(key, _)| key.to_owned()).filter(is_list).collect();
    let mut tables = String::new();
    for name in names {
        let (key, item) = document.remove_entry(&name)?;
        let mut above = key.leaf_decor().prefix().and_then(|text| text.as_str()).unwrap_or_default().trim_start();
        for value in item.as_array()? {
            let own = value.decor().prefix().and_then(|text| text.as_str()).unwrap_or_default();
            let comments: String =
                own.lines().map(str::trim).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect();
            let keys = value.as_inline_table()?.clone().into_table();
            tables += &format!("\n{}{comments}[[{name}]]\n{keys}", std::mem::take(&mut above));
        }
    }
    Some(masks.restore(&(document.to_string() + &tables)))
}

/// Values that are hidden from `toml_edit` behind placeholders. It refuses `True` and seeds of 64 bits, and its tree of
/// a long list takes a hundred times the text.
#[derive(Default)]
struct Masks<'a>(Vec<&'a str>);

impl<'a> Masks<'a> {
    fn parse(&mut self, text: &'a str) -> Option<DocumentMut> {
        let mask = |key: &str, value: &'a str| {
            let is_boolean = ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(value));
            let is_too_large = key.eq_ignore_ascii_case("seed") && value.parse::<Value>().is_err();
            let is_long_list = value.len() > 1 && value.starts_with('[');
            (is_boolean || is_long_list || is_too_large).then_some(())?;
            // Equal values get equal placeholders, so that they still compare as equal.
            let index = self.0.iter().position(|known| *known == value).unwrap_or(self.0.len());
            self.0.extend((index == self.0.len()).then_some(value));
            Some(format!("{MASK}{index}'"))
        };
        replace_values(text, mask).parse().ok()
    }

    fn restore(&self, text: &str) -> String {
        let index = |value: &str| value.strip_prefix(MASK)?.strip_suffix('\'')?.parse::<usize>().ok();
        replace_values(text, |_, value| self.0.get(index(value)?))
    }
}

/// Calls `replace` with the key and the first token of the value in each `key = value`, and puts what it returns in
/// place of that token. A long list of numbers counts as one token.
pub fn replace_values<'a, T: AsRef<str>>(text: &'a str, mut replace: impl FnMut(&str, &'a str) -> Option<T>) -> String {
    let mut out = String::new();
    let mut copied = 0;
    for Token { span, key, .. } in tokens(text).flatten() {
        if let Some(value) = key.and_then(|key| replace(key.trim_matches(['"', '\'']), &text[span.clone()])) {
            out.extend([&text[copied..span.start], value.as_ref()]);
            copied = span.end;
        }
    }
    out + &text[copied..]
}
