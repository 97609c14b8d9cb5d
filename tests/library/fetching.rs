//! From subscribing to reading by topic, through the program.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::support::http::header;
use crate::support::publisher::{Publisher, Resource, rss, stories};
use crate::support::served::Running;
use crate::support::*;

fn row<'r>(rows: &'r [Value], path: &str) -> &'r Value {
    rows.iter().find(|row| row["url"].as_str().unwrap().ends_with(path)).unwrap()
}

#[test]
fn feeds_sort_themselves_whatever_the_broken_ones_do() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&vec![b' '; 33 << 20]).unwrap();
    site.feed("/new", &stories(60..90));
    let urls = [
        site.feed("/a", &stories(0..40)),
        site.put("/b", Resource::Feed("Last-Modified", "Fri, 01 Mar 2024 00:00:00 GMT".into(), rss(&stories(30..60)))),
        site.raw("/moved", "301 Moved\r\nLocation: /new", ""),
        site.raw("/busy", "429 Too Many Requests\r\nRetry-After: 3600", ""),
        site.raw("/broken", "500 Internal Server Error", ""),
        site.raw("/loop", "302 Found\r\nLocation: /loop", ""),
        site.raw("/file", &format!("302 Found\r\nLocation: file://{}", folder.path("feed.xml").display()), ""),
        site.raw("/page", "200 OK\r\nContent-Type: text/html", "<html><body>Welcome</body></html>"),
        site.raw("/huge", "200 OK", vec![b' '; 33 << 20]),
        site.raw("/packed", "200 OK\r\nContent-Encoding: gzip", packed.finish().unwrap()),
        site.put("/stall", Resource::Stall),
    ];
    folder.write("feed.xml", rss(&stories(900..901)));
    let outlines: String = urls[1..].iter().map(|url| format!("<outline xmlUrl=\"{url}\"/>")).collect();
    folder.write("feeds.opml", format!("<opml><body><outline text=\"News\">{outlines}</outline></body></opml>"));
    folder.run(&format!("library subscribe {} feeds.opml", urls[0]));

    let (rows, notes) = folder.run("library fetch --timeout 5s");
    assert!(notes.contains("90 new document(s) and 0 edited from 11 feed(s); 8 failed"), "{notes}");
    let causes =
        [("/busy", "429"), ("/broken", "500"), ("/loop", "5 redirects"), ("/file", "location"), ("/page", "web page")];
    for (path, cause) in causes.into_iter().chain([("/huge", "32 MiB"), ("/packed", "32 MiB"), ("/stall", "within 5s")])
    {
        assert!(row(&rows, path)["error"].as_str().unwrap().contains(cause), "{}", row(&rows, path));
    }
    assert_eq!(site.requests("/loop").len(), 6);
    assert!(header(&site.requests("/a")[0], "User-Agent").unwrap().starts_with("latenta/"));
    assert!(row(&folder.run("library subscriptions").0, "/broken")["error"].is_string());

    folder.run(&format!("library unsubscribe {}", urls[8..].join(" ")));
    folder.run("fit library.sqlite --topics 3");
    site.feed("/a", &stories(20..40).chars().chain(stories(90..99).chars()).collect::<String>());
    let (_server, client) = Running::server(&folder);
    let (rows, _) = folder.run("library fetch");
    let statuses = ["/a", "/b", "/new", "/busy", "/broken"].map(|path| row(&rows, path)["status"].clone());
    assert_eq!(statuses, ["fetched", "unchanged", "unchanged", "waiting", "failed"]);
    assert_eq!((rows.len(), &row(&rows, "/a")["new"], site.requests("/busy").len()), (8, &9.into(), 1));

    folder.run("library export --atom out");
    let model = latenta::Model::load(folder.model()).unwrap();
    let mut seen = 0;
    for topic in [0, 1, 2].map(|theme| Some(topic_of(&model, theme))).into_iter().chain([None]) {
        let file = format!("{}.atom", topic.map_or("uncategorised".into(), |id| id.to_string()));
        let served = client.get(&format!("/feeds/{file}")).entries();
        let exported = feed_rs::parser::parse(std::fs::File::open(folder.path("out").join(&file)).unwrap()).unwrap();
        assert!(
            Vec::from_iter(served.iter().map(|entry| &entry.id))
                == Vec::from_iter(exported.entries.iter().map(|entry| &entry.id))
        );
        let own = (0..99).filter(|&index| model.classify(text(index)).unwrap().topic_id == topic);
        let links = BTreeSet::from_iter(served.iter().map(|entry| entry.links[0].href.clone()));
        assert_eq!(links, own.map(|index| format!("https://news.example/{index}")).collect());
        seen += served.len();
    }
    assert_eq!(seen, 99);
}

#[test]
fn fetching_at_intervals_takes_up_new_entries_and_a_new_model() {
    let (folder, site) = (Folder::new(), Publisher::new());
    folder.run(&format!("library subscribe {}", site.feed("/a", &stories(0..3))));
    let _fetcher = Running::new(folder.command("library fetch --every 1s -q").stdout(Stdio::null()));
    let library = folder.library();
    eventually("the first round", || library.overview().unwrap().documents == 3);
    model().save(folder.model()).unwrap();
    site.feed("/a", &stories(0..6));
    eventually("a round with the model", || {
        library.record("urn:story:5").is_ok_and(|record| record.assignment.topic.is_some())
    });
}

#[test]
fn an_entry_that_cannot_be_read_is_reported_and_the_others_are_stored() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let feed = rss(&(stories(0..2) + "<item><title>?</title></item>"));
    let broken =
        feed.replace(">?<", ">\0<").bytes().map(|byte| if byte == 0 { 0xff } else { byte }).collect::<Vec<_>>();
    folder.library().subscribe(&[site.raw("/a", "200 OK", broken)]).unwrap();
    let (rows, notes) = folder.run("library fetch -q");
    assert!(rows[0]["new"] == 2 && notes.starts_with("warning: skipped http://"), "{notes}");
}
