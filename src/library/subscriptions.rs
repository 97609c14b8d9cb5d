//! The feeds that a library follows.

use foldhash::HashMap;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use url::Url;

use super::address::{feed_url, has_credentials, has_secrets, shown, web_url, without_credentials};
use super::{Library, LibraryError, Result, timestamp};

/// One feed, and how its last fetch went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Subscription {
    /// Its address, without a user name, a password or the values in its query. If that would make two alike, each
    /// ends in `#` and a number.
    pub url: String,
    /// Its title, once it has been fetched.
    pub title: Option<String>,
    /// How many documents it was the first to bring.
    pub documents: u32,
    /// When it last answered well.
    pub fetched: Option<Timestamp>,
    /// When it will next be requested, if its server asked for a pause or it keeps failing.
    pub retry_at: Option<Timestamp>,
    /// Why its last fetch failed.
    pub error: Option<String>,
}

/// What subscribing did, in numbers of addresses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subscribed {
    /// Feeds that were not followed before.
    pub new: usize,
    /// Feeds that were, and now have another password.
    pub changed: usize,
    /// Feeds that were, in just that way.
    pub known: usize,
}

/// A row of the `feeds` table.
pub(super) struct FeedRow {
    pub id: i64,
    /// With its secrets.
    pub url: Url,
    /// As in [`Subscription::url`].
    pub shown: String,
    /// Whether it has never been read, and so may be a site's address. Later, a page in its place is a passing fault.
    pub is_untried: bool,
    /// Its address without credentials, and the one that it has moved from.
    addresses: [Option<String>; 2],
    subscribed: bool,
}

impl FeedRow {
    fn new(id: i64, url: Url, first_url: Option<String>, subscribed: bool) -> Self {
        Self {
            id,
            shown: shown(url.as_str()),
            addresses: [Some(without_credentials(&url)), first_url],
            url,
            subscribed,
            is_untried: true,
        }
    }
}

/// The row for the feed at `url`, whatever its password. Two named users at one address have two feeds; a user name
/// without a password is taken for a token.
fn find<'f>(feeds: &'f mut [FeedRow], url: &Url) -> Option<&'f mut FeedRow> {
    let address = Some(without_credentials(url));
    let is_other_user =
        |feed: &FeedRow| feed.url.password().and(url.password()).is_some() && feed.url.username() != url.username();
    let alike = feeds.iter_mut().filter(|feed| feed.addresses.contains(&address) && !is_other_user(feed));
    alike.min_by_key(|feed| (!feed.subscribed, feed.url != *url, feed.url.username() != url.username()))
}

fn parse(text: &str) -> Result<Url> {
    feed_url(text).ok_or_else(|| LibraryError::NotAFeedUrl(shown(text)))
}

impl Library {
    /// Subscribes to all of `urls` or none. Nothing is fetched yet. A feed that is followed already gets the password
    /// given, if any, and is tried again even if it has kept failing.
    pub fn subscribe(&mut self, urls: &[impl AsRef<str>]) -> Result<Subscribed> {
        let urls = urls.iter().map(|url| parse(url.as_ref())).collect::<Result<Vec<_>>>()?;
        let db = self.write()?;
        if urls.iter().any(has_secrets) {
            self.make_private();
        }
        let (mut feeds, mut counts) = (self.feed_rows()?, Subscribed::default());
        for url in urls {
            let Some(feed) = find(&mut feeds, &url) else {
                db.execute("INSERT INTO feeds (url) VALUES (?)", [url.as_str()])?;
                feeds.push(FeedRow::new(db.last_insert_rowid(), url, None, true));
                counts.new += 1;
                continue;
            };
            let sql =
                "UPDATE feeds SET subscribed = TRUE, failures = 0, paused_until = NULL, gone = FALSE WHERE id = ?";
            db.execute(sql, [feed.id])?;
            let is_same_login = (url.username(), url.password()) == (feed.url.username(), feed.url.password());
            if feed.subscribed && (is_same_login || !has_credentials(&url)) {
                counts.known += 1;
                continue;
            }
            *(if feed.subscribed { &mut counts.changed } else { &mut counts.new }) += 1;
            set_url(&db, feed.id, &url, None)?;
            *feed = FeedRow::new(feed.id, url, None, true);
        }
        db.commit()?;
        Ok(counts)
    }

