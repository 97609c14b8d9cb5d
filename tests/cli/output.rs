use std::process::Stdio;

use serde_json::json;

use super::*;

#[test]
fn every_format_holds_the_same_rows_over_many_batches() {
    let desk = Desk::with_model();
    let id = |n: usize| format!("{n}: \"é\", a\\b;\t\r\nc");
    desk.write(
        "in.jsonl",
        to_json_lines((0..9000).map(|n| json!({"id": id(n), "text": (["goal", "", "vote"][n % 3])}))),
    );
    let rows = desk.run("classify in.jsonl").rows();
    assert_eq!(column(&rows, "id"), Vec::from_iter((0..9000).map(id)));
    desk.run("classify in.jsonl -o out.JSON");
    assert_eq!(serde_json::from_str::<Vec<Value>>(&desk.text("out.JSON")).unwrap(), rows);
    for (name, delimiter) in [("out.csv", b','), ("out.tsv", b'\t')] {
        desk.run(&format!("classify in.jsonl -o {name}"));
        let table = csv_rows(&desk.text(name), delimiter);
        let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string().replace("null", ""), str::to_owned);
        let expected = rows.iter().map(|row| Vec::from_iter(table[0].iter().map(|key| cell(&row[key]))));
        assert!(expected.eq(table[1..].iter().cloned()), "{name}");
    }
}

#[test]
fn no_rows_still_make_a_valid_file() {
    let desk = Desk::with_model();
    assert_eq!(desk.run("classify --format json").row(), json!([]));
    assert_eq!(desk.run("classify --format csv").out, "id,topic,topic_id,confidence,similarity,reason\r\n");
}

#[test]
fn csv_is_safe_in_a_spreadsheet() {
    let desk = Desk::with_model();
    let row = json!({
        "id": "=1+1", "text": "@SUM(A1)", "=head": " +cmd|x", "dash": "-2+3", "tab": "\t=A1", "list": ["=A1", "b"],
        "number": -2.5, "digits": "-1,250.5", "power": "-1e-5", "deep": {"a": ["\"x\"\n"]},
    });
    desk.write("in.jsonl", row.to_string());
    desk.run("classify in.jsonl --keep-fields -o out.csv");
    let text = desk.text("out.csv");
    assert!(text.starts_with("\u{feff}id,text,'=head,") && text.ends_with("\r\n"), "{text}");
    let expected = r#"'=1+1¦'@SUM(A1)¦' +cmd|x¦'-2+3¦'	=A1¦'=A1, b¦-2.5¦-1,250.5¦-1e-5¦{"a":["\"x\"\n"]}"#;
    assert_eq!(csv_rows(&text, b',')[1][..10].join("¦"), expected);
}

#[test]
fn a_column_that_csv_cannot_take_any_more_is_an_error() {
    let desk = Desk::with_model();
    desk.write("wider.jsonl", r#"{"text": "goal", "extra": 1}"#);
    desk.refuses("classify test.jsonl wider.jsonl --keep-fields -o out.csv", "\"extra\"");
}

#[test]
fn users_text_cannot_steer_a_terminal() {
    let desk = Desk::with_model();
    let text = format!("\u{1b}[2J\u{9b}\u{202e}goal\u{7}\r\n{}", "long ".repeat(500));
    desk.write("in.jsonl", json!({"id": text, "text": text, "label": text, text.clone(): 1}).to_string());
    desk.run("topics rename 0 'a\u{1b}[31m\u{202e}b' -q");
    for line in
        ["classify in.jsonl", "classify in.jsonl --keep-fields", "evaluate in.jsonl", "topics", "topics rename 0 c"]
    {
        let Printed { out, notes } = desk.run(&format!("{line} --format table"));
        for line in out.split('\n').chain(notes.split('\n')) {
            assert!(!line.contains(|c: char| c.is_control() || c == '\u{202e}') && line.len() < 600, "{line:?}");
        }
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::with_model();
    for line in
        ["classify test.jsonl", "topics -q", "evaluate test.jsonl", "completions bash", "fit test.jsonl -o new.latenta"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(!Printed::of(output).notes.contains("error"), "{line}");
    }
    assert!(Model::load(desk.path("new.latenta")).is_ok());
}

#[test]
fn an_output_replaces_neither_an_input_nor_the_model() {
    let desk = Desk::with_model();
    desk.refuses("classify test.jsonl -o ./test.jsonl", "also an input");
    desk.refuses("classify test.jsonl -o model.latenta --format csv", "also an input");
    desk.refuses("classify --text goal -o model.latenta --format csv", "also an input");
    desk.refuses("evaluate test.jsonl --predictions test.jsonl", "also an input");
    if cfg!(target_os = "linux") {
        let input = fs::File::options().append(true).open(desk.path("test.jsonl")).unwrap();
        let output = desk.command("classify test.jsonl").stdout(input).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("also an input"));
    }
    desk.refuses("update train.jsonl -o train.jsonl --overwrite", "not a model");
}
