//! The confusion matrix, the most confused pairs, and their documents.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::changes::Name;
use super::entry::Entry;
use crate::Model;
use crate::evaluate::{Evaluation, Level, both_levels};
use crate::stats::share;

/// A larger matrix, past about 200 labels, can't be read, and would swell the page.
const MAX_CELLS: usize = 40_000;
/// With more topics that stand for no label, they share one column.
const MAX_UNPAIRED_COLUMNS: usize = 10;
/// The most confused pairs that are listed.
const PAIRS: usize = 12;
/// The documents that the page holds for all cells together, about 700 kB, and for one cell.
const MAX_DOCUMENTS: usize = 2500;
const MAX_CELL_DOCUMENTS: usize = 50;
/// The width in pixels that the cells have on a desktop, and that the whole matrix has on A4 or Letter paper.
const SCREEN_WIDTH: usize = 936;
const PRINT_WIDTH: f64 = 660.0;
/// The width of the column of labels, as the stylesheet sets it.
const LABEL_WIDTH: usize = 150;
/// The side of a cell in pixels: from room for two small digits to room for a finger.
const SIDES: [usize; 2] = [11, 38];

pub struct Matrix<'r> {
    pub columns: Vec<Column<'r>>,
    /// Each label with its cells.
    pub rows: Vec<(String, Vec<Cell<'r>>)>,
    /// The row and column of the largest mistakes.
    pub worst: Vec<(usize, usize)>,
}

pub struct Column<'r> {
    pub name: Name<'r>,
    /// The label that its topic stands for.
    pub label: Option<String>,
    /// Whether it holds all the topics that stand for no label.
    pub is_shared: bool,
}

#[derive(Clone, Default)]
pub struct Cell<'r> {
    pub documents: usize,
    /// Of its row.
    pub share: f64,
    /// Whether the column's topic stands for the row's label.
    pub is_right: bool,
    pub examples: Vec<&'r Entry<'r>>,
}

impl<'r> Matrix<'r> {
    /// At the level that fits the labels better. `examples` has documents of each label, in the labels' order.
    pub fn new(model: &'r Model, evaluation: &Evaluation, examples: Vec<Vec<&'r Entry<'r>>>) -> Self {
        let (scores, level) = (&evaluation.at_best_level().scores, evaluation.best_level.unwrap_or_default());
        let ids = BTreeMap::from_iter(both_levels(model.topics()).map(|topic| (&*topic.name, topic.id)));
        let is_shared = scores.topic_labels.values().filter(|label| label.is_none()).count() > MAX_UNPAIRED_COLUMNS;
        // The topics come with the paired ones first, then the unpaired, then no topic.
        let (mut columns, mut places, mut place_of_id) = (Vec::<Column>::new(), Vec::new(), BTreeMap::new());
        for topic in &scores.confusion.topics {
            let (id, label) = (topic.as_deref().map(|name| ids[name]), scores.label_of(topic.as_deref()));
            let is_shared = is_shared && id.is_some() && label.is_none();
            if !(is_shared && columns.last().is_some_and(|last| last.is_shared)) {
                let name = if is_shared {
                    Name { text: "Other topics", ..Name::new(model, None) }
                } else {
                    Name::new(model, id)
                };
                columns.push(Column { name, label: label.map(str::to_owned), is_shared });
            }
            places.push(columns.len() - 1);
            place_of_id.insert(id, columns.len() - 1);
        }

        let rows =
            scores.classes.iter().zip(&scores.confusion.counts).zip(examples).map(|((class, counts), examples)| {
                let mut cells = vec![Cell::default(); columns.len()];
                places.iter().zip(counts).for_each(|(&place, count)| cells[place].documents += count);
                for (cell, column) in cells.iter_mut().zip(&columns) {
                    cell.share = share(cell.documents, class.support);
                    cell.is_right = column.label.as_ref() == Some(&class.label);
                }
                for entry in examples {
                    let id = entry.subtopic_id.filter(|_| level == Level::Subtopics).or(entry.topic_id);
                    if let Some(&place) = place_of_id.get(&id) {
                        cells[place].examples.push(entry);
                    }
                }
                (class.label.clone(), cells)
            });
        let mut matrix = Self { rows: rows.collect(), columns, worst: Vec::new() };
        let mut worst = Vec::from_iter(
            matrix.cells().filter(|(_, cell)| !cell.is_right).map(|(place, cell)| (place, cell.documents)),
        );
        worst.retain(|&((_, column), _)| !matrix.columns[column].is_shared);
        worst.sort_by_key(|&(_, documents)| Reverse(documents));
        matrix.worst = worst.into_iter().take(PAIRS).map(|(place, _)| place).collect();
        matrix.limit_examples();
        matrix
    }

    /// The cells that have documents, each with its row and column.
    pub fn cells(&self) -> impl Iterator<Item = ((usize, usize), &Cell<'r>)> {
        let rows = self.rows.iter().enumerate();
        let cells = rows
            .flat_map(|(row, (_, cells))| cells.iter().enumerate().map(move |(column, cell)| ((row, column), cell)));
        cells.filter(|(_, cell)| cell.documents > 0)
    }

    /// The largest mistakes keep their examples, and the other cells share what room is left, with one at least.
    fn limit_examples(&mut self) {
        let others = Vec::from_iter(
            self.cells().filter(|(place, _)| !self.worst.contains(place)).map(|(_, cell)| cell.examples.len()),
        );
        let fits = |&most: &usize| others.iter().map(|&length| length.min(most)).sum::<usize>() <= MAX_DOCUMENTS;
        let most = if self.is_shown() { (1..=MAX_CELL_DOCUMENTS).rfind(fits).unwrap_or(1) } else { 0 };
        for (row, (_, cells)) in self.rows.iter_mut().enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                cell.examples.truncate(if self.worst.contains(&(row, column)) { MAX_CELL_DOCUMENTS } else { most });
            }
        }
    }

    pub fn is_shown(&self) -> bool {
        self.rows.len() * self.columns.len() <= MAX_CELLS
    }

    /// The side of a cell in pixels.
    pub fn side(&self) -> usize {
        (SCREEN_WIDTH / self.columns.len().max(self.rows.len())).clamp(SIDES[0], SIDES[1])
    }

    /// How far to shrink it so that it fits on paper.
    pub fn print_zoom(&self) -> f64 {
        (PRINT_WIDTH / (LABEL_WIDTH + self.side() * self.columns.len()) as f64).min(1.0)
    }
}
