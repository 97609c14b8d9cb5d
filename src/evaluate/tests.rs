use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;

use super::*;

/// Label, best topic (empty for none), whether it was given as the answer, confidence, copies.
type Row = (&'static str, &'static str, bool, f32, usize);

const TOPICS: [&str; 4] = ["d", "c", "b", "a"];
const ROWS: [Row; 11] = [
    ("sport", "c", true, 0.995, 6),
    ("sport", "a", true, 0.82, 2),
    ("sport", "d", false, 0.25, 1),
    ("arts", "a", true, 0.97, 14),
    ("arts", "b", true, 0.55, 3),
    ("arts", "d", true, 0.72, 5),
    ("arts", "a", false, 0.31, 2),
    ("law", "b", true, 0.93, 9),
    ("law", "c", true, 0.64, 4),
    ("law", "b", false, 0.45, 3),
    ("law", "", false, 0.0, 1),
];

fn evaluate(rows: &[Row], topics: &[&str]) -> Result<Evaluation, EvaluationError> {
    evaluate_with(Evaluator::default(), rows, topics)
}

fn evaluate_with(mut evaluator: Evaluator, rows: &[Row], topics: &[&str]) -> Result<Evaluation, EvaluationError> {
    for &(label, best, answered, confidence, copies) in rows {
        let best = Some(best).filter(|best| !best.is_empty());
        (0..copies).for_each(|_| evaluator.add(label, best.filter(|_| answered), best, confidence));
    }
    evaluator.finish(topics)
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let close = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(close, "{found:?} is not {expected:?}");
}

fn figures(s: &Scores) -> [f64; 9] {
    let calibration_error = s.calibration_error.unwrap();
    [s.accuracy, s.macro_f1, s.micro_f1, s.weighted_f1, s.nmi, s.ari, s.purity, s.answered, calibration_error]
}

/// The values are scikit-learn's, after SciPy's `linear_sum_assignment`; purity and calibration are from NumPy.
#[test]
fn figures_agree_with_scikit_learn() {
    let Evaluation { documents, scores, forced, .. } = evaluate(&ROWS, &TOPICS).unwrap();
    assert_eq!(documents, 50);
    assert_close(&figures(&scores), &[0.58, 0.650756, 0.659091, 0.660719, 0.39327, 0.28236, 0.68, 0.86, 0.244884]);
    assert_close(&figures(&forced), &[0.68, 0.714495, 0.731183, 0.734398, 0.467293, 0.392582, 0.78, 0.98, 0.281837]);
    let classes: Vec<f64> =
        scores.classes.iter().flat_map(|c| [c.precision, c.recall, c.f1, c.support as f64]).collect();
    assert_close(&classes, &[0.875, 0.583333, 0.7, 24.0, 0.75, 0.529412, 0.62069, 17.0, 0.6, 0.666667, 0.631579, 9.0]);
}

/// The values are scikit-learn's, after giving each topic its commonest label.
#[test]
fn many_to_one_lets_several_topics_stand_for_a_label() {
    let scores = evaluate_with(Evaluator::new(Matching::ManyToOne, None), &ROWS, &TOPICS).unwrap().scores;
    assert_eq!(["a", "d"].map(|topic| scores.label_of(Some(topic))), [Some("arts"); 2]);
    assert_close(
        &[scores.accuracy, scores.macro_f1, scores.micro_f1, scores.weighted_f1],
        &[0.68, 0.698904, 0.731183, 0.730052],
    );
    let worst = scores.mistakes()[0];
    assert_eq!(
        (worst.label, worst.topic, worst.predicted_label, worst.documents),
        ("law", Some("c"), Some("sport"), 4)
    );
}

/// The ends are those of 1,000 resamples of the documents themselves, scored by scikit-learn.
#[test]
fn intervals_agree_with_resampling_the_documents() {
    let rows = ROWS.map(|(label, best, answered, confidence, copies)| (label, best, answered, confidence, 10 * copies));
    let scores = evaluate(&rows, &TOPICS).unwrap().scores;
    let (Intervals { accuracy, macro_f1, micro_f1, weighted_f1, nmi, ari, purity, answered, .. }, arts) =
        (&scores.intervals, &scores.classes[0]);
    let found =
        [*accuracy, *macro_f1, *micro_f1, *weighted_f1, *nmi, *ari, *purity, *answered, [arts.f1_low, arts.f1_high]];
    let expected = [
        [0.538, 0.622],
        [0.605, 0.693],
        [0.619, 0.7],
        [0.621, 0.7],
        [0.362, 0.431],
        [0.269, 0.364],
        [0.64, 0.72],
        [0.83, 0.888],
        [0.647, 0.746],
    ];
    assert!(found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 0.01), "{found:?}");
    let reversed = Vec::from_iter(rows.into_iter().rev());
    assert_eq!(evaluate(&reversed, &TOPICS).unwrap().scores.intervals.macro_f1, *macro_f1);
}

