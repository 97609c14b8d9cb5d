//! Adding, listing and searching.

use latenta::input::Reader;
use latenta::library::Outcome::{Edited, Known, New};
use latenta::library::{Filter, Labels, Library, LibraryError, LibraryReader, LoadedModel, Order, Outcome, TopicRef};
use latenta::search::Search;
use latenta::{Document, Progress, Stage};

use crate::support::*;

fn add(library: &mut Library, rows: &[(&str, &str)]) -> Vec<Outcome> {
    let documents = Vec::from_iter(rows.iter().map(|&(id, text)| Document::new(id, text)));
    library.add(&documents, None).unwrap().iter().map(|added| added.outcome).collect()
}

#[test]
fn documents_get_the_answers_that_classify_gives_and_strangers_are_kept() {
    let (_folder, mut library, loaded) = Folder::stocked(30);
    library.add(&[Document::new("odd", "vrek zolpt"), Document::new("blank", "")], Some(&loaded)).unwrap();
    for record in library.list(&Filter::default()).unwrap() {
        let answer = loaded.model().classify(&record.text).unwrap();
        assert_eq!(
            (record.assignment.topic.as_deref(), record.assignment.confidence),
            (answer.topic, answer.confidence)
        );
    }
    assert_eq!(ids(library.list(&on(TopicRef::Uncategorised)).unwrap())[..2], ["blank", "odd"]);
    assert_eq!(library.record("odd").unwrap().assignment.reason(), Some("no known words"));
    assert_eq!(library.overview().unwrap().documents, 32);
}

#[test]
fn a_record_has_every_field_of_the_answer_but_its_similarity() {
    let folder = Folder::new();
    let model = latenta::Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/models/library-v1-feeds.latenta")).unwrap();
    model.save(folder.model()).unwrap();
    let news = latenta::input::read(concat!(env!("CARGO_MANIFEST_DIR"), "/data/news.test.jsonl")).unwrap();
    folder.write_documents("news.jsonl", &news);
    folder.run("library add news.jsonl");
    let records = folder.run("library export").0;
    assert!(records.iter().any(|record| record["subtopic_confidence"].is_f64()));
    for (record, document) in records.iter().zip(&news) {
        let answer = as_json(&model.classify(document).unwrap());
        for field in latenta::Answer::FIELDS.iter().filter(|field| field.name != "similarity") {
            assert_eq!(record.get(field.name), answer.get(field.name), "{}", field.name);
        }
    }
    folder.run("library export -o out.csv");
    assert!(std::fs::read_to_string(folder.path("out.csv")).unwrap().contains(",subtopic_confidence"));
}

#[test]
fn adding_twice_stores_once_and_a_shared_id_loses_nothing() {
    let folder = Folder::new();
    let library = &mut folder.library();
    let rows =
        [("1", "the ferry sails at nine"), ("2", "the ferry sails at nine"), ("", "no id"), ("stdin:1", "piped")];
    assert_eq!(add(library, &rows), [New; 4]);
    assert_eq!(add(library, &rows), [Known; 4]);

    let unrelated = [("1", "a different file counts from one"), ("stdin:1", "piped again")];
    assert_eq!(add(library, &unrelated), [New; 2]);
    assert_eq!(add(library, &unrelated), [Known; 2]);
    assert_eq!(add(library, &[("moved.txt:7", "piped"), ("2", "the ferry sails at ten")]), [Known, Edited]);
    assert_eq!(library.record("1").unwrap().text, "the ferry sails at nine");
    assert_eq!(library.record("2").unwrap().text, "the ferry sails at ten");

    let twins = [("x", "the parcel came late today"), ("x", "the parcel came early today")];
    assert_eq!(add(library, &twins), [New; 2]);
    assert_eq!(add(library, &twins), [Known; 2]);
    assert_eq!(library.overview().unwrap().documents, 8);

    let renumbered = [("1", "cold soup"), ("2", "the ferry sails at noon"), ("x", "a flat tyre")];
    assert_eq!(add(library, &renumbered), [New; 3]);
    assert_eq!(add(library, &renumbered), [Known; 3]);
}

#[test]
fn texts_without_words_are_not_edits_of_each_other() {
    let folder = Folder::new();
    let library = &mut folder.library();
    assert_eq!([add(library, &[("1", "👍")]), add(library, &[("1", "👎")])], [[New], [New]]);
}

#[test]
fn copies_of_a_text_without_an_id_are_named_by_their_numbers() {
    let (_folder, mut library, _) = Folder::stocked(5);
    let copy = |dated: &Document| Document { date: dated.date, ..Document::new("", "[deleted]") };
    let copies = Vec::from_iter(documents(3).iter().map(copy));
    let added = library.add(&copies, None).unwrap();
    let first = &added[0].id;
    assert_eq!([&added[1].id, &added[2].id], [&format!("{first}~7"), &format!("{first}~8")]);
    let again = library.add(&copies, None).unwrap();
    assert!(again.iter().zip(&added).all(|(again, added)| again.outcome == Known && again.id == added.id));
}

