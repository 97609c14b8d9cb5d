//! The span of the documents' dates, without placeholders, and the period that suits it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use jiff::civil::{Date, date};

use super::period::{HOURS_A_DAY, Period, hour_of};

/// What Unix, Excel, SQL Server, .NET and SAP write for a missing date.
const PLACEHOLDERS: [Date; 6] =
    [date(1970, 1, 1), date(1900, 1, 1), date(1899, 12, 30), date(1753, 1, 1), date(1, 1, 1), date(9999, 12, 31)];
/// Time zones move a placeholder by up to a day.
const PLACEHOLDER_REACH: i64 = 2 * HOURS_A_DAY;
/// At most one date in this many, at each end, can be left out for lying far from the rest.
const STRAY_ONE_IN: usize = 20;
/// A shorter gap is a quiet spell, not a wrong date.
const MIN_GAP: i64 = 366 * HOURS_A_DAY;
/// With fewer documents in a period, a share of a fifth is uncertain by over ten points, and no change can be seen.
const MIN_DOCUMENTS_A_PERIOD: usize = 50;

/// The hours that have documents.
pub(super) struct Span {
    pub hours: RangeInclusive<i64>,
    pub documents: usize,
    /// Whether the dates have times of day.
    has_times: bool,
}

impl Span {
    /// `counts` has the documents of each hour. The span starts as the middle 90% of the dates that are no placeholders,
    /// and grows over each gap that is shorter than a year or than itself.
    pub fn new(counts: &BTreeMap<i64, usize>) -> Option<Self> {
        let placeholders = PLACEHOLDERS.map(|date| hour_of(date.into()));
        let is_placeholder = |hour: i64| placeholders.iter().any(|other| (hour - other).abs() <= PLACEHOLDER_REACH);
        let real = || counts.iter().filter(|(hour, _)| !is_placeholder(**hour));
        let outer = real().map(|(_, documents)| documents).sum::<usize>() / STRAY_ONE_IN;
        let past_outer = |hours: &mut dyn Iterator<Item = (&i64, &usize)>| {
            let mut passed = 0;
            let mut running = hours.map(|(&hour, documents)| {
                passed += documents;
                (hour, passed)
            });
            running.find(|&(_, passed)| passed > outer).map(|(hour, _)| hour)
        };
        let (mut first, mut last) = (past_outer(&mut real())?, past_outer(&mut real().rev())?);
        let gap = MIN_GAP.max(last - first);
        while let Some((&hour, _)) = counts.range(first - gap..first).next() {
            first = hour;
        }
        while let Some((&hour, _)) = counts.range(last + 1..=last + gap).next_back() {
            last = hour;
        }
        let within = || counts.range(first..=last);
        let times = BTreeSet::from_iter(within().map(|(hour, _)| hour.rem_euclid(HOURS_A_DAY)));
        Some(Self {
            hours: first..=last,
            documents: within().map(|(_, count)| count).sum(),
            has_times: times.len() > 1,
        })
    }

    /// How many periods it touches.
    pub fn length(&self, period: Period) -> usize {
        (period.index(*self.hours.end()) - period.index(*self.hours.start()) + 1) as usize
    }

    /// The periods, shortest first, that divide it in two or more.
    pub fn periods(&self) -> impl DoubleEndedIterator<Item = Period> {
        Period::ALL.into_iter().filter(|&period| self.length(period) > 1 && (period != Period::Hour || self.has_times))
    }

    /// The shortest period that gives few enough steps and enough documents in each; failing that, the longest that
    /// gives three steps.
    pub fn best_period(&self) -> Period {
        // Past three days or six weeks, daily and weekly rhythms hide the trend. Weeks stay for three years, so that a
        // surge of one week is not lost in its month.
        let most = |period| match period {
            Period::Hour => 72,
            Period::Day => 45,
            _ => 160,
        };
        let short_enough =
            || self.periods().filter(|&period| self.length(period) <= most(period) || period == Period::Year);
        let filled = short_enough().find(|&period| self.documents >= MIN_DOCUMENTS_A_PERIOD * self.length(period));
        let fallback = || short_enough().rfind(|&period| self.length(period) >= 3);
        filled.or_else(fallback).or_else(|| short_enough().next()).unwrap_or(Period::Day)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `each` documents on every one of `days` from the start of 2024, and some `others`.
    fn span(days: i64, each: usize, others: &[(Date, usize)]) -> Option<Span> {
        let start = hour_of(date(2024, 1, 1).into());
        let others = others.iter().map(|&(date, documents)| (hour_of(date.into()), documents));
        Span::new(&(0..days).map(|day| (start + day * HOURS_A_DAY, each)).chain(others).collect())
    }

    #[test]
    fn the_period_suits_the_span_and_the_number_of_documents() {
        let cases = [(1, 9), (2, 900), (30, 60), (30, 10), (700, 10), (700, 2), (3000, 10), (180, 1), (20, 1)];
        let periods = cases.map(|(days, each)| span(days, each, &[]).unwrap().best_period().to_string());
        assert_eq!(periods, ["day", "day", "day", "week", "week", "month", "month", "quarter", "week"]);
    }

    #[test]
    fn placeholders_and_far_dates_are_left_out_but_quiet_spells_are_not() {
        let kept = |others: &[(Date, usize)]| span(50, 2, others).unwrap().documents;
        assert_eq!(kept(&[(date(1970, 1, 1), 400), (date(1969, 12, 31), 9), (date(9999, 12, 30), 50)]), 100);
        assert_eq!(kept(&[(date(2004, 5, 1), 3), (date(2042, 1, 1), 1)]), 100);
        assert_eq!(kept(&[(date(2023, 4, 1), 1), (date(2019, 1, 1), 30)]), 131);
        assert_eq!(span(0, 0, &[(date(1969, 6, 1), 5), (date(1970, 1, 1), 1)]).unwrap().documents, 6);
        assert!(span(0, 0, &[(date(1970, 1, 1), 5)]).is_none());
    }
}
