//! Finding the header, the text and the dates of tables as they are really exported.

use super::*;

const SENTENCES: [&str; 3] =
    ["the parcel came late and wet", "my kettle leaks from the base", "we were charged twice this month"];

/// The columns that are read as the text, and the prose that is left out.
fn chosen(name: &str, bytes: impl AsRef<[u8]>) -> [Vec<String>; 2] {
    let options = InputOptions::default();
    read_with(name, bytes, &options).unwrap();
    let table = options.columns_read.tables().remove(0);
    [table.text_fields, table.left_out]
}

/// A header and 30 rows, in which `$` is a sentence and `#` the row's number.
fn table(header: &str, row: &str) -> String {
    let fill = |n: usize| row.replace('$', &format!("{} {n}", SENTENCES[n % 3])).replace('#', &n.to_string()) + "\n";
    format!("{header}\n{}", String::from_iter((0..30).map(fill)))
}

#[test]
fn real_exports_give_their_prose_after_their_title() {
    for (name, expected) in [
        ("zotero_like.csv", &["Title", "Abstract Note"][..]),
        ("jira_like.csv", &["Summary", "Description"]),
        ("jira_dup_comment.csv", &["Summary", "Description"]),
        ("survey_one_column.csv", &["What should we improve?"]),
        ("forgot_field.csv", &["title", "details"]),
        ("header_hijack.csv", &["details"]),
    ] {
        let bytes = case(&format!("tables/{name}"));
        assert_eq!(chosen(name, &bytes), [expected, &[]], "{name}");
        assert_eq!(read(name, &bytes).len(), bytes.trim_ascii().split(|&byte| byte == b'\n').count() - 1, "{name}");
    }
}

