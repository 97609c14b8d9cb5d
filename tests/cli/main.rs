//! The `latenta` program, run as a user runs it.

#![cfg(feature = "cli")]

mod classify;
mod evaluate;
mod fit;
mod formats;
#[cfg(unix)]
mod guide;
#[cfg(unix)]
mod limits;
#[path = "../input/make.rs"]
mod make;
mod output;
mod review;
mod trends;
mod usage;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use latenta::{Document, Model, input};
use make::gzip;
use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_latenta");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SPORT: &str = "The team won the cup final after the coach praised the champions";
const HEALTH: &str = "Doctors say the treatment helps patients with the disease in hospital";

/// A folder to work in, with the sample as `train.jsonl` and `test.jsonl`.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for split in ["train", "test"] {
            desk.write(&format!("{split}.jsonl"), fs::read(format!("{ROOT}/data/news.{split}.jsonl")).unwrap());
        }
        desk
    }

    /// With five topics of the sample in `model.latenta`.
    fn with_model() -> Self {
        static MODEL: LazyLock<Vec<u8>> = LazyLock::new(|| Model::params().topics(5).fit(news()).unwrap().to_bytes());
        let desk = Self::new();
        desk.write("model.latenta", &*MODEL);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Every file with its bytes.
    fn files(&self) -> std::collections::BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
    }

    /// The program with these arguments, which are split at spaces outside single quotes.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        for (index, part) in line.split('\'').enumerate() {
            command.args(if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        }
        command.current_dir(&self.0);
        command
    }

    #[track_caller]
    fn run(&self, line: &str) -> Printed {
        Printed::of(self.command(line).output().unwrap())
    }

    /// Checks that a command fails with these words, prints no result, and changes no file.
    #[track_caller]
    fn refuses(&self, line: &str, words: &str) {
        let before = self.files();
        let output = self.command(line).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{line}: {:?} {error}", output.status);
        assert!(error.contains("error: ") && error.contains(words) && output.stdout.is_empty(), "{line}: {error}");
        assert!(self.files() == before, "{line} changed a file");
    }
}

/// What a command that succeeded printed.
struct Printed {
    out: String,
    notes: String,
}

impl Printed {
    #[track_caller]
    fn of(output: Output) -> Self {
        let [out, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{notes}");
        Self { out, notes }
    }

    fn rows(&self) -> Vec<Value> {
        json_lines(&self.out)
    }

    fn row(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn column(rows: &[Value], key: &str) -> Vec<Value> {
    rows.iter().map(|row| row[key].clone()).collect()
}

/// The rows of a CSV text, header first, as an independent parser reads them.
fn csv_rows(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

fn news() -> Vec<Document> {
    input::read(Path::new(ROOT).join("data/news.train.jsonl")).unwrap()
}

fn to_json_lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}
