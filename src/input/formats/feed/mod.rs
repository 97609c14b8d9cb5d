//! RSS, Atom and JSON Feed.
//!
//! feed-rs knows the dialects, but refuses a whole feed for one flaw. So each entry is mended where feed readers are
//! lenient, and given to it as a feed of its own.

mod json;
mod parts;
mod xml;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};
use feed_rs::model::{self, FeedType, Text};
use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use crate::Document;
use crate::input::date::{self, DateColumn};
use crate::input::guard::guard;
use crate::input::limits::{DOCUMENT_BYTES, FEED_TAGS, check_count, check_size};
use crate::input::source::Record;
use crate::input::stream::Stream;
use crate::input::{Cause, Fault, InputOptions, decode, markup, tidy};
use parts::{Part, Parts};

/// A parsed feed.
#[derive(Debug)]
pub(crate) struct Feed {
    /// The feed's own title.
    #[cfg_attr(not(feature = "library"), expect(dead_code))]
    pub title: Option<String>,
    /// Its entries as plain text. An entry's id is its own, or else its link, or else a hash of its text.
    pub documents: Vec<Document>,
    /// The entries that could not be read.
    pub skipped: Vec<Fault>,
}

/// Parses a downloaded feed. `charset` is the one in its HTTP header, and `base_url` resolves relative links.
#[cfg(feature = "library")]
pub(crate) fn parse_feed(
    bytes: &[u8],
    charset: Option<&str>,
    base_url: Option<&str>,
) -> Result<Feed, crate::input::InputError> {
    // The header outranks the declaration (RFC 7303, section 3.2).
    let served = charset.and_then(|label| Encoding::for_label(label.trim_matches('"').as_bytes()));
    let encodings = [served, markup::xml_encoding(bytes).or(Some(UTF_8))];
    let reader = FeedReader { name: base_url.unwrap_or("feed"), base_url, dates: None };
    Ok(reader.parse(bytes, &encodings).map_err(|cause| cause.at(reader.name, None))?)
}

pub(super) fn read(name: &str, stream: Stream, options: &InputOptions) -> Result<Vec<Record>, Cause> {
    let bytes = stream.read_whole(DOCUMENT_BYTES)?;
    let dates = (!options.ignore_dates).then(|| DateColumn::new(&options.unread_dates));
    let feed =
        FeedReader { name, base_url: None, dates }.parse(&bytes, &[markup::xml_encoding(&bytes), options.encoding])?;
    Ok(feed.skipped.into_iter().map(Err).chain(feed.documents.into_iter().map(Ok)).collect())
}

struct FeedReader<'a> {
    name: &'a str,
    base_url: Option<&'a str>,
    /// Counts the dates that can't be read.
    dates: Option<DateColumn>,
}

