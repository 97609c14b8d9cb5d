use serde_json::json;

use super::*;

#[test]
fn the_figures_and_predictions_agree_with_a_count_by_hand() {
    let desk = Desk::with_model();
    let rows = [(SPORT, "a"), (SPORT, "a"), (SPORT, "b"), (HEALTH, "b"), ("vrek", "b"), (HEALTH, " ")];
    desk.write("in.jsonl", to_json_lines(rows.map(|(text, label)| json!({"text": text, "label": label}))));
    let printed = desk.run("evaluate in.jsonl --predictions each.jsonl -q");
    let scores = printed.row();
    let figures = ["documents", "unlabelled", "accuracy", "answered", "matching"].map(|key| scores[key].clone());
    assert_eq!(json!(figures), json!([5, 1, 0.6, 0.8, "one-to-one"]));
    assert_eq!(
        (scores["macro_f1"].as_f64(), scores["forced"]["answered"].as_f64()),
        (Some((0.8 + 0.5) / 2.0), Some(1.0))
    );
    assert!(printed.notes.contains("1 of 6 documents have no label"), "{}", printed.notes);
    let each = json_lines(&desk.text("each.jsonl"));
    assert_eq!(json!(column(&each, "predicted_label")), json!(["a", "a", "a", "b", null]));
    assert_eq!(column(&each, "correct"), [true, true, false, true, false]);

    let report = desk.run("evaluate in.jsonl --format table").out;
    for part in ["one to one", "0.650", "Confusion:", "Confusion, forced", "--min-confidence"] {
        assert!(report.contains(part), "{part}: {report}");
    }
}

#[test]
fn topics_with_the_labels_names_are_matched_by_name() {
    let desk = Desk::new();
    desk.run("fit train.jsonl --use-labels");
    desk.write("swapped/health/1.txt", SPORT);
    desk.write("swapped/sport/1.txt", HEALTH);
    let scores = desk.run("evaluate swapped").row();
    assert_eq!((&scores["matching"], &scores["accuracy"]), (&json!("name"), &json!(0.0)));
}

#[test]
fn input_without_labels_names_the_remedy() {
    let desk = Desk::with_model();
    desk.write("in.csv", format!("text,desk\n{SPORT},sport\n"));
    desk.refuses("evaluate in.csv --predictions each.csv", "--label-field");
    assert_eq!(desk.run("evaluate in.csv --label-field desk").row()["documents"], 1);
}

#[test]
fn both_levels_are_scored_and_the_one_that_fits_is_named() {
    let desk = Desk::new();
    desk.run("fit train.jsonl --topics 2 --subtopics 3");
    let answers = desk.run("classify train.jsonl --keep-fields --force").rows();
    for (key, level) in [("topic", "topics"), ("subtopic", "subtopics")] {
        let label = |row: &Value| json!({"text": row["text"], "label": format!("about {}", row[key])});
        desk.write("in.jsonl", to_json_lines(answers.iter().map(label)));
        let scores = desk.run("evaluate in.jsonl --predictions each.jsonl").row();
        let (best, correct) =
            if key == "topic" { (&scores, "correct") } else { (&scores["subtopics"], "subtopic_correct") };
        assert_eq!((&scores["best_level"], &best["forced"]["accuracy"]), (&json!(level), &json!(1.0)));
        let right =
            column(&json_lines(&desk.text("each.jsonl")), correct).iter().filter(|right| **right == true).count();
        assert_eq!(best["accuracy"], right as f64 / 240.0);
        assert!(
            desk.run("evaluate in.jsonl --format table").out.contains(&format!("The {level} fit the labels better"))
        );
    }
    let merged = desk.run("evaluate train.jsonl --matching many-to-one").row();
    assert_eq!(merged["subtopics"]["accuracy"], merged["subtopics"]["purity"]);
}

#[test]
fn two_models_are_compared_on_the_documents_where_they_differ() {
    let desk = Desk::with_model();
    desk.run("fit train.jsonl --topics 2 -o two.latenta");
    let [five, two] = ["model", "two"].map(|name| {
        desk.run(&format!("evaluate test.jsonl -m {name}.latenta --predictions each.jsonl"));
        Vec::from_iter(
            column(&json_lines(&desk.text("each.jsonl")), "correct").iter().map(|right| f64::from(*right == true)),
        )
    });
    let gains = Vec::from_iter(five.iter().zip(&two).map(|(five, two)| five - two));
    let [won, lost] = [1.0, -1.0].map(|wanted| gains.iter().filter(|&&gain| gain == wanted).count());
    let found = desk.run("evaluate test.jsonl --against two.latenta").row()["comparison"].take();
    assert_eq!(
        json!([found["only_model_right"], found["only_against_right"], found["significant"]]),
        json!([won, lost, true])
    );
    // The normal interval of a mean of paired differences.
    let mean = gains.iter().sum::<f64>() / 60.0;
    let reach = 1.96 * gains.iter().map(|gain| (gain - mean).powi(2)).sum::<f64>().sqrt() / 60.0;
    for (end, expected) in [mean - reach, mean + reach].into_iter().enumerate() {
        assert!((found["accuracy"]["interval"][end].as_f64().unwrap() - expected).abs() < 0.025, "{found}");
    }
    let same = desk.run("evaluate test.jsonl --against model.latenta --format table").out;
    assert!(same.contains("could be chance") && same.contains("p = 1.000"), "{same}");
    desk.refuses("evaluate test.jsonl --against two.latenta --predictions two.latenta", "two.latenta");
}

#[test]
fn the_threshold_for_a_precision_gives_that_precision() {
    let desk = Desk::with_model();
    let start = |document: Document| json!({"text": Vec::from_iter(document.text.split(' ').take(3)).join(" "), "label": document.label});
    desk.write("in.jsonl", to_json_lines(news().into_iter().map(start)));
    let found = desk.run("evaluate in.jsonl --precision 0.98").row()["precision"].take();
    let then = desk.run(&format!("evaluate in.jsonl --min-confidence {}", found["min_confidence"])).row();
    let [accuracy, answered] = ["accuracy", "answered"].map(|key| then[key].as_f64().unwrap());
    assert!(found["answered"] == answered && answered < 0.9 && accuracy / answered >= 0.98, "{found}");
    desk.refuses("evaluate in.jsonl --precision 95", "at most 1");
}
