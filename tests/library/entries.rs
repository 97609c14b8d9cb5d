//! An entry is stored once, however it comes again.

use latenta::library::{FetchOptions, FetchStatus, Filter, LibraryError};

use crate::support::Folder;
use crate::support::publisher::{Publisher, item};

/// A feed's path, and its entries as id, link, title and text.
type Edition<'a> = (&'a str, &'a [[&'a str; 4]]);

/// The stored bodies, sorted, after fetching each edition in turn.
fn stored(editions: &[Edition]) -> Vec<String> {
    let (folder, site) = (Folder::new(), Publisher::new());
    let mut library = folder.library();
    for (path, entries) in editions {
        let items: String = entries.iter().map(|[id, link, title, text]| item(id, link, title, text)).collect();
        library.subscribe(&[site.feed(path, &items)]).unwrap();
        let check = |feed: latenta::library::Fetched| {
            assert_ne!(feed.status, FetchStatus::Failed, "{feed:?}");
            Ok::<_, LibraryError>(())
        };
        library.fetch(None, &FetchOptions::default(), check).unwrap();
    }
    let mut bodies =
        Vec::from_iter(library.list(&Filter::default()).unwrap().iter().map(|record| record.body().to_owned()));
    bodies.sort();
    bodies
}

const PAGE: &str = "https://news.example/story";

#[test]
fn an_edit_replaces_the_entry_whatever_identifies_it() {
    for (id, link, title) in [("7", PAGE, "New title"), ("", PAGE, "New title"), ("", "", "Title")] {
        assert_eq!(
            stored(&[("/a", &[[id, link, "Title", "first"]]), ("/a", &[[id, link, title, "second"]])]),
            ["second"]
        );
    }
}

#[test]
fn an_entry_with_nothing_but_text_or_with_ever_new_ids_is_stored_once() {
    let bare = ["", "", "", "bare"];
    assert_eq!(stored(&[("/a", &[bare]), ("/a", &[["", "", "", "more"], bare, bare])]), ["bare", "more"]);
    assert_eq!(stored(&[("/a", &[["1", PAGE, "", "same"]]), ("/a", &[["2", PAGE, "", "same"]])]), ["same"]);
}

#[test]
fn an_entry_in_two_feeds_is_stored_once_as_the_first_gave_it() {
    let tracked = "http://news.example/story/?utm_source=b";
    for second in [["b", tracked, "", "short"], ["urn:a", "", "", "short"], ["b", "", "", "full"]] {
        assert_eq!(
            stored(&[("/a", &[["urn:a", PAGE, "", "full"]]), ("/b", &[second]), ("/b", &[second, second])]),
            ["full"]
        );
    }
}

#[test]
fn different_entries_that_share_an_id_or_a_link_are_all_kept() {
    assert_eq!(stored(&[("/a", &[["1", "", "", "one"]]), ("/b", &[["1", "", "", "two"]])]), ["one", "two"]);
    assert_eq!(
        stored(&[("/a", &[["1", PAGE, "Today", "one"]]), ("/a", &[["2", PAGE, "Today", "two"]])]),
        ["one", "two"]
    );
    for id in ["", "same"] {
        let [one, two, three] = ["one", "two", "three"].map(|text| [id, PAGE, "", text]);
        assert_eq!(stored(&[("/a", &[one]), ("/a", &[two, one]), ("/a", &[three, two])]), ["one", "three", "two"]);
    }
}
