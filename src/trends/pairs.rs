//! Which periods or groups are compared.

use std::ops::RangeInclusive;

use super::changes::Pair;
use super::groups::{Groups, Value, Values, number, without_zero_decimals};
use super::period::Period;
use super::slices::{Slice, Table};
use crate::{Error, Result};

/// How many groups an error lists.
const GROUPS_LISTED: usize = 20;

/// A period or a run of periods, with its name.
pub(super) type Stretch = (String, RangeInclusive<i64>);

fn invalid(given: &str, rule: impl Into<String>) -> Error {
    Error::invalid("compare", format!("{given:?}"), rule)
}

fn overlapping(given: &[String; 2]) -> Error {
    invalid(&given.join(" "), "two periods or groups that don't overlap")
}

/// The hours of the periods that the user named. When counting by week, a day stands for its week.
pub(super) fn named_stretches(given: &[String; 2], counted: Option<Period>) -> Result<[Stretch; 2]> {
    let one = |name: &str| match Period::parse(name)? {
        (Period::Day, day) if counted == Some(Period::Week) => {
            Some((Period::Week, Period::Week.index(*Period::Day.hours(day).start())))
        }
        (Period::Hour, _) if counted != Some(Period::Hour) => None,
        found => Some(found),
    };
    let stretch = |given: &String| {
        let (first, last) = given.split_once("..").unwrap_or((given, given));
        let stretch = one(first).zip(one(last)).map(|(first, last)| {
            let mut names = vec![first.0.name(first.1), last.0.name(last.1)];
            names.dedup();
            (names.join(".."), *first.0.hours(first.1).start()..=*last.0.hours(last.1).end())
        });
        let rule = "a period such as 2024, 2024-Q1, 2024-03, 2024-W09 or 2024-03-01, or a run such as 2024-01..2024-03";
        stretch.filter(|(_, hours)| !hours.is_empty()).ok_or_else(|| invalid(given, rule))
    };
    let [from, to] = [stretch(&given[0])?, stretch(&given[1])?];
    if from.1.start() <= to.1.end() && to.1.start() <= from.1.end() { Err(overlapping(given)) } else { Ok([from, to]) }
}

/// The last two of `periods`. A last one with under half the documents of the one before has only just begun, and is
/// passed over.
pub(super) fn latest_stretches(periods: &[Slice], period: Period) -> Option<[Stretch; 2]> {
    let (from, to) = match periods {
        [.., from, to, begun] if 2 * begun.documents < to.documents => (from.period?, to.period?),
        [.., from, to] => (from.period?, to.period?),
        _ => return None,
    };
    Some([from, to].map(|index| (period.name(index), period.hours(index))))
}

/// Two stretches of time, within each group. `dated` says which periods have documents, for an error.
pub(super) fn of_periods(table: &Table, groups: &Groups, stretches: &[Stretch; 2], dated: &str) -> Result<Vec<Pair>> {
    let slices = table.slices(|key| {
        let side = stretches.iter().position(|(_, hours)| key.hour.is_some_and(|hour| hours.contains(&hour)))?;
        Some((groups.of(key.value), Some(side as i64)))
    })?;
    for (side, (name, _)) in (0..).zip(stretches) {
        if !slices.iter().any(|slice| slice.period == Some(side)) {
            return Err(invalid(name, format!("a period with documents; {dated}")));
        }
    }
    let pair = |sides: &[Slice]| {
        let [from, to] = sides else { return None };
        let group = groups.names.get(from.group).map(|name| name.clone().unwrap_or_default());
        Some(Pair { group, from: (stretches[0].0.clone(), from.clone()), to: (stretches[1].0.clone(), to.clone()) })
    };
    Ok(slices.chunk_by(|a, b| a.group == b.group).filter_map(pair).collect())
}

/// The only two groups, or else each group against the rest. There is a slice for each group.
pub(super) fn of_groups(slices: &[Slice], groups: &Groups, topics: usize) -> Vec<Pair> {
    let named = Vec::from_iter(
        slices.iter().filter_map(|slice| Some((groups.names.get(slice.group)?.clone()?, slice.clone()))),
    );
    if let [from, to] = &named[..] {
        return vec![Pair { group: None, from: from.clone(), to: to.clone() }];
    }
    let all = Slice::sum(slices, topics);
    named.into_iter().map(|to| Pair { group: None, from: ("the rest".into(), all.without(&to.1)), to }).collect()
}

/// The two groups that the user named. In a column of numbers, `1..3` is all from 1 to 3.
pub(super) fn of_named_groups(table: &Table, values: &Values, groups: &Groups, given: &[String; 2]) -> Result<Pair> {
    let side = |given: &String| {
        let wanted = without_zero_decimals(given.trim());
        let names = || groups.names.iter().map(|name| name.as_deref().unwrap_or_default());
        let group = names().position(|name| name == wanted);
        let group = group.or_else(|| names().position(|name| name.to_lowercase() == wanted.to_lowercase()));
        let range = wanted.split_once("..").and_then(|(low, high)| Some(number(low)?..=number(high)?));
        let is_member = |(value, &own): (&Value, &usize)| match (group, &range) {
            (Some(group), _) => own == group,
            (None, range) => range.as_ref().zip(value.number).is_some_and(|(range, number)| range.contains(&number)),
        };
        let members = Vec::from_iter(values.all.iter().zip(&groups.of_value).map(is_member));
        let slice = table.slices(|key| members[key.value as usize].then_some((0, None)))?.pop().ok_or_else(|| {
            let listed = Vec::from_iter(groups.names.iter().flatten().take(GROUPS_LISTED).cloned()).join(", ");
            invalid(given, format!("one of the groups, such as {listed}; to compare periods, set the period"))
        })?;
        let name = group.and_then(|group| groups.names[group].clone()).unwrap_or_else(|| wanted.to_owned());
        Ok::<_, Error>((members, (name, slice)))
    };
    let [(in_from, from), (in_to, to)] = [side(&given[0])?, side(&given[1])?];
    if in_from.iter().zip(in_to).any(|(&from, to)| from && to) {
        Err(overlapping(given))
    } else {
        Ok(Pair { group: None, from, to })
    }
}
