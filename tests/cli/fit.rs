use super::*;

#[test]
fn the_model_file_is_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    let models = [1, 2, 8].map(|threads| {
        desk.run(&format!("fit train.jsonl --subtopics 2 --threads {threads}"));
        desk.bytes("model.latenta")
    });
    assert!(models[0] == models[1] && models[0] == models[2]);
}

#[test]
fn every_option_reaches_the_library() {
    use latenta::lsa::{Centering, Dims, Weighting};
    let desk = Desk::new();
    desk.write("stop.txt", "\u{feff}# not these\r\nminister\r\nteam coach # sport\r\n");
    desk.run(
        "fit train.jsonl --topics 4 --subtopics 2 --min-topic-size 3 --language en --stop-words stop.txt --min-df 2 \
         --max-df 0.4 --max-terms 700 --weighting log --centering centered --dims 20 --no-refine --keep-examples \
         --sample-size 200 --seed 7",
    );
    let params = Model::params().topics(4).subtopics(2).min_topic_size(3).language("en".parse().unwrap());
    let params = params.stop_words(["minister", "team", "coach"].map(String::from).into()).min_df(2).max_df(0.4);
    let params = params.max_terms(700).weighting(Weighting::Log).centering(Centering::Centered).dims(Dims::Fixed(20));
    let mut model = params.refine(false).keep_examples(true).sample_size(200).seed(7).fit(news()).unwrap();
    model.set_text_fields(vec!["text".into()]);
    assert!(desk.bytes("model.latenta") == model.to_bytes());
}

#[test]
fn it_prints_excerpts_that_the_model_does_not_keep_and_assigns_as_classify_does() {
    let desk = Desk::new();
    let printed = desk.run("fit train.jsonl --topics 5 --assignments topics.jsonl --report report.html");
    assert!(printed.notes.contains("saved model.latenta: 5 topic(s) from 240 document(s)"), "{}", printed.notes);
    let (fitted, saved) = (printed.rows(), desk.run("topics").rows());
    assert_eq!(column(&fitted, "name"), column(&saved, "name"));
    assert!(fitted[0]["examples"][0]["text"].is_string() && saved[0]["examples"][0]["text"].is_null());
    assert_eq!(desk.text("topics.jsonl"), desk.run("classify train.jsonl").out);
    assert!(desk.text("report.html").contains(fitted[0]["name"].as_str().unwrap()));
}

#[test]
fn categories_and_labels_name_the_topics() {
    let desk = Desk::new();
    desk.write("names.toml", "[sport]\nwords = ['team', 'match']\n[opera]\nwords = ['aria']\n");
    let printed = desk.run("fit train.jsonl --categories names.toml --topics 6");
    assert_eq!(column(&printed.rows(), "name")[..2], ["sport", "opera"]);
    assert!(printed.notes.contains("no document belongs to the category \"opera\""), "{}", printed.notes);
    desk.run("fit train.jsonl --use-labels");
    assert_eq!(desk.run(&format!("classify --text '{HEALTH}'")).row()["topic"], "health");
}

#[test]
fn bad_options_and_outputs_are_refused_before_any_input_is_read() {
    let desk = Desk::new();
    desk.write("broken.jsonl", "{broken");
    desk.write("notes.txt", "my only copy");
    for (options, words) in [
        ("--topics 0", "topics is 0"),
        ("--topics many", "auto or a whole number"),
        ("--max-df 50", "at most 1"),
        ("--language klingon", "one of"),
        ("--categories none.toml", "none.toml"),
        ("--stop-words none.txt", "none.txt"),
        ("-o nowhere/m.latenta", "can't write nowhere/m.latenta"),
        ("-o .", "can't write ."),
        ("-o notes.txt --overwrite", "is not a model"),
        ("--assignments a.doc", "end it in .jsonl"),
        ("--assignments nowhere/a.csv", "can't write"),
        ("--assignments broken.jsonl", "also an input"),
        ("--assignments a.csv -o ./a.csv", "two outputs"),
        ("--report notes.txt", ".html"),
    ] {
        desk.refuses(&format!("fit broken.jsonl {options}"), words);
    }
}

