//! The values of a column, and the groups that they make.

use std::cmp::Reverse;

use foldhash::HashMap;

/// Above the products, shops or agents of a large firm. A column with more holds ids, times or free text.
pub(super) const MAX_VALUES: usize = 10_000;
/// With more different numbers than this, a column holds amounts rather than ratings, ages or weeks, and is cut into ranges.
const MAX_NUMBER_GROUPS: usize = 100;
/// Amounts are cut into fifths.
const RANGES: usize = 5;
/// The significant digits that are kept of amounts: at most 900 values for each power of ten.
const DIGITS: usize = 3;
/// A column holds numbers if this share of its filled cells do, which allows for some "n/a".
const NUMERIC_SHARE: f64 = 0.8;

pub(super) struct Value {
    /// Empty for a blank cell.
    pub text: String,
    pub number: Option<f64>,
    pub documents: usize,
}

/// Numbers the different values of a column.
#[derive(Default)]
pub(super) struct Values {
    pub all: Vec<Value>,
    places: HashMap<String, u32>,
    /// The same by the bits of a rounded number, which is slow to spell.
    rounded_places: HashMap<u64, u32>,
    /// Whether numbers are rounded down to `DIGITS`, because there were too many.
    pub is_rounded: bool,
}

/// The groups in the order to show them, and the group of each value.
pub(super) struct Groups {
    /// None for the blank cells.
    pub names: Vec<Option<String>>,
    pub of_value: Vec<usize>,
}

impl Groups {
    /// The group of a value; 0 without a column.
    pub fn of(&self, value: u32) -> usize {
        self.of_value.get(value as usize).copied().unwrap_or(0)
    }
}

impl Values {
    /// Counts `documents` with this text. Gives its place, and its exact number if it is one.
    pub fn add(&mut self, text: &str, documents: usize) -> (u32, Option<f64>) {
        let exact = number(text);
        let place = match exact.filter(|_| self.is_rounded).map(|number| round_down(number, DIGITS)) {
            None => self.place(without_zero_decimals(text)),
            Some(rounded) if let Some(&place) = self.rounded_places.get(&rounded.to_bits()) => place,
            Some(rounded) => {
                let place = self.place(&rounded.to_string());
                self.rounded_places.insert(rounded.to_bits(), place);
                place
            }
        };
        self.all[place as usize].documents += documents;
        (place, exact)
    }

    fn place(&mut self, text: &str) -> u32 {
        self.places.get(text).copied().unwrap_or_else(|| {
            self.places.insert(text.to_owned(), self.all.len() as u32);
            self.all.push(Value { text: text.to_owned(), number: number(text), documents: 0 });
            self.all.len() as u32 - 1
        })
    }

    /// Rounds the numbers from now on, so that amounts take bounded memory. Gives each value's new place.
    pub fn round(&mut self) -> Vec<u32> {
        let old = std::mem::replace(self, Self { is_rounded: true, ..Self::default() });
        old.all.iter().map(|value| self.add(&value.text, value.documents).0).collect()
    }

    /// How many filled cells hold a number, and how many don't.
    pub fn numbers_and_others(&self) -> [usize; 2] {
        let filled = || self.all.iter().filter(|value| !value.text.is_empty());
        [true, false]
            .map(|wanted| filled().filter(|value| value.number.is_some() == wanted).map(|value| value.documents).sum())
    }

    pub fn is_numeric(&self) -> bool {
        let [numbers, others] = self.numbers_and_others();
        numbers > 0 && numbers as f64 >= NUMERIC_SHARE * (numbers + others) as f64
    }

