//! Editing topics through the server.

use latenta::library::TopicRef;
use latenta::{Document, Model};

use crate::support::served::Served;
use crate::support::*;

#[test]
fn no_confirmed_edit_is_lost_to_another_writer() {
    let (folder, _, loaded) = Folder::stocked(9);
    let (server, ids) = (Served::new(&folder), [0, 1, 2].map(|theme| topic_of(loaded.model(), theme)));
    let client = server.client;
    std::thread::scope(|scope| {
        // Two requests arrive while another program is in the middle of its edit.
        Model::edit(folder.model(), |model| {
            for id in &ids[1..] {
                let (line, body) = (format!("PATCH /api/topics/{id}"), format!("{{\"name\": \"Topic {id}\"}}"));
                scope.spawn(move || assert_eq!(client.send(&line, &[], &body).status, 200));
            }
            std::thread::sleep(std::time::Duration::from_millis(300));
            assert_eq!(client.get("/").status, 200);
            model.rename(ids[0], &format!("Topic {}", ids[0]))
        })
        .unwrap();
    });
    let model = Model::load(folder.model()).unwrap();
    assert!(model.topics().iter().all(|topic| topic.name == format!("Topic {}", topic.id)), "{model:?}");
}

#[test]
fn a_merged_topics_page_and_feed_lead_to_the_survivor() {
    let (folder, mut library, loaded) = Folder::stocked(9);
    let ([kept, merged], lineage) = ([0, 1].map(|theme| topic_of(loaded.model(), theme)), loaded.model().lineage());
    library.correct("d2", Some(TopicRef::Id(merged))).unwrap();
    let server = Served::new(&folder);
    let next = server.client.submit("/merge", &format!("id={merged}&into={kept}&lineage={lineage}"));
    assert_eq!(next.header("location"), Some(&*format!("/topics/{kept}")));
    for path in ["/topics/{}?sort=doubt", "/feeds/{}.atom?limit=9"] {
        let [old, new] = [merged, kept].map(|id| path.replace("{}", &id.to_string()));
        assert_eq!(server.client.get(&old).header("location"), Some(&*new));
    }
    // These documents have no address, so their entries lead to their pages.
    let entries = server.client.get(&format!("/feeds/{kept}.atom")).entries();
    assert_eq!(entries.len(), 7);
    assert_eq!(entries[0].links[0].href, format!("http://{}/document?id=d7", server.client.0));
}

#[test]
fn a_name_that_cannot_be_given_is_refused_with_the_form_and_the_reason() {
    let (folder, _, loaded) = Folder::stocked(3);
    let (server, [first, second]) = (Served::new(&folder), [0, 1].map(|index| &loaded.model().topics()[index]));
    for (name, status, reason) in
        [(&*second.name, 409, "already called"), (" uncategorised", 400, "with no topic"), (" ", 400, "empty")]
    {
        let form = format!("id={}&lineage={}&name={}", first.id, loaded.model().lineage(), name.replace(' ', "+"));
        let reply = server.client.submit("/rename", &form);
        let page = dom_query::Document::from(&*reply.body);
        assert!(reply.status == status && page.select("[role=alert]").text().contains(reason), "{reply:?}");
        assert_eq!(page.select("[name=name]").attr("value").as_deref(), Some(name));
    }
    assert_eq!(Model::load(folder.model()).unwrap().fingerprint(), loaded.fingerprint());
}

#[test]
fn an_untitled_document_is_headed_by_its_first_words() {
    let (folder, mut library, _) = Folder::stocked(0);
    library.add(&[Document::new("row-17", THEMES.join(" "))], None).unwrap();
    let page = dom_query::Document::from(Served::new(&folder).client.get("/document?id=row-17").body);
    assert_eq!(&*page.select("h1").text(), format!("{}…", THEMES[0]));
}
