//! Whether a document is new, already stored, or an edit of one that is.
//!
//! A document is known only if its whole text is stored, so no text is ever dropped. An id alone can't tell an edit:
//! two files or feeds may both count from 1. So an added document is an edit only if the caller says so, and a feed's
//! entry only if everything but its title or its body is as before. In doubt, a document is new.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use rusqlite::{Connection, OptionalExtension, Result};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::address::{link_without_secrets, web_url};
use super::record::body;
use super::{columns, last_number};
use crate::Document;

/// What the library holds of a document, by its number there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Identity {
    New,
    Known(i64),
    /// It is an earlier version of this document, or another feed's copy, so its other values don't count.
    Copy(i64),
    Edited(i64),
    /// It is a feed's entry that has been removed.
    Removed,
}

/// A document to be stored, with the hashes by which it can be recognised.
pub(super) struct Incoming<'d> {
    pub document: &'d Document,
    pub feed: Option<i64>,
    /// Its id and link, without credentials.
    pub id: Cow<'d, str>,
    pub url: Option<Cow<'d, str>>,
    kind: Kind,
}

enum Kind {
    /// An added document with an id of its own.
    Named,
    /// An added document whose id is missing, or only its place in a file.
    Unnamed { row: Option<i64>, text: i64 },
    Entry {
        /// Its text with its id, and with its link.
        same: [Option<i64>; 2],
        /// Its text with its date.
        dated: i64,
        /// All but its body, and all but its title.
        edit: [Option<i64>; 2],
    },
}

impl<'d> Incoming<'d> {
    pub fn added(document: &'d Document) -> Self {
        let mut incoming = Self::stored(document, None);
        if let Kind::Unnamed { row, .. } = &mut incoming.kind {
            let values = serde_json::to_string(&(&document.url, document.date, &document.fields)).unwrap_or_default();
            *row = Some(hash(&["added", &document.text, &values]));
        }
        incoming
    }

    /// The entries of one feed, oldest first.
    pub fn entries(feed: i64, documents: &'d [Document]) -> Vec<Self> {
        let mut entries = Vec::from_iter(documents.iter().rev().map(|document| Self::stored(document, Some(feed))));
        // Entries that a feed lists side by side are not versions of each other.
        let (mut texts, mut shared) = (HashMap::default(), HashSet::default());
        for Self { document, kind, .. } in &entries {
            if let Kind::Entry { edit, .. } = kind {
                let differs = |hash: &i64| *texts.entry(*hash).or_insert(&document.text) != &document.text;
                shared.extend(edit.iter().flatten().copied().filter(differs));
            }
        }
        for entry in &mut entries {
            if let Kind::Entry { edit, .. } = &mut entry.kind {
                *edit = edit.map(|hash| hash.filter(|hash| !shared.contains(hash)));
            }
        }
        entries
    }

    /// With the hashes that can be made from what is stored of a document.
    pub fn stored(document: &'d Document, feed: Option<i64>) -> Self {
        let id = link_without_secrets(&document.id, None);
        let url = document.url.as_deref().map(|url| link_without_secrets(url, None));
        let kind = match feed {
            Some(feed) => entry_hashes(feed, &id, url.as_deref(), document),
            None if id.is_empty() || is_place(&id) => {
                Kind::Unnamed { row: None, text: hash(&["text", &document.text]) }
            }
            None => Kind::Named,
        };
        Self { document, feed, id, url, kind }
    }

    /// Makes the stored document `number` the one that its hashes lead to.
    pub fn remember(&self, db: &Connection, number: i64) -> Result<()> {
        let hashes = match self.kind {
            Kind::Named => return Ok(()),
            Kind::Unnamed { row, text } => vec![row, Some(text)],
            Kind::Entry { same, dated, edit } => [&same[..], &[Some(dated)], &edit].concat(),
        };
        let sql = "INSERT INTO hashes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET document = ?2 WHERE document != ?2";
        hashes.into_iter().flatten().try_for_each(|hash| db.prepare_cached(sql)?.execute([hash, number]).map(drop))
    }

    /// With `replace`, an added document is an edit of the one that has its id.
    pub fn identify(&self, db: &Connection, replace: bool) -> Result<Identity> {
        let namesake = by_id(db, &self.id)?;
        let by_name = [namesake, by_id(db, &suffixed(&self.id, &self.document.text))?];
        match self.kind {
            Kind::Named => Ok(match (self.first_with_text(db, &by_name)?, namesake.filter(|_| replace)) {
                (Identity::New | Identity::Copy(_), Some(number)) => Identity::Edited(number),
                (found, _) => found,
            }),
            Kind::Unnamed { row, text } => {
                let exact = self.first_with_text(db, &[by_hash(db, row)?])?;
                if exact != Identity::New {
                    return Ok(exact);
                }
                // The same row with more values. In the same place, its label may have changed too.
                let in_place = by_name.map(|number| (number, !self.id.is_empty()));
                for (number, may_relabel) in in_place.into_iter().chain([(by_hash(db, Some(text))?, false)]) {
                    if let Identity::Known(number) = self.first_with_text(db, &[number])?
                        && self.has_values_of(db, number, may_relabel)?
                    {
                        return Ok(Identity::Known(number));
                    }
                }
                Ok(Identity::New)
            }
            Kind::Entry { same, dated, edit } => {
                // Without a date, one text under two links is two entries.
                let dated = Some(dated).filter(|_| self.document.date.is_some() || self.url.is_none());
                let hashed = [by_hash(db, same[0])?, by_hash(db, same[1])?, by_hash(db, dated)?];
                let found = self.first_with_text(db, &[&hashed[..], &by_name].concat())?;
                if found != Identity::New {
                    return Ok(found);
                }
                let earlier = by_hash(db, edit[0])?.or(by_hash(db, edit[1])?);
                for number in hashed.into_iter().chain([earlier]).flatten() {
                    if !db.prepare_cached("SELECT 1 FROM documents WHERE number = ?")?.exists([number])? {
                        return Ok(Identity::Removed);
                    }
                }
                Ok(earlier.map_or(Identity::New, Identity::Edited))
            }
        }
    }

