//! `latenta library subscribe`, `subscriptions` and `unsubscribe`.

use std::path::Path;

use anyhow::{Result, ensure};

use super::files::Files;
use crate::cli::Context;
use crate::library::{FetchOptions, Library, LibraryError, Subscribed, discover_feed, feed_url, read_opml, shown};

pub(super) fn subscribe(sources: &[String], files: &Files, context: &Context) -> Result<()> {
    let mut urls = Vec::new();
    for source in sources {
        if feed_url(source).is_some() {
            let feed = discover_feed(source, &FetchOptions::default());
            if let Some(feed) = &feed {
                context.console.note(format_args!("{} names the feed {}", shown(source), shown(feed)));
            }
            urls.push(feed.unwrap_or_else(|| source.clone()));
            continue;
        }
        ensure!(Path::new(source).exists(), LibraryError::NotAFeedUrl(shown(source)));
        for url in read_opml(source)? {
            match feed_url(&url) {
                Some(_) => urls.push(url),
                None => context
                    .console
                    .warn(format_args!("skipped {:?} in {source}: not an http or https address", shown(&url))),
            }
        }
    }
    let Subscribed { new, changed, known } = Library::create(&files.library)?.subscribe(&urls)?;
    let changed = if changed > 0 { format!(", {changed} with a new password") } else { String::new() };
    context
        .console
        .note(format_args!("{new} new subscription(s){changed}, {known} already followed; `library fetch` gets them"));
    Ok(())
}

pub(super) fn list(files: &Files, context: &Context) -> Result<()> {
    let mut rows = context.rows(None)?.columns(["url", "title", "documents", "fetched", "retry_at", "error"]);
    rows.write(&Library::open(&files.library)?.subscriptions()?)?;
    rows.finish()
}

pub(super) fn unsubscribe(urls: &[String], files: &Files, context: &Context) -> Result<()> {
    Library::open(&files.library)?.unsubscribe(urls)?;
    context.console.note(format_args!("ended {} subscription(s); their documents stay", urls.len()));
    Ok(())
}
