//! The keys of a JSON file as the columns of a table, although each row may have its own.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde_json::value::RawValue;

use super::json_syntax::{Members, cell, check_values, first_value, items, members, span, value_length, without_nan};
use crate::input::columns::names::{self, fold};
use crate::input::columns::profile::{Profile, is_sentence};
use crate::input::columns::{Columns, SAMPLE_ROWS, Sample, Settings};
use crate::input::{Cause, InputOptions};

/// How many objects deep to look for prose to suggest. The APIs of issue trackers and forums put it two or three down.
const NESTED_DEPTH: usize = 4;

/// What the first rows of a file show about each key.
#[derive(Default)]
pub(super) struct Keys {
    sample: Sample,
    positions: HashMap<String, usize>,
    /// The columns of each set of keys among those rows, since choosing takes longer than parsing.
    chosen: HashMap<Vec<String>, Columns>,
}

impl Keys {
    /// A row may lack a column, but one that none of these `rows` has is a mistake in the options.
    pub fn learn<'a>(rows: impl Iterator<Item = &'a str>, settings: &Settings) -> Result<Self, Cause> {
        let (mut keys, mut columns) = (Self::default(), Vec::<Vec<String>>::new());
        let (mut shapes, mut seen) = (Vec::new(), HashSet::default());
        let mut first_row = None;
        for (index, row) in rows.enumerate() {
            first_row.get_or_insert(row);
            // Past the sample, rows matter only while a column that was asked for is still to be seen.
            if index >= SAMPLE_ROWS && index.is_multiple_of(SAMPLE_ROWS) && keys.sample.check(&settings.options).is_ok()
            {
                break;
            }
            let Some(row) = cells(row, &settings.options) else { continue };
            let shape = Vec::from_iter(row.iter().map(|(key, _)| key.clone()));
            shapes.extend(seen.insert(shape.clone()).then_some(shape));
            for (key, cell) in row {
                let column = *keys.positions.entry(key).or_insert_with_key(|key| {
                    keys.sample.names.push(key.clone());
                    columns.push(Vec::new());
                    columns.len() - 1
                });
                columns[column].push(cell);
            }
        }
        keys.sample.profiles = columns.iter().map(|cells| Profile::new(cells.iter().map(String::as_str))).collect();
        let Some(first) = shapes.first() else { return Ok(keys) };
        keys.sample.check(&settings.options)?;

        let mut read = Vec::new();
        for shape in &shapes {
            let Ok(columns) = keys.columns(shape, settings) else { continue };
            read.push(Vec::from_iter(columns.texts().iter().map(|&column| shape[column].as_str())));
            keys.chosen.insert(shape.clone(), columns);
        }
        if read.is_empty() {
            let nested = nested_prose(first_row.unwrap_or_default(), NESTED_DEPTH);
            keys.columns(first, settings).map_err(|cause| match cause {
                Cause::NoTextColumn(_) if !nested.is_empty() => Cause::NestedText(nested),
                cause => cause,
            })?;
        }
        // The fullest row gives the order, so that a title comes first even if the first row lacks one.
        read.sort_by_key(|texts| std::cmp::Reverse(texts.len()));
        keys.sample.record(read.into_iter().flatten(), settings);
        Ok(keys)
    }

    /// The columns of a row with these keys.
    pub fn columns(&self, keys: &[String], settings: &Settings) -> Result<Columns, Cause> {
        if let Some(columns) = self.chosen.get(keys) {
            return Ok(columns.clone());
        }
        let unseen = Profile::default();
        let profile = |key: &String| self.positions.get(key).map_or(&unseen, |&column| &self.sample.profiles[column]);
        let columns = keys.iter().map(|key| (key.as_str(), profile(key)));
        Columns::of_row(columns, self.sample.remembered(&settings.options), settings)
    }
}

