//! Other people's files, found through LATENTA_SAMPLES.

use serde_json::{Map, Value};

use super::*;

fn samples(folder: &str) -> Vec<PathBuf> {
    let root = PathBuf::from(std::env::var_os("LATENTA_SAMPLES").expect("LATENTA_SAMPLES is not set"));
    let paths: Vec<_> = root.join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths
}

#[test]
#[ignore = "needs LATENTA_SAMPLES"]
fn every_csv_case_gives_its_expected_rows() {
    for expected in samples("csv/json") {
        let rows: Vec<Map<String, Value>> = serde_json::from_slice(&std::fs::read(&expected).unwrap()).unwrap();
        let options = InputOptions { text_fields: rows[0].keys().take(1).cloned().collect(), ..keeping() };
        let name = format!("../csvs/{}.csv", expected.file_stem().unwrap().display());
        let (documents, _) = read_in(expected.parent().unwrap(), &name, &options).unwrap();
        assert_eq!(documents.into_iter().map(|document| document.fields).collect::<Vec<_>>(), rows, "{name}");
    }
}

#[test]
#[ignore = "needs LATENTA_SAMPLES"]
fn every_feed_gives_each_entry_as_clean_text() {
    let scripts = [
        ("big5", '的'),
        ("gb2312", '的'),
        ("euc-jp", 'の'),
        ("shift_jis", 'の'),
        ("euc-kr", '다'),
        ("koi8", 'и'),
        ("1251", 'и'),
        ("1255", 'ה'),
        ("8859-7", 'α'),
        ("8859-2", 'ő'),
    ];
    for path in samples("feeds") {
        let (name, documents) = (path.file_name().unwrap().to_str().unwrap(), input::read(&path).unwrap());
        let bytes = std::fs::read(&path).unwrap();
        let source = String::from_utf8_lossy(&bytes);
        let entries = match serde_json::from_str::<Value>(&source) {
            Ok(feed) => feed["items"].as_array().unwrap().len(),
            Err(_) => source.matches("</item>").count() + source.matches("</entry>").count(),
        };
        assert_eq!(documents.len(), entries, "{name}");
        assert_eq!(documents, input::read(&path).unwrap(), "{name}");
        let text: String = documents.iter().map(words).collect();
        for residue in ["\u{fffd}", "Ã©", "&amp;", "&#", "&nbsp;", "</", "<p>", "<br", "href="] {
            assert!(!text.contains(residue), "{name} has {residue}");
        }
        assert!(documents.iter().all(|document| !document.id.is_empty() && !document.text.is_empty()), "{name}");
        assert!(scripts.iter().all(|(encoding, letter)| !name.contains(encoding) || text.contains(*letter)), "{name}");
    }
}
