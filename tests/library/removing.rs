//! Removing documents: by id, by selection and by age, from the command line and the server.

use latenta::Document;
use latenta::library::{Filter, LoadedModel, TopicRef};
use serde_json::json;

use crate::support::publisher::{Publisher, item, stories};
use crate::support::served::Served;
use crate::support::*;

#[test]
fn a_dry_run_lists_what_the_removal_then_takes() {
    let (folder, library, loaded) = Folder::stocked(30);
    let selection = format!("--topic {} --until 2024-01-02", topic_of(loaded.model(), 1));
    let (listed, notes) = folder.run(&format!("library remove {selection} --dry-run"));
    assert!(
        notes.contains("would remove 8") && listed == folder.run(&format!("library list {selection}")).0,
        "{notes}"
    );
    assert_eq!(library.overview().unwrap().documents, 30);

    assert!(folder.run(&format!("library remove {selection}")).1.contains("removed 8"));
    assert!(folder.fail("library remove d0 nobody").contains("no document has the id \"nobody\""));
    assert!(folder.fail("library remove").contains("say what to remove"));
    assert!(folder.fail("library remove --keep 3m").contains("a day or more"));
    assert!(folder.run("library remove d0 @3 d0").1.contains("removed 2"));

    let left = ids(library.list(&Filter::default()).unwrap());
    assert!(left.len() == 20 && listed.iter().all(|row| !left.iter().any(|id| row["id"] == *id)));
    assert_eq!(library.overview().unwrap().topics.iter().map(|topic| topic.size).sum::<u32>(), 20);
    assert_eq!(library.search(&loaded, THEMES[1], 30).unwrap().len(), 20);
}

#[test]
fn a_topics_id_from_before_an_unrelated_model_removes_nothing() {
    let (folder, library, _) = Folder::stocked(9);
    unrelated_model().save(folder.model()).unwrap();
    assert!(folder.fail("library remove --topic 1").contains("nothing was removed"));
    assert_eq!(library.overview().unwrap().documents, 9);
}

#[test]
fn what_was_removed_is_gone_from_the_files_and_its_number_is_not_used_again() {
    let (folder, mut library, loaded) = Folder::stocked(300);
    let private = |text: &str| Document {
        fields: json!({ "note": "hushhush column" }).as_object().unwrap().clone(),
        ..Document::new("hushhush id", text)
    };
    library.add(&[private(&"hushhush first ".repeat(999))], Some(&loaded)).unwrap();
    library.replace(&[private("hushhush second")], Some(&loaded)).unwrap();
    library.correct("hushhush id", Some(TopicRef::Uncategorised)).unwrap();
    let has_traces = || ["library.sqlite", "library.sqlite-wal"].iter().any(|name| folder.holds(name, "hushhush"));
    assert!(has_traces());

    // The connection above stays open, as a server's would.
    assert!(library.remove(&["hushhush id"]).unwrap().erased && !has_traces());
    assert!(library.corrections().unwrap().is_empty());
    library.add(&[Document::new("next", "")], None).unwrap();
    assert_eq!(library.record("next").unwrap().number, 302);
}

#[test]
fn a_feed_brings_back_neither_a_removed_entry_nor_its_edit() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let mut library = folder.library();
    let entry = |text| item("urn:7", "https://news.example/7", "Title", text);
    library.subscribe(&[site.feed("/a", &(entry("first") + &stories(0..1)))]).unwrap();
    fetch(&mut library);
    library.remove(&["urn:7", "urn:story:0"]).unwrap();
    for text in ["first", "second"] {
        library
            .subscribe(&[site.feed("/a", &(entry(text) + &stories(0..2))), site.feed("/b", &stories(0..1))])
            .unwrap();
        fetch(&mut library);
        assert_eq!(ids(library.list(&Filter::default()).unwrap()), ["urn:story:1"]);
    }
}

#[test]
fn keeping_a_period_spares_every_corrected_document() {
    let ((folder, mut library, loaded), site) = (Folder::stocked(9), Publisher::new());
    library.correct("d0", Some(TopicRef::Id(topic_of(loaded.model(), 0)))).unwrap();
    library.correct("d1", Some(TopicRef::Uncategorised)).unwrap();
    // The first correction now matches no topic.
    unrelated_model().save(folder.model()).unwrap();
    assert_eq!(library.set_model(&LoadedModel::load(folder.model()).unwrap(), &()).unwrap().unmatched, 1);
    library.subscribe(&[site.feed("/a", &stories(20..21))]).unwrap();

    assert_eq!(folder.run("library remove --keep 6mo --dry-run").0.len(), 7);
    assert!(folder.run("library fetch --keep 30d").1.contains("removed 7"));
    assert_eq!(ids(library.list(&Filter::default()).unwrap()), ["urn:story:20", "d1", "d0"]);
}

#[test]
fn the_api_and_a_documents_page_remove_too() {
    let (folder, library, _) = Folder::stocked(9);
    let server = Served::new(&folder);
    let delete = |path: &str| server.client.send(&format!("DELETE /api/{path}"), &[], "");
    assert_eq!([delete("documents").refusal(), delete("document?id=nobody").refusal()], [400, 404]);
    assert_eq!(delete("documents?until=2024-01-01T03:00Z&dry_run=true").json()["removed"], 3);
    assert_eq!(library.overview().unwrap().documents, 9);
    assert_eq!(delete("documents?until=2024-01-01T03:00Z").json(), json!({ "removed": 3, "erased": true }));
    assert_eq!(delete("document?id=d3").json()["removed"], 1);

    let next = server.client.submit("/remove", "id=d4");
    assert!(server.client.get(next.header("location").unwrap()).body.contains("has been removed"));
    assert_eq!(ids(library.list(&Filter::default()).unwrap()), ["d8", "d7", "d6", "d5"]);
}
