//! The pages and feeds as markup. `browser` uses them.

use latenta::Document;
use latenta::library::TopicRef;

use crate::support::served::Served;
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
        format!("/?filed={encoded}"),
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
    assert_eq!(entries.iter().flat_map(|entry| &entry.links).count(), 1);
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

#[test]
fn pages_of_a_topic_show_each_document_once() {
    let (folder, library, loaded) = Folder::stocked(200);
    let (server, topic) = (Served::new(&folder), topic_of(loaded.model(), 0));
    let (mut next, mut seen) = (Some(format!("/topics/{topic}")), Vec::new());
    while let Some(path) = next {
        let html = dom_query::Document::from(server.client.get(&path).body);
        seen.extend(html.select(".stories [name=id]").iter().map(|input| input.attr("value").unwrap().to_string()));
        next = html.select("[rel=next]").attr("href").map(|href| href.to_string());
    }
    assert!(seen.len() > 60 && seen == ids(library.list(&on(TopicRef::Id(topic))).unwrap()));
}
