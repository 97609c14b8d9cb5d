//! A server that keeps itself going, and finding a site's feed.

use std::time::Duration;

use latenta::library::TopicRef;
use latenta::server::Schedule;
use latenta::{Document, Model};

use crate::support::publisher::{Publisher, item, stories};
use crate::support::served::{Running, Served};
use crate::support::*;

const PAGE: &str = "200 OK\r\nContent-Type: text/html; charset=utf-8";

#[test]
fn three_commands_give_a_sorted_newspaper() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let news = [
        ("Sport", "Striker scores twice as champions win the football cup final"),
        ("Business", "Shares fall as the bank warns of inflation and lower profits"),
        ("Health", "Hospital doctors trial a new cancer vaccine on patients"),
    ];
    let items = String::from_iter(news.map(|(section, title)| item(section, "", title, "")));
    let feeds = [site.feed("/a", &items), site.raw("/broken", "500 Internal Server Error", "")];
    let outlines = String::from_iter(feeds.map(|url| format!("<outline xmlUrl=\"{url}\"/>")));
    folder.write("feeds.opml", format!("<opml><body>{outlines}</body></opml>"));
    folder.run("library subscribe feeds.opml");
    folder.run("fit --categories news");
    let (_server, client) = Running::server_with(&folder, " --every 15m");

    eventually("the first fetch", || {
        ["Last fetched", "1 of 2 feeds is failing"].iter().all(|words| client.get("/").body.contains(words))
    });
    let front = dom_query::Document::from(client.get("/").body);
    for (section, title) in news {
        let card = front.select(".topics > li").iter().find(|card| &*card.select("h2").text() == section).unwrap();
        assert_eq!((&*card.select("h3").text(), &*card.select(".source").text()), (title, "The Gazette"));
    }
    assert!(front.select(".failing").text().contains("500"));
}

#[test]
fn a_server_fetches_again_removes_the_old_and_learns_the_corrections() {
    let ((folder, mut library, loaded), site) = (Folder::stocked(9), Publisher::new());
    let baking = topic_of(loaded.model(), 1);
    for index in 0..12 {
        let text = format!("teapot kettle steep {}", THEMES[0].split(' ').nth(index % 10).unwrap());
        let tea = Document { text, id: format!("tea{index}"), ..documents(1).remove(0) };
        library.add(&[tea], None).unwrap();
        library.correct(&format!("tea{index}"), Some(TopicRef::Id(baking))).unwrap();
    }
    library.subscribe(&[site.feed("/a", &stories(100..160))]).unwrap();
    let (mut schedule, month) = (Schedule::new(Duration::from_millis(200)), Duration::from_secs(30 * 86_400));
    (schedule.update, schedule.keep) = (Some(month), Some(month));
    let server = Served::with(&folder, |options| options.schedule = Some(schedule));

    eventually("the update", || {
        server.has_told("updated the model on 72 document(s)") && server.has_told("loaded the new")
    });
    assert!(server.has_told("removed 9 old"));
    let updated = Model::load(folder.model()).unwrap();
    assert_eq!(updated.classify("teapot kettle steep").unwrap().best.topic_id, baking);
    site.feed("/a", &stories(100..161));
    eventually("a later fetch", || {
        library.record("urn:story:160").is_ok_and(|record| record.assignment.topic.is_some())
    });
    assert_eq!(Model::load(folder.model()).unwrap().fingerprint(), updated.fingerprint());
}

#[test]
fn the_server_takes_the_librarys_model_and_never_starts_a_library() {
    let (folder, library, _) = Folder::stocked(9);
    std::fs::rename(folder.model(), folder.path("news.latenta")).unwrap();
    folder.run("library -m news.latenta topics");
    unrelated_model().save(folder.model()).unwrap();
    let (_server, client) = Running::server(&folder);
    assert_eq!(client.get("/api/topics").json()["topics"].as_array().unwrap().len(), 3);
    assert_eq!(library.overview().unwrap().topics.len(), 3);
    assert!(folder.fail("serve -l libary.sqlite --listen 0").contains("there is no library at libary.sqlite"));
    assert!(!folder.path("libary.sqlite").exists());
}

#[test]
fn a_sites_address_leads_to_the_feed_that_its_page_names() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let page = |feed: &str| {
        format!(
            "<!doctype html><link rel=alternate hreflang=de href=/de><link rel=stylesheet href=/style>\
             <LINK REL=Alternate TYPE='application/rss+xml' HREF='{feed}'>\
             <link rel=alternate type=application/atom+xml href=/comments><p>Welcome"
        )
    };
    let feeds = [site.feed("/news/rss?a=1&b=2", &stories(0..2)), site.feed("/blog.xml", &stories(2..5))];
    let (home, blog) = (site.raw("/news/", PAGE, page("rss?a=1&amp;b=2")), site.raw("/blog", PAGE, page("/blog.xml")));
    assert!(folder.run(&format!("library subscribe {home} {blog}")).1.contains("names the feed"));
    assert!(folder.run("library fetch").1.contains("5 new document(s)"));
    let urls = || Vec::from_iter(folder.library().subscriptions().unwrap().into_iter().map(|feed| feed.url));
    assert_eq!(urls(), [feeds[0].replace("=1&b=2", "=***&b=***"), feeds[1].clone()]);

    // A page in the place of a feed that has worked, such as a network's sign-in page, takes nothing over.
    site.raw("/blog.xml", PAGE, page("/comments"));
    assert!(folder.run("library fetch").1.contains("a web page, not a feed"));
    assert!(urls()[1] == feeds[1] && site.requests("/comments").is_empty() && site.requests("/blog").len() == 1);
}