#[test]
fn cells_outweigh_names() {
    for (header, row, texts, left_out) in [
        ("Nr,Anliegen,Name", "#,$,Ash Birch Elm Oak#", "Anliegen", ""),
        ("Review,Likes,Dislikes", "5,$,$", "Likes Dislikes", ""),
        ("Document,Issue,Narrative", "#.pdf,there was a problem with a fee,$", "Narrative", ""),
        ("Title,Body", "Ms,$", "Body", ""),
        (
            "Source_title,Article_Title,Abstract,Funding",
            "Tea Times,Tea Study #,$ $,$",
            "Article_Title Abstract",
            "Funding",
        ),
        ("text,reply", "$,$ $", "text", "reply"),
        ("comment,details", "$,$ $", "comment details", ""),
        ("Comment,n,Comment", "$,#,$", "Comment", ""),
        ("编号,内容", "#,央行今天决定维持利率不变#", "内容", ""),
    ] {
        let found = chosen("a.csv", table(header, row)).map(|names| names.join(" "));
        assert_eq!(found, [texts, left_out], "{header}");
    }
    let row = format!("{{\"n\": 1, \"title\": \"Late\", \"words\": \"{}\"}}\n", SENTENCES[0]);
    assert_eq!(chosen("a.jsonl", &row)[0], ["title", "words"]);
    assert_eq!(read("a.json", format!("{{\"rows\": [{{\"words\": \"{}\"}}]}}", SENTENCES[0]))[0].text, SENTENCES[0]);
    assert_refused("a.csv", table("n,Shop,Item", "#,Corner Shop #,Tea Pot #"), r#"any of ["Shop", "Item"]"#);
}

#[test]
fn a_row_of_data_is_never_the_header() {
    let texts = |bytes: &str| Vec::from_iter(read("a.csv", bytes).into_iter().map(|document| document.text));
    let expected = texts(&table("text", "$"));
    for (header, row) in [
        ("", "#,$"),
        ("", "ham\t$"),
        ("", "$"),
        ("What went wrong?", "$"),
        (",Antwort", "#,$"),
        ("Survey of March\n\nNr;Art;Antwort", "#;feedback;$"),
        ("Summary\nNr;Art;Antwort", "#;feedback;$"),
        ("Person,,,Answers\nNr,Art,Ort,Antwort", "#,feedback,here,$"),
        ("Exported:,today\nKind,Tell us what you think", "feedback,$"),
    ] {
        assert_eq!(texts(&table(header, row)), expected, "{header} {row}");
    }
}

#[test]
fn remembered_columns_are_read_where_a_table_has_them() {
    let texts = |name, bytes: &str| {
        let options = InputOptions { remembered_fields: vec!["details".into()], ..Default::default() };
        let text = read_with(name, bytes, &options).unwrap().0.remove(0).text;
        (text, options.columns_read.tables()[0].missing_warning().is_some())
    };
    assert_eq!(texts("a.csv", "title,Details,text\na,b,c"), ("b".into(), false));
    assert_eq!(texts("a.jsonl", r#"{"title": "a", "details": "b"}"#), ("b".into(), false));
    assert_eq!(texts("a.csv", "title,text\na,c"), ("a\n\nc".into(), true));
    assert_eq!(texts("a.jsonl", r#"{"text": "c"}"#), ("c".into(), true));
}

#[test]
fn no_stray_quote_joins_rows_silently() {
    assert_refused("a.tsv", case("tables/tsv-quote.tsv"), "line 2: a quote opens a cell");
    assert_refused("a.csv", "id,text\n1,\"Unfair\n2,rates\n3,screen of 27\"\n", "line 2: a quote opens a cell");
    assert_eq!(pairs(&read("a.tsv", "id\ttext\n1\t\"Unfair\n2\trates\n")), [("1", "\"Unfair"), ("2", "rates")]);
    assert_eq!(read("a.csv", "id,text\nk,\"Hello\nThanks, Ash\"\n").len(), 1);
}

fn days(documents: &[Document]) -> Vec<String> {
    documents
        .iter()
        .map(|document| document.date.map(|date| format!("{:.10}", date.to_string())).unwrap_or_default())
        .collect()
}

#[test]
fn every_clear_spelling_is_a_date() {
    let found = days(&read("a.csv", case("tables/dates.csv")));
    assert_eq!((found.iter().filter(|day| *day == "2024-03-01").count(), &*found[16]), (18, "2024-03-13"));
    let spellings = "2024-03-01T15:00:00+01:00|20240301140000|1709301600000|Fri, 01 Mar 2024 09:00:00 EST|01/Mar/24 2:00 PM|\
                     March 1st, 2024 at 2:00 p.m.|Fri Mar 01 2024 15:00:00 GMT+0100 (Central European Time)|\
                     1. März 2024 15:00 MEZ|2024年3月1日 14:00|2024/03/01 9:00:00 AM GMT-5|14:00 1 de marzo de 2024|\
                     2024-03-01 19:30:00.000 +05:30";
    for spelling in spellings.split('|') {
        let date = read("a.csv", format!("text,date\na,\"{spelling}\""))[0].date;
        assert_eq!(date, "2024-03-01T14:00Z".parse().ok(), "{spelling}");
    }
    assert_eq!(days(&read("a.csv", "text,date\na,soon\nb,7\nc,2024 Q1\nd,2024-02-30")), [""; 4]);
}

#[test]
fn one_day_above_twelve_settles_a_column_however_far_down() {
    assert_eq!(days(&read("a.csv", case("tables/dates-day-first.csv"))), ["2024-03-13", "2024-12-25"]);
    for (last, expected) in [("25/12/2024", "2024-02-01"), ("12/25/24", "2024-01-02"), ("03/04/2024", "")] {
        let csv = format!("text,date\n{}b,{last}", "a,01/02/2024\n".repeat(5000));
        let row = |date| format!("{{\"text\": \"a\", \"date\": \"{date}\"}}\n");
        for (name, bytes) in [("a.csv", csv), ("a.jsonl", row("01/02/2024").repeat(5000) + &row(last))] {
            let options = InputOptions::default();
            assert_eq!(days(&read_with(name, bytes, &options).unwrap().0[..1]), [expected], "{name} {last}");
            assert_eq!(
                options.unread_dates.message().map(|text| text[..5].to_owned()),
                expected.is_empty().then(|| "5001 ".into())
            );
        }
    }
}

#[test]
fn the_date_column_is_found_or_named() {
    let csv = "Phone,Date of birth,Last updated,Date received,text\n1709301600,1980-01-01,2024-05-05,2024-03-01,a";
    assert_eq!(days(&read("a.csv", csv)), ["2024-03-01"]);
    assert_eq!(days(&read("a.csv", "when,text\n2024-03-01,a")), ["2024-03-01"]);
    let named =
        |name: &str| read_with("a.csv", csv, &InputOptions { date_field: Some(name.into()), ..Default::default() });
    assert_eq!(days(&named("last updated").unwrap().0), ["2024-05-05"]);
    assert!(named("when").unwrap_err().contains("--date-field"));
}
