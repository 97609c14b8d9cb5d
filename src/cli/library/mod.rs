//! `latenta library`.

mod add;
mod correct;
mod export;
mod feeds;
mod list;
mod receipts;
mod records;
mod search;
mod selection;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Context;
use super::model_args::{DEFAULT_MODEL, explain_missing};
use crate::library::{Library, LoadedModel};

/// Keep documents and feeds sorted by topic in one file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta library subscribe https://example.org/feed.xml subscriptions.opml
  latenta library fetch
  latenta fit library.sqlite
  latenta library list --topic 3
  latenta library fetch --every 15m")]
pub(super) struct Args {
    #[command(flatten)]
    files: Files,

    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
struct Files {
    /// The library
    #[arg(short, long, global = true, value_name = "LIBRARY", default_value = "library.sqlite")]
    library: PathBuf,

    /// The model to sort it with [default: the one last used, or else model.latenta if there is one]
    #[arg(short, long, global = true, value_name = "MODEL")]
    model: Option<PathBuf>,

    /// Where the model's embedder is now, if it has moved
    #[arg(long, global = true, value_name = "FOLDER")]
    embedder: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    Add(add::Args),
    /// Follow feeds
    Subscribe {
        /// Addresses of feeds, or OPML files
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
    Fetch(feeds::Fetch),
    /// List the topics, with the number of documents in each
    Topics,
    List(list::List),
    Search(search::Search),
    Similar(search::Similar),
    Export(export::Args),
    Correct(correct::Args),
    /// List the corrections, those that match no topic first
    Corrections,
}

pub(super) fn run(Args { files, command }: Args, context: &Context) -> Result<()> {
    match command {
        Command::Add(args) => add::run(args, &files, context),
        Command::Subscribe { sources } => feeds::subscribe(&sources, &files, context),
        Command::Subscriptions => feeds::subscriptions(&files, context),
        Command::Unsubscribe { urls } => feeds::unsubscribe(&urls, &files, context),
        Command::Fetch(args) => feeds::fetch(&args, &files, context),
        Command::Topics => list::topics(&files, context),
        Command::List(args) => list::list(&args, &files, context),
        Command::Search(args) => search::search(&args, &files, context),
        Command::Similar(args) => search::similar(&args, &files, context),
        Command::Export(args) => export::run(&args, &files, context),
        Command::Correct(args) => correct::run(&args, &files, context),
        Command::Corrections => correct::list(&files, context),
    }
}

impl Files {
    /// The library, up to date with its model if it has one, for work that reads no text.
    fn open(&self, context: &Context) -> Result<Library> {
        let mut library = Library::open(&self.library)?;
        let last = library.model_path()?.and_then(|path| path.canonicalize().ok());
        if !(self.model.iter().all(|given| given.canonicalize().ok() == last) && library.is_up_to_date()?) {
            self.load_model(&mut library, context)?;
        }
        Ok(library)
    }

    fn load_model(&self, library: &mut Library, context: &Context) -> Result<Option<LoadedModel>> {
        // The last one comes first, so that a stray model in the working folder doesn't re-sort the library.
        let last = library.model_path()?;
        let usual = last.as_deref().into_iter().chain([Path::new(DEFAULT_MODEL)]).find(|path| path.exists());
        let Some(path) = self.model.as_deref().or(usual) else {
            if let Some(last) = last {
                context.console.warn(format_args!("the model has gone from {}; name it with -m", last.display()));
            }
            return Ok(None);
        };
        let (loaded, bar) = (LoadedModel::load(path).map_err(explain_missing)?, context.console.bar("classifying"));
        if self.embedder.is_some() {
            loaded.model().load_embedder(self.embedder.as_deref(), &bar)?;
        }
        match library.set_model(&loaded, &bar)? {
            reclassified if reclassified.unmatched > 0 => context.console.warn(reclassified),
            reclassified if reclassified.classified > 0 => context.console.note(reclassified),
            _ => {}
        }
        Ok(Some(loaded))
    }

    /// What to do next, for documents that were stored with no model.
    fn advice(&self) -> String {
        format!("there is no model to classify them yet; make one with `latenta fit {}`", self.library.display())
    }
}
