//! Changing the model while other programs use the library.

use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};

use latenta::library::{Filter, Library, LoadedModel, TopicRef};
use latenta::{Document, Progress, Stage};

use crate::support::served::Served;
use crate::support::*;

/// Checks every answer, size and vector against the model.
pub fn assert_classified_by(library: &Library, loaded: &LoadedModel) {
    let records = library.list(&Filter::default()).unwrap();
    for record in records.iter().filter(|record| !record.assignment.corrected) {
        let answer = loaded.model().classify(&record.text).unwrap();
        assert_eq!(
            (record.assignment.topic.as_deref(), record.assignment.confidence),
            (answer.topic, answer.confidence)
        );
    }
    let overview = library.overview().unwrap();
    assert_eq!(overview.documents as usize, records.len());
    for topic in overview.topics {
        assert_eq!(
            topic.size as usize,
            records.iter().filter(|record| record.assignment.topic_id == Some(topic.id)).count()
        );
    }
    let vectors = loaded.model().vectors(&Vec::from_iter(records.iter().map(|record| &record.text))).unwrap();
    let placed = vectors.rows().into_iter().filter(|vector| vector.iter().any(|&value| value != 0.0)).count();
    assert_eq!(library.search(loaded, THEMES[2], usize::MAX).unwrap().len(), placed);
}

#[test]
fn what_is_written_during_a_change_of_model_gets_the_new_models_answer() {
    struct Meddler<'a>(&'a Folder, &'a LoadedModel, Once);
    impl Progress for Meddler<'_> {
        fn report(&self, _: Stage, _: u64, _: u64) {
            self.2.call_once(|| {
                let mut library = self.0.library();
                let dated = Document { date: Filter::date("2020-01-01").ok(), ..Document::new("d4", text(4)) };
                let documents = [Document::new("d1", THEMES[2]), Document::new("late", THEMES[2]), dated];
                library.replace(&documents, Some(self.1)).unwrap();
                library.remove(&["d2"]).unwrap();
                library.correct("d5", Some(TopicRef::Uncategorised)).unwrap();
                assert_classified_by(&library, self.1);
            });
        }
    }
    let (folder, mut library, old) = Folder::stocked(9);
    let new = LoadedModel::new(unrelated_model());
    library.set_model(&new, &Meddler(&folder, &old, Once::new())).unwrap();
    assert_classified_by(&library, &new);
    assert_eq!(
        ids(library.list(&Filter::default()).unwrap()),
        ["late", "d8", "d7", "d6", "d5", "d3", "d1", "d0", "d4"]
    );
    assert!(library.record("d5").unwrap().assignment.corrected);

    // A writer that still has the old model must not bring its ids in.
    assert_eq!(library.add(&[Document::new("stale", THEMES[1])], Some(&old)).unwrap()[0].assignment.topic_id, None);
    assert_eq!(library.set_model(&new, &()).unwrap().classified, 1);
}

#[test]
fn a_change_that_is_stopped_shows_nothing_and_is_taken_up_where_it_was() {
    struct StopLate(AtomicU64);
    impl Progress for StopLate {
        fn report(&self, _: Stage, done: u64, _: u64) {
            self.0.store(done, Ordering::Relaxed);
        }
        fn is_cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed) > 16_000
        }
    }
    let (folder, mut library, old) = Folder::stocked(18_000);
    let new = LoadedModel::new(unrelated_model());
    assert!(library.set_model(&new, &StopLate(0.into())).is_err());
    library.replace(&[Document::new("d1", THEMES[2])], Some(&old)).unwrap();
    library.remove(&["d2"]).unwrap();
    assert_classified_by(&library, &old);

    // Two programs finish it together.
    let finish = || folder.library().set_model(&new, &()).unwrap().classified;
    let counts =
        std::thread::scope(|scope| [scope.spawn(finish), scope.spawn(finish)].map(|thread| thread.join().unwrap()));
    assert!(counts.iter().all(|&count| count < 9000), "{counts:?}");
    assert_classified_by(&library, &new);
    let db = rusqlite::Connection::open(folder.path("library.sqlite")).unwrap();
    assert_eq!(db.query_row("SELECT count(*) FROM all_answers", [], |row| row.get::<_, u32>(0)).unwrap(), 17_999);
}

#[test]
fn what_a_model_will_detach_is_said_before_it_does() {
    let (folder, mut library, loaded) = Folder::stocked(9);
    let mut model = loaded.model().clone();
    let sport = topic_of(&model, 0);
    library.correct("d1", Some(TopicRef::Id(sport))).unwrap();
    library.correct("d2", Some(TopicRef::Uncategorised)).unwrap();
    model.rename(sport, "Sport").unwrap();
    assert_eq!(library.detached_by(&model).unwrap(), None);

    unrelated_model().save(folder.path("other.latenta")).unwrap();
    let rows = folder.run("library corrections --detached-by other.latenta").0;
    assert!(rows.len() == 1 && rows[0]["id"] == "d1" && library.record("d1").unwrap().assignment.corrected);
    folder.write_documents("other.jsonl", &documents(90).into_iter().skip(1).step_by(3).collect::<Vec<_>>());
    assert!(!folder.run("fit other.jsonl --topics 2 -o unused.latenta").1.contains("detach"));
    assert!(
        folder
            .run("fit other.jsonl --topics 2")
            .1
            .contains("library.sqlite: the new model will detach 1 correction(s)")
    );
    let notes = folder.run("library -m other.latenta topics -q").1;
    assert!(notes.starts_with("warning: the new model will detach 1 correction(s)"), "{notes}");

    model.save(folder.model()).unwrap();
    let server = Served::new(&folder);
    assert!(library.record("d1").unwrap().assignment.corrected && !server.has_told("detach"));
    unrelated_model().save(folder.model()).unwrap();
    eventually("the change", || !library.record("d1").unwrap().assignment.corrected);
    assert!(server.has_told("will detach 1 correction(s), since it lacks their topics: 1 in \"Sport\""));
}

#[test]
fn beside_a_server_no_correction_is_made_with_another_model() {
    let (folder, library, loaded) = Folder::stocked(9);
    unrelated_model().save(folder.path("other.latenta")).unwrap();
    let server = Served::new(&folder);
    assert!(folder.fail("library -m other.latenta correct d0 1").contains("stop the server first"));
    assert!(folder.fail("serve -m other.latenta -l library.sqlite --listen 0").contains("stop the server first"));
    let (rows, notes) = folder.run("library -m other.latenta topics");
    assert!(rows.len() == 3 && notes.contains("-m is not used"), "{notes}");
    assert!(library.is_classified_by(&loaded).unwrap() && library.corrections().unwrap().is_empty());
    folder.run("library -m ./model.latenta correct d0 1");

    drop(server);
    assert_eq!(folder.run("library -m other.latenta topics").0.len(), 2);
}
