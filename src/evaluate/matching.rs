//! Which topic stands for which label.

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

use crate::spelled::spelled;

/// How topics are paired with labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Matching {
    /// Topics that carry a label's name, in any letter case, stand for it; the rest are paired one to one. Where no
    /// topic has such a name, the result says [`OneToOne`](Self::OneToOne).
    #[default]
    Name,
    /// Each label has at most one topic, by the pairing that gets the most documents right.
    OneToOne,
    /// Each topic stands for its commonest label, so a label can have several. For a model finer than the labels.
    ManyToOne,
}

spelled!(Matching as "matching" { "name" => Name, "one-to-one" => OneToOne, "many-to-one" => ManyToOne });

/// Gives each row of a contingency table a column of its own, so that the chosen counts have the largest sum
/// (the Hungarian method; Kuhn 1955). A row gets `None` only when the columns run out.
pub(crate) fn best_match(counts: &[Vec<usize>]) -> Vec<Option<usize>> {
    let (rows, columns) = (counts.len(), counts.iter().map(Vec::len).max().unwrap_or(0));
    let weight = |row: usize, column: usize| counts[row].get(column).map_or(0, |&count| count as i128);
    let mut matched = vec![None; rows];
    // The solver wants no more rows than columns.
    if rows <= columns {
        let (_, chosen) = kuhn_munkres(&Matrix::from_fn(rows, columns, |(row, column)| weight(row, column)));
        chosen.into_iter().enumerate().for_each(|(row, column)| matched[row] = Some(column));
    } else {
        let (_, chosen) = kuhn_munkres(&Matrix::from_fn(columns, rows, |(column, row)| weight(row, column)));
        chosen.into_iter().enumerate().for_each(|(column, row)| matched[row] = Some(column));
    }
    matched
}

/// Each topic's label, from `counts[label][topic]`, and the matching that was in effect.
pub(super) fn match_topics(
    matching: Matching,
    labels: &[&str],
    topics: &[&str],
    counts: &[Vec<usize>],
) -> (Matching, Vec<Option<usize>>) {
    if matching == Matching::ManyToOne {
        // In reverse, so that the first of equals wins.
        let commonest = |topic: usize| {
            (0..labels.len()).rev().max_by_key(|&label| counts[label][topic]).filter(|&label| counts[label][topic] > 0)
        };
        return (matching, (0..topics.len()).map(commonest).collect());
    }
    let mut label_of = vec![None; topics.len()];
    let mut free_labels: Vec<usize> = (0..labels.len()).collect();
    // Exact names go first, so that "US" and "us" each find their own.
    for spelling in [str::to_owned, str::to_lowercase].into_iter().filter(|_| matching == Matching::Name) {
        let names: Vec<String> = topics.iter().map(|topic| spelling(topic)).collect();
        free_labels.retain(|&label| {
            let name = spelling(labels[label]);
            let namesake = (0..topics.len()).find(|&topic| label_of[topic].is_none() && names[topic] == name);
            namesake.inspect(|&topic| label_of[topic] = Some(label)).is_none()
        });
    }
    let matching = if free_labels.len() < labels.len() { Matching::Name } else { Matching::OneToOne };

    let free_topics: Vec<usize> = (0..topics.len()).filter(|&topic| label_of[topic].is_none()).collect();
    let rest: Vec<Vec<usize>> =
        free_topics.iter().map(|&topic| free_labels.iter().map(|&label| counts[label][topic]).collect()).collect();
    for (topic, column) in free_topics.into_iter().zip(best_match(&rest)) {
        // A pair with no document in common is only what was left over.
        label_of[topic] = column.map(|column| free_labels[column]).filter(|&label| counts[label][topic] > 0);
    }
    (matching, label_of)
}
