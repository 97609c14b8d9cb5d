//! An evaluation for a person to read.

use std::path::Path;

use crate::Model;
use crate::cli::console::printable;
use crate::cli::rows::table::Table;
use crate::evaluate::{Comparison, Difference, Evaluation, Level, Matching, PrecisionTarget, Scores, both_levels};

const MISTAKES_SHOWN: usize = 15;
/// A confusion matrix with more cells is too large even for a pager.
const MAX_CELLS: usize = 100_000;

/// `paths` names the model, and the one that it is compared with.
pub(super) fn report(evaluation: &Evaluation, model: &Model, paths: &[&Path]) -> String {
    let best = evaluation.at_best_level();
    let Evaluation { documents, scores, forced, .. } = best;
    let matching = match scores.matching {
        Matching::Name => "by name",
        Matching::OneToOne => "one to one, to get the most right",
        Matching::ManyToOne => "many to one, each to its commonest label",
    };
    let (labels, topics) = (scores.classes.len(), model.topics().len());
    let mut sections = vec![format!(
        "{documents} documents, {labels} labels, {topics} topics; topics are matched to labels {matching}\n"
    )];
    sections.extend(evaluation.subtopics.as_ref().map(|subtopics| levels(evaluation, subtopics)));
    sections.extend([overall(scores, forced), classes("By label", scores, model)]);
    sections.extend(confusion("Confusion", scores, model).into_iter().chain(mistakes(scores)));
    if scores.answered < 1.0 {
        sections.push(classes("By label, forced", forced, model));
        sections.extend(confusion("Confusion, forced", forced, model));
    }
    let is_fine = evaluation.best_level == Some(Level::Subtopics);
    let setting = if is_fine { "a least subtopic_confidence" } else { "--min-confidence" };
    sections.push(thresholds(scores, setting));
    sections.extend(best.precision.as_ref().map(|found| precision(found, setting)));
    sections.extend(evaluation.comparison.as_ref().map(|found| comparison(found, paths)));
    sections.join("\n")
}

fn levels(topics: &Evaluation, subtopics: &Evaluation) -> String {
    let rows = [(Level::Topics, &topics.scores), (Level::Subtopics, &subtopics.scores)].map(|(level, scores)| {
        let [accuracy, macro_f1, nmi] = [scores.accuracy, scores.macro_f1, scores.nmi].map(figure);
        [level.to_string(), scores.topic_labels.len().to_string(), accuracy, macro_f1, nmi]
    });
    format!(
        "{}The {} fit the labels better, and the figures below are theirs.\n",
        table(&["level", "number", "accuracy", "macro-F1", "NMI"], rows),
        topics.best_level.unwrap_or_default()
    )
}

fn interval([low, high]: [f64; 2]) -> String {
    format!("{low:.3} to {high:.3}")
}

fn figure(value: impl Into<Option<f64>>) -> String {
    value.into().map(|value| format!("{value:.3}")).unwrap_or_default()
}

fn table(header: &[impl AsRef<str>], rows: impl IntoIterator<Item: Into<Vec<String>>>) -> String {
    Table::for_terminal().page(header, &Vec::from_iter(rows.into_iter().map(Into::into)))
}

fn overall(scores: &Scores, forced: &Scores) -> String {
    let figures = |scores: &Scores| {
        let within = &scores.intervals;
        [
            ("accuracy", Some((scores.accuracy, within.accuracy))),
            ("macro-F1", Some((scores.macro_f1, within.macro_f1))),
            ("micro-F1", Some((scores.micro_f1, within.micro_f1))),
            ("weighted F1", Some((scores.weighted_f1, within.weighted_f1))),
            ("NMI", Some((scores.nmi, within.nmi))),
            ("ARI", Some((scores.ari, within.ari))),
            ("purity", Some((scores.purity, within.purity))),
            ("share answered", Some((scores.answered, within.answered))),
            ("calibration error", scores.calibration_error.zip(within.calibration_error)),
        ]
        .map(|(name, found)| (name, found.map(|(value, within)| [figure(value), interval(within)]).unwrap_or_default()))
    };
    let rows = figures(scores).into_iter().zip(figures(forced));
    let rows = rows.map(|((name, [a, a_within]), (_, [b, b_within]))| [name.to_owned(), a, a_within, b, b_within]);
    table(&["", "as answered", "95% interval", "forced", "95% interval"], rows)
}

/// The id of the topic or subtopic called `name`.
fn id(name: &Option<String>, model: &Model) -> Option<String> {
    both_levels(model.topics()).find(|topic| Some(&topic.name) == name.as_ref()).map(|topic| topic.id.to_string())
}

