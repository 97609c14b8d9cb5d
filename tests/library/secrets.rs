//! Passwords and tokens are sent to their feeds, and go nowhere else.

use crate::support::http::header;
use crate::support::publisher::{Publisher, item, stories};
use crate::support::served::Served;
use crate::support::*;

#[test]
fn no_secret_of_an_address_is_shown_or_copied_into_a_link() {
    let ((folder, ..), site) = (Folder::stocked(0), Publisher::new());
    let items = |name: &str| {
        let links = ["/story", "#top", "https://news.example/1?lang=en&token=sesame"];
        links.map(|link| item("", link, &format!("{name} {link:.2}"), "")).concat()
    };
    site.feed("/query?lang=en&token=sesame", &items("query"));
    let urls = [
        site.feed("/password", &item("", "/story", "password", "")).replace("://", "://reader:sesame@"),
        site.feed("/name", &item("", "/story", "name", "")).replace("://", "://sesame@"),
        site.feed("/query", "") + "?lang=en&token=sesame",
        site.raw("/broken?sesame", "500 Internal Server Error", ""),
    ];
    folder.write(
        "links.jsonl",
        r#"{"id": "https://ann:sesame@a.example/1", "text": "added", "url": "https://ann:sesame@a.example/1"}"#,
    );
    let subscribe = format!("library subscribe {}", urls.join(" "));
    let commands = [&subscribe, "library fetch", "library subscriptions", "library add links.jsonl", "library export"];
    let server = Served::new(&folder);
    let shown =
        format!("{:?}", (commands.map(|command| folder.run(command)), server.client.get("/feeds/uncategorised.atom")));
    assert!(shown.contains("/story") && shown.contains("/1?lang=en\\\"") && !shown.contains("sesame"), "{shown}");
    assert_eq!(header(&site.requests("/password")[0], "Authorization"), Some("Basic cmVhZGVyOnNlc2FtZQ=="));
    assert_eq!(site.requests("/query?lang=en&token=sesame").len(), 1);
}

#[test]
fn an_address_that_is_refused_is_not_printed_whole() {
    let folder = Folder::new();
    let urls = [
        "https://ann:ses#ame@",
        "https://ann:ses/ame@",
        "https://ann:12/ame@",
        "htps://ann:sesame@",
        "feed://ann:sesame@",
    ];
    let urls = urls.map(|start| format!("{start}news.example/feed"));
    let outlines: String = urls.iter().map(|url| format!("<outline xmlUrl=\"{url}\"/>")).collect();
    folder.write("feeds.opml", format!("<opml><body>{outlines}</body></opml>"));
    let mut shown = folder.run("library subscribe feeds.opml").1;
    assert_eq!(shown.matches("skipped").count(), 5);
    for url in &urls {
        shown.extend(["subscribe", "unsubscribe"].map(|command| folder.fail(&format!("library {command} {url}"))));
    }
    assert!(shown.contains("@news.example/feed") && !shown.contains("ame@") && !shown.contains("ses"), "{shown}");
}

#[test]
fn a_new_password_replaces_the_old_and_unsubscribing_forgets_it() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let url = site.feed("/a", &stories(0..1));
    let subscribe =
        |login: &str| folder.run(&format!("library subscribe {}", url.replace("://", &format!("://{login}")))).1;
    subscribe("reader:stale@");
    assert!(subscribe("reader:ses%23ame@").contains("0 new subscription(s), 1 with a new password"));
    assert!(subscribe("").contains("1 already followed"));
    assert_eq!(folder.run("library fetch").0.len(), 1);
    assert_eq!(header(&site.requests("/a")[0], "Authorization"), Some("Basic cmVhZGVyOnNlcyNhbWU="));

    folder.run(&format!("library unsubscribe {url}"));
    assert!(!folder.holds("library.sqlite", "stale@") && !folder.holds("library.sqlite", "ame@"));
    assert!(subscribe("").contains("1 new"));
    assert_eq!(folder.run("library subscriptions").0[0]["documents"], 1);
}

#[test]
fn feeds_that_differ_only_in_a_secret_can_be_told_apart() {
    let folder = Folder::new();
    let urls = ["?channel=a", "?channel=b", "?channel=c"].map(|query| format!("https://video.example/feed{query}"));
    folder.run(&format!("library subscribe {}", urls.join(" ")));
    let shown = || Vec::from_iter(folder.library().subscriptions().unwrap().into_iter().map(|feed| feed.url));
    folder.run(&format!("library unsubscribe {}", shown()[1]));
    assert_eq!(shown(), ["https://video.example/feed?channel=***#1", "https://video.example/feed?channel=***#3"]);
    folder.run(&format!("library unsubscribe {}", urls[0]));
    assert_eq!(shown(), ["https://video.example/feed?channel=***"]);
}

#[cfg(unix)]
#[test]
fn a_library_that_holds_a_secret_is_its_owners_alone() {
    use std::os::unix::fs::PermissionsExt;

    let (fresh, upgraded) = (Folder::new(), Folder::released());
    let mut open = [fresh.library(), upgraded.library()];
    open[0].subscribe(&["https://ann:sesame@news.example/feed"]).unwrap();
    for folder in [&fresh, &upgraded] {
        for name in ["library.sqlite", "library.sqlite-wal"] {
            assert_eq!(folder.path(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
        }
    }
}