#[test]
fn the_threshold_for_a_precision_is_the_lowest_that_reaches_it() {
    let at = |target, rows: &[Row]| {
        let found =
            evaluate_with(Evaluator::new(Matching::Name, Some(target)), rows, &TOPICS).unwrap().precision.unwrap();
        (found.min_confidence, found.answered, found.accuracy)
    };
    // From the top: 29 right down to 0.93, and then 2, 5, 4 and 3 wrong.
    assert_eq!(at(0.95, &ROWS), (Some(0.93), 0.58, Some(1.0)));
    assert_eq!(at(0.9, &ROWS), (Some(0.82), 0.62, Some(29.0 / 31.0)));
    assert_eq!(at(0.5, &ROWS), (Some(0.55), 0.86, Some(29.0 / 43.0)));
    let dip = [("y", "a", true, 0.9, 1), ("x", "a", true, 0.8123, 9), ("y", "a", true, 0.8122, 1)];
    assert_eq!([at(0.9, &dip), at(0.91, &dip)], [(Some(0.8123), 10.0 / 11.0, Some(0.9)), (None, 0.0, None)]);
}

#[test]
fn labels_past_the_limit_are_refused() {
    let mut evaluator = Evaluator::default();
    (0..100_000).for_each(|label| evaluator.add(&label.to_string(), Some("a"), Some("a"), 1.0));
    assert_eq!(evaluator.finish(["a"]), Err(EvaluationError::TooManyLabels));
}

#[test]
fn json_has_the_figures_at_the_top_and_matched_topics_on_the_diagonal() {
    let json = serde_json::to_value(evaluate(&ROWS, &TOPICS).unwrap()).unwrap();
    assert_eq!((&json["accuracy"], &json["forced"]["accuracy"]), (&0.58.into(), &0.68.into()));
    assert_eq!(json["matching"], "one-to-one");
    assert_eq!(json["topic_labels"], serde_json::json!({"a": "arts", "b": "law", "c": "sport", "d": null}));
    let confusion = serde_json::json!({
        "labels": ["arts", "law", "sport"],
        "topics": ["a", "b", "c", "d", null],
        "counts": [[14, 3, 0, 5, 2], [0, 9, 4, 0, 4], [2, 0, 6, 0, 1]],
    });
    assert_eq!(json["confusion"], confusion);
}

#[test]
fn a_threshold_keeps_answers_at_or_above_it() {
    let rows = [("x", "a", true, 0.7, 3), ("y", "a", true, 0.69, 1), ("y", "b", false, 0.9, 4)];
    let thresholds = evaluate(&rows, &["a", "b"]).unwrap().scores.thresholds;
    let at = |edge| thresholds.iter().find(|t| t.min_confidence == edge).map(|t| (t.answered, t.accuracy)).unwrap();
    assert_eq!([at(0.6), at(0.7), at(0.8)], [(0.5, Some(0.75)), (0.375, Some(1.0)), (0.0, None)]);
}

#[test]
fn a_topic_with_a_labels_name_stands_for_it_even_when_another_fits_better() {
    let rows = [("économie", "x", true, 0.9, 5), ("law", "ÉCONOMIE", true, 0.9, 3), ("law", "x", true, 0.9, 2)];
    let scores = evaluate(&rows, &["ÉCONOMIE", "x"]).unwrap().scores;
    assert_eq!((scores.matching, scores.accuracy), (Matching::Name, 0.2));
    assert_eq!(scores.topic_labels["x"].as_deref(), Some("law"));

    let rows = [("US", "US", true, 0.9, 1), ("us", "us", true, 0.9, 1)];
    assert_eq!(evaluate(&rows, &["us", "US"]).unwrap().scores.accuracy, 1.0);
}

#[test]
fn degenerate_input_gives_figures_or_an_error() {
    assert_eq!(evaluate(&[], &TOPICS), Err(EvaluationError::NoDocuments));
    assert_eq!(evaluate(&ROWS, &["a", "b", "c"]), Err(EvaluationError::UnknownTopic("d".into())));
    let one = evaluate(&[("x", "a", true, f32::NAN, 1)], &["a"]).unwrap();
    assert_close(&figures(&one.scores), &[1.0; 9]);
    let none = evaluate(&[("x", "", false, 0.0, 2), ("y", "", false, 0.0, 2)], &["a"]).unwrap().scores;
    assert_close(&[none.accuracy, none.macro_f1, none.nmi, none.ari, none.purity, none.answered], &[0.0; 6]);
    assert_eq!((none.calibration_error, &none.topic_labels["a"]), (None, &None));
}

#[test]
fn best_match_equals_exhaustive_search_on_every_shape() {
    fn best_sum(counts: &[Vec<usize>], taken: u32) -> usize {
        let Some((row, rest)) = counts.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.map(|column| row[column] + best_sum(rest, taken | 1 << column)).fold(best_sum(rest, taken), usize::max)
    }
    let mut rng = Xoshiro256Plus::seed_from_u64(1);
    for case in 0..180 {
        let (rows, columns) = (case % 6, case / 6 % 6);
        let counts: Vec<Vec<usize>> = (0..rows).map(|_| (0..columns).map(|_| rng.gen_range(0..9)).collect()).collect();
        let matched = best_match(&counts);
        let distinct: std::collections::BTreeSet<_> = matched.iter().flatten().collect();
        assert_eq!((matched.len(), distinct.len()), (rows, rows.min(columns)));
        let sum: usize = counts.iter().zip(&matched).filter_map(|(row, &column)| Some(row[column?])).sum();
        assert_eq!(sum, best_sum(&counts, 0), "{counts:?}");
    }
}
