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
