//! Which columns of a row make a document.

mod choose;
pub(super) mod names;
pub(super) mod profile;
pub(super) mod read;

use std::borrow::Cow;

use foldhash::HashSet;

use super::date::DateColumn;
use super::source::place;
use super::tidy::{is_blank, join_fields, label, tidy};
use super::{Cause, InputOptions};
use crate::Document;
use choose::{Candidates, Roles};
use profile::Profile;
use read::TableColumns;

/// The most rows that are looked at to choose columns.
pub(super) const SAMPLE_ROWS: usize = 1000;

/// How to read one file.
#[derive(Clone)]
pub(super) struct Settings {
    /// What ids and messages call it.
    pub name: String,
    pub options: InputOptions,
    pub dates: DateColumn,
}

/// The columns of a table, with what its first rows show about each.
#[derive(Default)]
pub(super) struct Sample {
    pub names: Vec<String>,
    pub profiles: Vec<Profile>,
}

impl Sample {
    pub fn of_rows(names: Vec<String>, rows: &[Vec<String>]) -> Self {
        let mut cells = vec![Vec::new(); names.len()];
        for row in rows {
            cells.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell.as_str()));
        }
        Self { names, profiles: cells.into_iter().map(|cells| Profile::new(cells.into_iter())).collect() }
    }

    /// Refuses a table that lacks a column that was asked for.
    pub fn check(&self, options: &InputOptions) -> Result<(), Cause> {
        match options.named_fields().find(|(name, _)| !names::has(&self.names, name)) {
            Some((name, flag)) => Err(Cause::MissingColumn { name: name.into(), flag, columns: self.names.clone() }),
            None => Ok(()),
        }
    }

    /// The remembered columns if the table has them all, and otherwise none.
    pub fn remembered<'a>(&self, options: &'a InputOptions) -> &'a [String] {
        let has_all = options.remembered_fields.iter().all(|name| names::has(&self.names, name));
        if has_all { &options.remembered_fields } else { &[] }
    }

    /// Notes in the options that the columns called `texts` are read, and what that leaves out.
    pub fn record<'a>(&self, texts: impl Iterator<Item = &'a str>, Settings { name, options, .. }: &Settings) {
        let mut seen = HashSet::default();
        let text_fields = Vec::from_iter(texts.filter(|name| seen.insert(names::fold(name))).map(str::to_owned));
        seen.extend(options.named_fields().map(|(name, _)| names::fold(name)));
        let prose = self.names.iter().zip(&self.profiles).filter(|(_, profile)| profile.is_prose());
        let prose = prose.map(|(name, _)| name).filter(|name| !names::is_among(name, names::LABEL));
        let left_out = prose.filter(|name| seen.insert(names::fold(name))).cloned().collect();
        let remembered = options.remembered_fields.iter().filter(|_| options.text_fields.is_empty());
        let missing = remembered.filter(|name| !names::has(&self.names, name)).cloned().collect();
        options.columns_read.add(TableColumns { file: name.clone(), text_fields, left_out, missing });
    }
}

/// Makes documents of rows.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    roles: Roles,
    /// The place and name of the one column that is kept.
    group: Option<(usize, String)>,
    dates: DateColumn,
}

impl Columns {
    /// The columns of a table, which must have every one that was asked for.
    pub fn of_table(sample: &Sample, settings: &Settings) -> Result<Self, Cause> {
        sample.check(&settings.options)?;
        let columns = sample.names.iter().map(String::as_str).zip(&sample.profiles);
        let chosen = Self::of_row(columns, sample.remembered(&settings.options), settings)?;
        sample.record(chosen.texts().iter().map(|&column| sample.names[column].as_str()), settings);
        Ok(chosen)
    }

    /// The columns of one JSON row, which needs only some text.
    pub fn of_row<'a>(
        columns: impl Iterator<Item = (&'a str, &'a Profile)>,
        remembered: &[String],
        settings: &Settings,
    ) -> Result<Self, Cause> {
        let columns = Vec::from_iter(columns);
        let group = settings.options.group_field.as_ref().and_then(|wanted| {
            let exact = columns.iter().position(|(name, _)| name == wanted);
            let place = exact.or_else(|| columns.iter().position(|(name, _)| names::fold(name) == names::fold(wanted)));
            Some((place?, wanted.clone()))
        });
        let candidates = Candidates::new(columns.into_iter());
        let roles = candidates.choose(&settings.options, remembered)?;
        if let Some(column) = roles.date {
            settings.dates.learn(&candidates.profiles[column].dates);
        }
        Ok(Self { roles, group, dates: settings.dates.clone() })
    }

    /// The columns that are joined into the text, in order.
    #[inline]
    pub fn texts(&self) -> &[usize] {
        &self.roles.texts
    }

    pub fn label(&self) -> Option<usize> {
        self.roles.label
    }

    pub fn date(&self) -> Option<usize> {
        self.roles.date
    }

    #[inline]
    pub fn uses(&self, column: usize) -> bool {
        let Roles { texts, title, id, label, url, date } = &self.roles;
        let group = &self.group.as_ref().map(|(place, _)| *place);
        texts.contains(&column) || [title, id, label, url, date, group].contains(&&Some(column))
    }

    /// Builds a document from a row's cells, moving rather than copying those that own their text.
    #[inline]
    pub fn document(&self, cells: &mut [Cow<'_, str>], name: &str, line: u64) -> Document {
        let roles = &self.roles;
        let cell = |column: Option<usize>| cells.get(column?).map(|cell| &**cell).filter(|cell| !is_blank(cell));
        let id = cell(roles.id).map_or_else(|| place(name, line), str::to_owned);
        let (label, title) = (cell(roles.label).map(label), cell(roles.title).map(|cell| tidy(cell.into())));
        let url = cell(roles.url).map(|cell| cell.trim().into());
        let date = cell(roles.date).and_then(|cell| self.dates.parse(cell, name, line));
        let group = |(place, name): &(usize, String)| (name.clone(), cell(Some(*place)).into());
        let fields = self.group.iter().map(group).collect();
        let parts = roles.texts.iter().filter_map(|&column| Some(std::mem::take(cells.get_mut(column)?)));
        Document { id, text: join_fields(parts), label, title, url, date, fields, ..Document::default() }
    }
}
