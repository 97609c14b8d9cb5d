//! The figures of a contingency table, computed the same way for the documents and for each resample of them.

use super::confidence::{Group, calibration_error};
use crate::stats::share;

/// The documents of one label: those that have it, those that were put under it, and those that are both.
#[derive(Clone, Copy, Default)]
pub(super) struct ClassCounts {
    pub support: usize,
    pub predicted: usize,
    pub right: usize,
}

impl ClassCounts {
    /// NaN if no document has the label, as happens in a resample.
    pub fn f1(&self) -> f64 {
        if self.support == 0 { f64::NAN } else { share(2 * self.right, self.predicted + self.support) }
    }
}

/// The counts of each label.
pub(super) struct Classes(pub Vec<ClassCounts>);

impl Classes {
    /// `cells` gives a label, the label that was predicted, and how many documents have the two.
    pub fn new(labels: usize, cells: impl Iterator<Item = (usize, Option<usize>, usize)>) -> Self {
        let mut classes = vec![ClassCounts::default(); labels];
        for (label, predicted, documents) in cells {
            classes[label].support += documents;
            if let Some(predicted) = predicted {
                classes[predicted].predicted += documents;
                classes[label].right += if predicted == label { documents } else { 0 };
            }
        }
        Self(classes)
    }

    fn sum(&self, count: impl Fn(&ClassCounts) -> usize) -> usize {
        self.0.iter().map(count).sum()
    }

    fn present(&self) -> impl Iterator<Item = &ClassCounts> {
        self.0.iter().filter(|class| class.support > 0)
    }

    pub fn accuracy(&self) -> f64 {
        share(self.sum(|class| class.right), self.sum(|class| class.support))
    }

    pub fn macro_f1(&self) -> f64 {
        self.present().map(ClassCounts::f1).sum::<f64>() / self.present().count() as f64
    }
}

/// Documents by label, topic and band of confidence, with the label that each topic stands for.
pub(super) struct Table<'a> {
    pub labels: usize,
    pub label_of: &'a [Option<usize>],
    /// Those with one label and topic are next to each other.
    pub groups: &'a [Group],
}

/// How many figures [`Table::figures`] gives.
pub(super) const FIGURES: usize = 9;

impl Table<'_> {
    /// With `counts` documents in the groups: accuracy, macro-, micro- and weighted F1, NMI, ARI, purity, the share
    /// answered and the calibration error, which is NaN without an answer; and the counts of each label.
    pub fn figures(&self, counts: &[usize]) -> ([f64; FIGURES], Classes) {
        let groups = || self.groups.iter().zip(counts.iter().copied());
        let predicted = |group: &Group| self.label_of[group.topic?];
        let classes = Classes::new(self.labels, groups().map(|(group, count)| (group.label, predicted(group), count)));
        let total = classes.sum(|class| class.support);

        // The documents with no topic are one more column.
        let no_topic = self.label_of.len();
        let (mut columns, mut commonest, mut cells) = (vec![0; no_topic + 1], vec![0; no_topic + 1], Vec::new());
        let mut counts = counts.iter();
        for cell in self.groups.chunk_by(|a, b| (a.label, a.topic) == (b.label, b.topic)) {
            let (column, documents) = (cell[0].topic.unwrap_or(no_topic), counts.by_ref().take(cell.len()).sum());
            columns[column] += documents;
            commonest[column] = commonest[column].max(documents);
            cells.push(documents);
        }
        let rows = Vec::from_iter(classes.0.iter().map(|class| class.support));
        let answers = groups().filter(|(group, _)| group.topic.is_some());
        let figures = [
            classes.accuracy(),
            classes.macro_f1(),
            share(2 * classes.sum(|class| class.right), classes.sum(|class| class.predicted) + total),
            classes.present().map(|class| class.f1() * class.support as f64).sum::<f64>() / total as f64,
            nmi([&rows, &columns, &cells], total),
            ari([&rows, &columns, &cells], total),
            share(commonest[..no_topic].iter().sum(), total),
            share(total - columns[no_topic], total),
            calibration_error(answers.map(|(group, count)| (group, count, predicted(group) == Some(group.label)))),
        ];
        (figures, classes)
    }
}

/// Mutual information, H(rows) + H(columns) − H(cells), over the arithmetic mean of the two entropies.
fn nmi(counts: [&[usize]; 3], total: usize) -> f64 {
    let entropy = |&count: &usize| {
        let p = share(count, total);
        if count == 0 { 0.0 } else { -p * p.ln() }
    };
    let [rows, columns, cells] = counts.map(|counts| counts.iter().map(entropy).sum::<f64>());
    // One group on each side is full agreement.
    if rows + columns == 0.0 { 1.0 } else { (2.0 * (rows + columns - cells) / (rows + columns)).clamp(0.0, 1.0) }
}

/// The adjusted Rand index (Hubert and Arabie 1985): pairs kept together by both groupings, beyond chance.
fn ari(counts: [&[usize]; 3], total: usize) -> f64 {
    let pairs = |&count: &usize| count as f64 * (count as f64 - 1.0) / 2.0;
    let [rows, columns, cells] = counts.map(|counts| counts.iter().map(pairs).sum::<f64>());
    if rows == cells && columns == cells {
        return 1.0;
    }
    let chance = rows * columns / pairs(&total);
    (cells - chance) / ((rows + columns) / 2.0 - chance)
}
