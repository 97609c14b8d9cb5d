//! Whether a document is new, already stored, or an edit of one that is.
//!
//! An id alone can't tell: two files or feeds may both count from 1, and `stdin:1` names a new text every day.
//! In doubt a document is new, since a duplicate costs less than a loss.

use foldhash::{HashMap, HashSet};
use rusqlite::{Connection, OptionalExtension, ToSql};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Result, last_number, web_url};
use crate::Document;

pub(super) enum Identity {
    /// With the id to store it under.
    New(String),
    /// With its number in the library.
    Known(i64),
    Edited(i64),
}

/// A document, and the signs other than its id by which it can be recognised.
pub(super) struct Arrival<'d> {
    pub document: &'d Document,
    pub feed: Option<i64>,
    /// Its id within its feed, unless it has none of its own.
    entry: Option<i64>,
    link: Option<i64>,
    /// Its title and date within its feed.
    heading: Option<i64>,
    content: Option<i64>,
}

/// A stored document, compared with an arrival.
struct Candidate {
    number: i64,
    feed: Option<i64>,
    url: Option<String>,
    text: String,
}

impl<'d> Arrival<'d> {
    /// A document that was added. With no id of its own, it is known by all that it holds.
    pub fn added(document: &'d Document) -> Self {
        let content = (document.id.is_empty() || is_place(&document.id)).then(|| {
            let metadata = serde_json::json!([document.url, document.date, document.fields]).to_string();
            sign(&["added", &document.text, &metadata])
        });
        Self { document, feed: None, entry: None, link: None, heading: None, content }
    }

    /// The entries of one feed, oldest first. A sign that different entries share, such as a link to the site's
    /// front page, is no sign.
    pub fn entries(feed: i64, documents: &'d [Document]) -> Vec<Self> {
        let scope = feed.to_string();
        let arrival = |document: &'d Document| {
            let date = document.date.map(|date| date.to_string()).unwrap_or_default();
            Self {
                document,
                feed: Some(feed),
                entry: (document.id != text_hash(document)).then(|| sign(&["entry", &scope, &document.id])),
                link: document.url.as_deref().and_then(bare_link).map(|link| sign(&["link", &link])),
                heading: document.title.as_ref().map(|title| sign(&["heading", &scope, title, &date])),
                content: Some(sign(&["content", &document.text, &date])),
            }
        };
        let mut arrivals: Vec<_> = documents.iter().rev().map(arrival).collect();
        let (mut owners, mut shared) = (HashMap::default(), HashSet::default());
        for arrival in &arrivals {
            shared.extend(
                arrival.signs().filter(|&sign| *owners.entry(sign).or_insert(arrival.content) != arrival.content),
            );
        }
        for Self { entry, link, heading, .. } in &mut arrivals {
            [entry, link, heading].into_iter().for_each(|sign| *sign = sign.filter(|sign| !shared.contains(sign)));
        }
        arrivals
    }

    pub fn signs(&self) -> impl Iterator<Item = i64> {
        [self.entry, self.link, self.heading, self.content].into_iter().flatten()
    }

    /// No document numbered above `settled` is taken for an earlier version of an added one.
    pub fn identify(&self, db: &Connection, settled: i64) -> Result<Identity> {
        let id = &self.document.id;
        let namesake = by_id(db, id)?;
        let earlier = match (self.feed, self.content, &namesake) {
            (Some(_), ..) => self.earlier_entry(db, namesake.as_ref())?,
            (None, Some(_), _) => {
                by_sign(db, self.content)?.filter(|found| self.has_text_of(found)).map(Candidate::known)
            }
            (None, None, Some(namesake)) => self.earlier_version(db, namesake, settled)?,
            (None, None, None) => None,
        };
        Ok(match earlier {
            Some(identity) => identity,
            None if namesake.is_none() && !id.is_empty() => Identity::New(id.clone()),
            None => Identity::New(self.free_id(db)?),
        })
    }

    /// What a feed's entry was stored as, from this feed or another.
    fn earlier_entry(&self, db: &Connection, namesake: Option<&Candidate>) -> Result<Option<Identity>> {
        let same = |found: &Candidate| self.has_text_of(found);
        let elsewhere = |found: &Candidate| found.feed != self.feed;
        let own = by_sign(db, self.entry.or(self.heading))?;
        // An id that is a URI means the same in every feed.
        let is_global = self.entry.is_some() && self.document.id.contains(':');
        let by_name = namesake.filter(|found| elsewhere(found) && (is_global || same(found)));
        let others = [
            by_sign(db, self.content)?
                .filter(|found| same(found) && (elsewhere(found) || found.url == self.document.url)),
            // Within one feed, a new id on an old link is a new entry unless its text says otherwise.
            by_sign(db, self.link)?.filter(|found| elsewhere(found) || same(found)),
        ];
        // Only the feed that brought an entry edits it, or two summaries of it would take turns.
        Ok(own.as_ref().or(by_name).or(others.iter().flatten().next()).map(|found| {
            if same(found) || elsewhere(found) { Identity::Known(found.number) } else { Identity::Edited(found.number) }
        }))
    }

    /// What an added document was stored as, given that its id is taken.
    fn earlier_version(&self, db: &Connection, namesake: &Candidate, settled: i64) -> Result<Option<Identity>> {
        if self.has_text_of(namesake) {
            return Ok(Some(Identity::Known(namesake.number)));
        }
        let Document { text, url, .. } = self.document;
        let is_edit =
            namesake.number <= settled && (url.is_some() && namesake.url == *url || alike(&namesake.text, text));
        let twin = by_id(db, &self.hashed_id())?.filter(|found| self.has_text_of(found));
        Ok(twin.map(Candidate::known).or(is_edit.then_some(Identity::Edited(namesake.number))))
    }

    fn has_text_of(&self, found: &Candidate) -> bool {
        found.text == self.document.text
    }

    /// The id of a document whose own is taken or missing.
    fn hashed_id(&self) -> String {
        let (id, hash) = (&self.document.id, text_hash(self.document));
        if id.is_empty() { hash } else { format!("{id}~{hash:.8}") }
    }

    /// Copies of one text are told apart by their numbers: counting up from 2 would look up every earlier copy.
    fn free_id(&self, db: &Connection) -> Result<String> {
        let stem = self.hashed_id();
        let (mut id, mut number) = (stem.clone(), 0);
        while by_id(db, &id)?.is_some() {
            number = number.max(last_number(db)?) + 1;
            id = format!("{stem}~{number}");
        }
        Ok(id)
    }
}

