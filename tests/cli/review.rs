use serde_json::json;

use super::*;

#[test]
fn edits_change_the_answers_and_are_not_lost_to_a_new_fit() {
    let desk = Desk::with_model();
    let answer = |text: &str| desk.run(&format!("classify --text '{text}'")).row();
    let (sport, health) = (answer(SPORT)["topic_id"].clone(), answer(HEALTH)["topic_id"].clone());
    desk.run(&format!("topics rename {sport} 'Body and sport'"));
    desk.run(&format!("topics merge {sport} {health} -m model.latenta"));
    assert_eq!((&answer(HEALTH)["topic"], desk.run("topics").rows().len()), (&json!("Body and sport"), 4));

    desk.refuses("topics rename 99 other", "no topic 99");
    desk.refuses(&format!("topics merge {sport} {sport}"), "two or more");
    desk.refuses("fit train.jsonl", "--overwrite");
    desk.run("update train.jsonl test.jsonl -o copy.latenta");
    desk.refuses("update train.jsonl -o copy.latenta", "--overwrite");
    desk.run("update train.jsonl test.jsonl");
    assert_eq!(answer(HEALTH)["topic"], "Body and sport");
    desk.run("fit train.jsonl --overwrite");
    assert_ne!(answer(HEALTH)["topic"], "Body and sport");
}

#[test]
fn subtopics_are_a_tree_and_in_csv_have_a_parent() {
    let desk = Desk::new();
    desk.run("fit train.jsonl --topics 2 --subtopics 2");
    let topics = desk.run("topics").rows();
    let name = topics[0]["subtopics"][1]["name"].as_str().unwrap();
    assert!(desk.run("topics --format table").out.contains(&format!("└ {name}")));
    let rows = csv_rows(&desk.run("topics --format csv").out, b',');
    assert_eq!(rows[0], ["id", "name", "size", "terms", "examples", "parent_id"]);
    assert_eq!([&rows[3][1], &rows[3][5]], [name, &topics[0]["id"].to_string()]);
}

#[test]
fn lookalikes_are_those_of_the_library() {
    let desk = Desk::new();
    desk.run("fit train.jsonl --topics 12 --dims 4");
    let pairs = Model::load(desk.path("model.latenta")).unwrap().lookalikes();
    assert_eq!(
        column(&desk.run("topics lookalikes").rows(), "other_id"),
        Vec::from_iter(pairs.iter().map(|pair| pair.1))
    );
    assert!(desk.run("topics").notes.contains(&format!("merge {} {}", pairs[0].0, pairs[0].1)));
}

#[test]
fn update_prints_what_appeared_and_prunes_only_when_asked() {
    let desk = Desk::new();
    let rest = news().into_iter().filter(|item| item.label.as_deref() != Some("sport"));
    desk.write("rest.jsonl", to_json_lines(rest.map(|item| json!({"text": item.text}))));
    let before = desk.run("fit rest.jsonl --topics 4").rows();
    let changes = desk.run("update train.jsonl").rows();
    assert_eq!(column(&changes, "name")[..4], column(&before, "name"));
    assert_eq!(column(&changes, "change")[4..], ["appeared"]);
    assert_eq!(desk.run("update rest.jsonl -o kept.latenta").rows()[4]["change"], "quiet");
    assert_eq!(desk.run("update rest.jsonl --prune").rows()[4]["change"], "pruned");
    assert_eq!(desk.run("topics").rows().len(), 4);
}

#[test]
fn a_library_is_an_input_like_any_other() {
    let desk = Desk::with_model();
    desk.run("library -l news.db -m model.latenta add train.jsonl");
    assert_eq!(desk.run("classify news.db").out, desk.run("classify train.jsonl").out);
    assert_eq!(desk.run("evaluate news.db").row()["documents"], 240);
    assert!(desk.run("update news.db test.jsonl").notes.contains("300 document(s)"));
}
