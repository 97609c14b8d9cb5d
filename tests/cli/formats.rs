use std::io::Write;
use std::sync::Arc;

use serde_json::json;

use super::*;

#[test]
fn one_corpus_gives_the_same_topics_in_every_format() {
    let desk = Desk::new();
    // Texts that need no escaping in any of the formats.
    let is_plain = |text: &String| text.chars().all(|c| c.is_ascii_alphanumeric() || " .,-'%".contains(c));
    let texts: Vec<_> = news().into_iter().map(|item| item.text).filter(is_plain).take(80).collect();
    let each = |item: &dyn Fn(&str) -> String| String::from_iter(texts.iter().map(|text| item(text)));
    let jsonl = each(&|text| format!("{}\n", json!({"text": text})));
    let utf16 = make::utf16(&("\u{feff}Text\tn\r\n".to_owned() + &each(&|text| format!("{text}\t1\r\n"))));
    let rss = each(&|text| format!("<item><description>{text}</description></item>"));
    let atom = each(&|text| format!("<entry><summary>{text}</summary></entry>"));
    let items = Vec::from_iter(texts.iter().map(|text| json!({"id": text, "content_text": text})));
    let files: [(&str, Vec<u8>); 13] = [
        ("a.jsonl", jsonl.clone().into()),
        ("a.jsonl.gz", gzip(jsonl.as_bytes())),
        ("a.jsonl.zst", zstd::encode_all(jsonl.as_bytes(), 1).unwrap()),
        ("a.json", json!(json_lines(&jsonl)).to_string().into()),
        ("a.txt", texts.join("\n").into()),
        ("a.csv", ("n;body\n".to_owned() + &each(&|text| format!("1;\"{text}\"\n"))).into()),
        ("a.tsv", utf16),
        ("a.xlsx", workbook(&texts)),
        ("a.parquet", parquet(&texts)),
        ("a.rss", format!("<rss version='2.0'><channel>{rss}</channel></rss>").into()),
        ("a.atom", format!("<feed xmlns='http://www.w3.org/2005/Atom'>{atom}</feed>").into()),
        (
            "feed.json",
            json!({"version": "https://jsonfeed.org/version/1.1", "title": "", "items": items}).to_string().into(),
        ),
        ("a.mbox", each(&|text| format!("From a Fri Mar  1 12:00:00 2024\nTo: b@example.org\n\n{text}\n\n")).into()),
    ];
    files.iter().for_each(|(name, bytes)| desk.write(name, bytes));
    let folders = ["txt", "md", "html", "eml", "docx", "pdf"];
    for (n, text) in texts.iter().enumerate() {
        let page = format!("<html><body><nav><a href='/'>Home</a></nav><article><p>{text}</p></article></body></html>");
        let mail = format!("To: b@example.org\r\n\r\n{text}");
        let saved = [text.clone().into(), text.clone().into(), page.into(), mail.into(), letter(text), pdf(text)];
        folders.iter().zip(saved).for_each(|(kind, bytes)| desk.write(&format!("{kind}/{n:02}.{kind}"), bytes));
    }

    let fit = |input: &str| {
        let topics = desk.run(&format!("fit {input} --topics 5 --assignments each.jsonl")).rows();
        (column(&topics, "name"), column(&json_lines(&desk.text("each.jsonl")), "similarity"))
    };
    let expected = fit("a.jsonl");
    assert_eq!((expected.0.len(), expected.1.len()), (5, 80));
    for input in files.iter().map(|(name, _)| *name).chain(folders) {
        assert_eq!(fit(input), expected, "{input}");
    }
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn letter(text: &str) -> Vec<u8> {
    let space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let body =
        format!("<w:document xmlns:w='{space}'><w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>");
    zipped(&[("word/document.xml", &body)])
}

fn workbook(texts: &[String]) -> Vec<u8> {
    let row = |(n, text)| format!("<row r='{n}'><c r='A{n}' t='inlineStr'><is><t>{text}</t></is></c></row>");
    let rows = String::from_iter((1..).zip(["text"].into_iter().chain(texts.iter().map(String::as_str))).map(row));
    let space = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind, target| {
        format!("<Relationships><Relationship Id='r1' Type='{space}/{kind}' Target='{target}'/></Relationships>")
    };
    zipped(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            &format!("<workbook xmlns:r='{space}'><sheets><sheet name='a' r:id='r1'/></sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ])
}

fn parquet(texts: &[String]) -> Vec<u8> {
    use parquet::data_type::ByteArrayType;
    let schema = parquet::schema::parser::parse_message_type("message rows { required binary text (UTF8); }").unwrap();
    let mut file =
        parquet::file::writer::SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    let values = Vec::from_iter(texts.iter().map(|text| text.as_str().into()));
    column.typed::<ByteArrayType>().write_batch(&values, None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    file.into_inner().unwrap()
}

fn pdf(text: &str) -> Vec<u8> {
    make::pdf(&format!("BT /F 4 Tf ({text}) Tj ET"))
}

#[test]
fn a_fit_says_which_columns_it_read_and_what_it_left_out() {
    let desk = Desk::new();
    let rows = news()
        .into_iter()
        .take(60)
        .map(|item| json!({"text": item.text, "reply": format!("we have read {}", item.text)}));
    desk.write("in.jsonl", to_json_lines(rows));
    let notes = desk.run("fit in.jsonl --topics 2").notes;
    assert!(
        notes.contains(r#"from ["text"]"#) && notes.contains(r#"warning: in.jsonl also has prose in ["reply"]"#),
        "{notes}"
    );
}

#[test]
fn every_command_reads_the_columns_that_the_model_was_fitted_on() {
    let desk = Desk::new();
    let row = |(day, item): (u32, Document)| json!({"text": HEALTH, "details": item.text, "label": item.label, "date": format!("2024-03-{:02}", 1 + day % 28)});
    desk.write("in.jsonl", to_json_lines((0..).zip(news().into_iter().take(60)).map(row)));
    desk.run("fit in.jsonl --topics 5 --text-field details");
    for command in ["classify", "classify --mix", "evaluate", "trends", "vectors", "report -o -"] {
        let with = |flags: &str| desk.run(&format!("{command} in.jsonl {flags}"));
        let remembered = with("");
        assert!(!remembered.notes.contains("warning"), "{command}: {}", remembered.notes);
        assert!(remembered.out == with("--text-field details").out, "{command}");
        assert!(remembered.out != with("--text-field text").out, "{command}");
    }
    let notes = desk.run("classify test.jsonl --quiet").notes;
    assert!(notes.contains(r#"fitted on ["details"], which test.jsonl lacks; reading ["text"]"#), "{notes}");

    desk.run("fit train.jsonl --topics 5 -o other.latenta");
    assert!(desk.run("evaluate in.jsonl --against other.latenta").notes.contains("fitted on different columns"));
}

#[test]
fn a_fit_keeps_private_ids_out_of_its_files_and_reports_on_labels_that_it_does_not_use() {
    let desk = Desk::new();
    let row = |(n, item): (u32, Document)| {
        let ids = [format!("kim{n}@larkfield.example"), format!("https://desk.example/t/{n}?token=larkfield")];
        json!({"id": ids[n as usize % 2], "text": item.text, "label": item.label})
    };
    desk.write("in.jsonl", to_json_lines((0..).zip(news()).map(row)));
    desk.run("fit in.jsonl --topics 5 -o plain.latenta");
    desk.run("fit in.jsonl --topics 5 --report page.html");
    let (model, page) = (desk.bytes("model.latenta"), desk.text("page.html"));
    assert!(model == desk.bytes("plain.latenta") && page.contains("Against the labels"));
    for saved in [&*String::from_utf8_lossy(&model), &page] {
        assert!(saved.contains("desk.example") && !saved.contains("larkfield"));
    }
}
