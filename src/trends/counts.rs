//! Documents counted by value, time and topic, in memory that doesn't grow with their number.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::period::{HOURS_A_DAY, Period};

/// Past this many different hours, only days are told apart.
const MAX_HOURS: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Key {
    /// The place of the column's value; 0 without a column.
    pub value: u32,
    pub hour: Option<i64>,
    /// The id of a topic or subtopic.
    pub topic: Option<u32>,
}

/// Some documents, and the numbers in their column.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Count {
    pub documents: usize,
    pub numbers: usize,
    pub sum: f64,
}

impl Count {
    pub fn add(&mut self, other: Self) {
        self.documents += other.documents;
        self.numbers += other.numbers;
        self.sum += other.sum;
    }

    pub fn mean(&self) -> Option<f64> {
        (self.numbers > 0).then(|| self.sum / self.numbers as f64)
    }
}

pub(super) struct Counts {
    cells: HashMap<Key, Count>,
    /// The dated documents by hour or, once `is_daily`, by the first hour of their day.
    hours: HashMap<i64, usize>,
    is_daily: bool,
    /// The shortest period that cells must tell apart, if that is known.
    period: Option<Period>,
    /// For each such period, the first hour seen in it, under which all its cells are counted.
    firsts: HashMap<i64, i64>,
}

impl Counts {
    pub fn new(period: Option<Period>) -> Self {
        Self {
            cells: HashMap::default(),
            hours: HashMap::default(),
            is_daily: false,
            period,
            firsts: HashMap::default(),
        }
    }

    pub fn add(&mut self, key: Key, number: Option<f64>) {
        if !self.is_daily && self.hours.len() > MAX_HOURS && self.period != Some(Period::Hour) {
            self.is_daily = true;
            self.change_keys(|key| Key { hour: key.hour.map(midnight), ..key });
            for (hour, documents) in std::mem::take(&mut self.hours) {
                *self.hours.entry(midnight(hour)).or_default() += documents;
            }
        }
        let is_daily = self.is_daily;
        let rounded = |hour| if is_daily { midnight(hour) } else { hour };
        let hour = key.hour.map(|hour| {
            *self.hours.entry(rounded(hour)).or_default() += 1;
            rounded(self.period.map_or(hour, |period| *self.firsts.entry(period.index(hour)).or_insert(hour)))
        });
        let count = Count { documents: 1, numbers: number.iter().len(), sum: number.unwrap_or_default() };
        self.cells.entry(Key { hour, ..key }).or_default().add(count);
    }

    /// Moves each count to another key, adding up those that meet.
    pub fn change_keys(&mut self, change: impl Fn(Key) -> Key) {
        let cells = self.sorted();
        self.cells.clear();
        for (key, count) in cells {
            self.cells.entry(change(key)).or_default().add(count);
        }
    }

    /// In a fixed order, so that sums come out the same every time.
    pub fn sorted(&self) -> Vec<(Key, Count)> {
        let mut cells = Vec::from_iter(self.cells.iter().map(|(&key, &count)| (key, count)));
        cells.sort_unstable_by_key(|&(key, _)| key);
        cells
    }

    pub fn by_hour(&self) -> BTreeMap<i64, usize> {
        self.hours.iter().map(|(&hour, &documents)| (hour, documents)).collect()
    }
}

fn midnight(hour: i64) -> i64 {
    hour - hour.rem_euclid(HOURS_A_DAY)
}
