use std::io::Cursor;

use super::*;

// The limits as the manual states them.
const COLUMNS: usize = 16_384;
const DOCUMENT_BYTES: usize = 64 << 20;
const JSON_DEPTH: usize = 127;
const MARKUP_DEPTH: usize = 512;

fn docx(xml: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(xml.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_record_that_inflates_without_end_is_refused() {
    let megabyte = zstd::encode_all(&vec![b'a'; 1 << 20][..], 1).unwrap();
    let bomb = [zstd::encode_all(&b"text\n"[..], 1).unwrap(), megabyte.repeat(100 * (DOCUMENT_BYTES >> 20))].concat();
    for extension in ["txt", "csv", "mbox", "xml", "html"] {
        assert_refused(&format!("a.{extension}.zst"), &bomb, "larger than the limit of 64 MiB");
    }
}

#[test]
fn an_archive_that_would_inflate_past_the_limit_is_refused() {
    let mut bytes = docx("<t>tea</t>");
    let directory = bytes.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    for name in ["a.docx", "a.xlsx"] {
        assert_refused(name, &bytes, "larger than the limit of 512 MiB");
    }
}

#[test]
fn a_row_has_a_bounded_number_of_cells() {
    let row = |cells: usize| format!("text,id\ntea{}\ncake\n", ",".repeat(cells - 1));
    assert_eq!(read("a.csv", row(COLUMNS)).len(), 2);
    for cells in [COLUMNS + 1, 2_000_000] {
        assert_refused("a.csv", row(cells), "line 2: more cells than the limit");
        assert_eq!(pairs(&read_with("a.csv", row(cells), &skipping()).unwrap().0), [("a.csv:3", "cake")]);
    }
}

#[test]
fn json_nests_to_the_limit_and_no_further() {
    let row = |depth: usize| format!("{{\"text\":\"a\",\"x\":{}{}}}\n", "[".repeat(depth - 1), "]".repeat(depth - 1));
    for name in ["a.jsonl", "a.json"] {
        assert_eq!(read_with(name, row(JSON_DEPTH), &keeping()).unwrap().0.len(), 1);
        assert_refused(name, row(2) + &row(100_000), "line 2: nested deeper than the limit");
    }
}

#[test]
fn markup_nests_to_the_limit_and_no_further() {
    let nested = |depth: usize| format!("{}tea{}", "<div>".repeat(depth), "</div>".repeat(depth));
    assert_eq!(read("a.html", nested(MARKUP_DEPTH - 2))[0].text, "tea");
    let deep = nested(100_000);
    let feed = |body: &str| {
        format!("<rss version='2.0'><channel><item><description>{body}</description></item></channel></rss>")
    };
    assert_refused("a.html", &deep, "nested deeper");
    for unclosed in ["<b/>", "<o:p>", "<dd><li>", "<div title='<'>"] {
        assert_refused("a.html", unclosed.repeat(100_000), "nested deeper");
    }
    assert_refused("a.docx", docx(&deep), "nested deeper");
    assert_refused("a.xml", feed(&deep), "nested deeper");
    assert_refused("a.xml", feed(&format!("<![CDATA[{deep}]]>")), "nested deeper");
}

#[test]
fn entities_that_a_feed_defines_are_not_expanded() {
    let feed = "<!DOCTYPE rss [<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>]><rss version='2.0'><channel><item><title>&b;</title></item></channel></rss>";
    assert_eq!(read("a.xml", feed)[0].text, "&b;");
}

#[test]
fn what_is_small_but_costly_is_refused() {
    let attributes = String::from_iter((0..20_000).map(|n| format!(" a{n}")));
    let unclosed = String::from_iter((0..200).map(|n| format!("<b id={n}>")));
    let feed = |items: String| format!("<rss version='2.0'><channel>{items}</channel></rss>");
    for (name, text, parts) in [
        ("a.html", "<p>".repeat(600_000), "elements"),
        ("a.html", format!("<p>{unclosed}{}", "<p>a".repeat(1000)), "elements"),
        ("a.html", format!("<p{attributes}>"), "attributes"),
        ("a.xml", feed("<a/>".repeat(2_000_000)), "tags"),
        ("a.xml", feed("<item></item>".repeat(100_001)), "entries"),
        ("a.eml", "a:\n".repeat(2_000_001), "lines"),
        ("a.jsonl", format!("{{\"text\": \"a\", \"more\": [{}0]}}", "0,".repeat(1_000_000)), "values"),
    ] {
        assert_refused(name, text, &format!("more {parts}"));
    }
    assert_eq!(read("a.jsonl", format!("{{\"text\": \"{}\"}}", "a,".repeat(1_100_000))).len(), 1);
}
