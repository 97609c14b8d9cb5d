//! A long list of stories, a page at a time. No page repeats another because documents have arrived meanwhile.

use jiff::civil::Date;
use serde::Deserialize;

use super::numbers::{numbers_in, spell};
use super::show;
use crate::library::{Filter, Library, Order, Position, Start, Story};
use crate::server::failure::{Failure, Result};

/// Stories on a page.
pub(super) const PAGE: u32 = 30;

/// Which page of a list is asked for.
#[derive(Deserialize)]
pub(super) struct Paging {
    /// In order of date: the stories on one side of a position, or those up to the end of a day.
    before: Option<String>,
    after: Option<String>,
    day: Option<String>,
    /// In other orders: how many documents to pass over, of those up to a number.
    #[serde(default)]
    offset: u32,
    last: Option<i64>,
    /// The documents of a page in order of doubt. Each filing would change that order, so the page names them.
    batch: Option<String>,
}

/// One page of a list.
#[derive(Default)]
pub(super) struct Listing {
    pub stories: Vec<Story>,
    pub path: String,
    /// The parameter that chooses the list, and its value.
    pub view: (&'static str, &'static str),
    pub is_by_date: bool,
    /// The addresses of the pages on either side.
    pub previous: Option<String>,
    pub next: Option<String>,
    /// This page's address, if the one that was asked for would not give it again.
    pub pinned: Option<String>,
}

impl Listing {
    pub fn new(
        library: &Library,
        filter: Filter,
        paging: &Paging,
        path: String,
        view: (&'static str, &'static str),
    ) -> Result<Self> {
        let listing = Self { path, view, is_by_date: filter.order == Order::Newest, ..Self::default() };
        if listing.is_by_date {
            listing.by_date(library, &filter, paging)
        } else {
            listing.ranked(library, filter, paging)
        }
    }

    /// The address of the first page.
    pub fn first(&self) -> String {
        format!("{}?{}={}", self.path, self.view.0, self.view.1)
    }

    /// The address of the last page in order of date.
    pub fn last(&self) -> String {
        self.beyond("after", Position { date: i64::MIN, number: 0 })
    }

    fn beyond(&self, side: &str, Position { date, number }: Position) -> String {
        format!("{}&{side}={date}.{number}", self.first())
    }

    fn by_date(mut self, library: &Library, filter: &Filter, paging: &Paging) -> Result<Self> {
        let read = |start, limit| library.stories_from(&Filter { limit: Some(limit), ..filter.clone() }, start);
        let start = paging.start()?;
        self.stories = read(start, PAGE)?;
        match start {
            Start::After(_) if self.stories.len() < PAGE as usize => self.stories = read(Start::NEWEST, PAGE)?,
            Start::After(_) => self.stories.reverse(),
            // Before the first story, the nearest page is the last.
            Start::Before(position) if self.stories.is_empty() => {
                self.stories = read(Start::After(position), PAGE)?.into_iter().rev().collect();
            }
            Start::Before(_) => {}
        }
        let position = |story: &Story| Position { date: story.lead.listed.as_second(), number: story.lead.number };
        if let Some((newest, oldest)) = self.stories.first().map(position).zip(self.stories.last().map(position)) {
            self.previous = (!read(Start::After(newest), 1)?.is_empty()).then(|| self.beyond("after", newest));
            self.next = (!read(Start::Before(oldest), 1)?.is_empty()).then(|| self.beyond("before", oldest));
        }
        Ok(self)
    }

    fn ranked(mut self, library: &Library, filter: Filter, paging: &Paging) -> Result<Self> {
        let (offset, is_doubt) = (paging.offset, filter.order == Order::Doubt);
        let last = paging.last.map_or_else(|| library.last_number(), Ok)?;
        let (records, has_more, batch) = match paging.batch.as_deref().filter(|_| is_doubt) {
            Some(batch) => {
                let numbers = Vec::from_iter(numbers_in(batch).take(PAGE as usize));
                let records = numbers.iter().filter_map(|number| library.record(&format!("@{number}")).ok());
                let records = Vec::from_iter(records.filter(|record| !record.assignment.corrected));
                (records, numbers.len() == PAGE as usize, numbers)
            }
            None => {
                let (last_number, limit) = (Some(last), Some(PAGE + 1));
                let mut records =
                    library.list(&Filter { last_number, offset, limit, unreviewed: is_doubt, ..filter })?;
                let has_more = records.len() > PAGE as usize;
                records.truncate(PAGE as usize);
                let numbers = records.iter().map(|record| record.number).collect();
                (records, has_more, numbers)
            }
        };
        let first = self.first();
        let address = |offset: u32| format!("{first}&last={last}&offset={offset}");
        self.previous = (offset > 0).then(|| address(offset.saturating_sub(PAGE)));
        self.next = has_more.then(|| address(offset.saturating_add(records.len() as u32)));
        self.pinned = is_doubt.then(|| format!("{}&batch={}", address(offset), spell(batch)));
        self.stories = Story::fold(records);
        Ok(self)
    }
}

impl Paging {
    fn start(&self) -> Result<Start> {
        let position = |given: &Option<String>| {
            let (date, number) = given.as_deref()?.split_once('.')?;
            Some(Position { date: date.parse().ok()?, number: number.parse().ok()? })
        };
        if let Some(day) = self.day.as_deref().filter(|day| !day.is_empty()) {
            let end = day.parse::<Date>().ok().and_then(show::end_of_day);
            let end = end.ok_or_else(|| Failure::bad_request("give the day as in 2024-03-01"))?;
            return Ok(Start::Before(Position { date: end.as_second(), number: 0 }));
        }
        Ok(position(&self.before)
            .map(Start::Before)
            .or(position(&self.after).map(Start::After))
            .unwrap_or(Start::NEWEST))
    }
}