#[test]
fn a_failed_fit_leaves_the_old_model_and_no_other_file() {
    let desk = Desk::with_model();
    desk.write("empty.txt", "and of the\nthe and\n");
    desk.refuses("fit empty.txt --assignments a.csv --report r.html", "no terms are left");
}

#[test]
fn a_sheet_from_suggest_comes_back_as_labels() {
    let desk = Desk::new();
    // An id that begins with = gets an apostrophe in a CSV sheet.
    let rows = news()
        .into_iter()
        .map(|document| serde_json::json!({"ticket": format!("={}", document.id), "text": document.text}));
    desk.write("plain.jsonl", to_json_lines(rows));
    desk.run("suggest plain.jsonl --id-field ticket --count 20 -o sheet.csv");
    let sheet = csv_rows(desk.text("sheet.csv").trim_start_matches('\u{feff}'), b',');
    assert!(sheet[0] == ["id", "label", "text"] && sheet.len() == 21 && sheet[1][1].is_empty());
    let label = |id: &str| news().into_iter().find(|document| id.ends_with(&document.id)).unwrap().label.unwrap();
    let filled = String::from_iter(sheet[1..].iter().map(|row| format!("{};{}\n", row[0], label(&row[0]))));
    desk.write("filled.csv", format!("ID;Label\n{filled}nowhere;sport\n"));
    let notes = desk.run("fit plain.jsonl --id-field ticket --labels filled.csv").notes;
    assert!(
        ["used 20 of 21 labels", "\"nowhere\"", "expect an accuracy"].iter().all(|words| notes.contains(words)),
        "{notes}"
    );
    assert!(desk.run("evaluate test.jsonl").row()["forced"]["accuracy"].as_f64().unwrap() > 0.9);
}

#[test]
fn the_built_in_sections_need_no_documents_and_can_be_printed_for_editing() {
    let desk = Desk::new();
    desk.write("mine.toml", desk.run("categories news").out);
    let [built_in, own] =
        ["news", "mine.toml"].map(|categories| desk.run(&format!("fit --categories {categories}")).rows());
    assert_eq!(column(&built_in, "name"), column(&own, "name"));
    assert_eq!(desk.run(&format!("classify --text '{HEALTH}'")).row()["topic"], "Health");
}

#[test]
fn an_update_can_be_a_dry_run_and_take_a_window_by_date() {
    let desk = Desk::with_model();
    let date = |index: usize| ["2024-01-10", "2024-03-10", "2024-03-20", ""][index % 4];
    let rows = news()
        .into_iter()
        .enumerate()
        .map(|(index, document)| serde_json::json!({"text": document.text, "date": date(index)}));
    desk.write("dated.jsonl", to_json_lines(rows));
    let before = desk.files();
    let printed = desk.run("update dated.jsonl --since 2024-03-01 --dry-run");
    assert!(
        printed.notes.contains("using the 120 document(s)") && printed.notes.contains("left out 60"),
        "{}",
        printed.notes
    );
    assert!(printed.rows().len() == 5 && desk.files() == before);
    desk.refuses("update dated.jsonl --since 30d", "no document is dated");
    desk.write("empty.jsonl", "");
    desk.refuses("update empty.jsonl", "no documents");
}

#[test]
fn renames_made_while_an_update_runs_are_kept() {
    let desk = Desk::with_model();
    let start = |line: &str| {
        desk.command(line).stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap()
    };
    let mut running = vec![start("update test.jsonl")];
    running.extend((0..5).map(|id| start(&format!("topics rename {id} desk{id}"))));
    assert!(running.iter_mut().all(|child| child.wait().unwrap().success()));
    assert_eq!(column(&desk.run("topics").rows(), "name"), ["desk0", "desk1", "desk2", "desk3", "desk4"]);
    assert_eq!(Model::load(desk.path("model.latenta")).unwrap().summary().documents, 60);
}
