//! Stored documents as rows.

use anyhow::Result;
use serde_json::json;

use crate::cli::Context;
use crate::cli::rows::{Format, Rows};
use crate::library::{Assignment, Filter, Library, Record};

/// Prints a few documents.
pub(super) fn show(records: &[Record], context: &Context) -> Result<()> {
    let mut rows = with_columns(context.rows(None)?, records.iter().any(|record| record.similarity.is_some()));
    write(records, &mut rows)?;
    rows.finish()
}

/// Prints any number of documents, and counts them.
pub(super) fn stream(library: &Library, filter: &Filter, rows: Rows) -> Result<u32> {
    let (mut rows, mut batch, mut count) = (with_columns(rows, false), Vec::new(), 0);
    library.for_each(filter, |record| {
        batch.push(record);
        count += 1;
        if count % 512 == 0 { write(&std::mem::take(&mut batch), &mut rows) } else { Ok(()) }
    })?;
    write(&batch, &mut rows)?;
    rows.finish().map(|()| count)
}

fn with_columns(rows: Rows, is_ranked: bool) -> Rows {
    let mut names = Vec::from_iter(["id"].into_iter().chain(is_ranked.then_some("similarity")).chain(["date"]));
    if rows.format() == Format::Table {
        names.extend(["topic", "confidence", "title"]);
    } else {
        names.extend(["topic", "topic_id", "subtopic", "confidence", "corrected"]);
        names.extend(["title", "url", "source", "label", "text", "fields", "versions", "story_id"]);
        names.extend(is_ranked.then_some("literal"));
    }
    with_answer_columns(rows, names)
}

/// Gives `rows` these columns and then, unless it is a table, one for each field of an answer that they leave out.
/// A program that reads the columns by their places is thus not disturbed by a new field.
pub(super) fn with_answer_columns(rows: Rows, mut names: Vec<&'static str>) -> Rows {
    for field in Assignment::fields() {
        if rows.format() != Format::Table && !names.contains(&field.name) {
            names.push(field.name);
        }
    }
    rows.columns(names)
}

fn write(records: &[Record], rows: &mut Rows) -> Result<()> {
    if rows.format() != Format::Table {
        return rows.write(records);
    }
    let line = |record: &Record| {
        let Record { id, similarity, assignment, date, number, .. } = record;
        // A table would cut a long id, which could then not be copied.
        let id = if id.len() > 12 { format!("@{number}") } else { id.clone() };
        let (day, topic) = (date.strftime("%F").to_string(), assignment.topic.as_deref().unwrap_or("-"));
        let (confidence, similarity) =
            (format!("{:.2}", assignment.confidence), similarity.map(|value| format!("{value:.2}")));
        json!({ "id": id, "similarity": similarity, "date": day, "topic": topic, "confidence": confidence, "title": record.heading() })
    };
    rows.write(&Vec::from_iter(records.iter().map(line)))
}
