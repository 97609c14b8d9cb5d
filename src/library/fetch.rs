//! Fetching every subscription.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::address::{has_secrets, shown, without_credentials};
use super::download::{Download, DownloadError, Downloader, Validators};
use super::identity::Incoming;
use super::subscriptions::{FeedRow, set_url};
use super::{FetchOptions, Library, LibraryError, LoadedModel, Outcome, Result, now, timestamp};

/// Failures in a row after which a feed is paused. One or two are usually a passing fault of the network.
const FAILURES_BEFORE_PAUSE: u32 = 3;

/// The first pause, in seconds. It doubles with each further failure, up to the longest, which still lets a feed that
/// recovers be read on the same day.
const FIRST_PAUSE: i64 = 5 * 60;
const LONGEST_PAUSE: i64 = 6 * 3600;

/// How fetching a feed ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FetchStatus {
    /// It was read.
    Fetched,
    /// Its server says that it has not changed.
    Unchanged,
    /// It was not requested, because its server asked for a pause or it keeps failing.
    Waiting,
    /// It could not be read.
    Failed,
    /// It was not requested, because its server has said that it is gone for good.
    Gone,
}

/// The result for one feed, whose entries are on the disk by the time that this exists.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fetched {
    /// Its address, as [`Subscription::url`](super::Subscription::url) shows it.
    pub url: String,
    /// How it ended.
    pub status: FetchStatus,
    /// How many entries were new.
    pub new: usize,
    /// How many took the place of an earlier version.
    pub edited: usize,
    /// Why it failed.
    pub error: Option<String>,
    /// When it will next be requested, if it is paused.
    pub retry_at: Option<Timestamp>,
    /// Its address from now on, if it has just moved for good, or was a page that named it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    /// Why some entries could not be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
}

impl Fetched {
    /// A line for its failure, and for each entry that was skipped.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let failure = self.error.iter().map(|error| format!("{}: {error}", self.url));
        failure.chain(self.skipped.iter().map(|fault| format!("skipped {fault}")))
    }

    fn of(feed: &FeedRow, status: FetchStatus) -> Self {
        Self {
            url: feed.shown.clone(),
            status,
            new: 0,
            edited: 0,
            error: None,
            retry_at: None,
            moved_to: None,
            skipped: Vec::new(),
        }
    }
}

impl Library {
    /// Fetches the subscriptions side by side, and calls `report` as each is stored or fails. `loaded` is used as in
    /// [`add`](Self::add).
    pub fn fetch<E: From<LibraryError>>(
        &mut self,
        loaded: Option<&LoadedModel>,
        options: &FetchOptions,
        mut report: impl FnMut(Fetched) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut due = Vec::new();
        for feed in self.subscribed_rows()? {
            match self.validators_if_due(&feed, options.retry)? {
                Ok(validators) => due.push((feed, validators)),
                Err(skipped) => report(skipped)?,
            }
        }
        let (downloader, next) = (Downloader::new(*options), AtomicUsize::new(0));
        std::thread::scope(|scope| {
            // With no room in the channel, no more feeds are in memory than there are connections.
            let (sender, downloads) = mpsc::sync_channel(0);
            for sender in std::iter::repeat_n(sender, options.connections.max(1).min(due.len())) {
                let (downloader, next, due) = (&downloader, &next, &due);
                scope.spawn(move || {
                    while let Some((feed, validators)) = due.get(next.fetch_add(1, Ordering::Relaxed))
                        && sender.send((feed, downloader.download(&feed.url, validators, feed.is_untried))).is_ok()
                    {
                    }
                });
            }
            downloads.into_iter().try_for_each(|(feed, download)| {
                report(match download {
                    Ok(download) => self.store_download(feed, download, loaded)?,
                    Err(error) => self.store_failure(feed, error)?,
                })
            })
        })?;
        Ok(self.assign_stories()?)
    }

