//! A topic as an Atom feed (RFC 4287).

use std::fmt::{self, Display};

use super::{Filter, Library, Record, Result, Story, TopicRef};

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

/// What a feed holds, and where it will be.
#[derive(Clone, Copy, Debug, Default)]
pub struct AtomOptions<'a> {
    /// The most entries; by default, all.
    pub limit: Option<u32>,
    /// Whether an entry is a story, with its other reports listed beneath the first, rather than a document.
    pub stories: bool,
    /// The feed's own address.
    pub address: Option<&'a str>,
    /// The address of the library's server, with no slash at the end. A document without a link gets its page there.
    pub server: Option<&'a str>,
}

struct Atom<'a> {
    /// Makes ids differ from those of any other library.
    uid: String,
    id: String,
    title: String,
    options: AtomOptions<'a>,
    entries: Vec<Story>,
}

impl Library {
    /// The newest `limit` documents of a topic as an Atom feed. `address` is where the feed itself will be.
    pub fn atom(&self, topic: TopicRef, limit: u32, address: Option<&str>) -> Result<String> {
        self.atom_with(topic, AtomOptions { limit: Some(limit), address, ..AtomOptions::default() })
    }

    /// The newest documents or stories of a topic as an Atom feed.
    pub fn atom_with(&self, topic: TopicRef, options: AtomOptions) -> Result<String> {
        self.snapshot(|| {
            let filter = Filter { topic: Some(topic), limit: options.limit, ..Filter::default() };
            let entries = if options.stories {
                // Until a document has its story, its entry's id is not known.
                let stories = self.stories(&filter)?.into_iter().filter(|story| story.lead.story_id.is_some());
                stories.map(led_by_the_first).collect()
            } else {
                self.list(&filter)?.into_iter().map(|lead| Story { lead, others: Vec::new() }).collect()
            };
            let sql = "SELECT uid, format('%x', lineage) FROM library";
            let (uid, lineage): (String, String) = self.db.query_row(sql, [], |row| row.try_into())?;
            let id = format!("{lineage}:{topic}{}", if options.stories { ":stories" } else { "" });
            Ok(Atom { uid, id, title: self.topic_name(topic)?, options, entries }.to_string())
        })
    }
}

/// An entry keeps its title and link as reports are added, or some readers would show it again.
fn led_by_the_first(Story { lead, mut others }: Story) -> Story {
    others.insert(0, lead);
    others.sort_by_key(|record| record.number);
    Story { lead: others.remove(0), others }
}

impl Atom<'_> {
    fn link(&self, record: &Record) -> Option<String> {
        let id = || String::from_iter(url::form_urlencoded::byte_serialize(record.id.as_bytes()));
        record.link().or_else(|| Some(format!("{}/document?id={}", self.options.server?, id())))
    }

    /// As HTML, since readers run the paragraphs of plain text together, and some take it for markup.
    fn content(&self, Story { lead, others }: &Story) -> String {
        let paragraphs = lead.body().lines().filter(|line| !line.trim().is_empty());
        let html: String = paragraphs.map(|line| format!("<p>{}</p>", html_escape::encode_text(line))).collect();
        let item = |record: &Record| {
            let link = self.link(record).map(|link| format!(" href=\"{}\"", xml_text(&link))).unwrap_or_default();
            let source = record.publisher().map(|name| format!(" ({})", xml_text(&name))).unwrap_or_default();
            format!("<li><a{link}>{}</a>{source}</li>", xml_text(&record.heading()))
        };
        let items: String = others.iter().map(item).collect();
        if items.is_empty() { html } else { format!("{html}<p>Other reports:</p><ul>{items}</ul>") }
    }
}

impl Display for Atom<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (uid, title) = (&self.uid, xml_text(&self.title));
        let last_stored = |story: &Story| story.reports().map(|record| record.stored).max().unwrap_or_default();
        let updated = self.entries.iter().map(last_stored).max().unwrap_or_default();
        writeln!(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed xmlns=\"http://www.w3.org/2005/Atom\">")?;
        writeln!(out, "<id>urn:latenta:{uid}:topic:{}</id>\n<title type=\"text\">{title}</title>", self.id)?;
        writeln!(out, "<updated>{updated}</updated>\n<author><name>Latenta</name></author>")?;
        if let Some(address) = self.options.address {
            writeln!(out, "<link rel=\"self\" href=\"{}\"/>", xml_text(address))?;
        }
        for story @ Story { lead, .. } in &self.entries {
            let (kind, id) =
                lead.story_id.filter(|_| self.options.stories).map_or(("document", lead.number), |id| ("story", id));
            writeln!(out, "<entry>\n<id>urn:latenta:{uid}:{kind}:{id}</id>")?;
            writeln!(out, "<title type=\"text\">{}</title>", xml_text(&lead.heading()))?;
            writeln!(out, "<published>{}</published>\n<updated>{}</updated>", lead.listed, last_stored(story))?;
            if let Some(link) = self.link(lead) {
                writeln!(out, "<link rel=\"alternate\" href=\"{}\"/>", xml_text(&link))?;
            }
            if let Some(source) = &lead.source {
                writeln!(out, "<author><name>{}</name></author>", xml_text(source))?;
            }
            let content = xml_text(&self.content(story));
            writeln!(out, "<category term=\"{title}\"/>\n<content type=\"html\">{content}</content>\n</entry>")?;
        }
        writeln!(out, "</feed>")
    }
}
