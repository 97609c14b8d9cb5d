//! `latenta library fetch`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::durations::{DAY, interval, period};
use super::files::Files;
use super::progress_rows::ProgressRows;
use super::remove;
use crate::cli::Context;
use crate::cli::rows::Format;
use crate::library::{FetchOptions, FetchStatus, Fetched, Filter, Library, LoadedModel};

/// Fetch the feeds and store their new entries
#[derive(clap::Args)]
pub(super) struct Fetch {
    /// Go on fetching at this interval, such as 15m or 1h
    #[arg(long, value_name = "TIME", value_parser = interval)]
    every: Option<Duration>,

    /// The most time to give one feed [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = interval)]
    timeout: Option<Duration>,

    /// Then remove the documents older than this, such as 90d, but for corrected ones
    #[arg(long, value_name = "PERIOD", value_parser = period)]
    keep: Option<Duration>,

    /// Also request the feeds that are paused because they keep failing
    #[arg(long, conflicts_with = "every")]
    retry: bool,
}

pub(super) fn fetch(args: &Fetch, files: &Files, context: &Context) -> Result<()> {
    let defaults = FetchOptions::default();
    let options = FetchOptions { timeout: args.timeout.unwrap_or(defaults.timeout), retry: args.retry, ..defaults };
    let mut library = Library::open(&files.library)?;
    let mut loaded = files.load_model(&mut library, context)?;
    ensure!(!library.subscriptions()?.is_empty(), "there are no feeds to fetch; follow some with `library subscribe`");
    let mut last_removal = None::<Instant>;
    loop {
        let start = Instant::now();
        let mut outcome = round(&mut library, loaded.as_ref(), &options, files, context);
        // Once a day, since a removal rewrites the file.
        if let Some(period) = args.keep.filter(|_| last_removal.is_none_or(|time| time.elapsed() >= DAY)) {
            let removed = library.remove_matching(&Filter::expired(period));
            outcome = outcome.and(removed.map(|removed| remove::report(removed, context)).map_err(Into::into));
            last_removal = Some(start);
        }
        let Some(every) = args.every else { return outcome };
        // Left to run for months, it outlasts a lost network and a bad model file.
        outcome.unwrap_or_else(|error| context.console.warn(error));
        std::thread::sleep(every.saturating_sub(start.elapsed()));
        match files.load_model(&mut library, context) {
            Ok(newest) => loaded = newest,
            Err(error) => context.console.warn(format_args!("kept the old model: {error}")),
        }
    }
}

fn round(
    library: &mut Library,
    loaded: Option<&LoadedModel>,
    options: &FetchOptions,
    files: &Files,
    context: &Context,
) -> Result<()> {
    let mut rows = ProgressRows(context.rows(None)?.columns(["url", "status", "new", "edited", "retry_at"]));
    // A table is aligned only if it comes whole.
    let (is_table, mut feeds) = (rows.0.format() == Format::Table, Vec::new());
    let (bar, total) = (context.console.bar("fetching"), library.subscriptions()?.len() as u64);
    library.fetch(loaded, options, |feed| {
        feed.warnings().for_each(|warning| context.console.warn(warning));
        if let Some(url) = &feed.moved_to {
            context.console.note(format_args!("{} has moved to {url}, which is requested from now on", feed.url));
        }
        feeds.push(feed);
        bar.set("fetching", feeds.len() as u64, total);
        if is_table { Ok(()) } else { rows.write(&feeds[feeds.len() - 1..]) }
    })?;
    drop(bar);
    if is_table {
        rows.write(&feeds)?;
    }
    let sum = |count: fn(&Fetched) -> usize| feeds.iter().map(count).sum::<usize>();
    let (new, edited, failed) =
        (sum(|feed| feed.new), sum(|feed| feed.edited), sum(|feed| (feed.status == FetchStatus::Failed).into()));
    context
        .console
        .note(format_args!("{new} new document(s) and {edited} edited from {total} feed(s); {failed} failed"));
    for (status, cause) in [
        (FetchStatus::Waiting, "are paused; `library subscriptions` says why and until when"),
        (FetchStatus::Gone, "are gone for good; `library unsubscribe` ends them"),
    ] {
        let count = feeds.iter().filter(|feed| feed.status == status).count();
        if count > 0 {
            context.console.note(format_args!("{count} feed(s) {cause}"));
        }
    }
    if loaded.is_none() && new > 0 {
        context.console.note(files.advice());
    }
    let finished = rows.0.finish();
    let answered = sum(|feed| matches!(feed.status, FetchStatus::Fetched | FetchStatus::Unchanged).into());
    ensure!(failed == 0 || answered > 0, "no feed could be fetched; check the addresses and the network");
    finished
}
