//! A document is stored once however it comes again, and no text is ever lost.

use std::collections::BTreeSet;

use latenta::Document;
use latenta::library::Outcome::{Edited, Known, New};
use latenta::library::{Filter, Library, Outcome};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::support::publisher::{Publisher, item};
use crate::support::*;

fn add(library: &mut Library, rows: &[(&str, &str)]) -> Vec<Outcome> {
    let documents = Vec::from_iter(rows.iter().map(|&(id, text)| Document::new(id, text)));
    library.add(&documents, None).unwrap().iter().map(|added| added.outcome).collect()
}

#[test]
fn two_files_that_count_from_one_keep_all_their_tickets() {
    let folder = Folder::new();
    folder.write("jan.csv", include_str!("fixtures/jan.csv"));
    folder.write("feb.csv", include_str!("fixtures/feb.csv"));
    folder.run("library add jan.csv");
    assert!(folder.run("library add feb.csv").1.contains("2 had the id of a different text"));
    assert!(folder.run("library add jan.csv feb.csv").1.contains("0 new document(s), 0 edited, 4 already stored"));
    let orders = folder.run("library export").0.into_iter().map(|row| row["text"].as_str().unwrap()[6..10].to_owned());
    assert_eq!(Vec::from_iter(orders), ["1001", "1002", "2001", "2002"]);
}

#[test]
fn adding_twice_stores_once_and_a_shared_id_or_link_loses_nothing() {
    let folder = Folder::new();
    let library = &mut folder.library();
    let rows = [
        ("1", "the ferry sails"),
        ("2", "the ferry sails"),
        ("", "no id"),
        ("stdin:1", "piped"),
        ("x", "👍"),
        ("x", "👎"),
    ];
    assert_eq!(add(library, &rows), [New; 6]);
    assert_eq!(add(library, &rows), [Known; 6]);
    assert_eq!(add(library, &[("moved.txt:7", "piped"), ("stdin:1", "piped again")]), [Known, New]);

    for text in ["A fine kettle", "It leaks"] {
        let review = Document { url: Some("https://shop.example/kettle".into()), ..Document::new("7", text) };
        assert_eq!(library.add(&[review], None).unwrap()[0].outcome, New);
    }
    // The document with a suffix is still known once the one that had its id is gone.
    library.remove(&["7"]).unwrap();
    assert_eq!(add(library, &[("7", "It leaks")]), [Known]);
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
fn an_edit_keeps_the_earlier_versions() {
    let folder = Folder::new();
    let store = |text: &str, flag: &str| {
        folder.write_documents("in.jsonl", &[Document::new("a", text)]);
        folder.run(&format!("library add in.jsonl{flag}")).0[0]["outcome"].take()
    };
    let versions = || Vec::from_iter(folder.run("library versions a").0.iter().map(|row| row["text"].clone()));
    assert_eq!(
        ["one", "two", "three", "three"].map(|text| store(text, " --replace")),
        ["new", "edited", "edited", "known"]
    );
    assert_eq!((store("one", ""), versions()), ("known".into(), vec!["one".into(), "two".into(), "three".into()]));
    assert_eq!(store("one", " --replace"), "edited");
    assert_eq!(versions(), ["two", "three", "one"]);
    assert_eq!(folder.run("library export").0[0]["versions"][1]["text"], "three");
}

#[test]
fn a_known_document_gets_its_new_label_date_and_columns() {
    let folder = Folder::new();
    folder.write("a.csv", "id,text,desk,shift,label\n1,Late parcel,north,day,post\n");
    folder.write("b.csv", "id,text,desk,priority,label,date\n1,Late parcel,south,high,delivery,2024-03-01\n");
    folder.write("c.csv", "id,text\n1,Late parcel\n");
    folder.run("library add a.csv");
    assert!(folder.run("library add b.csv c.csv").1.contains("1 of those already stored got a new"));
    let rows = folder.run("library list --until 2024-03-02").0;
    assert_eq!([&rows[0]["label"], &rows[0]["date"]], ["delivery", "2024-03-01T00:00:00Z"]);
    assert_eq!(["desk", "shift", "priority"].map(|name| &rows[0]["fields"][name]), ["south", "day", "high"]);
}

#[test]
fn a_row_without_an_id_gains_values_but_is_never_taken_for_another_row() {
    let folder = Folder::new();
    let add = |name: &str, rows: &str| {
        folder.write(name, rows);
        Vec::from_iter(folder.run(&format!("library add {name}")).0.iter().map(|row| row["outcome"].clone()))
    };
    assert_eq!(add("a.csv", "text,desk\nGood,north\nSlow,north\n"), ["new", "new"]);
    assert_eq!(add("a.csv", "text,desk\nGood,south\nGood,north\n"), ["new", "known"]);
    assert_eq!(add("labelled.csv", "text,desk,label\nSlow,north,speed\n"), ["known"]);
    let rows = folder.run("library export").0;
    let found = Vec::from_iter(rows.iter().map(|row| json!([row["fields"]["desk"], row["label"]])));
    assert_eq!(found, [json!(["north", null]), json!(["north", "speed"]), json!(["south", null])]);
}

/// A feed's path, and its entries as id, link, title and text.
type Edition<'a> = (&'a str, &'a [[&'a str; 4]]);

