//! An evaluation for a person to read.

use crate::Model;
use crate::cli::rows::table::Table;
use crate::evaluate::{Evaluation, Matching, Scores};

/// How many stand in for a confusion matrix that is wider than the terminal.
const MISTAKES_SHOWN: usize = 15;

pub(super) fn report(evaluation: &Evaluation, model: &Model) -> String {
    let Evaluation { documents, scores, forced } = evaluation;
    let matching = match scores.matching {
        Matching::Name => "by name",
        Matching::OneToOne => "one to one, to get the most right",
    };
    let (labels, topics) = (scores.classes.len(), model.topics().len());
    let mut sections = vec![
        format!("{documents} documents, {labels} labels, {topics} topics; topics are matched to labels {matching}\n"),
        overall(scores, forced),
        classes("By label", scores, model),
        confusion("Confusion", scores, model),
    ];
    if scores.answered < 1.0 {
        sections.push(classes("By label, forced", forced, model));
        sections.push(confusion("Confusion, forced", forced, model));
    }
    sections.push(thresholds(scores));
    sections.join("\n")
}

fn figure(value: impl Into<Option<f64>>) -> String {
    value.into().map(|value| format!("{value:.3}")).unwrap_or_default()
}

fn table(header: &[impl AsRef<str>], rows: impl IntoIterator<Item: Into<Vec<String>>>) -> String {
    Table::for_terminal().page(header, &Vec::from_iter(rows.into_iter().map(Into::into)))
}

fn overall(scores: &Scores, forced: &Scores) -> String {
    let figures = |scores: &Scores| {
        [
            ("accuracy", figure(scores.accuracy)),
            ("macro-F1", figure(scores.macro_f1)),
            ("micro-F1", figure(scores.micro_f1)),
            ("weighted F1", figure(scores.weighted_f1)),
            ("NMI", figure(scores.nmi)),
            ("ARI", figure(scores.ari)),
            ("purity", figure(scores.purity)),
            ("share answered", figure(scores.answered)),
            ("calibration error", figure(scores.calibration_error)),
        ]
    };
    let rows = figures(scores).into_iter().zip(figures(forced)).map(|((name, a), (_, b))| [name.to_owned(), a, b]);
    table(&["", "as answered", "forced"], rows)
}

/// The id of the topic called `name`.
fn id(name: &Option<String>, model: &Model) -> Option<String> {
    model.topics().iter().find(|topic| Some(&topic.name) == name.as_ref()).map(|topic| topic.id.to_string())
}

fn classes(title: &str, scores: &Scores, model: &Model) -> String {
    let rows = scores.classes.iter().map(|class| {
        let (label, topic) = (class.label.clone(), class.topic.clone().unwrap_or_else(|| "(none)".into()));
        let id = id(&class.topic, model).unwrap_or_default();
        [label, id, topic, figure(class.precision), figure(class.recall), figure(class.f1), class.support.to_string()]
    });
    format!("{title}\n{}", table(&["label", "id", "topic", "precision", "recall", "F1", "documents"], rows))
}

fn confusion(title: &str, scores: &Scores, model: &Model) -> String {
    let confusion = &scores.confusion;
    let rows = confusion.labels.iter().zip(&confusion.counts);
    let ids = confusion.topics.iter().map(|name| id(name, model).unwrap_or_else(|| "none".into()));
    let header = Vec::from_iter([String::new()].into_iter().chain(ids));
    let line = |(label, counts): (&String, &Vec<usize>)| {
        [label.clone()].into_iter().chain(counts.iter().map(usize::to_string)).collect()
    };
    let mut matrix = Table::for_terminal();
    let text = matrix.page(&header, &Vec::from_iter(rows.clone().map(line)));
    if matrix.has_fitted() {
        return format!("{title}: labels down, topic ids across\n{text}");
    }
    let cells = rows.flat_map(|(label, counts)| {
        counts.iter().zip(&confusion.topics).map(move |(&count, topic)| (count, label, topic))
    });
    let label_of = |topic: &Option<String>| scores.topic_labels.get(topic.as_ref()?)?.as_ref();
    let mut cells = Vec::from_iter(cells.filter(|&(count, label, topic)| count > 0 && label_of(topic) != Some(label)));
    cells.sort_by_key(|&(count, ..)| std::cmp::Reverse(count));
    let rows = cells.into_iter().take(MISTAKES_SHOWN).map(|(count, label, topic)| {
        [label.clone(), topic.clone().unwrap_or_else(|| "(none)".into()), count.to_string()]
    });
    format!(
        "{title}: the largest mistakes (for the matrix: --format table | less -S)\n{}",
        table(&["label", "got the topic", "documents"], rows)
    )
}

fn thresholds(scores: &Scores) -> String {
    let rows = scores
        .thresholds
        .iter()
        .map(|at| [format!("{:.2}", at.min_confidence), figure(at.answered), figure(at.accuracy)]);
    format!("To choose --min-confidence\n{}", table(&["min-confidence", "share answered", "accuracy of those"], rows))
}
