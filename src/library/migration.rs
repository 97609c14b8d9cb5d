//! The steps from each format of the file to the next.

use foldhash::HashMap;
use rusqlite::{Connection, Transaction, params};
use rusqlite_migration::M;

use super::address::{has_secrets, link_without_secrets, web_url};
use super::identity::{Incoming, free_id, own_id};
use super::{grouping, timestamp, vectors, word_index};
use crate::Document;
use crate::input::limits::BATCH_ROWS;

/// The library format that this release writes. It upgrades every earlier one on opening.
pub const FORMAT_VERSION: u32 = 2;

/// Step n leads from format n − 1 to format n. A released step never changes.
pub(super) fn steps() -> [M<'static>; FORMAT_VERSION as usize] {
    let finish_format_2 = |db: &Transaction| {
        convert_vectors(db)?;
        convert_documents(db)?;
        index_words(db)?;
        Ok(grouping::group_all(db)?)
    };
    [M::up(include_str!("migrations/1.sql")), M::up_with_hook(include_str!("migrations/2.sql"), finish_format_2)]
}

/// Format 1 had a row for each vector, as little-endian i16 of any scale.
fn convert_vectors(db: &Connection) -> rusqlite::Result<()> {
    let mut after = 0;
    loop {
        let mut query = db.prepare_cached("SELECT * FROM vectors WHERE document > ? ORDER BY document LIMIT ?")?;
        let rows = query.query_map([after, BATCH_ROWS as i64], |row| {
            let values = row.get_ref(1)?.as_blob()?.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair).into());
            Ok((row.get(0)?, vectors::quantise(&Vec::from_iter(values))))
        })?;
        let batch: Vec<(i64, Vec<i16>)> = rows.collect::<Result<_, _>>()?;
        let Some(&(last, _)) = batch.last() else { return db.execute_batch("DROP TABLE vectors") };
        vectors::write(db, 0, batch.iter().map(|(number, vector)| (*number, &vector[..])))?;
        after = last;
    }
}

fn index_words(db: &Connection) -> rusqlite::Result<()> {
    let mut query = db.prepare("SELECT number, text FROM documents")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        word_index::write(db, [(row.get(0)?, row.get_ref(1)?.as_str()?)])?;
    }
    Ok(())
}

/// Format 1 let a feed's secrets into its entries' links and ids, and recognised entries by other hashes.
fn convert_documents(db: &Connection) -> rusqlite::Result<()> {
    db.execute("DELETE FROM hashes WHERE document IN (SELECT number FROM documents WHERE feed NOT NULL)", [])?;
    let mut feeds = db.prepare("SELECT id, url FROM feeds")?;
    let feeds: HashMap<i64, String> = feeds.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let mut query = db.prepare("SELECT number, feed, id, url, date, title, text FROM documents")?;
    let (mut rows, mut cleaned) = (query.query([])?, Vec::new());
    while let Some(row) = rows.next()? {
        let (number, feed, id, url, date, title, text): (i64, Option<i64>, String, Option<String>, Option<i64>, _, _) =
            row.try_into()?;
        let address = feed.and_then(|feed| web_url(feeds.get(&feed)?)).filter(has_secrets);
        let clean = |link: &str| link_without_secrets(link, address.as_ref()).into_owned();
        let mut document =
            Document { url: url.as_deref().map(clean), date: date.map(timestamp), title, text, ..Document::default() };
        document.id = clean(own_id(&id, &document.text));
        // An added row's hash of all its columns has been kept, and can't be made again from those that are stored.
        Incoming::stored(&document, feed).remember(db, number)?;
        if clean(&id) != id || document.url != url {
            cleaned.push((number, id, document));
        }
    }
    for (number, id, document) in cleaned {
        let id =
            if own_id(&id, &document.text) == document.id { id } else { free_id(db, &document.id, &document.text)? };
        db.execute("UPDATE documents SET id = ?, url = ? WHERE number = ?", params![id, document.url, number])?;
    }
    Ok(())
}
