//! Corrections through every kind of change to the model.

use latenta::input::Reader;
use latenta::library::{Labels, Library, LibraryReader, LoadedModel, TopicRef};
use latenta::{ClassifyOptions, Document, Model};

use crate::support::*;

/// Sets `model`, and gives the topic of the corrected document `d0` if its correction holds.
fn filed_under(library: &mut Library, model: &Model) -> Option<u32> {
    library.set_model(&LoadedModel::new(model.clone()), &()).unwrap();
    let assignment = library.record("d0").unwrap().assignment;
    assert_eq!(library.corrections().unwrap()[0].matched, assignment.corrected);
    assignment.topic_id.filter(|_| assignment.corrected)
}

#[test]
fn a_correction_follows_its_topic_and_never_an_unrelated_id() {
    let (_folder, mut library, loaded) = Folder::stocked(30);
    let (mut model, mut other) = (loaded.model().clone(), unrelated_model());
    let mut wrong = [1, 2].map(|theme| topic_of(&model, theme));
    wrong.sort();
    assert!(other.topic(wrong[0]).is_some(), "the id must exist in both models");
    library.correct("d0", Some(TopicRef::Id(wrong[0]))).unwrap();

    model.rename(wrong[0], "Chosen").unwrap();
    assert_eq!(filed_under(&mut library, &model), Some(wrong[0]));
    assert_eq!(filed_under(&mut library, &other), None);
    assert_eq!(library.corrections().unwrap()[0].topic.as_deref(), Some("Chosen"));

    model.merge(&[wrong[1], wrong[0]]).unwrap();
    model.rename(wrong[1], "Merged").unwrap();
    assert_eq!(filed_under(&mut library, &model), Some(wrong[1]));

    assert_eq!(filed_under(&mut library, &other), None);
    other.rename(topic_of(&other, 2), "merged").unwrap();
    assert_eq!(filed_under(&mut library, &other), Some(topic_of(&other, 2)));
}

#[test]
fn a_correction_outlasts_an_edit_and_can_be_undone() {
    let (_folder, mut library, loaded) = Folder::stocked(9);
    let before = library.overview().unwrap();
    library.correct("d0", Some(TopicRef::Uncategorised)).unwrap();
    let during = library.overview().unwrap();
    assert_eq!((during.uncategorised, during.unreviewed), (before.uncategorised + 1, before.unreviewed));

    let edit = Document::new("d0", text(0) + " goal");
    assert!(library.replace(&[edit], Some(&loaded)).unwrap()[0].assignment.corrected);
    assert_eq!(library.correct("d0", None).unwrap().assignment.topic_id, Some(topic_of(loaded.model(), 0)));
    assert!(library.corrections().unwrap().is_empty());
    assert!(library.correct("d0", Some(TopicRef::Id(99))).is_err() && library.correct("nobody", None).is_err());
}

#[test]
fn only_corrections_are_examples_and_they_carry_the_current_name() {
    let (folder, mut library, loaded) = Folder::stocked(3);
    let mut model = loaded.model().clone();
    let baking = topic_of(&model, 1);
    library.add(&[Document { label: Some("Baking".into()), ..Document::new("labelled", text(5)) }], None).unwrap();
    library.correct("d0", Some(TopicRef::Id(baking))).unwrap();
    model.rename(baking, "Baking").unwrap();

    let labelled = |labels| {
        let documents = LibraryReader::open(folder.path("library.sqlite"), labels).unwrap().read_all().unwrap();
        Vec::from_iter(
            documents.into_iter().filter_map(|document| Some(format!("{}={}", document.id, document.label?))),
        )
    };
    let other = unrelated_model();
    assert_eq!(labelled(Labels::Corrections(&model)), ["d0=Baking"]);
    assert_eq!(labelled(Labels::Given), ["labelled=Baking"]);
    assert!(labelled(Labels::Corrections(&other)).is_empty());
}

#[test]
fn corrections_to_a_topic_or_a_subtopic_teach_the_next_update() {
    let (folder, mut library, _) = Folder::stocked(90);
    let model = Model::params().topics(3).subtopics(2).fit((0..300).map(text)).unwrap();
    model.save(folder.model()).unwrap();
    library.set_model(&LoadedModel::load(folder.model()).unwrap(), &()).unwrap();
    let (baking, space) = (topic_of(&model, 1), model.topic(topic_of(&model, 2)).unwrap());
    let taught = [("teapot kettle steep", baking), ("glacier fjord tundra", space.subtopics[1].id)];
    for (words, target) in taught {
        for other in THEMES[0].split(' ') {
            let text = format!("{words} {other}");
            library.add(&[Document::new(&text, &text)], None).unwrap();
            library.correct(&text, Some(TopicRef::Id(target))).unwrap();
        }
    }
    library.correct("d0", Some(TopicRef::Uncategorised)).unwrap();
    let notes = folder.run("update library.sqlite").1;
    assert!(notes.contains("20 label") && notes.contains("1 correction(s) in library.sqlite teach nothing"), "{notes}");
    let updated = Model::load(folder.model()).unwrap();
    let [tea, ice] = taught.map(|(words, _)| {
        let forced = ClassifyOptions { force: true, ..ClassifyOptions::default() };
        updated.classify_batch(&[words], &forced).unwrap().remove(0)
    });
    assert_eq!((tea.topic_id, ice.topic_id, ice.subtopic_id), (Some(baking), Some(space.id), Some(taught[1].1)));
    assert!(folder.run("library corrections").0.iter().all(|row| row["matched"] == true));
}

#[test]
fn undoing_brings_back_the_correction_before_even_one_that_matches_no_topic() {
    let (_folder, mut library, loaded) = Folder::stocked(3);
    let [sport, baking] = [0, 1].map(|theme| topic_of(loaded.model(), theme));
    library.correct("d0", Some(TopicRef::Id(sport))).unwrap();
    library.correct_all(&["d0", "d2"], Some(TopicRef::Id(baking))).unwrap();
    (0..2).for_each(|_| library.undo_corrections(&["d0", "d2"]).unwrap());
    assert_eq!((filed_under(&mut library, loaded.model()), library.corrections().unwrap().len()), (Some(sport), 1));

    assert_eq!(filed_under(&mut library, &unrelated_model()), None);
    library.correct("d0", Some(TopicRef::Uncategorised)).unwrap();
    library.undo_corrections(&["d0"]).unwrap();
    assert!(!library.record("d0").unwrap().assignment.corrected);
    assert_eq!(filed_under(&mut library, loaded.model()), Some(sport));
}