impl FeedReader<'_> {
    fn parse(&self, bytes: &[u8], encodings: &[Option<&'static Encoding>]) -> Result<Feed, Cause> {
        check_size(bytes.len(), DOCUMENT_BYTES)?;
        // Bad bytes cost only the entries that have them.
        let encoding = encodings.iter().flatten().next().copied().unwrap_or(UTF_8);
        let (text, undecodable) = match decode::text(bytes, encodings) {
            Ok(text) => (text, None),
            Err(cause) if bytes.contains(&0) => return Err(cause),
            Err(cause) => (encoding.decode(bytes).0, Some(cause)),
        };
        check_count(text.matches('<').count() + text.matches("&lt;").count(), FEED_TAGS, "tags")?;
        let Parts { head, entries, envelope } =
            if text.trim_start().starts_with('{') { json::split(&text) } else { xml::split(&text) }?;
        let (head, _) = self.parse_whole(&head)?;
        let title = words(head.title.as_ref(), &head.feed_type)?;
        let mut feed =
            Feed { title: Some(title).filter(|title| !title.is_empty()), documents: Vec::new(), skipped: Vec::new() };
        let mut first_cause = None;
        for entry in entries {
            let document = match &undecodable {
                Some(_) if entry.source.contains('\u{fffd}') => Err(Cause::Undecodable(encoding.name())),
                _ => self.document(&entry, &envelope),
            };
            match document {
                Ok(document) => feed.documents.push(document),
                Err(cause) => {
                    let detail =
                        if let Cause::Damaged { detail, .. } = &cause { detail.clone() } else { cause.to_string() };
                    feed.skipped.push(Cause::BadEntry(detail).at(self.name, entry.line));
                    first_cause.get_or_insert(cause);
                }
            }
        }
        first_cause.filter(|_| feed.documents.is_empty()).map_or(Ok(feed), Err)
    }

    /// A feed, and the first date in it that can't be read.
    fn parse_whole(&self, source: &str) -> Result<(model::Feed, Option<String>), Cause> {
        let unread = Arc::new(OnceLock::new());
        let noted = Arc::clone(&unread);
        let read_date = move |text: &str| {
            let date = date::parse(text).and_then(|date| date.to_string().parse().ok());
            if date.is_none() && !tidy::is_blank(text) {
                noted.get_or_init(|| text.to_owned());
            }
            date
        };
        let parser = feed_rs::parser::Builder::new().base_uri(self.base_url).sanitize_content(false);
        let parser = parser.id_generator(|_, _, _| String::new()).timestamp_parser(read_date).build();
        let feed = guard("feed", || parser.parse(source.as_bytes()).map_err(|error| Cause::damaged("feed", error)))?;
        Ok((feed, unread.get().cloned()))
    }

    fn document(&self, part: &Part, envelope: &[String; 2]) -> Result<Document, Cause> {
        let (feed, unread_date) = self.parse_whole(&[envelope[0].as_str(), &part.source, &envelope[1]].concat())?;
        let entry = feed.entries.first().ok_or_else(|| Cause::damaged("feed", "it is in an unknown dialect"))?;
        let words = |text| words(text, &feed.feed_type);
        let content = entry.content.as_ref().and_then(|content| Some((content.body.as_ref()?, &content.content_type)));
        let content = content.map_or(Ok(String::new()), |(body, kind)| plain(body, kind.as_str(), &feed.feed_type))?;
        // The content may be only a picture, so the fuller version wins.
        let mut body = std::cmp::max_by_key(words(entry.summary.as_ref())?, content, String::len);
        // A video has no text but its description. Beside an article's own text, that is a photo's caption.
        if body.is_empty() || !part.has_captions {
            let described = words(entry.media.iter().find_map(|media| media.description.as_ref()))?;
            body = std::cmp::max_by_key(described, body, String::len);
        }
        let mut document = tidy::titled(&words(entry.title.as_ref())?, &body);

        let is_page =
            |link: &&model::Link| link.target.is_none() && link.rel.as_deref().is_none_or(|rel| rel == "alternate");
        let id = entry.id.trim();
        let permalink =
            (part.id_may_be_link && (id.starts_with("http://") || id.starts_with("https://"))).then_some(id);
        document.url = entry.links.iter().find(is_page).map(|link| link.href.trim()).or(permalink).map(str::to_owned);
        document.id = match id {
            "" => document.url.clone().unwrap_or_else(|| format!("{:016x}", xxh3_64(document.text.as_bytes()))),
            id => id.to_owned(),
        };
        let date = entry.published.or(entry.updated).and_then(|date| Timestamp::from_second(date.timestamp()).ok());
        document.date = date.or_else(|| self.dates.as_ref()?.parse(&unread_date?, self.name, part.line.unwrap_or(1)));
        Ok(document)
    }
}

fn words(text: Option<&Text>, dialect: &FeedType) -> Result<String, Cause> {
    text.map_or(Ok(String::new()), |text| plain(&text.content, text.content_type.as_str(), dialect))
}

/// Atom and JSON Feed say which text is markup. RSS doesn't, and its publishers also escape entities once too often.
fn plain(text: &str, media_type: &str, dialect: &FeedType) -> Result<String, Cause> {
    let is_rss = !matches!(dialect, FeedType::Atom | FeedType::JSON);
    let has_tags = |text: String| ["</", "/>", "<br", "<p>", "<img"].iter().any(|tag| text.contains(tag));
    let is_markup = media_type.contains("html") || (is_rss && has_tags(text.to_ascii_lowercase()));
    let text = if is_markup { Cow::from(markup::html_text(text)?) } else { text.into() };
    Ok(tidy::tidy(html_escape::decode_html_entities(&text)))
}