    /// The first of these stored documents that has or had this one's text.
    fn first_with_text(&self, db: &Connection, numbers: &[Option<i64>]) -> Result<Identity> {
        let mut query = db.prepare_cached(
            "SELECT feed, text = ?2, EXISTS (SELECT 1 FROM versions v WHERE document = ?1 AND v.text = ?2)
             FROM documents WHERE number = ?1",
        )?;
        for &number in numbers.iter().flatten() {
            let found: Option<(Option<i64>, bool, bool)> =
                query.query_row((number, &self.document.text), |row| row.try_into()).optional()?;
            match found {
                Some((feed, true, _)) if self.feed.is_none() || feed == self.feed => {
                    return Ok(Identity::Known(number));
                }
                Some((_, true, _) | (_, _, true)) => return Ok(Identity::Copy(number)),
                _ => {}
            }
        }
        Ok(Identity::New)
    }

    /// Whether this document has every value that the stored one has.
    fn has_values_of(&self, db: &Connection, number: i64, ignore_label: bool) -> Result<bool> {
        let Document { date, label, fields, .. } = self.document;
        let mut query = db.prepare_cached(
            "SELECT (url IS NULL OR url IS ?2) AND (date IS NULL OR date IS ?3) AND (label IS NULL OR label IS ?4 OR ?5),
                    fields
             FROM documents WHERE number = ?1",
        )?;
        query.query_row((number, &self.url, date.map(|date| date.as_second()), label, ignore_label), |row| {
            Ok(row.get(0)? && columns::are_among(row.get_ref(1)?.as_str_or_null()?, fields))
        })
    }
}

fn entry_hashes(feed: i64, id: &str, url: Option<&str>, document: &Document) -> Kind {
    let Document { text, title, .. } = document;
    let id = Some(id).filter(|&id| id != text_hash(text));
    let (link, date) = (url.and_then(bare_link), document.date.map(|date| date.as_second().to_string()));
    let (body, feed) = (body(text, title.as_deref()), feed.to_string());
    let unchanged = |part: &str, value: &str| {
        let [id, link, date] = [id, link.as_deref(), date.as_deref()].map(Option::unwrap_or_default);
        hash(&[part, value, &feed, id, link, date])
    };
    Kind::Entry {
        same: [id.map(|id| hash(&["id", id, text])), link.as_ref().map(|link| hash(&["link", link, text]))],
        dated: hash(&["date", date.as_deref().unwrap_or_default(), text]),
        edit: [
            (title.is_some() || id.is_some() && date.is_some())
                .then(|| unchanged("title", title.as_deref().unwrap_or_default())),
            (title.is_some() && id.is_some() && !body.is_empty()).then(|| unchanged("body", body)),
        ],
    }
}

/// The id to store a new document under: its own, unless that is missing or taken.
pub(super) fn free_id(db: &Connection, id: &str, text: &str) -> Result<String> {
    if !id.is_empty() && by_id(db, id)?.is_none() {
        return Ok(id.into());
    }
    let stem = suffixed(id, text);
    let (mut id, mut number) = (stem.clone(), 0);
    // Copies of one text are told apart by their numbers: counting up from 2 would look up every earlier copy.
    while by_id(db, &id)?.is_some() {
        number = number.max(last_number(db)?) + 1;
        id = format!("{stem}~{number}");
    }
    Ok(id)
}

/// The id that a stored document came with, before [`free_id`] changed it.
pub(super) fn own_id<'i>(stored: &'i str, text: &str) -> &'i str {
    stored.split_once(&suffixed("_", text)[1..]).map_or(stored, |(own, _)| own)
}

fn suffixed(id: &str, text: &str) -> String {
    if id.is_empty() { text_hash(text) } else { format!("{id}~{:.8}", text_hash(text)) }
}

fn by_id(db: &Connection, id: &str) -> Result<Option<i64>> {
    db.prepare_cached("SELECT number FROM documents WHERE id = ?")?.query_row([id], |row| row.get(0)).optional()
}

/// The document may have been removed since.
fn by_hash(db: &Connection, hash: Option<i64>) -> Result<Option<i64>> {
    db.prepare_cached("SELECT document FROM hashes WHERE hash = ?")?.query_row([hash], |row| row.get(0)).optional()
}

/// Stored in the file, so it must never change.
fn hash(parts: &[&str]) -> i64 {
    parts.iter().fold(0, |seed, part| xxh3_64_with_seed(part.as_bytes(), seed)).cast_signed()
}

/// Also the id that the feed reader gives an entry with neither id nor link.
fn text_hash(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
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
