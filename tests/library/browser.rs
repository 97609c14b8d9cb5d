//! The pages in a browser.
#![cfg(unix)]

use latenta::library::{LoadedModel, TopicRef};
use latenta::{Document, Model};
use serde_json::Value;

use crate::support::browser::Browser;
use crate::support::served::{Served, TOKEN};
use crate::support::*;

#[test]
#[ignore = "needs chromium"]
fn a_reader_signs_in_browses_renames_reviews_searches_removes_and_classifies() {
    let (folder, mut library, loaded) = Folder::stocked(120);
    let odd = "a & b\n+%41";
    library
        .add(&[Document::new(odd, format!("<script>window.ran = true</script> {}", "vrek".repeat(50)))], None)
        .unwrap();
    let server = Served::with(&folder, |options| options.token = Some(TOKEN.into()));
    let (mut browser, space) = (Browser::new(&folder), topic_of(loaded.model(), 2));

    assert!(
        browser.go(&format!("location = 'http://library.example:{}/'", server.client.0.port())).contains("Sign in")
    );
    assert!(browser.enter("[name=token]", "wrong").contains("not the token"));
    assert!(browser.enter("[name=token]", TOKEN).contains("121 documents"));

    assert!(browser.click(&format!("[href='/topics/{space}']")).contains("40 documents"));
    browser.click("[href$='/edit']");
    assert!(browser.enter("[name=name]", "Space & time").starts_with("Space & time"));

    browser.click("[href='/review']");
    assert!(browser.click("[href='/review?show=uncategorised']").contains("<script>window.ran"));
    assert_eq!(browser.evaluate("window.ran"), Value::Null);
    assert!(browser.enter("select", &space.to_string()).contains("is now in"));
    assert_eq!(library.record(odd).unwrap().assignment.topic.as_deref(), Some("Space & time"));
    browser.click(".notice button");
    assert_eq!(library.record(odd).unwrap().assignment.topic, None);

    browser.click("[href='/search']");
    assert!(browser.enter("[name=query]", "zolpt").contains("none is near"));
    assert!(browser.enter("[name=query]", "comet").contains("Space & time"));
    assert!(browser.click(".stories h3 a").contains("Other reports of this story"));
    assert!(browser.click(".remove button").contains("has been removed"));
    assert_eq!(library.overview().unwrap().documents, 120);

    browser.click("[href='/classify']");
    assert!(browser.enter("textarea", THEMES[2]).contains("Space & time"));
    assert!(browser.enter("textarea", "zolpt").contains("No matching topic"));

    assert!(browser.click(".sign-out button").contains("Sign in"));
    assert!(browser.click(".brand").contains("Sign in"));
}

/// Whether the keyboard's focus is on the element with this id, in view and far down the page.
fn is_at(browser: &mut Browser, id: &str) -> bool {
    let script = format!(
        "(e => e.id == '{id}' && scrollY > innerHeight && e.getBoundingClientRect().top > 0
             && e.getBoundingClientRect().top < innerHeight)(document.activeElement)"
    );
    browser.evaluate(&script) == true
}

#[test]
#[ignore = "needs chromium"]
fn a_filing_keeps_the_readers_place_and_undo_goes_back_one_step() {
    let (folder, mut library, loaded) = Folder::stocked(0);
    let mut documents = separate_stories(90);
    documents.push(Document { id: "copy".into(), ..documents[30].clone() });
    library.add(&documents, Some(&loaded)).unwrap();
    let [sport, baking, space] = [0, 1, 2].map(|theme| topic_of(loaded.model(), theme));
    let (server, mut browser) = (Served::new(&folder), Browser::new(&folder));
    let filed = || {
        ["d30", "copy"]
            .map(|id| library.record(id).unwrap().assignment)
            .map(|own| own.topic_id.filter(|_| own.corrected))
    };

    browser.open(&server, &format!("/topics/{sport}"));
    assert!(browser.enter("#d91 select", &baking.to_string()).contains("and 1 other report are now in"));
    assert_eq!(filed(), [Some(baking); 2]);
    eventually("the focus on the notice", || is_at(&mut browser, "filed"));
    assert_eq!(browser.evaluate("document.activeElement.parentNode.nextElementSibling.id"), "d28");
    assert_eq!([browser.tab(), browser.tab()][1], "Undo");
    browser.click("#filed button");
    assert_eq!(filed(), [None; 2]);
    eventually("the focus on the story", || is_at(&mut browser, "d91"));

    browser.enter("#d91 select", &baking.to_string());
    assert!(browser.open(&server, "/review?show=filed").contains(&text(30)));
    browser.enter("#d91 select", &space.to_string());
    assert_eq!(filed(), [Some(space); 2]);
    browser.click("#filed button");
    assert_eq!(filed(), [Some(baking); 2]);
    assert!(browser.click(".forget button").contains("left to the model"));
    assert_eq!(filed(), [None; 2]);
}