/// After fetching each edition in turn, the stored bodies in order, each after those of its earlier versions.
fn stored(editions: &[Edition]) -> Vec<String> {
    let (folder, site) = (Folder::new(), Publisher::new());
    let mut library = folder.library();
    for (path, entries) in editions {
        let items: String = entries.iter().map(|[id, link, title, text]| item(id, link, title, text)).collect();
        library.subscribe(&[site.feed(path, &items)]).unwrap();
        fetch(&mut library);
    }
    let history = |record: &latenta::library::Record| {
        Vec::from_iter(record.versions.iter().map(|version| version.body()).chain([record.body()])).join(" > ")
    };
    let mut bodies = Vec::from_iter(library.list(&Filter::default()).unwrap().iter().map(history));
    bodies.sort();
    bodies
}

const PAGE: &str = "https://news.example/story";

#[test]
fn an_entry_is_edited_when_only_its_title_or_its_body_changes() {
    for (id, link) in [("7", PAGE), ("", PAGE), ("", "")] {
        let editions: [Edition; 2] =
            [("/a", &[[id, link, "Title", "first"]]), ("/a", &[[id, link, "Title", "second"]])];
        assert_eq!(stored(&editions), ["first > second"]);
    }
    assert_eq!(
        stored(&[("/a", &[["7", PAGE, "Titel", "same"]]), ("/a", &[["7", PAGE, "Title", "same"]])]),
        ["same > same"]
    );
}

#[test]
fn an_entry_with_the_same_text_is_stored_once() {
    let bare = ["", "", "", "bare"];
    assert_eq!(stored(&[("/a", &[bare]), ("/a", &[["", "", "", "more"], bare, bare])]), ["bare", "more"]);
    assert_eq!(stored(&[("/a", &[["1", PAGE, "", "same"]]), ("/a", &[["2", PAGE, "", "same"]])]), ["same"]);
    for second in
        [["b", "http://news.example/story/?utm_source=b", "", "full"], ["urn:a", "", "", "full"], ["b", "", "", "full"]]
    {
        assert_eq!(stored(&[("/a", &[["urn:a", PAGE, "", "full"]]), ("/b", &[second])]), ["full"]);
    }
}

#[test]
fn different_entries_that_share_an_id_or_a_link_are_all_kept() {
    let other = "https://news.example/other";
    for (feed, [first, second]) in [
        ("/b", [["urn:1", PAGE, "Title", "one"], ["urn:1", PAGE, "Title", "two"]]),
        ("/a", [["1", PAGE, "Today", "one"], ["2", PAGE, "Today", "two"]]),
        ("/a", [["1", PAGE, "Today", "one"], ["1", other, "Today", "two"]]),
        ("/a", [["1", PAGE, "Rates", "one"], ["1", PAGE, "Cup", "two"]]),
        ("/a", [["", PAGE, "Rates", "one"], ["", PAGE, "Cup", "two"]]),
    ] {
        assert_eq!(stored(&[("/a", &[first]), (feed, &[second])]), ["one", "two"], "{second:?}");
    }
    let [one, two, three] = ["one", "two", "three"].map(|text| ["same", PAGE, "Today", text]);
    assert_eq!(stored(&[("/a", &[one]), ("/a", &[two, one]), ("/a", &[three, two])]), ["one", "three", "two"]);
}

