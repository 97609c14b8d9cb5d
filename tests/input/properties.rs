use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const EXTENSIONS: [&str; 11] = ["jsonl", "json", "csv", "txt", "xml", "mbox", "eml", "html", "md", "pdf", "txt.gz"];

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rows_survive_being_saved(
        texts in prop::collection::vec("[a-c,;|\t\n\"\\\\{}\\[\\] é港🙂]{0,30}", 1..20),
        separator in "[,;|\t]",
    ) {
        let rows: Vec<_> = texts.iter().enumerate().map(|(id, text)| serde_json::json!({"id": id, "text": text})).collect();
        let cells = texts.iter().enumerate().map(|(id, text)| format!("{id}{separator}\"{}\"\n", text.replace('"', "\"\"")));
        let csv = format!("id{separator}text\n{}", cells.collect::<String>());
        let lines = rows.iter().map(|row| format!("{row}\n")).collect();
        let expected: Vec<_> = texts.iter().enumerate().map(|(id, text)| Document::new(id.to_string(), text.trim())).collect();
        for (name, file) in [("a.csv", csv), ("a.jsonl", lines), ("a.json", serde_json::to_string_pretty(&rows).unwrap())] {
            prop_assert_eq!(&read(name, &file), &expected);
            prop_assert_eq!(&read(name, utf16(&format!("\u{feff}{}", file.replace('\n', "\r\n")))), &expected);
        }
    }

    #[test]
    fn noise_is_read_or_refused_by_name(noise in "(text|From |[<>/&a,:\"{}\\[\\]\\\\\r\n é]){0,60}") {
        for extension in EXTENSIONS {
            let name = format!("a.{extension}");
            prop_assert!(read_with(&name, &noise, &skipping()).err().is_none_or(|error| error.starts_with(&name)));
        }
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(at: prop::sample::Index, byte: u8) {
        for name in ["rows.parquet", "rows.xlsx", "letter.pdf"] {
            let mut bytes = fixture(name);
            *at.get_mut(&mut bytes) = byte;
            prop_assert!(read_with(name, bytes, &keeping()).err().is_none_or(|error| error.starts_with(name)));
        }
    }
}
