//! Adding, listing and searching.

use latenta::input::Reader;
use latenta::library::{Filter, Labels, LibraryError, LibraryReader, LoadedModel, Order, Record, TopicRef};
use latenta::search::Search;
use latenta::{Corpus, Count, Document, Model};

use crate::reclassifying::assert_classified_by;
use crate::support::*;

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
    assert!(library.list(&Filter { min_confidence: Some(f32::NAN), ..Filter::default() }).is_err());
}

#[test]
fn the_order_of_doubt_is_a_spread_of_the_least_certain_however_it_is_paged() {
    let (_folder, mut library, loaded) = Folder::stocked(400);
    // Texts that lean a little to one of two themes, and many copies of one that is torn between all three.
    let words = |index: usize, count| Vec::from_iter(text(index).split(' ').take(count)).join(" ");
    let mixed = (0..150)
        .map(|index| Document::new(format!("mixed{index}"), format!("{} {}", words(index, 2), words(index + 1, 2))));
    let torn = (0..40).map(|index| Document::new(format!("torn{index}"), "goal oven comet"));
    library.add(&Vec::from_iter(mixed.chain(torn)), Some(&loaded)).unwrap();
    let page =
        |offset, limit| library.list(&Filter { order: Order::Doubt, offset, limit, ..Filter::default() }).unwrap();

    let (all, mut by_confidence) = (page(0, None), library.list(&Filter::default()).unwrap());
    by_confidence.sort_by(|a, b| a.assignment.confidence.total_cmp(&b.assignment.confidence));
    let torn = |records: &[Record]| records.iter().filter(|record| record.id.starts_with("torn")).count();
    assert!(torn(&by_confidence[..60]) > 20 && torn(&all[..30]) <= 2, "{:?}", ids(all));
    let median = by_confidence[all.len() / 2].assignment.confidence;
    assert!(all[..100].iter().all(|record| record.assignment.confidence <= median));
    assert_eq!(std::collections::BTreeSet::from_iter(ids(all.clone())).len(), 590);
    assert_eq!([page(0, Some(7)), page(25, Some(40))], [&all[..7], &all[25..65]]);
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
        assert!(found.is_sorted_by(|a, b| (a.literal, a.similarity) >= (b.literal, b.similarity)));
        for hit in expected {
            let record = found.iter().find(|record| record.id == hit.item.id).unwrap();
            assert!((record.similarity.unwrap() - hit.similarity).abs() < 2e-4);
        }
    }
    assert!(matches!(library.search(&LoadedModel::new(unrelated_model()), "comet", 1), Err(LibraryError::OtherModel)));
}

#[test]
fn only_a_model_that_answers_differently_reclassifies() {
    let (folder, mut model) = (Folder::new(), model());
    let mut library = folder.library();
    library.add(&documents(30), None).unwrap();
    assert_eq!(library.record("d0").unwrap().assignment.reason(), Some("not classified yet"));
    let mut check = |what: &str, model: &Model, expected: usize| {
        // As it comes from its file.
        let loaded = LoadedModel::new(Model::from_bytes(&model.to_bytes()).unwrap());
        assert_eq!(library.set_model(&loaded, &()).unwrap().classified, expected, "{what}");
        assert_classified_by(&library, &loaded);
    };
    check("the first model", &model, 30);
    check("the same model", &model, 0);

    let [sport, baking, space] = [0, 1, 2].map(|theme| topic_of(&model, theme));
    model.rename(sport, "Sport").unwrap();
    check("rename", &model, 0);
    let window = Corpus::from_texts((200..290).map(text)).unwrap();
    model = model.update(&window, Default::default(), &()).unwrap().model;
    check("update", &model, 30);
    model.rename(baking, "Baking").unwrap();
    check("rename after an update", &model, 0);
    model.add_words(space, ["oven"]).unwrap();
    check("add-words", &model, 30);
    model.merge(&[sport, baking]).unwrap();
    check("merge", &model, 30);
    let parts = model.split_with(space, &window, Count::Fixed(2), &()).unwrap();
    check("split", &model, 30);
    model.drop_topic(parts[0]).unwrap();
    check("drop", &model, 30);
    assert_eq!(library.find_topic("SPORT").unwrap(), TopicRef::Id(sport));
    assert_eq!(library.record("d1").unwrap().assignment.topic.as_deref(), Some("Sport"));
}