#[test]
fn a_library_reads_back_as_the_documents_that_went_in() {
    let (folder, mut originals) = (Folder::new(), documents(5000));
    originals[1] = Document {
        label: Some("given".into()),
        title: Some("Ünïcode \0 title".into()),
        url: Some("https://news.example/1".into()),
        fields: serde_json::from_str(r#"{"desk": "night", "pages": [1, 2]}"#).unwrap(),
        vector: Some(vec![0.5, -1.0]),
        ..Document::new("'; DROP TABLE documents; --", "text")
    };
    folder.library().add(&originals, None).unwrap();
    assert!(
        LibraryReader::open(folder.path("library.sqlite"), Labels::Given).unwrap().read_all().unwrap() == originals
    );
}

#[test]
fn lists_are_what_filtering_everything_would_give() {
    let (_folder, library, loaded) = Folder::stocked(60);
    let (all, topic) = (library.list(&Filter::default()).unwrap(), topic_of(loaded.model(), 1));
    assert_eq!(ids(all.clone()), Vec::from_iter((0..60).rev().map(|index| format!("d{index}"))));

    let (since, until) = (Filter::date("2024-01-02").ok(), Filter::date("2024-01-03").ok());
    let day = library.list(&Filter { since, until, order: Order::Oldest, ..Filter::default() }).unwrap();
    assert_eq!(ids(day), Vec::from_iter((24..48).map(|index| format!("d{index}"))));

    let own = Vec::from_iter(all.iter().filter(|record| record.assignment.topic_id == Some(topic)).cloned());
    assert_eq!(library.list(&Filter { offset: 2, limit: Some(5), ..on(TopicRef::Id(topic)) }).unwrap(), own[2..7]);

    let bound = own[0].assignment.confidence;
    let exact = Filter { min_confidence: Some(bound), max_confidence: Some(bound), ..Filter::default() };
    assert_eq!(
        library.list(&exact).unwrap(),
        Vec::from_iter(all.into_iter().filter(|record| record.assignment.confidence == bound))
    );
    assert!(
        library
            .list(&Filter { order: Order::Doubt, ..Filter::default() })
            .unwrap()
            .is_sorted_by_key(|record| record.assignment.confidence)
    );
    assert!(library.list(&Filter { min_confidence: Some(f32::NAN), ..Filter::default() }).is_err());
}

#[test]
fn searching_the_stored_vectors_agrees_with_searching_the_texts() {
    let (_folder, library, loaded) = Folder::stocked(60);
    let searches = [
        (library.search(&loaded, "comet orbit", 60).unwrap(), Search::new(loaded.model(), "comet orbit", 60).unwrap()),
        (library.similar("d4", 60).unwrap(), Search::like(loaded.model(), "d4", 60)),
    ];
    for (found, mut search) in searches {
        search.add(&documents(60)).unwrap();
        let expected = search.finish().unwrap();
        assert_eq!(found.len(), expected.len());
        assert!(found.is_sorted_by(|a, b| a.similarity >= b.similarity));
        for hit in expected {
            let record = found.iter().find(|record| record.id == hit.item.id).unwrap();
            assert!((record.similarity.unwrap() - hit.similarity).abs() < 2e-4);
        }
    }
    assert!(matches!(library.search(&LoadedModel::new(unrelated_model()), "comet", 1), Err(LibraryError::OtherModel)));
}

#[test]
fn only_a_model_that_answers_differently_classifies_anew() {
    let (folder, mut model) = (Folder::new(), model());
    let mut library = folder.library();
    library.add(&documents(30), None).unwrap();
    assert_eq!(library.record("d0").unwrap().assignment.reason(), Some("not classified yet"));
    assert_eq!(library.set_model(&LoadedModel::new(model.clone()), &()).unwrap().classified, 30);
    assert_eq!(library.set_model(&LoadedModel::new(model.clone()), &()).unwrap().classified, 0);

    let [sport, baking] = [0, 1].map(|theme| topic_of(&model, theme));
    model.rename(sport, "Sport").unwrap();
    assert_eq!(library.set_model(&LoadedModel::new(model.clone()), &()).unwrap().classified, 0);
    assert_eq!(library.find_topic("SPORT").unwrap(), TopicRef::Id(sport));

    model.merge(&[sport, baking]).unwrap();
    assert_eq!(library.set_model(&LoadedModel::new(model), &()).unwrap().classified, 30);
    for topic in library.overview().unwrap().topics {
        assert_eq!(topic.size as usize, library.list(&on(TopicRef::Id(topic.id))).unwrap().len());
    }
    assert_eq!(library.record("d1").unwrap().assignment.topic.as_deref(), Some("Sport"));
}

#[test]
fn what_is_written_during_a_change_of_model_gets_the_new_models_answer() {
    struct Meddler<'a>(&'a Folder, &'a LoadedModel);
    impl Progress for Meddler<'_> {
        fn report(&self, _: Stage, _: u64, _: u64) {
            let edit =
                Document::new("d1", format!("{} {}", text(1), "rocket orbit planet comet lunar launch ".repeat(50)));
            self.0.library().add(&[edit, Document::new("late", THEMES[2])], Some(self.1)).unwrap();
        }
    }
    let (folder, mut library, old) = Folder::stocked(9);
    let new = LoadedModel::new(unrelated_model());
    library.set_model(&new, &Meddler(&folder, &old)).unwrap();
    for record in library.list(&Filter::default()).unwrap() {
        let answer = new.model().classify(&record.text).unwrap();
        assert_eq!(
            (record.assignment.topic.as_deref(), record.assignment.confidence),
            (answer.topic, answer.confidence)
        );
    }
    // A writer that still has the old model must not bring its ids in.
    assert_eq!(library.add(&[Document::new("stale", THEMES[1])], Some(&old)).unwrap()[0].assignment.topic_id, None);
    assert_eq!(library.set_model(&new, &()).unwrap().classified, 1);
}
