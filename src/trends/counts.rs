//! Documents counted by value, time and topic, in memory that doesn't grow with their number.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::period::HOURS_A_DAY;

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
    /// The hours so far, while they may still be joined into days.
    hours: Option<HashSet<i64>>,
    is_daily: bool,
}

impl Counts {
    pub fn new(needs_hours: bool) -> Self {
        Self { cells: HashMap::default(), hours: (!needs_hours).then(HashSet::default), is_daily: false }
    }

    pub fn add(&mut self, key: Key, number: Option<f64>) {
        if let Some((hours, hour)) = self.hours.as_mut().zip(key.hour)
            && hours.insert(hour)
            && hours.len() > MAX_HOURS
        {
            (self.hours, self.is_daily) = (None, true);
            self.change_keys(by_day);
        }
        let count = Count { documents: 1, numbers: number.iter().len(), sum: number.unwrap_or_default() };
        self.cells.entry(if self.is_daily { by_day(key) } else { key }).or_default().add(count);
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
        let mut hours = BTreeMap::new();
        for (hour, count) in self.cells.iter().filter_map(|(key, count)| Some((key.hour?, count))) {
            *hours.entry(hour).or_default() += count.documents;
        }
        hours
    }
}

fn by_day(key: Key) -> Key {
    Key { hour: key.hour.map(|hour| hour - hour.rem_euclid(HOURS_A_DAY)), ..key }
}