#[test]
fn two_feeds_whose_ids_are_the_same_date_keep_both_entries() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let feeds = [("/a", include_str!("fixtures/guid-a.xml")), ("/b", include_str!("fixtures/guid-b.xml"))];
    folder.library().subscribe(&feeds.map(|(path, feed)| site.raw(path, "200 OK", feed))).unwrap();
    folder.run("library fetch");
    folder.run("library fetch");
    let titles = folder.run("library list").0.into_iter().map(|row| row["title"].to_string());
    assert_eq!(BTreeSet::from_iter(titles), BTreeSet::from(["\"Cup final\"", "\"Rates held\""].map(String::from)));
}

/// Ids, links, titles and dates come from so few that every kind of clash happens.
#[test]
fn every_text_that_was_added_and_not_removed_can_be_had_back() {
    let all_texts = |library: &Library| -> Vec<(String, BTreeSet<String>)> {
        let records = library.list(&Filter::default()).unwrap().into_iter();
        let texts = |text, versions: Vec<latenta::library::Version>| {
            versions.into_iter().map(|old| old.text).chain([text]).collect()
        };
        records.map(|record| (record.id, texts(record.text, record.versions))).collect()
    };
    let mut edits = 0;
    for seed in 0..8 {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
        let (folder, site, mut expected) = (Folder::new(), Publisher::new(), BTreeSet::new());
        let (mut library, mut removed) = (folder.library(), false);
        for step in 0..60 {
            let mut pick = |values: &[&'static str]| *values.choose(&mut random).unwrap();
            let rows = Vec::from_iter((0..3).map(|_| {
                let body =
                    format!("order {} of {} has not come", pick(&["1", "2", "3", "4"]), pick(&["Ann", "Bo", "Cy"]));
                let date = pick(&["", "Fri, 01 Mar 2024 00:00:00 GMT"]);
                ([pick(&["", "1", "urn:2", "a.csv:2"]), pick(&["", PAGE]), pick(&["", "Late", "Lost"]), date], body)
            }));
            let documents = Vec::from_iter(rows.iter().map(|([id, link, title, date], body)| Document {
                url: Some(link.to_string()).filter(|link| !link.is_empty()),
                title: Some(title.to_string()).filter(|title| !title.is_empty()),
                date: Filter::date(date).ok(),
                ..Document::new(*id, format!("{title}\n\n{body}").trim())
            }));
            match random.gen_range(0..5) {
                0 => drop(library.add(&documents, None).unwrap()),
                1 => {
                    edits += library
                        .replace(&documents, None)
                        .unwrap()
                        .iter()
                        .filter(|added| added.outcome == Edited)
                        .count()
                }
                // An edit of a removed entry stays out on purpose, so feeds stop before removals start.
                _ if step >= 45 => {
                    let mut stored = all_texts(&library);
                    let (id, texts) = stored.swap_remove(random.gen_range(0..stored.len()));
                    removed |= library.remove(&[id]).unwrap().removed == 1;
                    expected
                        .retain(|text| !texts.contains(text) || stored.iter().any(|(_, others)| others.contains(text)));
                    continue;
                }
                _ => {
                    let entry = |([id, link, title, date], body): &([&str; 4], String)| {
                        let dated = if date.is_empty() { String::new() } else { format!("<pubDate>{date}</pubDate>") };
                        item(id, link, title, body).replace("</item>", &(dated + "</item>"))
                    };
                    let path = ["/a", "/b"].choose(&mut random).unwrap();
                    library.subscribe(&[site.feed(path, &rows.iter().map(entry).collect::<String>())]).unwrap();
                    fetch(&mut library);
                }
            }
            expected.extend(documents.into_iter().map(|document| document.text));
            let found = BTreeSet::from_iter(all_texts(&library).into_iter().flat_map(|(_, texts)| texts));
            assert_eq!(found, expected, "seed {seed}, step {step}");
        }
        assert!(removed);
    }
    assert!(edits > 0);
}
