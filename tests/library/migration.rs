//! Libraries that release 0.1 saved. Their texts are model-written.

use latenta::Document;
use latenta::library::{LoadedModel, TopicRef, is_library};
use serde_json::Value;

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

/// The expected rows are what release 0.1 printed for this library.
#[test]
fn format_1_keeps_every_document_correction_and_subscription() {
    let folder = Folder::released();
    let expected: Value = serde_json::from_str(include_str!("../../models/library-v1-feeds.expected.json")).unwrap();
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
