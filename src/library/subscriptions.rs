//! The feeds that a library follows.

use jiff::Timestamp;
use serde::Serialize;
use url::Url;

use super::{Library, LibraryError, Result, timestamp};

/// One feed, and how its last fetch went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Subscription {
    /// Its address, without any password.
    pub url: String,
    /// Its title, once it has been fetched.
    pub title: Option<String>,
    /// How many documents it was the first to bring.
    pub documents: u32,
    /// When it last answered well.
    pub fetched: Option<Timestamp>,
    /// When its server said to come back.
    pub retry_at: Option<Timestamp>,
    /// Why its last fetch failed.
    pub error: Option<String>,
}

/// `text` as an address, if it is an http or https one. No other is fetched or made a link.
pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// An address without its password.
pub(super) fn shown(url: &str) -> String {
    let Some(mut url) = web_url(url) else { return url.into() };
    let _ = url.set_password(None);
    url.into()
}

/// One spelling for each feed.
fn feed_url(text: &str) -> Result<String> {
    let mut url = web_url(text).ok_or_else(|| LibraryError::NotAFeedUrl(text.into()))?;
    url.set_fragment(None);
    Ok(url.into())
}

impl Library {
    /// Subscribes to all of `urls` or none, and counts those that are new. Nothing is fetched yet.
    pub fn subscribe(&mut self, urls: &[impl AsRef<str>]) -> Result<usize> {
        let db = self.write()?;
        let sql = "INSERT INTO feeds (url) VALUES (?) ON CONFLICT DO UPDATE SET subscribed = TRUE WHERE NOT subscribed";
        let new = urls.iter().map(|url| Ok(db.execute(sql, [feed_url(url.as_ref())?])?)).sum::<Result<_>>()?;
        db.commit()?;
        Ok(new)
    }

    /// Ends all of these subscriptions or none. Their documents stay.
    pub fn unsubscribe(&mut self, urls: &[impl AsRef<str>]) -> Result<()> {
        let db = self.write()?;
        let mut query = db.prepare("SELECT url FROM feeds WHERE subscribed")?;
        let stored: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        drop(query);
        for url in urls {
            let url = feed_url(url.as_ref())?;
            let found = stored.iter().find(|stored| **stored == url || shown(stored) == url);
            let found = found.ok_or_else(|| LibraryError::NotSubscribed(shown(&url)))?;
            db.execute("UPDATE feeds SET subscribed = FALSE WHERE url = ?", [found])?;
        }
        Ok(db.commit()?)
    }

    /// The subscriptions, oldest first.
    pub fn subscriptions(&self) -> Result<Vec<Subscription>> {
        let mut query = self.db.prepare_cached(
            "SELECT url, title, (SELECT count(*) FROM documents WHERE feed = feeds.id), fetched, retry_at, error
             FROM feeds WHERE subscribed ORDER BY id",
        )?;
        let rows = query.query_map([], |row| {
            let time = |column: usize| row.get(column).map(|seconds: Option<i64>| seconds.map(timestamp));
            Ok(Subscription {
                url: shown(row.get_ref(0)?.as_str()?),
                title: row.get(1)?,
                documents: row.get(2)?,
                fetched: time(3)?,
                retry_at: time(4)?,
                error: row.get(5)?,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}
