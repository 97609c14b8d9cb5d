//! Fetching every subscription.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::Serialize;

use super::download::{Download, Validators};
use super::identity::Arrival;
use super::subscriptions::shown;
use super::{FetchOptions, Library, LibraryError, LoadedModel, Outcome, Result, now, timestamp};

/// How fetching a feed ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FetchStatus {
    /// It was read.
    Fetched,
    /// Its server says that it has not changed.
    Unchanged,
    /// It was not requested, because its server asked for a pause.
    Waiting,
    /// It could not be read.
    Failed,
}

/// The receipt for one feed, whose entries are on the disk by the time that this exists.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fetched {
    /// Its address, without any password.
    pub url: String,
    /// How it ended.
    pub status: FetchStatus,
    /// How many entries were new.
    pub new: usize,
    /// How many replaced an earlier version.
    pub edited: usize,
    /// Why it failed.
    pub error: Option<String>,
    /// When its server said to come back.
    pub retry_at: Option<Timestamp>,
}

struct Due {
    id: i64,
    url: String,
    validators: Validators,
    retry_at: Option<i64>,
}

impl Due {
    fn receipt(&self, status: FetchStatus) -> Fetched {
        Fetched { url: shown(&self.url), status, new: 0, edited: 0, error: None, retry_at: None }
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
        let (waiting, due): (Vec<_>, Vec<_>) = self.feeds()?.into_iter().partition(|feed| feed.retry_at > Some(now()));
        for feed in waiting {
            report(Fetched { retry_at: feed.retry_at.map(timestamp), ..feed.receipt(FetchStatus::Waiting) })?;
        }
        let (agent, next) = (options.agent(), AtomicUsize::new(0));
        std::thread::scope(|scope| {
            // With no room in the channel, no more feeds are in memory than there are connections.
            let (sender, downloads) = mpsc::sync_channel(0);
            for sender in std::iter::repeat_n(sender, options.connections.max(1).min(due.len())) {
                let (agent, next, due) = (&agent, &next, &due);
                scope.spawn(move || {
                    while let Some(feed) = due.get(next.fetch_add(1, Ordering::Relaxed))
                        && sender.send((feed, options.download(agent, &feed.url, &feed.validators))).is_ok()
                    {
                    }
                });
            }
            downloads.into_iter().try_for_each(|(feed, download)| report(self.receive(feed, download, loaded)?))
        })
    }

    fn feeds(&self) -> Result<Vec<Due>> {
        let mut query =
            self.db.prepare_cached("SELECT id, url, etag, last_modified, retry_at FROM feeds WHERE subscribed")?;
        let rows = query.query_map([], |row| {
            let validators = Validators { etag: row.get(2)?, last_modified: row.get(3)? };
            Ok(Due { id: row.get(0)?, url: row.get(1)?, validators, retry_at: row.get(4)? })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn receive(&self, feed: &Due, download: Download, loaded: Option<&LoadedModel>) -> Result<Fetched> {
        let mark_sound = |db: &Connection| {
            db.execute("UPDATE feeds SET fetched = ?, retry_at = NULL, error = NULL WHERE id = ?", [now(), feed.id])?;
            Ok(())
        };
        match download {
            Download::Unchanged => mark_sound(&self.db).map(|()| feed.receipt(FetchStatus::Unchanged)),
            Download::Failed { error, retry_at } => {
                self.db.execute(
                    "UPDATE feeds SET retry_at = ?, error = ? WHERE id = ?",
                    params![retry_at, error, feed.id],
                )?;
                Ok(Fetched {
                    error: Some(error),
                    retry_at: retry_at.map(timestamp),
                    ..feed.receipt(FetchStatus::Failed)
                })
            }
            Download::Changed(parsed, Validators { etag, last_modified }) => {
                // The validators go in with the entries: stored first, a crash would hide those entries for good.
                let added = self.store(&Arrival::entries(feed.id, &parsed.documents), loaded, |db| {
                    let sql = "UPDATE feeds SET title = ?, etag = ?, last_modified = ? WHERE id = ?";
                    db.execute(sql, params![parsed.title, etag, last_modified, feed.id])?;
                    mark_sound(db)
                })?;
                let count = |outcome| added.iter().filter(|added| added.outcome == outcome).count();
                Ok(Fetched {
                    new: count(Outcome::New),
                    edited: count(Outcome::Edited),
                    ..feed.receipt(FetchStatus::Fetched)
                })
            }
        }
    }
}