    /// Ends all of these subscriptions or none, and forgets their secrets. Their documents stay. An address may be
    /// given as it was subscribed to or as it is shown.
    pub fn unsubscribe(&mut self, urls: &[impl AsRef<str>]) -> Result<()> {
        let db = self.write()?;
        let mut feeds = self.subscribed_rows()?;
        for given in urls.iter().map(AsRef::as_ref) {
            let id = match feeds.iter().find(|feed| feed.shown == given) {
                Some(feed) => feed.id,
                None => find(&mut feeds, &parse(given)?).ok_or_else(|| LibraryError::NotSubscribed(shown(given)))?.id,
            };
            end(&db, id)?;
        }
        Ok(db.commit()?)
    }

    /// The subscriptions, oldest first.
    pub fn subscriptions(&self) -> Result<Vec<Subscription>> {
        self.describe_subscriptions(true)
    }

    /// Counting their documents takes a time that grows with the library; without it, each has 0.
    pub(crate) fn describe_subscriptions(&self, with_counts: bool) -> Result<Vec<Subscription>> {
        let sql = "SELECT title, iif(?2, (SELECT count(*) FROM documents WHERE feed = ?1), 0), fetched,
                          coalesce(max(retry_at, paused_until), retry_at, paused_until), error
                   FROM feeds WHERE id = ?1";
        let describe = |feed: FeedRow| {
            Ok(self.db.prepare_cached(sql)?.query_row(params![feed.id, with_counts], |row| {
                let time = |column: usize| row.get(column).map(|seconds: Option<i64>| seconds.map(timestamp));
                Ok(Subscription {
                    url: feed.shown,
                    title: row.get(0)?,
                    documents: row.get(1)?,
                    fetched: time(2)?,
                    retry_at: time(3)?,
                    error: row.get(4)?,
                })
            })?)
        };
        self.snapshot(|| self.subscribed_rows()?.into_iter().map(describe).collect())
    }

    /// The feeds that are followed, each shown in a way of its own.
    pub(super) fn subscribed_rows(&self) -> Result<Vec<FeedRow>> {
        let (mut feeds, mut counts) = (self.feed_rows()?, HashMap::<String, usize>::default());
        feeds.retain(|feed| feed.subscribed);
        feeds.iter().for_each(|feed| *counts.entry(feed.shown.clone()).or_default() += 1);
        for feed in feeds.iter_mut().filter(|feed| counts[&feed.shown] > 1) {
            feed.shown += &format!("#{}", feed.id);
        }
        Ok(feeds)
    }

    fn feed_rows(&self) -> Result<Vec<FeedRow>> {
        let mut query =
            self.db.prepare_cached("SELECT id, url, first_url, subscribed, fetched IS NULL FROM feeds ORDER BY id")?;
        let rows: Vec<(i64, String, Option<String>, bool, bool)> =
            query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
        let feed = |(id, url, first_url, subscribed, is_untried): (_, String, _, _, _)| {
            Some(FeedRow { is_untried, ..FeedRow::new(id, web_url(&url)?, first_url, subscribed) })
        };
        Ok(rows.into_iter().filter_map(feed).collect())
    }
}

/// Gives a feed another address. If a second subscription has that, the two become one.
pub(super) fn set_url(db: &Connection, id: i64, url: &Url, first_url: Option<&str>) -> Result<()> {
    let sql = "SELECT id FROM feeds WHERE url = ? AND id != ?";
    if let Some(other) = db.query_row(sql, params![url.as_str(), id], |row| row.get(0)).optional()? {
        end(db, other)?;
    }
    db.execute("UPDATE feeds SET url = ?, first_url = ? WHERE id = ?", params![url.as_str(), first_url, id])?;
    Ok(())
}

/// Ends a subscription. Its row stays, since its documents name it, under an address that holds no secret.
fn end(db: &Connection, id: i64) -> Result<()> {
    let url: String = db.query_row("SELECT url FROM feeds WHERE id = ?", [id], |row| row.get(0))?;
    let sql = "UPDATE feeds SET subscribed = FALSE, url = ?, first_url = NULL WHERE id = ?";
    db.execute(sql, params![format!("{}#{id}", shown(&url)), id])?;
    Ok(())
}
