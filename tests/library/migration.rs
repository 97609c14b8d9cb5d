//! Libraries that releases have saved. Their texts are model-written.

use latenta::Document;
use latenta::library::{Filter, Library, LibraryError, LoadedModel, Outcome, TopicRef, is_library};
use serde_json::Value;

use crate::support::http::header;
use crate::support::publisher::Publisher;
use crate::support::*;

#[test]
fn a_library_of_format_1_opens_and_goes_on_working() {
    let folder = Folder::new();
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/models/library-v1.sqlite"), folder.path("library.sqlite"))
        .unwrap();
    assert!(is_library(folder.path("library.sqlite")));
    let mut library = folder.library();
    assert_eq!(ids(library.list(&on(library.find_topic("baking").unwrap())).unwrap()), ["notes.txt:1", "b", "a"]);
    assert_eq!(library.similar("b", 1).unwrap()[0].id, "notes.txt:1");
    assert_eq!(library.subscriptions().unwrap()[0].url, "https://news.example/feed.xml");
    // The hashes by which documents are recognised are part of the format.
    assert_eq!(library.add(&[Document::new("stdin:9", "flour yeast dough")], None).unwrap()[0].id, "notes.txt:1");

    let mut model = model();
    model.rename(topic_of(&model, 1), "Baking").unwrap();
    assert_eq!(library.set_model(&LoadedModel::new(model.clone()), &()).unwrap().classified, 4);
    assert_eq!(TopicRef::from(library.record("a").unwrap().assignment.topic_id), TopicRef::Id(topic_of(&model, 1)));
}

/// The expected rows are what release 0.1 printed for this library, less the secrets that it let out.
#[test]
fn format_1_keeps_every_document_correction_and_subscription() {
    let folder = Folder::released();
    let printed = include_str!("../../models/library-v1-feeds.expected.json");
    let hidden = printed.replace("reader@", "").replace("?token=hush1234#", "#").replace("hush1234", "***");
    check_printed(&folder, &hidden);
}

/// `printed` maps library commands to their rows, whose keys must all still have their values.
fn check_printed(folder: &Folder, printed: &str) {
    let expected: Value = serde_json::from_str(printed).unwrap();
    for (command, expected) in expected.as_object().unwrap() {
        let (rows, expected) = (folder.run(&format!("library {command}")).0, expected.as_array().unwrap());
        assert_eq!(rows.len(), expected.len(), "{command}");
        for (row, expected) in rows.iter().zip(expected) {
            for (key, value) in expected.as_object().unwrap() {
                assert_eq!(&row[key], value, "{command}: {key} of {expected}");
            }
        }
    }
}

#[test]
fn the_feeds_of_format_1_are_fetched_with_their_secrets_and_their_entries_are_known() {
    let (folder, site) = (Folder::released(), Publisher::new());
    let news = include_str!("fixtures/news.xml").replace("Developers have", "Two developers have");
    site.raw("/news.xml", "200 OK", news);
    site.raw("/members.xml", "200 OK", include_str!("fixtures/members.xml"));
    let url = site.raw("/private.xml?token=hush1234", "200 OK", include_str!("fixtures/private.xml"));
    // The feeds were on another port.
    let moved =
        |column| format!("{column} = replace({column}, '127.0.0.1:47311', '{}')", url.split('/').nth(2).unwrap());
    let sql = format!("UPDATE feeds SET {0}; UPDATE documents SET {0}, {1}", moved("url"), moved("id"));
    rusqlite::Connection::open(folder.path("library.sqlite")).unwrap().execute_batch(&sql).unwrap();

    let notes = folder.run("library fetch").1;
    assert!(notes.contains("0 new document(s) and 1 edited from 4 feed(s); 1 failed"), "{notes}");
    assert_eq!(header(&site.requests("/members.xml")[0], "Authorization"), Some("Basic cmVhZGVyOnNlc2FtZQ=="));
    let edited = folder.library().record("story-0").unwrap();
    assert!(edited.assignment.corrected && edited.versions[0].body().starts_with("Developers have"));
}

#[test]
fn a_library_of_format_2_opens_whole_and_goes_on_working() {
    let folder = Folder::new();
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/models/library-v2.sqlite"), folder.path("library.sqlite"))
        .unwrap();
    check_printed(&folder, include_str!("../../models/library-v2.expected.json"));

    // Its hashes, words, stories and the step to undo are all part of the format.
    let mut library = folder.library();
    let later = Document {
        date: Filter::date("2024-03-02").ok(),
        ..Document::new("later", "Harbour bridge reopens after the storm")
    };
    let added = library.add(&[Document::new("", "Pokémon bread with yeast"), later], None).unwrap();
    assert_eq!([added[0].outcome, added[1].outcome], [Outcome::Known, Outcome::New]);
    assert_eq!(library.search_words("pokemon", 9).unwrap()[0].id, added[0].id);
    assert_eq!(ids(library.story_of("later").unwrap().others), ["storm-2", "storm-1"]);
    library.undo_corrections(&["edited"]).unwrap();
    assert_eq!(library.record("edited").unwrap().assignment.topic.as_deref(), Some("Baking"));

    let mut model = model();
    model.rename(topic_of(&model, 1), "Baking").unwrap();
    library.set_model(&LoadedModel::new(model), &()).unwrap();
    assert!(library.record("edited").unwrap().assignment.corrected);
}

#[test]
fn an_upgrade_that_fails_changes_nothing_and_a_newer_format_is_refused() {
    let folder = Folder::released();
    let path = folder.path("library.sqlite");
    let change = |sql| rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    change("CREATE TABLE low_bytes (in_the_way)");
    assert!(Library::open(&path).is_err());
    change("DROP TABLE low_bytes");
    std::thread::scope(|scope| {
        (0..4).for_each(|_| drop(scope.spawn(|| assert_eq!(folder.library().overview().unwrap().documents, 15))))
    });
    change("PRAGMA user_version = 99");
    assert!(matches!(Library::open(&path), Err(LibraryError::Newer { found: 99, .. })));
}