impl Candidate {
    fn known(self) -> Identity {
        Identity::Known(self.number)
    }
}

/// Whether most ids of a batch that are taken belong to unrelated documents. It then has a numbering of its own, and
/// a text that resembles its namesake's does so by chance.
pub(super) fn counts_afresh(arrivals: &[Arrival], identities: &[Identity]) -> bool {
    let vote = |(arrival, identity): (&Arrival, &Identity)| match identity {
        Identity::New(id) => i64::from(*id != arrival.document.id),
        Identity::Known(_) | Identity::Edited(_) => -1,
    };
    arrivals.iter().zip(identities).filter(|(arrival, _)| arrival.content.is_none()).map(vote).sum::<i64>() > 0
}

fn by_id(db: &Connection, id: &str) -> Result<Option<Candidate>> {
    find(db, "SELECT number, feed, url, text FROM documents WHERE id = ?", &id)
}

fn by_sign(db: &Connection, sign: Option<i64>) -> Result<Option<Candidate>> {
    let sql = "SELECT number, feed, url, text FROM signs CROSS JOIN documents ON number = document WHERE sign = ?";
    sign.map_or(Ok(None), |sign| find(db, sql, &sign))
}

fn find(db: &Connection, sql: &str, value: &dyn ToSql) -> Result<Option<Candidate>> {
    let mut query = db.prepare_cached(sql)?;
    let found = query.query_row([value], |row| {
        Ok(Candidate { number: row.get(0)?, feed: row.get(1)?, url: row.get(2)?, text: row.get(3)? })
    });
    Ok(found.optional()?)
}

/// Stored in the file, so it must never change.
fn sign(parts: &[&str]) -> i64 {
    parts.iter().fold(0, |seed, part| xxh3_64_with_seed(part.as_bytes(), seed)).cast_signed()
}

/// Also the id that the feed reader gives an entry with neither id nor link.
fn text_hash(document: &Document) -> String {
    format!("{:016x}", xxh3_64(document.text.as_bytes()))
}

/// Whether an id is only where a reader found the row, as `news.csv:12` and `stdin:3` are.
fn is_place(id: &str) -> bool {
    id.rsplit_once(':').is_some_and(|(file, line)| {
        line.parse::<u64>().is_ok() && (file == "stdin" || file.contains(['.', '/'])) && !file.contains("://")
    })
}

/// A link without what differs between feeds that point to one page. A front page identifies nothing.
fn bare_link(link: &str) -> Option<String> {
    let url = web_url(link)?;
    let query: Vec<_> = url.query().unwrap_or("").split('&').filter(|pair| !pair.starts_with("utm_")).collect();
    let page = [url.path().trim_end_matches('/'), &query.join("&"), url.fragment().unwrap_or("")];
    page.iter().any(|part| !part.is_empty()).then(|| format!("{} {}", url.authority(), page.join(" ")))
}

/// Whether two texts have words, and share at least half of all of them.
fn alike(a: &str, b: &str) -> bool {
    fn words(text: &str) -> HashSet<&str> {
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
    }
    let (a, b) = (words(a), words(b));
    2 * a.intersection(&b).count() >= a.union(&b).count().max(1)
}
