use serde_json::json;

use super::*;

const CSV: &str = "id,text,label\nk-9,\"The café \"\"Rosé\"\" opened; tea, cake & more\",food\n007,,\n\
                   z2,\"Late goal wins\nthe cup in Łódź\",sport\n";
const ROWS: [(&str, &str); 3] =
    [("k-9", "The café \"Rosé\" opened; tea, cake & more"), ("007", ""), ("z2", "Late goal wins\nthe cup in Łódź")];

#[test]
fn every_format_gives_the_same_rows() {
    let labels = [Some("food"), None, Some("sport")];
    let rows: Vec<_> =
        ROWS.iter().zip(labels).map(|((id, text), label)| json!({"id": id, "text": text, "label": label})).collect();
    let lines: String = rows.iter().map(|row| format!("{row}\n")).collect();
    let files = [
        ("a.csv", CSV.into()),
        ("a.CSV.gz", gzip(CSV.as_bytes())),
        ("a.jsonl.zst", zstd::encode_all(lines.as_bytes(), 1).unwrap()),
        ("no-extension", gzip(lines.as_bytes())),
        ("a.jsonl", lines.into()),
        ("a.json", serde_json::to_vec_pretty(&rows).unwrap()),
        ("wrapped.json", json!({"message": "ok", "articles": rows, "more": [1]}).to_string().into()),
        ("a.xlsx", fixture("rows.xlsx")),
        ("a.parquet", fixture("rows.parquet")),
        ("a.parquet.gz", gzip(&fixture("rows.parquet"))),
    ];
    for (name, bytes) in files {
        let documents = read(name, bytes);
        assert_eq!(pairs(&documents), ROWS, "{name}");
        assert!(documents.iter().map(|document| document.label.as_deref()).eq(labels), "{name}");
    }
}

