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
    fs::hard_link(desk.path("test.jsonl"), desk.path("linked.jsonl")).unwrap();
    desk.refuses("classify test.jsonl -o linked.jsonl", "also an input");
    desk.write("in/more/rows.csv", "text\ngoal");
    desk.refuses("classify in -o in/more/rows.csv", "also an input");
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

#[test]
fn a_workbook_keeps_every_cell_and_csv_says_how_many_it_changed() {
    use calamine::{Data, Reader};
    let desk = Desk::with_model();
    let row = json!({
        "id": "007", "text": "@helpdesk goal", "sum": "=1+1", "lines": " a\r\nb_x000D_ ", "stars": -2.5, "seen": true,
        "long": 1234567890123456789u64, "none": null,
    });
    desk.write("in.jsonl", row.to_string());
    assert!(!desk.run("classify in.jsonl --keep-fields -o out.xlsx").notes.contains("apostrophe"));
    let sheet = calamine::open_workbook_auto(desk.path("out.xlsx")).unwrap().worksheet_range_at(0).unwrap().unwrap();
    let (rows, text) = (Vec::from_iter(sheet.rows()), |text: &str| Data::String(text.into()));
    assert_eq!((rows.len(), &rows[0][1], &rows[0][8]), (2, &text("text"), &text("topic")));
    assert_eq!(rows[1][..4], ["007", "@helpdesk goal", "=1+1", " a\r\nb_x000D_ "].map(text));
    assert_eq!(rows[1][4..8], [Data::Float(-2.5), Data::Bool(true), text("1234567890123456789"), Data::Empty]);

    let notes = desk.run("classify in.jsonl --keep-fields -o out.csv").notes;
    assert!(notes.contains("2 cell(s) got a leading apostrophe") && notes.contains(".xlsx"), "{notes}");
    desk.write("long.jsonl", json!({"text": "goal ".repeat(7000)}).to_string());
    desk.refuses("classify long.jsonl --keep-fields -o out.xlsx", "32,767 characters");
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let desk = Desk::with_model();
    desk.write("other.latenta", desk.bytes("model.latenta"));
    desk.write("store.csv", b"SQLite format 3\0");
    for _ in 0..2 {
        for line in ["report test.jsonl -o page.html", "classify test.jsonl -o rows.xlsx", "vectors --terms -o a.npy"] {
            desk.run(line);
        }
    }
    desk.refuses("report test.jsonl -o other.latenta", "holds a model");
    desk.refuses("report test.jsonl -o train.jsonl", "holds rows");
    desk.refuses("classify test.jsonl -o store.csv", "holds a library");
    desk.refuses("fit test.jsonl -o new.latenta --assignments store.csv", "holds a library");
    for name in ["other.latenta", "page.html", "rows.xlsx", "a.npy"] {
        desk.refuses(&format!("classify test.jsonl -o {name} --format csv"), "would be lost");
    }
    assert!(Model::load(desk.path("other.latenta")).unwrap().save(desk.path("store.csv")).is_err());
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_owner_and_permissions_and_a_read_only_one_stays() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let desk = Desk::with_model();
    let path = desk.path("out.csv");
    desk.write("out.csv", "old");
    // Only root may do this; for anyone else the owner to keep is themselves.
    let _ = chown(&path, Some(4321), Some(4321));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let access = || fs::metadata(&path).map(|found| (found.uid(), found.gid(), found.mode())).unwrap();
    let before = access();
    desk.run("classify test.jsonl -o out.csv");
    assert!(access() == before && desk.text("out.csv").contains("topic"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o440)).unwrap();
    desk.refuses("classify train.jsonl -o out.csv", "read-only");
}

#[cfg(unix)]
#[test]
fn standard_output_by_name_is_added_to() {
    let desk = Desk::with_model();
    desk.write("log", "earlier\n");
    let log = fs::File::options().append(true).open(desk.path("log")).unwrap();
    Printed::of(desk.command("classify --text goal -o /dev/stdout --format csv").stdout(log).output().unwrap());
    assert!(desk.text("log").starts_with("earlier\nid,topic"));
}

#[test]
fn a_killed_run_leaves_no_file_behind() {
    let desk = Desk::with_model();
    let before = desk.files();
    let mut child = desk.command("classify -o out.csv").stdin(Stdio::piped()).spawn().unwrap();
    // Far more than the pipe and the reader hold, so the output has been started when this returns.
    let rows = format!("{SPORT}\n").repeat(50_000);
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), rows.as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(desk.files() == before);
}