    /// Numbers and ranges in rising order, then other values from the commonest, then the blanks.
    pub fn groups(&self) -> Groups {
        let is_numeric = self.is_numeric();
        let (mut numbers, mut others): (Vec<usize>, Vec<usize>) =
            (0..self.all.len()).partition(|&place| is_numeric && self.all[place].number.is_some());
        let number = |place: usize| self.all[place].number.unwrap_or_default();
        numbers.sort_by(|&a, &b| number(a).total_cmp(&number(b)).then_with(|| self.all[a].text.cmp(&self.all[b].text)));

        let mut groups = Groups { names: Vec::new(), of_value: vec![0; self.all.len()] };
        if self.is_rounded || numbers.len() > MAX_NUMBER_GROUPS {
            let edges = edges(&Vec::from_iter(numbers.iter().map(|&place| (number(place), self.all[place].documents))));
            groups.names.extend((0..=edges.len()).map(|range| Some(range_name(&edges, range))));
            for place in numbers.drain(..) {
                groups.of_value[place] = edges.partition_point(|&edge| edge <= number(place));
            }
        }
        others.sort_by_key(|&place| {
            let Value { text, documents, .. } = &self.all[place];
            (text.is_empty(), Reverse(*documents), text)
        });
        for place in numbers.into_iter().chain(others) {
            groups.of_value[place] = groups.names.len();
            groups.names.push(Some(self.all[place].text.clone()).filter(|text| !text.is_empty()));
        }
        groups
    }
}

/// Round numbers that cut `sorted`, each with its documents, into about equal ranges.
fn edges(sorted: &[(f64, usize)]) -> Vec<f64> {
    let total: usize = sorted.iter().map(|(_, documents)| documents).sum();
    let (mut edges, mut passed) = (Vec::<f64>::new(), 0);
    for pair in sorted.windows(2) {
        let [(_, documents), (number, _)] = [pair[0], pair[1]];
        let fifth = passed * RANGES / total;
        passed += documents;
        if passed * RANGES / total > fifth {
            // Of the numbers with few digits, one that leaves something in the range below it.
            let floor =
                edges.last().map_or(sorted[0].0, |&edge| sorted[sorted.partition_point(|kept| kept.0 < edge)].0);
            let mut rounded = (DIGITS - 1..=DIGITS).map(|digits| round_down(number, digits));
            edges.extend(rounded.find(|&edge| edge > floor));
        }
    }
    edges
}

fn range_name(edges: &[f64], range: usize) -> String {
    match (range.checked_sub(1).map(|below| edges[below]), edges.get(range)) {
        (Some(low), Some(high)) => format!("{low} to under {high}"),
        (Some(low), None) => format!("{low} or more"),
        (None, Some(high)) => format!("under {high}"),
        (None, None) => "any number".into(),
    }
}

/// The highest number with so many significant digits that is not above `number`.
fn round_down(number: f64, digits: usize) -> f64 {
    // Binary fractions are inexact, so that 0.29 times 1,000 is just under 290.
    const SLACK: f64 = 1e-9;
    let decimals = digits as f64 - 1.0 - number.abs().log10().floor();
    // Powers of ten are exact where their reciprocals are not.
    let power = 10_f64.powi(decimals.abs() as i32);
    let rounded = if decimals < 0.0 {
        (number / power + SLACK).floor() * power
    } else {
        (number * power + SLACK).floor() / power
    };
    if rounded.is_finite() { rounded } else { number }
}

/// A cell as a number, with a decimal point or comma. A code such as "007" is none, nor is "1,234", which could be either.
pub(super) fn number(text: &str) -> Option<f64> {
    if matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let number = match text.rsplit_once(',') {
        None => text.parse(),
        Some((_, end)) if end.find('.') == Some(3) => text.replace(',', "").parse(),
        Some((whole, decimals)) if decimals.len() != 3 => format!("{}.{decimals}", whole.replace('.', "")).parse(),
        Some(_) => return None,
    };
    number.ok().filter(|number: &f64| number.is_finite())
}

/// "4.0" as "4", since spreadsheets and pandas write whole numbers either way.
pub(super) fn without_zero_decimals(text: &str) -> &str {
    text.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let texts = ["4", "-0.5", "4,5", "1,234.50", "1.234,50", "1,234", "007", "NaN", "inf", "", "n/a"];
        let numbers = [4.0, -0.5, 4.5, 1234.5, 1234.5].map(Some);
        assert_eq!(texts.map(number)[..], [&numbers[..], &[None; 6]].concat());
    }

    #[test]
    fn rounding_goes_down_and_leaves_round_numbers_alone() {
        let numbers = [0.0, 0.29, 1239.9, 999.9, -12.31, -99.96, 0.012_345];
        assert_eq!(numbers.map(|number| round_down(number, 3)), [0.0, 0.29, 1230.0, 999.0, -12.4, -100.0, 0.0123]);
    }
}
