use super::*;

#[test]
fn ids_keep_their_digits_and_rows_may_differ() {
    let rows = r#"{"id": 1.50, "text": "a\u00e9"}
{"id": 123456789012345678901234567890, "text": "b"}

{"Body": ["c", "d"], "extra": {"text": "no"}, "ID": "007"}
{"id": "x", "text": null}
{"id": "y", "text": "e", "title": "T"}
{"text": 42}"#;
    let long = "123456789012345678901234567890";
    let expected = [("1.50", "aé"), (long, "b"), ("007", "c\nd"), ("x", ""), ("y", "T\n\ne"), ("a.jsonl:7", "42")];
    assert_eq!(pairs(&read("a.jsonl", rows)), expected);
    assert_eq!(read_with("a.jsonl", rows, &keeping()).unwrap().0[1].fields["id"], long);
}

#[test]
fn pythons_nan_is_a_missing_value() {
    let documents = read("a.jsonl", r#"{"id": 1, "text": "NaN \"NaN\"", "label": NaN, "score": -Infinity}"#);
    assert_eq!((pairs(&documents), &documents[0].label), (vec![("1", "NaN \"NaN\"")], &None));
}

#[test]
fn a_post_with_replies_is_one_document() {
    assert_eq!(pairs(&read("a.json", r#"{"body": "a", "replies": [{"body": "b"}]}"#)), [("a.json:1", "a")]);
}

#[test]
fn dotted_paths_reach_inside() {
    let text_fields = vec!["post.head".into(), "post.parts.1".into(), "a.b".into()];
    let options = InputOptions { text_fields, id_field: Some("meta.key".into()), ..Default::default() };
    let row = r#"{"meta": {"key": 7}, "post": {"Head": "x", "parts": ["no", "y"]}, "a.b": "z"}"#;
    assert_eq!(pairs(&read_with("a.jsonl", row, &options).unwrap().0), [("7", "x\n\ny\n\nz")]);
}

#[test]
fn a_column_that_no_row_has_is_an_error_even_when_skipping() {
    let options = InputOptions { label_field: Some("kind".into()), ..skipping() };
    assert!(read_with("a.jsonl", r#"{"text": "a"}"#, &options).unwrap_err().contains("--label-field"));
    assert!(read_with("a.jsonl", r#"{"words": "a"}"#, &skipping()).unwrap_err().contains(r#"["words"]"#));
    let (documents, _) = read_with("a.jsonl", "{\"text\": \"a\"}\n{\"text\": \"b\", \"kind\": 3}", &options).unwrap();
    assert_eq!(documents[1].label.as_deref(), Some("3"));
}

#[test]
fn a_bad_row_stops_the_run_or_is_reported() {
    let rows = b"{\"text\": \"a\"}\n{\"text\": \"b\n7\n{\"text\": \"\xe9\"}\n{\"text\": \"c\"} x\n{\"text\": \"d\"}\n";
    assert_refused("a.jsonl", rows, "a.jsonl, line 2: not a valid JSON row");
    let (documents, skips) = read_with("a.jsonl", rows, &skipping()).unwrap();
    assert_eq!((pairs(&documents), skips.len()), (vec![("a.jsonl:1", "a"), ("a.jsonl:6", "d")], 4));
}

#[test]
fn rows_of_an_array_are_numbered_and_a_cut_array_is_refused() {
    assert_eq!(pairs(&read("a.json", r#"[{"text":"a]"},{"text":"\"}"}]"#)), [("a.json:1", "a]"), ("a.json:2", "\"}")]);
    assert_refused("a.json", r#"[{"text": "a"},"#, "cut short");
    assert_refused("a.json", "[{\"text\": \"a\"},\n{\"te", "line 2: the JSON is cut short");
}

#[test]
fn rich_text_is_its_pieces_and_an_indented_object_is_not_prose() {
    let row = r#"{"text": ["rates are", {"type": "bold", "text": "up"}]}"#;
    assert_eq!(words(&read("a.jsonl", row)[0]), "rates are up");
    let row =
        serde_json::json!([{"why": "the parcel came late and wet", "user": {"bio": "i walk in the hills a lot"}}]);
    assert_eq!(read("a.json", format!("{row:#}"))[0].text, "the parcel came late and wet");
}

#[test]
fn prose_inside_an_object_is_suggested_by_its_path() {
    let row = r#"{"key": "A-1", "fields": {"votes": 2, "summary": "the parcel came late and wet"}}"#;
    let export = format!(r#"{{"total": 1, "issues": [{row}]}}"#);
    assert_refused("a.jsonl", row, r#"["fields.summary"]"#);
    assert_refused("a.json", &export, r#"["fields.summary"]"#);
    let options = InputOptions { text_fields: vec!["fields.summary".into()], ..Default::default() };
    assert_eq!(read_with("a.json", export, &options).unwrap().0[0].text, "the parcel came late and wet");
}
