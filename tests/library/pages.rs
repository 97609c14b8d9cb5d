//! The pages and feeds as markup. `browser` uses them.

use latenta::Document;
use latenta::library::{Filter, Order, TopicRef};

use crate::support::served::{Running, Served};
use crate::support::*;

const MARKUP: &str = "</title></textarea>\"'><script>alert(1)</script><img src=x> ]]> \u{1}&amp;";

#[test]
fn text_stays_text_and_only_web_addresses_are_links() {
    let (folder, mut library, loaded) = Folder::stocked(0);
    let (mut model, topic) = (loaded.model().clone(), topic_of(loaded.model(), 0));
    model.rename(topic, MARKUP).unwrap();
    model.save(folder.model()).unwrap();
    let document = |id: &str, url: &str| Document {
        title: Some(MARKUP.into()),
        url: Some(url.into()),
        ..Document::new(id, format!("{MARKUP} {}", THEMES[0]))
    };
    let urls = [" JavaScript:alert(1)", "data:text/html,alert(1)", "https://news.example/\"><script>"];
    library.add(&[document(MARKUP, urls[0]), document("b", urls[1]), document("c", urls[2])], None).unwrap();
    [MARKUP, "c"].into_iter().for_each(|id| drop(library.correct(id, Some(TopicRef::Id(topic))).unwrap()));

    let server = Served::new(&folder);
    let encoded: String = url::form_urlencoded::byte_serialize(MARKUP.as_bytes()).collect();
    let paths = [
        "/".into(),
        format!("/topics/{topic}?filed=1"),
        format!("/topics/{topic}/edit"),
        "/review?show=filed".into(),
        format!("/topics/{topic}"),
        format!("/topics/{encoded}x"),
        format!("/document?id={encoded}"),
        format!("/search?query=goal+{encoded}"),
    ];
    let pages = paths.map(|path| server.client.send(&format!("GET {path}"), &["Accept: text/html"], ""));
    for page in pages.into_iter().chain([server.client.submit("/classify", &format!("text=goal+{encoded}"))]) {
        let html = dom_query::Document::from(&*page.body);
        assert!(html.select("body").text().contains("<script>alert(1)</script>"), "{page:?}");
        assert!(!html.select("script, img").exists() && page.header("content-security-policy").is_some());
        assert!(!html.select("a:not([href^='/'], [href^='https://news.example/'])").exists(), "{page:?}");
    }

    let entries = server.client.get(&format!("/feeds/{topic}.atom")).entries();
    let own = format!("http://{}/document?id=", server.client.0);
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.links[0].href.starts_with(&own))), [false, true, true]);
    assert_eq!(entries[0].title.as_ref().unwrap().content, MARKUP.replace('\u{1}', " "));
    assert!(!entries[0].content.as_ref().unwrap().body.as_ref().unwrap().contains("<script"));
}

#[test]
fn a_form_from_before_an_unrelated_model_changes_nothing() {
    let (folder, library, loaded) = Folder::stocked(3);
    let other = unrelated_model();
    other.save(folder.model()).unwrap();
    let server = Served::new(&folder);
    let (id, lineage) = (other.topics()[0].id, loaded.model().lineage());
    assert_eq!(server.client.submit("/correct", &format!("id=d0&topic={id}&lineage={lineage}&back=/")).status, 409);
    assert_eq!(server.client.submit("/rename", &format!("id={id}&name=x&lineage={lineage}&back=/")).status, 409);
    assert!(library.corrections().unwrap().is_empty() && library.find_topic("x").is_err());
}

/// The ids of the documents on a page, folded ones included, and the address of the next page.
fn read_page(server: &Served, path: &str) -> (Vec<String>, Option<String>) {
    let html = dom_query::Document::from(server.client.get(path).body);
    let links = html.select(".stories [href^='/document?id=']").iter();
    let ids = links.map(|link| link.attr("href").unwrap().rsplit('=').next().unwrap().to_owned()).collect();
    (ids, html.select("[rel=next]").attr("href").map(|href| href.to_string()))
}

#[test]
fn pages_of_a_topic_show_each_document_once_in_any_order_while_others_arrive() {
    let (folder, mut library, loaded) = Folder::stocked(0);
    let mut documents = separate_stories(200);
    documents.extend(
        (0..200)
            .step_by(7)
            .map(|index| Document { id: format!("copy{index}"), ..documents[index].clone() })
            .collect::<Vec<_>>(),
    );
    library.add(&documents, Some(&loaded)).unwrap();
    let (server, topic) = (Served::new(&folder), topic_of(loaded.model(), 0));
    for sort in ["newest", "confidence", "doubt"] {
        let mut expected = ids(library.list(&on(TopicRef::Id(topic))).unwrap());
        let (mut next, mut seen) = (Some(format!("/topics/{topic}?sort={sort}")), Vec::new());
        while let Some(path) = next {
            let page = read_page(&server, &path);
            seen.extend(page.0);
            next = page.1;
            library.add(&[Document::new(format!("{sort}{}", seen.len()), THEMES[0])], Some(&loaded)).unwrap();
        }
        seen.sort();
        expected.sort();
        assert!(seen.len() > 60 && seen == expected, "{sort}");
    }
}

#[test]
fn a_page_of_the_review_stays_as_it_is_while_it_is_filed() {
    let (folder, mut library, loaded) = Folder::stocked(0);
    let unsure = |(index, document): (usize, Document)| Document {
        text: format!("{} {}", text(index), text(index + 1)),
        ..document
    };
    library.add(&Vec::from_iter(separate_stories(200).into_iter().enumerate().map(unsure)), Some(&loaded)).unwrap();
    let (server, topic) = (Served::new(&folder), topic_of(loaded.model(), 0));
    let path = format!("/topics/{topic}?sort=doubt");
    let mut before = read_page(&server, &path).0;
    let by_doubt = Filter { order: Order::Doubt, limit: Some(30), ..on(TopicRef::Id(topic)) };
    assert_eq!(before, ids(library.list(&by_doubt).unwrap()));

    let back = dom_query::Document::from(server.client.get(&path).body).select("[name=back]").attr("value").unwrap();
    let back: String = url::form_urlencoded::byte_serialize(back.as_bytes()).collect();
    let form = format!("id={}&topic={topic}&lineage={}&back={back}", before.remove(3), loaded.model().lineage());
    let next = server.client.submit("/correct", &form);
    assert_eq!(read_page(&server, next.header("location").unwrap().trim_end_matches("#filed")).0, before);
}

#[test]
fn times_are_in_the_servers_zone_and_a_bare_day_stays_that_day() {
    let (folder, ..) = Folder::stocked(17);
    let (_server, client) = Running::server(&folder);
    let time =
        |id| dom_query::Document::from(client.get(&format!("/document?id={id}")).body).select("time").first().text();
    assert_eq!([&*time("d16"), &*time("d0")], ["2 Jan 2024, 01:00", "1 Jan 2024"]);
}
