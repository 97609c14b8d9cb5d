//! RSS, Atom and JSON Feed.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use feed_rs::model::{Entry, Text};
use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use super::json_syntax::value_length;
use crate::Document;
use crate::input::guard::guard;
use crate::input::limits::{DOCUMENT_BYTES, check_size};
use crate::input::source::Record;
use crate::input::stream::Stream;
use crate::input::{Cause, InputError, columns, decode, markup};

/// A parsed feed.
#[derive(Clone, Debug, PartialEq)]
pub struct Feed {
    /// The feed's own title.
    pub title: Option<String>,
    /// Its entries as plain text. An entry's id is its own, or else its link, or else a hash of its text.
    pub documents: Vec<Document>,
}

/// Parses a downloaded feed. `charset` is the one in its HTTP header, and `base_url` resolves relative links.
pub fn parse_feed(bytes: &[u8], charset: Option<&str>, base_url: Option<&str>) -> Result<Feed, InputError> {
    // The header outranks the declaration (RFC 7303, section 3.2).
    let served = charset.and_then(|label| Encoding::for_label(label.trim_matches('"').as_bytes()));
    let encodings = [served, markup::declared_encoding(bytes).or(Some(UTF_8))];
    Ok(parse(bytes, &encodings, base_url).map_err(|cause| cause.at(base_url.unwrap_or("feed"), None))?)
}

pub(super) fn read(stream: Stream, encoding: Option<&'static Encoding>) -> Result<Vec<Record>, Cause> {
    let bytes = stream.read_whole(DOCUMENT_BYTES)?;
    let feed = parse(&bytes, &[markup::declared_encoding(&bytes), encoding], None)?;
    Ok(feed.documents.into_iter().map(Ok).collect())
}

fn parse(bytes: &[u8], encodings: &[Option<&'static Encoding>], base_url: Option<&str>) -> Result<Feed, Cause> {
    check_size(bytes.len(), DOCUMENT_BYTES)?;
    let text = decode::text(bytes, encodings)?;
    let mut text = text.trim_start();
    // Left in, the declaration would make the parser decode the text again.
    if text.starts_with("<?xml") {
        text = text.split_once("?>").map_or(text, |(_, rest)| rest);
    }
    if text.starts_with('{') {
        value_length(text.as_bytes())?;
    } else {
        markup::check_xml_depth(text)?;
    }
    let text = modernise(text);
    guard("feed", || {
        let parser = feed_rs::parser::Builder::new().base_uri(base_url).sanitize_content(false);
        let parser = parser.id_generator(|_, _, _| String::new()).build();
        let feed = parser.parse(text.as_bytes()).map_err(|error| Cause::damaged("feed", error))?;
        if feed.entries.is_empty() && (text.contains("</item>") || text.contains("</entry>")) {
            return Err(Cause::damaged("feed", "its entries are in an unknown dialect"));
        }
        let title = Some(words(feed.title.as_ref())?).filter(|title| !title.is_empty());
        Ok(Feed { title, documents: feed.entries.iter().map(document).collect::<Result<_, _>>()? })
    })
}

/// Respells Atom 0.3 and early RSS, whose entries the parser would pass over, as their successors.
fn modernise(xml: &str) -> Cow<'_, str> {
    const DIALECTS: [&[(&str, &str)]; 3] = [
        &[
            ("http://purl.org/atom/ns#", "http://www.w3.org/2005/Atom"),
            ("type=\"application/xhtml+xml\"", "type=\"xhtml\""),
            ("type=\"text/plain\"", "type=\"text\""),
            ("issued>", "published>"),
        ],
        &[("http://my.netscape.com/rdf/simple/0.9/", "http://purl.org/rss/1.0/")],
        &[("xmlns=\"http://backend.userland.com/rss2\"", "")],
    ];
    let changes = DIALECTS.into_iter().filter(|changes| xml.contains(changes[0].0)).flatten();
    changes.fold(xml.into(), |xml, (old, new)| xml.replace(old, new).into())
}

fn document(entry: &Entry) -> Result<Document, Cause> {
    let content = entry.content.as_ref().and_then(|content| Some((content.body.as_ref()?, &content.content_type)));
    let mut body = content.map_or(Ok(String::new()), |(body, kind)| plain(body, kind.as_str()))?;
    // The content may be only a picture, so the fullest version wins.
    for other in entry.summary.iter().chain(entry.media.iter().filter_map(|media| media.description.as_ref())) {
        body = std::cmp::max_by_key(words(Some(other))?, body, String::len);
    }
    let mut document = columns::titled(&words(entry.title.as_ref())?, &body);
    let page = entry
        .links
        .iter()
        .find(|link| link.target.is_none() && link.rel.as_deref().is_none_or(|rel| rel == "alternate"));
    document.url = page.map(|link| link.href.trim().to_owned());
    document.date = entry.published.or(entry.updated).and_then(|date| Timestamp::from_second(date.timestamp()).ok());
    document.id = match entry.id.trim() {
        "" => document.url.clone().unwrap_or_else(|| format!("{:016x}", xxh3_64(document.text.as_bytes()))),
        id => id.to_owned(),
    };
    Ok(document)
}

fn words(text: Option<&Text>) -> Result<String, Cause> {
    text.map_or(Ok(String::new()), |text| plain(&text.content, text.content_type.as_str()))
}

/// Publishers put markup in what is meant to be plain text, and escape entities once too often.
fn plain(text: &str, media_type: &str) -> Result<String, Cause> {
    let lower = text.to_ascii_lowercase();
    let is_markup =
        media_type.contains("html") || ["</", "/>", "<br", "<p>", "<img"].iter().any(|tag| lower.contains(tag));
    let text = if is_markup { markup::html_text(text)? } else { text.to_owned() };
    Ok(columns::tidy(html_escape::decode_html_entities(&text)))
}
