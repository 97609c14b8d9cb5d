//! The columns of `classify --mix`.

use serde_json::{Value, json};

use super::rows::{Format, Rows};
use crate::report::format::percent;
use crate::{Document, TopicShare};

/// In a spreadsheet this many topics get columns of their own, to sort and filter by. The `mix` column has all.
const SPREAD: usize = 3;

/// Puts each document's mix among its fields, so that it is written as a kept column is.
#[derive(Clone, Copy)]
pub(super) struct MixColumns {
    format: Format,
    is_flat: bool,
    keeps_fields: bool,
}

impl MixColumns {
    pub fn new(rows: &Rows, keeps_fields: bool) -> Self {
        Self { format: rows.format(), is_flat: rows.is_flat(), keeps_fields }
    }

    pub fn add(self, documents: &mut [Document], mixes: &[Vec<TopicShare>]) {
        for (document, mix) in documents.iter_mut().zip(mixes) {
            let Document { id, text, fields, .. } = document;
            if !self.keeps_fields {
                *fields = [("id".to_owned(), json!(id))].into_iter().collect();
            } else if fields.is_empty() {
                fields.insert("text".into(), json!(text));
            }
            let mut put = |mut name: String, value: Value| {
                while fields.keys().any(|key| key.trim().eq_ignore_ascii_case(&name)) {
                    name.insert_str(0, "latenta_");
                }
                fields.insert(name, value);
            };
            put("mix".into(), if self.is_flat { json!(in_words(mix)) } else { json!(mix) });
            for rank in (0..SPREAD).filter(|_| self.is_flat && self.format != Format::Table) {
                let part = mix.get(rank);
                put(format!("mix_{}", rank + 1), json!(part.map(|part| part.topic)));
                put(format!("mix_{}_share", rank + 1), json!(part.map(|part| part.share)));
            }
        }
    }
}

/// "60% goal, match; 40% bank, shares".
pub(super) fn in_words(mix: &[TopicShare]) -> String {
    let part = |part: &TopicShare| format!("{} {}", percent(part.share), part.topic.unwrap_or("(no topic)"));
    Vec::from_iter(mix.iter().map(part)).join("; ")
}