    /// What to request a feed with, or else the result for one that is not to be requested now.
    fn validators_if_due(&self, feed: &FeedRow, retry: bool) -> Result<Result<Validators, Fetched>> {
        let sql = "SELECT etag, last_modified, retry_at, paused_until, gone FROM feeds WHERE id = ?";
        let (etag, last_modified, retry_at, paused_until, is_gone): (_, _, Option<i64>, Option<i64>, bool) =
            self.db.prepare_cached(sql)?.query_row([feed.id], |row| row.try_into())?;
        Ok(match retry_at.max(paused_until.filter(|_| !retry)).filter(|&time| time > now()) {
            _ if is_gone => Err(Fetched::of(feed, FetchStatus::Gone)),
            Some(time) => Err(Fetched { retry_at: Some(timestamp(time)), ..Fetched::of(feed, FetchStatus::Waiting) }),
            None => Ok(Validators { etag, last_modified }),
        })
    }

    fn store_failure(
        &self,
        feed: &FeedRow,
        DownloadError { cause, retry_at, is_gone }: DownloadError,
    ) -> Result<Fetched> {
        let db = self.write()?;
        let failures = db.query_row("SELECT failures + 1 FROM feeds WHERE id = ?", [feed.id], |row| row.get(0))?;
        let paused_until = pause(failures).filter(|_| !is_gone).map(|seconds| now() + seconds);
        db.execute(
            "UPDATE feeds SET failures = ?, paused_until = ?, retry_at = ?, gone = ?, error = ? WHERE id = ?",
            params![failures, paused_until, retry_at, is_gone, cause, feed.id],
        )?;
        db.commit()?;
        let retry_at = retry_at.max(paused_until).map(timestamp);
        Ok(Fetched { error: Some(cause), retry_at, ..Fetched::of(feed, FetchStatus::Failed) })
    }

    fn store_download(&self, feed: &FeedRow, download: Download, loaded: Option<&LoadedModel>) -> Result<Fetched> {
        let Download { feed: changed, moved_to, .. } = download;
        let entries = changed.as_ref().map(|(parsed, _)| Incoming::entries(feed.id, &parsed.documents));
        // The validators go in with the entries: stored first, a crash would hide those entries for good.
        let update_feed = |db: &Connection| {
            if let Some((parsed, Validators { etag, last_modified })) = &changed {
                let sql = "UPDATE feeds SET title = ?, etag = ?, last_modified = ? WHERE id = ?";
                db.execute(sql, params![parsed.title, etag, last_modified, feed.id])?;
            }
            let sql = "UPDATE feeds SET fetched = ?, failures = 0, paused_until = NULL, retry_at = NULL, error = NULL WHERE id = ?";
            db.execute(sql, [now(), feed.id])?;
            moved_to.as_ref().map_or(Ok(()), |url| self.remember_move(feed, url))
        };
        let added = self.store(&entries.unwrap_or_default(), false, loaded, update_feed)?;
        let count = |outcome| added.iter().filter(|added| added.outcome == outcome).count();
        Ok(Fetched {
            new: count(Outcome::New),
            edited: count(Outcome::Edited),
            skipped: changed.iter().flat_map(|(parsed, _)| &parsed.skipped).map(ToString::to_string).collect(),
            moved_to: moved_to.as_ref().map(|url| shown(url.as_str())),
            ..Fetched::of(feed, if changed.is_some() { FetchStatus::Fetched } else { FetchStatus::Unchanged })
        })
    }

    /// Does nothing if the subscription has been changed or ended since the request.
    fn remember_move(&self, feed: &FeedRow, url: &url::Url) -> Result<()> {
        let sql = "SELECT ifnull(first_url, ?) FROM feeds WHERE id = ? AND url = ?";
        let values = params![without_credentials(&feed.url), feed.id, feed.url.as_str()];
        let Some(first) = self.db.query_row(sql, values, |row| row.get::<_, String>(0)).optional()? else {
            return Ok(());
        };
        if has_secrets(url) {
            self.make_private();
        }
        set_url(&self.db, feed.id, url, Some(&first))
    }
}

/// The seconds to leave a feed alone after so many failures in a row.
fn pause(failures: u32) -> Option<i64> {
    let doublings = failures.checked_sub(FAILURES_BEFORE_PAUSE)?;
    Some(FIRST_PAUSE.saturating_mul(2_i64.saturating_pow(doublings)).min(LONGEST_PAUSE))
}

#[test]
fn the_pause_doubles_up_to_its_limit() {
    assert_eq!([2, 3, 4, 10, u32::MAX].map(pause), [None, Some(300), Some(600), Some(21_600), Some(21_600)]);
}
