//! Stories in the library, its pages and its feeds.

use std::io::Write;
use std::process::Stdio;

use latenta::Document;
use latenta::library::{Filter, Library, TopicRef};
use serde_json::json;

use crate::support::publisher::{Publisher, item};
use crate::support::served::{Running, Served};
use crate::support::*;

const HEADLINES: [&str; 5] = [
    "Storm closes the harbour bridge",
    "Bakers win a national prize",
    "Harbour bridge shut by storm",
    "Library opens on Sundays",
    "Harbour bridge reopens after the storm",
];

fn dated(id: &str, text: &str, date: &str) -> Document {
    Document { date: Filter::date(date).ok(), ..Document::new(id, text) }
}

fn story(library: &Library, id: &str) -> i64 {
    library.record(id).unwrap().story_id.unwrap()
}

#[test]
fn a_report_joins_its_story_whenever_it_arrives_and_an_id_is_never_used_for_another() {
    let folder = Folder::new();
    let mut library = folder.library();
    for (index, text) in HEADLINES.iter().enumerate() {
        library.add(&[dated(&format!("h{index}"), text, "2024-03-01")], None).unwrap();
    }
    let ids = [0, 1, 2, 3, 4].map(|index| story(&library, &format!("h{index}")));
    assert_eq!(ids.map(|id| ids.iter().position(|other| *other == id).unwrap()), [0, 1, 0, 3, 0]);

    library.remove(&["h0", "h3"]).unwrap();
    let later = [
        dated("again", "Storm damage to the harbour bridge", "2024-03-02"),
        dated("next year", HEADLINES[0], "2025-03-01"),
    ];
    library.add(&later, None).unwrap();
    assert_eq!(["h2", "again"].map(|id| story(&library, id)), [ids[0]; 2]);
    assert!(!ids.contains(&story(&library, "next year")));
    let sizes = library.stories(&Filter::default()).unwrap().into_iter().map(|story| story.reports().count());
    assert_eq!(Vec::from_iter(sizes), [1, 3, 1]);
}

#[test]
fn adding_a_file_gives_the_groups_that_the_stories_command_does() {
    let folder = Folder::new();
    let news = latenta::input::read(concat!(env!("CARGO_MANIFEST_DIR"), "/data/news.test.jsonl")).unwrap();
    let headlines = HEADLINES.iter().map(|text| Document::new(*text, *text));
    folder.write_documents("news.jsonl", &Vec::from_iter(news.into_iter().chain(headlines)));
    folder.run("library add news.jsonl");
    let [stored, grouped] = ["library export", "stories news.jsonl"].map(|command| {
        let rows = folder.run(command).0;
        Vec::from_iter(rows.iter().map(|row| rows.iter().position(|other| other["story_id"] == row["story_id"])))
    });
    assert!(stored == grouped && stored[stored.len() - 1] == stored[stored.len() - 3]);
}

#[test]
fn what_has_come_down_a_pipe_gets_its_story_while_the_pipe_stays_open() {
    let folder = Folder::new();
    let library = folder.library();
    let mut adder = Running::new(folder.command("library add - -q").stdin(Stdio::piped()).stdout(Stdio::null()));
    writeln!(adder.0.stdin.as_mut().unwrap(), "{}", HEADLINES.join("\n")).unwrap();
    eventually("the stories", || library.story_of("@1").is_ok_and(|story| story.others.len() == 2));
}

#[test]
fn pages_and_a_folded_feed_show_a_story_once_with_its_sources() {
    let ((folder, mut library, loaded), site) = (Folder::stocked(0), Publisher::new());
    let [sport, baking] = [0, 1].map(|theme| TopicRef::Id(topic_of(loaded.model(), theme)));
    let entry =
        |index: usize| item(&format!("h{index}"), &format!("https://news.example/{index}"), HEADLINES[index], "");
    library.subscribe(&[site.feed("/a", &(entry(1) + &entry(0)))]).unwrap();
    fetch(&mut library);
    library.correct_all(&["h0", "h1"], Some(sport)).unwrap();
    let server = Served::new(&folder);
    let (client, feed) = (server.client, format!("/feeds/{sport}.atom"));
    let before = client.get(&format!("{feed}?stories=true")).entries();

    let report = |index: usize| json!({ "id": index, "text": HEADLINES[index], "url": format!("https://www.post{index}.example/") });
    client.post("/api/documents", json!({ "documents": [report(2), report(4)] }));
    library.correct("2", Some(sport)).unwrap();
    library.correct("4", Some(baking)).unwrap();

    let front = dom_query::Document::from(client.get("/").body);
    assert_eq!(front.select("h3").iter().filter(|heading| heading.text().contains("bridge")).count(), 1);
    let section = front.select(&format!(".topics > li:has(h2 [href='/topics/{sport}'])"));
    assert_eq!(&*section.select("h3").first().text(), HEADLINES[4]);
    assert_eq!(&*section.select("summary").text(), "2 other reports: post2.example, The Gazette");
    let page = dom_query::Document::from(client.get(&format!("/topics/{sport}")).body);
    assert_eq!((page.select(".stories h3").length(), page.select(".reports li").length()), (2, 1));

    // The story's entry is the one that a reader has seen, now with the other report.
    let (all, folded) = (client.get(&feed).entries(), client.get(&format!("{feed}?stories=true")).entries());
    assert_eq!((all.len(), folded.len()), (3, 2));
    assert!(before.iter().any(|entry| (&entry.id, &entry.title) == (&folded[0].id, &folded[0].title)));
    assert!(folded[0].content.as_ref().unwrap().body.as_ref().unwrap().contains("shut by storm</a> (post2.example)"));
    folder.run("library export --atom out --stories");
    let exported = std::fs::read(folder.path(format!("out/{sport}.atom"))).unwrap();
    assert_eq!(feed_rs::parser::parse(&exported[..]).unwrap().entries.len(), 2);
}

#[test]
fn a_document_dated_in_the_future_is_sorted_by_its_arrival_and_selected_by_its_date() {
    let folder = Folder::new();
    let mut library = folder.library();
    library.add(&[dated("old", "one", "2024-01-01"), dated("ahead", "two", "2099-01-01")], None).unwrap();
    library.add(&[Document::new("fresh", "three")], None).unwrap();
    library.add(&[Document { label: Some("new".into()), ..dated("ahead", "two", "2099-01-01") }], None).unwrap();
    let list =
        |library: &Library, since, until| ids(library.list(&Filter { since, until, ..Filter::default() }).unwrap());
    let bound = Filter::date("2098-01-01").ok();
    assert_eq!(list(&library, None, None), ["fresh", "ahead", "old"]);
    assert_eq!([list(&library, bound, None), list(&library, None, bound)], [&["ahead"][..], &["fresh", "old"]]);
    assert_eq!(Some(library.record("ahead").unwrap().date), Filter::date("2099-01-01").ok());

    library.add(&[dated("ahead", "two", "2019-01-01")], None).unwrap();
    assert_eq!(list(&library, None, bound), ["fresh", "old", "ahead"]);
}