#[test]
#[ignore = "needs chromium"]
fn a_reader_pages_by_date_while_stories_arrive() {
    let (folder, mut library, loaded) = Folder::stocked(0);
    let documents = separate_stories(240);
    library.add(&documents[..210], Some(&loaded)).unwrap();
    let (server, mut browser) = (Served::new(&folder), Browser::new(&folder));
    let first = |browser: &mut Browser| browser.evaluate("document.querySelector('.stories [name=id]').value");

    browser.open(&server, &format!("/topics/{}", topic_of(loaded.model(), 0)));
    assert_eq!(first(&mut browser), "d207");
    library.add(&documents[210..], Some(&loaded)).unwrap();
    for (link, id) in [("[rel=next]", "d117"), ("[rel=prev]", "d207"), ("[rel=prev]", "d237"), ("[rel=last]", "d87")] {
        browser.click(link);
        assert_eq!(first(&mut browser), id, "{link}");
    }
    browser.enter("[name=day]", &documents[151].date.unwrap().strftime("%F").to_string());
    assert_eq!(first(&mut browser), "d150");
}

#[test]
#[ignore = "needs chromium"]
fn a_reader_merges_files_under_a_subtopic_splits_and_drops() {
    let (folder, mut library, _) = Folder::stocked(120);
    let mut model = Model::params().topics(3).subtopics(2).fit((0..300).map(text)).unwrap();
    let [sport, baking, space] = [0, 1, 2].map(|theme| topic_of(&model, theme));
    model.rename(baking, "Baking").unwrap();
    model.save(folder.model()).unwrap();
    library.set_model(&LoadedModel::load(folder.model()).unwrap(), &()).unwrap();
    let (server, mut browser) = (Served::new(&folder), Browser::new(&folder));
    let (topics, subtopic) = (|| library.overview().unwrap().topics, &model.topic(baking).unwrap().subtopics[0]);

    browser.open(&server, "/document?id=d0");
    assert!(browser.enter("article select", &subtopic.id.to_string()).contains("is now in"));
    assert!(browser.click(&format!("#filed [href='/topics/{}']", subtopic.id)).contains(&subtopic.name));
    assert!(ids(library.list(&on(TopicRef::Id(subtopic.id))).unwrap()).contains(&"d0".into()));

    browser.open(&server, &format!("/topics/{space}"));
    browser.click("[href$='/edit']");
    assert!(browser.enter("[name=name]", "baking").contains("already called"));
    assert!(browser.enter("[name=into]", &baking.to_string()).starts_with("Baking"));
    assert!(browser.open(&server, &format!("/topics/{space}")).starts_with("Baking"));
    assert_eq!(topics().len(), 2);

    let parts = topics().iter().find(|topic| topic.id == baking).unwrap().subtopics.len();
    browser.click("[href$='/edit']");
    browser.click("[action='/split'] button");
    assert_eq!(topics().len(), 1 + parts);
    assert_eq!(library.record("d0").unwrap().assignment.topic_id, Some(subtopic.id));

    browser.open(&server, &format!("/topics/{sport}/edit"));
    browser.click("[action='/drop'] button");
    assert_eq!((topics().len(), library.record("d3").unwrap().assignment.topic_id), (parts, None));
}