/// The keys and cells of a row, unless it is malformed.
fn cells(row: &str, options: &InputOptions) -> Option<Vec<(String, String)>> {
    let row = row.trim_start_matches('\u{feff}');
    check_values(row).and_then(|()| value_length(row.as_bytes())).ok()?;
    let mended = members(row).err().and_then(|_| without_nan(row));
    let mut members = members(mended.as_deref().unwrap_or(row)).ok()?;
    add_paths(&mut members, options);
    members.into_iter().map(|(key, value)| Some((key.into_owned(), Cow::into_owned(cell(value).ok()?)))).collect()
}

/// The dotted paths to the sentences in an object, and in the objects inside it.
fn nested_prose(object: &str, depth: usize) -> Vec<String> {
    let is_object = depth > 0 && object.trim_start().starts_with('{') && check_values(object).is_ok();
    let paths = |(key, value): (Cow<str>, &RawValue)| match value.get().starts_with('"') {
        true => Vec::from_iter(cell(value).is_ok_and(|text| is_sentence(&text)).then(|| key.into_owned())),
        false => nested_prose(value.get(), depth - 1).into_iter().map(|path| format!("{key}.{path}")).collect(),
    };
    is_object.then(|| members(object).ok()).flatten().into_iter().flatten().flat_map(paths).collect()
}

/// Appends the value at each dotted path that was asked for, unless a key is spelt that way.
pub(super) fn add_paths<'a>(row: &mut Members<'a>, options: &InputOptions) {
    fn member<'a>(members: &Members<'a>, name: &str) -> Option<&'a RawValue> {
        let exact = members.iter().find(|(key, _)| key == name);
        exact.or_else(|| members.iter().find(|(key, _)| fold(key) == fold(name))).map(|(_, value)| *value)
    }
    let step = |value: &'a RawValue, name: &str| match members(value.get()) {
        Ok(inner) => member(&inner, name),
        Err(_) => items(value)?.get(name.parse::<usize>().ok()?).copied(),
    };
    for path in options.paths() {
        if let Some((first, rest)) = path.split_once('.')
            && !row.iter().any(|(key, _)| key == path)
            && let Some(value) = member(row, first).and_then(|start| rest.split('.').try_fold(start, step))
        {
            row.push((path.to_owned().into(), value));
        }
    }
}

/// Where the rows are in an export such as `{"message": "ok", "articles": [...]}`: the one array of objects with
/// text, unless the outer object is plainly a document itself.
pub(super) fn wrapped_rows(outer: &str, options: &InputOptions) -> Option<Range<usize>> {
    let is_named = |key: &str| names::has(&options.text_fields, key) || names::has(&options.remembered_fields, key);
    let mut members = members(outer).ok()?;
    add_paths(&mut members, options);
    let is_own_text = |key: &str| options.text_fields.is_empty() && names::is_among(key, "text body content");
    if members.iter().any(|(key, _)| is_named(key) || is_own_text(key)) {
        return None;
    }
    // Names decide if they can, since a list of links or warnings beside the rows may hold sentences too.
    let strength = |array: &RawValue| {
        let (first, _) = first_value::<&RawValue>(array.get().strip_prefix('[')?)?;
        let strength = |(key, cell): &(String, String)| match options.text_fields.is_empty() {
            _ if is_named(key) => Some(3),
            true if names::is_text(key) => Some(2),
            true if is_sentence(cell) => Some(1),
            is_free => (is_free && !nested_prose(cell, NESTED_DEPTH).is_empty()).then_some(0),
        };
        cells(first.get(), options)?.iter().filter_map(strength).max()
    };
    let tables = Vec::from_iter(members.iter().filter_map(|(_, value)| Some((strength(value)?, *value))));
    let strongest = tables.iter().map(|(strength, _)| *strength).max()?;
    let mut tables = tables.into_iter().filter(|(strength, _)| *strength == strongest);
    let (_, rows) = tables.next().filter(|_| tables.next().is_none())?;
    Some(span(rows, outer))
}
