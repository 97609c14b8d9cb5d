//! The other columns of a document's source row, stored as one JSON object.
//!
//! Stored values are never parsed here: as a tree, a long list takes forty times the memory of its text.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::assignment::json_object;
use crate::{Answer, Document};

/// What `library export` writes beside the fields of an answer. No other table is likely to have the first three.
const EXPORTED: [&str; 10] =
    ["topic_id", "corrected", "source", "date", "title", "url", "label", "fields", "versions", "story_id"];

/// A document's columns, less those that are stored under their own names.
pub(super) fn to_json(document: &Document) -> Option<String> {
    json_object(others(document))
}

fn others(document: &Document) -> impl Iterator<Item = (&String, &Value)> {
    let Document { id, text, label, title, url, fields, .. } = document;
    let is_repeat = move |value: &str| {
        [Some(id), label.as_ref(), title.as_ref(), url.as_ref()].into_iter().flatten().any(|known| known == value)
            || text.strip_suffix(value).is_some_and(|before| before.is_empty() || before.ends_with("\n\n"))
    };
    fields.iter().filter(move |(_, value)| !value.as_str().map(str::trim).is_some_and(is_repeat))
}

fn members(json: Option<&str>) -> BTreeMap<String, &RawValue> {
    json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

fn is_same(stored: &RawValue, value: &Value) -> bool {
    serde_json::to_string(value).is_ok_and(|json| json == stored.get())
}

/// Whether `fields` has each of the `stored` columns that is not blank, with the same value.
pub(super) fn are_among(stored: Option<&str>, fields: &Map<String, Value>) -> bool {
    let is_blank = |value: &RawValue| matches!(value.get(), "null" | "\"\"");
    members(stored)
        .iter()
        .all(|(name, stored)| is_blank(stored) || fields.get(name).is_some_and(|value| is_same(stored, value)))
}

/// The columns of `document`, followed by the `stored` ones that it lacks; none if it brings no new value.
pub(super) fn merged(stored: Option<&str>, document: &Document) -> Option<String> {
    // A library's own export may come back with a new column or label, but its answers are not the user's columns.
    let is_export = EXPORTED[..3].iter().all(|name| document.fields.contains_key(*name));
    let is_ours = |name: &str| EXPORTED.contains(&name) || Answer::FIELDS.iter().any(|field| field.name == name);
    let given = || others(document).filter(|(name, _)| !(is_export && is_ours(name)));

    let (mut stored, mut is_changed) = (members(stored), false);
    for (name, value) in given() {
        is_changed |= !stored.remove(name).is_some_and(|stored| is_same(stored, value));
    }
    let given = json_object(given().filter(|_| is_changed))?;
    Some(match json_object(stored.into_iter()) {
        Some(kept) => format!("{},{}", &given[..given.len() - 1], &kept[1..]),
        None => given,
    })
}
