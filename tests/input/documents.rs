use super::*;

#[test]
fn word_and_pdf_files_keep_words_whole_and_apart() {
    for name in ["letter.docx", "letter.pdf"] {
        assert_eq!(words(&read(name, fixture(name))[0]), "The café offers tea & cake rye loaf", "{name}");
    }
    let typeset = pdf("BT /F 10 Tf [(W)80(ater)-300(bill)-300(in-)] TJ 0 -12 Td (creases) Tj 0 -12 Td (again) Tj ET");
    assert_eq!(read("a.pdf", typeset)[0].text, "Water bill increases\nagain");
    assert_eq!(words(&read("a.pdf", pdf("BT /F 10 Tf (loop) Tj ET /Again Do"))[0]), "loop loop");
}

#[test]
fn a_page_gives_its_article_in_the_encoding_it_declares() {
    let page = b"<meta charset=iso-8859-1><title>Harbour fog</title><nav><a href=/>Home</a></nav><script>var x</script>\
                 <article><h1>Harbour fog</h1><p>Caf\xe9 boats</p><p>stayed&nbsp;in</p></article><footer>Cookies</footer>";
    assert_eq!(words(&read("a.html", page)[0]), "Harbour fog Café boats stayed in");
}

#[test]
fn markdown_loses_its_front_matter_and_link_targets() {
    let page = "---\nlayout: post\ntitle: \"Rye\"\n---\nA [loaf](https://example.org/x) rose.\n";
    assert_eq!(read("a.md", page)[0].text, "Rye\n\nA [loaf] rose.");
}

#[test]
fn mail_gives_subject_body_and_date() {
    let first =
        "Subject: =?iso-8859-1?q?Caf=E9?=\nMessage-ID: <1@example.org>\nDate: Fri, 1 Mar 2024 13:30:00 +0100\n\nOpen\n";
    let second = "Subject: Fog\nContent-Type: text/html; charset=shift_jis\nContent-Transfer-Encoding: quoted-printable\n\n<p>=8D=60</p>\n";
    let documents = read("a.mbox", format!("From a\n{first}>From nine\n\nFrom b\n{second}"));
    assert_eq!(pairs(&documents), [("1@example.org", "Café\n\nOpen\nFrom nine"), ("a.mbox:9", "Fog\n\n港")]);
    assert_eq!(documents[0].date, "2024-03-01T12:30Z".parse().ok());
    assert_eq!(pairs(&read("a.eml", first)), [("a.eml", "Café\n\nOpen")]);
    assert_refused("a.eml", b"Subject: x\n\nCaf\xe9", "--encoding");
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
    let feed = input::parse_feed(&bytes, None, Some("https://example.org/feed")).unwrap();
    let first = &feed.documents[0];
    assert_eq!((feed.title.as_deref(), &*words(first)), (Some("Café news"), "Tea & cake Rosé too!"));
    assert_eq!((&*first.id, first.date), ("https://example.org/tea", "2024-03-01T12:30Z".parse().ok()));
    assert_eq!(feed, input::parse_feed(RSS.as_bytes(), Some("UTF-8"), Some("https://example.org/feed")).unwrap());
    assert_eq!(read("a.xml", &bytes)[1], feed.documents[1]);
    assert_eq!(read("a.rss", utf16(&format!("\u{feff}{RSS}"))), read("a.rss", &bytes));
    assert_refused("a.xml", &bytes[..bytes.len() - 40], "not a readable feed");
}
