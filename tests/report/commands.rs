use std::fs;

use assert_cmd::Command;
use latenta::Model;
use latenta::lsa::{Dims, Weighting};
use serde_json::Value;
use tempfile::TempDir;

use crate::{NEWS, SAMPLE};

/// A folder that holds a model under the default name.
struct Folder(TempDir);

impl Folder {
    fn with(model: &Model) -> Self {
        let folder = tempfile::tempdir().unwrap();
        model.save(folder.path().join("model.latenta")).unwrap();
        Self(folder)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_latenta"));
        command.current_dir(&self.0).args(args).write_stdin(fs::read(NEWS).unwrap());
        command
    }

    fn rows(&self, args: &[&str]) -> Vec<Value> {
        let output = self.command(args).assert().success().get_output().stdout.clone();
        serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap).collect()
    }

    fn error(&self, args: &[&str]) -> String {
        String::from_utf8(self.command(args).assert().code(1).get_output().stderr.clone()).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn search_ranks_files_pipes_and_terms() {
    let folder = Folder::with(&SAMPLE.1);
    let found = folder.rows(&["search", "tennis", NEWS, "--top", "3"]);
    let label = |row: &Value| SAMPLE.0.iter().find(|document| row["id"] == document.id).unwrap().label.clone().unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(label)), ["sport"; 3]);
    assert_eq!(found, folder.rows(&["search", "tennis", "-", "--top", "3"]));

    let like = folder.rows(&["search", "--like", "news-200", NEWS]);
    assert!(like.len() == 10 && like == folder.rows(&["search", "--like", "news-200"]));

    let terms = folder.rows(&["search", "election"]);
    assert!(terms[0]["term"].is_string() && terms == folder.rows(&["search", "election", "--terms"]));

    assert!(folder.error(&["search", "vrek", NEWS]).contains("knows no word"));
    assert!(folder.error(&["search", "--like", "absent", NEWS]).contains("\"absent\""));
}

#[test]
fn every_format_holds_the_models_vectors() {
    let (documents, model) = &*SAMPLE;
    let folder = Folder::with(model);
    let terms = ("--terms", "term", model.terms().collect(), model.space().term_vectors());
    let ids = Vec::from_iter(documents.iter().map(|document| &*document.id));
    for (source, key, names, vectors) in [(NEWS, "id", ids, model.vectors(documents).unwrap()), terms] {
        let expected = Vec::from_iter(vectors.iter().copied());

        let rows = folder.rows(&["vectors", source]);
        let values = rows.iter().flat_map(|row| row["vector"].as_array().unwrap());
        assert_eq!(Vec::from_iter(values.map(|value| value.as_f64().unwrap() as f32)), expected);
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row[key].as_str().unwrap())), names);

        folder.rows(&["vectors", source, "-o", "out.csv"]);
        let csv = String::from_utf8(folder.read("out.csv")).unwrap();
        assert!(csv.starts_with(&format!("\u{feff}{key},d1,d2,")));
        let cells = csv.lines().skip(1).flat_map(|line| line.split(',').skip(1));
        assert_eq!(Vec::from_iter(cells.map(|cell| cell.parse::<f32>().unwrap())), expected);

        folder.rows(&["vectors", source, "-o", "out.npy", "--names", "names.tsv"]);
        let npy = folder.read("out.npy");
        let (header, values) = npy[10..].split_at(u16::from_le_bytes([npy[8], npy[9]]).into());
        assert!(npy.starts_with(b"\x93NUMPY\x01\x00") && header.ends_with(b"\n") && (10 + header.len()) % 64 == 0);
        assert!(String::from_utf8_lossy(header).contains(&format!("'shape': {:?}", vectors.dim())));
        assert_eq!(Vec::from_iter(values.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))), expected);
        assert!(String::from_utf8(folder.read("names.tsv")).unwrap().lines().skip(1).eq(names));
    }
}

#[test]
fn singular_values_are_those_of_a_matrix_worked_by_hand() {
    // Two blocks of I + J, each with the singular values 4, 1 and 1.
    let blocks = [["rocket", "planet", "orbit"], ["recipe", "oven", "bake"]];
    let texts = blocks.iter().flat_map(|words| words.map(|twice| format!("{twice} {}", words.join(" "))));
    let model = Model::params().weighting(Weighting::Count).dims(Dims::Elbow).fit(texts).unwrap();
    let rows = Folder::with(&model).rows(&["vectors", "--singular-values"]);
    assert_eq!(rows.len(), 6);
    for (row, value) in rows.iter().zip([4.0, 4.0, 1.0, 1.0, 1.0, 1.0]) {
        let square = value * value;
        for (key, expected) in [("singular_value", value), ("eigenvalue", square / 6.0), ("energy", square / 36.0)] {
            assert!((row[key].as_f64().unwrap() - expected).abs() < 1e-4, "{row}");
        }
        assert_eq!(row["kept"], value == 4.0);
    }
}

#[test]
fn report_writes_a_page_and_never_over_its_model() {
    let folder = Folder::with(&SAMPLE.1);
    folder.rows(&["report", NEWS]);
    let page = String::from_utf8(folder.read("report.html")).unwrap();
    assert!(page.contains("<title>Topics in news.train.jsonl</title>") && !page.contains(env!("CARGO_MANIFEST_DIR")));
    folder.command(&["report", "-o", "-", "--title", "Topics in news.train.jsonl"]).assert().success().stdout(page);

    let model = folder.read("model.latenta");
    folder.error(&["report", NEWS, "-o", "model.latenta"]);
    assert!(model == folder.read("model.latenta"));
}