fn classes(title: &str, scores: &Scores, model: &Model) -> String {
    let rows = scores.classes.iter().map(|class| {
        let topics = scores.topic_labels.values().filter(|label| label.as_ref() == Some(&class.label)).count();
        let topic = match &class.topic {
            Some(topic) if topics > 1 => format!("{topic} (and {} more)", topics - 1),
            topic => topic.clone().unwrap_or_else(|| "(none)".into()),
        };
        let (id, within) =
            (id(&class.topic, model).unwrap_or_default(), format!("{:.2} to {:.2}", class.f1_low, class.f1_high));
        let [precision, recall, f1] = [class.precision, class.recall, class.f1].map(figure);
        [class.label.clone(), id, topic, precision, recall, f1, within, class.support.to_string()]
    });
    let header = ["label", "id", "topic", "precision", "recall", "F1", "F1 interval", "documents"];
    format!("{title}\n{}", table(&header, rows))
}

/// None if it is wider than the terminal.
fn confusion(title: &str, scores: &Scores, model: &Model) -> Option<String> {
    let confusion = &scores.confusion;
    if confusion.labels.len() * confusion.topics.len() > MAX_CELLS {
        return None;
    }
    let ids = confusion.topics.iter().map(|name| id(name, model).unwrap_or_else(|| "none".into()));
    let header = Vec::from_iter([String::new()].into_iter().chain(ids));
    let line = |(label, counts): (&String, &Vec<usize>)| {
        [label.clone()].into_iter().chain(counts.iter().map(usize::to_string)).collect()
    };
    let mut matrix = Table::for_terminal();
    let text = matrix.page(&header, &Vec::from_iter(confusion.labels.iter().zip(&confusion.counts).map(line)));
    Some(match matrix.has_fitted() {
        true => format!("{title}: labels down, topic ids across\n{text}"),
        false => format!("{title}: too wide to show; add --format table | less -S\n"),
    })
}

fn mistakes(scores: &Scores) -> Option<String> {
    let rows = Vec::from_iter(scores.mistakes().into_iter().take(MISTAKES_SHOWN).map(|mistake| {
        let [topic, predicted] = [mistake.topic.unwrap_or("(none)"), mistake.predicted_label.unwrap_or_default()];
        [mistake.label.into(), topic.into(), predicted.into(), mistake.documents.to_string()]
    }));
    let header = ["label", "got the topic", "which stands for", "documents"];
    (!rows.is_empty()).then(|| format!("The largest mistakes\n{}", table(&header, rows)))
}

fn thresholds(scores: &Scores, setting: &str) -> String {
    let rows = scores
        .thresholds
        .iter()
        .map(|at| [format!("{:.2}", at.min_confidence), figure(at.answered), figure(at.accuracy)]);
    format!("To choose {setting}\n{}", table(&["min-confidence", "share answered", "accuracy of those"], rows))
}

fn precision(found: &PrecisionTarget, setting: &str) -> String {
    let target = found.target;
    match (found.min_confidence, found.accuracy, found.interval) {
        (Some(least), Some(accuracy), Some(within)) => format!(
            "For a precision of {target}, use {setting} {least}: {:.1}% of the documents are then answered,\n\
             and {accuracy:.3} of the answers are right (95% interval {}).\n",
            100.0 * found.answered,
            interval(within)
        ),
        _ => format!(
            "No threshold reaches a precision of {target}: even the most confident answers are wrong more often.\n"
        ),
    }
}

fn comparison(found: &Comparison, paths: &[&Path]) -> String {
    let [ours, theirs] = [(0, found.level), (1, found.against_level)].map(|(side, level)| {
        let name = printable(&paths[side].display().to_string());
        if level == Level::Subtopics { format!("{name} (subtopics)") } else { name }
    });
    let row = |(name, found): (&str, &Difference)| {
        let difference = format!("{:+.3}", found.difference);
        [name.to_owned(), figure(found.model), figure(found.against), difference, interval(found.interval)]
    };
    let rows = [("accuracy", &found.accuracy), ("macro-F1", &found.macro_f1)].map(row);
    let verdict = match (found.significant, found.accuracy.difference > 0.0) {
        (true, true) => format!("{ours} is more accurate, by more than chance"),
        (true, false) => format!("{theirs} is more accurate, by more than chance"),
        (false, _) => "The difference in accuracy could be chance".into(),
    };
    let p_value = if found.p_value < 0.001 { "< 0.001".into() } else { format!("= {:.3}", found.p_value) };
    format!(
        "The two models\n{}Only the first is right on {} documents, and only the second on {}.\n\
         {verdict} (McNemar's test, p {p_value}).\n",
        table(&["", &ours, &theirs, "difference", "95% interval"], rows),
        found.only_model_right,
        found.only_against_right
    )
}
