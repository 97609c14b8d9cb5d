//! `latenta library`.

mod add;
mod correct;
pub(super) mod durations;
mod export;
mod fetch;
mod files;
mod list;
mod progress_rows;
mod records;
mod remove;
mod search;
mod selection;
mod subscriptions;
mod warnings;

use std::path::PathBuf;

use anyhow::Result;

use super::Context;
use files::Files;
pub(super) use files::{DEFAULT_LIBRARY, usual_model};
pub(super) use warnings::{warn_of_detached_corrections, warn_of_unusable_corrections};

/// Keep documents and feeds sorted by topic in one file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta library subscribe https://example.org/feed.xml subscriptions.opml
  latenta library fetch
  latenta fit library.sqlite
  latenta library list --topic 3
  latenta library fetch --every 15m --keep 90d")]
pub(super) struct Args {
    #[command(flatten)]
    files: Files,

    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Add(add::Args),
    /// Follow feeds
    Subscribe {
        /// Addresses of feeds or of sites that name one, or OPML files
        #[arg(value_name = "URL|OPML", required = true)]
        sources: Vec<String>,
    },
    /// List the feeds that are followed
    Subscriptions,
    /// Stop following feeds; their documents stay
    Unsubscribe {
        /// Addresses of feeds
        #[arg(value_name = "URL", required = true)]
        urls: Vec<String>,
    },
    Fetch(fetch::Fetch),
    /// List the topics, with the number of documents in each
    Topics,
    List(list::List),
    Search(search::Search),
    Similar(search::Similar),
    Export(export::Args),
    Correct(correct::Args),
    /// List the corrections, those that match no topic first
    Corrections {
        /// List only those that this model would detach, and change nothing
        #[arg(long, value_name = "MODEL")]
        detached_by: Option<PathBuf>,
    },
    /// List the versions of a document that has been edited, oldest first
    Versions {
        /// The document, as `list` names it
        id: String,
    },
    Remove(remove::Args),
}

pub(super) fn run(Args { files, command }: Args, context: &Context) -> Result<()> {
    match command {
        Command::Add(args) => add::run(args, &files, context),
        Command::Subscribe { sources } => subscriptions::subscribe(&sources, &files, context),
        Command::Subscriptions => subscriptions::list(&files, context),
        Command::Unsubscribe { urls } => subscriptions::unsubscribe(&urls, &files, context),
        Command::Fetch(args) => fetch::fetch(&args, &files, context),
        Command::Topics => list::topics(&files, context),
        Command::List(args) => list::list(&args, &files, context),
        Command::Search(args) => search::search(&args, &files, context),
        Command::Similar(args) => search::similar(&args, &files, context),
        Command::Export(args) => export::run(&args, &files, context),
        Command::Correct(args) => correct::run(&args, &files, context),
        Command::Corrections { detached_by } => correct::list(detached_by.as_deref(), &files, context),
        Command::Versions { id } => list::versions(&id, &files, context),
        Command::Remove(args) => remove::run(&args, &files, context),
    }
}
