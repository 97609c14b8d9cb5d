use super::*;

fn feed(name: &str) -> Vec<Document> {
    read(name, case(&format!("feeds/{name}")))
}

#[test]
fn each_entry_gives_its_own_words() {
    let rates = "The central bank kept borrowing costs unchanged.";
    for (name, expected) in [
        ("caption.xml", &[&*format!("Rates held {rates}")][..]),
        ("meta-charset.xml", &["Café société Économie française"]),
        ("child-markup.xml", &[&format!("Rates held again {rates}"), "Second The striker scored twice."]),
        ("atom-text.xml", &["Why Box<Error> needs <br/> if a<b then close with </div> and continue with the recipe"]),
        ("jf-attach.json", &["Use <b> and </b> tags; Vec<String> is fine."]),
        ("atom-base64.xml", &["Good one fine", "X A photo of bread"]),
        ("numeric-id.json", &["The bank kept rates."]),
        ("atom-xhtmlmime.xml", &["Good one fine", "X Hello there"]),
        ("media-badtype.xml", &["Good one cap"]),
        ("ampersand.xml", &["Good one", "R & D budget"]),
        ("rdf.xml", &["One Words here"]),
    ] {
        assert_eq!(Vec::from_iter(feed(name).iter().map(words)), expected, "{name}");
    }
}

#[test]
fn links_and_ids_are_the_entrys_own() {
    assert_eq!((&feed("jf-attach.json")[0].url, &*feed("numeric-id.json")[0].id), (&None, "1"));
    assert_eq!(feed("permalink.xml")[0].url.as_deref(), Some("http://news.example/1"));
    assert_eq!(feed("ampersand.xml")[1].url.as_deref(), Some("http://news.example/?a=1&b=2"));
}

#[test]
fn dates_are_read_or_counted() {
    let times = feed("dates.xml").into_iter().map(|entry| entry.date.unwrap().to_string());
    let hours = [15, 10, 9, 10, 10, 10, 9, 0, 9, 0, 15, 10];
    assert_eq!(Vec::from_iter(times), hours.map(|hour| format!("2024-03-01T{hour:02}:00:00Z")));
    assert_eq!(feed("rdf.xml")[0].date, "2024-03-01T09:00Z".parse().ok());
    let options = InputOptions::default();
    read_with("a.xml", rss("<item><title>a</title><pubDate>soon</pubDate></item>"), &options).unwrap();
    assert!(options.unread_dates.message().unwrap().contains("\"soon\""));
}

fn rss(items: &str) -> String {
    format!("<rss version='2.0'><channel>{items}</channel></rss>")
}

#[test]
fn a_bad_entry_is_mended_or_costs_only_itself() {
    let (documents, skips) = read_with("a.xml", case("feeds/onebad.xml"), &InputOptions::default()).unwrap();
    assert_eq!(pairs(&documents), [("http://news.example/1", "Good one")]);
    assert!(skips.len() == 1 && skips[0].starts_with("a.xml, line 3: an entry can't be read"), "{skips:?}");
    let items = "<item><description/><title>1 < 2&nbsp;cups</title></item>\
                 <item><description>tea<br>cake</description><author>open</item><item><title>rye</title></item>";
    assert_eq!(Vec::from_iter(read("a.xml", rss(items)).iter().map(words)), ["1 < 2 cups", "tea cake", "rye"]);
}

const RSS: &str = r#"<?xml version="1.0" encoding="windows-1252"?><rss version="2.0"><channel><title>Café news</title>
<item><title>Tea &amp;amp; cake</title><link>/tea</link><pubDate>Fri, 01 Mar 2024 12:30:00 GMT</pubDate>
<description>&lt;p&gt;Rosé&lt;/p&gt;&lt;p&gt;too&amp;#33;&lt;img src="x.png"&gt;&lt;/p&gt;</description></item>
<item><description>No link</description></item></channel></rss>"#;

#[test]
fn an_old_dialect_is_read_and_an_unknown_one_is_not_taken_for_empty() {
    let feed = |namespace: &str| {
        format!(r#"<feed xmlns="{namespace}"><entry><id>1</id><title type="text/plain">Fog</title></entry></feed>"#)
    };
    assert_eq!(pairs(&read("a.xml", feed("http://purl.org/atom/ns#"))), [("1", "Fog")]);
    assert_refused("a.xml", feed("urn:other"), "unknown dialect");
}

#[test]
fn a_feed_gives_plain_text_and_steady_ids() {
    let bytes = encoding_rs::WINDOWS_1252.encode(RSS).0;
    let documents = read("a.xml", &bytes);
    assert_eq!((&*words(&documents[0]), documents[0].date), ("Tea & cake Rosé too!", "2024-03-01T12:30Z".parse().ok()));
    assert_eq!(documents[1].id, format!("{:016x}", xxhash_rust::xxh3::xxh3_64(b"No link")));
    assert_eq!(read("a.rss", utf16(&format!("\u{feff}{RSS}"))), read("a.rss", &bytes));
    assert_refused("a.xml", &bytes[..bytes.len() - 40], "not a readable feed");
}

#[test]
fn an_element_left_open_ends_with_its_entry() {
    let feed = "<rss version='2.0'><channel><item><title>Tea</item><item><title>Rye</title></item></channel></rss>";
    assert_eq!(Vec::from_iter(read("a.xml", feed).iter().map(words)), ["Tea", "Rye"]);
}
