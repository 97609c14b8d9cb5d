//! Texts, models, folders and the program.

#[cfg(unix)]
pub mod browser;
pub mod http;
pub mod publisher;
pub mod served;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use latenta::library::{
    FetchOptions, FetchStatus, Fetched, Filter, Library, LibraryError, LoadedModel, Record, TopicRef,
};
use latenta::{Document, Model};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde_json::Value;

/// No word is in two themes, so any sound model separates them.
pub const THEMES: [&str; 3] = [
    "striker goal match referee penalty keeper stadium league coach trophy",
    "bread oven dough flour yeast crust butter pastry recipe loaf",
    "rocket orbit planet comet telescope galaxy launch lunar astronaut nebula",
];

/// Text `index`, on theme `index % 3`.
pub fn text(index: usize) -> String {
    let mut words: Vec<_> = THEMES[index % 3].split(' ').collect();
    words.shuffle(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(index as u64));
    words[..7].join(" ")
}

/// Documents `d0`, `d1` and so on, an hour apart from the start of 2024.
pub fn documents(count: usize) -> Vec<Document> {
    let date = |index| jiff::Timestamp::from_second(1_704_067_200 + 3600 * index as i64).ok();
    (0..count).map(|index| Document { date: date(index), ..Document::new(format!("d{index}"), text(index)) }).collect()
}

/// Like [`documents`], but a month apart up to 2024, so that each is a story of its own.
pub fn separate_stories(count: usize) -> Vec<Document> {
    let date = |index| jiff::Timestamp::from_second(1_704_067_260 - 30 * 86_400 * (count - index) as i64).ok();
    documents(count)
        .into_iter()
        .enumerate()
        .map(|(index, document)| Document { date: date(index), ..document })
        .collect()
}

pub fn model() -> Model {
    Model::params().topics(3).fit((0..90).map(text)).unwrap()
}

/// A model of two themes only, with other names and no tie to [`model`].
pub fn unrelated_model() -> Model {
    let mut model = Model::params().topics(2).fit((100..190).filter(|index| index % 3 > 0).map(text)).unwrap();
    for theme in [1, 2] {
        model.rename(topic_of(&model, theme), &format!("other {theme}")).unwrap();
    }
    model
}

pub fn topic_of(model: &Model, theme: usize) -> u32 {
    model.classify(THEMES[theme]).unwrap().best.topic_id
}

/// As a client reads it. `to_value` would give an `f32` more digits.
pub fn as_json(value: &impl serde::Serialize) -> Value {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// Fetches every subscription, none of which may fail.
pub fn fetch(library: &mut Library) {
    let check = |feed: Fetched| {
        assert_ne!(feed.status, FetchStatus::Failed, "{feed:?}");
        Ok::<_, LibraryError>(())
    };
    library.fetch(None, &FetchOptions::default(), check).unwrap();
}

pub fn ids(records: Vec<Record>) -> Vec<String> {
    records.into_iter().map(|record| record.id).collect()
}

pub fn on(topic: TopicRef) -> Filter {
    Filter { topic: Some(topic), ..Filter::default() }
}

/// Waits for what another thread or process is about to do.
pub fn eventually(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A working folder, in which the library and the model have their default names.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With [`model`] and a library of `count` documents.
    pub fn stocked(count: usize) -> (Self, Library, LoadedModel) {
        let folder = Self::new();
        model().save(folder.model()).unwrap();
        let (mut library, loaded) = (folder.library(), LoadedModel::load(folder.model()).unwrap());
        library.set_model(&loaded, &()).unwrap();
        library.add(&documents(count), Some(&loaded)).unwrap();
        (folder, library, loaded)
    }

    /// With a library and its model as release 0.1 saved them. Its feeds were those in fixtures/.
    pub fn released() -> Self {
        let (folder, models) = (Self::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("models"));
        std::fs::copy(models.join("library-v1-feeds.sqlite"), folder.path("library.sqlite")).unwrap();
        std::fs::copy(models.join("library-v1-feeds.latenta"), folder.path("library-v1-feeds.latenta")).unwrap();
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn model(&self) -> PathBuf {
        self.path("model.latenta")
    }

    pub fn library(&self) -> Library {
        Library::create(self.path("library.sqlite")).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Whether a file's bytes hold `text`. Another process looks, since closing a file drops this one's locks on it.
    pub fn holds(&self, name: &str, text: &str) -> bool {
        Command::new("grep").args(["-qsaF", text]).arg(self.path(name)).status().unwrap().success()
    }

    pub fn write_documents(&self, name: &str, documents: &[Document]) {
        let line =
            |Document { id, text, .. }: &Document| format!("{}\n", serde_json::json!({ "id": id, "text": text }));
        self.write(name, documents.iter().map(line).collect::<String>());
    }

    /// The program, with `arguments` separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_latenta"));
        command.args(arguments.split(' ')).current_dir(&self.0).env_remove("LATENTA_TOKEN").env("no_proxy", "*");
        command
    }

    /// The rows and the notes of a command that must succeed.
    pub fn run(&self, arguments: &str) -> (Vec<Value>, String) {
        let output = self.command(arguments).output().unwrap();
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments}: {notes}");
        (serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect(), notes)
    }

    /// The message of a command that must fail.
    pub fn fail(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}
