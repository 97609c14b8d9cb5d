//! The dates of a column, which settle the order of day and month among themselves.

mod spelling;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use jiff::Timestamp;

use spelling::Order;
pub(super) use spelling::{Reading, read};

/// The moment that a date means on its own. "01/02/2024" is ambiguous and gives none.
pub fn parse(cell: &str) -> Option<Timestamp> {
    read(cell)?.resolve(None)
}

/// Reads the date column of one file. Clones share what has been learnt.
#[derive(Clone, Debug, Default)]
pub(super) struct DateColumn {
    order: Arc<ColumnOrder>,
    unread: UnreadDates,
}

#[derive(Debug, Default)]
struct ColumnOrder {
    /// Holds `None` if the first rows show both orders.
    settled: OnceLock<Option<Order>>,
    is_needed: AtomicBool,
}

impl DateColumn {
    pub fn new(unread: &UnreadDates) -> Self {
        Self { order: Arc::default(), unread: unread.clone() }
    }

    /// One that learns the order for this one, without adding to its count of unread dates.
    pub fn for_looking_ahead(&self) -> Self {
        Self { order: self.order.clone(), unread: UnreadDates::default() }
    }

    /// Whether some dates could be read either way, and none has yet shown which.
    pub fn is_undecided(&self) -> bool {
        self.order.is_needed.load(Relaxed) && self.order.settled.get().is_none()
    }

    /// Settles the order by some of the column's dates, unless it is settled already.
    pub fn learn(&self, readings: &[Reading]) {
        if self.order.settled.get().is_some() {
            return;
        }
        let shows =
            |order| readings.iter().any(|reading| matches!(reading, Reading::Clear(_, shown) if *shown == Some(order)));
        let order = match (shows(Order::DayFirst), shows(Order::MonthFirst)) {
            (true, true) => None,
            (true, false) => Some(Order::DayFirst),
            (false, true) => Some(Order::MonthFirst),
            (false, false) => {
                if readings.iter().any(|reading| matches!(reading, Reading::Ambiguous { .. })) {
                    self.order.is_needed.store(true, Relaxed);
                }
                return;
            }
        };
        self.order.settled.get_or_init(|| order);
    }

    /// The date in `cell`, counting it if there is none.
    pub fn parse(&self, cell: &str, file: &str, line: u64) -> Option<Timestamp> {
        let reading = read(cell);
        self.learn(reading.as_slice());
        let date = reading.and_then(|reading| reading.resolve(*self.order.settled.get().unwrap_or(&None)));
        if date.is_none() {
            self.unread.add(cell, file, line);
        }
        date
    }
}

/// The cells of date columns that gave no date. Clones share the count.
#[derive(Clone, Debug, Default)]
pub struct UnreadDates(Arc<Mutex<Option<Unread>>>);

/// How many there are, and the first.
#[derive(Debug)]
struct Unread {
    count: u64,
    file: String,
    line: u64,
    cell: String,
}

impl UnreadDates {
    /// One line on all of them, if there are any.
    pub fn message(&self) -> Option<String> {
        let unread = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Unread { count, file, line, cell } = unread.as_ref()?;
        Some(format!(
            "{count} document(s) get no date, because theirs is ambiguous or not a date, first {cell:?} in {file}, line \
             {line}; write dates as 2024-03-31"
        ))
    }

    fn add(&self, cell: &str, file: &str, line: u64) {
        let mut unread = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = unread.as_ref().map_or(0, |first| first.count) + 1;
        match &mut *unread {
            // The rows of a file are parsed in any order.
            Some(first) if first.line < line || first.file != file => first.count = count,
            _ => *unread = Some(Unread { count, file: file.into(), line, cell: format!("{:.40}", cell.trim()) }),
        }
    }
}
