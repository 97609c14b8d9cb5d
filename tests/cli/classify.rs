use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use super::*;

#[test]
fn each_row_gets_one_result_in_order_with_its_id_unchanged() {
    let desk = Desk::with_model();
    desk.write("rows.csv", format!("id,text\nk-9,{SPORT}\n007,\nz2,{HEALTH}\n"));
    let printed = desk.run("classify rows.csv");
    let rows = printed.rows();
    assert_eq!(column(&rows, "id"), ["k-9", "007", "z2"]);
    assert!(rows[0].as_object().unwrap().keys().eq(["id", "topic", "topic_id", "confidence", "similarity"]));
    assert!(rows[0]["topic_id"].is_u64() && rows[0]["topic_id"] != rows[2]["topic_id"]);
    assert_eq!((&rows[1]["topic"], &rows[1]["reason"]), (&Value::Null, &json!("no known words")));
    assert!(printed.notes.contains("classified 3 document(s); 1 with no matching topic"), "{}", printed.notes);
    assert!(desk.run("classify rows.csv --force").rows()[1]["topic"].is_string());
}

#[test]
fn a_text_can_be_ranked_explained_and_doubted() {
    let desk = Desk::with_model();
    let row = desk.run(&format!("classify --text '{HEALTH}' --top 3 --explain")).row();
    assert_eq!((row["top"].as_array().unwrap().len(), &row["top"][0]["topic"]), (3, &row["topic"]));
    assert!(row["words"].as_array().unwrap().contains(&json!("patients")), "{row}");
    let for_people = desk.run(&format!("classify --text '{HEALTH}' --explain --format table")).out;
    assert!(for_people.starts_with(row["topic"].as_str().unwrap()) && for_people.contains("because of: "));
    let mixed = desk.run("classify --text 'team profit patients software minister' --min-confidence 0.99").row();
    assert_eq!(mixed["reason"], "low confidence");
}

#[test]
fn standard_input_is_answered_line_by_line() {
    let desk = Desk::with_model();
    let mut child = desk.command("classify -q").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for id in ["stdin:1", "stdin:2"] {
        writeln!(child.stdin.as_mut().unwrap(), "{SPORT}").unwrap();
        assert_eq!(json_lines(&answers.next().unwrap().unwrap())[0]["id"], id);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn kept_columns_are_never_overwritten() {
    let desk = Desk::with_model();
    desk.write("rows.csv", format!("ID,Text,Topic,latenta_topic,CONFIDENCE\n007,{SPORT},mine,also mine,high\n"));
    let rows = csv_rows(&desk.run("classify rows.csv --keep-fields --format csv").out, b',');
    let header =
        "ID Text Topic latenta_topic CONFIDENCE latenta_latenta_topic topic_id latenta_confidence similarity reason";
    assert_eq!(rows[0].join(" "), header);
    assert_eq!(rows[1][..5], ["007", SPORT, "mine", "also mine", "high"]);
    assert_eq!(desk.run("classify rows.csv").row()["topic"], rows[1][5]);

    let mine = json!({"id": 7, "text": SPORT, "topic": {"deep": [1, "two"]}});
    desk.write("row.jsonl", mine.to_string());
    let row = desk.run("classify row.jsonl --keep-fields").row();
    assert!(
        ["id", "text", "topic"].iter().all(|key| row[key] == mine[key]) && row["latenta_topic"].is_string(),
        "{row}"
    );
}

#[test]
fn subtopics_and_runners_up_have_columns_of_their_own() {
    let desk = Desk::new();
    desk.run("fit train.jsonl --topics 2 --subtopics 2");
    let row = desk.run(&format!("classify --text '{SPORT}' --top 9")).row();
    let rows = csv_rows(&desk.run(&format!("classify --text '{SPORT}' --top 9 --format csv")).out, b',');
    let cell = |name: &str| rows[1][rows[0].iter().position(|column| column == name).unwrap()].clone();
    assert_eq!((&row["subtopic"], &row["top"][0]["topic"]), (&json!(cell("subtopic")), &json!(cell("top_1"))));
    assert_eq!(rows[0].last().unwrap(), "top_2_confidence");
}

#[test]
fn a_batch_of_foreign_texts_ends_with_a_hint() {
    let desk = Desk::with_model();
    let recipe = "Simmer lentils in water with cumin, turmeric, ginger and garlic for an hour, stirring gently until \
                  creamy, then season with lemon, scatter coriander leaves and ladle over steamed basmati rice\n";
    desk.write("recipes.txt", recipe.repeat(50));
    assert!(desk.run("classify recipes.txt").notes.contains("latenta update"));
    assert!(!desk.run("classify test.jsonl").notes.contains("latenta update"));
}

#[test]
fn a_text_on_two_subjects_shows_both_and_a_plain_one_only_its_own() {
    let desk = Desk::with_model();
    let items = input::read(desk.path("test.jsonl")).unwrap();
    let of = |label: &'static str| {
        items.iter().filter(move |item| item.label.as_deref() == Some(label)).map(|item| &item.text)
    };
    let pairs = Vec::from_iter(of("sport").zip(of("health")));
    desk.write(
        "two.jsonl",
        to_json_lines(pairs.iter().map(|(sport, health)| json!({"text": format!("{sport} {health}")}))),
    );
    let [sport, health] =
        [SPORT, HEALTH].map(|text| desk.run(&format!("classify --text '{text}'")).row()["topic_id"].take());
    let shows_both = |(row, (first, second)): &(&Value, &(&String, &String))| {
        let share =
            |id: &Value| row["mix"].as_array().unwrap().iter().find(|part| part["topic_id"] == *id)?["share"].as_f64();
        let expected = first.len() as f64 / (first.len() + second.len()) as f64;
        share(&sport)
            .zip(share(&health))
            .is_some_and(|(a, b)| (a - expected).abs() < 0.2 && (a + b - 1.0).abs() < 0.001)
    };
    assert!(desk.run("classify two.jsonl --mix").rows().iter().zip(&pairs).filter(shows_both).count() >= 10);
    let is_plain =
        |row: &&Value| row["mix"] == json!([{"topic": row["topic"], "topic_id": row["topic_id"], "share": 1.0}]);
    assert!(desk.run("classify test.jsonl --mix").rows().iter().filter(is_plain).count() >= 55);

    desk.write("rows.csv", format!("text,Mix\n{SPORT},mine\n,also\n"));
    let rows = csv_rows(&desk.run("classify rows.csv --mix --keep-fields --format csv").out, b',');
    assert_eq!(rows[0][..5], ["text", "Mix", "latenta_mix", "mix_1", "mix_1_share"]);
    assert_eq!((&*rows[1][1], &*rows[1][4], &*rows[2][2]), ("mine", "1.0", "100% (no topic)"));
    assert!(desk.run(&format!("classify --text '{SPORT}' --mix --format table")).out.contains("mix: 100% "));
}
