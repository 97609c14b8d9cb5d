//! `latenta library subscribe`, `subscriptions`, `unsubscribe` and `fetch`.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use jiff::{Span, SpanRelativeTo};

use super::Files;
use super::receipts::Receipts;
use crate::cli::Context;
use crate::cli::rows::Format;
use crate::library::{FetchOptions, FetchStatus, Fetched, Library, LibraryError, LoadedModel, read_opml, web_url};

/// Fetch the feeds and store their new entries
#[derive(clap::Args)]
pub(super) struct Fetch {
    /// Go on fetching at this interval, such as 15m or 1h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    every: Option<Duration>,

    /// The most time to give one feed [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
}

pub(super) fn subscribe(sources: &[String], files: &Files, context: &Context) -> Result<()> {
    let mut urls = Vec::new();
    for source in sources {
        if web_url(source).is_some() {
            urls.push(source.clone());
            continue;
        }
        ensure!(Path::new(source).exists(), LibraryError::NotAFeedUrl(source.clone()));
        for url in read_opml(source)? {
            match web_url(&url) {
                Some(_) => urls.push(url),
                None => context.console.warn(format_args!("skipped {url:?} in {source}: not an http or https address")),
            }
        }
    }
    let new = Library::create(&files.library)?.subscribe(&urls)?;
    let known = urls.len() - new;
    context
        .console
        .note(format_args!("{new} new subscription(s), {known} already followed; `library fetch` gets them"));
    Ok(())
}

pub(super) fn subscriptions(files: &Files, context: &Context) -> Result<()> {
    let mut rows = context.rows(None)?.columns(["url", "title", "documents", "fetched", "retry_at", "error"]);
    rows.write(&Library::open(&files.library)?.subscriptions()?)?;
    rows.finish()
}

pub(super) fn unsubscribe(urls: &[String], files: &Files, context: &Context) -> Result<()> {
    Library::open(&files.library)?.unsubscribe(urls)?;
    context.console.note(format_args!("ended {} subscription(s); their documents stay", urls.len()));
    Ok(())
}

pub(super) fn fetch(args: &Fetch, files: &Files, context: &Context) -> Result<()> {
    let defaults = FetchOptions::default();
    let options = FetchOptions { timeout: args.timeout.unwrap_or(defaults.timeout), ..defaults };
    let mut library = Library::open(&files.library)?;
    let mut loaded = files.load_model(&mut library, context)?;
    ensure!(!library.subscriptions()?.is_empty(), "there are no feeds to fetch; follow some with `library subscribe`");
    loop {
        let start = Instant::now();
        let outcome = round(&mut library, loaded.as_ref(), &options, files, context);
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
    let mut receipts = Receipts(context.rows(None)?.columns(["url", "status", "new", "edited", "retry_at"]));
    // A table is aligned only if it comes whole.
    let (is_table, mut feeds) = (receipts.0.format() == Format::Table, Vec::new());
    let (bar, total) = (context.console.bar("fetching"), library.subscriptions()?.len() as u64);
    library.fetch(loaded, options, |feed| {
        if let Some(error) = &feed.error {
            context.console.warn(format_args!("{}: {error}", feed.url));
        }
        feeds.push(feed);
        bar.set("fetching", feeds.len() as u64, total);
        if is_table { Ok(()) } else { receipts.write(&feeds[feeds.len() - 1..]) }
    })?;
    drop(bar);
    if is_table {
        receipts.write(&feeds)?;
    }
    let sum = |count: fn(&Fetched) -> usize| feeds.iter().map(count).sum::<usize>();
    let (new, edited, failed) =
        (sum(|feed| feed.new), sum(|feed| feed.edited), sum(|feed| (feed.status == FetchStatus::Failed).into()));
    context
        .console
        .note(format_args!("{new} new document(s) and {edited} edited from {total} feed(s); {failed} failed"));
    if loaded.is_none() && new > 0 {
        context.console.note(files.advice());
    }
    let finished = receipts.0.finish();
    ensure!(failed == 0 || failed < feeds.len(), "no feed could be fetched; check the addresses and the network");
    finished
}

fn duration(given: &str) -> Result<Duration, &'static str> {
    let parsed = || given.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok();
    parsed()
        .filter(|time| *time >= Duration::from_secs(1))
        .ok_or("give a second or more with its unit, such as 30s, 15m or 2h")
}