#[test]
fn csv_as_people_save_it_reads_like_the_clean_file() {
    let separated = |by: &str| CSV.replace(", ", "\0").replace(',', by).replace('\0', ", ");
    let variants = [
        format!("\u{feff}{CSV}").into_bytes(),
        utf16(&format!("\u{feff}{}", separated("\t"))),
        CSV.replace('\n', "\r\n").into(),
        CSV.replace('\n', "\r").into(),
        CSV.trim_end().into(),
        separated("|").into(),
        format!("sep=;\n{}", separated(";")).into(),
        format!("Summary,,\nExported:,today,\n,,\n\n{CSV},,\n\n").into(),
        CSV.replacen("id,text,label", " ID , Text ,LABEL ", 1).into(),
        format!("{CSV}id,text,label\n").into(),
    ];
    for bytes in variants {
        assert_eq!(read("a.csv", &bytes), read("a.csv", CSV), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_title_joins_its_body_and_a_row_without_an_id_is_named_by_its_line() {
    let csv = "Headline,Body,Link,Published,Category\r\n\r\nRain,\"Wet\r\nday\",https://example.org/1,2024-03-01,cafe\u{301} \r\nSun,,,,\r\n";
    let documents = read("a.csv", csv);
    assert_eq!(pairs(&documents), [("a.csv:3", "Rain\n\nWet\nday"), ("a.csv:5", "Sun")]);
    let first = &documents[0];
    assert_eq!((first.title.as_deref(), first.url.as_deref()), (Some("Rain"), Some("https://example.org/1")));
    assert_eq!((first.date, first.label.as_deref()), ("2024-03-01T00:00Z".parse().ok(), Some("café")));
}

#[test]
fn a_label_column_never_reaches_the_text() {
    let options = InputOptions { label_field: Some("subject".into()), ..Default::default() };
    assert_eq!(read_with("a.csv", "subject,text\nphysics,atoms\n", &options).unwrap().0[0].text, "atoms");
}

#[test]
fn one_column_keeps_its_commas() {
    assert_eq!(pairs(&read("a.csv", "text\ntea, cake; more\n")), [("a.csv:2", "tea, cake; more")]);
}

#[test]
fn a_missing_column_is_explained() {
    assert_refused("a.csv", "nr;Inhalt\n1;a,b,c,d\n", r#"among ["nr", "Inhalt"]; name it with --text-field"#);
    assert_refused("a.csv", "a,b,c\n1,2,3\n4,text,6\n", "no text column");
    let options = InputOptions { id_field: Some("key".into()), ..Default::default() };
    assert!(read_with("a.csv", "key,key,text\n1,2,a\n", &options).unwrap_err().contains("more than one column"));
    assert!(read_with("a.csv", CSV, &options).unwrap_err().contains("--id-field"));
}

#[test]
fn a_stray_quote_costs_only_its_own_row() {
    let csv = "id,text\n1,\"open\n2,two\n3,\"three\"\n4,a,b\n5,\"open\n6,six";
    assert_refused("a.csv", csv, "a.csv, line 2: a quoted cell");
    let (documents, skips) = read_with("a.csv", csv, &skipping()).unwrap();
    assert_eq!(pairs(&documents), [("2", "two"), ("3", "three"), ("6", "six")]);
    assert!(skips.iter().map(|skip| &skip[..13]).eq(["a.csv, line 2", "a.csv, line 5", "a.csv, line 6"]));
}

#[test]
fn kept_fields_are_all_there_in_order() {
    let first = |name, bytes: &[u8]| read_with(name, bytes, &keeping()).unwrap().0.remove(0);
    let csv = first("a.csv", b"z,text,z,topic\n1,tea,2,mine\n");
    assert_eq!(json!(csv.fields).to_string(), r#"{"z":"1","text":"tea","z_3":"2","topic":"mine"}"#);
    let parquet = first("a.parquet", &fixture("rows.parquet"));
    assert!(parquet.fields.keys().eq(["ID", "tags", "Text", "label", "stars", "date"]));
    assert_eq!((&parquet.fields["tags"], &parquet.fields["stars"]), (&json!(["a", "b"]), &json!(5)));
    let xlsx = first("a.xlsx", &fixture("rows.xlsx"));
    assert_eq!(xlsx.fields["stars"], 5);
    assert_eq!([xlsx.date, parquet.date], ["2024-03-01T12:30Z".parse().ok(); 2]);
}

#[test]
fn a_sheet_without_text_is_listed() {
    let (_, skips) = read_with("a.xlsx", fixture("rows.xlsx"), &InputOptions::default()).unwrap();
    assert_eq!(skips, ["a.xlsx: sheet \"Notes\" has no text column"]);
}

#[test]
fn dates_that_cannot_be_read_are_counted_with_the_first() {
    let table = "text,date\na,2024-03-01\nb,01/02/2024\nc,\nd,soon\n";
    for ignore_dates in [false, true] {
        let options = InputOptions { ignore_dates, ..Default::default() };
        assert_eq!(read_with("a.csv", table, &options).unwrap().0.len(), 4);
        let message = options.unread_dates.message();
        let is_exact = |text: &str| text.starts_with("2 doc") && text.contains("01/02/2024") && text.contains("line 3");
        assert_eq!(message.as_deref().map(is_exact), (!ignore_dates).then_some(true), "{message:?}");
    }
}

#[test]
fn a_table_without_its_extension_is_known_by_its_header() {
    assert_eq!(pairs(&read("export", "id,\"Text\"\r\n1,tea")), [("1", "tea")]);
    assert_eq!(pairs(&read("export.txt", utf16("\u{feff}ID\tReview\n1\ttea"))), [("1", "tea")]);
    for lines in ["Sorry, review, later\ntea", "text\ntea", "1,000,000 cups\ntea"] {
        assert_eq!(read("lines.txt", lines).len(), 2, "{lines}");
    }
    let options = InputOptions { text_fields: vec!["Note".into()], ..Default::default() };
    assert_eq!(read_with("export", "note\ntea", &options).unwrap().0[0].text, "tea");
}

#[test]
fn the_rows_that_describe_a_surveys_columns_are_not_answers() {
    let survey = r#"Progress,Q2
Progress,What could we do better?
"{""ImportId"":""progress""}","{""ImportId"":""QID2_TEXT""}"
100,the parcel came late and wet
100,the tent leaks at the seams"#;
    assert_eq!(
        pairs(&read("a.csv", survey)),
        [("a.csv:4", "the parcel came late and wet"), ("a.csv:5", "the tent leaks at the seams")]
    );
}

#[test]
fn without_a_header_a_headline_before_the_prose_is_the_title() {
    let table = "1,Bank Holds Its Rates Again,the bank kept its rates for a month\n\
                 2,Striker Wins The Cup Final,a late goal settled the match at last\n";
    let documents = read("a.csv", table);
    assert_eq!((documents.len(), documents[0].title.as_deref()), (2, Some("Bank Holds Its Rates Again")));
    assert!(documents[1].text.starts_with("Striker") && documents[1].text.ends_with("at last"));
}
