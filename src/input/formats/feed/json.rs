//! Takes a JSON Feed apart, keeping only what is read, so that a flaw in anything else does no harm.

use serde_json::{Value, json};

use super::parts::{Part, Parts};
use crate::input::Cause;
use crate::input::formats::json_syntax::{cell, items, members, value_length};
use crate::input::limits::{FEED_ENTRIES, check_count};

const VERSION: &str = "https://jsonfeed.org/version/1.1";
const READ: &str = "id url external_url title content_html content_text summary date_published date_modified";

pub fn split(text: &str) -> Result<Parts, Cause> {
    value_length(text.as_bytes())?;
    let feed = members(text).map_err(|error| Cause::damaged("feed", error))?;
    let member = |name: &str| feed.iter().find(|(key, _)| key == name).map(|(_, value)| *value);
    let items = member("version").and(member("items")).and_then(items);
    let items = items.ok_or_else(|| Cause::damaged("feed", "it has no version or no list of items"))?;
    check_count(items.len(), FEED_ENTRIES, "entries")?;
    let entries = items.into_iter().map(|item| {
        // The specification asks readers to take an id that is a number as a string.
        let source = members(item.get()).map_or_else(
            |_| Value::Null,
            |members| {
                let read = members.into_iter().filter(|(key, _)| READ.split(' ').any(|name| name == key));
                read.filter_map(|(key, value)| Some((key, cell(value).ok().filter(|text| !text.is_empty())?))).collect()
            },
        );
        Part { source: source.to_string(), ..Part::default() }
    });
    let title = member("title").and_then(|title| cell(title).ok()).unwrap_or_default();
    Ok(Parts {
        head: json!({"version": VERSION, "title": title, "items": []}).to_string(),
        entries: entries.collect(),
        envelope: [format!(r#"{{"version": "{VERSION}", "title": "", "items": ["#), "]}".into()],
    })
}
