//! A topic as an Atom feed (RFC 4287).

use std::fmt::{self, Display};

use super::{Filter, Library, Record, Result, TopicRef};

/// The entries in a feed by default: a day of a busy topic.
#[cfg(feature = "server")]
pub const FEED_ENTRIES: u32 = 200;

/// The name of a topic's feed, on the disk and on the server. It survives a renaming.
#[cfg(feature = "server")]
pub fn feed_file(topic: TopicRef) -> String {
    format!("{topic}.atom")
}

/// `text` for an XML element or a quoted attribute. Characters that XML can't hold become spaces.
pub fn xml_text(text: &str) -> String {
    let is_illegal =
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text).replace(is_illegal, " ")
}

struct Atom<'a> {
    /// Makes ids differ from those of any other library.
    uid: String,
    id: String,
    title: String,
    address: Option<&'a str>,
    records: Vec<Record>,
}

impl Library {
    /// The newest `limit` documents of a topic as an Atom feed. `address` is where the feed itself will be.
    pub fn atom(&self, topic: TopicRef, limit: u32, address: Option<&str>) -> Result<String> {
        self.snapshot(|| {
            let records = self.list(&Filter { topic: Some(topic), limit: Some(limit), ..Filter::default() })?;
            let sql = "SELECT uid, format('%x', lineage) FROM library";
            let (uid, lineage): (String, String) = self.db.query_row(sql, [], |row| row.try_into())?;
            Ok(Atom { uid, id: format!("{lineage}:{topic}"), title: self.topic_name(topic)?, address, records }
                .to_string())
        })
    }
}

impl Display for Atom<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (uid, title) = (&self.uid, xml_text(&self.title));
        let updated = self.records.iter().map(|record| record.stored).max().unwrap_or_default();
        writeln!(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed xmlns=\"http://www.w3.org/2005/Atom\">")?;
        writeln!(out, "<id>urn:latenta:{uid}:topic:{}</id>\n<title type=\"text\">{title}</title>", self.id)?;
        writeln!(out, "<updated>{updated}</updated>\n<author><name>Latenta</name></author>")?;
        if let Some(address) = self.address {
            writeln!(out, "<link rel=\"self\" href=\"{}\"/>", xml_text(address))?;
        }
        for record in &self.records {
            writeln!(out, "<entry>\n<id>urn:latenta:{uid}:document:{}</id>", record.number)?;
            writeln!(out, "<title type=\"text\">{}</title>", xml_text(&record.heading()))?;
            writeln!(out, "<published>{}</published>\n<updated>{}</updated>", record.date, record.stored)?;
            if let Some(link) = record.link() {
                writeln!(out, "<link rel=\"alternate\" href=\"{}\"/>", xml_text(&link))?;
            }
            if let Some(source) = &record.source {
                writeln!(out, "<author><name>{}</name></author>", xml_text(source))?;
            }
            // As escaped HTML, since readers run the paragraphs of plain text together, and some take it for markup.
            let paragraphs = record.body().lines().filter(|line| !line.trim().is_empty());
            let html: String = paragraphs.map(|line| format!("<p>{}</p>", html_escape::encode_text(line))).collect();
            writeln!(
                out,
                "<category term=\"{title}\"/>\n<content type=\"html\">{}</content>\n</entry>",
                xml_text(&html)
            )?;
        }
        writeln!(out, "</feed>")
    }
}
